/* Boolean elements: members that are free, occupied or out of service. */
#ifndef ELEMENTS_BOOLEAN_H
#define ELEMENTS_BOOLEAN_H

#include "elements/state.h"

static inline bool boolean_is_free(const State *state, int member)
{
    return state->free[member >> 6] >> (member & 63) & 1;
}

/* The first free member from `member` on; one past the element's own if it has none there. */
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
    return state->items[element].lowest = boolean_next_free(state, state->items[element].lowest, INT32_MAX);
}

void boolean_occupy(State *state, int element, int member);
void boolean_vacate(State *state, int element, int member);

/* One more outage of the member begins (1) or ends (-1). Says whether that takes it out of, or into, service.
 */
bool boolean_outage(State *state, int element, int member, int change);

#endif
