/* Candidates near the incumbent, for what the forecast cannot see. */
#include "optimize/search/proposers.h"

/* The most that a step may gain: what the forecast says if it errs either way, and more where it is blind.
 * The forecast stands at the incumbent. */
static double promise_of(const SearchState *search, int axis, int level)
{
    Forecast *forecast = search->forecast;
    if (search->incumbent->failed || search->incumbent->deadlocked)
        return UNKNOWN_GAIN;
    if (!forecast_move(forecast, axis, level))
        return -1;
    const double promise = fmax(search_promise(search, forecast_means(forecast, 1 / FORECAST_DOUBT)),
                                search_promise(search, forecast_means(forecast, FORECAST_DOUBT)));
    forecast_move(forecast, axis, search->incumbent->levels[axis]);
    const double blindness = forecast_links(forecast, axis) ? forecast_blindness(forecast) : 1;
    return promise + blindness * blindness * UNKNOWN_GAIN;
}

static void add_step(const SearchState *search, GArray *offers, int axis, double level, double discount)
{
    const CandidateDesign *step = search_neighbour(search, axis, level);
    const double promise = step ? promise_of(search, axis, step->levels[axis]) : 0;
    if (step && (promise > INDIFFERENCE || search_is_thorough(search)))
        offer_add(search, offers, step->levels, promise > 0 ? discount * promise : promise);
}

void propose_onward(SearchState *search, GArray *offers)
{
    g_autofree int *levels = search_levels(search);
    for (int i = 0; i < search->lattice.count; i++) {
        const Axis *axis = &search->lattice.axes[i];
        const double distance = axis->choices ? 0 : levels[i] - search->previous->levels[i];
        levels[i] = axis_clamp(axis, levels[i] + (axis_is_wide(axis) ? 2 : 1) * distance);
    }
    offer_add(search, offers, levels, 0);
}

/* A count or a duration has one dip, so its steps are at most a share of its value. A rugged axis is tried at
 * every level if it has few, and otherwise at distances from half of its range down to one level. */
void propose_steps(SearchState *search, GArray *offers)
{
    forecast_learn(search->forecast, search->incumbent);
    for (int i = 0; i < search->lattice.count; i++) {
        const Axis *axis = &search->lattice.axes[i];
        const int here = search->incumbent->levels[i];
        if (axis->choices || (!axis_is_wide(axis) && (search->rugged[i] || search->deterministic))) {
            for (int level = 0; level <= axis->top; level++)
                add_step(search, offers, i, level, 1 - 0.01 * abs(level - here));
            continue;
        }
        const double value =
            forecast_links(search->forecast, i) ? fabs(axis_value(axis, here)) / axis->step : INFINITY;
        const double reach = fmax(1, fmin(value / 3, axis->top / (search->rugged[i] ? 2.0 : 4.0)));
        double discount = 1;
        for (int distance = axis_is_wide(axis) ? (int)reach : 1; distance;
             distance = distance > 2 ? (distance + 1) / 2 : distance - 1) {
            add_step(search, offers, i, here + distance, discount);
            add_step(search, offers, i, here - distance, discount);
            discount *= SHORTER_STEP;
        }
    }
    offers_rank(offers, search_breadth(search));
}

void propose_checks(SearchState *search, GArray *offers)
{
    forecast_learn(search->forecast, search->incumbent);
    for (int i = 0; i < search->lattice.count; i++) {
        const Axis *axis = &search->lattice.axes[i];
        const int here = search->incumbent->levels[i];
        for (int level = axis->choices ? 0 : here - 1; level <= (axis->choices ? axis->top : here + 1);
             level++) {
            Offer offer = {0, search_neighbour(search, i, level)};
            if (!offer.candidate || search_rules_out(search, offer.candidate->levels))
                continue;
            offer.promise = offer.candidate->count ? race_advantage(search, offer.candidate).upper_bound
                                                   : promise_of(search, i, offer.candidate->levels[i]);
            g_array_append_val(offers, offer);
        }
    }
}
