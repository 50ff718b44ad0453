#include "operations/engine/work.h"

#include "elements/boolean.h"
#include "operations/engine/emit.h"
#include "operations/engine/foresight.h"
#include "operations/engine/hold.h"
#include "operations/engine/interrupt.h"
#include "operations/engine/job.h"
#include "operations/engine/pause.h"
#include "operations/engine/reach.h"
#include "operations/movement/drive.h"

#include <assert.h>

HOT Hold **list_for(Job *job, const Need *need)
{
    return need->hold ? &job->held : &job->used;
}

/* Takes the members that were picked when the job was judged. */
static NOT_INLINED void take_picks(World *world, Job *job, const Choice *choice)
{
    const Pick *pick = choice->picks.items;
    world->judging.taken.stamp++;
    for (int i = 0; i < job->variant->need_count; i++) {
        for (int64_t left = (int64_t)choice->amounts[i]; left > 0; left--, pick++) {
            if (world->state.members[pick->member].occupied)
                interrupt_evict(world, pick->member);
            hold_take(world, job, *pick, list_for(job, &job->variant->needs[i]))->need = (int16_t)i;
        }
    }
}

HOT void take_members(World *world, Job *job, const Choice *choice)
{
    const Variant *variant = choice->variant;
    if (UNLIKELY(choice->filling == FILL_PICKS)) {
        take_picks(world, job, choice);
        return;
    }
    for (int i = 0; i < variant->need_count; i++) {
        const Need *need = &variant->needs[i];
        const double amount =
            LIKELY(choice->filling == FILL_CONSTANTS) ? need->amount.value : choice->amounts[i];
        for (int64_t left = (int64_t)amount; left > 0; left--)
            hold_take(world, job, member_pick_plainly(world, need->element), list_for(job, need))->need =
                (int16_t)i;
    }
}

static NOT_INLINED void emit_start(World *world, const Job *job, const Choice *choice)
{
    const Move *move = job->variant->move;
    const Route *route = move ? choice->route : NULL;
    EMIT(world, job, TRACE_START, .value = clock_time(&world->clock, job->ends - world->now),
         .count = world->tracer.occupied.count, .items = world->tracer.occupied.items,
         .route_count = route ? route->count : 0, .route = route ? route->pieces : NULL,
         .origin = move ? choice->origin : -1, .light = move && move->light, .variant = job->variant->number);
    world->tracer.occupied.count = 0;
}

static NOT_INLINED __attribute__((flatten)) void progress_at_once(World *world, Job *job)
{
    const bool lasts = job->ends > world->now;
    work_progress(world, job, 0);
    if (lasts && world->holding.pause_count)
        pause_review(world, job);
}

/* The part of a start that comes before the job has its members. */
HOT Stage *begin_work(World *world, Job *job, const Choice *choice)
{
    assert(job->state == JOB_READY || job->state == JOB_QUEUED);
    assert(job->rank.ready <= world->now && !job->paused);
    assert(choice->variant->place.line == job->operation->variants[choice->variant->number].place.line);
    Stage *stage = reach_stop_waiting(world, job);
    job_account_work(world, job, 1);
    job->state = JOB_WORKING;
    job->variant = choice->variant;
    job->used = job->timed = NULL;
    start_steps_run(choice->variant->bound.before, world, job, choice);
    return stage;
}

/* The part that comes after. */
HOT void carry_on(World *world, Job *job, const Choice *choice, Stage *stage, Tick duration)
{
    const Variant *variant = choice->variant;
    Tick next_step = job->ends = world->now + duration;
    if (variant->bound.after) {
        start_steps_run(variant->bound.after, world, job, choice);
        duration = job->ends - world->now;
        next_step = job_next_step(job);
    }
    reach_note_start(world, job, stage, duration);
    if (UNLIKELY(world->tracer.kinds))
        emit_start(world, job, choice);
    if (variant->bound.after && variant->move && job_drive(job)) {
        drive_take_over(world, job_drive(job));
        next_step = job_next_step(job);
    }
    if (UNLIKELY(next_step == world->now)) {
        progress_at_once(world, job);
        return;
    }
    agenda_add(&world->agenda, next_step, EVENT_WORK, job);
    if (UNLIKELY(world->holding.pause_count))
        pause_review(world, job);
}

void work_start(World *world, Job *job, const Choice *choice)
{
    const Formula *formula = &choice->variant->duration;
    /* If it can be, the duration is drawn first, so that the draw overlaps the rest. */
    const bool foregone = choice->variant->bound.foregone;
    Tick duration = foregone ? world_span(world, job, job->draw, formula) : 0;
    Stage *stage = begin_work(world, job, choice);
    take_members(world, job, choice);
    if (!foregone)
        duration = clock_span(&world->clock, world_interpret(world, job, job->draw, formula));
    carry_on(world, job, choice, stage, duration);
}

void work_inherit(World *world, Job *job, const Choice *choice, Hold *hold, Tick duration)
{
    assert(job->operation->bound.inherits && choice->variant->needs->element == hold->element);
    assert(duration > 0);
    Stage *stage = begin_work(world, job, choice);
    hold_pass_on(world, hold, job, list_for(job, choice->variant->needs));
    carry_on(world, job, choice, stage, duration);
}

static double share_of(World *world, Job *job, uint64_t key, const Formula *formula)
{
    return world_value(world, job, key, formula);
}

int work_choose_next(World *world, Job *job, const Variant *variant)
{
    if (UNLIKELY(world->solo) && variant->next != OPERATION_NONE)
        return foresight_next(world, job, variant);
    return variant->chance_count ? reach_draw_next(world, job, variant, share_of) : variant->next;
}

HOT void end(World *world, Job *job)
{
    assert(job->state == JOB_WORKING && !job->paused);
    assert(job->ends == world->now);
    const Variant *variant = job->variant;
    job_account_work(world, job, -1);
    job->state = JOB_REACHING;
    holds_free(world, &job->used);
    int next = variant->next;
    if (variant->bound.on_end) {
        job->onward = next;
        job_steps_run(variant->bound.on_end, world, job);
        next = job->onward;
    }
    EMIT(world, job, TRACE_END);
    job_move_on(world, job, next);
}

HOT void free_what_is_due(World *world, Job *job)
{
    while (job->timed && job->timed->until <= world->now) {
        Hold *hold = job->timed;
        job->timed = hold->next;
        hold_free(world, hold);
    }
}

/* A train frees the pieces of its route one after another, and mostly nobody waits for them. Such a tick
 * has nothing else in it, so the clock goes straight on to the job's next step, without the agenda. */
static NOT_INLINED __attribute__((flatten)) bool free_timed_holds(World *world, Job *job, Tick limit)
{
    if (job->timed->until > world->now)
        return job->ends == world->now;
    limit = agenda_next(&world->agenda) < limit ? agenda_next(&world->agenda) : limit;
    for (;;) {
        free_what_is_due(world, job);
        if (job->ends == world->now)
            return true;
        const Tick next = job_next_step(job);
        if (next >= limit || !world_is_calm(world)) {
            agenda_add(&world->agenda, next, EVENT_WORK, job);
            return false;
        }
        world_set_time(world, next);
    }
}

void work_progress(World *world, Job *job, Tick limit)
{
    if (UNLIKELY(job->state != JOB_WORKING || job->paused))
        return;
    assert(job->ends >= world->now);
    if (UNLIKELY(job_drive(job))) {
        drive_progress(world, job_drive(job),
                       limit && !job->timed && agenda_next(&world->agenda) > world->now);
        limit = 0;
    }
    if (job->timed ? free_timed_holds(world, job, limit) : LIKELY(job->ends == world->now))
        end(world, job);
}
