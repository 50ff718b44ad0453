/* Reading arrivals.csv. */
#ifndef OPERATIONS_ARRIVAL_TABLE_H
#define OPERATIONS_ARRIVAL_TABLE_H

#include "operations/station.h"

/* Declares the flows, and an attribute for each column of the user's own. */
Table arrivals_declare(Station *station, Loader *loader);

/* Call last: which columns are text, and which nothing reads, follows from all other formulas. */
void arrivals_resolve(Station *station, Loader *loader, Table table);

void arrivals_bind(Station *station, Binder *binder);

#endif
