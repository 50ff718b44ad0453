/* Makes the legs of one move. A move is one leg. If its route has signals, the train may also wait before
 * each junction on the way, so the move is cut into a leg to each passing place. */
#include "operations/movement/course_state.h"

#include "elements/track/block.h"
#include "elements/track/passing_place.h"
#include "operations/engine/follow_plan.h"
#include "operations/engine/transfer.h"
#include "operations/movement/move_query.h"

#include <glib.h>

static Indices via_until(const MoveCutter *cutter, int end)
{
    const int count = end - cutter->via_passed;
    return (Indices){count, count ? cutter->move->via.items + cutter->via_passed : NULL};
}

static void push_leg(MoveCutter *cutter, PlannedMove leg, int via_end)
{
    World *world = cutter->courses->world;
    leg.move = cutter->move;
    leg.length = cutter->length;
    leg.top_speed = move_ranking_speed(world, cutter->job, leg.move);
    leg.enters = leg.fitting ? leg.enters : move_end_side(&leg.move->to, cutter->job);
    leg.via = via_until(cutter, via_end);
    leg.next = cutter->course->legs.count + 1;
    leg.key = stream_key(stream_key(leg.key, (uintptr_t)leg.move), pair_key(cutter->via_passed, via_end));
    leg.key = world->spec->layout.route_variants ? number_key(leg.key, leg.top_speed) : leg.key;
    cutter->via_passed = via_end;
    STACK_PUSH(world->guard, cutter->course->legs) = leg;
}

static void add_passing_place(MoveCutter *cutter, int junction, Side towards, int via_end)
{
    const Layout *layout = &cutter->courses->world->spec->layout;
    const uint64_t key = pair_key(junction, (int)towards);
    PassingPlace *place = map_find(&cutter->courses->places, key);
    if (!place)
        passing_place_find(layout, junction, towards, place = map_add(&cutter->courses->places, key));
    uint32_t fitting = 0;
    for (int i = 0; i < place->count; i++)
        if (cutter->length <= place->rooms[i] + FORMULA_EPSILON)
            fitting |= 1U << i;
    if (fitting)
        push_leg(cutter,
                 (PlannedMove){.targets = {place->count, place->pieces},
                               .fitting = fitting,
                               .enters = place->enters,
                               .optional = place->bypass || __builtin_popcount(fitting) < place->count,
                               .key = stream_key(stream_key(1, key), fitting)},
                 via_end);
}

/* Of several junctions in one block, the last has the waiting places of all. A train that has met no signal
 * and no choice since the start of its move is past them already. */
static void add_passing_places(MoveCutter *cutter, const Route *route)
{
    const Layout *layout = &cutter->courses->world->spec->layout;
    const Indices via = cutter->move->via;
    int junction = -1, via_passed = cutter->via_passed, via_at_signal = via_passed;
    bool may_wait = piece_forks(&layout->pieces[cutter->piece], route->leaves);
    for (int i = 0; i < route->count; i++) {
        const Piece *piece = &layout->pieces[route->pieces[i]];
        const Side towards = route_heading(route, i);
        if (may_wait && piece_forks(piece, side_opposite(towards)))
            junction = i;
        via_passed += via_passed < via.count && via.items[via_passed] == route->pieces[i];
        may_wait |= piece->signal[towards] || piece_forks(piece, towards);
        if (!piece->signal[towards] && i + 1 < route->count)
            continue;
        if (junction >= 0)
            add_passing_place(cutter, route->pieces[junction], route_heading(route, junction), via_at_signal);
        junction = -1;
        via_at_signal = via_passed;
    }
}

/* The fastest route to the first target that the train fits and can reach, or NULL. */
static const Route *likely_route(const MoveCutter *cutter, Indices targets)
{
    World *world = cutter->courses->world;
    Job *job = cutter->job;
    const Indices via = via_until(cutter, cutter->move->via.count);
    EACH_INDEX (target, targets) {
        if (!piece_fits(&world->spec->layout.pieces[*target], cutter->length))
            continue;
        RouteQuery query = move_query(world, job, job, cutter->move, cutter->piece, *target, cutter->leaves);
        query.via_count = via.count;
        query.via = via.items;
        const Routes routes = move_find(world, cutter->move, &query, NULL, NULL);
        if (routes.count)
            return routes.routes;
    }
    return NULL;
}

static void follow_signals(MoveCutter *cutter, Indices targets)
{
    World *world = cutter->courses->world;
    if (cutter->piece < 0 || indices_contain(targets, cutter->piece))
        return;
    const Route *route = likely_route(cutter, targets);
    for (int i = 0; route && i < route->count; i++)
        STACK_PUSH(world->guard, cutter->course->ways) =
            (Standpoint){route->pieces[i], route_heading(route, i)};
    if (route && route->signalled)
        add_passing_places(cutter, route);
    cutter->piece = route ? route->pieces[route->count - 1] : -1;
}

bool course_add_move(MoveCutter *cutter, int operation, const Move *move)
{
    World *world = cutter->courses->world;
    int target =
        move && !move->light && !move->to.here ? reference_element(world, &move->to.place, cutter->job) : -1;
    if (target < 0)
        return false;
    const Indices planned =
        world->plan ? plan_tracks(world, cutter->job, operation, world->state.elements[target].places)
                    : (Indices){0};
    target = planned.count == 1 ? world->spec->layout.pieces[*planned.items].element : target;
    const Indices targets = world->state.elements[target].places;
    /* A train that may fit none of its targets is taken to fit the longest. */
    cutter->length = MIN(foresight_room(&cutter->sight, targets), foresight_length(&cutter->sight));
    int fitting = 0, boundaries = 0;
    EACH_INDEX (piece, targets) {
        fitting += piece_fits(&world->spec->layout.pieces[*piece], cutter->length);
        boundaries += world->spec->layout.pieces[*piece].kind == PIECE_BOUNDARY;
    }
    cutter->move = move;
    if (world->railway.signalled)
        follow_signals(cutter, targets);
    push_leg(cutter,
             (PlannedMove){.targets = targets,
                           .key = stream_key(pair_key(target, fitting), (uintptr_t)targets.items)},
             move->via.count);
    cutter->leaves = SIDE_ANY;
    cutter->via_passed = 0;
    return boundaries == targets.count;
}
