/* The table of metrics, and the copy of it in the manual. With REFRESH set, this rewrites that copy. */
#include "control/figures/metric.h"
#include "istra/include/istra.h"
#include "tests/support/simulation.h"

static const char PAGE[] = "docs/figures.md";
static const char HEADINGS[] = "| metric | unit | given for | meaning | pooled over | grows with |\n";

static void append_subjects(GString *table, unsigned subjects)
{
#define KIND(constant, words) words,
    static const char *const WORDS[] = {SUBJECT_KINDS(KIND)};
#undef KIND
    for (size_t bit = 0; bit < G_N_ELEMENTS(WORDS); bit++)
        if (subjects >> bit & 1)
            g_string_append_printf(table, "%s%s", WORDS[bit], subjects >> bit > 1 ? ", " : "");
}

static GString *markdown_table(void)
{
    static const char *const UNITS[] = {"number", "time", "money a day", "share", "amount"};
    static const char *const GROWTH[] = {"", "a queue ", "a level ", "either "};
    GString *table = g_string_append(g_string_new(HEADINGS), "|---|---|---|---|---|---|\n");
    for (Metric metric = 0; metric < METRIC_COUNT; metric++) {
        const MetricRow *row = metric_row(metric);
        g_string_append_printf(table, "| `%s` | %s | ", row->name, UNITS[row->quantity]);
        append_subjects(table, row->subjects);
        g_string_append_printf(table, " | %s | %s%s| %s|\n", row->help,
                               row->ratio_over ? row->ratio_over : "", row->ratio_over ? " " : "",
                               GROWTH[row->grows & (GROWS_WITH_QUEUE | GROWS_WITH_STOCK)]);
    }
    return table;
}

static void test_the_manual_shows_the_table(void **state)
{
    (void)state;
    g_autofree char *page = NULL;
    assert_true(g_file_get_contents(PAGE, &page, NULL, NULL));
    const char *from = strstr(page, HEADINGS), *to = from ? strstr(from, "\n\n") : NULL;
    assert_non_null(to);
    g_autoptr(GString) table = markdown_table();
    g_autofree char *wanted = g_strdup_printf("%.*s%s%s", (int)(from - page), page, table->str, to + 1);
    if (g_getenv("REFRESH"))
        assert_true(g_file_set_contents(PAGE, wanted, -1, NULL));
    else if (!g_str_equal(page, wanted))
        fail_msg("%s differs from metrics.def: run `make docs-refresh`", PAGE);
}

static void test_every_row_is_whole_and_public(void **state)
{
    (void)state;
    for (int i = 0; i < METRIC_COUNT; i++) {
        const IstraMetric metric = istra_metric(i);
        assert_ptr_equal(metric_named(metric.name), metric_row((Metric)i));
        assert_true(*metric.label && *metric.heading && g_str_has_suffix(metric.help, "."));
        assert_false(metric_row((Metric)i)->ratio_over && metric_row((Metric)i)->absent_is_zero);
    }
    assert_string_equal(istra_metric_named("wait_p95").heading, "95% within");
    assert_null(istra_metric(METRIC_COUNT).name);
    assert_null(istra_metric_named("wait").name);
    assert_null(istra_metric_named(NULL).name);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_the_manual_shows_the_table),
        cmocka_unit_test(test_every_row_is_whole_and_public),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
