/* The climb. In each round a new replication of the best plan suggests some changes. Those that gain in that
 * replication meet the best plan in a duel, the most promising first. The duel uses other replications, so a
 * change is not judged by the luck that suggested it. */
#include "optimize/plan/duel.h"

/* The climb is over after this many rounds in a row that had nothing new to try. */
enum { FIELD = 8, DRAWS = 4 * FIELD, EMPTY_ROUNDS = 24 };

/* It is also over when it has spent so much since its last gain: a share of the budget if the model is
 * random, and otherwise some replications for each start. */
static const double PATIENT_SHARE = 0.35, PATIENCE_PER_START = 3;

static const DuelHeat HEATS[] = {
    {4, 0, INFINITY}, {10, 0.3, 4}, {24, 0.8, 3}, {48, 1.3, 2.5}, {DUEL_REPLICATIONS, 2, 2}};

typedef struct {
    GArray *rows;
    uint64_t change;
    Play play;
    PlanScore score;
} PlanEntrant;

typedef struct {
    PlanSearch *search;
    Amender *amender;
    Duel *duel;
    int number; /* of the round's replication, which these two show */
    Play play;
    Diary *diary;
    bool stale; /* The best plan has changed since. */
    PlanEntrant field[FIELD];
    int empty_rounds;
    long improved_at;
} Climb;

static void begin(PlanSearch *search)
{
    Climb *climb = search->state = g_new0(Climb, 1);
    *climb = (Climb){.search = search,
                     .amender = amender_new(search->problem, search->problem->trial.seed),
                     .duel = duel_new(search, 0),
                     .diary = diary_new(search->problem),
                     .stale = true};
    play_init(&climb->play, search->problem);
    for (PlanEntrant *it = climb->field; it < climb->field + FIELD; it++) {
        it->rows = g_array_copy(search->best);
        play_init(&it->play, search->problem);
    }
}

static int draw_field(Climb *climb)
{
    const GArray *best = climb->search->best;
    const uint64_t hash = plan_hash(best);
    int count = 0;
    for (int i = 0; i < DRAWS && count < FIELD; i++) {
        PlanEntrant *it = &climb->field[count];
        plan_copy(it->rows, best);
        bool fresh = amender_change(climb->amender, it->rows, climb->diary);
        it->change = plan_hash(it->rows) - hash;
        for (int other = 0; other < count; other++)
            fresh &= climb->field[other].change != it->change;
        count += fresh && !amender_doubts(climb->amender, it->change, 0);
    }
    return count;
}

static void play_entrant(void *context, int hand, int index)
{
    Climb *climb = context;
    PlanEntrant *it = &climb->field[index];
    player_play(search_player(climb->search, hand), it->rows, climb->number, &it->play, NULL);
    it->score = plays_score(climb->search->problem, &it->play, 1);
}

/* Lets the entrants that beat the round's replication fight, and says whether one has won. */
static bool hold_duels(Climb *climb, int count)
{
    PlanSearch *search = climb->search;
    const PlanScore own = plays_score(search->problem, &climb->play, 1);
    g_autoptr(GArray) before = g_array_copy(search->best);
    bool won = false;
    for (PlanEntrant *next = climb->field; next < climb->field + count; next++) {
        for (PlanEntrant *it = next + 1; it < climb->field + count; it++)
            if (score_beats(it->score, next->score, own.served)) {
                const PlanEntrant better = *it;
                *it = *next;
                *next = better;
            }
        if (won)
            plan_carry_over(next->rows, before, search->best);
        if (score_beats(next->score, own, own.served) &&
            !score_hides_delay(next->rows, next->score, search->best, own) &&
            duel_is_won(climb->duel, next->rows, HEATS))
            won = true;
        else
            amender_learn(climb->amender, next->change, 1);
    }
    return won;
}

static bool step(PlanSearch *search)
{
    Climb *climb = search->state;
    const PlanProblem *problem = search->problem;
    const double patience =
        problem->random ? PATIENT_SHARE * (double)search->budget : PATIENCE_PER_START * search->starts;
    const long reserve = pruning_reserve(search);
    if (search->spent + 2 + reserve > search->budget || climb->empty_rounds >= EMPTY_ROUNDS ||
        (double)(search->spent - climb->improved_at) > patience)
        return false;
    if (problem->random || climb->stale) {
        climb->number = climb->duel->next_number++;
        player_play(search_player(search, 0), search->best, climb->number, &climb->play, climb->diary);
        search->spent++;
    }
    const int drawn = draw_field(climb), count = (int)MIN(drawn, search->budget - search->spent);
    climb->empty_rounds = count ? 0 : climb->empty_rounds + 1;
    workers_share(problem->workers, 0, count, play_entrant, climb);
    search->spent += count;
    climb->stale = hold_duels(climb, count);
    if (climb->stale)
        climb->improved_at = search->spent;
    else if (problem->random)
        duel_renew(climb->duel, climb->number, &climb->play);
    return true;
}

static void end(PlanSearch *search)
{
    Climb *climb = search->state;
    for (PlanEntrant *it = climb->field; it < climb->field + FIELD; it++) {
        g_array_unref(it->rows);
        play_clear(&it->play);
    }
    play_clear(&climb->play);
    diary_free(climb->diary);
    duel_free(climb->duel);
    amender_free(climb->amender);
    g_free(climb);
}

const PlanStage PLAN_CLIMBING = {begin, step, end};
