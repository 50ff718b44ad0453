/* The moves that the look-ahead tries, and the quick tests that take trains out of a position. */
#include "operations/movement/lookahead_state.h"
#include "operations/movement/move_query.h"

static void put_at(Explorer *explorer, Traveller *train, int piece, int leg)
{
    explorer_count(explorer, train, -1);
    train->piece = piece;
    train->leg = leg;
    explorer_count(explorer, train, 1);
}

void explorer_change(Explorer *explorer, int index, int piece, int leg)
{
    Traveller *train = &explorer->trains[index];
    STACK_PUSH(explorer->world->guard, explorer->changes) = (PositionChange){index, train->piece, train->leg};
    put_at(explorer, train, piece, leg);
}

void explorer_take_back(Explorer *explorer, int changes)
{
    while (explorer->changes.count > changes) {
        const PositionChange was = explorer->changes.items[--explorer->changes.count];
        put_at(explorer, &explorer->trains[was.train], was.piece, was.leg);
    }
}

static bool is_boxed_in(const Explorer *explorer, const Traveller *train, Side side)
{
    const Traveller *trains = explorer->trains;
    for (int i = 0; explorer->standing[train->piece] > 1 && i < explorer->count; i++)
        if (trains[i].piece == train->piece &&
            (side == SIDE_LEFT ? trains[i].place < train->place : trains[i].place > train->place))
            return true;
    return false;
}

static bool is_empty(const void *context, int piece)
{
    const Explorer *explorer = context;
    return !explorer->standing[piece];
}

/* Whether the switches in the overlap beyond the end of a route are free. */
static bool has_overlap(const Explorer *explorer, const Move *move, const Route *route)
{
    const Indices switches = move_overlap_switches(explorer->world, move, route->pieces[route->count - 1],
                                                   side_opposite(route->enters));
    EACH_INDEX (piece, switches)
        if (explorer->standing[*piece])
            return false;
    return true;
}

bool explorer_can_move(const Explorer *explorer, const Traveller *train, int index)
{
    World *world = explorer->world;
    const PlannedMove *leg = &train->legs[train->leg];
    const int target = leg_target(leg, train, index);
    const Piece *piece = &world->spec->layout.pieces[target];
    if (target == train->piece || (!leg->fitting && indices_contain(leg->targets, train->piece)))
        return target == train->piece;
    if (!(leg->fitting ? leg->fitting >> index & 1 : piece_fits(piece, leg->length)) ||
        (piece->kind != PIECE_BOUNDARY && explorer->standing[target]))
        return false;
    /* One waiting place may lie behind another. A train that has come to the first is past that leg. */
    if (leg->optional && !standpoints_contain(leg->hop->ends, target))
        return false;
    const bool left = !is_boxed_in(explorer, train, SIDE_LEFT),
               right = !is_boxed_in(explorer, train, SIDE_RIGHT);
    if (!left && !right)
        return false;
    const RouteQuery query = {.origin = train->piece,
                              .target = target,
                              .leaves = side_among(left, right),
                              .enters = leg->enters,
                              .via_count = leg->via.count,
                              .via = leg->via.items,
                              .top_speed = leg->top_speed,
                              .most = 1};
    const Routes routes = move_find(world, leg->move, &query, is_empty, explorer);
    return routes.count &&
           (leg->fitting || !world->railway.signalled || has_overlap(explorer, leg->move, routes.routes));
}

static bool runs_through(Explorer *explorer, Traveller *train)
{
    if (train->leg == LEG_NONE)
        return true;
    const Traveller was = *train;
    bool through = false;
    const PlannedMove *leg = &train->legs[was.leg];
    for (int i = 0; !through && i < leg_target_count(leg); i++) {
        if (!explorer_can_move(explorer, train, i))
            continue;
        const int target = leg_target(leg, train, i);
        uint64_t *attempt = map_obtain(&explorer->tried, stream_key(leg->key, (uint64_t)target));
        if (*attempt == explorer->attempt)
            continue;
        *attempt = explorer->attempt;
        put_at(explorer, train, target, leg->next);
        through = runs_through(explorer, train);
        put_at(explorer, train, was.piece, was.leg);
    }
    return through;
}

/* Whether others stand on all the targets of a leg. The train itself must not be counted in. */
static bool is_barred(const Explorer *explorer, const Traveller *train, const PlannedMove *leg)
{
    const Piece *pieces = explorer->world->spec->layout.pieces;
    EACH_INDEX (target, leg->targets)
        if (!explorer->standing[*target] || *target == train->piece || pieces[*target].kind == PIECE_BOUNDARY)
            return false;
    return !leg->optional;
}

/* This finds most trains that cannot run through, and needs no route to do so. */
static bool has_barred_leg(Explorer *explorer, const Traveller *train)
{
    int leg = train->leg;
    explorer_count(explorer, train, -1);
    while (leg != LEG_NONE && !is_barred(explorer, train, &train->legs[leg]))
        leg = train->legs[leg].next;
    explorer_count(explorer, train, 1);
    return leg != LEG_NONE;
}

bool explorer_can_leave(Explorer *explorer, Traveller *train)
{
    explorer->attempt++;
    return !train->loops && !has_barred_leg(explorer, train) && runs_through(explorer, train);
}

bool explorer_can_go_on(Explorer *explorer, Traveller *train)
{
    for (int i = 0; i < leg_target_count(&train->legs[train->leg]); i++)
        if (explorer_can_move(explorer, train, i))
            return true;
    return false;
}

bool explorer_thin_out(Explorer *explorer, bool (*test)(Explorer *, Traveller *))
{
    bool left = true;
    for (bool more = true; more && left;) {
        more = left = false;
        for (int i = 0; i < explorer->count; i++) {
            if (explorer->trains[i].piece < 0)
                continue;
            const bool passes = test(explorer, &explorer->trains[i]);
            if (passes)
                explorer_change(explorer, i, -1, LEG_NONE);
            more |= passes;
            left |= !passes;
        }
    }
    return left;
}
