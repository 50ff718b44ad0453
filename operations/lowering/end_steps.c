/* The steps of an end. They run after the job has freed what it used, and may change `job->onward`, the
 * operation to which it then goes. */
#include "elements/boolean.h"
#include "operations/engine/hold.h"
#include "operations/engine/itinerary.h"
#include "operations/engine/job.h"
#include "operations/engine/knock_on.h"
#include "operations/engine/transfer.h"
#include "operations/engine/work.h"
#include "operations/lowering/parts.h"
#include "operations/movement/berth.h"
#include "operations/movement/coupling.h"

/* The members that the job has for longer than the operation are freed by events of their own. */
static void leave_timed_holds(World *world, Job *job)
{
    for (Hold *hold = job->timed; hold; hold = hold->next) {
        hold->job = NULL;
        berth_note_disowned(world, hold);
        hold->flow = (uint8_t)knock_on_flow(world, job);
        boolean_recount_all(&world->state, hold->element, 0, 0); /* it can be interrupted no longer */
        agenda_add(&world->agenda, hold->until, EVENT_VACATE, hold);
    }
}

static void release(World *world, Job *job)
{
    EACH_INDEX (name, job->variant->release)
        holds_release(world, job, *name);
}

static void keep_holds(World *world, Job *job)
{
    (void)world;
    for (Hold *hold = job->held; hold; hold = hold->next)
        hold->fresh = false;
}

static void tell_controls(World *world, Job *job)
{
    STACK_PUSH(world->guard, world->outbox.endings) = (Ending){job->operation->index, job->extras->order};
}

static void offer_connection(World *world, Job *job)
{
    connection_record(world, job);
}

static void split(World *world, Job *job)
{
    coupling_split(world, job, job->variant);
}

static void spawn(World *world, Job *job)
{
    job_spawn(world, job, job->variant->spawn, false);
}

static void choose_next(World *world, Job *job)
{
    job->onward = work_choose_next(world, job, job->variant);
}

static void stop_after_last_call(World *world, Job *job)
{
    job->onward = itinerary_onward(world, job, job->onward);
}

static bool gives_anything(const Variant *variant)
{
    return variant->transfer_count && variant->transfers[variant->transfer_count - 1].kind > TRANSFER_GAIN;
}

void lower_end(Variant *variant, const Operation *operation, const ModelSpec *spec, Arena *arena)
{
    const JobStepOffer on_end[] = {

        {variant_may_time(variant) || variant->move, leave_timed_holds},
        {variant->release.count || variant->named_count, release},
        {variant_may_hold(variant) || variant->move || variant->rendezvous, keep_holds},
        {gives_anything(variant), transfers_end},
        {operation->is_remembered, tell_controls},
        {operation->is_followed, offer_connection},
        {variant->to_next_call, itinerary_advance},
        {variant->split_count > 0, split},
        {variant->spawn.count > 0, spawn},
        {variant->chance_count > 0, choose_next},
        {variant_relocates(variant, &spec->elements), job_relocate},
        {spec->itineraries.count > 0, stop_after_last_call},
        {0}};
    variant->bound.on_end = job_steps_select(arena, on_end);
}
