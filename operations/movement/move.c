#include "operations/movement/move.h"

#include "elements/track/block.h"
#include "operations/movement/block_search.h"
#include "operations/movement/drive.h"
#include "operations/movement/head_on.h"
#include "operations/movement/precedence.h"

#include <glib.h>

bool move_target_is_open(const MoveSearch *search, int target)
{
    if (search->move->light)
        return true;
    if (search->pieces[target].shared)
        move_await_berths(search, target);
    if (move_may_pass(search, target) || berth_has_room(search->world, target, search->length))
        return true;
    move_await_piece(search, target);
    if (!move_is_supposed(search))
        return false;
    RouteQuery query = search->query;
    query.leaves = search->running ? query.leaves : SIDE_ANY;
    if (move_ask(search, &query)->count)
        move_note_obstacle(search, target);
    return false;
}

void move_find_bottleneck(const MoveSearch *search, const Routes *asked, Bottleneck *it)
{
    const int end = MIN(asked->common, search->signalled ? asked->routes->block : INT_MAX);
    for (int i = 0; !move_is_supposed(search) && i < end && i + 1 < asked->routes->count; i++) {
        if (!move_may_pass(search, asked->routes->pieces[i])) {
            *it = (Bottleneck){asked->routes->pieces[i], i};
            move_await_piece(search, it->piece);
            return;
        }
    }
}

/* The route to the first target that fits, is open, and has a route that the train would take now. */
static const Route *choose_target(MoveSearch *search, const Variant *variant, Indices targets)
{
    World *world = search->world;
    const bool cautious =
        search->move->bound.avoid_head_on && !search->move->light && !move_is_supposed(search);
    Bottleneck bottleneck = {-1, 0};
    EACH_INDEX (target, targets) {
        search->query.target = *target;
        if (!piece_fits(&search->pieces[*target], search->length) || !move_target_is_open(search, *target))
            continue;
        const Routes *asked = move_ask(search, &search->query);
        if (!search->preferred && asked->count)
            search->preferred = asked->routes;
        if (asked->count && passes_bottleneck(asked, bottleneck))
            continue;
        const Route *route = move_choose_route(search, asked);
        if (!route && asked->count && targets.count > 2)
            move_find_bottleneck(search, asked, &bottleneck);
        if (!route)
            continue;
        if (!cautious ||
            head_on_allows(world, search->job, search->train, variant, route, route, search->reason))
            return route;
        search->refused = true;
    }
    return NULL;
}

/* Narrows the sides by which the train may leave to those where no other stands. Returns false if that leaves
 * none. */
static bool find_way_out(MoveSearch *search)
{
    RouteQuery *query = &search->query;
    const Hold *own =
        query->origin == search->train->position ? hold_of_position(search->world, search->train) : NULL;
    if (!own || !own->berth)
        return true;
    move_await_berths(search, query->origin);
    const bool left = !own->beside[SIDE_LEFT] && query->leaves != SIDE_RIGHT;
    const bool right = !own->beside[SIDE_RIGHT] && query->leaves != SIDE_LEFT;
    query->leaves = side_among(left, right);
    return left || right;
}

/* Whether the fastest route to any target meets a signal. */
static bool meets_signals(MoveSearch *search, Indices targets)
{
    EACH_INDEX (target, targets) {
        const Routes *asked = move_aim(search, *target);
        if (asked->count && asked->routes->signalled)
            return true;
    }
    return false;
}

static const Route *choose_route(MoveSearch *search, const Variant *variant, Indices targets)
{
    const bool may_meet_signals =
        search->world->railway.signalled && !search->running && !search->move->light;
    search->signalled |= may_meet_signals && meets_signals(search, targets);
    const Route *route = search->signalled ? NULL : choose_target(search, variant, targets);
    /* A detour that has signals needs its overlap too. */
    search->signalled |= route && may_meet_signals && route->signalled;
    return search->signalled ? block_choose(search, variant, targets) : route;
}

bool move_is_held_back(MoveSearch *search, const Route *route)
{
    World *world = search->world;
    if (!world->precedence || search->move->light || move_is_supposed(search) || move_lacks_more(search) ||
        precedence_allows(search, route))
        return false;
    if (search->reason) {
        reason_blame(search->reason, world->spec->dispatching, WHY_BUSY);
        search->reason->gated = true;
    }
    return true;
}

const Route *move_search(MoveSearch *search, const Variant *variant, Indices targets)
{
    if (UNLIKELY(search->world->precedence || (search->reason && search->reason->claims)))
        move_begin_heeding(search);
    const Route *route =
        search->running || find_way_out(search) ? choose_route(search, variant, targets) : NULL;
    if (route && search->world->precedence) {
        const Route taken = search->signalled ? route_first_block(route) : *route;
        if (move_is_held_back(search, &taken))
            return NULL;
    }
    if (search->reason)
        move_explain(search, variant, targets, route);
    search->world->railway.unsettled |= router_is_full(search->world->railway.router);
    return route;
}

__attribute__((flatten)) bool move_judge(World *world, Job *job, const Job *train, Choice *choice,
                                         WaitReason *reason)
{
    const Variant *variant = choice->variant;
    const Move *move = variant->move;
    if (UNLIKELY(job_drive(job))) {
        drive_choose_leg(job_drive(job), choice);
        return true;
    }
    int single;
    const Indices targets = move_targets(world, job, move, train->position, &single);
    const int origin =
        move->light ? move_light_end(world, job, &move->from, train->position) : train->position;
    const Side leaves = move->light ? move_end_side(&move->from, train) : SIDE_ANY;
    MoveSearch search = {
        .world = world,
        .job = job,
        .train = train,
        .move = move,
        .reason = reason,
        .pieces = world->spec->layout.pieces,
        .query = move_query(world, job, train, move, origin, -1, leaves),
        .length = move->light ? 0 : train->attributes[world->spec->length],
    };
    choice->origin = origin;
    choice->route = NULL;
    if (indices_contain(targets, origin) && search.pieces[origin].built)
        return true;
    if (move_has_shifting_speed(job, move))
        move_await_any_change(&search);
    choice->route = move_search(&search, variant, targets);
    return choice->route;
}
