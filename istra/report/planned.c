#include "istra/report/planned.h"

#include "control/timetable/schedule.h"
#include "istra/report/logbook.h"
#include "istra/report/page_data.h"

#include <glib.h>

enum { MOST_ROWS = 60000 };

typedef struct {
    Logbook *logbook;
    uint64_t before, last; /* the last job number of the earlier trains, and that of this one */
    double time;
    GArray *endings; /* TraceEvent: what would end each job and each occupation that is under way */
} SoloLogging;

static void note_ending(SoloLogging *logging, const TraceEvent *it)
{
    if (it->kind == TRACE_ARRIVE || it->kind == TRACE_OCCUPY) {
        const TraceEvent ending = {.kind = it->kind == TRACE_ARRIVE ? TRACE_LEAVE : TRACE_VACATE,
                                   .job = it->job,
                                   .piece = -1,
                                   .element = it->element,
                                   .member = it->member};
        g_array_append_val(logging->endings, ending);
    }
    for (guint i = 0; i < logging->endings->len; i++) {
        const TraceEvent *ending = &g_array_index(logging->endings, TraceEvent, i);
        if (ending->kind == it->kind &&
            (it->kind == TRACE_LEAVE ? ending->job == it->job : ending->member == it->member)) {
            g_array_remove_index(logging->endings, i);
            return;
        }
    }
}

/* Every solo run numbers its jobs from 1, and has closures and levels of its own. */
static void observe(void *context, const TraceEvent *trace)
{
    SoloLogging *logging = context;
    if (trace->kind >= TRACE_OUTAGE && trace->kind < TRACE_RUN)
        return;
    TraceEvent it = *trace;
    it.job += it.job ? logging->before : 0;
    it.parent += it.parent ? logging->before : 0;
    it.other = 0;
    logging->last = MAX(logging->last, it.job);
    logging->time = it.time;
    note_ending(logging, &it);
    logbook_observe(logging->logbook, &it);
}

/* A train that cannot go on alone ends where it is, so that the next finds everything free. */
static void log_train(SoloLogging *logging, Solo *solo, const ScheduledTrain *train)
{
    solo_run(solo, &train->solo, NULL);
    for (guint i = logging->endings->len; i-- > 0;) {
        TraceEvent *ending = &g_array_index(logging->endings, TraceEvent, i);
        ending->time = logging->time;
        logbook_observe(logging->logbook, ending);
    }
    g_array_set_size(logging->endings, 0);
    logging->before = logging->last;
}

static bool is_over_by(const ScheduledTrain *train, Tick time)
{
    for (const Blocking *it = train->path.items; it < train->path.items + train->path.count; it++)
        if (train->planned + it->until > time)
            return false;
    return true;
}

static json_t *schedule_json(const Schedule *schedule, Solo *solo)
{
    const Clock *clock = &schedule->design->spec.clock;
    g_autoptr(GArray) endings = g_array_new(false, false, sizeof(TraceEvent));
    SoloLogging logging = {.logbook = logbook_new(schedule->design), .endings = endings};
    solo_observe(solo, observe, &logging);
    logbook_open(logging.logbook);
    Tick until = schedule->until;
    for (const ScheduledTrain *it = schedule->trains; it < schedule->trains + schedule->count; it++) {
        if (logbook_size(logging.logbook) >= MOST_ROWS && it->planned > schedule->from) {
            until = it->planned;
            break;
        }
        if (!is_over_by(it, schedule->from))
            log_train(&logging, solo, it);
    }
    json_t *planned = logbook_close(logging.logbook);
    summary_put(planned, "from", clock_time(clock, schedule->from));
    summary_put(planned, "to", clock_time(clock, until));
    summary_put(planned, "replication", 0);
    return planned;
}

json_t *planned_json(const Design *design, double from, double to)
{
    const Clock *clock = &design->spec.clock;
    Arena *arena = arena_new();
    Diagnostics *ignored = diagnostics_new();
    Solo *solo = solo_new(design);
    Schedule schedule;
    const bool made = solo && schedule_make(&schedule, arena, design, clock_span(clock, from),
                                            clock_span(clock, to), 0, ignored);
    json_t *planned = made ? schedule_json(&schedule, solo) : NULL;
    solo_free(solo);
    diagnostics_free(ignored);
    arena_free(arena);
    return planned;
}
