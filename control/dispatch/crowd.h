/* A `when` or a `priority` may read both the state and a number of the job. Each value of that number then
 * makes a wait class, and a change of the state could make the dispatcher try them all. So once an operation
 * has many classes, its jobs are sorted by what the formulas do with the number, and not by the number.
 *
 * - Jobs are alike to the conditions if those have given them the same answers in every state seen so far. A
 *   new state sorts the jobs again. After too many states, the numbers count again.
 * - Jobs that differ only in their priority share a class, in which `rank.urgency` keeps them in order. If
 * the priority is a straight line in one number, that order holds until the line turns. */
#ifndef CONTROL_DISPATCH_CROWD_H
#define CONTROL_DISPATCH_CROWD_H

#include "control/dispatch/interest.h"
#include "operations/engine/world.h"

enum { CROWD_CLASSES = 12, CROWD_STATES = 32 };

typedef struct {
    bool by_answers; /* Jobs are sorted by the answers of the conditions. */
    bool mixed;      /* Jobs of all priorities share a class. */
    int slope;       /* With a straight line, this is -1, 0 or 1, as the jobs are now in order. */
    int sortings;    /* how often the jobs have been sorted anew */
    int state_count;
    uint64_t state_keys[CROWD_STATES];
    double *states; /* by state: the two slots of each change id that the conditions read */
} Crowd;

/* Begins to sort by what the formulas do. The memory of `crowd` is kept from one replication to the next. */
void crowd_begin(Crowd *crowd, World *world, const ClassKey *class_key);

/* Takes in the present state, for which `key` stands. Says whether the jobs must be sorted anew. */
bool crowd_see_state(Crowd *crowd, World *world, const ClassKey *class_key, uint64_t key);

/* Stands for the answers that the conditions give to the job now. */
uint64_t crowd_answers_now(World *world, Job *job);

/* Stands for their answers in all the states seen. */
uint64_t crowd_answers(const Crowd *crowd, World *world, const ClassKey *class_key, Job *job);

/* Takes in the present state. Says whether the order within the mixed classes may have changed. */
bool crowd_see_order(Crowd *crowd, World *world, const ClassKey *class_key);

/* What keeps the job in order within a mixed class. */
uint64_t crowd_order_of(const Crowd *crowd, World *world, const ClassKey *class_key, Job *job);

#endif
