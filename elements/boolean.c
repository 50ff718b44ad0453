#include "elements/boolean.h"

#include <assert.h>

/* It finds the next free member of any element in the bits, and then the first part that does not lie before
 * that member. */
NOT_INLINED int boolean_skip_to_free_part(const State *state, int name, int at)
{
    const Indices parts = state->elements[name].parts;
    const Element *last = &state->elements[parts.items[parts.count - 1]];
    while (at < parts.count && state->values[free_slot(parts.items[at])] < 1) {
        const int member = boolean_next_free(state, state->elements[parts.items[at]].first_member,
                                             last->first_member + last->member_count);
        at++;
        for (int end = parts.count; at < end;) {
            const int middle = at + (end - at) / 2;
            const Element *part = &state->elements[parts.items[middle]];
            if (part->first_member + part->member_count <= member)
                at = middle + 1;
            else
                end = middle;
        }
    }
    return at;
}

bool boolean_outage(State *state, int element, int member, int change)
{
    assert(change == 1 || change == -1);
    assert(state->members[member].outages + change >= 0);
    Member *it = &state->members[member];
    it->outages += change;
    if (it->outages != (change > 0))
        return false;
    state->absent[member >> 6] ^= (uint64_t)1 << (member & 63);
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
