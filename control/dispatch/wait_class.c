#include "control/dispatch/wait_class.h"

#include "operations/engine/wait_group.h"

#include <assert.h>

HOT void adopt(Job *parent, Job *child)
{
    assert(!rank_before(&child->rank, &parent->rank));
    child->previous = parent;
    child->sibling = parent->child;
    if (UNLIKELY(parent->child))
        parent->child->previous = child;
    parent->child = child;
}

/* Joins two heaps. The `sibling` and `previous` of the result are stale. */
static Job *meld(Job *a, Job *b)
{
    Job *first = rank_before(&b->rank, &a->rank) ? b : a;
    adopt(first, first == a ? b : a);
    return first;
}

static void set_head(WaitClass *wait_class, Job *job)
{
    wait_class->head = job;
    if (job)
        job->previous = job->sibling = NULL;
}

static NOT_INLINED void insert_out_of_turn(WaitClass *wait_class, Job *job)
{
    set_head(wait_class, meld(wait_class->head, job));
}

void class_insert(WaitClass *wait_class, Job *job)
{
    assert(job->operation->index == wait_class->operation);
    assert(wait_class->head || !wait_class->last);
    job->wait_class = wait_class;
    if (UNLIKELY(wait_class->crowd)) {
        band_insert(wait_class, job);
        return;
    }
    job->child = NULL;
    if (!wait_class->head)
        set_head(wait_class, job);
    else if (LIKELY(wait_class->last && rank_before(&wait_class->last->rank, &job->rank)))
        adopt(wait_class->last, job);
    else
        insert_out_of_turn(wait_class, job);
    wait_class->last = job;
}

/* The two passes of a pairing heap: meld neighbours, then all the pairs from the last back. */
static NOT_INLINED Job *meld_siblings(Job *job)
{
    Job *pairs = NULL;
    while (job) {
        Job *second = job->sibling, *rest = second ? second->sibling : NULL;
        job = second ? meld(job, second) : job;
        job->sibling = pairs;
        pairs = job;
        job = rest;
    }
    Job *heap = NULL;
    for (Job *next; pairs; pairs = next) {
        next = pairs->sibling;
        heap = heap ? meld(heap, pairs) : pairs;
    }
    return heap;
}

static NOT_INLINED void remove_from_within(WaitClass *wait_class, const Job *job, Job *below)
{
    assert(job->previous);
    *(job->previous->child == job ? &job->previous->child : &job->previous->sibling) = job->sibling;
    if (job->sibling)
        job->sibling->previous = job->previous;
    if (below)
        set_head(wait_class, meld(wait_class->head, below));
}

void class_remove(WaitClass *wait_class, Job *job)
{
    assert(job->wait_class == wait_class && wait_class->head);
    if (UNLIKELY(wait_class->crowd)) {
        band_remove(wait_class, job);
        return;
    }
    assert(!rank_before(&job->rank, &wait_class->head->rank));
    Job *below = UNLIKELY(job->child && job->child->sibling) ? meld_siblings(job->child) : job->child;
    wait_class->last = wait_class->last == job ? NULL : wait_class->last;
    if (LIKELY(job == wait_class->head))
        set_head(wait_class, below);
    else
        remove_from_within(wait_class, job, below);
}

Job *class_after(const WaitClass *wait_class, const Job *job)
{
    if (wait_class->crowd)
        return band_after(wait_class, job);
    if (!job)
        return wait_class->head;
    if (job->child)
        return job->child;
    while (!job->sibling) {
        while (job->previous && job->previous->child != job)
            job = job->previous;
        if (!job->previous)
            return NULL;
        job = job->previous;
    }
    return job->sibling;
}

void class_charge(World *world, WaitClass *wait_class)
{
    class_recount(wait_class, world->state.now, 0, 0);
    blame_charge(&wait_class->blame, wait_class->delay, wait_class->cost);
    world->tally.operations[wait_class->operation].queued += wait_class->delay;
    wait_class->delay = wait_class->cost = 0;
}

void class_forget_blame(World *world, WaitClass *wait_class)
{
    class_charge(world, wait_class);
    blame_clear(&world->tally, &wait_class->blame);
    if (wait_class->group.exposures)
        wait_group_blame(world, &wait_class->group, &wait_class->blame);
}
