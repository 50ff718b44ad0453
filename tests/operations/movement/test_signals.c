/* Signals, with times worked out by hand. Trains are 200 m long, run at 25 m/s, and change their speed at
 * 0.5 m/s2. So they need 625 m and 50 s to stop, which costs 25 s, and as much to start. */
#include "control/run_state.h"
#include "tests/support/motion_log.h"

#define SETTINGS "setting,value\ntime_unit,s\nhorizon,2h\nwarmup,0\nspeed,90\nacceleration,0.5\nbraking,0.5\n"
#define TRAINS "flow,operation,label,at,from,length\n"
#define RUN "operation,move\neast,East\nwest,West\n"
#define PIECES "piece,kind,length,right,signal,groups\n"
#define LINE                                                                                                 \
    PIECES "West,boundary,,b1\nb1,link,1500,b2,both\nb2,link,1500,b3,both\nb3,link,1500,East,both\nEast,"    \
           "boundary\n"
#define STATION                                                                                              \
    PIECES "West,boundary,,b1\nb1,link,1500,w,both\nw,switch,0,p1; "                                         \
           "p2\np1,track,500,e,both,P\np2,track,500,e,both,P\n"                                              \
           "e,switch,0,b2\nb2,link,1500,East,both\nEast,boundary\n"

static void test_the_blocking_time_of_a_piece(void **state)
{
    (void)state;
    g_autoptr(Simulation) s =
        simulation_begin((Tables){TRAINS "f,east,A,0,West,200\n", RUN, .layout = LINE,
                                  .settings = SETTINGS "route_setup,12\nroute_release,6\noverlap,100\n"});
    g_autoptr(MotionLog) log = motion_log_new(s);
    simulation_expect_sound(simulation_finish(s));
    const Passage passage = motion_log_passage(log, "A", "b2");
    assert_near(passage.locked, 60 - 25 - 12, 1e-3);
    assert_near(passage.entered, 60, 1e-3);
    assert_near(passage.cleared, 128, 1e-3);
    assert_near(passage.freed, 128 + 4 + 6, 1e-3);
}

/* The train would pass the signal at 120 s. It clears at 312 s, and the start costs 25 s more. */
static void test_all_lost_time_is_blamed_on_the_block(void **state)
{
    (void)state;
    g_autoptr(Simulation) s =
        SIMULATE(TRAINS "f,east,A,0,West,200\n", RUN, .layout = LINE, .settings = SETTINGS "route_setup,12\n",
                 .outages = "element,at,duration\nb3,0,300\n");
    assert_figure(s, "b3.delay", 217);
    assert_figure(s, "b3.delay_out_of_service", 217);
    assert_figure(s, "east.duration_mean", 188);
    assert_ends(s, "A", "east", 188 + 217);
}

/* B waits behind A, and A for the outage, so that is the root of some of what B blames on b2. */
static void test_delay_at_signals_has_a_root(void **state)
{
    (void)state;
    g_autoptr(Simulation) s =
        SIMULATE(TRAINS "f,east,A,0,West,200\ng,east,B,120,West,200\n", RUN, .layout = LINE,
                 .settings = SETTINGS, .outages = "element,at,duration\nb3,0,900\n");
    const double behind = simulation_figure(s, "delay") - 805;
    assert_true(simulation_figure(s, "b3.root_delay") > simulation_figure(s, "b3.delay"));
    assert_near(outcome_value(&s->outcome, figure_of(SCOPE_KNOCK_ON, 1, 0, METRIC_DELAY)), behind, 1e-6);
}

/* A stands at the signal from 145 s on, and frees b1 at 68 + 100 s. So 23 of the 168 s for which it has b1
 * are delay, and that share of the wait for b1 has its root elsewhere. */
static void test_a_piece_that_is_freed_during_a_stop_passes_its_delay_on(void **state)
{
    (void)state;
    g_autoptr(Simulation) s =
        SIMULATE(TRAINS "f,east,A,0,West,200\ng,inspect,B,100,,\n",
                 "operation,move,use\neast,East\ninspect,,b1\n", .layout = LINE,
                 .settings = SETTINGS "route_release,100\n", .outages = "element,at,duration\nb3,0,900\n");
    assert_figure(s, "b1.delay", 68);
    assert_figure(s, "b1.root_delay", 68 * (1 - 23.0 / 168));
}

static void test_requests_compete_by_priority(void **state)
{
    (void)state;
    g_autoptr(Simulation) s =
        SIMULATE(TRAINS "f,slow,A,0,North,200\nf,urgent,B,60,West,200\n",
                 "operation,move,priority\nslow,East,0\nurgent,East,1\n", .settings = SETTINGS,
                 .layout = PIECES "West,boundary,,a\nNorth,boundary,,b\na,link,1500,c,right\nb,link,1500,c,"
                                  "right\nc,link,1425,East\nEast,boundary\n",
                 .outages = "element,at,duration\nc,0,300\n");
    assert_ends(s, "B", "urgent", 300 + 90);
    assert_ends(s, "A", "slow", 300 + 2 * 90);
}

/* Three trains wait for one block, and U for a block of its own. U goes first, and so takes `u`. That changes
 * the priority of B, which is then ahead of A and C. */
static void test_requests_of_one_tick_are_ranked_as_the_state_changes(void **state)
{
    (void)state;
    g_autoptr(Simulation) s = SIMULATE(
        TRAINS
        "f,middle,A,0,North,200\nf,shifting,B,10,West,200\nf,last,C,20,South,200\nf,own,U,30,Yard,200\n",
        "operation,move,priority\nmiddle,East,2\nshifting,East,3 * u\nlast,East,1\nown,Far,9\n",
        .settings = SETTINGS,
        .layout = PIECES "West,boundary,,a\nNorth,boundary,,b\nSouth,boundary,,d\na,link,1500,c,right\n"
                         "b,link,1500,c,right\nd,link,1500,c,right\nc,link,1425,East\nEast,boundary\n"
                         "Yard,boundary,,t\nt,link,1500,u,right\nu,link,1425,Far\nFar,boundary\n",
        .outages = "element,at,duration\nc,0,300\nu,0,300\n");
    assert_ends(s, "U", "own", 300 + 90);
    assert_ends(s, "B", "shifting", 300 + 90);
    assert_ends(s, "A", "middle", 300 + 2 * 90);
    assert_ends(s, "C", "last", 300 + 3 * 90);
}

/* 100 trains of different lengths wait for the long track. The first 32 are each judged, and the others form
 * one line. The short train comes last, and passes them all. Each of the others then takes 30 s. */
static void test_a_long_queue_forms_a_line(void **state)
{
    (void)state;
    g_autoptr(Simulation) s = simulation_begin(
        (Tables){"flow,operation,label,at,every,count,from,length\nf,in,,0,1,99,West,uniform(400; 500)\n"
                 "f,in,last,99,,,West,450\nf,in,short,100,,,West,100\n",
                 "operation,move,duration,next\nin,P,10,stay\nstay,,20\n",
                 .settings = "setting,value\ntime_unit,s\nhorizon,2h\nwarmup,0\n",
                 .layout = PIECES
                 "West,boundary,,w\nw,switch,0,long; bay\nlong,track,500,,both,P\nbay,track,200,,both,P\n",
                 .outages = "element,at,duration\nlong,0,1000\n"});
    assert_true(run_advance(s->run, 500));
    assert_int_equal(s->run->dispatcher.queues[0].class_count, LINE_FROM + 1);
    simulation_expect_sound(simulation_finish(s));
    assert_starts(s, "short", "in", 100);
    assert_starts(s, "last", "in", 1000 + 99 * 30);
}

/* A bit for each of 40 trains, which come together, that stands in a line. Their priority reads the state. */
static uint64_t trains_in_line(bool backwards, const char *earliest)
{
    g_autoptr(GString) arrivals = g_string_new("flow,operation,label,at,from,length\n");
    for (int i = 0; i < 40; i++)
        g_string_append_printf(arrivals, "f,in,T%1$d,0,West,4%1$02d\n", backwards ? 39 - i : i);
    g_autofree char *operations =
        g_strdup_printf("operation,move,priority,earliest\nin,P,free(P),%s\n", earliest);
    g_autoptr(Simulation) s = simulation_begin(
        (Tables){arrivals->str, operations, .settings = SETTINGS,
                 .layout = PIECES "West,boundary,,w\nw,switch,0,long\nlong,track,500,,both,P\n",
                 .outages = "element,at,duration\nlong,0,1000\n"});
    assert_true(run_advance(s->run, 500));
    uint64_t lined_up = 0;
    EACH_JOB (job, &s->run->world)
        lined_up |= (uint64_t)job->in_line << (int)(job->attributes[s->run->world.spec->length] - 400);
    return lined_up;
}

static void test_the_order_of_rows_does_not_decide_who_joins_a_line(void **state)
{
    (void)state;
    const char *const earliest[] = {"", "10"};
    for (int i = 0; i < 2; i++) {
        const uint64_t lined_up = trains_in_line(false, earliest[i]);
        assert_int_equal(__builtin_popcountll(lined_up), 40 - LINE_FROM);
        assert_int_equal(lined_up, trains_in_line(true, earliest[i]));
    }
}

/* When A starts, both platforms are closed. It finds the second one open when it comes to the signal. */
static void test_the_platform_is_chosen_late(void **state)
{
    (void)state;
    g_autoptr(Simulation) s = SIMULATE(
        TRAINS "f,arrive,A,0,West,200\n", "operation,move,next\narrive,P,stand\nstand\n", .layout = STATION,
        .settings = SETTINGS, .outages = "element,at,duration\np1,0,900\np2,0,30\n");
    assert_string_equal(simulation_place(s, "A", "stand"), "p2");
    assert_figure(s, "delay", 0);
}

/* A stops after 105 s. Only then does B get the switch that is A's overlap, and it runs its last 500 m from
 * rest. */
static void test_the_overlap_keeps_two_trains_from_entering_at_once(void **state)
{
    (void)state;
#define BOTH_ENDS                                                                                            \
    TRAINS "f,arrive,A,0,West,200\nf,arrive,B,1,East,200\n",                                                 \
        "operation,move,duration,next\narrive,P,,stand\nstand,,600\n", .layout = STATION
    g_autoptr(Simulation) s = SIMULATE(BOTH_ENDS, .settings = SETTINGS "overlap,100\n");
    assert_ends(s, "A", "arrive", 105);
    assert_near(simulation_entry(s, TRACE_END, "B", "arrive").time, 105 + 2 * sqrt(1000), 2e-3);
    g_autoptr(Simulation) without = SIMULATE(BOTH_ENDS, .settings = SETTINGS);
    assert_ends(without, "B", "arrive", 106);
}

/* C follows A. B waits outside until both have gone. */
static void test_trains_do_not_meet_on_a_single_line(void **state)
{
    (void)state;
    g_autoptr(Simulation) s =
        SIMULATE(TRAINS "f,east,A,0,West,200\nf,west,B,10,East,200\nf,east,C,100,West,200\n", RUN,
                 .layout = LINE, .settings = SETTINGS);
    assert_starts(s, "C", "east", 100);
    assert_starts(s, "B", "west", 288);
}

/* The line takes 180 s. The train at 100 s still follows, unless B is more urgent. The one at 200 s gives
 * way. */
static void test_a_stream_of_trains_does_not_keep_a_single_line(void **state)
{
    (void)state;
#define STREAM                                                                                               \
    "flow,operation,label,at,every,count,from,length\nf,east,A,0,100,20,West,200\ng,west,B,10,,,East,200\n"
    g_autoptr(Simulation) s = SIMULATE(STREAM, RUN, .layout = LINE, .settings = SETTINGS);
    assert_starts(s, "B", "west", 288);
    g_autoptr(Simulation) urgent = SIMULATE(STREAM, "operation,move,priority\neast,East,0\nwest,West,1\n",
                                            .layout = LINE, .settings = SETTINGS);
    assert_starts(urgent, "B", "west", 188);
}

static void test_opposing_trains_pass_in_a_loop(void **state)
{
    (void)state;
    g_autoptr(Simulation) s = SIMULATE(TRAINS "f,east,A,0,West,200\nf,west,B,0,East,200\n", RUN,
                                       .layout = STATION, .settings = SETTINGS);
    assert_starts(s, "A", "east", 0);
    assert_starts(s, "B", "west", 0);
    assert_figure(s, "f.finished", 2);
}

/* A keeps the only crew while it waits for the platform, where B waits for the crew. */
static void test_a_deadlock_at_a_signal_is_reported(void **state)
{
    (void)state;
    g_autoptr(Simulation) s = SIMULATE_FAULTY(TRAINS "f,arrive,A,0,West,200\nf,clean,B,1,p1,200\n",
                                              "operation,move,use,duration\narrive,p1,crew\nclean,,crew,60\n",
                                              "element\ncrew\n", SETTINGS, .layout = STATION);
    assert_int_equal(s->outcome.verdict, VERDICT_DEADLOCKED);
    assert_non_null(strstr(s->findings, "at \"arrive\", at the end of \"b1\", since 0:00:35 for \"p1\""));
}

static void test_a_pause_and_a_duration_delay_a_signalled_run(void **state)
{
    (void)state;
    g_autoptr(Simulation) s = SIMULATE(
        TRAINS "f,east,A,0,West,200\n", "operation,move,duration,use\neast,East,2 * running,loco\n",
        "element\nloco\n", SETTINGS, LINE, .outages = "element,at,duration,effect\nloco,100,40,pause\n");
    assert_ends(s, "A", "east", 2 * 188 + 40);
    assert_figure(s, "delay", 40);
}

/* A train passes the end of the platform after 80 s, or stops there after 105 s. */
static void test_a_train_runs_on_unless_it_is_early(void **state)
{
    (void)state;
    g_autoptr(Simulation) s =
        SIMULATE("flow,operation,label,at,from,length,allowed\nf,arrive,A,0,West,200,79\nf,arrive,B,1000,"
                 "West,200,200\n",
                 "operation,move,earliest,next\narrive,P,,leave\nleave,East,planned + allowed\n",
                 .layout = STATION, .settings = SETTINGS);
    assert_ends(s, "A", "arrive", 80);
    assert_ends(s, "B", "arrive", 1105);
    assert_starts(s, "B", "leave", 1200);
    assert_figure(s, "delay", 0);
}

static void test_a_target_that_the_move_uses_stays_occupied(void **state)
{
    (void)state;
    g_autoptr(Simulation) s =
        SIMULATE(TRAINS "f,arrive,A,0,West,200\nf,work,B,1,,0\n",
                 "operation,move,use,duration,next\narrive,p1,p1,,stand\nstand,,,100\nwork,,p1\n",
                 .layout = STATION, .settings = SETTINGS);
    assert_starts(s, "B", "work", 205);
}

static void test_a_train_must_fit_the_usable_length(void **state)
{
    (void)state;
    g_autoptr(Simulation) s =
        SIMULATE(TRAINS "f,arrive,A,0,West,450\n", "operation,move\narrive,P\n",
                 .layout = "piece,kind,length,usable_length,right,groups\nWest,boundary,,,p1; "
                           "p2\np1,track,500,400,,P\np2,track,500,,,P\n");
    assert_string_equal(simulation_place(s, "A", "arrive"), "p2");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_the_blocking_time_of_a_piece),
        cmocka_unit_test(test_all_lost_time_is_blamed_on_the_block),
        cmocka_unit_test(test_delay_at_signals_has_a_root),
        cmocka_unit_test(test_a_piece_that_is_freed_during_a_stop_passes_its_delay_on),
        cmocka_unit_test(test_requests_compete_by_priority),
        cmocka_unit_test(test_requests_of_one_tick_are_ranked_as_the_state_changes),
        cmocka_unit_test(test_a_long_queue_forms_a_line),
        cmocka_unit_test(test_the_order_of_rows_does_not_decide_who_joins_a_line),
        cmocka_unit_test(test_the_platform_is_chosen_late),
        cmocka_unit_test(test_the_overlap_keeps_two_trains_from_entering_at_once),
        cmocka_unit_test(test_trains_do_not_meet_on_a_single_line),
        cmocka_unit_test(test_a_stream_of_trains_does_not_keep_a_single_line),
        cmocka_unit_test(test_opposing_trains_pass_in_a_loop),
        cmocka_unit_test(test_a_deadlock_at_a_signal_is_reported),
        cmocka_unit_test(test_a_pause_and_a_duration_delay_a_signalled_run),
        cmocka_unit_test(test_a_train_runs_on_unless_it_is_early),
        cmocka_unit_test(test_a_target_that_the_move_uses_stays_occupied),
        cmocka_unit_test(test_a_train_must_fit_the_usable_length),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
