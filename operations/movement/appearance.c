#include "operations/movement/appearance.h"

#include "elements/boolean.h"
#include "operations/engine/hold.h"
#include "operations/model/graph.h"
#include "operations/movement/berth.h"
#include "operations/movement/head_on.h"
#include "operations/movement/single_line.h"
#include "operations/movement/stand.h"

#include <assert.h>
#include <glib.h>
#include <stdlib.h>
#include <string.h>

/* The record of a job is used again when it has left, so an entry keeps the serial too. */
typedef struct {
    Job *job;
    uint64_t serial;
} Newcomer;

/* Jobs that wait for one track, in order. Those that no longer wait are dropped when they come to the front.
 */
typedef struct {
    STACK(Newcomer) jobs;
    int front;
} TrackQueue;

/* What may lie ahead of a job at an operation. */
typedef enum {
    AHEAD_TRAIN = 1, /* a move or a stand */
    AHEAD_JOIN = 2,  /* a join, before any move */
} Ahead;

struct Appearances {
    STACK(Ranked) newcomers; /* of this tick; not yet in a queue */
    TrackQueue (*queues)[2]; /* by piece: first those beside a train there, then those outside */
    STACK(int) wanted;       /* the pieces whose queues are neither both empty nor closed */
    bool *closed;            /* by piece: nobody can appear there before it changes */
    unsigned *ahead;         /* by operation: bits of Ahead */
};

static unsigned look_ahead(const unsigned *ahead, const Operation *operation)
{
    unsigned all = operation->is_stand ? AHEAD_TRAIN : 0;
    EACH_EDGE (edge, operation, EDGE_TIMEOUT)
        all |= ahead[edge.to];
    for (const Variant *v = operation->variants; v < operation->variants + operation->variant_count; v++) {
        unsigned later = 0;
        EACH_VARIANT_EDGE (edge, v, EDGE_NEXT | EDGE_CHANCE)
            later |= ahead[edge.to];
        all |= v->move && !v->move->light ? AHEAD_TRAIN : later;
        all |= v->rendezvous && v->rendezvous->join ? AHEAD_JOIN : 0;
    }
    return all;
}

Appearances *appearances_new(World *world)
{
    const Operations *operations = &world->spec->operations;
    Appearances *it = GUARD_NEW(world->guard, Appearances, 1);
    it->queues = guard_alloc(world->guard, (size_t)world->spec->layout.count * sizeof *it->queues);
    it->closed = GUARD_NEW(world->guard, bool, world->spec->layout.count);
    it->ahead = GUARD_NEW(world->guard, unsigned, operations->count);
    /* The sweeps go up and down by turns, so that a chain written in either order takes few of them. */
    for (bool grew = true, up = false; grew; up = !up) {
        grew = false;
        for (int n = 0; n < operations->count; n++) {
            const int i = up ? n : operations->count - 1 - n;
            const unsigned ahead = look_ahead(it->ahead, &operations->items[i]);
            grew |= ahead != it->ahead[i];
            it->ahead[i] = ahead;
        }
    }
    return it;
}

static void reopen(World *world, int piece)
{
    Appearances *it = world->railway.appearances;
    if (!it->closed[piece])
        return;
    it->closed[piece] = false;
    world->railway.closed_queues--;
    STACK_PUSH(world->guard, it->wanted) = piece;
    world->railway.unsettled = true;
}

void appearance_notice(World *world, int change_id)
{
    const int piece = change_id < world->state.element_count ? world->state.elements[change_id].piece
                                                             : change_id - berth_change_id(world, 0);
    if (piece >= 0 && piece < world->spec->layout.count)
        reopen(world, piece);
}

void appearances_reset(World *world)
{
    Appearances *appearances = world->railway.appearances;
    for (int piece = 0; world->railway.closed_queues; piece++)
        reopen(world, piece);
    for (int i = 0; i < appearances->wanted.count; i++) {
        TrackQueue *queues = appearances->queues[appearances->wanted.items[i]];
        queues[0].jobs.count = queues[0].front = queues[1].jobs.count = queues[1].front = 0;
    }
    appearances->newcomers.count = appearances->wanted.count = 0;
}

static void add_newcomer(World *world, Job *job)
{
    STACK_PUSH(world->guard, world->railway.appearances->newcomers) = (Ranked){.job = job};
    world->railway.unsettled = true;
}

/* A job that comes to join a train on the track would keep that train out, or be kept out by it, unless both
 * have room. A spawned job that will never move is a task, and no train. */
static bool takes_room(const World *world, const Job *job)
{
    const Piece *piece = &world->spec->layout.pieces[job->position];
    const unsigned ahead = world->railway.appearances->ahead[job->operation->index];
    if (job->parent || piece->kind != PIECE_TRACK || !piece->built)
        return false;
    if (ahead & AHEAD_JOIN)
        return piece->shared && job->attributes[world->spec->length] > 0;
    return job->footing != FOOTING_BESIDE || ahead & AHEAD_TRAIN;
}

void appearance_begin(World *world, Job *job)
{
    if (world->railway.signalled && !job->parent) {
        head_on_note_train(world, job);
        if (world->spec->layout.pieces[job->position].kind == PIECE_BOUNDARY)
            single_line_note_arrival(world, job);
    }
    if (!takes_room(world, job)) {
        job->footing = FOOTING_USUAL;
        return;
    }
    if (job->footing != FOOTING_BESIDE)
        job->footing = FOOTING_OUTSIDE;
    add_newcomer(world, job);
}

void appearance_inherit(World *world, Job *job, const Job *other)
{
    if (hold_of_position(world, job)) {
        job->footing = job->footing || other->footing ? FOOTING_APPEARED : FOOTING_USUAL;
    } else if (other->footing == FOOTING_BESIDE && job->footing != FOOTING_BESIDE) {
        job->footing = FOOTING_BESIDE;
        add_newcomer(world, job);
    }
}

Job *appearance_successor(const World *world, const Job *job)
{
    const Appearances *it = world->railway.appearances;
    Job *successor = NULL;
    for (int i = it->newcomers.count - 1; i >= 0; i--) {
        Job *other = it->newcomers.items[i].job;
        if (other->footing != FOOTING_BESIDE || other->position != job->position)
            break;
        if (successor)
            return NULL;
        successor = other;
    }
    return successor;
}

static bool lacks_track(const Job *job)
{
    return job->state != JOB_GONE && (job->footing == FOOTING_OUTSIDE || job->footing == FOOTING_BESIDE);
}

static void queue_newcomers(World *world, Appearances *it)
{
    Ranked *newcomers = it->newcomers.items;
    for (int i = 0; i < it->newcomers.count; i++)
        newcomers[i].rank = newcomers[i].job->rank;
    if (it->newcomers.count > 1)
        qsort(newcomers, (size_t)it->newcomers.count, sizeof *newcomers, ranked_compare);
    for (int i = 0; i < it->newcomers.count; i++) {
        Job *job = newcomers[i].job;
        if (!lacks_track(job))
            continue;
        reopen(world, job->position);
        TrackQueue *queues = it->queues[job->position];
        if (!queues[0].jobs.count && !queues[1].jobs.count)
            STACK_PUSH(world->guard, it->wanted) = job->position;
        TrackQueue *queue = &queues[job->footing == FOOTING_OUTSIDE];
        STACK_PUSH(world->guard, queue->jobs) = (Newcomer){job, job->serial};
    }
    it->newcomers.count = 0;
}

static bool still_waits(Newcomer newcomer, int piece)
{
    return newcomer.job->serial == newcomer.serial && lacks_track(newcomer.job) &&
           newcomer.job->position == piece;
}

/* The first job that still waits in a queue of that piece, or NULL. */
static Job *front_of(TrackQueue *queue, int piece)
{
    Newcomer *jobs = queue->jobs.items;
    while (queue->front < queue->jobs.count && !still_waits(jobs[queue->front], piece))
        queue->front++;
    if (2 * queue->front > queue->jobs.count) {
        queue->jobs.count -= queue->front;
        memmove(jobs, jobs + queue->front, (size_t)queue->jobs.count * sizeof *jobs);
        queue->front = 0;
    }
    return queue->jobs.count ? jobs[queue->front].job : NULL;
}

static bool has_room(const World *world, const Job *job)
{
    if (boolean_is_free(&world->state, world->spec->layout.pieces[job->position].member))
        return true;
    /* A spawned train has the length of the one that made it, which must not count twice. */
    for (const Hold *hold = world->railway.tracks[job->position].end[SIDE_LEFT];
         hold && job->footing == FOOTING_BESIDE; hold = hold->beside[SIDE_RIGHT])
        if (hold->job && hold->job->family == job->family)
            return false;
    return berth_has_room(world, job->position, job->attributes[world->spec->length]);
}

/* When its wait ends, a job is booked as having held its elements all the while. It did not hold the track
 * until now. */
static void discount_wait(World *world, const Job *job, int track)
{
    const Tick waited = world->now - MAX(job->rank.ready, world->tally.from);
    if (waited > 0)
        *(double *)map_obtain(&world->tally.holding, pair_key(track, job->operation->index)) -=
            (double)waited;
}

/* On a shared track a train stands behind the others, so on a dead end it boxes nobody in. */
static Side end_taken(const Piece *piece)
{
    return piece->neighbour_count[SIDE_RIGHT] ? SIDE_LEFT : SIDE_RIGHT;
}

static void place(World *world, Job *job)
{
    const Piece *piece = &world->spec->layout.pieces[job->position];
    if (piece->shared)
        berth_enter(world, job, job->position, end_taken(piece));
    else
        hold_take(world, job, (Pick){piece->element, piece->member}, &job->held);
    job->held->fresh = false;
    job->footing = FOOTING_APPEARED;
    world->tracer.occupied.count = 0;
    if (job->state == JOB_QUEUED)
        discount_wait(world, job, piece->element);
    if (job->state == JOB_STANDING)
        stand_notify(world, job);
    head_on_note(world, job);
}

static bool may_appear(World *world, Job *job)
{
    return has_room(world, job) &&
           head_on_allows_appearance(world, job, end_taken(&world->spec->layout.pieces[job->position]));
}

/* Whether nobody can appear before the track changes or a newcomer joins its queue. On a shared track, the
 * room also depends on who is first in the queue, so that must be a job that stays there as it is. */
static bool stays_closed(const World *world, int piece, const Job *beside, const Job *outside)
{
    const Piece *track = &world->spec->layout.pieces[piece];
    if (!track->shared)
        return !boolean_is_free(&world->state, track->member);
    return !beside && !formula_given(&outside->operation->timeout) && !has_room(world, outside);
}

Job *appearance_place_next(World *world)
{
    Appearances *it = world->railway.appearances;
    world->judging.claiming = false;
    queue_newcomers(world, it);
    for (int i = it->wanted.count - 1; i >= 0; i--) {
        const int piece = it->wanted.items[i];
        Job *beside = front_of(&it->queues[piece][0], piece),
            *outside = front_of(&it->queues[piece][1], piece);
        if (!beside && !outside) {
            it->wanted.items[i] = it->wanted.items[--it->wanted.count];
            continue;
        }
        Job *job = beside && has_room(world, beside)       ? beside
                   : outside && may_appear(world, outside) ? outside
                                                           : NULL;
        if (job) {
            place(world, job);
            return job;
        }
        if (stays_closed(world, piece, beside, outside)) {
            it->wanted.items[i] = it->wanted.items[--it->wanted.count];
            it->closed[piece] = true;
            world->railway.closed_queues++;
            world->state.flags[world->spec->layout.pieces[piece].element] |= CHANGE_WATCHED;
            world->state.flags[berth_change_id(world, piece)] |= CHANGE_WATCHED;
        }
    }
    world->railway.unsettled |= it->wanted.count > 0;
    return NULL;
}

bool appearance_explain(const World *world, const Job *job, WaitReason *reason)
{
    assert(job->footing == FOOTING_OUTSIDE);
    if (reason->favourable && has_room(world, job))
        return false;
    const int track = world->spec->layout.pieces[job->position].element;
    reason_blame(reason, track, WHY_BUSY);
    reason_obstacle(reason, track);
    return true;
}

int appearance_own_need(const World *world, const Job *job, const Variant *variant)
{
    const Hold *own = job->footing == FOOTING_APPEARED ? hold_of_position(world, job) : NULL;
    for (int i = 0; own && i < variant->need_count; i++)
        if (elements_cover(&world->spec->elements, variant->needs[i].element, own->element))
            return i;
    return -1;
}

void appearance_note_start(World *world, Job *job, const Variant *variant)
{
    const int need = appearance_own_need(world, job, variant);
    if (need < 0 || !variant->needs[need].hold)
        return;
    hold_of_position(world, job)->fresh = true;
    job->footing = FOOTING_USUAL;
}
