/* A leap changes many parameters at once. It is planned on the forecast alone, and costs no replication until
 * it is raced. */
#include "optimize/search/proposers.h"

typedef enum {
    AIM_OBJECTIVE, /* limits aside */
    AIM_LIMITS,    /* the most excess removed for what it costs */
    AIM_BOTH,
} PlanAim;

static Standing forecast_standing(const SearchState *search)
{
    return search_standing_of(search, forecast_means(search->forecast, 1), search->incumbent);
}

static double worth_of(PlanAim aim, Standing from, Standing to, double scale)
{
    const double saving = (from.objective - to.objective) / scale;
    if (aim == AIM_LIMITS)
        return from.excess - to.excess > 1e-9 ? (from.excess - to.excess) / fmax(-saving, 1e-6) : 0;
    return aim == AIM_OBJECTIVE || to.excess <= from.excess + 1e-12 ? saving : 0;
}

/* Moves the forecast by the best shifts first, for one aim after another. It leaves the axis `held` alone. */
static void plan(const SearchState *search, PlanAim aim, int held)
{
    const double scale = search_scale(search);
    double enough = INFINITY;
    for (int pass = 0; pass < MOST_PASSES && enough > 1e-7; pass++) {
        double most = 0;
        for (int i = 0; i < 2 * search->lattice.count; i++) {
            const Axis *axis = &search->lattice.axes[i / 2];
            const int here = forecast_levels(search->forecast)[i / 2];
            const int level = axis_clamp(axis, here + (i % 2 ? 1.0 : -1.0) * axis_pace(axis, here));
            const Standing from = forecast_standing(search);
            if (i / 2 == held || !forecast_links(search->forecast, i / 2) ||
                !forecast_move(search->forecast, i / 2, level))
                continue;
            const double worth = worth_of(aim, from, forecast_standing(search), scale);
            if (!(worth >= enough))
                forecast_move(search->forecast, i / 2, here);
            most = fmax(most, worth);
        }
        enough = NEARLY_BEST * most;
    }
}

/* Plans for each aim from `first` on, and offers the end if the forecast says that it gains `least`. */
static void offer_plan(const SearchState *search, GArray *offers, PlanAim first, int held, double least)
{
    for (PlanAim aim = first; aim <= AIM_BOTH; aim++)
        plan(search, aim, held);
    const double promise = search_promise(search, forecast_means(search->forecast, 1));
    if (promise >= least)
        offer_add(search, offers, forecast_levels(search->forecast), promise);
}

/* With limits there are two plans: one built up from the design that ignores them, and one from here. */
void propose_leaps(SearchState *search, GArray *offers)
{
    const PlanAim last = goal_limit_count(&search->goal) ? AIM_LIMITS : AIM_OBJECTIVE;
    for (PlanAim first = AIM_OBJECTIVE; first <= last && search->incumbent->count; first++) {
        forecast_learn(search->forecast, search->incumbent);
        offer_plan(search, offers, first, search->held, LEAST_GAIN);
    }
}

/* A forced step is made up for by a leap, which is planned on the step's own delays if it has been run. Or it
 * is made up for by another step, as often as a limit needs. They are taken to add up, as measured or else as
 * forecast. */
void propose_trades(SearchState *search, GArray *offers)
{
    const int count = 2 * search->lattice.count, aims = search->goal.count;
    if (search->incumbent->failed || count > MOST_OFFERS)
        return;
    const CandidateDesign *steps[MOST_OFFERS];
    double means[MOST_OFFERS][aims], home[aims], sum[aims];
    search_means(search, search->incumbent, home);
    const double least = goal_limit_count(&search->goal) ? -2 * UNKNOWN_GAIN : -INDIFFERENCE;
    for (int a = 0; a < count; a++) {
        const Axis *axis = &search->lattice.axes[a / 2];
        const int here = search->incumbent->levels[a / 2],
                  pace = search->rugged[a / 2] ? 1 : axis_pace(axis, here);
        const CandidateDesign *step =
            axis->choices ? NULL : search_neighbour(search, a / 2, here + (a % 2 ? pace : -pace));
        if (!(steps[a] = step && !step->failed ? step : NULL))
            continue;
        forecast_learn(search->forecast, step->count && !step->deadlocked ? step : search->incumbent);
        forecast_move(search->forecast, a / 2, step->levels[a / 2]);
        memcpy(means[a], forecast_means(search->forecast, 1), sizeof home);
        if (step->count)
            search_means(search, step, means[a]);
        if (!search->rugged[a / 2])
            offer_plan(search, offers, AIM_LIMITS, a / 2, -UNKNOWN_GAIN);
    }
    for (int a = 0; a < count; a++)
        for (int b = 0; b < count && steps[a]; b++) {
            if (!steps[b] || a / 2 == b / 2)
                continue;
            g_autofree int *levels = g_memdup2(steps[a]->levels, (size_t)count / 2 * sizeof(int));
            const int distance = steps[b]->levels[b / 2] - search->incumbent->levels[b / 2];
            int times = 0;
            while (times == 0 || (times < MOST_TRADED && search_rules_out(search, levels)))
                levels[b / 2] = axis_clamp(&search->lattice.axes[b / 2],
                                           search->incumbent->levels[b / 2] + (double)++times * distance);
            for (int i = 0; i < aims; i++)
                sum[i] = means[a][i] + times * (means[b][i] - home[i]);
            const double promise = search_promise(search, sum);
            if ((b < a || times > 1) && (search->deterministic || promise > least))
                offer_add(search, offers, levels, promise);
        }
    offers_rank(offers, search->deterministic ? MOST_OFFERS : MOST_OFFERS / 2);
}
