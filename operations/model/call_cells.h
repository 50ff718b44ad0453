/* The cells of calls.csv as railways print them: a dash for no value, and a stroke for a train that runs
 * through. Only call_table.c uses this. */
#ifndef OPERATIONS_MODEL_CALL_CELLS_H
#define OPERATIONS_MODEL_CALL_CELLS_H

#include "data/formula/names.h"

/* Whether the table has the columns that every call needs. If not, it reports them. */
bool call_cells_are_headed(Loader *loader, const Header *header);

/* The row with its marks turned into empty cells and a `pass`. It is the same row if it has no marks. */
const Row *call_cells_plain(Arena *arena, const Row *row);

#endif
