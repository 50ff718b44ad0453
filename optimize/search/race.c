#include "optimize/search/race.h"

#include "optimize/space/rounds.h"

static double paired_error(const SearchState *search, const CandidateDesign *candidate, int aim, bool wary)
{
    const Moments moments = search_difference(search, candidate, aim);
    return rounds_error(moments, wary || moments.count <= 1 ? search_variance(search, aim) : 0);
}

static double level_error(const SearchState *search, int aim)
{
    return sqrt(search_variance(search, aim) / search->effort);
}

/* The standard error of the candidate's excess: of its change from the incumbent's, or else of its level. */
static double excess_error(const SearchState *search, const CandidateDesign *candidate, bool of_change)
{
    double *means = g_newa(double, (size_t)search->goal.count);
    search_means(search, candidate, means);
    double error = 0;
    for (int i = 1; i <= goal_limit_count(&search->goal); i++) {
        const Limit *limit = &search->goal.aims[i];
        const double paired = paired_error(search, candidate, i, true), level = level_error(search, i);
        const double own = (of_change ? paired : hypot(paired, level)) / limit_scale(limit);
        const double worst =
            fmax(limit_excess(limit, means[i]),
                 limit_excess(limit, search_moments(search, search->incumbent, i, INT_MAX).mean));
        if (worst + (search->caution * level) / limit_scale(limit) + own > 0)
            error = hypot(error, own);
    }
    return error;
}

/* Failures and deadlocks count before any figure. Positive if the candidate has fewer than the other. */
static int soundness_lead(const CandidateDesign *candidate, const CandidateDesign *other)
{
    if (candidate->failed || other->failed)
        return candidate->failed ? -1 : 1;
    return other->deadlocked - candidate->deadlocked;
}

Advantage race_advantage(const SearchState *search, const CandidateDesign *candidate)
{
    const int lead = soundness_lead(candidate, search->incumbent);
    if (lead != 0)
        return (Advantage){lead, 0, lead};
    const Standing from = search_standing(search, search->incumbent), to = search_standing(search, candidate);
    const double scale = search_scale(search), errors = rounds_bound_errors(candidate->count, search->effort);
    double doubt = paired_error(search, candidate, 0, true) / scale;
    Advantage advantage = {.gain = standing_gain(from, to, scale),
                           .error = paired_error(search, candidate, 0, false) / scale};
    if (from.excess > 0 && from.excess != to.excess)
        doubt = advantage.error = excess_error(search, candidate, true) / from.excess;
    advantage.upper_bound = advantage.gain + errors * doubt;
    if (from.excess == 0 && to.excess > 0) {
        const double room = errors * excess_error(search, candidate, false) - to.excess;
        advantage.upper_bound = room < 0 ? room : (from.objective - to.objective) / scale + errors * doubt;
    }
    return advantage;
}

bool race_leads(const SearchState *search, const CandidateDesign *candidate, const CandidateDesign *other)
{
    const int lead = soundness_lead(candidate, other);
    return lead ? lead > 0
                : standing_beats(search_standing(search, candidate), search_standing(search, other));
}

/* A design that is as good and cheaper is a gain too. */
static bool is_ahead(const SearchState *search, const CandidateDesign *candidate, Advantage advantage,
                     RaceRules rules)
{
    return race_leads(search, candidate, search->incumbent) &&
           (advantage.gain >= rules.worth || advantage.gain == 0 || search->deterministic ||
            search_variance(search, 0) < FORMULA_EPSILON * pow(search_scale(search), 2));
}

static bool stays_in(const SearchState *search, const CandidateDesign *candidate, RaceRules rules)
{
    if (candidate->failed || candidate->count >= search->effort)
        return false;
    if (candidate->count == 0)
        return true;
    if (soundness_lead(candidate, search->incumbent) < 0)
        return false;
    const Advantage advantage = race_advantage(search, candidate);
    return candidate->count < rules.least || is_ahead(search, candidate, advantage, rules) ||
           advantage.upper_bound > INDIFFERENCE;
}

static bool wins(const SearchState *search, const CandidateDesign *candidate, RaceRules rules)
{
    if (candidate->count < search->effort || candidate->failed)
        return false;
    const Advantage advantage = race_advantage(search, candidate);
    const bool restores = search_standing(search, search->incumbent).excess > 0 &&
                          search_standing(search, candidate).excess == 0 &&
                          race_leads(search, candidate, search->incumbent);
    return restores ||
           (is_ahead(search, candidate, advantage, rules) &&
            (rules.proof == 0 || advantage.gain >= (rules.proof - FORMULA_EPSILON) * advantage.error));
}

bool race_is_open(const SearchState *search, const CandidateDesign *candidate, RaceRules rules)
{
    return candidate != search->incumbent &&
           (stays_in(search, candidate, rules) || wins(search, candidate, rules));
}

CandidateDesign *race_run(const SearchState *search, const GPtrArray *entrants, RaceRules rules)
{
    const int load_replications = search->deterministic ? 1 : CLAMP(search->effort / 2, 2, THOROUGH_EFFORT);
    for (guint i = 0; search->judges_load && i < entrants->len; i++)
        archive_judge_load(search->archive, entrants->pdata[i], load_replications);
    g_autoptr(GPtrArray) field = g_ptr_array_new();
    Rounds rounds = rounds_begin(search->archive, rules.least, search->effort);
    do {
        g_ptr_array_set_size(field, 0);
        for (guint i = 0; i < entrants->len; i++)
            if (stays_in(search, entrants->pdata[i], rules))
                g_ptr_array_add(field, entrants->pdata[i]);
    } while (rounds_play(&rounds, field));
    CandidateDesign *winner = NULL;
    for (guint i = 0; i < entrants->len; i++)
        if (wins(search, entrants->pdata[i], rules) &&
            (!winner || race_leads(search, entrants->pdata[i], winner)))
            winner = entrants->pdata[i];
    return winner;
}

bool race_near_limit(const SearchState *search)
{
    for (int i = 1; i <= goal_limit_count(&search->goal); i++) {
        const double mean = search_moments(search, search->incumbent, i, INT_MAX).mean;
        if (!limit_is_certain(&search->goal.aims[i]) &&
            fabs(mean - search->goal.aims[i].bound) < 3 * level_error(search, i))
            return true;
    }
    return false;
}
