/* The user's own columns of arrivals.csv: the attributes that jobs arrive with. */
#ifndef OPERATIONS_ATTRIBUTE_TABLE_H
#define OPERATIONS_ATTRIBUTE_TABLE_H

#include "operations/station.h"

void attributes_declare(Station *station, Loader *loader, const Header *header);

/* Fills in each arrival's attributes. A column that nothing reads is left alone, whatever it holds. */
void attributes_resolve(Station *station, Loader *loader, Table table);

#endif
