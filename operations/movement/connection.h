/* A connection is a job whose variant has `after`. It starts only when its feeder has ended the operation
 * that `after` names. The feeder is the last matching job that is planned before the connection is due to
 * leave, and the timetable of the feeders (model/feeders.h) says which one that is.
 *
 * Each ending is remembered until it lapses, which is when the following feeder is planned. A job that is in
 * no timetable counts for one interval of its row, and for 12 hours at most. */
#ifndef OPERATIONS_MOVEMENT_CONNECTION_H
#define OPERATIONS_MOVEMENT_CONNECTION_H

#include "operations/engine/world.h"

/* A hash of the values that `match` compares: of the job that needs the other, or of that other. */
uint64_t rendezvous_key(const Rendezvous *rendezvous, const Job *job, bool mine);

/* Waiting jobs with the same class key need the same other job. It does not change while a job waits. */
uint64_t rendezvous_class_key(World *world, const Rendezvous *rendezvous, Job *job);

/* Whether the job need not wait for a feeder, or no longer. */
bool connection_is_made(World *world, const Rendezvous *rendezvous, Job *job);

/* Whether `other`, which matches, is the job's feeder or is planned after it. */
bool connection_awaits(World *world, const Rendezvous *rendezvous, Job *job, const Job *other);

/* A job has ended an operation that some `after` names. */
NOT_INLINED void connection_record(World *world, const Job *job);

#endif
