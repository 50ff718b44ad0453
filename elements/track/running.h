/* Running times. Given a train and a route, this module works out how long the run takes and when the tail
 * clears each piece, if nothing is in the way. It depends on nothing but its arguments. The tail clears the
 * pieces in order, and never after the end of the run. */
#ifndef ELEMENTS_TRACK_RUNNING_H
#define ELEMENTS_TRACK_RUNNING_H

#include "elements/track/profile.h"
#include "elements/track/route.h"

/* A train starts from rest, or at speed if it comes from a boundary. It stops at its target, or runs on if
 * that is a boundary. */
typedef struct {
    double length;       /* metres; 0 is no length */
    double acceleration; /* m/s2; 0: at once */
    double braking;      /* m/s2; 0: at once */
    double top_speed;    /* km/h; 0: none of its own */
    bool flying;         /* It passes its origin at speed, as if that were a boundary. */
} Train;

typedef struct {
    double distance; /* metres */
    double seconds;
} Running;

/* Fills `cleared` (route->count items) with the share of the running time, at most 1, after which the tail
 * clears the origin and then each piece but the last. All are 1 for a train with no length. */
Running running_over(const Layout *layout, int origin, const Route *route, Train train, double *cleared);

/* Fills `spans` with the origin, which ends at position 0, and then with each piece of the route. A boundary
 * at the end is as much longer as the train is long. */
void running_spans(const Layout *layout, int origin, const Route *route, Train train, Span *spans);

/* The state in which a train sets out from a piece, at time 0 and position 0. */
static inline RunPhase running_start(const Piece *origin)
{
    return (RunPhase){.speed = origin->kind == PIECE_BOUNDARY ? INFINITY : 0};
}

#endif
