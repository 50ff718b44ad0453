/* The jobs that stand at an operation until another job joins them. For each `join` that names the stand, a
 * job is listed under the values that its `match` compares, in the order of rank. So a joining job looks only
 * at those that match it, and is woken only by a change among those. */
#ifndef OPERATIONS_MOVEMENT_STAND_H
#define OPERATIONS_MOVEMENT_STAND_H

#include "operations/engine/world.h"

/* A ready job begins, or ceases, to stand at its operation. */
void stand_enter(World *world, Job *job);
void stand_leave(World *world, Job *job);

/* Something has changed that decides whether the standing job can be joined. */
void stand_notify(World *world, const Job *job);

/* The change id that tells a job of the standing ones that it could join. If it is on a piece, that of the
 * piece's berths tells of those that are there. */
int stand_change_id(const World *world, const Rendezvous *rendezvous, const Job *job);

/* A walk over the standing jobs that match a job. It may leave out those on other pieces. */
typedef struct {
    const StandPlace *place;
    StandOrder order;
    uint64_t key;
} StandWalk;

StandWalk stand_walk(const World *world, const Rendezvous *rendezvous, const Job *job);

/* Gives NULL after the last. */
Job *stand_walk_next(StandWalk *walk);

/* Whether any standing job matches, wherever it is. */
bool stand_has_match(const World *world, const Rendezvous *rendezvous, const Job *job);

#endif
