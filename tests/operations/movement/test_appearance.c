/* Trains that appear on a track. At 60 km/h a train runs 1,000 m a minute. */
#include "tests/support/simulation.h"

#define LINE(shared)                                                                                         \
    .settings = "setting,value\nspeed,60\n", .layout = "piece,kind,length,right,groups,shared\n"             \
                                                       "West,boundary,,T\n"                                  \
                                                       "T,track,1000,East,tracks," shared "\n"               \
                                                       "U,track,1000,,tracks\n"                              \
                                                       "East,boundary\n"
#define TRAINS "flow,operation,at,label,from,length\n"
#define THROUGH "f,go,5,through,West,500\n"

static void test_it_occupies_the_track_before_its_first_operation_starts(void **state)
{
    (void)state;
    g_autoptr(Simulation) s = SIMULATE(LINE(""), .arrivals = TRAINS "f,leave,0,A,T,500\n" THROUGH,
                                       .operations = "operation,move,earliest\nleave,East,60\ngo,East\n");
    assert_starts(s, "through", "go", 60.5);
    assert_figure(s, "T.delay", 55.5);
}

/* B gets the track before the through train, although that has waited longer and B is not ready yet. */
static void test_it_waits_outside_while_the_track_is_taken(void **state)
{
    (void)state;
    g_autoptr(Simulation) s = SIMULATE(
        LINE(""), .arrivals = TRAINS "f,stay,0,A,T,500\nf,late,6,B,T,500\nf,stay,7,C,T,500\n" THROUGH,
        .operations = "operation,move,duration,earliest\nstay,,10\nlate,,1,30\ngo,East\n");
    assert_starts(s, "C", "stay", 31);
    assert_starts(s, "through", "go", 41);
    assert_figure(s, "T.delay", 24 + 36);
}

static void test_trains_that_appear_together_go_by_priority(void **state)
{
    (void)state;
    g_autoptr(Simulation) s =
        SIMULATE(LINE(""), .arrivals = TRAINS "f,stay,0,A,T,100\nf,stay,0,B,T,300\nf,stay,0,C,T,200\n",
                 .operations = "operation,duration,priority\nstay,10,length\n");
    assert_starts(s, "B", "stay", 0);
    assert_starts(s, "C", "stay", 10);
    assert_starts(s, "A", "stay", 20);
}

static void test_one_that_gives_up_outside_never_takes_the_track(void **state)
{
    (void)state;
    g_autoptr(Simulation) s =
        SIMULATE(LINE(""), .arrivals = TRAINS "f,stay,0,A,T,500\nf,stay,1,B,T,500\n" THROUGH,
                 .operations = "operation,move,duration,timeout\nstay,,10,2\ngo,East\n");
    assert_figure(s, "f.lost", 1);
    assert_starts(s, "through", "go", 10);
}

static void test_its_own_track_meets_a_need(void **state)
{
    (void)state;
    static const char *const NEEDS[] = {"T,", ",T", ",tracks"};
    for (size_t i = 0; i < G_N_ELEMENTS(NEEDS); i++) {
        g_autofree char *operations =
            g_strdup_printf("operation,move,duration,next,use,hold\nstay,,10,go,%s\ngo,East\n", NEEDS[i]);
        g_autoptr(Simulation) s =
            SIMULATE(LINE(""), .arrivals = TRAINS "f,stay,0,A,T,500\n" THROUGH, .operations = operations);
        assert_starts(s, "A", "stay", 0);
        assert_starts(s, "through", "go", 10.5);
        assert_figure(s, "U.utilisation", 0);
    }
}

static void test_a_shared_track_takes_those_that_fit(void **state)
{
    (void)state;
    g_autoptr(Simulation) s =
        SIMULATE(LINE("yes"), .arrivals = TRAINS "f,stay,0,A,T,500\nf,stay,1,B,T,400\nf,stay,2,C,T,300\n",
                 .operations = "operation,duration\nstay,10\n");
    assert_starts(s, "B", "stay", 1);
    assert_starts(s, "C", "stay", 10);
}

/* A ends at 10. What it spawned stands there until 30, and its tail has left at 30.5. */
static void test_a_spawned_train_keeps_the_track(void **state)
{
    (void)state;
    g_autoptr(Simulation) s = SIMULATE(LINE(""), .arrivals = TRAINS "f,stay,0,A,T,500\n" THROUGH,
                                       .operations = "operation,move,duration,spawn,next\n"
                                                     "stay,,4,turn,finish\n"
                                                     "finish,,6\n"
                                                     "turn,,26,,go\n"
                                                     "go,East\n");
    assert_starts(s, "A", "turn", 4);
    assert_starts(s, "through", "go", 30.5);
}

static void test_a_spawned_task_takes_no_track(void **state)
{
    (void)state;
    g_autoptr(Simulation) s =
        SIMULATE(LINE(""), .arrivals = TRAINS "f,stay,0,A,T,500\n" THROUGH,
                 .operations = "operation,move,duration,spawn\nstay,,10,papers\npapers,,60\ngo,East\n");
    assert_starts(s, "through", "go", 10);
}

/* The departure is on the track first, and must not keep out the train that it waits for. */
static void test_a_job_that_comes_to_join_takes_no_track(void **state)
{
    (void)state;
    g_autoptr(Simulation) s = SIMULATE(LINE(""), .arrivals = TRAINS "f,form,0,D,T,0\nf,enter,5,A,West,500\n",
                                       .operations = "operation,move,join,next\n"
                                                     "enter,T,,stabled\n"
                                                     "stabled\n"
                                                     "form,,stabled,go\n"
                                                     "go,East\n");
    assert_starts(s, "D", "go", 6);
}

static void test_a_train_that_is_still_outside_cannot_be_joined(void **state)
{
    (void)state;
    g_autoptr(Simulation) s =
        SIMULATE(LINE(""), .arrivals = TRAINS "f,stay,0,A,T,500\nf,stabled,1,B,T,500\nf,form,2,D\n",
                 .operations = "operation,duration,join\nstay,10\nstabled\nform,,stabled\n");
    assert_starts(s, "D", "form", 10);
}

/* When the run ends, A is passing over the track, which it will free. */
static void test_one_that_waits_for_a_passing_train_is_in_no_deadlock(void **state)
{
    (void)state;
    g_autoptr(Simulation) s =
        SIMULATE(.arrivals = TRAINS "f,pass,0,A,West,500\nf,stay,1,B,T,500\n",
                 .operations = "operation,move,duration\npass,East,1000\nstay,,1\n",
                 .layout = "piece,kind,length,right\nWest,boundary,,T\nT,track,1000,East\nEast,boundary\n",
                 .settings = "setting,value\nhorizon,10\nwarmup,0\n");
    assert_int_equal(s->outcome.verdict, VERDICT_SOUND);
    assert_figure(s, "T.delay", 9);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_it_occupies_the_track_before_its_first_operation_starts),
        cmocka_unit_test(test_it_waits_outside_while_the_track_is_taken),
        cmocka_unit_test(test_trains_that_appear_together_go_by_priority),
        cmocka_unit_test(test_one_that_gives_up_outside_never_takes_the_track),
        cmocka_unit_test(test_its_own_track_meets_a_need),
        cmocka_unit_test(test_a_shared_track_takes_those_that_fit),
        cmocka_unit_test(test_a_spawned_train_keeps_the_track),
        cmocka_unit_test(test_a_spawned_task_takes_no_track),
        cmocka_unit_test(test_a_job_that_comes_to_join_takes_no_track),
        cmocka_unit_test(test_a_train_that_is_still_outside_cannot_be_joined),
        cmocka_unit_test(test_one_that_waits_for_a_passing_train_is_in_no_deadlock),
    };
    return cmocka_run_group_tests_name("appearance", tests, NULL, NULL);
}
