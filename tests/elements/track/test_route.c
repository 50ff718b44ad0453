#include <glib.h>

#include "elements/track/route_walk.h"
#include "tests/support/sketch.h"
#include "tests/support/test.h"

enum { MOST_PIECES = 16 };

typedef struct {
    const Layout *layout;
    int count, pieces[MOST_PIECES];
    double time; /* in metres at 36 km/h */
    Side leaves, enters;
} Path;

static int place_of(const int *items, int count, int item)
{
    for (int i = 0; i < count; i++)
        if (items[i] == item)
            return i;
    return -1;
}

static bool passes_via(const Path *path, const RouteQuery *query)
{
    int passed = query->via_count && query->via[0] == query->origin;
    for (int i = 0; i < path->count && passed < query->via_count; i++)
        passed += path->pieces[i] == query->via[passed];
    return passed == query->via_count;
}

/* The rule of the format, read as plainly as can be. */
static void enumerate(const RouteQuery *query, Path path, int from, int to, GArray *found)
{
    const Piece *piece = &path.layout->pieces[to];
    if (!piece->built || to == query->origin || place_of(path.pieces, path.count, to) >= 0)
        return;
    path.enters =
        place_of(piece->neighbours[0], piece->neighbour_count[0], from) >= 0 ? SIDE_LEFT : SIDE_RIGHT;
    path.pieces[path.count++] = to;
    path.time +=
        piece->length * 36 / (query->top_speed > 0 ? fmin(piece->speed, query->top_speed) : piece->speed);
    if (piece->towards == path.enters)
        return;
    if (to == query->target && passes_via(&path, query) &&
        (query->enters == SIDE_ANY || query->enters == path.enters))
        g_array_append_val(found, path);
    if (to == query->target || piece->kind == PIECE_BOUNDARY)
        return;
    for (int n = 0; n < piece->neighbour_count[!path.enters]; n++)
        if (piece->kind != PIECE_CROSSING ||
            n == place_of(piece->neighbours[path.enters], piece->neighbour_count[path.enters], from))
            enumerate(query, path, to, piece->neighbours[!path.enters][n], found);
}

static int compare_paths(gconstpointer first, gconstpointer second)
{
    const Path *a = first, *b = second;
    int order = a->time != b->time ? (a->time < b->time ? -1 : 1) : a->count - b->count;
    for (int i = 0; !order && i < a->count; i++)
        order = strcmp(a->layout->pieces[a->pieces[i]].key, a->layout->pieces[b->pieces[i]].key);
    return order;
}

static void assert_first_of(Routes routes, const GArray *paths, int most)
{
    assert_int_equal(routes.count, MIN((int)paths->len, most));
    for (int i = 0; i < routes.count; i++) {
        const Path *path = &g_array_index(paths, Path, i);
        const Route *route = &routes.routes[i];
        assert_int_equal(route->count, path->count);
        assert_memory_equal(route->pieces, path->pieces, sizeof(int) * (size_t)path->count);
        assert_near(route->nanoseconds, path->time * 1e8, 0);
        assert_int_equal(route->leaves, path->leaves);
        assert_int_equal(route->enters, path->enters);
    }
}

static bool has_no_bit(const void *closed, int piece)
{
    return !(*(const guint32 *)closed >> piece & 1);
}

static void drop_closed(GArray *paths, guint32 closed)
{
    for (guint at = paths->len; at--;) {
        const Path *path = &g_array_index(paths, Path, at);
        bool open = true;
        for (int i = 0; i + 1 < path->count; i++)
            open = open && has_no_bit(&closed, path->pieces[i]);
        if (!open)
            g_array_remove_index(paths, at);
    }
}

static int assert_as_brute_force(Router *router, const Layout *layout, const RouteQuery *query,
                                 guint32 closed)
{
    GArray *found = g_array_new(FALSE, FALSE, sizeof(Path));
    const Piece *origin = &layout->pieces[query->origin];
    for (Side side = SIDE_LEFT; side <= SIDE_RIGHT && origin->built; side++)
        if ((query->leaves == SIDE_ANY || query->leaves == side) &&
            (origin->towards == SIDE_ANY || origin->towards == side))
            for (int n = 0; n < origin->neighbour_count[side]; n++)
                enumerate(query, (Path){.layout = layout, .leaves = side}, query->origin,
                          origin->neighbours[side][n], found);
    g_array_sort(found, compare_paths);
    Routes routes = router_find(router, query);
    assert_first_of(routes, found, query->most);
    assert_ptr_equal(router_find(router, query).routes, routes.routes);
    assert_true(!routes.sole || found->len == 1);
    assert_first_of(*router_ask_more(router, router_ask(router, query), 3, 0), found, 3);
    if (layout->route_variants)
        g_array_set_size(found, MIN(found->len, (guint)layout->route_variants));
    drop_closed(found, closed);
    assert_first_of(router_find_open(router, query, has_no_bit, &closed), found,
                    layout->route_variants ? 1 : query->most);
    g_array_free(found, TRUE);
    return routes.count;
}

static bool may_join(const Piece *piece, Side side, int other)
{
    return place_of(piece->neighbours[0], piece->neighbour_count[0], other) < 0 &&
           place_of(piece->neighbours[1], piece->neighbour_count[1], other) < 0 &&
           piece->neighbour_count[side] < (piece->kind == PIECE_CROSSING ? 2 : 3);
}

static Side random_side(GRand *random, int one_in)
{
    return g_rand_int_range(random, 0, one_in) ? SIDE_ANY : (Side)g_rand_int_range(random, 0, 2);
}

static Sketch random_layout(GRand *random)
{
    Sketch sketch = sketch_new(g_rand_int_range(random, 0, 4) ? 0 : g_rand_int_range(random, 1, 5));
    int count = g_rand_int_range(random, 3, MOST_PIECES), lengths = g_rand_int_range(random, 1, 6);
    for (int i = 0; i < count; i++) {
        int lot = g_rand_int_range(random, 0, 20);
        sketch_piece(&sketch,
                     lot < 1   ? PIECE_BOUNDARY
                     : lot < 5 ? PIECE_CROSSING
                               : PIECE_TRACK,
                     g_rand_int_range(random, 0, lengths));
        sketch.layout.pieces[i].built = g_rand_int_range(random, 0, 20) > 0;
        sketch.layout.pieces[i].speed = 9 << g_rand_int_range(random, 0, 3);
        sketch.layout.pieces[i].towards = random_side(random, 8);
    }
    Piece *pieces = sketch.layout.pieces;
    for (int tries = g_rand_int_range(random, count, 5 * count); tries; tries--) {
        int a = g_rand_int_range(random, 0, count), b = g_rand_int_range(random, 0, count);
        Side of_a = random_side(random, 1), of_b = random_side(random, 1);
        if (a != b && may_join(&pieces[a], of_a, b) && may_join(&pieces[b], of_b, a))
            sketch_join(&sketch, a, of_a, b, of_b);
    }
    return sketch;
}

static void random_layouts_agree_with_brute_force(G_GNUC_UNUSED void **state)
{
    GRand *random = g_rand_new_with_seed(1);
    int routes = 0;
    for (int round = 0; round < 4000; round++) {
        Sketch sketch = random_layout(random);
        Router *router = router_new(&sketch.layout);
        for (int i = 0; i < 40; i++) {
            int pieces[4];
            for (int n = 0; n < 4; n++)
                pieces[n] = g_rand_int_range(random, 0, sketch.layout.count);
            RouteQuery query = {pieces[0],
                                pieces[1],
                                random_side(random, 4),
                                random_side(random, 4),
                                MAX(0, i % 5 - 2),
                                &pieces[2],
                                18 * g_rand_int_range(random, 0, 3),
                                1 << g_rand_int_range(random, 0, 7),
                                0};
            const guint32 some = g_rand_int(random), closed = some & g_rand_int(random);
            if (i == 30)
                router_forget(router);
            routes += assert_as_brute_force(router, &sketch.layout, &query, closed);
        }
        router_free(router);
        arena_free(sketch.arena);
    }
    assert_true(routes > 40000);
    g_rand_free(random);
}

/* Each loop doubles the routes, and all are equally long. */
static int passing_loops(Sketch *sketch, int from, int loops)
{
    while (loops--) {
        int points = sketch_after(sketch, from, PIECE_SWITCH, 10);
        int upper = sketch_after(sketch, points, PIECE_TRACK, 100);
        int lower = sketch_after(sketch, points, PIECE_TRACK, 100);
        from = sketch_after(sketch, upper, PIECE_SWITCH, 10);
        sketch_join(sketch, lower, SIDE_RIGHT, from, SIDE_LEFT);
    }
    return from;
}

static void balloon(Sketch *sketch, int from)
{
    int neck = sketch_after(sketch, from, PIECE_SWITCH, 10);
    int out = sketch_after(sketch, neck, PIECE_TRACK, 50), back = sketch_after(sketch, neck, PIECE_TRACK, 50);
    sketch_join(sketch, out, SIDE_RIGHT, back, SIDE_RIGHT);
}

static int count_routes(Sketch *sketch, int origin, int target)
{
    Router *router = router_new(&sketch->layout);
    Routes routes = router_find(router, &(RouteQuery){origin, target, SIDE_ANY, SIDE_ANY, 0, NULL, 0, 64, 0});
    assert_false(routes.cut_short);
    router_free(router);
    arena_free(sketch->arena);
    return routes.count;
}

static void masses_of_equal_routes(G_GNUC_UNUSED void **state)
{
    Sketch sketch = sketch_new(0);
    int origin = sketch_piece(&sketch, PIECE_TRACK, 0);
    assert_int_equal(count_routes(&sketch, origin, passing_loops(&sketch, origin, 500)), 64);
}

static bool is_no_upper_track(const void *layout, int piece)
{
    const Piece *pieces = ((const Layout *)layout)->pieces;
    return pieces[piece].kind != PIECE_TRACK || pieces[piece - 1].kind == PIECE_TRACK;
}

static void the_one_open_route_among_masses_is_found(G_GNUC_UNUSED void **state)
{
    Sketch sketch = sketch_new(0);
    const int origin = sketch_piece(&sketch, PIECE_TRACK, 0), target = passing_loops(&sketch, origin, 500);
    Router *router = router_new(&sketch.layout);
    const Routes routes =
        router_find_open(router, &(RouteQuery){origin, target, SIDE_ANY, SIDE_ANY, 0, NULL, 0, 2, 0},
                         is_no_upper_track, &sketch.layout);
    assert_int_equal(routes.count, 1);
    for (int loop = 0; loop < 500; loop++)
        assert_int_equal(routes.routes->pieces[3 * loop + 1], 4 * loop + 3);
    router_free(router);
    arena_free(sketch.arena);
}

static void balloons_do_not_lead_back_over_one_track(G_GNUC_UNUSED void **state)
{
    Sketch sketch = sketch_new(0);
    int origin = sketch_piece(&sketch, PIECE_TRACK, 0), target = sketch_piece(&sketch, PIECE_TRACK, 0);
    int end = sketch_after(&sketch, origin, PIECE_SWITCH, 10);
    sketch_join(&sketch, target, SIDE_RIGHT, end, SIDE_LEFT);
    for (int i = 0; i < 250; i++) {
        end = passing_loops(&sketch, end, 1);
        balloon(&sketch, end);
    }
    assert_int_equal(count_routes(&sketch, origin, target), 0);
}

/* Out on one track of a double line with crossovers, round a loop, and home on the other. */
static int count_round_trips(int sections, bool single_neck)
{
    Sketch sketch = sketch_new(0);
    int origin = sketch_piece(&sketch, PIECE_TRACK, 0), target = sketch_piece(&sketch, PIECE_TRACK, 0);
    int up = origin, down = target;
    for (int i = 0; i < sections; i++) {
        int next_up = sketch_after(&sketch, sketch_after(&sketch, up, PIECE_LINK, 100), PIECE_SWITCH, 10);
        int next_down =
            sketch_after(&sketch, sketch_after(&sketch, down, PIECE_LINK, 101 + i % 7), PIECE_SWITCH, 10);
        up = sketch_after(&sketch, next_up, PIECE_SWITCH, 10);
        down = sketch_after(&sketch, next_down, PIECE_SWITCH, 10);
        sketch_join(&sketch, i % 2 ? next_up : next_down, SIDE_RIGHT, i % 2 ? down : up, SIDE_LEFT);
    }
    if (single_neck) {
        int points = sketch_after(&sketch, up, PIECE_SWITCH, 10);
        sketch_join(&sketch, down, SIDE_RIGHT, points, SIDE_LEFT);
        balloon(&sketch, points);
    } else {
        sketch_join(&sketch, up, SIDE_RIGHT, down, SIDE_RIGHT);
    }
    return count_routes(&sketch, origin, target);
}

static void a_double_line_to_a_turning_loop(G_GNUC_UNUSED void **state)
{
    assert_int_equal(count_round_trips(100, false), 1);
    assert_int_equal(count_round_trips(100, true), 0);
}

static void a_crossing_is_not_passed_twice(G_GNUC_UNUSED void **state)
{
    Sketch sketch = sketch_new(0);
    int origin = sketch_piece(&sketch, PIECE_TRACK, 0);
    int diamond = sketch_after(&sketch, passing_loops(&sketch, origin, 150), PIECE_CROSSING, 10);
    sketch_join(&sketch, passing_loops(&sketch, diamond, 150), SIDE_RIGHT, diamond, SIDE_LEFT);
    assert_int_equal(count_routes(&sketch, origin, passing_loops(&sketch, diamond, 150)), 0);
}

static void decimal_lengths_tie(G_GNUC_UNUSED void **state)
{
    Sketch sketch = sketch_new(0);
    int origin = sketch_piece(&sketch, PIECE_TRACK, 0),
        first = sketch_after(&sketch, origin, PIECE_LINK, 0.1);
    int target = sketch_after(&sketch, sketch_after(&sketch, first, PIECE_LINK, 0.7), PIECE_TRACK, 0);
    int direct = sketch_after(&sketch, origin, PIECE_LINK, 0.8);
    sketch_join(&sketch, direct, SIDE_RIGHT, target, SIDE_LEFT);
    Router *router = router_new(&sketch.layout);
    Routes routes = router_find(router, &(RouteQuery){origin, target, SIDE_ANY, SIDE_ANY, 0, NULL, 0, 64, 0});
    assert_int_equal(routes.routes[0].pieces[0], direct);
    router_free(router);
    arena_free(sketch.arena);
}

/* From one loop to the next lie two switches, and the target has a track beside it. */
static void a_short_route_looks_at_little_of_a_long_line(G_GNUC_UNUSED void **state)
{
    Sketch sketch = sketch_new(0);
    const int first = passing_loops(&sketch, sketch_piece(&sketch, PIECE_TRACK, 0), 500);
    const int second = passing_loops(&sketch, first, 1);
    passing_loops(&sketch, second, 500);
    RouteGraph graph;
    route_graph_build(&graph, &sketch.layout);
    Walker walker;
    walker_init(&walker, &graph);
    const int tracks[] = {first - 1, second - 1};
    for (int way = 0; way < 2; way++) {
        const RouteQuery query = {tracks[way], tracks[!way], SIDE_ANY, SIDE_ANY, 0, NULL, 0, 1, 0};
        walker_open(&walker, &query);
        assert_int_equal(walker_state_count(&walker), 4);
        walker_close(&walker);
    }
    walker_clear(&walker);
    route_graph_clear(&graph);
    arena_free(sketch.arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_layouts_agree_with_brute_force),
        cmocka_unit_test(masses_of_equal_routes),
        cmocka_unit_test(the_one_open_route_among_masses_is_found),
        cmocka_unit_test(balloons_do_not_lead_back_over_one_track),
        cmocka_unit_test(a_double_line_to_a_turning_loop),
        cmocka_unit_test(a_crossing_is_not_passed_twice),
        cmocka_unit_test(decimal_lengths_tie),
        cmocka_unit_test(a_short_route_looks_at_little_of_a_long_line),
    };
    return cmocka_run_group_tests_name("route", tests, NULL, NULL);
}
