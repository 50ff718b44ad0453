/* The account of a finished replication's delay. It adds the delay up by operation and by element, and traces
 * it to its roots. The delay of the jobs, the direct delay of the elements and their root delay all have one
 * total. */
#ifndef CONTROL_FIGURES_DELAY_ACCOUNT_H
#define CONTROL_FIGURES_DELAY_ACCOUNT_H

#include "control/figures/meter.h"

typedef struct {
    Loss caused, root;
    double full, empty, out_of_service;
    double late, late_cost, timeout_cost; /* as in Cause */
} ElementLoss;

typedef struct {
    Loss suffered;
    int first, count;           /* its part of `causes` */
    int first_major, end_major; /* its part of `majors` */
    int queued;                 /* the jobs in its queue at the end */
    Tick longest_open;          /* the longest wait that is still open at the end */
} OperationLoss;

/* Delay is traced through nodes: two for each element. The second stands for a full bunker. */
typedef struct {
    int node, operation;
    double share; /* of the node's delay that passes to the operation's causes */
} BlameTransfer;

typedef struct DelayAccount {
    ElementLoss *elements;
    OperationLoss *operations;
    Loss total;
    STACK(const Cause *) causes; /* those with some delay or penalty, by operation and element */
    STACK(const Cause *) majors; /* those of them with a large share of their operation's delay */
    Map passed;                  /* Loss, by element and the element that it passes to */
    MapEntries sorted;           /* scratch */
    STACK(BlameTransfer) transfers;
    Loss *moving, *handled, *through; /* by node, by node, and by operation */
    double *spans;                    /* by node */
    double *durations;                /* by operation */
} DelayAccount;

DelayAccount *delay_account_make(Meter *meter);

Loss cause_loss(const World *world, const Cause *cause);

/* Fills in `root` and `passed`. */
void root_delay_trace(DelayAccount *account, World *world);

/* The ticks that the members of a name were occupied, in service, and both. */
typedef struct {
    double occupied, in_service, working;
} Usage;

Usage usage_of(const World *world, int name);

#endif
