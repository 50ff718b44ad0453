/* Costs and means of a timetable that ends are for the days that it covers, whatever the horizon. */
#include "control/check/load.h"
#include "tests/support/simulation.h"

static const char WORK[] = "operation,duration,use,cost\nwork,1h,crew,10\n";

static double figure_with(const char *arrivals, const char *operations, const char *settings,
                          const char *name)
{
    g_autofree char *table = g_strconcat("setting,value\n", settings, "\n", NULL);
    g_autoptr(Simulation) simulation =
        SIMULATE(.arrivals = arrivals, .operations = operations, .settings = table,
                 .elements = "element,kind,initial,holding_cost\ncrew,,,\nstock,bunker,10,1\n");
    return simulation_figure(simulation, name);
}

/* Each job costs 10. */
static void test_the_days_of_a_timetable(void **state)
{
    (void)state;
    static const struct {
        const char *rows;
        double cost;
    } CASES[] = {
        {"a,work,6:00,,2\n", 20},
        {"a,work,5d 6:00,,2\n", 20},
        {"a,work,18:00,,\na,work,1d 7:00,,\n", 20}, /* one night */
        {"a,work,0:10,2h,13\n", 130},               /* the last train runs after midnight */
        {"a,work,2:00,1d,7\n", 10},
        {"a,work,6:00,,\na,work,2d 9:00,,2\n", 10},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_autofree char *arrivals = g_strconcat("flow,operation,at,every,count\n", CASES[i].rows, NULL);
        assert_near(figure_with(arrivals, WORK, "horizon,7d", "work_cost"), CASES[i].cost, 1e-9);
        assert_near(figure_with(arrivals, WORK, "horizon,30d", "work_cost"), CASES[i].cost, 1e-9);
    }
    const char *morning = "flow,operation,at,count\na,work,6:00,2\n";
    const char *week = "flow,operation,at,every,count\na,work,2:00,1d,7\n";
    assert_near(figure_with(morning, WORK, "horizon,12h", "work_cost"), 20, 1e-9);
    assert_near(figure_with(week, WORK, "horizon,2d", "work_cost"), 10, 1e-9);
    assert_near(figure_with(week, WORK, "horizon,20d\nwarmup,2d", "work_cost"), 10, 1e-9);
}

/* Two jobs at 6:00 take an hour each, and each then adds 12 to a stock of 10. */
static void test_means_over_time_are_not_diluted(void **state)
{
    (void)state;
    const char *work = "operation,duration,use,put\nwork,1h,crew,stock(12)\n";
    static const char *const STARTS[][2] = {
        {"6:00", "horizon,1d"}, {"6:00", "horizon,9d"}, {"3d 6:00", "horizon,9d"}};
    for (size_t i = 0; i < G_N_ELEMENTS(STARTS); i++) {
        g_autofree char *rows =
            g_strdup_printf("flow,operation,at,count,wagons\na,work,%s,2,12\n", STARTS[i][0]);
        const char *horizon = STARTS[i][1];
        const double stock_hours = 10 * 24 + 12 * 17 + 12 * 16;
        assert_near(figure_with(rows, work, horizon, "crew.utilisation"), 2.0 / 24, 1e-9);
        assert_near(figure_with(rows, work, horizon, "work.queue_mean"), 1.0 / 24, 1e-9);
        assert_near(figure_with(rows, work, horizon, "a.in_system_mean"), 3.0 / 24, 1e-9);
        assert_near(figure_with(rows, work, horizon, "stock.level_mean"), stock_hours / 24, 1e-9);
        assert_near(figure_with(rows, work, horizon, "holding_cost"), stock_hours, 1e-6);
    }
}

/* In each of these the crew does a job every hour for ever, which costs 240 a day. */
static void test_work_without_end_is_no_timetable(void **state)
{
    (void)state;
    const char *one = "flow,operation,at\na,work,0\n";
    assert_near(figure_with(one, "operation,duration,use,cost,next\nwork,1h,crew,10,work\n", "horizon,5d",
                            "work_cost"),
                240, 2);
    assert_near(figure_with(one, "operation,duration,use,cost,spawn\nwork,1h,crew,10,work\n", "horizon,5d",
                            "work_cost"),
                240, 2);
    assert_near(
        figure_with("flow,operation,at,when\na,work,0,\nb,work,,1\n", WORK, "horizon,5d", "work_cost"), 240,
        2);
}

static void test_expected_loads_are_not_diluted(void **state)
{
    (void)state;
    Design *design = tables_design((Tables){"flow,operation,at,count\na,work,6:00,12\n", WORK,
                                            "element\ncrew\n", .settings = "setting,value\nhorizon,7d\n"});
    Arena *arena = arena_new();
    const int crew = names_lookup(design->model->names, SPACE_OPERAND, "crew")->index;
    assert_near(loads_expect(arena, design).elements[crew].load, 0.5, 1e-9);
    arena_free(arena);
    tables_design_free(design);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_the_days_of_a_timetable),
        cmocka_unit_test(test_means_over_time_are_not_diluted),
        cmocka_unit_test(test_expected_loads_are_not_diluted),
        cmocka_unit_test(test_work_without_end_is_no_timetable),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
