/* An occupation says that an operation keeps an element occupied: the operation acquires it, or the job still
 * holds it from an earlier one. What jobs hold is found by their journeys (journey.h) through one design. An
 * occupation names only indices, so its time can be worked out in any design of that model. The optimiser
 * does that to forecast a parameter's effect. */
#ifndef CONTROL_CHECK_OCCUPATION_H
#define CONTROL_CHECK_OCCUPATION_H

#include "control/design.h"

typedef struct {
    int element; /* a Boolean element or a group, as the tables name it */
    int operation, variant;
    bool acquires; /* the operation waits for it, rather than holding it from an earlier one */
    double share;  /* of the operation's starts that this stands for */
} Occupation;

typedef struct {
    int count;
    Occupation *items;
} Occupations;

Occupations occupations_of(Arena *arena, const Design *design);

/* An average job of a design in an empty station, for formula_mean. */
Scope occupation_scope(Arena *arena, const ModelSpec *spec);

/* The mean of a formula for that job; `otherwise` if it is absent or has none. */
double occupation_mean(const Formula *formula, Scope scope, double otherwise);

/* Members times time, for one start of the operation. */
double occupation_time(const Occupation *occupation, const ModelSpec *spec, Scope scope);

#endif
