#include "operations/engine/completion.h"

#include "operations/engine/follow_plan.h"
#include "operations/engine/job.h"
#include "operations/engine/transfer.h"
#include "operations/model/named_items.h"

#include <glib.h>

static Arena *arena_of(World *world)
{
    return world->completions.arena = world->completions.arena ? world->completions.arena : arena_new();
}

static const Variant *with_names(World *world, const Job *job, const Variant *variant, bool strict)
{
    const ModelSpec *spec = world->spec;
    int *elements = g_newa(int, variant->named_count);
    uint64_t key = (uintptr_t)variant;
    for (int i = 0; i < variant->named_count; i++) {
        const NamedItem *item = &variant->named[i];
        const int element = reference_element(world, &item->reference, job);
        elements[i] = named_item_fits(&spec->elements, item, element) ? element : -1;
        if (strict && elements[i] < 0 && job->attributes[item->reference.attribute] != 0)
            reference_fail(world, &item->reference, job, named_item_noun(item));
        key = stream_key(stream_key(key, 0), (uint64_t)elements[i] + 1);
    }
    const Variant **known = map_obtain(&world->completions.variants, key);
    if (!*known)
        *known = variant_complete(arena_of(world), spec, variant, elements);
    return *known;
}

static const Variant *with_via(World *world, const Variant *variant, Indices via)
{
    const uint64_t key = indices_key(stream_key((uintptr_t)variant, 1), via);
    const Variant **known = map_obtain(&world->completions.variants, key);
    if (!*known) {
        Arena *arena = arena_of(world);
        Variant *copy = ARENA_COPY(arena, Variant, variant, 1);
        copy->move = ARENA_COPY(arena, Move, variant->move, 1);
        copy->move->via = (Indices){via.count, ARENA_COPY(arena, int, via.items, via.count)};
        *known = copy;
    }
    return *known;
}

const Variant *completion_find(World *world, const Job *job, const Variant *variant, bool strict)
{
    const Indices via = world->plan && variant->move ? plan_via(world, job, variant) : (Indices){0};
    if (variant->named_count)
        variant = with_names(world, job, variant, strict);
    return via.count ? with_via(world, variant, via) : variant;
}
