/* Runs that follow plan.csv, against calculation by hand and under the self-check. */
#include "tests/support/simulation.h"

#include <glib.h>

#define PLAN(rows)                                                                                           \
    .others = (const char *const[])                                                                          \
    {                                                                                                        \
        "plan.csv", "train,operation,variant,track,gives_way_to,gives_way_at,hold\n" rows, NULL              \
    }

/* The goods train is ready at 0 and takes the line for 10 min. The express is ready at 2 and takes it for 3.
 */
#define LINE                                                                                                 \
    .arrivals = "flow,label,operation,at,needs\ngoods,G,run,0,10\nexpress,E,run,2,3\n",                      \
    .operations = "operation,use,duration\nrun,line,needs\n", .elements = "element\nline\n"

#define STATION                                                                                              \
    .arrivals = "flow,label,operation,at,from\nlocal,A,enter,0,in\nlocal,B,enter,5,in\n",                    \
    .operations = "operation,move,duration,next\nenter,platforms,1,stop\nstop,,10,\n",                       \
    .layout = "piece,kind,length,left,right,groups\nin,boundary,,,w,\nw,switch,30,in,p1; p2,\n"              \
              "p1,track,300,w,,platforms\np2,track,300,w,,platforms\n"

/* At 60 km/h a train takes 2 min over `main`, and 4 min over `loop`. */
#define TWO_WAYS(signal)                                                                                     \
    .arrivals = "flow,label,operation,at,from\nf,A,run,0,west\nf,B,run,10,west\n",                           \
    .operations = "operation,move\nrun,east\n", .settings = "setting,value\nspeed,60\n",                     \
    .layout = "piece,kind,length,left,right,signal\nwest,boundary,,,in,\nin,track,500,west,w," signal        \
              "\nw,switch,0,in,main; loop,\n"                                                                \
              "main,track,1000,w,e," signal "\nloop,track,3000,w,e," signal                                  \
              "\ne,switch,0,main; loop,out,\nout,track,500,e,east,\neast,boundary,,out,,\n"

#define FILES(...)                                                                                           \
    .others = (const char *const[])                                                                          \
    {                                                                                                        \
        __VA_ARGS__, NULL                                                                                    \
    }

/* Each run takes 5 min, and nothing is needed. R goes from A to B, and back to A and B. S follows 2 min
 * later. */
#define SHUTTLE(plan)                                                                                        \
    .arrivals = "flow,label,operation\nf,*,run\n",                                                           \
    .operations = "operation,use,duration,earliest,next\nrun,next_place,5,departure,run\n",                  \
    .elements = "element,count\nA,2\nB,2\nC,2\n",                                                            \
    FILES("calls.csv",                                                                                       \
          "train,place,departure\nR,A,0:00\nR,B,0:05\nR,A,0:10\nR,C,0:15\nS,A,0:02\nS,B,0:07\nS,C,0:12\n",   \
          "plan.csv", ("train,operation,call,gives_way_to,gives_way_call,hold\n" plan))

static void a_train_runs_via_its_planned_pieces(void **state)
{
    (void)state;
    const char *plan = "train,operation,via\nA,run,loop\n";
    g_autoptr(Simulation) plain = SIMULATE(TWO_WAYS(""), FILES("plan.csv", plan));
    assert_ends(plain, "A", "run", 4);
    assert_ends(plain, "B", "run", 12);
    g_autoptr(Simulation) signalled = SIMULATE(TWO_WAYS("right"), FILES("plan.csv", plan));
    assert_ends(signalled, "A", "run", 4);
    assert_ends(signalled, "B", "run", 12);
    g_autoptr(Simulation) neither =
        SIMULATE_FAULTY(TWO_WAYS(""), FILES("plan.csv", "train,operation,via\nA,run,loop; main\n"));
    assert_contains(neither->findings, "no route to \"east\"; see its row in plan.csv");
}

static void a_row_may_name_one_call(void **state)
{
    (void)state;
    g_autoptr(Simulation) everywhere = SIMULATE(SHUTTLE("R,run,,,,1\n"));
    assert_figure(everywhere, "delay", 3);
    g_autoptr(Simulation) once = SIMULATE(SHUTTLE("R,run,a (2),,,1\n"));
    assert_starts(once, "R", "run", 0);
    assert_figure(once, "delay", 1);
    /* S leaves B at 7, so R waits there for 2 min. At A it would wait from 0 until then. */
    g_autoptr(Simulation) same_place = SIMULATE(SHUTTLE("R,run,B,S,,\n"));
    assert_starts(same_place, "R", "run", 0);
    assert_figure(same_place, "delay", 2);
    g_autoptr(Simulation) other_place = SIMULATE(SHUTTLE("R,run,A (1),S,B,\n"));
    assert_starts(other_place, "R", "run", 7);
    g_autofree char *said = tables_diagnosis((Tables){SHUTTLE("R,run,A,,,1\nS,run,D,,,1\n")});
    assert_contains(said, "write \"A (1)\" for its first call");
    assert_contains(said, "\"S\" has no call \"D\"; its calls are \"A\", \"B\", \"C\"");
}

static void giving_way_in_a_ring_is_a_deadlock(void **state)
{
    (void)state;
    g_autoptr(Simulation) mutual = SIMULATE_FAULTY(LINE, PLAN("G,run,,,E,,\nE,run,,,G,,\n"));
    assert_int_equal(mutual->outcome.verdict, VERDICT_DEADLOCKED);
    assert_contains(mutual->findings, "to which it gives way in plan.csv");
    /* A stays on the track that B must take, until B has taken it. */
    g_autoptr(Simulation) in_the_way = SIMULATE_FAULTY(STATION, PLAN("A,stop,,,B,enter,\nB,enter,,p1,,,\n"));
    assert_int_equal(in_the_way->outcome.verdict, VERDICT_DEADLOCKED);
    g_autoptr(Simulation) limited = SIMULATE(LINE, PLAN("G,run,,,E,,\nE,run,,,G,,1\n"));
    assert_starts(limited, "E", "run", 3);
    /* The run ends while G is held, E waits for it in turn, and the limit has not yet passed. */
    g_autoptr(Simulation) cut_off = SIMULATE(LINE, PLAN("G,run,,,E,,\nE,run,,,G,,2d\n"));
    assert_figure(cut_off, "run.started", 0);
}

/* The two rows of `decide` mean "if" and "else". */
static void a_plan_cannot_overrule_a_variant_that_needs_nothing(void **state)
{
    (void)state;
    g_autoptr(Simulation) run =
        SIMULATE(.arrivals = "flow,label,operation,at,dirty\nf,A,decide,0,1\n",
                 .operations = "operation,when,duration,next\ndecide,dirty,,wash\ndecide,,,\nwash,,5,\n",
                 PLAN("A,decide,2,,,,\n"));
    assert_ends(run, "A", "wash", 5);
}

static void a_hold_counts_as_delay(void **state)
{
    (void)state;
    g_autoptr(Simulation) held = SIMULATE(LINE, PLAN("G,run,,,,,4\n"));
    assert_starts(held, "E", "run", 2);
    assert_starts(held, "G", "run", 5);
    assert_figure(held, "delay", 5);
    assert_figure(held, "line.delay", 1);
}

static void a_train_gives_way_but_not_for_longer_than_its_hold(void **state)
{
    (void)state;
    g_autoptr(Simulation) patient = SIMULATE(LINE, PLAN("G,run,,,E,,\n"));
    assert_starts(patient, "E", "run", 2);
    assert_starts(patient, "G", "run", 5);
    g_autoptr(Simulation) limited = SIMULATE(LINE, PLAN("G,run,,,E,,1\n"));
    assert_starts(limited, "G", "run", 1);
    assert_starts(limited, "E", "run", 11);
}

/* Both trains come every hour, and each goods train waits 5 min for the express of its own hour. */
static void trains_with_no_label_give_way_in_every_round(void **state)
{
    (void)state;
    g_autoptr(Simulation) hourly =
        SIMULATE(.arrivals =
                     "flow,operation,at,every,count,needs\ngoods,run,0,60,3,10\nexpress,run,2,60,3,3\n",
                 .operations = "operation,use,duration\nrun,line,needs\n", .elements = "element\nline\n",
                 PLAN("goods,run,,,express,,\n"));
    assert_figure(hourly, "delay", 15);
}

static void a_train_waits_for_its_variant(void **state)
{
    (void)state;
    g_autoptr(Simulation) run = SIMULATE(.arrivals = "flow,label,operation,at\nf,A,run,0\nf,B,run,1\n",
                                         .operations = "operation,use,duration\nrun,one,10\nrun,two,10\n",
                                         .elements = "element\none\ntwo\n", PLAN("B,run,1,,,,\n"));
    assert_starts(run, "B", "run", 10);
}

static void a_train_takes_its_tracks_in_order(void **state)
{
    (void)state;
    g_autoptr(Simulation) strict = SIMULATE(STATION, PLAN("A,enter,,p2,,,\nB,enter,,p2,,,\n"));
    assert_string_equal(simulation_place(strict, "A", "stop"), "p2");
    assert_starts(strict, "B", "enter", 11);
    g_autoptr(Simulation) loose = SIMULATE(STATION, PLAN("A,enter,,p2,,,\nB,enter,,p2; platforms,,,\n"));
    assert_string_equal(simulation_place(loose, "B", "stop"), "p1");
    assert_starts(loose, "B", "enter", 5);
}

static void mistakes_are_named(void **state)
{
    (void)state;
    g_autofree char *said = tables_diagnosis((Tables){
        STATION,
        PLAN(
            "C,enter,,,,,\nA,enter,2,,,,\nA,stop,,p1,,,\nA,enter,,,A,,\nB,enter,,,,stop,\nB,stop,,,,,-1\n")});
    assert_contains(said, "no train has the label \"C\"");
    assert_contains(said, "there is no variant 2");
    assert_contains(said, "\"stop\" does not move to \"p1\"");
    assert_contains(said, "cannot give way to itself");
    assert_contains(said, "name the train that goes first");
    g_autofree char *twice = tables_diagnosis((Tables){STATION, PLAN("A,enter,,p1,,,\nA,enter,,p2,,,\n")});
    assert_contains(twice, "line 2 already gives this train its track");
    g_autofree char *more = tables_diagnosis(
        (Tables){STATION, FILES("plan.csv", "train,operation,call,via\nA,stop,,w\nB,enter,p1,\n")});
    assert_contains(more, "\"stop\" does not move the train");
    assert_contains(more, "\"B\" is not a train of calls.csv");
}

/* Whatever the plan, the dispatcher agrees with the rescan, and every train is served. */
static void random_plans_pass_the_self_check(void **state)
{
    (void)state;
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int round = 0; round < 40; round++) {
        g_autoptr(GString) arrivals = g_string_new("flow,label,operation,at,lateness\n");
        g_autoptr(GString) plan = g_string_new("train,operation,variant,gives_way_to,gives_way_at,hold\n");
        for (int i = 0; i < 6; i++) {
            g_string_append_printf(arrivals, "f,T%d,enter,%d,exponential(3)\n", i, 2 * i);
            const int variant = g_rand_int_range(random, 1, 3),
                      other = (i + g_rand_int_range(random, 1, 6)) % 6;
            if (g_rand_boolean(random))
                g_string_append_printf(plan, "T%d,enter,%d,T%d,%s,%d\n", i, variant, other,
                                       round % 3 ? "enter" : "leave", 1 + round % 9);
            if (g_rand_boolean(random))
                g_string_append_printf(plan, "T%d,leave,,,,2\n", i);
        }
        g_autofree char *operations = g_strdup_printf(
            "operation,when,use,hold,duration,next,claim_after\nenter,free(crew) > 0,throat,one,2,leave,%s\n"
            "enter,,throat,two,3,leave,\nleave,,throat; crew,,1,,\n",
            round % 2 ? "1" : "");
        g_autoptr(Simulation) run = SIMULATE(.arrivals = arrivals->str, .operations = operations,
                                             .elements = "element\nthroat\none\ntwo\ncrew\n",
                                             .others = (const char *const[]){"plan.csv", plan->str, NULL});
        assert_figure(run, "f.finished", 6);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_hold_counts_as_delay),
        cmocka_unit_test(a_train_gives_way_but_not_for_longer_than_its_hold),
        cmocka_unit_test(trains_with_no_label_give_way_in_every_round),
        cmocka_unit_test(a_train_waits_for_its_variant),
        cmocka_unit_test(a_train_takes_its_tracks_in_order),
        cmocka_unit_test(a_train_runs_via_its_planned_pieces),
        cmocka_unit_test(a_row_may_name_one_call),
        cmocka_unit_test(giving_way_in_a_ring_is_a_deadlock),
        cmocka_unit_test(a_plan_cannot_overrule_a_variant_that_needs_nothing),
        cmocka_unit_test(mistakes_are_named),
        cmocka_unit_test(random_plans_pass_the_self_check),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
