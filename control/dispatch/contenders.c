/* The heap of the jobs and wait classes that are to be tried, in the order of their ranks. */
#include "control/dispatch/parking.h"

#include <assert.h>

static void push(Dispatcher *dispatcher, Job *job, WaitClass *wait_class)
{
    assert(!job != !wait_class);
    const Rank rank = wait_class ? wait_class->rank : job->rank;
    int hole = dispatcher->contenders.count;
    (void)STACK_PUSH(dispatcher->world->guard, dispatcher->contenders);
    Contender *heap = dispatcher->contenders.items;
    for (; hole && rank_before(&rank, &heap[(hole - 1) / 2].rank); hole = (hole - 1) / 2)
        heap[hole] = heap[(hole - 1) / 2];
    heap[hole] = (Contender){rank, job, wait_class};
}

void contenders_rank(Dispatcher *dispatcher)
{
    if (dispatcher->front_job || dispatcher->front_class)
        push(dispatcher, dispatcher->front_job, dispatcher->front_class);
    dispatcher->front_job = NULL;
    dispatcher->front_class = NULL;
}

void contenders_add(Dispatcher *dispatcher, Job *job, WaitClass *wait_class)
{
    Job *first_job = dispatcher->front_job;
    WaitClass *first_class = dispatcher->front_class;
    if ((first_job || first_class) && rank_before(wait_class ? &wait_class->rank : &job->rank,
                                                  first_class ? &first_class->rank : &first_job->rank)) {
        dispatcher->front_job = job;
        dispatcher->front_class = wait_class;
        job = first_job;
        wait_class = first_class;
    }
    push(dispatcher, job, wait_class);
}

static NOT_INLINED void close_up(Contender *heap, int count)
{
    const Contender *last = &heap[count];
    int hole = 0;
    for (int child = 1; child < count; child = 2 * hole + 1) {
        child += child + 1 < count && rank_before(&heap[child + 1].rank, &heap[child].rank);
        if (!rank_before(&heap[child].rank, &last->rank))
            break;
        heap[hole] = heap[child];
        hole = child;
    }
    heap[hole] = *last;
}

Contender contenders_take(Dispatcher *dispatcher)
{
    assert(dispatcher->contenders.count > 0);
    const Contender first = dispatcher->contenders.items[0];
    if (--dispatcher->contenders.count)
        close_up(dispatcher->contenders.items, dispatcher->contenders.count);
    return first.wait_class &&
                   (!first.wait_class->offered || !rank_equal(&first.wait_class->rank, &first.rank))
               ? (Contender){0}
               : first;
}
