/* Long queues of jobs that all differ. The self-check judges every job after every change, and the ledger
 * counts the blame again from the trace, so these only have to run. */
#include "tests/support/random_model.h"

#define PICK(random, list) ((list)[g_rand_int_range(random, 0, G_N_ELEMENTS(list))])

static const char *const CONDITIONS[] = {"",
                                         "",
                                         "free(k) / 3 >= u",
                                         "free(k) * u > w",
                                         "pile >= lot",
                                         "pile < lot",
                                         "seen >= 60 * u",
                                         "pile > 5 and 1 / (0.1 + u) > free(k)",
                                         "lot <= pile and w * free(k) < 1",
                                         "abs(pile - lot) < 9",
                                         "(u - pile / 60) ^ 2 < 0.05",
                                         "v > 0 and pile > 60 / v",
                                         "if(v > 0; pile > 60 / v; 1)",
                                         "queue(work) > 30 * u",
                                         "departs - planned < 20 * pile",
                                         "free(k) > 0 or v = 1"};
static const char *const PRIORITIES[] = {"",
                                         "",
                                         "u",
                                         "u * free(k)",
                                         "u * (free(k) - 1.5) / (1 + pile)",
                                         "if(pile > 9; -u; 2)",
                                         "-abs(lot - pile)",
                                         "-(u - free(k) / 3) ^ 2",
                                         "min(u; free(k))",
                                         "planned - departs * free(k)",
                                         "u * pile + v"};
/* The cells `take`, `gain` and `put`. */
static const char *const TRANSFERS[] = {",,",
                                        ",,",
                                        "pile(lot),,",
                                        "pile(min(lot; pile)),,",
                                        "heap(lot); pile(v),,",
                                        ",,pile",
                                        ",,pile(wagons / 2)",
                                        "pile(lot),,heap",
                                        "pile(lot),,pile",
                                        "pile(lot),,heap(wagons / 2)",
                                        ",wagons(lot),heap"};
static const char *const CREWS[] = {"crew", "crew", "crew(g)", "crew; k"};

static void expect_no_failure(Tables tables)
{
    g_autoptr(Simulation) simulation = simulation_finish(simulation_begin(tables));
    if (simulation->outcome.verdict == VERDICT_FAILED)
        simulation_expect_sound(simulation);
    assert_true(simulation_figure(simulation, "delay") > 0 ||
                simulation_figure(simulation, "work.started") > 0);
}

#define NUMBERS                                                                                              \
    "uniform(0; 1),integer(0; 20),uniform(0; 1),integer(1; 60),integer(0; 40),integer(1; 2),uniform(0; "     \
    "900)\n"

static void check_formulas(Arena *arena, uint32_t seed)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    g_autoptr(GString) operations = g_string_new(
        "operation,when,take,gain,put,use,duration,next,priority,timeout,due,claim_after,delay_cost\n"
        "other,,,,,k,integer(0; 4),,1\nfill,,,wagons(lot),pile,,,,3\n"
        "drain,,pile(min(pile; lot)); heap(min(heap; lot))\n");
    for (int i = 0, count = g_rand_int_range(random, 1, 4); i < count; i++) {
        g_string_append_printf(operations, "work,%s,", PICK(random, CONDITIONS));
        g_string_append_printf(operations, "%s,", PICK(random, TRANSFERS));
        g_string_append_printf(operations, "%s,integer(1; 6),work(50%%)", PICK(random, CREWS));
        if (!i)
            g_string_append_printf(operations, ",%s,%s,%s,%s,u", PICK(random, PRIORITIES),
                                   seed % 3 ? "" : "50", seed % 2 ? "" : "departs", seed % 5 > 1 ? "" : "5");
        g_string_append_c(operations, '\n');
    }
    expect_no_failure(
        (Tables){"flow,operation,count,every,u,v,w,lot,wagons,g,departs\n"
                 "f,work,40,," NUMBERS "g,work,,integer(1; 4)," NUMBERS
                 "h,other,,integer(0; 3)\ni,fill,,integer(1; 4),,,,integer(1; 40)\n"
                 "j,drain,,4,,,,integer(1; 60)\n",
                 arena_printf(arena, "%s", operations->str),
                 "element,kind,count,capacity\ncrew,,3\nk,,3\npile,bunker,,70\nheap,bunker,,80\n",
                 .settings = "setting,value\nhorizon,120\nwarmup,10\n",
                 .outages = "element,every,duration\npile,41,3\ncrew,53,2\n",
                 .information = "element,source,distortion\nseen,pile,0.77\n"});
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

/* Jobs name the members and the bunker that they claim, so most of them have nothing to do with one another.
 * Some others wait for plain pools in the same circle. */
static void check_named_claims(Arena *arena, uint32_t seed)
{
    static const char *const NAMES[] = {"a", "b", "c", "d", "e", "left", "right", "tied"};
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    g_autoptr(GString) arrivals =
        g_string_new("flow,operation,every,one,other,store,g,wagons\nt,tip,3,,,,,4\nt,dump,5,,,,,4\n");
    for (int i = 0, count = g_rand_int_range(random, 4, 16); i < count; i++) {
        g_string_append_printf(arrivals, "%c,%s,integer(1; 14),", 'f' + i % 2,
                               i % 5 == 4 ? "plain"
                               : i % 3    ? "work"
                                          : "fetch");
        g_string_append_printf(arrivals, "%s,", PICK(random, NAMES));
        g_string_append_printf(arrivals, "%s,%s,integer(1; 2)\n", i % 2 ? PICK(random, NAMES) : "",
                               i % 4 ? "pile" : "heap");
    }
    expect_no_failure((Tables){
        arena_printf(arena, "%s", arrivals->str),
        arena_printf(arena,
                     "operation,use,take,claim_after,duration,priority,timeout,put,hold,next,delay_cost\n"
                     "work,one(g); other,,%d,integer(0; 5),g,%s,,,,g\nfetch,,store(3 * g),2,1,,,,other,%s\n"
                     "plain,a(g),pile(g),%s,2\ntip,,,,,,,pile\ndump,,,,,,,heap\n",
                     seed % 4, seed % 3 ? "" : "20", seed % 2 ? "work" : "", seed % 5 ? "4" : ""),
        "element,kind,count,groups,with\na,,2,left\nb,,2,left; "
        "right\nc,,2,right\nd,,3\ne,,2\nlamp\ntied,,1,,lamp\npile,bunker\nheap,bunker\n",
        "setting,value\nhorizon,70\nwarmup,5\n",
        .outages = seed % 4 ? NULL : "element,every,duration\nb,25,4\npile,31,5\n"});
}

static void test_claims_on_named_members_start_and_blame_as_a_rescan_does(void **state)
{
    (void)state;
    for_each_seed(80, check_named_claims);
}

/* Each of many variants reads its own part of the state, and branches read what their jobs carry. */
static void check_many_variants(Arena *arena, uint32_t seed)
{
    static const char *const TERMS[] = {"free(k) > 0",      "pile >= lot", "crew < 2",
                                        "queue(other) < 2", "free(k) > u", "1"};
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    g_autoptr(GString) operations =
        g_string_new("operation,when,use,take,duration,put,alongside,gain,next\n"
                     "other,,k,,integer(0; 4)\nfill,,,,,pile\ncheck,wagons > 8,k(1 + (wagons > "
                     "12)),,1\nload,,,,2,,check,wagons(4),more\nmore,,,,3,,,wagons(9)\n");
    for (int i = 0; i < 30; i++) {
        g_string_append_printf(operations, "work,v = %d and %s,", i % 21, PICK(random, TERMS));
        g_string_append_printf(operations, "%s,%s,integer(0; 3)\n", PICK(random, CREWS),
                               i % 4 ? "" : "pile(min(lot; pile))");
    }
    expect_no_failure(
        (Tables){"flow,operation,count,every,u,v,w,lot,wagons,g,departs\nf,work,20,," NUMBERS
                 "g,work,,integer(0; 2)," NUMBERS
                 "h,other,,integer(0; 3)\ni,fill,,integer(1; 4),,,,,9\nj,load,,5,,,,,integer(5; 12)\n",
                 arena_printf(arena, "%s", operations->str),
                 "element,kind,count,capacity\ncrew,,3\nk,,3\npile,bunker,,70\n",
                 .settings = "setting,value\nhorizon,90\nwarmup,10\n",
                 .outages = "element,every,duration,effect\npile,13,3,pause\n"});
}

static void test_jobs_hear_of_what_their_own_variants_read(void **state)
{
    (void)state;
    for_each_seed(40, check_many_variants);
}

/* Jobs that differ in what they may interrupt, in what they are dealt, and in their rows of the plan. */
static void check_unlike_jobs(Arena *arena, uint32_t seed)
{
    static const char *const USES[] = {"a", "a(g)", "staff", "a; b", "staff(2)", "b for 2"};
    static const char *const DEALS[] = {"", "", "pile(1); heap(2)", "pile(1); far(1)"};
    static const char *const PLANS[] = {"f,work,2,", "f,work,,6", "g,work,2,3", "g,work,1,\nf,work,,20",
                                        "h,other,,1"};
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    g_autoptr(GString) operations =
        g_string_new("operation,when,use,duration,priority,interrupt,deal,timeout,take\n"
                     "other,,staff,integer(0; 4),0.5\ndrain,,,,,,,,pile(min(pile; 3)); heap(min(heap; 5))\n");
    g_string_append_printf(operations, "work,%s,", seed % 3 ? "" : "free(b) > u");
    g_string_append_printf(operations, "%s,integer(1; 6),u,%s,", PICK(random, USES), seed % 4 ? "yes" : "no");
    g_string_append_printf(operations, "%s,%s\n", PICK(random, DEALS), seed % 5 ? "" : "30");
    g_string_append_printf(operations, "work,,%s,integer(1; 6)\n", PICK(random, USES));
    const char *plan[] = {
        "plan.csv", arena_printf(arena, "train,operation,variant,hold\n%s\n", PICK(random, PLANS)), NULL};
    expect_no_failure((Tables){
        "flow,operation,count,every,u,g,wagons\nf,work,40,,uniform(0; 1),integer(1; 2),integer(0; 6)\n"
        "g,work,,integer(0; 2),uniform(0; 1),integer(1; 2),integer(0; 6)\nh,other,,integer(1; "
        "5)\nj,drain,,4\n",
        arena_printf(arena, "%s", operations->str),
        "element,kind,count,capacity,groups\na,,3,,staff\nb,,2\nc,,2,,staff\npile,bunker,,9\nheap,bunker,,"
        "12\nfar,bunker\n",
        .settings = "setting,value\nhorizon,90\nwarmup,10\n",
        .outages = "element,every,duration\nfar,17,3\na,23,2\n", .others = seed % 2 ? plan : NULL});
}

static void test_unlike_jobs_start_and_blame_as_a_rescan_does(void **state)
{
    (void)state;
    for_each_seed(100, check_unlike_jobs);
}

/* Three jobs of priorities 6, 4 and 2 work in the gang. U stops the last at 1, and V the second at 2, but
 * neither stops the job of priority 1 in the other group. V frees its member at 7, which goes to the job of
 * priority 4, and U at 11. */
static void test_the_least_urgent_member_of_a_group_is_interrupted(void **state)
{
    (void)state;
    g_autoptr(Simulation) simulation = SIMULATE(
        "flow,operation,at,p,label,d\nf,odd,0,1,A\nf,even,0,6,B\nf,even,0,2,C\nf,even,0,4,D\nf,odd,0,3,E\nu,"
        "urgent,1,,U,10\nu,urgent,2,,V,5\n",
        "operation,use,duration,priority,interrupt\nodd,rest,100,p\neven,gang,100,p\nurgent,gang,d,9,yes\n",
        "element,groups\nm0,gang\nm1,rest\nm2,gang\nm3,rest\nm4,gang\n",
        .settings = "setting,value\nhorizon,200\nwarmup,0\n");
    assert_ends(simulation, "A", "odd", 100);
    assert_ends(simulation, "B", "even", 100);
    assert_ends(simulation, "D", "even", 105);
    assert_ends(simulation, "C", "even", 110);
}

/* At 10 two crews become free. The urgent job takes one, which leaves too few for the pair. The single job
 * behind it gets the other at once, after a wait of 8 minutes. */
static void test_what_is_too_little_for_one_job_goes_to_the_next(void **state)
{
    (void)state;
    g_autoptr(Simulation) simulation =
        SIMULATE("flow,operation,at\nf,first,0\nf,pair,1\nf,single,2\nf,urgent,10\n",
                 "operation,use,duration,priority\nfirst,crew(2),10\npair,crew(2),5\nsingle,crew,5\nurgent,"
                 "crew,30,1\n",
                 "element,count\ncrew,2\n", .settings = "setting,value\nhorizon,60\nwarmup,0\n");
    assert_figure(simulation, "single.wait_mean", 8);
}

/* The image shows 7.7 from time 5 on. That is enough for the second job, though not for the first. */
static void test_an_image_tells_apart_numbers_between_the_same_whole_ones(void **state)
{
    (void)state;
    g_autoptr(Simulation) simulation =
        SIMULATE("flow,operation,at,least,wagons\nf,work,0,7.9\nf,work,1,7.5\nf,fill,5,,10\n",
                 "operation,when,put\nwork,seen >= least\nfill,,pile\n", "element,kind\npile,bunker\n",
                 .settings = "setting,value\nhorizon,60\nwarmup,0\n",
                 .information = "element,source,distortion\nseen,pile,0.77\n");
    assert_figure(simulation, "work.started", 1);
    assert_figure(simulation, "work.wait_mean", 4);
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
        cmocka_unit_test(test_claims_on_named_members_start_and_blame_as_a_rescan_does),
        cmocka_unit_test(test_jobs_hear_of_what_their_own_variants_read),
        cmocka_unit_test(test_unlike_jobs_start_and_blame_as_a_rescan_does),
        cmocka_unit_test(test_the_least_urgent_member_of_a_group_is_interrupted),
        cmocka_unit_test(test_what_is_too_little_for_one_job_goes_to_the_next),
        cmocka_unit_test(test_an_image_tells_apart_numbers_between_the_same_whole_ones),
        cmocka_unit_test(test_a_long_group_gives_its_first_free_member),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
