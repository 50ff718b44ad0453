/* The rules of dispatching, against hand calculation. Trains have no length, so a move keeps its whole route.
 */
#include "tests/support/simulation.h"

#define SETTINGS "setting,value\nwarmup,0\nspeed,60\n"

/* Two lines join for 4 km. At 60 km/h that takes 4 minutes, and at 120 km/h 2. */
#define JUNCTION                                                                                             \
    "piece,kind,length,right\nN,boundary,,line\nS,boundary,,line\nline,link,4000,E\nE,boundary,,\n"
#define RUN "operation,move,speed,priority\nrun,E,top,rank\n"
#define TRAINS "flow,operation,label,at,lateness,from,top,rank\n"
#define AT_JUNCTION(trains, rule) SIMULATE(TRAINS trains, RUN, .layout = JUNCTION, .settings = SETTINGS rule)

#define FREIGHT_JUST_AHEAD "goods,run,G,6:00:00,,S,60,0\nfast,run,X,6:00:05,,N,120,1\n"

static void test_first_come_is_first_served_by_default(void **state)
{
    (void)state;
    g_autoptr(Simulation) it = AT_JUNCTION(FREIGHT_JUST_AHEAD, "");
    assert_starts(it, "X", "run", 364);
}

static void test_a_slow_train_gives_way_to_one_that_will_soon_need_its_way(void **state)
{
    (void)state;
    g_autoptr(Simulation) it = AT_JUNCTION(FREIGHT_JUST_AHEAD, "give_way,3\n");
    assert_starts(it, "X", "run", 360 + 5 / 60.0);
    assert_starts(it, "G", "run", 362 + 5 / 60.0);
    assert_figure(it, "(dispatching).delay", 5 / 60.0);
    assert_figure(it, "line.delay", 2);
}

static void test_it_does_not_give_way_for_too_long_or_in_vain(void **state)
{
    (void)state;
    g_autoptr(Simulation) late =
        AT_JUNCTION("goods,run,G,6:00,,S,60,0\nfast,run,X,6:00,3.5,N,120,1\n", "give_way,3\n");
    assert_starts(late, "G", "run", 360);
    g_autoptr(Simulation) clear =
        AT_JUNCTION("goods,run,G,6:00,,S,60,0\nfast,run,X,6:04,,N,120,1\n", "give_way,9\n");
    assert_starts(clear, "G", "run", 360);
    g_autoptr(Simulation) equal =
        AT_JUNCTION("goods,run,G,6:00,,S,60,1\nfast,run,X,6:01,,N,120,1\n", "give_way,9\n");
    assert_starts(equal, "G", "run", 360);
}

#define FIRST_IS_LATE "a,run,A,6:00,8,S,60,0\nb,run,B,6:05,,N,60,0\n"

static void test_the_planned_order_is_kept_up_to_the_limit(void **state)
{
    (void)state;
    g_autoptr(Simulation) kept = AT_JUNCTION(FIRST_IS_LATE, "keep_order,4\n");
    assert_starts(kept, "A", "run", 368);
    assert_starts(kept, "B", "run", 372);
    g_autoptr(Simulation) changed = AT_JUNCTION(FIRST_IS_LATE, "keep_order,2\n");
    assert_starts(changed, "B", "run", 365);
    assert_starts(changed, "A", "run", 369);
}

static void test_with_both_rules_the_more_important_train_goes_first(void **state)
{
    (void)state;
    g_autoptr(Simulation) it =
        AT_JUNCTION("a,run,A,6:00,4,S,60,0\nb,run,B,6:05,,N,60,1\n", "keep_order,9\ngive_way,9\n");
    assert_starts(it, "B", "run", 365);
    assert_starts(it, "A", "run", 369);
}

/* A was expected at 6:08, but its own track is closed until 7:00. */
static void test_a_wait_ends_when_the_other_train_does_not_come(void **state)
{
    (void)state;
    g_autoptr(Simulation) it =
        SIMULATE(TRAINS FIRST_IS_LATE, RUN, .settings = SETTINGS "keep_order,6\n",
                 .outages = "element,at,duration\nbranch,5:00,2h\n",
                 .layout = "piece,kind,length,right\nN,boundary,,line\nS,boundary,,"
                           "branch\nbranch,link,0,line\nline,link,4000,E\nE,boundary,,\n");
    assert_starts(it, "B", "run", 371);
}

/* Sections of 5 minutes lie between the loops A, B and C. The trains are planned to cross at B, but 2 is
 * late. Train 1 waits at B if 2 will ask for the section within the limit, and otherwise goes on to C. */
#define SINGLE_LINE(rule)                                                                                    \
    SIMULATE("flow,operation,label,lateness\nf,run,1,0\nf,run,2,9\n",                                        \
             "operation,move,earliest,next\nrun,next_place,departure,run\n", .settings = SETTINGS rule,      \
             .layout = "piece,kind,length,right,groups\nA1,track,0,ab,A\nA2,track,0,ab,A\n"                  \
                       "ab,link,5000,B1; B2,\nB1,track,0,bc,B\nB2,track,0,bc,B\nbc,link,5000,C1; C2,\n"      \
                       "C1,track,0,,C\nC2,track,0,,C\n",                                                     \
             .calls = "train,place,departure\n1,A,6:00\n1,B,6:06\n1,C,6:11\n2,C,6:00\n2,B,6:06\n2,A,6:11\n")

static void test_a_crossing_stays_where_it_was_planned(void **state)
{
    (void)state;
    g_autoptr(Simulation) kept = SINGLE_LINE("keep_order,5\n");
    assert_starts(kept, "2", "run", 369);
    assert_figure(kept, "f.time_max", 19);
    g_autoptr(Simulation) moved = SINGLE_LINE("keep_order,2\n");
    assert_starts(moved, "2", "run", 371);
}

/* B is ahead at the halt, where A cannot pass it. */
static void test_no_train_waits_for_one_that_is_stuck_behind_it(void **state)
{
    (void)state;
    g_autoptr(Simulation) it = SIMULATE(
        "flow,operation,label,at,lateness,from\na,in,A,6:00,8,W\nb,in,B,6:05,,W\n",
        "operation,move,duration,next\nin,halt,,stop\nstop,,3,out\nout,E,,\n",
        .settings = SETTINGS "keep_order,2\n",
        .layout =
            "piece,kind,length,right\nW,boundary,,halt\nhalt,track,0,line\nline,link,1000,E\nE,boundary,,\n");
    assert_starts(it, "B", "out", 368);
}

/* Both lines have a signal 1 km from where the trains enter, and join there for 2 km. The freight train is
 * held at its signal until the express has cleared the junction, 1.5 minutes after it entered. */
#define SIGNALLED(rule)                                                                                      \
    SIMULATE(TRAINS "goods,run,G,6:00,,S,60,0\nfast,run,X,6:01,,N,120,1\n", RUN, .settings = SETTINGS rule,  \
             .layout = "piece,kind,length,right,signal\nN,boundary,,north,\nS,boundary,,south,\nnorth,link," \
                       "1000,line,right\n"                                                                   \
                       "south,link,1000,line,right\nline,link,2000,E,\nE,boundary,,,\n")

static void test_a_running_train_is_held_at_its_signal(void **state)
{
    (void)state;
    g_autoptr(Simulation) first_come = SIGNALLED("");
    assert_ends(first_come, "X", "run", 364);
    g_autoptr(Simulation) it = SIGNALLED("give_way,3\n");
    assert_ends(it, "X", "run", 362.5);
    assert_ends(it, "G", "run", 364.5);
    assert_figure(it, "(dispatching).delay", 0.5);
}

/* A comes from N to the platform in 1 minute. A minute after that, another job takes it on to E. */
#define PLATFORM                                                                                             \
    "piece,kind,length,right\nN,boundary,,p\np,track,1000,line\nS,boundary,,line\nline,link,4000,E\nE,"      \
    "boundary,,\n"

static void test_a_spawned_train_is_waited_for_before_it_is_made(void **state)
{
    (void)state;
    const char *operations =
        "operation,move,duration,next,spawn\nenter,p,,turn,\nturn,,1,,onward\nonward,E\nrun,E\n";
#define TURNING(late) "flow,operation,label,at,lateness,from\na,enter,A,6:00," late ",N\nb,run,B,6:03,,S\n"
    g_autoptr(Simulation) kept =
        SIMULATE(TURNING("4"), operations, .layout = PLATFORM, .settings = SETTINGS "keep_order,5\n");
    assert_starts(kept, "A", "onward", 366);
    assert_starts(kept, "B", "run", 370);
    g_autoptr(Simulation) too_late =
        SIMULATE(TURNING("9"), operations, .layout = PLATFORM, .settings = SETTINGS "keep_order,5\n");
    assert_starts(too_late, "B", "run", 363);
}

/* The part of 100 m is ready at 6:02, and X needs the line from 6:03 to 6:05. */
static void test_a_split_part_gives_way(void **state)
{
    (void)state;
    g_autoptr(Simulation) it = SIMULATE(
        "flow,operation,label,at,from,length\na,enter,A,6:00,N,300\nb,run,X,6:03,S,0\n",
        "operation,move,duration,next,split,speed,priority\nenter,p,1,,part(100)\npart,,1,onward\nonward,E\n"
        "run,E,,,,120,1\n",
        .layout = PLATFORM, .settings = SETTINGS "give_way,3\n");
    assert_starts(it, "X", "run", 363);
    assert_starts(it, "A", "onward", 365);
}

/* D is planned to take A's train over the line at 6:05. */
static void test_a_joined_train_keeps_the_order(void **state)
{
    (void)state;
    const char *operations =
        "operation,move,next,join,match\nenter,p,stand\nstand\nform,E,,stand,feeder = label\nrun,E\n";
#define JOINING(rows) "flow,operation,label,at,lateness,from,feeder\n" rows
    g_autoptr(Simulation) waits =
        SIMULATE(JOINING("a,enter,A,6:00,,N,\nd,form,D,6:05,,,A\nb,run,B,6:04,3,S,\n"), operations,
                 .layout = PLATFORM, .settings = SETTINGS "keep_order,5\n");
    assert_starts(waits, "B", "run", 367);
    assert_starts(waits, "D", "form", 371);
    g_autoptr(Simulation) awaited =
        SIMULATE(JOINING("a,enter,A,6:00,,N,\nd,form,D,6:05,3,,A\nb,run,B,6:06,,S,\n"), operations,
                 .layout = PLATFORM, .settings = SETTINGS "keep_order,5\n");
    assert_starts(awaited, "D", "form", 368);
    assert_starts(awaited, "B", "run", 372);
    g_autoptr(Simulation) in_vain =
        SIMULATE(JOINING("a,enter,A,6:00,60,N,\nd,form,D,6:05,,,A\nb,run,B,6:06,,S,\n"), operations,
                 .layout = PLATFORM, .settings = SETTINGS "keep_order,5\n");
    assert_starts(in_vain, "B", "run", 366);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_first_come_is_first_served_by_default),
        cmocka_unit_test(test_a_slow_train_gives_way_to_one_that_will_soon_need_its_way),
        cmocka_unit_test(test_it_does_not_give_way_for_too_long_or_in_vain),
        cmocka_unit_test(test_the_planned_order_is_kept_up_to_the_limit),
        cmocka_unit_test(test_with_both_rules_the_more_important_train_goes_first),
        cmocka_unit_test(test_a_wait_ends_when_the_other_train_does_not_come),
        cmocka_unit_test(test_a_crossing_stays_where_it_was_planned),
        cmocka_unit_test(test_a_running_train_is_held_at_its_signal),
        cmocka_unit_test(test_no_train_waits_for_one_that_is_stuck_behind_it),
        cmocka_unit_test(test_a_spawned_train_is_waited_for_before_it_is_made),
        cmocka_unit_test(test_a_split_part_gives_way),
        cmocka_unit_test(test_a_joined_train_keeps_the_order),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
