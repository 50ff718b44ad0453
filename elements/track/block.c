#include "elements/track/block.h"

/* The search for an overlap ends after this many pieces, since pieces with no length may form a ring. */
enum { OVERLAP_STEPS = 256 };

static Side heading_over(const Layout *layout, const Route *route, int index)
{
    if (index == route->count - 1)
        return route->enters == SIDE_LEFT ? SIDE_RIGHT : SIDE_LEFT;
    const Piece *piece = &layout->pieces[route->pieces[index]];
    const Indices right = {piece->neighbour_count[SIDE_RIGHT], piece->neighbours[SIDE_RIGHT]};
    return indices_contain(right, route->pieces[index + 1]) ? SIDE_RIGHT : SIDE_LEFT;
}

/* The length of the shortest piece with a limit below the highest speed on the route, or INFINITY. */
static double shortest_slow_piece(const Layout *layout, const Route *route, double top_speed)
{
    double fastest = 0, shortest = INFINITY;
    for (int i = 0; i < route->count; i++) {
        const Piece *piece = &layout->pieces[route->pieces[i]];
        if (piece->length > 0 && piece_speed(piece, route->steps[i].towards, top_speed) > fastest)
            fastest = piece_speed(piece, route->steps[i].towards, top_speed);
    }
    for (int i = 0; i < route->count; i++) {
        const Piece *piece = &layout->pieces[route->pieces[i]];
        const Side towards = route->steps[i].towards;
        if (piece->length < shortest && !isinf(piece_limit(piece, towards)) &&
            piece_speed(piece, towards, top_speed) < fastest)
            shortest = piece->length;
    }
    return shortest;
}

void route_describe(const Layout *layout, int origin, Route *route, double top_speed, RouteStep *steps)
{
    route->steps = steps;
    route->block = route->count;
    route->signalled = layout->pieces[origin].signal[route_heading(route, -1)];
    for (int i = route->count - 1; i >= 0; i--) {
        steps[i] = piece_step(&layout->pieces[route->pieces[i]], heading_over(layout, route, i));
        route->block = steps[i].signal ? i + 1 : route->block;
        route->signalled |= steps[i].signal;
    }
    route->slow_length = shortest_slow_piece(layout, route, top_speed);
}

Indices piece_onward(const Piece *piece, int from, Side *towards)
{
    const Indices left = {piece->neighbour_count[SIDE_LEFT], piece->neighbours[SIDE_LEFT]};
    const Side side = *towards = indices_contain(left, from) ? SIDE_RIGHT : SIDE_LEFT;
    if (piece->kind == PIECE_CROSSING)
        return (Indices){1, &piece->neighbours[side][piece->neighbours[side_opposite(side)][0] != from]};
    return (Indices){piece->kind == PIECE_BOUNDARY ? 0 : piece->neighbour_count[side],
                     piece->neighbours[side]};
}

typedef struct {
    const Layout *layout;
    Indices found;
    int steps;
} OverlapSearch;

/* The train slides from the piece `from` into `piece`, and may go on for `metres`. */
static void slide(OverlapSearch *search, int from, int piece, double metres)
{
    const Piece *it = &search->layout->pieces[piece];
    if (metres <= 0 || !it->built || it->kind == PIECE_BOUNDARY || ++search->steps > OVERLAP_STEPS)
        return;
    if ((it->kind == PIECE_SWITCH || it->kind == PIECE_CROSSING) && !indices_contain(search->found, piece))
        search->found.items[search->found.count++] = piece;
    Side towards;
    const Indices onward = piece_onward(it, from, &towards);
    EACH_INDEX (next, onward)
        slide(search, piece, *next, metres - it->length);
}

int overlap_switches(const Layout *layout, int piece, Side side, double metres, int *found)
{
    OverlapSearch search = {.layout = layout};
    search.found.items = found;
    const Piece *it = &layout->pieces[piece];
    for (int n = 0; n < it->neighbour_count[side]; n++)
        slide(&search, piece, it->neighbours[side][n], metres);
    return search.found.count;
}
