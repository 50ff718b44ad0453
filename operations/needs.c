#include "operations/needs.h"

#include "operations/hold.h"
#include "operations/meeting.h"
#include "operations/move.h"
#include "operations/transfer.h"

/* Member by member, since the counts do not tell. What a need finds stays taken even if it is not enough. */
static SELDOM bool fill_by_member(World *world, const Need *need, double amount, Hindrance *hindrance)
{
    const uint64_t urgent = need->hold ? URGENCY_PATIENT : world->choice.urgency;
    for (int64_t found = 0; found < (int64_t)amount; found++) {
        const Pick pick = member_pick(world, need->element, urgent);
        if (pick.member < 0)
            return false;
        member_mark(world, pick);
        hindrance_want(hindrance, pick.member);
        EACH_INDEX (other, world->state.elements[pick.element].with)
            hindrance_want(hindrance, world->state.elements[*other].first_member);
    }
    return true;
}

/* `plain`: the amounts are known to be constant, and the counts of free members to be all that matters. */
HOT bool fill_needs(World *world, Job *job, const Variant *variant, bool plain, Hindrance *hindrance)
{
    const bool by_member =
        !plain && (variant->entangled || world->claiming || (hindrance && hindrance->claims));
    bool met = true;
    for (int i = 0; i < variant->need_count; i++) {
        const Need *need = &variant->needs[i];
        double amount = need->amount.value;
        if (!plain && need->amount.shape != SHAPE_CONSTANT) {
            const bool unknown = hindrance && hindrance->favourable && need->amount.reads & READS_STATE;
            amount = unknown ? 0 : job_amount(world, job, &need->amount);
            world->choice.amounts[i] = amount;
        }
        if (UNLIKELY(by_member) ? fill_by_member(world, need, amount, hindrance)
                                : hindrance_test(hindrance, world, free_slot(need->element), amount))
            continue;
        if (!hindrance)
            return false;
        met = false;
        hindrance_blame(hindrance, need->element, WHY_BUSY);
        if (amount <= world->state.elements[need->element].member_count)
            hindrance_obstacle(hindrance, need->element);
    }
    return met;
}

/* With no hindrance to fill in, it stops at the first thing that is missing. */
HOT bool judge_fully(World *world, Job *job, const Variant *variant, Hindrance *hindrance)
{
    world->taken.stamp++;
    world->choice.urgency = job->operation->interrupts ? job_urgency(world, job) : URGENCY_PATIENT;
    bool met = fill_needs(world, job, variant, false, hindrance);
    if (variant->transfer_count && (met || hindrance))
        met = transfers_judge(world, job, variant, met, hindrance);
    if (!met && !(hindrance && (hindrance->blaming || hindrance->favourable)))
        return false;
    if (variant->meeting)
        return meeting_judge(world, job, variant, hindrance) && met;
    return (!variant->move || move_judge(world, job, job, variant, hindrance)) && met;
}

HOT bool judge(World *world, Job *job, const Variant *variant, Hindrance *hindrance)
{
    world->choice.variant = variant;
    if (LIKELY(variant->plain && !world->claiming && !(hindrance && hindrance->claims)))
        return fill_needs(world, job, variant, true, hindrance);
    return judge_fully(world, job, variant, hindrance);
}

/* A term that cannot be worked out is guarded by an earlier one, which is then false. */
static bool term_holds(World *world, Job *job, const Formula *term)
{
    return world_try(world, job, job->draw, term) != 0 || world->scope.fault;
}

bool variant_may_apply(World *world, Job *job, const Variant *variant)
{
    for (const Formula *term = variant->terms; term < variant->terms + variant->term_count; term++)
        if (!(term->reads & READS_STATE) && !term_holds(world, job, term))
            return false;
    return true;
}

HOT bool applies(World *world, Job *job, const Variant *variant, const Hindrance *hindrance)
{
    if (hindrance && UNLIKELY(hindrance->favourable))
        return variant_may_apply(world, job, variant);
    return !formula_given(&variant->when) || job_value(world, job, &variant->when) != 0;
}

static SELDOM __attribute__((flatten)) bool any_variant_starts(World *world, Job *job)
{
    const Operation *operation = job->operation;
    for (const Variant *v = operation->variants; v < operation->variants + operation->variant_count; v++)
        if (applies(world, job, v, NULL) && judge(world, job, v, NULL))
            return true;
    return false;
}

bool needs_met(World *world, Job *job)
{
    const Operation *operation = job->operation;
    if (UNLIKELY(!operation->ordinary || operation->variant_count > 1 || world->claiming))
        return any_variant_starts(world, job);
    world->choice.variant = operation->variants;
    return fill_needs(world, job, operation->variants, true, NULL);
}

static SELDOM void blame_conditions(World *world, Job *job, Hindrance *hindrance)
{
    const Operation *operation = job->operation;
    const Variant *variant = operation->variants, *end = variant + operation->variant_count;
    while (variant < end && !variant_may_apply(world, job, variant))
        variant++;
    for (int t = 0; variant < end && t < variant->term_count; t++) {
        const Formula *term = &variant->terms[t];
        if (term_holds(world, job, term))
            continue;
        for (int s = 0; s < term->body->signal_count; s++)
            if (term->body->signals[s] < world->station->first_queue_signal)
                hindrance_blame(hindrance, term->body->signals[s], WHY_BUSY);
    }
    if (!hindrance->blockers.count)
        hindrance_blame(hindrance, world->station->elements.condition, WHY_BUSY);
}

bool needs_explain(World *world, Job *job, Hindrance *hindrance)
{
    const Operation *operation = job->operation;
    hindrance->blockers.count = hindrance->tests.count = hindrance->wanted.count =
        hindrance->obstacles.count = 0;
    hindrance->other = 0;
    hindrance->blaming = true;
    for (const Variant *v = operation->variants; v < operation->variants + operation->variant_count; v++) {
        if (!applies(world, job, v, hindrance))
            continue;
        hindrance->gated = false;
        if (judge(world, job, v, hindrance))
            return true;
        hindrance->blaming = false;
    }
    if (UNLIKELY(hindrance->blaming))
        blame_conditions(world, job, hindrance);
    return false;
}
