#include "elements/track/route_walk.h"

#include <glib.h>

/* NOLINTBEGIN(bugprone-macro-parentheses): `state` is declared */
#define EACH_STATE(state, walker)                                                                            \
    for (int stage_ = 0; stage_ <= (walker)->last_stage; stage_++)                                           \
        for (int at_ = 0, state; at_ < (walker)->corridor_count &&                                           \
                                 (state = stage_ * (walker)->graph->count + (walker)->corridor[at_]) >= 0;   \
             at_++)
/* NOLINTEND(bugprone-macro-parentheses) */

void walker_init(Walker *walker, const RouteGraph *graph)
{
    const int pieces = graph->layout->count, passages = graph->count;
    Arena *arena = arena_new();
    *walker = (Walker){.graph = graph,
                       .arena = arena,
                       .corridor = ARENA_NEW(arena, int, passages),
                       .in_corridor = ARENA_NEW(arena, bool, passages),
                       .nanoseconds = ARENA_NEW(arena, double, passages),
                       .via_stage = ARENA_NEW(arena, int, pieces),
                       .closed_pieces = ARENA_NEW(arena, bool, pieces),
                       .reserved = ARENA_NEW(arena, int, pieces),
                       .met_at = ARENA_NEW(arena, int, pieces)};
}

static void make_room(Walker *walker, int stages)
{
    arena_free(walker->state_arena);
    Arena *arena = walker->state_arena = arena_new();
    const size_t states = (size_t)walker->graph->count * (size_t)stages;
    walker->stages = stages;
    walker->closed_states = ARENA_NEW(arena, bool, states);
    walker->frontier = ARENA_NEW(arena, int, states);
    walker->seen = ARENA_NEW(arena, bool, states);
    walker->places = ARENA_NEW(arena, int, states);
    walker->unhindered = ARENA_NEW(arena, Remainder, states);
    walker->hindered = ARENA_NEW(arena, Remainder, states);
    walker->needed = ARENA_NEW(arena, bool, states);
}

void walker_clear(Walker *walker)
{
    arena_free(walker->arena);
    arena_free(walker->state_arena);
}

static void widen_corridor(Walker *walker, int passage)
{
    const RoutePassage *it = &walker->graph->passages[passage];
    if (walker->in_corridor[passage] || walker->closed_pieces[it->piece] ||
        !route_graph_may_lead(walker->graph, passage, walker->query->target))
        return;
    walker->in_corridor[passage] = true;
    walker->corridor[walker->corridor_count++] = passage;
    walker->nanoseconds[passage] = route_graph_nanoseconds(walker->graph, passage, walker->query->top_speed);
}

static void find_corridor(Walker *walker)
{
    const RouteGraph *graph = walker->graph;
    const RouteQuery *query = walker->query;
    for (Side side = SIDE_LEFT; side <= SIDE_RIGHT; side++) {
        for (int n = 0; n < graph->layout->pieces[query->origin].neighbour_count[side]; n++) {
            const int passage = route_graph_step(graph, query->origin, side, n);
            if (passage >= 0 && query->leaves != side_opposite(side))
                widen_corridor(walker, passage);
        }
    }
    for (int i = 0; i < walker->corridor_count; i++) {
        const int at = walker->corridor[i];
        for (int link = graph->onward.first[at]; link < graph->onward.first[at + 1]; link++)
            if (graph->passages[at].piece != query->target)
                widen_corridor(walker, graph->onward.items[link]);
    }
}

void walker_open(Walker *walker, const RouteQuery *query)
{
    walker->query = query;
    /* A route has passed its origin already. A piece listed twice leaves a stage that nothing begins. */
    for (int i = query->via_count && query->via[0] == query->origin; i < query->via_count; i++)
        walker->via_stage[query->via[i]] = ++walker->last_stage;
    if (walker->last_stage >= walker->stages)
        make_room(walker, walker->last_stage + 1);
    find_corridor(walker);
}

void walker_close(Walker *walker)
{
    for (int i = 0; i < walker->query->via_count; i++)
        walker->via_stage[walker->query->via[i]] = 0;
    while (walker->corridor_count)
        walker->in_corridor[walker->corridor[--walker->corridor_count]] = false;
    walker->last_stage = 0;
}

/* The state of being in `passage` at `stage`, or -1 if no walk may be there. */
static int open_state(const Walker *walker, int stage, int passage)
{
    const RoutePassage *at = &walker->graph->passages[passage];
    const RouteQuery *query = walker->query;
    int state = stage * walker->graph->count + passage, begins = walker->via_stage[at->piece];
    if (!walker->in_corridor[passage] || walker->closed_pieces[at->piece] || (begins && begins != stage) ||
        walker->closed_states[state])
        return -1;
    if (walker->reserved[at->piece] && walker->reserved[at->piece] != state + 1)
        return -1;
    if (at->piece == query->target &&
        (stage != walker->last_stage || (query->enters != SIDE_ANY && query->enters != at->enters)))
        return -1;
    return state;
}

int walker_enter(const Walker *walker, int stage, int passage)
{
    return open_state(walker, stage + (walker->via_stage[walker->graph->passages[passage].piece] > 0),
                      passage);
}

/* The frontier is a binary heap of states. A state's remainder is final when it is first reached, since
 * time lies in the pieces and not between them; only `next` may still change on a tie. */
typedef struct {
    int *states;
    int count;
    const Remainder *remainders;
} Frontier;

static bool nearer(const Remainder *a, const Remainder *b)
{
    return a->nanoseconds < b->nanoseconds || (a->nanoseconds == b->nanoseconds && a->pieces < b->pieces);
}

static void frontier_place(Frontier *frontier, int hole, int state)
{
    const Remainder *remainders = frontier->remainders;
    for (; hole && nearer(&remainders[state], &remainders[frontier->states[(hole - 1) / 2]]);
         hole = (hole - 1) / 2)
        frontier->states[hole] = frontier->states[(hole - 1) / 2];
    frontier->states[hole] = state;
}

static int frontier_take(Frontier *frontier)
{
    int *states = frontier->states, nearest = states[0], last = --frontier->count, hole = 0;
    for (int child = 1; child < last; hole = child, child = 2 * child + 1) {
        if (child + 1 < last &&
            nearer(&frontier->remainders[states[child + 1]], &frontier->remainders[states[child]]))
            child++;
        states[hole] = states[child];
    }
    frontier_place(frontier, hole, states[last]);
    return nearest;
}

static const char *state_key(const Walker *walker, int state)
{
    return walker->graph->layout->pieces[walker_piece(walker, state)].key;
}

static void reach_backward(const Walker *walker, Frontier *frontier, Remainder *remainders, int state)
{
    const RouteGraph *graph = walker->graph;
    int passage = state % graph->count;
    int stage = state / graph->count - (walker->via_stage[graph->passages[passage].piece] > 0);
    const Remainder *here = &remainders[state];
    for (int link = graph->backward.first[passage]; link < graph->backward.first[passage + 1]; link++) {
        int earlier = graph->backward.items[link], before = open_state(walker, stage, earlier);
        if (before < 0)
            continue;
        Remainder *known = &remainders[before];
        if (!known->pieces) {
            double own = walker->nanoseconds[earlier];
            *known = (Remainder){here->nanoseconds + own, here->pieces + 1, state};
            frontier_place(frontier, frontier->count++, before);
        } else if (known->next >= 0 && !nearer(&remainders[known->next], here) &&
                   strcmp(state_key(walker, state), state_key(walker, known->next)) < 0) {
            known->next = state;
        }
    }
}

void walker_measure(Walker *walker, int wanted, Remainder *remainders)
{
    const RouteGraph *graph = walker->graph;
    int target = walker->query->target;
    Frontier frontier = {walker->frontier, 0, remainders};
    EACH_STATE (state, walker)
        remainders[state].pieces = 0;
    for (int passage = graph->first_passage[target]; passage < graph->first_passage[target + 1]; passage++) {
        int state = open_state(walker, walker->last_stage, passage);
        if (state >= 0) {
            remainders[state] = (Remainder){walker->nanoseconds[passage], 1, -1};
            frontier_place(&frontier, frontier.count++, state);
        }
    }
    while (frontier.count) {
        int state = frontier_take(&frontier);
        if (state == wanted)
            return;
        reach_backward(walker, &frontier, remainders, state);
    }
}

bool walker_reaches(Walker *walker, int from, int goal, int avoided)
{
    const RouteGraph *graph = walker->graph;
    int pending = 0;
    EACH_STATE (state, walker)
        walker->seen[state] = false;
    walker->seen[from] = walker->seen[avoided] = true;
    if (from != avoided)
        walker->frontier[pending++] = from;
    while (pending) {
        int state = walker->frontier[--pending], passage = state % graph->count;
        bool arrived = graph->passages[passage].piece == walker->query->target;
        if (state == goal || (arrived && goal < 0))
            return true;
        for (int link = graph->onward.first[passage]; link < graph->onward.first[passage + 1] && !arrived;
             link++) {
            int next = walker_enter(walker, state / graph->count, graph->onward.items[link]);
            if (next >= 0 && !walker->seen[next]) {
                walker->seen[next] = true;
                walker->frontier[pending++] = next;
            }
        }
    }
    return false;
}

int walker_common_states(const Walker *walker, const Remainder *remainders, int state)
{
    const RouteGraph *graph = walker->graph;
    int count = 1;
    for (; remainders[state].next >= 0; state = remainders[state].next, count++) {
        const int passage = state % graph->count;
        for (int link = graph->onward.first[passage]; link < graph->onward.first[passage + 1]; link++) {
            const int turn = walker_enter(walker, state / graph->count, graph->onward.items[link]);
            if (turn >= 0 && turn != remainders[state].next && remainders[turn].pieces)
                return count;
        }
    }
    return count;
}

/* How far along the walk one can rejoin it from `from`, by unseen states. Past its end is the target. */
static int farthest_bypass(Walker *walker, int from, int count)
{
    const RouteGraph *graph = walker->graph;
    int pending = 0, farthest = 0;
    walker->frontier[pending++] = from;
    while (pending) {
        int state = walker->frontier[--pending], passage = state % graph->count;
        if (graph->passages[passage].piece == walker->query->target)
            return count;
        for (int link = graph->onward.first[passage]; link < graph->onward.first[passage + 1]; link++) {
            int next = walker_enter(walker, state / graph->count, graph->onward.items[link]);
            if (next >= 0 && walker->places[next]) {
                farthest = MAX(farthest, walker->places[next] - 1);
            } else if (next >= 0 && !walker->seen[next]) {
                walker->seen[next] = true;
                walker->frontier[pending++] = next;
            }
        }
    }
    return farthest;
}

void walker_find_needed(Walker *walker, const int *walk, int count, bool *needed)
{
    EACH_STATE (state, walker)
        walker->seen[state] = false;
    for (int place = 0; place < count; place++)
        walker->places[walk[place]] = place + 1;
    for (int place = 0, farthest = 0; place < count; place++) {
        needed[place] = farthest <= place;
        int bypass = farthest < count ? farthest_bypass(walker, walk[place], count) : count;
        farthest = MAX(farthest, bypass);
    }
    for (int place = 0; place < count; place++)
        walker->places[walk[place]] = 0;
}
