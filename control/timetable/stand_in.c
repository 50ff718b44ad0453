#include "control/timetable/stand_in.h"

#include "operations/engine/needs.h"
#include "operations/movement/connection.h"
#include "operations/movement/stand.h"

#include <glib.h>
#include <string.h>

typedef struct {
    uint64_t wanted;
    InjectedJob job; /* `planned` is how long before its standing it was planned */
    double attributes[];
} StandIn;

struct StandIns {
    GHashTable *admitted, *noted; /* StandIn, by what is wanted */
};

StandIns *stand_ins_new(void)
{
    StandIns *all = g_new(StandIns, 1);
    all->admitted = g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL, g_free);
    all->noted = g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL, g_free);
    return all;
}

void stand_ins_free(StandIns *all)
{
    g_hash_table_unref(all->admitted);
    g_hash_table_unref(all->noted);
    g_free(all);
}

static uint64_t wanted_key(const Rendezvous *rendezvous, const Job *job, bool mine)
{
    return stream_key(rendezvous_key(rendezvous, job, mine), 0) | 1;
}

/* Of several that would do, the one with the least key is kept. */
static void note_job(StandIns *all, const World *world, const Job *job, uint64_t wanted)
{
    const StandIn *known = g_hash_table_lookup(all->noted, &wanted);
    if (stand_ins_have(all, wanted) || (known && known->job.key <= job->key))
        return;
    const size_t size = (size_t)world->spec->attribute_count * sizeof(double);
    StandIn *it = g_malloc(sizeof *it + size);
    it->wanted = wanted;
    it->job = (InjectedJob){job->key,
                            job->flow,
                            job->operation->index,
                            job->position,
                            job->label,
                            job->rank.ready - job->planned,
                            memcpy(it->attributes, job->attributes, size)};
    g_hash_table_replace(all->noted, &it->wanted, it);
}

void stand_ins_note(StandIns *all, const World *world)
{
    EACH_JOB (job, world)
        if (job->state == JOB_STANDING)
            EACH_INDEX (index, job->operation->joined_by)
                note_job(all, world, job, wanted_key(world->spec->operations.rendezvous[*index], job, false));
}

static gboolean admit(void *key, void *stand_in, void *admitted)
{
    return g_hash_table_insert(admitted, key, stand_in);
}

bool stand_ins_admit(StandIns *all)
{
    return g_hash_table_foreach_steal(all->noted, admit, all->admitted);
}

uint64_t stand_in_wanted(World *world, Job *job)
{
    const Operation *operation = job->operation;
    for (const Variant *v = operation->variants; v < operation->variants + operation->variant_count; v++)
        if (v->rendezvous && v->rendezvous->join && variant_may_apply(world, job, v))
            return stand_has_match(world, v->rendezvous, job) ? 0 : wanted_key(v->rendezvous, job, true);
    return 0;
}

bool stand_ins_have(const StandIns *all, uint64_t wanted)
{
    return g_hash_table_contains(all->admitted, &wanted);
}

/* A job that stands somewhere itself can join one that is nowhere. */
void stand_ins_bring(const StandIns *all, uint64_t wanted, Run *run, const Job *job)
{
    const StandIn *known = g_hash_table_lookup(all->admitted, &wanted);
    if (!known)
        return;
    InjectedJob copy = known->job;
    copy.planned = MAX(0, run->world.now - copy.planned);
    copy.piece = job->position < 0 ? copy.piece : -1;
    arrivals_inject(&run->arrivals, &run->world, run->world.now, &copy);
}
