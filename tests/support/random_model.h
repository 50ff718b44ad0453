/* Small congested models that mix every feature of the format, with random values and many ties. */
#ifndef TESTS_SUPPORT_RANDOM_MODEL_H
#define TESTS_SUPPORT_RANDOM_MODEL_H

#include "tests/support/simulation.h"

/* The texts live in `arena`. */
Tables random_model(Arena *arena, uint32_t seed);

/* The same model with its rows in another order, as far as that order is no preference. */
Tables random_model_shuffled(Arena *arena, Tables tables, uint32_t seed);

/* Calls `check` for seeds 0 to `count` - 1, or for those that $ISTRA_SEEDS gives as "first last". */
void for_each_seed(uint32_t count, void (*check)(Arena *arena, uint32_t seed));

#endif
