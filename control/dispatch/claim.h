/* Claims. A job that has waited long enough sets aside what it finds free, so that the jobs behind it in
 * the order cannot take that. Whether a job can start then depends on the jobs ahead of it.
 *
 * An operation is contested if it claims, or needs something that may be claimed. Contested operations fall
 * into circles that have no such thing in common. While any job of a circle claims, the wait classes of that
 * circle are scanned in the order of their jobs. The result of a scan holds until someone sets `stale`, which
 * every change to those classes, or to what they need, must do. */
#ifndef CONTROL_DISPATCH_CLAIM_H
#define CONTROL_DISPATCH_CLAIM_H

#include "control/dispatch/wait_class.h"
#include "operations/engine/wait_reason.h"

/* A claim has its items in the list from `first` on. The `lacking` names that the claimant blames come
 * first, and then the `aside` things that it sets aside. */
typedef struct {
    int first, lacking, aside;
} Claim;

typedef struct {
    STACK(Claim) claims;
    STACK(int) items;
} ClaimList;

/* Binds `job` by the claims from which it is not exempt, until `world->judging.claiming` is cleared. */
void claims_bind(const ClaimList *list, World *world, const Job *job);

/* Adds the claim of the job that `reason` describes. Gives false, and adds nothing, if the claim is empty
 * or is in the list already. */
bool claims_add(ClaimList *list, World *world, const WaitReason *reason);

/* Some jobs of one wait class that blame the same elements, and their cost per hour. */
typedef struct {
    int first, count; /* in Claims.blockers */
    double jobs, rate;
    WaitClass *wait_class;
} BlamedJobs;

/* A change id on which the scan of a class has depended. */
typedef struct {
    int change_id;
    int earlier; /* the one before it of the same class, or -1 */
} ScanRead;

/* How far the scan has got in one wait class. */
typedef struct {
    WaitClass *wait_class;
    double jobs, rate; /* of those not yet passed */
    int claimers;
    int charge; /* for those passed under the present claims */
    int judged; /* It was last judged under so many claims, or -1. */
    int read;   /* its latest, or -1 */
    uint64_t other;
    bool decisive; /* its head can start, or a claim of one of its jobs would add something */
    bool inert;    /* its head cannot start, and no claim of its jobs would add anything */
    bool starts;
} ScanCursor;

/* The claims of one circle. */
typedef struct Claims {
    Indices operations;
    bool is_open;    /* It is in the dispatcher's list. */
    int claimers;    /* waiting jobs whose time to claim has come */
    bool stale;      /* something has changed since the last scan */
    Job *first;      /* what that scan found */
    Rank last_claim; /* of the last job whose claim the scan came to */
    ClaimList list;
    /* See scan.h for these. */
    STACK(WaitClass *) awake;
    Watch *resting;
    STACK(int) pools; /* the names that some resting class has needed */
    uint64_t left;    /* stands for what the claims leave to the resting classes */
    int dozers;
    STACK(int) stirred; /* change ids whose dozers the next scan must take in */

    /* These are of the last walk. */
    STACK(BlamedJobs) charges;
    STACK(Blocker) blockers;
    STACK(ScanRead) reads;
    STACK(ScanCursor) cursors;
    STACK(Job *) passed;
    Choice trial; /* these two are scratch for judging */
    WaitReason reason;
} Claims;

void claims_init(Claims *claims, World *world, Indices operations);
void claims_reset(Claims *claims);

/* Goes through the classes that are awake, and sets `first` and `list`. */
void claims_walk(Claims *claims, World *world);

/* Gives those classes the blame that the walk has found. It must have found no job that can start. */
void claims_blame(const Claims *claims, World *world);

#endif
