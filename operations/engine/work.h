/* A job works in an operation. At the start it takes all that its variant needs, in one step. At the end
 * it frees what it used, hands over what it puts, and moves on. A working job that is not paused always
 * has an event on the agenda for its next step. */
#ifndef OPERATIONS_ENGINE_WORK_H
#define OPERATIONS_ENGINE_WORK_H

#include "operations/engine/world.h"

/* Starts a job that is in no wait class, as `choice` says. If the operation takes no time, it also ends. */
void work_start(World *world, Job *job, const Choice *choice);

/* Starts the first waiting job of an operation that inherits, with the hold that another job has just given
 * up. The caller has read the duration. */
void work_inherit(World *world, Job *job, const Choice *choice, Hold *hold, Tick duration);

/* Handles EVENT_WORK: frees the members that are due, and ends the operation if its time is up. Where nobody
 * can notice, it also takes the job's further steps that come before `limit`, and moves the clock. */
void work_progress(World *world, Job *job, Tick limit);

/* The operation that `next` gives for the job. */
int work_choose_next(World *world, Job *job, const Variant *variant);

/* Whether the tick has left nothing for anybody to react to. */
HOT bool world_is_calm(const World *world)
{
    return !(world->state.changed_count | world->state.touched_count | world->outbox.reaching.count |
             world->outbox.endings.count | world->holding.lost.count | world->railway.requests.count |
             world->railway.unsettled) &&
           !world->outbox.handed;
}

#endif
