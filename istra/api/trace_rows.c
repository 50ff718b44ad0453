#include "istra/api/trace_rows.h"

#include "data/base/digits.h"
#include "data/formula/clock_text.h"
#include "data/table/csv_writer.h"
#include "istra/api/journal.h"

#include <stdlib.h>
#include <string.h>

/* The name of a job, in parts. It is put together only when a row needs it. A branch has the name of its job.
 */
typedef struct {
    uint64_t job;      /* 0 for no job */
    const char *words; /* its label, or else its flow */
    const char *joint; /* what stands between the words and the number; NULL if there is no number */
    uint64_t number;
} JobName;

/* What one job has waited for in its visit to an operation. */
typedef struct {
    int element;
    bool current; /* The job blames it now. */
    double time;
    JobName in_the_way;
} TracedWait;

typedef struct TracedJob {
    JobName name;
    GString *elements;
    bool moves;    /* It is in a move. */
    GArray *ahead; /* NULL, or the members of the pieces that it has locked under way, and no row has yet */
    TracedWait *waits;
    int wait_count, wait_capacity;
    double since;   /* of its present blame */
    uint64_t other; /* the train that boxes it in, or 0 */
    struct TracedJob *next_spare;
} TracedJob;

/* The job that last gave up a member of an element or a group, and when. */
typedef struct {
    JobName name;
    double time;
} LastOccupant;

struct TraceRows {
    const ModelSpec *spec;
    Run *run;
    CsvWriter writer;
    GHashTable *labels; /* The value is not NULL if several jobs have the label. */
    GHashTable *jobs;   /* TracedJob, by serial */
    TracedJob *spares;  /* those of jobs that have left */
    TracedJob *latest;  /* Several events in a row are usually about one job. This is it, or NULL. */
    uint64_t latest_serial;
    uint64_t *serials;   /* by flow */
    JobName *occupants;  /* by member: the last job to take it */
    char **member_names; /* by member; NULL until it is needed */
    LastOccupant *last_occupants;
    GString *scratch;
    ClockText clocks[3];
};

static void free_job(void *serial, void *data, void *unused)
{
    (void)serial, (void)unused;
    TracedJob *job = data;
    g_string_free(job->elements, TRUE);
    if (job->ahead)
        g_array_unref(job->ahead);
    g_free(job->waits);
    g_free(job);
}

TraceRows *trace_rows_new(const Design *design, Run *run, GString *out)
{
    const ModelSpec *spec = &design->spec;
    TraceRows *rows = g_new(TraceRows, 1);
    *rows = (TraceRows){.spec = spec,
                        .run = run,
                        .writer.out = out,
                        .labels = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                        .jobs = g_hash_table_new(NULL, NULL),
                        .serials = g_new0(uint64_t, (size_t)spec->flow_count),
                        .occupants = g_new0(JobName, (size_t)spec->elements.member_count),
                        .member_names = g_new0(char *, (size_t)spec->elements.member_count),
                        .last_occupants = g_new0(LastOccupant, (size_t)spec->elements.count),
                        .scratch = g_string_new(NULL)};
    csv_put_headings(&rows->writer, "flow label operation ready start end elements job planned ready_clock "
                                    "start_clock end_clock waited_for in_the_way");
    csv_end_row(&rows->writer);
    return rows;
}

void trace_rows_free(TraceRows *rows)
{
    g_hash_table_foreach(rows->jobs, free_job, NULL);
    for (TracedJob *job = rows->spares, *next; job; job = next) {
        next = job->next_spare;
        free_job(NULL, job, NULL);
    }
    for (int i = 0; i < rows->spec->elements.member_count; i++)
        g_free(rows->member_names[i]);
    g_hash_table_unref(rows->labels);
    g_hash_table_unref(rows->jobs);
    g_string_free(rows->scratch, TRUE);
    g_free(rows->serials);
    g_free(rows->occupants);
    g_free((void *)rows->member_names);
    g_free(rows->last_occupants);
    g_free(rows);
}

static void count_label(void *context, const TraceEvent *arrival)
{
    GHashTable *labels = ((TraceRows *)context)->labels;
    if (*arrival->label && !arrival->parent)
        g_hash_table_insert(labels, g_strdup(arrival->label),
                            g_hash_table_contains(labels, arrival->label) ? labels : NULL);
}

void trace_rows_count_labels(TraceRows *rows)
{
    run_observe(rows->run, 1U << TRACE_ARRIVE, count_label, rows);
}

static void *key_of(uint64_t serial)
{
    return GSIZE_TO_POINTER(serial); /* NOLINT(performance-no-int-to-ptr): a key */
}

static TracedJob *job_of(const TraceRows *rows, uint64_t serial)
{
    if (serial == rows->latest_serial)
        return rows->latest;
    return serial ? g_hash_table_lookup(rows->jobs, key_of(serial)) : NULL;
}

/* The label lasts as long as the replication. */
static JobName name_of(TraceRows *rows, const TraceEvent *arrival)
{
    const uint64_t serial = ++rows->serials[arrival->flow];
    if (!*arrival->label)
        return (JobName){arrival->job, rows->spec->flows[arrival->flow], " ", serial};
    const bool shared = g_hash_table_lookup(rows->labels, arrival->label);
    return (JobName){arrival->job, arrival->label, shared ? " #" : NULL, arrival->job};
}

static void add_job(TraceRows *rows, const TraceEvent *arrival)
{
    TracedJob *job = rows->spares ? rows->spares : g_new0(TracedJob, 1);
    const TracedJob *parent = job_of(rows, arrival->parent);
    rows->spares = job->next_spare;
    *job = (TracedJob){.name = parent ? parent->name : name_of(rows, arrival),
                       .elements = job->elements ? g_string_truncate(job->elements, 0) : g_string_new(NULL),
                       .ahead = job->ahead ? g_array_set_size(job->ahead, 0) : NULL,
                       .waits = job->waits,
                       .wait_capacity = job->wait_capacity};
    g_hash_table_insert(rows->jobs, key_of(arrival->job), job);
    rows->latest = job;
    rows->latest_serial = arrival->job;
}

static void remove_job(TraceRows *rows, TracedJob *job, uint64_t serial)
{
    g_hash_table_remove(rows->jobs, key_of(serial));
    job->next_spare = rows->spares;
    rows->spares = job;
    rows->latest = NULL;
    rows->latest_serial = 0;
}

/* The train that made way during the wait, or else the one that still has a single element; or NULL. */
static const JobName *train_in_the_way(const TraceRows *rows, const TracedJob *job, int name)
{
    const TracedJob *boxer = job_of(rows, job->other);
    if (boxer)
        return &boxer->name;
    if (rows->last_occupants[name].time > job->since)
        return &rows->last_occupants[name].name;
    const Element *element = &rows->spec->elements.items[name];
    return element->kind == ELEMENT_BOOLEAN && element->member_count == 1 && run_element(rows->run, name) > 0
               ? &rows->occupants[element->first_member]
               : NULL;
}

static void end_blame(const TraceRows *rows, TracedJob *job, double now)
{
    for (int i = 0; i < job->wait_count; i++) {
        TracedWait *wait = &job->waits[i];
        const JobName *name =
            wait->current && now > job->since ? train_in_the_way(rows, job, wait->element) : NULL;
        if (name && name->job && name->job != job->name.job)
            wait->in_the_way = *name;
        wait->time += wait->current ? now - job->since : 0;
        wait->current = false;
    }
}

static void begin_blame(TracedJob *job, const TraceEvent *blame)
{
    job->since = blame->time;
    job->other = blame->other;
    for (int b = 0; b < blame->count; b++) {
        int at = 0;
        while (at < job->wait_count && job->waits[at].element != blame->items[b])
            at++;
        if (at == job->wait_capacity) {
            job->wait_capacity = 2 * at + 1;
            job->waits = g_renew(TracedWait, job->waits, (size_t)job->wait_capacity);
        }
        if (at == job->wait_count)
            job->waits[job->wait_count++] = (TracedWait){.element = blame->items[b]};
        job->waits[at].current = true;
    }
}

static int by_falling_time(const void *first, const void *second)
{
    const TracedWait *a = first, *b = second;
    return a->time != b->time ? (a->time < b->time) - (a->time > b->time) : a->element - b->element;
}

static void put_name(TraceRows *rows, const JobName *name)
{
    if (!name || !name->joint) {
        csv_put_text(&rows->writer, name ? name->words : NULL);
        return;
    }
    const size_t room = strlen(name->words) + strlen(name->joint) + DIGITS_ROOM;
    if (rows->scratch->allocated_len <= room)
        g_string_set_size(rows->scratch, room);
    char *text = rows->scratch->str;
    *digits_of_integer(stpcpy(stpcpy(text, name->words), name->joint), (int64_t)name->number) = '\0';
    csv_put_text(&rows->writer, text);
}

static void put_waits(TraceRows *rows, TracedJob *job)
{
    GString *names = g_string_truncate(rows->scratch, 0);
    const JobName *in_the_way = NULL;
    if (job->wait_count > 1)
        qsort(job->waits, (size_t)job->wait_count, sizeof *job->waits, by_falling_time);
    for (int i = 0; i < job->wait_count && job->waits[i].time > 0; i++) {
        journal_append_member(names, &rows->spec->elements, job->waits[i].element, -1);
        if (!in_the_way && job->waits[i].in_the_way.job)
            in_the_way = &job->waits[i].in_the_way;
    }
    csv_put_text(&rows->writer, names->str);
    put_name(rows, in_the_way);
}

static void put_row(TraceRows *rows, TracedJob *job, const TraceEvent *end)
{
    CsvWriter *writer = &rows->writer;
    const Clock *clock = &rows->spec->clock;
    const double times[] = {end->ready, end->start, end->time};
    csv_put_text(writer, rows->spec->flows[end->flow]);
    csv_put_text(writer, end->label);
    csv_put_text(writer, rows->spec->operations.items[end->operation].name);
    for (size_t i = 0; i < G_N_ELEMENTS(times); i++)
        csv_put_number(writer, times[i]);
    csv_put_text(writer, job->elements->str);
    put_name(rows, &job->name);
    csv_put_number(writer, end->planned);
    for (size_t i = 0; i < G_N_ELEMENTS(times); i++)
        csv_put_verbatim(writer, clock_text(clock, clock_span(clock, times[i]), &rows->clocks[i]));
    put_waits(rows, job);
    csv_end_row(writer);
}

static void note_vacated(TraceRows *rows, const TracedJob *job, const TraceEvent *vacate)
{
    const Indices groups = rows->spec->elements.items[vacate->element].groups;
    for (int g = -1; g < groups.count; g++) {
        LastOccupant *last = &rows->last_occupants[g < 0 ? vacate->element : groups.items[g]];
        last->name = job ? job->name : rows->occupants[vacate->member];
        last->time = vacate->time;
    }
}

static void append_member(TraceRows *rows, GString *text, int member)
{
    if (!rows->member_names[member]) {
        const Elements *elements = &rows->spec->elements;
        GString *name = g_string_new(NULL);
        journal_append_member(name, elements, elements_owner_of(elements, member), member);
        rows->member_names[member] = g_string_free(name, FALSE);
    }
    g_string_append(text->len ? g_string_append(text, "; ") : text, rows->member_names[member]);
}

static int place_ahead(const TracedJob *job, int member)
{
    for (int i = 0; job->ahead && i < (int)job->ahead->len; i++)
        if (g_array_index(job->ahead, int, i) == member)
            return i;
    return -1;
}

/* A move lists the pieces up to its target. Those beyond belong to the next move, if the train runs on. */
static void append_way(TraceRows *rows, TracedJob *job, int target)
{
    const Piece *piece = &rows->spec->layout.pieces[target];
    const guint count =
        piece->kind == PIECE_BOUNDARY ? job->ahead->len : (guint)(place_ahead(job, piece->member) + 1);
    for (guint i = 0; i < count; i++)
        append_member(rows, job->elements, g_array_index(job->ahead, int, i));
    g_array_remove_range(job->ahead, 0, count);
}

static void note_job(TraceRows *rows, TracedJob *job, const TraceEvent *event)
{
    end_blame(rows, job, event->time);
    if (event->kind == TRACE_BLAME)
        begin_blame(job, event);
    for (int i = 0; event->kind == TRACE_START && i < event->count; i++)
        append_member(rows, job->elements, event->items[i]);
    if (event->kind == TRACE_START)
        job->moves = event->origin >= 0 && !event->light;
    /* A train that sets out anew has given up its overlap. */
    if (event->kind == TRACE_START && job->ahead && event->count)
        g_array_set_size(job->ahead, 0);
    if (event->kind == TRACE_END && job->moves && job->ahead && event->piece >= 0)
        append_way(rows, job, event->piece);
    if (event->kind == TRACE_END)
        put_row(rows, job, event);
    if (event->kind == TRACE_END || event->kind == TRACE_TIMEOUT) {
        job->wait_count = 0;
        job->moves = false;
        g_string_truncate(job->elements, 0);
    }
    if (event->kind == TRACE_LEAVE)
        remove_job(rows, job, event->job);
}

static void note_occupied(TraceRows *rows, TracedJob *job, const TraceEvent *occupy)
{
    rows->occupants[occupy->member] = job->name;
    if (!job->moves || rows->spec->elements.items[occupy->element].piece < 0)
        return;
    job->ahead = job->ahead ? job->ahead : g_array_new(FALSE, FALSE, sizeof(int));
    g_array_append_val(job->ahead, occupy->member);
}

static void note(void *context, const TraceEvent *event)
{
    TraceRows *rows = context;
    if (event->kind == TRACE_ARRIVE) {
        add_job(rows, event);
        return;
    }
    TracedJob *job = rows->latest = job_of(rows, event->job);
    rows->latest_serial = event->job;
    if (event->kind == TRACE_VACATE)
        note_vacated(rows, job, event);
    else if (job && event->kind == TRACE_OCCUPY)
        note_occupied(rows, job, event);
    else if (job)
        note_job(rows, job, event);
}

void trace_rows_write(TraceRows *rows)
{
    run_observe(rows->run,
                1U << TRACE_ARRIVE | 1U << TRACE_BLAME | 1U << TRACE_START | 1U << TRACE_RESUME |
                    1U << TRACE_END | 1U << TRACE_TIMEOUT | 1U << TRACE_OCCUPY | 1U << TRACE_VACATE |
                    1U << TRACE_LEAVE,
                note, rows);
}
