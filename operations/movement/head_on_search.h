/* Decides a request by searching the positions of all trains (lookahead.h), where their reservations cannot.
 * A move is refused only if it turns a position that can be solved into one that cannot. The answers are
 * cached for one replication. */
#ifndef OPERATIONS_MOVEMENT_HEAD_ON_SEARCH_H
#define OPERATIONS_MOVEMENT_HEAD_ON_SEARCH_H

#include "operations/movement/reservation.h"

typedef struct HeadOnSearch HeadOnSearch;

HeadOnSearch *head_on_search_new(World *world) __attribute__((returns_nonnull));

/* Forgets what earlier searches found. Where a search gives up depends on which of two like tracks it met
 * first, so one replication's must not serve the next. */
void head_on_search_reset(HeadOnSearch *search);

/* `before` is where the train is now. If it is not `inside`, it holds no track there. */
bool head_on_search_allows(HeadOnSearch *search, const Reservations *all, const Stance *before,
                           const Stance *after, bool inside);

#endif
