#include "elements/track/route.h"

#include <assert.h>
#include <glib.h>
#include <stdint.h>
#include <string.h>

#include "data/base/compiler.h"
#include "elements/track/route_search.h"

/* The router is full when its answers take both this much, and this much for each piece of the layout. */
enum { FULL_BYTES = 32 << 20, FULL_BYTES_A_PIECE = 64 << 10 };

/* One search and its result. A search that avoids pieces follows an earlier one, whose routes passed them. */
typedef struct RouteAnswer {
    Routes routes; /* It comes first, so that its address stands for the answer. */
    uint64_t hash;
    RouteQuery query;
    const struct RouteAnswer *earlier; /* or NULL */
    Indices avoided;                   /* besides those that `earlier` avoids */
    const Routes *more;                /* what router_ask_more gave last, or NULL */
} RouteAnswer;

struct Router {
    RouteGraph graph;
    Walker walker;
    Arena *arena;
    const RouteAnswer **answers; /* open addressing; at most half full */
    size_t mask, answer_count;
    size_t bytes; /* that the answers take */
    int *avoided; /* scratch, with room for all the pieces of any answer */
    int room;
};

Router *router_new(const Layout *layout)
{
    Router *router = g_new0(Router, 1);
    route_graph_build(&router->graph, layout);
    walker_init(&router->walker, &router->graph);
    router->arena = arena_new();
    router->mask = 63;
    router->answers = g_new0(const RouteAnswer *, router->mask + 1);
    return router;
}

void router_free(Router *router)
{
    if (!router)
        return;
    walker_clear(&router->walker);
    route_graph_clear(&router->graph);
    arena_free(router->arena);
    g_free(router->avoided);
    g_free(router->answers);
    g_free(router);
}

bool router_is_full(const Router *router)
{
    return router->bytes > FULL_BYTES &&
           router->bytes / FULL_BYTES_A_PIECE > (size_t)router->graph.layout->count;
}

void router_forget(Router *router)
{
    arena_free(router->arena);
    router->arena = arena_new();
    memset((void *)router->answers, 0, (router->mask + 1) * sizeof(const RouteAnswer *));
    router->answer_count = router->bytes = 0;
}

bool router_may_lead(const Router *router, int piece, Side towards, int target)
{
    const RouteGraph *graph = &router->graph;
    for (int p = graph->first_passage[piece]; p < graph->first_passage[piece + 1]; p++)
        if (graph->passages[p].enters != towards && route_graph_may_lead(graph, p, target))
            return true;
    return false;
}

void *router_alloc(Router *router, size_t size)
{
    router->bytes += size;
    return arena_alloc(router->arena, size);
}

static inline uint64_t mix(uint64_t hash, uint64_t number)
{
    return ((hash ^ hash >> 32) + number + 1) * 0x9e3779b97f4a7c15;
}

static inline uint64_t mix_all(uint64_t hash, const int *items, int count)
{
    for (int i = 0; i < count; i++)
        hash = mix(hash, (uint64_t)items[i]);
    return hash;
}

static inline bool same_items(const int *a, const int *b, int count)
{
    for (int i = 0; i < count; i++)
        if (a[i] != b[i])
            return false;
    return true;
}

static inline bool same_query(const RouteQuery *a, const RouteQuery *b)
{
    return a->origin == b->origin && a->target == b->target && a->leaves == b->leaves &&
           a->enters == b->enters && a->top_speed == b->top_speed && a->most == b->most &&
           a->near == b->near && a->via_count == b->via_count && same_items(a->via, b->via, a->via_count);
}

/* The slot that holds the answer to that search, or the empty one where it belongs. */
HOT const RouteAnswer **answer_slot(const Router *router, uint64_t hash, const RouteQuery *query,
                                    const RouteAnswer *earlier, Indices avoided)
{
    for (size_t slot = (size_t)(hash >> 32);; slot++) {
        const RouteAnswer **place = &router->answers[slot & router->mask], *it = *place;
        if (!it || (it->hash == hash && it->earlier == earlier &&
                    (earlier ? it->avoided.count == avoided.count &&
                                   same_items(it->avoided.items, avoided.items, avoided.count)
                             : same_query(&it->query, query))))
            return place;
    }
}

static void keep(Router *router, const RouteAnswer *answer)
{
    *answer_slot(router, answer->hash, &answer->query, answer->earlier, answer->avoided) = answer;
}

static void grow_answers(Router *router)
{
    const RouteAnswer **old = router->answers;
    size_t size = router->mask + 1;
    router->answers = g_new0(const RouteAnswer *, 2 * size);
    router->mask = 2 * size - 1;
    for (size_t slot = 0; slot < size; slot++)
        if (old[slot])
            keep(router, old[slot]);
    g_free(old);
}

static void set_avoided(Walker *walker, const RouteAnswer *search, bool closed)
{
    for (; search; search = search->earlier)
        EACH_INDEX (piece, search->avoided)
            walker->closed_pieces[*piece] = closed;
}

static Routes search_routes(Router *router, const RouteAnswer *search)
{
    const RouteQuery *query = &search->query;
    assert(query->most > 0);
    if (query->origin == query->target)
        return (Routes){0};
    set_avoided(&router->walker, search, true);
    walker_open(&router->walker, query);
    const Routes routes = route_search(&router->walker, router->arena);
    walker_close(&router->walker);
    set_avoided(&router->walker, search, false);
    return routes;
}

static int *keep_items(Router *router, const int *items, int count)
{
    router->bytes += sizeof(int) * (size_t)count;
    return count ? ARENA_COPY(router->arena, int, items, count) : NULL;
}

static NOT_INLINED const RouteAnswer *answer_anew(Router *router, uint64_t hash, const RouteQuery *query,
                                                  const RouteAnswer *earlier, Indices avoided)
{
    RouteAnswer *answer = router_alloc(router, sizeof *answer);
    *answer = (RouteAnswer){.hash = hash, .query = *query, .earlier = earlier, .avoided = avoided};
    answer->query.via = keep_items(router, query->via, query->via_count);
    answer->avoided.items = keep_items(router, avoided.items, avoided.count);
    answer->routes = search_routes(router, answer);
    int pieces = 0;
    for (int i = 0; i < answer->routes.count; i++)
        pieces += answer->routes.routes[i].count;
    router->bytes +=
        sizeof(Route) * (size_t)answer->routes.count + (sizeof(int) + sizeof(RouteStep)) * (size_t)pieces;
    if (pieces > router->room)
        router->avoided = g_renew(int, router->avoided, (size_t)(router->room = 2 * pieces));
    if (2 * ++router->answer_count > router->mask)
        grow_answers(router);
    keep(router, answer);
    return answer;
}

HOT const RouteAnswer *answer_to(Router *router, uint64_t hash, const RouteQuery *query,
                                 const RouteAnswer *earlier, Indices avoided)
{
    const RouteAnswer *answer = *answer_slot(router, hash, query, earlier, avoided);
    return answer ? answer : answer_anew(router, hash, query, earlier, avoided);
}

const Routes *router_ask(Router *router, const RouteQuery *query)
{
    uint64_t speed;
    memcpy(&speed, &query->top_speed, sizeof speed);
    const uint64_t sides = (query->leaves * 3 + query->enters) << 8 ^ (uint64_t)query->most;
    const uint64_t ends = (uint64_t)query->origin << 36 ^ (uint64_t)query->target << 12 ^ sides;
    const uint64_t hash = mix_all(mix(speed, ends), query->via, query->via_count);
    return &answer_to(router, hash, query, NULL, (Indices){0})->routes;
}

const Routes *router_ask_more(Router *router, const Routes *asked, int most, int near)
{
    RouteAnswer *answer = (RouteAnswer *)asked;
    assert(!answer->earlier);
    if (asked->sole || !asked->count)
        return asked;
    const RouteAnswer *more = (const RouteAnswer *)answer->more;
    if (!more || more->query.most != most || more->query.near != near) {
        RouteQuery query = answer->query;
        query.most = most;
        query.near = near;
        answer->more = router_ask(router, &query);
    }
    return answer->more;
}

/* Lists the closed pieces of a route in `closed`, and gives their number. */
HOT int find_closed(const Route *route, int reach, PieceTest *is_open, const void *context, int *closed)
{
    int count = 0;
    for (const int *piece = route->pieces, *end = piece + MIN(reach, route->count - 1); piece < end; piece++)
        if (!is_open(context, *piece))
            closed[count++] = *piece;
    return count;
}

static NOT_INLINED Routes first_open_variant(Router *router, const Routes *asked, PieceTest *is_open,
                                             const void *context)
{
    const Routes *all = router_ask_more(router, asked, router->graph.layout->route_variants, 0);
    for (int i = 0; i < all->count; i++)
        if (!find_closed(&all->routes[i], INT_MAX, is_open, context, router->avoided))
            return (Routes){.count = 1, .cut_short = all->cut_short, .routes = &all->routes[i]};
    return (Routes){.cut_short = all->cut_short};
}

Routes router_ask_open(Router *router, const Routes *asked, int reach, PieceTest *is_open,
                       const void *context)
{
    if (router->graph.layout->route_variants)
        return first_open_variant(router, asked, is_open, context);
    /* Each round avoids at least one more piece, so the rounds come to an end. */
    for (const RouteAnswer *answer = (const RouteAnswer *)asked;;) {
        Indices closed = {0, router->avoided};
        for (int i = 0; i < answer->routes.count; i++)
            closed.count +=
                find_closed(&answer->routes.routes[i], reach, is_open, context, closed.items + closed.count);
        if (!closed.count)
            return answer->routes;
        if (answer->routes.sole || answer->routes.cut_short)
            return (Routes){.cut_short = answer->routes.cut_short};
        answer = answer_to(router, mix_all(answer->hash, closed.items, closed.count), &answer->query, answer,
                           closed);
    }
}
