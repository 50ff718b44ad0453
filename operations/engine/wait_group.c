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
            knock_on_wait(world, it, one, sign);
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

HOT void set_weight(World *world, const WaitGroup *group, Exposure *exposure, double weight)
{
    for (const FlowCount *jobs = exposure->weight > 0 ? group->flows : NULL; jobs; jobs = jobs->next)
        knock_on_wait(world, exposure, *jobs, -1);
    exposure->weight = weight;
    for (const FlowCount *jobs = weight > 0 ? group->flows : NULL; jobs; jobs = jobs->next)
        knock_on_wait(world, exposure, *jobs, 1);
}

NOT_INLINED __attribute__((flatten)) void wait_group_absolve(World *world, WaitGroup *group)
{
    advance(world, group);
    for (Exposure *it = group->exposures; it; it = it->next)
        if (it->weight > 0)
            set_weight(world, group, it, 0);
    forget_past(world, group);
}

NOT_INLINED __attribute__((flatten)) void wait_group_blame(World *world, WaitGroup *group, const Blame *blame,
                                                           double part)
{
    assert(world->causes.followed && part >= 0);
    advance(world, group);
    for (const Share *share = blame->shares; share; share = share->next) {
        Exposure **link = &group->exposures;
        while (*link && ((*link)->cause != share->cause || (*link)->by != share->by))
            link = &(*link)->next;
        if (!*link)
            *(*link = pool_take(&world->causes.exposures)) =
                (Exposure){.cause = share->cause, .by = share->by};
        set_weight(world, group, *link, (*link)->weight + part / blame->count);
    }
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
        const double part = ticks / blame->count;
        knock_on_charge(world, share, knock_on_flow(world, job),
                        (Loss){.delay = part, .cost = part * job->cost});
        if (world->causes.keeps_setbacks)
            setback_add(world, job, share->cause, part);
    }
}
