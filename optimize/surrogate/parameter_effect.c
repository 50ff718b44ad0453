#include "optimize/surrogate/parameter_effect.h"

#include "control/check/load.h"
#include "optimize/space/archive.h"
#include "optimize/study/study.h"

#include <glib.h>

struct EffectCache {
    const Lattice *lattice;
    Arena *arena;
    Occupations occupations;
    ElementDemand *demands;
    double *times, *costs; /* the origin's, for each occupation and each operation */
    GHashTable *known;     /* by axis and level */
};

static double size_of(const Element *element)
{
    if (element->kind == ELEMENT_BUNKER)
        return isfinite(element->capacity) ? element->capacity : NAN;
    return element->member_count;
}

static double cost_of(const Operation *operation, Scope scope)
{
    double sum = 0;
    for (int v = 0; v < operation->variant_count; v++) {
        scope.locals[LOCAL_DURATION] = occupation_mean(&operation->variants[v].duration, scope, 0);
        sum += occupation_mean(&operation->variants[v].cost, scope, 0);
    }
    return sum / operation->variant_count;
}

static void find_bearings(EffectCache *effect_cache, const ModelSpec *spec, Scope scope)
{
    const Elements *elements = &spec->elements;
    effect_cache->demands = ARENA_NEW(effect_cache->arena, ElementDemand, elements->count);
    for (int i = 0; i < effect_cache->occupations.count; i++) {
        const Occupation *occupation = &effect_cache->occupations.items[i];
        ElementDemand *demand = &effect_cache->demands[occupation->element];
        const Indices seen = demand->acquirers;
        if (!occupation->acquires || (seen.count && seen.items[seen.count - 1] == occupation->operation))
            continue;
        indices_add(effect_cache->arena, &demand->acquirers, occupation->operation);
        const double cost =
            occupation_mean(&spec->operations.items[occupation->operation].delay_cost, scope, 1);
        demand->delay_cost += (cost - demand->delay_cost) / demand->acquirers.count;
    }
    for (int i = 0; i < elements->count; i++) {
        const bool awaited =
            effect_cache->demands[i].acquirers.count || elements->items[i].kind == ELEMENT_BUNKER;
        effect_cache->demands[i].size = awaited ? size_of(&elements->items[i]) : NAN;
    }
    /* An element that lets jobs in makes nobody wait when it is short, so its delay hides its worth. */
    for (int i = 0; i < spec->arrival_count; i++) {
        const FormulaBody *when = spec->arrivals[i].when.body;
        for (int s = 0; when && s < when->change_id_count; s++) {
            if (when->change_ids[s] >= elements->count)
                continue;
            ElementDemand *demand = &effect_cache->demands[when->change_ids[s]];
            demand->admits = true;
            demand->size = elements->items[when->change_ids[s]].kind == ELEMENT_BUNKER ? demand->size : NAN;
        }
    }
}

EffectCache *effect_cache_new(const Lattice *lattice)
{
    const ModelSpec *spec = &lattice->origin->spec;
    EffectCache *effect_cache = g_new0(EffectCache, 1);
    Arena *arena = effect_cache->arena = arena_new();
    effect_cache->lattice = lattice;
    effect_cache->known = g_hash_table_new(archive_hash, g_int64_equal);
    effect_cache->occupations = occupations_of(arena, lattice->origin);
    const Scope scope = occupation_scope(arena, spec);
    find_bearings(effect_cache, spec, scope);
    const Loads loads = loads_expect(arena, lattice->origin);
    for (int i = 0; i < spec->elements.count; i++)
        effect_cache->demands[i].load = loads.elements[i].busy / loads.elements[i].availability;
    effect_cache->times = ARENA_NEW(arena, double, effect_cache->occupations.count);
    for (int i = 0; i < effect_cache->occupations.count; i++)
        effect_cache->times[i] = occupation_time(&effect_cache->occupations.items[i], spec, scope);
    effect_cache->costs = ARENA_NEW(arena, double, spec->operations.count);
    for (int i = 0; i < spec->operations.count; i++)
        effect_cache->costs[i] = cost_of(&spec->operations.items[i], scope);
    return effect_cache;
}

void effect_cache_free(EffectCache *effect_cache)
{
    if (!effect_cache)
        return;
    g_hash_table_unref(effect_cache->known);
    arena_free(effect_cache->arena);
    g_free(effect_cache);
}

static void add_effect(Arena *arena, ParameterEffect *level_effect, Effect effect)
{
    if (isfinite(effect.change) && effect.change != 0)
        *ARENA_PUSH(arena, Effect, level_effect->effects, level_effect->count) = effect;
}

static void find_effects(const EffectCache *effect_cache, const Design *design, ParameterEffect *level_effect)
{
    const ModelSpec *spec = &design->spec;
    const Scope scope = occupation_scope(design->arena, spec);
    for (int i = 0; i < spec->elements.count; i++) {
        const double change = size_of(&spec->elements.items[i]) - effect_cache->demands[i].size;
        add_effect(effect_cache->arena, level_effect, (Effect){EFFECT_SIZE, i, -1, change});
    }
    for (int i = 0; i < effect_cache->occupations.count; i++) {
        const Occupation *occupation = &effect_cache->occupations.items[i];
        const double change = occupation_time(occupation, spec, scope) - effect_cache->times[i];
        if (!isnan(effect_cache->demands[occupation->element].size))
            add_effect(effect_cache->arena, level_effect,
                       (Effect){EFFECT_TIME, occupation->element, occupation->operation, change});
    }
    for (int i = 0; i < spec->operations.count; i++) {
        const double change = cost_of(&spec->operations.items[i], scope) - effect_cache->costs[i];
        add_effect(effect_cache->arena, level_effect, (Effect){EFFECT_COST, -1, i, change});
    }
}

const ParameterEffect *effect_cache_at(EffectCache *effect_cache, int axis, int level)
{
    const gint64 key = (gint64)axis << 32 | level;
    ParameterEffect *level_effect = g_hash_table_lookup(effect_cache->known, &key);
    if (level_effect)
        return level_effect;
    level_effect = ARENA_NEW(effect_cache->arena, ParameterEffect, 1);
    g_hash_table_insert(effect_cache->known, ARENA_COPY(effect_cache->arena, gint64, &key, 1), level_effect);

    const Design *origin = effect_cache->lattice->origin;
    const Axis *moved = &effect_cache->lattice->axes[axis];
    g_autofree double *values = study_values(origin);
    values[moved->index] = axis_value(moved, level);
    Diagnostics *ignored = diagnostics_new();
    Design *design = design_bind(origin->model, values, ignored);
    diagnostics_free(ignored);
    level_effect->impossible = !design;
    if (design)
        find_effects(effect_cache, design, level_effect);
    design_free(design);
    return level_effect;
}

const ElementDemand *effect_cache_demand(const EffectCache *effect_cache, int element)
{
    return &effect_cache->demands[element];
}
