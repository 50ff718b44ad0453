/* The problem that a search for the day's plan solves. It does not change during a search. A plan is here an
 * array of PlanRows, each of which holds one decision. */
#ifndef OPTIMIZE_PLAN_PROBLEM_H
#define OPTIMIZE_PLAN_PROBLEM_H

#include "operations/model/day_plan.h"
#include "optimize/plan/planning.h"

#include <glib.h>

typedef struct {
    const Design *design; /* Its plan has the rows to start from, and binds every open operation. */
    const bool *open;     /* by operation: the search may decide there */
    Goal goal;
    bool weighs; /* A replication is made in each condition of scenarios.csv. */
    Workers *workers;
    const PlanPieces *single; /* by piece: that piece alone */
    /* By element, and then by its tracks: that track first, and then the others. NULL if it leaves no choice.
     */
    const PlanPieces *const *orders;
    Trial trial; /* Its seed is not the one on which the result is confirmed. */
    bool random; /* The replications differ. */
} PlanProblem;

/* Fills in all but `workers`, `trial` and `random`. The caller frees `problem->design`; the rest lives in the
 * arena. False, with errors, as planning_new says. */
bool plan_problem_read(PlanProblem *problem, Arena *arena, const Design *subject, PlanningRequest request,
                       bool *misused, Diagnostics *diagnostics);

#endif
