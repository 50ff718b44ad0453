#include "control/dispatch/refresh.h"

#include "control/dispatch/band.h"
#include "control/dispatch/queue.h"
#include "control/dispatch/sparse_class.h"
#include "operations/engine/knock_on.h"
#include "operations/engine/transfer.h"
#include "operations/engine/wait_group.h"
#include "operations/model/variant_index.h"
#include "operations/movement/berth.h"

/* Takes all the jobs from a band, and gives their tree. */
static BandNode *empty_band(World *world, WaitClass *band)
{
    BandNode *tree = band->tree;
    class_forget_blame(world, band);
    wait_group_disband(world, &band->group, &tree->owed);
    band->tree = NULL;
    band->head = NULL;
    band->count = band->rate = 0;
    band->claimers = 0;
    return tree;
}

static void fill_band(Dispatcher *dispatcher, WaitClass *band, BandNode *tree)
{
    World *world = dispatcher->world;
    class_recount(band, world->state.now, tree->count, tree->rate);
    band->claimers = tree->claimers;
    band->tree = tree;
    if (world->causes.followed)
        flow_count_add(world, &band->group.flows, knock_on_flow(world, tree->job), tree->count, tree->rate);
    queue_wake_class(dispatcher, band);
}

/* Cuts the band where the answers change, and gives the last of its parts. A part whose answers are not those
 * that it had is tried again. */
static WaitClass *cut_band(Dispatcher *dispatcher, WaitClass *band)
{
    const Crowd *crowd = band->crowd;
    const uint64_t before = band->answers;
    int count = band_first_run(crowd, band->tree, &band->answers);
    if (count == band->tree->count) {
        if (band->answers != before && before)
            queue_wake_class(dispatcher, band);
        return band;
    }
    for (BandNode *tree = empty_band(dispatcher->world, band);;) {
        BandNode *rest = band_cut(crowd, &tree, count);
        fill_band(dispatcher, band, tree);
        if (!rest)
            return band;
        band = sparse_band_add(dispatcher, band);
        count = band_first_run(crowd, tree = rest, &band->answers);
    }
}

static WaitClass *next_of_family(const WaitClass *band)
{
    return band->next && band->next->family == band->family ? band->next : NULL;
}

/* These two go through a family from its lowest band, and give the band that follows the family. */
static WaitClass *join_like_bands(Dispatcher *dispatcher, WaitClass *band)
{
    for (;; band = band->next) {
        BandNode *above = NULL;
        for (WaitClass *next; (next = next_of_family(band)) && next->answers == band->answers;) {
            above = band_join(band->crowd, above, empty_band(dispatcher->world, next));
            queue_close_class(dispatcher, next);
        }
        if (above)
            fill_band(dispatcher, band, band_join(band->crowd, empty_band(dispatcher->world, band), above));
        if (!next_of_family(band))
            return band->next;
    }
}

static WaitClass *refresh_family(Dispatcher *dispatcher, WaitClass *lowest)
{
    for (WaitClass *band = lowest; band; band = next_of_family(band))
        band = cut_band(dispatcher, band);
    return join_like_bands(dispatcher, lowest);
}

NOT_INLINED void refresh_band(Dispatcher *dispatcher, WaitClass *band)
{
    cut_band(dispatcher, band);
}

static void follow(Dispatcher *dispatcher, const WaitClass *band, int change_id)
{
    if (!dispatcher->followers)
        dispatcher->followers =
            GUARD_NEW(dispatcher->world->guard, CrowdFollowers, dispatcher->world->spec->change_id_count);
    CrowdFollowers *followers = &dispatcher->followers[change_id];
    dispatcher->world->state.flags[change_id] |= CHANGE_WATCHED;
    for (int i = 0; i < followers->count; i++)
        if (followers->items[i].family == band->family)
            return;
    STACK_PUSH(dispatcher->world->guard, *followers) = (CrowdFollower){band->operation, band->family};
}

/* The watches of a band have the thresholds of one job only, so its family must hear of every change. */
NOT_INLINED void refresh_follow_supplies(Dispatcher *dispatcher, const WaitClass *band, const Job *job)
{
    const World *world = dispatcher->world;
    const Crowd *crowd = band->crowd;
    VariantWalk walk = variant_walk(job->operation, job->attributes);
    for (const Variant *v; (v = variant_walk_next(&walk));) {
        const Indices targets = crowd_plan_targets(world, job, v);
        for (int i = 0; crowd->sorting.wide & crowd->plan->lengths && i < targets.count; i++)
            if (world->spec->layout.pieces[targets.items[i]].shared)
                follow(dispatcher, band, berth_change_id(world, targets.items[i]));
        for (int i = 0; crowd->sorting.wide & crowd->plan->amounts && i < v->transfer_count; i++) {
            const int bunker = reference_element(world, &v->transfers[i].bunker, job);
            if (bunker >= 0)
                follow(dispatcher, band, bunker);
        }
    }
}

NOT_INLINED bool refresh_crowds(Dispatcher *dispatcher, int change_id)
{
    CrowdFollowers *followers = &dispatcher->followers[change_id];
    for (int i = followers->count - 1; i >= 0; i--) {
        const CrowdFollower it = followers->items[i];
        WaitClass *const *lowest = map_find(&dispatcher->queues[it.operation].crowd->families, it.family);
        if (lowest)
            refresh_family(dispatcher, *lowest);
        else
            followers->items[i] = followers->items[--followers->count];
    }
    return followers->count > 0;
}

static void sort_anew(Dispatcher *dispatcher, int operation, CrowdSorting sorting)
{
    World *world = dispatcher->world;
    Queue *queue = &dispatcher->queues[operation];
    dispatcher->resorted.count = 0;
    queue->tries = 0;
    while (queue->classes) {
        Job *job = queue->classes->head;
        STACK_PUSH(world->guard, dispatcher->resorted) = job;
        queue_leave(dispatcher, job);
    }
    if (!dispatcher->crowds)
        dispatcher->crowds = GUARD_NEW(world->guard, Crowd, world->spec->operations.count);
    if (!queue->crowd)
        crowd_begin(queue->crowd = &dispatcher->crowds[operation], world, queue->class_key);
    queue->crowd->sorting = sorting;
    queue->condition_key = class_state_key(world, queue->class_key->condition_parts);
    crowd_see_state(queue->crowd, queue->condition_key);
    for (int i = 0; i < dispatcher->resorted.count; i++)
        queue_return(dispatcher, dispatcher->resorted.items[i]);
    for (WaitClass *band = queue->classes; band;)
        band = join_like_bands(dispatcher, band);
}

NOT_INLINED void refresh_sorting(Dispatcher *dispatcher, int operation)
{
    Queue *queue = &dispatcher->queues[operation];
    const CrowdPlan *plan = queue->class_key->crowd_plan;
    queue->tries = -(int64_t)CROWD_SAMPLE * CROWD_TRIES;
    Job *sample[CROWD_SAMPLE];
    int count = 0;
    for (const WaitClass *it = queue->classes; plan && it && count < CROWD_SAMPLE; it = it->next)
        sample[count++] = it->head;
    CrowdSorting sorting = queue->crowd ? queue->crowd->sorting : (CrowdSorting){0};
    if (plan && crowd_review(plan, dispatcher->world, sample, count, &sorting))
        sort_anew(dispatcher, operation, sorting);
}

NOT_INLINED void refresh_formulas(Dispatcher *dispatcher, int operation)
{
    Queue *queue = &dispatcher->queues[operation];
    const ClassKey *class_key = queue->class_key;
    if (!queue->classes && !queue->crowd) {
        queue->condition_key = queue->other_key = 0;
        return;
    }
    const uint64_t conditions_before = queue->condition_key, others_before = queue->other_key;
    queue->condition_key = class_state_key(dispatcher->world, class_key->condition_parts);
    queue->other_key = class_state_key(dispatcher->world, class_key->other_parts);
    if (queue->condition_key == conditions_before && queue->other_key == others_before)
        return;
    if (queue->crowd && crowd_see_state(queue->crowd, queue->condition_key))
        sort_anew(dispatcher, operation, queue->crowd->sorting);
    else
        for (WaitClass *band = queue->crowd ? queue->classes : NULL; band;)
            band = refresh_family(dispatcher, band);
    if (!queue->crowd || queue->other_key != others_before)
        queue_wake(dispatcher, operation);
}
