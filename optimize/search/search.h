/* The state of a search. The incumbent is the best design so far. A candidate replaces it only by beating it
 * on `effort` replications with the same random numbers. */
#ifndef OPTIMIZE_SEARCH_SEARCH_H
#define OPTIMIZE_SEARCH_SEARCH_H

#include "optimize/space/method.h"
#include "optimize/surrogate/clash.h"
#include "optimize/surrogate/forecast.h"

typedef struct {
    Arena *arena;
    Lattice lattice;
    Goal goal;
    Archive *archive;
    Forecast *forecast;
    Clashes *clashes;           /* or NULL */
    int reported_columns;       /* of the archive: those that a record shows */
    CandidateDesign *incumbent; /* the best so far */
    CandidateDesign *previous;  /* the incumbent before it, or the start */
    int effort;                 /* It never falls. */
    bool restarted;     /* This is a copy that runs from another start, and its effort stays as it is. */
    int held;           /* No offer may move this axis. It is -1 except on a detour. */
    uint64_t *detours;  /* For each axis, this stands for the purchases at its last detour. */
    bool deterministic; /* Nothing is random, so one replication is enough. */
    double caution;     /* the standard errors by which a limit must be kept */
    /* An overloaded design can look best, because the run ends before its queue has grown. Once that has
     * happened, the load of every candidate is judged before it races. */
    bool judges_load;
    /* For each axis: it has no price and no forecast, so it may have flats and many dips. */
    bool *rugged;
    int rugged_count;
    double patience; /* At each effort, an endless proposer may spend this many replications in vain. */
    /* This point comes nearest to the limits that the parameters alone decide. None that is farther is run.
     */
    int *permitted;
    double permitted_excess;
    bool has_budget;
    double starts;  /* of operations, in all replications so far */
    uint64_t draws; /* of search_key */
} SearchState;

/* Of a search whose arena, lattice and goal are filled in. It must stay where it is. */
void search_begin(SearchState *search, Workers *workers);
void search_clear(SearchState *search);

/* The replications that may go into long shots: the rest of the budget, or with none see SPARE_STARTS. */
int search_spare(const SearchState *search);

/* The most single steps that are tried around one design. The forecast ranks those of all but rugged axes. */
static inline guint search_breadth(const SearchState *search)
{
    return (guint)(MOST_OFFERS + MOST_OFFERS / 4 * search->rugged_count);
}

/* Each call gives another random key. The sequence depends only on the seed. */
uint64_t search_key(SearchState *search);

static inline void search_accept(SearchState *search, CandidateDesign *winner)
{
    search->previous = search->incumbent;
    search->incumbent = winner;
}

/* The incumbent with one axis moved; NULL if that is the incumbent. The level is cut to the axis. */
CandidateDesign *search_neighbour(const SearchState *search, int axis, double level);

/* A copy of the incumbent's levels. Free with g_free. */
int *search_levels(const SearchState *search);

/* Whether the point is ruled out with no simulation, by a limit on the parameters. */
bool search_rules_out(const SearchState *search, const int *levels);

/* Whether the effort is enough, or all that it will be, to try what the forecast is against. */
bool search_is_thorough(const SearchState *search);

/* Whether the incumbent fails, deadlocks, is overloaded or breaks a limit. */
bool search_is_lost(const SearchState *search);

/* Of an aim: over the candidate's first `count` replications; and of its lead over the incumbent. */
Moments search_moments(const SearchState *search, const CandidateDesign *candidate, int aim, int count);
Moments search_difference(const SearchState *search, const CandidateDesign *candidate, int aim);

/* A mean for each aim, and how they stand once the limits have the margin that the noise of `like` asks. */
void search_means(const SearchState *search, const CandidateDesign *candidate, double *means);
Standing search_standing_of(const SearchState *search, const double *means, const CandidateDesign *like);
Standing search_standing(const SearchState *search, const CandidateDesign *candidate);

/* What a design with these means would gain over the incumbent. */
double search_promise(const SearchState *search, const double *means);

/* Of one replication of the incumbent; 0 while it has only one. */
double search_variance(const SearchState *search, int aim);

/* The size of the incumbent's objective. */
double search_scale(const SearchState *search);

#endif
