/* With avoid_head_on, random single-track lines never deadlock, and keep moving. */
#include "tests/support/random_model.h"

typedef struct {
    GRand *random;
    int stations;
    GString *layout, *operations, *arrivals;
} Railway;

static int between(Railway *line, int least, int most)
{
    return g_rand_int_range(line->random, least, most + 1);
}

/* Station n is the group Sn, between the switches an and bn. Some loops are short, and some are shared. */
static void lay_line(Railway *line)
{
    g_string_append(line->layout, "piece,kind,length,left,right,groups,shared\nWest,boundary,,,a0\n");
    for (int n = 0; n < line->stations; n++) {
        g_string_append_printf(line->layout, "a%d,switch,50\nb%d,switch,50\n", n, n);
        for (int t = between(line, 1, 6) / 3; t >= 0; t--)
            g_string_append_printf(line->layout, "t%d_%d,track,%d,a%d,b%d,S%d,%s\n", n, t,
                                   t && !between(line, 0, 3) ? 300 : 600, n, n, n,
                                   between(line, 0, 4) ? "" : "yes");
        g_autofree char *next = n + 1 < line->stations ? g_strdup_printf("a%d", n + 1) : g_strdup("East");
        g_string_append_printf(line->layout, "line%d,link,%d,b%d,%s\n", n, between(line, 1, 4) * 500, n,
                               next);
    }
    g_string_append(line->layout, "East,boundary\n");
}

/* The operations `name``from` to `name``to`, each a move into that station; the last goes on to `then`. */
static void add_run(Railway *line, const char *name, int from, int to, const char *then)
{
    const int step = to > from ? 1 : -1;
    for (int n = from; n != to + step; n += step) {
        g_autofree char *next = n == to ? g_strdup(then) : g_strdup_printf("%s%d", name, n + step);
        g_string_append_printf(line->operations, "%s%d,S%d,running + %s,%s,%d\n", name, n, n,
                               between(line, 0, 1) ? "1" : "exponential(3)", next, between(line, 0, 1));
    }
}

static void add_trains(Railway *line, const char *flow, int spec, const char *from, int count)
{
    g_string_append_printf(line->arrivals, "%s,%s%d,%s,exponential(%d),%d,%s\n", flow, flow, spec, from,
                           between(line, 2, 20), count, between(line, 0, 1) ? "250" : "100 * integer(1; 5)");
}

static Simulation *simulate_line(Railway *line, Arena *arena)
{
    const Tables tables = {.settings = "setting,value\nhorizon,1500\navoid_head_on,yes\nspeed,60\n",
                           .layout = arena_text(arena, line->layout->str),
                           .operations = arena_text(arena, line->operations->str),
                           .arrivals = arena_text(arena, line->arrivals->str)};
    g_string_free(line->layout, TRUE);
    g_string_free(line->operations, TRUE);
    g_string_free(line->arrivals, TRUE);
    g_rand_free(line->random);
    return simulation_expect_sound(simulation_finish(simulation_begin(tables)));
}

static Railway line_of(uint32_t seed)
{
    Railway line = {g_rand_new_with_seed(seed), .layout = g_string_new(NULL),
                    .operations = g_string_new("operation,move,duration,next,priority\n"),
                    .arrivals = g_string_new("flow,operation,from,every,count,length\n")};
    line.stations = between(&line, 2, 9);
    lay_line(&line);
    return line;
}

static void add_through_trains(Railway *line, int count)
{
    add_run(line, "up", 0, line->stations - 1, "leave east");
    add_run(line, "down", line->stations - 1, 0, "leave west");
    g_string_append(line->operations, "leave east,East\nleave west,West\n");
    add_trains(line, "up", 0, "West", count);
    add_trains(line, "down", line->stations - 1, "East", count);
}

/* One train at a time takes at most 10 * (2.7 + 3) = 57 minutes on average, so 16 are through by 1,500. */
static void check_through_trains(Arena *arena, uint32_t seed)
{
    Railway line = line_of(seed);
    add_through_trains(&line, 8);
    g_autoptr(Simulation) simulation = simulate_line(&line, arena);
    if (simulation_figure(simulation, "up.finished") + simulation_figure(simulation, "down.finished") != 16)
        simulation_fail(simulation, "not all trains get through");
}

static void test_all_trains_get_through(void **state)
{
    (void)state;
    for_each_seed(60, check_through_trains);
}

/* More shuttles call than the line can take: those that it takes must never stop for good. */
static void check_shuttles(Arena *arena, uint32_t seed)
{
    Railway line = line_of(seed);
    g_autofree char *back = g_strdup_printf("back%d", line.stations - 2);
    add_run(&line, "out", 1, line.stations - 1, back);
    add_run(&line, "back", line.stations - 2, 0, "out1");
    g_string_append(line.operations, "enter0,S0,,out1\n");
    add_trains(&line, "enter", 0, "West", between(&line, 2, 7));
    g_autoptr(Simulation) simulation = simulate_line(&line, arena);
    const GArray *entries = simulation->ledger->entries;
    if (g_array_index(entries, Entry, entries->len - 1).time < 1400)
        simulation_fail(simulation, "the shuttles stop");
}

static void test_shuttles_keep_going_round(void **state)
{
    (void)state;
    for_each_seed(8, check_shuttles);
}

/* A and B share a wait class, and lack the crew until 100. B has come so late that it would give way to D,
 * and A has not. The slow train is in the second block from 30 to 60. */
static void test_a_train_that_lacks_something_else_gives_way_to_nobody(void **state)
{
    (void)state;
    g_autoptr(Simulation) s =
        SIMULATE(.settings = "setting,value\nspeed,60\nhorizon,200\nwarmup,0\n",
                 .elements = "element\ncrew\n", .outages = "element,at,duration\ncrew,0,100\n",
                 .layout = "piece,kind,length,right,signal\nWest,boundary,,a,\na,link,1000,b,both\n"
                           "b,link,1000,East,both\nEast,boundary,,,\n",
                 .arrivals = "flow,operation,at,label,from\nslow,creep,0,S,West\nup,up,1,A,West\n"
                             "down,down,2,D,East\nup,up,20,B,West\n",
                 .operations = "operation,move,use,duration\ncreep,East,,60\nup,East,crew,\ndown,West,,\n");
    /* The crew has half the blame while the way is closed too: until 30, while D runs from 60 to 62, and in
     * the first of the 2 minutes that A runs. */
    assert_figure(s, "cause.up.crew.delay", (29 + 10) / 2.0 + 2 * (68 + 1) + 1.5);
}

/* The halts h1 and h2 lie between a loop and the east end. */
#define HALTS                                                                                                \
    .settings = "setting,value\nspeed,60\nhorizon,100\nwarmup,0\navoid_head_on,yes\n",                       \
    .layout =                                                                                                \
        "piece,kind,length,right,groups\nWest,boundary,,w,\nw,link,500,t1; t2,\nt1,track,500,e,loop\n"       \
        "t2,track,500,e,loop\ne,link,500,h1,\nh1,track,500,h2,\nh2,track,1000,East,\nEast,boundary,,,\n"
#define UP "up,loop,,up1\nup1,h1,,wait\nwait,,5,up2\nup2,h2,,up3\nup3,East\n"

/* U stands at h1 from 2 to 7, and has left h2 at 8. */
static void test_a_train_does_not_appear_in_front_of_another(void **state)
{
    (void)state;
    g_autoptr(Simulation) s =
        SIMULATE(HALTS, .arrivals = "flow,operation,at,label,from\nup,up,0,U,West\ndown,down,3,D,h2\n",
                 .operations = "operation,move,duration,next\n" UP "down,West\n");
    assert_starts(s, "D", "down", 8);
    assert_figure(s, "cause.down.h2.delay", 5);
}

/* T ends at h2 at 2.5, and goes back at 10 as another job. It is in the loop at 11.5. */
static void test_nobody_follows_a_train_that_will_come_back_as_another(void **state)
{
    (void)state;
    g_autoptr(Simulation) spawned =
        SIMULATE(HALTS, .arrivals = "flow,operation,at,label,from\nturn,out,0,T,West\nup,up,3,U,West\n",
                 .operations = "operation,move,duration,next,spawn\n" UP
                               "out,h2,2.5,turn\nturn,,7.5,,back\nback,loop,,home\nhome,West\n");
    assert_starts(spawned, "U", "up1", 11.5);
    g_autoptr(Simulation) joined = SIMULATE(
        HALTS,
        .arrivals = "flow,operation,at,label,from\nturn,out,0,T,West\nup,up,3,U,West\nform,back,10,F,\n",
        .operations = "operation,move,duration,next,join\n" UP
                      "out,h2,2.5,stand\nstand\nback,loop,,home,stand\nhome,West\n");
    assert_starts(joined, "U", "up1", 11.5);
}

/* T is at h2 from 2.5 to 10. If it goes back from there, it is in the loop at 11.5, and U must wait there. */
static void expect_u_to_wait(const char *operations)
{
    g_autofree char *all = g_strconcat(
        "operation,move,duration,next,set,when\n" UP "back,loop,,home\nhome,West\n", operations, NULL);
    g_autoptr(Simulation) s =
        SIMULATE(HALTS, .arrivals = "flow,operation,at,label,from,n\nturn,out,0,T,West,0\nup,up,3,U,West,0\n",
                 .operations = all);
    assert_starts(s, "U", "up1", 11.5);
}

static void test_what_set_and_chance_will_decide_is_foreseen(void **state)
{
    (void)state;
    expect_u_to_wait("out,h2,2.5,stay\nstay,,7.5,go\ngo,,,back,n = 1,n = 1\ngo,East\n");
    expect_u_to_wait("out,h2,2.5,stay\nstay,,7.5,go\ngo,,,back,n = uniform(1; 2),n > 0\ngo,East\n");
    expect_u_to_wait("out,h2,2.5,stay\nstay,,2.5,stay,n = n + 1,n < 4\nstay,,,back\n");
}

/* The goods trains take one of two ways by chance or by their length, or become short enough for a siding, or
 * seem to have no way on. */
static void test_no_way_of_one_train_lets_the_others_meet_head_on(void **state)
{
    (void)state;
    const char *const goods[] = {
        "in,h2,,turn(30%); up3\nturn,loop,,home\n",
        "in,h2,,end\nend,,2,,,,again\nagain,,,turn(30%); up3\nturn,loop,,home\n",
        "in,loop,,on\non,bay,,up3\non,h2,,turn\nturn,loop,,home\n",
        "in,loop,,cut\ncut,,2,bay,length = 100\nbay,bay,,up3\n",
        "in,loop,,cut\ncut,,2,bay,length = if(free(h1) > 0; 100; 200)\nbay,bay,,up3\n",
        "in,loop,,cut\ncut,,2,bay,,part(300)\nbay,bay,,up3\npart\n",
        "in,loop,,cut\ncut,,2,far,goal = if(free(h1) >= 0; 'East'; 'h2')\nfar,goal,,up3\n",
    };
    for (size_t i = 0; i < sizeof goods / sizeof *goods; i++) {
        g_autofree char *operations =
            g_strconcat("operation,move,duration,next,set,split,spawn\n" UP
                        "down,h2,,down1\ndown1,h1,,down2\ndown2,loop,,home\nhome,West\n",
                        goods[i], NULL);
        g_autoptr(Simulation) s =
            SIMULATE(.settings = "setting,value\nspeed,60\nhorizon,3000\nwarmup,0\navoid_head_on,yes\n",
                     .layout = "piece,kind,length,right,groups\nWest,boundary,,w,\nw,link,500,t1; "
                               "t2,\nt1,track,500,e,loop\n"
                               "t2,track,500,e,loop\ne,link,500,h1,\nh1,track,500,h2; "
                               "bay,\nh2,track,1000,East,\nbay,track,200,East,\n"
                               "East,boundary,,,\nisland,track,500,,\n",
                     .arrivals =
                         "flow,operation,every,count,from,length,goal\ngoods,in,exponential(20),50,West,400,"
                         "island\n"
                         "up,up,exponential(20),50,West,100,\ndown,down,exponential(10),100,East,100,\n",
                     .operations = operations);
        assert_figure(s, "goods.finished", 50);
        assert_figure(s, "down.finished", 100);
    }
}

/* G will pick up wagons at h2, and then fits only t1. So U, which comes before that, takes t2. */
static void test_a_train_that_will_grow_keeps_its_long_track(void **state)
{
    (void)state;
    g_autoptr(Simulation) s =
        SIMULATE(.settings = "setting,value\nspeed,60\nhorizon,100\nwarmup,0\navoid_head_on,yes\n",
                 .layout = "piece,kind,length,right,groups,shared\nWest,boundary,,w\nw,link,500,t1; "
                           "t2\nt1,track,500,e,loop\n"
                           "t2,track,200,e,loop\ne,link,500,h1\nh1,track,500,h2\nh2,track,1000,East,,"
                           "yes\nEast,boundary\n",
                 .arrivals = "flow,operation,at,label,from,length\nwagons,stand,0,W,h2,300\ngoods,in,1,G,"
                             "East,100\nup,up,4,U,West,100\n",
                 .operations =
                     "operation,move,duration,next,join\n" UP
                     "stand\nin,h2,,pause\npause,,5,couple\ncouple,,1,on,stand\non,loop,,home\nhome,West\n");
    assert_string_equal(simulation_place(s, "U", "up"), "t2");
    assert_figure(s, "goods.finished", 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_all_trains_get_through),
        cmocka_unit_test(test_shuttles_keep_going_round),
        cmocka_unit_test(test_a_train_that_lacks_something_else_gives_way_to_nobody),
        cmocka_unit_test(test_a_train_does_not_appear_in_front_of_another),
        cmocka_unit_test(test_nobody_follows_a_train_that_will_come_back_as_another),
        cmocka_unit_test(test_what_set_and_chance_will_decide_is_foreseen),
        cmocka_unit_test(test_no_way_of_one_train_lets_the_others_meet_head_on),
        cmocka_unit_test(test_a_train_that_will_grow_keeps_its_long_track),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
