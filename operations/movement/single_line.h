/* Trains that follow each other over a single line could keep the opposing ones out for ever. So a train does
 * not follow another onto a single line if a train with a better right waits at the far end. It gives way
 * only while the train ahead is on the move, so this never causes a deadlock. */
#ifndef OPERATIONS_MOVEMENT_SINGLE_LINE_H
#define OPERATIONS_MOVEMENT_SINGLE_LINE_H

#include "operations/movement/move_search.h"

/* A job has appeared at a boundary. */
NOT_INLINED void single_line_note_arrival(World *world, Job *job);

/* Whether the train must leave the first block of that route alone for now. */
NOT_INLINED bool single_line_gives_way(MoveSearch *search, const Route *route, const Route *block);

#endif
