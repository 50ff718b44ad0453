/* The textbook rule: each parameter moves in proportion to the cost-weighted delay that is blamed on the
 * element that it relieves, until the delay is within the permissible or a step no longer pays. */
#include "optimize/search/descent_state.h"

typedef struct {
    Culprit culprit;
    int direction;
} Pull;

static Pull pull_of(const SearchState *search, int axis)
{
    Pull pull = {0};
    for (int direction = -1; direction <= 1; direction += 2) {
        const int level =
            axis_clamp(&search->lattice.axes[axis], search->incumbent->levels[axis] + direction);
        const Culprit culprit = forecast_culprit(search->forecast, axis, level, true);
        if (culprit.share > pull.culprit.share)
            pull = (Pull){culprit, direction};
    }
    return pull;
}

/* The parameter with the strongest pull moves by the plan's step, and parts of a step are carried over. NULL
 * if nothing pulls. */
static CandidateDesign *next_point(Descent *descent, Culprit *worst)
{
    const SearchState *search = &descent->search;
    const int count = search->lattice.count;
    Pull *pulls = g_new(Pull, (size_t)count);
    forecast_learn(search->forecast, search->incumbent);
    *worst = (Culprit){0};
    for (int i = 0; i < count; i++) {
        pulls[i] = pull_of(search, i);
        if (pulls[i].culprit.share > worst->share)
            *worst = pulls[i].culprit;
    }
    g_autofree int *levels = search_levels(search);
    for (bool moved = false; worst->element && !moved;)
        for (int i = 0; i < count; i++) {
            descent->carry[i] +=
                descent->plan.step * pulls[i].direction * pulls[i].culprit.share / worst->share;
            const double whole = round(descent->carry[i] * (1 - FORMULA_EPSILON));
            descent->carry[i] -= whole;
            levels[i] = axis_clamp(&search->lattice.axes[i], levels[i] + whole);
            moved |= levels[i] != search->incumbent->levels[i];
        }
    g_free(pulls);
    return worst->element ? archive_candidate(search->archive, levels) : NULL;
}

/* NULL if it took a step; otherwise why it stops. */
static const char *take_step(Descent *descent)
{
    SearchState *search = &descent->search;
    archive_replicate(search->archive, &search->incumbent, 1, search->effort);
    if (search->incumbent->failed || search->incumbent->count < search->effort)
        return search->incumbent->failed ? "the start cannot be run" : "the budget was spent";
    const Standing from = search_standing(search, search->incumbent);
    const bool after_price = search->goal.aims[0].figure == figure_of(SCOPE_MODEL, 0, 0, METRIC_PRICE);
    if (after_price && from.excess == 0 && !search->incumbent->deadlocked)
        return "the delay was within the permissible";
    Culprit worst;
    CandidateDesign *next = next_point(descent, &worst);
    if (!next || descent_has_passed(descent, next))
        return "no parameter could relieve what causes the delay";
    archive_replicate(search->archive, &next, 1, search->effort);
    if (next->failed || next->count < search->effort)
        return next->failed ? "the next step cannot be run" : "the budget was spent";
    const Standing to = search_standing(search, next);
    const bool pressed = search->incumbent->deadlocked || (after_price && from.excess > 0);
    if (next->deadlocked > search->incumbent->deadlocked || !(pressed || standing_beats(to, from)))
        return "the next step did not help";
    descent_take(descent, next, reason_of_culprit(search->arena, worst));
    return NULL;
}

DescentStage descent_classic(Descent *descent)
{
    SearchState *search = &descent->search;
    if (descent->step_count == 0)
        search->effort = CLAMP(archive_left(search->archive) / 10, 1, descent->subject.design->replications);
    descent->stopped = take_step(descent);
    return descent->stopped ? STAGE_CHECK : STAGE_CLASSIC;
}
