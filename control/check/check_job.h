/* The checks that follow jobs through their operations. Private to the checks. */
#ifndef CONTROL_CHECK_CHECK_JOB_H
#define CONTROL_CHECK_CHECK_JOB_H

#include "control/check/check.h"

/* Warns of needs that can never be met, and of a tick that distorts a time. */
void check_jobs(const Design *design, const Foreseen *foreseen, Diagnostics *diagnostics);

#endif
