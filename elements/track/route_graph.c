#include "elements/track/route_graph.h"

#include <glib.h>
#include <math.h>

static int place_among_neighbours(const Piece *piece, Side side, int neighbour)
{
    for (int n = 0; n < piece->neighbour_count[side]; n++)
        if (piece->neighbours[side][n] == neighbour)
            return n;
    return -1;
}

int route_graph_step(const RouteGraph *graph, int piece, Side side, int n)
{
    const Piece *from = &graph->layout->pieces[piece];
    int next = from->neighbours[side][n];
    const Piece *to = &graph->layout->pieces[next];
    /* The opposite side is asked first, for two pieces that close a ring and so touch at both ends. */
    Side enters = place_among_neighbours(to, side_opposite(side), piece) >= 0 ? side_opposite(side) : side;
    int lane = to->kind == PIECE_CROSSING ? place_among_neighbours(to, enters, piece) : 0;
    if (!from->built || !to->built || from->towards == side_opposite(side) || to->towards == enters ||
        lane < 0 || lane > 1)
        return -1;
    return graph->first_passage[next] + 2 * lane + (int)enters;
}

static void list_passages(RouteGraph *graph)
{
    const Layout *layout = graph->layout;
    graph->passages = g_new0(RoutePassage, 4 * (size_t)layout->count + 1);
    graph->first_passage = g_new(int, (size_t)layout->count + 1);
    for (int piece = 0; piece < layout->count; piece++) {
        graph->first_passage[piece] = graph->count;
        for (int n = 0; n < (layout->pieces[piece].kind == PIECE_CROSSING ? 4 : 2); n++)
            graph->passages[graph->count++] =
                (RoutePassage){.piece = piece, .enters = n % 2 ? SIDE_RIGHT : SIDE_LEFT, .lane = n / 2};
    }
    graph->first_passage[layout->count] = graph->count;
}

static void link_onward(RouteGraph *graph)
{
    GArray *items = g_array_new(TRUE, FALSE, sizeof(int));
    graph->onward.first = g_new0(int, (size_t)graph->count + 1);
    for (int p = 0; p < graph->count; p++) {
        RoutePassage passage = graph->passages[p];
        const Piece *piece = &graph->layout->pieces[passage.piece];
        Side leaves = side_opposite(passage.enters);
        for (int n = 0; n < piece->neighbour_count[leaves] && piece->kind != PIECE_BOUNDARY; n++) {
            int next = route_graph_step(graph, passage.piece, leaves, n);
            if (next >= 0 && (piece->kind != PIECE_CROSSING || n == passage.lane))
                g_array_append_val(items, next);
        }
        graph->onward.first[p + 1] = (int)items->len;
    }
    graph->onward.items = (int *)(void *)g_array_free(items, FALSE);
}

static void link_backward(RouteGraph *graph)
{
    const Adjacency *onward = &graph->onward;
    int links = onward->first[graph->count];
    int *first = graph->backward.first = g_new0(int, (size_t)graph->count + 1);
    graph->backward.items = g_new(int, (size_t)links + 1);
    for (int link = 0; link < links; link++)
        first[onward->items[link]]++;
    for (int p = 0; p < graph->count; p++)
        first[p + 1] += first[p];
    for (int p = 0; p < graph->count; p++)
        for (int link = onward->first[p]; link < onward->first[p + 1]; link++)
            graph->backward.items[--first[onward->items[link]]] = p;
}

static void number_systems(RouteGraph *graph, int *pending)
{
    const Adjacency *ways[] = {&graph->onward, &graph->backward};
    for (int first = 0; first < graph->count; first++) {
        if (graph->passages[first].system)
            continue;
        int count = 1;
        pending[0] = first;
        graph->passages[first].system = first + 1;
        while (count) {
            const int at = pending[--count];
            for (int way = 0; way < 2; way++) {
                for (int link = ways[way]->first[at]; link < ways[way]->first[at + 1]; link++) {
                    RoutePassage *other = &graph->passages[ways[way]->items[link]];
                    if (!other->system)
                        pending[count++] = ways[way]->items[link];
                    other->system = first + 1;
                }
            }
        }
    }
}

/* The depth is the longest walk to a passage, by Kahn's method. It has no end on a ring or behind one. */
static void measure_depths(RouteGraph *graph, int *pending)
{
    int *unmet = g_new(int, (size_t)graph->count + 1), count = 0;
    for (int p = 0; p < graph->count; p++)
        if (!(unmet[p] = graph->backward.first[p + 1] - graph->backward.first[p]))
            pending[count++] = p;
    while (count) {
        const int at = pending[--count];
        for (int link = graph->onward.first[at]; link < graph->onward.first[at + 1]; link++) {
            const int next = graph->onward.items[link];
            graph->passages[next].depth = MAX(graph->passages[next].depth, graph->passages[at].depth + 1);
            if (!--unmet[next])
                pending[count++] = next;
        }
    }
    for (int p = 0; p < graph->count; p++)
        if (unmet[p])
            graph->passages[p].depth = INT_MAX;
    g_free(unmet);
}

void route_graph_build(RouteGraph *graph, const Layout *layout)
{
    *graph = (RouteGraph){.layout = layout};
    list_passages(graph);
    link_onward(graph);
    link_backward(graph);
    int *pending = g_new(int, (size_t)graph->count + 1);
    number_systems(graph, pending);
    measure_depths(graph, pending);
    g_free(pending);
}

double route_graph_nanoseconds(const RouteGraph *graph, int passage, double top_speed)
{
    /* Whole millimetres times whole nanoseconds for each, so a track takes as long when it is cut in two. */
    const Piece *piece = &graph->layout->pieces[graph->passages[passage].piece];
    const double speed = piece_speed(piece, side_opposite(graph->passages[passage].enters), top_speed);
    return piece->built ? round(piece->length * 1e3) * round(3.6e6 / speed) : 0;
}

void route_graph_clear(RouteGraph *graph)
{
    g_free(graph->passages);
    g_free(graph->first_passage);
    g_free(graph->onward.first);
    g_free(graph->onward.items);
    g_free(graph->backward.first);
    g_free(graph->backward.items);
}
