#include "operations/movement/precedence.h"

#include "operations/movement/move_query.h"
#include "operations/movement/stand.h"

#include <glib.h>

/* A piece that a train takes is looked for this far ahead on its path. */
enum { PATH_SOUGHT = 256 };

/* What the dispatcher expects of one train. */
typedef struct Expectation {
    const TrainPath *path;
    const FamilyPath *family;
    struct Expectation *maker;               /* until it is made */
    struct Expectation *offspring, *sibling; /* those that it has yet to make */
    bool is_dropped;                         /* Its maker has left without making it. */
    uint64_t key;
    const Job *job; /* NULL until it appears; valid only while it has that serial */
    uint64_t serial;
    Tick planned;
    int next;     /* the first blocking of its path that lies ahead */
    Tick late;    /* when it was last seen; negative if it was early */
    Tick reserve; /* that it had passed by then */
    Tick alarm;   /* the last tick that was put on the agenda for it */
} Expectation;

/* A piece on the way of the train that asks. */
typedef struct {
    uint64_t stamp;
    bool wanted;           /* It is asked for now. */
    Tick planned, cleared; /* when the train is planned to take it, and when it would free it */
} PieceMark;

typedef struct Precedence {
    const FamilyPath *paths;
    Pool records;
    Map trains;                  /* Expectation *, by the job's key */
    Agenda coming;               /* Its events say when announced trains begin to matter. */
    STACK(Expectation *) listed; /* the trains that matter now */
    PieceMark *marks;            /* by element */
    uint64_t stamp;
} Precedence;

void precedence_init(World *world, const FamilyPath *paths)
{
    Precedence *all = world->precedence = GUARD_NEW(world->guard, Precedence, 1);
    all->paths = paths;
    all->marks = GUARD_NEW(world->guard, PieceMark, world->spec->elements.count);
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
}

static Expectation *expectation_of(const Precedence *all, uint64_t key)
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
    const Tick lead = MAX(world->spec->keep_order, world->spec->give_way);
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

SELDOM void precedence_announce(World *world, uint64_t key, int row, Tick planned, Tick comes)
{
    Precedence *all = world->precedence;
    const FamilyPath *family = &all->paths[row];
    if (!(family->path.count || family->offspring) || expectation_of(all, key))
        return;
    Expectation *train = expect(world, family, planned, comes - planned, comes);
    *(Expectation **)map_add(&all->trains, train->key = key) = train;
    expect_offspring(world, train, comes);
}

SELDOM void precedence_note_arrival(World *world, const Job *job)
{
    precedence_announce(world, job->key, job->row, job->planned, world->now);
    Expectation *train = expectation_of(world->precedence, job->key);
    if (train) {
        train->job = job;
        train->serial = job->serial;
    }
}

SELDOM void precedence_note_offspring(World *world, const Job *job, const Job *child, int operation)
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

/* The index of the first blocking of that element that lies ahead, or -1. */
static int find_ahead(const Expectation *train, int element)
{
    for (int i = train->next; i < MIN(train->path->count, train->next + PATH_SOUGHT); i++)
        if (train->path->items[i].element == element)
            return i;
    return -1;
}

SELDOM void precedence_note_take(World *world, const Job *job, int element)
{
    Expectation *train = expectation_of(world->precedence, job->key);
    const int at = train ? find_ahead(train, element) : -1;
    if (at < 0)
        return;
    train->next = at + 1;
    train->late = world->now - train->planned - train->path->items[at].from;
    train->reserve = train->path->items[at].reserve;
    for (Expectation *it = train->offspring; it; it = it->sibling) {
        it->late = train->late;
        it->reserve = train->reserve;
    }
}

static void list_trains(World *world, Precedence *all)
{
    while (agenda_next(&all->coming) <= world->now)
        STACK_PUSH(world->guard, all->listed) = agenda_take(&all->coming).subject;
    for (int i = 0; i < all->listed.count; i++) {
        Expectation *it = all->listed.items[i];
        if (!it->job || (it->job->state != JOB_GONE && it->job->serial == it->serial))
            continue;
        map_remove(&all->trains, it->key);
        it->is_dropped = true;
        for (Expectation *unmade = it->offspring; unmade; unmade = unmade->sibling)
            unmade->is_dropped = true;
    }
    int kept = 0;
    for (int i = 0; i < all->listed.count; i++) {
        if (all->listed.items[i]->is_dropped)
            pool_give(&all->records, all->listed.items[i]);
        else
            all->listed.items[kept++] = all->listed.items[i];
    }
    all->listed.count = kept;
}

/* The least time that the train needs from its next blocking, or from that of its maker, to that one. */
static Tick least_time_to(const Expectation *train, const Blocking *blocking)
{
    const Expectation *maker = train->maker;
    if (maker && maker->next < maker->path->count &&
        maker->path->items[maker->next].from < train->path->items->from)
        train = maker;
    const Blocking *next = &train->path->items[train->next];
    return MAX(0, blocking->from - next->from - (blocking->reserve - next->reserve));
}

static Tick expected_time(const World *world, const Expectation *train, const Blocking *blocking)
{
    const Tick reserve = blocking->reserve - train->reserve;
    const Tick late = reserve ? MAX(0, train->late - reserve) : train->late;
    return MAX(train->planned + blocking->from + late, world->now + least_time_to(train, blocking));
}

typedef struct {
    const World *world;
    const Job *job;
    int closed;
} Bypass;

/* A track is taken to be clear in time unless another train stands there. */
static bool is_clear(const void *context, int piece)
{
    const Bypass *bypass = context;
    const Piece *it = &bypass->world->spec->layout.pieces[piece];
    if (piece == bypass->closed || !it->built)
        return false;
    if (it->kind != PIECE_TRACK || !bypass->world->state.members[it->member].occupied)
        return true;
    const Job *holder = bypass->world->holding.holders[it->member]->job;
    return !holder || holder == bypass->job || holder->position != piece;
}

/* The nearest track of the path on one side of a blocking, or else that end of the path. */
static int track_beside(const World *world, const TrainPath *path, int at, int step)
{
    for (at += step; at >= 0 && at < path->count; at += step) {
        const int piece = world->state.elements[path->items[at].element].piece;
        if (world->spec->layout.pieces[piece].kind == PIECE_TRACK)
            return piece;
    }
    return step < 0 ? path->origin : path->last;
}

/* Whether the train could do without that blocking of its path, by another platform or another line. */
static bool has_bypass(const World *world, const Expectation *train, int at)
{
    const Blocking *blocking = &train->path->items[at];
    const Bypass bypass = {world, train->job, world->state.elements[blocking->element].piece};
    EACH_INDEX (choice, blocking->choices)
        if (is_clear(&bypass, *choice))
            return true;
    const RouteQuery query = {.origin = track_beside(world, train->path, at, -1),
                              .target = track_beside(world, train->path, at, 1),
                              .leaves = SIDE_ANY,
                              .enters = SIDE_ANY,
                              .most = 1};
    return !blocking->choices.count && world->spec->layout.pieces[bypass.closed].kind == PIECE_TRACK &&
           query.origin >= 0 && query.target >= 0 && query.origin != bypass.closed &&
           query.target != bypass.closed &&
           router_find_open(world->railway.router, &query, is_clear, &bypass).count;
}

/* Marks what the train asks for, and its way beyond that up to the next place where it can be passed. It
 * gives the time when the train would have cleared all of that. */
static Tick mark_way(World *world, const Expectation *train, WayRequest request)
{
    Precedence *all = world->precedence;
    const Blocking *items = train->path->items;
    Tick cleared = world->now;
    all->stamp++;
    for (int i = train->next; i < MIN(train->path->count, train->next + PATH_SOUGHT); i++) {
        const int piece = world->state.elements[items[i].element].piece;
        const bool wanted = indices_contain((Indices){request.count, (int *)request.pieces}, piece);
        const bool can_be_passed = world->spec->layout.pieces[piece].shared || has_bypass(world, train, i);
        if (can_be_passed && (!wanted || piece == request.pieces[request.count - 1]))
            break;
        const Tick ends = world->now + items[i].until - items[train->next].from;
        if (!can_be_passed && all->marks[items[i].element].stamp != all->stamp)
            all->marks[items[i].element] =
                (PieceMark){all->stamp, wanted, train->planned + items[i].from, ends};
        cleared = MAX(cleared, ends);
    }
    return cleared;
}

/* The last time at which the asking train would still wait for the other, or -1. */
static Tick wait_for(const World *world, const Expectation *other, uint64_t urgency, Tick since, Tick cleared)
{
    const Precedence *all = world->precedence;
    const ModelSpec *spec = world->spec;
    const Tick horizon = MAX(cleared, since + MAX(spec->keep_order, spec->give_way));
    Tick in_order = -1, giving_way = -1;
    bool hindered = false;
    for (const Blocking *it = other->path->items + other->next; it < other->path->items + other->path->count;
         it++) {
        const Tick expected = expected_time(world, other, it);
        const PieceMark *mark = &all->marks[it->element];
        if (expected > horizon)
            break;
        if (mark->stamp != all->stamp)
            continue;
        const bool outranked = spec->give_way && it->urgency > urgency;
        if (mark->wanted && !outranked && other->planned + it->from < mark->planned &&
            expected <= since + spec->keep_order)
            in_order = MAX(in_order, since + spec->keep_order - least_time_to(other, it));
        if (mark->wanted && it->urgency < urgency && expected <= since + spec->give_way)
            giving_way = MAX(giving_way, since + spec->give_way - least_time_to(other, it));
        hindered |= expected < mark->cleared;
    }
    return MAX(spec->keep_order ? in_order : -1, spec->give_way && hindered ? giving_way : -1);
}

/* Nobody knows when a train will go that waits for another to join. */
static bool lacks_partner(const World *world, const Expectation *train)
{
    const Job *job = train->job;
    const Rendezvous *rendezvous =
        job && job->state == JOB_QUEUED ? job->operation->variants->rendezvous : NULL;
    return rendezvous && rendezvous->join && !stand_matches(world, rendezvous, job);
}

static bool can_get_past(const World *world, const Expectation *train, int piece)
{
    const int in_its_way = find_ahead(train, world->spec->layout.pieces[piece].element);
    return (in_its_way < 0 || has_bypass(world, train, in_its_way)) &&
           (!train->maker || can_get_past(world, train->maker, piece));
}

SELDOM bool precedence_allows(World *world, Job *job, WayRequest request)
{
    Precedence *all = world->precedence;
    list_trains(world, all);
    Expectation *train = expectation_of(all, job->key);
    if (!train || !train->path->count ||
        world->now > request.since + MAX(world->spec->keep_order, world->spec->give_way))
        return true;
    const Tick cleared = mark_way(world, train, request);
    const uint64_t urgency = job_urgency(world, job);
    Tick last = -1;
    for (int i = 0; i < all->listed.count; i++) {
        const Expectation *other = all->listed.items[i];
        const Tick until = other == train || other->maker == train
                               ? -1
                               : wait_for(world, other, urgency, request.since, cleared);
        if (until > MAX(last, world->now) && !lacks_partner(world, other) &&
            can_get_past(world, other, request.origin))
            last = until;
    }
    if (last >= 0 && last != train->alarm)
        agenda_add(&world->agenda, train->alarm = last, EVENT_FIRST_TICK, NULL);
    return last < 0;
}
