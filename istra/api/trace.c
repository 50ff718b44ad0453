/* The CSV trace of one replication. The replication is made again, since no experiment keeps its events. */
#include "data/base/output_file.h"
#include "istra/api/replay.h"
#include "istra/api/replication.h"
#include "istra/api/trace_rows.h"

#include <errno.h>

enum { FLUSH_BYTES = 1 << 16 };

/* Plays the replication from its beginning, and writes what gathers in `text`. It stops if it cannot write.
 */
static void play(Run *run, Trial trial, Replay *replay, GString *text, OutputFile *file,
                 const IstraWorkers *workers)
{
    run_begin(run, trial);
    replay_rewind(replay);
    for (bool more = true; more;) {
        replay_next_time(replay, run);
        more = !istra_workers_stopped(workers) && run_step(run);
        if (!more || text->len >= FLUSH_BYTES) {
            more &= output_file_write(file, text->str, text->len);
            g_string_truncate(text, 0);
        }
    }
}

/* If jobs have labels, the replication is played once more, to learn which labels are unique. */
static bool may_have_labels(const Design *design, const Record *record)
{
    bool any =
        design->spec.text_count > 1 && record && record->summary && strstr(record->summary, "\"injections\"");
    for (int i = 0; i < design->spec.arrival_count; i++)
        any |= design->spec.arrivals[i].label > 0;
    return any;
}

/* Returns 0, or the errno. A trace that is interrupted is dropped. */
static int write_trace(const Design *design, const Record *record, Trial trial, Replay *replay,
                       const char *path, const IstraWorkers *workers)
{
    Run *run = run_new(design);
    if (!run)
        return ENOMEM;
    OutputFile *file = output_file_open(path);
    g_autoptr(GString) text = g_string_new(NULL);
    TraceRows *rows = trace_rows_new(design, run, text);
    if (may_have_labels(design, record)) {
        trace_rows_count_labels(rows);
        play(run, trial, replay, text, file, workers);
    }
    trace_rows_write(rows);
    play(run, trial, replay, text, file, workers);
    trace_rows_free(rows);
    run_free(run);
    return output_file_close(file, !istra_workers_stopped(workers));
}

/* `record` holds the injections, or is NULL. */
static IstraStatus trace(const IstraModel *model, const Record *record, Trial trial, const char *path,
                         const IstraWorkers *workers, Diagnostics *diagnostics)
{
    if (istra_workers_stopped(workers))
        return ISTRA_INTERRUPTED;
    /* If the replication fails, its experiment has already said why. The trace shows what led there. */
    Replay *replay = replay_new(model, record);
    const int cause = write_trace(model->design, record, trial, replay, path, workers);
    replay_free(replay);
    if (cause)
        diagnose_error(diagnostics, (Place){.file = path}, "cannot write the trace: %s", g_strerror(cause));
    return cause ? ISTRA_FAILED : istra_workers_stopped(workers) ? ISTRA_INTERRUPTED : ISTRA_OK;
}

IstraStatus istra_result_trace(const IstraResult *result, int design, const char *file,
                               const IstraWorkers *workers, IstraMessages *messages)
{
    ACCEPT_NULL(messages);
    if (IS_MISSING(messages, result, file))
        return ISTRA_MISUSED;
    const Record *record = result->record;
    if (!is_index(design, record->design_count)) {
        diagnose_error(messages->diagnostics, NOWHERE, "there is no design %d to trace", design);
        return ISTRA_MISUSED;
    }
    IstraModel *model = result_model(record, design, messages->diagnostics);
    if (!model)
        return ISTRA_FAILED;
    const IstraStatus status =
        trace(model, record, result_trial(&record->designs[design]), file, workers, messages->diagnostics);
    istra_model_free(model);
    return status;
}

IstraStatus istra_experiment_trace(const IstraExperiment *experiment, const char *file,
                                   IstraMessages *messages)
{
    ACCEPT_NULL(messages);
    if (IS_MISSING(messages, experiment, file))
        return ISTRA_MISUSED;
    const Trial trial = experiment_sample(experiment->experiment, 0)->trial;
    return trace(experiment->model, NULL, trial, file, experiment->workers, messages->diagnostics);
}
