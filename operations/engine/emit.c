#include "operations/engine/emit.h"

#include "operations/engine/job.h"

NOT_INLINED void emit(World *world, const Job *job, TraceEvent *trace)
{
    const Clock *clock = &world->clock;
    trace->time = clock_time(clock, world->now);
    if (job) {
        trace->job = job->serial;
        trace->parent = job->parent ? job->parent->serial : 0;
        trace->key = job->key;
        trace->flow = job->flow;
        trace->label = world_text(world, job->label);
        trace->train = job->label;
        trace->piece = job->position;
        trace->planned = clock_time(clock, job->planned);
        trace->attributes = job->attributes;
        trace->lost = job->lost;
        trace->operation = trace->kind == TRACE_ARRIVE ? OPERATION_NONE : job->operation->index;
        trace->ready = clock_time(clock, trace->kind == TRACE_ARRIVE ? world->now : job->rank.ready);
        trace->start = trace->kind == TRACE_END ? clock_time(clock, job->extras->started) : trace->time;
        const bool due = trace->kind != TRACE_ARRIVE && job->extras && formula_given(&job->operation->due);
        trace->due = due && job->extras->due != TICK_NEVER ? clock_time(clock, job->extras->due) : NAN;
    }
    world->tracer.observer(world->tracer.context, trace);
}

NOT_INLINED void emit_blame(World *world, Job *job, const Blame *blame, uint64_t other)
{
    uint64_t told = stream_key(job->draw + job->state, other);
    world->tracer.items.count = 0;
    for (const Share *share = blame->shares; share; share = share->next) {
        STACK_PUSH(world->guard, world->tracer.items) = share->cause->blocker.element;
        told += stream_key(0, (uint64_t)share->cause->blocker.element);
    }
    JobExtras *extras = job_extras(world, job);
    if (extras->told == told)
        return;
    extras->told = told;
    EMIT(world, job, TRACE_BLAME, .count = world->tracer.items.count, .items = world->tracer.items.items,
         .other = other);
}
