/* A running operation stands still while a member that its job has, or a bunker that it loads or unloads, is
 * paused by an outage, or while a member that an urgent job took has not been replaced. The time that it
 * stands still is delay. Its end and all its timed holds are put off by that time. */
#ifndef OPERATIONS_ENGINE_PAUSE_H
#define OPERATIONS_ENGINE_PAUSE_H

#include "operations/engine/world.h"

/* One more pause of a member begins (1) or ends (-1), under the name that outages.csv gives. */
void pause_switch(World *world, int member, int name, int change);

/* One more pause of a bunker begins (1) or ends (-1). It stops the jobs that take from it or put into it. */
void pause_switch_bunker(World *world, int bunker, int change);

/* A job with transfers starts. Call this if `world->holding.lists_users` is set. */
void pause_note_transfers(World *world, Job *job);

/* Stops the job or lets it go on, as its members now require. `job` may be NULL, or not working. */
void pause_review(World *world, Job *job);

/* Books a paused job's delay up to now. */
void pause_book(World *world, Job *job);

#endif
