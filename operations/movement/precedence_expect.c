/* Follows the trains along their paths, to know when each will want a piece. */
#include "operations/movement/precedence_state.h"

#include <glib.h>
#include <string.h>

enum { FIRST_SWEEP = 16 };

void precedence_init(World *world, const FamilyPath *paths)
{
    Precedence *all = world->precedence = GUARD_NEW(world->guard, Precedence, 1);
    all->paths = paths;
    all->marks = GUARD_NEW(world->guard, PieceMark, world->spec->elements.count);
    all->passers = GUARD_NEW(world->guard, Passer *, world->spec->elements.count);
    pool_init(&all->passer_records, world->guard, sizeof(Passer));
    pool_init(&all->records, world->guard, sizeof(Expectation));
    map_init(&all->trains, world->guard, sizeof(Expectation *));
    agenda_init(&all->coming, world->guard);
}

void precedence_reset(World *world)
{
    Precedence *all = world->precedence;
    pool_reset(&all->records);
    map_reset(&all->trains);
    agenda_reset(&all->coming, world->agenda.end);
    all->listed.count = 0;
    all->sweep_at = FIRST_SWEEP;
    pool_reset(&all->passer_records);
    memset((void *)all->passers, 0, (size_t)world->spec->elements.count * sizeof(Passer *));
}

Expectation *expectation_of(const Precedence *all, uint64_t key)
{
    Expectation **known = map_find(&all->trains, key);
    return known ? *known : NULL;
}

/* The train begins to matter shortly before that time. */
static Expectation *expect(World *world, const FamilyPath *family, Tick planned, Tick late, Tick comes)
{
    Precedence *all = world->precedence;
    Expectation *train = pool_take(&all->records);
    *train = (Expectation){.path = &family->path, .family = family, .planned = planned, .late = late};
    const Tick lead = spec_precedence_limit(world->spec);
    agenda_add(&all->coming, MAX(0, comes - lead), EVENT_PLANNED, train);
    return train;
}

static void expect_offspring(World *world, Expectation *train, Tick comes)
{
    Expectation **link = &train->offspring;
    for (const FamilyPath *it = train->family->offspring; it; it = it->sibling, link = &(*link)->sibling) {
        *link = expect(world, it, train->planned, train->late, comes);
        (*link)->maker = train;
        (*link)->reserve = train->reserve;
    }
}

NOT_INLINED void precedence_announce(World *world, uint64_t key, int row, Tick planned, Tick comes)
{
    Precedence *all = world->precedence;
    const FamilyPath *family = &all->paths[row];
    if (!(family->path.count || family->offspring) || expectation_of(all, key))
        return;
    Expectation *train = expect(world, family, planned, comes - planned, comes);
    *(Expectation **)map_add(&all->trains, train->key = key) = train;
    expect_offspring(world, train, comes);
}

NOT_INLINED void precedence_note_arrival(World *world, const Job *job)
{
    precedence_announce(world, job->key, job->row, job->planned, world->now);
    Expectation *train = expectation_of(world->precedence, job->key);
    if (train) {
        train->job = job;
        train->serial = job->serial;
    }
}

NOT_INLINED void precedence_note_offspring(World *world, const Job *job, const Job *child, int operation)
{
    Precedence *all = world->precedence;
    while (job->parent)
        job = job->parent;
    Expectation *maker = expectation_of(all, job->key), **link = maker ? &maker->offspring : NULL;
    while (link && *link && (*link)->family->operation != operation)
        link = &(*link)->sibling;
    if (!link || !*link || expectation_of(all, child->key))
        return;
    Expectation *train = *link;
    *link = train->sibling;
    train->maker = NULL;
    train->job = child;
    train->serial = child->serial;
    *(Expectation **)map_add(&all->trains, train->key = child->key) = train;
    expect_offspring(world, train, world->now);
}

int expectation_find(const Expectation *train, int element)
{
    for (int i = train->next; i < MIN(train->path->count, train->next + PATH_SOUGHT); i++)
        if (train->path->items[i].element == element)
            return i;
    return -1;
}

NOT_INLINED void precedence_note_take(World *world, const Job *job, int element)
{
    Expectation *train = expectation_of(world->precedence, job->key);
    const int at = train ? expectation_find(train, element) : -1;
    if (at < 0)
        return;
    state_advance(&world->state, spec_keyed_change_id(world->spec, train->key));
    train->next = at + 1;
    train->late = world->now - train->planned - train->path->items[at].from;
    train->reserve = train->path->items[at].reserve;
    for (Expectation *it = train->offspring; it; it = it->sibling) {
        it->late = train->late;
        it->reserve = train->reserve;
    }
}

static bool has_left(const Expectation *train)
{
    return train->job && (train->job->state == JOB_GONE || train->job->serial != train->serial);
}

bool expectation_is_gone(const Expectation *train)
{
    return train->is_dropped || has_left(train) || (train->maker && has_left(train->maker));
}

static void add_passers(Precedence *all, Expectation *train)
{
    for (int at = train->next; at < train->path->count; at++) {
        Passer **first = &all->passers[train->path->items[at].element],
               *passer = pool_take(&all->passer_records);
        *passer = (Passer){*first, train, at};
        *first = passer;
    }
}

/* The passers are made anew, since most of them are behind their trains by now. */
static NOT_INLINED void sweep(Precedence *all)
{
    for (int i = 0; i < all->listed.count; i++) {
        Expectation *it = all->listed.items[i];
        for (int at = 0; at < it->path->count; at++)
            all->passers[it->path->items[at].element] = NULL;
        if (!has_left(it))
            continue;
        map_remove(&all->trains, it->key);
        it->is_dropped = true;
        for (Expectation *unmade = it->offspring; unmade; unmade = unmade->sibling)
            unmade->is_dropped = true;
    }
    pool_reset(&all->passer_records);
    int kept = 0;
    for (int i = 0; i < all->listed.count; i++) {
        Expectation *it = all->listed.items[i];
        if (it->is_dropped)
            pool_give(&all->records, it);
        else
            add_passers(all, all->listed.items[kept++] = it);
    }
    all->listed.count = kept;
    all->sweep_at = FIRST_SWEEP + 2 * kept;
}

void expectations_list(World *world, Precedence *all)
{
    while (agenda_next(&all->coming) <= world->now) {
        Expectation *train = agenda_take(&all->coming).subject;
        STACK_PUSH(world->guard, all->listed) = train;
        add_passers(all, train);
    }
    if (all->listed.count >= all->sweep_at)
        sweep(all);
}

Tick expectation_least_time(const Expectation *train, const Blocking *blocking)
{
    const Expectation *maker = train->maker;
    if (maker && maker->next < maker->path->count &&
        maker->path->items[maker->next].from < train->path->items->from)
        train = maker;
    const Blocking *next = &train->path->items[train->next];
    return MAX(0, blocking->from - next->from - (blocking->reserve - next->reserve));
}

Tick expectation_time(const World *world, const Expectation *train, const Blocking *blocking)
{
    const Tick reserve = blocking->reserve - train->reserve;
    const Tick late = reserve ? MAX(0, train->late - reserve) : train->late;
    return MAX(train->planned + blocking->from + late, world->now + expectation_least_time(train, blocking));
}
