/* `istra optimize` on models whose best design is known from Erlang's formula or by hand. */
#include "tests/support/answer.h"
#include "tests/support/test.h"

#include "istra/include/istra.h"

static void finds_the_number_of_crews_that_erlang_gives(void **state)
{
    answer_crews(*state);
    g_autoptr(json_t) answer = answer_of(*state, 0, "optimize crews");
    assert_near(answer_number(answer, "parameters/crews"), 5, 0);
    assert_near(answer_number(answer, "objective"), 2313, 2 * answer_number(answer, "half_width"));
    assert_near(answer_number(answer, "start/parameters/crews"), 3, 0);
    assert_near(answer_number(answer, "start/objective"), 9627,
                2 * answer_number(answer, "start/half_width"));
    assert_contains(answer_text(answer, "steps/0/because"), "crew causes 100% of the delay cost");
    assert_near(answer_number(answer, "sensitivity/0/down/difference"), 2879 - 2313,
                2 * answer_number(answer, "sensitivity/0/down/half_width"));
    assert_near(answer_number(answer, "sensitivity/0/up/difference"), 2481 - 2313,
                2 * answer_number(answer, "sensitivity/0/up/half_width"));
    assert_string_equal(answer_text(answer, "stopped"), "no step helped");
}

static void writes_a_model_that_gives_the_confirmed_objective(void **state)
{
    answer_crews(*state);
    g_autoptr(json_t) answer =
        answer_of(*state, 0, "optimize crews --set traffic=1.1 --set horizon=5d --seed 7");
    g_autofree char *figure = g_strdup_printf("model,,,objective,%.10g,", answer_number(answer, "objective"));
    assert_contains(folder_run(*state, "run %s --format csv", answer_text(answer, "best")).out, figure);
    g_autoptr(json_t) again = answer_of(*state, 0, "optimize crews --budget 5");
    assert_string_not_equal(answer_text(answer, "best"), answer_text(again, "best"));
}

static double stored_replications(Folder *folder)
{
    IstraMessages *messages = istra_messages_new();
    IstraResult *result = istra_store_read(folder_path(folder, "istra-out"), 0, messages);
    assert_non_null(result);
    double count = 0;
    for (int i = 0; i < istra_result_design_count(result); i++) {
        const IstraDesign design = istra_result_design(result, i);
        if (g_str_equal(design.role, "tried"))
            count += design.replications;
    }
    istra_result_free(result);
    istra_messages_free(messages);
    return count;
}

static void keeps_to_any_budget_and_stores_what_it_spent(void **state)
{
    answer_crews(*state);
    static const int BUDGETS[] = {1, 2, 3, 4, 7, 12, 20, 45, 130};
    static const char *const WAYS[] = {"", "--method classic", "--target 200", "--set warmup=auto"};
    for (size_t i = 0; i < G_N_ELEMENTS(BUDGETS); i++)
        for (size_t way = 0; way < G_N_ELEMENTS(WAYS); way++) {
            const Finished finished =
                folder_run(*state, "optimize crews --set horizon=8d --format json --budget %d %s", BUDGETS[i],
                           WAYS[way]);
            g_autoptr(json_t) answer = json_loads(finished.out, 0, NULL);
            assert_true(finished.status == 0 || finished.status == 4);
            const double spent = answer_number(answer, "replications"),
                         fresh = answer_number(answer, "confirmed");
            assert_true(spent <= BUDGETS[i] && fresh >= 1);
            assert_true(stored_replications(*state) + fresh <= spent + 1e-6);
            assert_true(way > 1 || stored_replications(*state) + 2 * fresh >= spent - 1e-6);
        }
}

static void depends_only_on_the_seed(void **state)
{
    const char *yard = folder_repository_path(*state, "data/models/hump_yard");
    g_autoptr(json_t) one = answer_of(*state, 0, "optimize '%s' --budget 40 --threads 1", yard);
    g_autoptr(json_t) three = answer_of(*state, 0, "optimize '%s' --budget 40 --threads 3", yard);
    json_object_del(one, "best");
    json_object_del(three, "best");
    assert_true(json_equal(one, three));
    assert_true(answer_number(one, "objective") < answer_number(one, "start/objective"));
}

static void steps_down_and_out_of_an_overload(void **state)
{
    answer_crews(*state);
    for (int start = 1; start <= 9; start += 8) {
        g_autoptr(json_t) answer = answer_of(*state, 0, "optimize crews --set crews=%d --budget 16", start);
        assert_near(answer_number(answer, "parameters/crews"), 5, 0);
    }
}

static void crosses_a_wide_range_in_few_replications(void **state)
{
    /* A load of 200: by Erlang's formula 229 crews are best, and 225 to 234 are within 1% of them. */
    answer_crews(*state);
    answer_model(*state, "crews",
                 "[parameters]\nparameter,value,min,max,price\ncrews,20,1,5000,100\ntraffic,80,,,\n");
    g_autoptr(json_t) answer =
        answer_of(*state, 0, "optimize crews --set horizon=2d --set warmup=3h --budget 60");
    assert_near(answer_number(answer, "parameters/crews"), 229.5, 4.5);
}

static void finds_the_cheapest_design_within_a_target(void **state)
{
    /* In 30 days a mean queue of 0.533 is 23 030 min of delay, and one of 0.130 is 5 630. */
    answer_crews(*state);
    g_autoptr(json_t) four = answer_of(*state, 0, "optimize crews --target 30000");
    assert_near(answer_number(four, "parameters/crews"), 4, 0);
    g_autoptr(json_t) five = answer_of(*state, 0, "optimize crews --target 200h --set crews=9");
    assert_near(answer_number(five, "parameters/crews"), 5, 0);
    assert_near(answer_number(five, "limits/0/bound"), 12000, 0);
    g_autoptr(json_t) classic = answer_of(*state, 0, "optimize crews --target 200h --method classic");
    assert_near(answer_number(classic, "steps/0/parameters/crews"), 4, 0);
    assert_near(answer_number(classic, "parameters/crews"), 5, 0);
    g_autoptr(json_t) bold = answer_of(*state, 0, "optimize crews --target 200h --method classic --step 3");
    assert_near(answer_number(bold, "parameters/crews"), 6, 0);
}

static void takes_any_figure_as_objective_or_limit(void **state)
{
    answer_crews(*state);
    g_autoptr(json_t) quick =
        answer_of(*state, 0, "optimize crews --minimize inspect.wait_mean --subject-to 'price<=2500'");
    assert_near(answer_number(quick, "parameters/crews"), 6, 0);
    g_autoptr(json_t) busy = answer_of(
        *state, 0, "optimize crews --maximize crew.utilisation --subject-to 'inspect.wait_mean<=10min'");
    assert_near(answer_number(busy, "parameters/crews"), 4, 0);
    assert_near(answer_number(busy, "objective"), 2.5 / 4, 0.02);
}

static void gives_the_nearest_design_when_none_keeps_the_limits(void **state)
{
    answer_crews(*state);
    g_autoptr(json_t) answer =
        answer_of(*state, 4, "optimize crews --set horizon=2d --subject-to 'price<=100'");
    assert_near(answer_number(answer, "parameters/crews"), 1, 0);
    assert_contains(answer_text(answer, "notes/0"), "still overloaded at crew");
    assert_contains(answer_text(answer, "notes/1"), "crews at its min");
}

static void lists_no_design_that_another_beats(void **state)
{
    answer_crews(*state);
    g_autoptr(json_t) answer = answer_of(*state, 0, "optimize crews --set horizon=5d");
    const json_t *pareto = answer_at(answer, "pareto");
    assert_true(json_array_size(pareto) >= 4);
    for (size_t i = 1; i < json_array_size(pareto); i++) {
        const json_t *cheaper = json_array_get(pareto, i - 1), *dearer = json_array_get(pareto, i);
        assert_true(answer_number(cheaper, "price") < answer_number(dearer, "price"));
        assert_true(answer_number(cheaper, "delay_cost") > answer_number(dearer, "delay_cost"));
    }
}

static void assert_refused(Folder *folder, int status, const char *options, const char *reason)
{
    const Finished finished = folder_run(folder, "optimize crews --budget 10 %s", options);
    assert_int_equal(finished.status, status);
    assert_contains(finished.err, reason);
    assert_false(folder_has(folder, "istra-out/results.sqlite"));
}

static void refuses_what_it_cannot_answer(void **state)
{
    answer_crews(*state);
    assert_refused(*state, 2, "--minimize inspect.wait_meen", "wait_mean");
    assert_refused(*state, 2, "--subject-to price=900", "FIGURE<=VALUE");
    assert_refused(*state, 2, "--subject-to 'price<=much'", "not a number");
    assert_refused(*state, 2, "--minimize delay --maximize price", "not both");
    assert_refused(*state, 2, "--method annealing", "descent or classic");
    answer_model(*state, "crews",
                 "[operations]\noperation,use,duration,delay_cost,timeout\ninspect,crew,25,100,1h\n");
    assert_refused(*state, 1, "", "operations.csv:2: timeout_cost:");
    answer_model(*state, "crews", "[operations]\noperation,use,duration\ninspect,crew,25\n");
    assert_refused(*state, 1, "", "Add a delay_cost");
    assert_int_equal(folder_run(*state, "optimize crews --budget 10 --target 1e6 --out other").status, 0);
    answer_model(*state, "crews", "[parameters]\nparameter,value\ncrews,3\ntraffic,1\n");
    assert_refused(*state, 1, "", "nothing can be tuned");
}

static void keeps_the_best_so_far_when_stopped(void **state)
{
    answer_crews(*state);
    IstraMessages *messages = istra_messages_new();
    IstraModel *model = istra_model_load(folder_path(*state, "crews"), NULL, NULL, messages);
    IstraWorkers *workers = istra_workers_new(2);
    IstraStudy *study;
    assert_int_equal(istra_optimize_new(model, workers, NULL, &study, messages), ISTRA_OK);
    while (istra_study_step_count(study) == 0)
        assert_true(istra_study_iterate(study));
    assert_contains(istra_study_step(study, 0).change, "crews 3 → ");
    istra_workers_stop(workers);
    assert_false(istra_study_iterate(study));
    IstraResult *result = istra_study_result(study, messages);
    assert_int_equal(istra_result_status(result), ISTRA_INTERRUPTED);
    const int best = istra_result_design_count(result) - 1;
    assert_string_equal(istra_result_design(result, best).role, "best");
    assert_true(istra_result_parameter(result, best, 0).value > 3);
    assert_contains(istra_result_summary(result), "Not confirmed");
    istra_result_free(result);
    istra_study_free(study);
    istra_workers_free(workers);
    istra_model_free(model);
    istra_messages_free(messages);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        folder_test(finds_the_number_of_crews_that_erlang_gives),
        folder_test(writes_a_model_that_gives_the_confirmed_objective),
        folder_test(keeps_to_any_budget_and_stores_what_it_spent),
        folder_test(depends_only_on_the_seed),
        folder_test(steps_down_and_out_of_an_overload),
        folder_test(crosses_a_wide_range_in_few_replications),
        folder_test(finds_the_cheapest_design_within_a_target),
        folder_test(takes_any_figure_as_objective_or_limit),
        folder_test(gives_the_nearest_design_when_none_keeps_the_limits),
        folder_test(lists_no_design_that_another_beats),
        folder_test(refuses_what_it_cannot_answer),
        folder_test(keeps_the_best_so_far_when_stopped),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
