/* A metric is a kind of figure, such as the mean wait. Each is described once, by a row of metrics.def. The
 * names of figures, the estimates, the warnings, the terminal, the report and the manual all read that row.
 *
 * The store keeps a metric's name and not its number, so a row may be added anywhere. */
#ifndef CONTROL_FIGURES_METRIC_H
#define CONTROL_FIGURES_METRIC_H

#include <stdbool.h>

typedef enum {
#define METRIC(constant, ...) METRIC_##constant,
#include "control/figures/metrics.def"
#undef METRIC
    METRIC_COUNT
} Metric;

typedef enum {
    QUANTITY_COUNT,
    QUANTITY_TIME,  /* in time_unit */
    QUANTITY_MONEY, /* per day */
    QUANTITY_SHARE,
    QUANTITY_AMOUNT, /* in the bunker's or the image's own unit */
} Quantity;

/* What can have a metric: everything in a scope, or only some things in it. One thing may be of several of
 * these kinds. A bunker, for example, is FOR_ELEMENT and FOR_BUNKER. The words are for the manual. */
#define SUBJECT_KINDS(KIND)                                                                                  \
    KIND(MODEL, "`model`")                                                                                   \
    KIND(FLOW, "`flow`")                                                                                     \
    KIND(OPERATION, "`operation`")                                                                           \
    KIND(LOOP, "`operation` on a closed loop")                                                               \
    KIND(DUE, "`operation`, `stage` and `train`, with `due`")                                                \
    KIND(ELEMENT, "`element`")                                                                               \
    KIND(MEMBERS, "Boolean `element` or group")                                                              \
    KIND(HOURS, "`element` with `hours`")                                                                    \
    KIND(BUNKER, "bunker `element`")                                                                         \
    KIND(IMAGE, "informational `element`")                                                                   \
    KIND(MULTI, "multi-valued `element`")                                                                    \
    KIND(CAUSE, "`cause`")                                                                                   \
    KIND(PASSED, "`passed`")                                                                                 \
    KIND(DECISION, "`decision`")                                                                             \
    KIND(UNIT, "`unit`")                                                                                     \
    KIND(STAGE, "`stage`")                                                                                   \
    KIND(TRAIN, "`train`")                                                                                   \
    KIND(AREA, "`area`")                                                                                     \
    KIND(AREA_UNIT, "`area` with a unit")                                                                    \
    KIND(COMPONENT, "`component`")                                                                           \
    KIND(KNOCK_ON, "`knock_on`")                                                                             \
    KIND(TOLERANCE, "`punctuality`, `flow_punctuality`")                                                     \
    KIND(PROMISE, "`promise`")

enum {
#define KIND(constant, words) SUBJECT_KIND_##constant,
    SUBJECT_KINDS(KIND)
#undef KIND
};

enum {
#define KIND(constant, words) FOR_##constant = 1 << SUBJECT_KIND_##constant,
    SUBJECT_KINDS(KIND)
#undef KIND
};

/* What makes a figure depend on the horizon. */
enum {
    GROWS_WITH_QUEUE = 1,    /* a queue that keeps growing, at the subject or waiting for it */
    GROWS_WITH_STOCK = 2,    /* a level that keeps growing */
    GROWS_WITH_LATENESS = 4, /* jobs that come through such a queue somewhere else */
    GROWS_WITH_ROOT = 8,     /* such a queue whose delay is passed on to the subject */
};

/* How the figures of several periods make one. Ratios are always pooled, and money and shares are always
 * means, so their rows need not say so. MERGE_LAST is also for what is summed over the periods elsewhere. */
typedef enum { MERGE_SUM, MERGE_MEAN, MERGE_MAX, MERGE_LAST, MERGE_RATIO } Merging;

typedef struct {
    const char *name;
    Quantity quantity;
    unsigned subjects;      /* FOR_ bits */
    const char *label;      /* its words in a sentence or on an axis */
    const char *heading;    /* other words for a narrow column, or NULL */
    const char *help;       /* whole sentences, in Markdown */
    const char *ratio_over; /* If the metric is a ratio of two sums, this names the lower one. */
    unsigned grows;         /* GROWS_ bits */
    bool absent_is_zero;    /* A replication that lacks the figure counts as 0, and is not left out. */
    Merging merging;
} MetricRow;

const MetricRow *metric_row(Metric metric);

/* Gives NULL if no metric has that name. */
const MetricRow *metric_named(const char *name);

#endif
