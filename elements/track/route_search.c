/* Lawler's method: the routes not yet found fall into families, each of all the routes with one beginning.
 * The best walk of a family bounds its routes, and the best candidate of all is taken next. If that walk
 * meets a piece twice, the candidate is narrowed by what every route must do, or else split in two: one
 * without the first of those two states, and one with no other state of that piece. The work therefore grows
 * with the routes asked for and the loops in their way, not with the routes there are. */
#include "elements/track/route_search.h"

#include "elements/track/block.h"

#include <glib.h>
#include <string.h>

/* With one-way pieces, crossings or `via` the problem is NP-hard, so the search has to end somewhere. Work is
 * counted in states, all of them for each repeat resolved; this much takes seconds. */
enum { MOST_WORK = 100000000 };

typedef struct {
    const int *trunk; /* the states of an earlier route, of which the first `shared` begin this family too */
    int shared;
    int turn;                  /* the state that follows them */
    double shared_nanoseconds; /* of the shared states */
    Side leaves;
    bool hindered; /* its walks keep off its own beginning */
    bool settled;  /* its best route has been found */
} RouteFamily;

typedef struct StateClosure {
    int state;
    bool reserves; /* every other state of its piece is closed instead */
    const struct StateClosure *earlier;
} StateClosure;

typedef struct {
    RouteFamily *family;
    const StateClosure *closures;
    double nanoseconds;
    int pieces;
    int *walk; /* all its states, or NULL until they are needed */
} RouteCandidate;

typedef struct {
    Walker *walker;
    Arena *scratch;
    GSequence *candidates;
    GPtrArray *found; /* of RouteCandidate */
    long long work;
} RouteSearch;

static int known_states(const RouteCandidate *candidate)
{
    return candidate->walk ? candidate->pieces : candidate->family->shared + 1;
}

static int state_at(const RouteCandidate *candidate, int place)
{
    const RouteFamily *family = candidate->family;
    if (place < family->shared)
        return family->trunk[place];
    return place == family->shared ? family->turn : candidate->walk[place];
}

/* A beginning sorts before all that it begins, so a candidate with no walk yet is never taken too late. */
static int compare_candidates(gconstpointer first, gconstpointer second, gpointer data)
{
    const RouteCandidate *a = first, *b = second;
    const Walker *walker = data;
    const Piece *pieces = walker->graph->layout->pieces;
    if (a->nanoseconds != b->nanoseconds)
        return a->nanoseconds < b->nanoseconds ? -1 : 1;
    if (a->pieces != b->pieces)
        return a->pieces - b->pieces;
    int place = a->family->trunk == b->family->trunk ? MIN(a->family->shared, b->family->shared) : 0;
    for (int end = MIN(known_states(a), known_states(b)); place < end; place++) {
        int x = state_at(a, place), y = state_at(b, place);
        if (x != y && walker_piece(walker, x) != walker_piece(walker, y))
            return strcmp(pieces[walker_piece(walker, x)].key, pieces[walker_piece(walker, y)].key);
    }
    return known_states(a) - known_states(b);
}

static void trace_walk(RouteCandidate *candidate, const Remainder *remainders)
{
    const RouteFamily *family = candidate->family;
    candidate->walk = g_new0(int, (size_t)candidate->pieces);
    for (int place = 0; place < candidate->pieces; place++)
        candidate->walk[place] = place <= family->shared ? state_at(candidate, place)
                                                         : remainders[candidate->walk[place - 1]].next;
}

static void propose(RouteSearch *search, RouteFamily *family, const StateClosure *closures,
                    const Remainder *remainders)
{
    const Remainder *rest = &remainders[family->turn];
    if (!rest->pieces)
        return;
    RouteCandidate *candidate = g_new(RouteCandidate, 1);
    *candidate = (RouteCandidate){family, closures, family->shared_nanoseconds + rest->nanoseconds,
                                  family->shared + rest->pieces, NULL};
    if (remainders != search->walker->unhindered)
        trace_walk(candidate, remainders);
    g_sequence_insert_sorted(search->candidates, candidate, compare_candidates, search->walker);
}

static void discard(gpointer item, G_GNUC_UNUSED gpointer data)
{
    RouteCandidate *candidate = item;
    g_free(candidate->walk);
    g_free(candidate);
}

static void found_family(RouteSearch *search, RouteFamily family)
{
    if (family.turn < 0)
        return;
    RouteFamily *kept = arena_alloc(search->scratch, sizeof *kept);
    *kept = family;
    propose(search, kept, NULL, search->walker->unhindered);
}

static void leave_origin(RouteSearch *search, Side side)
{
    Walker *walker = search->walker;
    const RouteQuery *query = walker->query;
    if (query->leaves != SIDE_ANY && query->leaves != side)
        return;
    for (int n = 0; n < walker->graph->layout->pieces[query->origin].neighbour_count[side]; n++) {
        int passage = route_graph_step(walker->graph, query->origin, side, n);
        if (passage >= 0)
            found_family(search, (RouteFamily){.turn = walker_enter(walker, 0, passage), .leaves = side});
    }
}

/* What is left of a family once its best route is found: those that turn off that route, at each place. */
static void turn_off(RouteSearch *search, const RouteCandidate *route)
{
    Walker *walker = search->walker;
    const RouteGraph *graph = walker->graph;
    RouteFamily family = {.trunk = route->walk, .leaves = route->family->leaves};
    const int end = walker->query->near ? MIN(walker->query->near, route->pieces) : route->pieces;
    for (family.shared = 1; family.shared < end; family.shared++) {
        int state = route->walk[family.shared - 1], passage = state % graph->count;
        family.shared_nanoseconds += walker->nanoseconds[passage];
        if (family.shared <= route->family->shared)
            continue;
        for (int link = graph->onward.first[passage]; link < graph->onward.first[passage + 1]; link++) {
            family.turn = walker_enter(walker, state / graph->count, graph->onward.items[link]);
            if (family.turn != route->walk[family.shared])
                found_family(search, family);
        }
    }
}

/* Finds the first place where the walk returns to a piece, and where it met it before (-1: the origin). */
static bool find_repeat(RouteSearch *search, const RouteCandidate *candidate, int *earlier, int *later)
{
    const Walker *walker = search->walker;
    int place = 0;
    for (; place < candidate->pieces; place++) {
        int piece = walker_piece(walker, candidate->walk[place]);
        *earlier = walker->met_at[piece] - 1;
        if (*earlier >= 0 || piece == walker->query->origin)
            break;
        walker->met_at[piece] = place + 1;
    }
    *later = place;
    while (place--)
        walker->met_at[walker_piece(walker, candidate->walk[place])] = 0;
    return *later < candidate->pieces;
}

static void apply(Walker *walker, const StateClosure *closure, bool closed)
{
    if (closure->reserves)
        walker->reserved[walker_piece(walker, closure->state)] = closed ? closure->state + 1 : 0;
    else
        walker->closed_states[closure->state] = closed;
}

/* Closes, or reopens, all that the rest of the candidate's walk must keep off. */
static void set_closed(Walker *walker, const RouteCandidate *candidate, bool closed)
{
    const RouteFamily *family = candidate->family;
    walker->closed_pieces[walker->query->origin] = closed;
    for (int place = 0; place < family->shared; place++)
        walker->closed_pieces[walker_piece(walker, family->trunk[place])] = closed;
    walker->reserved[walker_piece(walker, family->turn)] = closed ? family->turn + 1 : 0;
    for (const StateClosure *closure = candidate->closures; closure; closure = closure->earlier)
        apply(walker, closure, closed);
}

static void propose_hindered(RouteSearch *search, RouteFamily *family, const StateClosure *closures)
{
    walker_measure(search->walker, family->turn, search->walker->hindered);
    propose(search, family, closures, search->walker->hindered);
}

static const StateClosure *add_closure(RouteSearch *search, StateClosure closure)
{
    apply(search->walker, &closure, true);
    return ARENA_COPY(search->scratch, StateClosure, &closure, 1);
}

static void propose_with(RouteSearch *search, const RouteCandidate *candidate, int state, bool reserves)
{
    const StateClosure *closure = add_closure(search, (StateClosure){state, reserves, candidate->closures});
    propose_hindered(search, candidate->family, closure);
    apply(search->walker, closure, false);
}

/* A state that every walk needs has its piece to itself. Returns whether that rules out the present walk. */
static bool reserve_needed(RouteSearch *search, RouteCandidate *candidate)
{
    Walker *walker = search->walker;
    const int *walk = candidate->walk + candidate->family->shared;
    int count = candidate->pieces - candidate->family->shared;
    walker_find_needed(walker, walk, count, walker->needed);
    for (int place = 0; place < count; place++)
        if (walker->needed[place] && !walker->reserved[walker_piece(walker, walk[place])])
            candidate->closures = add_closure(search, (StateClosure){walk[place], true, candidate->closures});
    for (int place = 0; place < count; place++) {
        int reserved = walker->reserved[walker_piece(walker, walk[place])];
        if (reserved && reserved != walk[place] + 1)
            return true;
    }
    return false;
}

static void avoid_repeat(RouteSearch *search, RouteCandidate *candidate, int earlier, int later)
{
    Walker *walker = search->walker;
    RouteFamily *family = candidate->family;
    search->work += family->hindered ? walker_state_count(walker) : 0;
    if (search->work > MOST_WORK)
        return;
    set_closed(walker, candidate, true);
    if (!family->hindered || reserve_needed(search, candidate)) {
        family->hindered = true;
        propose_hindered(search, family, candidate->closures);
    } else {
        int first = candidate->walk[earlier], second = candidate->walk[later];
        /* A state that cannot be had without the other, as at the neck of a balloon loop, is of no use. */
        if (!walker_reaches(walker, family->turn, second, first)) {
            propose_with(search, candidate, second, false);
        } else if (!walker_reaches(walker, first, -1, second)) {
            propose_with(search, candidate, first, false);
        } else {
            propose_with(search, candidate, first, false);
            propose_with(search, candidate, first, true);
        }
    }
    set_closed(walker, candidate, false);
}

static void examine_best(RouteSearch *search)
{
    GSequenceIter *best = g_sequence_get_begin_iter(search->candidates);
    RouteCandidate *candidate = g_sequence_get(best);
    int earlier = -1, later = 0;
    g_sequence_remove(best);
    if (candidate->family->settled) {
        discard(candidate, NULL);
    } else if (!candidate->walk) {
        trace_walk(candidate, search->walker->unhindered);
        g_sequence_insert_sorted(search->candidates, candidate, compare_candidates, search->walker);
    } else if (find_repeat(search, candidate, &earlier, &later)) {
        avoid_repeat(search, candidate, earlier, later);
        discard(candidate, NULL);
    } else {
        candidate->family->settled = true;
        g_ptr_array_add(search->found, candidate);
        if ((int)search->found->len < search->walker->query->most)
            turn_off(search, candidate);
    }
}

static Route keep_route(const Walker *walker, const RouteCandidate *candidate, Arena *arena)
{
    const RouteGraph *graph = walker->graph;
    int *pieces = arena_alloc(arena, sizeof *pieces * (size_t)candidate->pieces);
    Route route = {.count = candidate->pieces,
                   .pieces = pieces,
                   .nanoseconds = candidate->nanoseconds,
                   .leaves = candidate->family->leaves,
                   .enters = graph->passages[candidate->walk[candidate->pieces - 1] % graph->count].enters,
                   .timings = ARENA_NEW(arena, Timings, 1)};
    for (int place = 0; place < route.count; place++)
        pieces[place] = walker_piece(walker, candidate->walk[place]);
    route_describe(graph->layout, walker->query->origin, &route, walker->query->top_speed,
                   ARENA_NEW(arena, RouteStep, route.count));
    return route;
}

Routes route_search(Walker *walker, Arena *arena)
{
    walker_measure(walker, -1, walker->unhindered);
    RouteSearch search = {.walker = walker,
                          .scratch = arena_new(),
                          .candidates = g_sequence_new(NULL),
                          .found = g_ptr_array_new()};
    leave_origin(&search, SIDE_LEFT);
    leave_origin(&search, SIDE_RIGHT);
    const bool one_way_out = g_sequence_get_length(search.candidates) == 1;
    while ((int)search.found->len < walker->query->most && !g_sequence_is_empty(search.candidates))
        examine_best(&search);

    Route *routes = arena_alloc(arena, sizeof *routes * search.found->len);
    for (guint i = 0; i < search.found->len; i++)
        routes[i] = keep_route(walker, search.found->pdata[i], arena);
    Routes result = {.count = (int)search.found->len, .cut_short = search.work > MOST_WORK, .routes = routes};
    if (one_way_out && result.count) {
        const RouteCandidate *first = search.found->pdata[0];
        result.common = walker_common_states(walker, walker->unhindered, first->walk[0]);
        result.sole = result.common == routes->count;
    }

    g_sequence_foreach(search.candidates, discard, NULL);
    g_sequence_free(search.candidates);
    g_ptr_array_foreach(search.found, discard, NULL);
    g_ptr_array_free(search.found, TRUE);
    arena_free(search.scratch);
    return result;
}
