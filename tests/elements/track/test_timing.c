#include <glib.h>

#include "elements/track/block.h"
#include "elements/track/timing.h"
#include "tests/support/test.h"

enum { PIECES = 4 };

/* A track, a slow switch with a signal, a link and a boundary follow each other from left to right. */
static Layout line_of(Piece *pieces, int *numbers)
{
    static const PieceKind KINDS[] = {PIECE_TRACK, PIECE_SWITCH, PIECE_LINK, PIECE_BOUNDARY};
    static const double METRES[] = {800, 50, 950, 0}, SPEEDS[] = {72, 36, 72, 72};
    for (int i = 0; i < PIECES; i++) {
        numbers[i] = i;
        pieces[i] = (Piece){.key = "",
                            .kind = KINDS[i],
                            .neighbour_count = {i > 0, i + 1 < PIECES},
                            .neighbours = {&numbers[MAX(i - 1, 0)], &numbers[MIN(i + 1, PIECES - 1)]},
                            .towards = SIDE_ANY,
                            .signal = {false, i == 1},
                            .built = true,
                            .length = METRES[i],
                            .speed = SPEEDS[i]};
    }
    return (Layout){.count = PIECES, .pieces = pieces, .signalled = true};
}

static const RouteQuery THROUGH = {0, PIECES - 1, SIDE_ANY, SIDE_ANY, 0, NULL, 0, 1, 0};

static void a_route_describes_itself(G_GNUC_UNUSED void **state)
{
    Piece pieces[PIECES];
    int numbers[PIECES];
    const Layout layout = line_of(pieces, numbers);
    Router *router = router_new(&layout);
    const Routes *asked = router_ask(router, &THROUGH);
    assert_true(asked->sole && asked->routes->signalled);
    assert_int_equal(asked->routes->block, 1);
    assert_near(asked->routes->slow_length, 50, 0);
    assert_int_equal(asked->routes->steps[2].member, -1);
    router_free(router);
}

/* There are more kinds of train than a route keeps. A train takes (50 + length) m at 10 m/s, and the other
 * 950 m at 20 m/s. */
static void each_train_gets_its_own_run(G_GNUC_UNUSED void **state)
{
    Piece pieces[PIECES];
    int numbers[PIECES];
    const Layout layout = line_of(pieces, numbers);
    Router *router = router_new(&layout);
    const Route *route = router_ask(router, &THROUGH)->routes;
    for (int round = 0; round < 2000; round++) {
        const Train train = {.length = 1 + round * 7 % 300};
        const Timing *timing = route_timing(router, &layout, 0, route, &train);
        assert_near(timing->running.seconds, (50 + train.length) / 10 + 47.5, 1e-9);
        assert_near(timing->cleared[0] * timing->running.seconds, train.length / 10, 1e-9);
        assert_ptr_equal(route_timing(router, &layout, 0, route, &train), timing);
    }
    router_free(router);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_route_describes_itself),
                                       cmocka_unit_test(each_train_gets_its_own_run)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
