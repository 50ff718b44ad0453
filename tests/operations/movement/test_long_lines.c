/* Crowded random single lines, on which the reservations must decide alone. They have a branch, short loops,
 * and trains of mixed lengths that pass stations, dwell, turn back, change their length, appear and end. Half
 * have signals. All trains must get through, under the self-check. */
#include "tests/support/random_model.h"

typedef struct {
    GRand *random;
    Arena *arena;
    int stations, junction, branch; /* The branch has that many stations, and comes in before the junction. */
    const char *signal;
    GString *layout, *operations, *arrivals;
} LongLine;

static LongLine line_begin(Arena *arena, uint32_t seed)
{
    return (LongLine){.random = g_rand_new_with_seed(seed),
                      .arena = arena,
                      .signal = seed % 2 ? "both" : "",
                      .layout = g_string_new(NULL),
                      .operations = g_string_new("operation,move,duration,next,priority,set,spawn\n"),
                      .arrivals = g_string_new("flow,operation,from,every,count,length\n")};
}

static void line_clear(LongLine *line)
{
    g_rand_free(line->random);
    g_string_free(line->layout, TRUE);
    g_string_free(line->operations, TRUE);
    g_string_free(line->arrivals, TRUE);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LongLine, line_clear)

static int between(LongLine *line, int least, int most)
{
    return g_rand_int_range(line->random, least, most + 1);
}

/* The station is the group S`name`. Its first track takes any train. One or two links lead on from it. */
static void lay_station(LongLine *line, const char *name, const char *next)
{
    g_string_append_printf(line->layout, "a%s,switch,50\nb%s,switch,50\n", name, name);
    for (int t = 0, count = 1 + between(line, 1, 6) / 3; t < count; t++)
        g_string_append_printf(line->layout, "t%s_%d,track,%d,a%s,b%s,S%s,%s\n", name, t,
                               t && !between(line, 0, 2) ? 300 : 600, name, name, name, line->signal);
    const bool two = between(line, 0, 1);
    g_string_append_printf(line->layout, "l%s,link,%d,b%s,%s,,%s\n", name, 400 * between(line, 1, 5), name,
                           two ? arena_printf(line->arena, "k%s", name) : next, line->signal);
    if (two)
        g_string_append_printf(line->layout, "k%s,link,1500,,%s,,%s\n", name, next, line->signal);
}

/* The stations of the branch take the place of those just before the junction. */
static const char *station_name(const LongLine *line, int n, bool by_branch)
{
    return arena_printf(line->arena, "%s%d", by_branch && n < line->junction ? "x" : "", n);
}

static void lay_line(LongLine *line)
{
    g_string_append(line->operations, "to West,West\nto East,East\nto North,North\n");
    g_string_append_printf(line->layout,
                           "piece,kind,length,left,right,groups,signal\nWest,boundary,,,a0\nEast,boundary\n"
                           "North,boundary,,,ax%d\n",
                           line->junction - line->branch);
    for (int n = 0; n < line->stations; n++)
        lay_station(line, station_name(line, n, false),
                    n + 1 < line->stations ? arena_printf(line->arena, "a%d", n + 1) : "East");
    for (int n = line->junction - line->branch; n < line->junction; n++)
        lay_station(line, station_name(line, n, true),
                    arena_printf(line->arena, "a%s", station_name(line, n + 1, true)));
}

static void add_service(LongLine *line, int service)
{
    const bool by_branch = !between(line, 0, 2), appears = service > 1 && !between(line, 0, 2);
    const int first = by_branch ? line->junction - line->branch : 0, passes = between(line, 0, 2);
    const char *west = by_branch ? "North" : "West";
    int step = service % 2 ? 1 : -1, calls = 0;
    int at = appears ? between(line, first, line->stations - 1) : step > 0 ? first : line->stations - 1;
    const int turn = service > 1 && !between(line, 0, 2) ? between(line, 1, 9) : -1;
    const int most = service > 1 && !between(line, 0, 2) ? between(line, 2, 12) : 2 * line->stations;
    g_string_append_printf(line->arrivals, "f,m%d_0,%s,exponential(%d),%d,%s\n", service,
                           appears    ? arena_printf(line->arena, "t%s_0", station_name(line, at, by_branch))
                           : step > 0 ? west
                                      : "East",
                           between(line, 3, 12), between(line, 5, 10),
                           between(line, 0, 1) ? "250" : "100 * integer(1; 5)");
    for (; at >= first && at < line->stations && calls < most; at += step) {
        if (calls && at % 3 && between(line, 0, 2) < passes)
            continue;
        const char *onward = arena_printf(line->arena, "m%d_%d", service, calls + 1);
        const char *turns =
            between(line, 0, 7) ? "" : arena_printf(line->arena, "to %s(30%%); ", step > 0 ? west : "East");
        g_string_append_printf(line->operations, "m%d_%d,S%s,,d%d_%d(%d%%); %s,%d\n", service, calls,
                               station_name(line, at, by_branch), service, calls,
                               between(line, 0, 1) ? 30 : 100, onward, between(line, 0, 1));
        /* Some trains go on as another job. */
        const char *next = arena_printf(line->arena, "%s%s", turns, onward);
        const bool spawns = !*turns && !between(line, 0, 7);
        g_string_append_printf(line->operations, "d%d_%d,,exponential(4),%s,,%s,%s\n", service, calls,
                               spawns ? "" : next, between(line, 0, 7) ? "" : "length = 100 * integer(1; 3)",
                               spawns ? onward : "");
        step = calls++ == turn ? -step : step;
    }
    g_string_append_printf(line->operations, "m%d_%d,%s\n", service, calls,
                           calls == most ? ""
                           : step > 0    ? "East"
                                         : west);
}

/* These trains stand on sidings of their own until the line has long been clear. */
static void park_trains(LongLine *line, int count)
{
    for (int i = 0; i < count; i++) {
        g_string_append_printf(line->layout, "p%d,track,600,,Far\n", i);
        g_string_append_printf(line->arrivals, "parked,wait,p%d,,1,100\n", i);
    }
    g_string_append(line->layout, "Far,boundary\n");
    g_string_append(line->operations, "wait,,25000,leave\nleave,Far\n");
}

static Simulation *simulate_long_line(Arena *arena, uint32_t seed, int parked)
{
    g_auto(LongLine) line = line_begin(arena, seed);
    line.stations = between(&line, 12, 24);
    line.junction = between(&line, 4, line.stations - 2);
    line.branch = between(&line, 1, 4);
    lay_line(&line);
    for (int service = between(&line, 2, 5); service >= 0; service--)
        add_service(&line, service);
    if (parked)
        park_trains(&line, parked);
    return SIMULATE(.settings = seed % 2
                                    ? "setting,value\nhorizon,30000\nwarmup,0\nspeed,60\nbraking,0.5\n"
                                    : "setting,value\nhorizon,30000\nwarmup,0\nspeed,60\navoid_head_on,yes\n",
                    .layout = arena_printf(arena, "%s", line.layout->str),
                    .operations = arena_printf(arena, "%s", line.operations->str),
                    .arrivals = arena_printf(arena, "%s", line.arrivals->str));
}

static void check_long_line(Arena *arena, uint32_t seed)
{
    g_autoptr(Simulation) simulation = simulate_long_line(arena, seed, 0);
    const GArray *entries = simulation->ledger->entries;
    int inside = 0;
    for (guint i = 0; i < entries->len; i++) {
        const Entry *entry = &g_array_index(entries, Entry, i);
        inside += (entry->kind == TRACE_ARRIVE) - (entry->kind == TRACE_LEAVE);
    }
    if (inside)
        simulation_fail(simulation, "not all trains get through");
}

static void test_all_trains_get_through(void **state)
{
    (void)state;
    for_each_seed(16, check_long_line);
}

/* Both have too many trains for the search of all positions. */
static void check_trains_elsewhere(Arena *arena, uint32_t seed)
{
    g_autoptr(Simulation) few = simulate_long_line(arena, seed, 10);
    g_autoptr(Simulation) many = simulate_long_line(arena, seed, 100);
    assert_figure(many, "f.time_mean", simulation_figure(few, "f.time_mean"));
}

static void test_trains_elsewhere_do_not_slow_a_line(void **state)
{
    (void)state;
    for_each_seed(6, check_trains_elsewhere);
}

static void add_shuttles(LongLine *line, int service, int first, int last)
{
    g_string_append_printf(line->arrivals, "f,in%d,West,%d,%d,%d\n", service, between(line, 5, 30),
                           between(line, 3, line->stations), between(line, 0, 3) ? 250 : 500);
    g_string_append_printf(line->operations, "in%d,S%d,,out%d_%d\n", service, first, service, first + 1);
    for (int n = first; n < last; n++)
        g_string_append_printf(line->operations,
                               "out%d_%d,S%d,running + exponential(1),%s%d_%d\n"
                               "back%d_%d,S%d,running + exponential(1),%s%d_%d\n",
                               service, n + 1, n + 1, n + 1 < last ? "out" : "back", service,
                               n + 1 < last ? n + 2 : n, service, n, n, n > first ? "back" : "out", service,
                               n > first ? n - 1 : n + 1);
}

/* Some lines have a second service over a part of the way, and some have trains that run through. */
static void check_shuttles(Arena *arena, uint32_t seed)
{
    g_auto(LongLine) line = line_begin(arena, seed);
    line.stations = between(&line, 8, 16);
    line.junction = line.branch = 1;
    lay_line(&line);
    add_shuttles(&line, 0, 0, line.stations - 1);
    if (seed % 3 == 0)
        add_shuttles(&line, 1, between(&line, 0, 3), between(&line, 4, line.stations - 1));
    if (seed % 5 == 0)
        add_service(&line, 1);
    g_autoptr(Simulation) simulation =
        SIMULATE(.settings = "setting,value\nhorizon,900\nwarmup,0\nspeed,60\navoid_head_on,yes\n",
                 .layout = line.layout->str, .operations = line.operations->str,
                 .arrivals = line.arrivals->str);
    const GArray *entries = simulation->ledger->entries;
    guint last = entries->len - 1;
    while (g_array_index(entries, Entry, last).kind != TRACE_START)
        last--;
    if (g_array_index(entries, Entry, last).time < 850)
        simulation_fail(simulation, "the shuttles stop");
}

static void test_shuttles_keep_going_round(void **state)
{
    (void)state;
    for_each_seed(13, check_shuttles);
}

/* On these lines a search of all positions is easily misled, or the order of the shuttles matters. */
static void test_hard_lines_do_not_jam(void **state)
{
    (void)state;
    Arena *arena = arena_new();
    const uint32_t seeds[] = {215, 627, 1467, 1680, 2136};
    for (size_t i = 0; i < sizeof seeds / sizeof *seeds; i++)
        check_shuttles(arena, seeds[i]);
    check_long_line(arena, 685);
    arena_free(arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_all_trains_get_through),
        cmocka_unit_test(test_trains_elsewhere_do_not_slow_a_line),
        cmocka_unit_test(test_shuttles_keep_going_round),
        cmocka_unit_test(test_hard_lines_do_not_jam),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
