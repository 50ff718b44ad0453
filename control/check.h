/* Faults that the tables show without a run. */
#ifndef CONTROL_CHECK_H
#define CONTROL_CHECK_H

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

/* Of one kind of warning, those beyond this many are only counted. */
enum { WARNINGS_OF_A_KIND = 5 };

/* Warnings of one kind. Start from {diagnostics, "what the rest are"}; `diagnostics` may be NULL. */
typedef struct {
    Diagnostics *diagnostics;
    const char *rest; /* "rows bring no job" */
    int count;
    Place first_unsaid;
} WarningList;

void warning_list_add(WarningList *list, Place place, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
void warning_list_close(WarningList *list);

/* "\"night\"", or "\"units\" (arr-07)" for a row with a label. */
const char *arrival_words(Arena *arena, const Station *station, int row);

/* A time in the unit that suits its size, as a cell would take it: "0.4s", "90min", "3d". */
const char *time_words(Arena *arena, const Clock *clock, double time);

#endif
