#include "control/dispatch/parking.h"

#include "operations/engine/emit.h"
#include "operations/engine/job.h"
#include "operations/engine/needs.h"
#include "operations/engine/wait_group.h"
#include "operations/model/variant_index.h"

#include <assert.h>

/* The weights of watches come from a linear congruential generator with the multiplier of Knuth's MMIX. */
#define WEIGHT_MULTIPLIER 6364136223846793005U

/* All slots hold whole numbers, so a fall below a threshold is a rise of the negative. */
HOT double threshold_of(const Test *test)
{
    return test->kind == TEST_FALL ? 1 - test->threshold : test->threshold;
}

HOT void drop_watch(Dispatcher *dispatcher, Watch *watch)
{
    watch_remove(watch);
    if (watch->kind == TEST_GATE && *watch->root)
        STACK_PUSH(dispatcher->world->guard, dispatcher->gates) = watch->slot;
    else if (watch->kind == TEST_GATE && watch->slot == free_slot(watch->slot / 2))
        dispatcher->world->state.flags[watch->slot / 2] &= (uint8_t) ~(CHANGE_GATED | CHANGE_AWAITED);
    pool_give(&dispatcher->watch_records, watch);
}

HOT Watch *new_watch(Dispatcher *dispatcher, WaitClass *wait_class, Watch **root)
{
    Watch *watch = pool_take(&dispatcher->watch_records);
    watch->next = wait_class->watches;
    wait_class->watches = watch;
    watch->wait_class = wait_class;
    watch->root = root;
    dispatcher->weight_state = dispatcher->weight_state * WEIGHT_MULTIPLIER + 1;
    watch->weight = (uint32_t)(dispatcher->weight_state >> 34) & 0x3fffffffU;
    return watch;
}

HOT void add_watch(Dispatcher *dispatcher, WaitClass *wait_class, const Test *test)
{
    assert(test->slot >= 0 && test->slot < 2 * dispatcher->world->state.change_id_count);
    assert(test->kind == TEST_CHANGE ||
           (dispatcher->world->state.values[test->slot] >= test->threshold) == (test->kind == TEST_FALL));
    Watch *watch = new_watch(dispatcher, wait_class, &dispatcher->watches[test->slot][test->kind]);
    dispatcher->world->state.flags[test->slot / 2] |=
        test->kind != TEST_GATE || test->slot != free_slot(test->slot / 2) ? CHANGE_WATCHED
        : wait_class->inherits                                             ? CHANGE_GATED | CHANGE_AWAITED
                                                                           : CHANGE_GATED;
    watch->threshold = threshold_of(test);
    watch->slot = test->slot;
    watch->kind = test->kind & 3U;
    /* A piece has one member, so whoever waits for it to fall has the same threshold. */
    const State *state = &dispatcher->world->state;
    if (test->kind == TEST_CHANGE || (test->kind == TEST_FALL && test->slot / 2 < state->element_count &&
                                      state->elements[test->slot / 2].piece >= 0))
        watch_push(watch);
    else
        watch_insert(watch);
}

/* Gives the class a watch for each test. A class that is parked again mostly waits for what it waited for, so
 * those watches stay in their trees. */
HOT void renew_watches(Dispatcher *dispatcher, WaitClass *wait_class, Test *tests, int count)
{
    int *test_at = dispatcher->test_at;
    for (int i = 0; wait_class->watches && i < count; i++)
        test_at[tests[i].slot] = i;
    for (Watch **link = &wait_class->watches, *watch; (watch = *link);) {
        Test *test = &tests[test_at[watch->slot] < count ? test_at[watch->slot] : 0];
        if (count && test->slot == watch->slot && test->kind == watch->kind &&
            threshold_of(test) == watch->threshold) {
            test->slot = -1;
            link = &watch->next;
        } else {
            *link = watch->next;
            drop_watch(dispatcher, watch);
        }
    }
    for (int i = 0; i < count; i++)
        if (tests[i].slot >= 0)
            add_watch(dispatcher, wait_class, &tests[i]);
}

/* A blame's shares are in the reverse order of its blockers. */
static bool is_same_blame(const Blame *blame, const WaitReason *reason)
{
    if (blame->count != reason->blockers.count)
        return false;
    int at = blame->count;
    for (const Share *share = blame->shares; share; share = share->next) {
        const Blocker *blocker = &reason->blockers.items[--at];
        if (share->cause->blocker.element != blocker->element || share->cause->blocker.why != blocker->why ||
            share->by != blocker->by)
            return false;
    }
    return true;
}

static NOT_INLINED void change_blame(World *world, WaitClass *wait_class, const WaitReason *reason)
{
    class_charge(world, wait_class);
    blame_set(&world->tally, &wait_class->blame, wait_class->operation, reason->blockers.items,
              reason->blockers.count);
    if (world->causes.followed)
        wait_group_blame(world, &wait_class->group, &wait_class->blame);
}

static NOT_INLINED void emit_class(World *world, const WaitClass *wait_class, bool all)
{
    for (Job *job = all ? class_after(wait_class, NULL) : wait_class->head; job;
         job = all ? class_after(wait_class, job) : NULL)
        emit_blame(world, job, &wait_class->blame, wait_class->other);
}

/* Adds tests for what the head's formulas read, where its operation does not follow that. */
static NOT_INLINED void heed_formulas(const World *world, const ClassKey *class_key, const Job *head,
                                      WaitReason *reason)
{
    reason->blaming = true;
    if (class_key->unique_branch && head->parent)
        reason_heed(reason, job_load_change_id(world, head));
    VariantWalk walk = variant_walk(head->operation, head->attributes);
    for (const Variant *v; class_key->heeds && (v = variant_walk_next(&walk));)
        EACH_INDEX (change_id, class_key->variant_keys[v - head->operation->variants].state_ids)
            reason_heed(reason, *change_id);
}

/* A class that rests cannot start by any change alone. What would have offered it has it scanned. */
static NOT_INLINED void open_gates(WaitReason *reason)
{
    for (Test *it = reason->tests.items; it < reason->tests.items + reason->tests.count; it++) {
        it->slot = it->kind == TEST_CHANGE ? free_slot(it->slot / 2) : it->slot;
        it->kind = it->kind == TEST_GATE ? TEST_RISE : it->kind;
    }
}

/* If the head can start, this parks nothing and says so. The choice is then in `dispatcher->trial`. */
static NOT_INLINED __attribute__((flatten)) bool starts_or_parks(Dispatcher *dispatcher,
                                                                 WaitClass *wait_class, bool rests)
{
    World *world = dispatcher->world;
    WaitReason *reason = &dispatcher->reason;
    if (needs_explain(world, wait_class->head, &dispatcher->trial, reason))
        return true;
    const bool news = !is_same_blame(&wait_class->blame, reason);
    if (news)
        change_blame(world, wait_class, reason);
    const ClassKey *class_key = dispatcher->queues[wait_class->operation].class_key;
    if (UNLIKELY(class_key->heeds || class_key->unique_branch))
        heed_formulas(world, class_key, wait_class->head, reason);
    if (UNLIKELY(rests))
        open_gates(reason);
    renew_watches(dispatcher, wait_class, reason->tests.items, reason->tests.count);
    if (wait_class->sparse)
        dispatcher->queues[wait_class->operation].tries++;
    wait_class->parked = true;
    const bool another = wait_class->other != reason->other;
    wait_class->other = reason->other;
    if (OBSERVED(world, TRACE_BLAME))
        emit_class(world, wait_class, news || another);
    return false;
}

HOT void explain_and_park(Dispatcher *dispatcher, WaitClass *wait_class, bool rests)
{
    if (UNLIKELY(starts_or_parks(dispatcher, wait_class, rests)))
        world_fail(dispatcher->world, wait_class->head->operation->place,
                   "internal error: a job that can start was passed over");
}

NOT_INLINED bool class_try_doubtfully(Dispatcher *dispatcher, WaitClass *wait_class)
{
    if (!starts_or_parks(dispatcher, wait_class, false))
        return false;
    const Choice spare = dispatcher->choice;
    dispatcher->choice = dispatcher->trial;
    dispatcher->trial = spare;
    wait_class->doubtful = false;
    return true;
}

NOT_INLINED void class_rest(Dispatcher *dispatcher, WaitClass *wait_class)
{
    Claims *claims = dispatcher->queues[wait_class->operation].claims;
    claims_bind(&claims->list, dispatcher->world, wait_class->head);
    explain_and_park(dispatcher, wait_class, true);
    dispatcher->world->judging.claiming = false;
    Watch *watch = new_watch(dispatcher, wait_class, &claims->resting);
    watch->slot = 0;
    watch->threshold = 0;
    watch->kind = TEST_RISE;
    watch_insert(watch);
    wait_class->resting = true;
}

void class_doze_on(Dispatcher *dispatcher, WaitClass *wait_class, int change_id)
{
    const Watch *latest = dispatcher->watches[free_slot(change_id)][TEST_CHANGE];
    if (!latest || latest->wait_class != wait_class)
        add_watch(dispatcher, wait_class, &(Test){free_slot(change_id), TEST_CHANGE, 0});
}

/* Its claims are void, so the next scan must take in those who read the same things. */
static NOT_INLINED void end_doze(Dispatcher *dispatcher, WaitClass *wait_class)
{
    Claims *claims = dispatcher->queues[wait_class->operation].claims;
    for (const Watch *watch = wait_class->watches; watch; watch = watch->next)
        STACK_PUSH(dispatcher->world->guard, claims->stirred) = watch->slot / 2;
    wait_class->dozing = false;
    claims->dozers--;
}

void class_park(Dispatcher *dispatcher, WaitClass *wait_class)
{
    assert(wait_class->head);
    if (UNLIKELY(wait_class->resting)) {
        class_rest(dispatcher, wait_class);
        return;
    }
    if (!wait_class->inherits || !wait_class->blame.count || wait_class->parked) {
        explain_and_park(dispatcher, wait_class, false);
        return;
    }
    /* Such a class always waits for the same thing, so its blame stands from the first time on. */
    const int element = wait_class->head->operation->variants->needs->element;
    add_watch(dispatcher, wait_class, &(Test){free_slot(element), TEST_GATE, 1});
    wait_class->parked = true;
}

void class_unpark(Dispatcher *dispatcher, WaitClass *wait_class)
{
    if (UNLIKELY(wait_class->dozing))
        end_doze(dispatcher, wait_class);
    for (Watch *watch = wait_class->watches, *next; watch; watch = next) {
        next = watch->next;
        drop_watch(dispatcher, watch);
    }
    wait_class->watches = NULL;
    wait_class->parked = wait_class->resting = false;
}

static NOT_INLINED void regate(WaitClass *wait_class)
{
    /* A wait class may wait twice at one gate, so all are out before any is put back under the new rank. */
    for (const Watch *watch = wait_class->watches; watch; watch = watch->next)
        if (watch->kind == TEST_GATE)
            watch_remove(watch);
    for (Watch *watch = wait_class->watches; watch; watch = watch->next)
        if (watch->kind == TEST_GATE)
            watch_insert(watch);
}

void class_move_up(WaitClass *wait_class)
{
    for (const Watch *watch = wait_class->watches; watch; watch = watch->next) {
        if (UNLIKELY(!watch_is_alone(watch)) && watch->kind == TEST_GATE) {
            regate(wait_class);
            return;
        }
    }
}
