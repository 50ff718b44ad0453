/* The side of rank 0: the courier claims parcels of tasks, sends them to the other ranks, and takes in their
 * outcomes. cluster.h gives the messages. */
#include "optimize/parallel/cluster.h"

#include "optimize/parallel/mpi.h"
#include "optimize/parallel/wire.h"

#include <math.h>

/* Long beside a round trip, which includes the naps at both ends. */
static const double PARCEL_SECONDS = 0.02;

typedef struct {
    Parcel *parcel; /* that it is working on */
    double posted;
    bool cancelled;
    int appetite;
    GHashTable *models; /* those of `texts` that it has been sent */
} RemoteRank;

struct Courier {
    int rank_count, busy;
    RemoteRank *ranks;  /* by number; the first is not used */
    GPtrArray *texts;   /* each distinct model as GBytes; its place here is its number */
    GHashTable *models; /* in this batch: the text of each Model */
    GByteArray *message;
};

Courier *courier_new(int ranks)
{
    Courier *courier = g_new(Courier, 1);
    *courier = (Courier){.rank_count = ranks,
                         .ranks = g_new0(RemoteRank, (size_t)ranks),
                         .texts = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref),
                         .models = g_hash_table_new(NULL, NULL),
                         .message = g_byte_array_new()};
    for (int r = 0; r < ranks; r++)
        courier->ranks[r].models = g_hash_table_new(NULL, NULL);
    return courier;
}

void courier_free(Courier *courier)
{
    if (!courier)
        return;
    for (int r = 0; r < courier->rank_count; r++)
        g_hash_table_unref(courier->ranks[r].models);
    g_byte_array_unref(courier->message);
    g_hash_table_unref(courier->models);
    g_ptr_array_unref(courier->texts);
    g_free(courier->ranks);
    g_free(courier);
}

/* A model's address identifies it only within one batch, so the courier knows models by their text. */
static GBytes *text_of(Courier *courier, const Model *model)
{
    GBytes *text = g_hash_table_lookup(courier->models, model);
    if (text)
        return text;
    GByteArray *bytes = g_byte_array_new();
    wire_put_model(bytes, model);
    g_autoptr(GBytes) fresh = g_byte_array_free_to_bytes(bytes);
    guint number = courier->texts->len;
    if (!g_ptr_array_find_with_equal_func(courier->texts, fresh, g_bytes_equal, &number))
        g_ptr_array_add(courier->texts, g_bytes_ref(fresh));
    text = g_ptr_array_index(courier->texts, number);
    g_hash_table_insert(courier->models, (void *)model, text);
    return text;
}

static void send_parcel(Courier *courier, int to)
{
    RemoteRank *rank = &courier->ranks[to];
    const Parcel *parcel = rank->parcel;
    GByteArray *message = g_byte_array_set_size(courier->message, 0);
    WIRE_PUT(message, parcel->self_check);
    WIRE_PUT(message, parcel->count);
    for (const Task *task = parcel->tasks; task < parcel->tasks + parcel->count; task++) {
        const Model *model = task->design->model;
        GBytes *text = text_of(courier, model);
        guint number = 0;
        g_ptr_array_find(courier->texts, text, &number);
        const bool follows = g_hash_table_add(rank->models, text);
        WIRE_PUT(message, number);
        WIRE_PUT(message, follows);
        if (follows)
            wire_put(message, g_bytes_get_data(text, NULL), g_bytes_get_size(text));
        WIRE_PUT(message, model->parameter_count);
        wire_put(message, task->design->parameters, (size_t)model->parameter_count * sizeof(double));
        wire_put_alterations(message, task->design->alterations);
        WIRE_PUT(message, task->trial);
    }
    rank->posted = wall_clock();
    rank->cancelled = false;
    courier->busy++;
    mpi_link_send(to, TAG_TASKS, message);
}

/* Entered and left with the lock held, as is the next. */
static void supply_ranks(Courier *courier, Batch *batch)
{
    for (int r = 1; r < courier->rank_count; r++) {
        RemoteRank *rank = &courier->ranks[r];
        const bool cancel = rank->parcel && !rank->cancelled && batch_called_off(batch);
        const bool supply = !rank->parcel && (rank->parcel = batch_claim(batch, MAX(rank->appetite, 1)));
        if (!cancel && !supply)
            continue;
        pthread_mutex_unlock(&batch->lock);
        rank->cancelled = cancel;
        if (cancel)
            mpi_link_send(r, TAG_CANCEL, g_byte_array_set_size(courier->message, 0));
        else
            send_parcel(courier, r);
        pthread_mutex_lock(&batch->lock);
    }
}

/* Takes in one rank's outcomes; or, if none has any, naps and gives false. */
static bool collect(Courier *courier, Batch *batch, double idle_seconds)
{
    pthread_mutex_unlock(&batch->lock);
    MpiEnvelope envelope;
    if (!mpi_link_poll(TAG_OUTCOMES, &envelope, courier->message)) {
        mpi_link_nap(idle_seconds);
        pthread_mutex_lock(&batch->lock);
        return false;
    }
    RemoteRank *rank = &courier->ranks[envelope.from];
    Parcel *parcel = g_steal_pointer(&rank->parcel);
    const guint8 *cursor = courier->message->data;
    for (size_t read = 0; read < courier->message->len; read = (size_t)(cursor - courier->message->data))
        wire_get_outcome(&cursor, &parcel->outcomes[parcel->made++]);
    rank->appetite =
        (int)fmin(parcel->made * PARCEL_SECONDS / (wall_clock() - rank->posted), PARCEL_MOST_TASKS);
    courier->busy--;
    pthread_mutex_lock(&batch->lock);
    batch_return(batch, parcel);
    return true;
}

void courier_work(Courier *courier, Batch *batch)
{
    for (int r = 1; r < courier->rank_count; r++)
        courier->ranks[r].appetite = 1;
    double heard = wall_clock();
    while (batch_open(batch) || courier->busy) {
        supply_ranks(courier, batch);
        if (courier->busy) {
            if (collect(courier, batch, wall_clock() - heard))
                heard = wall_clock();
        } else if (batch_open(batch)) {
            pthread_cond_wait(&batch->offered, &batch->lock);
        }
    }
    g_hash_table_remove_all(courier->models);
}
