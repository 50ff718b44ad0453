#include "elements/track/timing.h"

#include "data/base/compiler.h"

#include <assert.h>
#include <string.h>

/* A train may be in any of a few slots, from the one that its hash gives. */
enum { SLOT_BITS = 6, SLOTS_TRIED = 4, SLOTS = (1 << SLOT_BITS) + SLOTS_TRIED - 1 };

static size_t first_slot(const Train *train)
{
    const double sum = train->length + 3 * train->top_speed + 37 * train->acceleration +
                       101 * train->braking + 0.1 * train->flying;
    uint64_t bits;
    memcpy(&bits, &sum, sizeof bits);
    return (size_t)((bits ^ bits >> 32) * 0x9e3779b97f4a7c15 >> (64 - SLOT_BITS));
}

static bool is_same_train(const Train *a, const Train *b)
{
    return a->length == b->length && a->top_speed == b->top_speed && a->acceleration == b->acceleration &&
           a->braking == b->braking && a->flying == b->flying;
}

static NOT_INLINED const Timing *time_anew(Router *router, const Layout *layout, int origin,
                                           const Route *route, const Train *train, Timing **slot)
{
    if (!*slot)
        *slot = router_alloc(router, sizeof(Timing) + (size_t)route->count * sizeof(double));
    Timing *timing = *slot;
    timing->train = *train;
    timing->running = running_over(layout, origin, route, *train, timing->cleared);
    return timing;
}

const Timing *route_timing(Router *router, const Layout *layout, int origin, const Route *route,
                           const Train *train)
{
    assert(route->timings);
    if (UNLIKELY(!route->timings->slots))
        route->timings->slots = (Timing **)router_alloc(router, SLOTS * sizeof(Timing *));
    Timing **slot = route->timings->slots + first_slot(train), **last = slot + SLOTS_TRIED - 1;
    for (; *slot; slot++) {
        if (is_same_train(&(*slot)->train, train))
            return *slot;
        if (slot == last)
            break;
    }
    return time_anew(router, layout, origin, route, train, slot);
}
