#include "operations/engine/transfer.h"

#include "data/random/distribution.h"
#include "elements/bunker.h"
#include "operations/engine/emit.h"
#include "operations/engine/hold.h"
#include "operations/engine/job.h"
#include "operations/engine/pause.h"

#include <assert.h>
#include <glib.h>

/* More units than this are dealt by the binomial law, in a time that does not grow with their number. */
enum { DEAL_SINGLY = 256, CUT_LIMIT = 1000000 };

void reference_fail(World *world, const Reference *reference, const Job *job, const char *noun)
{
    const double text = job->attributes[reference->attribute];
    const bool given = text >= 1 && text < world->spec->text_count;
    world_fail(world, reference->cell.place, "%s has %s = \"%s\", which is no %s", job_text(world, job).text,
               reference->cell.text, given ? world->spec->texts[(int)text] : "", noun);
}

int reference_resolve(World *world, const Reference *reference, const Job *job, const char *noun)
{
    const int element = reference_element(world, reference, job);
    if (UNLIKELY(element < 0))
        reference_fail(world, reference, job, noun);
    return element;
}

/* While units are dealt, `world->judging.weights` holds the running totals of the weights. */
static double total_weights(World *world, Job *job)
{
    const Operation *operation = job->operation;
    double total = 0;
    for (int i = 0; i < operation->deal_count; i++) {
        const Formula *formula = &operation->deals[i].amount;
        const double weight = formula_given(formula) ? job_value(world, job, formula) : 1;
        if (weight < 0)
            world_fail(world, formula->body->cell.place, "the weight \"%s\" is negative",
                       formula->body->cell.text);
        world->judging.weights[i] = total += weight;
        job->extras->transfers[i].amount = 0;
    }
    if (total <= 0)
        world_fail(world, operation->deals->bunker.cell.place, "the weights are all 0");
    return total;
}

/* Counts how many of the points lie at or above each bound. It has no branch that chance decides. */
static void deal_singly(World *world, Job *job, int units, double total, uint64_t key)
{
    typedef double Doubles __attribute__((vector_size(16)));
    typedef int64_t Counts __attribute__((vector_size(16)));
    Doubles points[DEAL_SINGLY / 2 + 1];
    const int pairs = (units + 1) / 2;
    for (int i = 0; i < pairs; i++)
        points[i] = (Doubles){stream_uniform(stream_key(key, 2 * (uint64_t)i)),
                              stream_uniform(stream_key(key, 2 * (uint64_t)i + 1))} *
                    total;
    if (units % 2)
        points[pairs - 1][1] = -1;
    int64_t left = units;
    for (int item = 0; left; item++) {
        const double bound = item + 1 < job->operation->deal_count ? world->judging.weights[item] : INFINITY;
        Counts above = {0};
        for (int i = 0; i < pairs; i++)
            above -= points[i] >= bound;
        job->extras->transfers[item].amount = (double)(left - above[0] - above[1]);
        left = above[0] + above[1];
    }
}

static void deal_in_cuts(World *world, Job *job, double units, double total, uint64_t key)
{
    const Operation *operation = job->operation;
    for (uint64_t cut = 0; units > 0; cut++) {
        const uint64_t draw = stream_key(key, cut);
        const double size =
            fmin(units, fmax(1, round_half_up(world_value(world, job, draw, &operation->cut))));
        if (cut == CUT_LIMIT)
            world_fail(world, operation->cut.body->cell.place, "one job makes more than %d cuts", CUT_LIMIT);
        const double point = stream_uniform(draw) * total;
        int item = 0;
        for (int i = 0; i + 1 < operation->deal_count; i++)
            item += point >= world->judging.weights[i];
        job->extras->transfers[item].amount += size;
        units -= size;
    }
}

NOT_INLINED void transfers_deal(World *world, Job *job)
{
    assert(job->operation->deal_count > 0);
    job_extras(world, job);
    const Operation *operation = job->operation;
    const int first = reference_resolve(world, &operation->deals->bunker, job, "bunker");
    const double total = total_weights(world, job);
    const uint64_t key = stream_key(job->draw, PURPOSE_DEAL);
    double units = job->attributes[world->state.elements[first].unit], before = 0;
    if (formula_given(&operation->cut)) {
        deal_in_cuts(world, job, units, total, key);
        return;
    }
    if (units <= DEAL_SINGLY) {
        deal_singly(world, job, (int)units, total, key);
        return;
    }
    for (int i = 0; i < operation->deal_count && units > 0; i++) {
        const double bound = world->judging.weights[i], share = (bound - before) / (total - before);
        units -= job->extras->transfers[i].amount =
            share >= 1 ? units
                       : (double)distribution_binomial(stream_key(key, (uint64_t)i), (int64_t)units, share);
        before = bound;
    }
}

static bool is_inward(const Transfer *transfer)
{
    return transfer->kind <= TRANSFER_GAIN;
}

static NOT_INLINED bool explain_bunker(World *world, int bunker, bool put, double needed, bool open,
                                       WaitReason *reason)
{
    if (reason->favourable) {
        const bool possible = needed <= world->state.elements[bunker].capacity;
        if (!possible)
            reason_blame(reason, bunker, put ? WHY_FULL : WHY_EMPTY);
        return possible;
    }
    const int slot = put ? free_slot(bunker) : value_slot(bunker);
    reason_heed(reason, reason->claims ? bunker : world->spec->first_service_change_id + bunker);
    const bool enough = isinf(world->state.values[slot]) || reason_test(reason, world, slot, needed);
    reason_want(reason, bunker_closure(world, bunker, put));
    if (!(enough && open))
        reason_blame(reason, bunker, enough ? WHY_BUSY : put ? WHY_FULL : WHY_EMPTY);
    return enough && open;
}

/* Whether the bunker is open, and has so much stock or room. */
HOT bool bunker_allows(World *world, int bunker, bool put, double needed, WaitReason *reason)
{
    assert(world->state.elements[bunker].kind == ELEMENT_BUNKER);
    const bool open = !world->state.items[bunker].outages &&
                      !(UNLIKELY(world->judging.claiming) &&
                        marks_have(&world->judging.claimed, bunker_closure(world, bunker, put)));
    if (reason)
        return explain_bunker(world, bunker, put, needed, open, reason);
    return open && world->state.values[value_slot(bunker) + put] >= needed;
}

/* What the transfers before this one bring the job of a unit, or of a bunker if `unit` is -1. */
static double gained_before(const Choice *choice, int index, int unit)
{
    const TransferAmount *all = choice->transfers;
    double sum = 0;
    for (int i = 0; i < index; i++)
        if (unit < 0 ? all[i].bunker == all[index].bunker : all[i].unit == unit)
            sum += is_inward(&choice->variant->transfers[i]) ? all[i].amount : -all[i].amount;
    return sum;
}

/* Amounts of `take` read the job as it comes. Later ones read it with what it has taken and gained, which is
 * lent to its attributes meanwhile. */
static NOT_INLINED double amount_written(World *world, Job *job, const Choice *choice, int index)
{
    const Transfer *transfers = choice->variant->transfers;
    int lent = 0;
    for (; transfers[index].kind != TRANSFER_TAKE && lent < index && is_inward(&transfers[lent]); lent++)
        job->attributes[choice->transfers[lent].unit] += choice->transfers[lent].amount;
    const double amount = job_amount(world, job, &transfers[index].amount);
    while (lent--)
        job->attributes[choice->transfers[lent].unit] -= choice->transfers[lent].amount;
    return amount;
}

HOT double amount_of(World *world, Job *job, const Choice *choice, int index, WaitReason *reason)
{
    const Transfer *transfer = &choice->variant->transfers[index];
    const TransferAmount *moved = &choice->transfers[index];
    if (transfer->amount.shape == SHAPE_CONSTANT)
        return transfer->amount.value;
    if (formula_given(&transfer->amount))
        return reason && reason->favourable && transfer->amount.reads & READS_STATE
                   ? 0
                   : amount_written(world, job, choice, index);
    if (transfer->kind != TRANSFER_TAKE)
        return MAX(job->attributes[moved->unit] + gained_before(choice, index, moved->unit), 0);
    /* What it takes decides what it puts. */
    if (reason && choice->variant->transfer_count > 1)
        reason_heed(reason, moved->bunker);
    return world->state.values[value_slot(moved->bunker)];
}

__attribute__((flatten)) bool transfers_judge(World *world, Job *job, Choice *choice, bool met,
                                              WaitReason *reason)
{
    const Variant *variant = choice->variant;
    for (int i = 0, dealt = 0; i < variant->transfer_count && (met || reason); i++) {
        const Transfer *transfer = &variant->transfers[i];
        TransferAmount *moved = &choice->transfers[i];
        moved->bunker = transfer->bunker.element;
        moved->unit = transfer->unit;
        if (UNLIKELY(transfer->bunker.attribute >= 0)) {
            moved->bunker = reference_resolve(world, &transfer->bunker, job, "bunker");
            moved->unit = world->state.elements[moved->bunker].unit;
        }
        double needed = moved->amount = transfer->kind == TRANSFER_DEAL
                                            ? job->extras->transfers[dealt++].amount
                                            : amount_of(world, job, choice, i, reason);
        const bool put = transfer->kind != TRANSFER_TAKE;
        if (moved->bunker < 0 || (put && needed == 0))
            continue;
        if (UNLIKELY(transfer->revisits))
            needed += (put ? -1 : 1) * gained_before(choice, i, -1);
        met &= bunker_allows(world, moved->bunker, put, needed, reason);
    }
    return met;
}

static void note_change(World *world, const Job *job, const TransferAmount *moved)
{
    if (moved->bunker >= 0)
        EMIT(world, NULL, TRACE_LEVEL, .element = moved->bunker,
             .value = world->state.values[value_slot(moved->bunker)]);
    job_tell_branches(world, job);
}

static NOT_INLINED _Noreturn void fail_overdrawn(World *world, const Job *job, int unit)
{
    world_fail(world, job->variant->place, "%s puts or drops %.0f %s more than it carries at \"%s\"",
               job_text(world, job).text, world->judging.loads[unit] - job->attributes[unit],
               world->spec->elements.units[unit], job->operation->name);
}

HOT void take_in(World *world, Job *job, const TransferAmount *moved)
{
    if (moved->bunker < 0) {
        job_exchange(world, job, moved->unit, moved->amount);
    } else {
        bunker_take(&world->state, moved->bunker, moved->amount);
        dwell_take(&world->tally.dwell, moved->bunker, &job->extras->lots, moved->amount, world->state.now);
        job_load(world, job, moved->unit, moved->amount);
    }
    note_change(world, job, moved);
}

__attribute__((flatten)) void transfers_start(World *world, Job *job, const Choice *choice)
{
    const Variant *variant = choice->variant;
    const TransferAmount *moved = choice->transfers;
    TransferAmount *kept = job_extras(world, job)->transfers;
    double *loads = world->judging.loads;
    int first_out = 0;
    for (; first_out < variant->transfer_count && is_inward(&variant->transfers[first_out]); first_out++) {
        kept[first_out] = moved[first_out];
        take_in(world, job, &kept[first_out]);
    }
    for (int i = first_out; i < variant->transfer_count; i++) {
        kept[i] = moved[i];
        loads[moved[i].unit] += moved[i].amount;
        if (moved[i].bunker >= 0 && moved[i].amount > 0)
            bunker_reserve(&world->state, moved[i].bunker, moved[i].amount);
    }
    for (int i = first_out; i < variant->transfer_count; i++) {
        if (UNLIKELY(loads[moved[i].unit] > job->attributes[moved[i].unit]))
            fail_overdrawn(world, job, moved[i].unit);
        loads[moved[i].unit] = 0;
    }
    if (UNLIKELY(world->holding.lists_users))
        pause_note_transfers(world, job);
}

__attribute__((flatten)) void transfers_end(World *world, Job *job)
{
    const Variant *variant = job->variant;
    assert(job->extras && !job->parent);
    for (int i = 0; i < variant->transfer_count; i++) {
        const TransferAmount *moved = &job->extras->transfers[i];
        if (is_inward(&variant->transfers[i]) || moved->amount == 0)
            continue;
        if (moved->bunker >= 0) {
            bunker_put(&world->state, moved->bunker, moved->amount);
            dwell_pass(&world->tally.dwell, &job->extras->lots, &world->tally.dwell.bunkers[moved->bunker],
                       moved->unit, moved->amount, world->state.now);
            job_load(world, job, moved->unit, -moved->amount);
        } else {
            job_exchange(world, job, moved->unit, -moved->amount);
        }
        note_change(world, job, moved);
    }
}
