#include "operations/events/outage.h"

#include "data/base/text.h"
#include "elements/boolean.h"
#include "operations/engine/emit.h"
#include "operations/engine/knock_on.h"
#include "operations/engine/pause.h"
#include "operations/movement/berth.h"

#include <assert.h>
#include <string.h>

typedef struct {
    Outage outage;
    Closure closure;
} InjectedOutage;

void outages_init(Outages *outages, World *world)
{
    const Elements *elements = &world->spec->elements;
    *outages = (Outages){.worn = GUARD_NEW(world->guard, OutageSource *, elements->member_count),
                         .running = GUARD_NEW(world->guard, uint64_t, state_words(&world->state))};
    pool_init(&outages->sources, world->guard, sizeof(OutageSource));
    pool_init(&outages->injected, world->guard, sizeof(InjectedOutage));
    outages->shifts = GUARD_NEW(world->guard, WorkingHours, elements->count);
    for (int i = 0; i < elements->count; i++)
        if (elements->items[i].hours.count)
            outages->shifts[outages->shift_count++].element = i;
}

static void switch_member(World *world, Closure closure, int element, int member, int change)
{
    if (boolean_outage(&world->state, element, member, change)) {
        EMIT(world, NULL, TRACE_OUTAGE, .element = element, .member = member, .value = change > 0);
        if (world->railway.signalled && change < 0)
            track_note_opening(world, element, BY_OUTAGE);
        if (world->state.elements[element].piece >= 0)
            state_advance(&world->state, berth_change_id(world, world->state.elements[element].piece));
    }
    if (closure.pause)
        pause_switch(world, member, closure.element, change);
}

static void switch_name(World *world, Closure closure, int change)
{
    const Element *name = &world->state.elements[closure.element];
    knock_on_book(world, closure.element);
    if (name->kind == ELEMENT_BUNKER &&
        (world->state.items[closure.element].outages += change) == (change > 0)) {
        state_notify(&world->state, closure.element);
        state_notify(&world->state, world->spec->first_service_change_id + closure.element);
        EMIT(world, NULL, TRACE_OUTAGE, .element = closure.element, .member = -1, .value = change > 0);
    }
    if (name->kind == ELEMENT_BUNKER && closure.pause)
        pause_switch_bunker(world, closure.element, change);
    EACH_INDEX (part, name->parts) {
        const Element *element = &world->state.elements[*part];
        for (int i = 0; i < element->member_count; i++)
            switch_member(world, closure, *part, element->first_member + i, change);
    }
}

static void switch_source(World *world, const OutageSource *source, int change)
{
    assert(change == 1 || change == -1);
    if (source->closure && source->member >= 0)
        switch_member(world, *source->closure, source->element, source->member, change);
    else if (source->closure)
        switch_name(world, *source->closure, change);
    for (int i = 0; !source->closure && i < source->outage->closure_count; i++)
        switch_name(world, source->outage->closures[i], change);
}

static Tick draw(World *world, const OutageSource *source, const Formula *formula)
{
    return world_span(world, NULL, stream_key(source->key, source->count), formula);
}

static void draw_runtime(World *world, OutageSource *source)
{
    const Tick runtime = draw(world, source, &source->outage->runtime);
    source->left = runtime > 0 ? runtime : 1;
    source->since = world->now;
}

static void add_source(Outages *outages, World *world, OutageSource model)
{
    const Outage *outage = model.outage;
    OutageSource *source = pool_take(&outages->sources);
    *source = model;
    if (formula_given(&outage->runtime)) {
        draw_runtime(world, source);
        source->next_worn = outages->worn[source->member];
        outages->worn[source->member] = source;
        return;
    }
    const Formula *first = formula_given(&outage->at)      ? &outage->at
                           : formula_given(&outage->every) ? &outage->every
                                                           : &outage->uptime;
    agenda_add(&world->agenda, draw(world, source, first), EVENT_OUTAGE_BEGIN, source);
}

static void add_each(Outages *outages, World *world, const Outage *outage, const Closure *closure)
{
    const Element *elements = world->state.elements;
    const uint64_t key = world->key ^ outage->hash;
    if (elements[closure->element].kind == ELEMENT_BUNKER)
        add_source(outages, world,
                   (OutageSource){outage, closure, closure->element, -1,
                                  .key = stream_key(key, text_hash(elements[closure->element].symbol->key))});
    EACH_INDEX (part, elements[closure->element].parts) {
        const uint64_t part_key = stream_key(key, text_hash(elements[*part].symbol->key));
        for (int i = 0; i < elements[*part].member_count; i++)
            add_source(outages, world,
                       (OutageSource){outage, closure, *part, elements[*part].first_member + i,
                                      .key = stream_key(part_key, (uint64_t)i)});
    }
}

static void begin_shifts(const Outages *outages, World *world)
{
    for (WorkingHours *shift = outages->shifts; shift < outages->shifts + outages->shift_count; shift++) {
        *shift = (WorkingHours){.element = shift->element};
        agenda_add(&world->agenda, 0, EVENT_SHIFT, shift);
    }
}

void outages_rewind(Outages *outages, World *world)
{
    assert(world->solo);
    pool_reset(&outages->sources);
    pool_reset(&outages->injected);
    begin_shifts(outages, world);
}

void outages_reset(Outages *outages, World *world)
{
    const ModelSpec *spec = world->spec;
    pool_reset(&outages->sources);
    pool_reset(&outages->injected);
    memset((void *)outages->worn, 0, (size_t)spec->elements.member_count * sizeof(OutageSource *));
    memset(outages->running, 0, state_words(&world->state) * sizeof(uint64_t));
    for (const Outage *outage = spec->outages; !world->solo && outage < spec->outages + spec->outage_count;
         outage++) {
        if (!outage->each)
            add_source(outages, world, (OutageSource){.outage = outage, .key = world->key ^ outage->hash});
        for (int i = 0; outage->each && i < outage->closure_count; i++)
            add_each(outages, world, outage, &outage->closures[i]);
    }
    begin_shifts(outages, world);
}

void outages_open_shifts(const Outages *outages, World *world)
{
    for (const WorkingHours *shift = outages->shifts; shift < outages->shifts + outages->shift_count; shift++)
        if (shift->closed)
            switch_name(world, (Closure){shift->element, false}, -1);
}

void outage_begin(World *world, OutageSource *source)
{
    const Outage *outage = source->outage;
    source->steps = source->last == world->now ? source->steps + 1 : 1;
    source->last = world->now;
    if (source->steps >= STEP_LIMIT)
        world_fail(world, outage->place,
                   "the tick never settles: the outage of \"%s\" comes again with no time between",
                   world->state.elements[outage->closures->element].name);
    const Tick duration = draw(world, source, &outage->duration);
    source->count++;
    switch_source(world, source, 1);
    agenda_add(&world->agenda, world->now + duration, EVENT_OUTAGE_END, source);
    if (formula_given(&outage->runtime))
        draw_runtime(world, source);
    else if (formula_given(&outage->every))
        agenda_add(&world->agenda, world->now + draw(world, source, &outage->every), EVENT_OUTAGE_BEGIN,
                   source);
    else if (formula_given(&outage->uptime))
        agenda_add(&world->agenda, world->now + duration + draw(world, source, &outage->uptime),
                   EVENT_OUTAGE_BEGIN, source);
}

void outage_end(World *world, OutageSource *source)
{
    switch_source(world, source, -1);
}

/* Idle time can only postpone a failure. So one event, at the earliest time that it could come, is enough. */
static void expect_failure(World *world, OutageSource *source)
{
    if (source->running && !source->expected)
        agenda_add(&world->agenda, source->since + source->left, EVENT_WEAR, source);
    source->expected |= source->running;
}

void outage_wear_out(World *world, OutageSource *source)
{
    source->expected = false;
    if (source->running && source->since + source->left <= world->now)
        outage_begin(world, source);
    expect_failure(world, source);
}

static NOT_INLINED void switch_wear(World *world, OutageSource *source)
{
    for (; source; source = source->next_worn) {
        source->left -= source->running ? world->now - source->since : 0;
        source->since = world->now;
        source->running = !source->running;
        expect_failure(world, source);
    }
}

/* It looks at 64 members at once. Those of other elements in the same word are reviewed a little early, which
 * does no harm. */
void outages_review_wear(Outages *outages, World *world, int element)
{
    const Element *it = &world->state.elements[element];
    for (int word = it->first_member / 64; word * 64 < it->first_member + it->member_count; word++) {
        const uint64_t running = ~(world->state.free[word] | world->state.absent[word]);
        for (uint64_t changed = running ^ outages->running[word]; changed; changed &= changed - 1)
            if (outages->worn[word * 64 + __builtin_ctzll(changed)])
                switch_wear(world, outages->worn[word * 64 + __builtin_ctzll(changed)]);
        outages->running[word] = running;
    }
}

static void book_overtime(const World *world, WorkingHours *shift)
{
    const double occupied = integral_until(&world->state.items[shift->element].amount, world->state.now);
    shift->overtime += shift->closed ? occupied - shift->mark : 0;
    shift->mark = occupied;
}

void shift_change(World *world, WorkingHours *shift)
{
    Tick next;
    const bool closed = !hours_open_at(&world->state.elements[shift->element].hours, world->now, &next);
    book_overtime(world, shift);
    if (closed != shift->closed)
        switch_name(world, (Closure){shift->element, false}, closed ? 1 : -1);
    shift->closed = closed;
    agenda_add(&world->agenda, next, EVENT_SHIFT, shift);
}

void outages_book_overtime(Outages *outages, World *world)
{
    for (int i = 0; i < outages->shift_count; i++)
        book_overtime(world, &outages->shifts[i]);
}

void outages_inject(Outages *outages, World *world, Tick time, Closure closure, double duration)
{
    InjectedOutage *injected = pool_take(&outages->injected);
    *injected = (InjectedOutage){{.closure_count = 1,
                                  .closures = &injected->closure,
                                  .duration = {.shape = SHAPE_CONSTANT, .value = duration}},
                                 closure};
    OutageSource *source = pool_take(&outages->sources);
    *source = (OutageSource){.outage = &injected->outage};
    agenda_add(&world->agenda, time, EVENT_OUTAGE_BEGIN, source);
}
