/* Replications of one design or of several, on common random numbers. The caller drives the loop:
 *
 *     Experiment *experiment = experiment_new(workers, designs, count, plan, diagnostics);
 *     while (experiment_iterate(experiment))
 *         show(experiment_progress(experiment));
 *
 * It has the workers to itself until experiment_iterate returns false, or it is freed. */
#ifndef OPTIMIZE_EXPERIMENT_EXPERIMENT_H
#define OPTIMIZE_EXPERIMENT_EXPERIMENT_H

#include "optimize/experiment/sample.h"
#include "optimize/parallel/workers.h"

/* {0} runs each design as its settings say. */
typedef struct {
    int first;        /* the number of the first replication, from 0 */
    int replications; /* of each design, instead of its own */
    /* `FIGURE=5%` of the mean, or `FIGURE=0.2` in its unit: each design gets more replications, in batches of
     * PRECISION_BATCH, until the half-width is no more than that. Of a pair it is that of the difference. */
    const char *precision;
    /* Two designs, replicated in turn with the first's seed and number of replications, and contrasted. */
    bool paired;
    const Trial *trials; /* The first trial of each design, if the caller has run the pilots. Or NULL. */
} ExperimentPlan;

/* A figure that has not varied, or has had no value, is given up after PRECISION_PATIENCE replications. */
enum { PRECISION_BATCH = 10, PRECISION_PATIENCE = 1000, PRECISION_MOST_REPLICATIONS = 100000 };

typedef struct Experiment Experiment;

/* The designs must outlive it. NULL, with an error, if the precision cannot be read. */
Experiment *experiment_new(Workers *workers, const Design *const *designs, int count, ExperimentPlan plan,
                           Diagnostics *diagnostics);
void experiment_free(Experiment *experiment);

/* Works for about a tenth of a second. False once it is over, or the workers are stopped. A design that fails
 * is dropped and the others go on; a pair ends. Designs are finished in order, so an interruption leaves the
 * last ones with no replication. Designs with an automatic warm-up first get a pilot each. */
bool experiment_iterate(Experiment *experiment);

/* From 0 to 1. With a precision it is a forecast, and may fall. */
double experiment_progress(const Experiment *experiment);

/* Whether it did all that it was to do, rather than being interrupted. */
bool experiment_complete(const Experiment *experiment);

const Sample *experiment_sample(const Experiment *experiment, int design);
const Pairing *experiment_pairing(const Experiment *experiment); /* NULL unless paired */

/* Warns if the precision was not reached. See also sample_diagnose. */
void experiment_diagnose(const Experiment *experiment, Diagnostics *diagnostics);

/* For those who drive the workers themselves: replication 0 of the design. If its warm-up is automatic, this
 * first runs the pilot. Unless `steady` is NULL, it learns whether the pilot saw traffic without end. */
Trial experiment_first_trial(Workers *workers, const Design *design, bool *steady);

/* Designs keep their common random numbers only if they share a warm-up. Start from {0}. Announce every
 * design, then pilot every design, and then apply the result to the trial that each pilot gave. */
typedef struct {
    bool paired; /* The designs are the two of a comparison. */
    bool any_starts_empty;
    double longest; /* in seconds, since two models may count time differently */
} SharedWarmup;

void shared_warmup_announce(SharedWarmup *shared, const Design *design);
Trial shared_warmup_pilot(SharedWarmup *shared, Workers *workers, const Design *design);
void shared_warmup_apply(const SharedWarmup *shared, const Design *design, Trial *trial);

/* One automatic warm-up for all the designs that a search from this one may try. */
double experiment_search_warmup(Workers *workers, const Design *start);

#endif
