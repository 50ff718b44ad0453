#include "control/dispatch/queue.h"

#include "control/dispatch/parking.h"
#include "control/dispatch/refresh.h"
#include "control/dispatch/scan.h"
#include "control/dispatch/sparse_class.h"
#include "control/dispatch/timers.h"
#include "operations/engine/emit.h"
#include "operations/engine/job.h"
#include "operations/engine/reach.h"
#include "operations/engine/wait_group.h"
#include "operations/movement/stand.h"

#include <assert.h>

/* A draw takes long. Made now, it is ready when the job inherits a member, and the next event need not wait
 * for it. */
HOT void draw_ahead(World *world, WaitClass *wait_class)
{
    Job *job = wait_class->head;
    const Formula *duration = &job->operation->variants->duration;
    if (wait_class->inherits && !(duration->reads & ~READS_RANDOM))
        wait_class->duration = world_span_ahead(world, job, job->draw, duration);
}

/* The jobs of a class change. If its operation is being scanned, that must be done again. Says whether it is.
 */
HOT bool spoil_if_scanned(Dispatcher *dispatcher, WaitClass *wait_class)
{
    if (!is_scanned(dispatcher, wait_class->operation))
        return false;
    circle_spoil(dispatcher, dispatcher->queues[wait_class->operation].claims);
    if (wait_class->dozing)
        scan_rouse(dispatcher, wait_class);
    return true;
}

/* The state may change back before the change is told, and the queue would then miss it. */
static NOT_INLINED void doubt_state(World *world, Queue *queue)
{
    if (queue->crowd && queue->condition_key != class_state_key(world, queue->class_key->condition_parts))
        queue->condition_key = 0;
    if (queue->other_key && queue->other_key != class_state_key(world, queue->class_key->other_parts))
        queue->other_key = 0;
}

static NOT_INLINED void take_urgency(Dispatcher *dispatcher, WaitClass *wait_class)
{
    wait_class->urgency = job_urgency(dispatcher->world, wait_class->head);
    doubt_state(dispatcher->world, &dispatcher->queues[wait_class->operation]);
}

/* The new head of a band or a line may not be quite like the last, and one that is more urgent may interrupt
 * more. */
static NOT_INLINED void doubt_head(Dispatcher *dispatcher, WaitClass *wait_class)
{
    if (wait_class->crowd)
        doubt_state(dispatcher->world, &dispatcher->queues[wait_class->operation]);
    if (wait_class->head->in_line || wait_class->head->operation->interrupts)
        class_unpark(dispatcher, wait_class);
}

/* Updates the rank of a wait class whose head or priority has changed. If the class is parked, the caller
 * must call class_poll afterwards. */
HOT void rerank(Dispatcher *dispatcher, WaitClass *wait_class)
{
    assert(wait_class->head && wait_class->count >= 1);
    class_withdraw(dispatcher, wait_class);
    draw_ahead(dispatcher->world, wait_class);
    if (UNLIKELY(wait_class->sparse))
        doubt_head(dispatcher, wait_class);
    wait_class->rank = class_rank_of(wait_class, wait_class->head);
    if (is_scanned(dispatcher, wait_class->operation)) {
        scan_rouse(dispatcher, wait_class);
        return;
    }
    class_move_up(wait_class);
    if (UNLIKELY(!wait_class->parked))
        class_offer(dispatcher, wait_class);
}

static NOT_INLINED void take_the_lead(Dispatcher *dispatcher, WaitClass *wait_class)
{
    rerank(dispatcher, wait_class);
    class_poll(dispatcher, wait_class);
}

NOT_INLINED __attribute__((flatten)) void queue_wake_class(Dispatcher *dispatcher, WaitClass *wait_class)
{
    const uint64_t before = wait_class->urgency;
    if (wait_class->crowd)
        band_elect(wait_class);
    else if (wait_class->shifting)
        wait_class->urgency = job_urgency(dispatcher->world, wait_class->head);
    class_unpark(dispatcher, wait_class);
    if (!wait_class->offered || wait_class->urgency != before || wait_class->crowd)
        rerank(dispatcher, wait_class);
}

NOT_INLINED void queue_wake(Dispatcher *dispatcher, int operation)
{
    EACH_CLASS (wait_class, &dispatcher->queues[operation])
        queue_wake_class(dispatcher, wait_class);
}

/* The first claim of a circle has begun or the last has ended, so its wait classes pass to the scan or back
 * from it. */
static NOT_INLINED void switch_contested(Dispatcher *dispatcher, Claims *claims)
{
    assert(claims->claimers <= 1);
    claims->stale = true;
    EACH_INDEX (operation, claims->operations) {
        EACH_CLASS (wait_class, &dispatcher->queues[*operation]) {
            class_forget_blame(dispatcher->world, wait_class);
            class_unpark(dispatcher, wait_class);
            scan_forget(claims, wait_class);
            rerank(dispatcher, wait_class);
        }
    }
}

NOT_INLINED void queue_claim_due(Dispatcher *dispatcher, Job *job)
{
    if (job->state != JOB_QUEUED || job->claiming || !formula_given(&job->operation->claim_after) ||
        job->extras->claims > dispatcher->world->now)
        return;
    job->claiming = true;
    WaitClass *wait_class = class_of(&dispatcher->queues[job->operation->index], job);
    wait_class->claimers++;
    Claims *claims = dispatcher->queues[job->operation->index].claims;
    dispatcher->claimers++;
    if (!claims->claimers++)
        switch_contested(dispatcher, claims);
    spoil_if_scanned(dispatcher, wait_class);
}

/* `tried` says that the job has just been found unable to start. */
HOT void enter_class(Dispatcher *dispatcher, WaitClass *wait_class, Job *job, bool tried)
{
    assert(job->state != JOB_GONE && job->state != JOB_WORKING);
    assert(!job->claiming && !job->operation->is_stand);
    World *world = dispatcher->world;
    const bool fresh = !wait_class->head;
    job->state = JOB_QUEUED;
    class_recount(wait_class, world->state.now, 1, job->cost);
    class_insert(wait_class, job);
    if (UNLIKELY(world->causes.followed))
        wait_group_join(world, &wait_class->group, job);
    const bool scanned = spoil_if_scanned(dispatcher, wait_class);
    if (fresh && UNLIKELY(wait_class->shifting))
        take_urgency(dispatcher, wait_class);
    if (fresh && tried && !scanned) {
        wait_class->rank = class_rank_of(wait_class, job);
        draw_ahead(world, wait_class);
        class_park(dispatcher, wait_class);
    } else if (UNLIKELY(wait_class->head == job)) {
        take_the_lead(dispatcher, wait_class);
    }
    if (OBSERVED(world, TRACE_BLAME) && wait_class->blame.count && !(fresh && wait_class->parked))
        emit_blame(world, job, &wait_class->blame, wait_class->other);
    if (UNLIKELY(wait_class->crowd)) {
        doubt_state(world, &dispatcher->queues[wait_class->operation]);
        refresh_band(dispatcher, wait_class);
    }
}

HOT void join_class(Dispatcher *dispatcher, Queue *queue, Job *job, bool tried)
{
    WaitClass *wait_class =
        LIKELY(queue->uniform && !job->footing) ? &queue->own : sparse_class_for(dispatcher, queue, job);
    enter_class(dispatcher, wait_class, job, tried);
    if (UNLIKELY(queue->timed))
        timers_start(dispatcher, job);
}

static NOT_INLINED void end_claim(Dispatcher *dispatcher, WaitClass *wait_class, Job *job)
{
    assert(job->claiming && wait_class->claimers > 0);
    Claims *claims = dispatcher->queues[wait_class->operation].claims;
    assert(claims->claimers >= wait_class->claimers);
    job->claiming = false;
    wait_class->claimers--;
    dispatcher->claimers--;
    if (!--claims->claimers)
        switch_contested(dispatcher, claims);
}

void queue_close_class(Dispatcher *dispatcher, WaitClass *wait_class)
{
    wait_class->rate = 0;
    if (UNLIKELY(wait_class->awake_place))
        scan_forget(dispatcher->queues[wait_class->operation].claims, wait_class);
    class_withdraw(dispatcher, wait_class);
    class_unpark(dispatcher, wait_class);
    if (UNLIKELY(wait_class->sparse))
        sparse_class_drop(dispatcher, wait_class);
    else if (OBSERVED(dispatcher->world, TRACE_BLAME))
        class_forget_blame(dispatcher->world, wait_class); /* It would be told of the next job that joins. */
}

WaitClass *queue_leave(Dispatcher *dispatcher, Job *job)
{
    assert(job->state == JOB_QUEUED);
    assert(job->wait_class->operation == job->operation->index && job->wait_class->count >= 1);
    WaitClass *wait_class = job->wait_class;
    const bool was_head = job == wait_class->head;
    spoil_if_scanned(dispatcher, wait_class);
    if (UNLIKELY(job->claiming))
        end_claim(dispatcher, wait_class, job);
    class_recount(wait_class, dispatcher->world->state.now, -1, -job->cost);
    class_remove(wait_class, job);
    if (UNLIKELY(wait_class->sparse))
        sparse_class_note_leave(dispatcher, job);
    if (UNLIKELY(dispatcher->world->causes.followed))
        wait_group_leave(dispatcher->world, &wait_class->group, job);
    if (wait_class->head) {
        if (LIKELY(was_head))
            rerank(dispatcher, wait_class);
        return wait_class;
    }
    queue_close_class(dispatcher, wait_class);
    return NULL;
}

static NOT_INLINED void admit_to_stand(Dispatcher *dispatcher, const Queue *queue, Job *job)
{
    stand_enter(dispatcher->world, job);
    if (queue->timed)
        timers_start(dispatcher, job);
}

static NOT_INLINED void join_untried(Dispatcher *dispatcher, Queue *queue, Job *job)
{
    join_class(dispatcher, queue, job, false);
}

bool queue_may_line_up(const Dispatcher *dispatcher, const Job *job, int others)
{
    return dispatcher->queues[job->operation->index].line_from < INT_MAX && job->position >= 0 &&
           !job->footing && dispatcher->world->railway.tracks[job->position].waiting + others >= LINE_FROM;
}

bool queue_admit(Dispatcher *dispatcher, Job *job)
{
    assert(job->state == JOB_REACHING || job->state == JOB_EARLY);
    assert(job->rank.ready == dispatcher->world->now);
    Queue *queue = &dispatcher->queues[job->operation->index];
    reach_ready(dispatcher->world, job);
    if (queue->own.head) {
        join_class(dispatcher, queue, job, false);
        return false;
    }
    if (UNLIKELY(queue->class_count >= queue->line_from) && queue_may_line_up(dispatcher, job, 0)) {
        job->in_line = true;
        join_untried(dispatcher, queue, job);
        return false;
    }
    if (UNLIKELY(job->operation->is_stand)) {
        admit_to_stand(dispatcher, queue, job);
        return false;
    }
    job->state = JOB_READY;
    return true;
}

void queue_contend(Dispatcher *dispatcher, Job *job)
{
    assert(job->state == JOB_READY);
    Queue *queue = &dispatcher->queues[job->operation->index];
    /* A priority that shifts is kept up to date only in a wait class. */
    if (UNLIKELY(queue->own.shifting || dispatcher->contenders.count > MANY_CONTENDERS))
        join_untried(dispatcher, queue, job);
    else
        contend(dispatcher, job, NULL);
}

NOT_INLINED __attribute__((flatten)) void queue_join(Dispatcher *dispatcher, Job *job)
{
    assert(job->state == JOB_READY);
    join_class(dispatcher, &dispatcher->queues[job->operation->index], job, true);
}

NOT_INLINED void queue_reclassify(Dispatcher *dispatcher, Job *job)
{
    class_of(&dispatcher->queues[job->operation->index], job);
    const WaitClass *left = queue_leave(dispatcher, job);
    if (left)
        class_poll(dispatcher, left);
    join_class(dispatcher, &dispatcher->queues[job->operation->index], job, false);
}

NOT_INLINED void queue_return(Dispatcher *dispatcher, Job *job)
{
    enter_class(dispatcher, sparse_class_for(dispatcher, &dispatcher->queues[job->operation->index], job),
                job, false);
    queue_claim_due(dispatcher, job);
}
