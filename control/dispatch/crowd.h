/* Jobs may differ in a number that matters to their start: an amount, a length, or what a `when` or a
 * `priority` reads beside the state. Each value then makes a wait class, and a change of the state could make
 * the dispatcher try them all. So once it has tried the classes of an operation in vain too often, their jobs
 * become a crowd.
 *
 * A number with many values is then wide, and is left out of the class key. Jobs with one key form a family.
 * They lie in the order of one wide number, and are cut into bands (band.h) where their answers change
 * (crowd_plan.h). refresh.c moves the cuts when the state changes.
 *
 * No order suits conditions that read two unrelated wide numbers. Their jobs are told apart by the answers in
 * every state seen so far, and a new state sorts them again. After too many states, the second number goes
 * back into the key. */
#ifndef CONTROL_DISPATCH_CROWD_H
#define CONTROL_DISPATCH_CROWD_H

#include "control/dispatch/crowd_plan.h"

/* A crowd is worth a thought with more classes than CROWD_CLASSES, which have each been tried more than
 * CROWD_TRIES times. */
enum { CROWD_CLASSES = 12, CROWD_TRIES = 6, CROWD_SAMPLE = 48, CROWD_STATES = 32 };

typedef struct {
    NumberSet wide;
    int order;            /* the number by which a family is in order */
    bool by_answers;      /* The key holds the answers of the conditions, and not their numbers. */
    bool has_many_states; /* too many for that */
} CrowdSorting;

typedef struct Crowd {
    World *world;
    const ClassKey *class_key;
    const CrowdPlan *plan;
    CrowdSorting sorting;
    int state_count;
    uint64_t state_keys[CROWD_STATES];
    double *states; /* by state: the two slots of each change id that the conditions read */
    Pool nodes;
    Map families; /* by key: the lowest band. The others follow it in the list of the queue. */
} Crowd;

/* The memory of `crowd` is kept from one replication to the next. */
void crowd_begin(Crowd *crowd, World *world, const ClassKey *class_key);

/* Looks at up to CROWD_SAMPLE jobs of different classes. Says whether they are better sorted otherwise than
 * `sorting` says, and if so changes that. */
bool crowd_review(const CrowdPlan *plan, World *world, Job *const *jobs, int count, CrowdSorting *sorting);

/* Whether the jobs of a family can differ in their answers. */
static inline bool crowd_has_cuts(const Crowd *crowd)
{
    return crowd->sorting.wide & (crowd->plan->conditions | crowd->plan->amounts | crowd->plan->lengths);
}

/* Takes in the present state, for which `key` stands. Says whether the jobs must be sorted anew. */
bool crowd_see_state(Crowd *crowd, uint64_t key);

/* Adds to a class key what the plan's numbers and formulas tell of the job. */
uint64_t crowd_key(const Crowd *crowd, Job *job, uint64_t key);

#endif
