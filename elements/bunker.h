/* Bunkers. A bunker has a level, and room that is still free. A job that will put something reserves the
 * room when it starts, and raises the level when it ends. So the level, the reserved room and the free
 * room add up to the capacity, and none of them is ever negative. */
#ifndef ELEMENTS_BUNKER_H
#define ELEMENTS_BUNKER_H

#include "elements/state.h"

#include <assert.h>

/* A level counts towards the peak only once it has outlasted a tick. */
static inline void bunker_note_peak(State *state, int bunker)
{
    ElementState *item = &state->items[bunker];
    if (state->now > item->since && item->amount.level > item->peak)
        item->peak = item->amount.level;
    item->since = state->now;
}

static inline void bunker_shift(State *state, int bunker, double level, double room)
{
    assert(state->elements[bunker].kind == ELEMENT_BUNKER);
    assert(state->values[value_slot(bunker)] + level >= 0);
    assert(state->values[free_slot(bunker)] + room >= 0);
    assert(state->values[value_slot(bunker)] + level <= state->elements[bunker].capacity);
    bunker_note_peak(state, bunker);
    integral_add(&state->items[bunker].amount, level, state->now);
    state->values[value_slot(bunker)] += level;
    state->values[free_slot(bunker)] += room;
    state_notify(state, bunker);
}

static inline void bunker_take(State *state, int bunker, double amount)
{
    state->items[bunker].taken += amount;
    bunker_shift(state, bunker, -amount, amount);
}

static inline void bunker_reserve(State *state, int bunker, double amount)
{
    assert(state->values[free_slot(bunker)] >= amount);
    state->values[free_slot(bunker)] -= amount;
    if (state->flags[bunker] & (CHANGE_WATCHED | CHANGE_ROOM_SEEN))
        state_notify(state, bunker);
}

/* Into room that was reserved. */
static inline void bunker_put(State *state, int bunker, double amount)
{
    bunker_shift(state, bunker, amount, 0);
}

#endif
