/* What must hold for every model, tried on random ones. Each run is also held to the self-check, the
 * self-audit and the ledger. */
#include "tests/support/random_model.h"

static Simulation *simulate_tables(Tables tables)
{
    Simulation *simulation = simulation_finish(simulation_begin(tables));
    if (simulation->outcome.verdict == VERDICT_FAILED)
        simulation_expect_sound(simulation);
    return simulation;
}

static void assert_same(const Simulation *simulation, const char *how, const Model *model,
                        const Outcome *other, double tolerance)
{
    g_autofree char *difference =
        outcomes_differ(simulation->model, &simulation->outcome, model, other, tolerance);
    if (difference)
        simulation_fail(simulation, arena_printf(simulation->model->arena, "%s: %s", how, difference));
}

static void play_in_pieces(Run *run, uint32_t seed)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    while (run_step(run))
        assert_true(run_advance(run, run_time(run) + g_rand_double_range(random, 0, 9)));
}

/* The second run has neither observer nor self-check, and has been used for another replication before. */
static void check_reuse(Arena *arena, uint32_t seed)
{
    g_autoptr(Simulation) simulation = simulate_tables(random_model(arena, seed));
    Run *run = run_new(simulation->design);
    Outcome outcome = {0};
    run_begin(run, simulation_trial(simulation, 1));
    if (seed % 2)
        run_finish(run, &outcome);
    else
        run_advance(run, 77);
    run_begin(run, simulation_trial(simulation, 0));
    run_finish(run, &outcome);
    assert_same(simulation, "unobserved", simulation->model, &outcome, 1e-9);
    Outcome pieces = {0};
    run_begin(run, simulation_trial(simulation, 0));
    play_in_pieces(run, seed);
    run_finish(run, &pieces);
    assert_int_equal(pieces.count, outcome.count);
    assert_memory_equal(pieces.readings, outcome.readings, outcome.count * sizeof(Reading));
    outcome_clear(&pieces);
    outcome_clear(&outcome);
    run_free(run);
}

static void test_observing_reusing_and_stepping_change_no_figure(void **state)
{
    (void)state;
    for_each_seed(300, check_reuse);
}

static void test_models_of_a_rare_kind_pass_too(void **state)
{
    (void)state;
    Arena *arena = arena_new();
    check_reuse(arena, 417);   /* A train that runs alone breeds jobs without end. */
    check_reuse(arena, 1544);  /* A job needs more members than there are, so nobody is in its way. */
    check_reuse(arena, 1387);  /* A job under `keep_order` could join several trains. */
    check_reuse(arena, 3397);  /* A place on a shared track outlasts its operation. */
    check_reuse(arena, 4806);  /* A claimant gives up while the train behind it dozes. */
    check_reuse(arena, 5975);  /* A train that is boxed in claims a shared track. */
    check_reuse(arena, 40467); /* Trains that queue outside differ only in what they will draw. */
    check_reuse(arena, 61651); /* All trains have left, but a piece is still watched. */
    check_reuse(arena, 2842);  /* Two branches are delayed equally long. */
    arena_free(arena);
}

static void check_shuffle(Arena *arena, uint32_t seed)
{
    g_autoptr(Simulation) simulation = simulate_tables(random_model(arena, seed));
    g_autoptr(Simulation) shuffled = simulate_tables(random_model_shuffled(arena, simulation->tables, seed));
    assert_same(simulation, "shuffled", shuffled->model, &shuffled->outcome, 1e-7);
}

static void test_the_order_of_rows_changes_no_figure(void **state)
{
    (void)state;
    for_each_seed(150, check_shuffle);
    Arena *arena = arena_new();
    check_shuffle(arena, 15137); /* The 32nd train to wait comes together with others. */
    check_shuffle(arena, 22141); /* Two trains come to the boundary of a single line together. */
    check_shuffle(arena, 44776); /* Likewise, while a third asks for its next block. */
    check_shuffle(arena, 15458); /* Two jobs that are stuck want to join the same train. */
    arena_free(arena);
}

/* Jobs that are found deadlocked must still be so however long the run goes on. */
static void check_lasting(Arena *arena, uint32_t seed)
{
    g_autoptr(Simulation) simulation = simulate_tables(random_model(arena, seed));
    if (simulation->outcome.verdict != VERDICT_DEADLOCKED)
        return;
    Trial longer = simulation_trial(simulation, 0);
    longer.horizon *= 3;
    run_observe(simulation->run, 0, NULL, NULL);
    run_self_check(simulation->run, false);
    run_begin(simulation->run, longer);
    run_finish(simulation->run, &simulation->outcome);
    if (simulation->outcome.verdict != VERDICT_DEADLOCKED)
        simulation_fail(simulation, simulation->findings);
}

static void test_a_deadlock_lasts(void **state)
{
    (void)state;
    for_each_seed(150, check_lasting);
}

/* Outages of anything at any time, half of them pauses, and decisions against the control's own. */
static void check_injections(Arena *arena, uint32_t seed)
{
    g_autoptr(Simulation) simulation = simulation_begin(random_model(arena, seed));
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    const Elements *elements = &simulation->design->spec.elements;
    Run *run = simulation->run;
    for (int i = 0; i < 20 && run_advance(run, run_time(run) + g_rand_int_range(random, 0, 10)); i++) {
        const int element = g_rand_int_range(random, 0, elements->count);
        const double time = run_time(run) + g_rand_int_range(random, 0, 3);
        if (elements->items[element].kind == ELEMENT_MULTI)
            assert_true(run_inject_decision(run, time, element, g_rand_int_range(random, 0, 3)));
        else if (elements->items[element].kind <= ELEMENT_BUNKER)
            assert_true(run_inject_outage(run, time, element, g_rand_int_range(random, 0, 15), i % 2));
    }
    assert_int_not_equal(simulation_finish(simulation)->outcome.verdict, VERDICT_FAILED);
}

static void test_the_books_stay_right_under_injections(void **state)
{
    (void)state;
    for_each_seed(100, check_injections);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_observing_reusing_and_stepping_change_no_figure),
        cmocka_unit_test(test_models_of_a_rare_kind_pass_too),
        cmocka_unit_test(test_a_deadlock_lasts),
        cmocka_unit_test(test_the_books_stay_right_under_injections),
        cmocka_unit_test(test_the_order_of_rows_changes_no_figure),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
