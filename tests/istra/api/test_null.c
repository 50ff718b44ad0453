/* Every public function accepts NULL for its messages, and the NULL that a failed call returned. */
#include "tests/support/small_models.h"
#include "tests/support/test.h"

static void a_null_model_or_workers_gives_the_failure_value(void **state)
{
    (void)state;
    istra_free(NULL);
    istra_messages_free(NULL);
    istra_messages_clear(NULL);
    assert_int_equal(istra_messages_count(NULL), 0);
    assert_null(istra_message_text(NULL, 0));
    assert_false(istra_message_is_error(NULL, 0));
    assert_null(istra_model_load(NULL, NULL, NULL, NULL));
    assert_null(istra_model_with(NULL, NULL, NULL));
    istra_model_free(NULL);
    assert_false(istra_model_has_file(NULL, "."));
    assert_false(istra_model_has_figure(NULL, "delay", NULL));
    assert_null(istra_model_time_unit(NULL));
    assert_true(isnan(istra_model_unit_seconds(NULL)));
    assert_int_equal(istra_model_parameter_count(NULL), 0);
    assert_null(istra_model_parameter_name(NULL, 0));
    assert_true(isnan(istra_model_parameter_value(NULL, 0)));
    assert_int_equal(istra_example_write(NULL, NULL, NULL), ISTRA_MISUSED);
    assert_int_equal(istra_import_gtfs(NULL, NULL, NULL, NULL, NULL, NULL), ISTRA_MISUSED);
    assert_int_equal(istra_import_osm(NULL, NULL, NULL, NULL, NULL), ISTRA_MISUSED);
    assert_null(istra_routes_find(NULL, "a", "b", NULL, NULL));
    istra_routes_free(NULL);
    assert_null(istra_routes_csv(NULL));
    assert_null(istra_conflicts_find(NULL, NULL, NULL));
    istra_conflicts_free(NULL);
    assert_int_equal(istra_conflicts_counts(NULL).trains, 0);
    assert_null(istra_conflicts_conflict(NULL, 0).first);
    assert_null(istra_conflicts_buffer(NULL, 0).first);
    assert_null(istra_conflicts_occupancy(NULL, 0).area);
    assert_int_equal(istra_conflicts_free_path(NULL, 0).trains, 0);
    assert_null(istra_conflicts_csv(NULL));
    assert_null(istra_conflicts_result(NULL, NULL));
    assert_int_equal(istra_import_gtfs_line(NULL, NULL, NULL, NULL, NULL, NULL, NULL), ISTRA_MISUSED);
    assert_int_equal(istra_import_gtfs_map(NULL, NULL, NULL, NULL, NULL, NULL, NULL), ISTRA_MISUSED);
    assert_int_equal(istra_routes_count(NULL), 0);
    assert_null(istra_route(NULL, 0).pieces);
    assert_null(istra_report_text(NULL, NULL, NULL, NULL));
    assert_null(istra_remedies_new(NULL, NULL, 1, NULL));
    assert_false(istra_remedies_iterate(NULL));
    assert_true(istra_remedies_progress(NULL) == 0);
    istra_remedies_keep(NULL);
    istra_remedies_free(NULL);
    assert_int_equal(istra_fit_new(NULL, NULL, NULL, NULL), ISTRA_MISUSED);
    istra_fit_free(NULL);
    assert_null(istra_fit_formula(NULL));
    assert_null(istra_fit_summary(NULL));
    assert_null(istra_fit_csv(NULL));
    assert_null(istra_fit_samples(NULL));
    assert_int_equal(istra_fit_report_write(NULL, NULL, NULL), ISTRA_MISUSED);
    assert_int_equal(istra_scenarios_new(NULL, NULL, NULL, NULL, NULL, NULL), ISTRA_MISUSED);
    istra_workers_free(NULL);
    istra_workers_self_check(NULL, true);
    istra_workers_stop(NULL);
    assert_false(istra_workers_stopped(NULL));
    g_autofree char *line = istra_format_command(NULL);
    assert_string_equal(line, "");
}

static void a_null_table_or_column_has_no_description(void **state)
{
    (void)state;
    assert_null(istra_table_name(NULL));
    assert_null(istra_table_help(NULL));
    assert_false(istra_table_is_required(NULL));
    assert_false(istra_table_is_open(NULL));
    assert_null(istra_table_column(NULL, 0));
    assert_null(istra_column_name(NULL));
    assert_null(istra_column_help(NULL));
    assert_null(istra_column_type(NULL));
    assert_null(istra_column_default(NULL));
    assert_null(istra_column_unit(NULL));
    assert_null(istra_column_words(NULL));
    assert_null(istra_column_names(NULL));
    assert_false(istra_column_reads(NULL));
    assert_false(istra_column_decides_start(NULL));
    assert_false(istra_column_is_first_row_only(NULL));
}

static void null_tables_and_sheets_are_empty(void **state)
{
    (void)state;
    assert_null(istra_message(NULL, 0).text);
    assert_true(isnan(istra_model_parameter_range(NULL, 0).min));
    assert_null(istra_tables_new(NULL, NULL));
    assert_null(istra_tables_read(NULL, NULL, NULL));
    istra_tables_free(NULL);
    assert_int_equal(istra_tables_count(NULL), 0);
    assert_null(istra_tables_path(NULL, 0));
    assert_null(istra_tables_text(NULL, 0));
    assert_false(istra_tables_put(NULL, "layout.csv", ""));
    assert_null(istra_tables_location(NULL, "layout.csv"));
    assert_false(istra_tables_may_write(NULL, "layout.csv"));
    assert_false(istra_tables_write(NULL, NULL));
    assert_null(istra_model_from_tables(NULL, NULL, NULL));
    assert_null(istra_model_tables(NULL));
    assert_null(istra_sheet_new(NULL, NULL));
    istra_sheet_free(NULL);
    assert_null(istra_sheet_table(NULL));
    assert_int_equal(istra_sheet_row_count(NULL), 0);
    assert_null(istra_sheet_row(NULL, 0).cells);
    assert_false(istra_sheet_set(NULL, 0, 0, ""));
    assert_false(istra_sheet_insert(NULL, 0));
    assert_false(istra_sheet_remove(NULL, 0));
    assert_null(istra_sheet_text(NULL));
}

static void a_null_result_is_empty(void **state)
{
    istra_result_free(NULL);
    assert_null(istra_result_kind(NULL));
    assert_int_equal(istra_result_status(NULL), ISTRA_FAILED);
    assert_int_equal(istra_result_id(NULL), 0);
    assert_null(istra_result_summary(NULL));
    assert_null(istra_result_messages(NULL));
    assert_int_equal(istra_result_design_count(NULL), 0);
    assert_null(istra_result_design(NULL, 0).role);
    assert_null(istra_result_parameter(NULL, 0, 0).name);
    assert_true(isnan(istra_result_figure(NULL, 0, 0).mean));
    assert_null(istra_result_choice(NULL, 0, 0));
    assert_true(isnan(istra_result_spread(NULL, 0, 0).sd));
    assert_true(isnan(istra_result_find(NULL, 0, NULL).mean));
    assert_int_equal(istra_result_difference_count(NULL), 0);
    assert_true(isnan(istra_result_difference(NULL, 0, NULL, NULL).mean));
    assert_null(istra_result_csv(NULL, ISTRA_EVERY_DESIGN));
    assert_false(istra_result_write_csv(NULL, ISTRA_EVERY_DESIGN, stdout));
    assert_false(istra_result_write_json(NULL, 0, 0, stdout));
    assert_null(istra_result_answer_csv(NULL));
    assert_null(istra_result_verdict(NULL));
    istra_result_show(NULL, NULL);
    assert_null(istra_result_root(NULL, 0, 0));
    assert_null(istra_result_chain(NULL, 0, "crew"));
    const char *out = folder_path(*state, "out");
    assert_int_equal(istra_result_trace(NULL, 0, out, NULL, NULL), ISTRA_MISUSED);
    assert_int_equal(istra_result_workbook(NULL, 0, out, NULL), ISTRA_MISUSED);
    assert_false(istra_workbook_check(NULL, NULL));
    assert_null(istra_model_date(NULL, 0));
    assert_null(istra_result_date(NULL, 0, 0));
    assert_null(istra_result_report_unit(NULL, 0));
    assert_int_equal(istra_result_write_model(NULL, 0, out, NULL), ISTRA_MISUSED);
    assert_int_equal(istra_report_write(NULL, NULL, out, NULL, NULL), ISTRA_MISUSED);
    istra_store_on_wait(NULL, NULL, NULL);
    assert_false(istra_store_check(NULL, NULL));
    assert_false(istra_store_add(out, NULL, NULL, NULL));
    assert_null(istra_store_read(NULL, 0, NULL));
    assert_false(folder_has(*state, "out"));
}

static void a_null_experiment_or_study_is_over_at_once(void **state)
{
    assert_null(istra_check(NULL));
    assert_null(istra_run(NULL, NULL));
    assert_null(istra_experiment_new(NULL, NULL, NULL, NULL));
    istra_experiment_free(NULL);
    assert_false(istra_experiment_iterate(NULL));
    assert_near(istra_experiment_progress(NULL), 0, 0);
    assert_null(istra_experiment_result(NULL, NULL));
    assert_int_equal(istra_experiment_trace(NULL, NULL, NULL), ISTRA_MISUSED);
    IstraStudy *study = *state;
    assert_int_equal(istra_compare_new(NULL, NULL, NULL, NULL, &study, NULL), ISTRA_MISUSED);
    assert_null(study);
    assert_int_equal(istra_sweep_new(NULL, NULL, NULL, NULL, NULL, NULL), ISTRA_MISUSED);
    assert_int_equal(istra_capacity_new(NULL, NULL, NULL, NULL, NULL), ISTRA_MISUSED);
    assert_int_equal(istra_optimize_new(NULL, NULL, NULL, NULL, NULL), ISTRA_MISUSED);
    assert_int_equal(istra_planning_new(NULL, NULL, NULL, NULL, NULL), ISTRA_MISUSED);
    assert_int_equal(istra_validate_new(NULL, NULL, NULL, NULL, NULL), ISTRA_MISUSED);
    assert_int_equal(istra_model_to_calibrate(NULL, NULL, NULL, NULL, NULL), ISTRA_MISUSED);
    istra_study_free(NULL);
    assert_false(istra_study_iterate(NULL));
    assert_near(istra_study_progress(NULL), 0, 0);
    assert_int_equal(istra_study_step_count(NULL), 0);
    assert_null(istra_study_step(NULL, 0).change);
    assert_null(istra_study_result(NULL, NULL));
}

static void a_null_replication_has_no_state(void **state)
{
    (void)state;
    assert_null(istra_replication_new(NULL, 1, 0, NULL));
    istra_replication_free(NULL);
    assert_true(isnan(istra_replication_time(NULL)));
    assert_true(isnan(istra_replication_next_time(NULL)));
    assert_true(isnan(istra_replication_end_time(NULL)));
    assert_false(istra_replication_advance(NULL, 1));
    assert_false(istra_replication_step(NULL));
    assert_null(istra_replication_event(NULL));
    assert_true(isnan(istra_replication_element(NULL, NULL)));
    assert_true(isnan(istra_replication_room(NULL, NULL)));
    assert_true(isnan(istra_replication_queue(NULL, NULL)));
    assert_null(istra_replication_decision(NULL, NULL));
    assert_false(istra_replication_inject_job(NULL, 0, NULL, NULL));
    assert_false(istra_replication_inject_outage(NULL, 0, NULL, 1, false));
    assert_false(istra_replication_inject_decision(NULL, 0, NULL, NULL));
    assert_null(istra_replication_finish(NULL));
}

static void calls_succeed_and_fail_without_messages(void **state)
{
    small_model_queue(*state);
    assert_null(istra_model_load(folder_path(*state, "absent"), NULL, NULL, NULL));
    IstraModel *model = istra_model_load(folder_path(*state, "queue"), NULL, NULL, NULL);
    assert_null(istra_model_with(model, (const char *[]){"absent=1", NULL}, NULL));
    IstraResult *result = istra_run(model, NULL);
    assert_true(istra_store_add(folder_path(*state, "out"), result, NULL, NULL));
    assert_int_equal(istra_result_trace(result, 0, folder_path(*state, "trace.csv"), NULL, NULL), ISTRA_OK);
    assert_int_equal(istra_result_trace(result, 0, NULL, NULL, NULL), ISTRA_MISUSED);
    assert_int_equal(istra_result_write_model(result, 1, folder_path(*state, "copy"), NULL), ISTRA_MISUSED);
    IstraWorkers *workers = istra_workers_new(1);
    IstraStudy *study;
    assert_int_equal(istra_optimize_new(model, workers, NULL, &study, NULL), ISTRA_FAILED);
    assert_int_equal(istra_capacity_new(model, workers, NULL, &study, NULL), ISTRA_MISUSED);
    assert_int_equal(istra_sweep_new(model, workers, NULL, NULL, &study, NULL), ISTRA_MISUSED);
    IstraReplication *replication = istra_replication_new(model, 1, 0, NULL);
    assert_true(isnan(istra_replication_queue(replication, NULL)));
    assert_false(istra_replication_inject_job(replication, 0, "serve", NULL));
    assert_false(istra_replication_inject_job(replication, 0, "serve",
                                              &(IstraJob){.flow = "jobs", .attribute_count = 1}));
    assert_true(istra_replication_step(replication));
    istra_replication_free(replication);
    istra_workers_free(workers);
    istra_result_free(result);
    istra_model_free(model);
}

static void a_message_names_the_null_argument(void **state)
{
    small_model_queue(*state);
    IstraModel *model = small_model_load(*state, "queue", NULL);
    g_autoptr(IstraMessages) messages = istra_messages_new();
    IstraReplication *replication = istra_replication_new(model, 1, 0, messages);
    assert_null(istra_experiment_new(model, NULL, NULL, messages));
    assert_string_equal(istra_message_text(messages, 0), "istra_experiment_new: `workers` is NULL");
    /* The replication goes on using the list after it has been cleared. */
    istra_messages_clear(messages);
    assert_true(isnan(istra_replication_queue(replication, "absent")));
    assert_contains(istra_message_text(messages, 0), "no operation");
    istra_replication_free(replication);
    istra_model_free(model);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        folder_test(a_null_model_or_workers_gives_the_failure_value),
        folder_test(a_null_table_or_column_has_no_description),
        folder_test(null_tables_and_sheets_are_empty),
        folder_test(a_null_result_is_empty),
        folder_test(a_null_experiment_or_study_is_over_at_once),
        folder_test(a_null_replication_has_no_state),
        folder_test(calls_succeed_and_fail_without_messages),
        folder_test(a_message_names_the_null_argument),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
