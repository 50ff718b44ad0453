/* Several trains on one track, in order from left to right. The track is occupied while any is there. */
#ifndef OPERATIONS_BERTH_H
#define OPERATIONS_BERTH_H

#include "operations/world.h"

/* The signal that tells of any change among the trains on a piece. */
static inline int berth_signal(const World *world, int piece)
{
    return station_signal(world->station, SIGNAL_TRACKS) + piece;
}

/* Whether a train of that length (0: none, which takes a whole track) could come in beside those there. */
bool berth_has_room(const World *world, int piece, double length);

/* The job comes onto the piece by that side, and holds its place there. */
void berth_enter(World *world, Job *job, int piece, Side side);

/* For hold_free. */
void berth_leave(World *world, Hold *hold);

/* A part of that length is cut from the job's tail, and `part` takes over its place on the track. */
void berth_split(World *world, Job *job, Job *part, double length);

/* `absorbed`, off its list by now, becomes part of its neighbour `kept`. */
void berth_merge(World *world, Hold *kept, Hold *absorbed);

#endif
