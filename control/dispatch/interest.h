/* What the dispatcher works out once for a design. Each change id gets its subscribers: the operations,
 * images, controls and rows that must look again when that part of the state changes. Each operation gets
 * a ClassKey, which says what makes its waiting jobs differ. Too many subscribers or distinctions only
 * cost time, but a missing one gives wrong results. */
#ifndef CONTROL_DISPATCH_INTEREST_H
#define CONTROL_DISPATCH_INTEREST_H

#include "control/situation/situation.h"

typedef enum {
    SUBSCRIBER_OPERATION, /* all its wait classes are tried again */
    SUBSCRIBER_FORMULAS,  /* the same, but only if a state part of its formulas has changed */
    SUBSCRIBER_LENGTHS, /* its waiting trains are sorted again by the shared tracks that have room for them */
    SUBSCRIBER_IMAGE,
    SUBSCRIBER_CONTROL,
    SUBSCRIBER_ROW,    /* of arrivals.csv */
    SUBSCRIBER_WEAR,   /* an element that fails by running hours */
    SUBSCRIBER_CLAIMS, /* it may change what is set aside */
} SubscriberKind;

typedef struct {
    SubscriberKind kind;
    int index;
} Subscriber;

typedef struct {
    int count;
    Subscriber *items;
} Subscribers;

typedef struct {
    Formula formula; /* reads the job, and no state */
    bool whole;      /* only its rounded value matters */
} Trait;

/* What makes one job at an operation differ from another, as far as starting and blame go. */
typedef struct ClassKey {
    int trait_count;
    Trait *traits;
    Indices attributes; /* that matter as they are */
    Indices shared;     /* the shared pieces to which it may move a train */
    int state_part_count;
    Formula *state_parts; /* all that its formulas see of the state, unless all jobs are alike */
    bool meets;           /* some variant has it meet another */
    bool planned;         /* its planned time matters too */
    bool travels;         /* some variant moves it or has it meet another */
    bool unique;          /* every job differs */
    bool unique_branch;   /* every branch differs */
    bool shifting;        /* its priority can change while it waits */
    bool contested;       /* it claims, or needs something that may be claimed */
    bool uniform;         /* all jobs are alike */
    /* If the operation has an index of variants, each has a key, and only the traits of those count. */
    struct ClassKey *variant_keys;
} ClassKey;

typedef struct {
    Subscribers *subscribers; /* by change id */
    ClassKey *class_keys;     /* by operation */
    Indices contested;        /* operations */
    bool settles;             /* Something besides the dispatcher reacts to changes within a tick. */
} Interests;

void interests_find(Interests *interests, Arena *arena, const ModelSpec *spec, const Controls *controls);

/* Works out the key of one operation. Only interests_find calls it. */
ClassKey class_key_for(Arena *arena, const ModelSpec *spec, const Operation *operation);

#endif
