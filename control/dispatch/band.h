/* A band is a wait class of a crowd (crowd.h). Its jobs form a treap in the order of one of their numbers.
 * Each node knows the sums of the jobs below it, and the box in which their numbers lie. So a band is cut in
 * two, or joined to its neighbour, without a look at each job, and its first job is found by branch and
 * bound. */
#ifndef CONTROL_DISPATCH_BAND_H
#define CONTROL_DISPATCH_BAND_H

#include "control/dispatch/crowd.h"

typedef struct BandNode {
    struct BandNode *parent, *children[2];
    struct WaitClass *wait_class; /* valid only at the root */
    Job *job;
    uint32_t weight; /* random: keeps the tree shallow */
    /* These are of all the jobs of its subtree. */
    int count, claimers;
    double rate;
    Job *first;    /* by `rank`, which leaves out a priority that shifts */
    Setback *owed; /* not yet given to them */
    Range box[];   /* by number; the job's own numbers follow */
} BandNode;

/* These change only the tree, the head and its urgency. */
void band_insert(struct WaitClass *band, Job *job);
void band_remove(struct WaitClass *band, const Job *job);

/* Finds the head again, under the present priority. */
void band_elect(struct WaitClass *band);

/* Sets the `wait_class` of a job in a band, and gives the job what it is owed. Only the head's `wait_class`
 * is always right. Call this also when the job has begun to claim. */
void band_locate(Job *job);

/* As class_after. */
Job *band_after(const struct WaitClass *band, const Job *job);

/* Cuts off the jobs that come after the first `count`, and gives their tree. */
BandNode *band_cut(const Crowd *crowd, BandNode **tree, int count);
BandNode *band_join(const Crowd *crowd, BandNode *low, BandNode *high);

/* Gives the number of jobs at the low end of the tree that get the same answers, and those answers. */
int band_first_run(const Crowd *crowd, const BandNode *tree, uint64_t *answers);

#endif
