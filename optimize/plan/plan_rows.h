/* A plan as the search has it: an array of PlanRows in no order, each of which holds one decision. No two of
 * them decide the same thing. */
#ifndef OPTIMIZE_PLAN_PLAN_ROWS_H
#define OPTIMIZE_PLAN_PLAN_ROWS_H

#include "optimize/plan/diary.h"

typedef enum { DECIDES_VARIANT, DECIDES_TRACK, DECIDES_ROUTE, DECIDES_WAIT } PlanDecision;

static inline PlanRow *plan_row(const GArray *rows, guint index)
{
    return &g_array_index(rows, PlanRow, index);
}

static inline PlanDecision plan_row_decision(const PlanRow *row)
{
    return row->variant >= 0  ? DECIDES_VARIANT
           : row->tracks.text ? DECIDES_TRACK
           : row->via.text    ? DECIDES_ROUTE
                              : DECIDES_WAIT;
}

static inline bool plan_points_equal(PlanPoint a, PlanPoint b)
{
    return plan_point_covers(a, b) && a.call == b.call;
}

void plan_copy(GArray *to, const GArray *from);

/* Puts the row in the place of any that decides the same thing. */
void plan_put(GArray *rows, PlanRow row);

/* The sum of a hash of each row. So a change has the same difference of hashes in every plan. */
uint64_t plan_hash(const GArray *rows);

/* Whether `rows` gives some train a route that `other` does not. */
bool plan_adds_route(const GArray *rows, const GArray *other);

/* `rows` is a change to `from`. This makes it the same change to `to`. */
void plan_carry_over(GArray *rows, const GArray *from, const GArray *to);

/* Drops the open rows that had no part in the replication, and could have none in its repetition. */
void plan_drop_idle_rows(GArray *rows, const Diary *diary);

#endif
