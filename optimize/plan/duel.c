#include "optimize/plan/duel.h"

#include "optimize/space/rounds.h"

#include <string.h>

/* Whether the last trains of a day finish in time is partly chance. So a plan serves fewer only if it does so
 * by this many standard errors. */
static const double FEWER_SERVED_ERRORS = 2;

Duel *duel_new(PlanSearch *search, int first_number)
{
    Duel *duel = g_new0(Duel, 1);
    duel->search = search;
    duel->next_number = first_number;
    for (int i = 0; i < DUEL_REPLICATIONS; i++) {
        play_init(&duel->best[i], search->problem);
        play_init(&duel->challenger[i], search->problem);
    }
    return duel;
}

void duel_free(Duel *duel)
{
    for (int i = 0; i < DUEL_REPLICATIONS; i++) {
        play_clear(&duel->best[i]);
        play_clear(&duel->challenger[i]);
    }
    g_free(duel);
}

void duel_renew(Duel *duel, int number, Play *play)
{
    const Play oldest = duel->best[DUEL_REPLICATIONS - 1];
    memmove(duel->best + 1, duel->best, (DUEL_REPLICATIONS - 1) * sizeof *duel->best);
    memmove(duel->numbers + 1, duel->numbers, (DUEL_REPLICATIONS - 1) * sizeof *duel->numbers);
    *duel->best = *play;
    *duel->numbers = number;
    *play = oldest;
    duel->known = MIN(duel->known + 1, DUEL_REPLICATIONS);
}

static void play_best(void *context, int hand, int index)
{
    Duel *duel = context;
    player_play(search_player(duel->search, hand), duel->search->best, duel->numbers[index],
                &duel->best[index], NULL);
}

static void play_challenger(void *context, int hand, int index)
{
    Duel *duel = context;
    player_play(search_player(duel->search, hand), duel->rows, duel->numbers[index], &duel->challenger[index],
                NULL);
}

/* False if the replications could not be made. */
static bool play_heat(Duel *duel, int first, int end)
{
    PlanSearch *search = duel->search;
    const int cost = end - first + MAX(0, end - duel->known);
    if (search->spent + cost > search->budget)
        return false;
    search->spent += cost;
    for (int i = duel->known; i < end; i++)
        duel->numbers[i] = duel->next_number++;
    workers_share(search->problem->workers, duel->known, end, play_best, duel);
    workers_share(search->problem->workers, first, end, play_challenger, duel);
    duel->known = MAX(duel->known, end);
    return !workers_stopped(search->problem->workers);
}

/* By how many standard errors the challenger gains. What counts before the objective makes that infinite. */
static double lead(const Duel *duel, int count)
{
    const PlanProblem *problem = duel->search->problem;
    Moments gains = {0}, served = {0};
    for (int i = 0; i < count; i++) {
        moments_add(&gains, plays_score(problem, &duel->best[i], 1).standing.objective -
                                plays_score(problem, &duel->challenger[i], 1).standing.objective);
        moments_add(&served, duel->challenger[i].served - duel->best[i].served);
    }
    const PlanScore best = plays_score(problem, duel->best, count);
    const PlanScore challenger = plays_score(problem, duel->challenger, count);
    if (score_hides_delay(duel->rows, challenger, duel->search->best, best))
        return -HUGE_VAL;
    const bool serves_fewer = served.mean < -FEWER_SERVED_ERRORS * rounds_error(served, 0);
    const int order = score_order(challenger, best, serves_fewer ? best.served : -HUGE_VAL);
    const double gain = best.standing.objective - challenger.standing.objective,
                 error = rounds_error(gains, 0);
    if (!order && error > FORMULA_EPSILON * fabs(best.standing.objective) && isfinite(gain))
        return gain / error;
    const int sign = order ? -order
                           : standing_beats(challenger.standing, best.standing) -
                                 standing_beats(best.standing, challenger.standing);
    return sign ? sign * HUGE_VAL : 0;
}

bool duel_is_won(Duel *duel, const GArray *rows, const DuelHeat *heats)
{
    const bool random = duel->search->problem->random;
    duel->rows = rows;
    int count = 0;
    for (const DuelHeat *heat = heats;; heat++) {
        if (!random && heat->count < DUEL_REPLICATIONS)
            continue;
        if (!play_heat(duel, count, random ? heat->count : 1))
            return false;
        count = random ? heat->count : 1;
        const double errors = lead(duel, count);
        if (errors <= heat->stays)
            return false;
        /* A lead that is not that of the objective is never clear before the last heat. */
        if (errors > heat->wins && (isfinite(errors) || heat->count == DUEL_REPLICATIONS))
            break;
    }
    plan_copy(duel->search->best, rows);
    for (int i = 0; i < count; i++) {
        const Play beaten = duel->best[i];
        duel->best[i] = duel->challenger[i];
        duel->challenger[i] = beaten;
    }
    duel->known = count;
    return true;
}
