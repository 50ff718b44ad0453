#include "optimize/study/study.h"

#include "data/base/text.h"
#include "optimize/parallel/weighing.h"
#include "optimize/warnings/warning.h"

#include <glib.h>

int study_record_subject(Record *record, const StudySubject *subject)
{
    if (subject->warnings)
        diagnostics_append(record->messages, subject->warnings);
    return record_add_model(record, subject->design->model, subject->name);
}

void study_diagnose(Record *record, const StudySubject *subject, const Sample *sample, const char *label,
                    bool lenient)
{
    Diagnostics *found = diagnostics_new();
    sample_diagnose(sample, subject->command, found);
    for (int i = 0; i < diagnostics_count(found); i++) {
        const Diagnostic *finding = diagnostics_at(found, i);
        if (finding->severity == SEVERITY_ERROR && !lenient)
            diagnose_error(record->messages, finding->place, "%s: %s", label, finding->text);
        else
            diagnose_warning(record->messages, finding->place, "%s: %s", label, finding->text);
    }
    diagnostics_free(found);
}

PointFindings study_point_findings(const StudySubject *subject, const Sample *sample, const char *label,
                                   bool lenient)
{
    Record aside = {.messages = diagnostics_new()};
    study_diagnose(&aside, subject, sample, label, lenient && !sample->failed);
    const bool any = diagnostics_count(aside.messages) > 0;
    if (!any)
        g_clear_pointer(&aside.messages, diagnostics_free);
    return (PointFindings){sample->failed || sample->deadlocked, any, aside.messages};
}

void study_report_points(Record *record, const PointFindings *points, int count)
{
    int reported = 0;
    for (int unsound = 1; unsound >= 0; unsound--)
        for (int i = 0; i < count; i++)
            if (points[i].unsound == unsound && points[i].any && reported++ < REPORTED_POINTS)
                diagnostics_append(record->messages, points[i].messages);
    if (reported > REPORTED_POINTS)
        diagnose_warning(
            record->messages, NOWHERE,
            "%d more of the points have findings like these; `istra run` with --set shows those of one",
            reported - REPORTED_POINTS);
}

void study_diagnose_points(Record *record, const StudySubject *subject, const Experiment *experiment,
                           const char *const *labels, int count)
{
    PointFindings *points = g_new(PointFindings, (unsigned)count);
    for (int i = 0; i < count; i++)
        points[i] = study_point_findings(subject, experiment_sample(experiment, i), labels[i], true);
    study_report_points(record, points, count);
    for (int i = 0; i < count; i++)
        diagnostics_free(points[i].messages);
    g_free(points);
    experiment_diagnose(experiment, record->messages);
}

static bool delay_grows(const Design *design, Trial trial, const Estimates *estimates)
{
    Warnings *warnings = warnings_find(design, trial, estimates);
    const bool grows = warnings_mark(warnings, figure_of(SCOPE_MODEL, 0, 0, METRIC_DELAY));
    warnings_free(warnings);
    return grows;
}

bool study_is_overloaded(const Sample *sample)
{
    if (sample->failed || sample->deadlocked || sample->count == 0)
        return false;
    /* A weighted mean would hide a queue that grows only in a rare condition. */
    int condition = 0;
    bool overloaded = false;
    for (Estimates *own; !overloaded && (own = estimates_in_condition(sample->estimates, condition));
         condition++) {
        Design *design = weighing_bind(sample->design, condition);
        overloaded = design && delay_grows(design, sample->trial, own);
        design_free(design);
        estimates_free(own);
    }
    return condition ? overloaded
                     : warnings_mark(sample_warnings(sample), figure_of(SCOPE_MODEL, 0, 0, METRIC_DELAY));
}

int study_parameter(const Model *model, const char *name, const char *option, Diagnostics *diagnostics)
{
    Arena *arena = arena_new();
    const char *key = text_key(arena, name);
    Suggestion suggestion = {.wanted = name};
    int found = -1;
    for (int i = 0; i < model->parameter_count && found < 0; i++) {
        if (g_str_equal(key, text_key(arena, model->parameters[i].name)))
            found = i;
        suggestion_offer(&suggestion, model->parameters[i].name);
    }
    if (found < 0)
        diagnose_error(diagnostics, NOWHERE, "%s: no parameter \"%s\" in parameters.csv%s", option, name,
                       suggestion_text(arena, &suggestion));
    arena_free(arena);
    return found;
}

bool study_number(const Model *model, const char *text, const char *option, double *number,
                  Diagnostics *diagnostics)
{
    Loader loader = {.arena = arena_new(),
                     .diagnostics = diagnostics_new(),
                     .names = model->names,
                     .unit_seconds = model->spec.clock.unit_seconds};
    Binder binder = {.arena = loader.arena, .diagnostics = loader.diagnostics};
    const Cell cell = {.text = g_strstrip(arena_text(loader.arena, text))};
    const Formula formula = formula_parse(&loader, cell, FORMULA_LITERAL, 0);
    *number = formula_constant(&formula, &binder, NAN);
    if (diagnostics_error_count(loader.diagnostics))
        *number = NAN;
    if (!isfinite(*number))
        diagnose_error(diagnostics, NOWHERE, "%s: \"%s\" is not a number such as 900, 1.5, 5%% or 10min",
                       option, text);
    diagnostics_free(loader.diagnostics);
    arena_free(loader.arena);
    return isfinite(*number);
}

double study_step(double from, double step, double count)
{
    const double value = from + count * step;
    if (fabs(value) < 1e-12 * fabs(from))
        return 0;
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    return g_ascii_strtod(g_ascii_formatd(digits, sizeof digits, "%.13g", value), NULL);
}

double *study_values(const Design *design)
{
    return g_memdup2(design->parameters, (size_t)design->model->parameter_count * sizeof(double));
}
