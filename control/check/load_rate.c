#include "control/check/load_rate.h"

#include "control/check/journey.h"
#include "operations/model/arrival_plan.h"
#include "operations/model/resampling.h"

enum { DRAWS = 1024 };

/* The jobs of one round of a row that are planned in its first `time`. */
static double planned_in_round(const Arrival *row, double at, double every, double time)
{
    if (time <= at)
        return 0;
    return fmin(row->count, every > 0 ? fmax(formula_given(&row->at), (time - at) / every) : INFINITY);
}

/* With a constant `every`, a whole round holds a whole number of jobs. */
static double planned_in_whole_round(const Arrival *row, const Clock *clock, double at, double every)
{
    const double fitting = arrival_jobs_fitting(row, clock);
    return isnan(fitting) ? planned_in_round(row, at, every, at + clock_time(clock, row->repeat))
                          : fmin(row->count, fitting);
}

static double planned_before(const Arrival *row, const Clock *clock, double at, double every, double time)
{
    if (!row->repeat || time <= at)
        return planned_in_round(row, at, every, time);
    const double repeat = clock_time(clock, row->repeat), whole = ceil((time - at) / repeat) - 1;
    const double full = planned_in_whole_round(row, clock, at, every), rest = time - whole * repeat;
    return whole * full + (rest >= at + repeat ? full : fmin(full, planned_in_round(row, at, every, rest)));
}

/* The share of the measured days on which the row has its rounds. */
static double share_of_rounds(const Design *design, const Arrival *row)
{
    const Clock *clock = &design->spec.clock;
    if (!row->days || row->hours.days)
        return 1;
    if (row->repeat % (WEEK_DAYS * clock->day) == 0)
        return days_include(row->days, clock, clock_span(clock, row->at.value));
    const double days = ceil(design->horizon / clock_day(clock) - FORMULA_EPSILON);
    double kept = floor(days / WEEK_DAYS) * __builtin_popcount(row->days);
    for (int day = 0; day < (int)fmod(days, WEEK_DAYS); day++)
        kept += days_include(row->days, clock, clock_span(clock, design->warmup) + day * clock->day);
    return kept / fmax(days, 1);
}

double arrival_rate(const Design *design, const Arrival *row)
{
    const Clock *clock = &design->spec.clock;
    const Resampling *resampling = design->spec.resampling;
    if (row->resampled)
        return row->count * resampling->level / (resampling->day_count * clock_day(clock));
    const RangeScope scope = {.random = RANDOM_AS_MEAN, .draws = DRAWS};
    const Range at = formula_range(&row->at, &scope), gap = formula_range(&row->every, &scope);
    if (!range_is_point(at) || !range_is_point(gap))
        return NAN;
    const double every = gap.low / hours_share(&row->hours);
    const double first = fmax(0, at.low), end = design->warmup + design->horizon;
    const double jobs = planned_before(row, clock, first, every, end) -
                        planned_before(row, clock, first, every, design->warmup);
    return isfinite(jobs) ? jobs * share_of_rounds(design, row) / design->horizon : NAN;
}

double outage_share(const Outage *outage, const Design *design)
{
    const RangeScope scope = {.random = RANDOM_AS_MEAN, .draws = DRAWS};
    const double duration = fmax(0, formula_range(&outage->duration, &scope).low);
    if (formula_given(&outage->every))
        return duration / fmax(duration, formula_range(&outage->every, &scope).low);
    const Formula *gap = formula_given(&outage->uptime) ? &outage->uptime : &outage->runtime;
    if (formula_given(gap))
        return duration / (duration + fmax(0, formula_range(gap, &scope).low));
    const double at = formula_range(&outage->at, &scope).low;
    return fmax(0, fmin(at + duration, design->warmup + design->horizon) - fmax(at, design->warmup)) /
           design->horizon;
}

static void note_forming(void *context, const Stay *stay, const Cohort *job)
{
    TrainForming *forming = context;
    const FormulaBody *when = forming->spec->arrivals[job->row].when.body;
    const Variant *variant = stay->way->variant;
    for (int i = 0; i < variant->transfer_count && variant->transfers[i].kind == TRANSFER_TAKE; i++) {
        const int bunker =
            reference_known(forming->spec, &variant->transfers[i].bunker, stay->scope.attributes);
        bool read = false;
        for (int s = 0; s < when->change_id_count; s++)
            read = read || when->change_ids[s] == bunker;
        if (!read)
            continue;
        const double amount = range_is_point(stay->amounts[i]) ? stay->amounts[i].low : NAN;
        const bool first = forming->bunker[job->row] < 0;
        const bool same = forming->bunker[job->row] == bunker && forming->amount[job->row] == amount;
        forming->bunker[job->row] = bunker;
        forming->amount[job->row] = first || same ? amount : NAN;
    }
}

TrainForming forming_find(Arena *arena, const Design *design)
{
    const ModelSpec *spec = &design->spec;
    TrainForming forming = {spec, ARENA_NEW(arena, int, spec->arrival_count),
                            ARENA_NEW(arena, double, spec->arrival_count)};
    Journeys *journeys =
        journeys_new(design, 16, (JourneyObserver){.stay = note_forming, .context = &forming});
    for (int i = 0; i < spec->arrival_count; i++) {
        forming.bunker[i] = -1;
        if (formula_given(&spec->arrivals[i].when) && isinf(spec->arrivals[i].count))
            journeys_add(journeys, i, NAN);
    }
    journeys_follow(journeys);
    journeys_free(journeys);
    int *takers = ARENA_NEW(arena, int, spec->elements.count);
    for (int i = 0; i < spec->arrival_count; i++) {
        if (forming.bunker[i] >= 0)
            takers[forming.bunker[i]]++;
    }
    for (int i = 0; i < spec->arrival_count; i++) {
        if (forming.bunker[i] >= 0 && takers[forming.bunker[i]] > 1)
            forming.bunker[i] = -1;
    }
    return forming;
}
