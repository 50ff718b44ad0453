/* The warning of start-up bias. A run begins with no jobs, so its first hours are too easy. If the warm-up
 * that was used did not remove that, the mean number of jobs still rises in the measured period. */
#include "operations/model/traffic.h"
#include "optimize/warnings/evidence.h"
#include "optimize/warnings/settling.h"

#include <gsl/gsl_statistics_double.h>

enum { MSER_BATCH = 5, BATCHES = SERIES_SLICES / MSER_BATCH };

/* A smaller share of the mean is not worth a warning. */
#define MATERIAL_BIAS 0.05
/* A larger share is worth one even if the interval is wider still. */
#define GROSS_BIAS 0.17

bool evidence_is_steady(const Evidence *evidence)
{
    const ModelSpec *spec = &evidence->design->spec;
    const double days = evidence->trial.horizon / clock_day(&spec->clock);
    return (!traffic_has_daily_rhythm(spec) || days >= TRAFFIC_LEAST_STEADY_DAYS) &&
           evidence_is_endless(evidence);
}

bool evidence_is_endless(const Evidence *evidence)
{
    const ModelSpec *spec = &evidence->design->spec;
    double endless = 0, called = 0, listed = 0, at_start = 0, finished = 0;
    for (int i = 0; i < spec->arrival_count; i++) {
        const Arrival *row = &spec->arrivals[i];
        const double jobs = evidence_mean(evidence, SCOPE_ROW, i, METRIC_ARRIVED);
        if (formula_given(&row->when))
            called += isinf(row->count) ? jobs : 0;
        else if (row->repeat || row->resampled || isinf(row->count))
            endless += jobs;
        else if (formula_given(&row->every) || row->at.shape > SHAPE_CONSTANT || row->at.value > 0)
            listed += jobs;
        else
            at_start += jobs;
    }
    for (int flow = 0; flow < spec->flow_count; flow++)
        finished += evidence_mean(evidence, SCOPE_FLOW, flow, METRIC_FINISHED);
    const bool closed_loop = finished == 0 && listed + at_start > 0;
    return endless > listed || (listed == 0 && called > at_start) || closed_loop;
}

/* The jobs in the model, or all that its bunkers hold, over the whole run. */
typedef struct {
    double mean[SERIES_SLICES], half_width[SERIES_SLICES];
} MeanSeries;

static MeanSeries time_series_of(const Evidence *evidence, Metric metric)
{
    MeanSeries time_series;
    for (int slice = 0; slice < SERIES_SLICES; slice++) {
        const Estimate estimate = evidence_of(evidence, SCOPE_SERIES, slice, 0, metric);
        time_series.mean[slice] = estimate.mean;
        time_series.half_width[slice] = estimate.half_width;
    }
    return time_series;
}

/* White's MSER-5: the slices, at most half, whose removal leaves the mean with the least standard error. */
static int slices_to_drop(const MeanSeries *time_series)
{
    double batches[BATCHES], least = INFINITY;
    for (int i = 0; i < BATCHES; i++)
        batches[i] = gsl_stats_mean(time_series->mean + i * MSER_BATCH, 1, MSER_BATCH);
    const double rounding = 1e-12 * batches[BATCHES - 1] * batches[BATCHES - 1];
    int best = 0;
    for (int dropped = 0; dropped <= BATCHES / 2; dropped++) {
        const int kept = BATCHES - dropped;
        const double error = gsl_stats_tss(batches + dropped, 1, (size_t)kept) / (kept * kept);
        if (error < least - rounding) {
            least = error;
            best = dropped;
        }
    }
    return best * MSER_BATCH;
}

static double warmup_of(const Evidence *evidence, int slices)
{
    const double time = (evidence->trial.warmup + evidence->trial.horizon) * slices / SERIES_SLICES;
    return settling_round_up(&evidence->design->spec, time);
}

static bool stays_level(const MeanSeries *time_series)
{
    enum { QUARTER = SERIES_SLICES / 4 };
    const double first = gsl_stats_mean(time_series->mean, 1, QUARTER);
    const double third = gsl_stats_mean(time_series->mean + 2 * QUARTER, 1, QUARTER);
    const double last = gsl_stats_mean(time_series->mean + 3 * QUARTER, 1, QUARTER);
    return fabs(last - third) <= 0.2 * fabs(last - first) || fabs(last - third) <= MATERIAL_BIAS * last;
}

/* Gives the share by which the start moves the measured mean; 0 unless that is both material and beyond
 * chance. */
static double bias_of(const Evidence *evidence, const MeanSeries *time_series, double half_width,
                      int *settled)
{
    const Trial trial = evidence->trial;
    const int first = (int)lround(SERIES_SLICES * trial.warmup / (trial.warmup + trial.horizon));
    *settled = slices_to_drop(time_series);
    if (*settled <= first)
        return 0;
    const size_t kept = (size_t)(SERIES_SLICES - *settled);
    const double level = gsl_stats_mean(time_series->mean + *settled, 1, kept);
    const double bias = gsl_stats_mean(time_series->mean + first, 1, (size_t)(SERIES_SLICES - first)) - level;
    const double swing = gsl_stats_sd(time_series->mean + *settled, 1, kept);
    /* Without an interval, the series proves a bias only if it is almost flat once it has settled. */
    const bool few = estimates_replications(evidence->estimates) < 3;
    if (few && swing > MATERIAL_BIAS * level)
        return 0;
    const double noise = few ? 0 : gsl_stats_mean(time_series->half_width + *settled, 1, kept);
    const double opening = time_series->mean[first] - level;
    const bool shows = opening * bias > 0 && fabs(opening) > fmax(1.5 * noise, 3 * swing);
    const double tolerated = fmax(MATERIAL_BIAS * level, few ? 0 : fmin(half_width, GROSS_BIAS * level));
    return shows && fabs(bias) > tolerated && level > 0 ? bias / level : 0;
}

static double joint_half_width(const Evidence *evidence, FigureScope scope, int count, Metric metric)
{
    double total = 0;
    for (int i = 0; i < count; i++)
        total = hypot(total, evidence_of(evidence, scope, i, 0, metric).half_width);
    return total;
}

void startup_diagnose(const Evidence *evidence, Diagnostics *diagnostics)
{
    if (!evidence_is_steady(evidence))
        return;
    const ModelSpec *spec = &evidence->design->spec;
    const MeanSeries jobs = time_series_of(evidence, METRIC_IN_SYSTEM_MEAN),
                     stock = time_series_of(evidence, METRIC_LEVEL_MEAN);
    int settled;
    const char *what = "number of jobs in the model";
    double bias =
        bias_of(evidence, &jobs,
                joint_half_width(evidence, SCOPE_FLOW, spec->flow_count, METRIC_IN_SYSTEM_MEAN), &settled);
    if (bias == 0 && stays_level(&stock)) {
        what = "stock in the bunkers";
        bias = bias_of(evidence, &stock,
                       joint_half_width(evidence, SCOPE_ELEMENT, spec->elements.count, METRIC_LEVEL_MEAN),
                       &settled);
    }
    if (bias == 0)
        return;
    const char *advice =
        evidence->design->warmup_auto && evidence->trial.warmup > 0
            ? "The pilot runs did not show this: set a longer warmup yourself"
        : settled >= SERIES_SLICES / 2
            ? "It may not have settled even by the end: set warmup to auto"
            : arena_printf(evidence->arena, "Set warmup to %s, or to auto",
                           time_words(evidence->arena, &spec->clock, warmup_of(evidence, settled)));
    diagnose_warning(
        diagnostics, (Place){.file = "settings.csv", .column = "warmup"},
        "the warm-up is too short: the start of the run makes the mean %s about %.0f%% too %s. %s", what,
        100 * fabs(bias), bias < 0 ? "low" : "high", advice);
}
