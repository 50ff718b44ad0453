/* Which route a train takes, and when it waits for one. */
#include "tests/support/simulation.h"

/* The main line takes 1 minute, the loop 1.5 and the siding 10. */
#define LINES(loop)                                                                                          \
    "piece,kind,length,right,speed,exists\n"                                                                 \
    "West,boundary,,main; loop; siding\n"                                                                    \
    "main,track,2000,East,120\n"                                                                             \
    "loop,track,1500,East,60," loop "\n"                                                                     \
    "siding,track,1000,East,6\n"                                                                             \
    "East,boundary\n"
#define TRAINS "flow,operation,at,label,from\n"
#define PASS                                                                                                 \
    "operation,move,duration,use\n"                                                                          \
    "pass,East\n"                                                                                            \
    "park,,600\n"                                                                                            \
    "work,,5,main\n"

static void test_the_fastest_route_depends_on_the_train(void **state)
{
    (void)state;
    g_autoptr(Simulation) s = SIMULATE(.layout = LINES("1"),
                                       .arrivals = "flow,operation,at,label,from,top\n"
                                                   "f,pass,0,A,West,160\n"
                                                   "f,pass,10,B,West,60\n"
                                                   "f,pass,20,C,West,6\n",
                                       .operations = "operation,move,speed\n"
                                                     "pass,East,top\n");
    assert_ends(s, "A", "pass", 1);
    assert_ends(s, "B", "pass", 11.5);
    assert_ends(s, "C", "pass", 30);
}

/* To wait 6 s for the main line would gain 24 s, which is not worth it. */
static void test_a_free_route_that_is_nearly_as_fast_is_taken(void **state)
{
    (void)state;
    g_autoptr(Simulation) s = SIMULATE(.layout = LINES("1"), .operations = PASS,
                                       .arrivals = TRAINS "f,pass,0,A,West\nf,pass,0.9,B,West\n");
    assert_starts(s, "B", "pass", 0.9);
    assert_ends(s, "B", "pass", 2.4);
}

static void test_a_train_waits_for_a_passing_one_instead_of_crawling(void **state)
{
    (void)state;
    g_autoptr(Simulation) s = SIMULATE(.layout = LINES("0"), .operations = PASS,
                                       .arrivals = TRAINS "f,pass,0,A,West\nf,pass,0.25,B,West\n");
    assert_ends(s, "B", "pass", 2);
    assert_figure(s, "main.delay", 0.75);
}

static void test_it_does_not_wait_for_a_train_that_stands(void **state)
{
    (void)state;
    g_autoptr(Simulation) s = SIMULATE(.layout = LINES("0"), .operations = PASS,
                                       .arrivals = TRAINS "f,park,0,A,main\nf,pass,1,B,West\n");
    assert_ends(s, "B", "pass", 11);
}

static void test_it_waits_for_the_second_best_route_too(void **state)
{
    (void)state;
    g_autoptr(Simulation) s =
        SIMULATE(.layout = LINES("1"), .operations = PASS,
                 .arrivals = TRAINS "f,park,0,A,main\nf,pass,1,B,West\nf,pass,2,C,West\n");
    assert_ends(s, "C", "pass", 4);
}

static void test_it_stops_waiting_when_the_fast_route_is_closed(void **state)
{
    (void)state;
    g_autoptr(Simulation) s =
        SIMULATE(.layout = LINES("0"), .operations = PASS, .arrivals = TRAINS "f,work,0,A\nf,pass,1,B,West\n",
                 .outages = "element,at,duration\nmain,3,60\n");
    assert_starts(s, "B", "pass", 3);
    assert_ends(s, "B", "pass", 13);
}

/* Of twelve trains, the ninth would wait 8 minutes and run 1, which beats the siding by no more than a
 * minute. So when the eighth has left at 7, it takes the siding. */
static void test_a_long_queue_uses_the_slow_route(void **state)
{
    (void)state;
    g_autoptr(Simulation) s = SIMULATE(.layout = LINES("0"), .operations = PASS,
                                       .arrivals = "flow,operation,at,count,from\nf,pass,0,12,West\n");
    assert_figure(s, "f.time_max", 17);
    assert_figure(s, "pass.wait_max", 10);
}

static void test_route_variants_is_a_cap(void **state)
{
    (void)state;
    g_autoptr(Simulation) s =
        SIMULATE(.settings = "setting,value\nroute_variants,2\n", .layout = LINES("1"), .operations = PASS,
                 .arrivals = TRAINS "f,park,0,A,main\nf,park,1,B,loop\nf,pass,2,C,West\n");
    assert_starts(s, "C", "pass", 600);
}

/* The way over the slow switch is 100 m shorter, but braking for it and speeding up again costs 25 s. */
static void test_a_train_with_inertia_avoids_a_slow_switch(void **state)
{
    (void)state;
    g_autoptr(Simulation) s =
        SIMULATE(.settings = "setting,value\nacceleration,1\nbraking,1\ntime_unit,s\n",
                 .layout = "piece,kind,length,right,speed\n"
                           "West,boundary,,in\n"
                           "in,link,1000,sharp; straight,144\n"
                           "sharp,switch,0,out,30\n"
                           "straight,link,100,out,144\n"
                           "out,link,1000,East,144\n"
                           "East,boundary\n",
                 .operations = "operation,move\npass,East\n", .arrivals = TRAINS "f,pass,0,A,West\n");
    assert_ends(s, "A", "pass", 2100 / 40.0);
}

/* The same fork is there 30 times, each behind a signal. The train keeps to 40 m/s all the way. */
static void test_slow_switches_are_avoided_on_a_long_line_with_signals(void **state)
{
    (void)state;
    g_autoptr(GString) layout = g_string_new("piece,kind,length,right,speed,signal\nWest,boundary,,in0\n");
    for (int i = 0; i < 30; i++)
        g_string_append_printf(layout,
                               "in%d,link,1000,sharp%d; straight%d,144,right\nsharp%d,switch,0,out%d,30\n"
                               "straight%d,link,100,out%d,144\nout%d,link,1000,in%d,144,right\n",
                               i, i, i, i, i, i, i, i, i + 1);
    g_string_append(layout, "in30,boundary\n");
    g_autoptr(Simulation) s =
        SIMULATE(.settings = "setting,value\nacceleration,1\nbraking,1\ntime_unit,s\n", .layout = layout->str,
                 .operations = "operation,move\npass,in30\n", .arrivals = TRAINS "f,pass,0,A,West\n");
    assert_ends(s, "A", "pass", 30 * 2100 / 40.0);
}

/* With no inertia too, the whole train passes the switch at 10 km/h: 500 m take 3 minutes, and the other
 * 2,000 m take 1. So it goes round, which takes 1.5. */
static void test_a_switch_with_no_length_slows_the_whole_train(void **state)
{
    (void)state;
    g_autoptr(Simulation) s = SIMULATE(.layout = "piece,kind,length,right,speed\n"
                                                 "West,boundary,,slow; round\n"
                                                 "slow,switch,0,main,10\n"
                                                 "main,link,2000,East,120\n"
                                                 "round,link,2500,East,120\n"
                                                 "East,boundary\n",
                                       .operations = "operation,move,via\nfree,East\nforced,East,slow\n",
                                       .arrivals = "flow,operation,at,label,from,length\n"
                                                   "f,free,0,A,West,500\n"
                                                   "f,forced,10,B,West,500\n");
    assert_ends(s, "A", "free", 1.5);
    assert_ends(s, "B", "forced", 14);
}

/* The run takes 6.6 + 0.9 minutes, and the tail clears the slow track after 6.6. A duration of 15 doubles
 * that.
 */
static void test_a_given_duration_stretches_the_run(void **state)
{
    (void)state;
    g_autoptr(Simulation) s = SIMULATE(.layout = "piece,kind,length,right,speed\n"
                                                 "West,boundary,,slow\n"
                                                 "slow,track,1000,fast,10\n"
                                                 "fast,track,1000,,60\n",
                                       .operations = "operation,move,duration\nfar,fast,15\nnear,slow\n",
                                       .arrivals = "flow,operation,at,label,from,length\n"
                                                   "f,far,0,A,West,100\n"
                                                   "f,near,1,B,West,100\n");
    assert_starts(s, "B", "near", 13.2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_the_fastest_route_depends_on_the_train),
        cmocka_unit_test(test_a_free_route_that_is_nearly_as_fast_is_taken),
        cmocka_unit_test(test_a_train_waits_for_a_passing_one_instead_of_crawling),
        cmocka_unit_test(test_it_does_not_wait_for_a_train_that_stands),
        cmocka_unit_test(test_it_waits_for_the_second_best_route_too),
        cmocka_unit_test(test_it_stops_waiting_when_the_fast_route_is_closed),
        cmocka_unit_test(test_a_long_queue_uses_the_slow_route),
        cmocka_unit_test(test_route_variants_is_a_cap),
        cmocka_unit_test(test_a_train_with_inertia_avoids_a_slow_switch),
        cmocka_unit_test(test_slow_switches_are_avoided_on_a_long_line_with_signals),
        cmocka_unit_test(test_a_switch_with_no_length_slows_the_whole_train),
        cmocka_unit_test(test_a_given_duration_stretches_the_run),
    };
    return cmocka_run_group_tests_name("route choice", tests, NULL, NULL);
}
