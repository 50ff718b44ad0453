/* The operations of a model, as operations.csv describes them.
 *
 * A model holds each operation as it was read: its names are resolved and its formulas are parsed, but no
 * parameter has a value yet. Each design copies the cells, folds their formulas with its own parameters, and
 * adds the member `bound` (bound.h). Neither form changes once it is made, so threads share them. */
#ifndef OPERATIONS_MODEL_OPERATION_H
#define OPERATIONS_MODEL_OPERATION_H

#include "data/formula/column_formula.h"
#include "elements/track/layout.h"
#include "operations/model/bound.h"

/* Where a job goes when it goes to no operation. */
enum { OPERATION_NONE = -1 };

/* An element named in a cell, or by a text attribute of the job. */
typedef struct {
    int element;   /* -1 if the attribute names it */
    int attribute; /* or -1 */
    Cell cell;
    const int *by_text; /* with an attribute: the element that each text names, or -1 */
} Reference;

/* An item of `use` or `hold`. */
typedef struct Need {
    int element; /* a Boolean element or a group */
    bool hold;
    Formula amount; /* In a design this is never absent, and is a whole number if it is constant. */
    Formula span;   /* `for` */
} Need;

/* An item of `use`, `hold`, `release` or `via` that an attribute names. See named_items.h. */
typedef struct {
    enum { NAMED_NEED, NAMED_RELEASE, NAMED_VIA } kind;
    Reference reference;
    Need need;    /* without its element */
    int position; /* in `via`: how many ordinary items come before it */
} NamedItem;

typedef enum { TRANSFER_TAKE, TRANSFER_GAIN, TRANSFER_DEAL, TRANSFER_PUT, TRANSFER_DROP } TransferKind;

/* A quantity that moves between the job and a bunker, or the world outside. */
typedef struct {
    TransferKind kind;
    Reference bunker; /* not of `gain` and `drop` */
    int unit; /* In a model only of `gain` and `drop`; in a design of all whose bunker no attribute names. */
    bool revisits;  /* In a design: an earlier transfer of the variant may name the same bunker. */
    Formula amount; /* If it is absent, all is moved. For `deal` it is the weight. */
} Transfer;

typedef enum { END_ANY, END_LEFT, END_RIGHT, END_HEAD, END_TAIL } End;

typedef struct {
    bool here;
    Reference place;
    End end; /* by which the route must meet the place */
} Endpoint;

/* The settings that hold for the moves of the top model, or for those of one component. */
typedef struct {
    double speed, acceleration, braking;
    double route_setup, route_release, overlap;
    bool avoid_head_on;
} MoveSettings;

typedef struct {
    bool light;
    Endpoint from, to; /* `from` is a light run's */
    Indices via;
    FORMULA_FIELDS(MOVE_COLUMNS);
    int part;           /* This is the part of the model whose row it is. See instance_part. */
    MoveSettings bound; /* A design fills these in. They hold where the row gives no value. */
} Move;

enum { MATCH_LABEL = -1 };

/* An item of `match`: attributes, or MATCH_LABEL, that must be equal. */
typedef struct {
    int mine, theirs;
} Match;

/* `join` or `after`: the need for another job. */
typedef struct {
    int operation; /* where it stands, or that it must have ended */
    bool join;
    int index; /* among the model's rendezvous */
    int match_count;
    const Match *matches;
    Place place;
} Rendezvous;

/* An item of `next`, with its share; or of `split`, with its length. */
typedef struct {
    int operation;
    Formula amount;
} Onward;

/* One row of operations.csv. What every start reads comes first, so that it lies in one cache line. */
typedef struct {
    BoundVariant bound;
    int need_count, named_count;
    int next;    /* A job goes here unless a chance takes it. It may be OPERATION_NONE. */
    Need *needs; /* A design sorts them into the order in which they are filled. */
    FORMULA_FIELDS(VARIANT_COLUMNS);
    int term_count;
    Formula *terms; /* of `when` */
    int transfer_count;
    Transfer *transfers; /* in the order of TransferKind; each variant has the operation's `deal` */
    Move *move;
    const Rendezvous *rendezvous;
    Indices release;
    int chance_count;
    Onward *chances;
    Indices spawn;
    int split_count;
    Onward *splits;
    NamedItem *named;
    int number;        /* among the variants of its operation */
    bool to_next_call; /* It names `next_place`, so the train reaches that call when it ends. */
    Place place;
} Variant;

/* An item of `set`, or an attribute in a row of arrivals.csv. */
typedef struct {
    int attribute;
    Formula value;
} Assignment;

typedef struct Operation {
    int index;
    int variant_count;
    Variant *variants;
    uint64_t hash; /* of its name, for random draws */
    BoundOperation bound;
    bool queue_read;    /* some formula reads its queue */
    bool is_stand;      /* jobs wait here until another joins them */
    bool is_followed;   /* some `after` names it */
    bool is_remembered; /* some situation asks whether it ended last */
    bool interrupts;
    /* A job counts its visits to an operation on a loop in one of its own slots; otherwise this is -1. */
    int loop_slot;
    bool times_cycles;  /* and the slot is this operation's alone, so it also times the loop */
    bool on_branch;     /* a branch can reach it */
    int flow;           /* of the jobs that are spawned or split off to begin here, or -1 */
    int reason;         /* the element to blame for waiting on a job here, or -1 */
    Indices joined_by;  /* the rendezvous whose `join` names it */
    Indices awaited_by; /* the rendezvous whose `after` names it */
    int set_count;
    Assignment *sets;
    int deal_count;
    Transfer *deals;
    FORMULA_FIELDS(WHOLE_COLUMNS);
    Indices alongside;
    int on_timeout;
    const char *name;
    Place place;
} Operation;

enum { LOOP_SLOT_LIMIT = 32 };

typedef struct {
    int count;
    Operation *items;
    int rendezvous_count;
    const Rendezvous **rendezvous;
    int loop_slot_count;
    int transfer_limit; /* the most transfers of one variant */
    bool interrupt;     /* Some operation does. */
} Operations;

/* Whether its priority can change while a job waits. A branch reads what its job carries at the time. */
static inline bool operation_has_shifting_priority(const Operation *operation)
{
    return operation->priority.shape == SHAPE_TREE &&
           operation->priority.reads & (READS_STATE | (operation->on_branch ? READS_ATTRIBUTE : 0));
}

/* A branch carries nothing of its own and is not a train, so it cannot transfer, join or split. */
bool operation_suits_branch(const Operation *operation);
#define BRANCH_MISFIT "a branch cannot take, put, deal, gain, drop, join or split, as \"%s\" does"

Assignment *assignments_bind(const Assignment *written, int count, Binder *binder);

#endif
