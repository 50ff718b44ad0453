/* The state that this folder keeps in the World: the trains on each track, the means to find their way,
 * and the jobs that others may join or wait for. The berths of a track form a list from its left end to
 * its right end. */
#ifndef OPERATIONS_MOVEMENT_RAILWAY_STATE_H
#define OPERATIONS_MOVEMENT_RAILWAY_STATE_H

#include "data/base/map.h"
#include "elements/track/timing.h"
#include "operations/engine/hold_state.h"
#include "operations/model/spec.h"

/* A standing job is listed with those that match the same joiners, and with those on the same piece. */
typedef enum { STAND_BY_MATCH, STAND_BY_PIECE } StandOrder;

typedef struct StandPlace {
    struct StandPlace *sibling;               /* of the same job, for another `join` */
    struct StandPlace *next[2], *previous[2]; /* by StandOrder */
    Job *job;
    uint64_t key; /* of the rendezvous and the matched values */
} StandPlace;

/* Standing jobs in the order of their ranks. */
typedef struct {
    StandPlace *first, *last;
    int count;
    int placeless; /* those of them that are on no piece */
} Stand;

/* The trains on one track, in order. */
typedef struct {
    Hold *end[2];
    double taken;
    Integral crowd; /* the trains beyond the first */
    Tick open_from; /* with signals: one more than the time at which it last opened, or 0 */
    int closed_by;  /* who kept it until then, as Blocker.by */
    int waiting;    /* the jobs that wait there for an operation at which a line may form */
    unsigned ways;  /* with signals: a bit for each Side towards which some train was to run over it */
    bool is_used;   /* It is in Railway.used. */
    Stand standing;
    Job *outside; /* with signals, of a boundary: a job that has waited there long, if it still has this
                     serial */
    uint64_t outside_serial;
} Track;

typedef struct Drive Drive;
typedef struct RequestWatch RequestWatch;

/* The trains on the tracks, and the means to find their way. operations/movement owns it. */
typedef struct {
    Track *tracks;   /* by piece */
    STACK(int) used; /* the pieces whose tracks remember something of trains that have gone */
    Router *router;
    bool signalled;          /* as the layout is */
    STACK(Drive *) requests; /* the drives whose requests must be judged */
    int ranked_count;        /* So many of the first of those have an offer, and are in order of rank. */
    bool ranks_shift;        /* The priority of one of these reads the state. */
    RequestWatch **watches;  /* of the other requests, by change id; NULL until one has been refused */
    bool heeded;             /* Some piece has been, in this replication. */
    STACK(Drive *) drives;   /* all records, spare or not */
    Drive *spare_drives;
    /* Scratch. */
    Span *spans;     /* by piece of a route, with its origin */
    double *cleared; /* by piece of a route */
    int *overlap;
    int *tested;   /* by change id: where the reason that is being filled in may have a test of it */
    Marks avoided; /* by piece */
    Job *scout;
    const Timing *timing; /* of the move that is starting */
    struct HeadOn *head_on;
    bool follows_trains; /* see head_on.h */
    struct Appearances *appearances;
    int closed_queues; /* the tracks at which trains wait to appear until the track is free */
    bool unsettled;    /* a train waits for its track or for any change at all, or the router is full */
} Railway;

/* The jobs that others may join or wait for. */
typedef struct {
    Map stands; /* Stand, by rendezvous and matched values */
    Pool places;
    Map connections; /* Tick, by rendezvous and matched values: when the latest ending there lapses */
    size_t connections_kept;
} Partners;

#endif
