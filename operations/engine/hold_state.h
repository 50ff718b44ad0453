/* The records of who occupies which member. hold.c, pause.c and interrupt.c own them. Every hold of a job
 * is on exactly one of its lists: `held`, `used` or `timed`. The entry of a member in `holders` is valid
 * only while that member is occupied. */
#ifndef OPERATIONS_ENGINE_HOLD_STATE_H
#define OPERATIONS_ENGINE_HOLD_STATE_H

#include "data/base/pool.h"
#include "data/formula/clock.h"

typedef struct Job Job;

/* A job occupies one member, or a place on a track among other trains, which is called a berth. */
typedef struct Hold {
    struct Hold *next; /* in one of its job's lists */
    Job *job;          /* NULL once it has outlasted its operation */
    int element, member;
    struct {
        int16_t need; /* which of the variant's it fills, or -1 */
        bool fresh;   /* taken by the operation under way */
        bool berth;
        bool lost;       /* an urgent job took the member, and it has not been replaced yet */
        bool joint;      /* its element has parallel elements */
        uint8_t leaving; /* a berth: 1 + the Side by which its train is pulling out, or 0 */
        uint8_t flow;    /* once it has outlasted its operation: knock_on_flow of its job */
    };
    Tick until;
    struct Hold *beside[2]; /* a berth: its neighbours, by Side */
    double length;          /* a berth: the metres that it takes */
} Hold;

/* A set of members, or of pieces, that is emptied by changing `stamp`. */
typedef struct {
    uint64_t *marks;
    uint64_t stamp;
} Marks;

typedef struct Pause {
    struct Pause *next;
    int name; /* the element as outages.csv names it */
} Pause;

/* A member that an interrupted job has lost, and the name of which it needs another. */
typedef struct {
    Hold *hold;
    int name;
    uint64_t turn; /* in the order of all losses */
} LostHold;

/* A job that has begun to take from a bunker or to put into it, and the `draw` of that visit. */
typedef struct {
    Job *job;
    uint64_t visit;
} BunkerUser;
typedef STACK(BunkerUser) BunkerUsers;

/* Who occupies which member, and which members are paused. hold.c and pause.c own it. */
typedef struct {
    Pool records;
    Hold **holders;          /* by member; of a track with berths, any of them */
    int pause_count;         /* members that are paused */
    STACK(LostHold) lost;    /* by name, then by the ranks of their jobs, and then by turn */
    struct Victims *victims; /* NULL if no operation interrupts */
    Pause **pauses;          /* by member */
    Pool pause_records;
    bool lists_users;   /* A bunker has been paused, so `users` is kept. */
    BunkerUsers *users; /* by element; some of them may have ended */
} HoldState;

#endif
