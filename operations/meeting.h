/* Jobs that need one another: `join` takes a standing job along, `after` awaits a connection, and `split`
 * parts a train. */
#ifndef OPERATIONS_MEETING_H
#define OPERATIONS_MEETING_H

#include "operations/hindrance.h"

/* A hash of the values that `match` compares: of the job that needs the other, or of that other. */
uint64_t meeting_key(const Meeting *meeting, const Job *job, bool mine);

/* Judges the variant's meeting and its move together, since which job is joined may decide the route. */
SELDOM bool meeting_judge(World *world, Job *job, const Variant *variant, Hindrance *hindrance);

/* Jobs planned from this time on do not take this job's ending for their connection. */
Tick meeting_lapses(const World *world, const Job *job);

/* Whether the job that the `after` awaits has come. */
bool meeting_is_made(World *world, const Meeting *meeting, const Job *job);

/* A job has ended an operation that some `after` names. */
SELDOM void meeting_record(World *world, const Job *job);

/* A ready job begins, or ceases, to stand at its operation. */
void stand_enter(World *world, Job *job);
void stand_leave(World *world, Job *job);

/* The chosen partner ends, and the job takes over its length, its load and what it holds. */
SELDOM void meeting_join(World *world, Job *job);

/* At the end of an operation. Lies between the calls of job_account, as meeting_join does. */
SELDOM void meeting_split(World *world, Job *job, const Variant *variant);

#endif
