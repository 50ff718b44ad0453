/* Can trains that stand on tracks all keep going? A search over the positions that their moves lead to. */
#ifndef OPERATIONS_LOOKAHEAD_H
#define OPERATIONS_LOOKAHEAD_H

#include "operations/world.h"

enum { LEG_NONE = -1 };

/* One move of a train. */
typedef struct {
    const Move *move;
    Indices targets;
    int next;     /* a later leg, an earlier one on a loop, or LEG_NONE: the train is then out of the way */
    uint64_t key; /* trains at legs with equal keys are interchangeable */
} Leg;

typedef struct {
    const Job *job;
    double length;
    int piece; /* where it stands; -1 once it is out of the way */
    int place; /* rises from left to right among the trains on one track */
    int leg;
    bool loops;
} Traveller;

typedef enum { PROSPECT_CLEAR = 1, PROSPECT_HOPELESS, PROSPECT_UNKNOWN } Prospect;

typedef struct Explorer Explorer;

Explorer *explorer_new(World *world) __attribute__((returns_nonnull));

/* Clear if some order of moves gets every train out of the way or, on a loop, round and round for ever.
 * Unknown if the search has to give up. The trains are left as they were. */
Prospect explorer_search(Explorer *explorer, const Leg *legs, Traveller *trains, int count);

#endif
