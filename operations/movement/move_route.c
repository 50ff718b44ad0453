/* The choice of a route to one target. A train takes the fastest free route, unless that is a detour and a
 * faster route will soon be free. */
#include "operations/movement/drive.h"
#include "operations/movement/move_search.h"

#include <glib.h>

/* A train for which the ranking of routes is not exact compares this many by their full running time. */
enum { ROUTES_COMPARED = 8 };

/* With signals, routes of more than this many pieces are timed only until they have been one again for this
 * many metres. */
enum { LONG_ROUTE = 64, METRES_COMPARED = 10000 };

static Routes open_routes(const MoveSearch *search, const Routes *asked, PieceTest *test, const void *context)
{
    const Routes routes = test ? router_ask_open(search->world->railway.router, asked,
                                                 search->reach ? search->reach : INT_MAX, test, context)
                               : *asked;
    if (UNLIKELY(routes.cut_short))
        move_fail_tangled(search->world, search->move, &search->query);
    return routes;
}

static bool is_open_or_awaited(const void *context, int piece)
{
    const MoveSearch *search = context;
    if (move_may_pass(search, piece))
        return true;
    move_await_piece(search, piece);
    move_note_obstacle(search, piece);
    return false;
}

static bool is_open(const void *context, int piece)
{
    return move_may_pass(context, piece);
}

/* Narrows the query to the ends of the target that no train shuts. Returns false if that leaves none. */
static NOT_INLINED bool find_way_in(const MoveSearch *search, RouteQuery *query)
{
    const Side wanted = query->enters;
    bool may_enter[2] = {wanted != SIDE_RIGHT, wanted != SIDE_LEFT};
    for (Side side = SIDE_LEFT; side <= SIDE_RIGHT; side++) {
        if (!may_enter[side] || !move_opposer(search, query->target, side))
            continue;
        may_enter[side] = false;
        move_await_berths(search, query->target);
        query->enters = side;
        if (move_is_supposed(search) && move_ask(search, query)->count)
            move_note_obstacle(search, query->target);
    }
    query->enters = side_among(may_enter[SIDE_LEFT], may_enter[SIDE_RIGHT]);
    return may_enter[SIDE_LEFT] || may_enter[SIDE_RIGHT];
}

static bool list_has(const Hold *list, const Hold *hold)
{
    while (list && list != hold)
        list = list->next;
    return list;
}

/* When a closed piece will be open, if nobody else takes it. That is known only of a piece that a running
 * operation will free, such as one on the route of a passing train. Otherwise this is TICK_NEVER. */
static Tick opening_time(const World *world, const Piece *piece)
{
    const Member *member = &world->state.members[piece->member];
    if (!member->occupied || member->outages ||
        (world->judging.claiming && marks_have(&world->judging.claimed, piece->member)))
        return TICK_NEVER;
    const Hold *hold = world->holding.holders[piece->member];
    const Job *job = hold->job;
    if (hold->berth && (hold->beside[SIDE_LEFT] || hold->beside[SIDE_RIGHT]))
        return TICK_NEVER;
    if (job && (job->state != JOB_WORKING || job->paused))
        return TICK_NEVER;
    if (!job || list_has(job->timed, hold))
        return hold->until;
    if (job_drive(job))
        return drive_opening_time(job_drive(job), hold);
    return list_has(job->used, hold) ? job->ends : TICK_NEVER;
}

double move_nanoseconds_waited_for(const MoveSearch *search, int piece)
{
    if (move_may_pass(search, piece))
        return 0;
    const World *world = search->world;
    const Tick opens = opening_time(world, &search->pieces[piece]);
    if (opens == TICK_NEVER)
        return INFINITY;
    return round(clock_time(&world->clock, opens - search->job->rank.ready) * world->clock.unit_seconds *
                 1e9);
}

typedef struct {
    const MoveSearch *search;
    double nanoseconds;
} WaitLimit;

static bool opens_in_time(const void *context, int piece)
{
    const WaitLimit *limit = context;
    return move_nanoseconds_waited_for(limit->search, piece) < limit->nanoseconds;
}

/* Whether, for some route, the wait and the run together take clearly less time than the run over the free
 * route. The wait counts from when the job became ready, so a busy fast route cannot keep it waiting for
 * ever. */
static bool pays_to_wait(const MoveSearch *search, const Routes *asked, const Route *free)
{
    const double to_beat = free->nanoseconds - WORTH_WAITING_NANOSECONDS;
    Routes routes = *asked;
    /* No route that is left is faster than the last one found, so each round shortens the wait that could
     * pay. */
    while (routes.count && routes.routes->nanoseconds < to_beat) {
        const WaitLimit limit = {search, to_beat - routes.routes->nanoseconds};
        const double bound = routes.routes->nanoseconds;
        routes = open_routes(search, asked, opens_in_time, &limit);
        if (routes.count && routes.routes->nanoseconds == bound)
            return true;
    }
    return false;
}

static const Train *expected_train(MoveSearch *search)
{
    if (!search->has_expected)
        search->expected = move_expected_train(search->world, search->job, search->move, search->length);
    search->has_expected = true;
    return &search->expected;
}

static bool is_long(const MoveSearch *search, const Route *route)
{
    return search->signalled && route->count > LONG_ROUTE;
}

/* The running time without so many of the last pieces. */
static double seconds_over(const MoveSearch *search, const Train *train, const Route *route, int left_out)
{
    World *world = search->world;
    if (!left_out)
        return move_timing(world, search->query.origin, route, train)->running.seconds;
    Route part = *route;
    part.count -= left_out;
    return running_over(&world->spec->layout, search->query.origin, &part, *train, world->railway.cleared)
        .seconds;
}

static NOT_INLINED double seconds_gained(const MoveSearch *search, const Train *train, const Route *route,
                                         const Route *other)
{
    int alike = 0; /* pieces at the end of both */
    while (is_long(search, route) && alike < MIN(route->count, other->count) - 1 &&
           route->pieces[route->count - 1 - alike] == other->pieces[other->count - 1 - alike])
        alike++;
    for (double metres = METRES_COMPARED + search->length; alike && metres > 0; alike--)
        metres -= search->pieces[route->pieces[route->count - alike]].length;
    return seconds_over(search, train, other, alike) - seconds_over(search, train, route, alike);
}

double move_seconds_gained(MoveSearch *search, const Route *route, const Route *other)
{
    return seconds_gained(search, expected_train(search), route, other);
}

/* With signals, the choice is made again at each of them. So if there are too many routes to compare, those
 * count that part in the first block. */
static const Routes *routes_to_compare(const MoveSearch *search, const Routes *asked)
{
    Router *router = search->world->railway.router;
    const Route *first = asked->routes;
    const Routes *all = is_long(search, first) ? NULL : router_ask_more(router, asked, ROUTES_COMPARED, 0);
    return all && (all->count < ROUTES_COMPARED || !search->signalled || first->block == first->count)
               ? all
               : router_ask_more(router, asked, ROUTES_COMPARED, first->block);
}

static NOT_INLINED const Route *compare_in_full(MoveSearch *search, const Routes *asked, PieceTest *test)
{
    const Routes routes = open_routes(search, routes_to_compare(search, asked), test, search);
    const Route *fastest = routes.routes;
    Train train = *expected_train(search);
    train.flying = search->flying;
    for (int i = 1; i < routes.count; i++)
        if (seconds_gained(search, &train, &routes.routes[i], fastest) > 1e-6)
            fastest = &routes.routes[i];
    return fastest;
}

/* A short slow piece costs a train more than its length shows, since the train must brake for it and keep the
 * limit until its tail has passed. So the first of the routes that pass the test may not be the fastest. */
static const Route *fastest_in_full(MoveSearch *search, const Routes *asked, Routes passing, PieceTest *test)
{
    if (passing.sole)
        return passing.routes;
    const Train *train = expected_train(search);
    return train->acceleration > 0 || train->braking > 0 || train->length > passing.routes->slow_length
               ? compare_in_full(search, asked, test)
               : passing.routes;
}

const Route *move_fastest_route(MoveSearch *search, const Routes *asked, PieceTest *test)
{
    const Routes passing = open_routes(search, asked, test, search);
    return passing.count ? fastest_in_full(search, asked, passing, test) : NULL;
}

const Route *move_choose_route(MoveSearch *search, const Routes *asked)
{
    if (search->world->railway.tracks[search->query.target].end[SIDE_LEFT]) {
        RouteQuery query = search->query;
        if (!find_way_in(search, &query))
            return NULL;
        asked = move_ask(search, &query);
    }
    if (!asked->count)
        return NULL;
    const Routes free = move_may_pass_all(search, asked->routes, asked->routes->count - 1)
                            ? *asked
                            : open_routes(search, asked, is_open_or_awaited, search);
    if (!free.count || move_is_supposed(search))
        return free.count ? free.routes : NULL;
    if (free.routes != search->preferred && !move_lacks_more(search) &&
        pays_to_wait(search, asked, free.routes)) {
        move_await_news(search);
        return NULL;
    }
    return fastest_in_full(search, asked, free, is_open);
}
