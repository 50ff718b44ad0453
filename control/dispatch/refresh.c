#include "control/dispatch/refresh.h"

#include "control/dispatch/queue.h"
#include "operations/movement/berth.h"

/* Moves the listed jobs to their new classes. */
static void transfer_listed(Dispatcher *dispatcher, int operation)
{
    queue_wake(dispatcher, operation);
    for (int i = 0; i < dispatcher->resorted.count; i++)
        queue_transfer(dispatcher, dispatcher->resorted.items[i].job, dispatcher->resorted.items[i].likeness);
}

static void sort_anew(Dispatcher *dispatcher, int operation)
{
    Queue *queue = &dispatcher->queues[operation];
    queue->crowd->sortings++;
    dispatcher->resorted.count = 0;
    EACH_CLASS (wait_class, queue)
        for (Job *job = wait_class->head; job; job = class_after(job))
            STACK_PUSH(dispatcher->world->guard, dispatcher->resorted) =
                (Resorted){job, class_likeness_of(dispatcher->world, job, queue)};
    transfer_listed(dispatcher, operation);
}

static void put_in_order(Dispatcher *dispatcher, const Queue *queue, WaitClass *wait_class)
{
    dispatcher->resorted.count = 0;
    for (Job *job = wait_class->head; job; job = class_after(job))
        STACK_PUSH(dispatcher->world->guard, dispatcher->resorted) = (Resorted){.job = job};
    wait_class->head = wait_class->last = NULL;
    for (int i = 0; i < dispatcher->resorted.count; i++) {
        Job *job = dispatcher->resorted.items[i].job;
        job->rank.urgency = crowd_order_of(queue->crowd, dispatcher->world, queue->class_key, job);
        class_insert(wait_class, job);
    }
}

/* `others_changed` says that more has changed than what the conditions see. */
static NOT_INLINED void refresh_crowd(Dispatcher *dispatcher, int operation, bool others_changed)
{
    World *world = dispatcher->world;
    Queue *queue = &dispatcher->queues[operation];
    const bool begins = !queue->crowd;
    if (begins) {
        if (!dispatcher->crowds)
            dispatcher->crowds = GUARD_NEW(world->guard, Crowd, world->spec->operations.count);
        crowd_begin(queue->crowd = &dispatcher->crowds[operation], world, queue->class_key);
    }
    const bool reorders = others_changed && crowd_see_order(queue->crowd, world, queue->class_key);
    if (crowd_see_state(queue->crowd, world, queue->class_key, queue->condition_key) || begins) {
        sort_anew(dispatcher, operation);
        return;
    }
    EACH_CLASS (wait_class, queue) {
        if (reorders)
            put_in_order(dispatcher, queue, wait_class);
        if (others_changed || !wait_class->parked ||
            wait_class->answers != crowd_answers_now(world, wait_class->head))
            queue_wake_class(dispatcher, wait_class);
    }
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
    if (queue->crowd ||
        (queue->class_count > CROWD_CLASSES && (class_key->sorts_by_answers || class_key->mixes)))
        refresh_crowd(dispatcher, operation, queue->other_key != others_before);
    else
        queue_wake(dispatcher, operation);
}

/* Lists the trains of a class for which the number of tracks with room has changed. */
static void list_misfits(Dispatcher *dispatcher, WaitClass *wait_class, Indices shared)
{
    World *world = dispatcher->world;
    int roomy = 0;
    dispatcher->tight.count = 0;
    EACH_INDEX (piece, shared) {
        if (berth_has_room(world, *piece, wait_class->longest))
            roomy++;
        else if (berth_has_room(world, *piece, wait_class->shortest))
            STACK_PUSH(world->guard, dispatcher->tight) = *piece;
    }
    if (!dispatcher->tight.count && roomy == wait_class->likeness.rooms)
        return;
    wait_class->shortest = INFINITY;
    wait_class->longest = 0;
    for (Job *job = wait_class->head; job; job = class_after(job)) {
        const double length = job->attributes[world->spec->length];
        Likeness likeness = wait_class->likeness;
        likeness.rooms = roomy;
        for (int i = 0; i < dispatcher->tight.count; i++)
            likeness.rooms += berth_has_room(world, dispatcher->tight.items[i], length);
        if (likeness.rooms != wait_class->likeness.rooms) {
            STACK_PUSH(world->guard, dispatcher->resorted) = (Resorted){job, likeness};
        } else {
            wait_class->shortest = fmin(wait_class->shortest, length);
            wait_class->longest = fmax(wait_class->longest, length);
        }
    }
}

NOT_INLINED void refresh_lengths(Dispatcher *dispatcher, int operation)
{
    const Queue *queue = &dispatcher->queues[operation];
    dispatcher->resorted.count = 0;
    for (WaitClass *wait_class = queue->classes; wait_class; wait_class = wait_class->next)
        if (wait_class->likeness.measured)
            list_misfits(dispatcher, wait_class, queue->class_key->shared);
    if (dispatcher->resorted.count)
        transfer_listed(dispatcher, operation);
}
