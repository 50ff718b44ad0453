/* Several trains on one track; splitting and joining; connections. Every move here takes a minute. */
#include "tests/support/simulation.h"

#define SIDING                                                                                               \
    "piece,kind,length,right,shared\n"                                                                       \
    "West,boundary,,w\n"                                                                                     \
    "w,switch,,t\n"                                                                                          \
    "t,track,300,,yes\n"
#define THROUGH                                                                                              \
    "piece,kind,length,right,shared\n"                                                                       \
    "West,boundary,,w\n"                                                                                     \
    "w,switch,,t\n"                                                                                          \
    "t,track,300,e,yes\n"                                                                                    \
    "e,switch,,East\n"                                                                                       \
    "East,boundary\n"
#define CALLS "flow,operation,at,label,from,length,stay,exit\n"
#define CALL                                                                                                 \
    "operation,move,duration,next\n"                                                                         \
    "enter,t,1,stay\n"                                                                                       \
    "stay,,stay,leave\n"                                                                                     \
    "leave,exit,1\n"

/* 100 + 150 m fit, and the next 100 only when B has gone, at 14. With no length, D needs the whole track. */
static void test_trains_share_a_track_while_their_lengths_fit(void **state)
{
    (void)state;
    g_autoptr(Simulation) s = SIMULATE(.settings = "setting,value\n"
                                                   "horizon,100\n",
                                       .layout = SIDING, .operations = CALL,
                                       .arrivals = CALLS "f,enter,0,A,West,100,50,West\n"
                                                         "f,enter,2,B,West,150,10,West\n"
                                                         "f,enter,4,C,West,100,5,West\n"
                                                         "f,enter,30,D,West,,5,West\n");
    assert_starts(s, "B", "enter", 2);
    assert_starts(s, "C", "enter", 14);
    assert_starts(s, "D", "enter", 52);
    assert_figure(s, "t.delay", 10 + 22);
    assert_figure(s, "t.utilisation", 0.59);
}

/* A is ready at 6, behind B, which leaves from 23 to 24. */
static void test_a_boxed_in_train_blames_the_one_in_its_way(void **state)
{
    (void)state;
    g_autoptr(Simulation) s = SIMULATE(.layout = SIDING, .operations = CALL,
                                       .arrivals = CALLS "f,enter,0,A,West,100,5,West\n"
                                                         "f,enter,2,B,West,100,20,West\n");
    assert_starts(s, "A", "leave", 24);
    assert_figure(s, "t.delay", 18);
    assert_figure(s, "B.delay_caused", 18);
    assert_figure(s, "A.delay_caused", 0);
}

static void test_trains_leave_a_through_track_by_their_own_ends(void **state)
{
    (void)state;
    g_autoptr(Simulation) s = SIMULATE(.layout = THROUGH, .operations = CALL,
                                       .arrivals = CALLS "f,enter,0,A,West,100,20,East\n"
                                                         "f,enter,2,B,West,100,5,East\n"
                                                         "f,enter,4,C,West,100,5,West\n");
    assert_starts(s, "C", "leave", 10);
    assert_starts(s, "A", "leave", 21);
    assert_starts(s, "B", "leave", 22);
    assert_figure(s, "A.delay_caused", 14);
}

static void test_no_route_or_use_takes_a_track_with_a_train_on_it(void **state)
{
    (void)state;
    g_autoptr(Simulation) s = SIMULATE(.layout = THROUGH, .operations = CALL "pass,East,1\n",
                                       .arrivals = CALLS "f,enter,0,A,West,100,8,West\n"
                                                         "f,pass,2,B,West,100\n");
    assert_starts(s, "B", "pass", 10);
    g_autoptr(Simulation) used = SIMULATE(.layout = SIDING,
                                          .arrivals = "flow,operation,at,label,from,length\n"
                                                      "f,enter,0,A,West,100\n"
                                                      "f,sweep,2,S\n"
                                                      "f,enter,12,B,West,100\n",
                                          .operations = "operation,move,duration,use\n"
                                                        "enter,t,10\n"
                                                        "sweep,,5,t\n");
    assert_starts(used, "S", "sweep", 10);
    assert_starts(used, "B", "enter", 15);
}

static void test_a_release_gives_up_the_place(void **state)
{
    (void)state;
    g_autoptr(Simulation) s = SIMULATE(.layout = SIDING,
                                       .arrivals = "flow,operation,at,label,from,length\n"
                                                   "f,enter,0,A,West,200\n"
                                                   "f,enter,2,B,West,200\n",
                                       .operations = "operation,move,duration,release,next\n"
                                                     "enter,t,1,,lift\n"
                                                     "lift,,5,t,away\n"
                                                     "away,,50\n");
    assert_starts(s, "B", "enter", 6);
}

static void test_a_train_that_grows_takes_more_room(void **state)
{
    (void)state;
    g_autoptr(Simulation) s = SIMULATE(.layout = SIDING,
                                       .arrivals = "flow,operation,at,label,from,length\n"
                                                   "f,enter,0,A,West,100\n"
                                                   "f,enter,2,B,West,100\n",
                                       .operations = "operation,move,duration,set,next\n"
                                                     "enter,t,1,,load\n"
                                                     "load,,9,length = 250\n");
    assert_starts(s, "B", "enter", 10);
}

static void test_a_pause_of_the_track_stops_all_trains_on_it(void **state)
{
    (void)state;
    g_autoptr(Simulation) s = SIMULATE(.layout = THROUGH, .operations = CALL,
                                       .outages = "element,at,duration,effect\n"
                                                  "t,5,3,pause\n",
                                       .arrivals = CALLS "f,enter,0,A,West,100,10,East\n"
                                                         "f,enter,2,B,West,100,20,East\n"
                                                         "f,enter,6,C,West,100,20,East\n");
    assert_ends(s, "A", "stay", 14);
    assert_ends(s, "B", "stay", 26);
    assert_starts(s, "C", "enter", 8);
}

/* Short trains stay 15 and come every 10, so the track is never empty. Claiming from 5, L keeps out the one
 * of 10. */
static void test_a_claim_closes_a_shared_track_to_the_trains_behind(void **state)
{
    (void)state;
    g_autoptr(Simulation) s = SIMULATE(.settings = "setting,value\n"
                                                   "horizon,100\n",
                                       .layout = THROUGH,
                                       .arrivals = "flow,operation,at,every,label,from,length\n"
                                                   "short,enter,0,10,S,West,100\n"
                                                   "long,enter,5,,L,West,300\n",
                                       .operations = "operation,move,duration,next,claim_after\n"
                                                     "enter,t,1,stay,0\n"
                                                     "stay,,13,leave\n"
                                                     "leave,East,1\n");
    assert_starts(s, "L", "enter", 15);
}

#define SPLIT_AND_PART                                                                                       \
    "operation,move,duration,split,next\n"                                                                   \
    "enter,t,1,,cut\n"                                                                                       \
    "cut,,2,rear(50),front\n"                                                                                \
    "front,West,1\n"                                                                                         \
    "rear,,10,,away\n"                                                                                       \
    "away,West,1\n"

/* The rear part has 50 of 200 m, so 2 of the 8 wagons, and stands towards the way out until 14. */
static void test_the_rear_part_stands_behind_on_any_track(void **state)
{
    (void)state;
    const char *layouts[] = {SIDING, "piece,kind,length,right\n"
                                     "West,boundary,,w\n"
                                     "w,switch,,t\n"
                                     "t,track,300\n"};
    for (int i = 0; i < 2; i++) {
        g_autoptr(Simulation) s = SIMULATE(.layout = layouts[i], .operations = SPLIT_AND_PART,
                                           .arrivals = "flow,operation,label,from,length,wagons\n"
                                                       "f,enter,A,West,200,8\n");
        assert_starts(s, "A", "front", 14);
        assert_figure(s, "t.delay", 11);
        assert_figure(s, "wagons.dwell_mean", (6 * 15 + 2 * 14) / 8.0);
        assert_figure(s, "flow.rear.finished", 1);
    }
}

static void test_a_track_that_is_not_shared_is_free_when_both_parts_have_gone(void **state)
{
    (void)state;
    g_autoptr(Simulation) s = SIMULATE(.layout = "piece,kind,length,right\n"
                                                 "West,boundary,,w\n"
                                                 "w,switch,,t\n"
                                                 "t,track,900\n",
                                       .operations = SPLIT_AND_PART,
                                       .arrivals = "flow,operation,at,label,from,length\n"
                                                   "f,enter,0,A,West,200\n"
                                                   "f,enter,5,B,West,100\n");
    assert_starts(s, "B", "enter", 15);
}

static void test_a_part_may_go_to_an_operation_with_a_due_time(void **state)
{
    (void)state;
    g_autoptr(Simulation) s = SIMULATE(.layout = SIDING,
                                       .arrivals = "flow,operation,from,length\n"
                                                   "f,enter,West,200\n",
                                       .operations = "operation,move,duration,split,due\n"
                                                     "enter,t,5,rear(50)\n"
                                                     "rear,,,,planned + 2\n");
    assert_figure(s, "rear.late_mean", 3);
}

static void test_a_part_as_long_as_the_train_is_an_error(void **state)
{
    (void)state;
    g_autoptr(Simulation) s = SIMULATE_FAULTY(.arrivals = "flow,operation,length\n"
                                                          "f,cut,200\n",
                                              .operations = "operation,split\n"
                                                            "cut,rear(200)\n"
                                                            "rear\n");
    assert_contains(s->findings, "a part of length 200 cannot be split");
}

/* B couples from 11 to 13. The 250 m then run out at 25 km/h. A's standing is no delay. */
static void test_two_trains_join_where_they_stand(void **state)
{
    (void)state;
    g_autoptr(Simulation) s = SIMULATE(.layout = SIDING,
                                       .arrivals = "flow,operation,at,label,from,length,wagons\n"
                                                   "first,in,0,A,West,100,3\n"
                                                   "second,follow,10,B,West,150,4\n",
                                       .operations = "operation,move,duration,join,next\n"
                                                     "in,t,1,,wait\n"
                                                     "wait\n"
                                                     "follow,t,1,,couple\n"
                                                     "couple,,2,wait,leave\n"
                                                     "leave,West\n");
    assert_ends(s, "B", "leave", 13.6);
    assert_figure(s, "wait.wait_mean", 10);
    assert_figure(s, "delay", 0);
    assert_figure(s, "first.time_mean", 11);
    assert_figure(s, "wagons.left", 7);
}

/* B stands behind A, and both are ready at 10. A's tail clears the track after 0.1 minutes, and its place is
 * freed half a minute later. The self-check holds the blame to what B sees all that time. */
static void test_a_train_is_boxed_in_until_the_place_of_the_other_is_released(void **state)
{
    (void)state;
    g_autoptr(Simulation) s =
        SIMULATE(.settings = "setting,value\nhorizon,100\nwarmup,0\nspeed,60\nroute_release,30s\n",
                 .layout = "piece,kind,length,right,shared,signal\nt,track,300,e,yes,right\ne,link,1000,East,"
                           ",\nEast,boundary\n",
                 .arrivals = "flow,operation,at,label,from,length\nf,wait,0,A,t,100\nf,wait,1,B,t,100\n",
                 .operations = "operation,move,earliest,next\nwait,,10,leave\nleave,East\n");
    assert_figure(s, "cause.leave.t.delay", 0.6);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_trains_share_a_track_while_their_lengths_fit),
        cmocka_unit_test(test_a_boxed_in_train_blames_the_one_in_its_way),
        cmocka_unit_test(test_trains_leave_a_through_track_by_their_own_ends),
        cmocka_unit_test(test_no_route_or_use_takes_a_track_with_a_train_on_it),
        cmocka_unit_test(test_a_release_gives_up_the_place),
        cmocka_unit_test(test_a_train_that_grows_takes_more_room),
        cmocka_unit_test(test_a_pause_of_the_track_stops_all_trains_on_it),
        cmocka_unit_test(test_a_claim_closes_a_shared_track_to_the_trains_behind),
        cmocka_unit_test(test_the_rear_part_stands_behind_on_any_track),
        cmocka_unit_test(test_a_track_that_is_not_shared_is_free_when_both_parts_have_gone),
        cmocka_unit_test(test_a_part_may_go_to_an_operation_with_a_due_time),
        cmocka_unit_test(test_a_part_as_long_as_the_train_is_an_error),
        cmocka_unit_test(test_two_trains_join_where_they_stand),
        cmocka_unit_test(test_a_train_is_boxed_in_until_the_place_of_the_other_is_released),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
