#include "operations/model/traffic.h"

#include "data/formula/range.h"

static double mean_of(const Formula *formula)
{
    enum { DRAWS = 64 };
    if (!formula_given(formula))
        return 0;
    const Range range = formula_range(formula, &(RangeScope){.random = RANDOM_AS_MEAN, .draws = DRAWS});
    return fmax(0, isfinite(range.high) ? (range.low + range.high) / 2 : range.low);
}

static bool is_endless(const Arrival *row)
{
    return row->count > 0 && (row->repeat || row->resampled || isinf(row->count));
}

static bool opens_late(const Arrival *row, const Clock *clock)
{
    return row->at.value * clock->unit_seconds >= 3600;
}

bool traffic_has_daily_rhythm(const ModelSpec *spec)
{
    for (const Arrival *row = spec->arrivals; row < spec->arrivals + spec->arrival_count; row++) {
        const bool clock_face = row->every.shape == SHAPE_CONSTANT && row->at.value > row->every.value;
        if (row->hours.count || row->repeat || clock_face || opens_late(row, &spec->clock) ||
            row->every.reads & READS_CLOCK)
            return true;
    }
    for (int i = 0; i < spec->elements.count; i++)
        if (spec->elements.items[i].hours.count)
            return true;
    for (int i = 0; i < spec->outage_count; i++)
        if (formula_given(&spec->outages[i].at))
            return true;
    return spec->clock.calendar.weekly;
}

/* Whether the row brings something at the start of the run that does not come again. */
static bool row_happens_once(const ModelSpec *spec, const Arrival *row, double horizon)
{
    const double day = clock_day(&spec->clock), at = mean_of(&row->at);
    if (row->resampled)
        return false;
    if (!is_endless(row)) {
        /* The jobs that are there from the start may be a fleet that goes round a loop. */
        const bool fleet = spec->operations.loop_slot_count && at < day;
        return row->count > 0 && !fleet;
    }
    if (row->repeat)
        return at >= fmax(day, clock_time(&spec->clock, row->repeat));
    /* A service that opens at 6:00 and never closes has only one morning. */
    return opens_late(row, &spec->clock) && at > mean_of(&row->every) && !row->hours.count &&
           (at >= day || horizon < TRAFFIC_LEAST_STEADY_DAYS * day);
}

static bool outage_happens_once(const Outage *outage)
{
    return !formula_given(&outage->every) && !formula_given(&outage->uptime) &&
           !formula_given(&outage->runtime);
}

bool traffic_repeats(const ModelSpec *spec, double horizon)
{
    for (int i = 0; i < spec->arrival_count; i++)
        if (row_happens_once(spec, &spec->arrivals[i], horizon))
            return false;
    for (int i = 0; i < spec->outage_count; i++)
        if (outage_happens_once(&spec->outages[i]))
            return false;
    return spec->arrival_count > 0;
}

/* The planned times of one finite row, in time_unit. */
typedef struct {
    double first, last, jobs;
} PlannedTimes;

static PlannedTimes planned_from(const Arrival *row, double begin)
{
    const double stretch = 1 / hours_share(&row->hours);
    const double every = mean_of(&row->every), gap = every * stretch;
    const double first = formula_given(&row->at) ? mean_of(&row->at) : every;
    const double missed = first >= begin ? 0
                          : gap > 0      ? fmin(row->count, ceil((begin - first) / gap))
                                         : row->count;
    return (PlannedTimes){first + missed * gap, first + (row->count - 1) * gap, row->count - missed};
}

TimetableSpan traffic_timetable_span(const ModelSpec *spec, Tick begin, Tick end)
{
    const Clock *clock = &spec->clock;
    PlannedTimes all = {INFINITY, 0, 0};
    for (const Arrival *row = spec->arrivals; row < spec->arrivals + spec->arrival_count; row++) {
        if (formula_given(&row->when) || row->count == 0)
            continue;
        if (is_endless(row))
            return (TimetableSpan){0};
        const PlannedTimes own = planned_from(row, clock_time(clock, begin));
        if (own.jobs > 0)
            all = (PlannedTimes){fmin(all.first, own.first), fmax(all.last, own.last), all.jobs + own.jobs};
    }
    const double day = clock_day(clock), span = (all.last - all.first) / day;
    /* A horizon that cuts off only the overhang has still seen the timetable's days. */
    const double cut_off = (all.last - clock_time(clock, end)) / day;
    if (all.jobs == 0 || (cut_off >= 0 && (cut_off >= TRAFFIC_OVERHANG_DAYS || end - begin < clock->day)))
        return (TimetableSpan){0};
    /* The last job stands for one more mean gap, so that seven trains, one each day, cover seven days. */
    const double gap = span / fmax(1, all.jobs - 1);
    const double days = fmin(floor(span + FORMULA_EPSILON) + 1, ceil(span + gap - TRAFFIC_OVERHANG_DAYS));
    return (TimetableSpan){clock_span(clock, all.first), fmax(1, days)};
}
