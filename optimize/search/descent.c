#include "optimize/experiment/precision.h"
#include "optimize/search/descent_state.h"

/* The earlier of two proposers that have paid alike goes first. */
static const Proposer PROPOSERS[] = {
    {PROPOSER_TRUSTED, propose_leaps, NULL},
    {PROPOSER_PLAIN, propose_onward, "going on the same way"},
    {PROPOSER_PLAIN, propose_rescue, "a trial farther off"},
    {PROPOSER_PLAIN, propose_bundles, "changing all that one operation needs"},
    {PROPOSER_ENDLESS, propose_clashes, "a plan with fewer clashes"},
    {PROPOSER_PLAIN, propose_steps, "a paired trial"},
    {PROPOSER_PLAIN, propose_trades, "trading one thing for another"},
    {PROPOSER_PLAIN, propose_detour, "saving on one and retuning the rest"},
    {PROPOSER_LAST_RESORT, propose_restart, "a new start from a random change"},
};

static DescentStage descent_open(Descent *descent)
{
    Archive *archive = descent->search.archive;
    descent_allow(descent, false);
    if (descent->subject.design->warmup_auto)
        archive->trial.warmup = experiment_search_warmup(archive->workers, descent->subject.design);
    archive_replicate(archive, &descent->search.incumbent, 1, 1);
    return descent->plan.classic ? STAGE_CLASSIC : STAGE_SEARCH;
}

static DescentStage descent_search(Descent *descent)
{
    if (!descent->loop)
        descent->loop = loop_new(&descent->search, PROPOSERS, G_N_ELEMENTS(PROPOSERS));
    const Turn turn = loop_turn(descent->loop);
    if (turn.winner)
        descent_take(descent, turn.winner, reason_for_step(&descent->search, turn.winner, turn.trial));
    descent->stopped = turn.stopped;
    return turn.stopped ? STAGE_CHECK : STAGE_SEARCH;
}

/* It first has a bare look at each step, so that what is left for better intervals is shared among all. */
static DescentStage descent_check(Descent *descent)
{
    SearchState *search = &descent->search;
    descent_allow(descent, true);
    g_autoptr(GArray) offers = g_array_new(false, false, sizeof(Offer));
    propose_checks(search, offers);
    offers_rank(offers, MAX(search_breadth(search), (guint)search_spare(search) / THOROUGH_EFFORT));
    g_autoptr(GPtrArray) entrants = g_ptr_array_new();
    for (guint i = 0; i < offers->len; i++)
        g_ptr_array_add(entrants, g_array_index(offers, Offer, i).candidate);
    for (int least = 2; least <= THOROUGH_EFFORT; least *= 2) {
        CandidateDesign *winner = race_run(search, entrants, (RaceRules){least, 0.5, LEAST_GAIN / 4});
        if (winner && !descent->plan.classic) {
            descent_take(descent, winner, reason_for_step(search, winner, "a paired trial"));
            descent_allow(descent, false);
            return STAGE_SEARCH;
        }
    }
    return STAGE_CONFIRM;
}

static DescentStage (*const STAGES[])(Descent *) = {
    [STAGE_OPEN] = descent_open,   [STAGE_CLASSIC] = descent_classic, [STAGE_SEARCH] = descent_search,
    [STAGE_CHECK] = descent_check, [STAGE_CONFIRM] = descent_confirm, [STAGE_JUDGE] = descent_judge};

static bool iterate(Study *study)
{
    Descent *descent = (Descent *)study;
    Workers *workers = descent->search.archive->workers;
    if (descent->stage == STAGE_DONE || (workers_stopped(workers) && descent->stage != STAGE_JUDGE))
        return false;
    const DescentStage next = STAGES[descent->stage](descent);
    if (workers_stopped(workers) && next != STAGE_DONE)
        return false;
    descent->stage = next;
    return next != STAGE_DONE;
}

static double progress(const Study *study)
{
    const Descent *descent = (const Descent *)study;
    if (descent->stage == STAGE_DONE)
        return 1;
    return descent->plan.budget ? fmin(1, (double)descent_spent(descent) / descent->plan.budget) : -1;
}

static void release(Study *study)
{
    Descent *descent = (Descent *)study;
    descent_drop_confirmation(descent);
    g_clear_pointer(&descent->loop, loop_free);
    search_clear(&descent->search);
    g_free(descent);
}

static const StudyKind DESCENT = {"optimize", iterate, progress, descent_record, release};

static bool plan_is_sound(DescentPlan plan, const Design *design, Diagnostics *diagnostics)
{
    const int errors = diagnostics_error_count(diagnostics);
    Precision precision;
    if (plan.budget < 0)
        diagnose_error(diagnostics, NOWHERE, "--budget: give a number of replications, 1 or more");
    if (plan.classic && !(plan.step >= 0.01 && isfinite(plan.step)))
        diagnose_error(diagnostics, NOWHERE, "--step: give a number of steps, 0.01 or more");
    if (plan.precision && plan.budget)
        diagnose_error(diagnostics, NOWHERE,
                       "give --precision or --budget, not both: a precision takes as many replications as it "
                       "needs");
    else if (plan.precision)
        precision_parse(design->model, plan.precision, &precision, diagnostics);
    return diagnostics_error_count(diagnostics) == errors;
}

Study *descent_new(StudySubject subject, Workers *workers, DescentPlan plan, bool *misused,
                   Diagnostics *diagnostics)
{
    Descent *descent = g_new(Descent, 1);
    *descent = (Descent){.study = {&DESCENT}, .subject = subject, .plan = plan};
    SearchState *search = &descent->search;
    search->arena = arena_new();
    search->lattice = lattice_of(search->arena, subject.design);
    *misused = !goal_read(&search->goal, search->arena, &search->lattice, plan.goal_text, diagnostics) ||
               !plan_is_sound(plan, subject.design, diagnostics);
    if (*misused || !goal_is_sensible(&search->goal, &search->lattice, diagnostics)) {
        release(&descent->study);
        return NULL;
    }
    descent->plan.goal_text = (GoalText){0};
    descent->plan.precision = plan.precision ? arena_text(search->arena, plan.precision) : NULL;
    descent->carry = ARENA_NEW(search->arena, double, search->lattice.count);
    search->has_budget = plan.budget > 0;
    search_begin(search, workers);
    return &descent->study;
}

void descent_take(Descent *descent, CandidateDesign *to, const char *because)
{
    SearchState *search = &descent->search;
    const StepAccount account = {
        .change = lattice_change(&search->lattice, search->arena, search->incumbent->levels, to->levels),
        .because = because,
        .objective = search_moments(search, to, 0, to->count).mean,
        .replications = descent_spent(descent)};
    *ARENA_PUSH(search->arena, Step, descent->steps, descent->step_count) = (Step){account, to};
    search_accept(search, to);
}

bool descent_has_passed(const Descent *descent, const CandidateDesign *candidate)
{
    bool passed = candidate == descent->search.archive->candidates->pdata[0];
    for (int i = 0; i < descent->step_count; i++)
        passed |= descent->steps[i].to == candidate;
    return passed;
}

int descent_step_count(const Study *study)
{
    return study->kind == &DESCENT ? ((const Descent *)study)->step_count : 0;
}

StepAccount descent_step(const Study *study, int index)
{
    return index >= 0 && index < descent_step_count(study) ? ((const Descent *)study)->steps[index].account
                                                           : (StepAccount){0};
}
