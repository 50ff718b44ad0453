/* Root delay, and the figures by stage, area and loop. */
#include "tests/support/simulation.h"

/* A has the track from 0 to 20, and waits for the loco for 10 of those; B, which waits 19 for the track, has
 * it for 10. So a third of the track's delay is the loco's. */
static void test_root_delay_passes_to_what_kept_the_occupant(void **state)
{
    (void)state;
    g_autoptr(Simulation) s = SIMULATE(.elements = "element\n"
                                                   "track\n"
                                                   "loco\n",
                                       .arrivals = "flow,operation,at\n"
                                                   "f,enter,0\n"
                                                   "f,enter,1\n"
                                                   "g,shunt,0\n",
                                       .operations = "operation,duration,use,hold,next,delay_cost\n"
                                                     "enter,5,,track,leave,60\n"
                                                     "leave,5,loco,,,0\n"
                                                     "shunt,15,loco\n");
    assert_figure(s, "track.delay", 19);
    assert_figure(s, "loco.delay", 10);
    assert_figure(s, "track.root_delay", 19 * 2 / 3.0);
    assert_figure(s, "loco.root_delay", 10 + 19 / 3.0);
    assert_figure(s, "loco.root_delay_cost", 19 / 3.0);
    assert_figure(s, "passed.track.loco.delay", 19 / 3.0);
}

/* x is held for 40 minutes, 20 of them waiting for y; y for 30, 20 of them waiting for z. x causes 8 of
 * delay. */
static void test_root_delay_passes_along_a_chain(void **state)
{
    (void)state;
    g_autoptr(Simulation) s = SIMULATE(.elements = "element\n"
                                                   "x\n"
                                                   "y\n"
                                                   "z\n",
                                       .arrivals = "flow,operation,at\n"
                                                   "f,on z,0\n"
                                                   "f,hold y,0\n"
                                                   "f,hold x,10\n"
                                                   "f,on x,42\n",
                                       .operations = "operation,duration,use,hold,next\n"
                                                     "on z,25,z\n"
                                                     "hold y,5,,y,need z\n"
                                                     "need z,5,z\n"
                                                     "hold x,,,x,need y\n"
                                                     "need y,20,y for 0\n"
                                                     "on x,,x\n");
    assert_figure(s, "x.root_delay", 4);
    assert_figure(s, "y.root_delay", (20 + 4) / 3.0);
    assert_figure(s, "z.root_delay", 20 + (20 + 4) * 2 / 3.0);
}

/* The yard is full for 20 minutes as the taker waits 20 for the loco and works 10: two thirds pass on. */
static void test_a_full_bunker_passes_its_delay_to_what_keeps_the_takers(void **state)
{
    (void)state;
    g_autoptr(Simulation) s = SIMULATE(.elements = "element,kind,capacity,initial\n"
                                                   "yard,bunker,10,10\n"
                                                   "loco\n",
                                       .arrivals = "flow,operation,wagons\n"
                                                   "f,put,5\n"
                                                   "f,take\n"
                                                   "f,shunt\n",
                                       .operations = "operation,duration,use,take,put,priority\n"
                                                     "put,,,,yard\n"
                                                     "take,10,loco,yard(10)\n"
                                                     "shunt,20,loco,,,1\n");
    assert_figure(s, "yard.delay_full", 20);
    assert_figure(s, "yard.root_delay", 20 / 3.0);
    assert_figure(s, "loco.root_delay", 20 + 40 / 3.0);
}

/* The same, where an attribute names the bunker. "fuel" could name the yard too, but none of its jobs does.
 */
static void test_a_bunker_passes_no_delay_to_jobs_that_name_another(void **state)
{
    (void)state;
    g_autoptr(Simulation) s =
        SIMULATE(.elements =
                     "element,kind,capacity,initial\nyard,bunker,10,10\ntank,bunker,10,10\nloco\npump\n",
                 .arrivals =
                     "flow,operation,wagons,store\nf,put,5\nf,take,,yard\nf,shunt\nf,fuel,,tank\nf,clean\n",
                 .operations =
                     "operation,duration,use,take,put,priority\nput,,,,yard\ntake,10,loco,store(10)\n"
                     "shunt,20,loco,,,1\nfuel,1,pump,store(1)\nclean,30,pump,,,1\n");
    assert_figure(s, "yard.root_delay", 20 / 3.0);
    assert_figure(s, "pump.root_delay", 30);
}

/* The crane is out for 30, with nobody on it: that delay is its own. */
static void test_an_outage_is_a_root(void **state)
{
    (void)state;
    g_autoptr(Simulation) s = SIMULATE(.elements = "element\n"
                                                   "crane\n",
                                       .arrivals = "flow,operation\n"
                                                   "f,lift\n",
                                       .operations = "operation,duration,use\n"
                                                     "lift,5,crane\n",
                                       .outages = "element,at,duration\n"
                                                  "crane,0,30\n");
    assert_figure(s, "crane.root_delay", 30);
}

/* B waits 20 for the crew, from 3, in A's way. A is boxed in from 6 to 24, so passes delay to the crew. */
static void test_a_boxed_in_train_passes_delay_to_what_keeps_the_other_there(void **state)
{
    (void)state;
    g_autoptr(Simulation) s = SIMULATE(.elements = "element\n"
                                                   "crew\n",
                                       .layout = "piece,kind,length,right,shared\n"
                                                 "West,boundary,,t\n"
                                                 "t,track,300,,yes\n",
                                       .arrivals = "flow,operation,at,from,length\n"
                                                   "a,in,0,West,100\n"
                                                   "b,follow,2,West,100\n"
                                                   "c,busy,0\n",
                                       .operations = "operation,move,duration,use,next\n"
                                                     "in,t,1,,stay\n"
                                                     "stay,,5,,out\n"
                                                     "out,West,1\n"
                                                     "follow,t,1,,crewed\n"
                                                     "crewed,West,1,crew\n"
                                                     "busy,,23,crew\n");
    /* The track is held for 25 + 22 minutes: 20 lead to the crew, 18 back to itself and 9 are its own. */
    assert_figure(s, "t.delay", 18);
    assert_figure(s, "crew.root_delay", 20 + 18 * 20 / 29.0);
}

static void test_each_flow_has_its_own_figures_at_an_operation(void **state)
{
    (void)state;
    g_autoptr(Simulation) s = SIMULATE(.elements = "element\n"
                                                   "crew\n",
                                       .arrivals = "flow,operation,at,work\n"
                                                   "goods,check,0,10\n"
                                                   "express,check,1,2\n"
                                                   "goods,check,2,20\n",
                                       .operations = "operation,duration,use,due\n"
                                                     "check,work,crew,planned + 9.5\n");
    assert_figure(s, "goods.check.started", 2);
    assert_figure(s, "goods.check.wait_mean", 5);
    assert_figure(s, "goods.check.duration_mean", 15);
    assert_figure(s, "goods.check.late_share", 0.5);
    assert_figure(s, "express.check.delay", 9);
    assert_figure(s, "express.check.late_share", 0);
}

/* Two trains of 10 wagons. Each is in the reception for 1 + 9 and then for its humping of 5, which puts the
 * wagons in the bowl at 15 and 30. All leave at 50. B waits 10 for the track, and A's route keeps it out for
 * none. */
static void test_dwell_and_blame_add_up_by_area(void **state)
{
    (void)state;
    g_autoptr(Simulation) s = SIMULATE(.settings = "setting,value\n"
                                                   "horizon,100\n",
                                       .elements = "element,kind,area\n"
                                                   "sort,bunker,bowl\n",
                                       .layout = "piece,kind,right,area\n"
                                                 "West,boundary,w\n"
                                                 "w,switch,t,throat\n"
                                                 "t,track,,reception\n",
                                       .arrivals = "flow,operation,at,from,wagons\n"
                                                   "in,enter,0,West,10\n"
                                                   "in,enter,5,West,10\n"
                                                   "out,pull,50\n",
                                       .operations = "operation,move,duration,put,take,next\n"
                                                     "enter,t,1,,,check\n"
                                                     "check,,9,,,hump\n"
                                                     "hump,,5,sort\n"
                                                     "pull,,,,sort\n");
    assert_figure(s, "reception.delay", 10);
    assert_figure(s, "throat.delay", 0);
    assert_figure(s, "reception.time_mean", 15);
    assert_figure(s, "reception.in_system_mean", 0.3);
    assert_figure(s, "reception.utilisation", 0.3);
    assert_figure(s, "throat.utilisation", 0.02);
    assert_figure(s, "reception.wagons.dwell_mean", 15);
    assert_figure(s, "bowl.wagons.dwell_mean", (35 + 20) / 2.0);
    assert_figure(s, "wagons.dwell_mean", 15 + 27.5 + 5);
}

/* Each shop has three jobs of 10 at time 0. One crew keeps them waiting 30 in all, and two crews 10. */
static void test_costs_and_blame_add_up_by_component(void **state)
{
    (void)state;
    const char *files[] = {"components.csv",
                           "component,folder,set\n"
                           "east,shop\n"
                           "west,shop,crews = 2\n",
                           "shop/parameters.csv",
                           "parameter,value,price\n"
                           "crews,1,100\n",
                           "shop/elements.csv",
                           "element,count\n"
                           "crew,crews\n",
                           "shop/arrivals.csv",
                           "flow,operation,count\n"
                           "f,work,3\n",
                           "shop/operations.csv",
                           "operation,duration,use,cost,delay_cost\n"
                           "work,10,crew,2,60\n",
                           NULL};
    g_autoptr(Simulation) s = SIMULATE(.others = files);
    assert_figure(s, "component.east.delay", 30);
    assert_figure(s, "component.east.objective", 100 + 30 + 6);
    assert_figure(s, "component.west.delay_caused", 10);
    assert_figure(s, "component.west.root_delay_cost", 10);
    assert_figure(s, "component.west.price", 200);
    assert_figure(s, "objective", 136 + 216);
}

/* Three trucks and a shovel that takes 10: it is the bottleneck, so each comes round every 30 and waits 5. */
static void test_a_closed_loop_has_a_cycle_time(void **state)
{
    (void)state;
    g_autoptr(Simulation) s = SIMULATE(.settings = "setting,value\n"
                                                   "warmup,100\n"
                                                   "horizon,300\n",
                                       .elements = "element\n"
                                                   "shovel\n",
                                       .arrivals = "flow,operation,count\n"
                                                   "trucks,load,3\n",
                                       .operations = "operation,duration,use,next\n"
                                                     "load,10,shovel,haul\n"
                                                     "haul,15,,load\n");
    assert_figure(s, "load.cycle_mean", 30);
    assert_figure(s, "haul.cycle_mean", 30);
    assert_figure(s, "load.wait_mean", 5);
}

static char *complaint(const Simulation *simulation, const char *name)
{
    Diagnostics *diagnostics = diagnostics_new();
    Figure figure;
    assert_false(figure_parse(simulation->model, name, &figure, diagnostics));
    char *text = g_strdup(diagnostics_at(diagnostics, 0)->message);
    diagnostics_free(diagnostics);
    return text;
}

static void test_a_figure_is_named_without_doubt_or_not_at_all(void **state)
{
    (void)state;
    g_autoptr(Simulation) s = SIMULATE(.elements = "element\n"
                                                   "hump\n",
                                       .arrivals = "flow,operation\n"
                                                   "f,hump\n",
                                       .operations = "operation,duration,use,due\n"
                                                     "hump,5,hump,0\n");
    assert_figure(s, "Hump.Late_Share", 0);
    g_autofree char *twice = complaint(s, "hump.delay"), *misspelt = complaint(s, "hump.wait_maen");
    assert_contains(twice, "write operation.hump.delay or element.hump.delay");
    assert_contains(misspelt, "hump.wait_mean");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_root_delay_passes_to_what_kept_the_occupant),
        cmocka_unit_test(test_root_delay_passes_along_a_chain),
        cmocka_unit_test(test_a_full_bunker_passes_its_delay_to_what_keeps_the_takers),
        cmocka_unit_test(test_a_bunker_passes_no_delay_to_jobs_that_name_another),
        cmocka_unit_test(test_an_outage_is_a_root),
        cmocka_unit_test(test_a_boxed_in_train_passes_delay_to_what_keeps_the_other_there),
        cmocka_unit_test(test_each_flow_has_its_own_figures_at_an_operation),
        cmocka_unit_test(test_dwell_and_blame_add_up_by_area),
        cmocka_unit_test(test_costs_and_blame_add_up_by_component),
        cmocka_unit_test(test_a_closed_loop_has_a_cycle_time),
        cmocka_unit_test(test_a_figure_is_named_without_doubt_or_not_at_all),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
