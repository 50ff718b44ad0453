#include "operations/engine/needs.h"

#include "operations/engine/completion.h"
#include "operations/engine/follow_plan.h"
#include "operations/engine/interrupt.h"
#include "operations/engine/matching.h"
#include "operations/engine/transfer.h"
#include "operations/model/variant_index.h"
#include "operations/movement/appearance.h"
#include "operations/movement/coupling.h"
#include "operations/movement/move.h"

#include <assert.h>

static double amount_written(World *world, Job *job, const Need *need, const WaitReason *reason)
{
    if (need->amount.shape == SHAPE_CONSTANT)
        return need->amount.value;
    const bool unknown = reason && reason->favourable && need->amount.reads & READS_STATE;
    return unknown ? 0 : job_amount(world, job, &need->amount);
}

/* The track on which a job, or the train that it joins, appeared counts as one member of a need that it could
 * fill. */
HOT double amount_needed(World *world, Job *job, const Variant *variant, int need, const WaitReason *reason)
{
    const double amount = amount_written(world, job, &variant->needs[need], reason);
    const bool joins = UNLIKELY(variant->rendezvous) && variant->rendezvous->join;
    const bool has_track = (UNLIKELY(job->footing) && appearance_own_need(world, job, variant) == need) ||
                           (joins && coupling_partner_need(world, job, variant) == need);
    return has_track && amount > 0 ? amount - 1 : amount;
}

HOT void blame_need(const World *world, const Need *need, double amount, WaitReason *reason)
{
    reason_blame(reason, need->element, WHY_BUSY);
    if (amount <= world->state.elements[need->element].member_count)
        reason_obstacle(reason, need->element);
}

/* Which members are free matters, and not only how many. */
static void heed_members(const World *world, int name, WaitReason *reason)
{
    const Element *elements = world->state.elements;
    reason_heed(reason, name);
    for (int i = 0; world->state.items[name].joint && i < elements[name].parts.count; i++)
        EACH_INDEX (other, elements[elements[name].parts.items[i]].with)
            reason_heed(reason, *other);
}

/* Judges the needs member by member, since the counts of free members do not tell enough. */
static NOT_INLINED bool fill_by_member(World *world, Job *job, Choice *choice, WaitReason *reason)
{
    const Variant *variant = choice->variant;
    choice->filling = FILL_PICKS;
    for (int i = 0; i < variant->need_count; i++)
        choice->amounts[i] = amount_needed(world, job, variant, i, reason);
    const bool met = matching_fill(world, choice, reason != NULL);
    for (int i = 0; reason && i < choice->picks.count; i++) {
        reason_want(reason, choice->picks.items[i].member);
        EACH_INDEX (other, world->state.elements[choice->picks.items[i].element].with)
            reason_want(reason, world->state.elements[*other].first_member);
    }
    for (int i = 0; reason && i < variant->need_count; i++)
        if (choice->found[i] < choice->amounts[i])
            blame_need(world, &variant->needs[i], choice->amounts[i], reason);
    for (int i = 0; reason && (variant->bound.entangled || reason->claims) && i < variant->need_count; i++)
        heed_members(world, variant->needs[i].element, reason);
    if (reason && variant->bound.entangled)
        reason->gated |= !met;
    return met;
}

HOT bool fill_by_count(World *world, Job *job, Choice *choice, Filling filling, WaitReason *reason)
{
    const Variant *variant = choice->variant;
    bool met = true;
    choice->filling = filling;
    for (int i = 0; i < variant->need_count; i++) {
        const Need *need = &variant->needs[i];
        double amount = need->amount.value;
        if (filling == FILL_AMOUNTS)
            amount = choice->amounts[i] = amount_needed(world, job, variant, i, reason);
        if (reason_test(reason, world, free_slot(need->element), amount))
            continue;
        if (!reason)
            return false;
        met = false;
        blame_need(world, need, amount, reason);
    }
    return met;
}

/* Judges needs whose amounts or members depend on the job, or on the claims of others. */
static NOT_INLINED bool fill_for_job(World *world, Job *job, Choice *choice, WaitReason *reason)
{
    const Variant *variant = choice->variant = variant_for(world, job, choice->variant, true);
    world->judging.taken.stamp++;
    choice->urgency = job->operation->interrupts ? job_urgency(world, job) : URGENCY_PATIENT;
    if (reason && variant->rendezvous && variant->rendezvous->join && variant->need_count)
        rendezvous_await(world, job, variant->rendezvous, reason); /* That job may bring its track. */
    return variant->bound.entangled || world->judging.claiming || (reason && reason->claims)
               ? fill_by_member(world, job, choice, reason)
               : fill_by_count(world, job, choice, FILL_AMOUNTS, reason);
}

/* Judges the bunkers, the other job and the route. `met` says whether the members are there. */
HOT bool judge_further(World *world, Job *job, Choice *choice, bool met, WaitReason *reason)
{
    const Variant *variant = choice->variant;
    if (variant->transfer_count && (met || reason))
        met = transfers_judge(world, job, choice, met, reason);
    if (!met && !(reason && (reason->blaming || reason->favourable)))
        return false;
    if (reason)
        reason->lacking = !met;
    world->judging.taken.stamp += choice->filling == FILL_CONSTANTS;
    if (variant->rendezvous)
        return rendezvous_judge(world, job, choice, reason) && met;
    return (!variant->move || move_judge(world, job, job, choice, reason)) && met;
}

/* With no reason to fill in, it stops at the first thing that is missing. */
HOT bool judge(World *world, Job *job, Choice *choice, const Variant *variant, WaitReason *reason)
{
    choice->variant = variant;
    const bool met = LIKELY(variant->bound.counted && !job->footing && !world->judging.claiming &&
                            !(reason && reason->claims))
                         ? fill_by_count(world, job, choice, FILL_CONSTANTS, reason)
                         : fill_for_job(world, job, choice, reason);
    return variant->bound.further ? judge_further(world, job, choice, met, reason) : met;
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

HOT bool applies(World *world, Job *job, const Variant *variant, const WaitReason *reason)
{
    if (!plan_allows(world, job, job->operation, variant))
        return false;
    if (reason && UNLIKELY(reason->favourable))
        return variant_may_apply(world, job, variant);
    return !formula_given(&variant->when) || job_value(world, job, &variant->when) != 0;
}

static NOT_INLINED __attribute__((flatten)) bool any_variant_starts(World *world, Job *job, Choice *choice)
{
    if (job->footing == FOOTING_OUTSIDE || (UNLIKELY(world->plan) && plan_holds(world, job)))
        return false;
    VariantWalk walk = variant_walk(job->operation, job->attributes);
    for (const Variant *v; (v = variant_walk_next(&walk));)
        if (applies(world, job, v, NULL) && judge(world, job, choice, v, NULL))
            return true;
    return false;
}

bool needs_met(World *world, Job *job, Choice *choice)
{
    assert(job->state == JOB_READY || job->state == JOB_QUEUED);
    const Operation *operation = job->operation;
    return operation->bound.selects || UNLIKELY(job->footing)
               ? any_variant_starts(world, job, choice)
               : judge(world, job, choice, operation->variants, NULL);
}

static NOT_INLINED void blame_conditions(World *world, Job *job, WaitReason *reason)
{
    VariantWalk walk = variant_walk(job->operation, job->attributes);
    const Variant *variant = variant_walk_next(&walk);
    while (variant && !variant_may_apply(world, job, variant))
        variant = variant_walk_next(&walk);
    for (int t = 0; variant && t < variant->term_count; t++) {
        const Formula *term = &variant->terms[t];
        if (term_holds(world, job, term))
            continue;
        for (int s = 0; s < term->body->change_id_count; s++)
            if (term->body->change_ids[s] < world->spec->first_queue_change_id)
                reason_blame(reason, term->body->change_ids[s], WHY_BUSY);
    }
    if (!reason->blockers.count)
        reason_blame(reason, world->spec->elements.condition, WHY_BUSY);
}

bool needs_explain(World *world, Job *job, Choice *choice, WaitReason *reason)
{
    reason_begin(reason);
    if (UNLIKELY(job->footing == FOOTING_OUTSIDE) && appearance_explain(world, job, reason))
        return false;
    if (UNLIKELY(world->plan) && !reason->favourable && plan_holds(world, job)) {
        reason_blame(reason, world->spec->plan_reason, WHY_BUSY);
        plan_heed(world, job, reason);
        return false;
    }
    VariantWalk walk = variant_walk(job->operation, job->attributes);
    for (const Variant *v; (v = variant_walk_next(&walk));) {
        if (!applies(world, job, v, reason))
            continue;
        reason->gated = false;
        if (judge(world, job, choice, v, reason))
            return true;
        reason->blaming = false;
    }
    if (UNLIKELY(reason->blaming))
        blame_conditions(world, job, reason);
    return false;
}
