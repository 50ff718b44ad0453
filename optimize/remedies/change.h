/* The changes that may help a design. They are a step of each tunable parameter, up and down, or its other
 * choices; one more member or more room for an element that is blamed or busy; such an element without its
 * outages, or with longer hours; and one more vehicle in a closed loop. Where a parameter gives the size, the
 * change is made through that parameter, so that its price and its range count. */
#ifndef OPTIMIZE_REMEDIES_CHANGE_H
#define OPTIMIZE_REMEDIES_CHANGE_H

#include "optimize/remedies/evidence.h"
#include "optimize/space/archive.h"

typedef struct {
    const char *words; /* "crews 1 → 2", "hump without its outages" */
    int parameter;     /* or -1 */
    double value;      /* of that parameter */
    Alterations alterations;
    bool priced;                /* The model says what it costs, if only that it is free. */
    double promise;             /* Those with more are tried first, if there is no time for all. */
    CandidateDesign *candidate; /* NULL until it is tried */
} Change;

typedef struct {
    int count;
    Change *items; /* the most promising first */
} Changes;

Changes changes_find(Arena *arena, const RunEvidence *evidence);

#endif
