/* A Diary notes what the trains did in one replication, and who waited for whom. A train waits for the one
 * that last took what it then takes itself. The search draws its changes from a diary. */
#ifndef OPTIMIZE_PLAN_DIARY_H
#define OPTIMIZE_PLAN_DIARY_H

#include "optimize/plan/problem.h"

/* A train starts an operation. Visits are known by their positions in the diary, and -1 is none. */
typedef struct {
    PlanPoint at;
    int variant;
    int target;             /* the element among whose tracks it chose, or -1 */
    int track;              /* the piece to which it moved, or -1 */
    int route, route_count; /* its part of `pieces`, which begins with the origin */
    int previous;           /* the visit of the same job before this one */
    double ready, start, end, length;
} PlanVisit;

typedef struct {
    int visit, blocker;
    double time;
} PlanWait;

typedef struct {
    const PlanProblem *problem;
    GArray *visits; /* PlanVisit, in the order of their starts */
    GArray *waits;  /* PlanWait */
    GArray *pieces; /* int */
    GArray *takers; /* int, by member: the visit that took it last */
    GArray *latest; /* int, by job: its latest visit */
    long taken;     /* members and pieces, as a measure of the work of a replication */
} Diary;

Diary *diary_new(const PlanProblem *problem);
void diary_free(Diary *diary);
void diary_clear(Diary *diary);

/* Call these around each run of that design. The conditions of one replication follow one another in its
 * diary. */
void diary_open(Diary *diary, const Design *design);
void diary_close(Diary *diary);

/* The kinds of trace event that diary_note wants. */
unsigned diary_kinds(const Diary *diary);
void diary_note(Diary *diary, const ModelSpec *spec, const TraceEvent *trace);

static inline const PlanVisit *diary_visit(const Diary *diary, int index)
{
    return index >= 0 && index < (int)diary->visits->len ? &g_array_index(diary->visits, PlanVisit, index)
                                                         : NULL;
}

#endif
