/* The search for the day's plan. It goes through stages, which draw the same changes (amend.h). The climb
 * keeps each change that gains. Where nothing is random, one replication judges a plan exactly, and annealing
 * follows. At the end, the rows that add nothing go. Work is counted and never timed, and no result depends
 * on which thread made it. So a search can be repeated. */
#ifndef OPTIMIZE_PLAN_PLAN_SEARCH_H
#define OPTIMIZE_PLAN_PLAN_SEARCH_H

#include "optimize/plan/amend.h"
#include "optimize/plan/player.h"

typedef struct {
    const PlanProblem *problem;
    Player **players;   /* one for each hand of the workers, made when it is first needed */
    GArray *best;       /* the rows of the best plan so far */
    int starts;         /* of operations by trains, in one replication */
    long spent, budget; /* in replications */
    void *state;        /* of the stage */
} PlanSearch;

static inline Player *search_player(const PlanSearch *search, int hand)
{
    if (!search->players[hand])
        search->players[hand] = player_new(search->problem);
    return search->players[hand];
}

typedef struct {
    void (*begin)(PlanSearch *search);
    bool (*step)(PlanSearch *search); /* works for a moment; false once the stage is over */
    void (*end)(PlanSearch *search);
} PlanStage;

extern const PlanStage PLAN_CLIMBING, PLAN_ANNEALING, PLAN_PRUNING;

/* What the other stages must leave of the budget. */
long pruning_reserve(const PlanSearch *search);

#endif
