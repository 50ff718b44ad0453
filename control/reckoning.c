#include "control/reckoning.h"

#include "operations/job.h"
#include "operations/pause.h"

#include <string.h>

Usage usage_of(const World *world, int name)
{
    const double now = world->state.now, period = now - (double)world->tally.from;
    Usage usage = {0};
    EACH_INDEX (part, world->state.elements[name].parts) {
        const ElementState *item = &world->state.items[*part];
        const double occupied = integral_until(&item->amount, now);
        usage.occupied += occupied;
        usage.working += occupied - integral_until(&item->overdue, now);
        usage.in_service +=
            period * world->state.elements[*part].member_count - integral_until(&item->absent, now);
    }
    return usage;
}

static Reckoning *reckoning_new(Run *run)
{
    const Station *station = run->world.station;
    Guard *guard = &run->guard;
    Reckoning *reckoning = GUARD_NEW(guard, Reckoning, 1);
    reckoning->elements = GUARD_NEW(guard, ElementLoss, station->elements.count);
    reckoning->operations = GUARD_NEW(guard, OperationLoss, station->operations.count);
    reckoning->moving = GUARD_NEW(guard, Loss, 2 * station->elements.count);
    reckoning->handled = GUARD_NEW(guard, Loss, 2 * station->elements.count);
    reckoning->spans = GUARD_NEW(guard, double, 2 * station->elements.count);
    reckoning->through = GUARD_NEW(guard, Loss, station->operations.count);
    reckoning->durations = GUARD_NEW(guard, double, station->operations.count);
    map_init(&reckoning->passed, guard, sizeof(Loss));
    return reckoning;
}

/* Jobs that still wait, or stand still, have been delayed too; and some are overdue. */
static void close_open_waits(World *world)
{
    EACH_JOB (job, world) {
        if (job->paused)
            pause_book(world, job);
        if (job->state == JOB_IN_LINE)
            job_delayed(world, job, tally_stage(&world->tally, job->operation->index, job->flow),
                        job->rank.ready);
        if (job_is_waiting(job) && formula_given(&job->operation->due) && world->now > job->terms->due)
            job_late(world, job);
    }
}

static void add_cause(Reckoning *reckoning, Guard *guard, const Cause *cause)
{
    const Loss loss = {cause->delay, cause->cost};
    ElementLoss *element = &reckoning->elements[cause->blocker.element];
    OperationLoss *operation = &reckoning->operations[cause->operation];
    loss_add(&element->caused, loss, 1);
    element->full += cause->blocker.why == WHY_FULL ? loss.delay : 0;
    element->empty += cause->blocker.why == WHY_EMPTY ? loss.delay : 0;
    loss_add(&operation->suffered, loss, 1);
    loss_add(&reckoning->total, loss, 1);
    operation->first = operation->count++ ? operation->first : reckoning->causes.count;
    STACK_PUSH(guard, reckoning->causes) = cause;
}

static void audit_delay(const Reckoning *reckoning, World *world)
{
    const Tally *tally = &world->tally;
    double by_jobs = 0;
    for (int i = 0; i < world->station->operations.count; i++)
        by_jobs += stage_delay(&tally->operations[i].first);
    for (size_t i = 0; i < tally->stages.count; i++)
        by_jobs += stage_delay(pool_at(&tally->stages.records, i));
    if (fabs(by_jobs - reckoning->total.delay) > 1e-7 * by_jobs + 1e-3)
        world_fail(world, NOWHERE,
                   "internal error: jobs were delayed %.10g ticks, but elements are blamed for %.10g",
                   by_jobs, reckoning->total.delay);
}

static void audit_units(World *world)
{
    const Elements *elements = &world->station->elements;
    for (int unit = 0; unit < elements->unit_count; unit++) {
        double present = 0;
        EACH_INDEX (bunker, elements->bunkers)
            present += elements->items[*bunker].unit == unit ? world->state.values[value_slot(*bunker)] : 0;
        EACH_JOB (job, world)
            present += job->parent ? 0 : job->attributes[unit];
        if (fabs(present - world->tally.units[unit].balance) > 1e-12 * present)
            world_fail(world, NOWHERE, "internal error: %.0f %s are in the model, but the books say %.0f",
                       present, elements->units[unit], world->tally.units[unit].balance);
    }
}

Reckoning *reckoning_make(Run *run)
{
    World *world = &run->world;
    if (!run->reckoning)
        run->reckoning = reckoning_new(run);
    Reckoning *reckoning = run->reckoning;
    memset(reckoning->elements, 0, (size_t)world->station->elements.count * sizeof(ElementLoss));
    memset(reckoning->operations, 0, (size_t)world->station->operations.count * sizeof(OperationLoss));
    reckoning->total = (Loss){0};
    reckoning->causes.count = 0;
    close_open_waits(world);
    map_sorted(&world->tally.causes, &reckoning->sorted);
    for (int i = 0; i < reckoning->sorted.count; i++)
        if (((const Cause *)reckoning->sorted.items[i].record)->delay > 0)
            add_cause(reckoning, &run->guard, reckoning->sorted.items[i].record);
    audit_delay(reckoning, world);
    audit_units(world);
    root_delay_trace(reckoning, world);
    return reckoning;
}
