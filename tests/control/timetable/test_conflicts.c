/* `istra conflicts` and the routes of `istra check`, against hand calculation. Trains run at 60 km/h and have
 * no length unless it is said, so a kilometre takes a minute and a move keeps its route to the end. */
#include "tests/support/answer.h"
#include "tests/support/random_model.h"
#include "tests/support/small_models.h"

#include "control/timetable/compression.h"
#include "control/timetable/encounter.h"

#define SETTINGS "[settings]\nsetting,value\nspeed,60\n"

/* One section of 5 km. */
#define SECTION                                                                                              \
    SETTINGS                                                                                                 \
    "[layout]\npiece,kind,length,right\nW,boundary,,line\nline,link,5000,E\nE,boundary,,\n"                  \
    "[operations]\noperation,move\nrun,goal\n[arrivals]\nflow,operation,label,at,from,goal,lateness\n"

/* Two sections of 4 km, with a loop of 1 km between them. */
#define LOOP                                                                                                 \
    SETTINGS                                                                                                 \
    "[layout]\npiece,kind,length,right,groups,area\nW,boundary,,a,,\na,link,4000,L1; L2,,west\n"             \
    "L1,track,1000,b,loop,\nL2,track,1000,b,loop,\nb,link,4000,E,,east\nE,boundary,,,,\n"                    \
    "[operations]\noperation,move,duration,next\nin,loop,,stop\nstop,,uniform(0; 2),out\nout,goal,,\n"       \
    "[arrivals]\nflow,operation,label,at,from,goal\n"

#define assert_at(answer, path, expected) assert_near(answer_number(answer, path), expected, 1e-4)
#define assert_count(answer, path, expected)                                                                 \
    assert_int_equal(json_array_size(answer_at(answer, path)), expected)

static void test_a_conflict_names_its_time_trains_place_and_size(void **state)
{
    answer_model(
        *state, "m",
        SECTION "t,run,A,6:00,W,E,exponential(9)\nt,run,B,6:03,E,W,\nt,run,C,6:09,W,E,\nt,run,D,6:20,W,E,\n");
    g_autoptr(json_t) it = answer_of(*state, 0, "conflicts m --from 6:00 --to 7:00");
    assert_at(it, "trains", 4);
    assert_count(it, "conflicts", 1);
    assert_at(it, "conflicts/0/time", 363);
    assert_at(it, "conflicts/0/amount", 2);
    assert_string_equal(answer_text(it, "conflicts/0/first"), "A");
    assert_string_equal(answer_text(it, "conflicts/0/second"), "B");
    assert_string_equal(answer_text(it, "conflicts/0/place"), "line");
    assert_at(it, "buffers/0/amount", 1);
    assert_at(it, "buffers/1/amount", 6);
    assert_at(it, "occupancy/0/amount", 20);
    assert_at(it, "occupancy/0/share", 1.0 / 3);
    assert_contains(folder_run(*state, "conflicts m").out, "6:03:00   A       B        line    2 min 00 s");
    assert_contains(folder_run(*state, "conflicts m --format csv").out, "conflict,line,A,B,363,,2,,\n");
}

/* A single line of four blocks takes 4 minutes. One train must wait until the other has left all of it. */
static void test_a_head_on_conflict_is_as_large_as_the_wait(void **state)
{
    answer_model(*state, "m",
                 SETTINGS
                 "[layout]\npiece,kind,length,right,signal\nW,boundary,,a,\na,link,1000,b,both\n"
                 "b,link,1000,c,both\nc,link,1000,d,both\nd,link,1000,E,both\nE,boundary,,,\n"
                 "[operations]\noperation,move\nrun,goal\n[arrivals]\nflow,operation,label,at,from,goal\n"
                 "t,run,A,6:00,W,E\nt,run,B,6:00:30,E,W\nt,run,F,8:00,W,E\nt,run,G,8:03:30,E,W\n");
    g_autoptr(json_t) it = answer_of(*state, 0, "conflicts m --to 6:30");
    assert_count(it, "conflicts", 1);
    assert_at(it, "conflicts/0/amount", 3.5);
    assert_string_equal(answer_text(it, "conflicts/0/second"), "B");
    g_autoptr(json_t) later = answer_of(*state, 0, "conflicts m --from 7:30");
    assert_at(later, "conflicts/0/amount", 0.5);
}

static void test_like_conflicts_of_one_day_are_not_called_daily(void **state)
{
    answer_model(*state, "m", SECTION "t,run,,6:00,W,E\nt,run,,6:00,W,E\nt,run,,6:00,W,E\n");
    const char *screen = folder_run(*state, "conflicts m").out;
    assert_null(strstr(screen, " days"));
    assert_contains(screen, "lists all 3");
}

/* Each has a section for 5 minutes, stands for 1, and has the other for 4. Both would take L1 if they could.
 * Compressed, a pair takes 10 minutes over the whole line, and 9 on one section. */
static void test_trains_cross_at_a_loop_without_a_conflict(void **state)
{
    answer_model(*state, "m", LOOP "t,in,A,6:00,W,E\nt,in,B,6:00,E,W\nt,in,C,6:30,W,E\nt,in,D,6:30,E,W\n");
    g_autoptr(json_t) it = answer_of(*state, 0, "conflicts m --from 6:00 --to 7:00");
    assert_count(it, "conflicts", 0);
    assert_at(it, "buffers/0/amount", 1);
    assert_at(it, "occupancy/0/amount", 20);
    assert_at(it, "occupancy/1/amount", 18);
    assert_string_equal(answer_text(it, "occupancy/1/place"), "west");
    g_autoptr(json_t) east = answer_of(*state, 0, "conflicts m --from 6:15 --to 7:00 --area EAST");
    assert_at(east, "occupancy/0/trains", 2);
    assert_at(east, "occupancy/0/share", 9.0 / 45);
}

/* A fast train needs 2 minutes for each of two sections, and a slow one 4. A slow one can follow a fast one
 * after 2 minutes, and a fast one a slow one after 6, so a pair takes 8. The other line is less busy. */
static void test_compression_keeps_the_order_of_unequal_trains(void **state)
{
    answer_model(*state, "m",
                 "[elements]\nelement\ns1\ns2\nother\n[operations]\noperation,use,duration,next\none,s1,t,"
                 "two\ntwo,s2,t,\n"
                 "apart,other,3,\n[arrivals]\nflow,operation,at,every,t\nelse,apart,0,30,0\nfast,one,1,30,"
                 "2\nslow,one,10,30,4\n");
    g_autoptr(json_t) it = answer_of(*state, 0, "conflicts m --to 1:00");
    assert_at(it, "occupancy/0/amount", 16);
    assert_at(it, "occupancy/0/trains", 6);
}

static void test_free_paths_lie_between_the_trains(void **state)
{
    answer_model(*state, "m",
                 SECTION "t,run,A,6:00,W,E,\nt,run,B,6:08,E,W,\nt,run,C,6:30,W,E,\nt,run,D,7:02,W,E,\n");
    g_autoptr(json_t) it = answer_of(*state, 0, "conflicts m --from 6:00 --to 7:00 --like a --buffer 1min");
    assert_count(it, "free_paths", 2);
    assert_at(it, "free_paths/0/time", 374);
    assert_at(it, "free_paths/0/until", 384);
    assert_at(it, "free_paths/0/trains", 2);
    assert_at(it, "free_paths/1/time", 396);
    assert_at(it, "free_paths/1/until", 416);
    assert_at(it, "free_paths/1/trains", 4);
    /* At the loop it can cross B, if it comes within a minute of it. */
    answer_model(*state, "loop", LOOP "t,in,A,5:00,W,E\nt,in,B,6:05,E,W\n");
    g_autoptr(json_t) loop = answer_of(*state, 0, "conflicts loop --from 6:00 --to 6:10 --like A");
    assert_count(loop, "free_paths", 1);
    assert_at(loop, "free_paths/0/time", 364);
    assert_at(loop, "free_paths/0/until", 366);
}

/* A train of 500 m blocks each kilometre for 1.5 minutes, and for the 12 s of `route_release` after that. */
static void test_signals_give_the_headway_of_a_block(void **state)
{
    answer_model(*state, "m",
                 SETTINGS "route_release,12s\n[layout]\npiece,kind,length,right,signal\nW,boundary,,a,\n"
                          "a,link,1000,b,right\nb,link,1000,c,right\nc,link,1000,E,right\nE,boundary,,,\n["
                          "operations]\noperation,move\nrun,E\n"
                          "[arrivals]\nflow,operation,at,every,from,length\nt,run,0,2,W,500\n");
    g_autoptr(json_t) it = answer_of(*state, 0, "conflicts m --to 1:00");
    assert_count(it, "conflicts", 0);
    assert_at(it, "buffers/0/amount", 0.3);
    assert_at(it, "occupancy/0/share", 1.7 / 2);
}

static void test_what_is_wrong_or_left_out_is_said(void **state)
{
    answer_model(*state, "m", LOOP "t,in,A,6:00,W,E\nt,in,B,uniform(0; 60),E,W\n");
    assert_contains(folder_run(*state, "conflicts m").err, "arrivals.csv:3: this row has no fixed times");
    assert_contains(folder_run(*state, "conflicts m --area eastt").err, "did you mean \"east\"");
    assert_contains(folder_run(*state, "conflicts m --like Z").err, "no train or flow \"Z\"");
    assert_contains(folder_run(*state, "conflicts m --from 7:00 --to 6:00").err, "end after that");
    assert_int_equal(folder_run(*state, "conflicts m --buffer 1").status, ISTRA_MISUSED);
}

static void test_the_api_gives_the_same(void **state)
{
    answer_model(*state, "m", SECTION "t,run,A,6:00,W,E,\nt,run,B,6:03,E,W,\nt,run,C,6:09,W,E,\n");
    IstraModel *model = small_model_load(*state, "m", NULL);
    IstraConflictPlan plan = istra_default_conflict_plan();
    plan.like = "A";
    IstraRoutes *routes = istra_routes_find(model, "W", "E", NULL, NULL);
    g_autofree char *table = istra_routes_csv(routes);
    assert_contains(table, "\n1,5000,5,");
    istra_routes_free(routes);
    IstraConflicts *all = istra_conflicts_find(model, &plan, NULL);
    IstraResult *result = istra_conflicts_result(all, model);
    istra_model_free(model);
    assert_contains(istra_result_summary(result), "\"trains\":3");
    istra_result_free(result);
    assert_int_equal(istra_conflicts_counts(all).trains, 3);
    assert_near(istra_conflicts_conflict(all, 0).amount, 2, 1e-9);
    assert_string_equal(istra_conflicts_buffer(all, 0).second, "C");
    assert_near(istra_conflicts_occupancy(all, 0).time, 15, 1e-9);
    assert_near(istra_conflicts_free_path(all, 0).latest, 355, 1e-9);
    assert_null(istra_conflicts_conflict(all, 1).first);
    g_autofree char *csv = istra_conflicts_csv(all);
    assert_contains(csv, "buffer,line,B,C,369,,1,,\n");
    istra_conflicts_free(all);
}

static void test_check_lists_routes(void **state)
{
    answer_model(*state, "m", LOOP "t,in,A,6:00,W,E\n");
    g_autoptr(json_t) it = answer_of(*state, 0, "check m --from W --to E --speed 30 --length 500");
    assert_count(it, "routes", 2);
    assert_at(it, "routes/1/time", 19);
    assert_string_equal(answer_text(it, "routes/1/pieces/2"), "L2");
    assert_contains(folder_run(*state, "check m --from W --to loop").out, "5000 m   5 min   W > a > L2");
    assert_contains(folder_run(*state, "check m --from W --to E --format csv").out,
                    "1,9000,9,\"W; a; L1; b; E\"\n");
    assert_contains(folder_run(*state, "check m --from L1 --to L2").out, "No route");
    assert_int_equal(folder_run(*state, "check m --from W").status, ISTRA_MISUSED);
}

static Tick longest_use(const Schedule *schedule, Indices area)
{
    Tick longest = 0;
    EACH_INDEX (element, area) {
        Tick sum = 0;
        for (int i = 0; i < schedule->bookings[*element].count; i++)
            sum += schedule->bookings[*element].items[i].until - schedule->bookings[*element].items[i].from;
        longest = MAX(longest, sum);
    }
    return longest;
}

/* The schedule has run its trains one after another, and each must have found the model as it is at the
 * start. */
static void check_paths_are_those_of_a_first_run(const Schedule *schedule, Tables tables)
{
    for (const ScheduledTrain *it = schedule->trains; it < schedule->trains + MIN(schedule->count, 12);
         it++) {
        Solo *solo = solo_new(schedule->design);
        const TrainPath path = solo_run(solo, &it->solo, NULL);
        bool same =
            path.count == it->path.count && path.working == it->path.working && path.waits == it->path.waits;
        for (int i = 0; same && i < path.count; i++)
            same = path.items[i].element == it->path.items[i].element &&
                   path.items[i].from == it->path.items[i].from &&
                   path.items[i].until == it->path.items[i].until;
        solo_free(solo);
        if (!same) {
            g_printerr("%s", tables_text(tables));
            fail_msg("train %d has another path than in a first run", (int)(it - schedule->trains));
        }
    }
}

/* Any model can be scheduled. On a line, compression takes at least as long as its busiest piece is used. */
static void check_random(Arena *arena, uint32_t seed)
{
    Diagnostics *diagnostics = diagnostics_new();
    const Tables tables = random_model(arena, seed);
    Design *design = tables_bind(tables, diagnostics);
    const ModelSpec *spec = &design->spec;
    Schedule schedule;
    if (schedule_make(&schedule, arena, design, 0, spec->clock.day / 12, 0, diagnostics)) {
        check_paths_are_those_of_a_first_run(&schedule, tables);
        bool *marks =
            memset(ARENA_NEW(arena, bool, spec->elements.count), true, (size_t)spec->elements.count);
        Indices area = {0};
        for (int i = 0; i < spec->elements.count; i++)
            indices_add(arena, &area, i);
        Encounters conflicts, buffers;
        encounters_find(&schedule, marks, &conflicts, &buffers);
        for (int i = 0; i < conflicts.count; i++)
            assert_true(conflicts.items[i].margin < 0 &&
                        conflicts.items[i].first != conflicts.items[i].second);
        schedule.until = TICK_LIMIT;
        const Compression compression = schedule_compress(&schedule, area);
        assert_true(!tables.calls || compression.ticks >= (double)longest_use(&schedule, area) - 1e-6);
    }
    tables_design_free(design);
    diagnostics_free(diagnostics);
}

static void test_random_models(void **state)
{
    (void)state;
    for_each_seed(60, check_random);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        folder_test(test_a_conflict_names_its_time_trains_place_and_size),
        folder_test(test_a_head_on_conflict_is_as_large_as_the_wait),
        folder_test(test_like_conflicts_of_one_day_are_not_called_daily),
        folder_test(test_trains_cross_at_a_loop_without_a_conflict),
        folder_test(test_compression_keeps_the_order_of_unequal_trains),
        folder_test(test_free_paths_lie_between_the_trains),
        folder_test(test_signals_give_the_headway_of_a_block),
        folder_test(test_what_is_wrong_or_left_out_is_said),
        folder_test(test_the_api_gives_the_same),
        folder_test(test_check_lists_routes),
        cmocka_unit_test(test_random_models),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
