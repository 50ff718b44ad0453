#include "elements/state.h"

#include <string.h>

static int value_count(const Element *element)
{
    return element->kind == ELEMENT_MULTI ? element->symbol->value_count : 0;
}

static bool is_long(const Element *element)
{
    enum { LONG_GROUP = 64 };
    bool ascends = element->parts.count >= LONG_GROUP;
    for (int i = 1; ascends && i < element->parts.count; i++)
        ascends = element->parts.items[i - 1] < element->parts.items[i];
    return ascends;
}

static bool is_joint(const State *state, const Element *element)
{
    EACH_INDEX (part, element->parts)
        if (state->elements[*part].with.count)
            return true;
    return false;
}

void state_init(State *state, Guard *guard, const Elements *elements, int change_id_count)
{
    *state = (State){.elements = elements->items,
                     .element_count = elements->count,
                     .member_count = elements->member_count,
                     .change_id_count = change_id_count};
    state->values = GUARD_NEW(guard, double, 2 * change_id_count);
    state->items = GUARD_NEW(guard, ElementState, elements->count);
    state->members = GUARD_NEW(guard, Member, elements->member_count);
    state->touched = GUARD_NEW(guard, TouchedMember, elements->member_count);
    state->free = GUARD_NEW(guard, uint64_t, state_words(state));
    state->absent = GUARD_NEW(guard, uint64_t, state_words(state));
    state->changed = GUARD_NEW(guard, int, change_id_count);
    state->flags = GUARD_NEW(guard, uint8_t, change_id_count);
    state->stores = GUARD_NEW(guard, int, elements->count);
    for (int i = 0; i < elements->count; i++) {
        const Element *element = &elements->items[i];
        state->items[i] = (ElementState){
            .is_long = is_long(element),
            .is_group = element->kind == ELEMENT_GROUP,
            .grouped = element->groups.count > 0,
            .joint = is_joint(state, element),
            .shares = value_count(element) ? GUARD_NEW(guard, double, value_count(element)) : NULL};
        if (element->kind == ELEMENT_BUNKER || element->kind == ELEMENT_MULTI ||
            element->kind == ELEMENT_IMAGE)
            state->stores[state->store_count++] = i;
    }
}

void state_forget_interest(State *state)
{
    memset(state->flags, 0, (size_t)state->change_id_count);
}

static void reset_element(State *state, int index)
{
    const Element *element = &state->elements[index];
    const bool bunker = element->kind == ELEMENT_BUNKER;
    ElementState *item = &state->items[index];
    item->amount.level = bunker ? element->initial : 0;
    item->absent.level = item->overdue.level = 0;
    item->lowest = element->first_member;
    item->outages = item->pauses = 0;
    state->values[value_slot(index)] = element->initial;
    state->values[free_slot(index)] = bunker ? element->capacity - element->initial : element->member_count;
}

void state_reset(State *state)
{
    state->now = 0;
    state->changed_count = state->touched_count = 0;
    memset(state->values, 0, 2 * (size_t)state->change_id_count * sizeof(double));
    state_forget_interest(state);
    memset(state->members, 0, (size_t)state->member_count * sizeof(Member));
    memset(state->absent, 0, state_words(state) * sizeof(uint64_t));
    memset(state->free, 0xff, state_words(state) * sizeof(uint64_t));
    for (int i = 0; i < state->element_count; i++)
        reset_element(state, i);
    state_restart_sums(state);
}

void state_rewind(State *state)
{
    for (int i = 0; i < state->store_count; i++) {
        reset_element(state, state->stores[i]);
        state_notify(state, state->stores[i]);
    }
}

void state_restart_sums(State *state)
{
    for (int i = 0; i < state->element_count; i++) {
        ElementState *item = &state->items[i];
        integral_restart(&item->amount, state->now);
        integral_restart(&item->absent, state->now);
        integral_restart(&item->overdue, state->now);
        item->since = state->now;
        item->peak = item->taken = item->changes = 0;
        for (int value = 0; value < value_count(&state->elements[i]); value++)
            item->shares[value] = 0;
    }
}
