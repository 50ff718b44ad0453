/* What a design consists of, for the page: elements, pieces, operations and how they follow one another. */
#ifndef ISTRA_REPORT_INVENTORY_H
#define ISTRA_REPORT_INVENTORY_H

#include "control/design.h"

#include <jansson.h>

json_t *inventory_json(const Design *design);

#endif
