/* The raw sums of one replication, from which its figures are made. Times are in ticks. All sums start
 * again when the warm-up ends, but levels, such as the number of jobs present, carry on. Delay is summed
 * twice, by job and by cause, and the two totals must agree. */
#ifndef OPERATIONS_RECORD_TALLY_H
#define OPERATIONS_RECORD_TALLY_H

#include "data/base/map.h"
#include "operations/model/spec.h"
#include "operations/record/dwell.h"

/* Why an element is blamed. WHY_BOXED is followed by one value for each label of the train in the way. */
typedef enum { WHY_BUSY, WHY_EMPTY, WHY_FULL, WHY_PAUSED, WHY_INTERRUPTED, WHY_SIGNAL, WHY_BOXED } Why;

enum { BY_OUTAGE = -1 };

typedef struct {
    int element;
    int why;
    int by; /* 1 + the flow in the way, or BY_OUTAGE; or 0 if those in the way are the element's occupants */
} Blocker;

/* The delay is in ticks. The cost is in ticks times money per hour, and so is the penalty, which is the cost
 * of lateness and of timeouts. */
typedef struct {
    double delay, cost, penalty;
} Loss;

static inline void loss_add(Loss *to, Loss loss, double share)
{
    to->delay += loss.delay * share;
    to->cost += loss.cost * share;
    to->penalty += loss.penalty * share;
}

typedef struct {
    int operation;
    Blocker blocker;
    double delay, cost;        /* cost: ticks times money per hour */
    double late, late_cost;    /* the lateness that is traced to it, in the same units */
    double timeout_cost;       /* money */
    struct Exposure *exposure; /* scratch for wait_group.c; NULL between its calls */
} Cause;

typedef struct Share {
    struct Share *next;
    Cause *cause;
    int by;                 /* as in Blocker */
    double part, cost_part; /* of the delay, and of its cost */
} Share;

/* The causes that share each tick of some delay. `count` is their number if they share it equally, as
 * blame_set has them do. It is 0 in a mixture. */
typedef struct {
    Share *shares;
    int count;
} Blame;

typedef struct {
    double count, sum, late;
} Lateness;

/* The jobs with a `due`, and those that were no later than each tolerance. */
typedef struct {
    double count, within[TOLERANCE_LIMIT];
} Punctuality;

/* One flow at one operation. */
typedef struct {
    int flow; /* -1 until a job comes */
    double started, wait, duration;
    Tick wait_max;
    /* Its delay, less `wait`. It is summed job by job, whereas causes are summed by wait class. */
    double delay_besides;
    Lateness lateness;
} Stage;

typedef struct {
    Stage first; /* of the first flow to come; the others are in a map */
    Tick wait_max;
    double at_max;     /* the waits that equal it */
    double queued;     /* ready jobs times ticks */
    Integral standing; /* at a stand */
    double timed_out, timeout_cost, work_cost, late_cost, cycles, cycle_time;
} OperationTally;

typedef struct {
    double arrived, finished, lost, time, time_max;
    Integral present;
} FlowTally;

typedef struct {
    double entered, left;
    double balance;           /* initial + entered - left, warm-up included */
    Integral carried, worked; /* by all jobs, and by those that work */
} UnitTally;

typedef struct {
    Integral jobs;
    double departures;
    Integral *carried; /* by unit */
} AreaTally;

typedef struct {
    Tick from; /* the measured period began; 0 during the warm-up */
    OperationTally *operations;
    FlowTally *flows;
    UnitTally *units;
    AreaTally *areas;
    Map stages;      /* by operation and flow */
    Map causes;      /* by operation, element and why */
    Map holding;     /* double, by element and operation: the time that its occupants were delayed there */
    Map trains;      /* Lateness, by label and 1 + operation */
    Map punctuality; /* by 0 and operation, or by 1 and flow */
    Map named;       /* A set, by tally_named_key: the bunkers that jobs have named, warm-up included. */
    Dwell dwell;
    Pool shares;
    const ModelSpec *spec;
    Guard *guard;
    Waits waits;
} Tally;

void tally_init(Tally *tally, Guard *guard, const ModelSpec *spec);
void tally_reset(Tally *tally);

/* Forgets all sums so far: the measured period begins. */
void tally_restart(Tally *tally, Tick now);

static inline uint64_t pair_key(int first, int second)
{
    return (uint64_t)first << 32 | (uint32_t)second;
}

static inline uint64_t tally_named_key(int operation, int bunker, bool takes)
{
    return pair_key(operation, 2 * bunker + takes);
}

Stage *tally_other_stage(Tally *tally, int operation, int flow) __attribute__((returns_nonnull));

HOT Stage *tally_stage(Tally *tally, int operation, int flow)
{
    Stage *first = &tally->operations[operation].first;
    return LIKELY(first->flow == flow) ? first : tally_other_stage(tally, operation, flow);
}

HOT void tally_start(Tally *tally, int operation, Stage *stage, Tick wait, Tick duration)
{
    const double waited = (double)wait;
    stage->started++;
    stage->wait += waited;
    stage->duration += (double)duration;
    waits_add(&tally->waits, operation, waited);
    if (LIKELY(wait < stage->wait_max))
        return;
    OperationTally *sums = &tally->operations[operation];
    stage->wait_max = wait;
    sums->at_max = wait > sums->wait_max ? 1 : sums->at_max + (wait == sums->wait_max);
    sums->wait_max = wait > sums->wait_max ? wait : sums->wait_max;
}

static inline double stage_delay(const Stage *stage)
{
    return stage->wait + stage->delay_besides;
}

/* The record lasts until the next reset. */
Cause *tally_cause(Tally *tally, int operation, Blocker blocker) __attribute__((returns_nonnull));

void blame_set(Tally *tally, Blame *blame, int operation, const Blocker *blockers, int count);
/* Adds causes that share those parts of the delay and of the cost equally. */
void blame_mix(Tally *tally, Blame *blame, int operation, const Blocker *blockers, int count, double part,
               double cost_part);
void blame_clear(Tally *tally, Blame *blame);

/* `delay` is jobs times ticks; `cost` is their money per hour times ticks. */
void blame_charge(const Blame *blame, double delay, double cost);

#endif
