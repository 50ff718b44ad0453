/* A speed profile says how a train runs along a way, as phases of constant acceleration. The train runs as
 * fast as it may: it brakes in time for each lower limit, and keeps that limit until its tail has left the
 * piece. Everything is in closed form, and in metres and seconds. A position is that of the train's head.
 * Nothing here depends on anything but the arguments. */
#ifndef ELEMENTS_TRACK_PROFILE_H
#define ELEMENTS_TRACK_PROFILE_H

#include <stdbool.h>

/* One piece of a way. The rates hold while the head is on it, and a rate of 0 changes the speed at once. */
typedef struct {
    double end; /* the position of its far end */
    double limit;
    double acceleration, braking;
} Span;

/* From this time and position on, the speed changes at this rate. */
typedef struct {
    double time, metres, speed, rate;
} RunPhase;

/* A part of the way over which one limit holds. Speeds are kept squared, as they are then linear in distance
 * under a constant force. */
typedef struct {
    double end;
    double limit;
    double acceleration, braking;
    double up, down; /* the seconds for each m/s that is gained, and lost */
    /* Each plan works these out again. */
    double exit;   /* the most from which the train can still brake for all that lies ahead */
    bool stopping; /* it is the stop at the end of the way that sets `exit` */
} Stretch;

typedef struct {
    const Span *spans; /* They begin at or behind the tail of the train at its start. */
    int count;
    double length; /* of the train */
    bool stops;    /* at the end of the last span */
} ProfileWay;

/* How far a way has been cut into stretches. Start from {0}. */
typedef struct {
    int tail, head; /* the spans that the train covers when its head is at the end of the way */
    int slowest;    /* among those */
    int count;      /* of the stretches */
} StretchCut;

typedef struct {
    int count; /* of the phases. The last one is the end of the way. */
    /* Where the train begins to brake for its stop. Up to there, a longer way would give the same run. */
    RunPhase braking_point;
} Profile;

/* The room that is needed. A run has one more phase, for its end. */
enum { STRETCHES_A_SPAN = 2, PHASES_A_STRETCH = 3, PHASES_A_SPAN = PHASES_A_STRETCH * STRETCHES_A_SPAN + 1 };

/* Cuts a way wherever the limit or a rate changes. When the way has grown, call it again for the rest. */
void profile_cut(const ProfileWay *way, StretchCut *cut, Stretch *stretches);

/* The index of the stretch in which a run from that position begins. */
static inline int profile_stretch_at(const Stretch *stretches, int count, double metres)
{
    int first = count - 1;
    while (first && stretches[first - 1].end >= metres)
        first--;
    return first;
}

/* Fills `phases` with the run from `start`, which lies in the first of the stretches. Its speed may be
 * INFINITY for "as fast as it may". */
Profile profile_run(Stretch *stretches, int count, bool stops, RunPhase start, RunPhase *phases);

/* Cuts a whole way, and plans the run from its beginning. */
Profile profile_plan(const ProfileWay *way, RunPhase start, Stretch *scratch, RunPhase *phases);

/* When the head moves on from a position, or reaches the end of the run if that comes first. */
double profile_time_at(const RunPhase *phases, int count, double metres);

/* Where the train is at a time. After the last phase it stays there. */
RunPhase profile_state_at(const RunPhase *phases, int count, double time);

#endif
