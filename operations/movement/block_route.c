/* The choice of a route to one target where there are signals. */
#include "operations/movement/block_search.h"
#include "operations/movement/drive.h"
#include "operations/movement/head_on.h"
#include "operations/movement/onward.h"
#include "operations/movement/single_line.h"

#include <glib.h>

enum { SIGNALS_TRIED = 32, DETOUR_PIECES = 32 };

/* Whether a piece is out of service, or is occupied by something other than a passing train. */
static bool is_lasting_obstacle(const MoveSearch *search, int piece)
{
    if (move_may_pass(search, piece))
        return false;
    const World *world = search->world;
    const int member = search->pieces[piece].member;
    if (!world->state.members[member].occupied || world->state.members[member].outages)
        return true;
    const Hold *hold = world->holding.holders[member];
    const Job *job = hold->job;
    if (!job)
        return false;
    if (job->state != JOB_WORKING || job->paused || !job->variant->move)
        return true;
    const Drive *drive = job_drive(job);
    if (drive && drive_is_held_up(drive))
        return drive_opening_time(drive, hold) == TICK_NEVER;
    return job->position == piece && !(drive && drive_runs_on(drive));
}

static bool is_not_avoided(const void *context, int piece)
{
    const MoveSearch *search = context;
    return !marks_have(&search->world->railway.avoided, piece);
}

/* On a long way, only the first pieces of the other routes are searched for it. A route that comes to it
 * later than that is found out when it is tried. */
static void avoid(MoveSearch *search, const Route *route, int index)
{
    marks_add(&search->world->railway.avoided, route->pieces[index]);
    search->reach = MAX(search->reach, index + DETOUR_PIECES);
}

/* Marks the pieces before the target that fail the demand, and says whether there were any. It stops at one
 * of the first `common`, which no route gets round. */
static bool avoid_obstacles(MoveSearch *search, const Route *route, int common, unsigned demand)
{
    const int block = route->block;
    bool any = false;
    for (int i = 0; i + 1 < route->count && (i < block || demand & DEMAND_CLEAR); i++) {
        const int piece = route->pieces[i];
        if (i < block && demand & DEMAND_FREE ? !move_may_pass(search, piece)
                                              : is_lasting_obstacle(search, piece)) {
            avoid(search, route, i);
            if (demand == DEMAND_FREE)
                block_note_closed(search, piece);
            any = true;
        }
        if ((any && i < common) || (i >= block - 1 && route->steps[i].forks))
            break;
    }
    return any;
}

Indices block_overlap(const MoveSearch *search, const Variant *variant, const Route *route)
{
    if (!route->steps[route->count - 1].signal)
        return (Indices){0};
    const int target = route->pieces[route->count - 1];
    const Side heading = side_opposite(route->enters);
    const Indices switches = move_overlap_switches(search->world, search->move, target, heading);
    NextMove next;
    const bool runs_on = switches.count &&
                         onward_find(search->world, search->job, variant, target, heading, &next) &&
                         next.earliest <= search->job->rank.ready;
    return runs_on ? (Indices){0} : switches;
}

static bool may_arrive(const MoveSearch *search, const Variant *variant, const Route *route)
{
    const int target = route->pieces[route->count - 1];
    if (!move_target_is_open(search, target))
        return false;
    if (move_opposer(search, target, route->enters)) {
        move_await_berths(search, target);
        move_note_obstacle(search, target);
        return false;
    }
    bool open = true;
    const Indices switches = block_overlap(search, variant, route);
    EACH_INDEX (piece, switches) {
        if (!move_may_pass(search, *piece)) {
            block_note_closed(search, *piece);
            open = false;
        }
    }
    return open;
}

/* Whether the train may take the first block of a route, which is free. */
static bool may_take(MoveSearch *search, const Variant *variant, const Route *route)
{
    const Route first = route_first_block(route), *block = &first;
    const bool opposed = head_on_is_possible(search->world, route, block);
    if (move_is_supposed(search) ||
        !(search->move->bound.avoid_head_on || opposed || search->world->railway.follows_trains))
        return true;
    return !(opposed && single_line_gives_way(search, route, block)) &&
           head_on_allows(search->world, search->job, search->train, variant, route, block, search->reason);
}

/* Whether every route passes a piece that is to be avoided. That spares a search along the whole way. */
static bool has_no_way_round(const MoveSearch *search, const Routes *asked)
{
    for (int i = 0; i < asked->common && i + 1 < asked->routes->count; i++)
        if (!is_not_avoided(search, asked->routes->pieces[i]))
            return true;
    return false;
}

const Route *block_find_route(MoveSearch *search, const Variant *variant, const Routes *asked,
                              unsigned demand)
{
    World *world = search->world;
    world->railway.avoided.stamp++;
    for (PieceTest *test = NULL;; test = is_not_avoided) {
        const Route *route = test && (asked->sole || has_no_way_round(search, asked))
                                 ? NULL
                                 : move_fastest_route(search, asked, test);
        if (!route)
            return NULL;
        search->detours = test;
        const bool arrives = route->block == route->count;
        /* The search for deadlocks wants to hear of every obstacle. */
        const int common = move_is_supposed(search) ? 0 : asked->common;
        if (arrives && common == route->count && demand == DEMAND_FREE &&
            !move_target_is_open(search, search->query.target))
            return NULL;
        if (avoid_obstacles(search, route, common, demand))
            continue;
        if (!(demand & DEMAND_FREE))
            return route;
        if (arrives && !may_arrive(search, variant, route))
            return NULL;
        if (may_take(search, variant, route))
            return route;
        search->refused = true;
        if (arrives)
            return NULL;
        avoid(search, route, route->block - 1);
    }
}

typedef struct {
    int count, pieces[SIGNALS_TRIED];
} FreeSignals;

/* Lists the signals that the train can reach over free pieces, when it enters `piece` from the piece `from`.
 */
static void find_free_signals(const MoveSearch *search, int from, int piece, FreeSignals *found)
{
    const Piece *it = &search->pieces[piece];
    Marks *seen = &search->world->railway.avoided;
    Side towards;
    const Indices onward = piece_onward(it, from, &towards);
    if (!it->built || it->kind == PIECE_BOUNDARY || it->towards == side_opposite(towards) ||
        marks_have(seen, piece) || piece == search->query.target ||
        !router_may_lead(search->world->railway.router, piece, towards, search->query.target))
        return;
    if (it->kind != PIECE_CROSSING)
        marks_add(seen, piece);
    if (!move_may_pass(search, piece))
        move_await_piece(search, piece);
    else if (!it->signal[towards])
        EACH_INDEX (next, onward)
            find_free_signals(search, piece, *next, found);
    else if (found->count < SIGNALS_TRIED)
        found->pieces[found->count++] = piece;
}

const Route *block_find_route_by_signal(MoveSearch *search, const Variant *variant)
{
    RouteQuery query = search->query;
    const Piece *origin = &search->pieces[query.origin];
    FreeSignals signals = {0};
    search->world->railway.avoided.stamp++;
    for (Side side = SIDE_LEFT; side <= SIDE_RIGHT; side++)
        for (int n = 0; query.leaves != side_opposite(side) && n < origin->neighbour_count[side]; n++)
            find_free_signals(search, query.origin, origin->neighbours[side][n], &signals);
    query.via_count++;
    int *via = g_newa(int, query.via_count);
    query.via = via;
    const Route *best = NULL;
    for (int i = 0; i < signals.count; i++) {
        for (int at = 0; at < query.via_count; at++) {
            for (int n = 0; n < query.via_count; n++)
                via[n] = n == at ? signals.pieces[i] : search->query.via[n - (n > at)];
            if (at + 1 < query.via_count && via[at + 1] == via[at])
                break;
            const Route *route = block_find_route(search, variant, move_ask(search, &query), DEMAND_FREE);
            best = route && (!best || route->nanoseconds < best->nanoseconds) ? route : best;
        }
    }
    return best;
}
