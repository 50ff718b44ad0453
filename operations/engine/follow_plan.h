/* Makes the trains of a run follow the day's plan (model/day_plan.h). A held train is ready but may not
 * start, so its wait is delay, and the reason "(plan)" is blamed for it. The change id of that reason is told
 * whenever a train has gone first. The functions that take a job and are not inline may be called only if
 * `world->plan` is set. */
#ifndef OPERATIONS_ENGINE_FOLLOW_PLAN_H
#define OPERATIONS_ENGINE_FOLLOW_PLAN_H

#include "operations/engine/wait_reason.h"
#include "operations/engine/world.h"

/* Begins a replication. `plan` may be NULL. It may name only operations that the design's own plan binds. */
void plan_reset(World *world, const struct DayPlan *plan);

/* Lets no train be held in this replication. A train that runs alone has none to give way to. */
void plan_waive_holds(World *world);

/* The job has reached its operation, has started it, or leaves the model. */
void plan_note_reach(World *world, Job *job);
void plan_note_start(World *world, const Job *job);
void plan_note_leave(World *world, const Job *job);

/* Whether some row limits the variant, the tracks or the route of the job at its operation. */
bool plan_binds(const World *world, const Job *job);

/* Adds to a key how the plan limits the job at its operation. */
uint64_t plan_likeness(const World *world, const Job *job, uint64_t key);

/* Whether some row may hold the job at its operation, and whether one holds it now. */
bool plan_may_hold(const World *world, const Job *job);
bool plan_holds(const World *world, const Job *job);

/* A job that is held waits for the trains to which it gives way. EVENT_CLAIM says when a time is up. */
void plan_heed(const World *world, const Job *job, WaitReason *reason);

/* Whether the job is held, with no limit, until this other job goes on. */
bool plan_awaits(const World *world, const Job *job, const Job *other);

/* Whether the job may take the variant. A planned one whose `when` can never hold for the job does not count.
 * An earlier one that needs nothing is a rule of the model and no choice, so it is allowed too. */
bool plan_leaves_variant(World *world, Job *job, const Operation *operation, const Variant *variant);

static inline bool plan_allows(World *world, Job *job, const Operation *operation, const Variant *variant)
{
    return LIKELY(!world->plan) || plan_leaves_variant(world, job, operation, variant);
}

/* The pieces that the plan gives the job's route in that variant of the design. Most often there are none. */
Indices plan_via(const World *world, const Job *job, const Variant *variant);

/* The planned tracks, if all of them are among the targets of the move. Otherwise the targets. */
Indices plan_tracks(const World *world, const Job *job, int operation, Indices targets);

#endif
