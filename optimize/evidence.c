#include "optimize/evidence.h"

double evidence_figure(Evidence evidence, Figure figure)
{
    const int column = archive_column(evidence.archive, figure);
    return evidence.candidate ? archive_mean(evidence.archive, evidence.candidate, column) : 0;
}

double evidence_of(Evidence evidence, FigureScope scope, int name, Metric metric)
{
    return evidence_figure(evidence, figure_of(scope, name, 0, metric));
}

double evidence_horizon(Evidence evidence)
{
    const double shortened = evidence.archive->trial.horizon;
    return shortened > 0 ? shortened : evidence.archive->lattice->origin->horizon;
}

/* Roughly what share of such a figure is due to delay; below 0 where delay lowers it. */
static double delay_direction(Metric metric)
{
    switch (metric) {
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

/* Over the operations that wait for an element. A job that gives up at once shows no delay, but shows here.
 */
static double sum_of_acquirers(Evidence evidence, const Bearing *bearing, Metric metric)
{
    double sum = 0;
    EACH_INDEX (operation, bearing->acquirers)
        sum += evidence_of(evidence, SCOPE_OPERATION, *operation, metric);
    return sum;
}

static Stake stake_in_cost(Evidence evidence, int element, const Bearing *bearing, bool with_lateness)
{
    Stake stake = {evidence_of(evidence, SCOPE_ELEMENT, element, METRIC_ROOT_DELAY_COST),
                   24 * bearing->delay_cost};
    if (with_lateness)
        stake.amount += 0.5 * sum_of_acquirers(evidence, bearing, METRIC_TIMEOUT_COST) +
                        0.5 * evidence_of(evidence, SCOPE_MODEL, 0, METRIC_LATE_COST) *
                            share_of(evidence_of(evidence, SCOPE_ELEMENT, element, METRIC_ROOT_DELAY),
                                     evidence_of(evidence, SCOPE_MODEL, 0, METRIC_DELAY));
    return stake;
}

Stake evidence_stake(Evidence evidence, int element, const Bearing *bearing, Figure figure)
{
    const FigureParts parts = figure_parts(figure);
    if (parts.scope == SCOPE_MODEL && (parts.metric == METRIC_OBJECTIVE || parts.metric == METRIC_DELAY_COST))
        return stake_in_cost(evidence, element, bearing, parts.metric == METRIC_OBJECTIVE);
    const double root = evidence_of(evidence, SCOPE_ELEMENT, element, METRIC_ROOT_DELAY);
    const double delay = evidence_of(evidence, SCOPE_MODEL, 0, METRIC_DELAY);
    const double horizon = evidence_horizon(evidence);
    if (parts.scope == SCOPE_MODEL && parts.metric == METRIC_DELAY)
        return (Stake){root, horizon};
    const double value = evidence_figure(evidence, figure) * delay_direction(parts.metric);
    double share = share_of(root, delay);
    if (parts.scope == SCOPE_OPERATION) {
        const double direct =
            share_of(evidence_figure(evidence, figure_of(SCOPE_CAUSE, parts.name, element, METRIC_DELAY)),
                     evidence_of(evidence, SCOPE_OPERATION, parts.name, METRIC_DELAY));
        const double kept = share_of(root, evidence_of(evidence, SCOPE_ELEMENT, element, METRIC_DELAY));
        share = fmax(direct * kept, 0.5 * share);
    }
    if (parts.metric == METRIC_LOST || parts.metric == METRIC_TIMED_OUT)
        share = fmax(share, 0.5 * share_of(sum_of_acquirers(evidence, bearing, METRIC_TIMED_OUT), value));
    return (Stake){value * share, 0.5 * value / (delay / horizon + FAINT_QUEUE)};
}
