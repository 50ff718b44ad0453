/* Bunkers, and what jobs carry. */
#include "tests/support/simulation.h"

/* 30 wagons come at 0 and are put by 10. The `when` row takes 20 at once and leaves at 15. */
static void test_wagons_dwell_in_work_and_in_store(void **state)
{
    (void)state;
    g_autoptr(Simulation) s = SIMULATE(.settings = "setting,value\n"
                                                   "horizon,60\n",
                                       .elements = "element,kind,holding_cost\n"
                                                   "yard,bunker,3\n",
                                       .arrivals = "flow,operation,at,when,wagons,label\n"
                                                   "in,hump,0,,30\n"
                                                   "out,form,,yard >= 20,,D\n",
                                       .operations = "operation,duration,take,put\n"
                                                     "hump,10,,yard\n"
                                                     "form,5,yard(20)\n");
    assert_starts(s, "D", "form", 10);
    assert_figure(s, "yard.level_max", 10);
    assert_figure(s, "yard.level_mean", 500.0 / 60);
    assert_figure(s, "holding_cost", 500.0 / 60 * 3 * 24);
    assert_figure(s, "wagons.entered", 30);
    assert_figure(s, "wagons.left", 20);
    assert_figure(s, "wagons.dwell_working", (300.0 + 100) / 20);
    assert_figure(s, "wagons.dwell_stored", 500.0 / 20);
}

/* A reserves 6 of the 10, so B waits for room until the take at 20; C waits for 12 from 21 for ever. */
static void test_room_is_reserved_at_the_start(void **state)
{
    (void)state;
    g_autoptr(Simulation) s = SIMULATE(.settings = "setting,value\n"
                                                   "horizon,40\n",
                                       .elements = "element,kind,capacity\n"
                                                   "yard,bunker,10\n",
                                       .arrivals = "flow,operation,at,wagons,label\n"
                                                   "f,put,0,6,A\n"
                                                   "f,put,1,6,B\n"
                                                   "f,take,20,,C\n"
                                                   "f,take more,21,,D\n",
                                       .operations = "operation,duration,take,put\n"
                                                     "put,10,,yard\n"
                                                     "take,,yard(2)\n"
                                                     "take more,,yard(10)\n");
    assert_starts(s, "B", "put", 20);
    assert_starts(s, "D", "take more", 30);
    assert_figure(s, "yard.delay_full", 19);
    assert_figure(s, "yard.delay_empty", 9);
}

static void test_a_claim_closes_a_bunker_to_later_takes(void **state)
{
    (void)state;
    g_autoptr(Simulation) s = SIMULATE(.settings = "setting,value\n"
                                                   "horizon,60\n",
                                       .elements = "element,kind\n"
                                                   "yard,bunker\n",
                                       .arrivals = "flow,operation,at,every,wagons,label\n"
                                                   "in,put,0,10,1\n"
                                                   "big,big,1,,,B\n"
                                                   "small,small,2,,,S\n",
                                       .operations = "operation,take,put,claim_after\n"
                                                     "put,,yard\n"
                                                     "big,yard(3),,0\n"
                                                     "small,yard(1)\n");
    assert_starts(s, "B", "big", 20);
    assert_starts(s, "S", "small", 30);
    /* The small job finds a wagon there until 20, so only the last 10 minutes are for want of one. */
    assert_figure(s, "yard.delay_empty", 19 + 10);
    assert_figure(s, "yard.delay", 19 + 28);
}

static void test_a_text_attribute_names_the_bunker(void **state)
{
    (void)state;
    g_autoptr(Simulation) s = SIMULATE(.elements = "element,kind,initial\n"
                                                   "north,bunker,5\n"
                                                   "south,bunker,1\n",
                                       .arrivals = "flow,operation,at,label,to,wagons\n"
                                                   "f,form,0,S,south\n"
                                                   "f,form,1,N,North\n"
                                                   "f,fill,7,F,south,4\n",
                                       .operations = "operation,take,put\n"
                                                     "form,to(5)\n"
                                                     "fill,,to\n");
    assert_starts(s, "N", "form", 1);
    assert_starts(s, "S", "form", 7);
    assert_figure(s, "south.delay_empty", 7);
    assert_figure(s, "north.delay", 0);
}

static void test_a_text_that_names_no_bunker_is_an_error(void **state)
{
    (void)state;
    g_autoptr(Simulation) s = SIMULATE_FAULTY(.elements = "element,kind\n"
                                                          "north,bunker\n",
                                              .arrivals = "flow,operation,to\n"
                                                          "f,form,nroth\n",
                                              .operations = "operation,take\n"
                                                            "form,to(5)\n");
    assert_int_equal(s->outcome.verdict, VERDICT_FAILED);
    assert_contains(s->findings, "\"nroth\", which is no bunker");
}

/* 1,000 trains of 20 wagons, 3 to 1. In cuts of 5, a's share has a deviation of sqrt(3/16 / 4000) = 0.007. */
static void test_cuts_are_dealt_whole_and_by_weight(void **state)
{
    (void)state;
    g_autoptr(Simulation) s = SIMULATE(.elements = "element,kind\n"
                                                   "a,bunker\n"
                                                   "b,bunker\n",
                                       .arrivals = "flow,operation,every,count,wagons\n"
                                                   "f,hump,1,1000,20\n",
                                       .operations = "operation,deal,cut\n"
                                                     "hump,a(3); b,5\n");
    const double a = simulation_figure(s, "a.level_end");
    assert_figure(s, "b.level_end", 20000 - a);
    assert_near(a / 20000, 0.75, 0.025);
    g_autoptr(Simulation) whole = SIMULATE(.elements = "element,kind\n"
                                                       "a,bunker\n"
                                                       "b,bunker\n",
                                           .arrivals = "flow,operation,wagons\n"
                                                       "f,hump,53\n",
                                           .operations = "operation,deal,cut\n"
                                                         "hump,a; b,60\n");
    assert_near(fabs(simulation_figure(whole, "a.level_end") - simulation_figure(whole, "b.level_end")), 53,
                0);
}

/* Ten wagons become 700 t. The second train waits for room until the ship has taken 500 t, at 30. */
static void test_a_tippler_turns_wagons_into_tonnes(void **state)
{
    (void)state;
    g_autoptr(Simulation) s = SIMULATE(.elements = "element,kind,capacity,unit\n"
                                                   "pile,bunker,1000,tonnes\n",
                                       .arrivals = "flow,operation,at,label,wagons\n"
                                                   "train,tip,0,A,10\n"
                                                   "train,tip,1,B,10\n"
                                                   "ship,load,30,S\n",
                                       .operations = "operation,duration,take,gain,put,drop,next\n"
                                                     "tip,10,,tonnes(70 * wagons),pile,wagons,away\n"
                                                     "away,100\n"
                                                     "load,5,pile(500),,,tonnes(200),away\n");
    assert_starts(s, "B", "tip", 30);
    assert_figure(s, "pile.delay_full", 29);
    assert_figure(s, "pile.level_end", 900);
    assert_figure(s, "tonnes.entered", 1400);
    assert_figure(s, "tonnes.left", 500);
    assert_figure(s, "wagons.left", 20);
    assert_figure(s, "wagons.dwell_mean", (10 + 39) / 2.0);
}

static void test_putting_more_than_is_carried_is_an_error(void **state)
{
    (void)state;
    g_autoptr(Simulation) s = SIMULATE_FAULTY(.elements = "element,kind\n"
                                                          "yard,bunker\n",
                                              .arrivals = "flow,operation,wagons\n"
                                                          "f,hump,3\n",
                                              .operations = "operation,put\n"
                                                            "hump,yard(5)\n");
    assert_int_equal(s->outcome.verdict, VERDICT_FAILED);
    assert_contains(s->findings, "2 wagons more than it carries");
}

/* The branch waits until its job has fewer than 5 wagons, which the split at 10 brings about. */
static void test_a_branch_sees_what_a_split_leaves_its_job(void **state)
{
    (void)state;
    g_autoptr(Simulation) s = SIMULATE(.arrivals = "flow,operation,label,wagons,length\n"
                                                   "f,cut,A,8,100\n",
                                       .operations = "operation,when,duration,split,alongside\n"
                                                     "cut,,10,part(50),weigh\n"
                                                     "weigh,wagons < 5\n"
                                                     "part\n");
    assert_starts(s, "A", "weigh", 10);
}

/* One job gains 2 of each of 70 units, and works with them for 10 minutes of 20. */
static void test_a_job_carries_any_of_many_units(void **state)
{
    (void)state;
    g_autoptr(GString) elements = g_string_new("element,kind,unit\n");
    g_autoptr(GString) operations = g_string_new("operation,duration,gain\nwork,10,u0(2)");
    for (int i = 0; i < 70; i++)
        g_string_append_printf(elements, "b%d,bunker,u%d\n", i, i);
    for (int i = 1; i < 70; i++)
        g_string_append_printf(operations, "; u%d(2)", i);
    g_autoptr(Simulation) s = SIMULATE("flow,operation,at\nf,work,0\n", operations->str, elements->str,
                                       .settings = "setting,value\nhorizon,20\nwarmup,0\n");
    for (int i = 0; i < 70; i++) {
        g_autofree char *left = g_strdup_printf("u%d.left", i), *dwell = g_strdup_printf("u%d.dwell_mean", i);
        assert_figure(s, left, 2);
        assert_figure(s, dwell, 10);
    }
}

/* The row makes one job, at 5, and so needs no gap. The second job waits until the end, and needs no
 * duration. */
static void test_a_draw_that_is_never_used_cannot_fail(void **state)
{
    (void)state;
    g_autoptr(Simulation) s =
        SIMULATE("flow,operation,at,count,every\nf,first,0\nf,second,5,1,1 / (uniform(0; 1) > 0.99999)\n",
                 "operation,use,duration\nfirst,crew,100\nsecond,crew,1 / (uniform(0; 1) > 0.99999)\n",
                 "element\ncrew\n", .settings = "setting,value\nhorizon,20\nwarmup,0\n");
    assert_figure(s, "crew.delay", 15);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_wagons_dwell_in_work_and_in_store),
        cmocka_unit_test(test_room_is_reserved_at_the_start),
        cmocka_unit_test(test_a_claim_closes_a_bunker_to_later_takes),
        cmocka_unit_test(test_a_text_attribute_names_the_bunker),
        cmocka_unit_test(test_a_text_that_names_no_bunker_is_an_error),
        cmocka_unit_test(test_cuts_are_dealt_whole_and_by_weight),
        cmocka_unit_test(test_a_tippler_turns_wagons_into_tonnes),
        cmocka_unit_test(test_putting_more_than_is_carried_is_an_error),
        cmocka_unit_test(test_a_branch_sees_what_a_split_leaves_its_job),
        cmocka_unit_test(test_a_job_carries_any_of_many_units),
        cmocka_unit_test(test_a_draw_that_is_never_used_cannot_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
