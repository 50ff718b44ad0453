/* The parts through which the state enters a formula. While they keep their values, the formula keeps its
 * value for every job, however the state changes. */
#ifndef DATA_FORMULA_STATE_PARTS_H
#define DATA_FORMULA_STATE_PARTS_H

#include "data/formula/formula.h"

/* As formula_job_parts, but finds the largest parts that read the state and no job. */
int formula_state_parts(Arena *arena, const Formula *formula, bool condition, Formula **parts);

/* Parts of several formulas that read the job. No two are the same. */
enum { JOB_PART_LIMIT = 32 };
typedef struct {
    int count; /* It passes the limit if the parts do not fit. */
    Formula items[JOB_PART_LIMIT];
} JobParts;

/* Gives the formula with attribute i in the place of part i. It adds its parts to the list, and sets their
 * bits in `used`. A part that gives -DBL_MAX has failed. */
Formula formula_over_parts(Arena *arena, const Formula *formula, bool condition, JobParts *list,
                           uint32_t *used);

/* Adds an attribute as it is to the list, and gives its place there. */
int job_parts_add_attribute(Arena *arena, JobParts *list, int attribute);

#endif
