/* A sweep with many blocks of points, whose figures go into a temporary file. Each of its 40 operations has
 * two jobs at once for one element, so with the duration t the model's delay is exactly 40 t. */
#include "istra/include/istra.h"
#include "tests/support/folder.h"
#include "tests/support/test.h"

#include <glib.h>
#include <jansson.h>

enum { OPERATIONS = 40, POINTS = 150 };

static void write_model(Folder *folder)
{
    g_autoptr(GString) elements = g_string_new("element\n");
    g_autoptr(GString) operations = g_string_new("operation,use,duration\n");
    g_autoptr(GString) arrivals = g_string_new("flow,operation,count\n");
    for (int i = 0; i < OPERATIONS; i++) {
        g_string_append_printf(elements, "e%d\n", i);
        g_string_append_printf(operations, "Łódź %d,e%d,t\n", i, i);
        g_string_append_printf(arrivals, "jobs,Łódź %d,2\n", i);
    }
    folder_write(folder, "m/elements.csv", elements->str);
    folder_write(folder, "m/operations.csv", operations->str);
    folder_write(folder, "m/arrivals.csv", arrivals->str);
    folder_write(folder, "m/parameters.csv", "parameter,value\nt,1\n");
    folder_write(folder, "m/settings.csv", "setting,value\nreplications,1\nhorizon,1d\n");
}

/* Gives the number of points that have been run. They must come first. */
static int check_points(const IstraResult *result)
{
    assert_int_equal(istra_result_design_count(result), POINTS);
    int run = 0;
    for (int i = 0; i < POINTS; i++) {
        assert_near(istra_result_parameter(result, i, 0).value, i + 1, 0);
        if (!istra_result_design(result, i).replications)
            continue;
        assert_int_equal(run++, i);
        assert_near(istra_result_find(result, i, "delay").mean, OPERATIONS * (i + 1), 1e-6);
        assert_near(istra_result_find(result, i, "e39.delay").mean, i + 1, 1e-6);
    }
    return run;
}

static void check_streams(const IstraResult *result)
{
    char *text;
    size_t size;
    FILE *stream = open_memstream(&text, &size);
    assert_true(istra_result_write_csv(result, ISTRA_EVERY_DESIGN, stream));
    assert_false(istra_result_write_csv(result, POINTS, stream));
    fclose(stream);
    g_autofree char *whole = istra_result_csv(result, ISTRA_EVERY_DESIGN);
    assert_true(g_str_equal(text, whole));
    free(text);
    stream = open_memstream(&text, &size);
    assert_true(istra_result_write_json(result, POINTS - 1, 0, stream));
    fclose(stream);
    json_t *figures = json_loads(text, 0, NULL);
    assert_int_equal(json_array_size(figures), istra_result_design(result, POINTS - 1).figure_count);
    json_decref(figures);
    free(text);
    stream = fopen("/dev/full", "w");
    assert_false(istra_result_write_csv(result, 0, stream));
    fclose(stream);
}

static void sweep_and_check(Folder *folder)
{
    write_model(folder);
    IstraModel *model = istra_model_load(folder_path(folder, "m"), NULL, NULL, NULL);
    IstraWorkers *workers = istra_workers_new(1);
    IstraStudy *study;
    assert_int_equal(istra_sweep_new(model, workers, (const char *[]){"t=1:150:1", NULL}, NULL, &study, NULL),
                     ISTRA_OK);
    IstraResult *early = NULL;
    while (istra_study_iterate(study))
        if (!early && istra_study_progress(study) > 0.8)
            early = istra_study_result(study, NULL);
    IstraResult *result = istra_study_result(study, NULL);
    istra_study_free(study);
    istra_workers_free(workers);
    istra_model_free(model);
    assert_int_equal(istra_result_status(early), ISTRA_INTERRUPTED);
    assert_in_range(check_points(early), POINTS / 3, POINTS - 1);
    istra_result_free(early);
    assert_int_equal(istra_result_status(result), ISTRA_OK);
    assert_true(istra_result_design(result, 0).figure_count * POINTS > 100000);
    assert_int_equal(check_points(result), POINTS);
    assert_true(istra_store_add(folder_path(folder, "out"), result, "", NULL));
    istra_result_free(result);
    IstraResult *stored = istra_store_read(folder_path(folder, "out"), 1, NULL);
    assert_int_equal(check_points(stored), POINTS);
    check_streams(stored);
    istra_result_free(stored);
}

static void test_results_outlive_the_study_and_leave_no_file(void **state)
{
    g_mkdir_with_parents(folder_path(*state, "temporary"), 0700);
    g_setenv("TMPDIR", folder_path(*state, "temporary"), TRUE);
    sweep_and_check(*state);
    g_unsetenv("TMPDIR");
    g_autoptr(GDir) left = g_dir_open(folder_path(*state, "temporary"), 0, NULL);
    assert_null(g_dir_read_name(left));
}

static void test_without_a_temporary_folder_the_figures_stay_in_memory(void **state)
{
    g_setenv("TMPDIR", folder_path(*state, "missing"), TRUE);
    sweep_and_check(*state);
    g_unsetenv("TMPDIR");
}

static void test_the_json_is_what_jansson_would_write(void **state)
{
    write_model(*state);
    const char *text = folder_run(*state, "sweep m --vary 't=0.5;7;1e-7' --set tick=1e-7 --format json").out;
    json_t *answer = json_loads(text, 0, NULL);
    assert_int_equal(json_array_size(json_object_get(answer, "points")), 3);
    char *again = json_dumps(answer, JSON_INDENT(2) | JSON_REAL_PRECISION(10));
    g_autofree char *line = g_strconcat(again, "\n", NULL);
    assert_true(g_str_equal(text, line));
    free(again);
    json_decref(answer);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        folder_test(test_results_outlive_the_study_and_leave_no_file),
        folder_test(test_without_a_temporary_folder_the_figures_stay_in_memory),
        folder_test(test_the_json_is_what_jansson_would_write),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
