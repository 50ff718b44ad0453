#include "control/dispatcher.h"

#include "control/parking.h"
#include "operations/job.h"
#include "operations/meeting.h"
#include "operations/needs.h"
#include "operations/tell.h"
#include "operations/work.h"

#include <string.h>

static bool is_simple(const Operation *operation)
{
    const Variant *variant = operation->variants;
    for (int i = 0; i < variant->need_count; i++)
        if (variant->needs[i].amount.value < 1)
            return false;
    return operation->variant_count == 1 && variant->plain;
}

void dispatcher_init(Dispatcher *dispatcher, World *world, const Interests *interests)
{
    const Station *station = world->station;
    *dispatcher = (Dispatcher){.world = world, .interests = interests, .hindrance.guard = world->guard};
    dispatcher->queues = GUARD_NEW(world->guard, Queue, station->operations.count);
    dispatcher->listeners = GUARD_NEW(world->guard, Listeners, station->signal_count);
    dispatcher->is_touched = GUARD_NEW(world->guard, bool, station->signal_count);
    pool_init(&dispatcher->watches, world->guard, sizeof(Watch));
    map_init(&dispatcher->lines, world->guard, sizeof(Line));
    claims_init(&dispatcher->claims, world);
    for (int i = 0; i < station->operations.count; i++) {
        const Operation *operation = &world->operations[i];
        Queue *queue = &dispatcher->queues[i];
        queue->likeness = &interests->likenesses[i];
        queue->at_once = queue->likeness->shifting || operation->is_stand;
        queue->timed = formula_given(&operation->timeout) || formula_given(&operation->claim_after);
        queue->simple = is_simple(operation);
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
        dispatcher->listeners[i] = (Listeners){.readers = dispatcher->interests->readers[i]};
    memset(dispatcher->is_touched, 0, (size_t)station->signal_count);
    dispatcher->contenders.count = dispatcher->gates.count = dispatcher->touched.count =
        dispatcher->expiring.count = 0;
    pool_reset(&dispatcher->watches);
    map_reset(&dispatcher->lines);
    claims_reset(&dispatcher->claims);
}

/* Whether the line is left to the survey of claims for now; if so, that must be made again. */
HOT bool is_surveyed(Dispatcher *dispatcher, int operation)
{
    if (LIKELY(!dispatcher->claims.claimers) || !dispatcher->queues[operation].likeness->contested)
        return false;
    return dispatcher->claims.stale = true;
}

/* Its head, or its priority, has changed. */
HOT void rerank(Dispatcher *dispatcher, Line *line, bool poll)
{
    line->rank = line_rank_of(line, line->head);
    line->offered = false;
    if (LIKELY(line->parked))
        line_move_up(dispatcher, line, poll);
    else if (!is_surveyed(dispatcher, line->operation))
        line_offer(dispatcher, line);
}

static void read_priority(World *world, Line *line)
{
    const Operation *operation = line->head->operation;
    line->urgency = rank_urgency(job_value(world, line->head, &operation->priority), operation->needless);
}

SELDOM void dispatcher_wake(Dispatcher *dispatcher, int operation)
{
    EACH_LINE (line, &dispatcher->queues[operation]) {
        const uint64_t before = line->urgency;
        if (line->shifting)
            read_priority(dispatcher->world, line);
        line_unpark(dispatcher, line, true);
        if (!line->offered || line->urgency != before)
            rerank(dispatcher, line, true);
    }
}

/* Claims have begun or ended, so the contested lines change hands. */
static SELDOM void hand_over_contested(Dispatcher *dispatcher)
{
    claims_charge(&dispatcher->claims, dispatcher->world, true);
    EACH_INDEX (operation, dispatcher->interests->contested) {
        EACH_LINE (line, &dispatcher->queues[*operation]) {
            line_charge(dispatcher->world, line);
            blame_clear(&dispatcher->world->tally, &line->blame);
            line_unpark(dispatcher, line, true);
            rerank(dispatcher, line, true);
        }
    }
}

SELDOM void dispatcher_claim_due(Dispatcher *dispatcher, Job *job)
{
    if (job->state != JOB_IN_LINE || job->claiming || !formula_given(&job->operation->claim_after) ||
        job->terms->claims > dispatcher->world->now)
        return;
    job->claiming = true;
    job->line->claimers++;
    dispatcher->claims.stale = true;
    if (!dispatcher->claims.claimers++)
        hand_over_contested(dispatcher);
}

SELDOM void dispatcher_timeout_due(Dispatcher *dispatcher, Job *job)
{
    STACK_PUSH(dispatcher->world->guard, dispatcher->expiring) = job;
}

/* Only a job that could not start at once needs these on the agenda. */
static SELDOM void start_timers(Dispatcher *dispatcher, Job *job)
{
    World *world = dispatcher->world;
    if (job->terms->expires > world->now)
        agenda_add(&world->agenda, job->terms->expires, EVENT_TIMEOUT, job);
    else
        dispatcher_timeout_due(dispatcher, job);
    if (job->terms->claims > world->now)
        agenda_add(&world->agenda, job->terms->claims, EVENT_CLAIM, job);
    else
        dispatcher_claim_due(dispatcher, job);
}

static SELDOM Line *sparse_line(Dispatcher *dispatcher, Queue *queue, Job *job)
{
    const uint64_t key = line_key(dispatcher->world, job, queue->likeness);
    Line *line = map_obtain(&dispatcher->lines, key);
    if (line->head)
        return line;
    *line = (Line){.operation = job->operation->index,
                   .shifting = queue->likeness->shifting,
                   .sparse = true,
                   .key = key,
                   .next = queue->lines};
    if (queue->lines)
        queue->lines->previous = line;
    return queue->lines = line;
}

static SELDOM void drop_line(Dispatcher *dispatcher, Line *line)
{
    line_charge(dispatcher->world, line);
    blame_clear(&dispatcher->world->tally, &line->blame);
    *(line->previous ? &line->previous->next : &dispatcher->queues[line->operation].lines) = line->next;
    if (line->next)
        line->next->previous = line->previous;
    map_remove(&dispatcher->lines, line->key);
}

/* `tried`: the job has just been found unable to start. */
HOT void join_line(Dispatcher *dispatcher, Queue *queue, Job *job, bool tried)
{
    World *world = dispatcher->world;
    Line *line = LIKELY(queue->likeness->uniform) ? &queue->own : sparse_line(dispatcher, queue, job);
    const bool fresh = !line->head;
    job->state = JOB_IN_LINE;
    line_recount(line, world->state.now, 1, job->cost);
    line_insert(line, job);
    const bool surveyed = is_surveyed(dispatcher, line->operation);
    if (fresh && UNLIKELY(line->shifting))
        read_priority(world, line);
    if (fresh && tried && !surveyed) {
        line->rank = line_rank_of(line, job);
        line_park(dispatcher, line);
    } else if (UNLIKELY(line->head == job)) {
        rerank(dispatcher, line, true);
    }
    if (OBSERVED(world, HAPPENING_BLAME) && line->blame.count && !fresh)
        tell_blame(world, job, &line->blame, line->other);
    if (UNLIKELY(queue->timed))
        start_timers(dispatcher, job);
}

static SELDOM void end_claim(Dispatcher *dispatcher, Line *line, Job *job)
{
    job->claiming = false;
    line->claimers--;
    if (!--dispatcher->claims.claimers)
        hand_over_contested(dispatcher);
}

HOT void leave_line(Dispatcher *dispatcher, Job *job, bool poll)
{
    Line *line = job->line;
    const bool was_head = job == line->head;
    is_surveyed(dispatcher, line->operation);
    if (UNLIKELY(job->claiming))
        end_claim(dispatcher, line, job);
    line_recount(line, dispatcher->world->state.now, -1, -job->cost);
    line_remove(line, job);
    if (line->head) {
        if (LIKELY(was_head))
            rerank(dispatcher, line, poll);
        return;
    }
    line->rate = 0;
    line->offered = false;
    line_unpark(dispatcher, line, poll);
    if (UNLIKELY(line->sparse))
        drop_line(dispatcher, line);
}

static SELDOM void admit_at_once(Dispatcher *dispatcher, Queue *queue, Job *job)
{
    if (!job->operation->is_stand) {
        join_line(dispatcher, queue, job, false);
        return;
    }
    stand_enter(dispatcher->world, job);
    if (queue->timed)
        start_timers(dispatcher, job);
}

void dispatcher_admit(Dispatcher *dispatcher, Job *job)
{
    Queue *queue = &dispatcher->queues[job->operation->index];
    work_ready(dispatcher->world, job);
    if (queue->own.head) {
        join_line(dispatcher, queue, job, false);
    } else if (UNLIKELY(queue->at_once)) {
        admit_at_once(dispatcher, queue, job);
    } else {
        job->state = JOB_READY;
        contender_add(dispatcher, job->rank, job, NULL);
    }
}

void dispatcher_notice(Dispatcher *dispatcher, int signal)
{
    Watch *(*watches)[3] = dispatcher->listeners[signal].watches;
    gate_poll(dispatcher, free_slot(signal));
    if (UNLIKELY(watches[0][TEST_GATE]))
        gate_poll(dispatcher, value_slot(signal));
    const bool blames = ((uintptr_t)watches[0][TEST_RISE] | (uintptr_t)watches[0][TEST_FALL] |
                         (uintptr_t)watches[1][TEST_RISE] | (uintptr_t)watches[1][TEST_FALL]) != 0;
    if (UNLIKELY(blames) && !dispatcher->is_touched[signal]) {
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
    if (dispatcher->contenders.count && rank_before(&dispatcher->contenders.items[0].rank, &rank))
        return NULL;
    claims_bind(&dispatcher->claims.list, dispatcher->world, job);
    needs_met(dispatcher->world, job);
    return job;
}

static SELDOM void put_in_line(Dispatcher *dispatcher, Job *job)
{
    join_line(dispatcher, &dispatcher->queues[job->operation->index], job, true);
}

Job *dispatcher_choose(Dispatcher *dispatcher)
{
    for (;;) {
        while (UNLIKELY(dispatcher->gates.count))
            gate_poll(dispatcher, dispatcher->gates.items[--dispatcher->gates.count]);
        Job *job = UNLIKELY(dispatcher->claims.claimers) ? choose_surveyed(dispatcher) : NULL;
        if (job || !dispatcher->contenders.count)
            return job;
        const Contender contender = contender_take(dispatcher);
        Line *line = contender.line;
        if (line && UNLIKELY(!line->offered || !rank_equal(&line->rank, &contender.rank)))
            continue;
        job = line ? line->head : contender.job;
        if (line)
            line->offered = false;
        if (!is_surveyed(dispatcher, job->operation->index) && needs_met(dispatcher->world, job))
            return job;
        if (line)
            line_park(dispatcher, line);
        else
            put_in_line(dispatcher, job);
    }
}

void dispatcher_start(Dispatcher *dispatcher, Job *job)
{
    if (job->state == JOB_IN_LINE) {
        const uint64_t urgency = line_rank_of(job->line, job).urgency;
        leave_line(dispatcher, job, !dispatcher->queues[job->operation->index].simple);
        job->rank.urgency = urgency;
    }
    work_start(dispatcher->world, job);
    dispatcher->world->claiming = false;
}

SELDOM bool dispatcher_expire(Dispatcher *dispatcher)
{
    World *world = dispatcher->world;
    Job **jobs = dispatcher->expiring.items;
    int count = 0;
    for (int i = 0; i < dispatcher->expiring.count; i++) {
        Job *job = jobs[i];
        if ((job->state != JOB_IN_LINE && job->state != JOB_STANDING) ||
            !formula_given(&job->operation->timeout) || job->terms->expires > world->now)
            continue;
        if (job->state == JOB_IN_LINE)
            leave_line(dispatcher, job, true);
        else
            stand_leave(world, job);
        work_give_up(world, job);
        jobs[count++] = job;
    }
    dispatcher->expiring.count = 0;
    for (int i = 0; i < count; i++)
        job_move_on(world, jobs[i], jobs[i]->operation->on_timeout);
    return count > 0;
}

SELDOM void dispatcher_review(Dispatcher *dispatcher)
{
    while (dispatcher->touched.count) {
        const int signal = dispatcher->touched.items[--dispatcher->touched.count];
        dispatcher->is_touched[signal] = false;
        for (int slot = value_slot(signal); slot <= free_slot(signal); slot++) {
            Watch **watches = dispatcher->listeners[signal].watches[slot & 1];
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
