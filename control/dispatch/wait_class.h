/* A wait class holds the jobs that wait for one operation and look alike to it: if one of them cannot
 * start, none can, and all blame the same elements. So only its head is ever tried, and the delay of all
 * its jobs is booked at once. The head is always the job of the first rank. */
#ifndef CONTROL_DISPATCH_WAIT_CLASS_H
#define CONTROL_DISPATCH_WAIT_CLASS_H

#include "control/dispatch/band.h"
#include "control/dispatch/watch.h"
#include "operations/engine/world.h"

#include <assert.h>

/* Under signals, precedence or head-on avoidance, almost anything about a train can decide its start. So a
 * train that finds this many waiting at its place joins a line. That is a class of trains which are only
 * roughly alike, and none of them goes before the head. Elsewhere a line forms only if the operation also has
 * this many classes. */
enum { LINE_FROM = 32 };

typedef struct WaitClass {
    Rank rank; /* of its head */
    /* The jobs form a pairing heap. A job that ranks behind `last` hangs below it, so jobs that are served
     * in the order of their coming form a simple list. */
    Job *head, *last;
    Watch *watches;
    Crowd *crowd; /* NULL unless it is a band */
    bool parked;  /* its watches and its blame are up to date */
    bool offered; /* it is among the contenders, under `rank` */
    bool shifting;
    bool inherits; /* Its head may start with a member that is given up. See lowering/heirs.c. */
    bool sparse;   /* it exists only while it has jobs */
    bool doubtful; /* Its head has been offered a start in vain. */
    bool resting;  /* It is parked behind the claims. See scan.h. */
    bool dozing;   /* Scans pass it over until something changes near it. */
    int claimers;
    int awake_place;           /* 1 + its place among the classes of its circle that are awake, or 0 */
    Tick duration;             /* If it inherits, this is how long its head will work, or 0 if not known. */
    double count, rate;        /* its jobs, and their cost per hour */
    double delay, cost, since; /* booked, and not yet charged */
    Blame blame;
    uint64_t urgency; /* with a shifting priority, of its head */
    uint64_t other;   /* the serial of the train that boxes it in, or 0 */
    uint64_t key;
    struct WaitClass *next, *previous; /* of its operation */
    int operation;
    WaitGroup group;
    /* A band (band.h) has these, and no pairing heap. */
    BandNode *tree;
    uint64_t family;  /* the key of its jobs */
    uint64_t answers; /* as of the last refresh */
} WaitClass;

/* The waiting jobs of one operation. */
typedef struct {
    const ClassKey *class_key;
    WaitClass *classes; /* unless all jobs are alike */
    int class_count;    /* in that list */
    int line_from;      /* With fewer classes than this, no line forms. */
    int64_t tries;      /* of those classes, in vain, beyond what its jobs are allowed */
    /* These stand for the state under which all its classes were judged, or are 0 if that is not known. */
    uint64_t condition_key, other_key;
    Crowd *crowd;          /* If it is set, all its classes are bands. */
    struct Claims *claims; /* of its circle, or NULL */
    bool uniform;          /* all jobs are alike */
    bool timed;            /* jobs time out or claim */
    WaitClass own;         /* the only wait class, if they are */
} Queue;

/* NOLINTBEGIN(bugprone-macro-parentheses): `wait_class` is declared */
#define EACH_CLASS(wait_class, queue)                                                                        \
    for (WaitClass *wait_class = (queue)->own.head ? &(queue)->own : (queue)->classes; wait_class;           \
         (wait_class) = (wait_class) == &(queue)->own ? (queue)->classes : (wait_class)->next)
/* NOLINTEND(bugprone-macro-parentheses) */

/* Jobs at one operation with equal keys are alike, or in a crowd are of one family. */
uint64_t class_key_of(World *world, Job *job, const Queue *queue);

/* Stands for the values that the parts have now. It is never 0. */
uint64_t class_state_key(World *world, StateParts parts);

/* These change only the heap. The caller keeps `rank` and the sums up to date. */
void class_insert(WaitClass *wait_class, Job *job);
void class_remove(WaitClass *wait_class, Job *job);

/* Walks the jobs of a class in no particular order. It gives the first after NULL, and NULL after the last.
 */
Job *class_after(const WaitClass *wait_class, const Job *job);

/* The class of a queued job. Use this where the job may be another than the head. */
static inline WaitClass *class_of(const Queue *queue, Job *job)
{
    if (UNLIKELY(queue->crowd))
        band_locate(job);
    return job->wait_class;
}

static inline Rank class_rank_of(const WaitClass *wait_class, const Job *job)
{
    Rank rank = job->rank;
    rank.urgency = UNLIKELY(wait_class->shifting) ? wait_class->urgency : rank.urgency;
    return rank;
}

/* Books the delay up to now. Then it adds `jobs` to the number of waiting jobs, and `rate` to their cost
 * per hour. */
HOT void class_recount(WaitClass *wait_class, double now, double jobs, double rate)
{
    assert(now >= wait_class->since || !wait_class->count);
    assert(wait_class->count + jobs >= 0);
    /* The two sums are booked side by side. */
    typedef double Pair __attribute__((vector_size(16), aligned(8), may_alias));
    const Pair level = *(Pair *)&wait_class->count;
    *(Pair *)&wait_class->delay += level * (now - wait_class->since);
    *(Pair *)&wait_class->count = level + (Pair){jobs, rate};
    wait_class->since = now;
}

/* Charges the delay up to now to the wait class's causes. */
void class_charge(World *world, WaitClass *wait_class);

/* The same, and from now on the class blames nobody. */
void class_forget_blame(World *world, WaitClass *wait_class);

#endif
