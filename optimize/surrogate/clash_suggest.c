/* Looks for a point whose forecast is low, by annealing on the table alone. Each axis in turn draws its next
 * mark from all of its marks, and prefers the cheap ones more and more. */
#include "data/random/stream.h"
#include "optimize/surrogate/clash_table.h"

#include <string.h>

/* An entry is taken to be lower than its mean while it has little weight, and is blurred at random. */
static void guess_entries(const Clashes *clashes, double doubt, uint64_t key)
{
    for (guint i = 0; i < clashes->pairs->len; i++) {
        const ClashPair *pair = clashes->pairs->pdata[i];
        for (ClashEntry *entry = pair->entries; entry < pair->entries + pair->entry_count; entry++) {
            if (entry->sum == 0)
                continue;
            key = stream_key(key, 0);
            const double blur = fmin(1, CLASH_BLUR * (1 + doubt) / sqrt(1 + entry->weight));
            entry->guess =
                entry->sum / (entry->weight + CLASH_HOPE) * (1 + blur * (2 * stream_uniform(key) - 1));
        }
    }
}

/* `clash_cost` receives the part of the forecast that the pairs make. */
static double forecast_here(const Clashes *clashes, double *clash_cost)
{
    double own = 0;
    for (int i = 0; i < clashes->lattice->count; i++)
        own += clashes->axes[i].mark_count ? clashes->axes[i].costs[clashes->marks[i]] : 0;
    *clash_cost = 0;
    for (guint i = 0; i < clashes->pairs->len; i++)
        *clash_cost += clash_entry(clashes->pairs->pdata[i], clashes->marks)->guess;
    return *clash_cost + own;
}

static void add_pair_costs(const ClashPair *pair, const int *marks, int axis, int mark_count, double *costs)
{
    int gap = 0, place = 0;
    const ClashKey *own = pair->keys;
    for (const ClashKey *key = pair->keys; key < pair->keys + pair->key_count; key++)
        if (key->axis == axis)
            own = key;
        else
            *(key->is_time ? &gap : &place) += key->offsets[marks[key->axis]];
    gap %= pair->gap_count;
    for (int mark = 0; mark < mark_count; mark++) {
        const int further = gap + own->offsets[mark];
        costs[mark] += pair->entries[place + further -
                                     (own->is_time && further >= pair->gap_count ? pair->gap_count : 0)]
                           .guess;
    }
}

/* The least of cost plus Gumbel noise is a draw from Boltzmann's distribution. */
static void redraw(const Clashes *clashes, int axis, double temperature, uint64_t key)
{
    const ClashAxis *own = &clashes->axes[axis];
    double costs[CLASH_MARKS], cheapest = INFINITY, least = INFINITY;
    for (int mark = 0; mark < own->mark_count; mark++)
        costs[mark] = own->costs[mark];
    for (int i = 0; i < own->pair_count; i++)
        add_pair_costs(own->pairs[i], clashes->marks, axis, own->mark_count, costs);
    for (int mark = 0; mark < own->mark_count; mark++)
        cheapest = MIN(cheapest, costs[mark]);
    for (int mark = 0; mark < own->mark_count; mark++) {
        if (costs[mark] > cheapest + 8 * temperature)
            continue;
        const double cost =
            costs[mark] + temperature * log(stream_exponential(stream_key(key, (uint64_t)mark)));
        clashes->marks[axis] = cost < least ? mark : clashes->marks[axis];
        least = MIN(least, cost);
    }
}

/* What was learnt with other sizes of the elements is kept only as a hint. */
static void forget(Clashes *clashes)
{
    clashes->least_cost = INFINITY;
    for (guint i = 0; i < clashes->pairs->len; i++) {
        const ClashPair *pair = clashes->pairs->pdata[i];
        for (ClashEntry *entry = pair->entries; entry < pair->entries + pair->entry_count; entry++) {
            const double kept = entry->weight > CLASH_HOPE ? CLASH_HOPE / entry->weight : 1;
            entry->sum *= kept;
            entry->weight *= kept;
        }
    }
}

ClashSuggestion clashes_suggest(Clashes *clashes, int *levels, double boldness, uint64_t key)
{
    const int count = clashes->lattice->count;
    if (!clashes_in_context(clashes, levels))
        forget(clashes);
    /* The longer the suggestions fail, the less the table is believed. */
    clashes->failures =
        memcmp(levels, clashes->context, (size_t)count * sizeof *levels) ? 0 : clashes->failures + 1;
    memcpy(clashes->context, levels, (size_t)count * sizeof *levels);
    guess_entries(clashes, stream_uniform(stream_key(key, 2)) * clashes->failures / CLASH_FAILURES, key);
    clashes_stand(clashes, levels);
    g_autofree int *home = g_memdup2(clashes->marks, (size_t)count * sizeof *home);
    double clash_cost;
    const double before = forecast_here(clashes, &clash_cost), scale = fmax(clash_cost, 1e-9);
    const double heat = boldness * scale / count;
    const int sweeps = 4 + (int)(CLASH_SWEEPS * fmin(boldness, 1));
    for (int sweep = sweeps - 1; sweep >= 0; sweep--)
        for (int axis = 0; axis < count; axis++)
            if (clashes->axes[axis].pair_count)
                redraw(clashes, axis, heat * (1e-6 + (double)sweep / sweeps), key = stream_key(key, 1));
    ClashSuggestion suggestion = {(before - forecast_here(clashes, &clash_cost)) / scale, 0};
    for (int axis = 0; axis < count; axis++) {
        suggestion.entries_read +=
            (double)sweeps * clashes->axes[axis].mark_count * clashes->axes[axis].pair_count;
        if (clashes->marks[axis] != home[axis])
            levels[axis] = clashes_level(clashes, axis, clashes->marks[axis]);
    }
    return suggestion;
}
