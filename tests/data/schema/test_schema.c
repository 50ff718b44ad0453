/* The lists of columns are sound, and the loader does what they say. */
#include "data/schema/schema.h"
#include "istra/include/istra_schema.h"
#include "tests/support/simulation.h"

#include <glib.h>
#include <string.h>

static const IstraColumn *listed(const char *table, const char *name)
{
    for (int t = 0; istra_table(t); t++)
        for (int c = 0; istra_table_column(istra_table(t), c); c++)
            if (g_str_equal(istra_table_name(istra_table(t)), table) &&
                g_str_equal(istra_column_name(istra_table_column(istra_table(t), c)), name))
                return istra_table_column(istra_table(t), c);
    return NULL;
}

static void test_the_api_lists_tables_columns_and_settings(void **state)
{
    (void)state;
    const IstraTable *arrivals = istra_table(5);
    assert_string_equal(istra_table_name(arrivals), "arrivals");
    assert_contains(istra_table_help(arrivals), "timetable");
    assert_true(istra_table_is_required(arrivals) && istra_table_is_open(arrivals));
    assert_false(istra_table_is_required(istra_table(0)) || istra_table_is_open(istra_table(0)));
    assert_string_equal(istra_column_name(istra_table_column(arrivals, 0)), "flow");
    assert_string_equal(istra_column_type(listed("outages", "effect")), "word");
    assert_string_equal(istra_column_words(listed("outages", "effect")), "finish pause");
    assert_string_equal(istra_column_words(listed("outages", "each")), "no yes");
    assert_string_equal(istra_column_type(listed("situations", "loss")), "probability");
    assert_string_equal(istra_column_unit(listed("layout", "speed")), "km/h");
    assert_string_equal(istra_column_names(listed("operations", "use")), "boolean group attribute");
    assert_int_equal(istra_column_reads(listed("arrivals", "when")),
                     ISTRA_READS_PARAMETERS | ISTRA_READS_STATE);
    assert_int_equal(istra_column_reads(listed("elements", "count")), ISTRA_READS_PARAMETERS);
    assert_int_equal(istra_column_reads(listed("parameters", "value")), 0);
    assert_int_equal(istra_column_reads(listed("arrivals", "label")), 0);
    assert_true(istra_column_decides_start(listed("operations", "when")));
    assert_false(istra_column_decides_start(listed("operations", "cost")));
    assert_true(istra_column_is_first_row_only(listed("operations", "due")));
    assert_false(istra_column_is_first_row_only(listed("operations", "braking")));
    assert_string_equal(istra_column_name(istra_setting(0)), "horizon");
    assert_string_equal(istra_column_default(istra_setting(0)), "1d");
    assert_true(!istra_table(-1) && !istra_setting(1000) && !istra_table_column(NULL, 0));
    assert_true(!istra_column_help(NULL) && !istra_table_name(NULL) && !istra_column_reads(NULL));
}

static void check_list(const ColumnList *list)
{
    static const char *const KINDS[] = {
        "boolean", "bunker", "multi",     "piece",     "track", "boundary",  "image",     "group",   "area",
        "unit",    "value",  "attribute", "operation", "flow",  "parameter", "component", "setting", NULL};
    EACH_COLUMN(column, *list)
    {
        assert_ptr_equal(column_named(list, column->name), column);
        assert_true(g_str_has_suffix(column->help, "."));
        assert_true(column->type != COLUMN_WORD || column->words);
        assert_true(column->type > COLUMN_ASSIGNMENTS || column->names);
        if (column->companion)
            assert_string_equal(column_named(list, column->companion)->name, column->companion);
        /* The dispatcher is told of changes of state, but not of the passing of time. */
        assert_false(column->decides_start && column->reads & ~(unsigned)READS_STATE_AND_JOB);
        g_auto(GStrv) kinds = g_strsplit(column->names ?: "", " ", -1);
        for (char **kind = kinds; *kind; kind++)
            assert_true(g_strv_contains(KINDS, *kind));
    }
}

static void test_every_entry_is_complete(void **state)
{
    (void)state;
    for (int i = 0; schema_table_at(i); i++)
        check_list(&schema_table_at(i)->columns);
    check_list(&SETTING_LIST);
}

/* Adds a column that has the same cell in every row. */
static char *with_column(const char *table, const char *heading, const char *cell)
{
    g_auto(GStrv) lines = g_strsplit(table, "\n", -1);
    GString *text = g_string_new(NULL);
    for (char **line = lines; **line; line++)
        g_string_append_printf(text, "%s,%s\n", *line, line == lines ? heading : cell);
    return g_string_free(text, FALSE);
}

static void assert_same_figures(const Simulation *usual, Tables tables)
{
    g_autoptr(Simulation) other = simulation_finish(simulation_begin(tables));
    g_autofree char *difference =
        outcomes_differ(usual->model, &usual->outcome, other->model, &other->outcome, 1e-9);
    assert_string_equal(difference ?: "", "");
}

static void test_an_empty_cell_means_the_listed_default(void **state)
{
    (void)state;
    Tables tables = {
        .arrivals = "flow,operation,every,wagons\ntrains,hump,exponential(10),3\n",
        .operations =
            "operation,when,duration,use,deal,due,timeout\nhump,mode = on,8,crew,a; b,planned + 2,20\n",
        .elements = "element,kind,values\ncrew,,\na,bunker,\nb,bunker,\nmode,multi,on; off\n",
        .outages = "element,uptime,duration\ncrew,exponential(90),15\n",
        .information = "element,source\nseen,a\n",
        .situations = "control,when,decision\nmode,seen < 100,on\nmode,,off\n"};
    const struct {
        const TableSchema *schema;
        const char **text;
    } parts[] = {{&ARRIVALS_TABLE, &tables.arrivals},
                 {&OPERATIONS_TABLE, &tables.operations},
                 {&OUTAGES_TABLE, &tables.outages},
                 {&INFORMATION_TABLE, &tables.information},
                 {&SITUATIONS_TABLE, &tables.situations}};
    g_autoptr(Simulation) usual = simulation_finish(simulation_begin(tables));
    assert_true(simulation_figure(usual, "hump.wait_mean") > 0);
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
        const char *written = *parts[i].text;
        EACH_COLUMN(column, parts[i].schema->columns)
        {
            if (!column->otherwise)
                continue;
            g_autofree char *text = with_column(written, column->name, column->otherwise);
            *parts[i].text = text;
            assert_same_figures(usual, tables);
            *parts[i].text = written;
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_the_api_lists_tables_columns_and_settings),
        cmocka_unit_test(test_every_entry_is_complete),
        cmocka_unit_test(test_an_empty_cell_means_the_listed_default),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
