/* A descent as a record: the start, every design tried, the best, and the summary. */
#include "optimize/experiment/explanation.h"
#include "optimize/search/descent_state.h"
#include "optimize/study/summary.h"
#include "optimize/warnings/warning.h"

typedef struct {
    const Descent *descent;
    Record *record;
    int model;
    GHashTable *designs; /* see descent_steps */
    const Sample *start, *best;
} RecordDraft;

/* The search's own replications of a design. Free with free_replay. */
static Sample *replay(const SearchState *search, const CandidateDesign *candidate)
{
    const Design *design = archive_bind(search->archive, candidate->levels, NULL);
    if (!design)
        return NULL;
    Sample *sample = sample_new(design);
    archive_replay(search->archive, candidate, search->reported_columns, sample);
    return sample;
}

static void free_replay(Sample *sample)
{
    Design *design = sample ? (Design *)sample->design : NULL;
    sample_free(sample);
    design_free(design);
}

static void add_design(const RecordDraft *draft, const char *role, const Sample *sample)
{
    const Lattice *lattice = &draft->descent->search.lattice;
    RecordDesign *design = record_add_sample(draft->record, draft->model, role, sample, EVERY_SCOPE);
    for (int i = 0; i < lattice->count; i++)
        design->parameters[lattice->axes[i].index].varied = true;
}

/* A search may try tens of thousands of designs. A record keeps only those with this many replications. */
static int least_recorded(const SearchState *search)
{
    enum { MOST_RECORDED = 1000 };
    for (int least = 1;; least *= 2) {
        int count = 0;
        for (guint i = 0; i < search->archive->candidates->len; i++)
            count += ((const CandidateDesign *)search->archive->candidates->pdata[i])->count >= least;
        if (count <= MOST_RECORDED)
            return least;
    }
}

static void add_tried(const RecordDraft *draft)
{
    const SearchState *search = &draft->descent->search;
    const int least = least_recorded(search);
    for (guint i = 0; i < search->archive->candidates->len; i++) {
        CandidateDesign *candidate = search->archive->candidates->pdata[i];
        const bool tried = candidate->count || (candidate->failed && !candidate->forbidden);
        const bool kept =
            least == 1 || candidate->count >= least || descent_has_passed(draft->descent, candidate);
        Sample *sample = tried && kept ? replay(search, candidate) : NULL;
        if (!sample)
            continue;
        Record *record = draft->record;
        g_hash_table_insert(draft->designs, candidate,
                            ARENA_COPY(record->arena, int, &record->design_count, 1));
        add_design(draft, "tried", sample);
        free_replay(sample);
    }
}

/* An overloaded design keeps no limit but that on its price. Otherwise the fresh seeds decide, unless they
 * are too few to be sure and all replications together keep the limit. */
static bool limit_is_kept(const RecordDraft *draft, int aim)
{
    const SearchState *search = &draft->descent->search;
    const Limit *limit = &search->goal.aims[aim];
    const bool overloaded = descent_confirmed_best(draft->descent) ? study_is_overloaded(draft->best)
                                                                   : search->incumbent->overloaded;
    if (overloaded && !limit_is_certain(limit))
        return false;
    const Estimate fresh = limit_estimate(limit, draft->best);
    if (limit_excess(limit, fresh.mean) <= 0)
        return true;
    const Moments own = search_moments(search, search->incumbent, aim, search->incumbent->count);
    const double pooled = (own.mean * own.count + fresh.mean * fresh.count) / (own.count + fresh.count);
    return !(fabs(fresh.mean - limit->bound) > fresh.half_width) && limit_excess(limit, pooled) <= 0;
}

static bool record_limits(const RecordDraft *draft, json_t *summary, json_t *notes)
{
    const Goal *goal = &draft->descent->search.goal;
    json_t *limits = json_array();
    bool all_kept = true;
    for (int i = 1; i <= goal_limit_count(goal); i++) {
        const Limit *limit = &goal->aims[i];
        const Estimate estimate = limit_estimate(limit, draft->best);
        const bool kept = limit_is_kept(draft, i);
        json_t *entry = limit_summary(limit, draft->best->design->model, estimate);
        json_object_set_new(entry, "kept", json_boolean(kept));
        json_array_append_new(limits, entry);
        if (kept && fabs(estimate.mean - limit->bound) < estimate.half_width)
            summary_say(notes, "The limit on %s lies inside its interval, so it is kept only narrowly.",
                        limit->name);
        all_kept &= kept;
    }
    json_object_set_new(summary, "limits", limits);
    return all_kept;
}

/* A switch is always at one end, and there is little to try below 0 or 1. */
static void note_bounds(const SearchState *search, json_t *notes)
{
    enum { NAMED = 6 };
    g_autoptr(GString) names = g_string_new("");
    int count = 0;
    bool could_widen = false;
    for (int top = 1; top >= 0; top--)
        for (int i = 0; i < search->lattice.count; i++) {
            const Axis *axis = &search->lattice.axes[i];
            const bool is_switch = axis->min == 0 && axis_value(axis, axis->top) == 1 && axis->top == 1;
            if (is_switch || axis->choices || axis->cyclic ||
                search_neighbour(search, i, search->incumbent->levels[i] + (top ? 1 : -1)))
                continue;
            could_widen |= top || (axis->min != 0 && axis->min != 1);
            if (count++ < NAMED)
                g_string_append_printf(names, "%s%s at its %s", count > 1 ? ", " : "", axis->name,
                                       top ? "max" : "min");
        }
    if (count > NAMED)
        g_string_append_printf(names, " and %d more", count - NAMED);
    if (count)
        summary_say(notes, "On a bound: %s.%s", names->str,
                    could_widen ? " A wider range may hold a better design." : "");
}

/* With the default step of 1, a range such as 0.8 to 1.2 holds only one value. */
static void note_untuned(const Lattice *lattice, json_t *notes)
{
    const Model *model = lattice->origin->model;
    for (int i = 0, axis = 0; i < model->parameter_count; i++) {
        const Parameter *parameter = &model->parameters[i];
        if (axis < lattice->count && lattice->axes[axis].index == i)
            axis++;
        else if (parameter->tunable && parameter->min < parameter->max)
            summary_say(notes,
                        "%s was not tuned, because its step of %.10g is wider than its range. Give it a "
                        "smaller step in parameters.csv.",
                        parameter->name, parameter->step);
    }
}

/* A fault in the model that shows only at other values would otherwise pass for "nothing is better". */
static void note_failures(const SearchState *search, json_t *notes)
{
    const CandidateDesign *first = NULL;
    int count = 0;
    for (guint i = 0; i < search->archive->candidates->len; i++) {
        const CandidateDesign *candidate = search->archive->candidates->pdata[i];
        if (candidate->failed && !candidate->forbidden && candidate != search->incumbent && count++ == 0)
            first = candidate;
    }
    if (first)
        summary_say(
            notes,
            "%d of the designs tried stopped with an error, such as the answer with %s. Run it with "
            "--set to see why.",
            count, lattice_change(&search->lattice, search->arena, search->incumbent->levels, first->levels));
}

static void note_overload(const RecordDraft *draft, json_t *notes)
{
    const RecordDesign *best = &draft->record->designs[draft->record->design_count - 1];
    const RecordFigure *delay = record_figure(best, "model", "", "", "delay");
    if (!delay || !delay->drifting)
        return;
    const char *root = explain_root(best, 0);
    summary_say(notes,
                "This design is still overloaded%s%s: a queue keeps growing, so its figures depend on "
                "the horizon%s.",
                root ? " at " : "", root ? root : "",
                goal_limit_count(&draft->descent->search.goal) ? ", and it keeps no limit on them" : "");
}

static json_t *record_start(const RecordDraft *draft, const Limit *aim)
{
    const Descent *descent = draft->descent;
    const Design *design = draft->start ? draft->start->design : descent->subject.design;
    const Estimate estimate = limit_estimate(aim, draft->start);
    return json_pack("{s:o, s:o, s:o}", "parameters", descent_parameters(descent, design->parameters),
                     "objective", summary_number(estimate.mean), "half_width",
                     summary_number(estimate.half_width));
}

static json_t *record_change(const RecordDraft *draft, const Pairing *pairing)
{
    const Limit *aim = &draft->descent->search.goal.aims[0];
    const Estimate change =
        pairing ? limit_change(aim, pairing, draft->start, draft->best) : (Estimate){NAN, NAN, 0};
    return json_pack("{s:o, s:o}", "mean", summary_number(change.mean), "half_width",
                     summary_number(change.half_width));
}

static json_t *record_answer(const RecordDraft *draft)
{
    const Descent *descent = draft->descent;
    const Limit *aim = &descent->search.goal.aims[0];
    const Estimate objective = limit_estimate(aim, draft->best);
    json_t *summary =
        json_pack("{s:s, s:s, s:s, s:b, s:o}", "method", descent->plan.classic ? "classic" : "descent",
                  "figure", aim->name, "unit", limit_unit(aim, descent->subject.design->model), "maximize",
                  aim->sign < 0, "parameters", descent_point(descent, descent->search.incumbent->levels));
    summary_put(summary, "objective", objective.mean);
    summary_put(summary, "half_width", objective.half_width);
    summary_put(summary, "price", draft->best->design->price);
    summary_put(summary, "delay",
                estimates_of(draft->best->estimates, figure_of(SCOPE_MODEL, 0, 0, METRIC_DELAY)).mean);
    summary_put(summary, "delay_cost",
                estimates_of(draft->best->estimates, figure_of(SCOPE_MODEL, 0, 0, METRIC_DELAY_COST)).mean);
    summary_put(summary, "replications", descent_spent(descent));
    summary_put(summary, "confirmed", descent_confirmed_best(descent) ? draft->best->count : 0);
    json_object_set_new(summary, "start", record_start(draft, aim));
    return summary;
}

static Conclusion record_success(const RecordDraft *draft)
{
    const Descent *descent = draft->descent;
    const SearchState *search = &descent->search;
    const bool confirmed = descent_confirmed_best(descent), over = descent->stage == STAGE_DONE;
    if (draft->start)
        add_design(draft, "start", draft->start);
    add_tried(draft);
    add_design(draft, "best", draft->best);
    const Pairing *pairing =
        confirmed && !descent->reverted ? experiment_pairing(descent->confirmation) : NULL;
    if (pairing)
        record_add_pairing(draft->record, pairing);
    if (confirmed) {
        study_diagnose(draft->record, &descent->subject, draft->best, "the best design", false);
        experiment_diagnose(descent->confirmation, draft->record->messages);
    }

    json_t *summary = record_answer(draft), *notes = json_array();
    const bool deadlocks = draft->best->deadlocked || search->incumbent->deadlocked;
    const bool feasible = record_limits(draft, summary, notes) && !deadlocks;
    if (deadlocks)
        summary_say(notes,
                    "This design deadlocks in some replications, and the search found none that does not.");
    if (!confirmed)
        summary_say(notes,
                    "Not confirmed on fresh seeds: these figures are the search's own, and may flatter.");
    note_failures(search, notes);
    note_overload(draft, notes);
    note_bounds(search, notes);
    note_untuned(&search->lattice, notes);
    json_object_update_new(summary, json_pack("{s:o, s:b, s:s, s:o, s:o, s:o, s:o}", "change",
                                              record_change(draft, pairing), "feasible", feasible, "stopped",
                                              over ? descent->stopped : "it was interrupted", "steps",
                                              descent_steps(descent, draft->designs), "pareto",
                                              descent_pareto(descent, draft->designs), "sensitivity",
                                              descent_sensitivity(descent), "notes", notes));
    summary_keep(draft->record, summary);
    return !over ? CONCLUSION_INTERRUPTED : feasible ? CONCLUSION_DONE : CONCLUSION_INFEASIBLE;
}

static Conclusion record_failure(const RecordDraft *draft)
{
    const Descent *descent = draft->descent;
    const Sample *confirmed = descent_confirmed_best(descent);
    if (confirmed)
        study_diagnose(draft->record, &descent->subject, confirmed, "the best design", false);
    else
        design_free(archive_bind(descent->search.archive, descent->search.incumbent->levels,
                                 draft->record->messages));
    diagnose_error(draft->record->messages, NOWHERE, "the search found no design that can be run to the end");
    return CONCLUSION_FAILED;
}

Conclusion descent_record(const Study *study, Record *record)
{
    const Descent *descent = (const Descent *)study;
    RecordDraft draft = {.descent = descent,
                         .record = record,
                         .model = study_record_subject(record, &descent->subject),
                         .designs = g_hash_table_new(NULL, NULL),
                         .start = descent_confirmed_start(descent),
                         .best = descent_confirmed_best(descent)};
    const SearchState *search = &descent->search;
    Sample *own_start = draft.start ? NULL : replay(search, search->archive->candidates->pdata[0]);
    Sample *own_best = draft.best ? NULL : replay(search, search->incumbent);
    draft.start = draft.start ? draft.start : own_start;
    draft.best = draft.best ? draft.best : own_best;
    const Conclusion conclusion =
        draft.best && !draft.best->failed ? record_success(&draft) : record_failure(&draft);
    free_replay(own_start);
    free_replay(own_best);
    g_hash_table_unref(draft.designs);
    return conclusion;
}
