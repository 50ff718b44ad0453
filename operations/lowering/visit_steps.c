/* The steps of an operation as a whole: those that a job takes when it reaches the operation, and those that
 * note its start there. */
#include "operations/engine/follow_plan.h"
#include "operations/engine/job.h"
#include "operations/engine/lateness.h"
#include "operations/engine/reach.h"
#include "operations/engine/timetable.h"
#include "operations/engine/transfer.h"
#include "operations/lowering/parts.h"
#include "operations/model/variant_index.h"
#include "operations/movement/berth.h"
#include "operations/movement/head_on.h"
#include "operations/movement/heed.h"

static void refuse_branch(World *world, Job *job)
{
    if (job->parent)
        world_fail(world, job->operation->place, BRANCH_MISFIT, job->operation->name);
}

static void fit_berths(World *world, Job *job)
{
    if (job->held)
        berth_fit(world, job);
}

static void read_earliest(World *world, Job *job)
{
    const Tick earliest = timetable_earliest(world, job, job->operation);
    job->rank.ready = earliest > world->now ? earliest : world->now;
    setbacks_recover(world, job, (double)(world->now - earliest));
}

static void read_delay_cost(World *world, Job *job)
{
    job->cost = job_value(world, job, &job->operation->delay_cost);
}

static void read_priority(World *world, Job *job)
{
    job->rank.urgency = job_urgency(world, job);
}

static void read_due(World *world, Job *job)
{
    JobExtras *extras = job_extras(world, job);
    extras->due = timetable_due(world, job);
    extras->late_cost = job_value(world, job, &job->operation->late_cost);
}

static void read_timers(World *world, Job *job)
{
    const Operation *operation = job->operation;
    JobExtras *extras = job_extras(world, job);
    extras->expires = extras->claims = TICK_NEVER;
    if (formula_given(&operation->timeout)) {
        extras->expires = job->rank.ready + world_span(world, job, job->draw, &operation->timeout);
        extras->timeout_cost = job_value(world, job, &operation->timeout_cost);
    }
    if (formula_given(&operation->claim_after))
        extras->claims = job->rank.ready + world_span(world, job, job->draw, &operation->claim_after);
}

static bool names_bunkers(const Operation *operation)
{
    for (const Variant *v = operation->variants; v < operation->variants + operation->variant_count; v++)
        for (int i = 0; i < v->transfer_count; i++)
            if (v->transfers[i].bunker.attribute >= 0)
                return true;
    return false;
}

/* Root delay passes from a bunker only to the operations at which some job has named it. */
static void note_bunkers(World *world, Job *job)
{
    VariantWalk walk = variant_walk(job->operation, job->attributes);
    for (const Variant *v; (v = variant_walk_next(&walk));) {
        for (const Transfer *it = v->transfers; it < v->transfers + v->transfer_count; it++) {
            const int bunker = it->bunker.attribute < 0 ? -1 : reference_element(world, &it->bunker, job);
            if (bunker >= 0)
                map_obtain(&world->tally.named,
                           tally_named_key(job->operation->index, bunker, it->kind == TRANSFER_TAKE));
        }
    }
}

static void tell_plan_of_reach(World *world, Job *job)
{
    if (world->plan)
        plan_note_reach(world, job);
}

static void give_news(World *world, Job *job)
{
    heed_note_news(world, job);
}

static void leave_queue_count(World *world, Job *job)
{
    reach_recount_queue(world, job, -1);
}

static void book_lateness(World *world, Job *job)
{
    if (job->extras->due != TICK_NEVER)
        lateness_book(world, job);
}

static void tell_plan_of_start(World *world, Job *job)
{
    if (world->plan)
        plan_note_start(world, job);
}

static void number_start(World *world, Job *job)
{
    job_extras(world, job)->order = ++world->jobs.start_count;
}

static void time_cycle(World *world, Job *job)
{
    const Operation *operation = job->operation;
    double *last = &job->attributes[world->spec->attribute_count + 2 * operation->loop_slot + 1];
    OperationTally *sums = &world->tally.operations[operation->index];
    sums->cycles += *last > 0;
    sums->cycle_time += *last > 0 ? world->state.now + 1 - *last : 0;
    *last = world->state.now + 1;
}

void lower_visit(Operation *operation, const ModelSpec *spec, Arena *arena)
{
    /* A priority that reads the state is its wait class's, except at a stand, where there are no wait
     * classes. */
    const bool has_own_priority = operation->priority.shape == SHAPE_TREE &&
                                  (!operation_has_shifting_priority(operation) || operation->is_stand);
    const JobStepOffer on_reach[] = {
        {operation->on_branch && !operation_suits_branch(operation), refuse_branch},
        {operation->loop_slot >= 0 || operation->set_count, reach_begin_visit},
        {operation->set_count && spec->layout.count, fit_berths},
        {formula_given(&operation->earliest), read_earliest},
        {operation->delay_cost.shape > SHAPE_CONSTANT, read_delay_cost},
        {has_own_priority, read_priority},
        {formula_given(&operation->due), read_due},
        {formula_given(&operation->timeout) || formula_given(&operation->claim_after), read_timers},
        {operation->deal_count > 0, transfers_deal},
        {names_bunkers(operation), note_bunkers},
        {spec->plan != NULL, tell_plan_of_reach},
        {head_on_may_apply(spec), head_on_note},
        {heed_may_apply(spec), give_news},
        {0}};
    const JobStepOffer on_start[] = {{operation->queue_read, leave_queue_count},
                                     {formula_given(&operation->due), book_lateness},
                                     {spec->plan != NULL, tell_plan_of_start},
                                     {operation->is_remembered, number_start},
                                     {operation->times_cycles, time_cycle},
                                     {heed_may_apply(spec), give_news},
                                     {0}};
    operation->bound.on_reach = job_steps_select(arena, on_reach);
    operation->bound.on_start = job_steps_select(arena, on_start);
    operation->bound.branches = operation->alongside.count > 0;
    operation->bound.selects =
        operation->variant_count > 1 || formula_given(&operation->variants->when) || spec->plan;
}
