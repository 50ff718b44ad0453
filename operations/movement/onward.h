/* A train runs on from one move into the next if nothing lies between them. To find that out in time, a copy
 * of the job goes ahead through the operations that need nothing and take no time. The copy goes only where
 * the job is sure to follow, so it stops at any formula that reads the state or the time. */
#ifndef OPERATIONS_MOVEMENT_ONWARD_H
#define OPERATIONS_MOVEMENT_ONWARD_H

#include "operations/engine/world.h"

typedef struct {
    const Job *job; /* the copy, as it is at the next move; valid until the next call */
    const Variant *variant;
    const Route *route; /* the fastest one */
    Tick earliest;      /* The train runs on only if it comes no sooner than this. */
} NextMove;

/* `job` makes the move of `variant` to `target`, where it arrives heading towards that side. Says whether it
 * can run on from there, and if so fills in `next`. */
NOT_INLINED bool onward_find(World *world, const Job *job, const Variant *variant, int target, Side heading,
                             NextMove *next);

#endif
