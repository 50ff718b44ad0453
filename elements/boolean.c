#include "elements/boolean.h"

#include <assert.h>

bool boolean_outage(State *state, int element, int member, int change)
{
    assert(change == 1 || change == -1);
    assert(state->members[member].outages + change >= 0);
    Member *it = &state->members[member];
    it->outages += change;
    if (it->outages != (change > 0))
        return false;
    state_touch(state, element, member);
    integral_add(&state->items[element].absent, change, state->now);
    if (it->occupied)
        integral_add(&state->items[element].overdue, change, state->now);
    else if (change > 0)
        boolean_flip(state, member);
    else
        boolean_make_free(state, element, member);
    boolean_recount_all(state, element, 0, it->occupied ? 0 : -change);
    return true;
}
