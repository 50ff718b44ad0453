/* An Amender draws small changes to a plan from the diary of a replication. Most of them concern a train
 * that waited and the train that it waited for. It remembers the changes that did harm, and seldom draws
 * those again. Rows at operations that are not open are never changed. Only its key and what it is told
 * decide its draws. */
#ifndef OPTIMIZE_PLAN_AMEND_H
#define OPTIMIZE_PLAN_AMEND_H

#include "optimize/plan/plan_rows.h"

typedef struct Amender Amender;

Amender *amender_new(const PlanProblem *problem, uint64_t key);
void amender_free(Amender *amender);

/* A draw from 0 to just below 1. */
double amender_share(Amender *amender);

/* Changes `rows`, of which `diary` is a replication. False if it found nothing to change. */
bool amender_change(Amender *amender, GArray *rows, const Diary *diary);

/* `change` is a difference of two plan_hashes. It has been tried, and has lost this much. */
void amender_learn(Amender *amender, uint64_t change, double loss);

/* Whether to pass over a change that must not lose more than `bearable`. That is the more likely, the more
 * often it has. */
bool amender_doubts(Amender *amender, uint64_t change, double bearable);

#endif
