#include "tests/support/small_models.h"
#include "tests/support/test.h"

#include <glib.h>
#include <jansson.h>

static Finished expect(Folder *folder, int status, const char *arguments)
{
    const Finished finished = folder_run(folder, "%s", arguments);
    if (finished.status != status)
        fail_msg("`%s` exits with %d, not %d: %s", arguments, finished.status, status, finished.err);
    return finished;
}

/* Runs a shell script in the folder, with the program as `istra`. Its standard error goes to `errors`. */
static int shell(Folder *folder, const char *script)
{
    const char *program = g_getenv("ISTRA");
    g_autofree char *whole =
        g_strconcat("exec 2>errors >output; ln -sf \"$0\" istra; PATH=.:$PATH; ", script, NULL);
    const char *words[] = {"/bin/sh", "-c", whole,
                           folder_repository_path(folder, program ? program : "build/istra"), NULL};
    int status;
    assert_true(g_spawn_sync(folder_path(folder, ""), (char **)words, NULL, G_SPAWN_DEFAULT, NULL, NULL, NULL,
                             NULL, &status, NULL));
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

static IstraResult *last_stored(Folder *folder)
{
    IstraMessages *messages = istra_messages_new();
    IstraResult *result = istra_store_read(folder_path(folder, "istra-out"), 0, messages);
    istra_messages_free(messages);
    assert_non_null(result);
    return result;
}

static void test_a_newcomer_is_led_to_the_root_cause(void **state)
{
    assert_contains(expect(*state, 0, "new station").out, "istra run station");
    assert_contains(expect(*state, 1, "new station").err, "station");
    const Finished check = expect(*state, 0, "check station");
    assert_string_equal(check.err, "");
    assert_true(g_regex_match_simple("shunter .* 80%", check.out, 0, 0)); /* 36 minutes in every 45 */
    assert_false(folder_has(*state, "istra-out"));
    const Finished run = expect(*state, 0, "run station");
    assert_string_equal(run.err, "");
    assert_true(g_regex_match_simple("Root cause.*\nshunter ", run.out, 0, 0));
    assert_contains(run.out, "because those that occupy \"track\" wait for \"shunter\".");
}

static void test_wrong_command_lines_exit_with_2(void **state)
{
    small_model_queue(*state);
    static const char *const CASES[][2] = {
        {"", "Usage"},
        {"rnu queue", "no command"},
        {"run", "MODEL"},
        {"run queue queue", "too many"},
        {"run queue --fromat csv", "--fromat"},
        {"run queue --format xml", "xml"},
        {"run queue --threads 0", "--threads"},
        {"run queue --replications 2.5", "--replications"},
        {"run queue --set gap", "NAME=VALUE"},
        {"run queue --set gpa=3", "gap"},
        {"run queue --precision delay", "5%"},
        {"run queue --precision serv.wait_mean=5%", "serve"},
        {"run queue --encoding klingon", "klingon"},
        {"run queue --pace fast", "--pace"},
        {"new x --example nothing", "starter"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++)
        assert_contains(expect(*state, 2, CASES[i][0]).err, CASES[i][1]);
    assert_false(folder_has(*state, "istra-out"));
    assert_contains(expect(*state, 0, "run --help").out, "--precision");
    assert_contains(expect(*state, 0, "--version").out, ISTRA_BUILD_VERSION);
}

static void test_a_wrong_model_stores_nothing(void **state)
{
    small_model_queue(*state);
    folder_write(*state, "queue/operations.csv", "operation,duration,use\nserve,5,sever\n");
    const Finished wrong = expect(*state, 1, "run queue --seed 2");
    assert_true(g_str_has_prefix(wrong.err, "operations.csv:2: use: "));
    assert_string_equal(wrong.out, "");
    folder_write(*state, "queue/operations.csv",
                 "operation,duration,use\nserve,1 / floor(now < 100),server\n");
    assert_contains(expect(*state, 1, "run queue --trace trace.csv").err, "replication 1");
    assert_contains(folder_read(*state, "trace.csv"), "jobs,,serve,");
    assert_false(folder_has(*state, "istra-out"));
}

static void test_output_is_the_same_for_any_threads_and_is_stored(void **state)
{
    expect(*state, 0, "new station");
    static const char *const FORMATS[] = {"table", "json", "csv"};
    Finished one;
    for (size_t i = 0; i < G_N_ELEMENTS(FORMATS); i++) {
        const char *format = "run station --set horizon=2d --precision delay=10%% --format %s --threads %d";
        one = folder_run(*state, format, FORMATS[i], 1);
        assert_int_equal(one.status, 0);
        assert_string_equal(folder_run(*state, format, FORMATS[i], 5).out, one.out);
    }
    IstraResult *stored = last_stored(*state);
    g_autofree char *figures = istra_result_csv(stored, 0);
    assert_int_equal(istra_result_id(stored), 6);
    assert_true(g_str_has_prefix(figures, "scope,name,detail,metric,mean,half_width,replications\nmodel,"));
    assert_string_equal(figures, one.out);
    istra_result_free(stored);
}

static void test_json_tells_what_was_run(void **state)
{
    small_model_queue(*state);
    json_t *json =
        json_loads(expect(*state, 0, "run queue --format json --seed 9 --set work=2.5").out, 0, NULL);
    int seed, replications;
    double work;
    const char *root;
    assert_int_equal(json_unpack(json, "{si si s{sf} s[{ss}]}", "seed", &seed, "replications", &replications,
                                 "parameters", "work", &work, "root_causes", "element", &root),
                     0);
    assert_true(seed == 9 && replications == 5 && work == 2.5);
    assert_string_equal(root, "server");
    json_decref(json);
}

static void write_two_trains(Folder *folder)
{
    folder_write(folder, "two/elements.csv", "element,count\n=crew,2\nпуть,\n");
    folder_write(folder, "two/arrivals.csv",
                 "flow,operation,at,label\n貨物列車,осмотр,1,+7\nпоезда,осмотр,2.5,\n");
    folder_write(folder, "two/operations.csv", "operation,duration,use\nосмотр,90s + 3,[=crew]; путь\n");
}

/* The train runs on from P, and has locked `c` by then. A setup of 12 minutes is taken to be a slip. */
static void test_the_trace_has_every_block_of_a_move(void **state)
{
    folder_write(*state, "line/layout.csv",
                 "piece,kind,length,right,signal\nW,boundary,,a,\na,link,1000,b,right\nb,link,1000,P,\n"
                 "P,track,500,c,right\nc,link,1000,d,right\nd,link,1000,E,\nE,boundary,,,\n");
    folder_write(*state, "line/operations.csv", "operation,move,next\nin,P,out\nout,E,\n");
    folder_write(*state, "line/arrivals.csv", "flow,operation,at,from\nt,in,1:00,W\n");
    folder_write(*state, "line/settings.csv", "setting,value\nspeed,60\nbraking,0.5\nroute_setup,12s\n");
    expect(*state, 0, "run line --trace trace.csv");
    assert_contains(folder_read(*state, "trace.csv"), "in,60,60,62.5,\"a; b; P\",");
    assert_contains(folder_read(*state, "trace.csv"), "out,62.5,62.5,64.5,\"c; d\",");
    assert_contains(expect(*state, 0, "check line --set route_setup=12").err, "12 means 12min");
}

static void test_trace_by_hand(void **state)
{
    write_two_trains(*state);
    assert_contains(expect(*state, 0, "run two --format csv --out o --trace o/trace.csv").out,
                    "element,'=crew,");
    assert_string_equal(folder_read(*state, "o/trace.csv"),
                        "flow,label,operation,ready,start,end,elements,job,planned,ready_clock,start_clock,"
                        "end_clock,waited_for,in_the_way\n"
                        "貨物列車,'+7,осмотр,1,1,5.5,\"путь; =crew#1\",'+7,1,0:01:00,0:01:00,0:05:30,,\n"
                        "поезда,,осмотр,2.5,5.5,10,\"путь; =crew#1\",поезда "
                        "1,2.5,0:02:30,0:05:30,0:10:00,путь,'+7\n");
}

static void test_columns_line_up_in_any_script(void **state)
{
    write_two_trains(*state);
    const char *screen = expect(*state, 0, "run two").out;
    assert_contains(screen, "\nFlow       in the model   arrived");
    assert_contains(screen, "\nпоезда         0.005208         1");
    assert_contains(screen, "\n貨物列車       0.003125         1");
}

static void test_pace_prints_events_then_figures(void **state)
{
    write_two_trains(*state);
    const char *out = expect(*state, 0, "run two --pace 6000").out;
    assert_contains(out, "day 0 00:02:30  поезда #2 waits at \"осмотр\" for путь\n");
    assert_contains(out, "day 0 00:05:30  貨物列車 +7 ends \"осмотр\"\n");
    assert_contains(out, "Total delay 3 min");
}

static void test_an_overload_is_marked(void **state)
{
    small_model_queue(*state);
    const Finished run = expect(*state, 0, "run queue --set work=20");
    assert_contains(run.err, "warning: ");
    assert_true(g_regex_match_simple("\nserve .*[0-9]\\*", run.out, 0, 0));
    assert_contains(run.out, "depends on the horizon");
    assert_null(strchr(expect(*state, 0, "run queue").out, '*'));
}

static void test_a_deadlock_comes_with_the_command_that_repeats_it(void **state)
{
    small_model_jam(*state);
    const Finished first = expect(*state, 3, "run jam --seed 4 --set 'horizon=2 * 1h'");
    assert_contains(first.out, "DEADLOCK");
    const char *command = strstr(first.err, "  istra run "),
               *sequel = strstr(first.err, "That is replication");
    assert_true(command && sequel);
    g_autofree char *arguments = g_strndup(command + 8, strcspn(command + 8, "\n"));
    const Finished again = expect(*state, 3, arguments);
    assert_memory_equal(again.err, first.err, (size_t)(strchr(sequel, ';') - first.err));
    assert_contains(again.err, "1 of 1 deadlocked");
    assert_contains(folder_read(*state, "trace.csv"), "down in");
    IstraResult *stored = last_stored(*state);
    assert_int_equal(istra_result_status(stored), ISTRA_DEADLOCKED);
    istra_result_free(stored);
}

#define ENDLESS "--set horizon=1e9 --set gap=0.1 --set work=0.05"

/* A worker thread, known by its blocked signals, shows that replications are under way. */
#define INTERRUPTED(options)                                                                                 \
    "istra run queue --threads 2 " options " & for try in $(seq 600); do "                                   \
    "grep -qs '^SigBlk:.*fff' /proc/$!/task/*/status || [ -s errors ] && break; sleep 0.1; done; "           \
    "sleep 0.5; kill -INT $!; wait $!"

static void test_ctrl_c_stores_the_finished_replications(void **state)
{
    small_model_queue(*state);
    assert_int_equal(shell(*state, INTERRUPTED(ENDLESS)), 130);
    assert_contains(folder_read(*state, "errors"), "Nothing was stored");
    assert_int_equal(shell(*state, INTERRUPTED("--replications 1000000 --format csv")), 130);
    IstraResult *stored = last_stored(*state);
    assert_int_equal(istra_result_status(stored), ISTRA_INTERRUPTED);
    const int finished = istra_result_design(stored, 0).replications;
    assert_string_equal(folder_run(*state, "run queue --replications %d --format csv", finished).out,
                        folder_read(*state, "output"));
    istra_result_free(stored);
}

static void test_write_errors_are_errors(void **state)
{
    small_model_queue(*state);
    assert_int_equal(shell(*state, "istra run queue >/dev/full"), 1);
    assert_contains(folder_read(*state, "errors"), "standard output");
    istra_result_free(last_stored(*state));
    assert_contains(expect(*state, 1, "run queue --trace /dev/full").err, "No space left");
    assert_contains(expect(*state, 1, "run queue --trace ./queue/elements.csv").err, "table of the model");
    assert_string_equal(folder_read(*state, "queue/elements.csv"), "element\nserver\n");
    /* These would never end if they began to simulate. */
    assert_contains(expect(*state, 1, "run queue " ENDLESS " --trace none/t.csv").err, "none/t.csv");
    folder_write(*state, "other/results.sqlite", "not a database");
    assert_contains(expect(*state, 1, "run queue " ENDLESS " --out other").err, "left untouched");
}

static void test_running_out_of_memory_is_a_message(void **state)
{
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
    skip(); /* sanitizers reserve terabytes of address space */
#endif
    small_model_queue(*state);
    assert_int_equal(
        shell(*state, "ulimit -v 200000; istra run queue --threads 2 --set gap=0.0005 --set work=1e6"), 1);
    assert_contains(folder_read(*state, "errors"), "out of memory");
    assert_int_equal(shell(*state, "ulimit -v 2000000; istra run queue --threads 500 --replications 2000"),
                     0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        folder_test(test_a_newcomer_is_led_to_the_root_cause),
        folder_test(test_wrong_command_lines_exit_with_2),
        folder_test(test_a_wrong_model_stores_nothing),
        folder_test(test_output_is_the_same_for_any_threads_and_is_stored),
        folder_test(test_json_tells_what_was_run),
        folder_test(test_the_trace_has_every_block_of_a_move),
        folder_test(test_trace_by_hand),
        folder_test(test_columns_line_up_in_any_script),
        folder_test(test_pace_prints_events_then_figures),
        folder_test(test_an_overload_is_marked),
        folder_test(test_a_deadlock_comes_with_the_command_that_repeats_it),
        folder_test(test_ctrl_c_stores_the_finished_replications),
        folder_test(test_write_errors_are_errors),
        folder_test(test_running_out_of_memory_is_a_message),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
