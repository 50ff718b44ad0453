/* The state that the stages of the descent share. The search itself is the loop of loop.h, and the other
 * stages come before and after it. Each stage is a function that takes at most one step, and returns the
 * next. */
#ifndef OPTIMIZE_SEARCH_DESCENT_STATE_H
#define OPTIMIZE_SEARCH_DESCENT_STATE_H

#include "optimize/search/descent.h"
#include "optimize/search/proposers.h"

typedef enum {
    STAGE_OPEN,
    STAGE_CLASSIC,
    STAGE_SEARCH,
    STAGE_CHECK,   /* each single step from the answer */
    STAGE_CONFIRM, /* the answer, on fresh seeds */
    STAGE_JUDGE,   /* while that runs */
    STAGE_DONE,
} DescentStage;

typedef struct {
    StepAccount account;
    const CandidateDesign *to;
} Step;

typedef struct {
    Study study;
    StudySubject subject;
    DescentPlan plan;
    SearchState search;
    Loop *loop;
    DescentStage stage;
    int step_count;
    Step *steps;
    double *carry;       /* of the classic rule: for each axis, the part of a step not yet taken */
    const char *stopped; /* why */

    Experiment *confirmation; /* of `designs`: the start, unless it is left out, and the best */
    Design *designs[2];
    int design_count, attempts;
    bool start_fails;
    bool reverted; /* the confirmation showed the start to be the better, so it is the answer */
} Descent;

/* Makes `to` the incumbent. */
void descent_take(Descent *descent, CandidateDesign *to, const char *because);

/* Whether the candidate is the start, or has been the incumbent. */
bool descent_has_passed(const Descent *descent, const CandidateDesign *candidate);

/* Each of these does its stage, and gives the next. */
DescentStage descent_classic(Descent *descent);
DescentStage descent_confirm(Descent *descent);
DescentStage descent_judge(Descent *descent);

/* Sets how much of the budget may be spent: all but what the confirmation needs and, unless `checking`, what
 * the last check needs. */
void descent_allow(Descent *descent, bool checking);

/* The samples of the confirmation; NULL for one that has not been made, or is not whole. */
const Sample *descent_confirmed_start(const Descent *descent);
const Sample *descent_confirmed_best(const Descent *descent);
void descent_drop_confirmation(Descent *descent);

/* The replications so far. */
int descent_spent(const Descent *descent);

Conclusion descent_record(const Study *study, Record *record);

/* Parts of the summary. `designs` maps each candidate to its number in the record, as an `int *`. */
json_t *descent_parameters(const Descent *descent, const double *values);
json_t *descent_point(const Descent *descent, const int *levels);
json_t *descent_steps(const Descent *descent, GHashTable *designs);
json_t *descent_pareto(const Descent *descent, GHashTable *designs);
json_t *descent_sensitivity(const Descent *descent);

#endif
