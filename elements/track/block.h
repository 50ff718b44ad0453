/* Main signals cut a route into blocks. A signal stands at one end of a piece, and holds for the trains that
 * leave the piece by that end. A block reaches from one such signal to the next, or to an end of the route.
 * Nothing here depends on which pieces are occupied. */
#ifndef ELEMENTS_TRACK_BLOCK_H
#define ELEMENTS_TRACK_BLOCK_H

#include "elements/track/route.h"

/* Fills in `steps`, which has room for each piece of the route, and all else that follows from the pieces.
 * The top speed is in km/h, and 0 for none. */
void route_describe(const Layout *layout, int origin, Route *route, double top_speed, RouteStep *steps);

/* The side towards which a train runs over the piece of a route with that index. The origin has index -1. */
static inline Side route_heading(const Route *route, int index)
{
    return index >= 0                    ? (Side)route->steps[index].towards
           : route->leaves == SIDE_RIGHT ? SIDE_RIGHT
                                         : SIDE_LEFT;
}

/* Whether a train can go more than one way when it leaves the piece by that side. */
static inline bool piece_forks(const Piece *piece, Side side)
{
    return piece->kind != PIECE_CROSSING && piece->neighbour_count[side] > 1;
}

static inline bool piece_is_junction(const Piece *piece)
{
    return piece->neighbour_count[SIDE_LEFT] > 1 || piece->neighbour_count[SIDE_RIGHT] > 1;
}

/* Whether a train on the piece can hinder one that does not share its way. Even a switch with no branch can
 * lie in an overlap. */
static inline bool piece_is_foulable(const Piece *piece)
{
    return piece->kind == PIECE_SWITCH || piece_is_junction(piece);
}

/* How a train passes a piece if it runs towards that side. */
static inline RouteStep piece_step(const Piece *piece, Side towards)
{
    const bool boundary = piece->kind == PIECE_BOUNDARY;
    return (RouteStep){piece->element,
                       boundary ? -1 : piece->member,
                       (uint8_t)towards,
                       piece->signal[towards] && !boundary,
                       piece_forks(piece, towards),
                       piece_is_junction(piece)};
}

/* The part of a route up to its first signal, as a route of its own. */
static inline Route route_first_block(const Route *route)
{
    Route block = *route;
    block.count = route->block;
    block.enters = side_opposite(route_heading(route, block.count - 1));
    block.timings = NULL;
    return block;
}

/* The pieces that a train can enter from `piece`, if it came there from the piece `from`. Sets the side by
 * which it leaves. */
Indices piece_onward(const Piece *piece, int from, Side *towards);

/* Lists the switches and crossings that begin within `metres` beyond that end of a piece, on any way that a
 * train could slide on. `found` has room for every piece of the layout. Gives their number. */
int overlap_switches(const Layout *layout, int piece, Side side, double metres, int *found);

#endif
