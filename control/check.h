/* Faults that the tables show without a run. */
#ifndef CONTROL_CHECK_H
#define CONTROL_CHECK_H

#include "control/design.h"

/* Adds warnings only: needs that can never be met, operations that no job reaches, rows with no arrival, a
 * tick that distorts a duration, and situations that can never occur. What depends on chance is left to the
 * run. */
void design_check(const Design *design, Diagnostics *diagnostics);

#endif
