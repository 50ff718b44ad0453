/* The state of all elements in one run, and the list of what has changed in it.
 *
 * Everything that a job or a formula can wait for has a change id. The first change ids are the indices of
 * the elements, and the rest stand for queues, trains and the like. Each change id has two slots in
 * `values`: its value, and what is free of it. Whoever changes a slot calls state_notify, and the tick
 * then tells those who wait for it. */
#ifndef ELEMENTS_STATE_H
#define ELEMENTS_STATE_H

#include "data/base/guard.h"
#include "elements/element.h"

#include <assert.h>

typedef struct {
    Integral amount;     /* members occupied, or a bunker's level */
    int lowest;          /* no member below this one is free */
    bool is_group;       /* These three repeat what the element says, so that a start need not read it. */
    bool grouped, joint; /* A group is joint if one of its parts has parallel elements. */
    bool is_long;        /* It is a group of many parts, in the order of their members. */
    int outages;         /* of a bunker, under way */
    int pauses;          /* those of its outages that pause */
    Integral absent;     /* members out of service */
    Integral overdue;    /* members occupied while out of service */
    double since;        /* of a bunker's level, or of a decision */
    double peak;         /* of a bunker */
    double taken;        /* from a bunker */
    double changes;      /* of a decision */
    double *shares;      /* the time that each value has stood */
} ElementState;

/* A change of a watched member is listed in `touched`, once until someone has looked at it. */
enum { MEMBER_WATCHED = 1, MEMBER_TOUCHED = 2 };

typedef struct {
    int outages; /* under way */
    bool occupied;
    uint8_t watch;
} Member;

typedef struct {
    int element, member;
} TouchedMember;

/* The flags of a change id say who cares for it. A change that nobody cares for is not listed. */
enum {
    CHANGE_GATED = 1,      /* A job waits for more of it to be free. */
    CHANGE_AWAITED = 2,    /* Such a job may inherit a member of it. */
    CHANGE_WATCHED = 4,    /* Somebody who waits must hear of every change. */
    CHANGE_SUBSCRIBED = 8, /* A part of the design must always hear of it. */
    CHANGE_ROOM_SEEN = 16, /* Such a part may depend on the room that is free in a bunker. */
    CHANGE_LISTED = 32,
    CHANGE_FOLLOWED = CHANGE_WATCHED | CHANGE_SUBSCRIBED,
};

typedef struct {
    double now;     /* the tick */
    double *values; /* what formulas read: two for each change id */
    const Element *elements;
    ElementState *items;
    Member *members;
    uint64_t *free; /* a bit for each member that is free and in service */
    /* The change ids that have changed since whoever follows them last looked. Each is listed once. */
    int *changed;
    int changed_count;
    uint8_t *flags; /* by change id */
    int element_count, member_count, change_id_count;
    int touched_count;
    TouchedMember *touched;
    uint64_t *absent;         /* a bit for each member that is out of service */
    int *stores, store_count; /* the bunkers, multi-valued elements and images */
} State;

/* The length of `free` and `absent`. */
static inline size_t state_words(const State *state)
{
    return (size_t)state->member_count / 64 + 1;
}

void state_init(State *state, Guard *guard, const Elements *elements, int change_id_count);

/* Puts the state back to what it is at time 0. */
void state_reset(State *state);

/* The same, if all members are free and in service. It lists what may have changed, and leaves the sums
 * meaningless. */
void state_rewind(State *state);

/* From now on nobody waits for any change: the replication is over. */
void state_forget_interest(State *state);

/* Forgets all sums so far: the measured period begins. */
void state_restart_sums(State *state);

static inline int value_slot(int change_id)
{
    return 2 * change_id;
}

static inline int free_slot(int change_id)
{
    return 2 * change_id + 1;
}

/* The member's occupants or its outages have changed. */
HOT void state_touch(State *state, int element, int member)
{
    if (UNLIKELY(state->members[member].watch == MEMBER_WATCHED)) {
        state->members[member].watch = MEMBER_TOUCHED;
        state->touched[state->touched_count++] = (TouchedMember){element, member};
    }
}

HOT void state_notify(State *state, int change_id)
{
    assert(change_id >= 0 && change_id < state->change_id_count);
    if (state->flags[change_id] - 1U < CHANGE_LISTED - 1U) {
        state->flags[change_id] |= CHANGE_LISTED;
        state->changed[state->changed_count++] = change_id;
    }
}

/* A change id that stands for no element has no free count. That slot counts its changes instead, so that a
 * job can wait for the next. */
static inline void state_advance(State *state, int change_id)
{
    state->values[free_slot(change_id)]++;
    state_notify(state, change_id);
}

#endif
