#include "operations/engine/reach.h"

#include "operations/engine/emit.h"
#include "operations/engine/job.h"
#include "operations/engine/lateness.h"
#include "operations/engine/timetable.h"

#include <assert.h>

/* Odd numbers that spread visits and times over the keys. */
#define VISIT_STRIDE 0xd1342543de82ef95U
#define LOT_STRIDE 0xf1357aea2e62a9c5U

static double *visits_of(const World *world, Job *job, const Operation *operation)
{
    return &job->attributes[world->spec->attribute_count + 2 * operation->loop_slot];
}

void reach_draw_visit(const World *world, Job *job, const Operation *operation)
{
    job->draw = job->key ^ operation->hash;
    if (operation->loop_slot >= 0)
        job->draw += (uint64_t)(int64_t)(*visits_of(world, job, operation))++ * VISIT_STRIDE;
}

bool reach_is_done(const World *world, Job *job)
{
    const Operation *operation = job->operation;
    const int64_t earlier = operation->loop_slot < 0 ? 0 : (int64_t)*visits_of(world, job, operation) - 1;
    return job->state == JOB_REACHING
               ? job->draw == (job->key ^ operation->hash) + (uint64_t)earlier * VISIT_STRIDE
               : job->state != JOB_AWAITING;
}

void reach_begin_visit(World *world, Job *job)
{
    const Operation *operation = job->operation;
    reach_draw_visit(world, job, operation);
    for (const Assignment *set = operation->sets; set < operation->sets + operation->set_count; set++)
        job->attributes[set->attribute] = job_value(world, job, &set->value);
}

Tick reach_foresee(World *world, Job *copy)
{
    const Operation *operation = copy->operation;
    reach_begin_visit(world, copy);
    return formula_given(&operation->earliest) ? timetable_earliest(world, copy, operation) : 0;
}

static NOT_INLINED void announce(World *world, Job *job)
{
    const Operation *operation = job->operation;
    /* The next job of a supply that never runs out always waits, and that costs nothing. */
    if (job->calling && !formula_given(&operation->delay_cost) &&
        !(world->spec->arrivals[job->row].when.reads & READS_STATE))
        job->cost = 0;
    EMIT(world, job, TRACE_REACH);
    if (operation->bound.branches)
        job_spawn(world, job, operation->alongside, true);
}

void reach_prepare(World *world, Job *job)
{
    assert(job->state == JOB_REACHING);
    const Operation *operation = job->operation;
    job->draw = job->key ^ operation->hash;
    job->rank.urgency = operation->bound.urgency;
    job->rank.ready = world->now;
    job->cost = operation->bound.usual_cost;
    job_steps_run(operation->bound.on_reach, world, job);
    job->rank.lot = (job->draw + (uint64_t)job->rank.ready) * LOT_STRIDE;
    if (UNLIKELY(job->calling || operation->bound.branches || world->tracer.kinds))
        announce(world, job);
}

NOT_INLINED void reach_recount_queue(World *world, const Job *job, double change)
{
    const int change_id = spec_queue_change_id(world->spec, job->operation->index);
    world->state.values[value_slot(change_id)] += change;
    state_notify(&world->state, change_id);
}

void reach_ready(World *world, const Job *job)
{
    if (UNLIKELY(job->operation->queue_read))
        reach_recount_queue(world, job, 1);
}

/* Books what there is to a wait besides its length: the part that lay in the warm-up or at a stand is no
 * delay, and the rest has also delayed whatever the job occupies. */
static NOT_INLINED void book_wait(World *world, Job *job, Stage *stage)
{
    if (job->state != JOB_STANDING)
        job_delayed(world, job, stage, job->rank.ready);
    stage->delay_besides -= (double)(world->now - job->rank.ready);
}

static NOT_INLINED void free_row(World *world, Job *job)
{
    assert(job->calling && job->row >= 0);
    job->calling = false;
    STACK_PUSH(world->guard, world->outbox.freed_rows) = job->row;
}

Stage *reach_stop_waiting(World *world, Job *job)
{
    Stage *stage = tally_stage(&world->tally, job->operation->index, job->flow);
    if (job->rank.ready != world->now && (job->held || job->parent || job->state == JOB_STANDING ||
                                          UNLIKELY(job->rank.ready < world->tally.from)))
        book_wait(world, job, stage);
    if (UNLIKELY(job->calling))
        free_row(world, job);
    return stage;
}

void reach_note_start(World *world, Job *job, Stage *stage, Tick duration)
{
    assert(duration >= 0 && job->rank.ready <= world->now);
    tally_start(&world->tally, job->operation->index, stage, world->now - job->rank.ready, duration);
    job_steps_run(job->operation->bound.on_start, world, job);
    if (UNLIKELY(world->tracer.kinds))
        job_extras(world, job)->started = world->now;
}

void reach_give_up(World *world, Job *job)
{
    assert(job->extras && job->extras->expires <= world->now);
    const Operation *operation = job->operation;
    reach_stop_waiting(world, job)->delay_besides += (double)(world->now - job->rank.ready);
    if (operation->queue_read)
        reach_recount_queue(world, job, -1);
    lateness_book_timeout(world, job);
    if (formula_given(&operation->due) && world->now > job->extras->due)
        lateness_book(world, job);
    job->lost = operation->on_timeout == OPERATION_NONE;
    job->state = JOB_REACHING;
    EMIT(world, job, TRACE_TIMEOUT);
}
