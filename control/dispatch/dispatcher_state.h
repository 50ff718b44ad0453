/* The state of the dispatcher, which the files of this folder share. A wait class with jobs is always
 * offered among the contenders, or parked, or left to the scan of claims. */
#ifndef CONTROL_DISPATCH_DISPATCHER_STATE_H
#define CONTROL_DISPATCH_DISPATCHER_STATE_H

#include "control/dispatch/claim.h"
#include "control/dispatch/wait_class.h"

/* Among more contenders than this, a ready job is put in a wait class before it is tried. */
enum { MANY_CONTENDERS = 64 };

/* A job that has not been tried, or a wait class whose head deserves another try. */
typedef struct {
    Rank rank;
    Job *job;
    WaitClass *wait_class;
} Contender;

/* A family of a crowd that follows a change id. It may have no jobs left. */
typedef struct {
    int operation;
    uint64_t family;
} CrowdFollower;
typedef STACK(CrowdFollower) CrowdFollowers;

typedef struct {
    World *world;
    Queue *queues;
    Watch *(*watches)[TEST_KIND_COUNT]; /* by slot of the state, and TestKind */
    /* Usually there is only one contender, which needs no heap. If one of these two is set, it goes before
     * all the contenders in the heap. */
    Job *front_job;
    WaitClass *front_class;
    STACK(Contender) contenders;
    STACK(int) gates;   /* slots whose first wait class may have changed */
    STACK(int) touched; /* change ids with watches of blame that have changed in this tick */
    bool *is_touched;
    int *test_at; /* scratch, by slot: the place of its test in `reason`, if it has one */
    STACK(Job *) expiring;
    STACK(Job *) resorted; /* scratch for sorting a crowd */
    Pool watch_records;
    Map classes;
    uint64_t weight_state;
    Choice choice; /* how the job that dispatcher_choose gave will start */
    Choice trial;  /* scratch for explaining a wait */
    WaitReason reason;
    Crowd *crowds;                /* by operation; NULL until one is needed */
    CrowdFollowers *followers;    /* by change id; likewise */
    uint64_t band_count;          /* made so far */
    Claims *circles;              /* as in Interests */
    int claimers;                 /* in all of them */
    STACK(Claims *) open_circles; /* A job may be able to start in these. */
    const Interests *interests;
} Dispatcher;

HOT bool dispatcher_has_contenders(const Dispatcher *dispatcher)
{
    return (uintptr_t)dispatcher->front_job | (uintptr_t)dispatcher->front_class |
           (unsigned)dispatcher->contenders.count;
}

/* Whether the operation's wait classes are left to the scan of claims for now. */
HOT bool is_scanned(const Dispatcher *dispatcher, int operation)
{
    return UNLIKELY(dispatcher->claimers) && dispatcher->queues[operation].claims &&
           dispatcher->queues[operation].claims->claimers;
}

/* Something has changed in the circle, so it must be scanned again. */
static inline void circle_spoil(Dispatcher *dispatcher, Claims *claims)
{
    claims->stale = true;
    if (claims->claimers && !claims->is_open) {
        claims->is_open = true;
        STACK_PUSH(dispatcher->world->guard, dispatcher->open_circles) = claims;
    }
}

#endif
