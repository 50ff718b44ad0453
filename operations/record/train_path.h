/* A train path says which elements a train takes, and when, if it runs to plan and nothing is in its way.
 * Times count from the train's planned time. control/timetable/solo.h finds a path. */
#ifndef OPERATIONS_RECORD_TRAIN_PATH_H
#define OPERATIONS_RECORD_TRAIN_PATH_H

#include "data/base/indices.h"
#include "data/formula/clock.h"

/* The time for which one piece, or one single element, is kept for the train. */
typedef struct {
    int element;
    int job;          /* that takes it, counted from 0 in the order in which they appear */
    Tick from, until; /* `from` never falls along a path. */
    Tick reserve;     /* The train has waited this long for its times so far, which a late one would save. */
    uint64_t urgency; /* of the operation that takes it; see rank.h */
    double length;    /* of the train */
    Indices choices;  /* If it is the target of a move, these are all the pieces that the move could go to. */
} Blocking;

typedef struct {
    int count;
    Blocking *items;
    int origin, last; /* the pieces where it begins and ends, or -1 */
    int waits;        /* how often something was missing when it was ready */
    Tick working;     /* the time of all its operations */
    int stuck_at;     /* an operation that it could never start alone, or -1 */
} TrainPath;

/* The path of one job, and those of the jobs that it spawns or splits off, in the order of their making. All
 * their times count from the planned time of the first. */
typedef struct FamilyPath {
    TrainPath path;
    int operation; /* where it begins */
    const struct FamilyPath *offspring, *sibling;
} FamilyPath;

#endif
