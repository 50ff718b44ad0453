/* The time that a replication's figures stand for. It is the measured period, unless the traffic is a
 * timetable that ends. Then the idle time before and after the timetable must not dilute the costs and the
 * means. */
#include "control/figures/writer.h"

#include <assert.h>

static Tick midnight_before(const Meter *meter)
{
    return meter->coverage.timetable.first / meter->of.world->clock.day * meter->of.world->clock.day;
}

/* The first look is at the midnight after the timetable's days. If the model is not at rest by then, the days
 * are counted from the first job instead, and each later look allows one day more. */
static Tick look_time(const Meter *meter, int look)
{
    const TimetableSpan timetable = meter->coverage.timetable;
    const double days = look ? timetable.days + look - 1 + TRAFFIC_OVERHANG_DAYS : timetable.days;
    return (look ? timetable.first : midnight_before(meter)) +
           (Tick)(days * (double)meter->of.world->clock.day);
}

void coverage_reset(Meter *meter)
{
    World *world = meter->of.world;
    const ModelSpec *spec = world->spec;
    Coverage *coverage = &meter->coverage;
    const bool known = coverage->begin == meter->begin && coverage->end == meter->end;
    const TimetableSpan timetable =
        known ? coverage->timetable : traffic_timetable_span(spec, meter->begin, meter->end);
    *coverage = (Coverage){meter->begin, meter->end, timetable, .next = TICK_NEVER, .finished = INFINITY};
    if (timetable.days == 0)
        return;
    /* A `when` that holds before anything has happened is a source of its own. Others follow the timetable.
     */
    for (const Arrival *row = spec->arrivals; row < spec->arrivals + spec->arrival_count; row++)
        if (formula_given(&row->when) && isinf(row->count) && world_value(world, NULL, 0, &row->when) != 0)
            coverage->has_source = true;
    if (!coverage->has_source)
        coverage->next = look_time(meter, 0);
}

/* The sums of all flows together. */
static FlowTally all_flows(const World *world)
{
    FlowTally all = {0};
    for (const FlowTally *flow = world->tally.flows; flow < world->tally.flows + world->spec->flow_count;
         flow++) {
        all.arrived += flow->arrived;
        all.finished += flow->finished;
        all.present.level += flow->present.level;
        all.present.offset += flow->present.offset;
    }
    return all;
}

void coverage_look(Meter *meter)
{
    Coverage *coverage = &meter->coverage;
    const FlowTally all = all_flows(meter->of.world);
    const int look = coverage->looks++;
    const double job_ticks = integral_until(&all.present, meter->of.world->state.now);
    if (all.present.level > 0) {
        coverage->busy = 0;
    } else if (coverage->busy == 0 || job_ticks != coverage->job_ticks) {
        coverage->busy_from = (double)(look ? coverage->timetable.first : midnight_before(meter));
        coverage->busy =
            (coverage->timetable.days + (look ? look - 1 : 0)) * (double)meter->of.world->clock.day;
    }
    coverage->job_ticks = job_ticks;
    coverage->finished = look == 1 ? all.finished : coverage->finished;
    coverage->next = look_time(meter, coverage->looks);
}

/* Whether the model keeps itself going: the jobs of a flow go round a loop and never leave, or jobs that
 * other jobs spawn still come and go after the timetable's days. */
static bool runs_on(const Meter *meter)
{
    const World *world = meter->of.world;
    for (int i = 0; world->spec->operations.loop_slot_count && i < world->spec->flow_count; i++) {
        const FlowTally *flow = &world->tally.flows[i];
        if (flow->present.level > 0 && flow->finished + flow->lost == 0)
            return true;
    }
    const FlowTally all = all_flows(world);
    double spawned = all.arrived;
    for (int i = 0; i < world->spec->arrival_count; i++)
        spawned -= meter->of.arrivals->inlets[i].made;
    return spawned > 0 && all.present.level > 0 && all.finished > meter->coverage.finished;
}

void coverage_apply(FigureWriter *writer)
{
    Meter *meter = writer->meter;
    const Coverage *coverage = &meter->coverage;
    writer->busy = writer->period = (double)(meter->end - meter->begin);
    writer->days = writer->period / (double)meter->of.world->clock.day;
    if (coverage->timetable.days == 0 || coverage->has_source || runs_on(meter))
        return;
    writer->days = coverage->timetable.days;
    coverage_look(meter);
    if (coverage->busy == 0 || coverage->busy >= writer->period)
        return;
    assert(coverage->busy > 0 && writer->days >= 1);
    writer->busy = coverage->busy;
    writer->idle_before =
        fmin(writer->period - writer->busy, fmax(0, coverage->busy_from - (double)meter->begin));
}

double level_sum(const FigureWriter *writer, int bunker)
{
    const State *state = &writer->world->state;
    const Integral *amount = &state->items[bunker].amount;
    const double idle_after = writer->period - writer->busy - writer->idle_before;
    return fmax(0, integral_until(amount, state->now) -
                       state->elements[bunker].initial * writer->idle_before - amount->level * idle_after);
}
