/* A figure is one metric of one subject, such as the mean wait at the hump. This module numbers figures.
 * An Outcome holds the figures of one replication, in rising order.
 */
#ifndef CONTROL_FIGURES_FIGURE_H
#define CONTROL_FIGURES_FIGURE_H

#include "control/figures/metric.h"
#include "data/base/diagnostic.h"

#include <stddef.h>
#include <stdint.h>

/* The comment beside each scope says what a figure's name is, and then what its detail is. */
typedef enum {
    SCOPE_MODEL,
    SCOPE_FLOW,             /* flow */
    SCOPE_OPERATION,        /* operation */
    SCOPE_ELEMENT,          /* element */
    SCOPE_CAUSE,            /* operation; element */
    SCOPE_PASSED,           /* element; the element to which root delay passes from it */
    SCOPE_DECISION,         /* element; value */
    SCOPE_UNIT,             /* unit */
    SCOPE_STAGE,            /* flow; operation */
    SCOPE_TRAIN,            /* label; 1 + operation, or 0 */
    SCOPE_AREA,             /* area; 1 + unit, or 0 */
    SCOPE_COMPONENT,        /* instance */
    SCOPE_KNOCK_ON,         /* the flow that waited; the flow in its way */
    SCOPE_PUNCTUALITY,      /* operation; tolerance */
    SCOPE_FLOW_PUNCTUALITY, /* flow; tolerance */
    SCOPE_PROMISE,          /* promise */
    /* The rest is evidence for warnings, and is neither printed nor stored. */
    SCOPE_SERIES, /* slice: in_system_mean and level_mean over one of SERIES_SLICES parts of the whole run */
    SCOPE_QUEUE_TREND, /* operation; quarter of the measured period: queue_mean */
    SCOPE_LEVEL_TREND, /* element; quarter: level_mean */
    SCOPE_ROW,         /* row of arrivals: arrived, warm-up included */
    SCOPE_SITUATION,   /* situation: started, the times that it became current, warm-up included */
    SCOPE_OBSERVED,    /* observation: started, one more than the simulated time of its train */
    SCOPE_COUNT
} FigureScope;

enum { SERIES_SLICES = 100, TREND_QUARTERS = 4 };

/* Scope, name, detail and metric in one number, which sorts in that order. It means the same in every design
 * of one model; between models, compare the words. */
typedef uint64_t Figure;

enum { FIGURE_METRIC_BITS = 8, FIGURE_INDEX_BITS = 21, FIGURE_CONDITION_SHIFT = 56 };
_Static_assert(METRIC_COUNT <= 1 << FIGURE_METRIC_BITS, "every metric must fit in its bits of a Figure");
_Static_assert(SCOPE_COUNT <= 1 << (FIGURE_CONDITION_SHIFT - 2 * FIGURE_INDEX_BITS - FIGURE_METRIC_BITS),
               "every scope must fit in its bits of a Figure");

static inline Figure figure_of(FigureScope scope, int name, int detail, Metric metric)
{
    const Figure named = (Figure)scope << FIGURE_INDEX_BITS | (Figure)name;
    return (named << FIGURE_INDEX_BITS | (Figure)detail) << FIGURE_METRIC_BITS | (Figure)metric;
}

/* An outcome that weighs the conditions of scenarios.csv also holds each figure as it is in each condition.
 * These sort after all plain figures, and have the same parts and words. */
static inline Figure figure_in_condition(Figure figure, int condition)
{
    return figure | (Figure)(condition + 1) << FIGURE_CONDITION_SHIFT;
}

/* -1 for a plain figure. */
static inline int figure_condition(Figure figure)
{
    return (int)(figure >> FIGURE_CONDITION_SHIFT) - 1;
}

static inline Figure figure_plain(Figure figure)
{
    return figure & (((Figure)1 << FIGURE_CONDITION_SHIFT) - 1);
}

typedef struct {
    FigureScope scope;
    int name, detail;
    Metric metric;
} FigureParts;

FigureParts figure_parts(Figure figure);

Quantity figure_quantity(Figure figure);
bool figure_is_evidence(Figure figure);
bool figure_is_ratio(Figure figure);

/* Whether a replication that lacks the figure counts as 0. Otherwise it is left out of the mean. */
bool figure_defaults_to_zero(Figure figure);

/* One figure of one replication. If the metric is a ratio, `weight` is its lower sum, such as the number of
 * jobs; otherwise it is 1. A ratio whose lower sum is 0 has no value, but its upper sum still counts when
 * replications are pooled: wagons dwell even on a day when none leaves. `value` then holds that upper sum. */
typedef struct {
    Figure figure;
    double value, weight;
} Reading;

/* By figure, for qsort and bsearch. */
int reading_compare(const void *first, const void *second);

typedef enum {
    VERDICT_SOUND,
    VERDICT_DEADLOCKED, /* the readings are whole */
    VERDICT_FAILED,     /* there are no readings */
} Verdict;

/* Start from {0}. One may be filled again and again. */
typedef struct {
    Verdict verdict;
    size_t count, capacity;
    Reading *readings; /* by rising figure */
    /* NULL if there are none. Errors: why it failed, or the deadlock. Warnings: jobs that can never start.
     * They do not say which replication this is. */
    Diagnostics *findings;
} Outcome;

void outcome_clear(Outcome *outcome);

/* If the outcome lacks the figure, the value is 0 or NaN, as figure_defaults_to_zero says. */
Reading outcome_reading(const Outcome *outcome, Figure figure);

/* NaN if the figure has no value in this outcome. */
double outcome_value(const Outcome *outcome, Figure figure);

/* A bound that a figure should keep in each replication. control/promise.h reads it. */
typedef struct Promise {
    const char *text; /* as written */
    Figure figure;
    double sign; /* 1 if the figure must be at most the bound, and -1 if at least */
    double bound;
} Promise;

/* A figure without a value, such as the wait at an operation that never started, keeps no promise. */
bool promise_is_kept(const Promise *promise, const Outcome *outcome);

#endif
