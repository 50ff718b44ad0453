/* The import of a line, and of a timetable onto a map. On the equator, 0.01° is 1,112 m. */
#include "istra/include/istra.h"
#include "tests/support/answer.h"
#include "tests/support/imported.h"
#include "tests/support/made_map.h"
#include "tests/support/test.h"

#define STOP_TIMES "trip_id,stop_sequence,stop_id,arrival_time,departure_time\n"

/* Far lies to the west, off the line and the map. Only the train `extra` calls at Halt. 2030-01-07 is a
 * Monday. */
static void write_feed(Folder *folder)
{
    folder_write(
        folder, "feed/stops.txt",
        "stop_id,stop_name,parent_station,platform_code,stop_lat,stop_lon\nF,Far,,,0,-0.5\nA,Ash,,,0,0.01\n"
        "B,Birch,,,0,0.05\nB2,Birch 2,B,2,0,0.05\nB9,Birch 9,B,9,0,0.05\nH,Halt,,,0,0.07\nC,Cray,,,0,0.09\n"
        "M,Market,,,0,0.0501\n");
    folder_write(folder, "feed/routes.txt", "route_id,route_short_name,route_type\nr,R1,2\nb,Bus,3\n");
    folder_write(folder, "feed/calendar_dates.txt", "service_id,date,exception_type\nd,20300107,1\n");
    folder_write(folder, "feed/trips.txt",
                 "trip_id,service_id,route_id\nslow,d,r\nfast,d,r\nback,d,r\nextra,d,r\nbus,d,b\n");
    folder_write(folder, "feed/frequencies.txt",
                 "trip_id,start_time,end_time,headway_secs\nback,23:00:00,24:00:00,3000\n");
    folder_write(folder, "feed/stop_times.txt",
                 STOP_TIMES
                 "slow,1,F,5:30:00,5:30:00\nslow,2,A,5:59:00,6:00:00\nslow,3,B2,6:06:00,6:12:00\nslow,4,C,6:"
                 "18:00,6:18:00\n"
                 "fast,1,A,6:07:00,6:07:00\nfast,2,C,6:13:00,6:13:00\n"
                 "back,1,C,0:00:00,0:00:00\nback,2,B9,,\nback,3,A,0:12:00,0:12:00\n"
                 "extra,1,B,9:00:00,9:00:00\nextra,2,H,9:04:00,9:04:00\nextra,3,C,9:08:00,9:08:00\n"
                 "bus,1,A,7:00:00,7:00:00\nbus,2,M,7:30:00,7:30:00\n");
}

static void test_a_line_has_the_calls_of_its_trains(void **state)
{
    write_feed(*state);
    assert_contains(folder_run(*state, "import gtfs feed m --from ash --to C --date 2030-01-07").out,
                    "5 trains on 2030-01-07, over 4 stations and 9 km");
    const char *calls = folder_read(*state, "m/calls.csv");
    /* 4,448 m in 6 minutes are 44.48 km/h. */
    assert_contains(
        calls, "train slow,station Ash,5:59,6:00,down,,\ntrain slow,station Birch,6:06,6:12,down,,44.48\n");
    assert_contains(calls, "train fast,station Birch,,6:10,down,yes,88.96\n");
    assert_contains(calls, "station Birch,23:56,23:56,up");
    assert_contains(calls, "station Ash,24:02,24:02,up");
    /* The fast train overtakes at Birch, which needs a second track. */
    assert_contains(folder_read(*state, "m/layout.csv"), "station Birch down 2");
    assert_null(strstr(folder_read(*state, "m/layout.csv"), " up 2"));
    assert_int_equal(imported_trains(*state, "m"), 5);
    g_autoptr(json_t) conflicts = answer_of(*state, 0, "conflicts m");
    assert_int_equal(json_array_size(answer_at(conflicts, "conflicts")), 0);
}

#define STOP TAG("public_transport", "stop_position") TAG("train", "yes")

/* A single line with a loop at Birch. It ends at Cray, and goes on to the west. */
/* NOLINTBEGIN(bugprone-macro-parentheses): the argument is pasted into a string. */
#define LINE_MAP(birch_to_cray)                                                                              \
    MAP(NODE(1, -0.01, 0, "") NODE(2, 0.01, 0, STOP) NODE(3, 0.045, 0, "") NODE(4, 0.05, 0, STOP)            \
            NODE(5, 0.05, 0.0001, STOP) NODE(6, 0.055, 0, "") NODE(7, 0.089, 0, STOP)                        \
                NODE(8, 0.091, 0, TAG("railway", "buffer_stop"))                                             \
                    NODE(9, 0.06, 0, TAG("railway", "buffer_stop"))                                          \
                        NODE(10, 0.08, 0, TAG("railway", "buffer_stop")) TRACK(7, ND(1) ND(2) ND(3), "")     \
                            TRACK(1, ND(3) ND(4) ND(6), "") TRACK(2, ND(3) ND(5) ND(6), "") birch_to_cray)
/* NOLINTEND(bugprone-macro-parentheses) */

static void test_real_trains_run_over_real_tracks(void **state)
{
    write_feed(*state);
    folder_write(*state, "map.osm", LINE_MAP(TRACK(8, ND(6) ND(7) ND(8), "")));
    assert_contains(folder_run(*state, "import gtfs feed m --map map.osm --date 2030-01-07").out,
                    "5 trains on 2030-01-07 call at 3 stations");
    const char *calls = folder_read(*state, "m/calls.csv"), *note = folder_read(*state, "m/README.md");
    assert_contains(calls, "train slow,edge west,,5:5");
    assert_contains(calls, "train slow,station Birch,6:06,6:12,track 2,\n");
    assert_contains(calls, "station Birch,23:06,23:06,\"track 1; track 2\",\n");
    assert_contains(note, "`Birch` has no track `9` on the map, so the train takes another: 2 trains.");
    assert_contains(note,
                    "`Halt` has no track near it on the map, so the train does not stop there: 1 train.");
    assert_int_equal(imported_trains(*state, "m"), 5);
}

/* The track `1/91` leads through Birch, and `92/2` ends there. */
static void test_a_track_with_two_numbers_is_found_and_a_turn_is_listed(void **state)
{
    write_feed(*state);
    folder_write(
        *state, "map.osm",
        MAP(NODE(1, 0.04, 0, "") NODE(3, 0.045, 0, "") NODE(4, 0.05, 0, STOP) NODE(5, 0.05, 0.0001, STOP)
                NODE(6, 0.06, 0, "") NODE(7, 0.051, 0.0001, TAG("railway", "buffer_stop"))
                    TRACK(7, ND(1) ND(3), "") WAY(1, ND(3) ND(4) ND(6),
                                                  TAG("railway", "rail") TAG("railway:track_ref", "1/91"))
                        WAY(2, ND(3) ND(5) ND(7), TAG("railway", "rail") TAG("railway:track_ref", "92/2"))));
    folder_run(*state, "import gtfs feed m --map map.osm --date 2030-01-07");
    assert_contains(folder_read(*state, "m/calls.csv"), "station Birch,6:06,6:12,track 92/2,");
    assert_contains(folder_read(*state, "m/README.md"),
                    "through `track 92/2` on the map, so the train turns back");
}

static void test_trains_without_a_route_are_listed(void **state)
{
    write_feed(*state);
    folder_write(*state, "map.osm", LINE_MAP(TRACK(8, ND(6) ND(9), "") TRACK(9, ND(10) ND(7) ND(8), "")));
    assert_not_imported(*state, folder_run(*state, "import gtfs feed model --map map.osm --date 2030-01-07"),
                        ISTRA_FAILED, "No route leads from `Ash` to `Cray`");
    assert_contains(
        folder_run(*state, "import gtfs feed cut --map map.osm --bbox=-1,-1,0.058,1 --date 2030-01-07").out,
        "5 trains");
    assert_int_equal(imported_trains(*state, "cut"), 5);
}

static void test_what_cannot_be_imported_is_refused(void **state)
{
    write_feed(*state);
    assert_not_imported(*state,
                        folder_run(*state, "import gtfs feed model --from Ash --to Market --date 2030-01-07"),
                        ISTRA_FAILED, "no train that calls at both \"Ash\" and \"Market\"");
    assert_not_imported(*state,
                        folder_run(*state, "import gtfs feed model --from Ash --to Crey --date 2030-01-07"),
                        ISTRA_FAILED, "did you mean \"Cray\"");
    assert_not_imported(*state, folder_run(*state, "import gtfs feed model --from Ash --date 2030-01-07"),
                        ISTRA_MISUSED, "--from and --to");
    assert_int_equal(istra_import_gtfs_line("feed", "Ash", "", "2030-01-07", "model", NULL, NULL),
                     ISTRA_MISUSED);
    assert_int_equal(istra_import_gtfs_map("feed", "7 January", "map", NULL, "model", NULL, NULL),
                     ISTRA_MISUSED);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        folder_test(test_a_line_has_the_calls_of_its_trains),
        folder_test(test_real_trains_run_over_real_tracks),
        folder_test(test_a_track_with_two_numbers_is_found_and_a_turn_is_listed),
        folder_test(test_trains_without_a_route_are_listed),
        folder_test(test_what_cannot_be_imported_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
