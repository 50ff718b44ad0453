/* The setting `avoid_head_on`, which also holds wherever signalled track is run both ways. A train may move
 * only if all trains on the layout can still get through afterwards.
 *
 * Each train is followed along its likely course (course.h). Its reservations (reservation.h) decide most
 * requests by looking at a few trains nearby. A search of all positions (head_on_search.h) decides the rest.
 * An answer depends on the reservations alone, and only the functions that note something change those. */
#ifndef OPERATIONS_MOVEMENT_HEAD_ON_H
#define OPERATIONS_MOVEMENT_HEAD_ON_H

#include "operations/engine/wait_reason.h"

/* Whether `train` may take `block`. That is the first part, or all, of a route by that variant of `job`'s
 * operation. If there is a reason, it is given a test for all that the answer depends on. */
NOT_INLINED bool head_on_allows(World *world, Job *job, const Job *train, const Variant *variant,
                                const Route *route, const Route *block, WaitReason *reason);

/* Whether a train may appear on the track that is its position, at that end. */
NOT_INLINED bool head_on_allows_appearance(World *world, Job *job, Side end);

/* Notes in which directions a new train is likely to run over the pieces of a signalled layout. */
NOT_INLINED void head_on_note_train(World *world, Job *job);

static inline bool head_on_may_apply(const ModelSpec *spec)
{
    return spec->layout.signalled || (spec->avoid_head_on && spec->layout.count);
}

/* Trains are followed while Railway.follows_trains is set. With signals alone, that is from when the ways of
 * two trains are first opposed. */
NOT_INLINED void head_on_follow(World *world, Job *job);
NOT_INLINED void head_on_note_leave(World *world, const Job *job);

/* The train goes on as another job. */
NOT_INLINED void head_on_note_heir(World *world, const Job *train, Job *heir);

/* The job has reached or started an operation, or has got a track or a block. */
static inline void head_on_note(World *world, Job *job)
{
    if (world->railway.follows_trains && job->position >= 0)
        head_on_follow(world, job);
}

/* How many pieces of the layout the train fits. */
NOT_INLINED int head_on_fitting(World *world, const Job *job);

/* Without signals, jobs that wait at one place and operation get the same answers if this is equal. */
NOT_INLINED uint64_t head_on_likeness(World *world, const Job *job);

/* Whether chance may decide the way of a train, so that no two jobs are sure to get the same answers. */
NOT_INLINED bool head_on_tells_all_apart(World *world);

/* Whether a train that has no choice must ask for these pieces all the same. */
NOT_INLINED bool head_on_is_contested(const World *world, const Job *train, const int *pieces, int count);

/* Whether any train so far was to run the other way over a piece of the block. */
bool head_on_is_possible(const World *world, const Route *route, const Route *block);

void head_on_reset(World *world);

#endif
