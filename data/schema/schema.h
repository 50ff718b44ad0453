/* The tables that a model may have, each with its columns, and the settings.
 *
 * This is constant data, made from the lists that column.h explains. The modules that read a table, the
 * public listing and the manual all use it, so they cannot disagree about which columns there are. */
#ifndef DATA_SCHEMA_SCHEMA_H
#define DATA_SCHEMA_SCHEMA_H

#include "data/schema/call_columns.h"
#include "data/schema/operation_columns.h"
#include "data/schema/plan_columns.h"
#include "data/schema/scenario_columns.h"
#include "data/schema/setting_columns.h"
#include "data/schema/table_columns.h"

typedef struct {
    TableFormat format;
    ColumnList columns;
    const char *help; /* This says what one row is. */
} TableSchema;

extern const TableSchema SETTINGS_TABLE, PARAMETERS_TABLE, ELEMENTS_TABLE, LAYOUT_TABLE, OPERATIONS_TABLE,
    ARRIVALS_TABLE, CALLS_TABLE, OUTAGES_TABLE, INFORMATION_TABLE, SITUATIONS_TABLE, SAMPLES_TABLE,
    COMPONENTS_TABLE, OBSERVED_TABLE, SCENARIOS_TABLE, PLAN_TABLE;

/* These are the three parts of the columns of OPERATIONS_TABLE. */
extern const ColumnList VARIANT_LIST, MOVE_LIST, WHOLE_LIST;

extern const ColumnList SETTING_LIST;

/* NULL if there is no such table, or if the name is NULL. */
const TableSchema *schema_table_named(const char *name);

/* NULL if the index is past the last table. */
const TableSchema *schema_table_at(int index);

#endif
