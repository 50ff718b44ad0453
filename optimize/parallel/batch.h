/* The queue between the caller and those who work for it: tasks go out in parcels, come back in any order,
 * and are handed over in the order in which they went out. Every function here needs `lock` held. */
#ifndef OPTIMIZE_PARALLEL_BATCH_H
#define OPTIMIZE_PARALLEL_BATCH_H

#include "optimize/parallel/runner.h"

#include <pthread.h>

typedef struct {
    pthread_mutex_t lock;
    pthread_cond_t offered;  /* there is a parcel to claim, or a reason to give up */
    pthread_cond_t returned; /* a parcel is back, or a worker has let go of the batch */
    atomic_bool stopped, abandoned;
    bool closing; /* there will be no more batches */
    bool self_check;
    int runners; /* how many can work at once */
    int engaged; /* workers that still refer to the tasks */

    const Task *tasks;
    size_t count, claimed;
    Parcel *first, *last, *spare;
    int parcels_out;

    /* See workers_share. The pieces from `piece` on are not yet taken. */
    Chore *chore;
    void *context;
    int piece, piece_end;
} Batch;

/* These two need no lock. */
void batch_init(Batch *batch, int runners);
void batch_clear(Batch *batch);

/* Whether work in hand should be dropped. It needs no lock. */
bool batch_called_off(const Batch *batch);

/* Whether there are tasks that nobody has claimed, and that are still wanted. */
bool batch_open(const Batch *batch);

/* Up to `most` tasks. NULL if there are none, or the workers are too far ahead of the caller. */
Parcel *batch_claim(Batch *batch, int most);
void batch_return(Batch *batch, Parcel *parcel);

/* The oldest parcel has been read. */
void batch_recycle(Batch *batch);

/* Waits for the condition, but no longer than `seconds`. */
void batch_wait(Batch *batch, pthread_cond_t *condition, double seconds);

#endif
