/* The look-ahead decides whether trains that stand on tracks can all keep going. It searches the positions
 * that their planned moves lead to, with one train moving at a time. It knows only tracks and routes, and
 * nothing of times, crews or bunkers. A search changes nothing in the world. */
#ifndef OPERATIONS_MOVEMENT_LOOKAHEAD_H
#define OPERATIONS_MOVEMENT_LOOKAHEAD_H

#include "operations/movement/course.h"

typedef struct {
    const PlannedMove *legs;
    int piece; /* where it stands; -1 once it is out of the way */
    int place; /* rises from left to right among the trains on one track */
    int leg;
    bool loops;
    int first_piece;
    Covered covered; /* while it stands on the first piece */
} Traveller;

/* The result of a search. PROSPECT_NARROW means that it found an order that gets every train through, but
 * only after many tries. */
typedef enum { PROSPECT_CLEAR, PROSPECT_NARROW, PROSPECT_HOPELESS, PROSPECT_UNKNOWN } Prospect;

typedef struct Explorer Explorer;

/* Returns true if a quick test shows that the trains cannot all get through, now that `mover` has moved. */
typedef bool Doomed(void *context, const Traveller *trains, int count, int mover);

/* `kinds` holds, by piece, a number that interchangeable tracks share; a track may later be given one
 * of its own. `doomed` may be NULL. */
Explorer *explorer_new(World *world, const uint64_t *kinds, Doomed *doomed, void *context)
    __attribute__((returns_nonnull));

/* Clear if some order of moves gets every train out of the way or, on a loop, round and round for ever.
 * Unknown if the search has to give up. The trains are left as they were. */
Prospect explorer_search(Explorer *explorer, Traveller *trains, int count);

#endif
