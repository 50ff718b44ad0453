#include "operations/engine/pause.h"

#include "operations/engine/emit.h"
#include "operations/engine/job.h"
#include "operations/engine/wait_group.h"
#include "operations/movement/drive.h"
#include "operations/movement/heed.h"

#include <assert.h>

static void add_pauser(World *world, int name, int why)
{
    for (int i = 0; i < world->tracer.pausers.count; i++)
        if (world->tracer.pausers.items[i].element == name)
            return;
    STACK_PUSH(world->guard, world->tracer.pausers) = (Blocker){.element = name, .why = why};
}

static void add_pausers_of(World *world, int member)
{
    for (const Pause *pause = world->holding.pauses[member]; pause; pause = pause->next)
        add_pauser(world, pause->name, WHY_PAUSED);
}

static void gather_pausers(World *world, const Job *job, const Hold *hold)
{
    for (; hold; hold = hold->next) {
        if (hold->lost) {
            add_pauser(world, job->variant->needs[hold->need].element, WHY_INTERRUPTED);
            continue;
        }
        add_pausers_of(world, hold->member);
        EACH_INDEX (other, world->state.elements[hold->element].with)
            add_pausers_of(world, world->state.elements[*other].first_member);
    }
}

static void gather_bunkers(World *world, const Job *job)
{
    for (int i = 0; i < job->variant->transfer_count; i++) {
        const TransferAmount *moved = &job->extras->transfers[i];
        if (moved->bunker >= 0 && moved->amount > 0 && world->state.items[moved->bunker].pauses)
            add_pauser(world, moved->bunker, WHY_PAUSED);
    }
}

void pause_book(World *world, Job *job)
{
    assert(job->state == JOB_WORKING && job->paused);
    assert(job->extras->idle_since <= world->now);
    JobExtras *extras = job->extras;
    const Tick time = world->now - extras->idle_since;
    blame_charge(&extras->pausers, (double)time, (double)time * job->cost);
    job_delayed(world, job, tally_stage(&world->tally, job->operation->index, job->flow), extras->idle_since);
    extras->idle_since = world->now;
    job->ends += time;
    for (Hold *hold = job->timed; hold; hold = hold->next)
        hold->until += time;
    if (extras->drive)
        drive_postpone(extras->drive, time);
}

static void follow_standstill(World *world, Job *job)
{
    WaitGroup *group = &job->extras->standstill;
    if (job->paused)
        wait_group_leave(world, group, job);
    wait_group_blame(world, group, &job->extras->pausers);
    if (job->extras->pausers.count)
        wait_group_join(world, group, job);
}

NOT_INLINED void pause_review(World *world, Job *job)
{
    if (!job || job->state != JOB_WORKING || (!job->paused && job->ends <= world->now))
        return;
    world->tracer.pausers.count = 0;
    gather_pausers(world, job, job->held);
    gather_pausers(world, job, job->used);
    gather_pausers(world, job, job->timed);
    gather_bunkers(world, job);
    if (job->paused)
        pause_book(world, job);
    else if (!world->tracer.pausers.count)
        return;
    JobExtras *extras = job_extras(world, job);
    extras->idle_since = world->now;
    blame_set(&world->tally, &extras->pausers, job->operation->index, world->tracer.pausers.items,
              world->tracer.pausers.count);
    if (world->causes.followed)
        follow_standstill(world, job);
    if (job->paused != (world->tracer.pausers.count > 0))
        job_account_work(world, job, job->paused ? 1 : -1);
    job->paused = world->tracer.pausers.count > 0;
    heed_note_news(world, job);
    if (extras->drive)
        drive_note_pause(world, extras->drive);
    if (job->paused) {
        if (OBSERVED(world, TRACE_BLAME))
            emit_blame(world, job, &extras->pausers, 0);
        return;
    }
    extras->told = 0;
    EMIT(world, job, TRACE_RESUME);
    job_schedule(world, job);
}

static void drop_past_users(BunkerUsers *users)
{
    int count = 0;
    for (const BunkerUser *it = users->items; it < users->items + users->count; it++)
        if (it->job->state == JOB_WORKING && it->job->draw == it->visit)
            users->items[count++] = *it;
    users->count = count;
}

NOT_INLINED void pause_note_transfers(World *world, Job *job)
{
    for (int i = 0; i < job->variant->transfer_count; i++) {
        const TransferAmount *moved = &job->extras->transfers[i];
        if (moved->bunker < 0 || moved->amount == 0)
            continue;
        BunkerUsers *users = &world->holding.users[moved->bunker];
        if (users->count == users->capacity) {
            drop_past_users(users);
            if (2 * users->count > users->capacity)
                users->items = guard_double(world->guard, users->items, &users->capacity, sizeof(BunkerUser));
        }
        STACK_PUSH(world->guard, *users) = (BunkerUser){job, job->draw};
    }
}

static void begin_listing_users(World *world)
{
    HoldState *holding = &world->holding;
    if (!holding->users)
        holding->users = GUARD_NEW(world->guard, BunkerUsers, world->spec->elements.count);
    EACH_INDEX (bunker, world->spec->elements.bunkers)
        holding->users[*bunker].count = 0;
    holding->lists_users = true;
    EACH_JOB (job, world)
        if (job->state == JOB_WORKING)
            pause_note_transfers(world, job);
}

void pause_switch_bunker(World *world, int bunker, int change)
{
    world->state.items[bunker].pauses += change;
    assert(world->state.items[bunker].pauses >= 0);
    if (!world->holding.lists_users)
        begin_listing_users(world);
    BunkerUsers *users = &world->holding.users[bunker];
    drop_past_users(users);
    for (int i = 0; i < users->count; i++)
        pause_review(world, users->items[i].job);
}

void pause_switch(World *world, int member, int name, int change)
{
    assert(change == 1 || change == -1);
    assert(change > 0 || world->holding.pauses[member]);
    Pause **link = &world->holding.pauses[member];
    if (change > 0) {
        Pause *pause = pool_take(&world->holding.pause_records);
        *pause = (Pause){*link, name};
        *link = pause;
    } else {
        while ((*link)->name != name)
            link = &(*link)->next;
        Pause *pause = *link;
        *link = pause->next;
        pool_give(&world->holding.pause_records, pause);
    }
    world->holding.pause_count += change;
    const Hold *hold = world->state.members[member].occupied ? world->holding.holders[member] : NULL;
    if (hold && hold->berth)
        for (hold = world->railway.tracks[world->state.elements[hold->element].piece].end[SIDE_LEFT]; hold;
             hold = hold->beside[SIDE_RIGHT])
            pause_review(world, hold->job);
    else if (hold)
        pause_review(world, hold->job);
}
