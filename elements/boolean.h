/* Boolean elements. Each has members, and a member can be occupied, out of service, both or neither. It is
 * free only if it is neither. The bit of each member, the counts that formulas read of its element and
 * groups, and the sums for the figures always change together, through the functions here. */
#ifndef ELEMENTS_BOOLEAN_H
#define ELEMENTS_BOOLEAN_H

#include "elements/state.h"

#include <assert.h>

static inline bool boolean_is_free(const State *state, int member)
{
    assert(member >= 0 && member < state->member_count);
    return state->free[member >> 6] >> (member & 63) & 1;
}

/* Gives the first free member from `member` on. If there is none below `limit`, the result is `limit` or
 * more. */
HOT int boolean_next_free(const State *state, int member, int limit)
{
    for (; member < limit; member = (member | 63) + 1) {
        const uint64_t word = state->free[member >> 6] >> (member & 63);
        if (word)
            return member + __builtin_ctzll(word);
    }
    return limit;
}

/* The first free member of an element that is known to have one. */
HOT int boolean_first_free(State *state, int element)
{
    assert(state->elements[element].kind == ELEMENT_BOOLEAN);
    assert(state->values[free_slot(element)] >= 1);
    unsigned member = (unsigned)state->items[element].lowest;
    uint64_t word;
    while (UNLIKELY(!(word = state->free[member >> 6] >> (member & 63))))
        member = (member | 63) + 1;
    return state->items[element].lowest = (int)member + __builtin_ctzll(word);
}

/* Gives the place of the first part of a name, from `at` on, that has a free member. If there is none, the
 * result is the number of its parts. */
int boolean_skip_to_free_part(const State *state, int name, int at);

HOT int boolean_next_free_part(const State *state, int name, int at)
{
    const Indices parts = state->elements[name].parts;
    if (UNLIKELY(state->items[name].is_long))
        return boolean_skip_to_free_part(state, name, at);
    while (at < parts.count && state->values[free_slot(parts.items[at])] < 1)
        at++;
    return at;
}

HOT void boolean_flip(State *state, int member)
{
    state->free[member >> 6] ^= (uint64_t)1 << (member & 63);
}

HOT void boolean_make_free(State *state, int element, int member)
{
    assert(!boolean_is_free(state, member));
    assert(!state->members[member].occupied && !state->members[member].outages);
    ElementState *item = &state->items[element];
    boolean_flip(state, member);
    item->lowest = member < item->lowest ? member : item->lowest;
}

/* Changes what formulas read of an element or a group. */
HOT void boolean_recount(State *state, int name, double occupied, double free)
{
    assert(state->values[value_slot(name)] + occupied >= 0);
    assert(state->values[free_slot(name)] + free >= 0);
    double *values = &state->values[2 * (ptrdiff_t)name];
    values[0] += occupied;
    values[1] += free;
    if (free >= 0 || UNLIKELY(state->flags[name] & CHANGE_FOLLOWED))
        state_notify(state, name);
}

HOT void boolean_recount_all(State *state, int element, double occupied, double free)
{
    boolean_recount(state, element, occupied, free);
    if (state->items[element].grouped)
        EACH_INDEX (group, state->elements[element].groups)
            boolean_recount(state, *group, occupied, free);
}

HOT void boolean_occupy(State *state, int element, int member)
{
    assert(boolean_is_free(state, member) && !state->members[member].occupied);
    assert(member >= state->elements[element].first_member);
    assert(member < state->elements[element].first_member + state->elements[element].member_count);
    state->members[member].occupied = true;
    state_touch(state, element, member);
    boolean_flip(state, member);
    integral_add(&state->items[element].amount, 1, state->now);
    boolean_recount_all(state, element, 1, -1);
}

HOT void boolean_vacate(State *state, int element, int member)
{
    assert(state->members[member].occupied && !boolean_is_free(state, member));
    state->members[member].occupied = false;
    state_touch(state, element, member);
    integral_add(&state->items[element].amount, -1, state->now);
    if (UNLIKELY(state->members[member].outages)) {
        integral_add(&state->items[element].overdue, -1, state->now);
        boolean_recount_all(state, element, -1, 0);
        return;
    }
    boolean_make_free(state, element, member);
    boolean_recount_all(state, element, -1, 1);
}

/* One more outage of the member begins (1) or ends (-1). True if that takes it out of, or into, service. */
bool boolean_outage(State *state, int element, int member, int change);

#endif
