#include <glib.h>

#include "elements/track/block.h"
#include "elements/track/running.h"
#include "tests/support/test.h"

enum { MOST_PIECES = 400 };

/* Piece 0 is the origin, and the route is all the others in order. */
typedef struct {
    int count;
    Piece pieces[MOST_PIECES];
    double cleared[MOST_PIECES];
} Line;

static void extend(Line *line, PieceKind kind, double metres, double metres_a_second)
{
    line->pieces[line->count++] = (Piece){.kind = kind, .length = metres, .speed = 3.6 * metres_a_second};
}

static Running run(Line *line, Train train)
{
    int order[MOST_PIECES];
    for (int i = 1; i < line->count; i++)
        order[i - 1] = i;
    const Layout layout = {.count = line->count, .pieces = line->pieces};
    Route route = {.count = line->count - 1, .pieces = order};
    RouteStep steps[MOST_PIECES];
    route_describe(&layout, 0, &route, train.top_speed, steps);
    return running_over(&layout, 0, &route, train, line->cleared);
}

static void at_line_speed(G_GNUC_UNUSED void **state)
{
    Line line = {0};
    extend(&line, PIECE_TRACK, 900, 4);
    extend(&line, PIECE_SWITCH, 100, 5);
    extend(&line, PIECE_LINK, 600, 20);
    extend(&line, PIECE_BOUNDARY, 100, 10);
    Running running = run(&line, (Train){.length = 200});
    assert_near(running.distance, 1000, 0);
    /* Each limit holds until the tail has left its piece: 200 m at 4, 100 m at 5, 400 m at 20, 300 m at 10.
     */
    assert_near(running.seconds, 50 + 20 + 20 + 30, 1e-9);
    assert_near(line.cleared[0] * 120, 50, 1e-9);
    assert_near(line.cleared[1] * 120, 70, 1e-9);
    assert_near(line.cleared[2] * 120, 110, 1e-9);

    line.pieces[3].kind = PIECE_TRACK;
    running = run(&line, (Train){.length = 200, .top_speed = 36});
    assert_near(running.distance, 800, 0);
    assert_near(running.seconds, 50 + 20 + 50, 1e-9);
    assert_near(line.cleared[1] * 120, 50 + 20, 1e-9);
    assert_near(line.cleared[2], 1, 0);

    run(&line, (Train){0});
    assert_near(line.cleared[0], 1, 0);
}

static void from_rest_to_rest(G_GNUC_UNUSED void **state)
{
    Line line = {0};
    extend(&line, PIECE_TRACK, 500, 20);
    extend(&line, PIECE_TRACK, 1000, 20);
    /* 400 m in 40 s up to speed, 200 m in 20 s to stop, and 400 m in 20 s between; 100 m take 20 s. */
    assert_near(run(&line, (Train){100, 0.5, 1, 0, false}).seconds, 80, 1e-9);
    assert_near(line.cleared[0], 0.25, 1e-12);
    assert_near(run(&line, (Train){100, 0.5, 0, 0, false}).seconds, 40 + 30, 1e-9);
    assert_near(run(&line, (Train){100, 0, 1, 0, false}).seconds, 40 + 20, 1e-9);
    assert_near(run(&line, (Train){100, 0.5, 1, 36, false}).seconds, 20 + 85 + 10, 1e-9);
    /* Too short to reach the limit: 100 m up to 10 m/s, and 50 m down. */
    line.pieces[1].length = 150;
    assert_near(run(&line, (Train){0, 0.5, 1, 0, false}).seconds, 30, 1e-9);
    assert_near(line.cleared[0], 1, 0);
    line.pieces[1].length = 0;
    assert_near(run(&line, (Train){100, 0.5, 1, 0, false}).seconds, 0, 0);
    assert_near(line.cleared[0], 1, 0);
}

static void a_limit_holds_until_the_tail_has_passed(G_GNUC_UNUSED void **state)
{
    Line line = {0};
    extend(&line, PIECE_BOUNDARY, 0, 20);
    extend(&line, PIECE_LINK, 550, 20);
    extend(&line, PIECE_SWITCH, 50, 10);
    extend(&line, PIECE_LINK, 750, 20);
    extend(&line, PIECE_BOUNDARY, 0, 20);
    /* 400 m at 20, 150 m braking, 250 m at 10, 150 m speeding up, 600 m at 20. */
    Running running = run(&line, (Train){200, 1, 1, 0, false});
    assert_near(running.distance, 1550, 0);
    assert_near(running.seconds, 20 + 10 + 25 + 10 + 30, 1e-9);
    const double cleared_at[] = {10, 50, 55, 95};
    for (int i = 0; i < 4; i++)
        assert_near(line.cleared[i] * 95, cleared_at[i], 1e-9);
}

static void pieces_with_no_speed_of_their_own(G_GNUC_UNUSED void **state)
{
    Line line = {0};
    extend(&line, PIECE_BOUNDARY, 0, INFINITY);
    extend(&line, PIECE_LINK, 900, 30);
    extend(&line, PIECE_SWITCH, 0, INFINITY);
    extend(&line, PIECE_LINK, 900, 30);
    extend(&line, PIECE_BOUNDARY, 0, INFINITY);
    /* Neither the boundaries nor the switch slow the train down. */
    assert_near(run(&line, (Train){.length = 300}).seconds, 70, 1e-9);
    assert_near(run(&line, (Train){300, 1, 1, 0, false}).seconds, 70, 1e-9);
    /* A switch with a length is run at 25 km/h, or at the train's top speed if it has one. */
    line.pieces[2].length = 250;
    assert_near(run(&line, (Train){.length = 300}).seconds, 60 + (250 + 300) * 3.6 / 25, 1e-9);
    assert_near(run(&line, (Train){.length = 300, .top_speed = 180}).seconds, 70 + 250.0 / 30, 1e-9);
}

/* The same physics in steps of a quarter of a metre. Lengths must be whole. */
static double seconds_by_steps(const Line *line, Train train, double distance)
{
    const double step = 0.25;
    int steps = (int)(distance / step);
    double *speeds = g_new0(double, (size_t)steps + 1), far = 0, seconds = 0;
    for (int i = 1; i < steps; i++)
        speeds[i] = INFINITY;
    for (int place = 0; place < line->count; place++) {
        double near = far;
        far += place ? line->pieces[place].length : 0;
        for (int i = (int)(near / step); i <= steps && i * step <= far + train.length; i++)
            speeds[i] = fmin(speeds[i], line->pieces[place].speed / 3.6);
    }
    for (int i = steps - 1; i >= 0; i--)
        speeds[i] = fmin(speeds[i], sqrt(speeds[i + 1] * speeds[i + 1] + 2 * train.braking * step));
    for (int i = 1; i <= steps; i++) {
        speeds[i] = fmin(speeds[i], sqrt(speeds[i - 1] * speeds[i - 1] + 2 * train.acceleration * step));
        seconds += 2 * step / (speeds[i - 1] + speeds[i]);
    }
    g_free(speeds);
    return seconds;
}

static void random_lines_agree_with_small_steps(G_GNUC_UNUSED void **state)
{
    GRand *random = g_rand_new_with_seed(1);
    for (int round = 0; round < 200; round++) {
        Line line = {0};
        for (int n = round ? g_rand_int_range(random, 1, 12) : MOST_PIECES - 1; n; n--)
            extend(&line, PIECE_LINK, 40 * g_rand_int_range(random, 0, 6), g_rand_int_range(random, 3, 25));
        extend(&line, PIECE_TRACK, 100, 15);
        Train train = {20 * g_rand_int_range(random, 0, 15), g_rand_double_range(random, 0.1, 1),
                       g_rand_double_range(random, 0.1, 1), 0, false};
        Running running = run(&line, train);
        assert_near(running.seconds, seconds_by_steps(&line, train, running.distance),
                    1e-4 * running.seconds);
        for (int i = 0; i < line.count - 1; i++)
            assert_true(line.cleared[i] <= 1 && line.cleared[i] >= (i ? line.cleared[i - 1] : 0));
    }
    g_rand_free(random);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(at_line_speed),
        cmocka_unit_test(from_rest_to_rest),
        cmocka_unit_test(a_limit_holds_until_the_tail_has_passed),
        cmocka_unit_test(pieces_with_no_speed_of_their_own),
        cmocka_unit_test(random_lines_agree_with_small_steps),
    };
    return cmocka_run_group_tests_name("running", tests, NULL, NULL);
}
