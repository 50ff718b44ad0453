/* Judges the options of a study of scenarios, and words the answer once for the terminal and the report. */
#include "optimize/study/scenario_state.h"

#include "optimize/experiment/explanation.h"
#include "optimize/study/summary.h"

#include <glib.h>

static const Sample *sample_of(const ScenarioStudy *study, int option, int condition)
{
    return experiment_sample(study->experiment, option * study->scenarios.condition_count + condition);
}

/* Those that the option has in every condition. */
static int replications_of(const ScenarioStudy *study, int option)
{
    int count = G_MAXINT;
    for (int c = 0; c < study->scenarios.condition_count; c++)
        count = MIN(count, sample_of(study, option, c)->failed ? 0 : sample_of(study, option, c)->count);
    return count;
}

static double weighted_objective(const ScenarioStudy *study, int option, int replication)
{
    double sum = 0;
    for (int c = 0; c < study->scenarios.condition_count; c++)
        sum += study->scenarios.conditions[c].weight *
               sample_replications(sample_of(study, option, c))[replication].objective;
    return sum;
}

/* The conditions share their random numbers, so they are weighted within each replication. Unless `other` is
 * -1, its objective is subtracted. */
static Estimate objective_of(const ScenarioStudy *study, int option, int other)
{
    Moments moments = {0};
    const int count = MIN(replications_of(study, option), replications_of(study, other < 0 ? option : other));
    for (int r = 0; r < count; r++)
        moments_add(&moments, weighted_objective(study, option, r) -
                                  (other < 0 ? 0 : weighted_objective(study, other, r)));
    return moments_estimate(moments);
}

/* Why the design does not hold, or NULL. */
static const char *fault_of(const ScenarioStudy *study, Arena *arena, const Sample *sample)
{
    if (sample->failed || sample->deadlocked || !sample->count)
        return sample->failed ? "fails" : sample->deadlocked ? "deadlocks" : "was not run";
    if (study_is_overloaded(sample))
        return "is overloaded";
    for (const Limit *limit = study->limits; limit < study->limits + study->limit_count; limit++)
        if (limit_excess(limit, limit_estimate(limit, sample).mean) > 0)
            return arena_printf(arena, "breaks the limit on %s", limit->name);
    return NULL;
}

static json_t *json_of_cell(const ScenarioStudy *study, int option, int condition, const char *fault)
{
    const Sample *sample = sample_of(study, option, condition);
    const Estimate objective =
        estimates_of(sample->estimates, figure_of(SCOPE_MODEL, 0, 0, METRIC_OBJECTIVE));
    json_t *limits = json_array();
    for (const Limit *limit = study->limits; limit < study->limits + study->limit_count; limit++)
        json_array_append_new(limits,
                              limit_summary(limit, sample->design->model, limit_estimate(limit, sample)));
    return json_pack("{s:s, s:s, s:i, s:o, s:o, s:b, s:s?, s:o}", "option",
                     study->scenarios.options[option].name, "condition",
                     study->scenarios.conditions[condition].name, "design",
                     option * study->scenarios.condition_count + condition, "objective",
                     summary_number(objective.mean), "half_width", summary_number(objective.half_width),
                     "holds", !fault, "fault", fault, "limits", limits);
}

typedef struct {
    const char **faults; /* For each option: where it first does not hold, or NULL. */
    int best, runner_up; /* or -1 */
    json_t *cells;
} Judgement;

static const char *place_words(const ScenarioStudy *study, Arena *arena, int condition)
{
    return study->subject.design->model->scenarios.condition_count
               ? arena_printf(arena, " in \"%s\"", study->scenarios.conditions[condition].name)
               : "";
}

static bool is_cheaper(const ScenarioStudy *study, int option, int other)
{
    return other < 0 || objective_of(study, option, other).mean < 0;
}

static Judgement judge(const ScenarioStudy *study, Arena *arena)
{
    const Scenarios *all = &study->scenarios;
    Judgement judgement = {ARENA_NEW(arena, const char *, all->option_count), -1, -1, json_array()};
    for (int option = 0; option < all->option_count; option++) {
        for (int c = 0; c < all->condition_count; c++) {
            const char *fault = fault_of(study, arena, sample_of(study, option, c));
            json_array_append_new(judgement.cells, json_of_cell(study, option, c, fault));
            if (fault && !judgement.faults[option])
                judgement.faults[option] = arena_printf(arena, "%s%s", fault, place_words(study, arena, c));
        }
        if (judgement.faults[option])
            continue;
        if (is_cheaper(study, option, judgement.best)) {
            judgement.runner_up = judgement.best;
            judgement.best = option;
        } else if (is_cheaper(study, option, judgement.runner_up)) {
            judgement.runner_up = option;
        }
    }
    return judgement;
}

static json_t *verdict_of(const ScenarioStudy *study, const Judgement *judgement)
{
    const Scenarios *all = &study->scenarios;
    const bool weighs = all->condition_count > 1;
    const char *everywhere = weighs ? " in every condition" : "";
    if (judgement->best < 0)
        return all->option_count > 1 ? json_sprintf("No option holds%s.", everywhere)
                                     : json_sprintf("The model %s.", judgement->faults[0]);
    const Estimate own = objective_of(study, judgement->best, -1);
    g_autofree char *cost = explain_estimate(own.mean, own.half_width, UNIT_MONEY);
    g_autoptr(GString) text = g_string_new(NULL);
    if (all->option_count == 1)
        g_string_append_printf(text, "The model holds%s.", everywhere);
    else
        g_string_append_printf(text, "\"%s\" is the %s option that holds%s.",
                               all->options[judgement->best].name,
                               judgement->runner_up < 0 ? "only" : "cheapest", everywhere);
    g_string_append_printf(text, " Its %sobjective is %s.", weighs ? "weighted " : "", cost);
    if (judgement->runner_up >= 0) {
        const Estimate gap = objective_of(study, judgement->runner_up, judgement->best);
        g_autofree char *more = explain_estimate(gap.mean, gap.half_width, UNIT_MONEY);
        g_string_append_printf(
            text, " The next is \"%s\", which costs %s more%s.", all->options[judgement->runner_up].name,
            more, gap.mean > gap.half_width || gap.half_width == 0 ? "" : "; that may be chance");
    }
    return json_string(text->str);
}

static json_t *json_of_values(const Model *model, const Scenario *scenario)
{
    json_t *values = json_object();
    for (int i = 0; i < scenario->value_count; i++)
        summary_put(values, model->parameters[scenario->values[i].parameter].name, scenario->values[i].value);
    return values;
}

static json_t *summary_of(const ScenarioStudy *study, const Judgement *judgement)
{
    const Model *model = study->subject.design->model;
    const Scenarios *all = &study->scenarios;
    json_t *options = json_array(), *conditions = json_array();
    for (int i = 0; i < all->option_count; i++) {
        const Estimate own = objective_of(study, i, -1);
        const Estimate gap =
            judgement->best < 0 ? (Estimate){NAN, NAN, 0} : objective_of(study, i, judgement->best);
        json_array_append_new(options, json_pack("{s:s, s:o, s:o, s:o, s:o, s:b, s:s?, s:o}", "option",
                                                 all->options[i].name, "objective", summary_number(own.mean),
                                                 "half_width", summary_number(own.half_width), "difference",
                                                 summary_number(gap.mean), "difference_half_width",
                                                 summary_number(gap.half_width), "holds",
                                                 !judgement->faults[i], "fault", judgement->faults[i], "set",
                                                 json_of_values(model, &all->options[i])));
    }
    for (int i = 0; i < all->condition_count; i++)
        json_array_append_new(conditions, json_pack("{s:s, s:o, s:o}", "condition", all->conditions[i].name,
                                                    "weight", summary_number(all->conditions[i].weight),
                                                    "set", json_of_values(model, &all->conditions[i])));
    return json_pack("{s:o, s:s?, s:o, s:o, s:o}", "verdict", verdict_of(study, judgement), "best",
                     judgement->best < 0 ? NULL : all->options[judgement->best].name, "options", options,
                     "conditions", conditions, "cells", judgement->cells);
}

/* The report draws the best option in its weightiest condition. */
static int shown_cell(const Scenarios *all, int best)
{
    int weightiest = 0;
    for (int c = 1; c < all->condition_count; c++)
        weightiest = all->conditions[c].weight > all->conditions[weightiest].weight ? c : weightiest;
    return best < 0 ? -1 : best * all->condition_count + weightiest;
}

Conclusion scenario_record(const Study *base, Record *record)
{
    const ScenarioStudy *study = (const ScenarioStudy *)base;
    const Scenarios *all = &study->scenarios;
    const Model *model = study->subject.design->model;
    const int number = study_record_subject(record, &study->subject);
    const Judgement judgement = judge(study, record->arena);
    const char **labels = ARENA_NEW(record->arena, const char *, study->cell_count);
    int failed = 0;
    for (int i = 0; i < study->cell_count; i++) {
        const Sample *sample = experiment_sample(study->experiment, i);
        const bool shown = i == shown_cell(all, judgement.best);
        RecordDesign *design =
            record_add_sample(record, number, shown ? "best" : "point", sample, EVERY_SCOPE);
        for (int p = 0; p < model->parameter_count; p++)
            design->parameters[p].varied =
                model->parameters[p].in_option || model->parameters[p].in_condition;
        labels[i] = arena_printf(record->arena, "\"%s\"%s", all->options[i / all->condition_count].name,
                                 place_words(study, record->arena, i % all->condition_count));
        failed += sample->failed;
    }
    study_diagnose_points(record, &study->subject, study->experiment, labels, study->cell_count);
    summary_keep(record, summary_of(study, &judgement));
    if (failed == study->cell_count)
        return CONCLUSION_FAILED;
    if (!experiment_complete(study->experiment))
        return CONCLUSION_INTERRUPTED;
    return judgement.best < 0 ? CONCLUSION_INFEASIBLE : CONCLUSION_DONE;
}
