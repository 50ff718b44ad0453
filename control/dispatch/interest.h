/* What the dispatcher works out once for a design. Each change id gets its subscribers: the operations,
 * images, controls and rows that must look again when that part of the state changes. What concerns only some
 * of the waiting jobs is left to their classes, which heed it. Each operation gets a ClassKey, which says
 * what makes its waiting jobs differ. Too many subscribers or distinctions only cost time, but a missing one
 * gives wrong results. */
#ifndef CONTROL_DISPATCH_INTEREST_H
#define CONTROL_DISPATCH_INTEREST_H

#include "control/situation/situation.h"
#include "data/formula/state_parts.h"

typedef enum {
    SUBSCRIBER_OPERATION, /* all its wait classes are tried again */
    SUBSCRIBER_FORMULAS,  /* the same, but only if a state part of its formulas has changed */
    SUBSCRIBER_IMAGE,
    SUBSCRIBER_CONTROL,
    SUBSCRIBER_ROW,    /* of arrivals.csv */
    SUBSCRIBER_WEAR,   /* an element that fails by running hours */
    SUBSCRIBER_CLAIMS, /* it may change what is set aside in that circle */
} SubscriberKind;

typedef struct {
    SubscriberKind kind;
    int index;
} Subscriber;

typedef struct {
    int count;
    Subscriber *items;
} Subscribers;

/* What a trait is read for. A crowd (crowd.h) can do without all but the first kind. */
typedef enum { TRAIT_MEMBERS, TRAIT_TRANSFER, TRAIT_CONDITION, TRAIT_PRIORITY } TraitUse;

typedef struct {
    Formula formula; /* reads the job, and no state */
    bool whole;      /* only its rounded value matters */
    TraitUse use;
} Trait;

/* The parts through which some formulas see the state. */
typedef struct {
    int count;
    Formula *items;
} StateParts;

/* What makes one job at an operation differ from another, as far as starting and blame go. */
typedef struct ClassKey {
    int trait_count;
    Trait *traits;
    Indices attributes; /* that matter as they are */
    /* Unless all jobs are alike, these are all that its conditions, and its other formulas, see of the state.
     */
    StateParts condition_parts, other_parts;
    Indices condition_ids;              /* the change ids that its conditions read */
    const struct CrowdPlan *crowd_plan; /* or NULL */
    int circle;                         /* If it is contested, this is its place in `circles`. */
    bool puts_all;                      /* its loads matter, since some `put` has no amount */
    bool reads_intake;                  /* some amount reads what the job has just taken or gained */
    bool meets;                         /* some variant has it meet another */
    bool planned;                       /* its planned time matters too */
    bool travels;                       /* some variant moves it or has it meet another */
    bool moves_train;                   /* some variant has a move that is no light run */
    bool shares_tracks;                 /* It may move a train to a shared track. */
    bool forms_lines;                   /* See LINE_FROM. */
    bool deals;                         /* what a job has been dealt matters */
    bool led_by_head;   /* It interrupts, but a job of lower priority lacks just what the first does. */
    bool unique_branch; /* every branch differs */
    bool shifting;      /* its priority can change while it waits */
    bool contested;     /* it claims, or needs something that may be claimed */
    bool uniform;       /* all jobs are alike */
    bool heeds; /* Its waiting classes watch what their own formulas read, and the operation follows none of
                   that. */
    Indices state_ids; /* If so, the key of each variant has the change ids that its formulas read. */
    /* If the operation has an index of variants, each has a key, and only the traits of those count. */
    struct ClassKey *variant_keys;
} ClassKey;

typedef struct {
    Subscribers *subscribers; /* by change id */
    uint8_t *flags;           /* by change id: those that stand for its subscribers. See state.h. */
    ClassKey *class_keys;     /* by operation */
    int circle_count;
    Indices *circles; /* The contested operations. A claim never reaches beyond its circle. */
    bool settles;     /* Something besides the dispatcher reacts to changes within a tick. */
} Interests;

void interests_find(Interests *interests, Arena *arena, const ModelSpec *spec, const Controls *controls);

/* Only interests_find calls these. The first works out the key of one operation, and the second the circles.
 */
ClassKey class_key_for(Arena *arena, const ModelSpec *spec, const Operation *operation);
void circles_find(Interests *interests, Arena *arena, const ModelSpec *spec);
void interests_subscribe(Interests *interests, Arena *arena, int change_id, Subscriber subscriber);

#endif
