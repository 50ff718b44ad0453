/* The delay of a drive is the time by which it reaches the end of what it has locked later than its
 * unhindered run. That lag never shrinks, so each rise is booked as it becomes known. The time that is lost
 * in gathering speed goes to whatever held the train up last. */
#include "operations/movement/drive_state.h"

#include "operations/engine/hold.h"
#include "operations/engine/job.h"
#include "operations/engine/wait_group.h"

#include <glib.h>

static NOT_INLINED __attribute__((flatten)) void charge(World *world, Drive *drive, Tick delay)
{
    Job *job = drive->job;
    Blame blame = {0};
    blame_set(&world->tally, &blame, job->operation->index, drive->blockers.items, drive->blockers.count);
    if (world->causes.followed)
        wait_follow(world, job, &blame, (double)delay);
    blame_charge(&blame, (double)delay, (double)delay * job->cost);
    blame_clear(&world->tally, &blame);
    job_lose_time(world, job, tally_stage(&world->tally, job->operation->index, job->flow), delay);
    if (world->tracer.kinds)
        drive_trace_blame(world, drive, TRACE_LOSS, delay);
}

void drive_book_delay(World *world, Drive *drive)
{
    if (!drive->blockers.count)
        return;
    const double stops = drive->phases.items[drive->phases.count - 1].time;
    const double now = drive->request == REQUEST_NONE ? 0 : drive_now(world, drive);
    const Tick delay = drive_ticks(drive, MAX(0, MAX(stops, now) - drive->free_end)) - drive->booked;
    if (delay <= 0)
        return;
    drive->booked += delay;
    drive->leg_delay += delay;
    charge(world, drive, delay);
}

/* Time is still lost when the way is free again, so whoever is in the way must be noted now. For a group that
 * is whoever keeps its first closed member. */
static int who_closes(const World *world, int name)
{
    EACH_INDEX (part, world->state.elements[name].parts) {
        const Element *element = &world->state.elements[*part];
        const Member *member = element->member_count ? &world->state.members[element->first_member] : NULL;
        if (member && member->outages)
            return BY_OUTAGE;
        if (member && member->occupied)
            return hold_blocker_by(world, world->holding.holders[element->first_member]);
    }
    return 0;
}

bool drive_blame(World *world, Drive *drive, const Blocker *blockers, int count)
{
    assert(count > 0);
    bool changed = count != drive->blockers.count;
    drive_book_delay(world, drive);
    drive->next_release = 0; /* A train that is held up may free more when it stops. */
    drive->blockers.count = 0;
    for (const Blocker *it = blockers; it < blockers + count; it++) {
        Blocker *kept = &STACK_PUSH(world->guard, drive->blockers);
        changed = changed || kept->element != it->element;
        *kept = (Blocker){it->element, WHY_SIGNAL, it->by ? it->by : who_closes(world, it->element)};
    }
    return changed;
}

static void add_duration(World *world, const Job *job, PastLeg leg, Tick ticks)
{
    if (leg.began >= world->tally.from)
        tally_stage(&world->tally, leg.operation, job->flow)->duration += (double)ticks;
}

void drive_book_duration(World *world, Drive *drive)
{
    const Job *job = drive->job;
    drive_book_delay(world, drive);
    const Tick elapsed = world->now - drive->leg_start, delay = MIN(elapsed, drive->leg_delay);
    const PastLeg leg = {job->operation->index, drive->leg_began, elapsed - delay};
    drive->leg_delay -= delay;
    add_duration(world, job, leg, leg.work - drive->leg_duration);
    drive->longest = leg.work >= drive->longest.work ? leg : drive->longest;
    /* Time that was lost in braking shows only with a later block. If the last leg is too short to have lost
     * it, it was lost in an earlier one. */
    if (drive->legs.count == 1 && drive->leg_delay)
        add_duration(world, job, drive->longest, -drive->leg_delay);
}
