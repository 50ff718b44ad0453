/* Components joined into one set of tables. */
#include "data/component/assembly.h"
#include "data/table/table_file.h"
#include "tests/support/sources.h"
#include "tests/support/test.h"

#include <glib.h>

typedef struct {
    Arena *arena;
    Source *source;
    Diagnostics *diagnostics;
    Assembly *assembly;
} Junction;

static int setup(void **state)
{
    Junction *junction = *state = g_new0(Junction, 1);
    junction->arena = arena_new();
    junction->source =
        source_of("parameters.csv", "parameter,value,price\nn,2,5\n", "elements.csv",
                  "element,kind,unit\npool\nore,bunker,t\nhump\n", "layout.csv", "piece,kind\nline,link\n",
                  "operations.csv", "operation\nrun\nhump\n", "yard/parameters.csv",
                  "parameter,value,price\ncrews,1,100\n", "yard/elements.csv",
                  "element,kind,groups\ncrew,,staff\nbowl,bunker\nhump\n", "yard/outages.csv",
                  "element,at\ncrew,1\nhump,2\n", "yard/layout.csv",
                  "piece,kind,left,right\nentry,boundary,,T\nT\nexit,boundary,T\n", "yard/operations.csv",
                  "operation\nhump\nleave\nleave\n", "pair/components.csv",
                  "component,folder,set\na,../yard,crews = 3\nb,../yard,crews = 4\n", NULL);
    return 0;
}

static int teardown(void **state)
{
    Junction *junction = *state;
    diagnostics_free(junction->diagnostics);
    source_free(junction->source);
    arena_free(junction->arena);
    g_free(junction);
    return 0;
}

/* Gives the messages. */
static const char *assemble(Junction *junction, const char *rows)
{
    source_add(junction->source, "components.csv",
               arena_printf(junction->arena, "component,folder,set,connect\n%s\n", rows));
    diagnostics_free(junction->diagnostics);
    junction->diagnostics = diagnostics_new();
    junction->assembly = assembly_new(junction->arena, junction->source, junction->diagnostics);
    g_autofree char *lines = diagnostics_lines(junction->diagnostics);
    return arena_text(junction->arena, lines);
}

static Table table_of(Junction *junction, const char *table)
{
    return assembly_table(junction->assembly, &(TableFormat){table, "", false, true});
}

/* Each row's full name, with its cell of `column` where that is not empty. */
static const char *listed(Junction *junction, const char *name, const char *column)
{
    Table table = table_of(junction, name);
    const char *text = "";
    for (int i = 0; i < table.count; i++) {
        Cell key = row_cell(&table.rows[i], table_first_column(name)),
             cell = row_cell(&table.rows[i], column);
        Space space = strcmp(name, "operations") == 0 ? SPACE_OPERATION : SPACE_OPERAND;
        text = arena_printf(junction->arena, "%s%s%s%s%s", text, i ? " " : "",
                            instance_qualify(junction->arena, key.instance, space, key.text),
                            cell_given(cell) ? ":" : "", cell.text);
    }
    return text;
}

static void instances_nest_and_the_outer_value_counts(void **state)
{
    Junction *junction = *state;
    assert_string_equal(assemble(junction, "east,yard\nport,pair,B.Crews = 9"), "");
    assert_string_equal(listed(junction, "parameters", "value"),
                        "n:2 east.crews:1 port.a.crews:3 port.b.crews:9");
    assert_int_equal(assembly_instance_count(junction->assembly), 4);
    assert_string_equal(assembly_instance_name(junction->assembly, 3), "port.b");
    assert_string_equal(row_cell(&table_of(junction, "parameters").rows[3], "value").place.file,
                        "components.csv");
}

static void a_connected_name_leaves_with_its_rows(void **state)
{
    Junction *junction = *state;
    assert_string_equal(assemble(junction, "e,yard,,crew = pool; leave = w.leave\nw,yard,,leave = run"), "");
    assert_string_equal(listed(junction, "operations", "use"), "run hump e.hump w.hump");
    assert_string_equal(listed(junction, "outages", "at"), "e.hump:2 w.crew:1 w.hump:2");
    assert_string_equal(listed(junction, "elements", "groups"),
                        "pool:e.staff ore hump e.bowl e.hump w.crew:staff w.bowl w.hump");
    const Instance *east = table_of(junction, "operations").rows[2].header->instance;
    assert_string_equal(instance_qualify(junction->arena, east, SPACE_OPERATION, "LEAVE"), "run");
    assert_string_equal(instance_qualify(junction->arena, east, SPACE_FLOW, "leave"), "e.leave");
}

static void a_parameter_that_follows_another_keeps_its_price(void **state)
{
    assert_string_equal(assemble(*state, "a,yard,crews = n\nb,yard,crews = n\nc,yard,,crews = n"), "");
    assert_string_equal(listed(*state, "parameters", "price"), "n:1 * (5) + 2 * (100)");
}

static void a_piece_takes_over_the_neighbours_of_boundaries(void **state)
{
    assert_string_equal(assemble(*state, "e,yard,,exit = line\nw,yard,,entry = line"), "");
    assert_string_equal(listed(*state, "layout", "left"), "line:e.T e.entry e.T w.T w.exit:T");
    assert_string_equal(listed(*state, "layout", "right"), "line:w.T e.entry:T e.T w.T w.exit");
}

static void every_connection_is_checked(void **state)
{
    static const char *const faults[][2] = {
        {"e,yard,,crw = pool",
         "components.csv:2: connect: the component has no operation, element or parameter "
         "\"crw\" (did you mean \"crew\"?)"},
        {"e,yard,,crew = pol", "this model has no operation, element or parameter \"pol\""},
        {"e,yard,,crew = ore", "\"e.crew\" is a Boolean element, but \"ore\" is a bunker"},
        {"e,yard,,leave = pool", "is an operation, but"},
        {"e,yard,,bowl = ore", "holds wagons, but \"ore\" holds t"},
        {"e,yard,,hump = hump", "write operation.hump or element.hump"},
        {"e,yard,,crew", "should read"},
        {"e,yard,,crew = pool; crew = hump", "is there twice"},
        {"e,yard,,crew = w.staff\nw,yard", "cannot stand for a group"},
        {"e,yard,,leave = w.leave\nw,yard,,leave = e.leave", "a cycle"},
        {"e,yard,crew = 2", "no parameter \"crew\" (did you mean \"crews\"?)"},
        {"e,yard,crews = 2,crews = n", "already stands for \"n\""},
        {"e,yard,crews = 2 * (n + 1)", "must be a number, or one parameter to follow"},
        {"e,yard\nE,yard", "already a component"},
        {"e.1,yard", "no dot"},
        {"e,", "name the folder"},
        {"e,yards", "no folder \"yards\""},
        {"e,yard/..", "a cycle"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(faults); i++)
        assert_contains(assemble(*state, faults[i][0]), faults[i][1]);
    assert_string_equal(assemble(*state, "e,yard,,element.hump = hump; operation.hump = hump"), "");
}

static void a_component_with_another_time_unit_is_refused(void **state)
{
    Junction *junction = *state;
    source_add(junction->source, "yard/settings.csv", "setting,value\nTime Unit,h\nspeed,40\nhorizon,9d\n");
    const char *messages = assemble(junction, "e,yard");
    assert_contains(messages, "the time_unit of \"yard\" is h, but the whole model's is min");
    source_add(junction->source, "settings.csv", "setting,value\ntime_unit,h\nspeed,40\n");
    assert_string_equal(assemble(junction, "e,yard"), "");
    assert_int_equal(table_of(junction, "settings").count, 2 + 3);
}

static void a_connected_element_leaves_a_list_of_outages(void **state)
{
    Junction *junction = *state;
    source_add(junction->source, "yard/outages.csv", "element,at\ncrew(pause); hump,1\ncrew(pause),2\n");
    assert_string_equal(assemble(junction, "e,yard,,crew = pool"), "");
    assert_string_equal(listed(junction, "outages", "at"), "e.hump:1");
}

static void a_number_is_not_the_track_of_that_name(void **state)
{
    Junction *junction = *state;
    source_add(junction->source, "layout.csv", "piece\n3\n");
    assert_string_equal(assemble(junction, "e,yard,crews = 3"), "");
    assert_string_equal(listed(junction, "parameters", "value"), "n:2 e.crews:3");
}

static void a_lost_table_or_component_breaks_the_assembly(void **state)
{
    Junction *junction = *state;
    assemble(junction, "e,yard,,crew = nothing");
    assert_false(assembly_is_broken(junction->assembly));
    assemble(junction, "e,nowhere");
    assert_true(assembly_is_broken(junction->assembly));
    source_add(junction->source, "yard/elements.csv", "name,kind\ncrew\n");
    assemble(junction, "e,yard");
    assert_true(assembly_is_broken(junction->assembly));
}

static void cycles_and_blow_ups_are_refused(void **state)
{
    Junction *junction = *state;
    source_add(junction->source, "yard/components.csv", "component,folder\nback,../pair\n");
    assert_contains(assemble(junction, "p,pair"), "yard/components.csv:2: folder: a cycle");
    for (int i = 0; i < 20; i++)
        source_add(junction->source, arena_printf(junction->arena, "%d/components.csv", i),
                   arena_printf(junction->arena, "component,folder\na,../%d\nb,../%d\n", i + 1, i + 1));
    const char *messages = assemble(junction, "x,0");
    assert_contains(messages, "nested more than 16 deep");
    assert_contains(messages, "more than 10000 components");
}

#define junction_test(test) cmocka_unit_test_setup_teardown(test, setup, teardown)

int main(void)
{
    const struct CMUnitTest tests[] = {
        junction_test(instances_nest_and_the_outer_value_counts),
        junction_test(a_connected_name_leaves_with_its_rows),
        junction_test(a_parameter_that_follows_another_keeps_its_price),
        junction_test(a_piece_takes_over_the_neighbours_of_boundaries),
        junction_test(every_connection_is_checked),
        junction_test(a_component_with_another_time_unit_is_refused),
        junction_test(a_number_is_not_the_track_of_that_name),
        junction_test(a_connected_element_leaves_a_list_of_outages),
        junction_test(a_lost_table_or_component_breaks_the_assembly),
        junction_test(cycles_and_blow_ups_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
