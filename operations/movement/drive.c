/* The life of a drive: its start, the events along the way, and its end. */
#include "operations/engine/hold.h"
#include "operations/engine/job.h"
#include "operations/engine/knock_on.h"
#include "operations/movement/drive_state.h"
#include "operations/movement/move.h"

#include "elements/track/block.h"

#include <glib.h>
#include <string.h>

/* A `duration` of 0 would make the speeds infinite. */
#define LEAST_STRETCH 1e-9

void drives_reset(World *world)
{
    Railway *railway = &world->railway;
    railway->spare_drives = NULL;
    railway->requests.count = 0;
    for (int i = 0; i < railway->drives.count; i++) {
        Drive *drive = railway->drives.items[i];
        drive->job = NULL;
        drive->next_spare = railway->spare_drives;
        railway->spare_drives = drive;
    }
}

/* A record keeps the memory of its lists. */
static Drive *drive_new(World *world, Job *job)
{
    Drive *drive = world->railway.spare_drives;
    if (drive) {
        world->railway.spare_drives = drive->next_spare;
    } else {
        drive = STACK_PUSH(world->guard, world->railway.drives) = GUARD_NEW(world->guard, Drive, 1);
        drive->scout = guard_alloc(world->guard, world->jobs.records.size);
        drive->reason.guard = world->guard;
        drive->tick = world->clock.tick * world->clock.unit_seconds;
        drive->ticks_a_second = 1 / drive->tick;
    }
    drive->job = job;
    drive->epoch = world->now;
    drive->pieces.count = drive->spans.count = drive->steps.count = drive->legs.count = 0;
    drive->overlap.count = drive->phases.count = drive->blockers.count = 0;
    drive->rear = drive->locked = drive->via_passed = 0;
    drive->scheduled = -1;
    drive->request = REQUEST_NONE;
    drive->offer = NULL;
    drive->booked = drive->leg_delay = 0;
    drive->free_end = 0;
    job_extras(world, job)->drive = drive;
    memcpy(drive->scout, job, world->jobs.records.size);
    return drive;
}

void drive_aim(Drive *drive)
{
    const int last = drive->legs.items->end - 1;
    drive->job->position = drive->pieces.items[last];
    drive->job->heading = (uint8_t)drive->steps.items[last].towards;
}

/* A standing train is taken to have asked in time, so its signal clears as soon as the route could have been
 * set. Until then it blames the piece that opened last. */
static double await_setup(World *world, Drive *drive, const Route *route)
{
    const Layout *layout = &world->spec->layout;
    const Route block = route_first_block(layout, route);
    int last = block.pieces[0];
    for (int i = 1; i < block.count; i++)
        if (world->railway.tracks[block.pieces[i]].open_from > world->railway.tracks[last].open_from)
            last = block.pieces[i];
    const Tick open_from = world->railway.tracks[last].open_from;
    const double wait = drive_setup(world, drive) - (double)(world->now - (open_from - 1)) * drive->tick;
    if (!open_from || wait <= 0)
        return 0;
    drive_blame(
        world, drive,
        &(Blocker){.element = layout->pieces[last].element, .by = world->railway.tracks[last].closed_by}, 1);
    return wait;
}

void drive_start(World *world, Job *job, const Choice *choice, Train train, Running running)
{
    const Layout *layout = &world->spec->layout;
    const Piece *origin = &layout->pieces[choice->origin];
    Drive *drive = drive_new(world, job);
    const double duration = (double)(job->ends - world->now) * drive->tick;
    const bool stretched = formula_given(&job->variant->duration) && running.seconds > 0;
    drive->stretch = stretched ? fmax(LEAST_STRETCH, duration / running.seconds) : 1;
    STACK_PUSH(world->guard, drive->legs) =
        (Leg){job->variant, 1, 1, train, running, choice->route->signalled};
    drive_plan(world, drive, choice->origin, choice->route);
    drive->steps.items->hold = move_leave_origin(world, job, choice->route->leaves);
    drive_aim(drive);
    const double wait = origin->kind == PIECE_BOUNDARY ? 0 : await_setup(world, drive, choice->route);
    drive->free_braking_point = running_start(origin);
    /* A way with no length cannot be stretched, so its `duration` passes before the train sets out. */
    drive->free_braking_point.time = running.seconds > 0 ? 0 : duration;
    drive->braking_point = drive->free_braking_point;
    drive->braking_point.time += wait;
    drive_extend(world, drive, wait);
}

void drive_choose_leg(Drive *drive, Choice *choice)
{
    const Leg *leg = drive->legs.items;
    assert(choice->variant == leg->variant);
    drive->leg_route = drive_route(drive, leg->first, leg->end);
    choice->origin = drive->pieces.items[leg->first - 1];
    choice->route = &drive->leg_route;
}

Running drive_leg_running(const Drive *drive)
{
    return drive->legs.items->running;
}

void drive_take_over(World *world, Drive *drive)
{
    drive->leg_start = drive->leg_began = world->now;
    drive->leg_duration = drive->job->ends - world->now;
    drive->job->ends = TICK_NEVER;
    drive_progress(world, drive);
}

bool drive_is_held_up(const Drive *drive)
{
    return drive->request == REQUEST_REFUSED;
}

/* When the head moves on from a position, `after` seconds later. */
static Tick tick_at(const Drive *drive, double metres, double after)
{
    if (metres >= drive->spans.items[drive->locked - 1].end && !drive_is_complete(drive))
        return TICK_NEVER;
    return drive->epoch +
           drive_ticks(drive, profile_time_at(drive->phases.items, drive->phases.count, metres) + after);
}

/* Whether a train that waits at the end of what it has locked stands beyond a piece, with a junction between.
 * It then needs no overlap there, and other trains must be able to pass it. */
static bool has_turned_off(const Drive *drive, int index)
{
    const Span *spans = drive->spans.items;
    const int last = drive->locked - 1;
    if (index == last ||
        spans[index].end + drive->legs.items->train.length > spans[last].end + FORMULA_EPSILON)
        return false;
    while (index < last && !drive->steps.items[index].junction)
        index++;
    return drive->steps.items[index].junction;
}

static Tick release_time(const Drive *drive, int index)
{
    const WayStep *step = &drive->steps.items[index];
    const Tick due = tick_at(drive, step->frees_at, step->release);
    if (due != TICK_NEVER || drive->request != REQUEST_REFUSED || !has_turned_off(drive, index))
        return due;
    return drive->epoch +
           drive_ticks(drive, drive->phases.items[drive->phases.count - 1].time + step->release);
}

/* The target at which the train stops is not left behind. */
static int count_passed(const Drive *drive)
{
    return drive->locked - drive_is_complete(drive);
}

static void leave_behind(World *world, Drive *drive, int index, Tick freed)
{
    WayStep *step = &drive->steps.items[index];
    step->done = true;
    if (world->tracer.kinds)
        drive_trace_passage(world, drive, index, freed);
    if (!step->hold)
        return;
    hold_unlink(&drive->job->held, step->hold);
    if (freed > world->now) {
        step->hold->job = NULL;
        step->hold->flow = (uint8_t)knock_on_flow(world, drive->job);
        step->hold->until = freed;
        agenda_add(&world->agenda, freed, EVENT_VACATE, step->hold);
    } else {
        hold_free(world, step->hold);
    }
    step->hold = NULL;
}

/* Frees the pieces whose time has come, and gives the time of the next. */
static Tick free_behind(World *world, Drive *drive)
{
    const double length = drive->legs.items->train.length;
    const int passed = count_passed(drive);
    Tick next = TICK_NEVER;
    double nearest = INFINITY, least_release = INFINITY;
    for (int i = drive->rear; i < passed; i++) {
        const WayStep *step = &drive->steps.items[i];
        if (drive->spans.items[i].end + length >= nearest && step->release >= least_release)
            break;
        if (step->done)
            continue;
        const Tick due = release_time(drive, i);
        if (due <= world->now) {
            leave_behind(world, drive, i, world->now);
        } else if (due < next) {
            next = due;
            nearest = step->frees_at;
            least_release = drive->legs.count > 1 ? INFINITY : step->release;
        }
    }
    return next;
}

static void finish(World *world, Drive *drive)
{
    Job *job = drive->job;
    const int last = drive->locked - 1;
    for (int i = drive->rear; i < last; i++) {
        const WayStep *step = &drive->steps.items[i];
        if (!step->done)
            leave_behind(world, drive, i, MAX(world->now, tick_at(drive, step->frees_at, step->release)));
    }
    if (world->tracer.kinds)
        drive_trace_passage(world, drive, last, -1);
    /* A `release` does not free what its own operation has taken. */
    if (drive->steps.items[last].hold)
        drive->steps.items[last].hold->fresh = true;
    for (int i = 0; i < drive->overlap.count; i++) {
        hold_unlink(&job->held, drive->overlap.items[i]);
        hold_free(world, drive->overlap.items[i]);
    }
    job->extras->drive = NULL;
    drive->job = NULL;
    drive->next_spare = world->railway.spare_drives;
    world->railway.spare_drives = drive;
}

static void end_leg(World *world, Drive *drive)
{
    drive->job->ends = world->now;
    drive_book_duration(world, drive);
    if (drive->legs.count == 1)
        finish(world, drive);
    else
        memmove(drive->legs.items, drive->legs.items + 1, (size_t)--drive->legs.count * sizeof(Leg));
}

/* Asks for the next block if it is time, and otherwise gives that time. It is rounded down, so that a coarse
 * tick does not make the train late. */
static Tick ask_in_time(World *world, Drive *drive)
{
    if (drive->request != REQUEST_NONE || drive_is_complete(drive))
        return TICK_NEVER;
    const double seconds = drive->braking_point.time - drive_setup(world, drive);
    const Tick due = drive->epoch + drive_ticks(drive, seconds > 0 ? seconds - drive->tick / 2 : 0);
    if (due > world->now)
        return due;
    drive->request = REQUEST_NEW;
    drive->scout->rank.ready = world->now;
    STACK_PUSH(world->guard, world->railway.requests) = drive;
    return TICK_NEVER;
}

void drive_progress(World *world, Drive *drive)
{
    Job *job = drive->job;
    if (job->paused)
        return;
    if (world->tracer.kinds)
        drive_trace_past(world, drive);
    if (drive->next_release <= world->now)
        drive->next_release = free_behind(world, drive);
    const Tick frees = drive->next_release, asks = ask_in_time(world, drive);
    /* Between two legs, or when one is just ending, the start of the next comes here again. */
    if (job->state != JOB_WORKING || job->ends == world->now)
        return;
    const Tick ends = tick_at(drive, drive->spans.items[drive->legs.items->end - 1].end, 0);
    if (ends <= world->now) {
        end_leg(world, drive);
        return;
    }
    const Tick next = MIN(ends, MIN(frees, asks));
    /* A new request is judged in this tick, and that comes here again. */
    if (next != drive->scheduled && drive->request != REQUEST_NEW)
        agenda_add(&world->agenda, drive->scheduled = next, EVENT_WORK, job);
}

void drive_postpone(Drive *drive, Tick time)
{
    drive->epoch += time;
    drive->leg_start += time;
    drive->next_release = 0;
}

void drive_note_pause(World *world, Drive *drive)
{
    if (!drive->job->paused)
        agenda_add(&world->agenda, drive->scheduled = world->now, EVENT_WORK, drive->job);
    if (!world->tracer.kinds)
        return;
    drive_trace_past(world, drive);
    drive_trace_run(world, drive, drive_now(world, drive), true);
}

bool drive_runs_on(const Drive *drive)
{
    return drive->legs.count > 1;
}

Tick drive_opening_time(const Drive *drive, const Hold *hold)
{
    for (int i = drive->rear; i < count_passed(drive); i++)
        if (drive->steps.items[i].hold == hold)
            return release_time(drive, i);
    return TICK_NEVER;
}

int drive_halt(World *world, Drive *drive)
{
    for (int i = drive->rear; i < drive->locked; i++)
        if (!drive->steps.items[i].done && release_time(drive, i) != TICK_NEVER)
            leave_behind(world, drive, i, world->now);
    return drive->pieces.items[drive->locked - 1];
}
