/* Which steps a row gets, which operations inherit members, and that the shortcuts change no figure. */
#include "tests/support/random_model.h"

static const char ELEMENTS[] =
    "element,kind,count,groups,with\ncrew,,2\nloco,,,locos\ncrane,,,,rail\nrail\npile,bunker\n";

static Design *design_of(const char *heading, const char *rows)
{
    g_autofree char *operations = g_strdup_printf("operation,%s\nwork,%s\nrest\n", heading, rows);
    Diagnostics *diagnostics = diagnostics_new();
    Design *design = tables_bind(
        (Tables){"flow,operation,size\ntrains,work,2\n", operations, .elements = ELEMENTS}, diagnostics);
    diagnostics_free(diagnostics);
    assert_non_null(design);
    return design;
}

static int count_steps(const char *heading, const char *rows)
{
    Design *design = design_of(heading, rows);
    const Operation *operation = design->spec.operations.items;
    const BoundVariant *variant = &operation->variants->bound;
    const JobSteps job_lists[] = {operation->bound.on_reach, operation->bound.on_start, variant->on_end};
    const StartSteps start_lists[] = {variant->before, variant->after};
    int count = 0;
    for (size_t list = 0; list < G_N_ELEMENTS(job_lists); list++)
        for (JobSteps step = job_lists[list]; step && *step; step++)
            count++;
    for (size_t list = 0; list < G_N_ELEMENTS(start_lists); list++)
        for (StartSteps step = start_lists[list]; step && *step; step++)
            count++;
    tables_design_free(design);
    return count;
}

static void test_a_row_has_only_the_steps_that_it_uses(void **state)
{
    (void)state;
    assert_int_equal(count_steps("duration,use,next,priority,delay_cost", "exponential(5),locos,rest,2,60"),
                     0);
    assert_int_equal(count_steps("cost", "5"), 1);
    assert_int_equal(count_steps("next", "rest(50%)"), 1);
    assert_int_equal(count_steps("priority", "size"), 1);
    assert_int_equal(count_steps("take", "pile(1)"), 1);
    assert_int_equal(count_steps("use", "crew for 5"),
                     2);                          /* It is timed at the start, and left at the end. */
    assert_int_equal(count_steps("due", "5"), 2); /* It is read, and then booked. */
}

static bool inherits(const char *heading, const char *rows)
{
    Design *design = design_of(heading, rows);
    const bool result = design->spec.operations.items->bound.inherits;
    tables_design_free(design);
    return result;
}

static void test_a_member_is_inherited_only_where_the_order_cannot_matter(void **state)
{
    (void)state;
    assert_true(inherits("use,duration", "crew,size"));
    assert_true(inherits("hold", "crew"));
    assert_true(inherits("use", "crew\nother,crew"));
    assert_true(inherits("use,priority", "crew,1\nother,crew(2),0"));
    assert_false(inherits("use,priority", "crew,0\nother,crew,1"));
    assert_false(inherits("use,priority", "crew,1\nother,crew,size"));
    assert_false(inherits("use", "crew\nother,crew; rail"));
    assert_false(inherits("use", "crew(2)"));
    assert_false(inherits("use", "loco"));
    assert_false(inherits("use", "rail"));
    assert_false(inherits("use,duration", "crew,pile"));
    assert_false(inherits("use,duration", "crew,1\nother,,free(crew)"));
}

/* Pools in a network, with whole minutes and operations of no time, so that most ticks have a tie. */
static Tables tied_network(Arena *arena, uint32_t seed)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    static const char *const DURATIONS[] = {"integer(0; 3)", "1", "0", "integer(1; 4)"};
    const int count = g_rand_int_range(random, 1, 7);
    g_autoptr(GString) rows = g_string_new("operation,use,hold,release,duration,priority,timeout,next\n");
    for (int i = 0; i < count; i++) {
        const int pool = g_rand_int_range(random, 0, 3), kind = g_rand_int_range(random, 0, 8);
        g_string_append_printf(rows,
                               kind == 0   ? "o%d,,p%d,"
                               : kind == 1 ? "o%d,p%d; p3,,"
                                           : "o%d,p%d,,",
                               i, pool);
        g_string_append_printf(rows, "%s,%s,%d,%s,", kind == 2 ? "p0" : "",
                               DURATIONS[g_rand_int_range(random, 0, 4)], g_rand_int_range(random, 0, 4) == 0,
                               kind == 3 ? "2" : "");
        g_string_append_printf(rows, i + 1 < count ? "o%d\n" : "\n", i + 1);
    }
    return (Tables){
        arena_printf(arena, "flow,operation,every\na,o0,integer(1; 4)\nb,o%d,integer(2; 6)\n", count / 2),
        arena_printf(arena, "%s", rows->str), "element,count\np0,2\np1,1\np2,3\np3,1\n",
        "setting,value\nhorizon,200\nwarmup,20\n",
        .outages =
            seed % 3 ? NULL : "element,every,duration,effect,each\np0,17,3,finish,yes\np1,23,2,pause\n"};
}

static void check_shortcuts(Arena *arena, uint32_t seed)
{
    g_autoptr(Simulation) checked = simulation_finish(simulation_begin(tied_network(arena, seed)));
    assert_int_not_equal(checked->outcome.verdict, VERDICT_FAILED);
    Run *run = run_new(checked->design);
    Outcome outcome = {0};
    run_begin(run, simulation_trial(checked, 0));
    run_finish(run, &outcome);
    g_autofree char *difference =
        outcomes_differ(checked->model, &checked->outcome, checked->model, &outcome, 1e-9);
    if (difference)
        simulation_fail(checked, difference);
    outcome_clear(&outcome);
    run_free(run);
}

static void test_inheriting_gives_the_figures_of_the_self_check(void **state)
{
    (void)state;
    for_each_seed(400, check_shortcuts);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_a_row_has_only_the_steps_that_it_uses),
        cmocka_unit_test(test_a_member_is_inherited_only_where_the_order_cannot_matter),
        cmocka_unit_test(test_inheriting_gives_the_figures_of_the_self_check),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
