#include "control/dispatch/sparse_class.h"

#include "control/dispatch/refresh.h"

#include <assert.h>
#include <glib.h>

/* Sets up a record of the map as an empty class, which follows `previous` in the list of its queue. */
static WaitClass *open_class(Queue *queue, WaitClass *record, int operation, uint64_t key,
                             WaitClass *previous)
{
    WaitClass **link = previous ? &previous->next : &queue->classes;
    *record = (WaitClass){.operation = operation,
                          .shifting = queue->class_key->shifting,
                          .sparse = true,
                          .crowd = queue->crowd,
                          .key = key,
                          .previous = previous,
                          .next = *link};
    if (*link)
        (*link)->previous = record;
    queue->class_count++;
    return *link = record;
}

static WaitClass *open_band(Dispatcher *dispatcher, int operation, uint64_t family, WaitClass *below)
{
    const uint64_t key = stream_key(family, ++dispatcher->band_count);
    WaitClass *band =
        open_class(&dispatcher->queues[operation], map_add(&dispatcher->classes, key), operation, key, below);
    band->family = family;
    return band;
}

WaitClass *sparse_band_add(Dispatcher *dispatcher, WaitClass *below)
{
    return open_band(dispatcher, below->operation, below->family, below);
}

/* The band that keeps the family in order if the job joins it. */
static WaitClass *band_for(Dispatcher *dispatcher, Crowd *crowd, Job *job, uint64_t family)
{
    WaitClass **lowest = (WaitClass **)map_obtain(&crowd->families, family), *band = *lowest;
    if (!band) {
        band = *lowest = open_band(dispatcher, job->operation->index, family, NULL);
        refresh_follow_supplies(dispatcher, band, job);
        return band;
    }
    const int order = crowd->sorting.order;
    const double number = crowd_plan_number(crowd->plan, dispatcher->world, job, order).low;
    while (band->next && band->next->family == family && band->tree->box[order].high < number)
        band = band->next;
    return band;
}

static void count_at_place(const Dispatcher *dispatcher, const Job *job, int change)
{
    if (dispatcher->queues[job->operation->index].line_from < INT_MAX && job->position >= 0)
        dispatcher->world->railway.tracks[job->position].waiting += change;
}

NOT_INLINED WaitClass *sparse_class_for(Dispatcher *dispatcher, Queue *queue, Job *job)
{
    count_at_place(dispatcher, job, 1);
    if (UNLIKELY(refresh_is_due(queue)))
        refresh_sorting(dispatcher, job->operation->index);
    queue->tries -= queue->tries > 0 ? MIN(queue->tries, CROWD_TRIES) : 0;
    const uint64_t key = class_key_of(dispatcher->world, job, queue);
    if (queue->crowd)
        return band_for(dispatcher, queue->crowd, job, key);
    WaitClass *wait_class = map_obtain(&dispatcher->classes, key);
    return wait_class->head ? wait_class : open_class(queue, wait_class, job->operation->index, key, NULL);
}

static void leave_family(const WaitClass *band)
{
    if (band->next && band->next->family == band->family)
        *(WaitClass **)map_find(&band->crowd->families, band->family) = band->next;
    else
        map_remove(&band->crowd->families, band->family);
}

NOT_INLINED void sparse_class_drop(Dispatcher *dispatcher, WaitClass *wait_class)
{
    assert(wait_class->sparse && !wait_class->head);
    assert(!wait_class->watches && !wait_class->offered);
    if (wait_class->crowd && (!wait_class->previous || wait_class->previous->family != wait_class->family))
        leave_family(wait_class);
    class_forget_blame(dispatcher->world, wait_class);
    *(wait_class->previous ? &wait_class->previous->next
                           : &dispatcher->queues[wait_class->operation].classes) = wait_class->next;
    if (wait_class->next)
        wait_class->next->previous = wait_class->previous;
    dispatcher->queues[wait_class->operation].class_count--;
    map_remove(&dispatcher->classes, wait_class->key);
}

void sparse_class_note_leave(Dispatcher *dispatcher, Job *job)
{
    count_at_place(dispatcher, job, -1);
    job->in_line = false;
}
