#include "optimize/plan/plan_table.h"

#include "data/schema/schema.h"
#include "data/table/csv_writer.h"

GArray *plan_rows_apart(const DayPlan *plan)
{
    GArray *rows = g_array_new(false, false, sizeof(PlanRow));
    for (const PlanRow *row = plan->rows; row < plan->rows + plan->count; row++) {
        const PlanRow parts[] = {{.at = row->at, .variant = row->variant},
                                 {.at = row->at, .variant = -1, .tracks = row->tracks},
                                 {.at = row->at, .variant = -1, .via = row->via},
                                 {.at = row->at, .variant = -1, .other = row->other, .hold = row->hold}};
        for (const PlanRow *part = parts; part < parts + G_N_ELEMENTS(parts); part++)
            if (part->hold || plan_row_decision(part) != DECIDES_WAIT)
                g_array_append_vals(rows, part, 1);
    }
    return rows;
}

/* A row, and the position of the first visit that it binds. */
typedef struct {
    const PlanRow *row;
    guint visit;
} PlacedRow;

static int by_start(const void *first, const void *second)
{
    const PlacedRow *a = first, *b = second;
    const int orders[] = {(int)a->visit - (int)b->visit, a->row->at.train - b->row->at.train,
                          a->row->at.operation - b->row->at.operation, a->row->at.call - b->row->at.call,
                          (int)plan_row_decision(a->row) - (int)plan_row_decision(b->row)};
    for (size_t i = 0; i < G_N_ELEMENTS(orders); i++)
        if (orders[i])
            return orders[i];
    return 0;
}

static GArray *in_order_of_day(const GArray *rows, const Diary *diary)
{
    GArray *placed = g_array_new(false, false, sizeof(PlacedRow));
    for (guint i = 0; i < rows->len; i++) {
        PlacedRow it = {plan_row(rows, i), 0};
        while (it.visit < diary->visits->len &&
               !plan_point_covers(it.row->at, diary_visit(diary, (int)it.visit)->at))
            it.visit++;
        g_array_append_val(placed, it);
    }
    g_array_sort(placed, by_start);
    return placed;
}

static json_t *hold_value(Tick hold, const Clock *clock)
{
    const double seconds = clock_time(clock, hold) * clock->unit_seconds;
    const bool in_minutes = fabs(remainder(seconds, 60)) < 1e-9;
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    g_ascii_formatd(digits, sizeof digits, "%.12g", in_minutes ? seconds / 60 : seconds);
    return hold == TICK_NEVER ? json_null() : json_sprintf("%s%s", digits, in_minutes ? "min" : "s");
}

/* `keys` are those of the train, the operation and the call. */
static void set_point(json_t *object, const char *const keys[3], const ModelSpec *spec, PlanPoint point)
{
    g_autofree char *call = day_plan_call_name(spec->plan, spec, point);
    json_object_set_new(object, keys[0], json_string(day_plan_train_name(spec, point.train)));
    json_object_set_new(object, keys[1], json_string(spec->operations.items[point.operation].name));
    json_object_set_new(object, keys[2], call ? json_string(call) : json_null());
}

static void set_decision(json_t *object, const ModelSpec *spec, const PlanRow *row)
{
    if (row->variant >= 0)
        json_object_set_new(object, "variant", json_integer(row->variant + 1));
    if (row->tracks.text)
        json_object_set_new(object, "track", json_string(row->tracks.text));
    if (row->via.text)
        json_object_set_new(object, "via", json_string(row->via.text));
    if (row->other.train)
        set_point(object, (const char *const[]){"gives_way_to", "gives_way_at", "gives_way_call"}, spec,
                  row->other);
    if (row->hold)
        json_object_set_new(object, "hold", hold_value(row->hold, &spec->clock));
}

json_t *plan_table_new(const GArray *rows, const Diary *diary)
{
    const ModelSpec *spec = &diary->problem->design->spec;
    g_autoptr(GArray) placed = in_order_of_day(rows, diary);
    json_t *table = json_array(), *object = NULL;
    const PlanRow *last = NULL;
    for (guint i = 0; i < placed->len; i++) {
        const PlanRow *row = g_array_index(placed, PlacedRow, i).row;
        if (!last || !plan_points_equal(last->at, row->at) ||
            plan_row_decision(last) == plan_row_decision(row)) {
            json_array_append_new(table, object = json_object());
            for (int c = 0; c < PLAN_TABLE.columns.count; c++)
                json_object_set_new(object, PLAN_TABLE.columns.items[c].name, json_null());
            set_point(object, (const char *const[]){"train", "operation", "call"}, spec, row->at);
        }
        set_decision(object, spec, row);
        last = row;
    }
    return table;
}

char *plan_table_text(const json_t *table)
{
    CsvWriter writer = {.out = g_string_new(NULL), .model = true};
    csv_put_headings(&writer, PLAN_TABLE.format.columns);
    csv_end_row(&writer);
    for (size_t i = 0; i < json_array_size(table); i++) {
        for (int c = 0; c < PLAN_TABLE.columns.count; c++) {
            const json_t *value = json_object_get(json_array_get(table, i), PLAN_TABLE.columns.items[c].name);
            const char *text = json_is_string(value) ? json_string_value(value) : "";
            /* A row that began with `#` would be a comment. */
            g_autofree char *cell = g_strconcat(c == 0 && *text == '#' ? "\u00a0" : "", text, NULL);
            if (json_is_integer(value))
                csv_put_integer(&writer, json_integer_value(value));
            else
                csv_put_text(&writer, cell);
        }
        csv_end_row(&writer);
    }
    return g_string_free(writer.out, false);
}
