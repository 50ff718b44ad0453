#include "operations/movement/railway.h"

#include "operations/movement/appearance.h"
#include "operations/movement/drive.h"
#include "operations/movement/request.h"

#include <string.h>

void railway_init(World *world)
{
    const ModelSpec *spec = world->spec;
    Guard *guard = world->guard;
    world->railway.tracks = GUARD_NEW(guard, Track, spec->layout.count);
    world->railway.spans = GUARD_NEW(guard, Span, spec->layout.count + 1);
    world->railway.cleared = GUARD_NEW(guard, double, spec->layout.count);
    world->railway.overlap = GUARD_NEW(guard, int, spec->layout.count);
    world->railway.tested = GUARD_NEW(guard, int, spec->layout.count ? spec->change_id_count : 0);
    world->railway.avoided.marks = GUARD_NEW(guard, uint64_t, spec->layout.count);
    world->railway.scout = guard_alloc(guard, world->jobs.records.size);
    world->railway.signalled = spec->layout.signalled;
    map_init(&world->partners.stands, guard, sizeof(Stand));
    pool_init(&world->partners.places, guard, sizeof(StandPlace));
    world->railway.appearances = spec->layout.count ? appearances_new(world) : NULL;
    world->railway.router = spec->layout.count ? router_new(&spec->layout) : NULL;
}

void railway_rewind(World *world)
{
    Railway *railway = &world->railway;
    if (railway->appearances)
        appearances_reset(world);
    railway->unsettled = railway->heeded = false;
    while (railway->used.count)
        railway->tracks[railway->used.items[--railway->used.count]] = (Track){0};
}

void railway_reset(World *world)
{
    drives_reset(world);
    railway_rewind(world);
    memset(world->railway.tracks, 0, (size_t)world->spec->layout.count * sizeof(Track));
    map_reset(&world->partners.stands);
    pool_reset(&world->partners.places);
}

void railway_notice(World *world, int change_id)
{
    if (world->railway.watches)
        request_notice(world, change_id);
    if (world->railway.closed_queues)
        appearance_notice(world, change_id);
}
