/* `istra plan` on random models. */
#include "tests/support/answer.h"
#include "tests/support/random_model.h"

/* The plan can be read back, passes the self-check, and does not depend on the number of threads. */
static void check_plan(Arena *arena, uint32_t seed)
{
    const Tables tables = random_model(arena, 3 * seed + seed % 3);
    g_autoptr(Simulation) alone = simulation_finish(simulation_begin(tables));
    if (alone->outcome.verdict == VERDICT_FAILED)
        return;
    g_autofree char *files = tables_text(tables);
    g_autoptr(GRegex) heading = g_regex_new("^== (.*)\\.csv$", G_REGEX_MULTILINE, 0, NULL);
    g_autofree char *text = g_regex_replace(heading, files, -1, 0, "[\\1]", 0, NULL);
    Folder *folder = folder_new();
    answer_model(folder, "model", text);
    const char *command = "plan model --at '*' --budget 300 --replications 2 --self-check --format csv";
    const Finished one = folder_run(folder, "%s --threads 1", command);
    const Finished three = folder_run(folder, "%s --threads 3", command);
    if (one.status != 0 && one.status != 3 && one.status != 4)
        simulation_fail(alone, one.err);
    assert_contains(one.out, "train,operation,call");
    assert_string_equal(one.out, three.out);
    folder_free(folder);
}

static void any_model_can_be_planned(void **state)
{
    (void)state;
    for_each_seed(10, check_plan);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(any_model_can_be_planned)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
