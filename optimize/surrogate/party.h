/* A party is the rows of arrivals.csv on which the parameters bear in the same way: a train, or all trains of
 * a line. A parameter bears on a row if it changes its cells, its calls, or an operation that its jobs can
 * come to. This is found by binding the design at another value, so it does not matter how the user has
 * grouped the trains into flows. */
#ifndef OPTIMIZE_SURROGATE_PARTY_H
#define OPTIMIZE_SURROGATE_PARTY_H

#include "optimize/space/lattice.h"

typedef struct {
    const char *name;
    double period;  /* The arrivals repeat after this time. It is 0 if they do not. */
    Indices axes;   /* These bear on the party. */
    double *shifts; /* For each of those axes, one level makes the party later by this much. */
} Party;

typedef struct {
    int count;
    Party *items;          /* No axis bears on the first two: the jobs of no row, and all other rows. */
    Alteration alteration; /* It makes a design book its knock-on delay by these parties. */
} Parties;

/* Only the `wanted` axes count, and none that bears on all rows alike. */
Parties parties_of(Arena *arena, const Lattice *lattice, const bool *wanted);

#endif
