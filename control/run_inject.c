/* Jobs, outages and decisions that come into a run from outside. */
#include "control/run_state.h"

#include "data/base/text.h"
#include "operations/engine/follow_plan.h"

#include <math.h>

/* The tick of an injection, or -1 if it is past. */
static Tick tick_ahead(const Run *run, double time)
{
    const Tick tick = clock_ticks(&run->world.clock, time);
    return !isnan(time) && tick >= run->position ? tick : -1;
}

static InjectedJob injected_job_of(Run *run, const Injection *job)
{
    const Names *names = run->design->model->names;
    const Symbol *label = job->label && *job->label ? names_lookup(names, SPACE_TEXT, job->label) : NULL;
    InjectedJob injected = {job->key,
                            job->flow,
                            job->operation,
                            job->piece,
                            label ? label->index : 0,
                            clock_span(&run->world.clock, job->planned),
                            job->attributes};
    if (!label && job->label && *job->label)
        injected.label = world_add_text(&run->world, job->label);
    if (!job->key) {
        Arena *arena = arena_new();
        const uint64_t hash = stream_key(text_hash(names_at(names, SPACE_FLOW, job->flow)->key),
                                         text_hash(text_key(arena, job->label ? job->label : "")));
        arena_free(arena);
        injected.key = arrivals_injected_key(&run->arrivals, &run->world, hash);
    }
    return injected;
}

bool run_inject_job(Run *run, double time, const Injection *job)
{
    UNLESS_FAILED(run)
    if (tick_ahead(run, time) < 0)
        return false;
    const InjectedJob injected = injected_job_of(run, job);
    arrivals_inject(&run->arrivals, &run->world, tick_ahead(run, time), &injected);
    return true;
}

bool run_bring_row(Run *run, int row, Tick planned)
{
    UNLESS_FAILED(run)
    plan_waive_holds(&run->world);
    arrivals_bring(&run->arrivals, &run->world, row, planned);
    return true;
}

bool run_inject_outage(Run *run, double time, int element, double duration, bool pause)
{
    UNLESS_FAILED(run)
    if (tick_ahead(run, time) < 0)
        return false;
    outages_inject(&run->outages, &run->world, tick_ahead(run, time), (Closure){element, pause}, duration);
    return true;
}

bool run_inject_decision(Run *run, double time, int element, int value)
{
    UNLESS_FAILED(run)
    if (tick_ahead(run, time) < 0)
        return false;
    order_inject(&run->classifier.orders, &run->world, tick_ahead(run, time), element, value);
    return true;
}
