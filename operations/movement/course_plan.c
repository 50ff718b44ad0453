/* Follows a train through its operations, and through the jobs that take it on, for the stops of its course.
 */
#include "operations/movement/course_state.h"

#include "operations/engine/itinerary.h"
#include "operations/engine/reach.h"

/* A way that comes back to an operation, but not in the same state, is followed for this many rounds. If it
 * has not ended by then, its first round is taken to repeat. */
enum { ROUNDS_FORESEEN = 8 };

/* A train is followed through this many changes from one job to another. */
enum { HEIRS_FORESEEN = 8 };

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
    const bool leaves = moves && course_add_move(cutter, way->operation, variant->move);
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
