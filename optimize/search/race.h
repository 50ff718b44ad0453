/* A race compares candidates with the incumbent on the same random numbers. The replications of a candidate
 * double until it has the search's effort. It is dropped sooner if the upper bound of its gain is too small,
 * so a bad candidate costs only one or two replications. */
#ifndef OPTIMIZE_SEARCH_RACE_H
#define OPTIMIZE_SEARCH_RACE_H

#include "optimize/search/search.h"

/* How much better a candidate is than the incumbent, as a share: see standing_gain. */
typedef struct {
    double gain;
    double error;       /* the standard error of the gain */
    double upper_bound; /* the upper end of the interval of the gain */
} Advantage;

typedef struct {
    int least;    /* replications before any is dropped */
    double proof; /* the standard errors by which the winner must lead */
    double worth; /* A smaller gain is not taken under noise. */
} RaceRules;

/* The winner among distinct candidates, or NULL. The incumbent has the search's effort. */
CandidateDesign *race_run(const SearchState *search, const GPtrArray *entrants, RaceRules rules);

/* Whether a race would tell anything new about the candidate, or be won by it. */
bool race_is_open(const SearchState *search, const CandidateDesign *candidate, RaceRules rules);

/* Of a candidate that has a replication, or has failed. */
Advantage race_advantage(const SearchState *search, const CandidateDesign *candidate);

/* Whether it is the better of the two on their replications so far, by however little. */
bool race_leads(const SearchState *search, const CandidateDesign *candidate, const CandidateDesign *other);

/* Whether more replications might show the incumbent to be on the other side of a limit. */
bool race_near_limit(const SearchState *search);

#endif
