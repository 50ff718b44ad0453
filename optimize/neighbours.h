/* Candidates around the centre, for what the forecast cannot see. Each list holds distinct candidates, the
 * most promising first. */
#ifndef OPTIMIZE_NEIGHBOURS_H
#define OPTIMIZE_NEIGHBOURS_H

#include "optimize/search.h"

/* One stride along one axis. */
typedef struct {
    int axis, direction;
    Candidate *candidate;
    double promise; /* the most that it may well gain, as a share */
} Single;

/* Of Single. With `unit`, the strides are one level. */
GArray *neighbours_single(const Search *search, bool unit);

/* Values across the whole range of each axis that has no forecast, since a threshold or an offset may have
 * flats and several dips. From a centre that is unsound or breaks a limit, also points all over the lattice.
 */
GPtrArray *neighbours_far(const Search *search);

/* Steps along two axes or more, chosen by what the singles came to: one thing for another, or two bottlenecks
 * together. */
GPtrArray *neighbours_exchange(const Search *search);

/* Adds that point, unless it is the centre or is there already. */
void neighbours_add(const Search *search, GPtrArray *list, const int *levels);

#endif
