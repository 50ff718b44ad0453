#include "operations/movement/stand.h"

#include "operations/movement/berth.h"
#include "operations/movement/connection.h"

#include <assert.h>

static uint64_t key_of(const World *world, int rendezvous, const Job *job)
{
    return rendezvous_key(world->spec->operations.rendezvous[rendezvous], job, false);
}

int stand_change_id(const World *world, const Rendezvous *rendezvous, const Job *job)
{
    return spec_keyed_change_id(world->spec, rendezvous_key(rendezvous, job, true) + (job->position >= 0));
}

void stand_notify(World *world, const Job *job)
{
    for (const StandPlace *place = job->places; place; place = place->sibling) {
        state_advance(&world->state, spec_keyed_change_id(world->spec, place->key));
        state_advance(&world->state, job->position >= 0 ? berth_change_id(world, job->position)
                                                        : spec_keyed_change_id(world->spec, place->key + 1));
    }
}

static void list_in(Stand *stand, StandOrder order, StandPlace *place)
{
    StandPlace *before = stand->last;
    while (before && rank_before(&place->job->rank, &before->job->rank))
        before = before->previous[order];
    StandPlace *after = before ? before->next[order] : stand->first;
    place->previous[order] = before;
    place->next[order] = after;
    *(before ? &before->next[order] : &stand->first) = place;
    *(after ? &after->previous[order] : &stand->last) = place;
    stand->count++;
    stand->placeless += place->job->position < 0;
}

static void unlist(Stand *stand, StandOrder order, const StandPlace *place)
{
    StandPlace *before = place->previous[order], *after = place->next[order];
    *(before ? &before->next[order] : &stand->first) = after;
    *(after ? &after->previous[order] : &stand->last) = before;
    stand->count--;
    stand->placeless -= place->job->position < 0;
}

void stand_enter(World *world, Job *job)
{
    job->state = JOB_STANDING;
    job->places = NULL;
    EACH_INDEX (index, job->operation->joined_by) {
        StandPlace *place = pool_take(&world->partners.places);
        place->sibling = job->places;
        place->job = job;
        place->key = key_of(world, *index, job);
        job->places = place;
        list_in(map_obtain(&world->partners.stands, place->key), STAND_BY_MATCH, place);
        if (job->position >= 0)
            list_in(&world->railway.tracks[job->position].standing, STAND_BY_PIECE, place);
    }
    integral_add(&world->tally.operations[job->operation->index].standing, 1, world->state.now);
    stand_notify(world, job);
}

void stand_leave(World *world, Job *job)
{
    assert(job->state == JOB_STANDING);
    stand_notify(world, job);
    for (StandPlace *place; (place = job->places);) {
        Stand *stand = map_obtain(&world->partners.stands, place->key);
        unlist(stand, STAND_BY_MATCH, place);
        if (!stand->first)
            map_remove(&world->partners.stands, place->key);
        if (job->position >= 0)
            unlist(&world->railway.tracks[job->position].standing, STAND_BY_PIECE, place);
        job->places = place->sibling;
        pool_give(&world->partners.places, place);
    }
    integral_add(&world->tally.operations[job->operation->index].standing, -1, world->state.now);
}

StandWalk stand_walk(const World *world, const Rendezvous *rendezvous, const Job *job)
{
    const uint64_t key = rendezvous_key(rendezvous, job, true);
    const Stand *matching = map_find(&world->partners.stands, key);
    if (!matching)
        return (StandWalk){0};
    const Stand *here =
        job->position < 0 || matching->placeless ? NULL : &world->railway.tracks[job->position].standing;
    return here && here->count < matching->count ? (StandWalk){here->first, STAND_BY_PIECE, key}
                                                 : (StandWalk){matching->first, STAND_BY_MATCH, key};
}

Job *stand_walk_next(StandWalk *walk)
{
    for (const StandPlace *place; (place = walk->place);) {
        walk->place = place->next[walk->order];
        if (place->key == walk->key)
            return place->job;
    }
    return NULL;
}

bool stand_has_match(const World *world, const Rendezvous *rendezvous, const Job *job)
{
    return map_find(&world->partners.stands, rendezvous_key(rendezvous, job, true));
}
