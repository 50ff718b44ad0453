/* The record of a job, which job.c owns. What every event touches comes first, so that it shares a cache
 * line. `state` says which half of the union is valid. Records are reused, so whoever keeps a pointer to a
 * job across ticks must check that it still is the job that was meant. */
#ifndef OPERATIONS_ENGINE_JOB_STATE_H
#define OPERATIONS_ENGINE_JOB_STATE_H

#include "operations/engine/cause_state.h"
#include "operations/engine/choice.h"
#include "operations/engine/hold_state.h"
#include "operations/model/rank.h"
#include "operations/record/tally.h"

/* What only some jobs need. A job gets this record when it first needs it, and keeps it until it leaves. */
typedef struct {
    Tick due, expires, claims;
    double late_cost, timeout_cost;
    Tick started;    /* kept only for an observer */
    uint64_t order;  /* of its start, among all starts */
    Tick idle_since; /* it began to stand still, or to await its branches */
    Blame pausers;
    WaitGroup standstill; /* of the job alone, while it is paused */
    Setback *setbacks;
    uint64_t units;      /* Bit u % 64 is set if it may carry the unit u. */
    Lots lots;           /* what it carries */
    struct Drive *drive; /* see operations/movement/drive.h */
    uint64_t told;       /* a hash of the blame that the observer last heard of */
    Tick branch_delay;   /* the longest that one of its branches was delayed, and where */
    int branch_operation;
    TransferAmount
        transfers[]; /* by transfer of the variant under way; before the start, by item of `deal` */
} JobExtras;

typedef enum {
    JOB_GONE,
    JOB_REACHING, /* on its way to an operation in this tick */
    JOB_EARLY,    /* not yet ready */
    JOB_READY,    /* ready, and not yet tried */
    JOB_QUEUED,
    JOB_STANDING, /* until another job joins it */
    JOB_WORKING,
    JOB_AWAITING, /* waiting for its branches to end */
} JobState;

/* How a job that appeared on a track stands there: see operations/movement/appearance.h. */
typedef enum {
    FOOTING_USUAL,    /* it did not appear on a track, or it has moved since */
    FOOTING_OUTSIDE,  /* it waits for the track, and can start nothing */
    FOOTING_BESIDE,   /* it is on the track beside another train, and takes the track when that has gone */
    FOOTING_APPEARED, /* it has the track, though no operation took it */
} Footing;

struct Job {
    Rank rank;
    const Operation *operation;
    uint64_t draw; /* the key of this visit's random draws */
    double cost;   /* of its delay, per hour */
    union {
        struct { /* while it waits */
            union {
                Job *child;
                struct BandNode *node;     /* in a crowd */
                struct StandPlace *places; /* at a stand */
            };
            Job *sibling, *previous;
            struct WaitClass *wait_class;
        };
        struct {         /* while it works */
            Hold *used;  /* freed at the end */
            Hold *timed; /* freed at their own times, in that order */
            const Variant *variant;
            Tick ends;
        };
    };
    Hold *held;
    struct {
        uint8_t state;
        uint8_t heading; /* the Side of its piece at which its head is */
        uint8_t footing;
        bool paused, claiming, lost : 1;
        bool in_line : 1; /* It waits behind the trains that are like it. See LINE_FROM. */
        bool calling : 1; /* it is the job that keeps its `when` row from making another */
        uint16_t branches;
    };
    int flow;
    uint32_t family; /* shared with its offspring, to notice a tick that never settles */
    uint64_t key;
    JobExtras *extras;
    Job *parent; /* of a branch */
    Tick born;
    uint64_t serial;
    Tick planned;
    int days;     /* by which its row's `at` lies beyond 24 h */
    int position; /* a piece, or -1 */
    int label;
    int row; /* of arrivals.csv, or -1 */
    int area;
    union {
        int onward; /* where it goes when its operation and its branches have ended */
        int vertex; /* in the graph of the search for a deadlock, when the replication is over */
    };
    /* The attributes are followed by two numbers for each loop slot: the visits, and one more than the
     * time of the last start. */
    double attributes[];
};

/* The jobs that are in the model. job.c owns it. */
typedef struct {
    Pool records, extras;
    uint64_t count, start_count;   /* the jobs made, and the operations started, so far */
    STACK(char *) injected_labels; /* of jobs from outside; numbered after the model's texts */
} Jobs;

#endif
