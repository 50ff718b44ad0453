#include "optimize/search/loop.h"

#include "control/check/load.h"
#include "data/random/stream.h"

/* How one proposer stands. What it has gained and spent is halved at every step, so the recent counts most.
 */
typedef struct {
    const Proposer *proposer;
    bool dry;
    double gained, spent;
    double fruitless; /* It has spent this since the last large gain, or rise of the effort. */
} Account;

struct Loop {
    SearchState *search;
    const CandidateDesign *incumbent; /* The offers were made for this one. */
    GHashTable *refuted;              /* Changes that have lost wait until all else has been tried. */
    bool refuted_earlier;             /* Some of those lost against an earlier incumbent. */
    int spent_at_rise; /* This many were spent when the incumbent or the effort last changed. */
    double doubt;      /* This is the highest upper bound of any gain since then. */
    int count;
    Account accounts[];
};

/* Even if it had no cost but its price, and every other figure were perfect. A cost below 0 is a revenue,
 * which has no such floor. */
static bool loses_by_price(const SearchState *search, const int *levels)
{
    const Limit *aim = &search->goal.aims[0];
    const int work = archive_column(search->archive, figure_of(SCOPE_MODEL, 0, 0, METRIC_WORK_COST));
    const bool floored = aim->figure == figure_of(SCOPE_MODEL, 0, 0, METRIC_PRICE) ||
                         (aim->figure == figure_of(SCOPE_MODEL, 0, 0, METRIC_OBJECTIVE) &&
                          archive_mean(search->archive, search->incumbent, work) >= 0);
    if (!floored || aim->sign < 0 || search_is_lost(search))
        return false;
    g_autofree double *values = lattice_parameters(&search->lattice, levels);
    return design_price(search->lattice.origin->model, values, NULL) >
           search_standing(search, search->incumbent).objective + FORMULA_EPSILON * search_scale(search);
}

void offer_add(const SearchState *search, GArray *offers, const int *levels, double promise)
{
    const Offer offer = {promise, archive_candidate(search->archive, levels)};
    const bool moves_held =
        search->held >= 0 && levels[search->held] != search->incumbent->levels[search->held];
    if (offer.candidate != search->incumbent && !moves_held && !offer.candidate->forbidden &&
        !search_rules_out(search, offer.candidate->levels) &&
        !loses_by_price(search, offer.candidate->levels))
        g_array_append_val(offers, offer);
}

static int by_promise(const void *a, const void *b)
{
    const double first = ((const Offer *)a)->promise, second = ((const Offer *)b)->promise;
    return (first < second) - (first > second);
}

void offers_rank(GArray *offers, guint most)
{
    g_array_sort(offers, by_promise);
    g_array_set_size(offers, MIN(offers->len, most));
}

Loop *loop_new(SearchState *search, const Proposer *table, int count)
{
    Loop *loop = g_malloc(sizeof *loop + (size_t)count * sizeof(Account));
    *loop = (Loop){search, .refuted = g_hash_table_new(NULL, NULL), .count = count};
    for (int i = 0; i < count; i++)
        loop->accounts[i] = (Account){.proposer = &table[i]};
    return loop;
}

void loop_free(Loop *loop)
{
    g_hash_table_unref(loop->refuted);
    g_free(loop);
}

static void *change_of(const SearchState *search, const CandidateDesign *candidate)
{
    uint64_t key = 0;
    const int *from = search->incumbent->levels;
    for (int i = 0; i < search->lattice.count; i++)
        if (candidate->levels[i] != from[i])
            key = stream_key(stream_key(key, (uint64_t)i),
                             (uint64_t)from[i] << 32 | (uint64_t)candidate->levels[i]);
    return GSIZE_TO_POINTER(key); /* NOLINT(performance-no-int-to-ptr): GLib keeps a number so. */
}

static void start_afresh(Loop *loop, double doubt)
{
    for (Account *account = loop->accounts; account < loop->accounts + loop->count; account++) {
        account->dry = false;
        account->gained /= 2;
        account->spent /= 2;
    }
    loop->spent_at_rise = loop->search->archive->spent;
    loop->doubt = doubt;
}

static bool may_play(const SearchState *search, const Account *account, ProposerKind last, double patience)
{
    const ProposerKind kind = account->proposer->kind;
    if (account->dry || kind > last ||
        (kind > PROPOSER_TRUSTED && search->effort == 1 && !search_is_thorough(search)))
        return false;
    return kind < PROPOSER_ENDLESS || (account->fruitless < patience && search_spare(search) > 0);
}

/* Of the proposers up to the kind `last`, the one that has paid best; NULL if none may play. */
static Account *choose(Loop *loop, ProposerKind last, double patience)
{
    Account *chosen = NULL;
    double most = 0;
    for (Account *it = loop->accounts; it < loop->accounts + loop->count; it++) {
        const double pay = (UNKNOWN_GAIN + it->gained) / (1 + it->spent);
        if (pay > most && may_play(loop->search, it, last, patience)) {
            chosen = it;
            most = pay;
        }
    }
    return chosen;
}

static GPtrArray *heat_of(const Loop *loop, const Proposer *proposer, RaceRules rules)
{
    SearchState *search = loop->search;
    g_autoptr(GArray) offers = g_array_new(false, false, sizeof(Offer));
    proposer->propose(search, offers);
    offers_rank(offers, G_MAXUINT);
    const int size =
        proposer->kind == PROPOSER_TRUSTED ? 1 : CLAMP(search->archive->spent / HEAT_SHARE, 1, MOST_OFFERS);
    GPtrArray *heat = g_ptr_array_new();
    for (guint i = 0; i < offers->len && (int)heat->len < size; i++) {
        CandidateDesign *candidate = g_array_index(offers, Offer, i).candidate;
        if ((candidate->count || !g_hash_table_contains(loop->refuted, change_of(search, candidate))) &&
            race_is_open(search, candidate, rules) && !g_ptr_array_find(heat, candidate, NULL))
            g_ptr_array_add(heat, candidate);
    }
    return heat;
}

static Turn play(Loop *loop, Account *account)
{
    SearchState *search = loop->search;
    const RaceRules rules = {1, account->proposer->kind == PROPOSER_TRUSTED ? 0 : 1, LEAST_GAIN};
    const int before = search->archive->spent;
    g_autoptr(GPtrArray) heat = heat_of(loop, account->proposer, rules);
    const Turn turn = {race_run(search, heat, rules), account->proposer->trial, NULL};
    for (guint i = 0; i < heat->len; i++) {
        const CandidateDesign *candidate = heat->pdata[i];
        const double bound = candidate->count ? race_advantage(search, candidate).upper_bound : 0;
        loop->doubt = fmax(loop->doubt, bound);
        if (candidate != turn.winner && bound <= INDIFFERENCE &&
            (search->effort > 1 || search_is_thorough(search)))
            g_hash_table_add(loop->refuted, change_of(search, candidate));
    }
    account->spent += search->archive->spent - before;
    account->fruitless += search->archive->spent - before;
    account->dry = search->archive->spent == before;
    const double gain = turn.winner ? CLAMP(race_advantage(search, turn.winner).gain, 0, 1) : 0;
    account->gained += gain;
    for (int i = 0; i < loop->count; i++)
        loop->accounts[i].fruitless *= fmax(1 - gain / UNKNOWN_GAIN, 0);
    return turn;
}

/* The load is judged only if the tables offer some element more work than it can do. The confirmation would
 * find an overload too, but by then the budget may be spent. */
static bool discovers_overload(SearchState *search)
{
    if (search->restarted || search->judges_load || search->incumbent->load_judged)
        return false;
    Design *design = archive_bind(search->archive, search->incumbent->levels, NULL);
    const Loads loads = design ? loads_expect(design->arena, design) : (Loads){0};
    for (int i = 0; design && i < design->spec.elements.count; i++)
        if (loads.elements[i].load >= 1)
            archive_judge_load(search->archive, search->incumbent, search->deterministic ? 1 : 2);
    design_free(design);
    search->judges_load = search->incumbent->overloaded;
    return search->judges_load;
}

static bool can_sharpen(const SearchState *search)
{
    const int usual = MAX(USUAL_EFFORT, search->lattice.origin->replications);
    const int most = search->has_budget ? MOST_EFFORT : SPARE_EFFORT;
    return !search->deterministic && !search->restarted &&
           archive_left(search->archive) / 3 >= search->effort &&
           (search->effort < usual ||
            (search->effort < most && search_spare(search) / PATIENCE >= search->effort));
}

/* The second replication also shows whether anything is random. */
static Turn sharpen(Loop *loop)
{
    SearchState *search = loop->search;
    archive_replicate(search->archive, &search->incumbent, 1, 2 * search->effort);
    search->deterministic =
        search->effort == 1 && search->incumbent->count == 2 && !search->incumbent->varies;
    search->effort *= search->deterministic ? 1 : 2;
    start_afresh(loop, 0);
    for (int i = 0; i < loop->count; i++)
        loop->accounts[i].fruitless = 0;
    return (Turn){0};
}

Turn loop_turn(Loop *loop)
{
    SearchState *search = loop->search;
    if (loop->incumbent != search->incumbent) {
        loop->incumbent = search->incumbent;
        loop->refuted_earlier = g_hash_table_size(loop->refuted) > 0;
        start_afresh(loop, 0);
    }
    if (archive_left(search->archive) < 1)
        return (Turn){.stopped = "the budget was spent"};
    const bool hasty = search->effort < THOROUGH_EFFORT && can_sharpen(search);
    const bool impatient = hasty && search->archive->spent - loop->spent_at_rise >= PATIENCE * search->effort;
    Account *next = impatient ? NULL : choose(loop, PROPOSER_ENDLESS, search->patience);
    if (next)
        return play(loop, next);
    if (discovers_overload(search) || (!hasty && loop->refuted_earlier)) {
        g_hash_table_remove_all(loop->refuted);
        loop->refuted_earlier = false;
        start_afresh(loop, loop->doubt);
        return (Turn){0};
    }
    next = hasty ? NULL : choose(loop, PROPOSER_LAST_RESORT, search->patience);
    const bool noisy =
        sqrt(search_variance(search, 0) / search->effort) > SETTLED_ERROR * search_scale(search);
    const bool in_doubt =
        (hasty || noisy || loop->doubt > INDIFFERENCE || race_near_limit(search)) && can_sharpen(search);
    if (!next && !in_doubt && search->has_budget)
        next = choose(loop, PROPOSER_LAST_RESORT, INFINITY);
    if (next)
        return play(loop, next);
    if (in_doubt || (search->has_budget && can_sharpen(search)))
        return sharpen(loop);
    const bool spent =
        search->has_budget && archive_left(search->archive) / PATIENCE < MAX(search->effort, THOROUGH_EFFORT);
    return (Turn){.stopped = spent ? "the budget was spent" : "no step helped"};
}
