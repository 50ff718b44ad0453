/* What a crowd (crowd.h) knows of the formulas of its operation. They see a job only through a few numbers,
 * so interval arithmetic tells what they give to all the jobs whose numbers lie in a box. */
#ifndef CONTROL_DISPATCH_CROWD_PLAN_H
#define CONTROL_DISPATCH_CROWD_PLAN_H

#include "control/dispatch/interest.h"
#include "data/formula/range.h"
#include "operations/engine/world.h"

/* A set of the numbers of a plan. */
typedef uint32_t NumberSet;

/* The formulas here read number i in the place of attribute i. */
typedef struct CrowdPlan {
    int count;
    const Formula *numbers;
    /* Those that the conditions read, and so on. A set is empty if the class key must see to that matter. */
    NumberSet conditions, amounts, ranks, lengths;
    Formula priority;
    Formula **terms, **transfers; /* by variant */
    int *loads;                   /* by unit: its number, or -1 */
} CrowdPlan;

/* Gives NULL if a crowd would be of no use. */
const CrowdPlan *crowd_plan_for(Arena *arena, const ModelSpec *spec, const Operation *operation,
                                const ClassKey *class_key);

/* A number that cannot be worked out may be anything. */
Range crowd_plan_number(const CrowdPlan *plan, World *world, Job *job, int number);

Range crowd_plan_range(const World *world, const Formula *formula, const Range *box);

/* The pieces to which a variant may take the job. */
Indices crowd_plan_targets(const World *world, const Job *job, const Variant *variant);

/* Stands for the answers that the conditions, the bunkers and the shared tracks now give to some jobs, or is
 * 0 if these may differ. The jobs are like `job`, except that the numbers in `wide` may lie anywhere in
 * `box`. If `alone` is set, `job` is the only one, and the result is not 0. */
uint64_t crowd_plan_answers(const CrowdPlan *plan, World *world, NumberSet wide, Job *job, const Range *box,
                            bool alone);

#endif
