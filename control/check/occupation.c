#include "control/check/occupation.h"

#include "control/check/journey.h"

#include <glib.h>

/* A few draws are enough, because only the operations that the jobs reach matter, and not their shares. */
enum { EFFORT = 64 };

typedef struct {
    Arena *arena;
    Occupations found;
    GHashTable *held; /* the pairs of operation and element that have been noted as held */
} OccupationFinder;

static void note(OccupationFinder *finder, int element, const Operation *operation, int variant,
                 bool acquires)
{
    *ARENA_PUSH(finder->arena, Occupation, finder->found.items, finder->found.count) =
        (Occupation){element, operation->index, variant, acquires, 1.0 / operation->variant_count};
}

static void note_acquired(OccupationFinder *finder, const Elements *elements, const Operation *operation,
                          int index)
{
    const Variant *variant = &operation->variants[index];
    for (int i = 0; i < variant->need_count; i++)
        note(finder, variant->needs[i].element, operation, index, true);
    const int target =
        variant_moves_train(variant) && !variant->move->to.here ? variant->move->to.place.element : -1;
    if (target >= 0 && elements->items[target].kind != ELEMENT_BOUNDARY)
        note(finder, target, operation, index, true);
}

/* A train that stands on the element leaves it by a variant that moves. */
static void note_held(OccupationFinder *finder, const Operation *operation, int element, bool standing)
{
    const gint64 pair = (gint64)operation->index * MODEL_SIZE_LIMIT + element;
    if (element < 0 || g_hash_table_contains(finder->held, &pair))
        return;
    g_hash_table_add(finder->held, g_memdup2(&pair, sizeof pair));
    for (int v = 0; v < operation->variant_count; v++)
        if (!standing || !variant_moves_train(&operation->variants[v]))
            note(finder, element, operation, v, false);
}

static void note_reach(void *finder, const Visit *visit)
{
    for (int i = 0; i < visit->cohort->holding_count; i++)
        note_held(finder, visit->operation, visit->cohort->holdings[i].element, false);
    note_held(finder, visit->operation, visit->cohort->track_name, true);
}

Occupations occupations_of(Arena *arena, const Design *design)
{
    const ModelSpec *spec = &design->spec;
    g_autoptr(GHashTable) held = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    OccupationFinder finder = {.arena = arena, .held = held};
    for (const Operation *it = spec->operations.items; it < spec->operations.items + spec->operations.count;
         it++)
        for (int v = 0; v < it->variant_count; v++)
            note_acquired(&finder, &spec->elements, it, v);
    Journeys *journeys =
        journeys_new(design, EFFORT, (JourneyObserver){.reach = note_reach, .context = &finder});
    for (int row = 0; row < spec->arrival_count; row++)
        journeys_add(journeys, row, 1);
    journeys_follow(journeys);
    journeys_free(journeys);
    return finder.found;
}

double occupation_mean(const Formula *formula, Scope scope, double otherwise)
{
    if (!formula_given(formula))
        return otherwise;
    const double mean = formula_mean(formula, &scope);
    return scope.fault || !isfinite(mean) ? otherwise : mean;
}

static void average_in(double *means, int *counts, const Assignment *assignments, int count, Scope scope)
{
    for (int i = 0; i < count; i++) {
        const int attribute = assignments[i].attribute;
        const double value = occupation_mean(&assignments[i].value, scope, means[attribute]);
        means[attribute] += (value - means[attribute]) / ++counts[attribute];
    }
}

Scope occupation_scope(Arena *arena, const ModelSpec *spec)
{
    double *means = ARENA_NEW(arena, double, spec->attribute_count);
    int *counts = ARENA_NEW(arena, int, spec->attribute_count);
    const Scope scope = {.state = ARENA_NEW(arena, double, 2 * spec->change_id_count), .attributes = means};
    for (int i = 0; i < spec->arrival_count; i++)
        average_in(means, counts, spec->arrivals[i].attributes, spec->arrivals[i].attribute_count, scope);
    for (int i = 0; i < spec->operations.count; i++)
        average_in(means, counts, spec->operations.items[i].sets, spec->operations.items[i].set_count, scope);
    return scope;
}

double occupation_time(const Occupation *occupation, const ModelSpec *spec, Scope scope)
{
    const Variant *variant = &spec->operations.items[occupation->operation].variants[occupation->variant];
    const double duration = fmax(0, occupation_mean(&variant->duration, scope, 0));
    for (int i = 0; occupation->acquires && i < variant->need_count; i++) {
        const Need *need = &variant->needs[i];
        if (need->element == occupation->element)
            return occupation->share * occupation_mean(&need->amount, scope, 1) *
                   fmax(0, occupation_mean(&need->span, scope, duration));
    }
    return occupation->share * duration;
}
