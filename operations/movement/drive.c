/* The life of a drive: its start, the events along the way, and its end. */
#include "operations/engine/job.h"
#include "operations/movement/drive_state.h"
#include "operations/movement/heed.h"
#include "operations/movement/move.h"
#include "operations/movement/request.h"

#include <glib.h>
#include <string.h>

/* A `duration` of 0 would make the speeds infinite. */
#define LEAST_STRETCH 1e-9

void drives_reset(World *world)
{
    Railway *railway = &world->railway;
    railway->spare_drives = NULL;
    railway->requests.count = railway->ranked_count = 0;
    if (railway->watches)
        memset((void *)railway->watches, 0, (size_t)world->spec->change_id_count * sizeof(RequestWatch *));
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
    drive->way.count = drive->legs.count = drive->watches.count = 0;
    drive->overlap.count = drive->phases.count = drive->blockers.count = 0;
    drive->rear = drive->first_held = drive->locked = 0;
    drive->cut = (StretchCut){0};
    drive->scheduled = -1;
    drive->request = REQUEST_NONE;
    drive->offer = NULL;
    drive->booked = drive->leg_delay = drive->longest.work = 0;
    drive->free_end = 0;
    job_extras(world, job)->drive = drive;
    memcpy(drive->scout, job, world->jobs.records.size);
    return drive;
}

void drive_aim(Drive *drive)
{
    const int last = drive->legs.items->end - 1;
    drive->job->position = drive->way.pieces[last];
    drive->job->heading = (uint8_t)drive->way.steps[last].towards;
}

/* A standing train is taken to have asked in time, so its signal clears as soon as the route could have been
 * set. Until then it blames the piece that opened last. */
static double await_setup(World *world, Drive *drive, const Route *route)
{
    const Layout *layout = &world->spec->layout;
    int last = route->pieces[0];
    for (int i = 1; i < route->block; i++)
        if (world->railway.tracks[route->pieces[i]].open_from > world->railway.tracks[last].open_from)
            last = route->pieces[i];
    const Tick open_from = world->railway.tracks[last].open_from;
    const double wait = drive->last_leg->setup - (double)(world->now - (open_from - 1)) * drive->tick;
    if (!open_from || wait <= 0)
        return 0;
    drive_blame(
        world, drive,
        &(Blocker){.element = layout->pieces[last].element, .by = world->railway.tracks[last].closed_by}, 1);
    return wait;
}

void drive_start(World *world, Job *job, const Choice *choice, const Timing *timing)
{
    const Piece *origin = &world->spec->layout.pieces[choice->origin];
    const Running running = timing->running;
    Drive *drive = drive_new(world, job);
    const double duration = (double)(job->ends - world->now) * drive->tick;
    const bool stretched = formula_given(&job->variant->duration) && running.seconds > 0;
    drive->stretch = stretched ? fmax(LEAST_STRETCH, duration / running.seconds) : 1;
    drive_add_leg(world, drive, job->variant, choice->origin, choice->route, timing);
    drive->way.locks->hold = move_leave_origin(world, job, choice->route->leaves);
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
    choice->origin = drive->way.pieces[leg->first - 1];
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
    drive_progress(world, drive, false);
}

bool drive_is_held_up(const Drive *drive)
{
    return drive->request == REQUEST_REFUSED;
}

static void finish(World *world, Drive *drive)
{
    Job *job = drive->job;
    drive_free_all(world, drive);
    job->extras->drive = NULL;
    drive->job = NULL;
    drive->next_spare = world->railway.spare_drives;
    world->railway.spare_drives = drive;
}

static NOT_INLINED void end_leg(World *world, Drive *drive)
{
    drive->job->ends = world->now;
    drive_book_duration(world, drive);
    heed_note_news(world, drive->job);
    if (drive->legs.count == 1) {
        finish(world, drive);
        return;
    }
    memmove(drive->legs.items, drive->legs.items + 1, (size_t)--drive->legs.count * sizeof(Leg));
    drive->last_leg--;
    drive_plan_end(drive);
}

__attribute__((flatten)) void drive_progress(World *world, Drive *drive, bool alone)
{
    Job *job = drive->job;
    if (job->paused)
        return;
    if (UNLIKELY(world->tracer.kinds))
        drive_trace_past(world, drive);
    /* The delay so far was spent on the pieces that the train has now. */
    if (drive->request == REQUEST_REFUSED)
        drive_book_delay(world, drive);
    do {
        if (drive->next_release <= world->now)
            drive_free_behind(world, drive);
    } while (drive->asks <= world->now && request_make(world, drive, alone && drive->ends > world->now));
    /* Between two legs, or when one is just ending, the start of the next comes here again. */
    if (job->state != JOB_WORKING || job->ends == world->now)
        return;
    if (drive->ends <= world->now) {
        end_leg(world, drive);
        return;
    }
    const Tick next = MIN(drive->ends, MIN(drive->next_release, drive->asks));
    /* A new request is judged in this tick, and that comes here again. */
    if (next != drive->scheduled && drive->request != REQUEST_NEW)
        agenda_add(&world->agenda, drive->scheduled = next, EVENT_WORK, job);
}

void drive_postpone(Drive *drive, Tick time)
{
    drive->epoch += time;
    drive->leg_start += time;
    drive->next_release = 0;
    drive->asks += drive->asks < TICK_NEVER ? time : 0;
    drive->ends += drive->ends < TICK_NEVER ? time : 0;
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

const Job *drive_job(const Drive *drive)
{
    return drive->job;
}
