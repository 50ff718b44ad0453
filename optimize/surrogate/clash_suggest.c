/* Looks for a point whose forecast is low, by annealing on the table alone. Each axis in turn draws its next
 * mark from all of its marks, and prefers the cheap ones more and more. */
#include "data/random/stream.h"
#include "optimize/surrogate/clash_table.h"

#include <string.h>

/* One suggestion in the making. It only reads the table, so several can be made at once. */
typedef struct {
    const Clashes *clashes;
    int *marks;
    double *guesses; /* It takes the entries of all pairs to be these. */
} ClashWalk;

/* An entry is taken to be lower than its mean while it has little weight, and is blurred at random. */
static void guess_entries(const ClashWalk *walk, double doubt, uint64_t key)
{
    const Clashes *clashes = walk->clashes;
    for (guint i = 0; i < clashes->pairs->len; i++) {
        const ClashPair *pair = clashes->pairs->pdata[i];
        for (ClashEntry *entry = pair->entries; entry < pair->entries + pair->entry_count; entry++) {
            if (entry->sum == 0)
                continue;
            key = stream_key(key, 0);
            const double blur = fmin(1, CLASH_BLUR * (1 + doubt) / sqrt(1 + entry->weight));
            walk->guesses[pair->first_entry + (size_t)(entry - pair->entries)] =
                entry->sum / (entry->weight + CLASH_HOPE) * (1 + blur * (2 * stream_uniform(key) - 1));
        }
    }
}

/* `clash_cost` receives the part of the forecast that the pairs make. */
static double forecast_here(const ClashWalk *walk, double *clash_cost)
{
    const Clashes *clashes = walk->clashes;
    double own = 0;
    for (int i = 0; i < clashes->lattice->count; i++)
        own += clashes->axes[i].mark_count ? clashes->axes[i].costs[walk->marks[i]] : 0;
    *clash_cost = 0;
    for (guint i = 0; i < clashes->pairs->len; i++) {
        const ClashPair *pair = clashes->pairs->pdata[i];
        *clash_cost +=
            walk->guesses[pair->first_entry + (size_t)(clash_entry(pair, walk->marks) - pair->entries)];
    }
    return *clash_cost + own;
}

static void add_pair_costs(const ClashWalk *walk, const ClashPair *pair, int axis, int mark_count,
                           double *costs)
{
    int gap = 0, place = 0;
    const ClashKey *own = pair->keys;
    for (const ClashKey *key = pair->keys; key < pair->keys + pair->key_count; key++)
        if (key->axis == axis)
            own = key;
        else
            *(key->is_time ? &gap : &place) += key->offsets[walk->marks[key->axis]];
    gap %= pair->gap_count;
    const double *guesses = &walk->guesses[pair->first_entry + (size_t)place];
    const int wrap = own->is_time ? pair->gap_count : INT_MAX;
    for (int mark = 0; mark < mark_count; mark++) {
        const int further = gap + own->offsets[mark];
        costs[mark] += guesses[further >= wrap ? further - wrap : further];
    }
}

/* The least of cost plus Gumbel noise is a draw from Boltzmann's distribution. */
static void redraw(const ClashWalk *walk, int axis, double temperature, uint64_t key)
{
    const ClashAxis *own = &walk->clashes->axes[axis];
    double costs[CLASH_MARKS], cheapest = INFINITY, least = INFINITY;
    for (int mark = 0; mark < own->mark_count; mark++)
        costs[mark] = own->costs[mark];
    for (int i = 0; i < own->pair_count; i++)
        add_pair_costs(walk, own->pairs[i], axis, own->mark_count, costs);
    for (int mark = 0; mark < own->mark_count; mark++)
        cheapest = MIN(cheapest, costs[mark]);
    for (int mark = 0; mark < own->mark_count; mark++) {
        if (costs[mark] > cheapest + 8 * temperature)
            continue;
        const double cost =
            costs[mark] + temperature * log(stream_exponential(stream_key(key, (uint64_t)mark)));
        walk->marks[axis] = cost < least ? mark : walk->marks[axis];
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

/* The longer the suggestions fail, the less the table is believed. */
static void suggest(const Clashes *clashes, ClashSuggestion *suggestion, int failures)
{
    const int count = clashes->lattice->count;
    g_autofree int *marks = g_memdup2(clashes->marks, (size_t)count * sizeof *marks);
    double *guesses = g_new0(double, clashes->entry_count);
    const ClashWalk walk = {clashes, marks, guesses};
    uint64_t key = suggestion->key;
    guess_entries(&walk, stream_uniform(stream_key(key, 2)) * failures / CLASH_FAILURES, key);
    double clash_cost;
    const double before = forecast_here(&walk, &clash_cost), scale = fmax(clash_cost, 1e-9);
    const double heat = suggestion->boldness * scale / count;
    const int sweeps = 4 + (int)(CLASH_SWEEPS * fmin(suggestion->boldness, 1));
    for (int sweep = sweeps - 1; sweep >= 0; sweep--)
        for (int axis = 0; axis < count; axis++)
            if (clashes->axes[axis].pair_count)
                redraw(&walk, axis, heat * (1e-6 + (double)sweep / sweeps), key = stream_key(key, 1));
    suggestion->gain = (before - forecast_here(&walk, &clash_cost)) / scale;
    for (int axis = 0; axis < count; axis++) {
        suggestion->entries_read +=
            (double)sweeps * clashes->axes[axis].mark_count * clashes->axes[axis].pair_count;
        suggestion->levels[axis] = marks[axis] == clashes->marks[axis]
                                       ? clashes->context[axis]
                                       : clashes_level(clashes, axis, marks[axis]);
    }
    g_free(guesses);
}

typedef struct {
    const Clashes *clashes;
    ClashSuggestion *suggestions;
    int count, taken;
} SuggestionBatch;

static void *suggest_some(void *data)
{
    SuggestionBatch *batch = data;
    for (int i; (i = g_atomic_int_add(&batch->taken, 1)) < batch->count;)
        suggest(batch->clashes, &batch->suggestions[i], batch->clashes->failures + i);
    return NULL;
}

void clashes_suggest(Clashes *clashes, const int *home, ClashSuggestion *suggestions, int count, int threads)
{
    const size_t size = (size_t)clashes->lattice->count * sizeof *home;
    if (!clashes_in_context(clashes, home))
        forget(clashes);
    clashes->failures = memcmp(home, clashes->context, size) ? 0 : clashes->failures + 1;
    memcpy(clashes->context, home, size);
    clashes_stand(clashes, home);
    SuggestionBatch batch = {clashes, suggestions, count, 0};
    g_autoptr(GPtrArray) others = g_ptr_array_new();
    for (GThread *thread; (int)others->len + 1 < MIN(count, threads) &&
                          (thread = g_thread_try_new("istra", suggest_some, &batch, NULL));)
        g_ptr_array_add(others, thread);
    suggest_some(&batch);
    for (guint i = 0; i < others->len; i++)
        g_thread_join(others->pdata[i]);
    clashes->failures += count - 1;
}
