#include "control/dispatch/crowd_plan.h"

#include "operations/engine/needs.h"
#include "operations/engine/transfer.h"
#include "operations/model/day_plan.h"
#include "operations/model/variant_index.h"
#include "operations/movement/berth.h"

#include <float.h>
#include <glib.h>

static void plan_variant(CrowdPlan *plan, Arena *arena, JobParts *parts, const Variant *variant, int row,
                         bool with_transfers)
{
    plan->terms[row] = ARENA_NEW(arena, Formula, variant->term_count);
    for (int i = 0; i < variant->term_count; i++)
        if (variant->terms[i].reads & READS_STATE)
            plan->terms[row][i] =
                formula_over_parts(arena, &variant->terms[i], true, parts, &plan->conditions);
    plan->transfers[row] = ARENA_NEW(arena, Formula, variant->transfer_count);
    for (int i = 0; with_transfers && i < variant->transfer_count; i++)
        plan->transfers[row][i] =
            formula_over_parts(arena, &variant->transfers[i].amount, false, parts, &plan->amounts);
}

const CrowdPlan *crowd_plan_for(Arena *arena, const ModelSpec *spec, const Operation *operation,
                                const ClassKey *class_key)
{
    if (class_key->uniform || class_key->deals || operation->on_branch ||
        (class_key->puts_all && spec->elements.unit_count > JOB_PART_LIMIT))
        return NULL;
    JobParts parts = {0};
    CrowdPlan plan = {.terms = ARENA_NEW(arena, Formula *, operation->variant_count),
                      .transfers = ARENA_NEW(arena, Formula *, operation->variant_count),
                      .loads = ARENA_NEW(arena, int, spec->elements.unit_count)};
    for (int i = 0; i < operation->variant_count; i++)
        plan_variant(&plan, arena, &parts, &operation->variants[i], i, !class_key->reads_intake);
    for (int unit = 0; unit < spec->elements.unit_count; unit++) {
        const bool counts = class_key->puts_all && !class_key->reads_intake;
        plan.loads[unit] = counts ? job_parts_add_attribute(arena, &parts, unit) : -1;
        plan.amounts |= counts ? 1U << plan.loads[unit] : 0;
    }
    /* A route is chosen with the job's own priority in mind, and so is the job to interrupt. */
    if (class_key->shifting && !class_key->travels && !operation->interrupts)
        plan.priority = formula_over_parts(arena, &operation->priority, false, &parts, &plan.ranks);
    /* A partner changes the room that a train needs. */
    if (class_key->shares_tracks && !class_key->meets)
        plan.lengths = 1U << job_parts_add_attribute(arena, &parts, spec->length);
    if (!parts.count || parts.count > JOB_PART_LIMIT)
        return NULL;
    plan.count = parts.count;
    plan.numbers = ARENA_COPY(arena, Formula, parts.items, parts.count);
    return ARENA_COPY(arena, CrowdPlan, &plan, 1);
}

Range crowd_plan_number(const CrowdPlan *plan, World *world, Job *job, int number)
{
    const double value = world_try(world, job, 0, &plan->numbers[number]);
    return value > -DBL_MAX ? range_at(value) : RANGE_ANY;
}

Range crowd_plan_range(const World *world, const Formula *formula, const Range *box)
{
    return formula_range(formula, &(RangeScope){.values = world->state.values, .attributes = box});
}

typedef struct {
    uint64_t key;
    bool differ;
} Answers;

static void add_answer(Answers *answers, bool for_some, bool for_all)
{
    answers->key = stream_key(answers->key, for_all);
    answers->differ |= for_some != for_all;
}

static void ask_conditions(Answers *answers, World *world, Job *job, const Variant *variant,
                           const Formula *terms, const Range *box)
{
    for (int i = 0; i < variant->term_count && !answers->differ; i++) {
        if (!formula_given(&terms[i]))
            continue;
        const Range truth =
            box ? crowd_plan_range(world, &terms[i], box)
                : range_at(world_try(world, job, 0, &variant->terms[i]) != 0 || world->scope.fault);
        add_answer(answers, range_may_hold(truth), range_must_hold(truth));
    }
}

static Range add_signed(Range sum, Range amount, bool plus)
{
    return plus ? (Range){sum.low + amount.low, sum.high + amount.high}
                : (Range){sum.low - amount.high, sum.high - amount.low};
}

typedef struct {
    int bunker, unit;
    Range amount;
    bool inward;
} Moved;

/* This follows transfers_judge, with ranges for amounts. */
static void ask_bunkers(Answers *answers, const CrowdPlan *plan, const World *world, const Job *job,
                        const Variant *variant, const Range *box)
{
    const Formula *amounts = plan->transfers[variant - job->operation->variants];
    Moved *all = g_newa(Moved, variant->transfer_count);
    for (int i = 0; i < variant->transfer_count && !answers->differ; i++) {
        const Transfer *transfer = &variant->transfers[i];
        const bool put = transfer->kind == TRANSFER_PUT, stored = put || transfer->kind == TRANSFER_TAKE;
        const int bunker = stored ? reference_element(world, &transfer->bunker, job) : -1;
        Moved *it = &all[i];
        *it = (Moved){bunker, bunker < 0 ? transfer->unit : world->state.elements[bunker].unit,
                      .inward = transfer->kind <= TRANSFER_GAIN};
        if (transfer->kind == TRANSFER_DROP || (stored && bunker < 0))
            return;
        if (formula_given(&amounts[i])) {
            const Range range = crowd_plan_range(world, &amounts[i], box);
            it->amount = (Range){round_half_up(range.low), round_half_up(range.high)};
        } else if (put) {
            Range load = box[plan->loads[it->unit]];
            for (const Moved *earlier = all; earlier < it; earlier++)
                load = earlier->unit == it->unit ? add_signed(load, earlier->amount, earlier->inward) : load;
            it->amount = (Range){MAX(load.low, 0), MAX(load.high, 0)};
        } else {
            it->amount = range_at(stored ? world->state.values[value_slot(bunker)] : 0);
        }
        Range needed = range_at(0);
        for (const Moved *each = all; stored && each <= it; each++)
            needed = each->bunker == bunker ? add_signed(needed, each->amount, each->inward != put) : needed;
        const double supply = stored ? world->state.values[put ? free_slot(bunker) : value_slot(bunker)] : 0;
        add_answer(answers, needed.low <= supply, needed.high <= supply);
        add_answer(answers, put && it->amount.high > 0, put && it->amount.low > 0);
    }
}

Indices crowd_plan_targets(const World *world, const Job *job, const Variant *variant)
{
    const int target =
        variant_moves_train(variant) ? reference_element(world, &variant->move->to.place, job) : -1;
    return target < 0 ? (Indices){0} : world->state.elements[target].places;
}

static void ask_tracks(Answers *answers, const World *world, Indices targets, Range length)
{
    for (int i = 0; i < targets.count && !answers->differ; i++) {
        const bool for_some = berth_has_room(world, targets.items[i], length.low);
        add_answer(answers, for_some, for_some && berth_has_room(world, targets.items[i], length.high));
    }
}

uint64_t crowd_plan_answers(const CrowdPlan *plan, World *world, NumberSet wide, Job *job, const Range *box,
                            bool alone)
{
    Answers answers = {0};
    VariantWalk walk = variant_walk(job->operation, job->attributes);
    for (const Variant *v; !answers.differ && (v = variant_walk_next(&walk));) {
        if (!variant_may_apply(world, job, v))
            continue;
        ask_conditions(&answers, world, job, v, plan->terms[v - job->operation->variants],
                       wide & plan->conditions && !alone ? box : NULL);
        if (wide & plan->amounts)
            ask_bunkers(&answers, plan, world, job, v, box);
        if (wide & plan->lengths)
            ask_tracks(&answers, world, crowd_plan_targets(world, job, v), box[__builtin_ctz(plan->lengths)]);
    }
    return !answers.differ ? answers.key | 1 : alone ? stream_key(answers.key, job->serial) | 1 : 0;
}
