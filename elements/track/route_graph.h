/* The layout as a directed graph of passages. A passage is one way through one piece: most pieces have two,
 * a crossing has four. A walk follows passages; it is a route if it meets no piece twice. */
#ifndef ELEMENTS_TRACK_ROUTE_GRAPH_H
#define ELEMENTS_TRACK_ROUTE_GRAPH_H

#include "elements/track/route.h"

typedef struct {
    int piece;
    Side enters;
    int lane; /* 0, or 1 on the second line of a crossing */
    /* A walk stays in one system of joined passages, and its depth never falls. So these two show for most
     * pairs of passages that no walk leads from one to the other. */
    int system, depth;
} RoutePassage;

/* The passages beside passage p are items[first[p]] up to items[first[p + 1]]. */
typedef struct {
    int *first, *items;
} Adjacency;

typedef struct {
    const Layout *layout;
    int count;
    RoutePassage *passages;
    int *first_passage; /* by piece, and one past the last */
    Adjacency onward, backward;
} RouteGraph;

void route_graph_build(RouteGraph *graph, const Layout *layout);
void route_graph_clear(RouteGraph *graph);

/* False if it is certain that no walk leads from the passage to the piece. */
static inline bool route_graph_may_lead(const RouteGraph *graph, int passage, int target)
{
    const RoutePassage *from = &graph->passages[passage];
    for (int p = graph->first_passage[target]; p < graph->first_passage[target + 1]; p++)
        if (graph->passages[p].system == from->system && graph->passages[p].depth >= from->depth)
            return true;
    return false;
}

/* How long a passage takes a train with that top speed (km/h; 0 for none). The number is whole, so that equal
 * times tie in whatever order they are added. */
double route_graph_nanoseconds(const RouteGraph *graph, int passage, double top_speed);

/* The passage into the n-th neighbour on `side` of `piece`, or -1 if no train may go that way. */
int route_graph_step(const RouteGraph *graph, int piece, Side side, int n);

#endif
