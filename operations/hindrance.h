/* Why a job cannot start: whom to blame, and which changes of the state could make a difference. */
#ifndef OPERATIONS_HINDRANCE_H
#define OPERATIONS_HINDRANCE_H

#include "operations/world.h"

typedef enum {
    TEST_GATE, /* the slot is below the threshold; the job cannot start before one of its gates has risen */
    TEST_RISE, /* the slot is below the threshold, and the blame may change if it rises */
    TEST_FALL, /* the slot is at or above it, and the blame may change if it falls */
} TestKind;

typedef struct {
    int slot;
    TestKind kind;
    double threshold;
} Test;

/* The tests cover the counts of free members, levels, room and other jobs. They leave out what conditions and
 * amounts read, entangled variants, and bunkers' outages: whoever waits must follow those signals always. */
typedef struct {
    /* What is asked for: */
    bool claims;     /* fill in `wanted` */
    bool favourable; /* suppose bunkers, other jobs and what conditions read of the state to be as needed */

    STACK(Blocker) blockers;
    STACK(Test) tests;
    STACK(int) wanted;    /* what a claim would set aside, numbered as World.claimed */
    STACK(int) obstacles; /* if favourable: the elements whose occupants stand in the way of any variant */
    uint64_t other;       /* the serial of a train that boxes the job in, or 0 */

    /* While a variant is judged: */
    bool blaming; /* it is the first that applies */
    bool gated;   /* it has its gates already */
    Guard *guard;
} Hindrance;

/* Each name is blamed once. */
static inline void hindrance_blame(Hindrance *hindrance, int element, int why)
{
    if (!hindrance->blaming)
        return;
    for (int i = 0; i < hindrance->blockers.count; i++)
        if (hindrance->blockers.items[i].element == element)
            return;
    STACK_PUSH(hindrance->guard, hindrance->blockers) = (Blocker){element, why};
}

static inline void hindrance_passed(Hindrance *hindrance, int slot, double threshold)
{
    if (hindrance->blaming && threshold > 0)
        STACK_PUSH(hindrance->guard, hindrance->tests) = (Test){slot, TEST_FALL, threshold};
}

/* The caller sets `gated` once the tests that have failed are enough to keep the variant from starting. */
static inline void hindrance_failed(Hindrance *hindrance, int slot, double threshold)
{
    if (hindrance->blaming || !hindrance->gated)
        STACK_PUSH(hindrance->guard, hindrance->tests) =
            (Test){slot, hindrance->gated ? TEST_RISE : TEST_GATE, threshold};
}

/* Tests a slot against a threshold whose failure alone stops the variant. `hindrance` may be NULL. */
HOT bool hindrance_test(Hindrance *hindrance, const World *world, int slot, double threshold)
{
    const bool passes = world->state.values[slot] >= threshold;
    if (hindrance && passes) {
        hindrance_passed(hindrance, slot, threshold);
    } else if (hindrance) {
        hindrance_failed(hindrance, slot, threshold);
        hindrance->gated = true;
    }
    return passes;
}

/* Waits for the next state_advance of a signal. */
static inline void hindrance_await(Hindrance *hindrance, const World *world, int signal)
{
    hindrance_failed(hindrance, free_slot(signal), world->state.values[free_slot(signal)] + 1);
}

static inline void hindrance_want(Hindrance *hindrance, int item)
{
    if (hindrance && hindrance->claims && hindrance->blaming)
        STACK_PUSH(hindrance->guard, hindrance->wanted) = item;
}

static inline void hindrance_obstacle(Hindrance *hindrance, int element)
{
    if (hindrance->favourable)
        STACK_PUSH(hindrance->guard, hindrance->obstacles) = element;
}

#endif
