/* Lowering turns the rows of a design into what the engine runs. It gives each operation and each variant its
 * steps (model/step.h), and finds the operations that may inherit a member. It is done once, when the design
 * is bound, so the engine never has to find out what a row uses. */
#ifndef OPERATIONS_LOWERING_LOWERING_H
#define OPERATIONS_LOWERING_LOWERING_H

#include "operations/model/spec.h"

/* The whole of `spec` must be bound, and have no errors. */
void operations_lower(ModelSpec *spec, Arena *arena);

#endif
