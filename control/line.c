#include "control/line.h"

#include "operations/meeting.h"
#include "operations/move.h"
#include "operations/transfer.h"

static bool holds_piece(const World *world, const Job *job)
{
    for (const Hold *hold = job->held; hold; hold = hold->next)
        if (world->state.elements[hold->element].piece >= 0)
            return true;
    return false;
}

/* Two trains that fit as many of the targets fit the same ones. On a shared track every metre counts. */
static double fit_of(const World *world, const Job *job, const Move *move)
{
    const double length = job->attributes[world->station->length];
    const int target = move->light || move->to.here ? -1 : reference_element(world, &move->to.place, job);
    double fitting = 0;
    if (target < 0)
        return 0;
    EACH_INDEX (piece, world->state.elements[target].places) {
        if (world->station->layout.pieces[*piece].shared)
            return length;
        fitting += piece_fits(&world->station->layout.pieces[*piece], length);
    }
    return fitting;
}

static uint64_t travel_key(const World *world, const Job *job, uint64_t key)
{
    const Operation *operation = job->operation;
    key = stream_key(key, pair_key(job->position, job->heading));
    for (const Variant *v = operation->variants; v < operation->variants + operation->variant_count; v++) {
        if (v->move)
            key = number_key(key, fit_of(world, job, v->move));
        if (v->meeting)
            key = stream_key(key, meeting_key(v->meeting, job, true));
    }
    return key;
}

/* 64 bits stand for the whole description: among a million lines, two share a key once in 40 million runs. */
SELDOM uint64_t line_key(World *world, Job *job, const Likeness *likeness)
{
    uint64_t key = job->operation->hash;
    if (likeness->unique || (likeness->unique_branch && job->parent) ||
        (likeness->travels && holds_piece(world, job)))
        return stream_key(~key, job->serial);
    for (const Trait *trait = likeness->traits; trait < likeness->traits + likeness->trait_count; trait++) {
        const double value = world_try(world, job, 0, &trait->formula);
        key = number_key(key, trait->whole ? round_half_up(value) : value);
    }
    EACH_INDEX (attribute, likeness->attributes)
        key = number_key(key, job->attributes[*attribute]);
    if (likeness->planned)
        key = stream_key(key + (uint64_t)job->days, (uint64_t)job->planned);
    if (likeness->travels)
        key = travel_key(world, job, key);
    /* What a job holds decides which claims bind it. */
    for (const Hold *hold = likeness->contested ? job->held : NULL; hold; hold = hold->next)
        key += stream_key(0, (uint64_t)hold->element);
    return key;
}

HOT void adopt(Job *parent, Job *child)
{
    child->previous = parent;
    child->sibling = parent->child;
    if (UNLIKELY(parent->child))
        parent->child->previous = child;
    parent->child = child;
}

/* Of two heaps. The `sibling` and `previous` of the result are stale. */
static Job *meld(Job *a, Job *b)
{
    Job *first = rank_before(&b->rank, &a->rank) ? b : a;
    adopt(first, first == a ? b : a);
    return first;
}

static void crown(Line *line, Job *job)
{
    line->head = job;
    if (job)
        job->previous = job->sibling = NULL;
}

static SELDOM void insert_out_of_turn(Line *line, Job *job)
{
    crown(line, meld(line->head, job));
}

void line_insert(Line *line, Job *job)
{
    job->child = NULL;
    job->line = line;
    if (!line->head)
        crown(line, job);
    else if (LIKELY(line->last && rank_before(&line->last->rank, &job->rank)))
        adopt(line->last, job);
    else
        insert_out_of_turn(line, job);
    line->last = job;
}

/* The two passes of a pairing heap: meld neighbours, then all the pairs from the last back. */
static SELDOM Job *meld_siblings(Job *job)
{
    Job *pairs = NULL;
    while (job) {
        Job *second = job->sibling, *rest = second ? second->sibling : NULL;
        job = second ? meld(job, second) : job;
        job->sibling = pairs;
        pairs = job;
        job = rest;
    }
    Job *heap = NULL;
    for (Job *next; pairs; pairs = next) {
        next = pairs->sibling;
        heap = heap ? meld(heap, pairs) : pairs;
    }
    return heap;
}

static SELDOM void remove_from_within(Line *line, const Job *job, Job *below)
{
    *(job->previous->child == job ? &job->previous->child : &job->previous->sibling) = job->sibling;
    if (job->sibling)
        job->sibling->previous = job->previous;
    if (below)
        crown(line, meld(line->head, below));
}

void line_remove(Line *line, Job *job)
{
    Job *below = UNLIKELY(job->child && job->child->sibling) ? meld_siblings(job->child) : job->child;
    line->last = line->last == job ? NULL : line->last;
    if (LIKELY(job == line->head))
        crown(line, below);
    else
        remove_from_within(line, job, below);
}

Job *line_after(const Job *job)
{
    if (job->child)
        return job->child;
    while (!job->sibling) {
        while (job->previous && job->previous->child != job)
            job = job->previous;
        if (!job->previous)
            return NULL;
        job = job->previous;
    }
    return job->sibling;
}

void line_charge(World *world, Line *line)
{
    line_recount(line, world->state.now, 0, 0);
    blame_charge(&line->blame, line->delay, line->cost);
    world->tally.operations[line->operation].queued += line->delay;
    line->delay = line->cost = 0;
}
