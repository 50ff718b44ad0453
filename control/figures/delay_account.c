#include "control/figures/delay_account.h"

#include "operations/engine/job.h"
#include "operations/engine/knock_on.h"
#include "operations/engine/lateness.h"
#include "operations/engine/pause.h"
#include "operations/engine/wait_group.h"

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

static DelayAccount *delay_account_new(Meter *meter)
{
    const ModelSpec *spec = meter->of.world->spec;
    Guard *guard = meter->of.world->guard;
    DelayAccount *account = GUARD_NEW(guard, DelayAccount, 1);
    account->elements = GUARD_NEW(guard, ElementLoss, spec->elements.count);
    account->operations = GUARD_NEW(guard, OperationLoss, spec->operations.count);
    account->moving = GUARD_NEW(guard, Loss, 2 * spec->elements.count);
    account->handled = GUARD_NEW(guard, Loss, 2 * spec->elements.count);
    account->spans = GUARD_NEW(guard, double, 2 * spec->elements.count);
    account->through = GUARD_NEW(guard, Loss, spec->operations.count);
    account->durations = GUARD_NEW(guard, double, spec->operations.count);
    map_init(&account->passed, guard, sizeof(Loss));
    return account;
}

/* Jobs that still wait or stand still at the end have been delayed too, and some of them are overdue. */
static void close_open_waits(DelayAccount *account, World *world, const Queue *queues)
{
    EACH_JOB (job, world) {
        if (job->paused)
            pause_book(world, job);
        if (job->state == JOB_QUEUED || job->state == JOB_STANDING) {
            OperationLoss *loss = &account->operations[job->operation->index];
            const Tick open = world->now - job->rank.ready;
            loss->queued += job->state == JOB_QUEUED;
            loss->longest_open = open > loss->longest_open ? open : loss->longest_open;
        }
        if (job->state == JOB_QUEUED)
            job_delayed(world, job, tally_stage(&world->tally, job->operation->index, job->flow),
                        job->rank.ready);
        if (!job_is_waiting(job) || !formula_given(&job->operation->due) || world->now <= job->extras->due)
            continue;
        /* Leaving its group and joining it again brings a job's setbacks up to date. */
        WaitGroup *group =
            job->state == JOB_QUEUED ? &class_of(&queues[job->operation->index], job)->group : NULL;
        if (group)
            wait_group_leave(world, group, job);
        lateness_book(world, job);
        if (group)
            wait_group_join(world, group, job);
    }
}

Loss cause_loss(const World *world, const Cause *cause)
{
    const double ticks_an_hour = (double)world->clock.day / 24;
    return (Loss){cause->delay, cause->cost, cause->late_cost + cause->timeout_cost * ticks_an_hour};
}

static void add_cause(DelayAccount *account, World *world, const Cause *cause)
{
    const Loss loss = cause_loss(world, cause);
    if (loss.delay <= 0 && loss.penalty == 0 && cause->late <= 0)
        return;
    ElementLoss *element = &account->elements[cause->blocker.element];
    OperationLoss *operation = &account->operations[cause->operation];
    loss_add(&element->caused, loss, 1);
    element->full += cause->blocker.why == WHY_FULL ? loss.delay : 0;
    element->empty += cause->blocker.why == WHY_EMPTY ? loss.delay : 0;
    element->out_of_service += cause->blocker.why == WHY_PAUSED ? loss.delay : 0;
    element->late += cause->late;
    element->late_cost += cause->late_cost;
    element->timeout_cost += cause->timeout_cost;
    loss_add(&operation->suffered, loss, 1);
    loss_add(&account->total, loss, 1);
    operation->first = operation->count++ ? operation->first : account->causes.count;
    STACK_PUSH(world->guard, account->causes) = cause;
}

static void audit_delay(const DelayAccount *account, World *world)
{
    const Tally *tally = &world->tally;
    double by_jobs = 0;
    for (int i = 0; i < world->spec->operations.count; i++)
        by_jobs += stage_delay(&tally->operations[i].first);
    for (size_t i = 0; i < tally->stages.count; i++)
        by_jobs += stage_delay(pool_at(&tally->stages.records, i));
    if (fabs(by_jobs - account->total.delay) > 1e-7 * by_jobs + 1e-3)
        world_fail(world, NOWHERE,
                   "internal error: jobs were delayed %.10g ticks, but elements are blamed for %.10g",
                   by_jobs, account->total.delay);
}

static inline double amount_in(const Lots *lots, int unit)
{
    double amount = 0;
    for (const Lot *lot = lots->first; lot; lot = lot->next)
        amount += lot->unit == unit ? lot->amount : 0;
    return amount;
}

static inline double amount_in_lots(const World *world, int unit)
{
    double amount = 0;
    EACH_INDEX (bunker, world->spec->elements.bunkers)
        amount += amount_in(&world->tally.dwell.bunkers[*bunker], unit);
    EACH_JOB (job, world)
        amount += job->extras ? amount_in(&job->extras->lots, unit) : 0;
    return amount;
}

static void audit_units(World *world)
{
    const Elements *elements = &world->spec->elements;
    for (int unit = 0; unit < elements->unit_count; unit++) {
        double present = 0;
        EACH_INDEX (bunker, elements->bunkers)
            present += elements->items[*bunker].unit == unit ? world->state.values[value_slot(*bunker)] : 0;
        EACH_JOB (job, world)
            present += job->parent ? 0 : job->attributes[unit];
        assert(fabs(amount_in_lots(world, unit) - present) <= 1e-12 * present);
        if (fabs(present - world->tally.units[unit].balance) > 1e-12 * present)
            world_fail(world, NOWHERE, "internal error: %.0f %s are in the model, but the books say %.0f",
                       present, elements->units[unit], world->tally.units[unit].balance);
    }
}

DelayAccount *delay_account_make(Meter *meter)
{
    World *world = meter->of.world;
    if (!meter->account)
        meter->account = delay_account_new(meter);
    DelayAccount *account = meter->account;
    memset(account->elements, 0, (size_t)world->spec->elements.count * sizeof(ElementLoss));
    memset(account->operations, 0, (size_t)world->spec->operations.count * sizeof(OperationLoss));
    account->total = (Loss){0};
    account->causes.count = 0;
    close_open_waits(account, world, meter->of.dispatcher->queues);
    map_sorted(&world->tally.causes, &account->sorted);
    for (int i = 0; i < account->sorted.count; i++)
        add_cause(account, world, account->sorted.items[i].record);
    for (int i = 0; i < world->spec->elements.count; i++) {
        knock_on_book(world, i);
        account->elements[i].out_of_service += world->causes.contests[i].out_of_service.delay;
    }
    audit_delay(account, world);
    audit_units(world);
    root_delay_trace(account, world);
    return account;
}
