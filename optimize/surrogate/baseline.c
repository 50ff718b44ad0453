#include "optimize/surrogate/baseline.h"

double baseline_figure(Baseline baseline, Figure figure)
{
    const int column = archive_column(baseline.archive, figure);
    return baseline.candidate ? archive_mean(baseline.archive, baseline.candidate, column) : 0;
}

double baseline_of(Baseline baseline, FigureScope scope, int name, Metric metric)
{
    return baseline_figure(baseline, figure_of(scope, name, 0, metric));
}

double baseline_delay_direction(Figure figure)
{
    switch (figure_parts(figure).metric) {
    case METRIC_IN_SYSTEM_MEAN:
    case METRIC_TIME_MEAN:
    case METRIC_TIME_MAX:
    case METRIC_DWELL_MEAN:
    case METRIC_CYCLE_MEAN:
        return 0.5;
    case METRIC_LOST:
    case METRIC_TIMED_OUT:
    case METRIC_WAIT_MEAN:
    case METRIC_WAIT_P95:
    case METRIC_WAIT_MAX:
    case METRIC_QUEUE_MEAN:
    case METRIC_WAITING_AT_END:
    case METRIC_WAITING_LONGEST:
    case METRIC_LATE_MEAN:
    case METRIC_LATE_SHARE:
    case METRIC_LATE_COST:
    case METRIC_TIMEOUT_COST:
    case METRIC_DELAY:
    case METRIC_DELAY_COST:
    case METRIC_DWELL_WAITING:
        return 1;
    case METRIC_FINISHED:
    case METRIC_STARTED:
    case METRIC_LEFT:
        return -0.2;
    default:
        return 0;
    }
}

/* Over the operations that wait for an element. A job that gives up at once has no delay, but shows here. */
static double sum_of_acquirers(Baseline baseline, const ElementDemand *demand, Metric metric)
{
    double sum = 0;
    EACH_INDEX (operation, demand->acquirers)
        sum += baseline_of(baseline, SCOPE_OPERATION, *operation, metric);
    return sum;
}

static Stake stake_in_cost(Baseline baseline, int element, const ElementDemand *demand, bool with_lateness)
{
    Stake stake = {baseline_of(baseline, SCOPE_ELEMENT, element, METRIC_ROOT_DELAY_COST),
                   24 * demand->delay_cost};
    if (with_lateness)
        stake.amount += 0.5 * sum_of_acquirers(baseline, demand, METRIC_TIMEOUT_COST) +
                        0.5 * baseline_of(baseline, SCOPE_MODEL, 0, METRIC_LATE_COST) *
                            share_of(baseline_of(baseline, SCOPE_ELEMENT, element, METRIC_ROOT_DELAY),
                                     baseline_of(baseline, SCOPE_MODEL, 0, METRIC_DELAY));
    return stake;
}

Stake baseline_stake(Baseline baseline, int element, const ElementDemand *demand, Figure figure)
{
    const FigureParts parts = figure_parts(figure);
    if (parts.scope == SCOPE_MODEL && (parts.metric == METRIC_OBJECTIVE || parts.metric == METRIC_DELAY_COST))
        return stake_in_cost(baseline, element, demand, parts.metric == METRIC_OBJECTIVE);
    const double root = baseline_of(baseline, SCOPE_ELEMENT, element, METRIC_ROOT_DELAY);
    const double delay = baseline_of(baseline, SCOPE_MODEL, 0, METRIC_DELAY);
    const double horizon = baseline.archive->lattice->origin->horizon;
    if (parts.scope == SCOPE_MODEL && parts.metric == METRIC_DELAY)
        return (Stake){root, horizon};
    const double value = baseline_figure(baseline, figure) * baseline_delay_direction(figure);
    double share = share_of(root, delay);
    if (parts.scope == SCOPE_OPERATION) {
        const double direct =
            share_of(baseline_figure(baseline, figure_of(SCOPE_CAUSE, parts.name, element, METRIC_DELAY)),
                     baseline_of(baseline, SCOPE_OPERATION, parts.name, METRIC_DELAY));
        const double kept = share_of(root, baseline_of(baseline, SCOPE_ELEMENT, element, METRIC_DELAY));
        share = fmax(direct * kept, 0.5 * share);
    }
    if (parts.metric == METRIC_LOST || parts.metric == METRIC_TIMED_OUT)
        share = fmax(share, 0.5 * share_of(sum_of_acquirers(baseline, demand, METRIC_TIMED_OUT), value));
    return (Stake){value * share, 0.5 * value / (delay / horizon + FAINT_QUEUE)};
}
