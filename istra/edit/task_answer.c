/* The live answer: the headline figures with their paired differences, the causes of delay, and the values
 * that colour the drawing. */
#include "istra/edit/task.h"

#include <math.h>

enum { ROOTS_SHOWN = 3, REMEDIES_SHOWN = 3 };

/* A headline is the figure `metric` of the subject that has the largest `rank_by` in its scope. */
static const struct {
    const char *heading, *scope, *metric, *rank_by;
} HEADLINES[] = {
    {"Total cost", "model", "objective", NULL},
    {"Total delay", "model", "delay", NULL},
    {"Mean wait at", "operation", "wait_mean", "delay_cost"},
    {"Late at", "operation", "late_share", "late_share"},
    {"Mean dwell of", "unit", "dwell_mean", "left"},
    {"Mean time of", "flow", "time_mean", "finished"},
};

static bool is_figure(IstraFigure it, const char *scope, const char *name, const char *metric)
{
    return g_str_equal(it.metric, metric) && g_str_equal(it.scope, scope) && !*it.detail &&
           (!name || g_str_equal(it.name, name));
}

/* If no name is given, this finds the largest figure. Its metric is NULL if there is none. */
static IstraFigure find(const IstraResult *result, int design, const char *scope, const char *name,
                        const char *metric)
{
    IstraFigure best = {.mean = -INFINITY};
    for (int i = 0, count = istra_result_design(result, design).figure_count; i < count; i++) {
        const IstraFigure it = istra_result_figure(result, design, i);
        if (it.mean > best.mean && is_figure(it, scope, name, metric))
            best = it;
    }
    return best;
}

static json_t *encode_figure(IstraFigure it)
{
    return json_pack("{so so so}", "mean", encode_number(it.mean), "halfWidth", encode_number(it.half_width),
                     "text", encode_estimate(it.mean, it.half_width, it.unit));
}

static json_t *encode_difference(const IstraResult *result, IstraFigure figure)
{
    for (int i = 0; i < istra_result_difference_count(result); i++) {
        const IstraFigure it = istra_result_difference(result, i, NULL, NULL);
        if (isfinite(it.mean) && is_figure(it, figure.scope, figure.name, figure.metric))
            return encode_figure(it);
    }
    return json_null();
}

static json_t *encode_headlines(const IstraResult *result, int design)
{
    json_t *list = json_array();
    for (size_t i = 0; i < G_N_ELEMENTS(HEADLINES); i++) {
        const char *scope = HEADLINES[i].scope, *rank_by = HEADLINES[i].rank_by;
        const char *name = rank_by ? find(result, design, scope, NULL, rank_by).name : "";
        const IstraFigure it = find(result, design, scope, name, HEADLINES[i].metric);
        if (name && it.metric)
            json_array_append_new(list,
                                  json_pack("{ss ss ss sb so so}", "heading", HEADLINES[i].heading, "name",
                                            name, "metric", it.metric, "drifting", it.drifting, "value",
                                            encode_figure(it), "change", encode_difference(result, it)));
    }
    return list;
}

static json_t *encode_roots(const IstraResult *result, int design)
{
    json_t *list = json_array();
    const char *name;
    for (int rank = 0; rank < ROOTS_SHOWN && (name = istra_result_root(result, design, rank)); rank++) {
        g_autofree char *chain = istra_result_chain(result, design, name);
        json_array_append_new(list, json_pack("{ss so}", "name", name, "chain", encode_text(chain)));
    }
    return list;
}

/* A piece that is not built has no utilisation. */
static json_t *encode_heat(const IstraResult *result, int design, const char *metric)
{
    json_t *values = json_object();
    for (int i = 0, count = istra_result_design(result, design).figure_count; i < count; i++) {
        const IstraFigure it = istra_result_figure(result, design, i);
        if (isfinite(it.mean) && is_figure(it, "element", NULL, metric))
            json_object_set_new(values, it.name, encode_number(it.mean));
    }
    return values;
}

/* Emits the last design of the result, if it has more replications than `*shown`. */
static void emit_figures(const IstraResult *result, double progress, int *shown)
{
    const int design = istra_result_design_count(result) - 1;
    const IstraDesign about = istra_result_design(result, design);
    if (about.replications <= *shown)
        return;
    *shown = about.replications;
    task_emit("figures",
              json_pack("{si si so so so s{so so}}", "replications", about.replications, "deadlocked",
                        about.deadlocked, "progress", encode_number(progress), "headlines",
                        encode_headlines(result, design), "roots", encode_roots(result, design), "heat",
                        "utilisation", encode_heat(result, design, "utilisation"), "root_delay",
                        encode_heat(result, design, "root_delay")));
}

/* Gives the number of replications whose figures were emitted: 0 if the two cannot be compared. */
static int compare_with_pinned(const EditTask *task)
{
    const json_t *design = json_object_get(task->request, "pinned");
    g_autoptr(IstraModel) pinned = json_is_object(design) ? task_load(task->name, design, NULL) : NULL;
    IstraStudy *study;
    if (istra_compare_new(pinned, task->model, task->workers, NULL, &study, NULL) != ISTRA_OK)
        return 0;
    int shown = 0;
    for (bool more = true; more;) {
        more = istra_study_iterate(study);
        g_autoptr(IstraResult) result = istra_study_result(study, NULL);
        emit_figures(result, istra_study_progress(study), &shown);
    }
    istra_study_free(study);
    return shown;
}

static void measure_remedies(const EditTask *task, IstraResult *result)
{
    IstraRemedies *remedies = istra_remedies_new(result, task->workers, REMEDIES_SHOWN, NULL);
    while (istra_remedies_iterate(remedies))
        continue;
    istra_remedies_keep(remedies);
    istra_remedies_free(remedies);
    json_auto_t *summary = json_loads(istra_result_summary(result), 0, NULL);
    json_t *items = json_array(), *row;
    size_t i;
    json_array_foreach(json_object_get(summary, "remedies"), i, row)
    {
        const json_t *half_width = json_object_get(row, "half_width");
        json_t *saving = encode_estimate(json_number_value(json_object_get(row, "saving")),
                                         json_is_number(half_width) ? json_number_value(half_width) : NAN,
                                         text_at(row, "unit"));
        json_array_append_new(items, json_pack("{ss? so sO?}", "change", text_at(row, "change"), "saving",
                                               saving, "set", json_object_get(row, "set")));
    }
    task_emit("remedies",
              json_pack("{ss? so}", "verdict", text_at(summary, "remedies_verdict"), "items", items));
}

/* The design is run alone even after a comparison, so that the warnings and the report are about it alone. */
void task_answer(const EditTask *task)
{
    int shown = compare_with_pinned(task);
    const bool compared = shown > 0;
    g_autoptr(IstraMessages) messages = istra_messages_new();
    IstraExperiment *experiment = istra_experiment_new(task->model, task->workers, NULL, messages);
    while (istra_experiment_iterate(experiment)) {
        g_autoptr(IstraResult) so_far = compared ? NULL : istra_experiment_result(experiment, NULL);
        emit_figures(so_far, istra_experiment_progress(experiment), &shown);
    }
    g_autoptr(IstraResult) result = istra_experiment_result(experiment, messages);
    istra_experiment_free(experiment);
    emit_figures(compared ? NULL : result, 1, &shown);
    task_emit("warnings", encode_messages(messages));
    if (!result || istra_workers_stopped(task->workers))
        return;
    const char *wanted = text_at(task->request, "wanted");
    if (g_strcmp0(wanted, "charts") == 0)
        task_emit_report(wanted, result);
    measure_remedies(task, result);
    if (g_strcmp0(wanted, "report") == 0)
        task_emit_report(wanted, result);
}
