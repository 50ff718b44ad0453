#include "operations/movement/request.h"

#include "operations/engine/job.h"
#include "operations/engine/work.h"
#include "operations/movement/block_search.h"
#include "operations/movement/drive_state.h"

#include <string.h>

/* The end of the next block, if the train has no choice there and does not reach its target. Otherwise 0. */
static int end_of_plain_block(const World *world, const Drive *drive)
{
    const WayStep *steps = drive->steps.items;
    const Move *move = drive_last_leg(drive)->variant->move;
    const bool one_target =
        move->to.place.element >= 0 && world->state.elements[move->to.place.element].piece >= 0;
    if (steps[drive->locked - 1].junction || drive->locked == drive_last_leg(drive)->first)
        return 0;
    for (int i = drive->locked; i + 1 < drive->pieces.count && !steps[i].junction; i++) {
        if (!one_target && world->spec->layout.pieces[drive->pieces.items[i]].kind == PIECE_TRACK)
            return 0;
        if (steps[i].signal)
            return i + 1;
    }
    return 0;
}

static bool plain_block_is_open(MoveSearch *search, const Drive *drive, int end)
{
    bool open = true;
    for (int i = drive->locked; i < end; i++)
        open &= move_may_pass(search, drive->pieces.items[i]);
    const Route block = drive_route(drive, drive->locked, end);
    if (!open && search->reason)
        block_explain(search, block.pieces, block.count);
    search->query.origin = drive->pieces.items[drive->locked - 1];
    return open && !move_is_held_back(search, &block);
}

static const Route *judge(World *world, Drive *drive, WaitReason *reason)
{
    const Leg *leg = drive_last_leg(drive);
    const Move *move = leg->variant->move;
    MoveSearch search = {.world = world,
                         .job = drive->scout,
                         .train = drive->job,
                         .move = move,
                         .pieces = world->spec->layout.pieces,
                         .reason = reason,
                         .length = leg->train.length,
                         .running = true};
    world->judging.taken.stamp++;
    if (reason)
        reason_begin(reason);
    const int end = end_of_plain_block(world, drive), origin = drive->pieces.items[drive->locked - 1];
    if (end)
        return plain_block_is_open(&search, drive, end) ? &drive->plan : NULL;
    search.query = move_query(world, drive->scout, drive->scout, move, origin, -1,
                              drive->steps.items[drive->locked - 1].towards);
    search.query.via_count -= drive->via_passed;
    search.query.via = search.query.via_count ? search.query.via + drive->via_passed : NULL;
    search.query.top_speed = move_round_speed(move, leg->train.top_speed);
    search.signalled = leg->signalled;
    return move_search(&search, leg->variant, move_targets(world, drive->scout, move, origin, NULL));
}

bool request_explain(World *world, Drive *drive, WaitReason *reason)
{
    return judge(world, drive, reason);
}

Tick request_time(const Drive *drive)
{
    return drive->scout->rank.ready;
}

static bool has_changed(const World *world, const WaitReason *reason)
{
    for (const Test *test = reason->tests.items; test < reason->tests.items + reason->tests.count; test++)
        if ((world->state.values[test->slot] >= test->threshold) != (test->kind == TEST_FALL))
            return true;
    return false;
}

/* A grant or a refusal changes what is due next. It may even end the job's operation. */
static void go_on(World *world, Job *job)
{
    if (job->state == JOB_WORKING)
        work_progress(world, job, 0);
    else
        drive_progress(world, job_drive(job));
}

/* While a job is paused, an observer hears only of that. */
static bool is_watched(const World *world, const Drive *drive)
{
    return world->tracer.kinds && drive->job->state == JOB_WORKING && !drive->job->paused;
}

/* Says whether the request can be granted, and brings its blame up to date if not. */
static bool review(World *world, Drive *drive, bool self_check, bool *news)
{
    const bool fresh = drive->request == REQUEST_NEW;
    if (!fresh && !drive->offer && !has_changed(world, &drive->reason)) {
        if (self_check && judge(world, drive, NULL))
            world_fail(world, drive->job->operation->place, "self-check: a train waits at a clear signal");
        return false;
    }
    drive->offer = judge(world, drive, NULL);
    if (drive->offer)
        return true;
    judge(world, drive, &drive->reason);
    const bool changed =
        drive_blame(world, drive, drive->reason.blockers.items, drive->reason.blockers.count);
    if ((fresh || changed) && is_watched(world, drive))
        drive_trace_blame(world, drive, TRACE_BLAME, 0);
    drive->request = REQUEST_REFUSED;
    *news |= fresh;
    if (fresh)
        go_on(world, drive->job);
    return false;
}

FirstRequest request_find_first(World *world, bool self_check)
{
    FirstRequest first = {0};
    const bool claiming = world->judging.claiming;
    world->judging.claiming = false;
    for (int i = 0; i < world->railway.requests.count; i++) {
        Drive *drive = world->railway.requests.items[i];
        if (!review(world, drive, self_check, &first.news))
            continue;
        Job *scout = drive->scout;
        scout->rank.urgency = job_urgency(world, scout);
        if (!first.drive || rank_before(&scout->rank, &first.rank)) {
            first.drive = drive;
            first.rank = scout->rank;
        }
    }
    world->judging.claiming = claiming;
    return first;
}

static bool is_planned(const Drive *drive, const Route *route)
{
    return route == &drive->plan ||
           (route->count == drive->pieces.count - drive->locked &&
            !memcmp(route->pieces, drive->pieces.items + drive->locked, (size_t)route->count * sizeof(int)));
}

static void change_plan(World *world, Drive *drive, const Route *route)
{
    Job *job = drive->job;
    drive_plan(world, drive, drive->pieces.items[drive->locked - 1], route);
    if (job->state != JOB_WORKING)
        return;
    drive_aim(drive);
    job_relocate(world, job);
}

void request_grant(World *world, Drive *drive)
{
    Railway *railway = &world->railway;
    int at = railway->requests.count - 1;
    while (railway->requests.items[at] != drive)
        at--;
    railway->requests.items[at] = railway->requests.items[--railway->requests.count];
    world->judging.claiming = false;
    world->judging.taken.stamp++;
    if (!is_planned(drive, drive->offer))
        change_plan(world, drive, drive->offer);
    const double brakes = drive->braking_point.time,
                 set = drive_now(world, drive) + drive_setup(world, drive);
    /* A train that gets a block when it asks has asked in time, even if it has only just set out. */
    const double clears = request_time(drive) == world->now && set > brakes ? brakes : set;
    if (drive->request == REQUEST_REFUSED && is_watched(world, drive))
        drive_trace_blame(world, drive, TRACE_RESUME, 0);
    drive->request = REQUEST_NONE;
    drive->offer = NULL;
    drive_extend(world, drive, clears);
    world->tracer.occupied.count = 0;
    go_on(world, drive->job);
}

void requests_charge(World *world)
{
    for (int i = 0; i < world->railway.requests.count; i++)
        drive_book_delay(world, world->railway.requests.items[i]);
}
