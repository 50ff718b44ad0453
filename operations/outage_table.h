/* Reading outages.csv. */
#ifndef OPERATIONS_OUTAGE_TABLE_H
#define OPERATIONS_OUTAGE_TABLE_H

#include "operations/station.h"

void outages_read(Station *station, Loader *loader);
void outages_bind(Station *station, Binder *binder);

#endif
