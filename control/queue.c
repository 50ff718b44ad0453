#include "control/queue.h"

#include "control/parking.h"
#include "operations/job.h"
#include "operations/meeting.h"
#include "operations/tell.h"
#include "operations/work.h"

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

SELDOM void dispatcher_wake(Dispatcher *dispatcher, int operation)
{
    EACH_LINE (line, &dispatcher->queues[operation]) {
        const uint64_t before = line->urgency;
        if (line->shifting)
            line->urgency = job_urgency(dispatcher->world, line->head);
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
        line->urgency = job_urgency(world, job);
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

Line *queue_leave(Dispatcher *dispatcher, Job *job)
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

SELDOM void queue_join(Dispatcher *dispatcher, Job *job)
{
    join_line(dispatcher, &dispatcher->queues[job->operation->index], job, true);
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
        const Line *line = job->state == JOB_IN_LINE ? queue_leave(dispatcher, job) : NULL;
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
