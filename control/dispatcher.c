#include "control/dispatcher.h"

#include "control/parking.h"
#include "control/queue.h"
#include "operations/needs.h"
#include "operations/work.h"

#include <string.h>

void dispatcher_init(Dispatcher *dispatcher, World *world, const Interests *interests)
{
    const Station *station = world->station;
    *dispatcher = (Dispatcher){.world = world, .interests = interests, .hindrance.guard = world->guard};
    dispatcher->queues = GUARD_NEW(world->guard, Queue, station->operations.count);
    dispatcher->watches =
        guard_alloc(world->guard, 2 * (size_t)station->signal_count * sizeof *dispatcher->watches);
    dispatcher->is_touched = GUARD_NEW(world->guard, bool, station->signal_count);
    pool_init(&dispatcher->watch_records, world->guard, sizeof(Watch));
    map_init(&dispatcher->lines, world->guard, sizeof(Line));
    claims_init(&dispatcher->claims, world);
    for (int i = 0; i < station->operations.count; i++) {
        const Operation *operation = &world->operations[i];
        Queue *queue = &dispatcher->queues[i];
        queue->likeness = &interests->likenesses[i];
        queue->at_once = queue->likeness->shifting || operation->is_stand;
        queue->timed = formula_given(&operation->timeout) || formula_given(&operation->claim_after);
        queue->uniform = queue->likeness->uniform;
    }
}

void dispatcher_reset(Dispatcher *dispatcher)
{
    const Station *station = dispatcher->world->station;
    for (int i = 0; i < station->operations.count; i++) {
        Queue *queue = &dispatcher->queues[i];
        queue->own = (Line){.operation = i, .shifting = queue->likeness->shifting};
        queue->lines = NULL;
    }
    for (int i = 0; i < station->signal_count; i++)
        dispatcher->world->state.flags[i] = dispatcher->interests->readers[i].count ? SIGNAL_FOLLOWED : 0;
    memset((void *)dispatcher->watches, 0, 2 * (size_t)station->signal_count * sizeof *dispatcher->watches);
    dispatcher->watch_count = 0;
    dispatcher->front_job = NULL;
    dispatcher->front_line = NULL;
    memset(dispatcher->is_touched, 0, (size_t)station->signal_count);
    dispatcher->contenders.count = dispatcher->gates.count = dispatcher->touched.count =
        dispatcher->expiring.count = 0;
    pool_reset(&dispatcher->watch_records);
    map_reset(&dispatcher->lines);
    claims_reset(&dispatcher->claims);
}

void dispatcher_notice(Dispatcher *dispatcher, int signal)
{
    gate_poll(dispatcher, free_slot(signal));
}

void dispatcher_notice_fully(Dispatcher *dispatcher, int signal)
{
    Watch *const *value = dispatcher->watches[value_slot(signal)];
    Watch *const *free = dispatcher->watches[free_slot(signal)];
    gate_poll(dispatcher, value_slot(signal));
    if (!dispatcher->is_touched[signal] &&
        (value[TEST_RISE] || value[TEST_FALL] || free[TEST_RISE] || free[TEST_FALL])) {
        dispatcher->is_touched[signal] = true;
        STACK_PUSH(dispatcher->world->guard, dispatcher->touched) = signal;
    }
}

/* The first contested job that can start under the claims, if it goes before every other contender. */
static SELDOM Job *choose_surveyed(Dispatcher *dispatcher)
{
    Job *job = claims_survey(dispatcher);
    if (!job)
        return NULL;
    const Rank rank = line_rank_of(job->line, job);
    contenders_rank(dispatcher);
    if (dispatcher->contenders.count && rank_before(&dispatcher->contenders.items[0].rank, &rank))
        return NULL;
    claims_bind(&dispatcher->claims.list, dispatcher->world, job);
    needs_met(dispatcher->world, job);
    return job;
}

static SELDOM void poll_gates(Dispatcher *dispatcher)
{
    while (dispatcher->gates.count)
        gate_poll(dispatcher, dispatcher->gates.items[--dispatcher->gates.count]);
}

Job *dispatcher_choose(Dispatcher *dispatcher, bool may_claim)
{
    for (;;) {
        if (UNLIKELY(dispatcher->gates.count))
            poll_gates(dispatcher);
        Job *job = may_claim && UNLIKELY(dispatcher->claims.claimers) ? choose_surveyed(dispatcher) : NULL;
        if (job)
            return job;
        Line *line = dispatcher->front_line;
        job = dispatcher->front_job;
        if (job || line) {
            dispatcher->front_job = NULL;
            dispatcher->front_line = NULL;
        } else {
            if (LIKELY(!dispatcher->contenders.count))
                return NULL;
            const Contender first = contenders_take(dispatcher);
            job = first.job;
            line = first.line;
        }
        if (line) {
            line->offered = false;
            job = line->head;
        } else if (UNLIKELY(!job)) {
            continue;
        }
        if (!(may_claim && is_surveyed(dispatcher, job->operation->index)) &&
            needs_met(dispatcher->world, job))
            return job;
        if (line)
            line_park(dispatcher, line);
        else
            queue_join(dispatcher, job);
    }
}

void dispatcher_start(Dispatcher *dispatcher, Job *job)
{
    const Line *line = NULL;
    if (job->state == JOB_IN_LINE) {
        const uint64_t urgency = line_rank_of(job->line, job).urgency;
        line = queue_leave(dispatcher, job);
        job->rank.urgency = urgency;
    }
    work_start(dispatcher->world, job);
    dispatcher->world->claiming = false;
    if (line)
        line_poll(dispatcher, line);
}

SELDOM void dispatcher_review(Dispatcher *dispatcher)
{
    while (dispatcher->touched.count) {
        const int signal = dispatcher->touched.items[--dispatcher->touched.count];
        dispatcher->is_touched[signal] = false;
        for (int slot = value_slot(signal); slot <= free_slot(signal); slot++) {
            Watch **watches = dispatcher->watches[slot];
            const double value = dispatcher->world->state.values[slot];
            for (const Watch *watch; (watch = watch_first(watches[TEST_RISE], value)) ||
                                     (watch = watch_first(watches[TEST_FALL], -value));)
                line_park(dispatcher, watch->line);
        }
    }
}

void dispatcher_charge(Dispatcher *dispatcher)
{
    claims_charge(&dispatcher->claims, dispatcher->world, false);
    for (int i = 0; i < dispatcher->world->station->operations.count; i++) {
        line_charge(dispatcher->world, &dispatcher->queues[i].own);
        for (Line *line = dispatcher->queues[i].lines; line; line = line->next)
            line_charge(dispatcher->world, line);
    }
}
