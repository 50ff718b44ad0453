#include "control/timetable/encounter.h"

#include <glib.h>
#include <stdlib.h>

/* Of a crowd on one element, each train is held against this many of those before it. */
enum { CROWD_LIMIT = 50 };

static int compare_ticks(Tick a, Tick b)
{
    return (a > b) - (a < b);
}

static Tick pair_of(const Encounter *it)
{
    return (Tick)MIN(it->first, it->second) << 32 | MAX(it->first, it->second);
}

static int compare_times(const void *first, const void *second)
{
    const Encounter *a = first, *b = second;
    if (a->time != b->time)
        return compare_ticks(a->time, b->time);
    return a->ends != b->ends ? compare_ticks(a->ends, b->ends) : compare_ticks(pair_of(a), pair_of(b));
}

static int compare_pairs(const void *first, const void *second)
{
    const int order = compare_ticks(pair_of(first), pair_of(second));
    return order ? order : compare_times(first, second);
}

static int compare_margins(const void *first, const void *second)
{
    const int order = compare_ticks(((const Encounter *)first)->margin, ((const Encounter *)second)->margin);
    return order ? order : compare_times(first, second);
}

static void note(GArray *found, const Schedule *schedule, int element, const Booking *first,
                 const Booking *second)
{
    if (first->train == second->train ||
        schedule_has_room(&schedule->design->spec, element, first->length, second->length))
        return;
    const Encounter it = {first->train,
                          second->train,
                          element,
                          second->from,
                          second->from - first->until,
                          first->from,
                          second->until - first->from,
                          MAX(first->until, second->until)};
    g_array_append_val(found, it);
}

/* Each booking meets those that have not ended when it begins or, if there is none, the one that ended last.
 */
static void scan_element(GArray *found, const Schedule *schedule, int element)
{
    const Bookings all = schedule->bookings[element];
    const Booking *open[CROWD_LIMIT], *last = NULL;
    int count = 0;
    for (const Booking *it = all.items; it < all.items + all.count && it->from < schedule->until; it++) {
        int kept = 0;
        for (int i = 0; i < count; i++)
            if (open[i]->until > it->from)
                open[kept++] = open[i];
        for (int i = 0; it->from >= schedule->from && i < kept; i++)
            note(found, schedule, element, open[i], it);
        if (!kept && last && it->from >= schedule->from)
            note(found, schedule, element, last, it);
        count = MIN(kept, CROWD_LIMIT - 1);
        open[count++] = it;
        last = !last || it->until > last->until ? it : last;
    }
}

static void add(Arena *arena, Encounters *list, const Encounter *it)
{
    *ARENA_PUSH(arena, Encounter, list->items, list->count) = *it;
}

/* What it takes for one train to let the other go first. */
typedef struct {
    int train;
    Tick wait;
    Tick from; /* when it needs the first of the elements that it must leave to the other */
} Yielding;

/* A wait can make the train meet the other on an element where it was ahead. Then it must wait until it is
 * behind there too. The overlaps lie from `first` up to `stop`. */
static Yielding yielding_of(int train, const Encounter *first, const Encounter *stop, const Encounter *end)
{
    Yielding it = {train, 0, TICK_NEVER};
    Tick until = first->ends;
    for (const Encounter *at = first; at < stop || (at < end && at->time <= until + it.wait); at++) {
        const bool is_behind = at->second == train;
        if (is_behind ? at >= stop || at->margin >= 0 : at->margin > it.wait)
            continue;
        it.wait = MAX(it.wait, is_behind ? -at->margin : at->swap);
        it.from = MIN(it.from, is_behind ? at->time : at->begins);
        until = MAX(until, at->ends);
    }
    return it;
}

/* The train that comes later to the stretch where they overlap is the one that waits. */
static Encounter conflict_of(const Encounter *first, const Encounter *stop, const Encounter *end)
{
    const Yielding one = yielding_of(first->second, first, stop, end),
                   other = yielding_of(first->first, first, stop, end);
    const Yielding later = other.from > one.from ? other : one;
    Encounter worst = *first;
    for (const Encounter *it = first; it < stop; it++)
        worst = it->margin < worst.margin ? *it : worst;
    if (worst.second != later.train) {
        worst.first = worst.second;
        worst.second = later.train;
        worst.time = worst.begins;
    }
    worst.margin = -later.wait;
    return worst;
}

/* The items are those of two trains, in order of time. */
static void merge_pair(Arena *arena, const Encounter *items, int count, Encounters *conflicts,
                       Encounters *buffers)
{
    const Encounter *closest = items, *end = items + count;
    for (const Encounter *it = items; it < end; it++)
        closest = it->margin < closest->margin ? it : closest;
    for (const Encounter *it = items, *stop; it < end; it = stop) {
        stop = it + 1;
        if (it->margin >= 0)
            continue;
        for (Tick ends = it->ends; stop < end && stop->time <= ends; stop++)
            ends = stop->margin < 0 ? MAX(ends, stop->ends) : ends;
        const Encounter conflict = conflict_of(it, stop, end);
        add(arena, conflicts, &conflict);
    }
    if (closest->margin >= 0)
        add(arena, buffers, closest);
}

void encounters_find(const Schedule *schedule, const bool *area, Encounters *conflicts, Encounters *buffers)
{
    *conflicts = *buffers = (Encounters){0};
    g_autoptr(GArray) found = g_array_new(FALSE, FALSE, sizeof(Encounter));
    for (int element = 0; element < schedule->design->spec.elements.count; element++)
        if (area[element])
            scan_element(found, schedule, element);
    g_array_sort(found, compare_pairs);
    const Encounter *items = (const Encounter *)found->data;
    for (unsigned first = 0, end = 0; first < found->len; first = end) {
        while (end < found->len && pair_of(&items[end]) == pair_of(&items[first]))
            end++;
        merge_pair(schedule->arena, items + first, (int)(end - first), conflicts, buffers);
    }
    if (conflicts->count)
        qsort(conflicts->items, (size_t)conflicts->count, sizeof(Encounter), compare_times);
    if (buffers->count)
        qsort(buffers->items, (size_t)buffers->count, sizeof(Encounter), compare_margins);
}
