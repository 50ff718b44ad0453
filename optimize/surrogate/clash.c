#include "data/random/stream.h"
#include "optimize/surrogate/clash_table.h"

Clashes *clashes_new(Archive *archive, const bool *wanted, Figure aim)
{
    const Lattice *lattice = archive->lattice;
    Arena *arena = arena_new();
    const Parties parties = parties_of(arena, lattice, wanted);
    Clashes *clashes = ARENA_NEW(arena, Clashes, 1);
    *clashes = (Clashes){.lattice = lattice,
                         .arena = arena,
                         .aim = aim,
                         .parties = parties,
                         .context = ARENA_COPY(arena, int, lattice->start, lattice->count),
                         .axes = ARENA_NEW(arena, ClashAxis, lattice->count),
                         .by_parties = ARENA_NEW(arena, ClashPair *, parties.count * parties.count),
                         .pairs = g_ptr_array_new(),
                         .least_cost = INFINITY,
                         .marks = ARENA_NEW(arena, int, lattice->count)};
    bool usable = false;
    for (const Party *party = parties.items; party < parties.items + parties.count; party++)
        EACH_INDEX (axis, party->axes) {
            usable = true;
            clashes->axes[*axis].mark_count = MIN(lattice->axes[*axis].top + 1, CLASH_MARKS);
            clashes->axes[*axis].costs = ARENA_NEW(arena, double, clashes->axes[*axis].mark_count);
        }
    for (guint i = 0; i < archive->columns->len; i++)
        usable &= figure_parts(g_array_index(archive->columns, Figure, i)).scope != SCOPE_KNOCK_ON;
    if (usable)
        archive->observed = (Alterations){1, &clashes->parties.alteration};
    else
        g_clear_pointer(&clashes, clashes_free);
    return clashes;
}

void clashes_free(Clashes *clashes)
{
    if (!clashes)
        return;
    g_ptr_array_unref(clashes->pairs);
    arena_free(clashes->arena);
}

static double levels_in_mark(const Clashes *clashes, int axis)
{
    return (clashes->lattice->axes[axis].top + 1.0) / clashes->axes[axis].mark_count;
}

int clashes_level(const Clashes *clashes, int axis, int mark)
{
    return (int)((mark + 0.5) * levels_in_mark(clashes, axis));
}

void clashes_stand(const Clashes *clashes, const int *levels)
{
    for (int i = 0; i < clashes->lattice->count; i++)
        clashes->marks[i] =
            clashes->axes[i].mark_count ? (int)((levels[i] + 0.5) / levels_in_mark(clashes, i)) : 0;
}

bool clashes_in_context(const Clashes *clashes, const int *levels)
{
    for (int i = 0; i < clashes->lattice->count; i++)
        if (!clashes->axes[i].mark_count && levels[i] != clashes->context[i])
            return false;
    return true;
}

ClashEntry *clash_entry(const ClashPair *pair, const int *marks)
{
    int gap = 0, place = 0;
    for (const ClashKey *key = pair->keys; key < pair->keys + pair->key_count; key++)
        *(key->is_time ? &gap : &place) += key->offsets[marks[key->axis]];
    return &pair->entries[place + gap % pair->gap_count];
}

/* By how much one mark of the axis makes the first party later than the second. */
static double shift_of(const Clashes *clashes, const ClashPair *pair, int axis)
{
    double shift = 0;
    for (int side = 0; side < 2 && !clashes->lattice->axes[axis].choices; side++)
        for (int i = 0; i < pair->parties[side]->axes.count; i++)
            shift += pair->parties[side]->axes.items[i] == axis
                         ? (1 - 2 * side) * pair->parties[side]->shifts[i]
                         : 0;
    return shift * levels_in_mark(clashes, axis);
}

/* Gaps are counted in the finest shift. They wrap round at the shorter period if that divides the longer. */
static void measure_gaps(const Clashes *clashes, ClashPair *pair)
{
    double finest = INFINITY, span = 0;
    for (ClashKey *key = pair->keys; key < pair->keys + pair->key_count; key++) {
        const double shift = fabs(shift_of(clashes, pair, key->axis));
        key->is_time = shift > 0;
        finest = key->is_time ? fmin(finest, shift) : finest;
        span += shift * (clashes->axes[key->axis].mark_count - 1);
    }
    const double first = pair->parties[0]->period, second = pair->parties[1]->period;
    const double period = fmin(first, second);
    const bool wraps = period > 0 && period <= span && fabs(remainder(fmax(first, second), period)) < 1e-6;
    span = wraps ? period : span + finest;
    pair->gap_count = isfinite(finest) ? (int)CLAMP(round(span / finest), 1, 2 * CLASH_MARKS) : 1;
    for (ClashKey *key = pair->keys; key < pair->keys + pair->key_count; key++)
        for (int mark = 0; key->is_time && mark < clashes->axes[key->axis].mark_count; mark++) {
            const double gap = round(mark * shift_of(clashes, pair, key->axis) * pair->gap_count / span);
            key->offsets[mark] = (int)(gap - pair->gap_count * floor(gap / pair->gap_count));
        }
}

static void add_keys(Clashes *clashes, ClashPair *pair, const Party *party)
{
    EACH_INDEX (axis, party->axes) {
        ClashAxis *own = &clashes->axes[*axis];
        if (own->pair_count && own->pairs[own->pair_count - 1] == pair)
            continue;
        *ARENA_PUSH(clashes->arena, ClashPair *, own->pairs, own->pair_count) = pair;
        *ARENA_PUSH(clashes->arena, ClashKey, pair->keys, pair->key_count) =
            (ClashKey){.axis = *axis, .offsets = ARENA_NEW(clashes->arena, int, own->mark_count)};
    }
}

/* NULL if no parameter bears on the two, or if the table is full. */
static ClashPair *pair_of(Clashes *clashes, int first, int second)
{
    const Party *all = clashes->parties.items;
    ClashPair **place =
        &clashes->by_parties[MAX(first, second) * clashes->parties.count + MIN(first, second)];
    if (*place || all[first].axes.count + all[second].axes.count == 0 || clashes->pairs->len == CLASH_PAIRS)
        return *place;
    ClashPair *pair = *place = ARENA_NEW(clashes->arena, ClashPair, 1);
    *pair = (ClashPair){.parties = {&all[first], &all[second]}};
    add_keys(clashes, pair, &all[first]);
    add_keys(clashes, pair, &all[second]);
    measure_gaps(clashes, pair);
    pair->entry_count = pair->gap_count;
    for (ClashKey *key = pair->keys; key < pair->keys + pair->key_count; key++) {
        const int marks = clashes->axes[key->axis].mark_count;
        if (key->is_time || pair->entry_count * marks > CLASH_ENTRIES)
            continue;
        for (int mark = 0; mark < marks; mark++)
            key->offsets[mark] = mark * pair->entry_count;
        pair->entry_count *= marks;
    }
    pair->entries = ARENA_NEW(clashes->arena, ClashEntry, pair->entry_count);
    pair->first_entry = clashes->entry_count;
    clashes->entry_count += (size_t)pair->entry_count;
    g_ptr_array_add(clashes->pairs, pair);
    return pair;
}

static double total_of(const Outcome *outcome, Metric metric)
{
    const double value = outcome_value(outcome, figure_of(SCOPE_MODEL, 0, 0, metric));
    return isnan(value) ? 0 : value;
}

/* The error of the forecast is shared equally among the marks that made it: this is Kaczmarz's method. */
static void fit_own_costs(Clashes *clashes, const ClashSample *sample)
{
    int count = 1;
    double error = sample->cost - clashes->common_cost;
    for (int i = 0; i < clashes->lattice->count; i++)
        if (clashes->axes[i].mark_count) {
            error -= clashes->axes[i].costs[sample->marks[i]];
            count++;
        }
    clashes->common_cost += error / count;
    for (int i = 0; i < clashes->lattice->count; i++)
        if (clashes->axes[i].mark_count)
            clashes->axes[i].costs[sample->marks[i]] += error / count;
}

/* Each new sample comes with a few of the earlier ones, so that the fit does not forget them. */
static void learn_own_costs(Clashes *clashes, double cost)
{
    if (clashes->sample_count == 0)
        clashes->common_cost = cost;
    const ClashSample sample = {ARENA_COPY(clashes->arena, int, clashes->marks, clashes->lattice->count),
                                cost};
    *ARENA_PUSH(clashes->arena, ClashSample, clashes->samples, clashes->sample_count) = sample;
    const uint64_t count = (uint64_t)clashes->sample_count;
    for (uint64_t i = 0; i < CLASH_REHEARSALS; i++)
        fit_own_costs(clashes, &clashes->samples[stream_key(count, i) % count]);
    fit_own_costs(clashes, &sample);
}

void clashes_learn(Clashes *clashes, const int *levels, const Outcome *outcome)
{
    if (!clashes_in_context(clashes, levels))
        return;
    const bool whole = clashes->aim == figure_of(SCOPE_MODEL, 0, 0, METRIC_OBJECTIVE);
    const bool in_money = whole || clashes->aim == figure_of(SCOPE_MODEL, 0, 0, METRIC_DELAY_COST);
    /* Lateness is taken to follow from delay, minute for minute. */
    const double late = whole ? total_of(outcome, METRIC_LATE_COST) : 0,
                 delay = total_of(outcome, METRIC_DELAY);
    const double per_delay = !in_money ? 1 : delay > 0 ? late / delay : 0;
    double cost = 0;
    for (const Reading *it = outcome->readings; it < outcome->readings + outcome->count; it++) {
        const FigureParts parts = figure_parts(it->figure);
        ClashPair *pair = parts.scope == SCOPE_KNOCK_ON ? pair_of(clashes, parts.name, parts.detail) : NULL;
        if (!pair)
            continue;
        const double rate =
            parts.metric == METRIC_DELAY ? per_delay : in_money && parts.metric == METRIC_DELAY_COST;
        pair->seen += rate * it->value;
        cost += rate * it->value;
    }
    clashes_stand(clashes, levels);
    if (whole)
        learn_own_costs(clashes, total_of(outcome, METRIC_WORK_COST));
    /* In a bad design trains are thrown out of their plan by third trains, so it says less of each pair. */
    clashes->least_cost = fmin(clashes->least_cost, cost);
    const double weight = cost > 0 ? fmax(clashes->least_cost / cost, CLASH_LEAST_WEIGHT) : 1;
    for (guint i = 0; i < clashes->pairs->len; i++) {
        ClashPair *pair = clashes->pairs->pdata[i];
        ClashEntry *entry = clash_entry(pair, clashes->marks);
        entry->sum += weight * pair->seen;
        entry->weight += weight;
        pair->seen = 0;
    }
}

static double mean_at(const Clashes *clashes, const ClashPair *pair)
{
    const ClashEntry *entry = clash_entry(pair, clashes->marks);
    return entry->weight > 0 ? entry->sum / entry->weight : 0;
}

const char *clashes_cause(const Clashes *clashes, Arena *arena, const int *from, const int *to)
{
    double *before = g_new(double, clashes->pairs->len);
    clashes_stand(clashes, from);
    for (guint i = 0; i < clashes->pairs->len; i++)
        before[i] = mean_at(clashes, clashes->pairs->pdata[i]);
    clashes_stand(clashes, to);
    const ClashPair *worst = NULL;
    double most = 0;
    for (guint i = 0; i < clashes->pairs->len; i++) {
        const double relief = before[i] - mean_at(clashes, clashes->pairs->pdata[i]);
        worst = relief > most ? clashes->pairs->pdata[i] : worst;
        most = fmax(most, relief);
    }
    g_free(before);
    if (!worst)
        return "";
    const char *first = worst->parties[0]->name, *second = worst->parties[1]->name;
    return first == second ? arena_printf(arena, "the trains of %s were in each other's way", first)
                           : arena_printf(arena, "%s and %s were in each other's way", first, second);
}
