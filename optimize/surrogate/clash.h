/* The table of clashes learns what each two parties cost one another, by how far apart they are planned and
 * by what is chosen for them. A replication's knock-on account gives one entry for every pair at once. The
 * sum over the pairs then forecasts any timetable or allocation, without simulating it. An entry that has not
 * been seen counts as no clash, so the designs that the table suggests are also those that teach it most. */
#ifndef OPTIMIZE_SURROGATE_CLASH_H
#define OPTIMIZE_SURROGATE_CLASH_H

#include "control/figures/figure.h"
#include "optimize/space/archive.h"

typedef struct Clashes Clashes;

/* It covers those of the `wanted` axes that bear on some party, and makes the archive book knock-on delay by
 * parties. NULL if there are none, or if the archive keeps a knock-on figure. `aim` is the figure to lower.
 */
Clashes *clashes_new(Archive *archive, const bool *wanted, Figure aim);
void clashes_free(Clashes *clashes);

void clashes_learn(Clashes *clashes, const int *levels, const Outcome *outcome);

typedef struct {
    /* With a boldness well below 1 the point is near `home`, and with one well above 1 it may be anywhere. */
    double boldness;
    uint64_t key; /* Each gives another point. */
    int *levels; /* It receives the point, and the next two what the table expects it to gain and has read. */
    double gain, entries_read;
} ClashSuggestion;

/* Each suggestion is `home` with the covered axes moved to a point whose forecast is low. They do not depend
 * on the number of threads. */
void clashes_suggest(Clashes *clashes, const int *home, ClashSuggestion *suggestions, int count, int threads);

/* The pair whose clash a change relieves most, in words; "" if there is none. */
const char *clashes_cause(const Clashes *clashes, Arena *arena, const int *from, const int *to);

#endif
