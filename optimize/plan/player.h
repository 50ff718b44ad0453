/* A Player makes one replication of a candidate plan, and keeps the figures that the goal reads. Each thread
 * has its own Player. What a replication gives depends only on the plan and on its number. */
#ifndef OPTIMIZE_PLAN_PLAYER_H
#define OPTIMIZE_PLAN_PLAYER_H

#include "optimize/plan/plan_rows.h"

/* What one replication gave. */
typedef struct {
    bool unsound;      /* It failed, deadlocked or was interrupted. */
    double served;     /* the jobs that finished, less those that gave up at no cost */
    double time;       /* that the jobs were in the model, in all */
    Reading *readings; /* of the figures of each aim in turn */
} Play;

/* The sums over some replications. */
typedef struct {
    int unsound;
    double served, time;
    Standing standing;
} PlanScore;

typedef struct Player Player;

Player *player_new(const PlanProblem *problem);
void player_free(Player *player);

/* `diary` may be NULL. */
void player_play(Player *player, const GArray *rows, int replication, Play *play, Diary *diary);

void play_init(Play *play, const PlanProblem *problem);
void play_clear(Play *play);
PlanScore plays_score(const PlanProblem *problem, const Play *plays, int count);

/* Negative if `a` is sounder, serves more of the `wanted` jobs or is nearer to the limits; positive if `b`
 * is. If it is 0, the objective decides. */
int score_order(PlanScore a, PlanScore b, double wanted);
bool score_beats(PlanScore a, PlanScore b, double wanted);

/* A longer run is no delay. So a plan with a route that the other lacks must not keep the trains longer, or
 * it would only hide their delay. */
bool score_hides_delay(const GArray *rows, PlanScore score, const GArray *other_rows, PlanScore other);

#endif
