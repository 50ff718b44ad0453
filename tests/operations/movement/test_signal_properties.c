/* What must hold on any signalled railway, tried on random lines with stations, a branch and traffic in both
 * directions. Each run is also held to the self-check and the ledger. */
#include "tests/support/motion_log.h"
#include "tests/support/random_model.h"
#include "tests/support/random_plan.h"

typedef struct {
    GRand *random;
    int stations;
    bool both_ways, has_branch;
    bool has_gaps; /* Some tracks lack signals, so some moves meet none and need avoid_head_on. */
    GString *layout, *operations, *arrivals, *outages;
} RandomLine;

static int between(RandomLine *line, int least, int most)
{
    return g_rand_int_range(line->random, least, most + 1);
}

#define ONE_OF(line, ...)                                                                                    \
    ((const char *[]){__VA_ARGS__}[between(line, 0, (int)G_N_ELEMENTS(((const char *[]){__VA_ARGS__})) - 1)])

/* Some blocks, many of them shorter than a train or its braking distance. The first is `name`_0. */
static void lay_section(RandomLine *line, const char *name, const char *left, const char *right)
{
    for (int n = 0, count = between(line, 1, 5); n < count; n++) {
        g_autofree char *next = n + 1 < count ? g_strdup_printf("%s_%d", name, n + 1) : g_strdup(right);
        g_string_append_printf(line->layout, "%s_%d,link,%s,%s,%s,,%s,%s,%s\n", name, n,
                               ONE_OF(line, "0", "120", "300", "700", "1500", "2500"), n ? "" : left, next,
                               ONE_OF(line, "", "", "", "60", "100"),
                               ONE_OF(line, "both,", "both,", "both,", "both,50", "left,", "right,", ","),
                               "");
        if (!between(line, 0, 11))
            g_string_append_printf(line->outages, "%s_%d,%d,%d\n", name, n, between(line, 0, 1500),
                                   between(line, 5, 600));
    }
}

/* Station n is the group Sn, between the switches an and bn. Its first track takes any train. */
static void lay_line(RandomLine *line)
{
    g_string_append(line->layout, "piece,kind,length,left,right,groups,speed,signal,overlap,note\n"
                                  "West,boundary\nEast,boundary\nNorth,boundary\n");
    lay_section(line, "in", "West", "a0");
    if (line->has_branch)
        lay_section(line, "branch", "North", line->stations > 1 ? "a1" : "a0");
    for (int n = 0; n < line->stations; n++) {
        g_string_append_printf(line->layout, "a%d,switch,%s\nb%d,switch,%s\n", n, ONE_OF(line, "0", "60"), n,
                               ONE_OF(line, "0", "60"));
        for (int t = 0, count = between(line, 1, 3); t < count; t++) {
            g_string_append_printf(line->layout, "t%d_%d,track,%s,a%d,b%d,S%d,%s,%s\n", n, t,
                                   t ? ONE_OF(line, "250", "700") : "700", n, n, n, t ? "40" : "",
                                   line->has_gaps ? ONE_OF(line, "both", "both", "right", "") : "both");
            if (!between(line, 0, 7))
                g_string_append_printf(line->outages, "t%d_%d,%d,%d\n", n, t, between(line, 0, 1500),
                                       between(line, 5, 900));
        }
        g_autofree char *name = g_strdup_printf("line%d", n), *left = g_strdup_printf("b%d", n);
        g_autofree char *right = n + 1 < line->stations ? g_strdup_printf("a%d", n + 1) : g_strdup("East");
        lay_section(line, name, left, right);
    }
}

/* A service calls at some stations, or only runs through a track there, and then leaves. */
static void add_service(RandomLine *line, int service)
{
    const bool east = !line->both_ways || service % 2, by_branch = line->has_branch && between(line, 0, 1);
    const char *west_end = by_branch ? "North" : "West";
    const int priority = between(line, 0, 2);
    int step = 0;
    for (int i = 0; i < line->stations; i++) {
        const int n = east ? i : line->stations - 1 - i;
        if (between(line, 0, 1) || (by_branch && !n && line->stations > 1))
            continue;
        g_string_append_printf(line->operations, "s%d_%d,S%d,,d%d_%d,%d,top,up,down\nd%d_%d,,%s,s%d_%d\n",
                               service, step, n, service, step, priority, service, step,
                               ONE_OF(line, "0", "45", "exponential(90)"), service, step + 1);
        step++;
    }
    g_string_append_printf(line->operations, "s%d_%d,%s,,,%d,top,up,down\n", service, step,
                           east ? "East" : west_end, priority);
    for (int train = between(line, 1, 4); train; train--)
        g_string_append_printf(line->arrivals, "f%d,s%d_0,T%d_%d,%d,%s,%s,%s,%s,%s\n", service, service,
                               service, train, 30 * between(line, 0, 40), east ? west_end : "East",
                               ONE_OF(line, "0", "100", "200", "600"), ONE_OF(line, "70", "120", "160"),
                               ONE_OF(line, "0", "0.2", "0.5", "1"), ONE_OF(line, "0", "0.3", "0.5", "0.9"));
    /* Now and then, so many trains come that they wait in line. */
    if (!between(line, 0, 15))
        g_string_append_printf(
            line->arrivals, "f%d,s%d_0,,%d,%s,uniform(50; 600),uniform(70; 160),0.5,0.5,integer(0; 9),45\n",
            service, service, 30 * between(line, 0, 40), east ? west_end : "East");
}

static Tables random_line(Arena *arena, uint32_t seed)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    g_autoptr(GString) layout = g_string_new(NULL);
    g_autoptr(GString) operations =
        g_string_new("operation,move,duration,next,priority,speed,acceleration,braking\n");
    g_autoptr(GString) arrivals =
        g_string_new("flow,operation,label,at,from,length,top,up,down,every,count\n");
    g_autoptr(GString) outages = g_string_new("element,at,duration\n");
    RandomLine line = {random,        g_rand_int_range(random, 1, 5),
                       seed % 4 > 0,  g_rand_boolean(random),
                       seed % 3 == 0, layout,
                       operations,    arrivals,
                       outages};
    lay_line(&line);
    for (int service = between(&line, 2, 4); service; service--)
        add_service(&line, service);
    return (Tables){.layout = arena_text(arena, layout->str),
                    .operations = arena_text(arena, operations->str),
                    .arrivals = arena_text(arena, arrivals->str),
                    .outages = arena_text(arena, outages->str),
                    .settings = arena_printf(arena,
                                             "setting,value\ntime_unit,s\nhorizon,20h\nwarmup,0\nroute_setup,"
                                             "%s\nroute_release,%s\noverlap,%s\navoid_head_on,%s\n",
                                             ONE_OF(&line, "0", "12"), ONE_OF(&line, "0", "6"),
                                             ONE_OF(&line, "0", "0", "200"), line.has_gaps ? "yes" : "no")};
}

static double sum_of(const Simulation *simulation, FigureScope scope, Metric mean, Metric count)
{
    const ModelSpec *spec = &simulation->design->spec;
    double sum = 0;
    for (int i = 0; i < (scope == SCOPE_FLOW ? spec->flow_count : spec->operations.count); i++)
        sum += outcome_value(&simulation->outcome, figure_of(scope, i, 0, mean)) *
               outcome_value(&simulation->outcome, figure_of(scope, i, 0, count));
    return sum;
}

static void check_line(Arena *arena, uint32_t seed)
{
    g_autoptr(Simulation) simulation = simulation_begin(random_line(arena, seed));
    g_autoptr(MotionLog) log = motion_log_new(simulation);
    simulation_expect_sound(simulation_finish(simulation));
    motion_log_check(log);
    for (int flow = 0; flow < simulation->design->spec.flow_count; flow++)
        if (outcome_value(&simulation->outcome, figure_of(SCOPE_FLOW, flow, 0, METRIC_FINISHED)) !=
            outcome_value(&simulation->outcome, figure_of(SCOPE_FLOW, flow, 0, METRIC_ARRIVED)))
            simulation_fail(simulation, "a train does not get through");
    const double rest = sum_of(simulation, SCOPE_FLOW, METRIC_TIME_MEAN, METRIC_FINISHED) -
                        sum_of(simulation, SCOPE_OPERATION, METRIC_DURATION_MEAN, METRIC_STARTED) -
                        simulation_figure(simulation, "delay");
    if (!(fabs(rest) < 0.05))
        simulation_fail(simulation, arena_printf(arena, "%g s are neither work nor delay", rest));
}

static void test_trains_keep_the_rules_and_all_get_through(void **state)
{
    (void)state;
    for_each_seed(200, check_line);
}

/* Gives some rows of a table one of these cells in its new columns. Each row first gets all its old cells. */
static const char *with_columns(Arena *arena, GRand *random, const char *table, const char *headings,
                                const char *const *cells, int count)
{
    g_auto(GStrv) rows = g_strsplit(table, "\n", 0);
    g_auto(GStrv) old = g_strsplit(rows[0], ",", 0);
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_append_printf(text, "%s,%s\n", rows[0], headings);
    for (char **row = rows + 1; *row && **row; row++) {
        g_auto(GStrv) own = g_strsplit(*row, ",", 0);
        g_autofree char *commas = g_strnfill(1 + g_strv_length(old) - g_strv_length(own), ',');
        const int cell = g_rand_int_range(random, 0, 2 * count);
        g_string_append_printf(text, "%s%s%s\n", *row, commas, cell < count ? cells[cell] : "");
    }
    return arena_text(arena, text->str);
}

/* The trains also need crews, claim, give way, follow a plan, are paused and give up. They may then block
 * each other, but no train may be left waiting because it did not hear of a change. */
static void check_hindered_line(Arena *arena, uint32_t seed)
{
    static const char *const CELLS[] = {"crew",  "crew for 100", "staff",
                                        ",400",  ",,paperwork",  ",,,planned + 600",
                                        ",,,,0", ",,,,60",       "crew(2),,,,30"};
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    Tables tables = random_line(arena, seed);
    tables.elements = "element,count,groups\ncrew,2,staff\nspare,1,staff\n";
    tables.operations =
        arena_printf(arena, "%spaperwork,,exponential(200)\n",
                     with_columns(arena, random, tables.operations,
                                  "use,timeout,alongside,earliest,claim_after", CELLS, G_N_ELEMENTS(CELLS)));
    tables.outages = with_columns(arena, random, arena_printf(arena, "%screw,700,200\n", tables.outages),
                                  "effect", (const char *[]){"pause"}, 1);
    tables.settings =
        arena_printf(arena, "%sgive_way,%d\nkeep_order,%d\n", tables.settings,
                     200 * g_rand_int_range(random, 0, 3), 300 * g_rand_int_range(random, 0, 2));
    g_autoptr(Simulation) simulation =
        simulation_finish(simulation_begin(seed % 5 ? tables : with_random_plan(arena, tables, seed)));
    if (simulation->outcome.verdict == VERDICT_FAILED)
        simulation_expect_sound(simulation);
    assert_true(sum_of(simulation, SCOPE_OPERATION, METRIC_STARTED, METRIC_STARTED) > 0);
}

static void test_hindered_trains_hear_of_every_change(void **state)
{
    (void)state;
    for_each_seed(150, check_hindered_line);
}

static void check_lines(const uint32_t *seeds)
{
    for (; *seeds; seeds++) {
        Arena *arena = arena_new();
        check_line(arena, *seeds);
        arena_free(arena);
    }
}

/* These lines have what few others do: one waiting place behind another, a switch with no branch in an
 * overlap, a long train whose next block would spoil the only way that is left, a waiting place that a train
 * could reach only by going back, and a long train that passes over a waiting place while it covers a switch.
 */
static void test_trains_get_through_rare_traps(void **state)
{
    (void)state;
    check_lines((const uint32_t[]){225, 1829, 2349, 4858, 8067, 10305, 10410, 10605, 0});
}

static void test_time_adds_up_where_the_last_move_is_shorter_than_its_delay(void **state)
{
    (void)state;
    check_lines((const uint32_t[]){2562, 6079, 0});
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_trains_keep_the_rules_and_all_get_through),
        cmocka_unit_test(test_hindered_trains_hear_of_every_change),
        cmocka_unit_test(test_trains_get_through_rare_traps),
        cmocka_unit_test(test_time_adds_up_where_the_last_move_is_shorter_than_its_delay),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
