#include "control/figures/metric.h"

#include <assert.h>
#include <string.h>

static const MetricRow ROWS[METRIC_COUNT] = {
#define METRIC(constant, word, kind, holders, value, ...)                                                    \
    {.name = (word), .quantity = QUANTITY_##kind, .subjects = (holders), __VA_ARGS__},
#include "control/figures/metrics.def"
#undef METRIC
};

const MetricRow *metric_row(Metric metric)
{
    assert(metric < METRIC_COUNT);
    return &ROWS[metric];
}

const MetricRow *metric_named(const char *name)
{
    for (const MetricRow *row = ROWS; row < ROWS + METRIC_COUNT; row++)
        if (strcmp(row->name, name) == 0)
            return row;
    return NULL;
}
