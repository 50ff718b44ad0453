#include "operations/movement/precedence_state.h"

#include "operations/movement/move_query.h"
#include "operations/movement/stand.h"

#include <glib.h>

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

/* Nobody knows when a train will go that waits for another to join. */
static bool lacks_partner(const World *world, const Expectation *train)
{
    const Job *job = train->job;
    const Rendezvous *rendezvous = job && (job->state == JOB_READY || job->state == JOB_QUEUED)
                                       ? job->operation->variants->rendezvous
                                       : NULL;
    return rendezvous && rendezvous->join && !stand_matches(world, rendezvous, job);
}

static bool can_get_past(const World *world, const Expectation *train, int piece)
{
    const int in_its_way = expectation_find(train, world->spec->layout.pieces[piece].element);
    return (in_its_way < 0 || has_bypass(world, train, in_its_way)) &&
           (!train->maker || can_get_past(world, train->maker, piece));
}

typedef struct {
    const Expectation *train;
    WayRequest request;
    uint64_t urgency;
    Tick cleared; /* as mark_way gives it */
} Asker;

/* The last time at which the asking train would wait for one of those that pass a piece that it wants, if
 * that is after `last`. */
static Tick wait_at(World *world, const Asker *asker, int element, Tick last)
{
    Precedence *all = world->precedence;
    const Tick latest = asker->request.since + spec_precedence_limit(world->spec);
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
        const Tick until = wait_for(world, other, asker->urgency, asker->request.since, asker->cleared);
        if (until > MAX(last, world->now) && !lacks_partner(world, other) &&
            can_get_past(world, other, asker->request.origin))
            last = until;
    }
    return last;
}

NOT_INLINED bool precedence_allows(World *world, Job *job, WayRequest request)
{
    Precedence *all = world->precedence;
    expectations_list(world, all);
    Expectation *train = expectation_of(all, job->key);
    if (!train || !train->path->count || world->now > request.since + spec_precedence_limit(world->spec))
        return true;
    const Asker asker = {train, request, job_urgency(world, job), mark_way(world, train, request)};
    Tick last = -1;
    for (int i = 0; i < request.count; i++) {
        const int element = world->spec->layout.pieces[request.pieces[i]].element;
        if (all->marks[element].stamp == all->stamp)
            last = wait_at(world, &asker, element, last);
    }
    if (last >= 0 && last != train->alarm)
        agenda_add(&world->agenda, train->alarm = last, EVENT_FIRST_TICK, NULL);
    return last < 0;
}
