/* One handle for every kind of study. This file turns the public plans into those of optimize/, and the
 * records of the studies into results. */
#include "data/component/revision.h"
#include "istra/api/api.h"
#include "optimize/plan/planning.h"
#include "optimize/search/descent.h"
#include "optimize/study/capacity.h"
#include "optimize/study/compare.h"
#include "optimize/study/limit.h"
#include "optimize/study/scenario_study.h"
#include "optimize/study/summary.h"
#include "optimize/study/sweep.h"
#include "optimize/validate/validation.h"

#include <glib.h>

/* The model and the limits that a study runs with. */
typedef struct {
    const IstraModel *model; /* NULL after an error */
    const char *const *limits;
    Arena *arena;
    IstraModel *own_model; /* `model`, if the limits need more promises than the caller's has */
} Limited;

struct IstraStudy {
    Study *study;
    Limited limited;
    /* A descent of a model with conditions has these two. */
    const Model *model;
    Workers *weighing; /* They weigh the conditions while the study works, and at no other time. */
};

static StudySubject subject_of(const IstraModel *model)
{
    return (StudySubject){model->design, model->name, model->command, model->warnings};
}

static IstraStatus hand_over(Study *study, IstraStudy **handle)
{
    if (handle)
        *handle = study ? g_memdup2(&(IstraStudy){.study = study}, sizeof **handle) : NULL;
    return study ? ISTRA_OK : ISTRA_MISUSED;
}

static Limited limited_new(const IstraModel *model, const char *const *limits, IstraMessages *messages)
{
    Arena *arena = arena_new();
    const LimitNeeds needs = limits_needs(arena, model->model, limits);
    if (!needs.override)
        return (Limited){model, needs.limits, arena, NULL};
    g_autoptr(IstraMessages) found = istra_messages_new(); /* The caller has had the warnings already. */
    IstraModel *own = istra_model_with(model, (const char *[]){needs.override, NULL}, found);
    if (!own)
        diagnostics_append(messages->diagnostics, found->diagnostics);
    return (Limited){own, needs.limits, arena, own};
}

static void limited_free(Limited limited)
{
    istra_model_free(limited.own_model);
    arena_free(limited.arena);
}

/* Takes `limited`. If there is no study, `misused` says whether the caller's arguments are to blame. */
static IstraStatus hand_over_limited(Study *study, Limited limited, bool misused, IstraStudy **handle)
{
    if (hand_over(study, handle) == ISTRA_OK) {
        (*handle)->limited = limited;
        return ISTRA_OK;
    }
    limited_free(limited);
    return misused ? ISTRA_MISUSED : ISTRA_FAILED;
}

bool istra_model_has_figure(const IstraModel *model, const char *name, IstraMessages *messages)
{
    ACCEPT_NULL(messages);
    if (IS_MISSING(messages, model, name))
        return false;
    Figure figure;
    return figure_parse(model->model, name, &figure, messages->diagnostics);
}

IstraStatus istra_compare_new(const IstraModel *a, const IstraModel *b, IstraWorkers *workers,
                              const char *precision, IstraStudy **study, IstraMessages *messages)
{
    ACCEPT_NULL(messages);
    if (IS_MISSING(messages, a, b, workers, study))
        return hand_over(NULL, study);
    return hand_over(
        compare_new(subject_of(a), subject_of(b), workers->workers, precision, messages->diagnostics), study);
}

IstraStatus istra_sweep_new(const IstraModel *model, IstraWorkers *workers, const char *const *vary,
                            const char *precision, IstraStudy **study, IstraMessages *messages)
{
    ACCEPT_NULL(messages);
    if (IS_MISSING(messages, model, workers, study))
        return hand_over(NULL, study);
    return hand_over(sweep_new(subject_of(model), workers->workers, vary, precision, messages->diagnostics),
                     study);
}

IstraStatus istra_scenarios_new(const IstraModel *model, IstraWorkers *workers, const char *const *limits,
                                const char *precision, IstraStudy **study, IstraMessages *messages)
{
    ACCEPT_NULL(messages);
    if (IS_MISSING(messages, model, workers, study))
        return hand_over(NULL, study);
    const Limited limited = limited_new(model, limits, messages);
    bool misused = true;
    Study *made = limited.model
                      ? scenario_study_new(subject_of(limited.model), workers->workers, limited.limits,
                                           precision, &misused, messages->diagnostics)
                      : NULL;
    return hand_over_limited(made, limited, misused, study);
}

IstraStatus istra_capacity_new(const IstraModel *model, IstraWorkers *workers, const IstraCapacityPlan *plan,
                               IstraStudy **study, IstraMessages *messages)
{
    ACCEPT_NULL(messages);
    if (IS_MISSING(messages, model, workers, plan, study))
        return hand_over(NULL, study);
    const Limited limited = limited_new(model, plan->limits, messages);
    const CapacityPlan own = {plan->scale, limited.limits, plan->step, plan->precision};
    Study *made = limited.model
                      ? capacity_new(subject_of(limited.model), workers->workers, own, messages->diagnostics)
                      : NULL;
    return hand_over_limited(made, limited, true, study);
}

static bool weighs_conditions(const IstraModel *model)
{
    return model->model->scenarios.condition_count > 0 && !scenarios_are_overridden(model->model);
}

/* Hands over a search, which weighs the conditions of scenarios.csv if the model allows. */
static IstraStatus hand_over_search(Study *search, Limited limited, bool misused, IstraWorkers *workers,
                                    IstraStudy **study)
{
    const IstraModel *model = limited.model;
    const IstraStatus status = hand_over_limited(search, limited, misused, study);
    if (status == ISTRA_OK && model->model->scenarios.condition_count) {
        (*study)->model = model->model;
        (*study)->weighing = weighs_conditions(model) ? workers->workers : NULL;
    }
    return status;
}

IstraStatus istra_optimize_new(const IstraModel *model, IstraWorkers *workers, const IstraOptimizePlan *plan,
                               IstraStudy **study, IstraMessages *messages)
{
    ACCEPT_NULL(messages);
    if (IS_MISSING(messages, model, workers, study))
        return hand_over(NULL, study);
    const IstraOptimizePlan given = plan ? *plan : istra_default_optimize_plan();
    const bool weighs = weighs_conditions(model);
    const Limited limited = limited_new(model, given.limits, messages);
    const DescentPlan own = {.goal_text = {given.minimize, given.maximize, limited.limits, given.target,
                                           .in_each_condition = weighs},
                             .budget = given.budget,
                             .classic = given.classic,
                             .step = given.step == 0 ? 1 : given.step,
                             .precision = given.precision};
    bool misused = true;
    workers_weigh_conditions(workers->workers, weighs);
    Study *search = limited.model ? descent_new(subject_of(limited.model), workers->workers, own, &misused,
                                                messages->diagnostics)
                                  : NULL;
    workers_weigh_conditions(workers->workers, false);
    return hand_over_search(search, limited, misused, workers, study);
}

IstraStatus istra_planning_new(const IstraModel *model, IstraWorkers *workers, const IstraPlanning *planning,
                               IstraStudy **study, IstraMessages *messages)
{
    ACCEPT_NULL(messages);
    if (IS_MISSING(messages, model, workers, study))
        return hand_over(NULL, study);
    const IstraPlanning given = planning ? *planning : (IstraPlanning){0};
    const Limited limited = limited_new(model, given.limits, messages);
    const PlanningRequest request = {.goal_text = {.minimize = given.minimize,
                                                   .maximize = given.maximize,
                                                   .limits = limited.limits,
                                                   .in_each_condition = weighs_conditions(model)},
                                     .at = given.at,
                                     .budget = MAX(0, given.budget),
                                     .precision = given.precision};
    bool misused = true;
    Study *search = limited.model ? planning_new(subject_of(limited.model), workers->workers, request,
                                                 &misused, messages->diagnostics)
                                  : NULL;
    return hand_over_search(search, limited, misused, workers, study);
}

IstraStatus istra_validate_new(const IstraModel *model, IstraWorkers *workers, const char *late,
                               IstraStudy **study, IstraMessages *messages)
{
    ACCEPT_NULL(messages);
    if (IS_MISSING(messages, model, workers, study))
        return hand_over(NULL, study);
    bool misused;
    const IstraStatus status = hand_over(
        validation_new(subject_of(model), workers->workers, late, &misused, messages->diagnostics), study);
    return status == ISTRA_OK || misused ? status : ISTRA_FAILED;
}

void istra_study_free(IstraStudy *study)
{
    if (!study)
        return;
    study->study->kind->free(study->study);
    limited_free(study->limited);
    g_free(study);
}

bool istra_study_iterate(IstraStudy *study)
{
    if (!study)
        return false;
    if (study->weighing)
        workers_weigh_conditions(study->weighing, true);
    const bool more = study->study->kind->iterate(study->study);
    if (study->weighing)
        workers_weigh_conditions(study->weighing, false);
    return more;
}

double istra_study_progress(const IstraStudy *study)
{
    if (!study)
        return 0;
    return study->study->kind->progress(study->study);
}

int istra_study_step_count(const IstraStudy *study)
{
    if (!study)
        return 0;
    return descent_step_count(study->study);
}

IstraStep istra_study_step(const IstraStudy *study, int index)
{
    if (!study)
        return (IstraStep){0};
    const StepAccount step = descent_step(study->study, index);
    return (IstraStep){step.change, step.because, step.objective, step.replications};
}

static void note_conditions(const IstraStudy *study, Record *record)
{
    json_t *summary = json_loads(record->summary, 0, NULL), *notes = json_object_get(summary, "notes");
    if (study->weighing)
        summary_say(notes,
                    "This is one %s for all %d conditions of scenarios.csv. Its figures are weighted "
                    "means, and each limit applies in each condition.",
                    g_str_equal(record->kind, "plan") ? "plan" : "design",
                    study->model->scenarios.condition_count);
    else
        summary_say(notes, "The conditions of scenarios.csv are not used, because --set gives a value to one "
                           "of their parameters.");
    summary_keep(record, summary);
}

IstraResult *istra_study_result(const IstraStudy *study, IstraMessages *messages)
{
    ACCEPT_NULL(messages);
    if (IS_MISSING(messages, study))
        return NULL;
    static const IstraStatus STATUSES[] = {[CONCLUSION_DONE] = ISTRA_OK,
                                           [CONCLUSION_DEADLOCKED] = ISTRA_DEADLOCKED,
                                           [CONCLUSION_INFEASIBLE] = ISTRA_INFEASIBLE,
                                           [CONCLUSION_INTERRUPTED] = ISTRA_INTERRUPTED};
    Record *record = record_new(study->study->kind->name);
    const Conclusion conclusion = study->study->kind->record(study->study, record);
    diagnostics_append(messages->diagnostics, record->messages);
    if (conclusion == CONCLUSION_FAILED) {
        record_free(record);
        return NULL;
    }
    if (study->model && record->summary)
        note_conditions(study, record);
    result_set_status(record, STATUSES[conclusion]);
    return result_new(record);
}

static bool is_parameter(const Model *model, const char *name)
{
    Diagnostics *ignored = diagnostics_new();
    const bool found = study_parameter(model, name, "", ignored) >= 0;
    diagnostics_free(ignored);
    return found;
}

IstraStatus istra_result_write_model(const IstraResult *result, int design, const char *folder,
                                     IstraMessages *messages)
{
    ACCEPT_NULL(messages);
    if (IS_MISSING(messages, result, folder))
        return ISTRA_MISUSED;
    if (!is_index(design, result->record->design_count)) {
        diagnose_error(messages->diagnostics, NOWHERE, "there is no design %d to write", design);
        return ISTRA_MISUSED;
    }
    IstraModel *stored = result_model(result->record, design, messages->diagnostics);
    if (!stored)
        return ISTRA_FAILED;
    const Model *model = stored->model;
    const RecordDesign *row = &result->record->designs[design];
    const RecordModel *given = &result->record->models[row->model];
    g_autoptr(GArray) revisions = g_array_new(false, false, sizeof(Revision));
    for (int i = 0; i < given->override_count; i++) {
        const RecordOverride *override = &given->overrides[i];
        const Revision revision = {override->name, !is_parameter(model, override->name), override->value, 0};
        g_array_append_val(revisions, revision);
    }
    for (int i = 0; i < row->parameter_count; i++) {
        const Revision revision = {.name = row->parameters[i].name,
                                   .text = row->parameters[i].choice,
                                   .number = row->parameters[i].value};
        if (row->parameters[i].varied)
            g_array_append_val(revisions, revision);
    }
    Source *source = source_revise(given->source, (Revision *)(void *)revisions->data, (int)revisions->len);
    const bool written = source_write(source, folder, messages->diagnostics);
    source_free(source);
    istra_model_free(stored);
    return written ? ISTRA_OK : ISTRA_FAILED;
}
