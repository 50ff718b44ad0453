#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): for sched_getaffinity */
#include "optimize/parallel/workers.h"

#include "optimize/parallel/cluster.h"
#include "optimize/parallel/mpi.h"
#include "optimize/parallel/weighing.h"

#include <glib.h>
#include <math.h>
#include <sched.h>
#include <signal.h>
#include <sys/resource.h>

/* If the system pauses one thread for a time slice, the others must have enough parcels to go on with. */
static const double PARCEL_SECONDS = 0.004;
/* A signal handler cannot wake a condition, so the caller looks at the stop flag this often. */
static const double STOP_POLL_SECONDS = 0.02;

/* It is aligned so that no two threads write to the same cache line. */
typedef struct {
    _Alignas(64) Runner runner;
    Courier *courier; /* instead of its own runner */
    Batch *batch;
    int hand;
    pthread_t thread;
} Worker;

struct Workers {
    Batch batch;
    int threads, started; /* both count the caller, first of `crew`, and any courier, second */
    Worker *crew;
    Parcel *own;     /* that the caller is working on */
    Parcel *reading; /* the batch's first, once it is back */
    int read;
    bool weighs_conditions;
    Weighing *weighing; /* If the batch has one, the batch holds its tasks and not the caller's. */
};

/* Those that this process may use: under Slurm or taskset, fewer than the machine has. */
static int available_cores(void)
{
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : (int)g_get_num_processors();
}

/* Each thread reserves a stack and a heap of its own. Under `ulimit -v` those of a large machine would leave
 * no room for the replications, so they get half of the limit at most. */
static int affordable_threads(void)
{
    enum { THREAD_RESERVE = 80 << 20 };
    struct rlimit space;
    if (getrlimit(RLIMIT_AS, &space) != 0)
        return G_MAXINT;
    return (int)MIN(2 + space.rlim_cur / 2 / THREAD_RESERVE, G_MAXINT);
}

Workers *workers_new(int threads)
{
    Workers *workers = g_new0(Workers, 1);
    const int wanted = threads > 0 ? threads : available_cores(), affordable = affordable_threads();
    workers->threads = MIN(wanted, affordable);
    workers->started = 1;
    workers->crew = g_aligned_alloc0((gsize)workers->threads, sizeof(Worker), _Alignof(Worker));
    batch_init(&workers->batch, workers->threads);
    return workers;
}

Workers *workers_new_on_cluster(int threads)
{
    const int ranks = mpi_link_ranks();
    if (ranks == 1)
        return workers_new(threads);
    Workers *workers = workers_new(MAX(threads, 1) + 1);
    workers->crew[1].courier = courier_new(ranks);
    workers->batch.runners += ranks - 2;
    return workers;
}

void workers_free(Workers *workers)
{
    if (!workers)
        return;
    workers_end(workers);
    Batch *batch = &workers->batch;
    pthread_mutex_lock(&batch->lock);
    batch->closing = true;
    pthread_cond_broadcast(&batch->offered);
    pthread_mutex_unlock(&batch->lock);
    for (int i = 1; i < workers->started; i++)
        pthread_join(workers->crew[i].thread, NULL);
    if (workers->threads > 1)
        courier_free(workers->crew[1].courier);
    batch_clear(batch);
    g_aligned_free(workers->crew);
    g_free(workers);
}

int workers_thread_count(const Workers *workers)
{
    return workers->threads;
}

void workers_self_check(Workers *workers, bool on)
{
    pthread_mutex_lock(&workers->batch.lock);
    workers->batch.self_check = on;
    pthread_mutex_unlock(&workers->batch.lock);
}

void workers_weigh_conditions(Workers *workers, bool on)
{
    workers->weighs_conditions = on;
}

/* Entered and left with the lock held. */
static void work_through_batch(Batch *batch, Runner *runner)
{
    while (batch_open(batch)) {
        Parcel *parcel = batch_claim(batch, runner_parcel_size(runner, PARCEL_SECONDS));
        if (!parcel) {
            pthread_cond_wait(&batch->offered, &batch->lock);
            continue;
        }
        pthread_mutex_unlock(&batch->lock);
        while (!runner_work(runner, parcel) && !batch_called_off(batch))
            continue;
        pthread_mutex_lock(&batch->lock);
        batch_return(batch, parcel);
    }
    pthread_mutex_unlock(&batch->lock);
    runner_release(runner);
    pthread_mutex_lock(&batch->lock);
}

/* Entered and left with the lock held. */
static void do_chores(Batch *batch, int hand)
{
    while (batch->piece < batch->piece_end) {
        const int piece = batch->piece++;
        pthread_mutex_unlock(&batch->lock);
        batch->chore(batch->context, hand, piece);
        pthread_mutex_lock(&batch->lock);
    }
}

static void *serve(void *argument)
{
    Worker *worker = argument;
    Batch *batch = worker->batch;
    pthread_mutex_lock(&batch->lock);
    while (!batch->closing) {
        const bool has_chores = batch->piece < batch->piece_end;
        if (!has_chores && !batch_open(batch)) {
            pthread_cond_wait(&batch->offered, &batch->lock);
            continue;
        }
        batch->engaged++;
        if (has_chores)
            do_chores(batch, worker->hand);
        else if (worker->courier)
            courier_work(worker->courier, batch);
        else
            work_through_batch(batch, &worker->runner);
        batch->engaged--;
        pthread_cond_signal(&batch->returned);
    }
    pthread_mutex_unlock(&batch->lock);
    return NULL;
}

/* If the system allows fewer threads than are wanted, those that there are do the work. */
static void start_threads(Workers *workers, size_t tasks)
{
    const int wanted = (int)MIN((size_t)workers->threads, tasks);
    if (workers->started >= wanted)
        return;
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    for (; workers->started < wanted; workers->started++) {
        Worker *worker = &workers->crew[workers->started];
        worker->batch = &workers->batch;
        worker->hand = workers->started;
        if (pthread_create(&worker->thread, NULL, serve, worker) != 0)
            break;
    }
    pthread_sigmask(SIG_SETMASK, &before, NULL);
}

void workers_begin(Workers *workers, const Task *tasks, size_t count)
{
    workers_end(workers);
    if (workers->weighs_conditions && count && tasks->design->model->scenarios.condition_count) {
        workers->weighing = weighing_new(tasks, count);
        tasks = weighing_tasks(workers->weighing);
        count *= weighing_width(workers->weighing);
    }
    Batch *batch = &workers->batch;
    pthread_mutex_lock(&batch->lock);
    batch->tasks = tasks;
    batch->count = count;
    batch->abandoned = false;
    pthread_cond_broadcast(&batch->offered);
    pthread_mutex_unlock(&batch->lock);
    start_threads(workers, count);
}

static bool has_unread(const Workers *workers)
{
    return workers->reading && workers->read < workers->reading->made;
}

/* Takes up the next parcel if it is back. True if there is an outcome to hand over, or will be no more. */
static bool collect(Workers *workers)
{
    Batch *batch = &workers->batch;
    if (workers->reading) {
        if (workers->reading->made < workers->reading->count)
            return true; /* it was interrupted, and what follows it would leave a gap */
        batch_recycle(batch);
        workers->reading = NULL;
    }
    if (batch->first && batch->first->returned) {
        workers->reading = batch->first;
        workers->read = 0;
        return true;
    }
    return batch_called_off(batch) || (!batch->first && batch->claimed == batch->count);
}

static bool wait_for_task(Workers *workers, double seconds)
{
    if (has_unread(workers))
        return true;
    Batch *batch = &workers->batch;
    Runner *runner = &workers->crew[0].runner;
    const double deadline = wall_clock() + seconds;
    pthread_mutex_lock(&batch->lock);
    bool ready;
    while (!(ready = collect(workers))) {
        const double left = deadline - wall_clock();
        if (left <= 0)
            break;
        if (!workers->own)
            workers->own = batch_claim(batch, runner_parcel_size(runner, PARCEL_SECONDS));
        if (!workers->own) {
            batch_wait(batch, &batch->returned, fmin(left, STOP_POLL_SECONDS));
            continue;
        }
        pthread_mutex_unlock(&batch->lock);
        bool finished;
        do
            finished = runner_work(runner, workers->own);
        while (!finished && !runner->under_way && !batch_called_off(batch));
        pthread_mutex_lock(&batch->lock);
        if (finished || batch_called_off(batch)) {
            batch_return(batch, workers->own);
            workers->own = NULL;
        }
    }
    pthread_mutex_unlock(&batch->lock);
    return ready;
}

static const Outcome *take_unread(Workers *workers)
{
    return has_unread(workers) ? &workers->reading->outcomes[workers->read++] : NULL;
}

bool workers_wait(Workers *workers, double seconds)
{
    if (!workers->weighing)
        return wait_for_task(workers, seconds);
    const double deadline = wall_clock() + seconds;
    while (!weighing_is_whole(workers->weighing)) {
        if (!wait_for_task(workers, deadline - wall_clock()))
            return false;
        const Outcome *outcome = take_unread(workers);
        if (!outcome)
            break;
        weighing_add(workers->weighing, outcome);
    }
    return true;
}

const Outcome *workers_next(Workers *workers)
{
    while (!workers_wait(workers, 1))
        continue;
    return workers->weighing ? weighing_take(workers->weighing) : take_unread(workers);
}

double workers_ahead(const Workers *workers)
{
    Batch *batch = (Batch *)&workers->batch;
    double ahead = workers->reading ? -workers->read : 0;
    pthread_mutex_lock(&batch->lock);
    for (const Parcel *parcel = batch->first; parcel; parcel = parcel->next)
        ahead += parcel->returned ? parcel->made : 0;
    pthread_mutex_unlock(&batch->lock);
    for (int i = 0; i < workers->started; i++)
        ahead += atomic_load_explicit(&workers->crew[i].runner.reached, memory_order_relaxed);
    return workers->weighing ? ahead / (double)weighing_width(workers->weighing) : ahead;
}

void workers_end(Workers *workers)
{
    Batch *batch = &workers->batch;
    pthread_mutex_lock(&batch->lock);
    batch->abandoned = true;
    if (batch->engaged)
        pthread_cond_broadcast(&batch->offered);
    while (batch->engaged)
        pthread_cond_wait(&batch->returned, &batch->lock);
    while (batch->first)
        batch_recycle(batch);
    batch->count = batch->claimed = 0;
    pthread_mutex_unlock(&batch->lock);
    runner_release(&workers->crew[0].runner);
    workers->own = workers->reading = NULL;
    g_clear_pointer(&workers->weighing, weighing_free);
}

void workers_share(Workers *workers, int first, int end, Chore *chore, void *context)
{
    workers_end(workers);
    start_threads(workers, (size_t)MAX(0, end - first));
    Batch *batch = &workers->batch;
    pthread_mutex_lock(&batch->lock);
    batch->chore = chore;
    batch->context = context;
    batch->piece = first;
    batch->piece_end = end;
    for (int i = 1; i < MIN(end - first, workers->started); i++)
        pthread_cond_signal(&batch->offered);
    do_chores(batch, 0);
    while (batch->engaged)
        pthread_cond_wait(&batch->returned, &batch->lock);
    pthread_mutex_unlock(&batch->lock);
}

void workers_stop(Workers *workers)
{
    workers->batch.stopped = true;
}

bool workers_stopped(const Workers *workers)
{
    return workers->batch.stopped;
}
