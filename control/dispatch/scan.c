#include "control/dispatch/scan.h"

#include "control/dispatch/parking.h"
#include "operations/engine/hold.h"

#include <assert.h>

/* It does not pay to let classes rest or doze while no more than this many are awake. */
enum { FEW_AWAKE = 4 };

NOT_INLINED void scan_rouse(Dispatcher *dispatcher, WaitClass *wait_class)
{
    Claims *claims = dispatcher->queues[wait_class->operation].claims;
    assert(claims->claimers > 0 && wait_class->head);
    circle_spoil(dispatcher, claims);
    if (wait_class->awake_place)
        return;
    class_forget_blame(dispatcher->world, wait_class);
    class_unpark(dispatcher, wait_class);
    STACK_PUSH(dispatcher->world->guard, claims->awake) = wait_class;
    wait_class->awake_place = claims->awake.count;
}

NOT_INLINED void scan_forget(Claims *claims, WaitClass *wait_class)
{
    if (!wait_class->awake_place)
        return;
    WaitClass *last = claims->awake.items[--claims->awake.count];
    claims->awake.items[wait_class->awake_place - 1] = last;
    last->awake_place = wait_class->awake_place;
    wait_class->awake_place = 0;
}

/* Whether the claims matter to the job only through what they leave open. Jobs that name their bunkers mostly
 * name different ones, so they doze instead. */
static bool may_rest(const Job *job)
{
    const Variant *variant = job->operation->variants;
    for (int i = 0; i < variant->transfer_count; i++)
        if (variant->transfers[i].bunker.attribute >= 0)
            return false;
    return job->operation->variant_count == 1 && !variant->bound.entangled && !variant->move &&
           !variant->rendezvous && !job->held && !job->footing;
}

static void note_pools(Claims *claims, World *world, const Variant *variant)
{
    for (int i = 0; i < variant->need_count; i++) {
        int at = 0;
        while (at < claims->pools.count && claims->pools.items[at] != variant->needs[i].element)
            at++;
        if (at == claims->pools.count)
            STACK_PUSH(world->guard, claims->pools) = variant->needs[i].element;
    }
}

/* Stands for the members that the claims leave open, and for the bunkers that they close. */
static uint64_t what_is_left(const Claims *claims, World *world)
{
    const ClaimList *list = &claims->list;
    uint64_t key = 0;
    claims_bind(list, world, &(Job){0});
    world->judging.taken.stamp++;
    for (int i = 0; i < claims->pools.count; i++) {
        int64_t open = 0;
        EACH_INDEX (part, world->state.elements[claims->pools.items[i]].parts)
            open += members_open(world, *part, INT64_MAX);
        key = stream_key(key, (uint64_t)open);
    }
    world->judging.claiming = false;
    for (const Claim *claim = list->claims.items; claim < list->claims.items + list->claims.count; claim++) {
        const int *items = &list->items.items[claim->first];
        uint64_t own = 0;
        for (int i = 0;
             items[claim->lacking] >= world->state.member_count && i < claim->lacking + claim->aside; i++)
            own = stream_key(own, (uint64_t)items[i]);
        key += own;
    }
    return key;
}

static WaitClass *first_resting(const Claims *claims)
{
    const Watch *watch = watch_first(claims->resting, 0);
    return watch ? watch->wait_class : NULL;
}

/* Whether the walk would have gone the same way with the resting classes in it. */
static bool rest_is_undisturbed(const Claims *claims, World *world)
{
    const WaitClass *first = first_resting(claims);
    if (!first)
        return true;
    if (claims->first && rank_before(&claims->first->wait_class->rank, &first->rank))
        return true;
    return rank_before(&claims->last_claim, &first->rank) && what_is_left(claims, world) == claims->left;
}

static void let_rest(Dispatcher *dispatcher, Claims *claims)
{
    World *world = dispatcher->world;
    for (int i = 0; i < claims->cursors.count; i++) {
        const ScanCursor *cursor = &claims->cursors.items[i];
        if (!cursor->inert || cursor->jobs < cursor->wait_class->count || !may_rest(cursor->wait_class->head))
            continue;
        note_pools(claims, world, cursor->wait_class->head->operation->variants);
        scan_forget(claims, cursor->wait_class);
        class_rest(dispatcher, cursor->wait_class);
    }
    claims->left = what_is_left(claims, world);
}

/* A class that stays awake may be gone by the next scan, and its claims with it. */
static void let_doze(Dispatcher *dispatcher, Claims *claims)
{
    const ScanRead *reads = claims->reads.items;
    for (const ScanCursor *it = claims->cursors.items; it < claims->cursors.items + claims->cursors.count;
         it++) {
        WaitClass *wait_class = it->wait_class;
        wait_class->dozing = !may_rest(wait_class->head);
        claims->dozers += wait_class->dozing;
        if (wait_class->dozing)
            scan_forget(claims, wait_class);
        for (int read = it->read; read >= 0; read = reads[read].earlier) {
            if (wait_class->dozing)
                class_doze_on(dispatcher, wait_class, reads[read].change_id);
            else if (wait_class->awake_place)
                STACK_PUSH(dispatcher->world->guard, claims->stirred) = reads[read].change_id;
        }
    }
}

static void rouse_dozers_on(Dispatcher *dispatcher, const Claims *claims, int element)
{
    for (Watch **link = &dispatcher->watches[free_slot(element)][TEST_CHANGE]; *link;) {
        if (dispatcher->queues[(*link)->wait_class->operation].claims == claims)
            scan_rouse(dispatcher, (*link)->wait_class);
        else
            link = &(*link)->children[1];
    }
}

/* Rouses the dozers that could meet a claim on a stirred name, or make one. Says whether there were any. */
static bool rouse_neighbours(Dispatcher *dispatcher, Claims *claims)
{
    const State *state = &dispatcher->world->state;
    const int before = claims->dozers;
    while (claims->dozers && claims->stirred.count) {
        const int name = claims->stirred.items[--claims->stirred.count];
        if (name >= state->element_count)
            continue;
        rouse_dozers_on(dispatcher, claims, name);
        EACH_INDEX (part, state->elements[name].parts) {
            rouse_dozers_on(dispatcher, claims, *part);
            EACH_INDEX (group, state->elements[*part].groups)
                rouse_dozers_on(dispatcher, claims, *group);
        }
    }
    claims->stirred.count = 0;
    return claims->dozers < before;
}

/* Walks until the classes that are awake have read nothing that a dozer has. */
static void walk_with_neighbours(Dispatcher *dispatcher, Claims *claims)
{
    World *world = dispatcher->world;
    for (int i = 0; claims->dozers && claims->resting && i < claims->pools.count; i++)
        STACK_PUSH(world->guard, claims->stirred) = claims->pools.items[i];
    rouse_neighbours(dispatcher, claims);
    do {
        claims_walk(claims, world);
        for (int i = 0; claims->dozers && i < claims->reads.count; i++)
            STACK_PUSH(world->guard, claims->stirred) = claims->reads.items[i].change_id;
    } while (rouse_neighbours(dispatcher, claims));
}

NOT_INLINED Job *scan_circle(Dispatcher *dispatcher, Claims *claims)
{
    if (!claims->stale)
        return claims->first;
    for (int64_t batch = 1;; batch *= 2) {
        walk_with_neighbours(dispatcher, claims);
        for (int i = 0; i < claims->cursors.count; i++)
            dispatcher->queues[claims->cursors.items[i].wait_class->operation].tries++;
        if (rest_is_undisturbed(claims, dispatcher->world))
            break;
        for (int64_t i = 0; i < batch && claims->resting; i++)
            scan_rouse(dispatcher, first_resting(claims));
    }
    if (!claims->first) {
        const bool are_many = claims->awake.count > FEW_AWAKE;
        claims_blame(claims, dispatcher->world);
        if (are_many)
            let_rest(dispatcher, claims);
        if (are_many || claims->dozers)
            let_doze(dispatcher, claims);
    }
    claims->stale = false;
    return claims->first;
}
