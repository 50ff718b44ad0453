#include "control/alteration.h"

#include <assert.h>
#include <string.h>

Alterations alterations_copy(Arena *arena, Alterations alterations)
{
    Alteration *items = ARENA_NEW(arena, Alteration, alterations.count);
    for (int i = 0; i < alterations.count; i++) {
        items[i] = alterations.items[i];
        items[i].text = arena_text(arena, items[i].text);
    }
    return (Alterations){alterations.count, items};
}

bool alterations_equal(Alterations a, Alterations b)
{
    bool equal = a.count == b.count;
    for (int i = 0; equal && i < a.count; i++)
        equal = a.items[i].kind == b.items[i].kind && a.items[i].index == b.items[i].index &&
                strcmp(a.items[i].text, b.items[i].text) == 0;
    return equal;
}

/* The other rows keep their hashes, and so their random numbers. */
static void drop_outages(ModelSpec *spec, Arena *arena, int element)
{
    Outage *kept = ARENA_NEW(arena, Outage, spec->outage_count);
    int count = 0;
    for (const Outage *row = spec->outages; row < spec->outages + spec->outage_count; row++) {
        Outage outage = *row;
        outage.closures = ARENA_NEW(arena, Closure, row->closure_count);
        outage.closure_count = 0;
        for (int i = 0; i < row->closure_count; i++)
            if (row->closures[i].element != element)
                outage.closures[outage.closure_count++] = row->closures[i];
        if (outage.closure_count)
            kept[count++] = outage;
    }
    spec->outages = kept;
    spec->outage_count = count;
}

static void apply(Alteration alteration, ModelSpec *spec, Loader *loader)
{
    Elements *elements = &spec->elements;
    const int index = alteration.index;
    const Cell cell = {.text = alteration.text};
    assert(alteration.kind == ALTER_PARTIES ||
           (index >= 0 && index < (alteration.kind == ALTER_JOBS ? spec->arrival_count : elements->count)));
    switch (alteration.kind) {
    case ALTER_COUNT:
        elements->items[index].given.count = formula_parse(loader, cell, FORMULA_LITERAL, 0);
        break;
    case ALTER_CAPACITY:
        elements->items[index].given.capacity = formula_parse(loader, cell, FORMULA_LITERAL, 0);
        break;
    case ALTER_HOURS:
        elements->items[index].hours = hours_read(loader, cell, elements->items[index].hours.days);
        break;
    case ALTER_OUTAGES:
        drop_outages(spec, loader->arena, index);
        break;
    case ALTER_JOBS:
        spec->arrivals[index].given.count = formula_parse(loader, cell, FORMULA_LITERAL, 0);
        break;
    case ALTER_PARTIES:
        assert(strlen(alteration.text) == (size_t)spec->arrival_count);
        spec->party_count = index;
        spec->parties = (const uint8_t *)alteration.text;
        break;
    }
}

void alterations_apply(Alterations alterations, const Model *model, ModelSpec *spec, Binder *binder)
{
    if (!alterations.count)
        return;
    Loader loader = {.arena = binder->arena,
                     .diagnostics = binder->diagnostics,
                     .names = model->names,
                     .unit_seconds = spec->clock.unit_seconds};
    spec->elements.items = ARENA_COPY(binder->arena, Element, spec->elements.items, spec->elements.count);
    spec->arrivals = ARENA_COPY(binder->arena, Arrival, spec->arrivals, spec->arrival_count);
    for (int i = 0; i < alterations.count; i++)
        apply(alterations.items[i], spec, &loader);
}
