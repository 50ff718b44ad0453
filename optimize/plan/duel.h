/* A duel sets a challenger against the best plan on the same random numbers. It goes through heats with more
 * and more replications, and ends as soon as the result is clear. The replications of the best plan are kept
 * from one duel to the next. If nothing is random, one replication decides. */
#ifndef OPTIMIZE_PLAN_DUEL_H
#define OPTIMIZE_PLAN_DUEL_H

#include "optimize/plan/plan_search.h"

enum { DUEL_REPLICATIONS = 96 };

/* After `count` replications the challenger loses unless its gain is more than `stays` standard errors. It
 * wins if that is more than `wins`. In the last heat the two are equal, and `count` is DUEL_REPLICATIONS. */
typedef struct {
    int count;
    double stays, wins;
} DuelHeat;

typedef struct {
    PlanSearch *search;
    const GArray *rows; /* of the challenger */
    int known;          /* The best plan has made this many of the replications. */
    int next_number;
    int numbers[DUEL_REPLICATIONS];
    Play best[DUEL_REPLICATIONS], challenger[DUEL_REPLICATIONS];
} Duel;

/* Its replications are numbered from `first_number` on. */
Duel *duel_new(PlanSearch *search, int first_number);
void duel_free(Duel *duel);

/* If the challenger wins, it becomes the search's best plan. It loses if the budget runs out. */
bool duel_is_won(Duel *duel, const GArray *rows, const DuelHeat *heats);

/* Takes in another replication of the best plan, which the next duels begin with. The oldest is forgotten, so
 * that the plan does not come to fit a few. `play` gets other memory in exchange. */
void duel_renew(Duel *duel, int number, Play *play);

#endif
