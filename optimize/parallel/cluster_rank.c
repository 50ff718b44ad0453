/* The side of the other ranks: each receives tasks, makes their replications, and sends the outcomes back.
 * cluster.h gives the messages. */
#include "optimize/parallel/cluster.h"

#include "optimize/parallel/mpi.h"
#include "optimize/parallel/wire.h"

#include <string.h>

static const double CANCEL_POLL_SECONDS = 0.005;

/* What a rank other than 0 keeps between parcels. */
typedef struct {
    GPtrArray *models;  /* by number; NULL for one that it has not been sent */
    Design *designs[2]; /* the latest first */
    Runner runner;
    Parcel parcel; /* of one task */
    double polled;
    GByteArray *message, *reply, *cancellation;
} MpiWorker;

static void forget_design(MpiWorker *worker, int slot)
{
    runner_release(&worker->runner);
    g_clear_pointer(&worker->designs[slot], design_free);
}

static void free_model(void *model)
{
    if (model)
        model_free(model);
}

static const Model *read_model(MpiWorker *worker, const guint8 **cursor, Diagnostics *diagnostics)
{
    guint number;
    bool follows;
    WIRE_GET(cursor, number);
    WIRE_GET(cursor, follows);
    if (number >= worker->models->len)
        g_ptr_array_set_size(worker->models, (int)number + 1);
    void **model = &worker->models->pdata[number];
    if (follows) {
        /* A later courier numbers its models afresh. */
        forget_design(worker, 0);
        forget_design(worker, 1);
        free_model(*model);
        *model = wire_get_model(cursor, diagnostics);
    }
    return *model;
}

static bool is_design(const Design *design, const Model *model, const double *parameters,
                      Alterations alterations)
{
    const size_t size = (size_t)model->parameter_count * sizeof(double);
    return design && design->model == model && (!size || memcmp(design->parameters, parameters, size) == 0) &&
           alterations_equal(design->alterations, alterations);
}

/* Its design is NULL if this rank cannot make what rank 0 could. */
static Task read_task(MpiWorker *worker, const guint8 **cursor, Diagnostics *diagnostics)
{
    const Model *model = read_model(worker, cursor, diagnostics);
    int count;
    WIRE_GET(cursor, count);
    const size_t size = (size_t)count * sizeof(double);
    g_autofree double *parameters = g_malloc(size);
    wire_get(cursor, parameters, size);
    g_autofree Alteration *items = wire_get_alterations(cursor, &count);
    const Alterations alterations = {count, items};
    Task task = {0};
    WIRE_GET(cursor, task.trial);
    if (!model)
        return task;
    Design **designs = worker->designs;
    if (!is_design(designs[0], model, parameters, alterations)) {
        if (!is_design(designs[1], model, parameters, alterations)) {
            forget_design(worker, 1);
            designs[1] = design_bind_altered(model, parameters, alterations, diagnostics);
        }
        Design *latest = designs[1];
        designs[1] = designs[0];
        designs[0] = latest;
    }
    task.design = designs[0];
    return task;
}

static bool is_cancelled(MpiWorker *worker)
{
    const double now = wall_clock();
    if (now - worker->polled < CANCEL_POLL_SECONDS)
        return false;
    worker->polled = now;
    MpiEnvelope envelope;
    return mpi_link_poll(TAG_CANCEL, &envelope, worker->cancellation);
}

/* Adds its outcome to the reply. False if it was cancelled first. */
static bool perform(MpiWorker *worker, Task task)
{
    Parcel *parcel = &worker->parcel;
    parcel->tasks = &task;
    parcel->count = 1;
    parcel->made = 0;
    bool wanted = true;
    if (task.design)
        while ((wanted = !is_cancelled(worker)) && !runner_work(&worker->runner, parcel))
            continue;
    else
        outcome_fail(parcel->outcomes, "a rank could not load the model: do all ranks run the same program?");
    if (wanted)
        wire_put_outcome(worker->reply, parcel->outcomes);
    else
        runner_release(&worker->runner);
    parcel->tasks = NULL;
    return wanted;
}

static void work_through_parcel(MpiWorker *worker)
{
    const guint8 *cursor = worker->message->data;
    bool self_check, wanted = true;
    int count;
    WIRE_GET(&cursor, self_check);
    WIRE_GET(&cursor, count);
    if (self_check != worker->parcel.self_check)
        runner_release(&worker->runner);
    worker->parcel.self_check = self_check;
    g_byte_array_set_size(worker->reply, 0);
    Diagnostics *reported_by_rank_0 = diagnostics_new();
    /* Cancelled tasks are still read, since a model that comes with one is not sent again. */
    for (int i = 0; i < count; i++) {
        const Task task = read_task(worker, &cursor, reported_by_rank_0);
        wanted = wanted && perform(worker, task);
    }
    diagnostics_free(reported_by_rank_0);
    mpi_link_send(0, TAG_OUTCOMES, worker->reply);
}

void cluster_serve(void)
{
    MpiWorker worker = {.models = g_ptr_array_new_with_free_func(free_model),
                        .message = g_byte_array_new(),
                        .reply = g_byte_array_new(),
                        .cancellation = g_byte_array_new()};
    for (MpiEnvelope envelope = {0}; envelope.tag != TAG_DISMISS;) {
        const double idle_since = wall_clock();
        while (!mpi_link_poll(TAG_ANY, &envelope, worker.message))
            mpi_link_nap(wall_clock() - idle_since);
        if (envelope.tag == TAG_TASKS)
            work_through_parcel(&worker);
    }
    forget_design(&worker, 0);
    forget_design(&worker, 1);
    outcome_clear(worker.parcel.outcomes);
    g_ptr_array_unref(worker.models);
    g_byte_array_unref(worker.message);
    g_byte_array_unref(worker.reply);
    g_byte_array_unref(worker.cancellation);
    mpi_link_close();
}

void cluster_leave(void)
{
    g_autoptr(GByteArray) nothing = g_byte_array_new();
    for (int rank = 1; rank < mpi_link_ranks(); rank++)
        mpi_link_send(rank, TAG_DISMISS, nothing);
    mpi_link_close();
}
