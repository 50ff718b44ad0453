#include "operations/head_on.h"

#include "operations/hold.h"
#include "operations/lookahead.h"
#include "operations/move.h"
#include "operations/needs.h"
#include "operations/transfer.h"

/* A train is followed through this many operations; beyond them it is taken to get through. */
enum { OPERATIONS_AHEAD = 256, PROSPECTS_KEPT = 1 << 15 };

/* The journey that last passed an operation, and its first leg from there. */
typedef struct {
    uint64_t journey;
    int leg;
} Passing;

typedef struct Lookahead {
    World *world;
    Explorer *explorer;
    STACK(Leg) legs;
    STACK(Traveller) trains; /* the first is the one that wants to move */
    Passing *passings;       /* by operation */
    uint64_t journey;
    Map prospects; /* by all that a search depends on, so it serves later replications too */
} Lookahead;

static const Variant *likely_variant(World *world, Job *job, const Operation *operation)
{
    for (const Variant *v = operation->variants; v < operation->variants + operation->variant_count; v++)
        if (variant_may_apply(world, job, v))
            return v;
    return NULL;
}

/* Where the job most likely goes. Leaving the model counts only if there is no chance of going on. */
static int likely_next(World *world, Job *job, const Variant *variant)
{
    int likeliest = OPERATION_NONE;
    double most = 0, rest = 1;
    for (const Onward *it = variant->chances; it < variant->chances + variant->chance_count; it++) {
        const double share =
            it->amount.reads & READS_RANDOM ? 0 : fmin(rest, world_try(world, job, 0, &it->amount));
        likeliest = share > most ? it->operation : likeliest;
        most = fmax(most, share);
        rest -= share;
    }
    return variant->next != OPERATION_NONE && rest > most ? variant->next : likeliest;
}

/* Adds the variant's move, if it has one. Says whether that ends at a boundary, out of everyone's way. */
static bool add_leg(Lookahead *ahead, const Traveller *train, const Move *move)
{
    World *world = ahead->world;
    const int target =
        move && !move->light && !move->to.here ? reference_element(world, &move->to.place, train->job) : -1;
    if (target < 0)
        return false;
    const Indices targets = world->state.elements[target].places;
    int fitting = 0, boundaries = 0;
    EACH_INDEX (piece, targets) {
        fitting += piece_fits(&world->station->layout.pieces[*piece], train->length);
        boundaries += world->station->layout.pieces[*piece].kind == PIECE_BOUNDARY;
    }
    const Leg leg = {move, targets, ahead->legs.count + 1,
                     stream_key(stream_key(0, (uintptr_t)move), pair_key(target, fitting))};
    STACK_PUSH(world->guard, ahead->legs) = leg;
    return boundaries == targets.count;
}

/* Makes each key stand for all that follows its leg. The legs from `loop` on go round. */
static void link_legs(Lookahead *ahead, int first, int loop)
{
    Leg *legs = ahead->legs.items;
    const int end = ahead->legs.count;
    uint64_t round = 0;
    legs[end - 1].next = loop < end ? loop : LEG_NONE;
    for (int i = loop; i < end; i++)
        round += stream_key(legs[i].key, legs[legs[i].next].key);
    for (int i = end - 1; i >= first; i--)
        legs[i].key = stream_key(legs[i].key, i >= loop || i + 1 == end ? round : legs[i + 1].key);
}

/* A train of that length that stands on `piece`, and goes on as the job does from `operation`. */
static Traveller follow(Lookahead *ahead, Job *job, double length, int piece, int place, int operation)
{
    World *world = ahead->world;
    Traveller train = {job, length, piece, place, ahead->legs.count, false};
    int loop = INT32_MAX;
    ahead->journey++;
    for (int i = 0; i < OPERATIONS_AHEAD && operation != OPERATION_NONE; i++) {
        Passing *passing = &ahead->passings[operation];
        if (passing->journey == ahead->journey) {
            train.loops = ahead->legs.count - passing->leg > 1;
            loop = train.loops ? passing->leg : loop;
            break;
        }
        *passing = (Passing){ahead->journey, ahead->legs.count};
        const Variant *variant = likely_variant(world, job, &world->operations[operation]);
        if (!variant || add_leg(ahead, &train, variant->move))
            break;
        operation = likely_next(world, job, variant);
    }
    if (train.leg == ahead->legs.count)
        train.leg = LEG_NONE;
    else
        link_legs(ahead, train.leg, loop);
    return train;
}

static int operation_ahead(World *world, Job *job)
{
    if (job->state == JOB_WORKING)
        return likely_next(world, job, job->variant);
    return job->state == JOB_AWAITING ? job->onward : job->operation->index;
}

static int place_of(const Hold *hold)
{
    int place = 0;
    while (hold && hold->berth && (hold = hold->beside[SIDE_LEFT]))
        place++;
    return place;
}

static void add_holder(Lookahead *ahead, const Hold *hold, int piece, const Job *mover)
{
    World *world = ahead->world;
    Job *job = hold->job;
    if (!job || job == mover || job->position != piece || hold != hold_of_position(world, job))
        return;
    const Traveller train = follow(ahead, job, job->attributes[world->station->length], piece, place_of(hold),
                                   operation_ahead(world, job));
    STACK_PUSH(world->guard, ahead->trains) = train;
}

static void gather_others(Lookahead *ahead, const Job *mover)
{
    const World *world = ahead->world;
    const Layout *layout = &world->station->layout;
    for (int piece = 0; piece < layout->count; piece++) {
        const int element = layout->pieces[piece].element;
        if (layout->pieces[piece].kind != PIECE_TRACK || world->state.values[value_slot(element)] < 1)
            continue;
        if (!world->tracks[piece].end[SIDE_LEFT])
            add_holder(ahead, world->holders[world->state.elements[element].first_member], piece, mover);
        for (const Hold *hold = world->tracks[piece].end[SIDE_LEFT]; hold; hold = hold->beside[SIDE_RIGHT])
            add_holder(ahead, hold, piece, mover);
    }
}

/* Puts the trains that stand on the first one's way behind it, the nearest first. */
static void order_by_nearness(Lookahead *ahead)
{
    Traveller *trains = ahead->trains.items;
    int placed = 1;
    for (int leg = trains->leg; leg != LEG_NONE;) {
        for (int i = placed; i < ahead->trains.count; i++) {
            if (trains[i].piece != trains->piece &&
                !indices_contain(ahead->legs.items[leg].targets, trains[i].piece))
                continue;
            const Traveller near = trains[i];
            trains[i] = trains[placed];
            trains[placed++] = near;
        }
        leg = ahead->legs.items[leg].next > leg ? leg + 1 : LEG_NONE;
    }
}

static Prospect prospect_of(Lookahead *ahead, Traveller *trains, int count)
{
    uint64_t key = 0;
    for (const Traveller *it = trains; it < trains + count; it++)
        key = stream_key(stream_key(key, it->leg == LEG_NONE ? 0 : ahead->legs.items[it->leg].key),
                         pair_key(it->piece, it->place));
    const Prospect *known = map_find(&ahead->prospects, key);
    if (known)
        return *known;
    const Prospect prospect = explorer_search(ahead->explorer, ahead->legs.items, trains, count);
    if (ahead->prospects.count == PROSPECTS_KEPT)
        map_reset(&ahead->prospects);
    return *(Prospect *)map_add(&ahead->prospects, key) = prospect;
}

/* What is hopeless for a few trains is so for all, and takes far less searching. */
static bool are_clear(Lookahead *ahead)
{
    order_by_nearness(ahead);
    for (int count = 2; count < ahead->trains.count; count += (count + 2) / 3)
        if (prospect_of(ahead, ahead->trains.items, count) != PROSPECT_CLEAR)
            return false;
    return prospect_of(ahead, ahead->trains.items, ahead->trains.count) == PROSPECT_CLEAR;
}

static Lookahead *lookahead_of(World *world)
{
    if (!world->lookahead) {
        Lookahead *ahead = GUARD_NEW(world->guard, Lookahead, 1);
        ahead->world = world;
        ahead->explorer = explorer_new(world);
        ahead->passings = GUARD_NEW(world->guard, Passing, world->station->operations.count);
        map_init(&ahead->prospects, world->guard, sizeof(Prospect));
        world->lookahead = ahead;
    }
    return world->lookahead;
}

bool head_on_allows(World *world, Job *job, const Job *train, const Variant *variant, const Route *route)
{
    const int target = route->pieces[route->count - 1];
    if (world->station->layout.pieces[target].kind == PIECE_BOUNDARY)
        return true;
    Lookahead *ahead = lookahead_of(world);
    const double length = train->attributes[world->station->length];
    ahead->legs.count = ahead->trains.count = 0;
    const Traveller moved = follow(ahead, job, length, target, route->enters == SIDE_LEFT ? -1 : INT32_MAX,
                                   likely_next(world, job, variant));
    STACK_PUSH(world->guard, ahead->trains) = moved;
    gather_others(ahead, train);
    if (are_clear(ahead))
        return true;
    /* If they are past saving as they stand, holding this train back would only hide the fault. One that
     * holds no track is in nobody's way, so it and the others are judged apart. */
    const Hold *hold = hold_of_position(world, train);
    Traveller *trains = ahead->trains.items;
    trains[0] = follow(ahead, job, length, train->position, place_of(hold), job->operation->index);
    const int together = hold ? ahead->trains.count : 1;
    return prospect_of(ahead, trains, together) == PROSPECT_HOPELESS ||
           prospect_of(ahead, trains + together, ahead->trains.count - together) == PROSPECT_HOPELESS;
}
