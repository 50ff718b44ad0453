/* The choice of a target where there are signals. A train prefers an open target, and a route that does not
 * lead it up to a lasting obstacle from which it could not turn aside later. If only passing trains are in
 * the way of such a route, it waits for them. Otherwise it takes any free block that leads towards a target.
 */
#include "operations/movement/block_search.h"

#include <string.h>

/* The first target with such a route is left in the query. */
static const Route *find_target(MoveSearch *search, const Variant *variant, Indices targets, unsigned demand)
{
    Bottleneck bottleneck = {-1, 0};
    EACH_INDEX (target, targets) {
        if (demand & DEMAND_CLEAR && search->pieces[*target].built && !block_target_is_open(search, *target))
            continue;
        const Routes *asked = move_aim(search, *target);
        if (!asked->count ||
            (passes_bottleneck(asked, bottleneck) && bottleneck.index < asked->routes->block))
            continue;
        const Route *route = block_find_route(search, variant, asked, demand);
        const bool has_one_block = asked->sole || asked->common >= asked->routes->block;
        if (!route && demand == DEMAND_FREE && !has_one_block && !search->world->spec->layout.route_variants)
            route = block_find_route_by_signal(search, variant);
        if (route)
            return route;
        if (demand & DEMAND_FREE && targets.count > 2 && block_target_is_open(search, *target))
            move_find_bottleneck(search, asked, &bottleneck);
    }
    return NULL;
}

/* How long the train will have waited, in seconds, when the first block of a route is open. */
static double wait_for_block(const MoveSearch *search, const Route *route)
{
    double nanoseconds = 0;
    for (int i = 0; i < route->block && i + 1 < route->count; i++)
        nanoseconds = fmax(nanoseconds, move_nanoseconds_waited_for(search, route->pieces[i]));
    return nanoseconds / 1e9;
}

/* A running train takes a slower way only if that is sooner. A standing one waits only for a clear gain. */
static bool pays_to_wait(MoveSearch *search, const Route *best, const Route *free)
{
    const double wait = best == free ? 0 : wait_for_block(search, best);
    return wait > 0 && wait + (search->running ? 0 : WORTH_WAITING_NANOSECONDS / 1e9) <
                           move_seconds_gained(search, best, free);
}

static const Route *choose_among_routes(MoveSearch *search, const Variant *variant, Indices targets)
{
    const bool lacks_more = move_lacks_more(search);
    const Route *route = find_target(search, variant, targets, DEMAND_FREE | DEMAND_CLEAR), *best = route;
    if (!route)
        best = find_target(search, variant, targets, DEMAND_CLEAR);
    else if (search->detours)
        best = block_find_route(search, variant, move_ask(search, &search->query), DEMAND_CLEAR);
    bool waits = route && best && pays_to_wait(search, best, route);
    if (!route) {
        route = find_target(search, variant, targets, DEMAND_FREE);
        waits = route && best && wait_for_block(search, best) > 0;
    }
    search->preferred = best ? best : route;
    if (!waits || lacks_more)
        return route;
    move_await_news(search);
    return NULL;
}

/* Whether the routes to the targets may begin with different blocks. */
static bool has_choice(MoveSearch *search, Indices targets)
{
    const Route *first = NULL;
    EACH_INDEX (target, targets) {
        const Routes *asked = move_aim(search, *target);
        if (!asked->count)
            continue;
        const Route *route = asked->routes;
        if (asked->common < route->block ||
            (first && (route->block != first->block || route->block == route->count ||
                       memcmp(route->pieces, first->pieces, (size_t)route->block * sizeof(int)) != 0)))
            return true;
        first = route;
    }
    return false;
}

const Route *block_choose(MoveSearch *search, const Variant *variant, Indices targets)
{
    if (move_is_supposed(search))
        return find_target(search, variant, targets, DEMAND_FREE);
    search->has_choice = search->reason && has_choice(search, targets);
    if (search->has_choice || move_lacks_more(search) || variant->rendezvous)
        move_begin_heeding(search);
    const Routes *asked = targets.count == 1 ? move_aim(search, *targets.items) : NULL;
    if (!asked || !asked->sole)
        return choose_among_routes(search, variant, targets);
    /* With nothing to choose from, what lies beyond the block matters only to a claim. */
    const Route *route = search->preferred = block_find_route(search, variant, asked, DEMAND_FREE);
    if (!route && search->reason && search->reason->claims)
        search->preferred = find_target(search, variant, targets, DEMAND_CLEAR);
    return route;
}
