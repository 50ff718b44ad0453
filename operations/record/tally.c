#include "operations/record/tally.h"

#include <string.h>

void tally_init(Tally *tally, Guard *guard, const ModelSpec *spec)
{
    *tally = (Tally){.spec = spec, .guard = guard};
    tally->operations = GUARD_NEW(guard, OperationTally, spec->operations.count);
    tally->flows = GUARD_NEW(guard, FlowTally, spec->flow_count);
    tally->units = GUARD_NEW(guard, UnitTally, spec->elements.unit_count);
    tally->areas = GUARD_NEW(guard, AreaTally, spec->elements.area_count);
    for (int i = 0; i < spec->elements.area_count; i++)
        tally->areas[i].carried = GUARD_NEW(guard, Integral, spec->elements.unit_count);
    map_init(&tally->stages, guard, sizeof(Stage));
    map_init(&tally->causes, guard, sizeof(Cause));
    map_init(&tally->holding, guard, sizeof(double));
    map_init(&tally->trains, guard, sizeof(Lateness));
    map_init(&tally->punctuality, guard, sizeof(Punctuality));
    map_init(&tally->named, guard, sizeof(double));
    dwell_init(&tally->dwell, guard, &spec->elements);
    waits_init(&tally->waits, guard, spec->operations.count);
    pool_init(&tally->shares, guard, sizeof(Share));
}

void tally_reset(Tally *tally)
{
    const ModelSpec *spec = tally->spec;
    const size_t unit_count = (size_t)spec->elements.unit_count;
    for (int i = 0; i < spec->operations.count; i++)
        tally->operations[i].standing.level = 0;
    memset(tally->flows, 0, (size_t)spec->flow_count * sizeof(FlowTally));
    memset(tally->units, 0, unit_count * sizeof(UnitTally));
    for (int i = 0; i < spec->elements.area_count; i++) {
        tally->areas[i].jobs.level = 0;
        memset(tally->areas[i].carried, 0, unit_count * sizeof(Integral));
    }
    EACH_INDEX (bunker, spec->elements.bunkers)
        tally->units[spec->elements.items[*bunker].unit].balance += spec->elements.items[*bunker].initial;
    map_reset(&tally->causes);
    map_reset(&tally->named);
    pool_reset(&tally->shares);
    dwell_reset(&tally->dwell);
    tally_restart(tally, 0);
}

static void restart_operation(OperationTally *operation, double now)
{
    *operation = (OperationTally){.first.flow = -1, .standing = operation->standing};
    integral_restart(&operation->standing, now);
}

void tally_restart(Tally *tally, Tick now)
{
    const ModelSpec *spec = tally->spec;
    const double time = (double)now;
    tally->from = now;
    for (int i = 0; i < spec->operations.count; i++)
        restart_operation(&tally->operations[i], time);
    for (FlowTally *flow = tally->flows; flow < tally->flows + spec->flow_count; flow++) {
        *flow = (FlowTally){.present = flow->present};
        integral_restart(&flow->present, time);
    }
    for (UnitTally *unit = tally->units; unit < tally->units + spec->elements.unit_count; unit++) {
        unit->entered = unit->left = 0;
        integral_restart(&unit->carried, time);
        integral_restart(&unit->worked, time);
    }
    for (AreaTally *area = tally->areas; area < tally->areas + spec->elements.area_count; area++) {
        area->departures = 0;
        integral_restart(&area->jobs, time);
        for (int unit = 0; unit < spec->elements.unit_count; unit++)
            integral_restart(&area->carried[unit], time);
    }
    /* Wait classes still point at their causes. */
    for (size_t i = 0; i < tally->causes.records.made; i++) {
        Cause *cause = pool_at(&tally->causes.records, i);
        *cause = (Cause){.operation = cause->operation, .blocker = cause->blocker};
    }
    waits_reset(&tally->waits);
    waits_reset(&tally->dwell.times);
    map_reset(&tally->punctuality);
    map_reset(&tally->stages);
    map_reset(&tally->holding);
    map_reset(&tally->trains);
}

NOT_INLINED Stage *tally_other_stage(Tally *tally, int operation, int flow)
{
    OperationTally *sums = &tally->operations[operation];
    Stage *stage =
        sums->first.flow < 0 ? &sums->first : map_obtain(&tally->stages, pair_key(operation, flow));
    stage->flow = flow;

    return stage;
}

Cause *tally_cause(Tally *tally, int operation, Blocker blocker)
{
    /* MODEL_SIZE_LIMIT keeps each part within its bits. */
    const uint64_t key = (uint64_t)operation << 43 | (uint64_t)blocker.element << 22 | (uint64_t)blocker.why;
    Cause *cause = map_obtain(&tally->causes, key);
    cause->operation = operation;
    cause->blocker = (Blocker){.element = blocker.element, .why = blocker.why};
    return cause;
}

void blame_mix(Tally *tally, Blame *blame, int operation, const Blocker *blockers, int count, double part,
               double cost_part)
{
    const double each = part / count, cost_each = cost_part / count;
    for (const Blocker *blocker = blockers; blocker < blockers + count; blocker++) {
        Share *share = pool_take(&tally->shares);
        *share =
            (Share){blame->shares, tally_cause(tally, operation, *blocker), blocker->by, each, cost_each};
        blame->shares = share;
    }
}

void blame_set(Tally *tally, Blame *blame, int operation, const Blocker *blockers, int count)
{
    blame_clear(tally, blame);
    blame->count = count;
    blame_mix(tally, blame, operation, blockers, count, 1, 1);
}

void blame_clear(Tally *tally, Blame *blame)
{
    while (blame->shares) {
        Share *share = blame->shares;
        blame->shares = share->next;
        pool_give(&tally->shares, share);
    }
    blame->count = 0;
}

void blame_charge(const Blame *blame, double delay, double cost)
{
    for (const Share *share = blame->shares; share; share = share->next) {
        share->cause->delay += delay * share->part;
        share->cause->cost += cost * share->cost_part;
    }
}
