/* A move takes a train over the layout. It starts in three steps, all in one tick: move_judge chooses a
 * target and a route whose first block is free, move_measure works out the distance and the running time, and
 * move_lock occupies that block. A route with no signals is one block, and move_lock says at once when each
 * piece is freed. Otherwise, or if the train may run on, a drive takes over (drive.h). A block is locked
 * whole or not at all, so no two trains are ever on one piece, unless it is a track with berths. */
#ifndef OPERATIONS_MOVEMENT_MOVE_H
#define OPERATIONS_MOVEMENT_MOVE_H

#include "operations/engine/wait_reason.h"
#include "operations/movement/move_query.h"

/* Whether the variant's move can be made; if so, `choice` has its route. `train` is what moves: the
 * job, or the standing one that it is about to join. */
NOT_INLINED bool move_judge(World *world, Job *job, const Job *train, Choice *choice, WaitReason *reason);

/* Makes `distance` and `running` known to formulas, for the chosen route. */
void move_measure(World *world, Job *job, const Choice *choice, const Move *move);

/* Occupies the chosen route, once the job's end is known. */
void move_lock(World *world, Job *job, const Choice *choice, const Move *move);

/* The train as the row of its move describes it. */
Train move_train(World *world, Job *job, const Move *move);

/* The job sets out from where it stands, by that side. Gives its hold there, or NULL. */
Hold *move_leave_origin(World *world, Job *job, Side side);

/* These occupy a piece on the way, and a target. They give NULL if the job needs no new hold for it. */
Hold *move_take_piece(World *world, Job *job, Pick pick, Hold **list);
Hold *move_take_target(World *world, Job *job, int piece, Side enters);

/* Tells an observer of the run, the block and the passages of a move that has locked its whole route. */
NOT_INLINED void move_trace(World *world, const Job *job, const Choice *choice);

#endif
