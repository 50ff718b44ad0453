/* A limit bounds the mean of a figure, as in `price<=900` or `depart.late_share<=5%`, or a formula of the
 * means of figures and the values of parameters, as in `b1 + b2 <= 15`. Its excess is a share of the bound,
 * so that the excesses of limits in different units can be added. */
#ifndef OPTIMIZE_STUDY_LIMIT_H
#define OPTIMIZE_STUDY_LIMIT_H

#include "optimize/experiment/sample.h"

#include <jansson.h>

/* This is the `figure` of a limit that is a formula. No model has such a figure. */
#define FIGURE_FORMULA (~(Figure)0)

typedef struct {
    const char *name; /* of the figure, or the formula, as the user wrote it */
    Figure figure;
    double sign; /* 1 if less is better, -1 if more is */
    double bound;
    /* Only a formula has these. It reads its figures and then its parameters as if they were attributes. */
    Formula formula;
    int figure_count, parameter_count;
    Figure *figures;
    int *parameters;
} Limit;

/* False, with an error, if it cannot be read. */
bool limit_parse(Arena *arena, const Model *model, const char *text, Limit *limit, Diagnostics *diagnostics);

/* A limit such as `wait_mean <= 5 in 95%` bounds the share of the replications that keep a promise, so the
 * model must have that promise. */
typedef struct {
    const char *const *limits; /* those given, and those that they imply; the list ends with NULL */
    const char *override;      /* It adds the promises to the model's own. It is NULL if none is missing. */
} LimitNeeds;

LimitNeeds limits_needs(Arena *arena, const Model *model, const char *const *texts);

/* Reads a figure or a formula with no bound, and leaves the sign as it is. Errors begin with `option`. */
bool limit_parse_subject(Arena *arena, const Model *model, const char *text, const char *option, Limit *limit,
                         Diagnostics *diagnostics);

/* The figures that it reads. A limit that is no formula reads one. */
static inline int limit_figure_count(const Limit *limit)
{
    return limit->figure == FIGURE_FORMULA ? limit->figure_count : 1;
}

static inline Figure limit_figure(const Limit *limit, int position)
{
    return limit->figure == FIGURE_FORMULA ? limit->figures[position] : limit->figure;
}

/* Whether the parameters alone decide its value, so that it needs no simulation. They decide `price`. */
bool limit_is_certain(const Limit *limit);

/* Its value, given those of all parameters and a mean for each of its figures. NaN if it has none. */
double limit_value(const Limit *limit, const double *parameters, const double *means);

/* How far its value may be off if each mean may be off by its doubt. The doubts are taken to add up. */
double limit_doubt(const Limit *limit, const double *parameters, const double *means, const double *doubts);

/* With no sample it has no value. */
Estimate limit_estimate(const Limit *limit, const Sample *sample);

/* Of `b - a`, which are the two samples of the pairing. */
Estimate limit_change(const Limit *limit, const Pairing *pairing, const Sample *a, const Sample *b);

/* See figure_unit. A formula has none. */
const char *limit_unit(const Limit *limit, const Model *model);

/* By what share of its bound a mean is beyond it: 0 or less if it is kept. A figure with no value, such as
 * the wait at an operation that never started, keeps no limit. */
double limit_excess(const Limit *limit, double mean);

/* What limit_excess divides by. */
double limit_scale(const Limit *limit);

/* The limit and how an estimate stands to it. */
json_t *limit_summary(const Limit *limit, const Model *model, Estimate estimate);

#endif
