#include "control/dispatch/timers.h"

#include "control/dispatch/parking.h"
#include "control/dispatch/queue.h"
#include "operations/engine/follow_plan.h"
#include "operations/engine/job.h"
#include "operations/engine/reach.h"
#include "operations/engine/wait_group.h"
#include "operations/movement/stand.h"

NOT_INLINED void timers_timeout_due(Dispatcher *dispatcher, Job *job)
{
    STACK_PUSH(dispatcher->world->guard, dispatcher->expiring) = job;
}

NOT_INLINED void timers_start(Dispatcher *dispatcher, Job *job)
{
    World *world = dispatcher->world;
    if (job->extras->expires > world->now)
        agenda_add(&world->agenda, job->extras->expires, EVENT_TIMEOUT, job);
    else
        timers_timeout_due(dispatcher, job);
    if (job->extras->claims > world->now)
        agenda_add(&world->agenda, job->extras->claims, EVENT_CLAIM, job);
    else
        queue_claim_due(dispatcher, job);
}

/* A job that the plan holds no longer can share its class with others. */
NOT_INLINED void timers_hold_due(Dispatcher *dispatcher, Job *job)
{
    World *world = dispatcher->world;
    if (job->state != JOB_QUEUED || !plan_may_hold(world, job) || plan_holds(world, job))
        return;
    if (job->in_line)
        queue_wake_class(dispatcher, job->wait_class);
    else
        queue_reclassify(dispatcher, job);
}

NOT_INLINED bool timers_expire(Dispatcher *dispatcher)
{
    World *world = dispatcher->world;
    Job **jobs = dispatcher->expiring.items;
    int count = 0;
    for (int i = 0; i < dispatcher->expiring.count; i++) {
        Job *job = jobs[i];
        if ((job->state != JOB_QUEUED && job->state != JOB_STANDING) ||
            !formula_given(&job->operation->timeout) || job->extras->expires > world->now)
            continue;
        const WaitClass *wait_class =
            job->state == JOB_QUEUED ? class_of(&dispatcher->queues[job->operation->index], job) : NULL;
        if (wait_class && job->rank.ready == world->now)
            wait_group_refuse(world, &wait_class->group, job);
        wait_class = wait_class ? queue_leave(dispatcher, job) : NULL;
        if (wait_class)
            class_poll(dispatcher, wait_class);
        if (job->state == JOB_STANDING)
            stand_leave(world, job);
        reach_give_up(world, job);
        jobs[count++] = job;
    }
    dispatcher->expiring.count = 0;
    for (int i = 0; i < count; i++)
        job_move_on(world, jobs[i], jobs[i]->operation->on_timeout);
    return count > 0;
}
