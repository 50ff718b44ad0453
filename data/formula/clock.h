/* Time in a run is a whole number of ticks, so that events at the same time are exactly equal. A Clock
 * converts between ticks and the model's time_unit. An Integral sums a level over time. */
#ifndef DATA_FORMULA_CLOCK_H
#define DATA_FORMULA_CLOCK_H

#include "data/base/compiler.h"
#include "data/base/date.h"
#include "data/formula/formula.h"

typedef int64_t Tick;

/* The longest run; and a span that outlasts it, yet can be added to any time without overflow. */
#define TICK_LIMIT ((Tick)1000000000000000)
#define TICK_NEVER ((Tick)1 << 56)
#define BITS_OF_NEVER ((uint64_t)(1023 + 56) << 52) /* as a double */

typedef struct Clock {
    double unit_seconds;
    double tick;     /* in time_unit */
    double per_unit; /* ticks in one time_unit */
    Tick day;
    ModelCalendar calendar;
} Clock;

/* The weekday of a time that is not negative, from 0 for Monday. */
static inline int clock_weekday(const Clock *clock, Tick time)
{
    const int first = clock->calendar.dated ? date_weekday(clock->calendar.start) : 0;
    return (int)((first + time / clock->day) % WEEK_DAYS);
}

/* A time in time_unit as a moment of data/base/date.h. It is NaN if the model has no dates. */
static inline double clock_moment(const Clock *clock, double time)
{
    return clock->calendar.dated ? (double)clock->calendar.start * DAY_SECONDS + time * clock->unit_seconds
                                 : NAN;
}

/* A day in time_unit. */
static inline double clock_day(const Clock *clock)
{
    return DAY_SECONDS / clock->unit_seconds;
}

/* A duration or interval in ticks: halves go up, and a negative one counts as 0. */
static inline Tick clock_span(const Clock *clock, double time)
{
    const double ticks = time * clock->per_unit + (0.5 + FORMULA_EPSILON);
    uint64_t bits;
    __builtin_memcpy(&bits, &ticks, sizeof bits);
    /* As bits, the negative numbers lie above all the positive, so one test finds both kinds of exception. */
    if (LIKELY(bits < BITS_OF_NEVER))
        return (Tick)ticks;
    return ticks > 0 ? TICK_NEVER : 0;
}

/* A time that may be negative. */
static inline Tick clock_ticks(const Clock *clock, double time)
{
    const double ticks = round_half_up(time * clock->per_unit);
    return ticks <= -(double)TICK_NEVER ? -TICK_NEVER : ticks < (double)TICK_NEVER ? (Tick)ticks : TICK_NEVER;
}

static inline double clock_time(const Clock *clock, Tick ticks)
{
    return (double)ticks * clock->tick;
}

/* A whole-number quantity summed over time. A change costs one multiplication, and the sum is exact. */
typedef struct {
    double level, offset;
} Integral;

static inline void integral_add(Integral *integral, double change, double now)
{
    integral->level += change;
    integral->offset -= change * now;
}

static inline double integral_until(const Integral *integral, double now)
{
    return integral->offset + integral->level * now;
}

static inline void integral_restart(Integral *integral, double now)
{
    integral->offset = -integral->level * now;
}

#endif
