/* Works out the legs that a train is likely to make. A move is one leg. If its route has signals, the train
 * may also wait before each junction on the way, so the move is cut into a leg to each passing place. */
#include "operations/movement/course_state.h"

#include "elements/track/block.h"
#include "elements/track/passing_place.h"
#include "operations/engine/follow_plan.h"
#include "operations/engine/foresight.h"
#include "operations/engine/itinerary.h"
#include "operations/engine/reach.h"
#include "operations/engine/transfer.h"
#include "operations/movement/move_query.h"

#include <glib.h>

/* A way that comes back to an operation, but not in the same state, is followed for this many rounds. If it
 * has not ended by then, its first round is taken to repeat. */
enum { ROUNDS_FORESEEN = 8 };

/* A train is followed through this many changes from one job to another. */
enum { HEIRS_FORESEEN = 8 };

/* A move that is being cut into legs. */
typedef struct {
    Courses *courses;
    Course *course;
    Job *job;
    Foresight sight;
    const Move *move;
    int piece; /* where it begins, or -1 if that is not known */
    Side leaves;
    int via_passed; /* by the legs so far */
    double length;
} MoveCutter;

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

/* Adds the legs of a move, if there is one. Says whether it ends at a boundary, out of everyone's way. */
static bool add_move(MoveCutter *cutter, int operation, const Move *move)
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

/* Makes each key stand for all that follows its leg. */
static void link_legs(Course *course)
{
    PlannedMove *legs = course->legs.items;
    const int end = course->legs.count, loop = course->loop == LEG_NONE ? end : course->loop;
    legs[end - 1].next = course->loop;
    for (int i = loop; i < end; i++) {
        legs[i].round = true;
        course->round += stream_key(legs[i].key, legs[legs[i].next].key);
    }
    for (int i = end - 1; i >= 0; i--)
        legs[i].key = stream_key(legs[i].key, i >= loop || i + 1 == end ? course->round : legs[i + 1].key);
}

/* The operation that joins the trains at a stand, if there is only one. */
static int joiner_of(const World *world, int stand)
{
    int joiner = OPERATION_NONE;
    for (const Operation *it = world->operations; it < world->operations + world->spec->operations.count;
         it++) {
        for (int v = 0; v < it->variant_count; v++) {
            const Rendezvous *rendezvous = it->variants[v].rendezvous;
            if (!rendezvous || !rendezvous->join || rendezvous->operation != stand)
                continue;
            if (joiner != OPERATION_NONE)
                return OPERATION_NONE;
            joiner = it->index;
        }
    }
    return joiner;
}

/* The way of one job. */
typedef struct {
    int operation;         /* the next that it comes to, or OPERATION_NONE */
    const Variant *spawns; /* the last variant with a `spawn`, if it has not moved since */
    uint64_t spawn_draw;   /* of that visit */
    bool is_there;         /* It has reached that operation already. */
    int stand;             /* where it waits to be joined in the end, or OPERATION_NONE */
} JobWay;

/* Adds a stop with the legs of its move, unless the train has made that already. */
static void add_stop(MoveCutter *cutter, JobWay *way, const Variant *variant, bool moves)
{
    Courses *courses = cutter->courses;
    World *world = courses->world;
    Course *course = cutter->course;
    PlannedStop stop = {.operation = way->operation,
                        .variant = variant,
                        .steering = course_steering(courses, cutter->job),
                        .length = foresight_length(&cutter->sight),
                        .first = course->legs.count,
                        .earlier = -1};
    const bool leaves = moves && add_move(cutter, way->operation, variant->move);
    stop.end = course->legs.count;
    stop.next = course->stops.count + 1;
    STACK_PUSH(world->guard, course->stops) = stop;
    way->spawns = leaves ? NULL : variant->spawn.count ? variant : stop.end > stop.first ? NULL : way->spawns;
    way->spawn_draw = variant->spawn.count ? cutter->job->draw : way->spawn_draw;
    way->stand = world->operations[way->operation].is_stand ? way->operation : OPERATION_NONE;
    const Call *call = itinerary_call(world, cutter->job);
    way->is_there = false;
    way->operation = leaves ? OPERATION_NONE : foresight_onward(&cutter->sight, variant);
    /* At its next call the train is not where it was, so it is on no loop. */
    courses->part += itinerary_call(world, cutter->job) != call;
}

/* The way has come back to the operation of the stop `last`. This gives the stop at which its loop begins, or
 * -1 if it goes on. No draw counts from the stop `certain` on. */
static int close_loop(const MoveCutter *cutter, int last, int certain)
{
    Course *course = cutter->course;
    const PlannedStop *stops = course->stops.items;
    const uint64_t steering = course_steering(cutter->courses, cutter->job);
    int first = last, second = course->stops.count, rounds = 0;
    for (int at = last; at >= 0; at = stops[at].earlier) {
        if (at >= certain && stops[at].steering == steering)
            return at;
        second = rounds++ ? first : second;
        first = at;
    }
    if (rounds < ROUNDS_FORESEEN)
        return -1;
    course->legs.count = stops[second].first;
    course->stops.count = second;
    return first;
}

/* Gives the stop to which the way comes back, or -1. */
static int follow_operations(MoveCutter *cutter, JobWay *way)
{
    Courses *courses = cutter->courses;
    Course *course = cutter->course;
    courses->part++;
    for (int certain = 0; way->operation != OPERATION_NONE;) {
        if (!way->is_there)
            foresight_reach(&cutter->sight, way->operation);
        course->is_drawn |= cutter->sight.has_drawn;
        certain = cutter->sight.has_drawn ? course->stops.count : certain;
        cutter->sight.has_drawn = false;
        Passing *passing = &courses->passings[way->operation];
        const int last = passing->part == courses->part ? passing->stop : -1;
        const int back = last < 0 ? -1 : close_loop(cutter, last, certain);
        if (back >= 0)
            return back;
        *passing = (Passing){courses->part, course->stops.count};
        const Variant *variant = foresight_start(&cutter->sight, way->operation);
        if (!variant)
            break;
        add_stop(cutter, way, variant, true);
        course->stops.items[passing->stop].earlier = last;
    }
    course->is_drawn |= cutter->sight.has_drawn;
    return -1;
}

static bool may_end_on_shared_track(const MoveCutter *cutter)
{
    const Course *course = cutter->course;
    const int legs = course->legs.count;
    const Indices ends =
        legs ? course->legs.items[legs - 1].targets : (Indices){1, (int *)&course->origin.piece};
    EACH_INDEX (piece, ends)
        if (cutter->courses->world->spec->layout.pieces[*piece].shared)
            return true;
    return false;
}

/* A train that ends on a track may go on as another job: one that it spawns there, or one that joins it.
 * Vehicles that are stabled on shared tracks are not followed, since nobody knows in which order they go.
 * This gives the way of that job, or an empty one if it does not end. */
static JobWay follow_heir(MoveCutter *cutter, const JobWay *way)
{
    const int legs = cutter->course->legs.count, stand = way->stand;
    const JobWay none = {.operation = OPERATION_NONE, .stand = OPERATION_NONE};
    JobWay heir = none;
    if (may_end_on_shared_track(cutter))
        return none;
    if (stand != OPERATION_NONE) {
        const bool was_joiner = cutter->sight.is_joiner;
        cutter->sight.is_joiner = true;
        heir.operation = joiner_of(cutter->courses->world, stand);
        if (follow_operations(cutter, &heir) >= 0)
            return none;
        cutter->sight.is_joiner = was_joiner || cutter->course->legs.count > legs;
    }
    for (int i = 0; way->spawns && i < way->spawns->spawn.count && cutter->course->legs.count == legs; i++) {
        foresight_spawn(&cutter->sight, way->spawn_draw, way->spawns->spawn, i);
        heir = none;
        heir.operation = way->spawns->spawn.items[i];
        heir = follow_operations(cutter, &heir) < 0 ? heir : none;
    }
    return heir;
}

void course_plan(Courses *courses, Course *course, const Whereabouts *at)
{
    MoveCutter cutter = {courses,
                         course,
                         at->job,
                         foresight_begin(courses->world, at->job, courses->steers, course->length),
                         NULL,
                         at->piece,
                         at->under_way ? at->heading : SIDE_ANY,
                         at->under_way ? at->via_passed : 0,
                         0};
    JobWay way = {whereabouts_operation(at), NULL, 0, reach_is_done(courses->world, at->job), OPERATION_NONE};
    if (at->variant)
        add_stop(&cutter, &way, at->variant, at->under_way);
    const int back = follow_operations(&cutter, &way), stops = course->stops.count;
    for (int i = 0; back < 0 && i < HEIRS_FORESEEN && (way.spawns || way.stand != OPERATION_NONE); i++)
        way = follow_heir(&cutter, &way);
    foresight_end(&cutter.sight);
    const int round = back < 0 ? 0 : course->legs.count - course->stops.items[back].first;
    course->loop = round > 1 ? course->legs.count - round : LEG_NONE;
    if (stops)
        course->stops.items[stops - 1].next = round == 1 ? -1 : back;
    if (course->legs.count)
        link_legs(course);
}

void course_cut(Course *course, int leg)
{
    for (PlannedStop *it = course->stops.items; it < course->stops.items + course->stops.count; it++) {
        leg = it->end > leg ? MIN(it->first, leg) : leg;
        it->first = MIN(it->first, leg);
        it->end = MIN(it->end, leg);
    }
    course->legs.count = leg;
    course->loop = LEG_NONE;
    course->round = 0;
    for (int i = 0; i < leg; i++) {
        PlannedMove *it = &course->legs.items[i];
        it->round = false;
        it->next = i + 1 < leg ? i + 1 : LEG_NONE;
        it->key = stream_key(it->key, (uint64_t)(leg - i));
    }
}
