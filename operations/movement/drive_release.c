/* A drive frees each piece behind the train, at a time that follows from its run. */
#include "operations/engine/hold.h"
#include "operations/engine/knock_on.h"
#include "operations/movement/berth.h"
#include "operations/movement/drive_state.h"

#include <glib.h>

/* Whether a train that waits at the end of what it has locked stands beyond a piece, with a junction between.
 * It then needs no overlap there, and other trains must be able to pass it. */
static bool has_turned_off(const Drive *drive, int index)
{
    const Span *spans = drive->way.spans;
    const int last = drive->locked - 1;
    if (index == last ||
        spans[index].end + drive->legs.items->train.length > spans[last].end + FORMULA_EPSILON)
        return false;
    while (index < last && !drive->way.steps[index].junction)
        index++;
    return drive->way.steps[index].junction;
}

HOT Tick release_time(const Drive *drive, int index)
{
    const PieceLock *lock = &drive->way.locks[index];
    const Tick due = drive_tick_at(drive, lock->frees_at, lock->release);
    if (due != TICK_NEVER || drive->request != REQUEST_REFUSED || !has_turned_off(drive, index))
        return due;
    return drive->epoch +
           drive_ticks(drive, drive->phases.items[drive->phases.count - 1].time + lock->release);
}

/* The target at which the train stops is not left behind. */
static int count_passed(const Drive *drive)
{
    return drive->locked - drive_is_complete(drive);
}

static void leave_behind(World *world, Drive *drive, int index, Tick freed)
{
    PieceLock *lock = &drive->way.locks[index];
    lock->done = true;
    if (world->tracer.kinds)
        drive_trace_passage(world, drive, index, freed);
    if (!lock->hold)
        return;
    hold_unlink(&drive->job->held, lock->hold);
    if (freed > world->now) {
        lock->hold->job = NULL;
        berth_note_disowned(world, lock->hold);
        lock->hold->flow = (uint8_t)knock_on_flow(world, drive->job);
        lock->hold->until = freed;
        agenda_add(&world->agenda, freed, EVENT_VACATE, lock->hold);
    } else {
        hold_free(world, lock->hold);
    }
    lock->hold = NULL;
}

/* Pieces are freed roughly in the order of the way, so the search ends where no later piece can be sooner. */
void drive_free_behind(World *world, Drive *drive)
{
    if (drive->next_release)
        leave_behind(world, drive, drive->next_freed, world->now);
    const PieceLock *locks = drive->way.locks;
    const double length = drive->legs.items->train.length;
    const int passed = count_passed(drive);
    while (drive->first_held < passed && locks[drive->first_held].done)
        drive->first_held++;
    Tick next = TICK_NEVER;
    double nearest = INFINITY, least_release = INFINITY;
    for (int i = drive->first_held; i < passed; i++) {
        if (drive->way.spans[i].end + length >= nearest && locks[i].release >= least_release)
            break;
        if (locks[i].done)
            continue;
        const Tick due = release_time(drive, i);
        if (due <= world->now) {
            leave_behind(world, drive, i, world->now);
        } else if (due < next) {
            next = due;
            drive->next_freed = i;
            nearest = locks[i].frees_at;
            least_release = drive->legs.count > 1 ? INFINITY : locks[i].release;
        }
    }
    drive->next_release = next;
}

void drive_free_all(World *world, Drive *drive)
{
    Job *job = drive->job;
    const int last = drive->locked - 1;
    for (int i = drive->first_held; i < last; i++) {
        const PieceLock *lock = &drive->way.locks[i];
        if (!lock->done)
            leave_behind(world, drive, i,
                         MAX(world->now, drive_tick_at(drive, lock->frees_at, lock->release)));
    }
    if (world->tracer.kinds)
        drive_trace_passage(world, drive, last, -1);
    /* A `release` does not free what its own operation has taken. */
    if (drive->way.locks[last].hold)
        drive->way.locks[last].hold->fresh = true;
    for (int i = 0; i < drive->overlap.count; i++) {
        hold_unlink(&job->held, drive->overlap.items[i]);
        hold_free(world, drive->overlap.items[i]);
    }
}

Tick drive_opening_time(const Drive *drive, const Hold *hold)
{
    for (int i = drive->first_held; i < count_passed(drive); i++)
        if (drive->way.locks[i].hold == hold)
            return release_time(drive, i);
    return TICK_NEVER;
}

int drive_halt(World *world, Drive *drive)
{
    for (int i = drive->first_held; i < drive->locked; i++)
        if (!drive->way.locks[i].done && release_time(drive, i) != TICK_NEVER)
            leave_behind(world, drive, i, world->now);
    return drive->way.pieces[drive->locked - 1];
}
