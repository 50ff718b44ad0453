/* What a run tells an observer: the material of traces, plan-charts and replays. */
#ifndef OPERATIONS_HAPPENING_H
#define OPERATIONS_HAPPENING_H

#include <stdbool.h>
#include <stdint.h>

/* After each kind, the fields that it sets besides `time`. Those up to LEAVE also describe the job. */
typedef enum {
    HAPPENING_ARRIVE,  /* a job, a spawned job or a branch appears */
    HAPPENING_REACH,   /* operation, ready, due */
    HAPPENING_BLAME,   /* operation, elements: why it waits, or stands still, from now on; other */
    HAPPENING_START,   /* operation, ready, due, value (the duration), members, route, origin, light */
    HAPPENING_RESUME,  /* operation: a pause, which a BLAME during the operation began, is over */
    HAPPENING_END,     /* operation, ready, start */
    HAPPENING_TIMEOUT, /* operation, ready, due */
    HAPPENING_OCCUPY,  /* operation, element, member */
    HAPPENING_LEAVE,   /* lost */
    HAPPENING_VACATE,  /* element, member; job */
    HAPPENING_OUTAGE,  /* element, member (-1 for a bunker), value (1: goes out of service; 0: comes back) */
    HAPPENING_LEVEL,   /* element, value: a bunker; also at time 0 */
    HAPPENING_IMAGE,   /* element, value, truth: either has changed; also at time 0 */
    HAPPENING_SITUATION, /* element (the control), value (the situation's index, or -1 for none) */
    HAPPENING_DECISION,  /* element, value (the index of the value); also at time 0 */
} HappeningKind;

/* Times are in time_unit. Pointers last only for the call. */
typedef struct {
    HappeningKind kind;
    double time;

    uint64_t job;    /* numbered from 1 in each replication */
    uint64_t parent; /* of a branch; otherwise 0 */
    uint64_t key;    /* of its random draws */
    int flow;
    const char *label;
    int piece; /* its position, or -1 */
    double planned;
    const double *attributes;

    int operation;
    double ready, start;
    double due; /* NaN without one */
    bool lost;
    uint64_t other; /* the train in its way on a shared track, or 0 */

    int element;
    int member; /* among all the members of the design */
    double value, truth;

    int count;
    const int *items; /* the blamed elements, or the members that a start occupies */
    int route_count;
    const int *route; /* pieces, without the origin */
    int origin;
    bool light;
} Happening;

typedef void Observer(void *context, const Happening *happening);

#endif
