#include "istra/report/time_series.h"

#include "istra/report/page_data.h"

#include <glib.h>
#include <gsl/gsl_sort.h>
#include <gsl/gsl_statistics.h>

enum {
    MOST_WATCHED = 9, /* queues, and as many bunkers */
    MOST_REPLICATIONS = 20,
    ENOUGH_STARTS = 2000000, /* after so many, no further replication is begun */
    POINTS = 168,
    LOOKS = 6, /* for each point */
    BINS = 20,
};

typedef struct {
    const char *name;
    int index;                                /* of the operation or the element */
    double values[POINTS][MOST_REPLICATIONS]; /* means over a point's time */
    double bin_width;
    int64_t prompt, bins[BINS + 1]; /* starts with no wait; the rest by wait, the last bin open-ended */
} WatchedSeries;

typedef struct {
    int queue_count, level_count;
    WatchedSeries queues[MOST_WATCHED], levels[MOST_WATCHED];
    double warmup;
    int64_t starts;
} SeriesRecorder;

/* Watches the names with the largest figures, and gives how many there are. */
static int choose(WatchedSeries *watches, const Model *model, const RecordDesign *stored, Space space,
                  const char *metric)
{
    const char *scope = space == SPACE_OPERATION ? "operation" : "element";
    double means[MOST_WATCHED];
    int count = 0;
    for (const RecordFigure *it = stored->figures; it < stored->figures + stored->figure_count; it++) {
        if (!(it->mean > 0) || !g_str_equal(it->metric, metric) || !g_str_equal(it->scope, scope))
            continue;
        const Symbol *symbol = names_lookup(model->names, space, it->name);
        const int place = count < MOST_WATCHED ? count : (int)gsl_stats_min_index(means, 1, MOST_WATCHED);
        if (!symbol || (place < count && means[place] >= it->mean))
            continue;
        means[place] = it->mean;
        watches[place].name = it->name;
        watches[place].index = symbol->index;
        count = MAX(count, place + 1);
    }
    return count;
}

/* A round width whose bins cover all but the rarest waits. */
static double bin_width(const RecordDesign *stored, const char *operation)
{
    const RecordFigure *usual = record_figure(stored, "operation", operation, "", "wait_p95");
    const RecordFigure *longest = record_figure(stored, "operation", operation, "", "wait_max");
    if (!longest || !(longest->mean > 0))
        return 1;
    const double width =
        (usual && usual->mean > 0 ? fmin(1.5 * usual->mean, longest->mean) : longest->mean) / BINS;
    const double power = pow(10, floor(log10(width)));
    return power * (width <= power ? 1 : width <= 2 * power ? 2 : width <= 5 * power ? 5 : 10);
}

static void note_start(void *context, const TraceEvent *start)
{
    SeriesRecorder *time_series = context;
    time_series->starts++;
    for (WatchedSeries *watch = time_series->queues; watch < time_series->queues + time_series->queue_count;
         watch++) {
        if (watch->index != start->operation || start->time < time_series->warmup)
            continue;
        const double bins = ceil((start->time - start->ready) / watch->bin_width - FORMULA_EPSILON);
        if (bins > 0)
            watch->bins[(int)fmin(bins - 1, BINS)]++;
        else
            watch->prompt++;
    }
}

static bool follow(SeriesRecorder *time_series, Run *run, Replay *replay, Trial trial, int column,
                   const Workers *workers)
{
    run_begin(run, trial);
    replay_rewind(replay);
    for (int look = 0; look < POINTS * LOOKS; look++) {
        if (workers && workers_stopped(workers))
            return false;
        replay_advance(replay, run, trial.warmup + trial.horizon * (look + 0.5) / (POINTS * LOOKS));
        for (WatchedSeries *it = time_series->queues; it < time_series->queues + time_series->queue_count;
             it++)
            it->values[look / LOOKS][column] += (double)run_queue(run, it->index) / LOOKS;
        for (WatchedSeries *it = time_series->levels; it < time_series->levels + time_series->level_count;
             it++)
            it->values[look / LOOKS][column] += run_element(run, it->index) / LOOKS;
    }
    replay_advance(replay, run, trial.warmup + trial.horizon);
    return true;
}

static json_t *hundredths(double value)
{
    return summary_number(round(100 * value) / 100);
}

/* Each point is [the 10th percentile, the mean, the 90th] over the replications. */
static json_t *watches_json(WatchedSeries *watches, int count, size_t replications)
{
    json_t *list = json_array();
    for (WatchedSeries *watch = watches; watch < watches + count; watch++) {
        json_t *points = json_array(), *bins = json_array();
        for (int point = 0; point < POINTS; point++) {
            double *values = watch->values[point];
            gsl_sort(values, 1, replications);
            json_array_append_new(
                points,
                json_pack("[ooo]",
                          hundredths(gsl_stats_quantile_from_sorted_data(values, 1, replications, 0.1)),
                          hundredths(gsl_stats_mean(values, 1, replications)),
                          hundredths(gsl_stats_quantile_from_sorted_data(values, 1, replications, 0.9))));
        }
        for (int bin = 0; bin <= BINS; bin++)
            json_array_append_new(bins, json_integer(watch->bins[bin]));
        json_array_append_new(list, json_pack("{ss so so so sI}", "name", watch->name, "points", points,
                                              "bins", bins, "binWidth", summary_number(watch->bin_width),
                                              "prompt", (json_int_t)watch->prompt));
    }
    return list;
}

json_t *time_series_json(const Design *design, Replay *replay, const RecordDesign *stored, Trial first,
                         const Workers *workers)
{
    Run *run = run_new(design);
    if (!run)
        return NULL;
    g_autofree SeriesRecorder *time_series = g_new0(SeriesRecorder, 1);
    time_series->warmup = first.warmup;
    time_series->queue_count =
        choose(time_series->queues, design->model, stored, SPACE_OPERATION, "queue_mean");
    time_series->level_count =
        choose(time_series->levels, design->model, stored, SPACE_OPERAND, "level_mean");
    for (int i = 0; i < time_series->queue_count; i++)
        time_series->queues[i].bin_width = bin_width(stored, time_series->queues[i].name);
    run_observe(run, 1u << TRACE_START, note_start, time_series);
    const int most = time_series->queue_count + time_series->level_count
                         ? MIN(stored->replication_count, MOST_REPLICATIONS)
                         : 0;
    int count = 0;
    bool whole = true;
    for (Trial trial = first; whole && count < most && time_series->starts < ENOUGH_STARTS; count++) {
        trial.replication = stored->replications[count].number - 1;
        whole = follow(time_series, run, replay, trial, count, workers);
    }
    run_free(run);
    if (!whole)
        return NULL;
    return json_pack("{si so so}", "replications", count, "queues",
                     watches_json(time_series->queues, time_series->queue_count, (size_t)count), "levels",
                     watches_json(time_series->levels, time_series->level_count, (size_t)count));
}
