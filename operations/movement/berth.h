/* A berth is the place of one train on a track that holds several: a shared track, or any track on which a
 * train was split. The berths of a track form a list from left to right. The track is occupied exactly while
 * that list is not empty, and `Track.taken` is the sum of their lengths. */
#ifndef OPERATIONS_MOVEMENT_BERTH_H
#define OPERATIONS_MOVEMENT_BERTH_H

#include "operations/engine/world.h"

/* The change id that tells of any change among the trains on a piece. */
static inline int berth_change_id(const World *world, int piece)
{
    return spec_change_id(world->spec, CHANGE_TRACKS) + piece;
}

/* A hold outlasts its job's operation. A train that it boxes in no longer knows who is in its way. */
static inline void berth_note_disowned(World *world, const Hold *hold)
{
    if (hold->berth)
        state_advance(&world->state, berth_change_id(world, world->state.elements[hold->element].piece));
}

/* The track of a piece, which is about to remember something. */
static inline Track *track_in_use(World *world, int piece)
{
    Track *track = &world->railway.tracks[piece];
    if (UNLIKELY(!track->is_used))
        STACK_PUSH(world->guard, world->railway.used) = piece;
    track->is_used = true;
    return track;
}

/* Notes that an element, if it is a piece, is closed no longer. A route over it can be set from now on. */
static inline void track_note_opening(World *world, int element, int closed_by)
{
    const int piece = world->state.elements[element].piece;
    if (piece < 0)
        return;
    track_in_use(world, piece)->open_from = world->now + 1;
    world->railway.tracks[piece].closed_by = closed_by;
}

/* Whether a train of that length (0: none, which takes a whole track) could come in beside those there,
 * and no claim forbids it. */
bool berth_has_room(const World *world, int piece, double length);

/* The job comes onto the piece by that side, and holds its place there. */
void berth_enter(World *world, Job *job, int piece, Side side);

/* Takes a berth off its track. Only hold_free calls this. */
void berth_leave(World *world, Hold *hold);

/* `part` has been cut from the job's tail, and stands behind it. Both have their new lengths. */
void berth_split(World *world, Job *job, Job *part);

/* The job's length has changed, and so does the room that it takes. */
void berth_fit(World *world, const Job *job);

#endif
