/* Images of the state, situations and their decisions; and what comes from outside a run. */
#include "tests/support/simulation.h"

/* The yard gets 10 wagons at 10 and 10 more at 20. D leaves when the dispatcher sees 20. */
static Simulation *seen_as(const char *information)
{
    return SIMULATE(.settings = "setting,value\n"
                                "horizon,100\n",
                    .elements = "element,kind\n"
                                "yard,bunker\n",
                    .arrivals = "flow,operation,at,every,count,wagons,label\n"
                                "in,put,10,10,2,10\n"
                                "out,go,0,,,,D\n",
                    .operations = "operation,when,put\n"
                                  "put,,yard\n"
                                  "go,seen >= 20\n",
                    .information = information);
}

static void test_a_late_message_delays_the_job_that_waits_for_it(void **state)
{
    (void)state;
    g_autoptr(Simulation) s = seen_as("element,source,delay\n"
                                      "seen,yard,4\n");
    assert_starts(s, "D", "go", 24);
    assert_figure(s, "seen.delay", 24);
    assert_figure(s, "seen.error_mean", 2 * 10 * 4 / 100.0);
}

static void test_reports_come_at_their_interval(void **state)
{
    (void)state;
    g_autoptr(Simulation) s = seen_as("element,source,every\n"
                                      "seen,yard,15\n");
    assert_starts(s, "D", "go", 30);
    assert_figure(s, "seen.error_mean", (10 * 5 + 10 * 10) / 100.0);
}

static void test_delays_add_up_from_level_to_level(void **state)
{
    (void)state;
    g_autoptr(Simulation) s = seen_as("element,source,delay\n"
                                      "seen,local,3\n"
                                      "local,yard,4\n");
    assert_starts(s, "D", "go", 27);
}

/* Each change is reported as 13: the image is 3 off from 10, and 6 off from 20. */
static void test_errors_of_changes_add_up_until_a_reconciliation(void **state)
{
    (void)state;
    g_autoptr(Simulation) s = seen_as("element,source,reports,distortion\n"
                                      "seen,yard,change,1.3\n");
    assert_figure(s, "seen.error_mean", (3 * 10 + 6 * 80) / 100.0);
    g_autoptr(Simulation) checked = seen_as("element,source,reports,distortion,reconcile\n"
                                            "seen,yard,change,1.3,5\n");
    assert_figure(checked, "seen.error_mean", 3 * 10 / 100.0);
    assert_figure(checked, "seen.reconciliations", 1);
}

static void test_lost_messages_never_come(void **state)
{
    (void)state;
    g_autoptr(Simulation) s = seen_as("element,source,loss\n"
                                      "seen,yard,100%\n");
    assert_figure(s, "go.waiting_at_end", 1);
}

static Tables gate_under(const char *situations)
{
    return (Tables){.settings = "setting,value\n"
                                "horizon,100\n",
                    .elements = "element,kind,values,initial\n"
                                "gate,multi,shut; open,shut\n"
                                "crew\n",
                    .arrivals = "flow,operation,at,label\n"
                                "f,work,10,W\n"
                                "f,pass,0,P\n",
                    .operations = "operation,when,duration,use\n"
                                  "work,,20,crew\n"
                                  "pass,gate = open,1\n",
                    .situations = situations};
}

static Simulation *simulate_gate(const char *situations)
{
    return simulation_expect_sound(simulation_finish(simulation_begin(gate_under(situations))));
}

/* The crew is busy from 10 to 30, so the gate is open from 13 to 30. */
static void test_a_decision_arrives_after_its_delay(void **state)
{
    (void)state;
    g_autoptr(Simulation) s = simulate_gate("control,situation,when,decision,delay\n"
                                            "gate,busy,crew,open,3\n"
                                            "gate,calm,,shut\n");
    assert_starts(s, "P", "pass", 13);
    assert_figure(s, "gate.delay", 13);
    assert_figure(s, "gate.open.share", 0.17);
    assert_figure(s, "gate.changes", 2);
}

/* `open`, sent at 10, would come at 35; `shut` is sent at 30. */
static void test_an_older_order_never_overwrites_a_newer_one(void **state)
{
    (void)state;
    g_autoptr(Simulation) s = simulate_gate("control,situation,when,decision,delay\n"
                                            "gate,busy,crew,open,25\n"
                                            "gate,calm,,shut\n");
    assert_figure(s, "gate.changes", 0);
}

static void test_a_situation_may_follow_an_operation(void **state)
{
    (void)state;
    g_autoptr(Simulation) s = simulate_gate("control,situation,after,decision\n"
                                            "gate,worked,work,open\n"
                                            "gate,passed,pass,shut\n");
    assert_starts(s, "P", "pass", 30);
    assert_figure(s, "gate.open.share", 0.01);
}

static void test_an_order_in_error_is_one_of_the_other_values(void **state)
{
    (void)state;
    g_autoptr(Simulation) s = simulate_gate("control,situation,when,decision,error\n"
                                            "gate,busy,crew,shut,100%\n");
    assert_figure(s, "gate.open.share", 0.9);
}

static void test_a_run_shows_its_state_between_steps(void **state)
{
    (void)state;
    g_autoptr(Simulation) s = simulation_begin(gate_under(NULL));
    const int crew = simulation_index(s, SPACE_OPERAND, "crew");
    assert_true(run_advance(s->run, 10));
    assert_near(run_element(s->run, crew), 0, 0);
    assert_near(run_next_time(s->run), 10, 1e-9);
    assert_true(run_step(s->run));
    assert_near(run_element_free(s->run, crew), 0, 0);
    assert_int_equal(run_queue(s->run, simulation_index(s, SPACE_OPERATION, "pass")), 1);
    assert_true(run_step(s->run));
    assert_false(run_step(s->run));
    assert_near(run_time(s->run), 100, 1e-9);
}

/* W is paused from 15 to 20 and ends at 35, when the job injected at 16 starts. */
static void test_jobs_outages_and_decisions_come_from_outside(void **state)
{
    (void)state;
    g_autoptr(Simulation) s = simulation_begin(gate_under(NULL));
    const Injection stranger = {
        .operation = simulation_index(s, SPACE_OPERATION, "work"), .piece = -1, .label = "X", .planned = 16};
    const int gate = simulation_index(s, SPACE_OPERAND, "gate"), open = 2;
    assert_true(run_advance(s->run, 12));
    assert_false(run_inject_job(s->run, 11, &stranger));
    assert_true(run_inject_job(s->run, 16, &stranger));
    assert_true(run_inject_outage(s->run, 15, simulation_index(s, SPACE_OPERAND, "crew"), 5, true));
    assert_true(run_inject_decision(s->run, 12, gate, open));
    simulation_expect_sound(simulation_finish(s));
    assert_starts(s, "P", "pass", 12);
    assert_starts(s, "X", "work", 35);
    assert_figure(s, "crew.delay", 5 + 19);
    assert_figure(s, "f.finished", 3);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_a_late_message_delays_the_job_that_waits_for_it),
        cmocka_unit_test(test_reports_come_at_their_interval),
        cmocka_unit_test(test_delays_add_up_from_level_to_level),
        cmocka_unit_test(test_errors_of_changes_add_up_until_a_reconciliation),
        cmocka_unit_test(test_lost_messages_never_come),
        cmocka_unit_test(test_a_decision_arrives_after_its_delay),
        cmocka_unit_test(test_an_older_order_never_overwrites_a_newer_one),
        cmocka_unit_test(test_a_situation_may_follow_an_operation),
        cmocka_unit_test(test_an_order_in_error_is_one_of_the_other_values),
        cmocka_unit_test(test_a_run_shows_its_state_between_steps),
        cmocka_unit_test(test_jobs_outages_and_decisions_come_from_outside),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
