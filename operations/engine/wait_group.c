#include "operations/engine/wait_group.h"

#include "operations/engine/knock_on.h"
#include "operations/engine/lateness.h"

#include <assert.h>

/* What a job that is refused at once is taken to have lost. It is too little to show in any lateness. */
#define REFUSAL_TICKS 0.01

/* The sums of the exposures serve only for setbacks. */
HOT void advance(const World *world, WaitGroup *group)
{
    if (!world->causes.keeps_setbacks)
        return;
    const double time = world->state.now - group->since;
    group->since = world->state.now;
    for (Exposure *it = group->flows ? group->exposures : NULL; it; it = it->next)
        it->ticks += it->weight * time;
}

HOT void count_job(World *world, WaitGroup *group, Job *job, int sign)
{
    assert(world->causes.followed);
    const FlowCount one = {.flow = knock_on_flow(world, job), .jobs = 1, .rate = job->cost};
    advance(world, group);
    for (const Exposure *it = group->exposures; it; it = it->next) {
        if (it->weight > 0)
            knock_on_wait(world, it, one, sign, sign * it->weight);
        if (it->ticks > 0)
            setback_add(world, job, it->cause, -sign * it->ticks);
    }
    flow_count_add(world, &group->flows, one.flow, sign, sign * job->cost);
}

/* No job has subtracted the sums of an empty group, so they can begin again. */
HOT void forget_past(World *world, WaitGroup *group)
{
    if (group->flows && world->causes.keeps_setbacks)
        return;
    for (Exposure **link = &group->exposures, *it; (it = *link);) {
        it->ticks = 0;
        if (it->weight > 0) {
            link = &it->next;
            continue;
        }
        *link = it->next;
        pool_give(&world->causes.exposures, it);
    }
}

NOT_INLINED __attribute__((flatten)) void wait_group_join(World *world, WaitGroup *group, Job *job)
{
    count_job(world, group, job, 1);
}

NOT_INLINED __attribute__((flatten)) void wait_group_leave(World *world, WaitGroup *group, Job *job)
{
    count_job(world, group, job, -1);
    if (!group->flows)
        forget_past(world, group);
}

/* The causes must point at the group's exposures. */
HOT Exposure *exposure_for(World *world, WaitGroup *group, const Share *share)
{
    Exposure *it = share->cause->exposure;
    if (UNLIKELY(it && it->by != share->by))
        for (it = group->exposures; it && (it->cause != share->cause || it->by != share->by);)
            it = it->next;
    if (it)
        return it;
    it = pool_take(&world->causes.exposures);
    *it = (Exposure){.next = group->exposures, .cause = share->cause, .by = share->by};
    return group->exposures = share->cause->exposure = it;
}

NOT_INLINED __attribute__((flatten)) void wait_group_blame(World *world, WaitGroup *group, const Blame *blame)
{
    advance(world, group);
    for (Exposure *it = group->exposures; it; it = it->next) {
        it->cause->exposure = it;
        it->due = 0;
    }
    for (const Share *share = blame->shares; share; share = share->next)
        exposure_for(world, group, share)->due += share->part;
    for (Exposure *it = group->exposures; it; it = it->next) {
        for (const FlowCount *jobs = it->due != it->weight ? group->flows : NULL; jobs; jobs = jobs->next)
            knock_on_wait(world, it, *jobs, (it->due > 0) - (it->weight > 0), it->due - it->weight);
        it->cause->exposure = NULL;
        it->weight = it->due;
    }
    forget_past(world, group);
}

NOT_INLINED void wait_group_disband(World *world, WaitGroup *group, Setback **owed)
{
    for (const Exposure *it = group->exposures; it; it = it->next)
        if (it->ticks > 0)
            setback_in(world, owed, it->cause)->ticks += it->ticks;
    while (group->flows)
        flow_count_add(world, &group->flows, group->flows->flow, -group->flows->jobs, 0);
    forget_past(world, group);
}

NOT_INLINED void wait_group_refuse(World *world, const WaitGroup *group, Job *job)
{
    for (const Exposure *it = group->exposures; it; it = it->next)
        if (it->weight > 0)
            setback_add(world, job, it->cause, it->weight * REFUSAL_TICKS);
}

NOT_INLINED void wait_follow(World *world, Job *job, const Blame *blame, double ticks)
{
    assert(world->causes.followed);
    for (const Share *share = blame->shares; share; share = share->next) {
        const double part = ticks * share->part;
        knock_on_charge(world, share, knock_on_flow(world, job),
                        (Loss){.delay = part, .cost = part * job->cost});
        if (world->causes.keeps_setbacks)
            setback_add(world, job, share->cause, part);
    }
}
