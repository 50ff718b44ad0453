/* The search behind the router. It finds the fastest `most` routes of one query, among those that keep off
 * the pieces that the caller has closed in the walker. It leaves the walker as it found it. */
#ifndef ELEMENTS_TRACK_ROUTE_SEARCH_H
#define ELEMENTS_TRACK_ROUTE_SEARCH_H

#include "data/base/arena.h"
#include "elements/track/route_walk.h"

/* The walker must be open. The routes are allocated in `arena`. */
Routes route_search(Walker *walker, Arena *arena);

#endif
