#include "operations/movement/head_on.h"

#include "elements/track/block.h"
#include "operations/engine/hold.h"
#include "operations/movement/appearance.h"
#include "operations/movement/head_on_search.h"
#include "operations/movement/move_query.h"

#include <float.h>
#include <stdlib.h>

/* Up to this many trains on the layout, a move that the reservations refuse is searched for as well. Among
 * trains that go round loops, the search would let in more than it can find ways for later on. With signals
 * it may count on moves that a train cannot make. */
enum { TRAINS_SEARCHED = 7, TRAINS_SEARCHED_WITH_LOOPS = 4, TRAINS_SEARCHED_WITH_SIGNALS = 1 };

typedef struct HeadOn {
    Hops *hops;
    Courses *courses;
    Reservations *reservations;
    HeadOnSearch *search;
    const Piece **longest_first; /* Those that are not built come last. */
} HeadOn;

static int compare_room(const void *first, const void *second)
{
    const Piece *a = *(const Piece *const *)first, *b = *(const Piece *const *)second;
    if (a->built != b->built)
        return b->built - a->built;
    return (a->usable_length < b->usable_length) - (a->usable_length > b->usable_length);
}

static NOT_INLINED HeadOn *head_on_new(World *world)
{
    const Layout *layout = &world->spec->layout;
    HeadOn *it = GUARD_NEW(world->guard, HeadOn, 1);
    it->hops = hops_new(world);
    it->courses = courses_new(world, it->hops);
    it->reservations = reservations_new(world, it->hops);
    it->search = head_on_search_new(world);
    it->longest_first = GUARD_NEW(world->guard, const Piece *, layout->count);
    for (int i = 0; i < layout->count; i++)
        it->longest_first[i] = &layout->pieces[i];
    qsort((void *)it->longest_first, (size_t)layout->count, sizeof(const Piece *), compare_room);
    return it;
}

static HeadOn *head_on_of(World *world)
{
    if (!world->railway.head_on)
        world->railway.head_on = head_on_new(world);
    HeadOn *it = world->railway.head_on;
    if (courses_are_many(it->courses)) {
        reservations_keep_courses(it->reservations, it->courses);
        courses_forget(it->courses);
    }
    return it;
}

static void forget_trains(HeadOn *it)
{
    if (!reservations_are_blank(it->reservations))
        hops_reset(it->hops);
    reservations_reset(it->reservations);
}

void head_on_reset(World *world)
{
    HeadOn *it = world->railway.head_on;
    world->railway.follows_trains = world->spec->avoid_head_on && world->spec->layout.count;
    if (!it)
        return;
    forget_trains(it);
    courses_reset(it->courses);
    head_on_search_reset(it->search);
}

/* Where a job stands, or will stand when it has run over all that it has locked. `train` is the job, or the
 * one that it is about to join. */
static Whereabouts whereabouts_of(const World *world, Job *job, const Job *train)
{
    if (job_drive(train))
        return drive_whereabouts(&world->spec->layout, job_drive(train), 0);
    return (Whereabouts){.job = job,
                         .variant = job->state == JOB_WORKING ? job->variant : NULL,
                         .piece = train->position,
                         .heading = (Side)train->heading};
}

static bool is_inside(const World *world, const Job *train, const Whereabouts *at)
{
    const PieceKind kind = world->spec->layout.pieces[at->piece].kind;
    return job_drive(train) ? kind != PIECE_BOUNDARY : kind == PIECE_TRACK && hold_of_position(world, train);
}

static Stance stance_for(const World *world, HeadOn *it, const Job *train, const Stance *before,
                         const Whereabouts *at, bool cuts)
{
    const double length = train->attributes[world->spec->length];
    return (Stance){(Job *)train,
                    course_progress(it->courses, before ? &before->progress : NULL, at, length, cuts),
                    at->piece, SIDE_ANY, at->covered};
}

/* A train that has no way on is followed as far as it can go. Otherwise no position could be solved, and the
 * other trains would lose their protection. */
static Stance stance_of(const World *world, HeadOn *it, const Job *train, const Stance *before,
                        const Whereabouts *at)
{
    return stance_for(world, it, train, before, at, true);
}

/* The stance after a move. It keeps its dead end if the move is what leads the train there. */
static Stance stance_after(const World *world, HeadOn *it, Job *job, const Job *train, const Stance *known,
                           const Whereabouts *there)
{
    const Stance after = stance_for(world, it, train, known, there, false);
    if (LIKELY(!after.progress.course->dead_end))
        return after;
    const Whereabouts here = whereabouts_of(world, job, train);
    const Stance before = known ? *known : stance_of(world, it, train, NULL, &here);
    return before.progress.course->is_cut ? stance_of(world, it, train, NULL, there) : after;
}

static bool has_few_trains(const World *world, const HeadOn *it)
{
    return reservations_count(it->reservations) <= (world->railway.signalled ? TRAINS_SEARCHED_WITH_SIGNALS
                                                    : reservations_have_loops(it->reservations)
                                                        ? TRAINS_SEARCHED_WITH_LOOPS
                                                        : TRAINS_SEARCHED);
}

/* Stands for the way in which requests are decided. A train from outside is one more. */
static int rule_of(const World *world, const HeadOn *it)
{
    const int count = reservations_count(it->reservations);
    return reservations_hold(it->reservations) +
           2 * (has_few_trains(world, it) + (count < RESERVATIONS_CROWD) + (count <= RESERVATIONS_CROWD));
}

static void put_train(World *world, HeadOn *it, const Stance *stance)
{
    const int rule = rule_of(world, it);
    if (!reservations_put(it->reservations, stance))
        return;
    state_advance(&world->state, spec_change_id(world->spec, CHANGE_TRAINS));
    if (rule != rule_of(world, it))
        state_advance(&world->state, spec_change_id(world->spec, CHANGE_RULE));
}

static void forget_train(World *world, const Job *job)
{
    HeadOn *it = world->railway.head_on;
    const Stance *before = it ? reservations_find(it->reservations, job) : NULL;
    if (!before)
        return;
    Stance gone = *before;
    gone.progress.leg = LEG_NONE;
    put_train(world, it, &gone);
}

void head_on_note_heir(World *world, const Job *train, Job *heir)
{
    HeadOn *it = world->railway.head_on;
    if (it && reservations_find(it->reservations, train) && !reservations_find(it->reservations, heir))
        reservations_hand_over(it->reservations, train, heir);
}

void head_on_note_leave(World *world, const Job *job)
{
    const Hold *own = hold_of_position(world, job);
    Job *successor = own && !own->berth ? appearance_successor(world, job) : NULL;
    if (successor)
        head_on_note_heir(world, job, successor);
    forget_train(world, job);
}

void head_on_follow(World *world, Job *job)
{
    const Whereabouts at = whereabouts_of(world, job, job);
    if (!is_inside(world, job, &at)) {
        if (job->footing != FOOTING_BESIDE)
            forget_train(world, job);
        return;
    }
    HeadOn *it = head_on_of(world);
    const Stance stance = stance_of(world, it, job, reservations_find(it->reservations, job), &at);
    put_train(world, it, &stance);
}

static void follow_all_trains(World *world, HeadOn *it)
{
    EACH_JOB (job, world) {
        if (job->position < 0 || !job->held)
            continue;
        const Whereabouts at = whereabouts_of(world, job, job);
        if (!is_inside(world, job, &at))
            continue;
        const Stance stance = stance_of(world, it, job, NULL, &at);
        reservations_put(it->reservations, &stance);
    }
}

void head_on_note_train(World *world, Job *job)
{
    HeadOn *it = head_on_of(world);
    const Whereabouts at = whereabouts_of(world, job, job);
    if (!course_note_ways(it->courses, &at, job->attributes[world->spec->length]) ||
        world->railway.follows_trains)
        return;
    world->railway.follows_trains = true;
    state_advance(&world->state, spec_change_id(world->spec, CHANGE_RULE));
    follow_all_trains(world, it);
}

int head_on_fitting(World *world, const Job *job)
{
    const HeadOn *it = head_on_of(world);
    const double length = job->attributes[world->spec->length];
    int fitting = 0;
    for (int high = world->spec->layout.count; fitting < high;) {
        const int middle = (fitting + high) / 2;
        if (piece_fits(it->longest_first[middle], length))
            fitting = middle + 1;
        else
            high = middle;
    }
    return fitting;
}

uint64_t head_on_likeness(World *world, const Job *job)
{
    return stream_key(course_likeness(head_on_of(world)->courses, job),
                      (uint64_t)head_on_fitting(world, job));
}

bool head_on_tells_all_apart(World *world)
{
    return courses_may_draw(head_on_of(world)->courses);
}

bool head_on_is_contested(const World *world, const Job *train, const int *pieces, int count)
{
    const HeadOn *it = world->railway.head_on;
    /* The way that the search has found is reserved nowhere, so any block may spoil it. */
    if (it && !reservations_hold(it->reservations))
        return true;
    for (int i = 0; it && i < count; i++)
        if (reservations_come_first(it->reservations, train, pieces[i]))
            return true;
    return false;
}

bool head_on_is_possible(const World *world, const Route *route, const Route *block)
{
    for (int i = 0; i < block->count; i++)
        if (world->railway.tracks[route->pieces[i]].ways & 1U << side_opposite(route_heading(route, i)))
            return true;
    return false;
}

/* Where the train will stand when it has run to the end of the block. */
static Whereabouts after_block(const World *world, Job *job, const Job *train, const Variant *variant,
                               const Route *route, const Route *block)
{
    const Layout *layout = &world->spec->layout;
    const Indices via = variant->move->via;
    Whereabouts at = {.job = job,
                      .variant = variant,
                      .under_way = block->count < route->count,
                      .piece = block->pieces[block->count - 1],
                      .heading = side_opposite(block->enters)};
    if (!at.under_way)
        return at;
    double metres = 0;
    for (int i = 0; i < block->count; i++)
        metres += layout->pieces[block->pieces[i]].length;
    const double length = train->attributes[world->spec->length];
    if (job_drive(train)) {
        const Whereabouts behind = drive_whereabouts(layout, job_drive(train), fmax(metres, DBL_MIN));
        at.covered = behind.covered;
        at.via_passed = behind.via_passed;
    } else if (metres + FORMULA_EPSILON < length) {
        covered_add(&at.covered, layout, train->position);
    }
    for (int i = 0; i < block->count; i++) {
        metres -= layout->pieces[block->pieces[i]].length;
        if (i + 1 < block->count && metres + FORMULA_EPSILON < length)
            covered_add(&at.covered, layout, block->pieces[i]);
        at.via_passed += at.via_passed < via.count && via.items[at.via_passed] == block->pieces[i];
    }
    return at;
}

static bool allows(World *world, Job *job, const Job *train, const Whereabouts *there, Side end,
                   WaitReason *reason)
{
    HeadOn *it = head_on_of(world);
    const Stance *known = reservations_find(it->reservations, train);
    Stance after = stance_after(world, it, job, train, known, there);
    after.end = end;
    if (reason) {
        reason_await(reason, world, spec_change_id(world->spec, CHANGE_RULE));
        world->railway.unsettled |= courses_shift(it->courses);
    }
    const Course *course = after.progress.course;
    const bool hold = reservations_hold(it->reservations);
    const bool passes = hold && reservations_try(it->reservations, &after, reason);
    /* While the reservations prove nothing, no further train may join a loop. */
    const bool fails = hold ? !course->blind : !known && course->round;
    const bool is_decided = passes || (fails && !has_few_trains(world, it));
    if (reason && (!is_decided || courses_shift(it->courses)))
        reason_await(reason, world, spec_change_id(world->spec, CHANGE_TRAINS));
    if (is_decided)
        return passes;
    if (reservations_count(it->reservations) == (known != NULL) && !course->blind && course->loop == LEG_NONE)
        return true;
    const Whereabouts here = whereabouts_of(world, job, train);
    const Stance before = known ? *known : stance_of(world, it, train, NULL, &here);
    return head_on_search_allows(it->search, it->reservations, &before, &after,
                                 is_inside(world, train, &here));
}

bool head_on_allows(World *world, Job *job, const Job *train, const Variant *variant, const Route *route,
                    const Route *block, WaitReason *reason)
{
    if (world->spec->layout.pieces[block->pieces[block->count - 1]].kind == PIECE_BOUNDARY)
        return true;
    bool opposed = world->railway.follows_trains;
    for (int i = 0; !opposed && i < block->count; i++)
        opposed = way_is_opposed(world, route->pieces[i], route_heading(route, i));
    if (!opposed)
        return true;
    const Whereabouts there = after_block(world, job, train, variant, route, block);
    if (world->railway.follows_trains)
        return allows(world, job, train, &there, block->enters, reason);
    /* The train would be the first to run against the others. Nothing may be kept of a mere question. */
    follow_all_trains(world, head_on_of(world));
    const bool allowed = allows(world, job, train, &there, block->enters, NULL);
    forget_trains(world->railway.head_on);
    if (reason)
        reason_await(reason, world, spec_change_id(world->spec, CHANGE_TRAINS));
    world->railway.unsettled |= reason != NULL;
    return allowed;
}

bool head_on_allows_appearance(World *world, Job *job, Side end)
{
    const Whereabouts there = whereabouts_of(world, job, job);
    return !world->railway.follows_trains || allows(world, job, job, &there, end, NULL);
}
