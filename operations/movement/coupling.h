/* Jobs that need one another: `join` takes a standing job along, `after` awaits a connection, and `split`
 * parts a train. */
#ifndef OPERATIONS_MOVEMENT_COUPLING_H
#define OPERATIONS_MOVEMENT_COUPLING_H

#include "operations/engine/wait_reason.h"
#include "operations/movement/connection.h"

/* Judges the variant's rendezvous and its move together, since which job is joined may decide the route. */
NOT_INLINED bool rendezvous_judge(World *world, Job *job, Choice *choice, WaitReason *reason);

/* The job is to be judged again when a job that it could join or wait for comes, goes or changes. */
void rendezvous_await(const World *world, const Job *job, const Rendezvous *rendezvous, WaitReason *reason);

/* The need of a joining variant that is filled by the track on which the train to be joined appeared, or -1.
 */
int coupling_partner_need(const World *world, const Job *job, const Variant *variant);

/* The chosen partner ends, and the job takes over its length, its load and what it holds. */
NOT_INLINED void coupling_join(World *world, Job *job, Job *other);

/* Splits the parts off at the end of an operation. */
NOT_INLINED void coupling_split(World *world, Job *job, const Variant *variant);

#endif
