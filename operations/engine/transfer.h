/* Quantities that pass between a job and the bunkers, or the world outside. A job takes and gains when it
 * starts, and it puts and drops when it ends. The amounts are fixed when the job is judged. Nothing is
 * lost: all that has entered the model is in a bunker, is carried by a job, or has left. */
#ifndef OPERATIONS_ENGINE_TRANSFER_H
#define OPERATIONS_ENGINE_TRANSFER_H

#include "operations/engine/wait_reason.h"

/* The element that a reference names for this job, or -1. */
static inline int reference_element(const World *world, const Reference *reference, const Job *job)
{
    if (reference->attribute < 0)
        return reference->element;
    const double text = job->attributes[reference->attribute];
    return text >= 1 && text < world->spec->text_count ? reference->by_text[(int)text] : -1;
}

/* Gives the same element, but stops the replication if the text names no `noun`. */
int reference_resolve(World *world, const Reference *reference, const Job *job, const char *noun);

_Noreturn void reference_fail(World *world, const Reference *reference, const Job *job, const char *noun);

/* Deals what the job carries, when it reaches an operation with `deal`. */
void transfers_deal(World *world, Job *job);

/* Works out `choice->transfers`. `met` says whether the earlier needs of the variant are met, and the
 * result says whether the bunkers allow the start as well. */
NOT_INLINED bool transfers_judge(World *world, Job *job, Choice *choice, bool met, WaitReason *reason);

/* The job takes and gains when its operation starts. It puts and drops when the operation ends. */
void transfers_start(World *world, Job *job, const Choice *choice);
void transfers_end(World *world, Job *job);

/* How Judging.claimed numbers a bunker that is closed to takes, or to puts. */
static inline int bunker_closure(const World *world, int bunker, bool put)
{
    return world->state.member_count + 2 * bunker + put;
}

#endif
