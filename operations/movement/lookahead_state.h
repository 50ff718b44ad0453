/* The inside of an Explorer, which lookahead.c and lookahead_move.c share. A move is tried by changing the
 * trains in place and noting the change, so that it can be taken back. `standing` always counts the trains on
 * each piece. */
#ifndef OPERATIONS_MOVEMENT_LOOKAHEAD_STATE_H
#define OPERATIONS_MOVEMENT_LOOKAHEAD_STATE_H

#include "operations/movement/lookahead.h"

typedef struct {
    int number; /* in order of discovery; -1 once it is known to lead nowhere */
} Position;

/* A set of positions that can all be reached from one another, named by the one that was found first. */
typedef struct {
    int number;
    uint64_t always; /* the tracks that are occupied in all of them */
} Root;

/* A position on the path, and how far its moves have been tried. */
typedef struct {
    int number;
    uint64_t turn;
    int target;
    int changes; /* that had been made before the move that led here */
} Frame;

typedef struct {
    int train, piece, leg;
} PositionChange;

struct Explorer {
    World *world;
    const uint64_t *kinds;
    Doomed *doomed;
    void *context;
    Traveller *trains;
    int count;
    int *standing;  /* by piece: how many trains */
    int *twins;     /* by piece: the next of its kind, in a ring */
    uint64_t *bits; /* by piece. Beyond 64 tracks they repeat, which errs on the side of caution. */
    Map positions;
    Map tried; /* by one train alone */
    uint64_t attempt;
    STACK(Position *) open;
    STACK(Root) roots;
    STACK(Frame) path;
    STACK(PositionChange) changes;
};

/* Puts a train on a piece, or out of the way (-1), so that it can be taken back. */
void explorer_change(Explorer *explorer, int index, int piece, int leg);

/* Takes changes back until only that many are left. */
void explorer_take_back(Explorer *explorer, int changes);

/* The targets of a train's leg. It passes over an optional leg by staying where it is, which is tried last.
 */
static inline int leg_target_count(const PlannedMove *leg)
{
    return leg->targets.count + leg->optional;
}

static inline int leg_target(const PlannedMove *leg, const Traveller *train, int index)
{
    return index < leg->targets.count ? leg->targets.items[index] : train->piece;
}

/* Counts a train in (1) or out (-1) where it stands. */
static inline void explorer_count(Explorer *explorer, const Traveller *train, int change)
{
    if (train->piece < 0)
        return;
    explorer->standing[train->piece] += change;
    for (int i = 0; train->piece == train->first_piece && i < train->covered.count; i++)
        explorer->standing[train->covered.pieces[i]] += change;
}

bool explorer_can_move(const Explorer *explorer, const Traveller *train, int index);

/* Whether a train that is on no loop could make all its moves while the others stay. */
bool explorer_can_leave(Explorer *explorer, Traveller *train);

bool explorer_can_go_on(Explorer *explorer, Traveller *train);

/* Takes away, again and again, each train that passes the test. Says whether any is left. */
bool explorer_thin_out(Explorer *explorer, bool (*test)(Explorer *, Traveller *));

#endif
