/* A WaitReason says why a job cannot start. Its blockers are the names that the delay is charged to. Its
 * tests are the changes of the state that could let the job start, or could change the blame. The
 * dispatcher does not look at the job again until a test or a subscription fires, so whoever judges a need
 * must record all that the answer depends on. */
#ifndef OPERATIONS_ENGINE_WAIT_REASON_H
#define OPERATIONS_ENGINE_WAIT_REASON_H

#include "operations/engine/world.h"

typedef enum {
    TEST_GATE,   /* the slot is below the threshold; the job cannot start before one of its gates has risen */
    TEST_RISE,   /* the slot is below the threshold, and the blame may change if it rises */
    TEST_FALL,   /* the slot is at or above it, and the blame may change if it falls */
    TEST_CHANGE, /* any change that is told of its change id may let the job start */
    TEST_KIND_COUNT,
} TestKind;

typedef struct {
    int slot;
    TestKind kind;
    double threshold;
} Test;

/* The tests cover the counts of free members, levels, room and other jobs. They leave out the plan and what
 * formulas read, which whoever waits must follow as well. */
typedef struct {
    /* What is asked for: */
    bool claims;     /* fill in `wanted` */
    bool favourable; /* suppose bunkers, other jobs and what conditions read of the state to be as needed */

    STACK(Blocker) blockers;
    STACK(Test) tests;
    STACK(int) wanted;    /* what a claim would set aside, numbered as Judging.claimed */
    STACK(int) obstacles; /* if favourable: the elements whose occupants stand in the way of any variant */
    uint64_t other;       /* the serial of a train that boxes the job in, or 0 */

    /* While a variant is judged: */
    bool blaming; /* it is the first that applies */
    bool gated;   /* it has its gates already */
    bool lacking; /* members or stock are missing, whatever becomes of its move */
    Guard *guard;
} WaitReason;

/* Empties the reason for a new judgement. */
static inline void reason_begin(WaitReason *reason)
{
    reason->blockers.count = reason->tests.count = reason->wanted.count = reason->obstacles.count = 0;
    reason->other = 0;
    reason->blaming = true;
    reason->gated = reason->lacking = false;
}

/* Blames a name, unless it is among so many of the first blockers. The pieces of a route all differ, so they
 * need not be compared with each other. */
static inline void reason_blame_beyond(WaitReason *reason, int known, int element, int why)
{
    if (!reason->blaming)
        return;
    for (int i = 0; i < known; i++)
        if (reason->blockers.items[i].element == element)
            return;
    STACK_PUSH(reason->guard, reason->blockers) = (Blocker){.element = element, .why = why};
}

/* Each name is blamed once. */
static inline void reason_blame(WaitReason *reason, int element, int why)
{
    reason_blame_beyond(reason, reason->blockers.count, element, why);
}

static inline void reason_passed(WaitReason *reason, int slot, double threshold)
{
    if (reason->blaming && threshold > 0)
        STACK_PUSH(reason->guard, reason->tests) = (Test){slot, TEST_FALL, threshold};
}

/* The caller sets `gated` once the tests that have failed are enough to keep the variant from starting. */
static inline void reason_failed(WaitReason *reason, int slot, double threshold)
{
    if (reason->blaming || !reason->gated)
        STACK_PUSH(reason->guard, reason->tests) =
            (Test){slot, reason->gated ? TEST_RISE : TEST_GATE, threshold};
}

/* Tests a slot against a threshold whose failure alone stops the variant. `reason` may be NULL. */
HOT bool reason_test(WaitReason *reason, const World *world, int slot, double threshold)
{
    const bool passes = world->state.values[slot] >= threshold;
    if (reason && passes) {
        reason_passed(reason, slot, threshold);
    } else if (reason) {
        reason_failed(reason, slot, threshold);
        reason->gated = true;
    }
    return passes;
}

/* Waits for the next state_advance of a change id. */
static inline void reason_await(WaitReason *reason, const World *world, int change_id)
{
    reason_failed(reason, free_slot(change_id), world->state.values[free_slot(change_id)] + 1);
}

/* Waits for anything that is told of a change id, whether or not a slot changes. */
static inline void reason_heed(WaitReason *reason, int change_id)
{
    if (reason->blaming || !reason->gated)
        STACK_PUSH(reason->guard, reason->tests) = (Test){value_slot(change_id), TEST_CHANGE, 0};
}

static inline void reason_want(WaitReason *reason, int item)
{
    if (reason && reason->claims && reason->blaming)
        STACK_PUSH(reason->guard, reason->wanted) = item;
}

static inline void reason_obstacle(WaitReason *reason, int element)
{
    if (reason->favourable)
        STACK_PUSH(reason->guard, reason->obstacles) = element;
}

#endif
