/* A precision says how narrow the interval of one figure must be before an experiment stops. Its width is
 * always above 0, and is either in the figure's unit or a share of its mean. */
#ifndef OPTIMIZE_EXPERIMENT_PRECISION_H
#define OPTIMIZE_EXPERIMENT_PRECISION_H

#include "control/figure_name.h"

typedef struct {
    Figure figure;
    double width;
    bool relative; /* to the mean */
} Precision;

/* Reads `FIGURE=5%` or `FIGURE=0.2`. False, with an error, if it cannot. */
bool precision_parse(const Model *model, const char *text, Precision *precision, Diagnostics *diagnostics);

#endif
