/* A Run plays the replications of one design, one at a time. It holds all the state that changes, so each
 * thread has its own Run, and the design stays constant. Call run_begin, then advance or step as you like,
 * and end with run_finish. The figures depend only on the design and the Trial, and never on what the Run
 * did before. */
#ifndef CONTROL_RUN_H
#define CONTROL_RUN_H

#include "control/design.h"
#include "control/figure_name.h"
#include "operations/record/trace_event.h"

typedef struct Run Run;

/* Which replication to make. Times here are in time_unit, from the first midnight. */
typedef struct {
    uint64_t seed;
    int replication;        /* from 0 */
    double warmup, horizon; /* the design's, unless the warm-up is `auto` or the run is shortened */
} Trial;

/* The design must outlive the run. NULL if there is not enough memory. */
Run *run_new(const Design *design);
void run_free(Run *run);

/* From the next run_begin on, calls `observer` for each trace event whose bit (1 << kind) is in `kinds`. */
void run_observe(Run *run, unsigned kinds, Observer *observer, void *context);

/* From the next run_begin on, audits the dispatcher and its blame against a plain rescan, and fails the
 * replication if they differ. Slow: for tests. */
void run_self_check(Run *run, bool on);

/* From the next run_begin on, follows this plan in place of the design's. It may have rows only at operations
 * that the design's plan binds, and may change between replications. */
void run_follow(Run *run, const struct DayPlan *plan);

void run_begin(Run *run, Trial trial);

/* Plays every tick before `time`, and stands at `time`, or at the end if that is sooner. False once the
 * replication has failed. However a run is cut into calls, its figures are the same. */
bool run_advance(Run *run, double time);

/* Plays the next tick in which something is due, and stands just after it. False at the end or on error. */
bool run_step(Run *run);

double run_time(const Run *run);

/* Nothing is due before this time. It is the end of the run if nothing is due at all. */
double run_next_time(const Run *run);

/* Plays what is left, and gives the figures. */
void run_finish(Run *run, Outcome *outcome);

/* An element as formulas read it (of a multi-valued one, the index of its value); free(it); queue(it). */
double run_element(const Run *run, int element);
double run_element_free(const Run *run, int element);
int run_queue(const Run *run, int operation);

/* A job from outside. It is drawn for as one of its flow and label that came from a table. */
typedef struct {
    int flow, operation;
    int piece; /* where it appears, or -1 */
    const char *label;
    double planned;
    uint64_t key;             /* 0, or the `key` of a trace event, to go on with that job's random draws */
    const double *attributes; /* one for each of the model's, or NULL */
} Injection;

/* These take effect at `time`, which may not be before run_time. False if it is, or on failure. */
bool run_inject_job(Run *run, double time, const Injection *job);
bool run_inject_outage(Run *run, double time, int element, double duration, bool pause);
bool run_inject_decision(Run *run, double time, int element, int value);

#endif
