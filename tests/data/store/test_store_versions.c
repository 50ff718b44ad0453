/* Stores as released versions wrote them. */
#include "istra/include/istra.h"
#include "tests/support/folder.h"
#include "tests/support/test.h"

#include <glib.h>
#include <sqlite3.h>

static void restore(Folder *folder, const char *dump)
{
    g_autofree char *sql = NULL;
    assert_true(g_file_get_contents(folder_repository_path(folder, dump), &sql, NULL, NULL));
    sqlite3 *database;
    assert_int_equal(sqlite3_open(folder_path(folder, "results.sqlite"), &database), SQLITE_OK);
    assert_int_equal(sqlite3_exec(database, sql, NULL, NULL, NULL), SQLITE_OK);
    sqlite3_close(database);
}

/* Two trains come together, for 10 minutes each. With one crew the second waits 10; with two, neither. */
static void test_version_1_is_read_reported_and_added_to(void **state)
{
    restore(*state, "tests/data/store/store_version_1.sql");
    assert_int_equal(folder_run(*state, "report --experiment 1 --out .").status,
                     0); /* before it is migrated */
    assert_int_equal(folder_run(*state, "new starter").status, 0);
    assert_int_equal(folder_run(*state, "run starter --out .").status, 0);
    assert_int_equal(folder_run(*state, "report --experiment 1 --out .").status, 0);
    IstraMessages *messages = istra_messages_new();
    IstraResult *result = istra_store_read(folder_path(*state, ""), 1, messages);
    assert_non_null(result);
    assert_string_equal(istra_result_kind(result), "compare");
    assert_near(istra_result_find(result, 0, "crew.delay").mean, 10, 1e-9);
    assert_near(istra_result_find(result, 1, "crew.delay").mean, 0, 0);
    assert_near(istra_result_parameter(result, 1, 0).value, 2, 0);
    assert_null(istra_result_choice(result, 1, 0));
    assert_true(isnan(istra_result_spread(result, 0, 0).sd));
    istra_result_free(result);
    result = istra_store_read(folder_path(*state, ""), 2, messages);
    assert_true(istra_result_spread(result, 0, 0).sd > 0);
    istra_result_free(result);
    istra_messages_free(messages);
}

/* Two trains come together. With the one crew the second waits for 5 to 15 minutes; with the two locomotives
 * it does not wait. Format 2 added the spread of a figure, and parameters whose value is a name. */
static void test_version_2_is_read_reported_and_added_to(void **state)
{
    restore(*state, "tests/data/store/store_version_2.sql");
    assert_int_equal(folder_run(*state, "report --experiment 1 --out .").status, 0);
    assert_int_equal(folder_run(*state, "new starter").status, 0);
    assert_int_equal(folder_run(*state, "run starter --remedies 0 --out .").status, 0);
    IstraResult *result = istra_store_read(folder_path(*state, ""), 1, NULL);
    assert_string_equal(istra_result_kind(result), "compare");
    assert_string_equal(istra_result_choice(result, 0, 0), "crew");
    assert_string_equal(istra_result_choice(result, 1, 0), "loco");
    assert_near(istra_result_find(result, 0, "crew.delay").mean, 10, 5);
    assert_near(istra_result_find(result, 1, "delay").mean, 0, 0);
    const IstraSpread spread = istra_result_spread(result, 0, 0);
    assert_true(spread.sd > 0);
    /* These hold for any two values. */
    assert_near(istra_result_figure(result, 0, 0).mean, (spread.lowest + spread.highest) / 2, 1e-12);
    assert_near(spread.sd, (spread.highest - spread.lowest) / sqrt(2), 1e-12);
    istra_result_free(result);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        folder_test(test_version_1_is_read_reported_and_added_to),
        folder_test(test_version_2_is_read_reported_and_added_to),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
