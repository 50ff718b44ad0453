#include "control/check/load.h"
#include "tests/support/tables.h"
#include "tests/support/test.h"

#define EVERY_TEN "flow,operation,every\na,work,exponential(10)\n"
#define CREW "element\ncrew\n"

static ElementLoad load_of(const char *name, Tables tables)
{
    Design *design = tables_design(tables);
    Arena *arena = arena_new();
    const ElementLoad load =
        loads_expect(arena, design).elements[names_lookup(design->model->names, SPACE_OPERAND, name)->index];
    arena_free(arena);
    tables_design_free(design);
    return load;
}

static void feedback_solves_the_traffic_equations(void **state)
{
    (void)state;
    const ElementLoad load = load_of(
        "crew", (Tables){EVERY_TEN, "operation,duration,use,next\nwork,uniform(2; 4),crew(2),work(25%)\n",
                         .elements = "element,count\ncrew,4\n"});
    assert_near(load.busy, 0.1 / 0.75 * 3 * 2, 1e-6);
    assert_near(load.load, 0.2, 1e-6);
    assert_false(load.at_least);
}

static void hours_and_outages_leave_less_time(void **state)
{
    (void)state;
    const ElementLoad load =
        load_of("crew", (Tables){EVERY_TEN, "operation,duration,use\nwork,1,crew for 3\n",
                                 "element,hours\ncrew,6:00-18:00\n",
                                 .outages = "element,uptime,duration\ncrew,exponential(90),10\n"});
    assert_near(load.availability, 0.45, 1e-9);
    assert_near(load.load, 0.3 / 0.45, 1e-9);
}

static void a_timetable_counts_its_trains(void **state)
{
    (void)state;
    const Tables tables = {
        "flow,operation,at,every,count,repeat\na,work,6:00,1h,10,1d\nb,work,7:00,,,\nc,work,30:00,,,\n",
        "operation,duration,use\nwork,12,crew\n", CREW, .settings = "setting,value\nwarmup,1d\nhorizon,2d\n"};
    assert_near(load_of("crew", tables).load, 21 * 12 / 2880.0, 1e-9);
}

static void chance_is_averaged_where_means_do_not_carry(void **state)
{
    (void)state;
    assert_near(
        load_of("crew", (Tables){EVERY_TEN, "operation,duration,use\nwork,max(5; exponential(5)),crew\n",
                                 .elements = CREW})
            .load,
        0.5 + 0.5 / M_E, 0.02);
    const Tables some = {"flow,operation,every,dirty\na,work,10,binomial(1; 30%)\n",
                         "operation,when,duration,use\nwork,dirty,10,crew\nwork,not dirty,1,\n",
                         .elements = CREW};
    assert_near(load_of("crew", some).load, 0.3, 0.02);
}

static void what_is_held_has_a_lower_bound(void **state)
{
    (void)state;
    const ElementLoad load = load_of(
        "crew",
        (Tables){EVERY_TEN,
                 "operation,duration,hold,release,next\nwork,2,crew,,more\nmore,3,,crew,rest\nrest,9,,,\n",
                 .elements = CREW});
    assert_near(load.load, 0.5, 1e-9);
    assert_true(load.at_least);
}

static void formed_trains_come_as_fast_as_their_wagons(void **state)
{
    (void)state;
    const Tables tables = {
        "flow,operation,every,when,wagons\nin,to a,10,,5\nalso,to b,10,,5\nfirst,form a,,a >= "
        "50,\nsecond,form b,,b >= 20,\n",
        "operation,take,put,use,duration\nto a,,a,,\nto b,,b,,\nform a,a(50),b,,\nform b,b(20),,crew,8\n",
        .elements = "element,kind\na,bunker\nb,bunker\ncrew,\n"};
    assert_near(load_of("b", tables).outflow, 1, 1e-9);
    assert_near(load_of("crew", tables).load, 8.0 / 20, 1e-9);
}

static void what_waiting_decides_is_not_known(void **state)
{
    (void)state;
    assert_true(!isfinite(
        load_of("crew", (Tables){"flow,operation\na,work\n",
                                 "operation,duration,use,next\nwork,2,crew,work\n", .elements = CREW})
            .load));
    assert_true(
        !isfinite(load_of("crew", (Tables){EVERY_TEN, "operation,duration,use\nwork,20,crew\nwork,20,spare\n",
                                           .elements = "element\ncrew\nspare\n"})
                      .load));
}

/* Trains at 6:00, 13:00, 20:00 and 27:00 in each round; and at 6:00, 12:00, 18:00 and 24:00. */
static void a_round_holds_a_whole_number_of_jobs(void **state)
{
    (void)state;
    Design *design =
        tables_design((Tables){"flow,operation,at,every,repeat\nf,a,6:00,7h,1d\nf,b,,6h,1d\n",
                               "operation\na\nb\n", .settings = "setting,value\nwarmup,2d\nhorizon,10d\n"});
    const Loads loads = loads_expect(design->arena, design);
    assert_near(loads.operations[0].rate * 1440, 4, 1e-9);
    assert_near(loads.operations[1].rate * 1440, 4, 1e-9);
    tables_design_free(design);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_round_holds_a_whole_number_of_jobs),
        cmocka_unit_test(feedback_solves_the_traffic_equations),
        cmocka_unit_test(hours_and_outages_leave_less_time),
        cmocka_unit_test(a_timetable_counts_its_trains),
        cmocka_unit_test(chance_is_averaged_where_means_do_not_carry),
        cmocka_unit_test(what_is_held_has_a_lower_bound),
        cmocka_unit_test(formed_trains_come_as_fast_as_their_wagons),
        cmocka_unit_test(what_waiting_decides_is_not_known),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
