/* Replications on many threads, or on the ranks of an MPI job. Outcomes come back in the order of their
 * tasks, so nothing that is built on them can depend on how many workers there are.
 *
 *     workers_begin(workers, tasks, count);
 *     for (const Outcome *outcome; (outcome = workers_next(workers));)
 *         ...
 *     workers_end(workers);
 *
 * Workers run only a bounded way ahead of the caller, so a batch of any size takes little memory, and it is
 * cheap to offer more tasks than may be needed and end the batch early. One thread drives a Workers. */
#ifndef OPTIMIZE_PARALLEL_WORKERS_H
#define OPTIMIZE_PARALLEL_WORKERS_H

#include "control/run.h"

/* The tasks of a batch may be of any designs, of any models. Neighbours of one design, or of two in turn,
 * reuse a Run. */
typedef struct {
    const Design *design;
    Trial trial;
} Task;

typedef struct Workers Workers;

/* `threads` includes the caller's; 0 means all cores. They start when first needed, and last to the end. */
Workers *workers_new(int threads);

/* The same, joined by the other ranks of the MPI job if there are any; 0 threads then means one. Only one
 * such Workers may exist at a time. */
Workers *workers_new_on_cluster(int threads);
void workers_free(Workers *workers);

/* How many threads it may use, the caller's included. */
int workers_thread_count(const Workers *workers);

/* See run_self_check. Call between batches. */
void workers_self_check(Workers *workers, bool on);

/* While this is on, each task of a new batch is made in every condition of its model, as weighing.h says. */
void workers_weigh_conditions(Workers *workers, bool on);

/* The tasks and their designs must last until workers_end. */
void workers_begin(Workers *workers, const Task *tasks, size_t count);

/* The outcome of the next task, valid until the next call of any of these. NULL after the last, or once
 * stopped. Lack of memory is an outcome with VERDICT_FAILED. */
const Outcome *workers_next(Workers *workers);

/* Works for about `seconds` at most. True if workers_next would now return at once. */
bool workers_wait(Workers *workers, double seconds);

/* How many tasks' worth of work is done but not yet handed over: for a progress bar. */
double workers_ahead(const Workers *workers);

/* Abandons the tasks that are left. After it nothing refers to the batch or its designs. */
void workers_end(Workers *workers);

/* Work that is no plain replication. `hand` is below workers_thread_count, and no two pieces that are under
 * way have the same. */
typedef void Chore(void *context, int hand, int piece);

/* Does the pieces from `first` to just before `end` on the threads of this process, and returns when all are
 * done. It ends any batch. A chore that may be long should look at workers_stopped. */
void workers_share(Workers *workers, int first, int end, Chore *chore, void *context);

/* Interrupts this batch, within a replication if need be, and every later one. Safe in a signal handler and
 * from any thread. */
void workers_stop(Workers *workers);
bool workers_stopped(const Workers *workers);

#endif
