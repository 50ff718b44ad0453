#include "optimize/validate/envelope.h"

#include "data/base/arena.h"

#include <assert.h>
#include <glib.h>
#include <gsl/gsl_sort.h>
#include <gsl/gsl_statistics.h>
#include <math.h>

static const double TAIL = 0.025, NOISE = 1e-9;

ValueSpread spread_of_values(const double *values, int count, double more)
{
    g_autofree double *sorted = g_new(double, (size_t)count + 1);
    size_t size = 0;
    for (int i = 0; i <= count; i++) {
        sorted[size] = i < count ? values[i] : more;
        size += isnan(sorted[size]) ? 0U : 1U;
    }
    if (!size)
        return (ValueSpread){NAN, NAN, NAN, 0};
    gsl_sort(sorted, 1, size);
    return (ValueSpread){gsl_stats_median_from_sorted_data(sorted, 1, size),
                         gsl_stats_quantile_from_sorted_data(sorted, 1, size, TAIL),
                         gsl_stats_quantile_from_sorted_data(sorted, 1, size, 1 - TAIL), (int)size};
}

typedef struct {
    double median, below, above;
    double noise; /* A smaller difference is an error of rounding. */
} ErrorScale;

/* The quantiles of a rare event equal its median. The root mean square on that side then serves instead. */
static ErrorScale error_scale_of(const Statistic *statistic, int periods)
{
    const ValueSpread spread = spread_of_values(statistic->simulated, periods, statistic->observed);
    double squares[2] = {0, 0};
    for (int i = 0; i <= periods; i++) {
        const double distance = (i < periods ? statistic->simulated[i] : statistic->observed) - spread.median;
        if (!isnan(distance))
            squares[distance > 0] += distance * distance;
    }
    const double noise = NOISE * fmax(1, fabs(spread.median));
    const double below = fmax(spread.median - spread.low, 2 * sqrt(squares[0] / spread.count));
    const double above = fmax(spread.high - spread.median, 2 * sqrt(squares[1] / spread.count));
    return (ErrorScale){spread.median, below, above, noise};
}

static double extremeness(ErrorScale error_scale, double value)
{
    const double distance = value - error_scale.median;
    if (!(fabs(distance) > error_scale.noise))
        return 0;
    return distance > 0 ? distance / error_scale.above : -distance / error_scale.below;
}

/* The range is cut to what was simulated on a side where no period differs from the median. */
static void set_range(Statistic *statistic, ErrorScale error_scale, double limit, int periods)
{
    const ValueSpread own = spread_of_values(statistic->simulated, periods, NAN);
    bool any_below = false, any_above = false;
    for (int i = 0; i < periods; i++) {
        any_below |= statistic->simulated[i] < error_scale.median - error_scale.noise;
        any_above |= statistic->simulated[i] > error_scale.median + error_scale.noise;
    }
    const double low = error_scale.median - limit * error_scale.below - statistic->tolerance;
    const double high = error_scale.median + limit * error_scale.above + statistic->tolerance;
    statistic->finding = own.count * ENVELOPE_ODDS < periods              ? FINDING_ABSENT
                         : statistic->observed > high + error_scale.noise ? FINDING_ABOVE
                         : statistic->observed < low - error_scale.noise  ? FINDING_BELOW
                                                                          : FINDING_WITHIN;
    statistic->median = own.median;
    statistic->low = fmax(statistic->least, !any_below && statistic->finding == FINDING_BELOW
                                                ? error_scale.median - statistic->tolerance
                                                : low);
    statistic->high = fmin(statistic->most, !any_above && statistic->finding == FINDING_ABOVE
                                                ? error_scale.median + statistic->tolerance
                                                : high);
    if (statistic->finding == FINDING_ABSENT)
        statistic->low = statistic->high = NAN;
}

bool envelope_judge(Statistic *statistics, int count, int periods)
{
    assert(periods >= ENVELOPE_LEAST_PERIODS);
    Arena *arena = arena_new();
    ErrorScale *error_scales = ARENA_NEW(arena, ErrorScale, count);
    double *extremes = ARENA_NEW(arena, double, periods);
    for (int s = 0; s < count; s++) {
        error_scales[s] = error_scale_of(&statistics[s], periods);
        for (int i = 0; i < periods; i++)
            extremes[i] = fmax(extremes[i], extremeness(error_scales[s], statistics[s].simulated[i]));
    }
    gsl_sort(extremes, 1, (size_t)periods);
    const double limit = extremes[periods - (periods + 1) / ENVELOPE_ODDS];
    bool passed = true;
    for (int s = 0; s < count; s++) {
        set_range(&statistics[s], error_scales[s], limit, periods);
        passed &= statistics[s].finding == FINDING_WITHIN;
    }
    arena_free(arena);
    return passed;
}
