#include "operations/events/arrival.h"

#include "operations/engine/itinerary.h"
#include "operations/engine/job.h"
#include "operations/model/arrival_plan.h"
#include "operations/model/resampling.h"
#include "operations/model/time_scale.h"
#include "operations/movement/precedence.h"

#include <assert.h>
#include <glib.h>
#include <string.h>

/* One round of a row. */
struct ArrivalRound {
    ArrivalSource *source;
    const Arrival *row;
    uint64_t key; /* of the round */
    uint64_t made, most;
    uint64_t next_key; /* of the job that is planned */
    /* A draw takes long, so the key of the job after that is made ahead. If the row is steady, so is the time
     * between the two. */
    uint64_t later_key;
    Tick later_gap; /* 0 if it is not known */
    bool steady;    /* Its jobs come at any hour, and `every` does not read the clock. */
    Tick planned;
    Tick closes; /* it keeps the jobs planned before this */
    Tick origin; /* its beginning, from which `at` counts */
    int days, operation;
    int steps; /* jobs in a row with no time between them */
};

/* A job that comes at another time than planned, or from outside. */
struct PendingArrival {
    ArrivalSource *source; /* NULL for an injected job */
    InjectedJob injected;
    Tick origin;
    int days;
    double attributes[];
};

void arrivals_init(Arrivals *arrivals, World *world)
{
    *arrivals = (Arrivals){.inlets = GUARD_NEW(world->guard, ArrivalSource, world->spec->arrival_count)};
    map_init(&arrivals->injected, world->guard, sizeof(uint64_t));
    pool_init(&arrivals->rounds, world->guard, sizeof(ArrivalRound));
    pool_init(&arrivals->pending, world->guard,
              sizeof(PendingArrival) + (size_t)world->spec->attribute_count * sizeof(double));
    for (int i = 0; i < world->spec->arrival_count; i++) {
        const Arrival *row = &world->spec->arrivals[i];
        ArrivalSource *source = &arrivals->inlets[i];
        if (row->repeat || row->count > 1 || row->resampled)
            source->job_lead = arrival_most_early(&row->lateness, &world->spec->clock);
        if (row->resampled)
            arrivals->log.round_lead = MAX(arrivals->log.round_lead, source->job_lead);
        if (row->repeat)
            source->round_lead = source->job_lead + spec_precedence_limit(world->spec) +
                                 arrival_most_early(&row->at, &world->spec->clock);
    }
}

void arrivals_reset(Arrivals *arrivals, World *world)
{
    map_reset(&arrivals->injected);
    pool_reset(&arrivals->rounds);
    pool_reset(&arrivals->pending);
    arrivals->listed.count = 0;
    for (int i = 0; !world->solo && i < world->spec->arrival_count; i++) {
        ArrivalSource *source = &arrivals->inlets[i];
        *source = (ArrivalSource){
            .row = &world->spec->arrivals[i], .job_lead = source->job_lead, .round_lead = source->round_lead};
        if (formula_given(&source->row->when))
            arrivals_wake(arrivals, world, i);
        else if (!source->row->resampled)
            arrivals_begin_round(arrivals, world, source);
    }
    arrivals->log.rounds = 0;
    if (world->spec->resampling && !world->solo)
        arrivals_begin_round(arrivals, world, &arrivals->log);
}

static uint64_t round_key(const World *world, uint64_t row_hash, uint64_t number)
{
    return stream_key(world->key ^ row_hash, number);
}

uint64_t arrivals_injected_key(Arrivals *arrivals, const World *world, uint64_t hash)
{
    uint64_t *count = map_obtain(&arrivals->injected, hash);
    return stream_key(round_key(world, stream_key(hash, 0), 0), (*count)++);
}

/* A row that repeats within the day takes its times along: with `repeat = 1h`, 0:20 is 5:20 in the sixth
 * round. Also, 0:00 becomes the coming midnight, to tell it from an empty cell. */
static double row_time(const World *world, const Job *job, const Formula *cell, double value, Tick origin)
{
    const Tick day = world->clock.day, repeat = world->spec->arrivals[job->row].repeat;
    const Tick written = clock_ticks(&world->clock, value);
    if (cell->reads & READS_ATTRIBUTE || (written == 0 && !strchr(cell->body->cell.text, ':')))
        return value;
    if (repeat % day == 0)
        return written == 0 && job->planned % day ? (job->days + 1) * clock_day(&world->clock) : value;
    const Tick time = origin + written + (written < repeat && origin + written < job->planned ? repeat : 0);
    return clock_time(&world->clock, time - job_midnight(world, job));
}

static NOT_INLINED void give_attributes(World *world, Job *job, const Arrival *row, Tick origin)
{
    for (const Assignment *it = row->attributes; it < row->attributes + row->attribute_count; it++) {
        if (it->attribute < world->spec->elements.unit_count) {
            job_exchange(world, job, it->attribute, job_amount(world, job, &it->value));
            continue;
        }
        const double value = job_value(world, job, &it->value);
        const bool is_row_time = world->spec->time_scale->row_times[it->attribute] == it->attribute &&
                                 !world->spec->attribute_dated[it->attribute];
        job->attributes[it->attribute] =
            is_row_time ? row_time(world, job, &it->value, value, origin) : value;
    }
}

HOT Job *appear(Arrivals *arrivals, World *world, ArrivalSource *source, uint64_t key, Tick planned,
                Tick origin, int days)
{
    const Arrival *row = source->row;
    Job *job = job_new(world, key, row->flow, planned);
    source->made++;
    job->days = days;
    job->position = row->origin;
    job->label = row->label;
    job->row = (int)(source - arrivals->inlets);
    if (row->attribute_count)
        give_attributes(world, job, row, origin);
    if (UNLIKELY(row->itinerary >= 0))
        itinerary_begin(world, job, row);
    if (UNLIKELY(world->precedence))
        precedence_note_arrival(world, job);
    job_enter(world, job, row->operation);
    return job;
}

/* A row is planned ahead of the present, so its formulas read `clock` as of the time that they are about. */
static NOT_INLINED double value_as_of(World *world, Tick time, uint64_t key, const Formula *formula)
{
    const Tick now = world->now;
    world->now = time;
    const double value = world_value(world, NULL, key, formula);
    world->now = now;
    return value;
}

/* Adds an event `lead` before a time, but not before the present. */
static void add_ahead(World *world, Tick time, Tick lead, EventKind kind, void *subject)
{
    agenda_add(&world->agenda, MAX(world->now, time - MIN(lead, world->agenda.end)), kind, subject);
}

static NOT_INLINED void announce(World *world, const ArrivalRound *round, Tick comes)
{
    precedence_announce(world, round->next_key, (int)(round->row - world->spec->arrivals), round->planned,
                        comes);
}

static NOT_INLINED void send_late(Arrivals *arrivals, World *world, ArrivalRound *round)
{
    const Formula *lateness = &round->row->lateness;
    add_ahead(world, round->planned, round->source->job_lead, EVENT_PLANNED, round);
    const Tick time = round->planned + clock_ticks(&world->clock, value_as_of(world, round->planned,
                                                                              round->next_key, lateness));
    if (time >= world->agenda.end)
        return;
    if (arrivals->pending.made >= JOB_LIMIT)
        world_fail(world, lateness->body->cell.place, "more than %d jobs are early or late at once",
                   JOB_LIMIT);
    if (world->precedence)
        announce(world, round, MAX(time, world->now));
    PendingArrival *arrival = pool_take(&arrivals->pending);
    *arrival = (PendingArrival){
        round->source, {.key = round->next_key, .planned = round->planned}, round->origin, round->days};
    add_ahead(world, time, 0, EVENT_ARRIVAL, arrival);
}

static NOT_INLINED void count_standstill(World *world, ArrivalRound *round)
{
    const Arrival *row = round->row;
    if (isinf(row->count) && ++round->steps >= STEP_LIMIT)
        world_fail(world, row->every.body->cell.place,
                   "the tick never settles: jobs of \"%s\" keep coming with no time between them",
                   world->spec->flows[row->flow]);
}

/* Moves the planned time on by one `every`, and gives that span. */
static NOT_INLINED Tick add_gap(World *world, ArrivalRound *round)
{
    const Arrival *row = round->row;
    const Tick gap =
        row->every.reads & READS_CLOCK
            ? clock_span(&world->clock, value_as_of(world, round->planned, round->next_key, &row->every))
            : world_span(world, NULL, round->next_key, &row->every);
    round->planned = row->keeps_hours ? hours_later(&row->hours, round->planned, gap) : round->planned + gap;
    return gap;
}

/* Plans the round's next job, one `every` after the last if `after_gap`; or ends the round. */
HOT void plan(Arrivals *arrivals, World *world, ArrivalRound *round, bool after_gap)
{
    const Arrival *row = round->row;
    round->next_key = round->later_key;
    round->later_key = stream_key(round->key, round->made + 1);
    const Tick gap = round->later_gap;
    if (LIKELY(round->steady))
        round->later_gap = world_span_ahead(world, NULL, round->later_key, &row->every);
    if (after_gap) {
        round->planned += gap;
        if (UNLIKELY(!gap) && round->made != round->most && !add_gap(world, round))
            count_standstill(world, round);
        else
            round->steps = 0;
    }
    if (UNLIKELY(round->made == round->most || round->planned >= round->closes)) {
        pool_give(&arrivals->rounds, round);
        return;
    }
    round->made++;
    assert(round->planned >= world->now || formula_given(&row->lateness));
    if (UNLIKELY(formula_given(&row->lateness))) {
        send_late(arrivals, world, round);
        return;
    }
    if (UNLIKELY(world->precedence))
        announce(world, round, round->planned);
    agenda_add(&world->agenda, round->planned, EVENT_PLANNED, round);
}

static void open_round(Arrivals *arrivals, World *world, ArrivalSource *source, Tick origin, uint64_t key)
{
    const Arrival *row = source->row;
    const Tick at = clock_ticks(&world->clock, value_as_of(world, origin, key, &row->at));
    const Tick first = MAX(world->now, origin + at);
    const Tick planned = row->days ? arrival_first_planned(row, &world->clock, first) : first;
    if (planned == TICK_NEVER)
        return;
    ArrivalRound *round = pool_take(&arrivals->rounds);
    *round = (ArrivalRound){.source = source,
                            .row = row,
                            .operation = row->operation,
                            .key = key,
                            .most = isinf(row->count) ? UINT64_MAX : (uint64_t)row->count,
                            .planned = planned,
                            .origin = origin,
                            .closes = arrival_round_closes(row, first),
                            .days = (int)(MAX(0, at) / world->clock.day % INT32_MAX)};
    round->steady = !(row->every.reads & READS_CLOCK) && !row->keeps_hours;
    round->later_key = stream_key(key, 0);
    round->later_gap = round->steady ? world_span_ahead(world, NULL, round->later_key, &row->every) : 0;
    plan(arrivals, world, round, !formula_given(&row->at));
}

static void open_resampled_day(Arrivals *arrivals, World *world, Tick day)
{
    const Resampling *resampling = world->spec->resampling;
    for (int layer = 0; layer < resampling->level; layer++) {
        const int drawn = resampling_draw_day(resampling, world->key, day, layer);
        const Tick origin = (day - resampling->first_day - drawn) * world->clock.day;
        EACH_INDEX (row, resampling->days[drawn]) {
            ArrivalSource *source = &arrivals->inlets[*row];
            const uint64_t key =
                stream_key(round_key(world, source->row->hash, (uint64_t)day), (uint64_t)layer);
            if (stream_uniform(stream_key(key, UINT64_MAX)) < resampling->level - layer)
                open_round(arrivals, world, source, origin, key);
        }
    }
}

NOT_INLINED void arrivals_begin_round(Arrivals *arrivals, World *world, ArrivalSource *source)
{
    const Arrival *row = source->row;
    const uint64_t number = source->rounds++;
    const Tick repeat = row ? row->repeat : world->clock.day, origin = (Tick)number * repeat;
    if (!row || row->repeat)
        add_ahead(world, origin + repeat, source->round_lead, EVENT_ROUND, source);
    if (row)
        open_round(arrivals, world, source, origin, round_key(world, row->hash, number));
    else
        open_resampled_day(arrivals, world, (Tick)number);
}

int series_foresee(const ArrivalRound *round)
{
    __builtin_prefetch(round->source);
    __builtin_prefetch(round->row);
    __builtin_prefetch(&round->row->attributes);
    return round->operation;
}

void arrivals_planned(Arrivals *arrivals, World *world, ArrivalRound *round)
{
    const uint64_t key = round->next_key;
    const Tick planned = round->planned, origin = round->origin;
    const int days = round->days;
    ArrivalSource *source = round->source;
    plan(arrivals, world, round, true);
    if (LIKELY(!formula_given(&source->row->lateness)))
        appear(arrivals, world, source, key, planned, origin, days);
}

static void admit_injected(World *world, const PendingArrival *arrival)
{
    const InjectedJob *injected = &arrival->injected;
    Job *job = job_new(world, injected->key, injected->flow, injected->planned);
    job->position = injected->piece;
    job->label = injected->label;
    for (int i = 0; i < world->spec->attribute_count; i++) {
        if (i < world->spec->elements.unit_count)
            job_exchange(world, job, i, fmax(0, round_half_up(arrival->attributes[i])));
        else
            job->attributes[i] = arrival->attributes[i];
    }
    job_enter(world, job, injected->operation);
}

NOT_INLINED void arrivals_admit(Arrivals *arrivals, World *world, PendingArrival *arrival)
{
    if (arrival->source)
        appear(arrivals, world, arrival->source, arrival->injected.key, arrival->injected.planned,
               arrival->origin, arrival->days);
    else
        admit_injected(world, arrival);
    pool_give(&arrivals->pending, arrival);
}

void arrivals_inject(Arrivals *arrivals, World *world, Tick time, const InjectedJob *injected)
{
    PendingArrival *arrival = pool_take(&arrivals->pending);
    *arrival = (PendingArrival){.injected = *injected};
    for (int i = 0; i < world->spec->attribute_count; i++)
        arrival->attributes[i] = injected->attributes ? injected->attributes[i] : 0;
    agenda_add(&world->agenda, time, EVENT_ARRIVAL, arrival);
}

void arrivals_bring(Arrivals *arrivals, World *world, int index, Tick planned)
{
    const Arrival *row = arrivals->inlets[index].row = &world->spec->arrivals[index];
    const Tick at = clock_span(&world->clock, row->at.value);
    PendingArrival *arrival = pool_take(&arrivals->pending);
    *arrival = (PendingArrival){&arrivals->inlets[index],
                                {.key = row->hash, .planned = planned},
                                row->repeat ? MAX(0, planned - at) / row->repeat * row->repeat : 0,
                                (int)(at / world->clock.day % INT32_MAX)};
    agenda_add(&world->agenda, planned, EVENT_ARRIVAL, arrival);
}

void arrivals_wake(Arrivals *arrivals, World *world, int row)
{
    ArrivalSource *source = &arrivals->inlets[row];
    if (source->listed || source->calling || world->solo)
        return;
    source->listed = true;
    STACK_PUSH(world->guard, arrivals->listed) = row;
}

NOT_INLINED bool arrivals_look(Arrivals *arrivals, World *world)
{
    while (world->outbox.freed_rows.count) {
        const int row = world->outbox.freed_rows.items[--world->outbox.freed_rows.count];
        arrivals->inlets[row].calling = false;
        arrivals_wake(arrivals, world, row);
    }
    /* A new job changes nothing that a formula reads before it has reached its operation. */
    bool any = false;
    for (int i = 0; i < arrivals->listed.count; i++) {
        ArrivalSource *source = &arrivals->inlets[arrivals->listed.items[i]];
        const Arrival *row = source->row;
        source->listed = false;
        if (source->made >= row->count || world_value(world, NULL, 0, &row->when) == 0)
            continue;
        Job *job =
            appear(arrivals, world, source,
                   stream_key(round_key(world, row->hash, 0), (uint64_t)source->made), world->now, 0, 0);
        job->family = isinf(row->count) ? (uint32_t)row->hash : job->family;
        any = job->calling = source->calling = true;
    }
    arrivals->listed.count = 0;
    return any;
}
