#include "operations/tell.h"

#include "operations/job.h"

SELDOM void tell(World *world, const Job *job, Happening *happening)
{
    const Clock *clock = &world->clock;
    happening->time = clock_time(clock, world->now);
    if (job) {
        happening->job = job->serial;
        happening->parent = job->parent ? job->parent->serial : 0;
        happening->key = job->key;
        happening->flow = job->flow;
        happening->label = world_text(world, job->label);
        happening->piece = job->position;
        happening->planned = clock_time(clock, job->planned);
        happening->attributes = job->attributes;
        happening->lost = job->lost;
        happening->operation = happening->kind == HAPPENING_ARRIVE ? OPERATION_NONE : job->operation->index;
        happening->ready =
            clock_time(clock, happening->kind == HAPPENING_ARRIVE ? world->now : job->rank.ready);
        happening->start =
            happening->kind == HAPPENING_END ? clock_time(clock, job->terms->started) : happening->time;
        const bool due =
            happening->kind != HAPPENING_ARRIVE && job->terms && formula_given(&job->operation->due);
        happening->due = due ? clock_time(clock, job->terms->due) : NAN;
    }
    world->observer(world->observer_context, happening);
}

SELDOM void tell_blame(World *world, Job *job, const Blame *blame, uint64_t other)
{
    uint64_t told = stream_key(job->draw + job->state, other);
    world->told.count = 0;
    for (const Share *share = blame->shares; share; share = share->next) {
        STACK_PUSH(world->guard, world->told) = share->cause->blocker.element;
        told += stream_key(0, (uint64_t)share->cause->blocker.element);
    }
    Terms *terms = job_terms(world, job);
    if (terms->told == told)
        return;
    terms->told = told;
    TELL(world, job, HAPPENING_BLAME, .count = world->told.count, .items = world->told.items, .other = other);
}
