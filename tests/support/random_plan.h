/* A plan.csv that suits a model, with rows of every kind drawn at random. */
#ifndef TESTS_SUPPORT_RANDOM_PLAN_H
#define TESTS_SUPPORT_RANDOM_PLAN_H

#include "tests/support/tables.h"

/* The same tables with a plan as their `others`. The text lives in `arena`. */
Tables with_random_plan(Arena *arena, Tables tables, uint32_t seed);

#endif
