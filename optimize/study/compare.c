#include "optimize/study/compare.h"

#include "data/base/text.h"
#include "optimize/experiment/explanation.h"
#include "optimize/study/summary.h"

#include <glib.h>
#include <gsl/gsl_cdf.h>

typedef struct {
    Study study;
    StudySubject subjects[2];
    Experiment *experiment;
    const char *labels[2];
} Comparison;

static const double FALSE_DISCOVERIES = 0.05;

typedef struct {
    int index;
    double chance; /* of so large a difference if there were none */
    bool of_model;
    double size; /* as a share of the larger mean */
} Finding;

static double chance_of(const RecordFigure *difference)
{
    if (!(fabs(difference->mean) > difference->half_width))
        return 1;
    const double freedom = difference->replications - 1;
    const double t = fabs(difference->mean) / difference->half_width * gsl_cdf_tdist_Pinv(0.975, freedom);
    return t < 1e6 ? 2 * gsl_cdf_tdist_Q(t, freedom) : 0;
}

static int by_chance(const void *a, const void *b)
{
    const double first = ((const Finding *)a)->chance, second = ((const Finding *)b)->chance;
    return (first > second) - (first < second);
}

static int by_weight(const void *a, const void *b)
{
    const Finding *first = a, *second = b;
    if (first->of_model || second->of_model || first->size == second->size)
        return first->of_model == second->of_model ? first->index - second->index
                                                   : second->of_model - first->of_model;
    return first->size < second->size ? 1 : -1;
}

/* Among hundreds of figures, one interval in twenty excludes 0 by chance. Benjamini and Hochberg's rule keeps
 * such false findings to a twentieth of those listed. The model's few totals go by their intervals alone. */
static json_t *real_differences(const Record *record)
{
    g_autoptr(GArray) all = g_array_new(false, false, sizeof(Finding));
    for (int i = 0; i < record->difference_count; i++) {
        const RecordDifference *row = &record->differences[i];
        const double size = fabs(row->figure.mean) / fmax(fabs(row->a), fabs(row->b));
        const Finding finding = {i, chance_of(&row->figure), g_str_equal(row->figure.scope, "model"), size};
        if (size > FORMULA_EPSILON)
            g_array_append_val(all, finding);
    }
    g_array_sort(all, by_chance);
    double threshold = -1;
    for (guint i = 0; i < all->len; i++)
        if (g_array_index(all, Finding, i).chance <= FALSE_DISCOVERIES * (i + 1) / all->len)
            threshold = g_array_index(all, Finding, i).chance;
    g_array_sort(all, by_weight);
    json_t *real = json_array();
    for (guint i = 0; i < all->len; i++) {
        const Finding *finding = &g_array_index(all, Finding, i);
        if (finding->chance <= (finding->of_model ? FALSE_DISCOVERIES : threshold))
            json_array_append_new(real, json_integer(finding->index));
    }
    return real;
}

static json_t *verdict_of(const Comparison *comparison, bool differs)
{
    const int deadlocked[] = {experiment_sample(comparison->experiment, 0)->deadlocked,
                              experiment_sample(comparison->experiment, 1)->deadlocked};
    if (deadlocked[0] && deadlocked[1])
        return json_string("Both deadlock, so neither is sound.");
    if (deadlocked[0] || deadlocked[1])
        return json_string(deadlocked[0] ? "B is better: A deadlocks, and B did not."
                                         : "B is worse: it deadlocks, and A did not.");
    const Contrast objective = pairing_contrast(experiment_pairing(comparison->experiment),
                                                figure_of(SCOPE_MODEL, 0, 0, METRIC_OBJECTIVE));
    const Estimate change = objective.difference;
    if (change.count < 2)
        return json_string(
            "Too few replications to tell a real difference from chance: at least 2 are needed.");
    if (change.mean == 0 && change.half_width == 0)
        return json_string(differs ? "A and B have the same objective." : "A and B give the same figures.");
    const bool real = fabs(change.mean) > change.half_width;
    g_autofree char *amount =
        explain_estimate(real ? fabs(change.mean) : change.mean, change.half_width, UNIT_MONEY);
    if (!real)
        return json_sprintf(
            "Neither is shown to be better: the objective changes by %s, which may be chance. "
            "More replications would narrow that.",
            amount);
    const double percent = 100 * fabs(change.mean / objective.a.mean);
    g_autofree char *share = isfinite(percent) ? g_strdup_printf(" (%.*f%%)", percent < 10, percent) : NULL;
    return json_sprintf("B is %s: its objective is %s by %s%s.", change.mean < 0 ? "better" : "worse",
                        change.mean < 0 ? "lower" : "higher", amount, share ? share : "");
}

static json_t *changed_parameters(const Design *a, const Design *b)
{
    json_t *changes = json_array();
    for (int i = 0; i < a->model->parameter_count; i++) {
        const char *name = a->model->parameters[i].name;
        const Symbol *twin = names_lookup(b->model->names, SPACE_OPERAND, name);
        if (!twin || twin->kind != SYMBOL_PARAMETER)
            continue;
        json_t *first = summary_parameter(&a->model->parameters[i], a->parameters[i]);
        json_t *second = summary_parameter(&b->model->parameters[twin->index], b->parameters[twin->index]);
        json_t *change = json_pack("{s:s, s:o, s:o}", "name", name, "a", first, "b", second);
        if (!json_equal(first, second))
            json_array_append(changes, change);
        json_decref(change);
    }
    return changes;
}

static void warn_of_periods(const Design *a, const Design *b, Diagnostics *diagnostics)
{
    const double first = a->horizon * a->spec.clock.unit_seconds;
    if (fabs(first - b->horizon * b->spec.clock.unit_seconds) > FORMULA_EPSILON * first)
        diagnose_warning(diagnostics, NOWHERE,
                         "A and B have different horizons, so their counts and total delays differ for that "
                         "reason alone; --set horizon=... gives both the same");
}

static Conclusion record_comparison(const Study *study, Record *record)
{
    const Comparison *comparison = (const Comparison *)study;
    const StudySubject *subjects = comparison->subjects;
    const Sample *samples[] = {experiment_sample(comparison->experiment, 0),
                               experiment_sample(comparison->experiment, 1)};
    for (int i = 0; i < 2; i++) {
        record_add_sample(record, study_record_subject(record, &subjects[i]), i ? "b" : "a", samples[i],
                          EVERY_SCOPE);
        study_diagnose(record, &subjects[i], samples[i], comparison->labels[i], false);
    }
    if (samples[0]->failed || samples[1]->failed)
        return CONCLUSION_FAILED;
    experiment_diagnose(comparison->experiment, record->messages);
    warn_of_periods(subjects[0].design, subjects[1].design, record->messages);
    record_add_pairing(record, experiment_pairing(comparison->experiment));
    json_t *real = real_differences(record);
    summary_keep(record, json_pack("{s:s, s:s, s:i, s:o, s:o, s:o}", "a", subjects[0].name, "b",
                                   subjects[1].name, "replications", samples[1]->count, "verdict",
                                   verdict_of(comparison, json_array_size(real) > 0), "changes",
                                   changed_parameters(subjects[0].design, subjects[1].design), "real", real));
    if (!experiment_complete(comparison->experiment))
        return CONCLUSION_INTERRUPTED;
    return samples[0]->deadlocked || samples[1]->deadlocked ? CONCLUSION_DEADLOCKED : CONCLUSION_DONE;
}

static bool iterate(Study *study)
{
    return experiment_iterate(((Comparison *)study)->experiment);
}

static double progress(const Study *study)
{
    return experiment_progress(((const Comparison *)study)->experiment);
}

static void release(Study *study)
{
    experiment_free(((Comparison *)study)->experiment);
    g_free(study);
}

void compare_label(Study *study, const char *a, const char *b)
{
    Comparison *comparison = (Comparison *)study;
    comparison->labels[0] = a;
    comparison->labels[1] = b;
}

const Experiment *compare_experiment(const Study *study)
{
    return ((const Comparison *)study)->experiment;
}

static const StudyKind COMPARISON = {"compare", iterate, progress, record_comparison, release};

Study *compare_new(StudySubject a, StudySubject b, Workers *workers, const char *precision,
                   Diagnostics *diagnostics)
{
    if (!g_str_equal(a.design->model->time_unit, b.design->model->time_unit)) {
        diagnose_error(diagnostics, NOWHERE,
                       "A counts time in %s and B in %s; give both the same time_unit in settings.csv",
                       a.design->model->time_unit, b.design->model->time_unit);
        return NULL;
    }
    if (!g_str_equal(a.design->model->report_unit, b.design->model->report_unit)) {
        diagnose_error(diagnostics, NOWHERE,
                       "A reports times in %s and B in %s; give both the same report_unit",
                       a.design->model->report_unit, b.design->model->report_unit);
        return NULL;
    }
    const Design *designs[] = {a.design, b.design};
    Experiment *experiment = experiment_new(
        workers, designs, 2, (ExperimentPlan){.precision = precision, .paired = true}, diagnostics);
    if (!experiment)
        return NULL;
    Comparison *comparison = g_new(Comparison, 1);
    *comparison = (Comparison){{&COMPARISON}, {a, b}, experiment, {"A", "B"}};
    return &comparison->study;
}
