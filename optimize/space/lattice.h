/* The lattice is the set of designs that the optimiser may try. Each tunable parameter is an axis, whose
 * values are numbered from 0 upwards. These numbers are its levels, and a point is an array of one level for
 * each axis. If a range names another parameter, its axis holds every value that it may ever take. */
#ifndef OPTIMIZE_SPACE_LATTICE_H
#define OPTIMIZE_SPACE_LATTICE_H

#include "control/design.h"

typedef struct {
    int index; /* among the model's parameters */
    const char *name;
    double min, step;
    double price; /* of one step */
    int top;      /* the highest level; at least 1 */
    bool cyclic;  /* Level 0 follows the highest. */
    /* The value at each level, if the levels have no order; otherwise NULL. `price` is then 0. */
    const double *choices;
} Axis;

typedef struct {
    const Design *origin;
    int count;
    Axis *axes;
    int *start;       /* the point nearest to the origin */
    bool on_start;    /* the origin is that very point */
    bool ranges_vary; /* Some range names a parameter, so not every point is allowed: see lattice_confine. */
    bool prices_vary; /* Some price names a parameter, so the prices of the axes hold only near the origin. */
} Lattice;

Lattice lattice_of(Arena *arena, const Design *origin);

/* Moves a point to the nearest one at which every parameter lies in its own range. False if there is none. */
bool lattice_confine(const Lattice *lattice, int *levels);

double axis_value(const Axis *axis, int level);

/* The nearest level that the axis has. A cyclic axis wraps round. */
int axis_clamp(const Axis *axis, double level);

/* Whether it has too many levels to walk one by one. */
bool axis_is_wide(const Axis *axis);

/* The levels by which a forecast walks it: on a wide axis a share of the value, so that few are bound. */
int axis_pace(const Axis *axis, int level);

/* What the price of the design rises by from one level to another. */
double axis_price(const Lattice *lattice, const Axis *axis, int from, int to);

/* All of the model's parameters at a point. Free with g_free. */
double *lattice_parameters(const Lattice *lattice, const int *levels);

/* The origin's model with these values. `diagnostics` may be NULL. NULL if it cannot be bound. */
Design *lattice_bind(const Lattice *lattice, const double *values, Alterations alterations,
                     Diagnostics *diagnostics);

/* "crews 1 → 2, tracks 5 → 4". */
const char *lattice_change(const Lattice *lattice, Arena *arena, const int *from, const int *to);

#endif
