/* Annealing, for a model in which nothing is random. A few chains anneal side by side, in cycles from hot to
 * cold. Now and then the worst chain goes on from the plan of the best. A change that is known to lose too
 * much is seldom simulated again, so a chain draws more changes than it makes replications. */
#include "optimize/plan/plan_search.h"

enum { CHAINS = 4, STARTS_PER_STEP = 40000, CYCLES = 3, PATIENT_CYCLES = 4 };

/* Temperatures are shares of the median loss of the changes that do harm. */
static const double HOT_SHARE = 0.3, COLD_SHARE = 0.02;
static const double SECOND_CHANGE = 0.25;

typedef struct {
    GArray *rows;
    Diary *diary;
    PlanScore score;
} PlanDraft;

typedef struct {
    PlanDraft now, next;
    GArray *best;
    PlanScore best_score;
    Play play;
    Amender *amender;
    double median_loss; /* 0 until a change has done harm */
    long spent;         /* in this step */
} PlanChain;

typedef struct {
    PlanSearch *search;
    PlanChain chains[CHAINS];
    PlanScore best;
    double wanted; /* the jobs that are served with the plan from which it started */
    int draws;     /* by each chain in one step */
    int steps, cycle_steps, improved_at;
    bool perfect; /* No train waits, and the objective is 0. */
} PlanAnnealing;

static void evaluate(const PlanSearch *search, int hand, PlanChain *chain, PlanDraft *draft)
{
    player_play(search_player(search, hand), draft->rows, 0, &chain->play, draft->diary);
    draft->score = plays_score(search->problem, &chain->play, 1);
    chain->spent++;
}

/* What counts before the objective makes the loss infinite. */
static double loss_of_next(const PlanAnnealing *annealing, PlanChain *chain)
{
    if (score_hides_delay(chain->next.rows, chain->next.score, chain->now.rows, chain->now.score))
        return INFINITY;
    const int order = score_order(chain->next.score, chain->now.score, annealing->wanted);
    if (order || !standing_beats(chain->now.score.standing, chain->next.score.standing))
        return order > 0 ? INFINITY : 0;
    const double loss = chain->next.score.standing.objective - chain->now.score.standing.objective;
    chain->median_loss =
        chain->median_loss > 0 ? chain->median_loss * (loss > chain->median_loss ? 1.02 : 0.98) : loss;
    return loss;
}

static void try_change(PlanAnnealing *annealing, int hand, PlanChain *chain, double heat)
{
    Amender *amender = chain->amender;
    plan_copy(chain->next.rows, chain->now.rows);
    if (!amender_change(amender, chain->next.rows, chain->now.diary))
        return;
    if (amender_share(amender) < SECOND_CHANGE)
        amender_change(amender, chain->next.rows, chain->now.diary);
    const uint64_t change = plan_hash(chain->next.rows) - plan_hash(chain->now.rows);
    const double bearable = -heat * chain->median_loss * log(1 - amender_share(amender));
    if (amender_doubts(amender, change, bearable))
        return;
    evaluate(annealing->search, hand, chain, &chain->next);
    const double loss = loss_of_next(annealing, chain);
    amender_learn(amender, change, loss);
    if (loss > bearable)
        return;
    const PlanDraft left = chain->now;
    chain->now = chain->next;
    chain->next = left;
    if (score_beats(chain->now.score, chain->best_score, annealing->wanted)) {
        plan_copy(chain->best, chain->now.rows);
        chain->best_score = chain->now.score;
    }
    plan_drop_idle_rows(chain->now.rows, chain->now.diary);
}

static void advance_chain(void *context, int hand, int index)
{
    PlanAnnealing *annealing = context;
    PlanChain *chain = &annealing->chains[index];
    chain->spent = 0;
    evaluate(annealing->search, hand, chain, &chain->now);
    for (int i = 0; i < annealing->draws && !workers_stopped(annealing->search->problem->workers); i++) {
        const double phase = (annealing->steps % annealing->cycle_steps + (double)i / annealing->draws) /
                             annealing->cycle_steps;
        try_change(annealing, hand, chain, HOT_SHARE * pow(COLD_SHARE / HOT_SHARE, phase));
    }
}

static bool is_perfect(const PlanDraft *draft)
{
    return !draft->diary->waits->len && !draft->score.unsound && draft->score.standing.objective == 0 &&
           draft->score.standing.excess == 0;
}

static void begin(PlanSearch *search)
{
    const PlanProblem *problem = search->problem;
    PlanAnnealing *annealing = search->state = g_new0(PlanAnnealing, 1);
    annealing->search = search;
    for (int i = 0; i < CHAINS; i++) {
        PlanChain *chain = &annealing->chains[i];
        *chain = (PlanChain){.now = {.rows = g_array_copy(search->best), .diary = diary_new(problem)},
                             .next = {.rows = g_array_copy(search->best), .diary = diary_new(problem)},
                             .best = g_array_copy(search->best),
                             .amender = amender_new(problem, problem->trial.seed + 1 + (uint64_t)i)};
        play_init(&chain->play, problem);
    }
    PlanDraft *start = &annealing->chains->now;
    evaluate(search, 0, annealing->chains, start);
    annealing->best = start->score;
    annealing->wanted = start->score.served;
    annealing->perfect = is_perfect(start);
    for (int i = 0; i < CHAINS; i++)
        annealing->chains[i].best_score = start->score;
    /* A small problem has few plans, and needs only short cycles. */
    const double cycle =
        fmin((double)(search->budget - search->spent) / CYCLES, 2.0 * search->starts * search->starts) /
        CHAINS;
    annealing->draws = (int)fmax(1, fmin(cycle / 8, (double)STARTS_PER_STEP / search->starts));
    annealing->cycle_steps = (int)fmax(1, cycle / annealing->draws);
}

static void compare_chains(PlanSearch *search, PlanAnnealing *annealing)
{
    PlanChain *leader = annealing->chains, *last = annealing->chains;
    for (PlanChain *chain = annealing->chains; chain < annealing->chains + CHAINS; chain++) {
        search->spent += chain->spent;
        leader = score_beats(chain->now.score, leader->now.score, annealing->wanted) ? chain : leader;
        last = score_beats(last->now.score, chain->now.score, annealing->wanted) ? chain : last;
        if (!score_beats(chain->best_score, annealing->best, annealing->wanted))
            continue;
        plan_copy(search->best, chain->best);
        annealing->best = chain->best_score;
        annealing->improved_at = annealing->steps;
    }
    annealing->perfect = is_perfect(&leader->now);
    if (last != leader && annealing->steps % MAX(1, annealing->cycle_steps / 4) == 0)
        plan_copy(last->now.rows, leader->now.rows);
}

static bool step(PlanSearch *search)
{
    PlanAnnealing *annealing = search->state;
    if (search->spent + (long)CHAINS * (annealing->draws + 1) + pruning_reserve(search) > search->budget ||
        annealing->steps - annealing->improved_at >= PATIENT_CYCLES * annealing->cycle_steps ||
        annealing->perfect)
        return false;
    workers_share(search->problem->workers, 0, CHAINS, advance_chain, annealing);
    annealing->steps++;
    compare_chains(search, annealing);
    return true;
}

static void end(PlanSearch *search)
{
    PlanAnnealing *annealing = search->state;
    for (PlanChain *chain = annealing->chains; chain < annealing->chains + CHAINS; chain++) {
        g_array_unref(chain->now.rows);
        g_array_unref(chain->next.rows);
        g_array_unref(chain->best);
        diary_free(chain->now.diary);
        diary_free(chain->next.diary);
        play_clear(&chain->play);
        amender_free(chain->amender);
    }
    g_free(annealing);
}

const PlanStage PLAN_ANNEALING = {begin, step, end};
