#include "operations/movement/hop.h"

#include "elements/track/block.h"
#include "operations/movement/drive.h"
#include "operations/movement/move_query.h"

#include <glib.h>
#include <string.h>

/* Where the router must list the routes, it lists this many between two pieces. */
enum { ROUTES_LISTED = 8, NO_NODE = -1 };

typedef struct {
    uint64_t stamp;
    int node;
} SweptPassage;

struct Hops {
    World *world;
    Map hops;
    const HopUse **uses;
    Pool use_records;
    /* The hop that is being made. */
    const HopQuery *query;
    SweptPassage (*swept)[2][2]; /* by piece, heading and line of a crossing */
    uint64_t stamp;
    bool tangled; /* Its ways pass a piece in both directions, so some of them may be no routes. */
    STACK(HopNode) nodes;
    STACK(int) links, pending;
    STACK(Standpoint) starts, ends;
};

Hops *hops_new(World *world)
{
    Hops *hops = GUARD_NEW(world->guard, Hops, 1);
    hops->world = world;
    map_init(&hops->hops, world->guard, sizeof(Hop));
    pool_init(&hops->use_records, world->guard, sizeof(HopUse));
    hops->uses = GUARD_NEW(world->guard, const HopUse *, world->spec->layout.count);
    hops->swept = guard_alloc(world->guard, (size_t)world->spec->layout.count * sizeof *hops->swept);
    return hops;
}

void hops_reset(Hops *hops)
{
    for (size_t i = 0; i < hops->hops.count; i++)
        memset(((Hop *)pool_at(&hops->hops.records, i))->users, 0, sizeof(HopUsers[2]));
}

const HopUse *const *hops_uses(const Hops *hops)
{
    return hops->uses;
}

/* Without signals, a train stands only on a track. */
static bool is_always_clear(const Layout *layout, int piece)
{
    Covered covered;
    covered.count = 0;
    covered_add(&covered, layout, piece);
    return layout->signalled ? !covered.count : layout->pieces[piece].kind != PIECE_TRACK;
}

/* The pending nodes from that one on are those that follow the new node. */
static int add_node(Hops *hops, int piece, Side heading, int pending)
{
    Guard *guard = hops->world->guard;
    STACK_PUSH(guard, hops->nodes) = (HopNode){piece,
                                               heading,
                                               hops->links.count,
                                               hops->pending.count - pending,
                                               -1,
                                               false,
                                               is_always_clear(&hops->world->spec->layout, piece)};
    for (int i = pending; i < hops->pending.count; i++)
        STACK_PUSH(guard, hops->links) = hops->pending.items[i];
    hops->pending.count = pending;
    return hops->nodes.count - 1;
}

static int add_passage(Hops *hops, int piece, Side heading, int pending)
{
    if (hops->pending.count == pending + 1 && is_always_clear(&hops->world->spec->layout, piece))
        return hops->pending.items[--hops->pending.count];
    return add_node(hops, piece, heading, pending);
}

static void add_pending(Hops *hops, int node)
{
    if (node != NO_NODE)
        STACK_PUSH(hops->world->guard, hops->pending) = node;
}

static void add_end(Hops *hops, int node, Standpoint end)
{
    hops->nodes.items[node].stop = end.piece;
    for (Standpoint *it = hops->ends.items; it < hops->ends.items + hops->ends.count; it++) {
        if (it->piece == end.piece) {
            it->heading = it->heading == end.heading ? end.heading : SIDE_ANY;
            return;
        }
    }
    STACK_PUSH(hops->world->guard, hops->ends) = end;
}

static int add_target(Hops *hops, int piece, Side heading)
{
    const HopQuery *query = hops->query;
    const Indices overlap =
        query->waits ? (Indices){0} : move_overlap_switches(hops->world, query->move, piece, heading);
    const int pending = hops->pending.count, last = hops->nodes.count;
    EACH_INDEX (it, overlap)
        add_pending(hops, add_node(hops, *it, SIDE_ANY, pending));
    const int node = add_node(hops, piece, heading, pending);
    add_end(hops, last, (Standpoint){piece, heading});
    return node;
}

static int sweep(Hops *hops, int from, int piece);

/* The neighbours are taken by name, so that the order of the rows changes nothing. */
static void sweep_onward(Hops *hops, int piece, Indices onward)
{
    const Piece *pieces = hops->world->spec->layout.pieces;
    const char *last = "";
    for (int left = onward.count; left; left--) {
        int least = -1;
        EACH_INDEX (it, onward)
            if (strcmp(pieces[*it].key, last) > 0 &&
                (least < 0 || strcmp(pieces[*it].key, pieces[least].key) < 0))
                least = *it;
        if (least < 0)
            return;
        last = pieces[least].key;
        add_pending(hops, sweep(hops, piece, least));
    }
}

/* The node for entering a piece from its neighbour, or NO_NODE if no target can be reached from there. */
static int sweep(Hops *hops, int from, int piece)
{
    const HopQuery *query = hops->query;
    const Piece *it = &hops->world->spec->layout.pieces[piece];
    Side heading;
    const Indices onward = piece_onward(it, from, &heading);
    SweptPassage *swept =
        &hops->swept[piece][heading][it->kind == PIECE_CROSSING && onward.items != it->neighbours[heading]];
    if (swept->stamp == hops->stamp)
        return swept->node;
    *swept = (SweptPassage){hops->stamp, NO_NODE};
    const int pending = hops->pending.count;
    if (!it->built || it->towards == side_opposite(heading))
        return NO_NODE;
    /* Of two signals on one way to a passing place, the train is taken to wait at the second. */
    const bool is_target = indices_contain(query->targets, piece);
    if (is_target ? query->optional : !(query->waits && indices_contain(query->stays, piece)))
        sweep_onward(hops, piece, onward);
    if (is_target && hops->pending.count == pending)
        return swept->node = query->query.enters == heading ? NO_NODE : add_target(hops, piece, heading);
    if (hops->pending.count == pending)
        return NO_NODE;
    swept->node = add_passage(hops, piece, heading, pending);
    const SweptPassage *all = hops->swept[piece][0];
    for (const SweptPassage *other = all; other < all + 4; other++)
        hops->tangled |= other != swept && other->stamp == hops->stamp && other->node != NO_NODE;
    return swept->node;
}

static void list_routes(Hops *hops, int origin, Side side)
{
    const Layout *layout = &hops->world->spec->layout;
    RouteQuery query = hops->query->query;
    query.origin = origin;
    query.leaves = side;
    query.most = layout->route_variants ? MIN(layout->route_variants, ROUTES_LISTED) : ROUTES_LISTED;
    EACH_INDEX (target, hops->query->targets) {
        query.target = *target;
        const Routes routes = router_find(hops->world->railway.router, &query);
        for (const Route *route = routes.routes; route < routes.routes + routes.count; route++) {
            const int pending = hops->pending.count;
            add_pending(hops, add_target(hops, *target, side_opposite(route->enters)));
            for (int i = route->count - 2; i >= 0; i--)
                add_pending(hops, add_passage(hops, route->pieces[i], route_heading(route, i), pending));
        }
    }
}

static void add_start(Hops *hops, Standpoint origin, Side side)
{
    const int node = add_node(hops, origin.piece, side, 0);
    hops->nodes.items[node].start = true;
    if (!hops->nodes.items[node].count)
        add_end(hops, node, origin);
    STACK_PUSH(hops->world->guard, hops->starts) = origin;
}

/* A train goes on as it came if it can. Says whether it must turn. */
static bool add_origin(Hops *hops, Standpoint origin, bool by_router)
{
    const Piece *piece = &hops->world->spec->layout.pieces[origin.piece];
    const bool is_there = indices_contain(hops->query->stays, origin.piece);
    Side side = origin.heading == SIDE_ANY ? SIDE_RIGHT : origin.heading;
    for (int tries = is_there ? hops->query->optional : 2; tries; tries--, side = side_opposite(side)) {
        if (by_router)
            list_routes(hops, origin.piece, side);
        else if (piece->towards != side_opposite(side))
            sweep_onward(hops, origin.piece,
                         (Indices){piece->neighbour_count[side], piece->neighbours[side]});
        if (hops->pending.count) {
            add_start(hops, origin, side);
            return side != origin.heading;
        }
    }
    if (indices_contain(hops->query->targets, origin.piece))
        add_start(hops, origin, origin.heading);
    return false;
}

static bool add_origins(Hops *hops, bool by_router)
{
    const Standpoints origins = hops->query->origins;
    bool turns = false;
    hops->stamp++;
    hops->tangled = false;
    hops->nodes.count = hops->links.count = hops->pending.count = hops->starts.count = hops->ends.count = 0;
    for (int i = 0; i < origins.count; i++)
        turns |= add_origin(hops, origins.items[i], by_router);
    const bool stays = hops->query->optional && !hops->starts.count;
    for (int i = 0; stays && i < origins.count; i++)
        add_start(hops, origins.items[i], origins.items[i].heading);
    return turns;
}

static void *keep(Hops *hops, const void *items, int count, size_t size)
{
    void *copy = guard_alloc(hops->world->guard, (size_t)count * size);
    return count ? memcpy(copy, items, (size_t)count * size) : copy;
}

static bool needs_router(const Hops *hops, const HopQuery *query)
{
    return query->query.via_count || hops->world->spec->layout.route_variants;
}

static Hop *make_hop(Hops *hops, const HopQuery *query, uint64_t key)
{
    hops->query = query;
    bool turns = add_origins(hops, needs_router(hops, query));
    turns = hops->tangled ? add_origins(hops, true) : turns;
    const Hop made = {
        .count = hops->nodes.count,
        .nodes = keep(hops, hops->nodes.items, hops->nodes.count, sizeof(HopNode)),
        .links = keep(hops, hops->links.items, hops->links.count, sizeof(int)),
        .ends = {hops->ends.count, keep(hops, hops->ends.items, hops->ends.count, sizeof(Standpoint))},
        .starts = {hops->starts.count,
                   keep(hops, hops->starts.items, hops->starts.count, sizeof(Standpoint))},
        .turns = turns};
    Hop *hop = map_add(&hops->hops, key);
    *hop = made;
    EACH_NODE(node, hop)
    {
        const HopUse *last = hops->uses[node->piece];
        if (node->start || node->is_clear || (last && last->hop == hop && last->heading == node->heading))
            continue;
        HopUse *use = pool_take(&hops->use_records);
        *use = (HopUse){last, hop, node->heading};
        hops->uses[node->piece] = use;
    }
    return hop;
}

Hop *hop_find(Hops *hops, const HopQuery *asked)
{
    /* Without a cap on the routes, the speed says only which of them are listed first. */
    HopQuery query = *asked;
    query.query.top_speed = hops->world->spec->layout.route_variants ? query.query.top_speed : 0;
    uint64_t key = pair_key((int)query.query.enters, 2 * query.waits + query.optional);
    key = number_key(number_key(key, query.query.top_speed), query.move->bound.overlap);
    for (int i = 0; i < query.origins.count; i++)
        key = stream_key(key, pair_key(query.origins.items[i].piece, (int)query.origins.items[i].heading));
    key = indices_key(key, query.targets);
    key = indices_key(key, query.stays);
    key = indices_key(key, (Indices){query.query.via_count, (int *)query.query.via});
    Hop *hop = map_find(&hops->hops, key);
    return hop ? hop : make_hop(hops, &query, key);
}

const HopNode *hop_node_at(const Hop *hop, int piece)
{
    const HopNode *found = NULL;
    for (int n = hop->count - 1; n >= 0; n--) {
        const HopNode *node = &hop->nodes[n];
        if (node->piece == piece && node->start)
            return node;
        found = node->piece == piece && node->heading != SIDE_ANY ? node : found;
    }
    return found;
}
