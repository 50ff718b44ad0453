/* The runs over the router's routes are kept, because trains of a few kinds take the same routes again and
 * again. Each route keeps a fixed number of them, and a new one may take the place of another. A Timing holds
 * exactly what running_over gives, so no result depends on what was kept. */
#ifndef ELEMENTS_TRACK_TIMING_H
#define ELEMENTS_TRACK_TIMING_H

#include "elements/track/running.h"

typedef struct Timing {
    Train train;
    Running running;
    double cleared[]; /* as running_over fills it in */
} Timing;

/* The run of a train over one of the router's routes. It is valid until that route is timed again. */
const Timing *route_timing(Router *router, const Layout *layout, int origin, const Route *route,
                           const Train *train);

#endif
