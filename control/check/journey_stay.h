/* A stay is one operation as a cohort does it: what it takes and holds at the start, how long it lasts, and
 * what it gives up at the end. It follows the order of the engine. Whatever the tables do not decide becomes
 * a range that holds every possible value. Only journey.c uses this module. */
#ifndef CONTROL_CHECK_JOURNEY_STAY_H
#define CONTROL_CHECK_JOURNEY_STAY_H

#include "control/check/journey.h"

/* Room for what a Stay points to. */
typedef struct {
    Range locals[LOCAL_COUNT];
    Range *amounts;
    double *cleared;
    uint64_t stays; /* so far: each has draws of its own */
} StayRoom;

/* `job` is a copy of the visit's cohort. It takes, gains and holds as the way's variant says. */
Stay stay_begin(const ModelSpec *spec, const Range *state, const Visit *visit, const CohortWay *way,
                Cohort *job, StayRoom *room);

/* Then it puts, drops, releases and has moved. */
void stay_end(const ModelSpec *spec, const Stay *stay, Cohort *job);

#endif
