#include "operations/engine/follow_plan.h"

#include "operations/engine/job.h"
#include "operations/engine/needs.h"
#include "operations/model/arrival_plan.h"
#include "operations/model/day_plan.h"

#include <stdlib.h>

/* No job of the other train has gone first yet. This lies before every planned time. */
#define NONE_PASSED (-TICK_NEVER)

static PlanPoint point_of(const World *world, const Job *job, int operation)
{
    return (PlanPoint){day_plan_train(world->spec, job->label, job->flow), operation,
                       day_plan_call(world->spec, job->attributes)};
}

/* The first row from `index` on that binds the job at the operation, or NULL. */
static const PlanRow *row_from(const World *world, int index, const Job *job, int operation)
{
    const PlanRow *rows = world->plan->rows;
    while (index >= 0 && (rows[index].at.operation != operation ||
                          !plan_point_covers(rows[index].at, point_of(world, job, operation))))
        index = rows[index].next_of_train;
    return index < 0 ? NULL : &rows[index];
}

static int first_of_train(const World *world, const Job *job)
{
    return world->plan->first_of_train[day_plan_train(world->spec, job->label, job->flow)];
}

/* NOLINTBEGIN(bugprone-macro-parentheses): `row` is declared */
#define EACH_PLAN_ROW(row, world, job, operation)                                                            \
    for (const PlanRow *row = row_from(world, first_of_train(world, job), job, operation); row;              \
         row = row_from(world, row->next_of_train, job, operation))
/* NOLINTEND(bugprone-macro-parentheses) */

void plan_reset(World *world, const DayPlan *plan)
{
    world->plan = plan;
    world->passed.count = 0;
    for (int i = 0; plan && i < plan->count; i++)
        STACK_PUSH(world->guard, world->passed) = NONE_PASSED;
}

void plan_waive_holds(World *world)
{
    for (int i = 0; i < world->passed.count; i++)
        world->passed.items[i] = TICK_NEVER;
}

void plan_note_reach(World *world, Job *job)
{
    /* Only a job that has extras is heard of when it leaves. */
    job_extras(world, job);
    EACH_PLAN_ROW (row, world, job, job->operation->index)
        if (row->hold && row->hold != TICK_NEVER)
            agenda_add(&world->agenda, job->rank.ready + row->hold, EVENT_CLAIM, job);
}

/* OPERATION_NONE stands for all operations. */
static void note_passing(World *world, const Job *job, int operation)
{
    const DayPlan *plan = world->plan;
    const int train = day_plan_train(world->spec, job->label, job->flow);
    for (int i = plan->first_of_other[train]; i >= 0; i = plan->rows[i].next_of_other) {
        if (world->passed.items[i] >= job->planned ||
            (operation != OPERATION_NONE &&
             !plan_point_covers(plan->rows[i].other, point_of(world, job, operation))))
            continue;
        world->passed.items[i] = job->planned;
        state_notify(&world->state, world->spec->plan_reason);
        state_notify(&world->state, spec_keyed_change_id(world->spec, (uint64_t)i));
    }
}

void plan_note_start(World *world, const Job *job)
{
    note_passing(world, job, job->operation->index);
}

void plan_note_leave(World *world, const Job *job)
{
    if (job->row >= 0)
        note_passing(world, job, OPERATION_NONE);
}

/* How long after its planned time the timetable has the train leave that call. */
static Tick time_to_call(const World *world, PlanPoint point)
{
    if (point.call <= CALL_APPROACH)
        return 0;
    const Call *calls = day_plan_itinerary(world->plan, world->spec, point.train)->calls;
    return calls[point.call - CALL_APPROACH - 1].departs - calls->arrives;
}

/* A timetable may repeat a train. The job gives way to the one that is planned nearest to itself, at the
 * calls that the row names. This gives the planned time of that one. If the other train has no fixed times,
 * any one will do. */
static Tick awaited_time(const World *world, const Job *job, const PlanRow *row)
{
    const Tick wanted = job->planned + time_to_call(world, row->at) - time_to_call(world, row->other);
    Tick nearest = NONE_PASSED + 1;
    EACH_INDEX (index, world->plan->arrivals[row->other.train]) {
        const Arrival *arrival = &world->spec->arrivals[*index];
        if (!arrival_is_timetabled(arrival, &world->clock))
            continue;
        const PlannedAround around = arrival_planned_around(arrival, &world->clock, wanted > 0 ? wanted : 0);
        if (around.last != PLANNED_NONE && llabs(wanted - around.last) < llabs(wanted - nearest))
            nearest = around.last;
        if (around.next != TICK_NEVER && around.next - wanted < llabs(wanted - nearest))
            nearest = around.next;
    }
    return nearest;
}

bool plan_binds(const World *world, const Job *job)
{
    EACH_PLAN_ROW (row, world, job, job->operation->index)
        if (row->variant >= 0 || row->tracks.text || row->via.text)
            return true;
    return false;
}

NOT_INLINED uint64_t plan_likeness(const World *world, const Job *job, uint64_t key)
{
    EACH_PLAN_ROW (row, world, job, job->operation->index)
        if (row->variant >= 0 || row->tracks.text || row->via.text)
            key = indices_key(indices_key(stream_key(key, (uint64_t)row->variant), row->tracks.pieces),
                              row->via.pieces);
    return key;
}

bool plan_may_hold(const World *world, const Job *job)
{
    EACH_PLAN_ROW (row, world, job, job->operation->index)
        if (row->hold)
            return true;
    return false;
}

static bool row_holds(const World *world, const Job *job, const PlanRow *row)
{
    const Tick passed = world->passed.items[row - world->plan->rows];
    return world->now - job->rank.ready < row->hold &&
           (passed == NONE_PASSED || passed < awaited_time(world, job, row));
}

bool plan_holds(const World *world, const Job *job)
{
    EACH_PLAN_ROW (row, world, job, job->operation->index)
        if (row_holds(world, job, row))
            return true;
    return false;
}

NOT_INLINED void plan_heed(const World *world, const Job *job, WaitReason *reason)
{
    EACH_PLAN_ROW (row, world, job, job->operation->index)
        if (row_holds(world, job, row))
            reason_heed(reason, spec_keyed_change_id(world->spec, (uint64_t)(row - world->plan->rows)));
}

bool plan_awaits(const World *world, const Job *job, const Job *other)
{
    const int train = day_plan_train(world->spec, other->label, other->flow);
    EACH_PLAN_ROW (row, world, job, job->operation->index)
        if (row->hold == TICK_NEVER && row->other.train == train && !other->parent &&
            row_holds(world, job, row) && other->planned == awaited_time(world, job, row))
            return true;
    return false;
}

bool plan_leaves_variant(World *world, Job *job, const Operation *operation, const Variant *variant)
{
    EACH_PLAN_ROW (row, world, job, operation->index) {
        if (row->variant < 0)
            continue;
        const Variant *planned = &operation->variants[row->variant];
        return variant == planned || (variant < planned && variant_needs_nothing(variant)) ||
               !variant_may_apply(world, job, planned);
    }
    return true;
}

Indices plan_tracks(const World *world, const Job *job, int operation, Indices targets)
{
    EACH_PLAN_ROW (row, world, job, operation) {
        if (!row->tracks.pieces.count)
            continue;
        EACH_INDEX (piece, row->tracks.pieces)
            if (!indices_contain(targets, *piece))
                return targets;
        return row->tracks.pieces;
    }
    return targets;
}

Indices plan_via(const World *world, const Job *job, const Variant *variant)
{
    for (int i = first_of_train(world, job); i >= 0; i = world->plan->rows[i].next_of_train) {
        const PlanRow *row = &world->plan->rows[i];
        const Operation *operation = &world->operations[row->at.operation];
        if (row->via.pieces.count && variant->number < operation->variant_count &&
            variant == &operation->variants[variant->number] && variant_moves_train(variant) &&
            plan_point_covers(row->at, point_of(world, job, operation->index)))
            return row->via.pieces;
    }
    return (Indices){0};
}
