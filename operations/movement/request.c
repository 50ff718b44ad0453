#include "operations/movement/request.h"

#include "elements/boolean.h"
#include "operations/engine/job.h"
#include "operations/engine/work.h"
#include "operations/movement/block_search.h"
#include "operations/movement/drive_state.h"
#include "operations/movement/head_on.h"
#include "operations/movement/heed.h"

#include <assert.h>
#include <string.h>

static MoveSearch search_for(World *world, Drive *drive, WaitReason *reason)
{
    const Leg *leg = drive->last_leg;
    return (MoveSearch){.world = world,
                        .job = drive->scout,
                        .train = drive->job,
                        .move = leg->variant->move,
                        .pieces = world->spec->layout.pieces,
                        .reason = reason,
                        .query.origin = drive->way.pieces[drive->locked - 1],
                        .length = leg->train.length,
                        .running = true,
                        .signalled = leg->signalled};
}

static NOT_INLINED __attribute__((flatten)) bool may_take_planned_block(World *world, Drive *drive,
                                                                        WaitReason *reason)
{
    MoveSearch search = search_for(world, drive, reason);
    const Route block = drive_route(drive, drive->locked, drive->block_end);
    if (world->precedence)
        move_begin_heeding(&search);
    if (move_may_pass_all(&search, &block, block.count))
        return !move_is_held_back(&search, &block);
    if (reason)
        block_explain(&search, block.pieces, block.count);
    return false;
}

static NOT_INLINED const Route *choose_block(World *world, Drive *drive, WaitReason *reason)
{
    const Leg *leg = drive->last_leg;
    MoveSearch search = search_for(world, drive, reason);
    const int origin = search.query.origin;
    search.query = (RouteQuery){.origin = origin,
                                .leaves = drive->way.steps[drive->locked - 1].towards,
                                .enters = move_end_side(&search.move->to, drive->scout),
                                .via_count = search.move->via.count - drive->via_passed,
                                .top_speed = move_round_speed(search.move, leg->train.top_speed),
                                .most = 1};
    search.query.via = search.query.via_count ? search.move->via.items + drive->via_passed : NULL;
    const Indices targets = move_targets(world, drive->scout, search.move, origin, NULL);
    MoveSearch flying = search;
    flying.flying = drive->scout->rank.ready == world->now;
    const Route *route = move_search(&flying, leg->variant, targets);
    if (route || !flying.flying || !flying.has_expected)
        return route;
    /* The train has to stop, and from rest another route may be the fastest. */
    if (reason)
        reason_begin(reason);
    return move_search(&search, leg->variant, targets);
}

static bool is_contested(const World *world, const Drive *drive)
{
    return world->railway.follows_trains &&
           head_on_is_contested(world, drive->job, drive->way.pieces + drive->locked,
                                drive->block_end - drive->locked);
}

/* What the request would get now, or NULL. `reason` may be NULL. */
static const Route *judge(World *world, Drive *drive, WaitReason *reason)
{
    world->judging.taken.stamp++;
    if (reason)
        reason_begin(reason);
    if (!drive->block_end || is_contested(world, drive))
        return choose_block(world, drive, reason);
    return may_take_planned_block(world, drive, reason) ? &drive->plan : NULL;
}

/* Whether the train has no choice, its block is free, and there is no rule that could hold it back. */
static bool is_plainly_free(const World *world, const Drive *drive)
{
    for (int i = drive->locked; i < drive->block_end; i++)
        if (!boolean_is_free(&world->state, drive->way.steps[i].member))
            return false;
    return drive->block_end && !world->precedence && !is_contested(world, drive);
}

bool request_explain(World *world, Drive *drive, WaitReason *reason)
{
    return judge(world, drive, reason);
}

Tick request_time(const Drive *drive)
{
    return drive->scout->rank.ready;
}

/* Makes a refused request wait for a change of anything that its reason has tested. */
static void park(World *world, Drive *drive)
{
    Railway *railway = &world->railway;
    if (UNLIKELY(!railway->watches))
        railway->watches = GUARD_NEW(world->guard, RequestWatch *, world->spec->change_id_count);
    while (UNLIKELY(drive->watches.capacity < drive->reason.tests.count))
        drive->watches.items =
            guard_double(world->guard, drive->watches.items, &drive->watches.capacity, sizeof(RequestWatch));
    drive->watches.count = drive->reason.tests.count;
    for (int i = 0; i < drive->watches.count; i++) {
        const int change_id = drive->reason.tests.items[i].slot / 2;
        RequestWatch *watch = &drive->watches.items[i], **first = &railway->watches[change_id];
        *watch = (RequestWatch){*first, first, drive};
        if (watch->next)
            watch->next->link = &watch->next;
        *first = watch;
        world->state.flags[change_id] |= CHANGE_WATCHED;
    }
}

void request_notice(World *world, int change_id)
{
    Railway *railway = &world->railway;
    while (railway->watches[change_id]) {
        Drive *drive = railway->watches[change_id]->drive;
        while (drive->watches.count) {
            const RequestWatch *watch = &drive->watches.items[--drive->watches.count];
            *watch->link = watch->next;
            if (watch->next)
                watch->next->link = watch->link;
        }
        STACK_PUSH(world->guard, railway->requests) = drive;
    }
}

/* A grant or a refusal changes what is due next. It may even end the job's operation. */
static void go_on(World *world, Job *job)
{
    drive_progress(world, job_drive(job), false);
    if (job->state == JOB_WORKING && job->ends == world->now)
        work_progress(world, job, 0);
}

/* While a job is paused, an observer hears only of that. */
static bool is_watched(const World *world, const Drive *drive)
{
    return world->tracer.kinds && drive->job->state == JOB_WORKING && !drive->job->paused;
}

/* Brings the blame of a request up to date, from its reason. Says whether it has been refused for the first
 * time. */
static NOT_INLINED bool refuse(World *world, Drive *drive)
{
    const bool fresh = drive->request == REQUEST_NEW;
    const bool changed =
        drive_blame(world, drive, drive->reason.blockers.items, drive->reason.blockers.count);
    if ((fresh || changed) && is_watched(world, drive))
        drive_trace_blame(world, drive, TRACE_BLAME, 0);
    drive->request = REQUEST_REFUSED;
    if (fresh)
        heed_note_news(world, drive->job);
    park(world, drive);
    if (fresh)
        go_on(world, drive->job);
    return fresh;
}

/* Most requests are granted, so the reason is only worked out for one that is not. */
static bool can_be_granted(World *world, Drive *drive)
{
    if (is_plainly_free(world, drive))
        drive->offer = &drive->plan;
    else if (drive->block_end || !(drive->offer = judge(world, drive, NULL)))
        drive->offer = judge(world, drive, &drive->reason);
    return drive->offer;
}

static NOT_INLINED void check_parked(World *world)
{
    for (int i = 0; i < world->railway.drives.count; i++) {
        Drive *drive = world->railway.drives.items[i];
        if (drive->job && drive->watches.count && judge(world, drive, NULL))
            world_fail(world, drive->job->operation->place, "self-check: a train waits at a clear signal");
    }
}

/* Puts a request among the ranked ones. They end with the first, so that a grant moves none of them. */
static void rank_request(World *world, Drive *drive)
{
    Railway *railway = &world->railway;
    Drive **ranked = railway->requests.items;
    Job *scout = drive->scout;
    scout->rank.urgency = job_urgency(world, scout);
    railway->ranks_shift |= operation_has_shifting_priority(scout->operation);
    int low = 0;
    for (int high = railway->ranked_count; low < high;) {
        const int middle = (low + high) / 2;
        if (rank_before(&ranked[middle]->scout->rank, &scout->rank))
            high = middle;
        else
            low = middle + 1;
    }
    if (low < railway->ranked_count)
        memmove((void *)&ranked[low + 1], (void *)&ranked[low],
                (size_t)(railway->ranked_count - low) * sizeof(Drive *));
    ranked[low] = drive;
    railway->ranked_count++;
}

/* Judges the requests that have no offer, and finds the first of those that have one. Says whether its offer
 * is from an earlier turn, so that another train may have taken the block since. */
static bool rank_requests(World *world, FirstRequest *first)
{
    Railway *railway = &world->railway;
    Drive *best_new = NULL;
    railway->ranks_shift &= railway->ranked_count > 0;
    for (int i = 0; railway->ranks_shift && i < railway->ranked_count; i++) {
        Job *scout = railway->requests.items[i]->scout;
        if (job_urgency(world, scout) != scout->rank.urgency)
            railway->ranked_count = i;
    }
    for (int i = railway->ranked_count; i < railway->requests.count; i++) {
        Drive *drive = railway->requests.items[i];
        const bool had_offer = drive->offer;
        if (!had_offer && !can_be_granted(world, drive)) {
            first->news |= refuse(world, drive);
            continue;
        }
        rank_request(world, drive);
        if (!had_offer && railway->requests.items[railway->ranked_count - 1] == drive)
            best_new = drive;
    }
    railway->requests.count = railway->ranked_count;
    first->drive = railway->ranked_count ? railway->requests.items[railway->ranked_count - 1] : NULL;
    if (first->drive)
        first->rank = first->drive->scout->rank;
    return first->drive && first->drive != best_new;
}

FirstRequest request_find_first(World *world, bool self_check)
{
    FirstRequest first = {0};
    const bool claiming = world->judging.claiming;
    world->judging.claiming = false;
    if (UNLIKELY(self_check))
        check_parked(world);
    while (rank_requests(world, &first) && !can_be_granted(world, first.drive))
        world->railway.ranked_count--;
    world->judging.claiming = claiming;
    return first;
}

static bool is_planned(const Drive *drive, const Route *route)
{
    return route == &drive->plan ||
           (route->count == drive->way.count - drive->locked &&
            !memcmp(route->pieces, drive->way.pieces + drive->locked, (size_t)route->count * sizeof(int)));
}

static NOT_INLINED void change_plan(World *world, Drive *drive, const Route *route)
{
    Job *job = drive->job;
    drive_plan(world, drive, drive->way.pieces[drive->locked - 1], route);
    if (job->state != JOB_WORKING)
        return;
    drive_aim(drive);
    job_relocate(world, job);
}

static void take_offer(World *world, Drive *drive)
{
    if (drive->request == REQUEST_REFUSED)
        drive_book_delay(world, drive);
    if (!is_planned(drive, drive->offer))
        change_plan(world, drive, drive->offer);
    const double brakes = drive->braking_point.time, set = drive_now(world, drive) + drive->last_leg->setup;
    /* A train that gets a block when it asks has asked in time, even if it has only just set out. */
    const double clears = request_time(drive) == world->now && set > brakes ? brakes : set;
    if (drive->request == REQUEST_REFUSED && is_watched(world, drive))
        drive_trace_blame(world, drive, TRACE_RESUME, 0);
    drive->request = REQUEST_NONE;
    drive->offer = NULL;
    drive_extend(world, drive, clears);
    head_on_note(world, drive->job);
    heed_note_news(world, drive->job);
    world->tracer.occupied.count = 0;
}

void request_grant(World *world, Drive *drive)
{
    Railway *railway = &world->railway;
    assert(railway->ranked_count == railway->requests.count &&
           railway->requests.items[railway->ranked_count - 1] == drive);
    railway->ranked_count = --railway->requests.count;
    world->judging.claiming = false;
    world->judging.taken.stamp++;
    take_offer(world, drive);
    go_on(world, drive->job);
}

bool request_make(World *world, Drive *drive, bool alone)
{
    Job *scout = drive->scout;
    drive->asks = TICK_NEVER;
    scout->rank.ready = world->now;
    if (alone && world_is_calm(world) && is_plainly_free(world, drive)) {
        scout->rank.urgency = job_urgency(world, scout);
        drive->offer = &drive->plan;
        take_offer(world, drive);
        return true;
    }
    drive->request = REQUEST_NEW;
    STACK_PUSH(world->guard, world->railway.requests) = drive;
    return false;
}

void requests_charge(World *world)
{
    for (int i = 0; i < world->railway.drives.count; i++) {
        Drive *drive = world->railway.drives.items[i];
        if (drive->job && drive->request != REQUEST_NONE)
            drive_book_delay(world, drive);
    }
}
