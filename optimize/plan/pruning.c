/* The last stage tries the plan without each of its open rows, on new replications. A row stays only if it is
 * of some use there. */
#include "optimize/plan/duel.h"

/* The climb never comes to this replication. Under chance, the duel for a row takes about this many. */
enum { FIRST_NUMBER = 1 << 29, USUAL_DUEL = 48 };

static const DuelHeat HEATS[] = {
    {10, -3, INFINITY}, {24, -2, 2}, {48, -1.5, 1}, {DUEL_REPLICATIONS, -0.7, -0.7}};

typedef struct {
    Duel *duel;
    guint left; /* The rows before this one are still to be tried. */
} Pruning;

long pruning_reserve(const PlanSearch *search)
{
    const long rows = search->best->len;
    return MIN(search->budget / 4, search->problem->random ? (rows + 2) * USUAL_DUEL : rows + 1);
}

static void begin(PlanSearch *search)
{
    Pruning *pruning = search->state = g_new(Pruning, 1);
    *pruning = (Pruning){duel_new(search, FIRST_NUMBER), search->best->len};
}

static bool step(PlanSearch *search)
{
    Pruning *pruning = search->state;
    if (!pruning->left)
        return false;
    if (search->problem->open[plan_row(search->best, --pruning->left)->at.operation]) {
        g_autoptr(GArray) shorter = g_array_remove_index(g_array_copy(search->best), pruning->left);
        duel_is_won(pruning->duel, shorter, HEATS);
    }
    return true;
}

static void end(PlanSearch *search)
{
    Pruning *pruning = search->state;
    duel_free(pruning->duel);
    g_free(pruning);
}

const PlanStage PLAN_PRUNING = {begin, step, end};
