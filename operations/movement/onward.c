#include "operations/movement/onward.h"

#include "operations/engine/completion.h"
#include "operations/engine/follow_plan.h"
#include "operations/engine/itinerary.h"
#include "operations/engine/reach.h"
#include "operations/engine/work.h"
#include "operations/movement/move_query.h"

#include <string.h>

enum { OPERATIONS_BETWEEN = 32 };

static bool is_foreseeable(const Formula *formula)
{
    return formula->shape != SHAPE_TREE || !(formula->reads & (READS_STATE | READS_NOW | READS_CLOCK));
}

static bool starts_freely(const Variant *variant)
{
    return !variant->need_count && !variant->transfer_count && !variant->rendezvous;
}

/* Whether nothing happens at the end of the variant, and it is known where the job goes then. */
static bool ends_quietly(const Variant *variant)
{
    for (int i = 0; i < variant->need_count; i++)
        if (!variant->needs[i].hold)
            return false;
    for (int i = 0; i < variant->chance_count; i++)
        if (!is_foreseeable(&variant->chances[i].amount))
            return false;
    return !variant->transfer_count && !variant->rendezvous && !variant->release.count &&
           !variant->spawn.count && !variant->split_count;
}

static bool can_be_reached_early(const Operation *operation)
{
    for (int i = 0; i < operation->set_count; i++)
        if (!is_foreseeable(&operation->sets[i].value))
            return false;
    return !operation->is_stand && !operation->alongside.count && !operation->deal_count &&
           is_foreseeable(&operation->earliest);
}

/* The first variant from `from` on that applies. Sets `*unsure` if that cannot be known yet. */
static const Variant *applying_variant(World *world, Job *job, const Variant *from, bool *unsure)
{
    for (const Variant *v = from; v < job->operation->variants + job->operation->variant_count; v++) {
        if (!plan_allows(world, job, job->operation, v))
            continue;
        if (!formula_given(&v->when))
            return v;
        if (!is_foreseeable(&v->when))
            *unsure = true;
        else if (job_value(world, job, &v->when) != 0)
            return v;
    }
    return NULL;
}

/* A train that waits for the route of its next move has not reached that move. So the move must offer it
 * nothing else to do: no other variant, no timeout and no claim. */
static bool can_be_run_into(World *world, Job *job, const Variant *variant)
{
    bool unsure = false;
    return !variant->move->light && !variant->move->to.here && !formula_given(&variant->duration) &&
           !formula_given(&job->operation->timeout) && !formula_given(&job->operation->claim_after) &&
           !applying_variant(world, job, job->operation->variants + variant->number + 1, &unsure) && !unsure;
}

/* Takes the copy to its next call. It stops at any call but a pass, even if it stands there for no time. */
static bool passes_next_call(World *world, Job *job)
{
    itinerary_advance(world, job);
    const Call *call = itinerary_call(world, job);
    return !call || call->pass;
}

/* Takes the copy to its next move, and gives the variant. */
static const Variant *go_to_next_move(World *world, Job *job, const Variant *variant, Tick *earliest)
{
    for (int step = 0; step < OPERATIONS_BETWEEN && ends_quietly(variant); step++) {
        if (variant->to_next_call && !passes_next_call(world, job))
            return NULL;
        const int next = itinerary_onward(world, job, work_choose_next(world, job, variant));
        if (next == OPERATION_NONE || !can_be_reached_early(&world->operations[next]))
            return NULL;
        job->operation = &world->operations[next];
        const Tick ready = reach_foresee(world, job);
        *earliest = ready > *earliest ? ready : *earliest;
        bool unsure = false;
        variant = applying_variant(world, job, job->operation->variants, &unsure);
        if (!variant || unsure || (world->plan && plan_may_hold(world, job)) ||
            !starts_freely(variant = variant_for(world, job, variant, true)))
            return NULL;
        if (variant->move)
            return can_be_run_into(world, job, variant) ? variant : NULL;
        if (!is_foreseeable(&variant->duration) || world_span(world, job, job->draw, &variant->duration))
            return NULL;
    }
    return NULL;
}

/* The fastest route to the first target that the train fits and can reach. */
static const Route *route_onward(World *world, Job *job, const Move *move)
{
    const Indices targets = move_targets(world, job, move, job->position, NULL);
    if (indices_contain(targets, job->position))
        return NULL;
    EACH_INDEX (target, targets) {
        if (!piece_fits(&world->spec->layout.pieces[*target], job->attributes[world->spec->length]))
            continue;
        const Routes routes = move_routes(world, job, move, job->position, *target, SIDE_ANY);
        if (routes.count)
            return routes.routes;
    }
    return NULL;
}

bool onward_find(World *world, const Job *job, const Variant *variant, int target, Side heading,
                 NextMove *next)
{
    const Piece *piece = &world->spec->layout.pieces[target];
    if ((variant->next == OPERATION_NONE && !variant->chance_count) || formula_given(&variant->duration) ||
        piece->kind == PIECE_BOUNDARY || piece->shared || job->branches || job->parent)
        return false;
    Job *copy = memcpy(world->railway.scout, job, world->jobs.records.size);
    copy->position = target;
    copy->heading = (uint8_t)heading;
    *next = (NextMove){.job = copy};
    next->variant = go_to_next_move(world, copy, variant, &next->earliest);
    if (!next->variant || copy->attributes[world->spec->length] != job->attributes[world->spec->length])
        return false;
    next->route = route_onward(world, copy, next->variant->move);
    if (!next->route || next->route->leaves != heading)
        return false;
    /* On a ring of pieces with no length, a train would otherwise look ahead for ever. */
    return next->route->nanoseconds > 0 ||
           world->spec->layout.pieces[next->route->pieces[next->route->count - 1]].kind == PIECE_BOUNDARY;
}
