/* The way of a drive: its plan, and the locking of each block. */
#include "operations/movement/drive_state.h"

#include "operations/engine/hold.h"
#include "operations/movement/heed.h"
#include "operations/movement/move.h"

#include <string.h>

/* Pieces that are past are dropped once there are this many. */
enum { PAST_PIECES = 64 };

Whereabouts drive_whereabouts(const Layout *layout, const Drive *drive, double further)
{
    const int last = drive->locked - 1;
    const double tail = drive->way.spans[last].end + further - drive->legs.items->train.length;
    Whereabouts at = {.job = drive->scout,
                      .variant = drive->last_leg->variant,
                      .under_way = !drive_is_complete(drive),
                      .piece = drive->way.pieces[last],
                      .heading = drive->way.steps[last].towards,
                      .via_passed = drive->via_passed};
    for (int i = drive->rear; at.under_way && i < last + (further > 0); i++)
        if (drive->way.spans[i].end > tail + FORMULA_EPSILON)
            covered_add(&at.covered, layout, drive->way.pieces[i]);
    return at;
}

static NOT_INLINED void enlarge(Guard *guard, Way *way)
{
    int room[] = {way->capacity, way->capacity, way->capacity};
    way->pieces = guard_double(guard, way->pieces, &way->capacity, sizeof *way->pieces);
    way->steps = guard_double(guard, way->steps, &room[0], sizeof *way->steps);
    way->spans = guard_double(guard, way->spans, &room[1], sizeof *way->spans);
    way->locks = guard_double(guard, way->locks, &room[2], sizeof *way->locks);
}

/* Works out when a piece will be freed. As in any move, a train with no length frees a route with no signals
 * only at its end. */
HOT void plan_release(const World *world, Drive *drive, int index)
{
    const Leg *leg = drive->last_leg;
    const Way *way = &drive->way;
    const bool held_to_end = !leg->signalled && leg->train.length <= 0;
    double frees_at = way->spans[held_to_end ? leg->end - 1 : index].end + leg->train.length;
    if (way->steps[index].signal)
        frees_at += move_overlap(leg->variant->move, &world->spec->layout.pieces[way->pieces[index]]);
    way->locks[index].frees_at = frees_at;
    way->locks[index].release = leg->release;
}

static Span stretched(Span span, double stretch)
{
    return (Span){span.end, span.limit / stretch, span.acceleration / (stretch * stretch),
                  span.braking / (stretch * stretch)};
}

void drive_plan(World *world, Drive *drive, int origin, const Route *route)
{
    Leg *leg = drive->last_leg;
    Way *way = &drive->way;
    const int known = drive->locked, first = known ? known : 1;
    way->count = leg->end = first + route->count;
    while (way->capacity < way->count)
        enlarge(world->guard, way);
    memcpy(way->pieces + first, route->pieces, (size_t)route->count * sizeof(int));
    memcpy(way->steps + first, route->steps, (size_t)route->count * sizeof(RouteStep));
    const Span before = known ? way->spans[known - 1] : (Span){0};
    running_spans(&world->spec->layout, origin, route, leg->train, way->spans + first - 1);
    if (known) {
        way->spans[known - 1] = before;
    } else {
        way->pieces[0] = origin;
        way->steps[0] = piece_step(&world->spec->layout.pieces[origin], route->leaves);
        way->locks[0] = (PieceLock){.asked = -1, .locked = -1, .entered = NAN, .cleared = NAN};
    }
    for (int i = known; i < way->count; i++) {
        way->spans[i].end += before.end;
        way->steps[i].signal &= leg->signalled;
        heed_note_way(world, way->pieces[i], way->steps[i].towards);
    }
    for (int i = known; drive->stretch != 1 && i < way->count; i++)
        way->spans[i] = stretched(way->spans[i], drive->stretch);
    drive->locked = first;
    if (leg->first == first)
        plan_release(world, drive, first - 1);
}

void drive_add_leg(World *world, Drive *drive, const Variant *variant, int origin, const Route *route,
                   const Timing *timing)
{
    const MoveSettings *settings = &variant->move->bound;
    const double unit = route->signalled ? world->clock.unit_seconds : 0;
    drive->last_leg = &STACK_PUSH(world->guard, drive->legs);
    *drive->last_leg = (Leg){.variant = variant,
                             .first = drive->locked ? drive->locked : 1,
                             .train = timing->train,
                             .running = timing->running,
                             .signalled = route->signalled,
                             .setup = settings->route_setup * unit,
                             .release = settings->route_release * unit};
    drive->via_passed = 0;
    drive_plan(world, drive, origin, route);
}

/* A piece of the way that the move has taken with `use` must stay the train's until it has passed. Gives the
 * hold, or NULL if the piece is not on that list. */
static Hold *take_from_use(Job *job, Hold **list, int element)
{
    for (Hold *hold = *list; hold; hold = hold->next) {
        if (hold->element != element || hold->lost)
            continue;
        hold_unlink(list, hold);
        hold->need = -1;
        hold->next = job->held;
        return job->held = hold;
    }
    return NULL;
}

/* Takes a piece for the way. If the train has it already because its way runs in a circle, the piece is now
 * freed after its second passage. If it has it by a `hold`, it keeps it. */
static Hold *take_piece(World *world, Drive *drive, int index)
{
    const Way *way = &drive->way;
    const RouteStep *step = &way->steps[index];
    Job *job = drive->job;
    if (job->state == JOB_WORKING && UNLIKELY(job->used || job->timed)) {
        Hold *used =
            take_from_use(job, &job->used, step->element) ?: take_from_use(job, &job->timed, step->element);
        if (used)
            return used;
    }
    Hold *hold = index + 1 == way->count
                     ? move_take_target(world, job, way->pieces[index], side_opposite(step->towards))
                     : move_take_piece(world, job, (Pick){step->element, step->member}, &job->held);
    for (int i = drive->first_held; !hold && i < index; i++) {
        if (way->pieces[i] != way->pieces[index])
            continue;
        hold = way->locks[i].hold;
        way->locks[i].hold = NULL;
    }
    return hold;
}

/* A train has no choice of its next block if that has no junction and none of its targets, and if no ways
 * part at the signal. Gives the end of such a block, or else 0. */
static int end_without_choice(const World *world, const Drive *drive)
{
    const Way *way = &drive->way;
    const int place = drive->last_leg->variant->move->to.place.element;
    if (way->steps[drive->locked - 1].junction)
        return 0;
    for (int i = drive->locked; i + 1 < way->count && !way->steps[i].junction; i++) {
        if (world->spec->layout.pieces[way->pieces[i]].kind == PIECE_TRACK &&
            (place < 0 || world->state.elements[place].piece < 0))
            return 0;
        if (way->steps[i].signal)
            return i + 1;
    }
    return 0;
}

void drive_lock_block(World *world, Drive *drive)
{
    const Way *way = &drive->way;
    const Indices via = drive->last_leg->variant->move->via;
    do {
        const int index = drive->locked++;
        PieceLock *lock = &way->locks[index];
        if (UNLIKELY(world->tracer.kinds))
            *lock = (PieceLock){
                .asked = drive->scout->rank.ready, .locked = world->now, .entered = NAN, .cleared = NAN};
        lock->done = false;
        lock->hold = take_piece(world, drive, index);
        plan_release(world, drive, index);
        if (drive->via_passed < via.count && via.items[drive->via_passed] == way->pieces[index])
            drive->via_passed++;
    } while (!way->steps[drive->locked - 1].signal && !drive_is_complete(drive));
    drive->block_end = end_without_choice(world, drive);
}

void drive_lock_overlap(World *world, Drive *drive)
{
    const int last = drive->locked - 1;
    const Leg *leg = drive->last_leg;
    if (!drive->way.steps[last].signal)
        return;
    const Indices switches = move_overlap_switches(world, leg->variant->move, drive->way.pieces[last],
                                                   drive->way.steps[last].towards);
    EACH_INDEX (piece, switches) {
        const Piece *it = &world->spec->layout.pieces[*piece];
        Hold *hold = move_take_piece(world, drive->job, (Pick){it->element, it->member}, &drive->job->held);
        if (hold)
            STACK_PUSH(world->guard, drive->overlap) = hold;
    }
}

static NOT_INLINED void drop_first(Drive *drive, int past, double behind)
{
    Way *way = &drive->way;
    const size_t left = (size_t)(way->count -= past);
    memmove(way->pieces, way->pieces + past, left * sizeof *way->pieces);
    memmove(way->steps, way->steps + past, left * sizeof *way->steps);
    memmove(way->spans, way->spans + past, left * sizeof *way->spans);
    memmove(way->locks, way->locks + past, (size_t)(drive->locked -= past) * sizeof *way->locks);
    drive->rear -= past;
    drive->first_held -= past;
    drive->block_end -= drive->block_end ? past : 0;
    for (Leg *leg = drive->legs.items; leg <= drive->last_leg; leg++) {
        leg->first -= past;
        leg->end -= past;
    }
    const StretchCut cut = drive->cut;
    const int first = profile_stretch_at(drive->stretches, cut.count, behind);
    drive->cut = (StretchCut){cut.tail - past, cut.head - past, cut.slowest - past, cut.count - first};
    memmove(drive->stretches, drive->stretches + first, (size_t)drive->cut.count * sizeof(Stretch));
}

void drive_drop_past(Drive *drive, double behind)
{
    const Leg *leg = drive->legs.items;
    while (drive->rear < drive->first_held && drive->way.spans[drive->rear].end + leg->train.length < behind)
        drive->rear++;
    const int past = drive->rear < leg->first ? drive->rear : leg->first - 1;
    if (past >= PAST_PIECES)
        drop_first(drive, past, behind);
}
