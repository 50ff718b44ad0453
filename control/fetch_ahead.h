/* A large model does not fit the cache. While one event is played, what the next will touch is fetched, one
 * link of each chain of pointers at a time, so no step waits for memory. Nothing here changes the run. */
#ifndef CONTROL_FETCH_AHEAD_H
#define CONTROL_FETCH_AHEAD_H

#include "control/run_state.h"

/* In a model with up to this many operations, fetching ahead costs more than it gains. */
enum { FETCH_AHEAD_FROM = 200 };

HOT void fetch_record(const void *record, int cache_lines)
{
    for (int i = 0; i < cache_lines; i++)
        __builtin_prefetch((const char *)record + i * CACHE_LINE);
}

HOT void fetch_operation(const Run *run, ptrdiff_t operation)
{
    fetch_record(&run->world.operations[operation], 1);
    fetch_record(&run->world.tally.operations[operation], 1);
    fetch_record(&run->dispatcher.queues[operation], 3);
}

HOT void fetch_needs(const Run *run, const Operation *operation)
{
    const ptrdiff_t element = operation->bound.first_needed;
    fetch_record(operation->variants, 1);
    fetch_record(operation->bound.first_need, 1);
    fetch_record(&run->world.state.items[element], 1);
    fetch_record(&run->world.state.values[2 * element], 1);
    fetch_record((const void *)&run->dispatcher.watches[2 * element + 1], 1);
}

/* The job whose operation the event ends, or NULL. */
HOT const Job *fetch_worker(Event event)
{
    const Job *job = event.subject;
    return event.kind == EVENT_WORK && job->state == JOB_WORKING ? job : NULL;
}

HOT int fetch_onward(Event event)
{
    const Job *job = fetch_worker(event);
    if (job)
        return job->variant->next;
    return event.kind == EVENT_PLANNED ? series_foresee(event.subject) : OPERATION_NONE;
}

/* The first three of these prepare the next event, in this order. The last is for the event that has been
 * taken. */

HOT void fetch_subject(Event event)
{
    fetch_record(event.subject, 2);
}

HOT void fetch_what_it_names(const Run *run, Event event)
{
    const Job *job = fetch_worker(event);
    if (!job)
        return;
    fetch_record(job->used, 1);
    fetch_record(job->variant, 1);
    fetch_operation(run, job->operation - run->world.operations);
}

HOT void fetch_class_and_onward(const Run *run, Event event)
{
    const Job *job = fetch_worker(event);
    const int onward = fetch_onward(event);
    if (job) {
        const WaitClass *wait_class = &run->dispatcher.queues[job->operation->index].own;
        fetch_needs(run, job->operation);
        fetch_record(wait_class->head ? wait_class->head : job, 2);
        fetch_record(wait_class->watches, 1);
    }
    if (onward != OPERATION_NONE)
        fetch_operation(run, onward);
}

HOT void fetch_last(const Run *run, Event event)
{
    const int onward = fetch_onward(event);
    if (onward == OPERATION_NONE)
        return;
    fetch_needs(run, &run->world.operations[onward]);
    fetch_record(run->dispatcher.queues[onward].own.last, 1);
}

/* Call this after agenda_take. It gives the next event, for the later steps. */
HOT Event fetch_begin(const Run *run, Event event)
{
    const Event coming = agenda_foresee(&run->world.agenda);
    fetch_subject(coming);
    fetch_last(run, event);
    return coming;
}

#endif
