/* The way of a drive: its plan, the locking of each block, and the run that follows from it. */
#include "operations/movement/drive_state.h"

#include "elements/track/block.h"
#include "operations/engine/hold.h"
#include "operations/movement/move.h"
#include "operations/movement/onward.h"

#include <string.h>

/* Phases and pieces that are past are dropped once there are this many. */
enum { PAST_PHASES = 4, PAST_PIECES = 64 };

Route drive_route(const Drive *drive, int first, int end)
{
    return (Route){.count = end - first,
                   .pieces = drive->pieces.items + first,
                   .leaves = drive->steps.items[first - 1].towards,
                   .enters = side_opposite(drive->steps.items[end - 1].towards)};
}

const Job *drive_job(const Drive *drive)
{
    return drive->job;
}

Whereabouts drive_whereabouts(const Layout *layout, const Drive *drive, double further)
{
    const int last = drive->locked - 1;
    const double tail = drive->spans.items[last].end + further - drive->legs.items->train.length;
    Whereabouts at = {.job = drive->scout,
                      .variant = drive_last_leg(drive)->variant,
                      .under_way = !drive_is_complete(drive),
                      .piece = drive->pieces.items[last],
                      .heading = drive->steps.items[last].towards,
                      .via_passed = drive->via_passed};
    for (int i = drive->rear; at.under_way && i < last + (further > 0); i++)
        if (drive->spans.items[i].end > tail + FORMULA_EPSILON)
            covered_add(&at.covered, layout, drive->pieces.items[i]);
    return at;
}

static void add_step(World *world, Drive *drive, int piece, Side towards, Span span)
{
    const Piece *it = &world->spec->layout.pieces[piece];
    const double stretch = drive->stretch;
    track_note_way(&world->railway.tracks[piece], towards);
    STACK_PUSH(world->guard, drive->pieces) = piece;
    STACK_PUSH(world->guard, drive->spans) =
        stretch == 1 ? span
                     : (Span){span.end, span.limit / stretch, span.acceleration / (stretch * stretch),
                              span.braking / (stretch * stretch)};
    STACK_PUSH(world->guard, drive->steps) = (WayStep){
        .towards = towards,
        .signal = it->signal[towards] && drive_last_leg(drive)->signalled,
        .junction = piece_is_junction(it),
        .asked = -1,
        .locked = -1,
        .entered = NAN,
        .cleared = NAN,
    };
}

/* Works out when a piece will be freed. As in any move, a train with no length frees a route with no signals
 * only at its end. */
static void plan_release(const World *world, Drive *drive, int index)
{
    const Leg *leg = drive_last_leg(drive);
    const Move *move = leg->variant->move;
    WayStep *step = &drive->steps.items[index];
    const bool held_to_end = !leg->signalled && leg->train.length <= 0;
    step->frees_at = drive->spans.items[held_to_end ? leg->end - 1 : index].end + leg->train.length;
    if (step->signal)
        step->frees_at += move_overlap(move, &world->spec->layout.pieces[drive->pieces.items[index]]);
    step->release = leg->signalled ? move->bound.route_release * world->clock.unit_seconds : 0;
}

void drive_plan(World *world, Drive *drive, int origin, const Route *route)
{
    const Layout *layout = &world->spec->layout;
    Leg *leg = drive_last_leg(drive);
    Span *spans = world->railway.spans;
    running_spans(layout, origin, route, leg->train, spans);
    drive->pieces.count = drive->spans.count = drive->steps.count = drive->locked;
    if (!drive->locked)
        add_step(world, drive, origin, route->leaves, spans[0]);
    drive->locked = drive->pieces.count;
    const double start = drive->spans.items[drive->locked - 1].end;
    for (int i = 0; i < route->count; i++) {
        spans[i + 1].end += start;
        add_step(world, drive, route->pieces[i], route_heading(layout, route, i), spans[i + 1]);
    }
    leg->end = drive->pieces.count;
    if (leg->first == drive->locked)
        plan_release(world, drive, drive->locked - 1);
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
static Hold *take_step(World *world, Drive *drive, int index)
{
    const int piece = drive->pieces.items[index];
    const bool target = index + 1 == drive->pieces.count;
    Job *job = drive->job;
    if (job->state == JOB_WORKING && (job->used || job->timed)) {
        const int element = world->spec->layout.pieces[piece].element;
        Hold *used = take_from_use(job, &job->used, element) ?: take_from_use(job, &job->timed, element);
        if (used)
            return used;
    }
    Hold *hold =
        target ? move_take_target(world, drive->job, piece, side_opposite(drive->steps.items[index].towards))
               : move_take_piece(world, drive->job, piece, &drive->job->held);
    for (int i = drive->rear; !hold && i < index; i++) {
        if (drive->pieces.items[i] != piece)
            continue;
        hold = drive->steps.items[i].hold;
        drive->steps.items[i].hold = NULL;
    }
    return hold;
}

static void lock_block(World *world, Drive *drive)
{
    const Indices via = drive_last_leg(drive)->variant->move->via;
    do {
        const int index = drive->locked++;
        WayStep *step = &drive->steps.items[index];
        step->asked = drive->scout->rank.ready;
        step->locked = world->now;
        step->hold = take_step(world, drive, index);
        plan_release(world, drive, index);
        if (drive->via_passed < via.count && via.items[drive->via_passed] == drive->pieces.items[index])
            drive->via_passed++;
    } while (!drive->steps.items[drive->locked - 1].signal && !drive_is_complete(drive));
}

static ProfileWay way_of(const World *world, const Drive *drive)
{
    const Piece *last = &world->spec->layout.pieces[drive->pieces.items[drive->locked - 1]];
    return (ProfileWay){drive->spans.items + drive->rear, drive->locked - drive->rear,
                        drive->legs.items->train.length, last->kind != PIECE_BOUNDARY};
}

/* Plans a run into the room behind the drive's phases, without counting them. */
static Profile plan_behind(World *world, Drive *drive, const ProfileWay *way, RunPhase start)
{
    Railway *railway = &world->railway;
    while (railway->stretches.capacity < STRETCHES_A_SPAN * way->count)
        railway->stretches.items = guard_double(world->guard, railway->stretches.items,
                                                &railway->stretches.capacity, sizeof(Stretch));
    while (drive->phases.capacity < drive->phases.count + PHASES_A_SPAN * way->count)
        drive->phases.items =
            guard_double(world->guard, drive->phases.items, &drive->phases.capacity, sizeof(RunPhase));
    return profile_plan(way, start, railway->stretches.items, drive->phases.items + drive->phases.count);
}

static double end_of(const Drive *drive, Profile profile)
{
    return drive->phases.items[drive->phases.count + profile.count - 1].time;
}

/* Keeps the phases that lie before `time`, as far as the release of a piece may still depend on them. */
static void trim_phases(const World *world, Drive *drive, double time)
{
    RunPhase *phases = drive->phases.items;
    while (drive->phases.count && phases[drive->phases.count - 1].time >= time)
        drive->phases.count--;
    if (drive->phases.count <= PAST_PHASES)
        return;
    double needed = drive->spans.items[drive->locked - 1].end;
    for (int i = drive->rear; i < drive->locked && needed > drive->spans.items[i].end; i++)
        needed = drive->steps.items[i].done ? needed : drive->spans.items[i].end;
    const double now = drive_now(world, drive);
    int past = 0;
    while (past + 1 < drive->phases.count && phases[past + 1].metres < needed && phases[past + 1].time < now)
        past++;
    drive->phases.count -= past;
    memmove(phases, phases + past, (size_t)drive->phases.count * sizeof *phases);
}

/* The real run goes on from `start`, and the unhindered one from where it would have begun to brake. If that
 * is the same place and speed, the one only lags behind the other. */
static void replan(World *world, Drive *drive, RunPhase start)
{
    const ProfileWay way = way_of(world, drive);
    const RunPhase free = drive->free_braking_point;
    const bool alike = free.metres == start.metres && free.speed == start.speed;
    trim_phases(world, drive, start.time);
    if (!alike) {
        const Profile profile = plan_behind(world, drive, &way, free);
        drive->free_braking_point = profile.braking_point;
        drive->free_end = end_of(drive, profile);
    }
    const Profile profile = plan_behind(world, drive, &way, start);
    drive->braking_point = profile.braking_point;
    if (alike) {
        drive->free_braking_point = profile.braking_point;
        drive->free_braking_point.time -= start.time - free.time;
        drive->free_end = end_of(drive, profile) - (start.time - free.time);
    }
    drive->phases.count += profile.count;
}

static void drop_past_pieces(Drive *drive)
{
    const int past = drive->rear < drive->legs.items->first ? drive->rear : drive->legs.items->first - 1;
    if (past < PAST_PIECES)
        return;
    const size_t left = (size_t)(drive->pieces.count - past);
    memmove(drive->pieces.items, drive->pieces.items + past, left * sizeof(int));
    memmove(drive->spans.items, drive->spans.items + past, left * sizeof(Span));
    memmove(drive->steps.items, drive->steps.items + past, left * sizeof(WayStep));
    drive->pieces.count = drive->spans.count = drive->steps.count = (int)left;
    drive->rear -= past;
    drive->locked -= past;
    for (Leg *leg = drive->legs.items; leg < drive->legs.items + drive->legs.count; leg++) {
        leg->first -= past;
        leg->end -= past;
    }
}

/* The earliest time at which the train could pass the end of what it has locked. */
static Tick earliest_passing(World *world, Drive *drive, RunPhase start)
{
    ProfileWay way = way_of(world, drive);
    way.stops = false;
    return drive->epoch + drive_ticks(drive, end_of(drive, plan_behind(world, drive, &way, start)));
}

/* The train has the last block of a move. Adds the next move to its way, if it can run on into that. */
static bool run_on(World *world, Drive *drive, RunPhase start)
{
    const int last = drive->locked - 1, target = drive->pieces.items[last];
    const Leg *leg = drive_last_leg(drive);
    NextMove next;
    if (!onward_find(world, drive->scout, leg->variant, target, drive->steps.items[last].towards, &next) ||
        (next.earliest > world->now && next.earliest > earliest_passing(world, drive, start)))
        return false;
    const Layout *layout = &world->spec->layout;
    memcpy(drive->scout, next.job, world->jobs.records.size);
    const Train train = move_train(world, drive->scout, next.variant->move);
    const Leg added = {next.variant,
                       drive->locked,
                       drive->locked,
                       train,
                       move_timing(world, target, next.route, &train)->running,
                       next.route->signalled};
    STACK_PUSH(world->guard, drive->legs) = added;
    drive->via_passed = 0;
    /* A move frees the track where it starts, however the train came to hold it. */
    for (Hold *hold = drive->job->held; hold; hold = hold->next)
        if (hold->element == layout->pieces[target].element)
            drive->steps.items[last].hold = hold;
    drive_plan(world, drive, target, next.route);
    return true;
}

static void lock_overlap(World *world, Drive *drive)
{
    const int last = drive->locked - 1;
    const Leg *leg = drive_last_leg(drive);
    if (!drive->steps.items[last].signal)
        return;
    const Indices switches = move_overlap_switches(world, leg->variant->move, drive->pieces.items[last],
                                                   drive->steps.items[last].towards);
    EACH_INDEX (piece, switches) {
        Hold *hold = move_take_piece(world, drive->job, *piece, &drive->job->held);
        if (hold)
            STACK_PUSH(world->guard, drive->overlap) = hold;
    }
}

void drive_extend(World *world, Drive *drive, double clears)
{
    const int first = drive->locked;
    const bool continues = drive->phases.count > 0;
    const RunPhase start = clears > drive->braking_point.time
                               ? profile_state_at(drive->phases.items, drive->phases.count, clears)
                               : drive->braking_point;
    if (continues && world->tracer.kinds)
        drive_trace_past(world, drive);
    lock_block(world, drive);
    if (drive_is_complete(drive) && !run_on(world, drive, start))
        lock_overlap(world, drive);
    replan(world, drive, start);
    drive->next_release = 0;
    drive_book_delay(world, drive);
    if (world->tracer.kinds) {
        drive_trace_run(world, drive, continues ? start.time : 0, continues);
        drive_trace_block(world, drive, first, clears);
    }
    const double behind = drive->free_braking_point.metres < drive->braking_point.metres
                              ? drive->free_braking_point.metres
                              : drive->braking_point.metres;
    while (drive->steps.items[drive->rear].done &&
           drive->spans.items[drive->rear].end + drive->legs.items->train.length < behind)
        drive->rear++;
    if (continues)
        drop_past_pieces(drive);
}
