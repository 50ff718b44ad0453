/* Says what values a formula can have without a run, from bounds on what it reads. This is interval
 * arithmetic. A range may be wider than the truth, but it must never leave out a value that a run can give.
 */
#ifndef DATA_FORMULA_RANGE_H
#define DATA_FORMULA_RANGE_H

#include "data/formula/formula.h"

/* Both ends are included, and may be infinite. */
typedef struct {
    double low, high;
} Range;

#define RANGE_ANY ((Range){-INFINITY, INFINITY})
#define RANGE_NOT_NEGATIVE ((Range){0, INFINITY})

static inline Range range_at(double value)
{
    return (Range){value, value};
}

/* The least range that holds both. */
static inline Range range_hull(Range a, Range b)
{
    return (Range){b.low < a.low ? b.low : a.low, b.high > a.high ? b.high : a.high};
}

static inline bool range_is_point(Range range)
{
    return range.low == range.high;
}

static inline bool range_may_hold(Range range)
{
    return range.low != 0 || range.high != 0;
}

static inline bool range_must_hold(Range range)
{
    return range.low > 0 || range.high < 0;
}

/* A distribution can stand for the range of all its values, for its mean, or for one draw. */
typedef enum { RANDOM_AS_RANGE, RANDOM_AS_MEAN, RANDOM_AS_DRAW } RandomReading;

/* This is like a Scope, with ranges for values. Where an array is NULL, nothing is known. */
typedef struct {
    const Range *state, *attributes, *locals;
    RandomReading random;
    uint64_t key;
    /* With RANDOM_AS_MEAN, the number of draws to average where the mean cannot be worked out, as in max(5;
     * exponential(5)). */
    int draws;
    const double *values; /* The state, if it is known exactly. */
} RangeScope;

/* Holds every value that a bound formula can have in the scope, and may hold more. */
Range formula_range(const Formula *formula, const RangeScope *scope);

#endif
