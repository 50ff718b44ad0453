/* Hours, outages, pauses, failures by running hours, and interruptions. */
#include "tests/support/simulation.h"

#define TWO_JOBS                                                                                             \
    .settings = "setting,value\n"                                                                            \
                "horizon,100\n",                                                                             \
    .elements = "element\n"                                                                                  \
                "crane\n",                                                                                   \
    .arrivals = "flow,operation,at,label\n"                                                                  \
                "f,lift,0,A\n"                                                                               \
                "f,lift,12,B\n",                                                                             \
    .operations = "operation,duration,use\n"                                                                 \
                  "lift,10,crane\n"

/* Out from 5 to 25. Of A's 10 minutes only 5 are in service. */
static void test_what_is_running_finishes(void **state)
{
    (void)state;
    g_autoptr(Simulation) s = SIMULATE(TWO_JOBS, .outages = "element,at,duration\n"
                                                            "crane,5,20\n");
    assert_ends(s, "A", "lift", 10);
    assert_starts(s, "B", "lift", 25);
    assert_figure(s, "crane.availability", 0.8);
    assert_figure(s, "crane.utilisation", 15.0 / 80);
}

static void test_a_pause_is_delay_but_no_wait(void **state)
{
    (void)state;
    g_autoptr(Simulation) s = SIMULATE(TWO_JOBS, .outages = "element,at,duration,effect\n"
                                                            "crane,5,20,pause\n");
    assert_ends(s, "A", "lift", 30);
    assert_figure(s, "crane.delay", 20 + 18);
    assert_figure(s, "lift.wait_mean", 9);
    assert_figure(s, "lift.duration_mean", 10);
}

static void test_an_operation_whose_time_is_up_ends_though_a_pause_begins(void **state)
{
    (void)state;
    g_autoptr(Simulation) s = SIMULATE(TWO_JOBS, .outages = "element,at,duration,effect\n"
                                                            "crane,10,1,pause\n");
    assert_ends(s, "A", "lift", 10);
}

/* Paused from 5 to 25 and measured from 15 to 20. */
static void test_a_pause_may_outlast_the_warmup_and_the_run(void **state)
{
    (void)state;
    g_autoptr(Simulation) s = SIMULATE(.settings = "setting,value\n"
                                                   "warmup,15\n"
                                                   "horizon,5\n",
                                       .elements = "element\n"
                                                   "crane\n",
                                       .arrivals = "flow,operation\n"
                                                   "f,lift\n",
                                       .operations = "operation,duration,use\n"
                                                     "lift,10,crane\n",
                                       .outages = "element,at,duration,effect\n"
                                                  "crane,5,20,pause\n");
    assert_figure(s, "crane.delay", 5);
}

/* A's quay is paused from 2 to 8, and its crane from 6 to 10. The line is freed 8 late, at 12. */
static void test_overlapping_pauses_share_the_blame_and_put_off_for(void **state)
{
    (void)state;
    g_autoptr(Simulation) s = SIMULATE(.elements = "element\n"
                                                   "quay\n"
                                                   "crane\n"
                                                   "line\n",
                                       .arrivals = "flow,operation,at,label\n"
                                                   "f,moor,0,A\n"
                                                   "f,pass,1,B\n",
                                       .operations = "operation,duration,use,hold,next\n"
                                                     "moor,,,quay,lift\n"
                                                     "lift,10,crane; line for 4\n"
                                                     "pass,,line\n",
                                       .outages = "element,at,duration,effect\n"
                                                  "quay,2,6,pause\n"
                                                  "crane,6,4,pause\n");
    assert_ends(s, "A", "lift", 18);
    assert_starts(s, "B", "pass", 12);
    assert_figure(s, "quay.delay", 4 + 1);
    assert_figure(s, "crane.delay", 1 + 2);
}

/* From 5 to 15 the loader stops, while the ship in the channel sails on and the next may not enter. */
static void test_one_storm_pauses_some_elements_and_closes_others(void **state)
{
    (void)state;
    g_autoptr(Simulation) s = SIMULATE(.elements = "element,count\n"
                                                   "loader,1\n"
                                                   "channel,2\n",
                                       .arrivals = "flow,operation,at,label\n"
                                                   "f,load,0,L\n"
                                                   "f,sail,0,A\n"
                                                   "f,sail,6,B\n",
                                       .operations = "operation,duration,use\n"
                                                     "load,10,loader\n"
                                                     "sail,10,channel\n",
                                       .outages = "element,at,duration\n"
                                                  "loader(pause); channel,5,10\n");
    assert_ends(s, "L", "load", 20);
    assert_ends(s, "A", "sail", 10);
    assert_starts(s, "B", "sail", 15);
}

static void test_every_counts_from_the_start_and_uptime_from_the_end(void **state)
{
    (void)state;
    g_autoptr(Simulation) s = SIMULATE(.settings = "setting,value\n"
                                                   "horizon,120\n",
                                       .elements = "element\n"
                                                   "a\n"
                                                   "b\n",
                                       .arrivals = "flow,operation\n"
                                                   "f,go\n",
                                       .operations = "operation\n"
                                                     "go\n",
                                       .outages = "element,at,every,uptime,duration\n"
                                                  "a,0,20,,10\n"
                                                  "b,0,,20,10\n");
    assert_figure(s, "a.availability", 1.0 / 2);
    assert_figure(s, "b.availability", 2.0 / 3);
}

/* Jobs of 10 come every 30. The 25th running minute is at 65, and the 50th at 130, just as that job ends. */
static void test_a_failure_comes_after_running_hours(void **state)
{
    (void)state;
    g_autoptr(Simulation) s = SIMULATE(.settings = "setting,value\n"
                                                   "horizon,150\n",
                                       .elements = "element\n"
                                                   "truck\n",
                                       .arrivals = "flow,operation,at,every\n"
                                                   "f,haul,0,30\n",
                                       .operations = "operation,duration,use\n"
                                                     "haul,10,truck\n",
                                       .outages = "element,runtime,duration,effect\n"
                                                  "truck,25,7,pause\n");
    assert_figure(s, "delay", 7);
    assert_figure(s, "f.time_max", 17);
    assert_figure(s, "truck.availability", 1 - 14.0 / 150);
}

/* Only the first truck is ever used, so only it fails. */
static void test_each_member_has_its_own_running_hours(void **state)
{
    (void)state;
    g_autoptr(Simulation) s = SIMULATE(.settings = "setting,value\n"
                                                   "horizon,100\n",
                                       .elements = "element,count\n"
                                                   "truck,2\n",
                                       .arrivals = "flow,operation\n"
                                                   "f,haul\n",
                                       .operations = "operation,duration,use\n"
                                                     "haul,30,truck\n",
                                       .outages = "element,runtime,duration\n"
                                                  "truck,25,10\n");
    assert_figure(s, "truck.availability", 1 - 10.0 / 200);
}

/* 130 trucks work for 30 minutes, beside 70 idle cranes. Each fails after 25, and again after 25 more of its
 * second job. */
static void test_every_member_of_a_large_pool_wears(void **state)
{
    (void)state;
    g_autoptr(Simulation) s = SIMULATE(.settings = "setting,value\nhorizon,100\n",
                                       .elements = "element,count\ncrane,70\ntruck,130\n",
                                       .arrivals = "flow,operation,at,count\nf,haul,0,130\nf,haul,50,130\n",
                                       .operations = "operation,duration,use\nhaul,30,truck\n",
                                       .outages = "element,runtime,duration\ntruck; crane,25,10\n");
    assert_figure(s, "truck.availability", 0.8);
    assert_figure(s, "crane.availability", 1);
}

/* Two crews begin 90 minutes' work at 15:00. The third job waits for the morning. */
static void test_overtime_is_work_past_the_end_of_the_shift(void **state)
{
    (void)state;
    g_autoptr(Simulation) s = SIMULATE(.settings = "setting,value\n"
                                                   "horizon,2d\n",
                                       .elements = "element,count,hours\n"
                                                   "crew,2,8:00-16:00\n",
                                       .arrivals = "flow,operation,at,count,label\n"
                                                   "f,work,15:00,2,A\n"
                                                   "f,work,15:10,1,B\n",
                                       .operations = "operation,duration,use\n"
                                                     "work,90,crew\n");
    assert_starts(s, "B", "work", 1440 + 480);
    assert_figure(s, "crew.overtime", 60);
    assert_figure(s, "crew.availability", 1.0 / 3);
}

static void test_a_bunker_out_of_service_is_neither_full_nor_empty(void **state)
{
    (void)state;
    g_autoptr(Simulation) s = SIMULATE(.elements = "element,kind,initial\n"
                                                   "yard,bunker,9\n",
                                       .arrivals = "flow,operation,at\n"
                                                   "f,take,5\n",
                                       .operations = "operation,take\n"
                                                     "take,yard(1)\n",
                                       .outages = "element,at,duration,effect\n"
                                                  "yard,0,20,pause\n");
    assert_figure(s, "yard.delay", 15);
    assert_figure(s, "yard.delay_empty", 0);
}

#define RANKS                                                                                                \
    "operation,duration,use,priority,interrupt\n"                                                            \
    "low,20,crane; line for 8,0\n"                                                                           \
    "middle,10,crane,1,yes\n"                                                                                \
    "high,3,crane,2,yes\n"                                                                                   \
    "pass,,line\n"

/* M takes the crane from L at 5, and H from M at 7. H ends at 10, M at 18 and L, 13 late, at 33. */
static void test_interruptions_nest(void **state)
{
    (void)state;
    g_autoptr(Simulation) s = SIMULATE(.elements = "element\n"
                                                   "crane\n"
                                                   "line\n",
                                       .operations = RANKS,
                                       .arrivals = "flow,operation,at,label\n"
                                                   "f,low,0,L\n"
                                                   "f,middle,5,M\n"
                                                   "f,high,7,H\n"
                                                   "f,pass,1,P\n");
    assert_ends(s, "H", "high", 10);
    assert_ends(s, "M", "middle", 18);
    assert_ends(s, "L", "low", 33);
    assert_starts(s, "P", "pass", 8 + 13);
    assert_figure(s, "cause.low.crane.delay", 13);
    assert_figure(s, "cause.middle.crane.delay", 3);
}

static void test_the_lowest_is_interrupted_and_an_equal_is_not(void **state)
{
    (void)state;
    g_autoptr(Simulation) s = SIMULATE(.elements = "element,count\n"
                                                   "crane,2\n"
                                                   "line,1\n",
                                       .operations = RANKS,
                                       .arrivals = "flow,operation,at,label\n"
                                                   "f,middle,0,M\n"
                                                   "f,low,1,L\n"
                                                   "f,middle,2,N\n"
                                                   "f,middle,3,O\n");
    assert_ends(s, "M", "middle", 10);
    assert_starts(s, "N", "middle", 2);
    assert_starts(s, "O", "middle", 10);
    assert_ends(s, "L", "low", 31);
}

/* The crane fails from 6 to 16 while it is lent: M ends at 25, and L has stood still since 5. */
static void test_a_pause_stops_both_the_urgent_job_and_the_one_it_interrupted(void **state)
{
    (void)state;
    g_autoptr(Simulation) s = SIMULATE(.elements = "element\n"
                                                   "crane\n"
                                                   "line\n",
                                       .operations = RANKS,
                                       .arrivals = "flow,operation,at,label\n"
                                                   "f,low,0,L\n"
                                                   "f,middle,5,M\n",
                                       .outages = "element,at,duration,effect\n"
                                                  "crane,6,10,pause\n");
    assert_ends(s, "M", "middle", 25);
    assert_ends(s, "L", "low", 40);
    assert_figure(s, "crane.delay", 10 + 20);
}

/* The crane is L's until 20, but its operation ends at 5. H lacks the line until 10, and from 5 the crane
 * too. */
static void test_a_for_that_outlasts_its_operation_is_not_interrupted(void **state)
{
    (void)state;
    g_autoptr(Simulation) s = SIMULATE(.elements = "element\n"
                                                   "crane\n"
                                                   "line\n",
                                       .arrivals = "flow,operation,at,label\n"
                                                   "f,low,0,L\n"
                                                   "f,pass,0,P\n"
                                                   "f,high,1,H\n",
                                       .operations = "operation,duration,use,priority,interrupt\n"
                                                     "low,5,crane for 20\n"
                                                     "pass,10,line,2\n"
                                                     "high,3,crane; line,1,yes\n");
    assert_starts(s, "H", "high", 20);
    assert_figure(s, "crane.delay", 2.5 + 10);
}

static void test_what_is_held_is_not_interrupted(void **state)
{
    (void)state;
    g_autoptr(Simulation) s = SIMULATE(.elements = "element\n"
                                                   "crane\n",
                                       .arrivals = "flow,operation,at,label\n"
                                                   "f,low,0,L\n"
                                                   "f,high,5,H\n",
                                       .operations = "operation,duration,use,hold,priority,interrupt\n"
                                                     "low,20,,crane\n"
                                                     "high,3,crane,,1,yes\n");
    assert_starts(s, "H", "high", 20);
    g_autoptr(Simulation) leaving =
        SIMULATE(.layout = "piece,kind,right\n"
                           "t,track,East\n"
                           "East,boundary\n",
                 .arrivals = "flow,operation,at,label,from\n"
                             "f,stand,0,L,t\n"
                             "f,high,5,H\n",
                 .operations = "operation,duration,use,hold,move,next,priority,interrupt\n"
                               "stand,,,t,,leave\n"
                               "leave,20,,,East\n"
                               "high,3,t,,,,1,yes\n");
    assert_starts(leaving, "H", "high", 20);
}

static void test_an_interruption_needs_the_parallel_elements_in_service(void **state)
{
    (void)state;
    g_autoptr(Simulation) s = SIMULATE(.elements = "element,with\n"
                                                   "crane,rail\n"
                                                   "rail,\n"
                                                   "line,\n",
                                       .operations = RANKS,
                                       .arrivals = "flow,operation,at,label\n"
                                                   "f,low,0,L\n"
                                                   "f,high,5,H\n",
                                       .outages = "element,at,duration\n"
                                                  "rail,4,6\n");
    assert_starts(s, "H", "high", 10);
}

/* The silo stops from 4 to 10. Loading and tipping stand still, and the job that moves nothing does not. */
static void test_a_pause_of_a_bunker_stops_loading_and_unloading(void **state)
{
    (void)state;
    g_autoptr(Simulation) s =
        SIMULATE(.elements = "element,kind,initial\nsilo,bunker,50\n",
                 .arrivals = "flow,operation,label,wagons\nf,load,L,0\nf,tip,T,5\nf,tip,E,0\n",
                 .operations = "operation,duration,take,put\nload,10,silo(20)\ntip,20,,silo\n",
                 .outages = "element,at,duration,effect\nsilo,4,6,pause\n");
    assert_ends(s, "L", "load", 16);
    assert_ends(s, "T", "tip", 26);
    assert_ends(s, "E", "tip", 20);
    assert_figure(s, "silo.delay", 12);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_what_is_running_finishes),
        cmocka_unit_test(test_a_pause_is_delay_but_no_wait),
        cmocka_unit_test(test_an_operation_whose_time_is_up_ends_though_a_pause_begins),
        cmocka_unit_test(test_a_pause_may_outlast_the_warmup_and_the_run),
        cmocka_unit_test(test_overlapping_pauses_share_the_blame_and_put_off_for),
        cmocka_unit_test(test_one_storm_pauses_some_elements_and_closes_others),
        cmocka_unit_test(test_every_counts_from_the_start_and_uptime_from_the_end),
        cmocka_unit_test(test_a_failure_comes_after_running_hours),
        cmocka_unit_test(test_each_member_has_its_own_running_hours),
        cmocka_unit_test(test_every_member_of_a_large_pool_wears),
        cmocka_unit_test(test_overtime_is_work_past_the_end_of_the_shift),
        cmocka_unit_test(test_a_bunker_out_of_service_is_neither_full_nor_empty),
        cmocka_unit_test(test_interruptions_nest),
        cmocka_unit_test(test_the_lowest_is_interrupted_and_an_equal_is_not),
        cmocka_unit_test(test_a_pause_stops_both_the_urgent_job_and_the_one_it_interrupted),
        cmocka_unit_test(test_a_for_that_outlasts_its_operation_is_not_interrupted),
        cmocka_unit_test(test_what_is_held_is_not_interrupted),
        cmocka_unit_test(test_an_interruption_needs_the_parallel_elements_in_service),
        cmocka_unit_test(test_a_pause_of_a_bunker_stops_loading_and_unloading),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
