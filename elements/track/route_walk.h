/* Fastest walks to the target of a query. A walk may meet a piece twice, so it bounds a route from below.
 * Walks go through states: stage * graph->count + passage, where the stage counts the `via` pieces passed.
 *
 * Only the corridor is looked at: the passages that can be reached from the origin, and that do not lie
 * beyond the target. So a short route costs little, however large the layout is. */
#ifndef ELEMENTS_TRACK_ROUTE_WALK_H
#define ELEMENTS_TRACK_ROUTE_WALK_H

#include "data/base/arena.h"
#include "elements/track/route_graph.h"

/* What is left of the best walk from a state, its own piece included. */
typedef struct {
    double nanoseconds;
    int pieces; /* 0: there is no walk */
    int next;   /* the state that follows; -1 on the target */
} Remainder;

/* One walker serves many queries in turn. */
typedef struct {
    const RouteGraph *graph;
    Arena *arena, *state_arena; /* The second has the arrays by state, and is made anew when they grow. */
    const RouteQuery *query;
    int last_stage;
    int *corridor, corridor_count;
    bool *in_corridor;   /* by passage */
    double *nanoseconds; /* by passage of the corridor */
    int *via_stage;      /* by piece: the stage that entering it begins, or 0 */
    /* The caller closes these, and reopens them before the next query. */
    bool *closed_pieces, *closed_states;
    int *reserved; /* by piece: 1 + the only state in which it may be passed, or 0 */
    /* The rest is scratch, with room for the states of so many stages. */
    int stages;
    int *frontier;
    bool *seen;
    int *places; /* left zeroed */
    /* This scratch is the caller's. `met_at` is by piece, and left zeroed. */
    Remainder *unhindered, *hindered;
    bool *needed;
    int *met_at;
} Walker;

void walker_init(Walker *walker, const RouteGraph *graph);
void walker_clear(Walker *walker);

/* Finds the corridor of a query. It keeps off the pieces that are closed by then. */
void walker_open(Walker *walker, const RouteQuery *query);
void walker_close(Walker *walker);

/* The number of states in the corridor. */
static inline long long walker_state_count(const Walker *walker)
{
    return (long long)walker->corridor_count * (walker->last_stage + 1);
}

static inline int walker_piece(const Walker *walker, int state)
{
    return walker->graph->passages[state % walker->graph->count].piece;
}

/* The state reached by taking `passage` at `stage`, or -1 if it is closed or out of turn. */
int walker_enter(const Walker *walker, int stage, int passage);

/* Fills the corridor's `remainders` by Dijkstra's method from the target backwards, ties going by fewer
 * pieces and then by names. It stops once the walk from `wanted` is known; -1 asks for every state. */
void walker_measure(Walker *walker, int wanted, Remainder *remainders);

/* Whether a walk leads from the state `from` to the state `goal` (-1: the target) without `avoided`. */
bool walker_reaches(Walker *walker, int from, int goal, int avoided);

/* The number of states with which all walks from a state to the target begin. `remainders` are those of every
 * state. */
int walker_common_states(const Walker *walker, const Remainder *remainders, int state);

/* Sets `needed[i]` if every walk from the first of `walk` to the target passes its i-th state. */
void walker_find_needed(Walker *walker, const int *walk, int count, bool *needed);

#endif
