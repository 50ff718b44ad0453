#include "optimize/estimate.h"

#include <glib.h>
#include <gsl/gsl_cdf.h>
#include <math.h>

typedef struct {
    Figure figure;
    Moments moments;
} Series;

struct Tally {
    int replications;
    size_t count;
    Series *series; /* by rising figure */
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

Tally *tally_new(void)
{
    return g_new0(Tally, 1);
}

void tally_free(Tally *tally)
{
    if (!tally)
        return;
    g_free(tally->series);
    g_free(tally);
}

/* Merges in, from the far end, the `missing` figures that the tally has not seen. */
static void admit_new_figures(Tally *tally, const Outcome *outcome, size_t missing)
{
    size_t old = tally->count, to = old + missing;
    Series *series = tally->series = g_renew(Series, tally->series, to);
    tally->count = to;
    for (size_t i = outcome->count; to > old; i--) {
        const Reading reading = outcome->readings[i - 1];
        while (old && series[old - 1].figure > reading.figure)
            series[--to] = series[--old];
        if (old && series[old - 1].figure == reading.figure)
            continue;
        series[--to] = (Series){.figure = reading.figure};
        moments_add(&series[to].moments, reading.value);
    }
}

void tally_add(Tally *tally, const Outcome *outcome)
{
    size_t at = 0, missing = 0;
    for (size_t i = 0; i < outcome->count; i++) {
        const Reading reading = outcome->readings[i];
        while (at < tally->count && tally->series[at].figure < reading.figure)
            at++;
        if (at < tally->count && tally->series[at].figure == reading.figure)
            moments_add(&tally->series[at++].moments, reading.value);
        else
            missing++;
    }
    if (missing)
        admit_new_figures(tally, outcome, missing);
    tally->replications++;
}

int tally_replications(const Tally *tally)
{
    return tally->replications;
}

static Estimate series_estimate(const Tally *tally, Series series)
{
    const bool padded = figure_defaults_to_zero(series.figure);
    return moments_estimate(padded ? moments_pad(series.moments, tally->replications) : series.moments);
}

static int compare_figures(const void *figure, const void *series)
{
    const Figure a = *(const Figure *)figure, b = ((const Series *)series)->figure;
    return (a > b) - (a < b);
}

Estimate tally_estimate(const Tally *tally, Figure figure)
{
    const Series *found =
        tally->count ? bsearch(&figure, tally->series, tally->count, sizeof(Series), compare_figures) : NULL;
    return series_estimate(tally, found ? *found : (Series){.figure = figure});
}

size_t tally_count(const Tally *tally)
{
    return tally->count;
}

Figure tally_figure(const Tally *tally, size_t index)
{
    return tally->series[index].figure;
}

Estimate tally_at(const Tally *tally, size_t index)
{
    return series_estimate(tally, tally->series[index]);
}
