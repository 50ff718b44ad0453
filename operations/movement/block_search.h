/* The search for a way where there are signals. Only the first block of the route is locked, so only that
 * must be free, and the choice is made again at each signal. block_choice.c chooses the target, block_route.c
 * the route to it, and block_blame.c explains a failure. */
#ifndef OPERATIONS_MOVEMENT_BLOCK_SEARCH_H
#define OPERATIONS_MOVEMENT_BLOCK_SEARCH_H

#include "elements/track/block.h"
#include "operations/movement/move_search.h"

/* What a route must offer. */
typedef enum {
    DEMAND_FREE = 1,  /* Its first block can be taken now. */
    DEMAND_CLEAR = 2, /* Its target is open, and it has no lasting obstacle before the next choice. */
} BlockDemand;

static inline bool block_target_is_open(const MoveSearch *search, int target)
{
    return move_may_pass(search, target) || berth_has_room(search->world, target, search->length);
}

static inline void block_note_closed(const MoveSearch *search, int piece)
{
    move_await_piece(search, piece);
    move_note_obstacle(search, piece);
}

/* The route whose first block the train would take now, or NULL. */
const Route *block_choose(MoveSearch *search, const Variant *variant, Indices targets);

/* Of the routes that were asked for, the fastest that meets the demand; or NULL. */
const Route *block_find_route(MoveSearch *search, const Variant *variant, const Routes *asked,
                              unsigned demand);

/* A closed piece of one first block may be no obstacle to another route, which has a signal before it. So
 * this looks for a free route by each signal that the train can reach. */
const Route *block_find_route_by_signal(MoveSearch *search, const Variant *variant);

/* The switches that must be locked with the last block, because the train will stop at a signal there. */
Indices block_overlap(const MoveSearch *search, const Variant *variant, const Route *route);

/* The first blames those of the pieces that are closed, and waits for them. The second does so for the block
 * that the train prefers, and says whether it found any. */
void block_explain(const MoveSearch *search, const int *pieces, int count);
bool block_blame(MoveSearch *search, const Variant *variant, Indices targets);

#endif
