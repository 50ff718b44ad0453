/* A wait group follows the delay of jobs that share their blame, such as a wait class or one paused job. It
 * tells knock_on.c which flows wait for what, and gives each job its setbacks (lateness.h).
 *
 * The cost does not grow with the number of jobs. The group sums what each cause would cost a job that never
 * left. A job subtracts those sums when it joins, and adds them when it leaves.
 *
 * Call these only if `world->causes.followed` is set. They do not book the delay itself: see blame_charge. */
#ifndef OPERATIONS_ENGINE_WAIT_GROUP_H
#define OPERATIONS_ENGINE_WAIT_GROUP_H

#include "operations/engine/world.h"

void wait_group_join(World *world, WaitGroup *group, Job *job);
void wait_group_leave(World *world, WaitGroup *group, Job *job);

/* From now on the group's delay goes to `blame`. A group with no jobs that blames nobody holds no memory. */
void wait_group_blame(World *world, WaitGroup *group, const Blame *blame);

/* All the jobs leave a group that blames nobody. The setbacks that each of them is owed are added to `owed`.
 */
void wait_group_disband(World *world, WaitGroup *group, Setback **owed);

/* A job gives up in the tick in which it became ready. It has lost no time, but its timeout has causes. */
void wait_group_refuse(World *world, const WaitGroup *group, Job *job);

/* Follows `ticks` of delay that one job has suffered outside any group, such as time lost in braking. */
void wait_follow(World *world, Job *job, const Blame *blame, double ticks);

#endif
