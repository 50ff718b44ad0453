#include "operations/movement/stand.h"

#include "operations/movement/connection.h"

#include <assert.h>

static uint64_t key_of(const World *world, int rendezvous, const Job *job)
{
    return rendezvous_key(world->spec->operations.rendezvous[rendezvous], job, false);
}

void stand_notify(World *world, const Job *job)
{
    EACH_INDEX (index, job->operation->joined_by)
        state_advance(&world->state, spec_keyed_change_id(world->spec, key_of(world, *index, job)));
}

void stand_enter(World *world, Job *job)
{
    job->state = JOB_STANDING;
    EACH_INDEX (index, job->operation->joined_by) {
        Stand *stand = map_obtain(&world->partners.stands, key_of(world, *index, job));
        StandPlace *before = stand->last, *place = pool_take(&world->partners.places);
        while (before && rank_before(&job->rank, &before->job->rank))
            before = before->previous;
        *place = (StandPlace){.next = before ? before->next : stand->first, .previous = before, .job = job};
        *(before ? &before->next : &stand->first) = place;
        *(place->next ? &place->next->previous : &stand->last) = place;
    }
    integral_add(&world->tally.operations[job->operation->index].standing, 1, world->state.now);
    stand_notify(world, job);
}

void stand_leave(World *world, Job *job)
{
    assert(job->state == JOB_STANDING);
    EACH_INDEX (index, job->operation->joined_by) {
        const uint64_t key = key_of(world, *index, job);
        Stand *stand = map_obtain(&world->partners.stands, key);
        StandPlace *place = stand->first;
        while (place->job != job)
            place = place->next;
        *(place->previous ? &place->previous->next : &stand->first) = place->next;
        *(place->next ? &place->next->previous : &stand->last) = place->previous;
        pool_give(&world->partners.places, place);
        if (!stand->first)
            map_remove(&world->partners.stands, key);
    }
    integral_add(&world->tally.operations[job->operation->index].standing, -1, world->state.now);
    stand_notify(world, job);
}

const StandPlace *stand_matches(const World *world, const Rendezvous *rendezvous, const Job *job)
{
    const Stand *stand = map_find(&world->partners.stands, rendezvous_key(rendezvous, job, true));
    return stand ? stand->first : NULL;
}
