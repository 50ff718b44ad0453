/* The router finds the fastest routes between two pieces. A route is ranked by the time that a train with the
 * query's top speed takes over it when speeds change at once; ties go by fewer pieces, then by names.
 *
 * A layout may have too many routes to list. So the router finds the fastest route, and if pieces of it are
 * closed, it searches again without them, until a route is open or none is left. Every search is kept,
 * because the same pieces are in the way again and again. An answer never depends on what was asked before.
 */
#ifndef ELEMENTS_TRACK_ROUTE_H
#define ELEMENTS_TRACK_ROUTE_H

#include "elements/track/layout.h"

#include <limits.h>

#include <stdint.h>

/* How a route passes one of its pieces. */
typedef struct {
    int element;
    int member;      /* as Piece.member, but -1 for a boundary */
    uint8_t towards; /* the Side by which the train leaves it */
    bool signal;     /* at that side */
    bool forks;      /* The train can go more than one way from there. */
    bool junction;   /* Ways part, meet or cross on it. */
} RouteStep;

/* The runs over a route that have been worked out so far. See timing.h. */
typedef struct {
    struct Timing **slots;
} Timings;

typedef struct {
    int count;
    const int *pieces;  /* without the origin; the target is last */
    double nanoseconds; /* by which it is ranked; a whole number, so that equal times tie exactly */
    Side leaves;        /* the side of the origin by which it goes out */
    Side enters;        /* the side of the target by which it comes in */
    /* route_describe works these out from the above. */
    const RouteStep *steps; /* beside `pieces` */
    int block;              /* the number of pieces up to its first signal, or else `count` */
    bool signalled;         /* It meets a signal. Those at the ends of its origin and its target count. */
    double slow_length;     /* A longer train must slow down for a piece that is shorter than itself. */
    Timings *timings;       /* Only the router's routes have them. */
} Route;

typedef struct {
    int count;
    bool cut_short;      /* the loops were too tangled to search to the end, so routes may be missing */
    bool sole;           /* It is certain that the first is the only route. */
    int common;          /* Every route of the query begins with so many pieces of the first. It may be an
                            underestimate. */
    const Route *routes; /* fastest first */
} Routes;

typedef struct {
    int origin, target;
    Side leaves, enters; /* SIDE_ANY, or the only side allowed */
    int via_count;       /* pieces that the route must pass, in this order */
    const int *via;
    double top_speed; /* km/h; 0: the train has none */
    int most;         /* routes that are wanted, at least 1 */
    int near; /* Unless it is 0, only routes count that turn off a faster one within so many pieces. */
} RouteQuery;

/* Says whether a route may pass a piece. It is never asked about the origin or the target. */
typedef bool PieceTest(const void *context, int piece);

/* A router belongs to one thread. */
typedef struct Router Router;

Router *router_new(const Layout *layout);
void router_free(Router *router);

/* The fastest routes over built pieces. There is none from a piece to itself. The result also stands for the
 * query in the two functions below, which need not look it up again. */
const Routes *router_ask(Router *router, const RouteQuery *query);

/* The answer to the same query, with another `most` and `near`. */
const Routes *router_ask_more(Router *router, const Routes *asked, int most, int near);

/* The fastest routes of the query over open pieces. If the layout has a cap of `route_variants`, the answer
 * is the first open one among that many fastest routes. If the answer is empty, it stays so until one of the
 * pieces that `is_open` refused has opened. Beyond the first `reach` pieces of a route, all may count as
 * open. */
Routes router_ask_open(Router *router, const Routes *asked, int reach, PieceTest *is_open,
                       const void *context);

static inline Routes router_find(Router *router, const RouteQuery *query)
{
    return *router_ask(router, query);
}

static inline Routes router_find_open(Router *router, const RouteQuery *query, PieceTest *is_open,
                                      const void *context)
{
    return router_ask_open(router, router_ask(router, query), INT_MAX, is_open, context);
}

/* False if it is certain that a train which runs over the piece towards that side cannot reach the target. */
bool router_may_lead(const Router *router, int piece, Side towards, int target);

/* Zeroed memory that lasts as long as the routes do. */
void *router_alloc(Router *router, size_t size);

/* Routes last until router_forget, which the owner should call once the router is full. */
bool router_is_full(const Router *router);
void router_forget(Router *router);

#endif
