#include "operations/movement/coupling.h"

#include "operations/engine/emit.h"
#include "operations/engine/hold.h"
#include "operations/engine/job.h"
#include "operations/engine/reach.h"
#include "operations/movement/appearance.h"
#include "operations/movement/berth.h"
#include "operations/movement/head_on.h"
#include "operations/movement/move.h"
#include "operations/movement/stand.h"

/* Two trains can be joined only where they stand, one against the other. */
static bool are_in_touch(const World *world, const Job *job, const Job *other)
{
    if (job->position < 0 || other->position < 0)
        return true;
    const Hold *mine = hold_of_position(world, job), *theirs = hold_of_position(world, other);
    return job->position == other->position &&
           (!mine || !theirs || mine->beside[SIDE_LEFT] == theirs || mine->beside[SIDE_RIGHT] == theirs);
}

static bool can_be_joined(const World *world, const Job *job, const Job *other, bool favourable)
{
    const bool busy = other->branches || other->footing == FOOTING_OUTSIDE;
    return (!busy || favourable) && are_in_touch(world, job, other);
}

/* The train whose track may fill a need of the variant: the first that can be joined, if it appeared there.
 */
static const Job *partner_with_track(const World *world, const Job *job, const Variant *variant)
{
    StandWalk walk = stand_walk(world, variant->rendezvous, job);
    const Job *other = stand_walk_next(&walk);
    while (other && !can_be_joined(world, job, other, false))
        other = stand_walk_next(&walk);
    return other && other->footing == FOOTING_APPEARED ? other : NULL;
}

int coupling_partner_need(const World *world, const Job *job, const Variant *variant)
{
    const Job *partner = partner_with_track(world, job, variant);
    return partner ? appearance_own_need(world, partner, variant) : -1;
}

void rendezvous_await(const World *world, const Job *job, const Rendezvous *rendezvous, WaitReason *reason)
{
    reason_await(reason, world,
                 rendezvous->join ? stand_change_id(world, rendezvous, job)
                                  : spec_keyed_change_id(world->spec, rendezvous_key(rendezvous, job, true)));
    if (rendezvous->join && job->position >= 0)
        reason_await(reason, world, berth_change_id(world, job->position));
}

/* Only the first that matches is blamed for, and it is the first whose move can be made that is taken. */
static bool judge_join(World *world, Job *job, Choice *choice, WaitReason *reason, bool *any)
{
    const Variant *variant = choice->variant;
    const Rendezvous *rendezvous = variant->rendezvous;
    if (variant->move && job->position >= 0)
        world_fail(world, variant->move->to.place.cell.place,
                   "%s stands somewhere itself, so let it join in one operation and move in the next",
                   job_text(world, job).text);
    const Job *bound = variant->need_count && coupling_partner_need(world, job, variant) >= 0
                           ? partner_with_track(world, job, variant)
                           : NULL;
    const bool gated = reason && reason->gated, blaming = reason && reason->blaming;
    const int blockers = reason ? reason->blockers.count : 0;
    int first_blockers = -1;
    uint64_t first_other = 0;
    StandWalk walk = stand_walk(world, rendezvous, job);
    for (Job *other; (other = stand_walk_next(&walk));) {
        if (!can_be_joined(world, job, other, reason && reason->favourable) || (bound && other != bound))
            continue;
        *any = true;
        choice->partner = other;
        const bool possible = !variant->move || move_judge(world, job, other, choice, reason);
        if (reason && blaming) {
            first_other = first_blockers < 0 ? reason->other : first_other;
            reason->other = possible ? 0 : first_other;
            first_blockers = first_blockers < 0 ? reason->blockers.count : first_blockers;
            reason->blockers.count = possible ? blockers : first_blockers;
        }
        if (possible)
            return true;
        if (reason)
            reason->gated = gated;
    }
    return false;
}

bool rendezvous_judge(World *world, Job *job, Choice *choice, WaitReason *reason)
{
    const Variant *variant = choice->variant;
    const Rendezvous *rendezvous = variant->rendezvous;
    const bool favourable = reason && reason->favourable;
    bool any = !rendezvous->join && (favourable || world->solo || connection_is_made(world, rendezvous, job)),
         possible;
    /* A connection that is made stays so. */
    if (reason && !any)
        rendezvous_await(world, job, rendezvous, reason);
    if (rendezvous->join) {
        possible = judge_join(world, job, choice, reason, &any) || (favourable && !any);
    } else {
        if (!any && !reason)
            return false;
        possible = (!variant->move || move_judge(world, job, job, choice, reason)) && any;
    }
    if (reason && !any)
        reason_blame(reason, world->operations[rendezvous->operation].reason, WHY_BUSY);
    return possible;
}

static void hand_over(World *world, const Job *from, const Job *to, int element, int member)
{
    state_touch(&world->state, element, member);
    EMIT(world, from, TRACE_VACATE, .element = element, .member = member);
    EMIT(world, to, TRACE_OCCUPY, .element = element, .member = member);
}

static void take_over_holds(World *world, Job *job, Job *other)
{
    Hold *mine = hold_of_position(world, job), *theirs = hold_of_position(world, other);
    if (mine && theirs) {
        hold_unlink(&other->held, theirs);
        hold_free(world, theirs);
    }
    while (other->held) {
        Hold *hold = other->held;
        other->held = hold->next;
        hold->job = job;
        hold->next = job->held;
        job->held = hold;
        hand_over(world, other, job, hold->element, hold->member);
        EACH_INDEX (parallel, world->state.elements[hold->element].with)
            hand_over(world, other, job, *parallel, world->state.elements[*parallel].first_member);
    }
}

void coupling_join(World *world, Job *job, Job *other)
{
    const ModelSpec *spec = world->spec;
    stand_leave(world, other);
    reach_note_start(world, other, reach_stop_waiting(world, other), 0);
    if (job->position < 0) {
        job->position = other->position;
        job->heading = other->heading;
        job->attributes[spec->length] = 0;
        head_on_note_heir(world, other, job);
    }
    take_over_holds(world, job, other);
    appearance_inherit(world, job, other);
    for (int unit = 0; unit < spec->length; unit++)
        job_hand_over(world, other, job, unit, other->attributes[unit]);
    job->attributes[spec->length] += other->attributes[spec->length];
    other->attributes[spec->length] = 0;
    berth_fit(world, job);
    job_tell_branches(world, job);
    EMIT(world, other, TRACE_START, .origin = -1);
    EMIT(world, other, TRACE_END);
    job_leave(world, other);
}

void coupling_split(World *world, Job *job, const Variant *variant)
{
    const int length = world->spec->length;
    for (int i = 0; i < variant->split_count; i++) {
        const Onward *split = &variant->splits[i];
        const double whole = job->attributes[length], cut = job_value(world, job, &split->amount);
        if (cut <= 0)
            continue;
        if (cut >= whole)
            world_fail(world, split->amount.body->cell.place,
                       "a part of length %.10g cannot be split from %s, whose length is %.10g", cut,
                       job_text(world, job).text, whole);
        Job *part = job_offspring(world, job, split->operation, -1 - i, false);
        for (int unit = 0; unit < length; unit++)
            job_hand_over(world, job, part, unit, round_half_up(job->attributes[unit] * cut / whole));
        part->attributes[length] = cut;
        job->attributes[length] -= cut;
        job_enter(world, part, split->operation);
        berth_split(world, job, part);
        job_tell_branches(world, job);
    }
}
