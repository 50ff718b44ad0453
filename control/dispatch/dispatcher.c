#include "control/dispatch/dispatcher.h"

#include "control/dispatch/parking.h"
#include "control/dispatch/queue.h"
#include "control/dispatch/refresh.h"
#include "control/dispatch/scan.h"
#include "operations/engine/hold.h"
#include "operations/engine/needs.h"
#include "operations/engine/work.h"
#include "operations/movement/head_on.h"
#include "operations/movement/request.h"

#include <assert.h>
#include <string.h>

void dispatcher_init(Dispatcher *dispatcher, World *world, const Interests *interests)
{
    const ModelSpec *spec = world->spec;
    *dispatcher = (Dispatcher){.world = world, .interests = interests, .reason.guard = world->guard};
    dispatcher->queues = GUARD_NEW(world->guard, Queue, spec->operations.count);
    dispatcher->watches =
        guard_alloc(world->guard, 2 * (size_t)spec->change_id_count * sizeof *dispatcher->watches);
    dispatcher->is_touched = GUARD_NEW(world->guard, bool, spec->change_id_count);
    dispatcher->test_at = GUARD_NEW(world->guard, int, 2 * spec->change_id_count);
    pool_init(&dispatcher->watch_records, world->guard, sizeof(Watch));
    map_init(&dispatcher->classes, world->guard, sizeof(WaitClass));
    choice_init(&dispatcher->choice, world->guard, spec);
    choice_init(&dispatcher->trial, world->guard, spec);
    dispatcher->circles = GUARD_NEW(world->guard, Claims, interests->circle_count);
    for (int i = 0; i < interests->circle_count; i++)
        claims_init(&dispatcher->circles[i], world, interests->circles[i]);
    for (int i = 0; i < spec->operations.count; i++) {
        const Operation *operation = &world->operations[i];
        Queue *queue = &dispatcher->queues[i];
        queue->class_key = &interests->class_keys[i];
        queue->timed = formula_given(&operation->timeout) || formula_given(&operation->claim_after);
        queue->claims = queue->class_key->contested ? &dispatcher->circles[queue->class_key->circle] : NULL;
        queue->line_from = !queue->class_key->forms_lines                           ? INT_MAX
                           : head_on_may_apply(spec) || spec_precedence_limit(spec) ? 0
                                                                                    : LINE_FROM;
        queue->uniform = queue->class_key->uniform;
    }
}

void dispatcher_reset(Dispatcher *dispatcher, bool shortcuts)
{
    const ModelSpec *spec = dispatcher->world->spec;
    for (int i = 0; i < spec->operations.count; i++) {
        Queue *queue = &dispatcher->queues[i];
        queue->own = (WaitClass){.operation = i,
                                 .shifting = queue->class_key->shifting,
                                 .inherits = shortcuts && spec->operations.items[i].bound.inherits};
        queue->classes = NULL;
        queue->class_count = 0;
        queue->condition_key = queue->other_key = 0;
        queue->crowd = NULL;
        queue->tries = 0;
    }
    memcpy(dispatcher->world->state.flags, dispatcher->interests->flags, (size_t)spec->change_id_count);
    for (size_t i = 0; i < dispatcher->watch_records.made; i++)
        *((Watch *)pool_at(&dispatcher->watch_records, i))->root = NULL;
    for (int i = 0; dispatcher->followers && i < spec->change_id_count; i++)
        dispatcher->followers[i].count = 0;
    dispatcher->weight_state = 0;
    dispatcher->front_job = NULL;
    dispatcher->front_class = NULL;
    memset(dispatcher->is_touched, 0, (size_t)spec->change_id_count);
    dispatcher->contenders.count = dispatcher->gates.count = dispatcher->touched.count =
        dispatcher->expiring.count = 0;
    pool_reset(&dispatcher->watch_records);
    map_reset(&dispatcher->classes);
    dispatcher->claimers = dispatcher->open_circles.count = 0;
    for (int i = 0; i < dispatcher->interests->circle_count; i++)
        claims_reset(&dispatcher->circles[i]);
}

void dispatcher_notice(Dispatcher *dispatcher, int change_id)
{
    gate_poll(dispatcher, free_slot(change_id));
}

void dispatcher_notice_fully(Dispatcher *dispatcher, int change_id)
{
    Watch *const *value = dispatcher->watches[value_slot(change_id)];
    Watch *const *free = dispatcher->watches[free_slot(change_id)];
    const bool crowded = UNLIKELY(dispatcher->followers) && refresh_crowds(dispatcher, change_id);
    gate_poll(dispatcher, value_slot(change_id));
    for (const Watch *watch = value[TEST_CHANGE]; watch; watch = watch->children[1]) {
        watch->wait_class->parked = false;
        class_offer(dispatcher, watch->wait_class);
    }
    while (UNLIKELY(free[TEST_CHANGE]))
        scan_rouse(dispatcher, free[TEST_CHANGE]->wait_class);
    if (value[TEST_RISE] || value[TEST_FALL] || free[TEST_RISE] || free[TEST_FALL]) {
        if (!dispatcher->is_touched[change_id])
            STACK_PUSH(dispatcher->world->guard, dispatcher->touched) = change_id;
        dispatcher->is_touched[change_id] = true;
    } else if (!value[TEST_GATE] && !value[TEST_CHANGE] && !crowded) {
        dispatcher->world->state.flags[change_id] &= (uint8_t)~CHANGE_WATCHED;
    }
}

/* The class whose head may inherit the hold, or NULL. Binding has proved most of it; the rest is that nothing
 * else in this tick has touched the element or the order. */
HOT WaitClass *heirs_of(const Dispatcher *dispatcher, const World *world, const Hold *hold)
{
    const int slot = free_slot(hold->element);
    const Watch *watch = watch_first(dispatcher->watches[slot][TEST_GATE], 1);
    if (UNLIKELY(!watch || !watch->wait_class->inherits || world->state.values[slot] > 0 ||
                 world->state.members[hold->member].outages || dispatcher_has_contenders(dispatcher)))
        return NULL;
    WaitClass *heirs = watch->wait_class;
    return LIKELY(heirs->rank.ready < world->now && !heirs->head->calling) ? heirs : NULL;
}

void dispatcher_pass_on(Dispatcher *dispatcher, World *world)
{
    Hold *hold = world->outbox.handed;
    world->outbox.handed = NULL;
    const WaitClass *heirs = heirs_of(dispatcher, world, hold);
    Job *job = heirs ? heirs->head : NULL;
    const Variant *variant = job ? job->operation->variants : NULL;
    const Tick duration = !job              ? 0
                          : heirs->duration ? heirs->duration
                                            : world_span(world, job, job->draw, &variant->duration);
    /* An operation that takes no time would end out of its turn. */
    if (UNLIKELY(!duration)) {
        hold_give_back(world, hold);
        return;
    }
    queue_leave(dispatcher, job);
    dispatcher->choice.variant = variant;
    work_inherit(world, job, &dispatcher->choice, hold, duration);
}

void dispatcher_try_alone(Dispatcher *dispatcher, World *world, Job *job)
{
    assert(!dispatcher_has_contenders(dispatcher) && !dispatcher->open_circles.count);
    if (is_scanned(dispatcher, job->operation->index) || !needs_met(world, job, &dispatcher->choice)) {
        queue_join(dispatcher, job);
        return;
    }
    if (UNLIKELY(dispatcher->queues[job->operation->index].own.shifting))
        job->rank.urgency = job_urgency(world, job);
    work_start(world, job, &dispatcher->choice);
}

/* The first contested job that can start under the claims, if it goes before every other contender. */
static NOT_INLINED Job *choose_by_scan(Dispatcher *dispatcher)
{
    Job *job = NULL;
    const Claims *circle = NULL;
    Rank rank = {0};
    for (int i = dispatcher->open_circles.count - 1; i >= 0; i--) {
        Claims *claims = dispatcher->open_circles.items[i];
        Job *first = claims->claimers ? scan_circle(dispatcher, claims) : NULL;
        if (!first) {
            claims->is_open = false;
            dispatcher->open_circles.items[i] =
                dispatcher->open_circles.items[--dispatcher->open_circles.count];
            continue;
        }
        const Rank own = class_rank_of(first->wait_class, first);
        if (!job || rank_before(&own, &rank)) {
            job = first;
            circle = claims;
            rank = own;
        }
    }
    if (!job)
        return NULL;
    contenders_rank(dispatcher);
    if (dispatcher->contenders.count && rank_before(&dispatcher->contenders.items[0].rank, &rank))
        return NULL;
    claims_bind(&circle->list, dispatcher->world, job);
    needs_met(dispatcher->world, job, &dispatcher->choice);
    return job;
}

static NOT_INLINED void poll_gates(Dispatcher *dispatcher)
{
    while (dispatcher->gates.count)
        gate_poll(dispatcher, dispatcher->gates.items[--dispatcher->gates.count]);
}

Job *dispatcher_choose(Dispatcher *dispatcher)
{
    assert(!dispatcher->world->state.changed_count);
    for (;;) {
        if (UNLIKELY(dispatcher->gates.count))
            poll_gates(dispatcher);
        Job *job = UNLIKELY(dispatcher->open_circles.count) ? choose_by_scan(dispatcher) : NULL;
        if (job)
            return job;
        WaitClass *wait_class = dispatcher->front_class;
        job = dispatcher->front_job;
        if (job || wait_class) {
            dispatcher->front_job = NULL;
            dispatcher->front_class = NULL;
        } else {
            if (LIKELY(!dispatcher->contenders.count))
                return NULL;
            const Contender first = contenders_take(dispatcher);
            job = first.job;
            wait_class = first.wait_class;
        }
        if (wait_class) {
            wait_class->offered = false;
            job = wait_class->head;
        } else if (UNLIKELY(!job)) {
            continue;
        }
        if (UNLIKELY(wait_class && wait_class->doubtful)) {
            if (class_try_doubtfully(dispatcher, wait_class))
                return job;
            class_poll(dispatcher, wait_class);
            continue;
        }
        if (!is_scanned(dispatcher, job->operation->index) &&
            needs_met(dispatcher->world, job, &dispatcher->choice))
            return job;
        assert(!wait_class || !is_scanned(dispatcher, wait_class->operation));
        if (!wait_class) {
            queue_join(dispatcher, job);
            continue;
        }
        wait_class->doubtful = !wait_class->inherits;
        class_park(dispatcher, wait_class);
        /* Another job may have taken a part of what it was offered. The rest may suit a class behind it. */
        class_poll(dispatcher, wait_class);
    }
}

bool dispatcher_serve_request(Dispatcher *dispatcher, Job *job, bool self_check)
{
    World *world = dispatcher->world;
    const FirstRequest first = request_find_first(world, self_check);
    if (!first.news && !first.drive)
        return false;
    if (job) {
        const Rank rank = job->state == JOB_QUEUED ? class_rank_of(job->wait_class, job) : job->rank;
        if (!first.news && rank_before(&rank, &first.rank))
            return false;
        world->judging.claiming = false;
        if (job->state == JOB_READY)
            contend(dispatcher, job, NULL);
        else if (!is_scanned(dispatcher, job->operation->index))
            class_offer(dispatcher, job->wait_class);
    }
    if (!first.news)
        request_grant(world, first.drive);
    return true;
}

void dispatcher_start(Dispatcher *dispatcher, Job *job)
{
    assert(job->state == JOB_READY || job->state == JOB_QUEUED);
    assert(job->state == JOB_READY || job == job->wait_class->head);
    const WaitClass *wait_class = NULL;
    int sparse = -1;
    if (job->state == JOB_QUEUED) {
        sparse = job->wait_class->sparse ? job->wait_class->operation : -1;
        const uint64_t urgency = class_rank_of(job->wait_class, job).urgency;
        wait_class = queue_leave(dispatcher, job);
        job->rank.urgency = urgency;
    }
    work_start(dispatcher->world, job, &dispatcher->choice);
    dispatcher->world->judging.claiming = false;
    if (wait_class)
        class_poll(dispatcher, wait_class);
    if (sparse >= 0 && UNLIKELY(refresh_is_due(&dispatcher->queues[sparse])))
        refresh_sorting(dispatcher, sparse);
}

NOT_INLINED void dispatcher_review(Dispatcher *dispatcher)
{
    assert(!dispatcher->front_job && !dispatcher->front_class && !dispatcher->contenders.count);
    assert(!dispatcher->expiring.count);
    while (dispatcher->touched.count) {
        const int change_id = dispatcher->touched.items[--dispatcher->touched.count];
        dispatcher->is_touched[change_id] = false;
        for (int slot = value_slot(change_id); slot <= free_slot(change_id); slot++) {
            Watch **watches = dispatcher->watches[slot];
            const double value = dispatcher->world->state.values[slot];
            for (const Watch *watch; (watch = watch_first(watches[TEST_RISE], value)) ||
                                     (watch = watch_first(watches[TEST_FALL], -value));)
                class_park(dispatcher, watch->wait_class);
        }
    }
}

void dispatcher_charge(Dispatcher *dispatcher)
{
    requests_charge(dispatcher->world);
    for (int i = 0; i < dispatcher->world->spec->operations.count; i++) {
        class_charge(dispatcher->world, &dispatcher->queues[i].own);
        for (WaitClass *wait_class = dispatcher->queues[i].classes; wait_class; wait_class = wait_class->next)
            class_charge(dispatcher->world, wait_class);
    }
}
