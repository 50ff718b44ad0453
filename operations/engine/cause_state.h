/* The records that follow a wait further than its blame: to the flow that was in the way (knock_on.c), and to
 * the lateness or the timeout that came of it (lateness.c). wait_group.c feeds both. They only keep accounts,
 * and never change what a job does. */
#ifndef OPERATIONS_ENGINE_CAUSE_STATE_H
#define OPERATIONS_ENGINE_CAUSE_STATE_H

#include "operations/record/tally.h"

/* Some jobs of one flow: those in a wait group, or those that occupy the members of a name. */
typedef struct FlowCount {
    struct FlowCount *next;
    int flow;
    int jobs;
    double rate; /* their cost per hour */
} FlowCount;

/* The jobs of one flow that blame one name. They may be fractions, so `references` says when the last one
 * has gone. */
typedef struct Waiters {
    struct Waiters *next;
    int flow;
    int by; /* as in Blocker */
    int references;
    double jobs, rate;
    double since;
    double delay, cost; /* booked so far for one occupant, and not yet given to those that are there now */
} Waiters;

/* A cause of a group's waiting. */
typedef struct Exposure {
    struct Exposure *next;
    Cause *cause;
    int by;        /* as in Blocker */
    double weight; /* its share of the blame now */
    double due;    /* scratch: its share from now on */
    double ticks;  /* what it would have cost a job that had been in the group all the time */
} Exposure;

/* Jobs that wait together and share their blame. Start from {0}. */
typedef struct {
    FlowCount *flows;
    Exposure *exposures;
    double since;
} WaitGroup;

/* The time that one job has lost to one cause. */
typedef struct Setback {
    struct Setback *next;
    Cause *cause;
    double ticks;
    double recent;  /* the part of it that was lost in one visit to an operation */
    uint64_t visit; /* the `draw` of that visit */
} Setback;

/* Who waits for an element or a group, and who keeps it from them. */
typedef struct {
    Waiters *waiters;
    FlowCount *occupants;
    int occupant_count;
    double each;  /* the share of one occupant, or 1 if there is none */
    bool watched; /* `occupants` is kept up to date. It always is while there are waiters. */
    int idle;     /* the changes of its occupants since a job last waited for it */
    int watchers; /* of a Boolean element: how many of the names that cover it are watched */
    Loss out_of_service;
} Contest;

typedef struct {
    bool followed;       /* If not, all delay at members is due to jobs of the only flow. */
    bool keeps_setbacks; /* Some operation has a `due` or a `timeout`. */
    int flow_count;      /* of `knock_on`; 0 if the model has too many flows */
    Loss *knock_on;      /* by the flow that waited, and the flow in its way */
    Contest *contests;   /* by element */
    int16_t *occupants;  /* by watched member: the flow that its contests have counted */
    Pool counts, waiters, exposures, setbacks;
} CauseState;

#endif
