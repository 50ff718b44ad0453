/* A promise is a bound that a figure should keep in each single period, such as `wagons.dwell_mean <= 20h`.
 * The setting `promises` lists them. A replication gives 1 for a promise that it keeps and 0 for one that it
 * breaks. That is a figure like any other, so its mean has an interval, and a limit can bound it. */
#ifndef CONTROL_PROMISE_H
#define CONTROL_PROMISE_H

#include "control/figure_name.h"

enum { PROMISE_LIMIT = 100 };

/* Reads `model->promises_cell`. Call it when all else of the model has been read without an error. */
void promises_read(Model *model, Loader *loader);

#endif
