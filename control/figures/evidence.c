/* Writes the evidence from which the warnings are found. It is neither printed nor stored, and a value of 0
 * is left out. figure.h says what each scope holds. */
#include "control/figures/writer.h"

static void write_series(FigureWriter *writer)
{
    const TimeSeries *series = &writer->meter->series;
    Reading *to = writer_room(writer, 2 * SERIES_SLICES);
    Tick from = 0;
    for (int slice = 0; slice < SERIES_SLICES; slice++) {
        const Figure subject = subject_at(SCOPE_SERIES, slice, 0);
        const Tick end = series->slice_ends[slice];
        const double length = (double)(end > from ? end - from : 1);
        if (series->jobs[slice] != 0)
            to = put_value(to, subject | METRIC_IN_SYSTEM_MEAN, series->jobs[slice] / length);
        if (series->stock[slice] != 0)
            to = put_value(to, subject | METRIC_LEVEL_MEAN, series->stock[slice] / length);
        from = end;
    }
    writer_advance(writer, to);
}

static void write_trend(FigureWriter *writer, FigureScope scope, int name, Metric metric, const double *sums)
{
    Reading *to = writer_room(writer, TREND_QUARTERS);
    for (int quarter = 0; quarter < TREND_QUARTERS; quarter++) {
        const double sum = sums[quarter] - (quarter ? sums[quarter - 1] : 0);
        if (sum != 0)
            to =
                put_value(to, figure_of(scope, name, quarter, metric), sum * TREND_QUARTERS / writer->period);
    }
    writer_advance(writer, to);
}

void evidence_write(FigureWriter *writer)
{
    const Meter *meter = writer->meter;
    const ModelSpec *spec = writer->spec;
    const Classifier *classifier = meter->of.classifier;
    if (meter->series.is_sliced)
        write_series(writer);
    for (int i = 0; i < spec->operations.count; i++)
        write_trend(writer, SCOPE_QUEUE_TREND, i, METRIC_QUEUE_MEAN,
                    &meter->series.queues[i * TREND_QUARTERS]);
    EACH_INDEX (bunker, spec->elements.bunkers)
        write_trend(writer, SCOPE_LEVEL_TREND, *bunker, METRIC_LEVEL_MEAN,
                    &meter->series.levels[*bunker * TREND_QUARTERS]);
    Reading *to =
        writer_room(writer, (size_t)spec->arrival_count + (size_t)classifier->controls->situation_count);
    for (int i = 0; i < spec->arrival_count; i++)
        to = put_unless_zero(to, figure_of(SCOPE_ROW, i, 0, METRIC_ARRIVED),
                             meter->of.arrivals->inlets[i].made);
    for (int i = 0; i < classifier->controls->situation_count; i++)
        to =
            put_unless_zero(to, figure_of(SCOPE_SITUATION, i, 0, METRIC_STARTED), classifier->occurrences[i]);
    writer_advance(writer, to);
}
