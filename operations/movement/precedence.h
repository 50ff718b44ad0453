/* Precedence holds a train back from pieces that are free, for the sake of another train that has not yet
 * asked for them. The settings `keep_order` and `give_way` say for whom, and for how long.
 *
 * The dispatcher expects each train to follow the path of its row (record/train_path.h), as late as it was
 * when it last took a piece, less the reserves that it can use. It knows when a train will enter the model as
 * soon as that train is planned, and expects the trains that it will spawn or split off to be as late as it
 * is. A train never waits for one that cannot come in time, or cannot get past it, and never longer than the
 * setting. So precedence causes no deadlock. */
#ifndef OPERATIONS_MOVEMENT_PRECEDENCE_H
#define OPERATIONS_MOVEMENT_PRECEDENCE_H

#include "operations/engine/world.h"
#include "operations/record/train_path.h"

/* `paths` are by row of arrivals.csv, and hold only pieces. The other functions need this first. */
void precedence_init(World *world, const FamilyPath *paths);
void precedence_reset(World *world);

/* The job with that key will appear at the time `comes`. */
void precedence_announce(World *world, uint64_t key, int row, Tick planned, Tick comes);

/* A job of a row has appeared, or has taken an element. */
void precedence_note_arrival(World *world, const Job *job);
NOT_INLINED void precedence_note_take(World *world, const Job *job, int element);

/* `job` has made `child`, which is no branch and begins at that operation. */
void precedence_note_offspring(World *world, const Job *job, const Job *child, int operation);

struct MoveSearch;

/* Whether the train may take these pieces, which it has wanted since it became ready. If not, the search's
 * reason has a test for all that could end the wait. */
NOT_INLINED bool precedence_allows(const struct MoveSearch *search, const Route *wanted);

#endif
