/* Line timetables, and attributes in `use`, `hold`, `release` and `via`. Every train runs at 60 km/h, so a
 * kilometre takes a minute. */
#include "control/check/check.h"
#include "tests/support/simulation.h"

/* From A to B are 5 km, and from B to C 4 km. */
#define LINE                                                                                                 \
    "piece,kind,length,right,groups\nWest,boundary,,A,\nA,track,1000,ab,\nab,link,4000,B1; B2,\n"            \
    "B1,track,1000,bc,B\nB2,track,1000,bc,B\nbc,link,3000,C,\nC,track,1000,,\n"
#define SETTINGS "setting,value\nspeed,60\nwarmup,0\nhorizon,3d\n"
#define OPERATIONS                                                                                           \
    "operation,move,duration,earliest,due,next\n"                                                            \
    "run,next_place,,departure,departure,run(pass); stop\nstop,,dwell,,arrival,run\n"
#define ALL "flow,operation,label\ntrain,run,*\n"
#define CALLS "train,place,arrival,departure,dwell,pass,platform\n"
#define ON_LINE(rows, ...) SIMULATE(rows, OPERATIONS, .layout = LINE, .settings = SETTINGS, __VA_ARGS__)

/* The time of the n-th such event of a train, counted from 0. */
static Entry nth(const Simulation *simulation, TraceKind kind, const char *label, const char *operation,
                 int n)
{
    const int index = simulation_index(simulation, SPACE_OPERATION, operation);
    for (unsigned i = 0; i < simulation->ledger->entries->len; i++) {
        const Entry entry = g_array_index(simulation->ledger->entries, Entry, i);
        if (entry.kind == kind && entry.operation == index && !strcmp(entry.label, label) && !n--)
            return entry;
    }
    return (Entry){.time = NAN, .piece = -1};
}

#define assert_leaves(simulation, label, n, expected)                                                        \
    assert_near(nth(simulation, TRACE_START, label, "run", n).time, expected, 1e-4)

static void test_a_train_keeps_its_times_and_ends_at_its_last_call(void **state)
{
    (void)state;
    g_autoptr(Simulation) it = ON_LINE(ALL, .calls = CALLS "1,A,,6:00,,,\n1,B,6:06,6:09,,,\n1,C,6:14,,,,\n");
    assert_leaves(it, "1", 0, 360);
    assert_leaves(it, "1", 1, 369);
    assert_figure(it, "train.time_mean", 13);
    assert_figure(it, "train.finished", 1);
    assert_figure(it, "stop.late_mean", 0);
}

/* It comes to B at 6:15. With the least dwell it goes on at 6:16, and with the planned stop at 6:18. */
static void test_a_late_train_makes_up_time(void **state)
{
    (void)state;
    const char *late = "flow,operation,label,lateness\ntrain,run,1,10\n";
    g_autoptr(Simulation) quick =
        ON_LINE(late, .calls = CALLS "1,A,,6:00,,,\n1,B,6:06,6:09,1,,\n1,C,6:14,,,,\n");
    assert_leaves(quick, "1", 1, 376);
    assert_figure(quick, "stop.late_mean", (9 + 6) / 2.0);
    g_autoptr(Simulation) slow =
        ON_LINE(late, .calls = CALLS "1,A,,6:00,,,\n1,B,6:06,6:09,,,\n1,C,6:14,,,,\n");
    assert_leaves(slow, "1", 1, 378);
}

static void test_a_pass_does_not_wait_and_needs_no_time(void **state)
{
    (void)state;
    g_autoptr(Simulation) early =
        ON_LINE(ALL, .calls = CALLS "1,A,,6:00,,,\n1,B,,6:08,,yes,\n1,C,6:14,,,,\n");
    assert_leaves(early, "1", 1, 365);
    g_autoptr(Simulation) untimed = ON_LINE(ALL, .calls = CALLS "1,A,,6:00,,,\n1,B,,,,yes,\n1,C,6:14,,,,\n");
    assert_figure(untimed, "train.time_mean", 9);
    assert_figure(untimed, "run.late_mean", 0);
}

/* At 0.5 m/s², a start and a stop each cost 16⅔ s against 60 km/h. Both trains are too late to wait at B. */
static void test_a_call_with_no_dwell_is_still_a_stop(void **state)
{
    (void)state;
    g_autoptr(Simulation) it =
        SIMULATE("flow,operation,label,lateness\nlocal,run,1,10\nexpress,run,2,10\n", OPERATIONS,
                 .layout = LINE, .settings = SETTINGS "acceleration,0.5\nbraking,0.5\n",
                 .calls = CALLS "1,A,,6:00\n1,B,,6:05\n1,C,6:09\n2,A,,7:00\n2,B,,7:05,,yes\n2,C,7:09\n");
    assert_near(nth(it, TRACE_END, "1", "run", 1).time, 379 + 4 * 50 / 3.0 / 60, 1e-3);
    assert_near(nth(it, TRACE_END, "2", "run", 1).time, 439 + 2 * 50 / 3.0 / 60, 1e-3);
}

static void test_dashes_strokes_and_needless_platforms_are_read(void **state)
{
    (void)state;
    g_autoptr(Simulation) it =
        ON_LINE(ALL, .calls = CALLS "1,A,-,6:00,-,-,1\n1,B,|,|,,,–\n1,C,6:14,--,,,1; 2\n"
                                    "2,C,,7:00\n2,B,pass,7:10\n2,A,7:20,—\n");
    assert_leaves(it, "1", 1, 365);
    assert_leaves(it, "2", 1, 424);
    assert_figure(it, "train.time_mean", 9);
}

static void test_platforms_are_tried_in_the_order_of_the_call(void **state)
{
    (void)state;
    g_autoptr(Simulation) it =
        ON_LINE(ALL, .calls = CALLS "1,A,,6:00,,,\n1,B,6:06,6:40,,,2; 1\n1,C,6:45,,,,\n"
                                    "2,A,,6:10,,,\n2,B,6:16,6:20,,,B2; B1\n2,C,6:25,,,,\n"
                                    "3,A,,6:30,,,\n3,B,6:36,,,,2\n");
    assert_string_equal(simulation_place(it, "1", "stop"), "B2");
    assert_string_equal(simulation_place(it, "2", "stop"), "B1");
    /* Train 1 has no length, so it frees B2 when it reaches C. */
    assert_leaves(it, "3", 0, 404);
}

static void test_a_train_appears_on_the_first_free_platform(void **state)
{
    (void)state;
    g_autoptr(Simulation) it = ON_LINE(ALL, .calls = CALLS "1,B,5:50,6:20,,,\n1,C,6:25,,,,\n"
                                                           "2,B,,6:00,,,\n2,A,6:05,,,,\n");
    assert_leaves(it, "2", 0, 360);
}

static void test_times_go_on_past_midnight_and_follow_each_round(void **state)
{
    (void)state;
    g_autoptr(Simulation) night = ON_LINE("flow,operation,label,repeat\ntrain,run,1,1d\n",
                                          .calls = CALLS "1,A,,23:57,,,\n1,B,0:03,0:10,,,\n1,C,0:15,,,,\n");
    assert_leaves(night, "1", 1, 1450);
    assert_leaves(night, "1", 3, 2890);
    g_autoptr(Simulation) hourly = ON_LINE("flow,operation,label,every,count\ntrain,run,1,1h,3\n",
                                           .calls = CALLS "1,A,,6:00,,,\n1,B,6:06,6:09,,,\n1,C,6:14,,,,\n");
    assert_leaves(hourly, "1", 5, 489);
    g_autoptr(Simulation) later = ON_LINE("flow,operation,label,at,from\ntrain,run,1,1d 23:58,West\n",
                                          .calls = CALLS "1,A,0:00,0:04,,,\n1,B,0:10,,,,\n");
    assert_leaves(later, "1", 0, 2878);
    assert_leaves(later, "1", 1, 2884);
}

static void test_own_columns_are_attributes_of_this_call_and_the_next(void **state)
{
    (void)state;
    g_autoptr(Simulation) it =
        SIMULATE("flow,operation,label,top\ntrain,run,*,30\n",
                 "operation,move,speed,duration,next\nrun,next_place,next_top,,stop\n"
                 "stop,,,boarding / 10 + if(place = 'B'; 1; 0),run(calls_left > 0); clean\nclean,,,7,\n",
                 .layout = LINE, .settings = SETTINGS,
                 .calls = "train,place,departure,top,boarding\n1,A,0:00,,\n1,B,0:10,100,20\n1,C,0:20,,\n");
    assert_figure(it, "train.time_mean", 3 + (2 + 1) + 8 + 7);
}

static void test_a_label_with_a_star_takes_the_trains_that_are_left(void **state)
{
    (void)state;
    g_autoptr(Simulation) it = ON_LINE("flow,operation,label\nfast,run,ic*\nrest,run,*\nown,run,IC 2\n",
                                       .calls = CALLS "IC 1,A,,1:00,,,\nIC 2,A,,2:00,,,\nR 3,A,,3:00,,,\n"
                                                      "IC 1,B,1:05,,,,\nIC 2,B,2:05,,,,\nR 3,B,3:05,,,,\n");
    assert_figure(it, "fast.finished", 1);
    assert_figure(it, "own.finished", 1);
    assert_figure(it, "rest.finished", 1);
}

/* Each is planned to take the line while the other is on its way to the only place where they can cross. */
static void test_avoid_head_on_looks_along_the_calls(void **state)
{
    (void)state;
    g_autoptr(Simulation) it =
        SIMULATE(ALL, OPERATIONS, .settings = SETTINGS "avoid_head_on,yes\n",
                 .layout = "piece,kind,length,right\nW,boundary,,H1\nH1,track,1000,H2\nH2,track,1000,H3\n"
                           "H3,track,1000,E\nE,boundary,,\n",
                 .calls = "train,place,departure\n1,W,0:00\n1,H1,0:02\n1,H2,0:04\n1,H3,0:06\n1,E,0:06\n"
                          "2,E,0:01\n2,H3,0:03\n2,H2,0:05\n2,H1,0:07\n2,W,0:07\n");
    assert_leaves(it, "2", 0, 6);
}

/* Train 2 gets the section when train 1 has left it at 6:05, and the platform when train 1 has at 6:09. */
static void test_a_line_without_a_layout_holds_what_the_calls_name(void **state)
{
    (void)state;
    g_autoptr(Simulation) it = SIMULATE(
        ALL,
        "operation,use,hold,release,duration,earliest,next\n"
        "run,next_section,next_place,place,next_arrival - departure,departure,run\n",
        "element\nA\nAB\nBC\nB\nC\n", SETTINGS,
        .calls = "train,place,arrival,departure,section\n1,A,,6:00,\n1,B,6:05,6:06,AB\n1,C,6:09,,BC\n"
                 "2,A,,6:01,\n2,B,6:06,,AB\n");
    assert_leaves(it, "2", 0, 369);
    assert_figure(it, "AB.delay", 2);
    assert_figure(it, "B.delay", 6);
}

static void test_via_may_be_an_attribute_and_an_empty_one_names_nothing(void **state)
{
    (void)state;
    g_autoptr(Simulation) it = SIMULATE(
        "flow,operation,at,from,road\nslow,go,0,W,loop\nfast,go,30,W,\n",
        "operation,move,via\ngo,E,road; s\n", .settings = SETTINGS,
        .layout = "piece,kind,length,right\nW,boundary,,main; loop\nmain,track,1000,s\nloop,track,3000,s\n"
                  "s,switch,0,E\nE,boundary,,\n");
    assert_figure(it, "slow.time_mean", 3);
    assert_figure(it, "fast.time_mean", 1);
}

static void assert_said(const char *arrivals, const char *calls, const char *expected)
{
    Diagnostics *diagnostics = diagnostics_new();
    Design *design = tables_bind(
        (Tables){arrivals, OPERATIONS, .settings = SETTINGS, .layout = LINE, .calls = calls}, diagnostics);
    if (design)
        design_check(design, diagnostics);
    assert_diagnostics(diagnostics, expected);
    tables_design_free(design);
    diagnostics_free(diagnostics);
}

static void test_mistakes_are_named(void **state)
{
    (void)state;
    assert_said(ALL, CALLS "1,A,,6:00,,,\n1,B,6:06,6:07,,,2; 1\n1,C,6:12,,,,\n", "");
    assert_said(ALL, CALLS "1,A,,6:00,,,\n1,D,6:06,,,,\n", "no track, boundary or group \"D\"");
    assert_said(ALL, CALLS "1,A,,6:00,,,\n1,ab,6:06,,,,\n", "only at a track or a boundary");
    assert_said(ALL, CALLS "1,A,,6:00,,,\n1,B,6:06,,,,3\n", "no track \"3\" at \"B\", which has B1; B2");
    assert_said(ALL, CALLS "1,A,,6:00,,,\n1,B,6:06,,,,2/1\n", "write several platforms as in");
    assert_said(ALL, "train,station,departure\n1,A,6:00\n1,B,6:06\n", "needs a column \"place\"");
    assert_said(ALL, "train,place,arr,dep\n1,A,,6:00\n1,B,6:06,\n", "needs its times in columns");
    assert_said(ALL, "train,place,arrival,dep\n1,A,,6:00\n1,B,6:06,\n", "has no column \"departure\"");
    assert_said(ALL, "train,place,departure,track\n1,A,6:00,\n1,B,6:06,2\n", "a call has an arrival");
    assert_said(ALL, CALLS "1,A,-,1356\n1,B,-,-\n", "write 13:56");
    assert_said(ALL, CALLS "1,A,,600\n1,B,605\n", "");
    assert_said(ALL, CALLS "1,A,,6:00\n1,B,6:06,6:07,0:30\n1,C,6:12\n", "0:30 means 30min");
    assert_said(ALL, CALLS "1,A,,6:00\n1,B,6:06\n2,A,,7:00\n", "\"2\" has no call after this one");
    assert_said("flow,operation,label,at,from\nf,run,1,,\ng,run,7,0,A\n", CALLS "1,A,,6:00\n1,B,6:06\n",
                "names no train of calls.csv");
    assert_said(ALL, CALLS "1,A,,6:00,,,\n1,B,5:06,,,,\n", "5:06 is earlier than the time before it");
    assert_said(ALL, CALLS "1,A,,,,,\n1,B,5:06,,,,\n", "the first call of a train needs a time");
    assert_said("flow,operation,label\nf,run,1\n", CALLS "1,A,,6:00,,,\n1,B,,6:06,,,\n2,A,,7:00,,,\n",
                "has the label \"2\"");
    assert_said("flow,operation,label,from\nf,run,1,West\n", CALLS "1,A,,6:00,,,\n", "give the time");
    assert_said("flow,operation,label,dwell\nf,run,1,2\n", CALLS "1,A,,6:00,,,\n", "choose another name");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_a_train_keeps_its_times_and_ends_at_its_last_call),
        cmocka_unit_test(test_a_late_train_makes_up_time),
        cmocka_unit_test(test_a_pass_does_not_wait_and_needs_no_time),
        cmocka_unit_test(test_a_call_with_no_dwell_is_still_a_stop),
        cmocka_unit_test(test_dashes_strokes_and_needless_platforms_are_read),
        cmocka_unit_test(test_platforms_are_tried_in_the_order_of_the_call),
        cmocka_unit_test(test_a_train_appears_on_the_first_free_platform),
        cmocka_unit_test(test_times_go_on_past_midnight_and_follow_each_round),
        cmocka_unit_test(test_own_columns_are_attributes_of_this_call_and_the_next),
        cmocka_unit_test(test_a_label_with_a_star_takes_the_trains_that_are_left),
        cmocka_unit_test(test_avoid_head_on_looks_along_the_calls),
        cmocka_unit_test(test_a_line_without_a_layout_holds_what_the_calls_name),
        cmocka_unit_test(test_via_may_be_an_attribute_and_an_empty_one_names_nothing),
        cmocka_unit_test(test_mistakes_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
