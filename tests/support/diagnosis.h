/* A design made from tables in memory, and all that is said about it. */
#ifndef TESTS_SUPPORT_DIAGNOSIS_H
#define TESTS_SUPPORT_DIAGNOSIS_H

#include "control/design.h"

/* The text of each table; NULL where there is none. */
typedef struct {
    const char *arrivals, *operations, *elements, *settings, *layout, *parameters, *outages, *situations;
} Sheets;

/* An error fails the test. */
Design *diagnosis_design(Sheets sheets);
void diagnosis_free(Design *design);

/* Fails the test unless there is one message for each of the `|`-separated parts of `expected`, which holds
 * it. */
void diagnosis_expect(const Diagnostics *diagnostics, const char *expected);

#endif
