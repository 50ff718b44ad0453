/* The parts through which the state enters a formula. While they keep their values, the formula keeps its
 * value for every job, however the state changes. */
#ifndef DATA_FORMULA_STATE_PARTS_H
#define DATA_FORMULA_STATE_PARTS_H

#include "data/formula/formula.h"

/* As formula_job_parts, but finds the largest parts that read the state and no job. */
int formula_state_parts(Arena *arena, const Formula *formula, bool condition, Formula **parts);

/* In any one state, a formula may be a straight line in one number of the job: `slope * number + rest`. */
typedef struct {
    Formula number; /* reads the job, and no state */
    Formula slope;  /* reads no job; absent if the formula is no such line */
} FormulaLine;

FormulaLine formula_line(Arena *arena, const Formula *formula);

#endif
