/* Faults that the tables show without a run. */
#ifndef CONTROL_CHECK_CHECK_H
#define CONTROL_CHECK_CHECK_H

#include "control/check/warning_list.h"
#include "control/design.h"

/* Adds warnings only: needs that can never be met, operations that no job reaches, rows with no arrival,
 * unread columns, a tick that distorts a time, an `initial` above the capacity, and situations that can never
 * occur. */
void design_check(const Design *design, Diagnostics *diagnostics);

/* What design_check has to say about, so that nothing is said twice after a run. */
typedef struct {
    bool *operations; /* some jobs can never start it */
    bool *rows;       /* of arrivals.csv: it brings no job, or is switched off */
    bool *situations; /* it can never occur, or is switched off */
} Foreseen;

Foreseen design_foresee(Arena *arena, const Design *design);

#endif
