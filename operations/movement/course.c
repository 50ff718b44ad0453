#include "operations/movement/course_state.h"

#include "elements/track/passing_place.h"
#include "operations/engine/foresight.h"
#include "operations/engine/reach.h"
#include "operations/movement/heed.h"

/* A train that runs on is found up to this many operations further on. */
enum { STOPS_SOUGHT = 40, SIZE_KEPT = 1 << 15 };

static void note_formula(Courses *courses, bool *steers, const Formula *formula)
{
    if (formula->shape <= SHAPE_CONSTANT)
        return;
    formula_mark_attributes(formula, steers);
    courses->reads |= formula->reads;
}

/* The speed decides among routes, which matters only where there are signals or a cap. */
static void note_variant(Courses *courses, bool *steers, const Variant *variant)
{
    const Layout *layout = &courses->world->spec->layout;
    for (int i = 0; i < variant->term_count; i++)
        if (!(variant->terms[i].reads & READS_STATE))
            note_formula(courses, steers, &variant->terms[i]);
    for (int i = 0; i < variant->chance_count; i++)
        note_formula(courses, steers, &variant->chances[i].amount);
    for (int i = 0; i < variant->named_count; i++)
        steers[variant->named[i].reference.attribute] = true;
    const Move *move = variant->move;
    if (move && !move->to.here && move->to.place.attribute >= 0)
        steers[move->to.place.attribute] = true;
    if (move && (layout->signalled || layout->route_variants))
        note_formula(courses, steers, &move->speed);
}

Courses *courses_new(World *world, Hops *hops)
{
    const ModelSpec *spec = world->spec;
    const Itineraries *calls = &spec->itineraries;
    Courses *courses = GUARD_NEW(world->guard, Courses, 1);
    *courses = (Courses){.world = world, .hops = hops, .replication = 1, .sweep = 1};
    map_init(&courses->known, world->guard, sizeof(Course *));
    map_init(&courses->places, world->guard, sizeof(PassingPlace));
    courses->passings = GUARD_NEW(world->guard, Passing, spec->operations.count);
    bool *steers = courses->steers = GUARD_NEW(world->guard, bool, spec->attribute_count);
    for (const Operation *it = world->operations; it < world->operations + spec->operations.count; it++)
        for (int v = 0; v < it->variant_count; v++)
            note_variant(courses, steers, &it->variants[v]);
    foresight_mark_sources(spec, steers);
    for (int c = 0; calls->count && c < calls->column_count; c++)
        courses->personal |= c != CALL_PLACE && c != CALL_TARGET && c != CALL_PASS &&
                             (calls->columns[c].here == spec->length || steers[calls->columns[c].here] ||
                              steers[calls->columns[c].next]);
    if (calls->count)
        steers[calls->itinerary] = steers[calls->reached] = true;
    for (int i = 0; i < spec->attribute_count; i++)
        if (steers[i])
            STACK_PUSH(world->guard, courses->steering) = i;
    courses->may_draw = foresight_may_draw(spec, steers);
    return courses;
}

void courses_reset(Courses *courses)
{
    courses->replication++;
}

bool courses_shift(const Courses *courses)
{
    return courses->reads & (READS_STATE | READS_NOW | READS_CLOCK);
}

uint64_t course_steering(const Courses *courses, const Job *job)
{
    uint64_t key = 0;
    for (int i = 0; i < courses->steering.count; i++)
        key += number_hash(job->attributes[courses->steering.items[i]], (uint64_t)i);
    return key;
}

static uint64_t add_visit(const Courses *courses, const Job *job, uint64_t key)
{
    return stream_key(stream_key(key + job->draw, job->serial), courses->replication);
}

static uint64_t add_own_terms(const Courses *courses, const Job *job, uint64_t key)
{
    if (courses->reads & READS_PLAN)
        key = stream_key(key + (uint64_t)job->days, (uint64_t)job->planned);
    if (courses->personal || courses->world->plan || courses->reads & READS_RANDOM)
        key = add_visit(courses, job, key);
    return key;
}

uint64_t course_likeness(const Courses *courses, const Job *job)
{
    return add_own_terms(courses, job, course_steering(courses, job));
}

static int size_of(const Course *course)
{
    return 4 + course->legs.count + course->stops.count + course->ways.count / 8;
}

static Course *find_course(Courses *courses, const Whereabouts *at, double length, uint64_t steering,
                           bool is_cut)
{
    World *world = courses->world;
    const Job *job = at->job;
    const Standpoint origin = {at->piece, at->heading};
    uint64_t key = stream_key(number_key(steering, length), pair_key(origin.piece, (int)origin.heading));
    key = stream_key(key, pair_key(whereabouts_operation(at), at->under_way ? 1 + at->via_passed : 0));
    key = add_own_terms(
        courses, job,
        stream_key(key, (uintptr_t)at->variant + is_cut + (reach_is_done(world, at->job) ? 0 : 2)));
    if (courses_shift(courses))
        key = stream_key(key, ++courses->asked);
    Course **known = map_find(&courses->known, key);
    /* A course that is drawn only shows that each job here has one of its own. */
    if (known && (*known)->is_drawn)
        known = map_find(&courses->known, key = add_visit(courses, job, key));
    if (known)
        return *known;
    Course *course = STACK_PUSH(world->guard, courses->all) = GUARD_NEW(world->guard, Course, 1);
    *course = (Course){.origin = origin, .length = length, .is_cut = is_cut};
    course_plan(courses, course, at);
    courses->size += size_of(course);
    return *(Course **)map_add(&courses->known, course->key = key) = course;
}

bool courses_may_draw(const Courses *courses)
{
    return courses->may_draw;
}

bool course_note_ways(Courses *courses, const Whereabouts *at, double length)
{
    Course *course = find_course(courses, at, length, course_steering(courses, at->job), false);
    bool opposed = false;
    for (int i = 0; course->noted != courses->replication && i < course->ways.count; i++) {
        const Standpoint way = course->ways.items[i];
        heed_note_way(courses->world, way.piece, way.heading);
        opposed |= way_is_opposed(courses->world, way.piece, way.heading);
    }
    course->noted = courses->replication;
    return opposed;
}

bool courses_are_many(const Courses *courses)
{
    return courses->size > 2 * courses->size_kept + SIZE_KEPT;
}

void course_keep(Courses *courses, Course *course)
{
    course->kept = courses->sweep;
}

void courses_forget(Courses *courses)
{
    int count = 0;
    courses->size = 0;
    map_reset(&courses->known);
    for (int i = 0; i < courses->all.count; i++) {
        Course *it = courses->all.items[i];
        if (it->kept == courses->sweep) {
            *(Course **)map_obtain(&courses->known, it->key) = courses->all.items[count++] = it;
            courses->size += size_of(it);
            continue;
        }
        guard_release(it->legs.items);
        guard_release(it->stops.items);
        guard_release(it->ways.items);
        guard_release(it);
    }
    courses->all.count = count;
    courses->size_kept = courses->size;
    courses->sweep++;
}

static int leg_or_loop(const Course *course, int leg)
{
    return leg < course->legs.count ? leg : course->loop;
}

/* Sets the leg of a train that is at that stop. Says whether it is where the course has it. */
static bool find_leg(Progress *progress, const Whereabouts *at)
{
    const Course *course = progress->course;
    const PlannedStop *stop = &course->stops.items[progress->stop];
    if (!at->under_way) {
        progress->leg = leg_or_loop(course, at->variant ? stop->end : stop->first);
        return progress->leg == LEG_NONE ||
               standpoints_contain(progress_leg(*progress)->hop->starts, at->piece);
    }
    const bool has_begun = progress->leg > stop->first && progress->leg < stop->end;
    for (progress->leg = has_begun ? progress->leg : stop->first; progress->leg < stop->end;
         progress->leg++) {
        const PlannedMove *leg = progress_leg(*progress);
        const HopNode *node = hop_node_at(leg->hop, at->piece);
        if (node && !standpoints_contain(leg->hop->ends, at->piece))
            return node->heading == at->heading && (node->start || !leg->via.count);
    }
    return false;
}

/* Looks for a stop at that operation, from the last at which the train was seen. */
static bool keeps_to(Progress *progress, const Whereabouts *at, int operation, uint64_t steering,
                     double length)
{
    const PlannedStop *stops = progress->course->stops.items;
    Progress now = *progress;
    for (int sought = 0; now.stop >= 0 && sought < STOPS_SOUGHT; sought++) {
        const PlannedStop *stop = &stops[now.stop];
        if (stop->operation == operation && stop->steering == steering &&
            (!at->variant || at->variant == stop->variant)) {
            const bool keeps = stop->length == length && find_leg(&now, at) &&
                               (now.leg >= progress->leg || now.leg == LEG_NONE || progress_leg(now)->round);
            *progress = keeps ? now : *progress;
            return keeps;
        }
        now.stop = stop->next;
    }
    return false;
}

/* A train at an operation that has no bearing on its way is as good as at the next that has. */
static bool is_on_course(const Courses *courses, Progress *progress, const Whereabouts *at, uint64_t steering,
                         double length)
{
    const int operation = whereabouts_operation(at);
    if (keeps_to(progress, at, operation, steering, length))
        return true;
    const int onward = foresight_skip_detour(courses->world->spec, operation);
    Whereabouts idle = *at;
    idle.variant = NULL;
    return onward != operation && keeps_to(progress, &idle, onward, steering, length);
}

static Course *course_with_hops(Courses *courses, const Whereabouts *at, double length, uint64_t steering,
                                bool is_cut)
{
    Course *course = find_course(courses, at, length, steering, is_cut);
    if (!course->has_hops)
        course_find_hops(courses, course);
    return course;
}

Progress course_progress(Courses *courses, const Progress *before, const Whereabouts *at, double length,
                         bool cuts)
{
    const uint64_t steering = course_steering(courses, at->job);
    Progress progress = before ? *before : (Progress){0};
    if (progress.course && progress.leg != LEG_NONE && is_on_course(courses, &progress, at, steering, length))
        return progress;
    Course *course = course_with_hops(courses, at, length, steering, false);
    if (cuts && course->dead_end)
        course = course_with_hops(courses, at, length, steering, true);
    return (Progress){course, course->stops.count ? 0 : -1, course->legs.count ? 0 : LEG_NONE};
}
