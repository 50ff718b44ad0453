/* A promise is a bound that a figure should keep in each single period, such as `wagons.dwell_mean <= 20h`.
 * The setting `promises` lists them. A replication gives 1 for a promise that it keeps and 0 for one that it
 * breaks. That is a figure like any other, so its mean has an interval, and a limit can bound it. */
#ifndef CONTROL_PROMISE_H
#define CONTROL_PROMISE_H

#include "control/figure_name.h"

enum { PROMISE_LIMIT = 100 };

/* A text of the form `subject <= bound` or `subject >= bound`, as promises and limits are written. */
typedef struct {
    const char *subject, *bound;
    double sign; /* 1 for "at most", -1 for "at least", and 0 if the text has no such form */
} Inequality;

Inequality inequality_split(Arena *arena, const char *text);

/* A bound in the wrong unit would always hold, or never: `late_share <= 5` means 500%. This gives the words
 * for such a mistake, or NULL. `value` is the number that the bound gives. */
const char *inequality_mistake(Arena *arena, Inequality written, Figure figure, double value);

/* Reads `model->promises_cell`. Call it when all else of the model has been read without an error. */
void promises_read(Model *model, Loader *loader);

#endif
