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

/* One step along an axis, and the mean of each aim there: as measured, or else as forecast. */
typedef struct {
    int axis;
    const int *levels;
    double *means;
} ForcedStep;

/* The step `b` is made as often as a limit on the parameters needs, and the steps are taken to add up. Where
 * once is not enough, a leap may find the rest instead. */
static void add_pair(const SearchState *search, GArray *offers, const ForcedStep *a, const ForcedStep *b,
                     const double *home)
{
    g_autofree int *levels = g_memdup2(a->levels, (size_t)search->lattice.count * sizeof(int));
    const double here = search->incumbent->levels[b->axis], distance = b->levels[b->axis] - here;
    int times = 0;
    while (times == 0 || (times < MOST_TRADED && search_rules_out(search, levels)))
        levels[b->axis] = axis_clamp(&search->lattice.axes[b->axis], here + ++times * distance);
    if (times > 1 && times < MOST_TRADED) {
        forecast_learn(search->forecast, search->incumbent);
        forecast_move(search->forecast, a->axis, a->levels[a->axis]);
        forecast_move(search->forecast, b->axis, b->levels[b->axis]);
        offer_plan(search, offers, AIM_LIMITS, a->axis, -INDIFFERENCE);
    }
    double *sum = g_newa(double, (size_t)search->goal.count);
    for (int i = 0; i < search->goal.count; i++)
        sum[i] = a->means[i] + times * (b->means[i] - home[i]);
    const double promise = search_promise(search, sum);
    const double least = goal_limit_count(&search->goal) ? -2 * UNKNOWN_GAIN : -INDIFFERENCE;
    if ((b < a || times > 1) && (search->deterministic || promise > least))
        offer_add(search, offers, levels, promise);
}

/* A forced step is made up for by another step, or by a leap that is planned on the step's own delays. */
void propose_trades(SearchState *search, GArray *offers)
{
    if (search->incumbent->failed || 2 * search->lattice.count > MOST_OFFERS)
        return;
    const size_t aims = (size_t)search->goal.count;
    g_autofree double *home = g_new(double, (MOST_OFFERS + 1) * aims);
    search_means(search, search->incumbent, home);
    ForcedStep steps[MOST_OFFERS], *end = steps;
    for (int i = 0; i < 2 * search->lattice.count; i++) {
        const Axis *axis = &search->lattice.axes[i / 2];
        const int here = search->incumbent->levels[i / 2],
                  pace = search->rugged[i / 2] ? 1 : axis_pace(axis, here);
        const CandidateDesign *step = search_neighbour(search, i / 2, here + (i % 2 ? pace : -pace));
        if (axis->choices || !step || step->failed)
            continue;
        forecast_learn(search->forecast, step->count && !step->deadlocked ? step : search->incumbent);
        forecast_move(search->forecast, i / 2, step->levels[i / 2]);
        double *means =
            memcpy(&home[(size_t)(i + 1) * aims], forecast_means(search->forecast, 1), aims * sizeof *home);
        if (step->count)
            search_means(search, step, means);
        *end++ = (ForcedStep){i / 2, step->levels, means};
        if (!search->rugged[i / 2])
            offer_plan(search, offers, AIM_LIMITS, i / 2, -UNKNOWN_GAIN);
    }
    for (const ForcedStep *a = steps; a < end; a++)
        for (const ForcedStep *b = steps; b < end; b++)
            if (a->axis != b->axis)
                add_pair(search, offers, a, b, home);
    offers_rank(offers, search->deterministic ? MOST_OFFERS : MOST_OFFERS / 2);
}
