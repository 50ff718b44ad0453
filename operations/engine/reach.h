/* A job reaches an operation and waits there. The columns of the operation as a whole are read once, when
 * the job reaches it. The wait ends in one of two ways, a start or a timeout, and each wait is booked
 * exactly once. */
#ifndef OPERATIONS_ENGINE_REACH_H
#define OPERATIONS_ENGINE_REACH_H

#include "operations/engine/world.h"

/* Reads the columns of the operation as a whole, gives the job its rank, and begins its branches. */
void reach_prepare(World *world, Job *job);

/* Gives the job the draws of this visit, and the attributes of `set`. */
void reach_begin_visit(World *world, Job *job);

/* Counts a job that has become ready in the `queue` that formulas read. */
void reach_ready(World *world, const Job *job);
void reach_recount_queue(World *world, const Job *job, double change);

/* Ends the wait of a job, and gives the sums of its flow at its operation. The length of the wait is
 * not yet in them. */
Stage *reach_stop_waiting(World *world, Job *job);

/* Counts a start, and the wait before it. */
void reach_note_start(World *world, Job *job, Stage *stage, Tick duration);

/* Counts the timeout of a job that has left its wait class. The caller then moves the job on. */
void reach_give_up(World *world, Job *job);

/* Gives a copy of a job the draws and the attributes that the job will have at the copy's operation. The
 * result is its `earliest` there, or 0. */
Tick reach_foresee(World *world, Job *copy);

#endif
