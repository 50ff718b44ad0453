/* The run of a drive. Each block that the train gets lengthens the real run and the unhindered one. */
#include "operations/movement/drive_state.h"

#include "operations/movement/move.h"
#include "operations/movement/onward.h"

#include <glib.h>
#include <string.h>

/* Phases that are past are dropped once there are this many. */
enum { PAST_PHASES = 48 };

static void cut_new_block(World *world, Drive *drive)
{
    const int most = drive->cut.count + STRETCHES_A_SPAN * (drive->locked - drive->cut.tail);
    while (UNLIKELY(drive->stretch_room < most))
        drive->stretches =
            guard_double(world->guard, drive->stretches, &drive->stretch_room, sizeof(Stretch));
    const ProfileWay way = {
        .spans = drive->way.spans, .count = drive->locked, .length = drive->legs.items->train.length};
    profile_cut(&way, &drive->cut, drive->stretches);
}

/* Plans a run into the room behind the drive's phases, without counting them. */
static Profile plan_behind(World *world, Drive *drive, bool stops, RunPhase start)
{
    const int first = profile_stretch_at(drive->stretches, drive->cut.count, start.metres);
    const int count = drive->cut.count - first;
    while (UNLIKELY(drive->phases.capacity <= drive->phases.count + PHASES_A_STRETCH * count))
        drive->phases.items =
            guard_double(world->guard, drive->phases.items, &drive->phases.capacity, sizeof(RunPhase));
    return profile_run(drive->stretches + first, count, stops, start,
                       drive->phases.items + drive->phases.count);
}

static double end_of(const Drive *drive, Profile profile)
{
    return drive->phases.items[drive->phases.count + profile.count - 1].time;
}

/* Drops the phases on which the release of no piece can depend any longer. */
static NOT_INLINED void drop_past_phases(const World *world, Drive *drive)
{
    RunPhase *phases = drive->phases.items;
    const double needed = drive->way.spans[MIN(drive->first_held, drive->locked - 1)].end;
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
    const bool stops = drive->way.steps[drive->locked - 1].member >= 0;
    const RunPhase free = drive->free_braking_point;
    const bool alike = free.metres == start.metres && free.speed == start.speed;
    while (drive->phases.count && drive->phases.items[drive->phases.count - 1].time >= start.time)
        drive->phases.count--;
    if (drive->phases.count > PAST_PHASES)
        drop_past_phases(world, drive);
    if (!alike) {
        const Profile profile = plan_behind(world, drive, stops, free);
        drive->free_braking_point = profile.braking_point;
        drive->free_end = end_of(drive, profile);
    }
    const Profile profile = plan_behind(world, drive, stops, start);
    drive->braking_point = profile.braking_point;
    if (alike) {
        drive->free_braking_point = profile.braking_point;
        drive->free_braking_point.time -= start.time - free.time;
        drive->free_end = end_of(drive, profile) - (start.time - free.time);
    }
    drive->phases.count += profile.count;
    drive->next_release = 0;
    /* The time of asking is rounded down, so that a coarse tick does not make the train late. */
    const double seconds = profile.braking_point.time - drive->last_leg->setup;
    drive->asks = drive_is_complete(drive)
                      ? TICK_NEVER
                      : drive->epoch + drive_ticks(drive, seconds > 0 ? seconds - drive->tick / 2 : 0);
    drive_plan_end(drive);
}

/* The earliest time at which the train could pass the end of what it has locked. */
static Tick earliest_passing(World *world, Drive *drive, RunPhase start)
{
    return drive->epoch + drive_ticks(drive, end_of(drive, plan_behind(world, drive, false, start)));
}

/* The train has the last block of a move. Adds the next move to its way, if it can run on into that. */
static NOT_INLINED bool run_on(World *world, Drive *drive, RunPhase start)
{
    const int last = drive->locked - 1, target = drive->way.pieces[last];
    const Leg *leg = drive->last_leg;
    NextMove next;
    if (!onward_find(world, drive->scout, leg->variant, target, drive->way.steps[last].towards, &next) ||
        (next.earliest > world->now && next.earliest > earliest_passing(world, drive, start)))
        return false;
    memcpy(drive->scout, next.job, world->jobs.records.size);
    const Train train = move_train(world, drive->scout, next.variant->move);
    /* A move frees the track where it starts, however the train came to hold it. */
    for (Hold *hold = drive->job->held; hold; hold = hold->next)
        if (hold->element == drive->way.steps[last].element)
            drive->way.locks[last].hold = hold;
    drive_add_leg(world, drive, next.variant, target, next.route,
                  move_timing(world, target, next.route, &train));
    return true;
}

__attribute__((flatten)) void drive_extend(World *world, Drive *drive, double clears)
{
    const int first = drive->locked;
    const bool continues = drive->phases.count > 0;
    const RunPhase start = clears > drive->braking_point.time
                               ? profile_state_at(drive->phases.items, drive->phases.count, clears)
                               : drive->braking_point;
    if (UNLIKELY(world->tracer.kinds) && continues)
        drive_trace_past(world, drive);
    drive_lock_block(world, drive);
    cut_new_block(world, drive);
    if (drive_is_complete(drive) && !run_on(world, drive, start))
        drive_lock_overlap(world, drive);
    replan(world, drive, start);
    drive_book_delay(world, drive);
    if (UNLIKELY(world->tracer.kinds)) {
        drive_trace_run(world, drive, continues ? start.time : 0, continues);
        drive_trace_block(world, drive, first, clears);
    }
    if (continues)
        drive_drop_past(drive, MIN(drive->free_braking_point.metres, drive->braking_point.metres));
}
