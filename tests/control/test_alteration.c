/* An altered design gives exactly the figures of the model with that cell edited. */
#include "control/run.h"
#include "optimize/parallel/wire.h"
#include "tests/support/simulation.h"

static const Tables PLANT = {
    .arrivals = "flow,operation,every,count,wagons\ntrains,unload,exponential(30),,10\nshuttles,load,,2,\n",
    .operations = "operation,use,duration,put,take,drop,next\nunload,crew,exponential(25),store,,,\n"
                  "load,crane,exponential(20),,store(8),wagons,load\n",
    .elements = "element,kind,count,capacity,hours\ncrew,,2,,6:00-22:00\ncrane,,,,\nstore,bunker,,30,\n",
    .settings = "setting,value\nhorizon,5d\nwarmup,0\n",
    .outages = "element,uptime,duration\ncrew,exponential(5h),30\ncrew; crane,exponential(9h),60\n"
               "crane,exponential(7h),20\n"};

static Outcome outcome_of(const Design *design)
{
    Outcome outcome = {0};
    Run *run = run_new(design);
    run_begin(run, (Trial){1, 0, design->warmup, design->horizon});
    run_finish(run, &outcome);
    run_free(run);
    assert_int_equal(outcome.verdict, VERDICT_SOUND);
    return outcome;
}

static void assert_equals_edit(Alteration alteration, Tables edited)
{
    Design *plain = tables_design(PLANT), *twin = tables_design(edited);
    Outcome before = outcome_of(plain);
    Diagnostics *diagnostics = diagnostics_new();
    Design *altered = design_bind_altered(plain->model, NULL, (Alterations){1, &alteration}, diagnostics);
    Design *again = design_bind(plain->model, NULL, diagnostics);
    assert_int_equal(diagnostics_count(diagnostics), 0);
    Outcome got = outcome_of(altered), wanted = outcome_of(twin), after = outcome_of(again);
    g_autofree char *from_twin = outcomes_differ(plain->model, &got, twin->model, &wanted, 0);
    g_autofree char *from_plain = outcomes_differ(plain->model, &got, plain->model, &before, 0);
    g_autofree char *left_behind = outcomes_differ(plain->model, &after, plain->model, &before, 0);
    assert_null(from_twin);
    assert_non_null(from_plain);
    assert_null(left_behind);
    Outcome *all[] = {&before, &got, &wanted, &after};
    for (size_t i = 0; i < G_N_ELEMENTS(all); i++)
        outcome_clear(all[i]);
    design_free(altered);
    design_free(again);
    diagnostics_free(diagnostics);
    tables_design_free(plain);
    tables_design_free(twin);
}

static void each_kind_equals_its_edit(void **state)
{
    (void)state;
    Tables edited = PLANT;
    edited.elements =
        "element,kind,count,capacity,hours\ncrew,,2,,6:00-22:00\ncrane,,2,,\nstore,bunker,,30,\n";
    assert_equals_edit((Alteration){ALTER_COUNT, 1, "2"}, edited);
    edited.elements =
        "element,kind,count,capacity,hours\ncrew,,2,,6:00-22:00\ncrane,,,,\nstore,bunker,,45,\n";
    assert_equals_edit((Alteration){ALTER_CAPACITY, 2, "45"}, edited);
    edited.elements =
        "element,kind,count,capacity,hours\ncrew,,2,,5:00-23:00\ncrane,,,,\nstore,bunker,,30,\n";
    assert_equals_edit((Alteration){ALTER_HOURS, 0, "5:00-23:00"}, edited);
    edited = PLANT;
    edited.outages = "element,uptime,duration\ncrew,exponential(5h),30\ncrew,exponential(9h),60\n";
    assert_equals_edit((Alteration){ALTER_OUTAGES, 1, ""}, edited);
    edited = PLANT;
    edited.arrivals =
        "flow,operation,every,count,wagons\ntrains,unload,exponential(30),,10\nshuttles,load,,3,\n";
    assert_equals_edit((Alteration){ALTER_JOBS, 1, "3"}, edited);
}

static void parties_tell_the_rows_of_one_flow_apart(void **state)
{
    (void)state;
    /* The second train waits 7 min for the first. The third waits 6 for the first and 10 for the second. */
    Design *plain =
        tables_design((Tables){.arrivals = "flow,operation,at\nall,pass,0\nall,pass,3\nall,pass,4\n",
                               .operations = "operation,use,duration\npass,line,10\n",
                               .elements = "element\nline\n"});
    Diagnostics *diagnostics = diagnostics_new();
    const Alteration parties = {ALTER_PARTIES, 3, "\1\2\1"};
    Design *altered = design_bind_altered(plain->model, NULL, (Alterations){1, &parties}, diagnostics);
    Outcome outcome = outcome_of(altered);
    assert_near(outcome_value(&outcome, figure_of(SCOPE_KNOCK_ON, 2, 1, METRIC_DELAY)), 7, 1e-6);
    assert_near(outcome_value(&outcome, figure_of(SCOPE_KNOCK_ON, 1, 1, METRIC_DELAY)), 6, 1e-6);
    assert_near(outcome_value(&outcome, figure_of(SCOPE_KNOCK_ON, 1, 2, METRIC_DELAY)), 10, 1e-6);
    assert_near(outcome_value(&outcome, figure_of(SCOPE_FLOW, 0, 0, METRIC_FINISHED)), 3, 0);
    outcome_clear(&outcome);
    design_free(altered);
    diagnostics_free(diagnostics);
    tables_design_free(plain);
}

static void alterations_travel_as_bytes(void **state)
{
    (void)state;
    const Alteration items[] = {{ALTER_HOURS, 4, "5:00-23:00"}, {ALTER_OUTAGES, 1, ""}};
    g_autoptr(GByteArray) message = g_byte_array_new();
    wire_put_alterations(message, (Alterations){2, items});
    const guint8 *cursor = message->data;
    int count;
    g_autofree Alteration *read = wire_get_alterations(&cursor, &count);
    assert_ptr_equal(cursor, message->data + message->len);
    assert_true(alterations_equal((Alterations){count, read}, (Alterations){2, items}));
    assert_false(alterations_equal((Alterations){1, read + 1}, (Alterations){1, items}));
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(each_kind_equals_its_edit),
                                       cmocka_unit_test(parties_tell_the_rows_of_one_flow_apart),
                                       cmocka_unit_test(alterations_travel_as_bytes)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
