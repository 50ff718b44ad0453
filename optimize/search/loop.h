/* The loop of the search: a proposer offers candidates, they race the incumbent, and a winner is accepted.
 * The next turn goes to the proposer that has gained most for its replications. When none gains, the effort
 * doubles. The loop knows nothing of where the candidates come from: any table of proposers will do. */
#ifndef OPTIMIZE_SEARCH_LOOP_H
#define OPTIMIZE_SEARCH_LOOP_H

#include "optimize/search/race.h"

typedef struct {
    double promise; /* The most promising offers race first. */
    CandidateDesign *candidate;
} Offer;

typedef enum {
    PROPOSER_TRUSTED, /* Its offers race one at a time, from the first replication on, and need no proof. */
    PROPOSER_PLAIN,
    PROPOSER_ENDLESS, /* It always has more, so it spends only spare replications, and gives up in the end. */
    PROPOSER_LAST_RESORT, /* It is endless too, and waits for all others. It gets the rest of a budget. */
} ProposerKind;

typedef struct {
    ProposerKind kind;
    void (*propose)(SearchState *search, GArray *offers); /* It is asked until it has nothing new. */
    const char *trial; /* In the reason for a step, this says what was tried. It may be NULL. */
} Proposer;

/* Offers that point, unless it is the incumbent, or its parameters or its price alone rule it out. */
void offer_add(const SearchState *search, GArray *offers, const int *levels, double promise);

/* Puts the most promising first, and keeps no more than `most`. */
void offers_rank(GArray *offers, guint most);

typedef struct Loop Loop;

/* The search and the table must outlive it. */
Loop *loop_new(SearchState *search, const Proposer *table, int count);
void loop_free(Loop *loop);

typedef struct {
    CandidateDesign *winner; /* The caller makes it the incumbent before the next turn. It may be NULL. */
    const char *trial;       /* of its proposer */
    const char *stopped;     /* This says why there will be no more turns. It is NULL until then. */
} Turn;

/* One race, or one doubling of the effort. */
Turn loop_turn(Loop *loop);

#endif
