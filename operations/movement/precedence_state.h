/* The inside of precedence. precedence_expect.c follows the trains along their paths, and precedence.c
 * decides who waits for whom. */
#ifndef OPERATIONS_MOVEMENT_PRECEDENCE_STATE_H
#define OPERATIONS_MOVEMENT_PRECEDENCE_STATE_H

#include "operations/movement/precedence.h"

/* A piece that a train takes is looked for this far ahead on its path. */
enum { PATH_SOUGHT = 256 };

/* What the dispatcher expects of one train. */
typedef struct Expectation {
    const TrainPath *path;
    const FamilyPath *family;
    struct Expectation *maker;               /* until it is made */
    struct Expectation *offspring, *sibling; /* those that it has yet to make */
    bool is_dropped;                         /* Its maker has left without making it. */
    uint64_t key;
    const Job *job; /* NULL until it appears; valid only while it has that serial */
    uint64_t serial;
    Tick planned;
    int next;       /* the first blocking of its path that lies ahead */
    Tick late;      /* when it was last seen; negative if it was early */
    Tick reserve;   /* that it had passed by then */
    Tick alarm;     /* the last tick that was put on the agenda for it */
    uint64_t stamp; /* of the last request that has looked at it */
} Expectation;

/* A listed train that has an element on its path, at that index. */
typedef struct Passer {
    struct Passer *next;
    Expectation *train;
    int at;
} Passer;

/* A piece on the way of the train that asks. */
typedef struct {
    uint64_t stamp;
    bool wanted;           /* It is asked for now. */
    Tick planned, cleared; /* when the train is planned to take it, and when it would free it */
} PieceMark;

typedef struct Precedence {
    const FamilyPath *paths;
    Pool records;
    Map trains;                  /* Expectation *, by the job's key */
    Agenda coming;               /* Its events say when announced trains begin to matter. */
    STACK(Expectation *) listed; /* the trains that matter now, and some that have gone */
    int sweep_at;                /* When so many are listed, those that have gone are dropped. */
    Passer **passers;            /* by element */
    Pool passer_records;
    PieceMark *marks; /* by element */
    uint64_t stamp;
} Precedence;

/* The train with that key, or NULL. */
Expectation *expectation_of(const Precedence *all, uint64_t key);

/* Whether the train has left the model, or will never be made. */
bool expectation_is_gone(const Expectation *train);

/* Brings Precedence.listed and the passers up to date. */
void expectations_list(World *world, Precedence *all);

/* The index of the first blocking of that element that lies ahead, or -1. */
int expectation_find(const Expectation *train, int element);

/* The least time that the train needs from its next blocking, or from that of its maker, to that one. */
Tick expectation_least_time(const Expectation *train, const Blocking *blocking);

/* When the train will take the piece of that blocking. */
Tick expectation_time(const World *world, const Expectation *train, const Blocking *blocking);

#endif
