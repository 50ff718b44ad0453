/* Long queues of jobs that all differ. The self-check judges every job after every change, and the ledger
 * counts the blame again from the trace, so these only have to run. */
#include "tests/support/random_model.h"

#define PICK(random, list) ((list)[g_rand_int_range(random, 0, G_N_ELEMENTS(list))])

static const char *const CONDITIONS[] = {"",
                                         "free(k) / 3 >= u",
                                         "free(k) * u > 0.6",
                                         "pile >= 40 * u",
                                         "pile > 5 and 1 / (0.1 + u) > free(k)",
                                         "free(k) > 0 or v = 1"};
static const char *const PRIORITIES[] = {"",
                                         "u * free(k)",
                                         "u + pile",
                                         "u * (free(k) - 1.5) / (1 + pile)",
                                         "if(pile > 9; -u; 2)",
                                         "-abs(3 * u - free(k))",
                                         "u * pile + v",
                                         "v * free(k)"};

static void expect_no_failure(Tables tables)
{
    g_autoptr(Simulation) simulation = simulation_finish(simulation_begin(tables));
    if (simulation->outcome.verdict == VERDICT_FAILED)
        simulation_expect_sound(simulation);
    assert_true(simulation_figure(simulation, "work.started") > 0);
}

static void check_formulas(Arena *arena, uint32_t seed)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    const char *condition = PICK(random, CONDITIONS), *priority = PICK(random, PRIORITIES);
    expect_no_failure(
        (Tables){"flow,operation,count,every,u,v,q\nf,work,25,,uniform(0; 1),integer(0; 20)\n"
                 "g,work,,integer(2; 9),uniform(0; 1),integer(0; 20)\nh,other,,integer(0; 2)\n"
                 "i,fill,,integer(1; 3),,,integer(1; 20)\nj,drain,,2,,,integer(1; 20)\n",
                 arena_printf(arena,
                              "operation,when,priority,duration,use,timeout,next,gain,put,take\n"
                              "work,%s,%s,integer(0; 4),crew,%s,work(70%%)\nother,,1,integer(0; 4),k%s\n"
                              "fill,,,,,,,wagons(q),pile\ndrain,,,,,,,,,pile(min(pile; q))\n",
                              condition, priority, seed % 3 ? "" : "30", seed % 4 ? "" : "; crew"),
                 "element,kind,count,capacity\ncrew,,4\nk,,3\npile,bunker,,60\n",
                 .settings = "setting,value\nhorizon,120\nwarmup,10\n"});
}

static void test_a_crowd_starts_and_blames_as_a_rescan_does(void **state)
{
    (void)state;
    for_each_seed(80, check_formulas);
}

/* Claims on two pools, a group and two bunkers, which fall into one circle or into several. */
static void check_claims(Arena *arena, uint32_t seed)
{
    static const char *const USES[] = {"a(g)", "a", "a(2)", "b(g)", "a; b", "staff(2)", ""};
    static const char *const TAKES[] = {"", "", "", "pile(lot)", "heap(lot)"};
    static const char *const CLAIMS[] = {"", "0", "3", "8"};
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    g_autoptr(GString) operations =
        g_string_new("operation,use,take,claim_after,priority,duration,timeout,hold,when,next,put\n"
                     "work,a,,2,,1\ntip,,,,,,,,,,pile\ndump,,,,,,,,,,heap\n");
    g_autoptr(GString) arrivals =
        g_string_new("flow,operation,at,every,g,lot,wagons\nf,work,0,9\nt,tip,,4,,,12\nt,dump,,5,,,9\n");
    const int kinds = g_rand_int_range(random, 1, G_N_ELEMENTS(USES) + 1);
    for (int i = 0, count = g_rand_int_range(random, 2, 12); i < count; i++) {
        const int odd = g_rand_int_range(random, 0, 14);
        g_string_append_printf(operations, "o%d,%s,", i, USES[g_rand_int_range(random, 0, kinds)]);
        g_string_append_printf(operations, "%s,", PICK(random, TAKES));
        g_string_append_printf(operations, "%s,%d,integer(0; 5),%s,%s,%s,%s\n", PICK(random, CLAIMS),
                               odd == 0, odd == 1 ? "15" : "", odd == 2 ? "b" : "",
                               odd == 3 ? "pile > 4" : "", odd == 2 ? "o0" : "");
        g_string_append_printf(arrivals, "%c,o%d,,integer(1; 12),integer(1; 3),integer(1; 30)\n", 'f' + i % 2,
                               i);
    }
    expect_no_failure(
        (Tables){arena_printf(arena, "%s", arrivals->str), arena_printf(arena, "%s", operations->str),
                 "element,kind,count,groups\na,,4\nb,,3,staff\nc,,1,staff\npile,bunker\nheap,bunker\n",
                 "setting,value\nhorizon,90\nwarmup,0\n",
                 .outages = seed % 4 ? NULL : "element,every,duration\na,25,4\npile,31,5\n"});
}

static void test_circles_of_claims_start_and_blame_as_a_rescan_does(void **state)
{
    (void)state;
    for_each_seed(150, check_claims);
}

/* Of 200 members in a row, every third is in the group. The first 60 of these are at work or away. */
static void test_a_long_group_gives_its_first_free_member(void **state)
{
    (void)state;
    g_autoptr(GString) elements = g_string_new("element,groups,hours\n");
    for (int i = 0; i < 200; i++)
        g_string_append_printf(elements, "m%d,%s,%s\n", i, i % 3 ? "" : "staff",
                               i >= 90 && i < 180 ? "8:00-9:00" : "");
    g_autoptr(Simulation) simulation = SIMULATE(
        "flow,operation,at\nf,many,0\nf,one,1\n", "operation,use,duration\nmany,staff(30),10\none,staff,5\n",
        elements->str, .settings = "setting,value\nhorizon,10\nwarmup,0\n");
    assert_figure(simulation, "m87.utilisation", 1);
    assert_figure(simulation, "m180.utilisation", 0.5);
    assert_figure(simulation, "m183.utilisation", 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_a_crowd_starts_and_blames_as_a_rescan_does),
        cmocka_unit_test(test_circles_of_claims_start_and_blame_as_a_rescan_does),
        cmocka_unit_test(test_a_long_group_gives_its_first_free_member),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
