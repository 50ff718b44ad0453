/* An operation as bound: all that a design works out from its rows and from the values of the parameters.
 * operation_bind.c and operations/lowering/ write these records, and the engine runs them. The readers of the
 * tables never touch them, so in a model they are zero. */
#ifndef OPERATIONS_MODEL_BOUND_H
#define OPERATIONS_MODEL_BOUND_H

#include "operations/model/step.h"

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    StartSteps before, after; /* Between these, the job takes its members and its duration is read. */
    JobSteps on_end;
    /* The counts of free members do not tell whether its needs are met. The needs overlap one another or the
     * route, or have parallel elements, or may interrupt. */
    bool entangled;
    bool counted;  /* Each need is met if a constant number of members is free. */
    bool further;  /* It needs more than members: a bunker, a route or another job. */
    bool foregone; /* Nothing that the start does can change its duration. */
} BoundVariant;

typedef struct {
    uint64_t urgency;  /* This stands for the priority, if that is constant. See rank.h. */
    double usual_cost; /* This is the delay_cost, if that is constant. */
    JobSteps on_reach, on_start;
    bool selects;     /* A job may have to pass over a variant, or be held by the plan. */
    bool branches;    /* It has an `alongside`. */
    bool inherits;    /* See lowering/heirs.c. */
    bool needless;    /* No variant needs an element. */
    int first_needed; /* This is the element of `first_need`. Both serve to fetch memory ahead. */
    const struct Need *first_need;    /* This is the first need of the first variant. */
    const struct VariantIndex *index; /* This may be NULL. See variant_index.h. */
} BoundOperation;

#endif
