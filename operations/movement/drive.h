/* A drive is the run of a train that does not lock its whole way at once. It lasts from one stop to the next.
 * A move has one if its route meets a signal, or if the train may run on into the next move.
 *
 * The train always plans to stop at the end of what it has locked. In good time before it would brake, it
 * asks for the next block (request.h), and a grant lengthens the plan. So it can never pass a red signal, and
 * nothing needs to be known about the way beyond. A second, unhindered run over the same pieces is planned
 * beside the real one, and the time between the two is the train's delay.
 *
 * All the pieces of a drive are on the job's `held` list. The end of the job's operation is TICK_NEVER until
 * the train gets there. */
#ifndef OPERATIONS_MOVEMENT_DRIVE_H
#define OPERATIONS_MOVEMENT_DRIVE_H

#include "elements/track/block.h"
#include "elements/track/running.h"
#include "operations/engine/world.h"

static inline Drive *job_drive(const Job *job)
{
    return job->extras ? job->extras->drive : NULL;
}

enum { COVERED_LIMIT = 8 };

/* The junctions, switches, tracks and pieces with signals behind the head of a train; the rearmost first. */
typedef struct {
    int count, pieces[COVERED_LIMIT];
} Covered;

static inline void covered_add(Covered *covered, const Layout *layout, int piece)
{
    const Piece *it = &layout->pieces[piece];
    if (covered->count < COVERED_LIMIT && it->kind != PIECE_BOUNDARY &&
        (piece_is_foulable(it) || it->kind == PIECE_TRACK || it->signal[SIDE_LEFT] || it->signal[SIDE_RIGHT]))
        covered->pieces[covered->count++] = piece;
}

/* Where a train will stand unless it gets more of its way, and what it does then. */
typedef struct {
    Job *job;               /* or its copy, at the operation of `variant` */
    const Variant *variant; /* the last that it has begun, or NULL if it waits at its operation */
    bool under_way;         /* It stands short of the target of that variant's move. */
    int piece;
    Side heading;
    int via_passed;
    Covered covered;
} Whereabouts;

/* The job, or NULL if the record is spare. */
const Job *drive_job(const Drive *drive);

/* `covered` is what the train will cover of its way so far when it has gone `further` metres beyond that. */
Whereabouts drive_whereabouts(const Layout *layout, const Drive *drive, double further);

void drives_reset(World *world);

/* The job starts a move from a stop, and locks the first block. `job->ends` is the unhindered end. */
NOT_INLINED void drive_start(World *world, Job *job, const Choice *choice, const Timing *timing);

/* These two are for a job that has run on into its next move. The first fills in the route. */
void drive_choose_leg(Drive *drive, Choice *choice);
Running drive_leg_running(const Drive *drive);

/* Sets the position and the heading of the job to those at the target of its move, as it is planned now. */
void drive_aim(Drive *drive);

/* Takes over the end of the operation that has just started. */
void drive_take_over(World *world, Drive *drive);

/* Does what is due: frees pieces, asks for a block, or sets the end of the job's operation to now. `alone`
 * says that no other event follows in this tick, and that the run may take shortcuts. */
NOT_INLINED void drive_progress(World *world, Drive *drive, bool alone);

/* The job has been paused for that long. */
void drive_postpone(Drive *drive, Tick time);

/* The job's pause has begun, or has ended. */
void drive_note_pause(World *world, Drive *drive);

/* Whether the train will go on from the target of its move without a stop. */
bool drive_runs_on(const Drive *drive);

/* Whether the train has been refused its next block, and still waits for it. */
bool drive_is_held_up(const Drive *drive);

/* When the train will free a piece at the latest, or TICK_NEVER if it may have to stop before that. */
Tick drive_opening_time(const Drive *drive, const Hold *hold);

/* Frees all that the train would clear before it stops. Only the search for deadlocks may call this. Gives
 * the piece on which the train stops. */
int drive_halt(World *world, Drive *drive);

#endif
