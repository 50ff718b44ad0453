/* A job reaches an operation and waits there. The columns of the operation as a whole are read once, when
 * the job reaches it. The wait ends in one of two ways, a start or a timeout, and each wait is booked
 * exactly once. */
#ifndef OPERATIONS_ENGINE_REACH_H
#define OPERATIONS_ENGINE_REACH_H

#include "operations/engine/world.h"

/* Reads the columns of the operation as a whole, gives the job its rank, and begins its branches. */
void reach_prepare(World *world, Job *job);

/* Counts a visit to an operation, and gives the job the draws of that visit. */
void reach_draw_visit(const World *world, Job *job, const Operation *operation);

/* Whether the job has the draws and the attributes of the operation that it is to start next. */
bool reach_is_done(const World *world, Job *job);

/* The item of `next` that this visit's draw gives, or its middle one in a solo run. `value` reads a share. */
HOT int reach_draw_next(World *world, Job *job, const Variant *variant,
                        double (*value)(World *, Job *, uint64_t, const Formula *))
{
    double point = world->solo ? 0.5 : stream_uniform(stream_key(job->draw, PURPOSE_NEXT));
    for (const Onward *chance = variant->chances; chance < variant->chances + variant->chance_count; chance++)
        if ((point -= value(world, job, job->draw, &chance->amount)) < 0)
            return chance->operation;
    return variant->next;
}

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
