/* Reading information.csv. */
#ifndef OPERATIONS_INFORMATION_TABLE_H
#define OPERATIONS_INFORMATION_TABLE_H

#include "operations/station.h"

Table images_declare(Station *station, Loader *loader);
void images_resolve(Station *station, Loader *loader, Table table);
void images_bind(Station *station, Binder *binder);

/* Binds a probability; a constant outside 0 to 1 is an error. */
void chance_bind(Formula *chance, Binder *binder);

#endif
