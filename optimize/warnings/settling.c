#include "optimize/warnings/settling.h"

#include "operations/model/traffic.h"
#include "optimize/warnings/growth.h"

#include <glib.h>
#include <gsl/gsl_statistics_double.h>

enum { HALF = SERIES_SLICES / 2, LEAST_RANDOM_REPLICATIONS = 6, LEAST_TURNS = 8 };

/* The mean number of jobs has reached its level once it is within this share of it. */
static const double NEAR = 0.01;

/* A round needs no more replications once the interval of the number of jobs is within this share of it. */
static const double CLEAR = 0.25;

/* The time after which the tables repeat themselves, in whole days; or 0 if they have no daily rhythm. */
static double rhythm_of(const ModelSpec *spec)
{
    if (!traffic_has_daily_rhythm(spec))
        return 0;
    double days = spec->clock.calendar.weekly ? WEEK_DAYS : 1;
    for (int i = 0; i < spec->arrival_count; i++)
        days = fmax(days, ceil((double)spec->arrivals[i].repeat / (double)spec->clock.day));
    return days * clock_day(&spec->clock);
}

/* With a rhythm, each quarter of a round is a whole number of its periods. */
double settling_pilot_length(const Design *design, int round)
{
    const Clock *clock = &design->spec.clock;
    const double rhythm = rhythm_of(&design->spec);
    const double first = rhythm > 0 ? TREND_QUARTERS * rhythm : fmin(design->horizon, clock_day(clock)) / 2;
    return ldexp(fmax(first, clock_time(clock, SERIES_SLICES)), round);
}

double settling_round_up(const ModelSpec *spec, double time)
{
    static const double SECONDS[] = {0,    1,    10,   60,    120,   300,   600,   900,
                                     1800, 3600, 7200, 10800, 14400, 21600, 28800, 43200};
    const double rhythm = rhythm_of(spec), step = rhythm > 0 ? rhythm : clock_day(&spec->clock);
    for (size_t i = 0; rhythm == 0 && i < G_N_ELEMENTS(SECONDS); i++)
        if (time <= SECONDS[i] / spec->clock.unit_seconds + FORMULA_EPSILON)
            return SECONDS[i] / spec->clock.unit_seconds;
    return ceil(time / step - FORMULA_EPSILON) * step + 0.0;
}

/* The number of jobs in the model, averaged over the replications of a round. */
typedef struct {
    double slices[SERIES_SLICES];
    double level; /* its mean over the second half */
    double noise; /* the half-width of a slice there, as a share of the level */
} JobCurve;

static JobCurve job_curve(const Estimates *estimates)
{
    JobCurve curve = {0};
    for (int slice = 0; slice < SERIES_SLICES; slice++) {
        const Estimate jobs =
            estimates_of(estimates, figure_of(SCOPE_SERIES, slice, 0, METRIC_IN_SYSTEM_MEAN));
        curve.slices[slice] = jobs.mean;
        curve.noise += slice >= HALF ? jobs.half_width / HALF : 0;
    }
    curve.level = gsl_stats_mean(curve.slices + HALF, 1, HALF);
    curve.noise = curve.level > 0 ? curve.noise / curve.level : 0;
    return curve;
}

static bool nothing_varies(const Estimates *estimates)
{
    for (size_t i = 0; i < estimates_count(estimates); i++)
        if (estimates_at(estimates, i).half_width > 0)
            return false;
    return true;
}

bool settling_is_clear(const Estimates *estimates)
{
    const int count = estimates_replications(estimates);
    return count >= LEAST_RANDOM_REPLICATIONS ? job_curve(estimates).noise <= CLEAR
                                              : count >= 2 && nothing_varies(estimates);
}

/* The bounds are in slices, and need not be whole. */
static double mean_between(const JobCurve *curve, double from, double to)
{
    double sum = 0;
    for (int slice = (int)from; slice < to; slice++)
        sum += curve->slices[slice] * (fmin(slice + 1, to) - fmax(slice, from));
    return sum / (to - from);
}

/* The share of the round that the jobs need as a warm-up. Their mean first reaches its level too soon, by
 * luck, and the more so the noisier it is. So that time is taken between two and five times. */
static double share_for_jobs(const JobCurve *curve, double periods)
{
    const double block = periods > 0 ? fmax(1, SERIES_SLICES / periods) : 1;
    double reached = 0;
    while (reached < HALF && mean_between(curve, reached, reached + block) < (1 - NEAR) * curve->level)
        reached += block;
    const double share = CLAMP(10 * curve->noise, 2, 5) * reached / SERIES_SLICES;
    /* Only a model that is empty at the end of its day can do without any warm-up. */
    const bool empties = periods > 0 && curve->slices[SERIES_SLICES - 1] == 0;
    return empties ? share : fmax(share, periods > 0 ? 1 / periods : 1.0 / SERIES_SLICES);
}

/* The same for one queue or level, whose quarters are compared with the last. A model has many of these, so
 * the difference must be far beyond chance. It must also be more than `least`. */
static double share_for_trend(const Evidence *evidence, FigureScope scope, int name, Metric metric,
                              double least)
{
    const Estimate last = evidence_of(evidence, scope, name, TREND_QUARTERS - 1, metric);
    for (int quarter = 1; quarter >= 0; quarter--) {
        const Estimate own = evidence_of(evidence, scope, name, quarter, metric);
        const double chance = 1.5 * hypot(own.half_width, last.half_width);
        if (fabs(own.mean - last.mean) > fmax(fmax(least, 0.1 * last.mean), chance))
            return quarter ? 1 : 0.5;
    }
    return 0;
}

/* A level that falls, or rises towards a capacity, at an even pace will change the model when it gets there.
 */
static double share_for_bunker(const Evidence *evidence, int bunker)
{
    double quarters[TREND_QUARTERS];
    for (int i = 0; i < TREND_QUARTERS; i++)
        quarters[i] = evidence_of(evidence, SCOPE_LEVEL_TREND, bunker, i, METRIC_LEVEL_MEAN).mean;
    const double capacity = evidence->design->spec.elements.items[bunker].capacity;
    const bool only_counts = quarters[3] - quarters[2] > 0.2 * (quarters[3] - quarters[0]) &&
                             quarters[3] > quarters[0] && capacity > 100 * quarters[3];
    return only_counts ? 0 : share_for_trend(evidence, SCOPE_LEVEL_TREND, bunker, METRIC_LEVEL_MEAN, 0.5);
}

/* The number of jobs on a loop never changes, so it cannot show when they have spread out. */
static double share_for_parts(const Evidence *evidence)
{
    const ModelSpec *spec = &evidence->design->spec;
    double share = 0;
    for (int i = 0; i < spec->operations.count; i++) {
        share = fmax(share, share_for_trend(evidence, SCOPE_QUEUE_TREND, i, METRIC_QUEUE_MEAN, 0.1));
        const double cycle = evidence_mean(evidence, SCOPE_OPERATION, i, METRIC_CYCLE_MEAN);
        share = fmax(share, LEAST_TURNS / 2.0 * cycle / evidence->trial.horizon);
    }
    EACH_INDEX (bunker, spec->elements.bunkers)
        share = fmax(share, share_for_bunker(evidence, *bunker));
    return share;
}

/* Whether the round was long enough for the usual jobs to come several times, and for some to get through. */
static bool has_seen_enough(const Evidence *evidence)
{
    const ModelSpec *spec = &evidence->design->spec;
    double arrived = 0, through = 0;
    for (int i = 0; i < spec->flow_count; i++) {
        arrived += evidence_mean(evidence, SCOPE_FLOW, i, METRIC_ARRIVED);
        through += evidence_mean(evidence, SCOPE_FLOW, i, METRIC_FINISHED) +
                   evidence_mean(evidence, SCOPE_FLOW, i, METRIC_LOST);
    }
    for (int i = 0; i < spec->operations.count; i++)
        if (evidence_mean(evidence, SCOPE_OPERATION, i, METRIC_CYCLE_MEAN) > 0)
            return true;
    return through > 0 && (arrived >= LEAST_TURNS || rhythm_of(spec) > 0);
}

/* Gives 2 if the tables prove an overload, 1 if only the round suggests that something grows for ever, and
 * else 0. */
static int strikes_of(const Evidence *evidence, const Settling *before, const JobCurve *curve)
{
    const Design *design = evidence->design;
    const QueueVerdict *verdicts = queues_judge(evidence);
    const double length = evidence->trial.horizon, day = clock_day(&design->spec.clock);
    const bool long_enough = length >= fmin(design->horizon, 4 * day);
    int strikes = 0;
    for (int i = 0; i < design->spec.operations.count; i++)
        if (verdicts[i].health != QUEUE_SOUND)
            strikes = MAX(strikes, verdicts[i].load > 0 ? 2 : long_enough);
    /* Jobs can also pile up where they do not count as a queue. */
    const bool doubled = before->jobs > 0 && curve->level > 1.8 * before->jobs && curve->noise < CLEAR &&
                         has_seen_enough(evidence);
    return MAX(strikes, doubled && long_enough && length >= 4 * day);
}

void settling_judge(Settling *settling, const Design *design, Trial pilot, const Estimates *estimates)
{
    const Evidence evidence = {design, pilot, estimates, arena_new()};
    const JobCurve curve = job_curve(estimates);
    const double rhythm = rhythm_of(&design->spec), length = pilot.horizon;
    const double for_jobs = share_for_jobs(&curve, rhythm > 0 ? round(length / rhythm) : 0);
    const double share = fmax(for_jobs, share_for_parts(&evidence));
    const int strikes = strikes_of(&evidence, settling, &curve);
    const bool seen = has_seen_enough(&evidence), settled = seen && share <= 0.5 && !strikes;
    /* A timetable shows itself once the round has outlasted it, or the horizon. */
    const bool steady = evidence_is_endless(&evidence), ended = !steady && length >= design->horizon;
    /* Where jobs have long settled and some level has not, the model is a study of that level's course. */
    const bool drifts =
        for_jobs <= 0.5 / 8 && seen && !settled && length >= 4 * fmax(design->horizon, rhythm);
    const int all_strikes = strikes ? settling->strikes + strikes : 0;
    *settling = (Settling){.decided = (steady && settled) || ended || drifts || all_strikes >= 2,
                           .steady = steady,
                           .strikes = all_strikes,
                           .jobs = curve.level};
    /* A noisy round may have looked settled by luck, so most of it is taken in any case. */
    const double least = rhythm == 0 && curve.noise > CLEAR ? 2 * curve.noise : 0;
    if (steady && seen && !strikes && !drifts)
        settling->warmup = settling_round_up(&design->spec, fmin(fmax(share, least), 1) * length);
    arena_free(evidence.arena);
}
