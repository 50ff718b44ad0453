/* Reservations prove that all trains on the layout can get through, and let that be decided locally.
 *
 * A train is at rest where it bars nobody's way. That is, each hop that some train has ahead of it can still
 * be made, either past this train or behind it. "Behind it" counts only if the train runs the same way and
 * will never turn. If all trains are at rest, they can leave one by one, the foremost first.
 *
 * A train that stands anywhere else has reserved moves that bring it to rest. The moves of all trains are in
 * one order, in which they can be made. A train may make its move out of turn unless another's comes first on
 * the same piece. If one does, it is cancelled, with those that depend on it, and those trains reserve anew.
 * So a request touches only the trains whose ways overlap its own.
 *
 * A train for which no moves are found is loose. While there is one, the reservations prove nothing.
 * Nor do they while they are idle. That is while a layout without signals has so few trains that the cached
 * answers of the search cost less. */
#ifndef OPERATIONS_MOVEMENT_RESERVATION_H
#define OPERATIONS_MOVEMENT_RESERVATION_H

#include "operations/engine/wait_reason.h"
#include "operations/movement/course.h"

/* Where a train stands, or will stand when it has run over all that it has locked. */
typedef struct {
    Job *job;
    Progress progress;
    int piece;
    Side end; /* of a shared track, if it is only about to come in there; otherwise SIDE_ANY */
    Covered covered;
} Stance;

/* With more trains than this, the work for a train with a very long course is bounded, and more safe moves
 * are refused. */
enum { RESERVATIONS_CROWD = 80 };

typedef struct Reservations Reservations;

Reservations *reservations_new(World *world, Hops *hops) __attribute__((returns_nonnull));

/* Forgets all trains. */
void reservations_reset(Reservations *all);

/* Whether they have no train, and nothing is left of one. */
bool reservations_are_blank(const Reservations *all);

/* The trains that have moves to make, in no order. */
int reservations_count(const Reservations *all);
const Stance *reservations_at(const Reservations *all, int index);

/* The stance of a train, or NULL. */
const Stance *reservations_find(const Reservations *all, const Job *train);

/* Whether they are not idle, and no train is loose. */
bool reservations_hold(const Reservations *all);

/* Whether any train goes round a loop. */
bool reservations_have_loops(const Reservations *all);

/* Whether the first move that is reserved over a piece is that of another train. */
bool reservations_come_first(const Reservations *all, const Job *train, int piece);

/* Whether the reservations would still hold with a train in that stance. It changes nothing. If there is a
 * reason, it is given a test for all that the answer depends on. */
bool reservations_try(Reservations *all, const Stance *stance, WaitReason *reason);

/* A train is in that stance now. One with no leg ahead is forgotten. Says whether anything has changed. */
bool reservations_put(Reservations *all, const Stance *stance);

/* A train that they have goes on as a job that they do not have, and keeps its reserved moves. */
void reservations_hand_over(Reservations *all, const Job *train, Job *heir);

/* Marks the courses that are in use, before the others are forgotten. */
void reservations_keep_courses(Reservations *all, Courses *courses);

/* A number that rises from left to right among the trains on one track. */
int stance_place(const World *world, const Stance *stance);

#endif
