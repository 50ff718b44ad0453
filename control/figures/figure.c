#include "control/figures/figure.h"

#include "data/formula/formula.h"

#include <math.h>
#include <stdlib.h>

FigureParts figure_parts(Figure figure)
{
    const Figure index = ((Figure)1 << FIGURE_INDEX_BITS) - 1,
                 subject = figure_plain(figure) >> FIGURE_METRIC_BITS;
    return (FigureParts){(FigureScope)(subject >> 2 * FIGURE_INDEX_BITS),
                         (int)(subject >> FIGURE_INDEX_BITS & index), (int)(subject & index),
                         (Metric)(figure & ((1 << FIGURE_METRIC_BITS) - 1))};
}

Quantity figure_quantity(Figure figure)
{
    return metric_row(figure_parts(figure).metric)->quantity;
}

bool figure_is_evidence(Figure figure)
{
    return figure_parts(figure).scope >= SCOPE_SERIES;
}

bool figure_is_ratio(Figure figure)
{
    return metric_row(figure_parts(figure).metric)->ratio_over != NULL;
}

bool figure_defaults_to_zero(Figure figure)
{
    return figure_is_evidence(figure) || metric_row(figure_parts(figure).metric)->absent_is_zero;
}

void outcome_clear(Outcome *outcome)
{
    free(outcome->readings);
    diagnostics_free(outcome->findings);
    *outcome = (Outcome){0};
}

int reading_compare(const void *first, const void *second)
{
    const Reading *a = first, *b = second;
    return (a->figure > b->figure) - (a->figure < b->figure);
}

Reading outcome_reading(const Outcome *outcome, Figure figure)
{
    const Reading wanted = {.figure = figure};
    const Reading *found =
        outcome->count ? bsearch(&wanted, outcome->readings, outcome->count, sizeof wanted, reading_compare)
                       : NULL;
    return found ? *found : (Reading){figure, figure_defaults_to_zero(figure) ? 0 : NAN, 1};
}

double outcome_value(const Outcome *outcome, Figure figure)
{
    const Reading reading = outcome_reading(outcome, figure);
    return reading.weight > 0 ? reading.value : NAN;
}

bool promise_is_kept(const Promise *promise, const Outcome *outcome)
{
    const double excess = promise->sign * (outcome_value(outcome, promise->figure) - promise->bound);
    return excess <= FORMULA_EPSILON * fmax(1, fabs(promise->bound));
}
