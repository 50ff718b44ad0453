#include "optimize/plan/planning.h"

#include "data/random/stream.h"
#include "optimize/experiment/explanation.h"
#include "optimize/parallel/runner.h"
#include "optimize/plan/plan_search.h"
#include "optimize/plan/plan_table.h"
#include "optimize/plan/problem.h"
#include "optimize/study/compare.h"
#include "optimize/study/summary.h"

/* A model counts as random if any of this many replications differs from the first. */
enum { PROBES = 8 };

/* The default budget is this much work, in starts of operations and in the members and pieces that they take.
 * But it is within these bounds. */
static const double EXACT_WORK = 1.5e7, RANDOM_WORK = 3e7, LEAST_BUDGET = 4000, MOST_RANDOM_BUDGET = 12000;

static const PlanStage *const EXACT_STAGES[] = {&PLAN_CLIMBING, &PLAN_ANNEALING, &PLAN_PRUNING, NULL};
static const PlanStage *const RANDOM_STAGES[] = {&PLAN_CLIMBING, &PLAN_PRUNING, NULL};

static const double ITERATION_SECONDS = 0.1, SEARCH_SHARE = 0.95;

typedef struct {
    Study study;
    Arena *arena;
    StudySubject subject;
    Workers *workers;
    int hands;
    const char *precision;
    PlanProblem problem;
    PlanSearch search;
    const PlanStage *const *stage; /* NULL until the search has begun; it points to NULL after the last */
    Diary *diary;                  /* of the first replication of the plan that it started from */
    /* These exist once the search is over, or has been interrupted. */
    json_t *table;
    Model *model;
    Design *design;
    Study *comparison;
    Diagnostics *faults; /* Why the planned model could not be made. */
} Planning;

static bool starts_differ(const Diary *a, const Diary *b)
{
    bool differ = a->visits->len != b->visits->len;
    for (int i = 0; !differ && i < (int)a->visits->len; i++)
        differ = diary_visit(a, i)->start != diary_visit(b, i)->start;
    return differ;
}

/* It also fills the diary. */
static bool is_random(Planning *planning)
{
    const PlanProblem *problem = &planning->problem;
    Player *player = search_player(&planning->search, 0);
    Diary *diary = diary_new(problem);
    Play play;
    play_init(&play, problem);
    player_play(player, planning->search.best, 0, &play, planning->diary);
    const PlanScore first = plays_score(problem, &play, 1);
    bool differs = false;
    for (int i = 1; !differs && i < PROBES; i++) {
        player_play(player, planning->search.best, i, &play, diary);
        const PlanScore score = plays_score(problem, &play, 1);
        differs = score_beats(first, score, INFINITY) || score_beats(score, first, INFINITY) ||
                  starts_differ(planning->diary, diary);
    }
    play_clear(&play);
    diary_free(diary);
    return differs;
}

static void begin_search(Planning *planning)
{
    PlanProblem *problem = &planning->problem;
    PlanSearch *search = &planning->search;
    problem->trial = experiment_first_trial(planning->workers, planning->subject.design, NULL);
    problem->trial.seed = stream_key(problem->trial.seed, 0);
    problem->random = is_random(planning);
    search->starts = MAX(1, (int)planning->diary->visits->len);
    const double work = search->starts + (double)planning->diary->taken;
    if (!search->budget)
        search->budget = (long)fmax(
            LEAST_BUDGET, problem->random ? fmin(RANDOM_WORK / work, MOST_RANDOM_BUDGET) : EXACT_WORK / work);
    planning->stage = problem->random ? RANDOM_STAGES : EXACT_STAGES;
    (*planning->stage)->begin(search);
}

/* False once the last stage is over. */
static bool search_on(Planning *planning)
{
    if (!(*planning->stage)->step(&planning->search)) {
        (*planning->stage++)->end(&planning->search);
        if (*planning->stage)
            (*planning->stage)->begin(&planning->search);
    }
    return *planning->stage;
}

static void begin_comparison(Planning *planning)
{
    const Model *given = planning->subject.design->model;
    planning->table = plan_table_new(planning->search.best, planning->diary);
    g_autofree char *text = plan_table_text(planning->table);
    g_autofree char *path = source_table_path(given->source, "", "plan");
    Source *source = source_copy(given->source);
    source_add(source, path, text);
    planning->model = model_load(source, given->overrides, given->override_count, planning->faults);
    source_free(source);
    if (planning->model)
        planning->design =
            design_bind(planning->model, planning->subject.design->parameters, planning->faults);
    const StudySubject planned = {.design = planning->design, .name = planning->subject.name};
    if (planning->design)
        planning->comparison =
            compare_new(planning->subject, planned, planning->workers, planning->precision, planning->faults);
    if (planning->comparison)
        compare_label(planning->comparison, "before", "with the plan");
}

static bool iterate(Study *study)
{
    Planning *planning = (Planning *)study;
    if (planning->comparison)
        return planning->comparison->kind->iterate(planning->comparison);
    if (diagnostics_error_count(planning->faults))
        return false;
    if (!planning->stage)
        begin_search(planning);
    const double until = wall_clock() + ITERATION_SECONDS;
    while (!workers_stopped(planning->workers) && search_on(planning))
        if (wall_clock() >= until)
            return true;
    begin_comparison(planning);
    return planning->comparison && !workers_stopped(planning->workers);
}

static double progress(const Study *study)
{
    const Planning *planning = (const Planning *)study;
    if (planning->comparison)
        return SEARCH_SHARE + (1 - SEARCH_SHARE) * planning->comparison->kind->progress(planning->comparison);
    return SEARCH_SHARE * (double)planning->search.spent / (double)MAX(1, planning->search.budget);
}

static json_t *estimate_summary(Estimate estimate)
{
    return json_pack("{s:o, s:o}", "mean", summary_number(estimate.mean), "half_width",
                     summary_number(estimate.half_width));
}

static json_t *verdict_of(const Planning *planning, const Estimate *objectives, Estimate change,
                          bool feasible)
{
    const Limit *aim = planning->problem.goal.aims;
    const char *unit = limit_unit(aim, planning->model);
    const bool exact = !planning->problem.random;
    g_autofree char *before =
        explain_estimate(objectives[0].mean, exact ? 0 : objectives[0].half_width, unit);
    g_autofree char *after = explain_estimate(objectives[1].mean, exact ? 0 : objectives[1].half_width, unit);
    g_autofree char *amount = explain_estimate(fabs(change.mean), exact ? 0 : change.half_width, unit);
    if (isnan(objectives[1].mean) && workers_stopped(planning->workers))
        return json_string("The search was interrupted. This is its best plan so far, which has not been "
                           "compared with the model.");
    const char *opening =
        feasible ? "" : "No plan was found that is sound and keeps the limits. This is the nearest.\n";
    if (!(fabs(change.mean) > 0))
        return json_sprintf("%sThe %s stays at %s.", opening, aim->name, after);
    return json_sprintf("%sWith the plan, the %s goes from %s to %s: %s %s%s.", opening, aim->name, before,
                        after, amount, change.mean < 0 ? "less" : "more",
                        exact || fabs(change.mean) > change.half_width ? "" : ", which may be chance");
}

/* Adds what concerns the plan to the summary of the comparison. Says whether the plan is feasible. */
static bool summarise(const Planning *planning, json_t *summary)
{
    const Goal *goal = &planning->problem.goal;
    const Experiment *experiment = compare_experiment(planning->comparison);
    const Sample *before = experiment_sample(experiment, 0), *after = experiment_sample(experiment, 1);
    const Estimate objectives[] = {limit_estimate(goal->aims, before), limit_estimate(goal->aims, after)};
    const Estimate change = limit_change(goal->aims, experiment_pairing(experiment), before, after);
    json_t *limits = json_array();
    bool feasible = after->count && !after->deadlocked;
    for (const Limit *limit = goal->aims + 1; limit <= goal->aims + goal_limit_count(goal); limit++) {
        const Estimate estimate = limit_estimate(limit, after);
        feasible &= limit_excess(limit, estimate.mean) <= 0;
        json_array_append_new(limits, limit_summary(limit, planning->model, estimate));
    }
    json_object_update_new(
        summary,
        json_pack("{s:o, s:s, s:s, s:o, s:o, s:o, s:o, s:b, s:b, s:I, s:O, s:[]}", "verdict",
                  verdict_of(planning, objectives, change, feasible), "figure", goal->aims->name, "unit",
                  limit_unit(goal->aims, planning->model), "before", estimate_summary(objectives[0]), "after",
                  estimate_summary(objectives[1]), "change", estimate_summary(change), "limits", limits,
                  "feasible", feasible, "random", planning->problem.random, "spent",
                  (json_int_t)planning->search.spent, "plan", planning->table, "notes"));
    return feasible;
}

static Conclusion record_planning(const Study *study, Record *record)
{
    const Planning *planning = (const Planning *)study;
    if (diagnostics_error_count(planning->faults)) {
        diagnostics_append(record->messages, planning->faults);
        return CONCLUSION_FAILED;
    }
    if (!planning->comparison) {
        study_record_subject(record, &planning->subject);
        return CONCLUSION_INTERRUPTED;
    }
    const Conclusion conclusion = planning->comparison->kind->record(planning->comparison, record);
    if (conclusion == CONCLUSION_FAILED)
        return conclusion;
    json_t *summary = json_loads(record->summary, 0, NULL);
    const bool feasible = summarise(planning, summary);
    summary_keep(record, summary);
    if (conclusion == CONCLUSION_INTERRUPTED)
        return conclusion;
    return feasible                                 ? CONCLUSION_DONE
           : record_deadlocked(&record->designs[1]) ? CONCLUSION_DEADLOCKED
                                                    : CONCLUSION_INFEASIBLE;
}

static void release(Study *study)
{
    Planning *planning = (Planning *)study;
    if (planning->comparison)
        planning->comparison->kind->free(planning->comparison);
    if (planning->stage && *planning->stage)
        (*planning->stage)->end(&planning->search);
    for (int i = 0; i < planning->hands; i++)
        player_free(planning->search.players[i]);
    diary_free(planning->diary);
    json_decref(planning->table);
    g_array_unref(planning->search.best);
    design_free(planning->design);
    model_free(planning->model);
    design_free((Design *)planning->problem.design);
    diagnostics_free(planning->faults);
    arena_free(planning->arena);
}

static const StudyKind PLANNING = {"plan", iterate, progress, record_planning, release};

/* A precision that cannot be read should be refused before the search, and not after it. */
static bool is_precision(const Design *design, Workers *workers, const char *precision,
                         Diagnostics *diagnostics)
{
    Experiment *experiment =
        experiment_new(workers, &design, 1, (ExperimentPlan){.precision = precision}, diagnostics);
    const bool read = experiment;
    if (read)
        experiment_free(experiment);
    return read;
}

Study *planning_new(StudySubject subject, Workers *workers, PlanningRequest request, bool *misused,
                    Diagnostics *diagnostics)
{
    Arena *arena = arena_new();
    Planning *planning = ARENA_NEW(arena, Planning, 1);
    *planning = (Planning){.study = {&PLANNING},
                           .arena = arena,
                           .subject = subject,
                           .workers = workers,
                           .hands = workers_thread_count(workers),
                           .precision = request.precision ? arena_text(arena, request.precision) : NULL};
    PlanProblem *problem = &planning->problem;
    *misused = !is_precision(subject.design, workers, request.precision, diagnostics);
    if (*misused || !plan_problem_read(problem, arena, subject.design, request, misused, diagnostics)) {
        arena_free(arena);
        return NULL;
    }
    planning->faults = diagnostics_new();
    planning->search = (PlanSearch){.problem = problem,
                                    .players = ARENA_NEW(arena, Player *, planning->hands),
                                    .best = plan_rows_apart(problem->design->spec.plan),
                                    .budget = request.budget};
    problem->workers = workers;
    planning->diary = diary_new(problem);
    return &planning->study;
}
