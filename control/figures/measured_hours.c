/* With the setting `measured_hours`, the figures are for some hours of each day only. Each stretch of those
 * hours is measured as a period of its own, with the same sums and the same writer as a whole replication.
 * Its figures are then merged, each as its row of metrics.def says. */
#include "control/figures/writer.h"

#include <assert.h>

/* The sums of one figure over the stretches so far. */
typedef struct {
    double sum, weight;
} MergedFigure;

struct MeasuredHours {
    Tick opened;  /* the beginning of the stretch under way, or -1 */
    double total; /* the ticks of the stretches so far */
    Map figures;
    Waits waits, dwells; /* Percentiles need all stretches at once, so these rest here between stretches. */
};

void measured_hours_reset(Meter *meter)
{
    const Tally *tally = &meter->of.world->tally;
    meter->hours_next = meter->of.world->spec->measured_hours.count ? meter->begin : TICK_NEVER;
    if (!meter->of.world->spec->measured_hours.count)
        return;
    if (!meter->hours) {
        meter->hours = GUARD_NEW(meter->of.world->guard, struct MeasuredHours, 1);
        map_init(&meter->hours->figures, meter->of.world->guard, sizeof(MergedFigure));
        waits_init(&meter->hours->waits, meter->of.world->guard, tally->waits.series_count);
        waits_init(&meter->hours->dwells, meter->of.world->guard, tally->dwell.times.series_count);
    }
    meter->hours->opened = -1;
    meter->hours->total = 0;
    map_reset(&meter->hours->figures);
    waits_reset(&meter->hours->waits);
    waits_reset(&meter->hours->dwells);
}

static void swap(Waits *a, Waits *b)
{
    const Waits kept = *a;
    *a = *b;
    *b = kept;
}

static void swap_histograms(Meter *meter)
{
    swap(&meter->hours->waits, &meter->of.world->tally.waits);
    swap(&meter->hours->dwells, &meter->of.world->tally.dwell.times);
}

static Merging merging_of(Figure figure)
{
    const MetricRow *row = metric_row(figure_parts(figure).metric);
    if (row->ratio_over)
        return MERGE_RATIO;
    return row->quantity == QUANTITY_MONEY || row->quantity == QUANTITY_SHARE ? MERGE_MEAN : row->merging;
}

static void merge(MergedFigure *merged, Reading reading, double length)
{
    const Merging merging = merging_of(reading.figure);
    if (merging == MERGE_RATIO)
        merged->sum += reading.weight > 0 ? reading.value * reading.weight : reading.value;
    else if (merging == MERGE_MAX)
        merged->sum = fmax(merged->sum, reading.value);
    else if (merging == MERGE_LAST)
        merged->sum = reading.value;
    else
        merged->sum += reading.value * (merging == MERGE_MEAN ? length : 1);
    merged->weight += reading.weight;
}

/* The idle days before and after a timetable must not dilute its figures. */
static bool lies_beyond_timetable(const Meter *meter)
{
    const World *world = meter->of.world;
    const TimetableSpan timetable = meter->coverage.timetable;
    const Tick from = timetable.first / world->clock.day * world->clock.day;
    if (timetable.days == 0 || meter->coverage.has_source ||
        (world->now > from &&
         (double)(meter->hours->opened - from) < timetable.days * (double)world->clock.day))
        return false;
    for (const FlowTally *it = world->tally.flows; it < world->tally.flows + world->spec->flow_count; it++)
        if (it->arrived > 0 || integral_until(&it->present, world->state.now) > 0)
            return false;
    return true;
}

static void close_stretch(Meter *meter)
{
    const double length = (double)(meter->of.world->now - meter->hours->opened);
    if (!lies_beyond_timetable(meter)) {
        Outcome *outcome = &meter->stretch;
        outcome->count = 0;
        FigureWriter writer = writer_begin(meter, outcome);
        writer.period = writer.busy = length;
        writer.days = length / (double)meter->of.world->spec->measured_hours.open;
        figures_write(&writer);
        for (const Reading *it = outcome->readings; it < outcome->readings + outcome->count; it++)
            merge(map_obtain(&meter->hours->figures, it->figure), *it, length);
        meter->hours->total += length;
    }
    swap_histograms(meter);
    meter->hours->opened = -1;
}

void measured_hours_mark(Meter *meter)
{
    const Tick now = meter->of.world->now;
    Tick change = TICK_NEVER;
    const bool open = now < meter->end && hours_open_at(&meter->of.world->spec->measured_hours, now, &change);
    meter->hours_next = now >= meter->end ? TICK_NEVER : change < meter->end ? change : meter->end;
    if (open == (meter->hours->opened >= 0))
        return;
    dispatcher_charge(meter->of.dispatcher);
    if (!open) {
        close_stretch(meter);
        return;
    }
    meter_restart_sums(meter);
    swap_histograms(meter);
    meter->hours->opened = now;
}

void measured_hours_write(FigureWriter *writer)
{
    Meter *meter = writer->meter;
    assert(meter->hours->opened < 0);
    if (meter->hours->total == 0)
        guard_fail(meter->of.world->guard, meter->of.world->spec->measured_hours_cell.place,
                   "the measured period has no time within \"%s\": lengthen the horizon",
                   meter->of.world->spec->measured_hours_cell.text);
    MapEntries *entries = &meter->account->sorted;
    map_sorted(&meter->hours->figures, entries);
    Reading *to = writer_room(writer, (size_t)entries->count);
    for (const MapEntry *it = entries->items; it < entries->items + entries->count; it++) {
        const MergedFigure *merged = it->record;
        const Merging merging = merging_of(it->key);
        const double divisor = merging == MERGE_MEAN                          ? meter->hours->total
                               : merging == MERGE_RATIO && merged->weight > 0 ? merged->weight
                                                                              : 1;
        *to++ = (Reading){it->key, merged->sum / divisor, merging == MERGE_RATIO ? merged->weight : 1};
    }
    writer_advance(writer, to);
}
