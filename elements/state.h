/* The state of all elements in one run, and the list of what has changed in it. */
#ifndef ELEMENTS_STATE_H
#define ELEMENTS_STATE_H

#include "data/guard.h"
#include "elements/element.h"

typedef struct {
    Integral amount;  /* members occupied, or a bunker's level */
    int lowest;       /* no member below this one is free */
    int outages;      /* of a bunker, under way */
    Integral absent;  /* members out of service */
    Integral overdue; /* members occupied while out of service */
    double since;     /* of a bunker's level, or of a decision */
    double peak;      /* of a bunker */
    double changes;   /* of a decision */
    double *shares;   /* the time that each value has stood */
} ElementState;

typedef struct {
    int outages; /* under way */
    bool occupied;
} Member;

/* Only a followed signal is listed when a member is occupied, since that lets no waiting job start. */
enum { SIGNAL_LISTED = 1, SIGNAL_FOLLOWED = 2 };

typedef struct {
    double now;     /* the tick */
    double *values; /* what formulas read: two for each signal */
    const Element *elements;
    ElementState *items;
    Member *members;
    uint64_t *free; /* a bit for each member that is free and in service */
    /* The signals that have changed since whoever follows them last looked. Each is listed once. */
    int *changed;
    int changed_count;
    uint8_t *flags; /* by signal */
    int element_count, member_count, signal_count;
} State;

void state_init(State *state, Guard *guard, const Elements *elements, int signal_count);

/* As at time 0. */
void state_reset(State *state);

/* Forgets all sums so far: the measured period begins. */
void state_restart_sums(State *state);

static inline int value_slot(int signal)
{
    return 2 * signal;
}

static inline int free_slot(int signal)
{
    return 2 * signal + 1;
}

HOT void state_signal(State *state, int signal)
{
    if (!(state->flags[signal] & SIGNAL_LISTED)) {
        state->flags[signal] |= SIGNAL_LISTED;
        state->changed[state->changed_count++] = signal;
    }
}

/* A signal that stands for no element has no free count. That slot counts its changes instead, so that a job
 * can wait for the next. */
static inline void state_advance(State *state, int signal)
{
    state->values[free_slot(signal)]++;
    state_signal(state, signal);
}

#endif
