/* What amend.c and amend_way.c share. A function that makes a change says whether it found one. */
#ifndef OPTIMIZE_PLAN_AMEND_STATE_H
#define OPTIMIZE_PLAN_AMEND_STATE_H

#include "elements/track/route.h"
#include "optimize/plan/amend.h"

struct Amender {
    const PlanProblem *problem;
    const ModelSpec *spec;
    uint64_t key;
    Router *router; /* NULL if there is no layout */
    GHashTable *lessons;
    /* These concern the change that is being drawn. */
    GArray *rows;
    const Diary *diary;
};

/* A train that waited, and one that it waited for. Both are NULL if no train waited. */
typedef struct {
    const PlanVisit *waiting, *blocker;
} PlanConflict;

static inline int roll(Amender *amender, guint count)
{
    return (int)(amender_share(amender) * count);
}

static inline bool chance(Amender *amender, double share)
{
    return amender_share(amender) < share;
}

/* The latest visit of that job to an open operation, which may be this one; or NULL. */
const PlanVisit *amend_decision(const Amender *amender, const PlanVisit *visit);

const PlanVisit *amend_any_visit(Amender *amender);

/* The longer of two waits is taken, since there is more to gain. */
PlanConflict amend_any_conflict(Amender *amender);

/* `side` is -1 for an earlier visit, and 1 for a later one. */
const PlanVisit *amend_any_neighbour(Amender *amender, const PlanVisit *visit, int side);

/* Drops the open rows by which `train` gives way to `other`. An `other` of 0 stands for any, on either side.
 */
bool amend_drop_giving_way(Amender *amender, int train, int other);

bool amend_redirect_one(Amender *amender);

/* One train takes the way of a neighbour, which takes that of the first, or any other. */
bool amend_redirect_two(Amender *amender);

/* A train that waits takes a free route by itself, so most often it is the other that keeps out of its way.
 */
bool amend_reroute(Amender *amender);

#endif
