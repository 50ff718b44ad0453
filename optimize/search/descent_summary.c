/* The lists in a descent's summary: its steps, the Pareto set, and the single steps from the answer. */
#include "optimize/search/descent_state.h"
#include "optimize/space/range.h"
#include "optimize/study/summary.h"

json_t *descent_parameters(const Descent *descent, const double *values)
{
    const Lattice *lattice = &descent->search.lattice;
    json_t *parameters = json_object();
    for (int i = 0; i < lattice->count; i++)
        json_object_set_new(parameters, lattice->axes[i].name,
                            summary_parameter(&lattice->origin->model->parameters[lattice->axes[i].index],
                                              values[lattice->axes[i].index]));
    return parameters;
}

json_t *descent_point(const Descent *descent, const int *levels)
{
    g_autofree double *values = lattice_parameters(&descent->search.lattice, levels);
    return descent_parameters(descent, values);
}

static json_t *design_of(GHashTable *designs, const CandidateDesign *candidate)
{
    const int *number = g_hash_table_lookup(designs, candidate);
    return number ? json_integer(*number) : json_null();
}

json_t *descent_steps(const Descent *descent, GHashTable *designs)
{
    json_t *steps = json_array();
    for (const Step *step = descent->steps; step < descent->steps + descent->step_count; step++)
        json_array_append_new(steps, json_pack("{s:o, s:o, s:o, s:s, s:s, s:o}", "parameters",
                                               descent_point(descent, step->to->levels), "objective",
                                               summary_number(step->account.objective), "replications",
                                               summary_number(step->account.replications), "because",
                                               step->account.because, "change", step->account.change,
                                               "design", design_of(designs, step->to)));
    return steps;
}

typedef struct {
    const CandidateDesign *candidate;
    double price, delay_cost, delay;
} ParetoPoint;

/* Designs have different numbers of replications. Each is corrected by how lucky its own were for the best
 * design, or a lucky few would seem to beat it. */
static double fair_mean(const SearchState *search, const CandidateDesign *candidate, Metric metric)
{
    const int column = archive_column(search->archive, figure_of(SCOPE_MODEL, 0, 0, metric));
    const double own = archive_mean(search->archive, candidate, column);
    const double all = archive_mean(search->archive, search->incumbent, column);
    const double same = archive_moments(search->archive, search->incumbent, column, candidate->count).mean;
    return own < same ? own * all / same : own + all - same;
}

static int by_price(const void *a, const void *b)
{
    const ParetoPoint *first = a, *second = b;
    if (first->price != second->price)
        return first->price < second->price ? -1 : 1;
    return (first->delay_cost > second->delay_cost) - (first->delay_cost < second->delay_cost);
}

json_t *descent_pareto(const Descent *descent, GHashTable *designs)
{
    const SearchState *search = &descent->search;
    const int price = archive_column(search->archive, figure_of(SCOPE_MODEL, 0, 0, METRIC_PRICE));
    g_autoptr(GArray) offers = g_array_new(false, false, sizeof(ParetoPoint));
    for (guint i = 0; i < search->archive->candidates->len; i++) {
        const CandidateDesign *candidate = search->archive->candidates->pdata[i];
        if (candidate->count == 0 || candidate->failed || candidate->deadlocked || candidate->overloaded)
            continue;
        const ParetoPoint offer = {
            candidate, study_step(archive_mean(search->archive, candidate, price), 0, 0),
            fair_mean(search, candidate, METRIC_DELAY_COST), fair_mean(search, candidate, METRIC_DELAY)};
        g_array_append_val(offers, offer);
    }
    g_array_sort(offers, by_price);
    json_t *pareto = json_array();
    double least = INFINITY;
    for (guint i = 0; i < offers->len; i++) {
        const ParetoPoint *offer = &g_array_index(offers, ParetoPoint, i);
        if (!(offer->delay_cost < least * (1 - FORMULA_EPSILON)))
            continue;
        least = offer->delay_cost;
        json_array_append_new(
            pareto, json_pack("{s:o, s:o, s:o, s:o, s:i, s:o}", "parameters",
                              descent_point(descent, offer->candidate->levels), "price",
                              summary_number(offer->price), "delay_cost", summary_number(offer->delay_cost),
                              "delay", summary_number(offer->delay), "replications", offer->candidate->count,
                              "design", design_of(designs, offer->candidate)));
    }
    return pareto;
}

static const char *verdict_on(const SearchState *search, const CandidateDesign *neighbour,
                              Estimate difference)
{
    if (neighbour->failed || neighbour->deadlocked)
        return neighbour->failed ? "fails" : "deadlocks";
    if (search_rules_out(search, neighbour->levels))
        return "breaks a limit";
    if (difference.count == 0)
        return neighbour->count ? "unclear" : "not tried";
    if (neighbour->overloaded && !search->incumbent->overloaded)
        return "overloaded";
    const double excess = search_standing(search, neighbour).excess;
    if (neighbour->count && excess > search_standing(search, search->incumbent).excess) {
        double *means = g_newa(double, (size_t)search->goal.count);
        search_means(search, neighbour, means);
        return goal_standing(&search->goal, means).excess > 0 ? "breaks a limit" : "may break a limit";
    }
    if (difference.mean == 0 && difference.half_width == 0)
        return "same";
    if (!(fabs(difference.mean) > difference.half_width))
        return "unclear";
    return difference.mean * search->goal.aims[0].sign > 0 ? "worse" : "better";
}

static json_t *value_at(const SearchState *search, int index, int level)
{
    const Axis *axis = &search->lattice.axes[index];
    return summary_parameter(&search->lattice.origin->model->parameters[axis->index],
                             axis_value(axis, level));
}

/* The best of the other choices, as far as they were tried. */
static const CandidateDesign *runner_up(const SearchState *search, int axis)
{
    const CandidateDesign *best = NULL;
    for (int level = 0; level <= search->lattice.axes[axis].top; level++) {
        const CandidateDesign *other = search_neighbour(search, axis, level);
        if (other && (!best || (other->count && (!best->count || race_leads(search, other, best)))))
            best = other;
    }
    return best;
}

static json_t *single_step(const SearchState *search, int axis, int direction)
{
    const CandidateDesign *neighbour =
        !search->lattice.axes[axis].choices
            ? search_neighbour(search, axis, search->incumbent->levels[axis] + direction)
        : direction > 0 ? runner_up(search, axis)
                        : NULL;
    if (!neighbour)
        return json_null();
    Estimate difference = moments_estimate(search_difference(search, neighbour, 0));
    if (search->deterministic && difference.count)
        difference.half_width = 0;
    return json_pack("{s:o, s:o, s:o, s:i, s:s}", "value", value_at(search, axis, neighbour->levels[axis]),
                     "difference", summary_number(difference.mean), "half_width",
                     summary_number(difference.half_width), "replications", difference.count, "verdict",
                     verdict_on(search, neighbour, difference));
}

json_t *descent_sensitivity(const Descent *descent)
{
    const SearchState *search = &descent->search;
    json_t *rows = json_array();
    g_autofree double *values = lattice_parameters(&search->lattice, search->incumbent->levels);
    for (int i = 0; i < search->lattice.count; i++) {
        const Axis *axis = &search->lattice.axes[i];
        const ParameterRange range = range_at(search->lattice.origin->model, axis->index, values);
        json_array_append_new(rows, json_pack("{s:s, s:o, s:o, s:o, s:o, s:o, s:o}", "name", axis->name,
                                              "value", value_at(search, i, search->incumbent->levels[i]),
                                              "min", summary_number(range.min), "max",
                                              summary_number(range_nearest(range, range.max)), "step",
                                              summary_number(fmax(range.step, axis->step)), "down",
                                              single_step(search, i, -1), "up", single_step(search, i, 1)));
        if (!axis->choices)
            continue;
        json_t *choices = json_array();
        for (int level = 0; level <= axis->top; level++)
            json_array_append_new(choices, value_at(search, i, level));
        json_object_update_new(json_array_get(rows, (size_t)i),
                               json_pack("{s:n, s:n, s:n, s:o}", "min", "max", "step", "choices", choices));
    }
    return rows;
}
