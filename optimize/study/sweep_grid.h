/* The grid of a sweep is what the options `--vary` say: some parameters, each with its values. Every
 * combination of the values is a point. The points are numbered from 0, and the last parameter changes
 * fastest. */
#ifndef OPTIMIZE_STUDY_SWEEP_GRID_H
#define OPTIMIZE_STUDY_SWEEP_GRID_H

#include "control/model.h"

#include <jansson.h>

typedef struct {
    int parameter;
    int count;
    double *values;
} Variation;

typedef struct {
    const Model *model;
    Arena *arena;
    int variation_count, point_count;
    Variation *variations;
} SweepGrid;

/* Set `model` and `arena` first. False, with errors, if a text cannot be read or there are more than `most`
 * points. */
bool sweep_grid_read(SweepGrid *grid, const char *const *vary, int most, Diagnostics *diagnostics);

/* Sets the varied parameters among `values`, which has one for each of the model's. */
void sweep_grid_values(const SweepGrid *grid, int point, double *values);

/* Gives a text such as "crews=2, tracks=5". Free it with g_free. */
char *sweep_grid_label(const SweepGrid *grid, const double *values);

/* The first point that has the same values of the conditions. */
int sweep_grid_first_alike(const SweepGrid *grid, int point);

json_t *sweep_grid_summary(const SweepGrid *grid);

#endif
