/* The meter measures a replication. It reads the sums that the engine keeps, and makes the figures from them.
 *
 * It also acts at set times: at the end of the warm-up, at the marks where evidence for the warnings is
 * taken, at the daily looks at a timetable that ends, and where the measured hours begin and end. These marks
 * are not events, so neither an observer nor a program that steps the run sees them. The run must call
 * meter_mark before it plays any tick at or after `next`. */
#ifndef CONTROL_FIGURES_METER_H
#define CONTROL_FIGURES_METER_H

#include "control/dispatch/dispatcher.h"
#include "control/figures/figure.h"
#include "control/situation/classify.h"
#include "operations/events/arrival.h"
#include "operations/events/information.h"
#include "operations/events/outage.h"
#include "operations/model/traffic.h"

typedef struct {
    Indices operations, elements;
    double price;
} MeteredComponent;

/* What a meter measures: the parts of a run, and a few facts of its design. They must outlive the meter. */
typedef struct {
    World *world;
    Dispatcher *dispatcher;
    const Arrivals *arrivals;
    Outages *outages;
    Information *information;
    const Classifier *classifier;
    double price;
    Tick
        least_sliced; /* A shorter measured period is not cut into slices, because nothing would read them. */
    int component_count, promise_count;
    const MeteredComponent *components;
    const Promise *promises;
} Metered;

/* Sums as they stood at set times of the run, for the evidence of start-up bias and of overload. */
typedef struct {
    bool is_sliced;
    int slices, quarters;               /* passed so far; the first quarter mark is the end of the warm-up */
    Tick slice_ends[SERIES_SLICES + 1]; /* The last is TICK_NEVER. */
    double jobs[SERIES_SLICES], stock[SERIES_SLICES]; /* the sums within each slice */
    double jobs_before, stock_before;                 /* what the sums read at the last slice */
    double *queues, *levels; /* by operation or element, and quarter: the sums at its end */
    /* By operation or element: what `measured_hours` made the sums forget. */
    double *queues_before, *levels_before;
} TimeSeries;

/* For a timetable that ends: the days for which the model was busy. They are found by a look at it once a
 * day. */
typedef struct {
    Tick begin, end; /* the measured period for which `timetable` was worked out */
    TimetableSpan timetable;
    Tick next;              /* the next look */
    int looks;              /* so far */
    double busy_from, busy; /* in ticks; `busy` is 0 unless the last look found no job */
    double job_ticks;       /* the sum of jobs over time, at the last look */
    double finished;        /* the jobs that had finished when the timetable's days were over */
    bool has_source;        /* A `when` row brings jobs by itself, so the traffic does not end after all. */
} Coverage;

typedef struct {
    Tick next;       /* the next mark */
    Tick next_other; /* the next mark that is not the end of a slice */
    Tick hours_next; /* the next time at which the measured hours may begin or end */
    Tick begin, end; /* of the measured period */
    Metered of;
    struct Rescan *rescan; /* of the self-check, or NULL */
    TimeSeries series;
    Coverage coverage;
    struct DelayAccount *account;
    struct MeasuredHours *hours;
    Outcome stretch; /* the figures of one stretch of the measured hours */
} Meter;

/* The meter must be zeroed before. Its memory belongs to the world's guard, but for what meter_free frees. */
void meter_init(Meter *meter, Metered metered);
void meter_free(Meter *meter);

/* Begins a replication, after the world and its parts have been reset. */
void meter_reset(Meter *meter, Tick begin, Tick end, struct Rescan *rescan);

/* Takes all marks up to and including `until`. No tick at or after the first of them may have been played. */
void meter_mark(Meter *meter, Tick until);

/* Takes the last marks, and adds the figures to an empty outcome. */
void meter_conclude(Meter *meter, Outcome *outcome);

/* Only this folder calls the rest. */

/* Forgets the sums of the figures, but not the evidence, because a measured period begins. Charge the
 * dispatcher first. */
void meter_restart_sums(Meter *meter);

/* The mark is taken at `hours_next`. */
void measured_hours_reset(Meter *meter);
void measured_hours_mark(Meter *meter);

/* The look is taken at `coverage.next`. */
void coverage_reset(Meter *meter);
void coverage_look(Meter *meter);

#endif
