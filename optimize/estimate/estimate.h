/* An estimate is a figure's mean over the replications, with its 95% Student interval. A figure that is a
 * ratio is pooled instead, as ratio.h says. Add the outcomes in the order of the replications, and the
 * results are the same to the last bit, however many workers made them. */
#ifndef OPTIMIZE_ESTIMATE_ESTIMATE_H
#define OPTIMIZE_ESTIMATE_ESTIMATE_H

#include "control/figure_name.h"

typedef struct {
    double mean;       /* NaN with no value */
    double half_width; /* NaN with fewer than two */
    int count;
} Estimate;

/* One series of values. Start from {0}. */
typedef struct {
    int count;
    double mean, squares; /* the sum of squared deviations */
} Moments;

/* NaN is left out. */
void moments_add(Moments *moments, double value);
Estimate moments_estimate(Moments moments);

/* With as many zeros added as make `count` values. */
Moments moments_pad(Moments moments, int count);

/* Every figure of one design. Its memory does not grow with the replications. */
typedef struct Estimates Estimates;

Estimates *estimates_new(void);
void estimates_free(Estimates *estimates);
void estimates_add(Estimates *estimates, const Outcome *outcome);
int estimates_replications(const Estimates *estimates);

/* The figures of one condition as plain figures, where the outcomes weighed conditions; otherwise NULL. */
Estimates *estimates_in_condition(const Estimates *estimates, int condition);

/* A replication that lacks the figure counts as figure_defaults_to_zero says. */
Estimate estimates_of(const Estimates *estimates, Figure figure);

/* The figures that some replication had, evidence included, in rising order. */
size_t estimates_count(const Estimates *estimates);
Figure estimates_figure(const Estimates *estimates, size_t index);
Estimate estimates_at(const Estimates *estimates, size_t index);

/* How a figure's value differs between the replications that have one. All are NaN with fewer than two. */
typedef struct {
    double sd, lowest, highest;
} Spread;

Spread estimates_spread(const Estimates *estimates, size_t index);

/* Every figure of two designs on common random numbers. They may be of two models: figures are matched by
 * their words, letter case aside. Evidence is left out. */
typedef struct Pairing Pairing;

typedef struct {
    FigureWords words;
    const Model *model; /* with `figure`: the first of the two that had it */
    Figure figure;
    Estimate a, b;
    Estimate difference; /* b - a; unless it is a ratio, over the replications in which both have a value */
} Contrast;

/* The models must outlive it. */
Pairing *pairing_new(const Model *a, const Model *b);
void pairing_free(Pairing *pairing);

/* Give each replication of `a`, then the same one of `b`. One with no partner counts for nothing. */
void pairing_add_a(Pairing *pairing, const Outcome *outcome);
void pairing_add_b(Pairing *pairing, const Outcome *outcome);

/* `figure` is one of model `a`. */
Contrast pairing_contrast(const Pairing *pairing, Figure figure);

/* All of them, by scope and then in the models' order. Free with g_free. */
Contrast *pairing_contrasts(const Pairing *pairing, size_t *count);

#endif
