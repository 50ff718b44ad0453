#include "optimize/experiment/sample.h"

#include "control/choice.h"
#include "data/base/shell.h"
#include "optimize/warnings/warning.h"

#include <glib.h>

/* What one replication found, and which it was. */
typedef struct {
    Diagnostics *diagnostics;
    Trial trial;
} ReplicationErrors;

struct SampleLog {
    GArray *replications; /* of RecordReplication */
    ReplicationErrors failure, deadlock;
    Diagnostics *warnings; /* for each row of the tables, the first replication's that had any */
    GHashTable *warned_rows;
    Warnings *of_estimates; /* NULL until they are asked for, and again after each replication */
};

Sample *sample_new(const Design *design)
{
    struct SampleLog *log = g_new0(struct SampleLog, 1);
    log->replications = g_array_new(FALSE, FALSE, sizeof(RecordReplication));
    log->warnings = diagnostics_new();
    log->warned_rows = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Sample *sample = g_new(Sample, 1);
    *sample = (Sample){.design = design,
                       .trial = {design->seed, 0, design->warmup, design->horizon},
                       .estimates = estimates_new(),
                       .log = log};
    return sample;
}

void sample_free(Sample *sample)
{
    if (!sample)
        return;
    struct SampleLog *log = sample->log;
    g_array_unref(log->replications);
    diagnostics_free(log->failure.diagnostics);
    diagnostics_free(log->deadlock.diagnostics);
    diagnostics_free(log->warnings);
    g_hash_table_unref(log->warned_rows);
    warnings_free(log->of_estimates);
    g_free(log);
    estimates_free(sample->estimates);
    g_free(sample);
}

static void keep_errors(ReplicationErrors *errors, Trial trial, const Diagnostics *found)
{
    *errors = (ReplicationErrors){diagnostics_new(), trial};
    for (int i = 0; found && i < diagnostics_count(found); i++) {
        const Diagnostic *item = diagnostics_at(found, i);
        if (item->severity == SEVERITY_ERROR)
            diagnose_error(errors->diagnostics, item->place, "%s", item->text);
    }
}

static void keep_warnings(struct SampleLog *log, Trial trial, const Diagnostics *found)
{
    for (int i = 0; i < diagnostics_count(found); i++) {
        const Diagnostic *item = diagnostics_at(found, i);
        if (item->severity != SEVERITY_WARNING)
            continue;
        char *row = g_strdup_printf("%s:%d", item->place.file ? item->place.file : "", item->place.line);
        if (g_hash_table_add(log->warned_rows, row))
            diagnose_warning(log->warnings, item->place, "%s (replication %d)", item->text,
                             trial.replication + 1);
    }
}

void sample_add(Sample *sample, Trial trial, const Outcome *outcome)
{
    struct SampleLog *log = sample->log;
    if (sample->failed)
        return;
    if (!sample->count)
        sample->trial = trial;
    if (outcome->verdict == VERDICT_FAILED) {
        sample->failed = true;
        keep_errors(&log->failure, trial, outcome->findings);
        return;
    }
    const bool deadlocked = outcome->verdict == VERDICT_DEADLOCKED;
    if (deadlocked && !sample->deadlocked++)
        keep_errors(&log->deadlock, trial, outcome->findings);
    if (outcome->findings)
        keep_warnings(log, trial, outcome->findings);
    estimates_add(sample->estimates, outcome);
    g_clear_pointer(&log->of_estimates, warnings_free);
    sample->count++;
    const RecordReplication row = {trial.replication + 1, deadlocked,
                                   outcome_value(outcome, figure_of(SCOPE_MODEL, 0, 0, METRIC_OBJECTIVE)),
                                   outcome_value(outcome, figure_of(SCOPE_MODEL, 0, 0, METRIC_DELAY))};
    g_array_append_val(log->replications, row);
}

const RecordReplication *sample_replications(const Sample *sample)
{
    return (const RecordReplication *)(void *)sample->log->replications->data;
}

const Warnings *sample_warnings(const Sample *sample)
{
    if (!sample->log->of_estimates)
        sample->log->of_estimates = warnings_find(sample->design, sample->trial, sample->estimates);
    return sample->log->of_estimates;
}

static void append_setting(GString *command, const Parameter *parameter, double value)
{
    g_autofree char *text = parameter_text(parameter, value);
    g_autofree char *setting = g_strconcat(parameter->name, "=", text, NULL);
    shell_append(g_string_append(command, " --set"), setting);
}

static void append_rerun(GString *text, const Design *design, Trial trial, const char *command)
{
    g_string_append_printf(text, " To see it again:\n  %s", command);
    const Model *model = design->model;
    for (int i = 0; i < model->parameter_count; i++)
        if (design->parameters[i] != model->parameters[i].value)
            append_setting(text, &model->parameters[i], design->parameters[i]);
    if (design->warmup_auto || trial.warmup != design->warmup)
        append_setting(text, &(Parameter){.name = "warmup"}, trial.warmup);
    if (trial.horizon != design->horizon)
        append_setting(text, &(Parameter){.name = "horizon"}, trial.horizon);
    g_string_append_printf(text, " --seed %" G_GUINT64_FORMAT " --only %d --trace trace.csv", trial.seed,
                           trial.replication + 1);
}

/* The errors that were found, with `sequel` on a line below the last. */
static void report_errors(const Sample *sample, const ReplicationErrors *errors, const char *sequel,
                          const char *command, Diagnostics *diagnostics)
{
    g_autoptr(GString) text = g_string_new(sequel);
    if (command)
        append_rerun(text, sample->design, errors->trial, command);
    const int count = diagnostics_count(errors->diagnostics);
    for (int i = 0; i < count; i++) {
        const Diagnostic *item = diagnostics_at(errors->diagnostics, i);
        const bool last = i == count - 1;
        diagnose_error(diagnostics, item->place, "%s%s%s", item->text, last ? "\n  " : "",
                       last ? text->str : "");
    }
    if (!count)
        diagnose_error(diagnostics, NOWHERE, "%s", text->str);
}

void sample_diagnose(const Sample *sample, const char *command, Diagnostics *diagnostics)
{
    const struct SampleLog *log = sample->log;
    if (sample->failed) {
        g_autofree char *sequel =
            g_strdup_printf("That stopped replication %d.", log->failure.trial.replication + 1);
        report_errors(sample, &log->failure, sequel, command, diagnostics);
        return;
    }
    if (sample->deadlocked) {
        g_autofree char *sequel =
            g_strdup_printf("That is replication %d; %d of %d deadlocked.",
                            log->deadlock.trial.replication + 1, sample->deadlocked, sample->count);
        report_errors(sample, &log->deadlock, sequel, command, diagnostics);
    }
    if (sample->count)
        warnings_join(sample_warnings(sample), log->warnings, sample->deadlocked, diagnostics);
}
