/* The share of the budget that is kept for the end, and the confirmation: the start and the answer on the
 * replications that `run` would make, which the search has not seen. */
#include "optimize/search/descent_state.h"

#include <limits.h>

/* Of one design. A limit needs more, since it is judged by its level and not by a difference. */
static int wanted_replications(const Descent *descent)
{
    const SearchState *search = &descent->search;
    const int usual = MAX(descent->subject.design->replications, LEAST_CONFIRMATION);
    for (int i = 1; i <= goal_limit_count(&search->goal); i++)
        if (!limit_is_certain(&search->goal.aims[i]))
            return MAX(usual, search->effort);
    return usual;
}

void descent_allow(Descent *descent, bool checking)
{
    const int budget = descent->plan.budget, axes = descent->search.lattice.count;
    if (!budget)
        return;
    const int each = MIN(MAX(budget / 16, budget >= 8 ? 2 : 1), wanted_replications(descent));
    const int confirmation = budget >= 2 * LEAST_CONFIRMATION ? 2 * each : each;
    const int check = !checking && budget / 20 >= axes ? 3 * axes : 0;
    descent->search.archive->allowance = budget - confirmation - check;
}

int descent_spent(const Descent *descent)
{
    int spent = descent->search.archive->spent;
    for (int i = 0; descent->confirmation && i < descent->design_count; i++) {
        const Sample *sample = experiment_sample(descent->confirmation, i);
        spent += sample->count + sample->failed;
    }
    return spent;
}

void descent_drop_confirmation(Descent *descent)
{
    if (descent->confirmation)
        descent->search.archive->spent = descent_spent(descent);
    experiment_free(descent->confirmation);
    descent->confirmation = NULL;
    while (descent->design_count)
        design_free(descent->designs[--descent->design_count]);
}

static int left_of_budget(const Descent *descent)
{
    return descent->plan.budget ? descent->plan.budget - descent_spent(descent) : INT_MAX;
}

static bool has_moved(const Descent *descent)
{
    const SearchState *search = &descent->search;
    return !search->lattice.on_start || search->incumbent != search->archive->candidates->pdata[0];
}

DescentStage descent_confirm(Descent *descent)
{
    const SearchState *search = &descent->search;
    const Design *origin = descent->subject.design;
    const int left = left_of_budget(descent);
    const CandidateDesign *start = search->archive->candidates->pdata[0];
    Diagnostics *ignored = diagnostics_new();
    if (has_moved(descent) && left >= 4 && !start->failed && !descent->start_fails)
        descent->designs[descent->design_count++] =
            archive_bind_values(search->archive, origin->parameters, ignored);
    descent->designs[descent->design_count++] =
        archive_bind(search->archive, search->incumbent->levels, ignored);
    /* The answer may settle more slowly than the start did, so it gets a pilot of its own. */
    for (int i = 0; i < descent->design_count; i++)
        if (descent->designs[i])
            descent->designs[i]->warmup_auto = origin->warmup_auto;
    const ExperimentPlan plan = {.replications =
                                     MIN(wanted_replications(descent), left / descent->design_count),
                                 .precision = descent->plan.precision,
                                 .paired = descent->design_count == 2};
    if (plan.replications > 0 && descent->designs[0] && descent->designs[descent->design_count - 1])
        descent->confirmation = experiment_new(search->archive->workers, (const Design **)descent->designs,
                                               descent->design_count, plan, ignored);
    diagnostics_free(ignored);
    return descent->confirmation ? STAGE_JUDGE : STAGE_DONE;
}

const Sample *descent_confirmed_best(const Descent *descent)
{
    if (!descent->confirmation)
        return NULL;
    const Sample *sample =
        experiment_sample(descent->confirmation, descent->reverted ? 0 : descent->design_count - 1);
    return sample->count || sample->failed ? sample : NULL;
}

const Sample *descent_confirmed_start(const Descent *descent)
{
    const bool confirmed =
        descent_confirmed_best(descent) && (descent->design_count == 2 || !has_moved(descent));
    return confirmed ? experiment_sample(descent->confirmation, 0) : NULL;
}

static bool breaks_a_limit(const SearchState *search, const Sample *sample)
{
    for (int i = 1; i <= goal_limit_count(&search->goal); i++) {
        const Limit *limit = &search->goal.aims[i];
        if (limit_excess(limit, limit_estimate(limit, sample).mean) > 0)
            return true;
    }
    return false;
}

/* Tells the search what the fresh seeds showed and its own did not. False if they showed nothing new. */
static bool learn_from(SearchState *search, const Sample *sample)
{
    CandidateDesign *incumbent = search->incumbent;
    if (incumbent->failed || incumbent->deadlocked)
        return false;
    const bool random = search->deterministic && limit_estimate(&search->goal.aims[0], sample).half_width > 0;
    const bool beyond = breaks_a_limit(search, sample) && search_standing(search, incumbent).excess == 0;
    const bool overloaded = !incumbent->overloaded && study_is_overloaded(sample);
    incumbent->load_judged |= overloaded;
    incumbent->overloaded |= overloaded;
    search->judges_load |= overloaded;
    incumbent->failed = sample->failed;
    incumbent->deadlocked = MIN(sample->deadlocked, 1);
    search->caution += beyond;
    if (search->deterministic && (random || beyond)) {
        search->deterministic = false;
        search->effort = 2;
    }
    return incumbent->failed || incumbent->deadlocked || random || beyond || overloaded;
}

/* On a small budget the search can be misled. Then it is better to advise no change. */
static void revert_if_worse(Descent *descent)
{
    SearchState *search = &descent->search;
    CandidateDesign *start = search->archive->candidates->pdata[0];
    const Sample *sample = experiment_sample(descent->confirmation, 0);
    if (descent->design_count < 2 || !search->lattice.on_start || sample->deadlocked || start->deadlocked ||
        breaks_a_limit(search, sample) || study_is_overloaded(sample) ||
        (goal_limit_count(&search->goal) && search_standing(search, start).excess > 0))
        return;
    const Limit *aim = &search->goal.aims[0];
    const Sample *best = descent_confirmed_best(descent);
    const Estimate change = limit_change(aim, experiment_pairing(descent->confirmation), sample, best);
    descent->reverted = best->failed || best->deadlocked || aim->sign * change.mean > change.half_width;
    if (descent->reverted)
        descent_take(descent, start, "on fresh seeds the start was better");
}

DescentStage descent_judge(Descent *descent)
{
    SearchState *search = &descent->search;
    if (experiment_iterate(descent->confirmation) || !experiment_complete(descent->confirmation))
        return STAGE_JUDGE;
    if (descent->design_count == 2 && experiment_sample(descent->confirmation, 0)->failed) {
        descent->start_fails = true;
        descent_drop_confirmation(descent);
        return STAGE_CONFIRM;
    }
    const bool may_go_on = !descent->plan.classic && ++descent->attempts < MOST_CONFIRMATIONS &&
                           left_of_budget(descent) / 4 >= wanted_replications(descent) + search->effort;
    if (!may_go_on || !learn_from(search, descent_confirmed_best(descent))) {
        revert_if_worse(descent);
        return STAGE_DONE;
    }
    descent_drop_confirmation(descent);
    descent_allow(descent, false);
    g_clear_pointer(&descent->loop, loop_free);
    return STAGE_SEARCH;
}
