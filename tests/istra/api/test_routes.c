/* Routes and their times, worked out by hand, and the report as text. */
#include "tests/support/small_models.h"
#include "tests/support/test.h"

static IstraModel *load_station(Folder *folder)
{
    folder_write(folder, "station/layout.csv",
                 "piece,kind,length,right,speed\nWest,boundary,,w,\nw,switch,0,main; siding,\n"
                 "main,track,2000,e,120\nsiding,track,1000,e,6\ne,switch,0,East,\nEast,boundary,,,\n");
    folder_write(folder, "station/arrivals.csv", "flow,operation,at,from\nfirst,pass,0,West\n");
    folder_write(folder, "station/operations.csv", "operation,move\npass,East\n");
    return small_model_load(folder, "station", NULL);
}

static void routes_come_fastest_first_with_their_times(void **state)
{
    IstraModel *model = load_station(*state);
    IstraRoutes *routes = istra_routes_find(model, "west", "East", NULL, NULL);
    assert_int_equal(istra_routes_count(routes), 2);
    const IstraRoute fast = istra_route(routes, 0), slow = istra_route(routes, 1);
    assert_int_equal(fast.piece_count, 5);
    assert_string_equal(fast.pieces[0], "West");
    assert_string_equal(fast.pieces[2], "main");
    assert_near(fast.distance, 2000, 1e-9);
    assert_near(fast.time, 1, 1e-9);
    assert_near(slow.time, 10, 1e-9);
    assert_null(istra_route(routes, 2).pieces);
    istra_routes_free(routes);

    /* At 6 km/h the shorter way is the faster, and a train of 200 m must leave in full. */
    IstraRoutePlan plan = istra_default_route_plan();
    plan.most = 1, plan.speed = 6, plan.length = 200;
    routes = istra_routes_find(model, "West", "East", &plan, NULL);
    assert_int_equal(istra_routes_count(routes), 1);
    assert_string_equal(istra_route(routes, 0).pieces[2], "siding");
    assert_near(istra_route(routes, 0).time, 12, 1e-9);
    istra_routes_free(routes);
    istra_model_free(model);
}

static void there_may_be_no_route_or_no_such_piece(void **state)
{
    IstraModel *model = load_station(*state);
    IstraMessages *messages = istra_messages_new();
    IstraRoutes *routes = istra_routes_find(model, "main", "siding", NULL, messages);
    assert_non_null(routes);
    assert_int_equal(istra_routes_count(routes), 0);
    istra_routes_free(routes);
    assert_null(istra_routes_find(model, "West", "sidng", NULL, messages));
    assert_string_equal(istra_message_text(messages, 0), "no piece \"sidng\" (did you mean \"siding\"?)");
    assert_null(istra_routes_find(model, "West", "East", &(IstraRoutePlan){.speed = -1}, messages));
    istra_routes_free(
        istra_routes_find(model, "West", "siding", &(IstraRoutePlan){.length = 1200}, messages));
    assert_contains(istra_message_text(messages, 2), "1200 m cannot stop on \"siding\", which has 1000 m");
    istra_messages_free(messages);
    istra_model_free(model);
}

static void the_report_in_memory_is_the_one_in_the_file(void **state)
{
    IstraModel *model = load_station(*state);
    IstraResult *result = istra_run(model, NULL);
    assert_int_equal(istra_report_write(result, NULL, folder_path(*state, "r.html"), NULL, NULL), ISTRA_OK);
    char *text = istra_report_text(result, NULL, NULL, NULL);
    assert_string_equal(text, folder_read(*state, "r.html"));
    istra_free(text);
    istra_result_free(result);
    istra_model_free(model);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        folder_test(routes_come_fastest_first_with_their_times),
        folder_test(there_may_be_no_route_or_no_such_piece),
        folder_test(the_report_in_memory_is_the_one_in_the_file),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
