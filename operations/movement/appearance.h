/* A train that appears on a track, and does not come by a move, occupies it all the same. It takes the track
 * in the tick in which it appears, before anything starts. If there is no room, it takes the track as soon as
 * there is, ahead of any move.
 *
 * Until then, a train from outside the model is not there yet, and can start nothing. A spawned train is
 * there already, beside the one that made it, and goes about its work. A job's `footing` says which of these
 * holds. Every job whose footing is FOOTING_OUTSIDE or FOOTING_BESIDE is among the newcomers or in the queue
 * of its track. */
#ifndef OPERATIONS_MOVEMENT_APPEARANCE_H
#define OPERATIONS_MOVEMENT_APPEARANCE_H

#include "operations/engine/wait_reason.h"

typedef struct Appearances Appearances;

Appearances *appearances_new(World *world);
void appearances_reset(World *world);

/* A new job that has a position is about to reach its first operation. */
void appearance_begin(World *world, Job *job);

/* The job has joined another and taken over its holds. It now stands on the track as that one did. */
void appearance_inherit(World *world, Job *job, const Job *other);

/* The one train that the job has just spawned, and that will take its track; or NULL. */
Job *appearance_successor(const World *world, const Job *job);

/* Puts one job on its track and returns it, or returns NULL if none has room. The new jobs must have reached
 * their operations, since they go by rank. */
Job *appearance_place_next(World *world);

/* Something has changed, which may be a piece or the trains on it. */
void appearance_notice(World *world, int change_id);

/* Whether a job that is still outside is kept there, and why. It needs no test, because appearance_place_next
 * returns the job. Only the search for deadlocks, which frees tracks by supposition, can find room for it. */
bool appearance_explain(const World *world, const Job *job, WaitReason *reason);

/* The need of the variant that is met by the track on which the job appeared, or -1. */
int appearance_own_need(const World *world, const Job *job, const Variant *variant);

/* The job has started a variant. If that holds the job's own track, the track counts as taken by that `hold`.
 */
void appearance_note_start(World *world, Job *job, const Variant *variant);

#endif
