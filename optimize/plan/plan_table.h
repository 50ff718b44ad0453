/* Turns the rows of a plan between the two forms that they have. The search wants one decision in each row. A
 * reader wants all that concerns a train at an operation together, in the order of the day. */
#ifndef OPTIMIZE_PLAN_PLAN_TABLE_H
#define OPTIMIZE_PLAN_PLAN_TABLE_H

#include "optimize/plan/plan_rows.h"

#include <jansson.h>

/* A new array of PlanRows. */
GArray *plan_rows_apart(const DayPlan *plan);

/* An object for each row of plan.csv, whose keys are the columns. `diary` gives the order. */
json_t *plan_table_new(const GArray *rows, const Diary *diary);

/* Those objects as the text of a plan.csv. The result is for g_free. */
char *plan_table_text(const json_t *table);

#endif
