#include "optimize/estimate/estimate.h"

#include "optimize/estimate/ratio.h"

#include <assert.h>
#include <glib.h>
#include <gsl/gsl_cdf.h>
#include <math.h>

/* Every replication passes over all of these, so they are kept small. */
typedef struct {
    Figure figure;
    Moments moments;
    double lowest, highest;
    RatioSums *ratio; /* NULL unless the figure is a ratio */
} FigureSums;

struct Estimates {
    int replications;
    size_t count;
    FigureSums *sums; /* by rising figure */
};

/* Welford's update: exact for a constant, and free of cancellation. */
void moments_add(Moments *moments, double value)
{
    if (isnan(value))
        return;
    const double deviation = value - moments->mean;
    moments->mean += deviation / ++moments->count;
    moments->squares += deviation * (value - moments->mean);
}

Moments moments_pad(Moments moments, int count)
{
    if (moments.count >= count)
        return moments;
    const double share = (double)moments.count / count;
    const double between = moments.mean * moments.mean * share * (count - moments.count);
    return (Moments){count, moments.mean * share, moments.squares + between};
}

/* GSL finds the quantile by iteration, and nearly all the figures of a design want the same one. */
static double student_quantile(int count)
{
    static _Thread_local int last_count;
    static _Thread_local double last_quantile;
    if (count != last_count) {
        last_quantile = gsl_cdf_tdist_Pinv(0.975, count - 1);
        last_count = count;
    }
    return last_quantile;
}

Estimate moments_estimate(Moments moments)
{
    const int n = moments.count;
    if (n < 2)
        return (Estimate){n ? moments.mean : NAN, NAN, n};
    const double error = sqrt(moments.squares / (n - 1) / n);
    return (Estimate){moments.mean, error > 0 ? student_quantile(n) * error : error, n};
}

Estimates *estimates_new(void)
{
    return g_new0(Estimates, 1);
}

void estimates_free(Estimates *estimates)
{
    if (!estimates)
        return;
    for (size_t i = 0; i < estimates->count; i++)
        g_free(estimates->sums[i].ratio);
    g_free(estimates->sums);
    g_free(estimates);
}

static FigureSums sums_new(Figure figure)
{
    return (FigureSums){figure, .lowest = INFINITY, .highest = -INFINITY,
                        .ratio = figure_is_ratio(figure) ? g_new0(RatioSums, 1) : NULL};
}

static inline void sums_add(FigureSums *sums, Reading reading)
{
    if (sums->ratio)
        ratio_add(sums->ratio, reading);
    if (reading.weight <= 0)
        return;
    /* Many figures are the same in every replication, and then only their count changes. */
    if (reading.value == sums->moments.mean && sums->moments.count) {
        sums->moments.count++;
        return;
    }
    moments_add(&sums->moments, reading.value);
    sums->lowest = reading.value < sums->lowest ? reading.value : sums->lowest;
    sums->highest = reading.value > sums->highest ? reading.value : sums->highest;
}

/* Merges in, from the far end, the `missing` figures that have not been seen. */
static void admit_new_figures(Estimates *estimates, const Outcome *outcome, size_t missing)
{
    size_t old = estimates->count, to = old + missing;
    FigureSums *sums = estimates->sums = g_renew(FigureSums, estimates->sums, to);
    estimates->count = to;
    for (size_t i = outcome->count; to > old; i--) {
        const Reading reading = outcome->readings[i - 1];
        while (old && sums[old - 1].figure > reading.figure)
            sums[--to] = sums[--old];
        if (old && sums[old - 1].figure == reading.figure)
            continue;
        sums[--to] = sums_new(reading.figure);
        sums_add(&sums[to], reading);
    }
}

void estimates_add(Estimates *estimates, const Outcome *outcome)
{
    FigureSums *sums = estimates->sums, *const end = estimates->count ? sums + estimates->count : sums;
    const Reading *const readings = outcome->readings;
    size_t missing = 0;
    for (size_t i = 0, count = outcome->count; i < count; i++) {
        const Figure figure = readings[i].figure;
        assert(i == 0 || readings[i - 1].figure < figure);
        while (sums != end && sums->figure < figure)
            sums++;
        if (sums != end && sums->figure == figure)
            sums_add(sums++, readings[i]);
        else
            missing++;
    }
    if (missing)
        admit_new_figures(estimates, outcome, missing);
    estimates->replications++;
}

Estimates *estimates_in_condition(const Estimates *estimates, int condition)
{
    size_t first = 0, count = 0;
    while (first < estimates->count && figure_condition(estimates->sums[first].figure) < condition)
        first++;
    while (first + count < estimates->count &&
           figure_condition(estimates->sums[first + count].figure) == condition)
        count++;
    if (!count)
        return NULL;
    Estimates *own = estimates_new();
    own->replications = estimates->replications;
    own->count = count;
    own->sums = g_memdup2(estimates->sums + first, count * sizeof(FigureSums));
    for (FigureSums *it = own->sums; it < own->sums + count; it++) {
        it->figure = figure_plain(it->figure);
        it->ratio = g_memdup2(it->ratio, sizeof *it->ratio);
    }
    return own;
}

int estimates_replications(const Estimates *estimates)
{
    return estimates->replications;
}

static Estimate sums_estimate(const Estimates *estimates, FigureSums sums)
{
    if (sums.ratio)
        return ratio_estimate(sums.ratio);
    const bool padded = figure_defaults_to_zero(sums.figure);
    return moments_estimate(padded ? moments_pad(sums.moments, estimates->replications) : sums.moments);
}

static int compare_figures(const void *figure, const void *sums)
{
    const Figure a = *(const Figure *)figure, b = ((const FigureSums *)sums)->figure;
    return (a > b) - (a < b);
}

Estimate estimates_of(const Estimates *estimates, Figure figure)
{
    const FigureSums *found = estimates->count ? bsearch(&figure, estimates->sums, estimates->count,
                                                         sizeof(FigureSums), compare_figures)
                                               : NULL;
    return sums_estimate(estimates, found ? *found : (FigureSums){.figure = figure});
}

size_t estimates_count(const Estimates *estimates)
{
    return estimates->count;
}

Figure estimates_figure(const Estimates *estimates, size_t index)
{
    return estimates->sums[index].figure;
}

Spread estimates_spread(const Estimates *estimates, size_t index)
{
    const FigureSums *sums = &estimates->sums[index];
    const bool padded =
        figure_defaults_to_zero(sums->figure) && sums->moments.count < estimates->replications;
    const Moments moments = padded ? moments_pad(sums->moments, estimates->replications) : sums->moments;
    if (moments.count < 2)
        return (Spread){NAN, NAN, NAN};
    return (Spread){sqrt(moments.squares / (moments.count - 1)),
                    padded ? fmin(0, sums->lowest) : sums->lowest,
                    padded ? fmax(0, sums->highest) : sums->highest};
}

Estimate estimates_at(const Estimates *estimates, size_t index)
{
    return sums_estimate(estimates, estimates->sums[index]);
}
