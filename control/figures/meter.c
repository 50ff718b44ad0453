#include "control/figures/writer.h"

#include "control/dispatch/rescan.h"
#include "operations/engine/knock_on.h"
#include "operations/engine/pause.h"

#include <string.h>

static Tick quarter_mark(const Meter *meter, int quarter)
{
    return quarter <= TREND_QUARTERS ? meter->begin + (meter->end - meter->begin) * quarter / TREND_QUARTERS
                                     : TICK_NEVER;
}

static Tick earlier(Tick a, Tick b)
{
    return a < b ? a : b;
}

static void find_next_other(Meter *meter)
{
    meter->next_other = earlier(quarter_mark(meter, meter->series.quarters),
                                earlier(meter->hours_next, meter->coverage.next));
}

void meter_init(Meter *meter, Metered metered)
{
    const ModelSpec *spec = metered.world->spec;
    Guard *guard = metered.world->guard;
    meter->of = metered;
    meter->series.queues = GUARD_NEW(guard, double, TREND_QUARTERS * spec->operations.count);
    meter->series.levels = GUARD_NEW(guard, double, TREND_QUARTERS * spec->elements.count);
    meter->series.queues_before = GUARD_NEW(guard, double, spec->operations.count);
    meter->series.levels_before = GUARD_NEW(guard, double, spec->elements.count);
    meter->series.slice_ends[SERIES_SLICES] = TICK_NEVER;
}

void meter_free(Meter *meter)
{
    outcome_clear(&meter->stretch);
}

void meter_reset(Meter *meter, Tick begin, Tick end, struct Rescan *rescan)
{
    TimeSeries *series = &meter->series;
    const ModelSpec *spec = meter->of.world->spec;
    for (int slice = 0; end != meter->end && slice < SERIES_SLICES; slice++)
        series->slice_ends[slice] = end * (slice + 1) / SERIES_SLICES;
    meter->begin = begin;
    meter->end = end;
    meter->rescan = rescan;
    memset(series->queues_before, 0, (size_t)spec->operations.count * sizeof(double));
    memset(series->levels_before, 0, (size_t)spec->elements.count * sizeof(double));
    coverage_reset(meter);
    measured_hours_reset(meter);
    series->is_sliced = end - begin >= meter->of.least_sliced;
    series->slices = series->is_sliced ? 0 : SERIES_SLICES;
    series->quarters = begin ? 0 : 1;
    series->jobs_before = series->stock_before = 0;
    find_next_other(meter);
    meter->next = earlier(series->slice_ends[series->slices], meter->next_other);
}

static inline double jobs_sum(const World *world)
{
    double sum = 0;
    for (int i = 0; i < world->spec->flow_count; i++)
        sum += integral_until(&world->tally.flows[i].present, world->state.now);
    return sum;
}

static inline double stock_sum(const World *world)
{
    double sum = 0;
    EACH_INDEX (bunker, world->spec->elements.bunkers)
        sum += integral_until(&world->state.items[*bunker].amount, world->state.now);
    return sum;
}

static void mark_slices(TimeSeries *series, World *world, Tick until)
{
    for (; series->slice_ends[series->slices] <= until; series->slices++) {
        world_set_time(world, series->slice_ends[series->slices]);
        const double jobs = jobs_sum(world), stock = stock_sum(world);
        series->jobs[series->slices] = jobs - series->jobs_before;
        series->stock[series->slices] = stock - series->stock_before;
        series->jobs_before = jobs;
        series->stock_before = stock;
    }
}

static double queue_sum(const Meter *meter, int operation)
{
    const OperationTally *sums = &meter->of.world->tally.operations[operation];
    return meter->series.queues_before[operation] + sums->queued +
           integral_until(&sums->standing, meter->of.world->state.now);
}

static double bunker_sum(const Meter *meter, int bunker)
{
    return meter->series.levels_before[bunker] +
           integral_until(&meter->of.world->state.items[bunker].amount, meter->of.world->state.now);
}

void meter_restart_sums(Meter *meter)
{
    World *world = meter->of.world;
    if (world->now > meter->begin) {
        for (int i = 0; i < world->spec->operations.count; i++)
            meter->series.queues_before[i] = queue_sum(meter, i);
        EACH_INDEX (bunker, world->spec->elements.bunkers)
            meter->series.levels_before[*bunker] = bunker_sum(meter, *bunker);
    }
    meter->series.jobs_before -= jobs_sum(world);
    meter->series.stock_before -= stock_sum(world);
    EACH_JOB (job, world)
        if (job->paused)
            pause_book(world, job);
    tally_restart(&world->tally, world->now);
    knock_on_restart(world);
    state_restart_sums(&world->state);
    for (int i = 0; i < world->spec->layout.count; i++)
        integral_restart(&world->railway.tracks[i].crowd, world->state.now);
    for (int i = 0; i < meter->of.outages->shift_count; i++)
        meter->of.outages->shifts[i].mark = meter->of.outages->shifts[i].overtime = 0;
    for (Channel *it = meter->of.information->channels;
         it < meter->of.information->channels + world->spec->image_count; it++) {
        it->since = world->state.now;
        it->error = it->reconciliations = 0;
    }
    if (meter->rescan)
        rescan_book(meter->rescan, true);
}

static void mark_quarter(Meter *meter)
{
    const World *world = meter->of.world;
    const int quarter = meter->series.quarters++ - 1;
    dispatcher_charge(meter->of.dispatcher);
    if (quarter < 0) {
        meter_restart_sums(meter);
        return;
    }
    for (int i = 0; i < world->spec->operations.count; i++)
        meter->series.queues[i * TREND_QUARTERS + quarter] = queue_sum(meter, i);
    EACH_INDEX (bunker, world->spec->elements.bunkers)
        meter->series.levels[*bunker * TREND_QUARTERS + quarter] = bunker_sum(meter, *bunker);
}

void meter_mark(Meter *meter, Tick until)
{
    assert(until < TICK_NEVER);
    for (;;) {
        mark_slices(&meter->series, meter->of.world, earlier(until, meter->next_other));
        if (meter->next_other > until)
            break;
        world_set_time(meter->of.world, meter->next_other);
        if (meter->coverage.next == meter->next_other)
            coverage_look(meter);
        else if (quarter_mark(meter, meter->series.quarters) == meter->next_other)
            mark_quarter(meter);
        else
            measured_hours_mark(meter);
        find_next_other(meter);
    }
    meter->next = earlier(meter->series.slice_ends[meter->series.slices], meter->next_other);
}

void meter_conclude(Meter *meter, Outcome *outcome)
{
    meter_mark(meter, meter->end);
    meter->of.world->tracer.kinds = 0;
    FigureWriter writer = writer_begin(meter, outcome);
    coverage_apply(&writer);
    if (writer.spec->measured_hours.count)
        measured_hours_write(&writer);
    else
        figures_write(&writer);
    for (int i = 0; i < meter->of.promise_count; i++)
        write_subject(&writer, subject_at(SCOPE_PROMISE, i, 0), FOR_PROMISE,
                      &(SubjectSums){.part = promise_is_kept(&meter->of.promises[i], outcome)});
    evidence_write(&writer);
}
