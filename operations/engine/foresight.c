#include "operations/engine/foresight.h"

#include "operations/engine/completion.h"
#include "operations/engine/follow_plan.h"
#include "operations/engine/itinerary.h"
#include "operations/engine/job.h"
#include "operations/engine/needs.h"
#include "operations/engine/reach.h"
#include "operations/engine/transfer.h"
#include "operations/model/graph.h"

#include <glib.h>
#include <string.h>

/* Chances that meet again within this many operations, none of which changes the way, decide nothing. */
enum { DETOUR_LIMIT = 16 };

/* The attributes and the counts of visits. */
static size_t size_of_numbers(const World *world)
{
    return world->jobs.records.size - sizeof(Job);
}

static void foresee(const Foresight *sight, int attribute, Range range)
{
    sight->world->judging.ranges[attribute] = range;
    if (range_is_point(range))
        sight->job->attributes[attribute] = range.low;
}

Foresight foresight_begin(World *world, Job *job, const bool *steers, double length)
{
    const Foresight sight = {world, job, steers, false, false, job->key, job->draw};
    memcpy(world->judging.attributes, job->attributes, size_of_numbers(world));
    for (int i = 0; i < world->spec->attribute_count; i++)
        world->judging.ranges[i] = range_at(job->attributes[i]);
    foresee(&sight, world->spec->length, range_at(length));
    return sight;
}

void foresight_end(const Foresight *sight)
{
    memcpy(sight->job->attributes, sight->world->judging.attributes, size_of_numbers(sight->world));
    sight->job->key = sight->own_key;
    sight->job->draw = sight->own_draw;
}

static bool may_draw(const Foresight *sight)
{
    return !sight->is_joiner && !sight->world->solo;
}

static Range range_for_job(Foresight *sight, const Formula *formula)
{
    sight->has_drawn |= may_draw(sight) && formula->reads & READS_RANDOM;
    return formula_range(formula, &(RangeScope){.attributes = sight->world->judging.ranges,
                                                .random = may_draw(sight) ? RANDOM_AS_DRAW : RANDOM_AS_RANGE,
                                                .key = sight->job->draw});
}

static bool is_followed(const ModelSpec *spec, const bool *steers, const Assignment *set)
{
    return !steers || steers[set->attribute] || set->attribute == spec->length;
}

void foresight_reach(Foresight *sight, int operation)
{
    const Operation *it = &sight->world->operations[operation];
    reach_draw_visit(sight->world, sight->job, it);
    for (const Assignment *set = it->sets; set < it->sets + it->set_count; set++)
        if (is_followed(sight->world->spec, sight->steers, set))
            foresee(sight, set->attribute, range_for_job(sight, &set->value));
}

/* Widens the ranges of the loads by what the variant takes in, or by what it gives away. */
static void doubt_loads(World *world, const Variant *variant, bool inward)
{
    for (const Transfer *it = variant->transfers; it < variant->transfers + variant->transfer_count; it++) {
        if ((it->kind <= TRANSFER_GAIN) != inward)
            continue;
        const double most =
            formula_given(&it->amount) ? formula_range(&it->amount, &(RangeScope){0}).high : INFINITY;
        const bool any_unit = it->bunker.attribute >= 0;
        const int end = any_unit ? world->spec->elements.unit_count : it->unit + 1;
        for (int unit = any_unit ? 0 : it->unit; unit < end; unit++) {
            Range *load = &world->judging.ranges[unit];
            *load = inward ? (Range){load->low, load->high + ceil(most)} : (Range){0, load->high};
        }
    }
}

double foresight_room(const Foresight *sight, Indices targets)
{
    double longest = 0;
    EACH_INDEX (target, targets) {
        const Piece *piece = &sight->world->spec->layout.pieces[*target];
        longest = piece->built ? MAX(longest, piece->usable_length) : longest;
    }
    return longest;
}

static bool is_too_long(const Foresight *sight, const Move *move)
{
    const int target = move && !move->light && !move->to.here
                           ? reference_element(sight->world, &move->to.place, sight->job)
                           : -1;
    return target >= 0 &&
           foresight_room(sight, sight->world->state.elements[target].places) + FORMULA_EPSILON <
               foresight_length(sight);
}

/* A variant for which the train may be too long counts only if there is no other. */
static const Variant *likely_variant(const Foresight *sight, const Operation *operation)
{
    const Variant *first = NULL;
    for (const Variant *v = operation->variants; v < operation->variants + operation->variant_count; v++) {
        if (!variant_may_apply(sight->world, sight->job, v) ||
            !plan_allows(sight->world, sight->job, operation, v))
            continue;
        if (operation->variant_count == 1 || !is_too_long(sight, v->move))
            return v;
        first = first ? first : v;
    }
    return first;
}

const Variant *foresight_start(const Foresight *sight, int operation)
{
    World *world = sight->world;
    const Variant *variant = likely_variant(sight, &world->operations[operation]);
    if (!variant)
        return NULL;
    doubt_loads(world, variant, true);
    if (variant->rendezvous && variant->rendezvous->join && !sight->is_joiner)
        world->judging.ranges[world->spec->length].high = INFINITY;
    return variant_for(world, sight->job, variant, false);
}

void foresight_spawn(const Foresight *sight, uint64_t draw, Indices operations, int index)
{
    const World *world = sight->world;
    const int attributes = world->spec->attribute_count;
    sight->job->key =
        job_offspring_key(world, draw, operations.items[index], job_spawn_number(operations, index, false));
    memset(&sight->job->attributes[attributes], 0,
           size_of_numbers(world) - (size_t)attributes * sizeof(double));
    for (int unit = 0; unit < world->spec->elements.unit_count; unit++)
        foresee(sight, unit, range_at(0));
}

int foresight_next(World *world, Job *job, const Variant *variant)
{
    int likeliest = OPERATION_NONE;
    double most = 0, rest = 1;
    EACH_VARIANT_EDGE (chance, variant, EDGE_CHANCE) {
        const double share =
            chance.amount->reads & READS_RANDOM ? 0 : fmin(rest, world_try(world, job, 0, chance.amount));
        likeliest = share > most ? chance.to : likeliest;
        most = fmax(most, share);
        rest -= share;
    }
    EACH_VARIANT_EDGE (next, variant, EDGE_NEXT)
        likeliest = rest > most ? next.to : likeliest;
    return likeliest;
}

static bool leaves_way_alone(const Operation *operation)
{
    bool alone = !operation->set_count && !operation->is_stand;
    for (const Variant *v = operation->variants; v < operation->variants + operation->variant_count; v++)
        alone &= (!v->move || v->move->light) && !v->chance_count && !v->split_count && !v->spawn.count &&
                 !v->transfer_count && v->next == operation->variants->next;
    return alone;
}

int foresight_skip_detour(const ModelSpec *spec, int operation)
{
    for (int i = 0; i < DETOUR_LIMIT && operation != OPERATION_NONE &&
                    leaves_way_alone(&spec->operations.items[operation]);
         i++)
        operation = spec->operations.items[operation].variants->next;
    return operation;
}

static bool chance_decides_way(const ModelSpec *spec, const Variant *variant)
{
    for (int i = 0; i < variant->chance_count; i++)
        if (foresight_skip_detour(spec, variant->chances[i].operation) !=
            foresight_skip_detour(spec, variant->next))
            return true;
    return false;
}

int foresight_onward(Foresight *sight, const Variant *variant)
{
    World *world = sight->world;
    Job *job = sight->job;
    Range *ranges = world->judging.ranges;
    doubt_loads(world, variant, false);
    if (variant->to_next_call) {
        itinerary_advance(world, job);
        for (int i = 0; i < world->spec->attribute_count; i++)
            ranges[i] = range_is_point(ranges[i]) ? range_at(job->attributes[i]) : ranges[i];
    }
    for (int i = 0; i < variant->split_count; i++) {
        const Range whole = ranges[world->spec->length],
                    cut = range_for_job(sight, &variant->splits[i].amount);
        foresee(sight, world->spec->length,
                (Range){whole.low - MAX(0, cut.high), whole.high - MAX(0, cut.low)});
    }
    const bool draws = may_draw(sight) && chance_decides_way(world->spec, variant);
    sight->has_drawn |= draws;
    const int next =
        draws ? reach_draw_next(world, job, variant, world_try) : foresight_next(world, job, variant);
    return itinerary_onward(world, job, next);
}

static void mark_sources(const ModelSpec *spec, const Operation *operation, bool *steers)
{
    for (const Assignment *set = operation->sets; set < operation->sets + operation->set_count; set++)
        if (is_followed(spec, steers, set))
            formula_mark_attributes(&set->value, steers);
    EACH_EDGE (part, operation, EDGE_SPLIT) {
        steers[spec->length] = true;
        formula_mark_attributes(part.amount, steers);
    }
}

void foresight_mark_sources(const ModelSpec *spec, bool *steers)
{
    for (int marked = 0, before = -1; marked > before;) {
        before = marked;
        for (int i = 0; i < spec->operations.count; i++)
            mark_sources(spec, &spec->operations.items[i], steers);
        marked = 0;
        for (int i = 0; i < spec->attribute_count; i++)
            marked += steers[i];
    }
}

bool foresight_may_draw(const ModelSpec *spec, const bool *steers)
{
    bool any = false;
    for (const Operation *it = spec->operations.items; it < spec->operations.items + spec->operations.count;
         it++) {
        for (const Assignment *set = it->sets; set < it->sets + it->set_count; set++)
            any |= is_followed(spec, steers, set) && set->value.reads & READS_RANDOM;
        EACH_EDGE (part, it, EDGE_SPLIT)
            any |= (part.amount->reads & READS_RANDOM) != 0;
        for (int v = 0; v < it->variant_count; v++)
            any |= chance_decides_way(spec, &it->variants[v]);
    }
    return any;
}
