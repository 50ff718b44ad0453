/* The writer turns the sums of a finished replication into the readings of its Outcome. For each subject,
 * such as one operation, the code gathers its sums in a SubjectSums and calls write_subject. That writes
 * every metric of metrics.def that the subject can have. Subjects must be written in rising order, so that
 * the readings need no sorting. Only this folder uses the writer. */
#ifndef CONTROL_FIGURES_WRITER_H
#define CONTROL_FIGURES_WRITER_H

#include "control/figures/delay_account.h"

#include <assert.h>

typedef struct {
    Meter *meter;
    World *world;
    const ModelSpec *spec;
    DelayAccount *account;
    Outcome *outcome;
    double tick;        /* in time_unit */
    double period;      /* the measured period, in ticks */
    double busy;        /* the part of it that means over time are for: all, unless a timetable ends */
    double idle_before; /* the part of it that comes before that */
    double days;        /* that the costs are for */
    double money;       /* turns ticks times money per hour into money per day */
} FigureWriter;

/* In money per day. */
typedef struct {
    double late, timeout, work, holding;
} Costs;

/* The sums of one subject. Only those that its metrics read are filled in. Times are in ticks. */
typedef struct {
    const FlowTally *flow;
    const OperationTally *operation;
    const ElementState *state;
    const ElementLoss *blame; /* of an element */
    const Channel *channel;   /* of an image */
    Stage stage;              /* of an operation, all its flows together */
    Loss loss;                /* the delay that it suffered; for an element or an area, that it caused */
    Loss root;
    double delay_caused; /* by a train or a component */
    double price;
    Costs costs;
    double present;       /* jobs times ticks; for an operation, of those that wait */
    double stay;          /* jobs or units times ticks, from which their mean stay follows */
    double entered, left; /* jobs or units */
    struct {
        double working, waiting, stored;
    } dwell;             /* the parts of a unit's `stay` */
    double waiting;      /* jobs, at the end */
    double longest_open; /* the longest wait or stay that has not ended; -INFINITY if no stay is open */
    Waits *times;        /* The histogram of its waits or stays is this series of these times. */
    int series;
    Usage usage;
    int members;
    double overtime, level;
    double part, whole; /* of a share */
} SubjectSums;

FigureWriter writer_begin(Meter *meter, Outcome *outcome);

/* Sets the writer's period, its busy part and its days. */
void coverage_apply(FigureWriter *writer);

/* A bunker's level times ticks, in the busy part of the period. */
double level_sum(const FigureWriter *writer, int bunker);

/* The ticks for which members were in service, in the busy part of the period. */
static inline double in_service_while_busy(const FigureWriter *writer, Usage usage)
{
    const double in_service = usage.in_service * (writer->busy / writer->period);
    return usage.working > in_service ? usage.working : in_service;
}

/* The level_sum of those of the elements that are bunkers of the unit. */
double stored_sum(const FigureWriter *writer, Indices elements, int unit);

/* These add the costs of an operation, or of an element. */
void costs_add_operation(Costs *costs, const FigureWriter *writer, int operation);
void costs_add_element(Costs *costs, const FigureWriter *writer, int element);

void writer_enlarge(FigureWriter *writer, size_t more);

/* Gives room for `more` readings at the end of the outcome. writer_advance then keeps those before `to`. */
static inline Reading *writer_room(FigureWriter *writer, size_t more)
{
    if (UNLIKELY(writer->outcome->count + more > writer->outcome->capacity))
        writer_enlarge(writer, more);
    return writer->outcome->readings + writer->outcome->count;
}

static inline void writer_advance(FigureWriter *writer, const Reading *to)
{
    Outcome *outcome = writer->outcome;
    const size_t count = (size_t)(to - outcome->readings), first = outcome->count;
    if (first && first < count)
        assert(outcome->readings[first - 1].figure < outcome->readings[first].figure);
    outcome->count = count;
}

static inline Figure subject_at(FigureScope scope, int name, int detail)
{
    return figure_of(scope, name, detail, (Metric)0);
}

/* These write one reading at `to`, or none, and give the place for the next. Adding 0 turns -0 into 0. */
HOT Reading *put_value(Reading *to, Figure figure, double value)
{
    assert(figure_is_evidence(figure) || !figure_is_ratio(figure));
    *to = (Reading){figure, value + 0.0, 1};
    return to + 1;
}

HOT Reading *put_unless_zero(Reading *to, Figure figure, double value)
{
    return value != 0 ? put_value(to, figure, value) : to;
}

/* Nothing is written if both sums are 0. */
HOT Reading *put_ratio(Reading *to, Figure figure, double upper, double lower, double unit)
{
    assert(figure_is_ratio(figure));
    if (lower > 0)
        *to++ = (Reading){figure, upper / lower * unit + 0.0, lower};
    else if (upper > 0)
        *to++ = (Reading){figure, upper * unit, 0};
    return to;
}

HOT double unit_of(const FigureWriter *writer, Quantity quantity)
{
    return quantity == QUANTITY_TIME ? writer->tick : 1;
}

/* `kinds` holds the subject's FOR_ bits. The function is inlined, so that the compiler drops the rows that
 * the subject cannot have, and keeps `it` in registers. */
HOT void write_subject(FigureWriter *writer, Figure subject, unsigned kinds, const SubjectSums *it)
{
    Reading *to = writer_room(writer, METRIC_COUNT);
#define VALUE(value) put_value(to, figure, unit *(value))
#define RATIO(upper, lower) put_ratio(to, figure, upper, lower, unit)
#define UNLESS_ZERO(value) put_unless_zero(to, figure, unit *(value))
#define ONLY_IF(condition, value) ((condition) ? (value) : to)
#define METRIC(constant, word, kind, holders, value, ...)                                                    \
    if (kinds & (holders)) {                                                                                 \
        const Figure figure = subject | METRIC_##constant;                                                   \
        const double unit = unit_of(writer, QUANTITY_##kind);                                                \
        to = (value);                                                                                        \
    }
#include "control/figures/metrics.def"
#undef METRIC
#undef ONLY_IF
#undef UNLESS_ZERO
#undef RATIO
#undef VALUE
    writer_advance(writer, to);
}

/* Writes a cause, a passed delay or a knock-on, unless the delay is 0. These have the same metrics. */
void write_loss(FigureWriter *writer, Figure subject, Loss loss);

/* All figures but promises and evidence, from the sums as they stand. The period and the days must be set. */
void figures_write(FigureWriter *writer);

/* The same, merged from the stretches of the measured hours. */
void measured_hours_write(FigureWriter *writer);

/* The part of figures_write that begins with SCOPE_STAGE. */
void figure_details_write(FigureWriter *writer);

void evidence_write(FigureWriter *writer);

#endif
