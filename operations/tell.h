/* Telling the observer. A run that has none pays one test for each happening. */
#ifndef OPERATIONS_TELL_H
#define OPERATIONS_TELL_H

#include "operations/world.h"

#define OBSERVED(world, kind) UNLIKELY((world)->observed & 1U << (kind))

/* The further arguments are fields of the Happening. */
#define TELL(world, job, what, ...)                                                                          \
    do {                                                                                                     \
        if (OBSERVED(world, what))                                                                           \
            tell(world, job, &(Happening){.kind = (what), __VA_ARGS__});                                     \
    } while (0)

/* Fills in the time and all that describes `job`, which may be NULL. */
void tell(World *world, const Job *job, Happening *happening) __attribute__((cold));

/* Unless the observer last heard the same of this job. `other` is the serial of a train in its way, or 0. */
void tell_blame(World *world, Job *job, const Blame *blame, uint64_t other) __attribute__((cold));

#endif
