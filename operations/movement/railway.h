/* The upkeep of the state in railway_state.h. Most of what waits on the railway is a job, which the
 * dispatcher wakes. Two things are not: a running train that has been refused a block, and a train that waits
 * to appear on a track. These mark the change ids that they wait for as followed, and hear of them here. */
#ifndef OPERATIONS_MOVEMENT_RAILWAY_H
#define OPERATIONS_MOVEMENT_RAILWAY_H

#include "operations/engine/world.h"

void railway_init(World *world);
void railway_reset(World *world);
void railway_rewind(World *world); /* See world_rewind. */

/* A change id that is followed has changed. */
void railway_notice(World *world, int change_id);

#endif
