/* The search behind the router: the best few routes of one query. */
#ifndef ELEMENTS_ROUTE_SEARCH_H
#define ELEMENTS_ROUTE_SEARCH_H

#include "data/arena.h"
#include "elements/route_walk.h"

/* `remainders` are the walker's with nothing closed. The routes are allocated in `arena`. */
Routes route_search(Walker *walker, const Remainder *remainders, Arena *arena);

#endif
