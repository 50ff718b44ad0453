/* The inside of a Drive, which drive*.c and request.c share. Times are in seconds since `epoch`, and
 * positions in metres from where the head stood at the start.
 *
 * The arrays of a Way run side by side. The first `locked` of its pieces are the train's, or have been. The
 * rest is the plan for the last leg, which may change at any signal. */
#ifndef OPERATIONS_MOVEMENT_DRIVE_STATE_H
#define OPERATIONS_MOVEMENT_DRIVE_STATE_H

#include "operations/engine/wait_reason.h"
#include "operations/movement/drive.h"

/* What the train has of one piece of its way, once it has locked it. */
typedef struct {
    Hold *hold;      /* which the train frees behind it, or NULL */
    double frees_at; /* the position from which `release` counts */
    double release;
    bool done; /* the train has left it behind */
    /* These are kept only for an observer. */
    Tick asked, locked;      /* -1 for the origin */
    double entered, cleared; /* in time_unit, once they have happened */
} PieceLock;

typedef struct {
    int count, capacity;
    int *pieces;
    RouteStep *steps; /* They show no signals in a leg that does not heed them. */
    Span *spans;
    PieceLock *locks;
} Way;

/* One move. */
typedef struct {
    const Variant *variant;
    int first, end; /* its part of the way, without its origin */
    Train train;
    Running running; /* from rest to rest, as it was first planned */
    bool signalled;
    double setup, release; /* route_setup and route_release, or 0 if it is not signalled */
} Leg;

/* A move that has ended. */
typedef struct {
    int operation;
    Tick began, work;
} PastLeg;

typedef enum { REQUEST_NONE, REQUEST_NEW, REQUEST_REFUSED } RequestState;

/* A refused request waits for the next change of one change id. */
struct RequestWatch {
    RequestWatch *next, **link; /* in the list of that change id */
    Drive *drive;
};

struct Drive {
    Job *job;   /* NULL while the record is spare */
    Job *scout; /* a copy of the job as it will be in the last leg; its rank is that of the request */
    Tick epoch;
    double tick; /* in seconds */
    double ticks_a_second;
    double stretch; /* by how much a `duration` makes the run longer */

    Way way;
    int rear;       /* the pieces before it no longer matter */
    int first_held; /* the first piece that is not `done` */
    int locked;
    int block_end;   /* of the next block, if the train has no choice there; otherwise 0 */
    int via_passed;  /* by the last leg */
    STACK(Leg) legs; /* the first is the job's operation */
    Leg *last_leg;
    Route leg_route; /* of the leg that is about to start */
    Route plan;      /* Its address stands for the plan, in `offer`. */
    STACK(Hold *) overlap;

    StretchCut cut; /* of what is locked */
    Stretch *stretches;
    int stretch_room;
    STACK(RunPhase) phases;
    RunPhase braking_point;
    RunPhase free_braking_point; /* of the unhindered run */
    double free_end;             /* when the unhindered run would reach the end of what is locked */
    Tick next_release;           /* when the next piece is freed, or 0 if that must be worked out again */
    int next_freed;              /* that piece */
    Tick asks;                   /* when the train asks for its next block, or TICK_NEVER */
    Tick ends;                   /* when its first leg ends, or TICK_NEVER if that is not known yet */
    Tick scheduled;              /* the last event that was put on the agenda */

    RequestState request;
    WaitReason reason;           /* why it was refused */
    const Route *offer;          /* what the request would get now */
    STACK(RequestWatch) watches; /* while it is refused, and not in `railway.requests` */

    STACK(Blocker) blockers; /* who gets the blame for any time that is lost */
    Tick booked;             /* all the delay so far */
    Tick leg_delay;          /* the part of it that has not been taken off the duration of a leg */
    Tick leg_began;
    Tick leg_start;    /* the same, but moved on by pauses as `epoch` is */
    Tick leg_duration; /* what the sums were told when it began */

    PastLeg longest;
    Drive *next_spare;
};

/* Whether the train has all of its way. */
static inline bool drive_is_complete(const Drive *drive)
{
    return drive->locked == drive->way.count;
}

/* The time of the drive stands still while its job is paused. */
static inline double drive_now(const World *world, const Drive *drive)
{
    const Job *job = drive->job;
    return (double)((job->paused ? job->extras->idle_since : world->now) - drive->epoch) * drive->tick;
}

static inline Tick drive_ticks(const Drive *drive, double seconds)
{
    const double ticks = seconds * drive->ticks_a_second + (0.5 + FORMULA_EPSILON);
    return ticks < (double)TICK_NEVER ? (Tick)ticks : TICK_NEVER;
}

/* A time of the drive in time_unit. */
static inline double drive_clock_time(const World *world, const Drive *drive, double seconds)
{
    return clock_time(&world->clock, drive->epoch) + seconds / world->clock.unit_seconds;
}

/* When the head moves on from a position, `after` seconds later. */
static inline Tick drive_tick_at(const Drive *drive, double metres, double after)
{
    if (metres >= drive->way.spans[drive->locked - 1].end && !drive_is_complete(drive))
        return TICK_NEVER;
    return drive->epoch +
           drive_ticks(drive, profile_time_at(drive->phases.items, drive->phases.count, metres) + after);
}

static inline void drive_plan_end(Drive *drive)
{
    drive->ends = drive_tick_at(drive, drive->way.spans[drive->legs.items->end - 1].end, 0);
}

/* drive_way.c. drive_add_leg begins a move from the last locked piece, or from the origin of the drive.
 * drive_plan makes another route the plan of the last leg. drive_lock_block locks the next block, and
 * drive_drop_past forgets what lies behind that position. */
void drive_add_leg(World *world, Drive *drive, const Variant *variant, int origin, const Route *route,
                   const Timing *timing);
void drive_plan(World *world, Drive *drive, int origin, const Route *route);
void drive_lock_block(World *world, Drive *drive);
NOT_INLINED void drive_lock_overlap(World *world, Drive *drive);
void drive_drop_past(Drive *drive, double behind);

/* The pieces from `first` to before `end`, as a route. It is valid until the way changes. */
static inline Route drive_route(const Drive *drive, int first, int end)
{
    return (Route){.count = end - first,
                   .pieces = drive->way.pieces + first,
                   .leaves = drive->way.steps[first - 1].towards,
                   .enters = side_opposite(drive->way.steps[end - 1].towards),
                   .steps = drive->way.steps + first,
                   .block = end - first};
}

/* drive_run.c. Locks the next block, whose signal clears at `clears`, and plans the run to its end. */
NOT_INLINED void drive_extend(World *world, Drive *drive, double clears);

/* drive_release.c. The first frees the pieces whose time has come, and notes the next. The second hands all
 * that the train has passed to the agenda, when the drive ends. */
void drive_free_behind(World *world, Drive *drive);
void drive_free_all(World *world, Drive *drive);

/* drive_delay.c. The first books the time that has been lost so far, and the second changes who is blamed
 * from now on, and says whether those are other elements. The third puts the true duration of a leg that ends
 * into the sums. */
void drive_book_delay(World *world, Drive *drive);
bool drive_blame(World *world, Drive *drive, const Blocker *blockers, int count);
void drive_book_duration(World *world, Drive *drive);

/* drive_trace.c. Call these only if the run has an observer. drive_trace_past must be called before the
 * phases or the epoch change. */
NOT_INLINED void drive_trace_past(const World *world, Drive *drive);
NOT_INLINED void drive_trace_run(World *world, const Drive *drive, double from, bool continues);
NOT_INLINED void drive_trace_block(World *world, const Drive *drive, int first, double clears);
NOT_INLINED void drive_trace_blame(World *world, const Drive *drive, TraceKind kind, Tick delay);
NOT_INLINED void drive_trace_passage(World *world, const Drive *drive, int index, Tick freed);

#endif
