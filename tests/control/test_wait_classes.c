/* Waiting jobs that differ share a wait class only while the difference does not matter. */
#include "tests/support/random_model.h"

#define SETTINGS "setting,value\nhorizon,300\nwarmup,0\n"

/* Full stands on 200 m for good. Brief frees the other 100 m at 12. Of the trains behind, Long never fits,
 * Middle goes first, Second no longer fits then, and Short fills the last 30 m when the switch is free. */
static void test_the_first_train_that_fits_the_room_goes(void **state)
{
    (void)state;
    g_autoptr(Simulation) s =
        SIMULATE(.settings = SETTINGS,
                 .layout =
                     "piece,kind,length,right,shared\nWest,boundary,,w\nw,switch,,t\nt,track,300,,yes\n",
                 .operations =
                     "operation,move,duration,next\nenter,t,1,stay\nstay,,stay,leave\nleave,West,1\n",
                 .arrivals = "flow,operation,at,label,from,length,stay\n"
                             "f,enter,0,Full,West,200,1000\nf,enter,1,Brief,West,100,9\n"
                             "f,enter,3,Long,West,100.5,1000\nf,enter,4,Middle,West,70,1000\n"
                             "f,enter,5,Second,West,30.5,1000\nf,enter,6,Short,West,30,1000\n");
    assert_starts(s, "Middle", "enter", 12);
    assert_starts(s, "Short", "enter", 12 + 70.0 / 300);
    assert_figure(s, "t.utilisation", 1);
}

/* The level rises by one every ten minutes, from 1 at minute 10. */
static void test_a_condition_tells_a_whole_number_from_its_neighbours(void **state)
{
    (void)state;
    g_autoptr(Simulation) s =
        SIMULATE(.settings = SETTINGS, .elements = "element,kind\nb,bunker\n",
                 .operations = "operation,when,put\nfill,,b\nleast,b >= u\nabove,b - u > 0\n",
                 .arrivals = "flow,operation,at,every,label,u,wagons\ng,fill,10,10,,,1\n"
                             "f,least,1,,A,2.5\nf,least,2,,B,2\nf,least,3,,C,2.1\nf,least,4,,D,1.9\n"
                             "f,above,1,,E,2\nf,above,2,,F,1.9\nf,above,3,,G,2.9\n");
    assert_starts(s, "A", "least", 30);
    assert_starts(s, "B", "least", 20);
    assert_starts(s, "C", "least", 30);
    assert_starts(s, "D", "least", 20);
    assert_starts(s, "E", "above", 30);
    assert_starts(s, "F", "above", 20);
    assert_starts(s, "G", "above", 30);
}

/* The first row that applies wins, whether or not it asks for a value of k. All wait for the crew until 10.
 */
static void test_variants_chosen_by_a_value_keep_the_order_of_their_rows(void **state)
{
    (void)state;
    g_autoptr(Simulation) s =
        SIMULATE(.settings = SETTINGS, .elements = "element,count\ncrew,9\n",
                 .operations =
                     "operation,when,use,duration\nblock,,crew(9),10\n"
                     "w,k = 3,crew,1\nw,k = 1 and u > 0,crew,2\nw,u = 7,crew,3\nw,k = 1,crew,4\n"
                     "w,k = -2,crew,5\nw,k = 1.5,crew,6\nw,k < 9,crew,7\nw,k = 8,crew,8\nw,9 = k,crew,9\n",
                 .arrivals =
                     "flow,operation,at,label,k,u\nf,block,0,X\nf,w,1,A,3,7\nf,w,1,B,1,7\nf,w,1,C,-2,7\n"
                     "f,w,1,D,1,0\nf,w,1,E,-2,0\nf,w,1,F,1.5,0\nf,w,1,G,8,0\nf,w,1,H,3.2,0\nf,w,1,I,9,0\n");
    static const double durations[] = {1, 2, 3, 4, 5, 6, 7, 7, 9};
    for (size_t i = 0; i < G_N_ELEMENTS(durations); i++) {
        const char label[] = {(char)('A' + i), 0};
        assert_ends(s, label, "w", 10 + durations[i]);
    }
}

/* The simulation compares every start and all blame with a rescan of all the jobs. */
static void test_crowds_of_differing_jobs_agree_with_a_rescan(void **state)
{
    (void)state;
    static const char *const conditions[] = {"", "free(crew) >= u",
                                             "queue(stay) + u < 2 or u < queue(enter) / 9",
                                             "crew < 2 and free(crew) > u - 1.5"};
    static const char *const priorities[] = {"", "u * if(queue(enter) > 8; 1; -1)", "abs(u - crew)"};
    for (size_t i = 0; i < 2 * G_N_ELEMENTS(conditions) * G_N_ELEMENTS(priorities); i++) {
        g_autofree char *settings = g_strdup_printf(SETTINGS "seed,%zu\n", i + 1);
        g_autofree char *operations = g_strdup_printf(
            "operation,when,priority,move,use,duration,next,timeout\nenter,%s,%s,g,%s,0.5,stay,40\n"
            "stay,,,,crew,exponential(3),leave\nleave,,,East,,1\n",
            conditions[i % 4], priorities[i % 3], i < 12 ? "" : "crew");
        g_autoptr(Simulation) s =
            SIMULATE(.settings = settings, .elements = "element,count\ncrew,3\n", .operations = operations,
                     .layout = "piece,kind,length,right,groups,shared\nWest,boundary,,w\nw,switch,,a; b\n"
                               "a,track,120,e,g,yes\nb,track,70,e,g,yes\ne,switch,,East\nEast,boundary\n",
                     .arrivals = "flow,operation,every,from,length,u\n"
                                 "f,enter,exponential(1),West,uniform(10; 90),uniform(0; 3)\n");
        assert_true(simulation_figure(s, "enter.wait_mean") > 0);
    }
}

/* Four sidings share all operations. Each has its own crowd of trains for its shared track, its own bunker,
 * and its own wagons to be joined. Some wagons and some joiners are on no track. */
static void check_sidings(Arena *arena, uint32_t seed)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    g_autoptr(GString) layout = g_string_new("piece,kind,length,right,shared\n");
    g_autoptr(GString) elements = g_string_new("element,kind,capacity\n");
    g_autoptr(GString) arrivals =
        g_string_new("flow,operation,every,from,length,goal,out,store,lot,wagons\n");
    g_string_append_printf(arrivals, "w,stand,%d\nj,couple,%d\n", g_rand_int_range(random, 5, 90),
                           g_rand_int_range(random, 5, 90));
    for (int i = 0; i < 4; i++) {
        g_string_append_printf(layout, "W%d,boundary,,t%d\nt%d,track,200,E%d,yes\nE%d,boundary\n", i, i, i, i,
                               i);
        g_string_append_printf(elements, "b%d,bunker,90\n", i);
        g_string_append_printf(arrivals, "f,enter,exponential(%d),W%d,uniform(10; 150),t%d,E%d\n",
                               g_rand_int_range(random, 1, 4), i, i, i);
        g_string_append_printf(arrivals,
                               "g,fetch,exponential(2),,,,,b%d,integer(1; 60)\nh,fill,3,,,,,b%d,,25\n", i, i);
        g_string_append_printf(arrivals, "w,stand,integer(1; 9),E%d\nj,couple,integer(1; 9),E%d\n", i, i);
    }
    g_autoptr(Simulation) s =
        SIMULATE_FAULTY(arrivals->str,
                        arena_printf(arena,
                                     "operation,move,duration,next,take,put,join,timeout,claim_after\nenter,"
                                     "goal,0.5,stay,,,,,%s\nstay,,exponential(6),leave\n"
                                     "leave,out,0.5\nfetch,,1,,store(lot),,,,%s\nfill,,,,,store\nstand,,,,,,,"
                                     "30\ncouple,,1,,,,stand,20\n",
                                     seed % 4 == 1 ? "20" : "", seed % 4 == 2 ? "20" : ""),
                        elements->str, "setting,value\nhorizon,80\nwarmup,0\n", .layout = layout->str);
    if (s->outcome.verdict == VERDICT_FAILED)
        simulation_expect_sound(s);
    assert_true(simulation_figure(s, "enter.wait_mean") > 0 && simulation_figure(s, "couple.started") > 0);
}

static void test_jobs_at_different_places_agree_with_a_rescan(void **state)
{
    (void)state;
    for_each_seed(12, check_sidings);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_the_first_train_that_fits_the_room_goes),
        cmocka_unit_test(test_a_condition_tells_a_whole_number_from_its_neighbours),
        cmocka_unit_test(test_variants_chosen_by_a_value_keep_the_order_of_their_rows),
        cmocka_unit_test(test_crowds_of_differing_jobs_agree_with_a_rescan),
        cmocka_unit_test(test_jobs_at_different_places_agree_with_a_rescan),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
