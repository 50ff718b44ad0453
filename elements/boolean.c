#include "elements/boolean.h"

HOT void recount_name(State *state, int name, double occupied, double free)
{
    state->values[value_slot(name)] += occupied;
    state->values[free_slot(name)] += free;
    state_signal(state, name);
}

HOT void recount(State *state, int element, double occupied, double free)
{
    recount_name(state, element, occupied, free);
    const Indices groups = state->elements[element].groups;
    for (int i = 0; UNLIKELY(i < groups.count); i++)
        recount_name(state, groups.items[i], occupied, free);
}

HOT void flip(State *state, int member)
{
    state->free[member >> 6] ^= (uint64_t)1 << (member & 63);
}

HOT void make_free(State *state, int element, int member)
{
    ElementState *item = &state->items[element];
    flip(state, member);
    item->lowest = member < item->lowest ? member : item->lowest;
}

void boolean_occupy(State *state, int element, int member)
{
    state->members[member].occupied = true;
    flip(state, member);
    integral_add(&state->items[element].amount, 1, state->now);
    recount(state, element, 1, -1);
}

static SELDOM void vacate_out_of_service(State *state, int element)
{
    integral_add(&state->items[element].overdue, -1, state->now);
    recount(state, element, -1, 0);
}

void boolean_vacate(State *state, int element, int member)
{
    state->members[member].occupied = false;
    integral_add(&state->items[element].amount, -1, state->now);
    if (UNLIKELY(state->members[member].outages)) {
        vacate_out_of_service(state, element);
        return;
    }
    make_free(state, element, member);
    recount(state, element, -1, 1);
}

bool boolean_outage(State *state, int element, int member, int change)
{
    Member *it = &state->members[member];
    it->outages += change;
    if (it->outages != (change > 0))
        return false;
    integral_add(&state->items[element].absent, change, state->now);
    if (it->occupied)
        integral_add(&state->items[element].overdue, change, state->now);
    else if (change > 0)
        flip(state, member);
    else
        make_free(state, element, member);
    recount(state, element, 0, it->occupied ? 0 : -change);
    return true;
}
