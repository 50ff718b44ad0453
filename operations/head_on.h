/* The rule behind `avoid_head_on`: look ahead along every train's moves for a way in which all get through.
 */
#ifndef OPERATIONS_HEAD_ON_H
#define OPERATIONS_HEAD_ON_H

#include "operations/world.h"

/* False if all trains could get through now, but not once `train` has taken the route by that variant of
 * `job`'s operation. */
bool head_on_allows(World *world, Job *job, const Job *train, const Variant *variant, const Route *route);

#endif
