#include "operations/pause.h"

#include "operations/job.h"
#include "operations/tell.h"
#include "operations/work.h"

static void add_pauser(World *world, int name)
{
    for (int i = 0; i < world->pausers.count; i++)
        if (world->pausers.items[i].element == name)
            return;
    STACK_PUSH(world->guard, world->pausers) = (Blocker){name, WHY_PAUSED};
}

static void add_pausers_of(World *world, int member)
{
    for (const Pause *pause = world->pauses[member]; pause; pause = pause->next)
        add_pauser(world, pause->name);
}

static void gather_pausers(World *world, const Job *job, const Hold *hold)
{
    for (; hold; hold = hold->next) {
        add_pausers_of(world, hold->member);
        EACH_INDEX (other, world->state.elements[hold->element].with)
            add_pausers_of(world, world->state.elements[*other].first_member);
        if (!hold->berth && world->holders[hold->member] != hold)
            add_pauser(world, job->variant->needs[hold->need].element);
    }
}

void pause_book(World *world, Job *job)
{
    Terms *terms = job->terms;
    const Tick time = world->now - terms->idle_since;
    blame_charge(&terms->pausers, (double)time, (double)time * job->cost);
    job_delayed(world, job, tally_stage(&world->tally, job->operation->index, job->flow), terms->idle_since);
    terms->idle_since = world->now;
    job->ends += time;
    for (Hold *hold = job->timed; hold; hold = hold->next)
        hold->until += time;
}

SELDOM void pause_review(World *world, Job *job)
{
    if (!job || job->state != JOB_WORKING || (!job->paused && job->ends <= world->now))
        return;
    world->pausers.count = 0;
    gather_pausers(world, job, job->held);
    gather_pausers(world, job, job->used);
    gather_pausers(world, job, job->timed);
    if (job->paused)
        pause_book(world, job);
    else if (!world->pausers.count)
        return;
    Terms *terms = job_terms(world, job);
    terms->idle_since = world->now;
    blame_set(&world->tally, &terms->pausers, job->operation->index, world->pausers.items,
              world->pausers.count);
    job_account(world, job, -1);
    job->paused = world->pausers.count > 0;
    job_account(world, job, 1);
    if (job->paused) {
        if (OBSERVED(world, HAPPENING_BLAME))
            tell_blame(world, job, &terms->pausers, 0);
        return;
    }
    terms->told = 0;
    TELL(world, job, HAPPENING_RESUME);
    work_schedule(world, job);
}

void pause_switch(World *world, int member, int name, int change)
{
    Pause **link = &world->pauses[member];
    if (change > 0) {
        Pause *pause = pool_take(&world->pause_records);
        *pause = (Pause){*link, name};
        *link = pause;
    } else {
        while ((*link)->name != name)
            link = &(*link)->next;
        Pause *pause = *link;
        *link = pause->next;
        pool_give(&world->pause_records, pause);
    }
    world->pause_count += change;
    const Hold *hold = world->state.members[member].occupied ? world->holders[member] : NULL;
    if (hold && hold->berth)
        for (hold = world->tracks[world->state.elements[hold->element].piece].end[SIDE_LEFT]; hold;
             hold = hold->beside[SIDE_RIGHT])
            pause_review(world, hold->job);
    for (; hold; hold = hold->borrowed ? hold->displaced : NULL)
        pause_review(world, hold->job);
}
