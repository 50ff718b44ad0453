#include "operations/movement/connection.h"

#include "operations/engine/timetable.h"
#include "operations/model/feeders.h"

#include <assert.h>
#include <glib.h>

uint64_t rendezvous_key(const Rendezvous *rendezvous, const Job *job, bool mine)
{
    uint64_t key = (uint64_t)rendezvous->index;
    for (const Match *match = rendezvous->matches; match < rendezvous->matches + rendezvous->match_count;
         match++) {
        const int attribute = mine ? match->mine : match->theirs;
        key = match_key(key, attribute == MATCH_LABEL ? job->label : job->attributes[attribute]);
    }
    return key;
}

/* Whether it gives a job the same time whenever it is read. */
static bool is_fixed_time(const Formula *time)
{
    return formula_given(time) && !(time->reads & (READS_NOW | READS_CLOCK | READS_STATE));
}

/* Where the `after` has an operation of its own that only waits, the next operation is the departure. */
static const Operation *departure_ahead(const World *world, const Rendezvous *rendezvous, const Job *job)
{
    const Variant *variant = job->operation->variants;
    while (variant->rendezvous != rendezvous)
        variant++;
    if (formula_given(&variant->duration) || variant->move || variant->chance_count ||
        variant->next == OPERATION_NONE)
        return NULL;
    const Operation *next = &world->operations[variant->next];
    return is_fixed_time(&next->earliest) && !(next->earliest.reads & READS_RANDOM) && !next->set_count
               ? next
               : NULL;
}

static Tick due_to_leave(World *world, const Rendezvous *rendezvous, Job *job)
{
    const Operation *operation = job->operation;
    if (is_fixed_time(&operation->earliest))
        return timetable_earliest(world, job, operation);
    if (formula_given(&operation->due) && job->extras->due != TICK_NEVER)
        return job->extras->due;
    const Operation *departure = departure_ahead(world, rendezvous, job);
    if (departure)
        return timetable_earliest(world, job, departure);
    /* With no time to keep, it is due when it would have been ready had it arrived on time. */
    return job->rank.ready - (job->row >= 0 ? job->born - job->planned : 0);
}

static bool names_label(const Rendezvous *rendezvous)
{
    for (int i = 0; i < rendezvous->match_count; i++)
        if (rendezvous->matches[i].theirs == MATCH_LABEL)
            return true;
    return false;
}

typedef enum {
    FEEDER_NONE,     /* the connection leaves before the first feeder of the timetable */
    FEEDER_THAT_ONE, /* the job that is planned at `time` */
    FEEDER_ANY,      /* any job whose ending has not lapsed by `time` */
} FeederKind;

typedef struct {
    FeederKind kind;
    Tick time;
} Feeder;

static Feeder feeder_of(World *world, const Rendezvous *rendezvous, Job *job, uint64_t key)
{
    assert(!rendezvous->join);
    const Tick day = world->clock.day, due = due_to_leave(world, rendezvous, job),
               leaves = MAX(job->planned, due);
    FeedersAround around = feeders_around(world->spec->feeders, &world->clock, key, leaves);
    const Tick last = around.planned.last, next = around.planned.next;
    if (last == PLANNED_NONE && next == TICK_NEVER)
        return (Feeder){FEEDER_ANY, leaves};
    if (next != TICK_NEVER && (last == PLANNED_NONE || next - last >= day)) {
        /* The next one is meant if there is no other, or if it is the named train of this hour of the day. */
        const FeedersAround then = feeders_around(world->spec->feeders, &world->clock, key, next);
        if ((last == PLANNED_NONE && then.planned.next == TICK_NEVER) ||
            (names_label(rendezvous) && next - leaves <= day / 24 && then.planned.next - next >= day))
            around = then;
    }
    if (around.planned.last == PLANNED_NONE)
        return (Feeder){FEEDER_NONE, 0};
    /* A later feeder stands in for one that may never come, or whose ending may have been forgotten. */
    const bool sure = around.last_is_sure && around.planned.next >= job->rank.ready - day;
    return (Feeder){sure ? FEEDER_THAT_ONE : FEEDER_ANY, around.planned.last};
}

uint64_t rendezvous_class_key(World *world, const Rendezvous *rendezvous, Job *job)
{
    const uint64_t key = rendezvous_key(rendezvous, job, true);
    if (rendezvous->join)
        return key;
    const Feeder feeder = feeder_of(world, rendezvous, job, key);
    return stream_key(key + feeder.kind, (uint64_t)feeder.time);
}

static Tick lapses_without_timetable(const World *world, const Job *job)
{
    const Arrival *row = job->row < 0 ? NULL : &world->spec->arrivals[job->row];
    Tick interval = world->clock.day / 2;
    if (row && row->repeat)
        interval = MIN(interval, row->repeat);
    if (row && row->count > 1 && row->every.shape == SHAPE_CONSTANT && row->every.value > 0)
        interval = MIN(interval, clock_span(&world->clock, row->every.value));
    return job->planned + MAX(1, interval);
}

/* Connections that are due to leave from this time on do not take the job for their feeder. */
static Tick lapses(const World *world, const Job *job, uint64_t key)
{
    const PlannedAround planned =
        feeders_around(world->spec->feeders, &world->clock, key, job->planned).planned;
    return planned.last == job->planned ? planned.next : lapses_without_timetable(world, job);
}

/* The map of endings holds the latest lapse under the key itself, and that of each job under this one. */
static uint64_t ending_key(uint64_t key, Tick planned)
{
    return stream_key(~key, (uint64_t)planned);
}

bool connection_is_made(World *world, const Rendezvous *rendezvous, Job *job)
{
    const uint64_t key = rendezvous_key(rendezvous, job, true);
    const Feeder feeder = feeder_of(world, rendezvous, job, key);
    const Tick *lapse = map_find(&world->partners.connections,
                                 feeder.kind == FEEDER_THAT_ONE ? ending_key(key, feeder.time) : key);
    return feeder.kind == FEEDER_NONE || (lapse && *lapse > feeder.time);
}

bool connection_awaits(World *world, const Rendezvous *rendezvous, Job *job, const Job *other)
{
    const uint64_t key = rendezvous_key(rendezvous, job, true);
    const Feeder feeder = feeder_of(world, rendezvous, job, key);
    return feeder.kind != FEEDER_NONE && lapses(world, other, key) > feeder.time;
}

/* Drops the endings that no job, now or to come, could accept, so that memory does not grow with the horizon.
 */
static void forget_old_connections(World *world)
{
    Tick oldest = world->now - world->clock.day;
    EACH_JOB (job, world)
        oldest = job->planned < oldest ? job->planned : oldest;
    MapEntries entries = {0};
    map_sorted(&world->partners.connections, &entries);
    for (int i = 0; i < entries.count; i++)
        if (*(const Tick *)entries.items[i].record < oldest)
            map_remove(&world->partners.connections, entries.items[i].key);
    guard_release(entries.items);
    world->partners.connections_kept = world->partners.connections.count + world->jobs.records.made;
}

void connection_record(World *world, const Job *job)
{
    EACH_INDEX (index, job->operation->awaited_by) {
        const uint64_t key = rendezvous_key(world->spec->operations.rendezvous[*index], job, false);
        const Tick lapse = lapses(world, job, key);
        Tick *latest = map_obtain(&world->partners.connections, key);
        *latest = MAX(*latest, lapse);
        *(Tick *)map_obtain(&world->partners.connections, ending_key(key, job->planned)) = lapse;
        state_advance(&world->state, spec_keyed_change_id(world->spec, key));
    }
    if (world->partners.connections.count > 2 * world->partners.connections_kept + 1024)
        forget_old_connections(world);
}
