/* Finds the ways by which a train can make the legs of its course. */
#include "operations/movement/course_state.h"

#include "operations/movement/move_query.h"

#include <glib.h>

/* Ends a course before the move to which that leg belongs. */
static void cut_before(Course *course, int leg)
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

/* Finds the hop of a leg from the origins that are in the scratch. If `allowed` is given, the train stops
 * only there. Says whether there is a way from each origin. */
static bool find_hop(Courses *courses, Course *course, int index, const Standpoints *allowed)
{
    World *world = courses->world;
    PlannedMove *leg = &course->legs.items[index];
    courses->targets.count = 0;
    for (int i = 0; i < leg->targets.count; i++) {
        const int target = leg->targets.items[i];
        const Piece *piece = &world->spec->layout.pieces[target];
        const bool is_there =
            standpoints_contain((Standpoints){courses->origins.count, courses->origins.items}, target);
        if ((is_there || (leg->fitting ? leg->fitting >> i & 1 : piece_fits(piece, leg->length))) &&
            (!allowed || standpoints_contain(*allowed, target) || piece->kind == PIECE_BOUNDARY))
            STACK_PUSH(world->guard, courses->targets) = target;
    }
    const HopQuery query = {.origins = {courses->origins.count, courses->origins.items},
                            .targets = {courses->targets.count, courses->targets.items},
                            .stays = leg->targets,
                            .waits = leg->fitting,
                            .optional = leg->optional && !leg->via.count,
                            .move = leg->move,
                            .query = {.enters = leg->enters,
                                      .via_count = leg->via.count,
                                      .via = leg->via.items,
                                      .top_speed = leg->top_speed}};
    leg->hop = hop_find(courses->hops, &query);
    return leg->hop->starts.count == query.origins.count;
}

/* A train that has reached a boundary is out of the way. */
static void add_origins(Courses *courses, Standpoints standpoints)
{
    for (const Standpoint *it = standpoints.items; it < standpoints.items + standpoints.count; it++)
        if (courses->world->spec->layout.pieces[it->piece].kind != PIECE_BOUNDARY &&
            !standpoints_contain((Standpoints){courses->origins.count, courses->origins.items}, it->piece))
            STACK_PUSH(courses->world->guard, courses->origins) = *it;
}

static void set_origins(Courses *courses, const Course *course, int index)
{
    courses->origins.count = 0;
    if (index)
        add_origins(courses, course->legs.items[index - 1].hop->ends);
    else
        STACK_PUSH(courses->world->guard, courses->origins) = course->origin;
}

/* First forwards, for the places that the train can reach. Then backwards, to leave out those from which it
 * could not go on. */
void course_find_hops(Courses *courses, Course *course)
{
    PlannedMove *legs = course->legs.items;
    bool whole = true;
    for (int i = 0; i < course->legs.count; i++) {
        set_origins(courses, course, i);
        whole &= find_hop(courses, course, i, NULL);
        const bool has_no_way = courses->origins.count && !legs[i].hop->starts.count;
        if (has_no_way && course->is_cut)
            cut_before(course, i);
        else
            course->dead_end |= has_no_way;
    }
    const int count = course->legs.count, loop = course->loop;
    for (int i = count - 2; !whole && i >= 0; i--) {
        set_origins(courses, course, i);
        find_hop(courses, course, i, &legs[i + 1].hop->starts);
    }
    for (int i = 0; !whole && i < count; i++) {
        set_origins(courses, course, i);
        course->blind |= !find_hop(courses, course, i, &legs[i].hop->ends);
    }
    if (loop != LEG_NONE) {
        set_origins(courses, course, loop);
        add_origins(courses, legs[count - 1].hop->ends);
        course->blind |= !find_hop(courses, course, loop, &legs[loop].hop->ends);
    }
    for (int i = count - 1; loop == LEG_NONE && i >= 0; i--)
        legs[i].straight = i + 1 == count || (legs[i + 1].straight && !legs[i + 1].hop->turns);
    course->has_hops = true;
}
