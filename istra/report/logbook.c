#include "istra/report/logbook.h"

#include "istra/report/lineups.h"
#include "istra/report/motion.h"
#include "istra/report/page_data.h"

#include <glib.h>

/* An overloaded model can have millions of jobs in its queues. The page gets the first of them. */
enum { MOST_UNFINISHED = 20000, MOST_EARLY_BLAMES = 8 };

#define JOB_COLUMNS "id parent flow label serial arrive leave lost"
enum { JOB_LEAVE = 6, JOB_LOST };

/* `blames` holds [time, elements, other job], with no elements where a pause ends. `move` is [origin, route,
 * light]. `piece` is where the job stands before the step, or -1. A step with an end but no start timed out.
 */
#define STEP_COLUMNS "job operation ready due length start end duration blames move piece"
enum { STEP_LENGTH = 4, STEP_START, STEP_END, STEP_DURATION, STEP_BLAMES, STEP_MOVE };
enum { BLAME_TIME, BLAME_ELEMENTS, BLAME_OTHER };

/* This is an occupation of an element. If its job is 0, it is an outage. */
#define SPELL_COLUMNS "element member job operation from to"
enum { SPELL_TO = 5 };

#define READING_COLUMNS "element situation time value truth"
enum { READING_TIME = 2, READING_VALUE, READING_TRUTH };

typedef struct {
    json_t *row;
    json_t *step; /* under way, or NULL */
    bool kept;
} JobLog;

typedef struct {
    int64_t element, member, job;
} OccupancyKey;

typedef struct {
    OccupancyKey key;
    json_t *row;
    JobLog *entry; /* an occupation may outlast its job */
} Occupancy;

struct Logbook {
    const ModelSpec *spec;
    bool open;
    size_t size;
    GTree *entries; /* by job number */
    GTree *spells;  /* under way */
    json_int_t *serials;
    json_t **latest; /* for each element its reading, then its situation */
    Lineups *lineups;
    MotionLog *motion;
    json_t *sheets, *jobs, *steps, *spell_rows, *readings;
};

static void entry_clear(void *data)
{
    JobLog *entry = data;
    json_decref(entry->row);
    json_decref(entry->step);
}

static void entry_release(void *entry)
{
    g_rc_box_release_full(entry, entry_clear);
}

static void spell_free(void *data)
{
    Occupancy *spell = data;
    json_decref(spell->row);
    g_clear_pointer(&spell->entry, entry_release);
    g_free(spell);
}

static int compare_spells(const void *a, const void *b, G_GNUC_UNUSED void *context)
{
    return memcmp(a, b, sizeof(OccupancyKey));
}

static void *job_key(const TraceEvent *trace)
{
    return GSIZE_TO_POINTER(trace->job);
}

Logbook *logbook_new(const Design *design)
{
    Logbook *logbook = g_new0(Logbook, 1);
    logbook->spec = &design->spec;
    logbook->entries = page_jobs_new(entry_release);
    logbook->spells = g_tree_new_full(compare_spells, NULL, NULL, spell_free);
    logbook->serials = g_new0(json_int_t, (size_t)design->spec.flow_count);
    logbook->latest = g_new0(json_t *, 2 * (size_t)design->spec.elements.count);
    logbook->sheets = json_object();
    logbook->jobs = page_sheet(logbook->sheets, "jobs", JOB_COLUMNS);
    logbook->steps = page_sheet(logbook->sheets, "steps", STEP_COLUMNS);
    logbook->spell_rows = page_sheet(logbook->sheets, "spells", SPELL_COLUMNS);
    logbook->readings = page_sheet(logbook->sheets, "readings", READING_COLUMNS);
    logbook->lineups = lineups_new(&design->spec.layout, logbook->sheets);
    logbook->motion = motion_new(&design->spec, logbook->sheets);
    return logbook;
}

static void keep(Logbook *logbook, json_t *rows, json_t *row, JobLog *entry)
{
    if (!logbook->open)
        return;
    json_array_append(rows, row);
    if (entry && !entry->kept) {
        json_array_append(logbook->jobs, entry->row);
        entry->kept = true;
    }
}

static void set_number(json_t *row, size_t column, double value)
{
    json_array_set_new(row, column, summary_number(value));
}

static void note_arrival(Logbook *logbook, const TraceEvent *it)
{
    JobLog *entry = g_rc_box_new0(JobLog);
    const json_int_t serial = it->parent || it->flow < 0 ? 0 : ++logbook->serials[it->flow];
    entry->row = json_pack("[IIisIoni]", (json_int_t)it->job, (json_int_t)it->parent, it->flow,
                           it->label ? it->label : "", serial, summary_number(it->time), 0);
    g_tree_insert(logbook->entries, job_key(it), entry);
}

static void end_step(Logbook *logbook, JobLog *entry, double time)
{
    if (!entry->step)
        return;
    set_number(entry->step, STEP_END, time);
    keep(logbook, logbook->steps, entry->step, entry);
    g_clear_pointer(&entry->step, json_decref);
}

static void begin_step(Logbook *logbook, JobLog *entry, const TraceEvent *it)
{
    end_step(logbook, entry, it->time);
    entry->step = json_pack("[Iiooinnn[]ni]", (json_int_t)it->job, it->operation, summary_number(it->ready),
                            summary_number(it->due), 0, it->piece);
    if (it->attributes)
        set_number(entry->step, STEP_LENGTH, it->attributes[logbook->spec->length]);
}

static void note_start(const Logbook *logbook, json_t *step, const TraceEvent *it)
{
    set_number(step, STEP_LENGTH, it->attributes[logbook->spec->length]); /* A join has changed it. */
    set_number(step, STEP_START, it->time);
    set_number(step, STEP_DURATION, it->value);
    if (it->route_count > 0)
        json_array_set_new(
            step, STEP_MOVE,
            json_pack("[ioi]", it->origin, page_indices(it->route, it->route_count), (int)it->light));
}

static double blame_time(const json_t *blames, size_t index)
{
    return json_number_value(json_array_get(json_array_get(blames, index), BLAME_TIME));
}

/* A wait may change its reason thousands of times before the window opens. Only the time that each reason
 * took can show, so the last blame, which ends now, is merged into an earlier one of the same elements. */
static void merge_last_blame(json_t *blames, double now)
{
    const size_t count = json_array_size(blames);
    const json_t *last = json_array_get(blames, count - 1);
    for (size_t i = 0; i + 1 < count; i++) {
        json_t *earlier = json_array_get(blames, i);
        if (!json_equal(json_array_get(earlier, BLAME_ELEMENTS), json_array_get(last, BLAME_ELEMENTS)))
            continue;
        if (!json_equal(json_array_get(earlier, BLAME_OTHER), json_array_get(last, BLAME_OTHER)))
            set_number(earlier, BLAME_OTHER, 0);
        const double lasted = now - blame_time(blames, count - 1);
        json_array_remove(blames, count - 1);
        for (size_t later = i + 1; later + 1 < count; later++)
            set_number(json_array_get(blames, later), BLAME_TIME, blame_time(blames, later) + lasted);
        return;
    }
}

static void note_blame(Logbook *logbook, json_t *step, const TraceEvent *it)
{
    json_t *blames = json_array_get(step, STEP_BLAMES);
    if (!logbook->open && json_is_null(json_array_get(step, STEP_START)) &&
        json_array_size(blames) > MOST_EARLY_BLAMES)
        merge_last_blame(blames, it->time);
    const bool blamed = it->kind == TRACE_BLAME;
    json_array_append_new(blames, json_pack("[ooI]", summary_number(it->time),
                                            page_indices(it->items, blamed ? it->count : 0),
                                            blamed ? (json_int_t)it->other : 0));
}

static void note_step(Logbook *logbook, JobLog *entry, const TraceEvent *it)
{
    lineups_touch(logbook->lineups, it->piece, it->time);
    if (it->kind == TRACE_REACH) {
        begin_step(logbook, entry, it);
    } else if (it->kind == TRACE_LEAVE) {
        end_step(logbook, entry, it->time);
        set_number(entry->row, JOB_LEAVE, it->time);
        set_number(entry->row, JOB_LOST, it->lost);
        g_tree_remove(logbook->entries, job_key(it));
    } else if (it->kind == TRACE_END || it->kind == TRACE_TIMEOUT) {
        end_step(logbook, entry, it->time);
    } else if (it->kind == TRACE_START) {
        note_start(logbook, entry->step, it);
    } else {
        note_blame(logbook, entry->step, it);
    }
}

static Occupancy *any_occupation(const Logbook *logbook, const TraceEvent *it)
{
    GTreeNode *node = g_tree_lower_bound(logbook->spells, &(OccupancyKey){it->element, it->member, 0});
    Occupancy *spell = node ? g_tree_node_value(node) : NULL;
    return spell && spell->key.element == it->element && spell->key.member == it->member &&
                   spell->key.job >= 0
               ? spell
               : NULL;
}

static void note_spell(Logbook *logbook, JobLog *entry, const TraceEvent *it)
{
    const bool outage = it->kind == TRACE_OUTAGE;
    /* Only a track can hold several jobs. What was taken for a time is vacated with no job. */
    const int piece = logbook->spec->elements.items[it->element].piece;
    const bool track = piece >= 0 && logbook->spec->layout.pieces[piece].kind == PIECE_TRACK;
    const OccupancyKey key = {it->element, it->member, outage ? -1 : track ? (int64_t)it->job : 0};
    const bool begins = outage ? it->value != 0 : it->kind == TRACE_OCCUPY;
    Occupancy *spell = g_tree_lookup(logbook->spells, &key);
    if (!spell && track && it->kind == TRACE_VACATE)
        spell = any_occupation(logbook, it);
    lineups_touch(logbook->lineups, piece, it->time);
    if (begins && !spell) {
        spell = g_new(Occupancy, 1);
        *spell = (Occupancy){key,
                             json_pack("[iiIion]", it->element, it->member, (json_int_t)it->job,
                                       outage ? -1 : it->operation, summary_number(it->time)),
                             entry && !outage ? g_rc_box_acquire(entry) : NULL};
        g_tree_insert(logbook->spells, &spell->key, spell);
    } else if (!begins && spell) {
        set_number(spell->row, SPELL_TO, it->time);
        keep(logbook, logbook->spell_rows, spell->row, spell->entry);
        g_tree_remove(logbook->spells, &spell->key);
    }
}

static void note_reading(Logbook *logbook, const TraceEvent *it)
{
    const int situation = it->kind == TRACE_SITUATION;
    json_t **latest = &logbook->latest[2 * it->element + situation];
    if (!*latest || json_number_value(json_array_get(*latest, READING_TIME)) != it->time) {
        json_decref(*latest);
        *latest = json_pack("[iionn]", it->element, situation, summary_number(it->time));
        keep(logbook, logbook->readings, *latest, NULL);
    }
    set_number(*latest, READING_VALUE, it->value);
    set_number(*latest, READING_TRUTH, it->kind == TRACE_IMAGE ? it->truth : NAN);
}

void logbook_observe(void *context, const TraceEvent *trace)
{
    Logbook *logbook = context;
    const TraceKind kind = trace->kind;
    motion_observe(logbook->motion, trace);
    logbook->size += logbook->open && kind == TRACE_RUN;
    if (kind >= TRACE_RUN)
        return;
    JobLog *entry = g_tree_lookup(logbook->entries, job_key(trace));
    logbook->size += logbook->open && kind != TRACE_END && kind != TRACE_VACATE && kind != TRACE_LEAVE;
    if (kind == TRACE_ARRIVE)
        note_arrival(logbook, trace);
    else if (kind == TRACE_OCCUPY || kind == TRACE_VACATE || kind == TRACE_OUTAGE)
        note_spell(logbook, entry, trace);
    else if (kind > TRACE_OUTAGE)
        note_reading(logbook, trace);
    else if (entry)
        note_step(logbook, entry, trace);
}

void logbook_note_tracks(Logbook *logbook, const Run *run)
{
    lineups_read(logbook->lineups, run);
}

void logbook_open(Logbook *logbook)
{
    lineups_open(logbook->lineups);
    motion_open(logbook->motion);
    logbook->open = true;
    for (int i = 0; i < 2 * logbook->spec->elements.count; i++)
        if (logbook->latest[i])
            keep(logbook, logbook->readings, logbook->latest[i], NULL);
}

size_t logbook_size(const Logbook *logbook)
{
    return logbook->size;
}

/* Gives how many it left out. */
static int keep_unfinished(Logbook *logbook)
{
    int count = 0;
    for (GTreeNode *node = g_tree_node_first(logbook->entries); node; node = g_tree_node_next(node)) {
        JobLog *entry = g_tree_node_value(node);
        if (entry->step && (++count <= MOST_UNFINISHED || entry->kept))
            keep(logbook, logbook->steps, entry->step, entry);
    }
    int spells = 0;
    for (GTreeNode *node = g_tree_node_first(logbook->spells); node; node = g_tree_node_next(node)) {
        Occupancy *spell = g_tree_node_value(node);
        if (++spells <= MOST_UNFINISHED)
            keep(logbook, logbook->spell_rows, spell->row, spell->entry);
    }
    return MAX(MAX(count, spells) - MOST_UNFINISHED, 0);
}

json_t *logbook_close(Logbook *logbook)
{
    json_t *sheets = logbook->sheets;
    json_object_set_new(sheets, "omitted", json_integer(keep_unfinished(logbook)));
    for (int i = 0; i < 2 * logbook->spec->elements.count; i++)
        json_decref(logbook->latest[i]);
    g_tree_destroy(logbook->entries);
    g_tree_destroy(logbook->spells);
    lineups_free(logbook->lineups);
    motion_free(logbook->motion);
    g_free(logbook->latest);
    g_free(logbook->serials);
    g_free(logbook);
    return sheets;
}
