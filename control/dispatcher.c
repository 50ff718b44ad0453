#include "control/dispatcher.h"

#include "control/parking.h"
#include "operations/job.h"
#include "operations/meeting.h"
#include "operations/needs.h"
#include "operations/tell.h"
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

/* Whether the line is left to the survey of claims for now; if so, that must be made again. */
HOT bool is_surveyed(Dispatcher *dispatcher, int operation)
{
    if (LIKELY(!dispatcher->claims.claimers) || !dispatcher->queues[operation].likeness->contested)
        return false;
    return dispatcher->claims.stale = true;
}

/* Its head, or its priority, has changed. A parked line is left for line_poll. */
HOT void rerank(Dispatcher *dispatcher, Line *line)
{
    line_withdraw(dispatcher, line);
    line->rank = line_rank_of(line, line->head);
    if (LIKELY(line->parked))
        line_move_up(line);
    else if (!is_surveyed(dispatcher, line->operation))
        line_offer(dispatcher, line);
}

static SELDOM void take_the_lead(Dispatcher *dispatcher, Line *line)
{
    rerank(dispatcher, line);
    line_poll(dispatcher, line);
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
        line_unpark(dispatcher, line);
        if (!line->offered || line->urgency != before)
            rerank(dispatcher, line);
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
            line_unpark(dispatcher, line);
            rerank(dispatcher, line);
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
    Line *line = LIKELY(queue->uniform) ? &queue->own : sparse_line(dispatcher, queue, job);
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
        take_the_lead(dispatcher, line);
    }
    if (OBSERVED(world, HAPPENING_BLAME) && line->blame.count && !(fresh && line->parked))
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

/* Gives the line if that is still there. */
HOT Line *leave_line(Dispatcher *dispatcher, Job *job)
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
            rerank(dispatcher, line);
        return line;
    }
    line->rate = 0;
    line_withdraw(dispatcher, line);
    line_unpark(dispatcher, line);
    if (UNLIKELY(line->sparse))
        drop_line(dispatcher, line);
    return NULL;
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
    } else if (UNLIKELY(queue->at_once || dispatcher->contenders.count > CROWD)) {
        admit_at_once(dispatcher, queue, job);
    } else {
        job->state = JOB_READY;
        contend(dispatcher, job, NULL);
    }
}

void dispatcher_notice(Dispatcher *dispatcher, int signal)
{
    gate_poll(dispatcher, free_slot(signal));
}

void dispatcher_notice_fully(Dispatcher *dispatcher, int signal)
{
    Watch *const *value = dispatcher->watches[value_slot(signal)], *const *free =
                                                                       dispatcher->watches[free_slot(signal)];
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

static SELDOM void put_in_line(Dispatcher *dispatcher, Job *job)
{
    join_line(dispatcher, &dispatcher->queues[job->operation->index], job, true);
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
            put_in_line(dispatcher, job);
    }
}

void dispatcher_start(Dispatcher *dispatcher, Job *job)
{
    const Line *line = NULL;
    if (job->state == JOB_IN_LINE) {
        const uint64_t urgency = line_rank_of(job->line, job).urgency;
        line = leave_line(dispatcher, job);
        job->rank.urgency = urgency;
    }
    work_start(dispatcher->world, job);
    dispatcher->world->claiming = false;
    if (line)
        line_poll(dispatcher, line);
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
        const Line *line = job->state == JOB_IN_LINE ? leave_line(dispatcher, job) : NULL;
        if (line)
            line_poll(dispatcher, line);
        if (job->state == JOB_STANDING)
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
