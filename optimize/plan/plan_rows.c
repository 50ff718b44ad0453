#include "optimize/plan/plan_rows.h"

#include "data/random/stream.h"

void plan_copy(GArray *to, const GArray *from)
{
    g_array_append_vals(g_array_set_size(to, 0), from->data, from->len);
}

void plan_put(GArray *rows, PlanRow row)
{
    for (guint i = 0; i < rows->len; i++) {
        PlanRow *it = plan_row(rows, i);
        if (plan_points_equal(it->at, row.at) && plan_points_equal(it->other, row.other) &&
            plan_row_decision(it) == plan_row_decision(&row)) {
            *it = row;
            return;
        }
    }
    g_array_append_val(rows, row);
}

static uint64_t row_hash(const PlanRow *row)
{
    const Indices pieces = row->tracks.text ? row->tracks.pieces : row->via.pieces;
    const int64_t parts[] = {row->at.train,
                             row->at.operation,
                             row->at.call,
                             row->other.train,
                             row->other.operation,
                             row->other.call,
                             row->variant,
                             row->hold,
                             row->tracks.pieces.count,
                             pieces.count ? *pieces.items : -1};
    uint64_t hash = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
        hash = stream_key(stream_key(hash, 0), (uint64_t)parts[i]);
    return hash;
}

uint64_t plan_hash(const GArray *rows)
{
    uint64_t hash = 0;
    for (guint i = 0; i < rows->len; i++)
        hash += row_hash(plan_row(rows, i));
    return hash;
}

static bool has_row(const GArray *rows, const PlanRow *row)
{
    for (guint i = 0; i < rows->len; i++)
        if (plan_points_equal(plan_row(rows, i)->at, row->at) && row_hash(plan_row(rows, i)) == row_hash(row))
            return true;
    return false;
}

bool plan_adds_route(const GArray *rows, const GArray *other)
{
    for (guint i = 0; i < rows->len; i++)
        if (plan_row_decision(plan_row(rows, i)) == DECIDES_ROUTE && !has_row(other, plan_row(rows, i)))
            return true;
    return false;
}

void plan_carry_over(GArray *rows, const GArray *from, const GArray *to)
{
    g_autoptr(GArray) changed = g_array_copy(rows);
    g_array_set_size(rows, 0);
    for (guint i = 0; i < to->len; i++)
        if (has_row(changed, plan_row(to, i)) || !has_row(from, plan_row(to, i)))
            g_array_append_vals(rows, plan_row(to, i), 1);
    for (guint i = 0; i < changed->len; i++)
        if (!has_row(from, plan_row(changed, i)))
            plan_put(rows, *plan_row(changed, i));
}

static bool is_idle(const PlanRow *row, const Diary *diary)
{
    double ready = INFINITY, other_start = -INFINITY;
    for (guint i = 0; i < diary->visits->len; i++) {
        const PlanVisit *visit = diary_visit(diary, (int)i);
        if (plan_point_covers(row->at, visit->at))
            ready = fmin(ready, visit->ready);
        if (plan_point_covers(row->other, visit->at))
            other_start = fmax(other_start, visit->start);
    }
    return isinf(ready) || (isfinite(other_start) && other_start < ready);
}

void plan_drop_idle_rows(GArray *rows, const Diary *diary)
{
    for (guint i = rows->len; i-- > 0;)
        if (diary->problem->open[plan_row(rows, i)->at.operation] && is_idle(plan_row(rows, i), diary))
            g_array_remove_index_fast(rows, i);
}
