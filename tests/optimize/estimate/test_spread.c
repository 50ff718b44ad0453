/* How figures vary between replications, and promises that must hold in most of them. One job works for a
 * time that is uniform between 0 and `longest`, so every answer is known exactly. */
#include "istra/include/istra.h"
#include "tests/support/folder.h"
#include "tests/support/test.h"

#include <glib.h>
#include <jansson.h>

static void write_model(Folder *folder)
{
    folder_write(folder, "m/parameters.csv",
                 "parameter,value,min,max,step,price\nlongest,100,20,200,20,-1\n");
    folder_write(folder, "m/arrivals.csv", "flow,operation,at\ntrain,work,0\n");
    folder_write(folder, "m/operations.csv", "operation,duration\nwork,uniform(0; longest)\n");
    folder_write(folder, "m/settings.csv",
                 "setting,value\nreplications,2000\npromises,train.time_mean <= 80\n");
}

/* The standard deviation of a uniform time is its range over the root of 12. */
static void test_the_spread_is_measured_and_stored(void **state)
{
    write_model(*state);
    const char *screen = folder_run(*state, "run m --out . --remedies 0").out;
    assert_contains(screen, "train.time_mean <= 80 holds in ");
    IstraResult *result = istra_store_read(folder_path(*state, ""), 1, NULL);
    int found = 0;
    for (int i = 0; i < istra_result_design(result, 0).figure_count; i++) {
        const IstraFigure figure = istra_result_figure(result, 0, i);
        const IstraSpread spread = istra_result_spread(result, 0, i);
        if (g_str_equal(figure.metric, "time_mean")) {
            assert_near(spread.sd, 100 / sqrt(12), 1);
            assert_near(spread.lowest, 0, 0.5);
            assert_near(spread.highest, 100, 0.5);
            found++;
        }
        if (g_str_equal(figure.metric, "kept_share")) {
            assert_near(figure.mean, 0.8, 0.03);
            found++;
        }
    }
    assert_int_equal(found, 2);
    istra_result_free(result);
}

static double answer_of(Folder *folder, const char *limit)
{
    g_autofree char *command = g_strdup_printf(
        "capacity m --scale longest --step 20 --set replications=400 --format json --subject-to '%s'", limit);
    json_t *answer = json_loads(folder_run(folder, "%s", command).out, 0, NULL);
    const double value = json_number_value(json_object_get(answer, "value"));
    json_decref(answer);
    return value;
}

/* A mean of 65 allows 130. A time of 65 in 90% of the replications allows only 72. */
static void test_a_limit_can_ask_for_most_replications(void **state)
{
    write_model(*state);
    assert_near(answer_of(*state, "train.time_mean<=65"), 120, 0);
    assert_near(answer_of(*state, "train.time_mean<=65 in 90%"), 60, 0);
    const char *best =
        folder_run(
            *state,
            "optimize m --set replications=100 --subject-to 'train.time_mean<=65 in 90%%' --format json")
            .out;
    json_t *answer = json_loads(best, 0, NULL);
    assert_near(json_number_value(json_object_get(answer, "objective")), -60, 0);
    json_decref(answer);
}

static void test_such_a_limit_keeps_the_promises_of_the_model(void **state)
{
    write_model(*state);
    const char *capacity = "capacity m --scale longest --step 20 --set replications=20 --subject-to";
    folder_run(*state, "%s 'train.time_mean<=65 in 90%%' --out added", capacity);
    IstraResult *added = istra_store_read(folder_path(*state, "added"), 1, NULL);
    assert_int_equal(istra_result_find(added, 0, "train.time_mean <= 80.kept_share").replications, 20);
    assert_int_equal(istra_result_find(added, 0, "train.time_mean<=65.kept_share").replications, 20);
    istra_result_free(added);
    /* The model has this promise already, in other words. */
    folder_run(*state, "%s 'train.time_mean<=80 in 90%%' --out same", capacity);
    IstraResult *same = istra_store_read(folder_path(*state, "same"), 1, NULL);
    assert_int_equal(istra_result_find(same, 0, "train.time_mean <= 80.kept_share").replications, 20);
    assert_true(isnan(istra_result_find(same, 0, "train.time_mean<=80.kept_share").mean));
    istra_result_free(same);
    assert_contains(folder_run(*state, "%s 'train.time_maen<=80 in 90%%'", capacity).err,
                    "the model has no figure \"train.time_maen\"");
}

static void test_a_wrong_promise_is_an_error_at_its_row(void **state)
{
    write_model(*state);
    folder_write(*state, "m/settings.csv",
                 "setting,value\npromises,train.time_maen <= 80; train.time_mean\n");
    const char *errors = folder_run(*state, "check m").err;
    assert_contains(errors, "settings.csv:2: value: the model has no figure \"train.time_maen\"");
    assert_contains(errors, "\"train.time_mean\" is not a promise");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        folder_test(test_the_spread_is_measured_and_stored),
        folder_test(test_a_limit_can_ask_for_most_replications),
        folder_test(test_such_a_limit_keeps_the_promises_of_the_model),
        folder_test(test_a_wrong_promise_is_an_error_at_its_row),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
