#include "control/check/journey_stay.h"

#include "data/random/stream.h"
#include "elements/track/blocking.h"

#include <assert.h>
#include <string.h>

enum { MOST_DRAWS = 4096 };

bool visit_always_needs(const Visit *visit, int element)
{
    int count = 0;
    for (int i = 0; i < visit->operation->variant_count; i++) {
        const Variant *variant = &visit->operation->variants[i];
        bool needs = variant->named_count && visit->variant_count == 1;
        for (int n = 0; n < variant->need_count; n++)
            needs = needs || variant->needs[n].element == element;
        count += needs && !visit->obstacles[i].kind;
    }
    return count == visit->variant_count;
}

static Range whole(Range amount)
{
    return (Range){fmax(0, round_half_up(amount.low)), fmax(0, round_half_up(amount.high))};
}

/* The attribute that holds what the job carries of the transfer's unit; -1 if the unit is not known. */
static int unit_of(const ModelSpec *spec, const Transfer *transfer, const Range *attributes)
{
    if (transfer->kind == TRANSFER_GAIN || transfer->kind == TRANSFER_DROP)
        return transfer->unit;
    const int bunker = reference_known(spec, &transfer->bunker, attributes);
    return bunker < 0 ? -1 : spec->elements.items[bunker].unit;
}

static void forget_loads(const ModelSpec *spec, Cohort *job)
{
    for (int unit = 0; unit < spec->elements.unit_count; unit++)
        job->attributes[unit] = RANGE_NOT_NEGATIVE;
}

static Range dealt(const ModelSpec *spec, const Stay *stay, const Transfer *deal, const RangeScope *before)
{
    const Operation *operation = stay->visit->operation;
    double total = 0;
    for (const Transfer *other = operation->deals; other < operation->deals + operation->deal_count;
         other++) {
        const Range weight =
            formula_given(&other->amount) ? formula_range(&other->amount, before) : range_at(1);
        total += range_is_point(weight) ? weight.low : NAN;
    }
    const int unit = unit_of(spec, deal, before->attributes);
    if (unit < 0 || !(total > 0))
        return RANGE_NOT_NEGATIVE;
    const double share =
        (formula_given(&deal->amount) ? formula_range(&deal->amount, before).low : 1) / total;
    const Range brought = before->attributes[unit];
    return share > 0 ? (Range){share * brought.low, share * brought.high} : range_at(0);
}

static void take_loads(const ModelSpec *spec, const Stay *stay, Cohort *job, Range *amounts)
{
    const Variant *variant = stay->way->variant;
    RangeScope before = stay->scope;
    before.attributes = stay->visit->cohort->attributes;
    for (int i = 0; i < variant->transfer_count; i++) {
        const Transfer *transfer = &variant->transfers[i];
        amounts[i] = formula_given(&transfer->amount) ? whole(formula_range(&transfer->amount, &before))
                                                      : RANGE_NOT_NEGATIVE;
        const int unit = unit_of(spec, transfer, job->attributes);
        if (transfer->kind == TRANSFER_DEAL)
            amounts[i] = dealt(spec, stay, transfer, &before);
        if (unit < 0)
            forget_loads(spec, job);
        else if (transfer->kind == TRANSFER_TAKE || transfer->kind == TRANSFER_GAIN)
            job->attributes[unit] = (Range){job->attributes[unit].low + amounts[i].low,
                                            job->attributes[unit].high + amounts[i].high};
    }
    if (variant->rendezvous && variant->rendezvous->join) {
        forget_loads(spec, job);
        job->attributes[spec->length] = RANGE_NOT_NEGATIVE;
    }
}

static void take_holdings(const Stay *stay, Cohort *job)
{
    const Variant *variant = stay->way->variant;
    for (const Need *need = variant->needs; need < variant->needs + variant->need_count; need++) {
        const double amount = fmin(whole(formula_range(&need->amount, &stay->scope)).low, MEMBER_LIMIT);
        if (need->hold && job->holding_count < HOLDING_LIMIT)
            job->holdings[job->holding_count++] = (HeldElement){
                need->element, visit_always_needs(stay->visit, need->element) ? (int)amount : 0};
    }
}

static double move_setting(const Formula *formula, const RangeScope *scope, double otherwise)
{
    const Range value = formula_given(formula) ? formula_range(formula, scope) : range_at(otherwise);
    return range_is_point(value) && value.low >= 0 && isfinite(value.low) ? value.low : NAN;
}

/* Works out `distance` and `running`, and says whether they are known. */
static bool run_route(const ModelSpec *spec, const Stay *stay, StayRoom *room)
{
    const CohortWay *way = stay->way;
    const Move *move = way->variant->move;
    room->locals[LOCAL_DISTANCE] = room->locals[LOCAL_RUNNING] =
        way->route_known && !way->route ? range_at(0) : RANGE_NOT_NEGATIVE;
    const Range length = move->light ? range_at(0) : stay->scope.attributes[spec->length];
    const double speed = move_setting(&move->speed, &stay->scope, 0);
    const Train train = {length.low,
                         move_setting(&move->acceleration, &stay->scope, move->bound.acceleration),
                         move_setting(&move->braking, &stay->scope, move->bound.braking),
                         speed == 0 ? move->bound.speed : speed, false};
    if (!way->route || !range_is_point(length) || length.low < 0 ||
        !isfinite(train.length + train.acceleration + train.braking + train.top_speed))
        return false;
    const Running running = running_over(&spec->layout, way->origin, way->route, train, room->cleared);
    const double unit = spec->clock.unit_seconds;
    const BlockRules rules = {move->bound.route_setup * unit, move->bound.route_release * unit,
                              move->bound.overlap};
    room->cleared[way->route->count] = 1;
    if (!move->light && running.seconds > 0 && way->route->signalled)
        blocking_shares(&spec->layout, way->origin, way->route, train, rules, room->cleared);
    room->locals[LOCAL_DISTANCE] = range_at(running.distance);
    room->locals[LOCAL_RUNNING] = range_at(running.seconds / spec->clock.unit_seconds);
    return true;
}

Stay stay_begin(const ModelSpec *spec, const Range *state, const Visit *visit, const CohortWay *way,
                Cohort *job, StayRoom *room)
{
    const Variant *variant = way->variant;
    for (int i = 0; i < LOCAL_COUNT; i++)
        room->locals[i] = RANGE_NOT_NEGATIVE;
    Stay stay = {visit,
                 way,
                 {state, job->attributes, room->locals, RANDOM_AS_MEAN, stream_key(1, room->stays++),
                  .draws = (int)fmin(MOST_DRAWS, ceil(job->samples * way->share))},
                 .amounts = room->amounts};
    take_holdings(&stay, job);
    take_loads(spec, &stay, job, room->amounts);
    if (variant->move && run_route(spec, &stay, room))
        stay.cleared = room->cleared;
    const Range duration = variant->move && !formula_given(&variant->duration)
                               ? room->locals[LOCAL_RUNNING]
                               : formula_range(&variant->duration, &stay.scope);
    stay.duration = (Range){fmax(0, duration.low), fmax(0, duration.high)};
    for (int i = 0; i < variant->transfer_count; i++) {
        const Transfer *transfer = &variant->transfers[i];
        const int unit = unit_of(spec, transfer, job->attributes);
        /* A `put` with no amount gives all that the job carries. That is known only if nothing is given away
         * before it. */
        if (transfer->kind >= TRANSFER_PUT && !formula_given(&transfer->amount) && unit >= 0 &&
            (i == 0 || transfer[-1].kind < TRANSFER_DEAL))
            room->amounts[i] = job->attributes[unit];
    }
    return stay;
}

static void give_loads(const ModelSpec *spec, const Stay *stay, Cohort *job)
{
    const Variant *variant = stay->way->variant;
    for (int i = 0; i < variant->transfer_count; i++) {
        const Transfer *transfer = &variant->transfers[i];
        const int unit = unit_of(spec, transfer, job->attributes);
        if (unit < 0 || transfer->kind < TRANSFER_DEAL)
            continue;
        Range *load = &job->attributes[unit];
        const Range given = stay->amounts[i];
        if (transfer->kind != TRANSFER_DEAL && !formula_given(&transfer->amount))
            *load = range_at(0);
        else
            *load = whole((Range){load->low - given.high, load->high - given.low});
    }
    /* The shares of a deal add up to the whole, whatever rounding has made of them. */
    for (int i = 0; i < variant->transfer_count; i++) {
        const int unit = unit_of(spec, &variant->transfers[i], job->attributes);
        if (unit >= 0 && variant->transfers[i].kind == TRANSFER_DEAL)
            job->attributes[unit] =
                variant->transfers[0].kind == TRANSFER_DEAL ? range_at(0) : RANGE_NOT_NEGATIVE;
    }
}

/* Of the first `count` holdings, gives up those that may be of `element`; says how many of them are left. */
static int let_go(const Elements *elements, Cohort *job, int count, int element)
{
    assert(count <= job->holding_count && job->holding_count <= HOLDING_LIMIT);
    int kept = 0, left = count;
    for (int i = 0; i < job->holding_count; i++) {
        if (i < count && elements_overlap(elements, element, job->holdings[i].element))
            left--;
        else
            job->holdings[kept++] = job->holdings[i];
    }
    memset(job->holdings + kept, 0, (size_t)(job->holding_count - kept) * sizeof(HeldElement));
    job->holding_count = kept;
    return left;
}

void stay_end(const ModelSpec *spec, const Stay *stay, Cohort *job)
{
    const CohortWay *way = stay->way;
    const Variant *variant = way->variant;
    const Elements *elements = &spec->elements;
    give_loads(spec, stay, job);
    int earlier = stay->visit->cohort->holding_count;
    EACH_INDEX (released, variant->release) {
        earlier = let_go(elements, job, earlier, *released);
        job->track_name = job->track_name >= 0 && elements_overlap(elements, *released, job->track_name)
                              ? -1
                              : job->track_name;
    }
    if (way_leaves_track(way)) {
        if (job->piece >= 0)
            let_go(elements, job, job->holding_count, spec->layout.pieces[job->piece].element);
        else
            job->holding_count = 0;
        job->piece = way->target;
        job->track_name = way->track_name;
    }
    if (variant->rendezvous && variant->rendezvous->join && !variant->move)
        job->piece = -1;
    if (variant->split_count) {
        forget_loads(spec, job);
        job->attributes[spec->length].low = 0;
    }
}
