/* The proposers of `istra optimize`, and the reasons for their steps. descent.c has the table. */
#ifndef OPTIMIZE_SEARCH_PROPOSERS_H
#define OPTIMIZE_SEARCH_PROPOSERS_H

#include "optimize/search/loop.h"

/* leap.c: the points that the forecast holds to be best; and a forced step with what makes up for it. */
void propose_leaps(SearchState *search, GArray *offers);
void propose_trades(SearchState *search, GArray *offers);

/* steps.c: further along the last step; along one axis; and every single step, even one that must lose. */
void propose_onward(SearchState *search, GArray *offers);
void propose_steps(SearchState *search, GArray *offers);
void propose_checks(SearchState *search, GArray *offers);

/* bundle.c: all that one variant of an operation needs. */
void propose_bundles(SearchState *search, GArray *offers);

/* restart.c: what the table of clashes suggests; points far from a design that is lost; and where the loop
 * ends if it begins with a dear purchase given back, or with a random change. */
void propose_clashes(SearchState *search, GArray *offers);
void propose_rescue(SearchState *search, GArray *offers);
void propose_detour(SearchState *search, GArray *offers);
void propose_restart(SearchState *search, GArray *offers);

/* reason.c: why the winner of a race is better than the incumbent; and "crew causes 71% of the delay". */
const char *reason_for_step(const SearchState *search, const CandidateDesign *winner, const char *trial);
const char *reason_of_culprit(Arena *arena, Culprit culprit);

#endif
