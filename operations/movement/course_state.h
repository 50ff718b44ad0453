/* The inside of Courses, which the files course*.c share. */
#ifndef OPERATIONS_MOVEMENT_COURSE_STATE_H
#define OPERATIONS_MOVEMENT_COURSE_STATE_H

#include "operations/engine/foresight.h"
#include "operations/movement/course.h"

/* The part of a course that last passed an operation, and its stop there. */
typedef struct {
    uint64_t part;
    int stop;
} Passing;

struct Courses {
    World *world;
    Hops *hops;
    STACK(int) steering; /* the attributes that decide a way */
    bool *steers;        /* the same, as a mark for each attribute */
    bool may_draw;       /* A course may be drawn. */
    unsigned reads;      /* what the formulas that decide a way read */
    bool personal;       /* Equal attributes now do not mean equal ones later. */
    Map known;           /* Course *, by key */
    STACK(Course *) all;
    int size, size_kept; /* of all, in legs, stops and ways */
    uint64_t replication, sweep, asked;
    Map places;        /* PassingPlace, by junction and side; made when they are first needed */
    Passing *passings; /* by operation */
    uint64_t part;
    STACK(int) targets; /* scratch */
    STACK(Standpoint) origins;
};

uint64_t course_steering(const Courses *courses, const Job *job);

/* The operation at which a train is, or which it has begun. It may be OPERATION_NONE. */
static inline int whereabouts_operation(const Whereabouts *at)
{
    return !at->variant && at->job->state == JOB_AWAITING ? at->job->onward : at->job->operation->index;
}

/* Fills a new course, whose origin and length are set. */
void course_plan(Courses *courses, Course *course, const Whereabouts *at);

/* A move that is being cut into legs. */
typedef struct {
    Courses *courses;
    Course *course;
    Job *job;
    Foresight sight;
    const Move *move;
    int piece; /* where it begins, or -1 if that is not known */
    Side leaves;
    int via_passed; /* by the legs so far */
    double length;
} MoveCutter;

/* Adds the legs of a move, if there is one. Says whether it ends at a boundary, out of everyone's way. */
bool course_add_move(MoveCutter *cutter, int operation, const Move *move);

/* Gives each leg its hop. A course that is to be cut ends before its dead end. */
void course_find_hops(Courses *courses, Course *course);

#endif
