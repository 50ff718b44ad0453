/* Who was in the way, what was out of service, and what made a job late. All values are worked out by hand.
 */
#include "tests/support/simulation.h"

#define THROAT .elements = "element\nthroat\n"

/* The freight has the throat until 10, and the local, which came next, until 20. */
static void test_a_wait_is_shared_among_the_trains_that_come_first(void **state)
{
    (void)state;
    g_autoptr(Simulation) s =
        SIMULATE(THROAT,
                 .arrivals = "flow,operation,at\n"
                             "freight,pass,0\n"
                             "local,pass,2\n"
                             "express,pass,6\n",
                 .operations = "operation,duration,use,delay_cost\npass,10,throat,120\n");
    assert_figure(s, "knock_on.local.freight.delay", 8);
    assert_figure(s, "knock_on.express.freight.delay", 4);
    assert_figure(s, "knock_on.express.local.delay", 10);
    assert_figure(s, "knock_on.express.local.delay_cost", 20);
    assert_figure(s, "knock_on.freight.express.delay", 0);
}

/* Of three tracks, one is closed and two are occupied while the express waits 9 minutes. */
static void test_occupants_and_outages_share_the_delay_of_a_group(void **state)
{
    (void)state;
    g_autoptr(Simulation) s = SIMULATE(.elements = "element,groups\na,tracks\nb,tracks\nc,tracks\n",
                                       .outages = "element,at,duration\nc,0,60\n",
                                       .arrivals = "flow,operation,at\n"
                                                   "freight,stop,1\n"
                                                   "local,stop,1\n"
                                                   "express,stop,2\n",
                                       .operations = "operation,duration,use\nstop,10,tracks\n");
    assert_figure(s, "tracks.delay", 9);
    assert_figure(s, "tracks.delay_out_of_service", 3);
    assert_figure(s, "knock_on.express.freight.delay", 3);
    assert_figure(s, "knock_on.express.local.delay", 3);
}

/* The express waits from 2 to 10. Until 4 a freight and a local are in its way, then the freight and a
 * shunter, who came first, and from 6 the shunter and a second freight. */
static void test_occupants_that_come_and_go_share_a_wait_by_their_times(void **state)
{
    (void)state;
    g_autoptr(Simulation) s =
        SIMULATE(.elements = "element,count\ntracks,2\n",
                 .arrivals = "flow,operation,at,stay\nfreight,stop,0,6\nlocal,stop,0,4\nshunter,stop,1,"
                             "6\nfreight,stop,1.5,9\nexpress,stop,2,1\n",
                 .operations = "operation,duration,use\nstop,stay,tracks\n");
    assert_figure(s, "knock_on.express.local.delay", 1);
    assert_figure(s, "knock_on.express.shunter.delay", 3);
    assert_figure(s, "knock_on.express.freight.delay", 4);
    assert_figure(s, "knock_on.express.express.delay", 0);
}

/* The crew comes at 8:00. The first job waits an hour for that, and the second 10 minutes more. */
static void test_hours_count_as_out_of_service(void **state)
{
    (void)state;
    g_autoptr(Simulation) s = SIMULATE(.elements = "element,hours\ncrew,8:00-16:00\n",
                                       .arrivals = "flow,operation,at,count\nf,work,7:00,2\n",
                                       .operations = "operation,duration,use\nwork,10,crew\n");
    assert_figure(s, "crew.delay", 130);
    assert_figure(s, "crew.delay_out_of_service", 120);
    assert_figure(s, "knock_on.f.f.delay", 10);
}

static void test_an_interruption_is_knock_on_and_no_outage(void **state)
{
    (void)state;
    g_autoptr(Simulation) s =
        SIMULATE(.elements = "element\nloco\n", .arrivals = "flow,operation,at\nslow,shunt,0\nhot,rush,5\n",
                 .operations = "operation,duration,use,priority,interrupt\n"
                               "shunt,20,loco,0,\n"
                               "rush,7,loco,1,yes\n");
    assert_figure(s, "knock_on.slow.hot.delay", 7);
    assert_figure(s, "loco.delay_out_of_service", 0);
}

/* The train enters 2 late, waits 6 for the throat and runs 10. Its due time allows 14, so it is 4 late. */
static void test_lateness_is_shared_among_the_setbacks(void **state)
{
    (void)state;
    g_autoptr(Simulation) s = SIMULATE(THROAT,
                                       .arrivals = "flow,operation,at,lateness\n"
                                                   "freight,block,0,\n"
                                                   "express,pass,0,2\n",
                                       .operations = "operation,duration,use,next,due,late_cost\n"
                                                     "block,8,throat\n"
                                                     "pass,10,throat,depart\n"
                                                     "depart,,,,planned + 14,60\n");
    assert_figure(s, "throat.late_caused", 3);
    assert_figure(s, "throat.late_cost", 3);
    assert_figure(s, "(late entry).late_cost", 1);
    assert_figure(s, "(long durations).late_cost", 0);
}

/* It waits 8, and is 13 late: the other 5 are in the plan. */
static void test_lateness_beyond_the_waits_is_due_to_the_durations(void **state)
{
    (void)state;
    g_autoptr(Simulation) s =
        SIMULATE(THROAT, .arrivals = "flow,operation,at\nfreight,block,0\nexpress,pass,1\n",
                 .operations = "operation,duration,use,next,due\n"
                               "block,9,throat\n"
                               "pass,10,throat,depart\n"
                               "depart,,,,planned + 5\n");
    assert_figure(s, "throat.late_caused", 8);
    assert_figure(s, "(long durations).late_caused", 5);
}

/* The wait at the throat is made up at the platform. Only the wait for the exit, from 30 to 34, counts. */
static void test_a_wait_that_is_made_up_causes_no_lateness(void **state)
{
    (void)state;
    g_autoptr(Simulation) s = SIMULATE(.elements = "element\nthroat\nexit\n",
                                       .arrivals = "flow,operation,at\n"
                                                   "freight,block,0\n"
                                                   "freight,leave,24\n"
                                                   "express,pass,1\n",
                                       .operations = "operation,duration,use,next,earliest,due\n"
                                                     "block,9,throat\n"
                                                     "leave,10,exit\n"
                                                     "pass,10,throat,depart\n"
                                                     "depart,1,exit,,planned + 29,planned + 29\n");
    assert_figure(s, "throat.late_caused", 0);
    assert_figure(s, "exit.late_caused", 4);
}

/* The inspection waits 7 for the crew, and ends 7 - 2 minutes after the train could have left. */
static void test_a_branch_and_a_spawned_job_pass_their_setbacks_on(void **state)
{
    (void)state;
    g_autoptr(Simulation) s = SIMULATE(.elements = "element\ncrew\n",
                                       .arrivals = "flow,operation,at\nother,busy,0\ntrain,stand,1\n",
                                       .operations = "operation,duration,use,alongside,next,spawn,due\n"
                                                     "busy,8,crew\n"
                                                     "stand,5,,inspect,turn\n"
                                                     "inspect,3,crew\n"
                                                     "turn,,,,,depart\n"
                                                     "depart,,,,,,planned + 5\n");
    assert_figure(s, "crew.late_caused", 5);
    assert_figure(s, "(long durations).late_caused", 0);
}

/* Both branches wait 7 minutes. The train keeps the track for that long, out of 10 minutes in all, so 70% of
 * the next train's 9 minutes pass on, and they go to the same cause whichever branch starts first. */
static void test_branches_that_are_delayed_equally_pass_blame_to_one_root(void **state)
{
    (void)state;
    static const char *const priorities[] = {"brakes,3,crew,,,,1\nload,3,crane,,,,0\n",
                                             "brakes,3,crew,,,,0\nload,3,crane,,,,1\n"};
    for (size_t i = 0; i < G_N_ELEMENTS(priorities); i++) {
        g_autofree char *operations = g_strconcat("operation,duration,use,hold,alongside,next,priority\n"
                                                  "busy,8,crew; crane\n"
                                                  "stand,0,,track,brakes; load\n"
                                                  "pass,0,track\n",
                                                  priorities[i], NULL);
        g_autoptr(Simulation) s =
            SIMULATE(.elements = "element\ncrew\ncrane\ntrack\n", .operations = operations,
                     .arrivals = "flow,operation,at\nother,busy,0\ntrain,stand,1\nnext,pass,2\n");
        assert_figure(s, "crew.root_delay", 7 + 9 * 0.7);
        assert_figure(s, "crane.root_delay", 7);
    }
}

/* One job is refused at once, and one gives up after 2 minutes. */
static void test_timeouts_are_charged_to_what_was_waited_for(void **state)
{
    (void)state;
    g_autoptr(Simulation) s = SIMULATE(.elements = "element\nthroat\ncrew\n",
                                       .arrivals = "flow,operation,at\nf,block,0\nf,try,1\nf,ask,1\n",
                                       .operations = "operation,duration,use,timeout,timeout_cost\n"
                                                     "block,9,throat; crew\n"
                                                     "try,1,throat,0,100\n"
                                                     "ask,1,crew,2,30\n");
    assert_figure(s, "throat.timeout_cost", 100);
    assert_figure(s, "crew.timeout_cost", 30);
    assert_figure(s, "throat.root_cost", 100);
}

/* As in the test of root delay, a third of what the track causes is the loco's. B is 19 late. */
static void test_the_cost_of_lateness_passes_to_the_root(void **state)
{
    (void)state;
    g_autoptr(Simulation) s =
        SIMULATE(.elements = "element\ntrack\nloco\n",
                 .arrivals = "flow,operation,at\nf,enter,0\nf,enter,1\ng,shunt,0\n",
                 .operations = "operation,duration,use,hold,next,delay_cost,due,late_cost\n"
                               "enter,5,,track,leave,0,planned,180\n"
                               "leave,5,loco,,,0\n"
                               "shunt,15,loco,,,0\n");
    assert_figure(s, "track.late_cost", 57);
    assert_figure(s, "track.root_cost", 38);
    assert_figure(s, "loco.root_cost", 19);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_a_wait_is_shared_among_the_trains_that_come_first),
        cmocka_unit_test(test_occupants_and_outages_share_the_delay_of_a_group),
        cmocka_unit_test(test_occupants_that_come_and_go_share_a_wait_by_their_times),
        cmocka_unit_test(test_hours_count_as_out_of_service),
        cmocka_unit_test(test_an_interruption_is_knock_on_and_no_outage),
        cmocka_unit_test(test_lateness_is_shared_among_the_setbacks),
        cmocka_unit_test(test_lateness_beyond_the_waits_is_due_to_the_durations),
        cmocka_unit_test(test_a_wait_that_is_made_up_causes_no_lateness),
        cmocka_unit_test(test_a_branch_and_a_spawned_job_pass_their_setbacks_on),
        cmocka_unit_test(test_branches_that_are_delayed_equally_pass_blame_to_one_root),
        cmocka_unit_test(test_timeouts_are_charged_to_what_was_waited_for),
        cmocka_unit_test(test_the_cost_of_lateness_passes_to_the_root),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
