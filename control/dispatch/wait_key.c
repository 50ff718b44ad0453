/* The key of a waiting job stands for all that its operation can tell of it (class_key.c). */
#include "control/dispatch/wait_class.h"

#include "operations/engine/follow_plan.h"
#include "operations/engine/job.h"
#include "operations/engine/transfer.h"
#include "operations/model/variant_index.h"
#include "operations/movement/coupling.h"
#include "operations/movement/head_on.h"
#include "operations/movement/move.h"

static bool holds_piece(const World *world, const Job *job)
{
    for (const Hold *hold = job->held; hold; hold = hold->next)
        if (world->state.elements[hold->element].piece >= 0)
            return true;
    return false;
}

/* Two trains that fit as many of the targets fit the same ones. */
static double fit_of(const World *world, const Job *job, const Move *move)
{
    const double length = job->attributes[world->spec->length];
    const int target = move->light || move->to.here ? -1 : reference_element(world, &move->to.place, job);
    double fitting = 0;
    if (target < 0)
        return 0;
    EACH_INDEX (piece, world->state.elements[target].places)
        fitting += piece_fits(&world->spec->layout.pieces[*piece], length);
    return fitting;
}

/* The wait for a faster route depends on how long a job has waited. Among equally urgent jobs the head has
 * waited longest, so if the head waits, they all do. */
static uint64_t move_key(World *world, Job *job, const Move *move, uint64_t key)
{
    key = number_key(key, fit_of(world, job, move));
    if (job->in_line)
        return key;
    key = stream_key(key, job->rank.urgency);
    if (move->speed.shape <= SHAPE_CONSTANT)
        return key;
    if (!move_has_shifting_speed(job, move))
        return number_key(key, move_ranking_speed(world, job, move));
    return move->speed.reads & (READS_JOB | READS_NOW | READS_RANDOM) ? stream_key(key, job->serial) : key;
}

/* What may decide the start of a train beyond the move itself. */
static uint64_t outlook_key(World *world, const Job *job, uint64_t key)
{
    if (job->in_line)
        return stream_key(~key, pair_key(job->flow, head_on_fitting(world, job)));
    /* Each train has its own place in the planned order, and its own draws. */
    if (spec_precedence_limit(world->spec) ||
        (head_on_may_apply(world->spec) && head_on_tells_all_apart(world)))
        return stream_key(key, job->serial);
    /* Whether a train runs on past a signal depends on its further way, which any attribute may decide. */
    for (int i = 0; world->railway.signalled && i < world->spec->attribute_count; i++)
        key = number_key(key, job->attributes[i]);
    if (world->railway.signalled && world->plan)
        key = stream_key(key, pair_key(job->label, job->flow));
    return world->railway.follows_trains && !world->railway.signalled
               ? stream_key(key, head_on_likeness(world, job))
               : key;
}

static uint64_t travel_key(World *world, Job *job, uint64_t key)
{
    key = stream_key(key, pair_key(job->position, job->heading));
    VariantWalk walk = variant_walk(job->operation, job->attributes);
    for (const Variant *v; (v = variant_walk_next(&walk));) {
        if (v->move)
            key = move_key(world, job, v->move, key);
        if (v->rendezvous)
            key = stream_key(key, rendezvous_class_key(world, v->rendezvous, job));
    }
    return key;
}

/* Whether the key can do without the traits of that use. */
static bool is_left_out(const Queue *queue, TraitUse use)
{
    const Crowd *crowd = queue->crowd;
    if (use == TRAIT_PRIORITY)
        return queue->class_key->led_by_head || (crowd && crowd->plan->ranks);
    return crowd && (use == TRAIT_CONDITION || (use == TRAIT_TRANSFER && crowd->plan->amounts));
}

static uint64_t load_key(const World *world, const Job *job, uint64_t key)
{
    uint64_t sum = 0;
    EACH_CARRIED (unit, world, job)
        sum += job->attributes[unit] != 0 ? number_hash(job->attributes[unit], (uint64_t)unit) : 0;
    return stream_key(key, sum);
}

/* A bunker with no limit takes any amount, unless it is closed. */
static uint64_t deal_key(const World *world, const Job *job, uint64_t key)
{
    for (int i = 0; i < job->operation->deal_count; i++) {
        const int bunker = job->operation->deals[i].bunker.element;
        const double amount = job->extras->transfers[i].amount;
        key = number_key(key,
                         bunker >= 0 && isinf(world->state.elements[bunker].capacity) ? amount > 0 : amount);
    }
    return key;
}

static uint64_t traits_key(World *world, Job *job, const ClassKey *class_key, const Queue *queue,
                           uint64_t key)
{
    for (const Trait *trait = class_key->traits; trait < class_key->traits + class_key->trait_count;
         trait++) {
        if (is_left_out(queue, trait->use))
            continue;
        const double value = world_try(world, job, 0, &trait->formula);
        key = number_key(key, trait->whole ? round_half_up(value) : value);
    }
    return key;
}

/* Jobs for which no variant is left can never start, so not even their priorities tell them apart. */
static uint64_t variants_key(World *world, Job *job, const ClassKey *class_key, const Queue *queue,
                             uint64_t key)
{
    VariantWalk walk = variant_walk(job->operation, job->attributes);
    for (const Variant *v; (v = variant_walk_next(&walk));) {
        const ptrdiff_t row = v - job->operation->variants;
        key = traits_key(world, job, &class_key->variant_keys[row], queue, stream_key(key, (uint64_t)row));
    }
    return key;
}

/* 64 bits stand for the whole description: among a million wait classes, two share a key once in 40 million
 * runs. */
NOT_INLINED uint64_t class_key_of(World *world, Job *job, const Queue *queue)
{
    const ClassKey *class_key = queue->class_key;
    const Crowd *crowd = queue->crowd;
    uint64_t key = job->operation->hash;
    /* Jobs that wait outside one track are all alike, since none can start and all blame that track. */
    if (job->footing == FOOTING_OUTSIDE) {
        key = stream_key(key + 1, (uint64_t)job->position);
        return crowd ? crowd_key(crowd, job, key) : key;
    }
    if (job->footing || (UNLIKELY(world->plan) && plan_holds(world, job)) ||
        (class_key->unique_branch && job->parent) || (class_key->travels && holds_piece(world, job)))
        return stream_key(~key, job->serial);
    key = class_key->variant_keys ? variants_key(world, job, class_key, queue, key)
                                  : traits_key(world, job, class_key, queue, key);
    if (crowd)
        key = crowd_key(crowd, job, key);
    if (class_key->puts_all && !is_left_out(queue, TRAIT_TRANSFER))
        key = load_key(world, job, key);
    EACH_INDEX (attribute, class_key->attributes)
        key = number_key(key, job->attributes[*attribute]);
    if (class_key->deals)
        key = deal_key(world, job, key);
    if (UNLIKELY(world->plan))
        key = plan_likeness(world, job, key);
    if (class_key->planned)
        key = stream_key(key + (uint64_t)job->days, (uint64_t)job->planned);
    if (class_key->moves_train)
        key = outlook_key(world, job, key);
    if (class_key->travels)
        key = travel_key(world, job, key);
    /* What a job holds decides which claims bind it. */
    for (const Hold *hold = class_key->contested ? job->held : NULL; hold; hold = hold->next)
        key += stream_key(0, (uint64_t)hold->element);
    const double length =
        class_key->shares_tracks && !job->in_line ? job->attributes[world->spec->length] : 0;
    return length > 0 && crowd && crowd->plan->lengths ? key : number_key(key, length);
}

uint64_t class_state_key(World *world, StateParts parts)
{
    uint64_t key = 0;
    for (int i = 0; i < parts.count; i++)
        key = number_key(key, world_try(world, NULL, 0, &parts.items[i]));
    return key | 1;
}
