#include "data/schema/schema.h"

#include <glib.h>

#define AS_COLUMN(key, kind, ...) {.name = #key, .type = kind, .help = __VA_ARGS__},
#define AS_FORMULA(key, ...) AS_COLUMN(key, __VA_ARGS__, .has_field = true)
#define AS_WHOLE_COLUMN(key, ...) AS_COLUMN(key, __VA_ARGS__, .whole_operation = true)
#define AS_WHOLE_FORMULA(key, ...) AS_FORMULA(key, __VA_ARGS__, .whole_operation = true)
#define AS_HEADING(key, ...) " " #key

#define HEADINGS(LIST) (&LIST(AS_HEADING, AS_HEADING)[1])
#define ITEMS(LIST) ((const Column[]){LIST(AS_COLUMN, AS_FORMULA)})

/* clang-format off */
#define TABLE(file, LIST, row, ...) \
    {{.name = file, .columns = HEADINGS(LIST), __VA_ARGS__}, {COLUMN_COUNT(LIST), ITEMS(LIST)}, row}

#define ALL_OPERATION_COLUMNS(COLUMN, FORMULA) \
    VARIANT_COLUMNS(COLUMN, FORMULA) MOVE_COLUMNS(COLUMN, FORMULA) WHOLE_COLUMNS(COLUMN, FORMULA)

static const Column OPERATION_ITEMS[] = {
    VARIANT_COLUMNS(AS_COLUMN, AS_FORMULA)
    MOVE_COLUMNS(AS_COLUMN, AS_FORMULA)
    WHOLE_COLUMNS(AS_WHOLE_COLUMN, AS_WHOLE_FORMULA)
};
/* clang-format on */

const ColumnList VARIANT_LIST = {COLUMN_COUNT(VARIANT_COLUMNS), OPERATION_ITEMS};
const ColumnList MOVE_LIST = {COLUMN_COUNT(MOVE_COLUMNS), OPERATION_ITEMS + COLUMN_COUNT(VARIANT_COLUMNS)};
const ColumnList WHOLE_LIST = {COLUMN_COUNT(WHOLE_COLUMNS),
                               OPERATION_ITEMS + COLUMN_COUNT(VARIANT_COLUMNS) + COLUMN_COUNT(MOVE_COLUMNS)};
const ColumnList SETTING_LIST = {COLUMN_COUNT(SETTING_COLUMNS), ITEMS(SETTING_COLUMNS)};

const TableSchema OPERATIONS_TABLE = {
    {.name = "operations", .columns = HEADINGS(ALL_OPERATION_COLUMNS), .required = true},
    {COLUMN_COUNT(ALL_OPERATION_COLUMNS), OPERATION_ITEMS},
    "an operation, or one more variant of it"};
const TableSchema SAMPLES_TABLE = {{.name = "samples", .columns = "", .open = true},
                                   {0, OPERATION_ITEMS},
                                   "observed values for `empirical(series)`; each column is one series"};
const TableSchema SETTINGS_TABLE = TABLE("settings", SETTINGS_FILE_COLUMNS, "a setting of the experiment");
const TableSchema PARAMETERS_TABLE =
    TABLE("parameters", PARAMETER_COLUMNS, "a number that formulas use and the optimiser may change");
const TableSchema ELEMENTS_TABLE =
    TABLE("elements", ELEMENT_COLUMNS, "a Boolean element or pool, a bunker, or a multi-valued element");
const TableSchema LAYOUT_TABLE =
    TABLE("layout", LAYOUT_COLUMNS, "a track, switch, crossing, link or boundary");
const TableSchema ARRIVALS_TABLE =
    TABLE("arrivals", ARRIVALS_COLUMNS, "a source of jobs, or one line of a timetable", .required = true,
          .open = true);
const TableSchema CALLS_TABLE =
    TABLE("calls", CALL_COLUMNS, "a call of a train at a place along its line", .open = true);
const TableSchema OUTAGES_TABLE =
    TABLE("outages", OUTAGE_COLUMNS, "a break, a maintenance window, a failure, a storm");
const TableSchema INFORMATION_TABLE =
    TABLE("information", INFORMATION_COLUMNS,
          "what the dispatcher knows of an element, and the messages that bring the news");
const TableSchema SITUATIONS_TABLE =
    TABLE("situations", SITUATION_COLUMNS, "a situation and the decision taken in it");
const TableSchema OBSERVED_TABLE =
    TABLE("observed", OBSERVED_COLUMNS, "a measured figure, or the measured time of one train");
const TableSchema COMPONENTS_TABLE =
    TABLE("components", COMPONENT_COLUMNS, "another model, included under a name");
const TableSchema SCENARIOS_TABLE = TABLE(
    "scenarios", SCENARIO_COLUMNS, "a named set of parameter values: an option or a condition", .open = true);
const TableSchema PLAN_TABLE = TABLE("plan", PLAN_COLUMNS, "what one train must do at one operation");

const TableSchema *schema_table_at(int index)
{
    static const TableSchema *const TABLES[] = {
        &SETTINGS_TABLE, &PARAMETERS_TABLE, &ELEMENTS_TABLE, &LAYOUT_TABLE,      &OPERATIONS_TABLE,
        &ARRIVALS_TABLE, &CALLS_TABLE,      &OUTAGES_TABLE,  &INFORMATION_TABLE, &SITUATIONS_TABLE,
        &SAMPLES_TABLE,  &COMPONENTS_TABLE, &OBSERVED_TABLE, &SCENARIOS_TABLE,   &PLAN_TABLE};
    return (size_t)index < G_N_ELEMENTS(TABLES) ? TABLES[index] : NULL;
}

const TableSchema *schema_table_named(const char *name)
{
    const TableSchema *table;
    for (int i = 0; (table = schema_table_at(i)) && g_strcmp0(table->format.name, name) != 0; i++)
        continue;
    return table;
}
