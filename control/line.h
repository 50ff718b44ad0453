/* A line: the jobs that wait for one operation and look alike to it. Only its head is ever tried, and its
 * delay is booked for all of them at once. */
#ifndef CONTROL_LINE_H
#define CONTROL_LINE_H

#include "control/interest.h"
#include "control/watch.h"
#include "operations/world.h"

typedef struct Line {
    Rank rank; /* of its head */
    /* A pairing heap. A job ranked behind `last` hangs below it, so first come, first served is a list. */
    Job *head, *last;
    Watch *watches;
    bool parked;  /* its watches and its blame are up to date */
    bool offered; /* it is among the contenders, under `rank` */
    bool shifting;
    bool sparse; /* it exists only while it has jobs */
    int claimers;
    double count, rate;        /* its jobs, and their cost per hour */
    double since, delay, cost; /* booked, and not yet charged */
    Blame blame;
    uint64_t urgency; /* with a shifting priority, of all its jobs */
    uint64_t other;   /* the serial of the train that boxes it in, or 0 */
    uint64_t key;
    struct Line *next, *previous; /* of its operation */
    int operation;
} Line;

/* Jobs at one operation with equal keys are alike. */
uint64_t line_key(World *world, Job *job, const Likeness *likeness);

/* These change only the order; `rank` and the sums are the caller's to keep. */
void line_insert(Line *line, Job *job);
void line_remove(Line *line, Job *job);

/* The job after `job` in some order that takes in the whole line, starting from its head; or NULL. */
Job *line_after(const Job *job);

static inline Rank line_rank_of(const Line *line, const Job *job)
{
    Rank rank = job->rank;
    rank.urgency = UNLIKELY(line->shifting) ? line->urgency : rank.urgency;
    return rank;
}

/* Books the delay up to now; then `jobs` more, which cost `rate`, wait in it. */
HOT void line_recount(Line *line, double now, double jobs, double rate)
{
    const double time = now - line->since;
    line->delay += line->count * time;
    line->cost += line->rate * time;
    line->since = now;
    line->count += jobs;
    line->rate += rate;
}

/* Charges the delay up to now to the line's causes. */
void line_charge(World *world, Line *line);

#endif
