/* Knock-on delay says who was in the way. Each tick of delay that is blamed on an element or a group is
 * shared equally among the jobs that occupy its members and the members that are out of service.
 *
 * A name is watched from the time when a job waits for it. The state then lists each change of its members,
 * and knock_on_review takes those in when the tick is over. The watch ends when nobody has waited for some
 * time. So a name that nobody waits for costs nothing, and a change costs the same in a pool of any size. */
#ifndef OPERATIONS_ENGINE_KNOCK_ON_H
#define OPERATIONS_ENGINE_KNOCK_ON_H

#include "operations/engine/world.h"

/* A model with more flows than this has no knock-on figures, since it could have one for each pair. */
enum { KNOCK_ON_FLOW_LIMIT = 256 };

void knock_on_init(World *world);

/* `stepped` says that a program may inject outages which the tables do not show. */
void knock_on_reset(World *world, bool stepped);

/* Forgets all sums so far: a measured period begins. */
void knock_on_restart(World *world);

int knock_on_party(const World *world, const Job *job);

/* The flow of a job, as this module counts it. See ModelSpec.parties. */
static inline int knock_on_flow(const World *world, const Job *job)
{
    if (UNLIKELY(world->spec->parties))
        return knock_on_party(world, job);
    return world->causes.flow_count ? job->flow : 0;
}

/* Adds jobs to the count of their flow, or takes them from it. A count that comes to 0 is removed. */
void flow_count_add(World *world, FlowCount **list, int flow, int jobs, double rate);

/* Some jobs begin (1), go on (0) or cease (-1) to blame a cause, and its share of their delay rises by
 * `weight`. */
void knock_on_wait(World *world, const Exposure *exposure, FlowCount jobs, int sign, double weight);

/* Books delay that one job has suffered already. It goes to whoever the share names, and if that is nobody,
 * it is no knock-on delay. */
void knock_on_charge(World *world, const Share *share, int flow, Loss loss);

/* Books the delay at one name up to now. Call it before a bunker goes out of service or comes back. */
void knock_on_book(World *world, int name);

/* Takes in the members that have changed. */
void knock_on_review(World *world);

#endif
