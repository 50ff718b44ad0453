#include "operations/movement/precedence_state.h"

#include "operations/movement/move_query.h"
#include "operations/movement/move_search.h"
#include "operations/movement/stand.h"

#include <glib.h>

typedef struct {
    const MoveSearch *search;
    const Job *job;
    int closed;
} Bypass;

/* A track is taken to be clear in time unless another train stands there. */
static bool is_clear(const void *context, int piece)
{
    const Bypass *bypass = context;
    const World *world = bypass->search->world;
    const Piece *it = &world->spec->layout.pieces[piece];
    if (piece == bypass->closed || !it->built)
        return false;
    if (it->kind != PIECE_TRACK)
        return true;
    move_look_at(bypass->search, piece);
    const Job *holder =
        world->state.members[it->member].occupied ? world->holding.holders[it->member]->job : NULL;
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
static bool has_bypass(const MoveSearch *search, const Expectation *train, int at)
{
    const World *world = search->world;
    const Blocking *blocking = &train->path->items[at];
    const Bypass bypass = {search, train->job, world->state.elements[blocking->element].piece};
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
static Tick mark_way(const MoveSearch *search, const Expectation *train, const Route *request)
{
    const World *world = search->world;
    Precedence *all = world->precedence;
    const Blocking *items = train->path->items;
    Tick cleared = world->now;
    all->stamp++;
    for (int i = train->next; i < MIN(train->path->count, train->next + PATH_SOUGHT); i++) {
        const int piece = world->state.elements[items[i].element].piece;
        const bool wanted = indices_contain((Indices){request->count, (int *)request->pieces}, piece);
        const bool can_be_passed = world->spec->layout.pieces[piece].shared || has_bypass(search, train, i);
        if (can_be_passed && (!wanted || piece == request->pieces[request->count - 1]))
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
    const Tick horizon = MAX(cleared, since + spec_precedence_limit(spec));
    Tick in_order = -1, giving_way = -1;
    bool hindered = false;
    for (const Blocking *it = other->path->items + other->next; it < other->path->items + other->path->count;
         it++) {
        const Tick expected = expectation_time(world, other, it);
        const PieceMark *mark = &all->marks[it->element];
        if (expected > horizon)
            break;
        if (mark->stamp != all->stamp)
            continue;
        const bool outranked = spec->give_way && it->urgency > urgency;
        if (mark->wanted && !outranked && other->planned + it->from < mark->planned &&
            expected <= since + spec->keep_order)
            in_order = MAX(in_order, since + spec->keep_order - expectation_least_time(other, it));
        if (mark->wanted && it->urgency < urgency && expected <= since + spec->give_way)
            giving_way = MAX(giving_way, since + spec->give_way - expectation_least_time(other, it));
        hindered |= expected < mark->cleared;
    }
    return MAX(spec->keep_order ? in_order : -1, spec->give_way && hindered ? giving_way : -1);
}

/* The `join` for which a train may be waiting, or NULL. */
static const Rendezvous *join_of(const Expectation *train)
{
    const Job *job = train->job;
    const Rendezvous *rendezvous = job && (job->state == JOB_READY || job->state == JOB_QUEUED)
                                       ? job->operation->variants->rendezvous
                                       : NULL;
    return rendezvous && rendezvous->join ? rendezvous : NULL;
}

/* Nobody knows when a train will go that waits for another to join. */
static bool lacks_partner(const World *world, const Expectation *train)
{
    return join_of(train) && !stand_has_match(world, join_of(train), train->job);
}

static bool can_get_past(const MoveSearch *search, const Expectation *train)
{
    const int in_its_way = expectation_find(train, search->pieces[search->query.origin].element);
    return (in_its_way < 0 || has_bypass(search, train, in_its_way)) &&
           (!train->maker || can_get_past(search, train->maker));
}

typedef struct {
    const MoveSearch *search;
    const Expectation *train;
    uint64_t urgency;
    Tick cleared;               /* as mark_way gives it */
    const Expectation *awaited; /* the train for which it would wait longest, or NULL */
    Tick until;                 /* the last time at which it would wait for that one */
} Asker;

/* Looks for a longer wait among the trains that pass a piece that the asking train wants. */
static void wait_at(World *world, Asker *asker, int element)
{
    Precedence *all = world->precedence;
    const Tick since = asker->search->job->rank.ready, latest = since + spec_precedence_limit(world->spec);
    for (Passer **link = &all->passers[element], *it; (it = *link);) {
        Expectation *other = it->train;
        if (it->at < other->next || expectation_is_gone(other)) {
            *link = it->next;
            continue;
        }
        link = &it->next;
        if (other == asker->train || other->maker == asker->train || other->stamp == all->stamp ||
            expectation_time(world, other, &other->path->items[it->at]) > latest)
            continue;
        other->stamp = all->stamp;
        const Tick until = wait_for(world, other, asker->urgency, since, asker->cleared);
        if (until > asker->until && !lacks_partner(world, other) && can_get_past(asker->search, other)) {
            asker->awaited = other;
            asker->until = until;
        }
    }
}

/* The wait lasts until its time is up, unless there is news of the awaited train or of a piece that was
 * looked at. */
static void await_end(World *world, Expectation *train, const Asker *asker)
{
    const MoveSearch *search = asker->search;
    const Expectation *other = asker->awaited;
    if (asker->until != train->alarm)
        agenda_add(&world->agenda, train->alarm = asker->until, EVENT_ALARM,
                   &world->state.flags[spec_keyed_change_id(world->spec, train->key)]);
    move_await_train(search, train->key);
    move_await_train(search, other->key);
    move_await_priority(search, search->job);
    if (other->maker || join_of(other) || (other->job && other->job->position < 0))
        move_await_any_change(search);
}

NOT_INLINED bool precedence_allows(const MoveSearch *search, const Route *wanted)
{
    World *world = search->world;
    Job *job = search->job;
    Precedence *all = world->precedence;
    expectations_list(world, all);
    Expectation *train = expectation_of(all, job->key);
    if (!train || !train->path->count || world->now > job->rank.ready + spec_precedence_limit(world->spec))
        return true;
    Asker asker = {search, train, job_urgency(world, job), mark_way(search, train, wanted), NULL, world->now};
    for (int i = 0; i < wanted->count; i++) {
        const int element = search->pieces[wanted->pieces[i]].element;
        if (all->marks[element].stamp == all->stamp)
            wait_at(world, &asker, element);
    }
    if (asker.awaited)
        await_end(world, train, &asker);
    return !asker.awaited;
}
