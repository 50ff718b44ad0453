#include "control/timetable/compression.h"

#include <assert.h>
#include <glib.h>
#include <string.h>

/* Shifts settle in a few rounds, unless the orders on the elements contradict one another. */
enum { ROUND_LIMIT = 100 };

/* The train `to` must be shifted by at least `ticks` more than the train `from`. */
typedef struct {
    int from, to;
    double ticks;
} Headway;

typedef struct {
    Arena *arena;
    int count;
    int *numbers;    /* by train of the schedule: one more than its place in the order of entry, or 0 */
    GArray *within;  /* headways among the trains */
    GArray *between; /* headways from the last train on an element to the repetition of the first */
} HeadwayGraph;

static int compare_entries(const void *first, const void *second)
{
    const Booking *a = first, *b = second;
    return a->from != b->from ? (a->from > b->from) - (a->from < b->from) : a->train - b->train;
}

static void number_trains(HeadwayGraph *graph, const Schedule *schedule, Indices area)
{
    g_autoptr(GArray) entries = g_array_new(FALSE, FALSE, sizeof(Booking));
    EACH_INDEX (element, area)
        g_array_append_vals(entries, schedule->bookings[*element].items,
                            (unsigned)schedule->bookings[*element].count);
    g_array_sort(entries, compare_entries);
    bool *seen = ARENA_NEW(graph->arena, bool, schedule->count);
    for (unsigned i = 0; i < entries->len; i++) {
        const Booking entry = g_array_index(entries, Booking, i);
        if (!seen[entry.train] && entry.from >= schedule->from && entry.from < schedule->until)
            graph->numbers[entry.train] = ++graph->count;
        seen[entry.train] = true;
    }
}

static int compare_trains(const void *first, const void *second)
{
    const int order = ((const Booking *)first)->train - ((const Booking *)second)->train;
    return order ? order : compare_entries(first, second);
}

static void add_element(HeadwayGraph *graph, Bookings all, bool by_entry)
{
    g_autoptr(GArray) list = g_array_new(FALSE, FALSE, sizeof(Booking));
    for (int i = 0; i < all.count; i++) {
        Booking it = all.items[i];
        it.train = graph->numbers[it.train] - 1;
        if (it.train >= 0)
            g_array_append_val(list, it);
    }
    if (by_entry)
        g_array_sort(list, compare_trains);
    for (unsigned i = 0; i < list->len; i++) {
        const Booking a = g_array_index(list, Booking, i),
                      b = g_array_index(list, Booking, (i + 1) % list->len);
        const Headway headway = {a.train, b.train, (double)(a.until - b.from)};
        if (a.train != b.train || i + 1 == list->len)
            g_array_append_val(i + 1 < list->len ? graph->within : graph->between, headway);
    }
}

static int compare_headways(const void *first, const void *second)
{
    return ((const Headway *)first)->from - ((const Headway *)second)->from;
}

/* Raises each shift as far as the trains before it demand. Says whether they have settled. */
static bool settle(const HeadwayGraph *graph, double *shifts)
{
    bool changed = true;
    for (int round = 0; changed && round < ROUND_LIMIT; round++) {
        changed = false;
        for (unsigned i = 0; i < graph->within->len; i++) {
            const Headway it = g_array_index(graph->within, Headway, i);
            changed |= shifts[it.from] + it.ticks > shifts[it.to];
            shifts[it.to] = fmax(shifts[it.to], shifts[it.from] + it.ticks);
        }
    }
    return !changed;
}

static bool link_trains(HeadwayGraph *graph, const Schedule *schedule, Indices area, bool by_entry)
{
    g_array_set_size(graph->within, 0);
    g_array_set_size(graph->between, 0);
    EACH_INDEX (element, area)
        add_element(graph, schedule->bookings[*element], by_entry);
    g_array_sort(graph->within, compare_headways);
    return settle(graph, ARENA_NEW(graph->arena, double, graph->count));
}

/* The search for a repetition time that no cycle of headways contradicts. */
typedef struct {
    double period;
    double *shifts;
    /* By train: the headway that raised its shift last, or NULL; and whether that headway leads to a
     * repetition. */
    const Headway **raised_by;
    bool *repeats;
    int *walks; /* by train: one more than the train from which it was last reached, in worst_cycle */
} PeriodSearch;

/* Says whether a shift was raised. A gain of a small part of a tick is only an error of rounding. */
static bool raise_shifts(PeriodSearch *search, const GArray *headways, bool repeats)
{
    bool raised = false;
    for (unsigned i = 0; i < headways->len; i++) {
        const Headway *it = &g_array_index(headways, Headway, i);
        const double shift = search->shifts[it->from] + it->ticks - (repeats ? search->period : 0);
        if (shift - search->shifts[it->to] <= 1e-3 + 1e-14 * (fabs(shift) + search->period))
            continue;
        search->shifts[it->to] = shift;
        search->raised_by[it->to] = it;
        search->repeats[it->to] = repeats;
        raised = true;
    }
    return raised;
}

/* Trains that have raised one another in a ring need a longer period. This gives the longest that any such
 * ring needs for each repetition in it, or 0 if there is no ring. */
static double worst_cycle(PeriodSearch *search, int count)
{
    double worst = 0;
    memset(search->walks, 0, (size_t)count * sizeof(int));
    for (int start = 0; start < count; start++) {
        int train = start;
        for (; search->raised_by[train] && !search->walks[train]; train = search->raised_by[train]->from)
            search->walks[train] = start + 1;
        if (search->walks[train] != start + 1)
            continue;
        double ticks = 0, repetitions = 0;
        int at = train;
        do {
            assert(search->raised_by[at]);
            ticks += search->raised_by[at]->ticks;
            repetitions += search->repeats[at];
            at = search->raised_by[at]->from;
        } while (at != train);
        assert(repetitions > 0); /* link_trains has left no ring within one repetition that needs time. */
        worst = fmax(worst, ticks / repetitions);
    }
    return worst;
}

/* This is the method of Bellman and Ford. Whenever it meets a cycle that the period is too short for, the
 * period is raised to what that cycle needs. It ends when all shifts have settled. */
static double cycle_mean(const HeadwayGraph *graph)
{
    PeriodSearch search = {.shifts = ARENA_NEW(graph->arena, double, graph->count),
                           .raised_by = ARENA_NEW(graph->arena, const Headway *, graph->count),
                           .repeats = ARENA_NEW(graph->arena, bool, graph->count),
                           .walks = ARENA_NEW(graph->arena, int, graph->count)};
    for (bool raised = true; raised;) {
        raised = raise_shifts(&search, graph->within, false);
        raised |= raise_shifts(&search, graph->between, true);
        const double needed = worst_cycle(&search, graph->count);
        if (needed <= search.period)
            continue;
        search.period = needed;
        memset(search.shifts, 0, (size_t)graph->count * sizeof(double));
        memset((void *)search.raised_by, 0, (size_t)graph->count * sizeof(const Headway *));
    }
    return search.period;
}

Compression schedule_compress(const Schedule *schedule, Indices area)
{
    Arena *arena = arena_new();
    g_autoptr(GArray) within = g_array_new(FALSE, FALSE, sizeof(Headway));
    g_autoptr(GArray) between = g_array_new(FALSE, FALSE, sizeof(Headway));
    HeadwayGraph graph = {arena, 0, ARENA_NEW(arena, int, schedule->count), within, between};
    number_trains(&graph, schedule, area);
    if (!link_trains(&graph, schedule, area, false))
        link_trains(&graph, schedule, area, true);
    const Compression compression = {graph.count, graph.count ? cycle_mean(&graph) : 0};
    arena_free(arena);
    return compression;
}
