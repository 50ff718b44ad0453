/* The baseline is the simulated design from which a forecast starts. This module reads from its replications
 * how much of a figure each element causes. */
#ifndef OPTIMIZE_SURROGATE_BASELINE_H
#define OPTIMIZE_SURROGATE_BASELINE_H

#include "optimize/space/archive.h"
#include "optimize/surrogate/parameter_effect.h"

/* A mean queue too short to be measured well. Below it the queueing formula counts for more than the delay
 * that was seen, so that an element that caused none is not cut to nothing. */
static const double FAINT_QUEUE = 0.01;

/* With no candidate every figure is 0, and asking for one is what makes the archive keep it. */
typedef struct {
    Archive *archive;
    const CandidateDesign *candidate;
} Baseline;

double baseline_figure(Baseline baseline, Figure figure);
double baseline_of(Baseline baseline, FigureScope scope, int name, Metric metric);

/* Roughly what share of such a figure is due to delay; below 0 where delay lowers it. */
double baseline_delay_direction(Figure figure);

typedef struct {
    double amount; /* of the figure, which would go if the element kept nobody waiting */
    double rate;   /* by which it would rise for each job in the element's queue */
} Stake;

Stake baseline_stake(Baseline baseline, int element, const ElementDemand *demand, Figure figure);

static inline double share_of(double part, double whole)
{
    return whole > 0 ? fmin(1, part / whole) : 0;
}

#endif
