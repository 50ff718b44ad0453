/* The proposers that leave a local optimum. */
#include "data/random/stream.h"
#include "optimize/search/proposers.h"

/* If the first suggestions have all been tried, it asks for more, one at a time. */
void propose_clashes(SearchState *search, GArray *offers)
{
    const size_t axes = (size_t)search->lattice.count;
    int *points = g_new(int, axes *SUGGESTIONS);
    for (int n = 0, count = SUGGESTIONS; search->clashes && !offers->len && n < 4 * SUGGESTIONS; count = 1) {
        ClashSuggestion all[SUGGESTIONS];
        for (int i = 0; i < count; i++)
            all[i] = (ClashSuggestion){ldexp(BOLDNESS, -(n++ % SUGGESTIONS)), search_key(search),
                                       .levels = &points[(size_t)i * axes]};
        clashes_suggest(search->clashes, search->incumbent->levels, all, count,
                        workers_thread_count(search->archive->workers));
        for (const ClashSuggestion *it = all; it < all + count; it++) {
            search->starts += it->entries_read / ENTRIES_IN_START;
            if (race_is_open(search, archive_candidate(search->archive, it->levels),
                             (RaceRules){1, 1, LEAST_GAIN}))
                offer_add(search, offers, it->levels, it->gain);
        }
    }
    g_free(points);
}

/* These are the dearest design, the cheapest, all parameters at their highest and at their lowest, and points
 * that are spread evenly along each axis and over the whole lattice. */
void propose_rescue(SearchState *search, GArray *offers)
{
    if (search_rules_out(search, search->incumbent->levels))
        offer_add(search, offers, search->permitted, 1);
    const Lattice *lattice = &search->lattice;
    /* Where a range follows another parameter, single steps may lead nowhere. */
    const bool wanted = search_is_lost(search) || lattice->ranges_vary;
    for (int n = 0; wanted && n < MOST_OFFERS / 2; n++) {
        g_autofree int *levels = search_levels(search), *along = search_levels(search);
        for (int i = 0; i < lattice->count; i++) {
            const Axis *axis = &lattice->axes[i];
            const bool high = (n % 2 == 0) != (n < 2 && axis->price < 0);
            const double share = fmod(0.5 + n * sqrt(i + 1 + floor(0.5 + sqrt(i + 1))), 1);
            if (n >= 2 || axis->price != 0)
                levels[i] = n >= 4 ? (int)(share * (axis->top + 1.0)) : high ? axis->top : 0;
        }
        offer_add(search, offers, levels, -n);
        along[n % lattice->count] = levels[n % lattice->count];
        offer_add(search, offers, along, -n);
    }
}

/* Runs the loop from `start` with less effort, and offers only its end. */
static void retune(SearchState *search, GArray *offers, CandidateDesign *start, int held)
{
    static const Proposer RETUNERS[] = {{PROPOSER_TRUSTED, propose_leaps, NULL},
                                        {PROPOSER_PLAIN, propose_onward, NULL},
                                        {PROPOSER_PLAIN, propose_steps, NULL},
                                        {PROPOSER_ENDLESS, propose_clashes, NULL}};
    Archive *archive = search->archive;
    SearchState trip = *search;
    trip.effort = MAX(search->effort / THOROUGH_EFFORT, 1);
    trip.restarted = true;
    trip.held = held;
    trip.previous = trip.incumbent = start;
    const int allowance = archive->allowance;
    const int length = RESTART_LENGTH * (search->lattice.count + 2 * search->rugged_count) * trip.effort;
    archive->allowance = archive->spent + MIN(length, archive_left(archive) / 2);
    archive_replicate(archive, &start, 1, trip.effort);
    /* The table of clashes would only undo a random change. */
    Loop *loop = loop_new(&trip, RETUNERS, (int)G_N_ELEMENTS(RETUNERS) - (held < 0));
    for (Turn turn = {0}; !turn.stopped && !workers_stopped(archive->workers);)
        if ((turn = loop_turn(loop)).winner)
            search_accept(&trip, turn.winner);
    loop_free(loop);
    archive->allowance = allowance;
    offer_add(search, offers, trip.incumbent->levels, 0);
}

/* What was bought early shapes all that is tuned after it, until no single step can do without it. A detour
 * gives one step of it back. It is made once for each set of dear purchases, and again when the effort has
 * risen much. */
void propose_detour(SearchState *search, GArray *offers)
{
    const Lattice *lattice = &search->lattice;
    const int *levels = search->incumbent->levels;
    if (lattice->count < 2 || search_is_lost(search) || !search_is_thorough(search))
        return;
    const double dear = DEAR * search_scale(search);
    uint64_t purchases = 1 + g_bit_storage((gulong)search->effort / THOROUGH_EFFORT) / 2;
    for (int i = 0; i < lattice->count; i++)
        purchases =
            fabs(lattice->axes[i].price) > dear ? stream_key(purchases, (uint64_t)levels[i]) : purchases;
    for (int i = 0; i < lattice->count && !offers->len; i++) {
        CandidateDesign *start =
            search_neighbour(search, i, levels[i] + (lattice->axes[i].price > 0 ? -1 : 1));
        if (fabs(lattice->axes[i].price) <= dear || search->detours[i] == purchases || !start ||
            search_rules_out(search, start->levels))
            continue;
        search->detours[i] = purchases;
        retune(search, offers, start, i);
    }
}

/* Each axis is changed by chance, two on average. A rugged one may go anywhere, and another at most a third
 * of its range. Where all those points have been tried, the chance grows. */
void propose_restart(SearchState *search, GArray *offers)
{
    const int spent = search->archive->spent;
    for (int n = 0; n < MOST_OFFERS && search->archive->spent == spent; n++) {
        const int changes = 2 + n / PATIENCE;
        g_autofree int *levels = search_levels(search);
        for (int i = 0; i < search->lattice.count; i++) {
            const Axis *axis = &search->lattice.axes[i];
            const double share = stream_uniform(search_key(search));
            if (stream_uniform(search_key(search)) * search->lattice.count < changes)
                levels[i] =
                    search->rugged[i]
                        ? (int)(share * (axis->top + 1))
                        : axis_clamp(axis, levels[i] + round((2 * share - 1) * (1 + axis->top / 3.0)));
        }
        CandidateDesign *start = archive_candidate(search->archive, levels);
        if (start != search->incumbent && !start->failed && !search_rules_out(search, start->levels))
            retune(search, offers, start, -1);
    }
}
