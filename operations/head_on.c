#include "operations/head_on.h"

#include "operations/hold.h"
#include "operations/move.h"
#include "operations/needs.h"
#include "operations/transfer.h"

/* A train is followed through this many operations; beyond them it is taken to get through. A search that
 * looks at this many positions without finding a way is taken to have none. */
enum { OPERATIONS_AHEAD = 256, POSITION_LIMIT = 20000 };

typedef struct {
    const Move *move;
    Indices targets;
} Leg;

typedef struct {
    const Job *job;
    double length;
    int piece;     /* where it stands; -1 once it is through */
    int leg, last; /* its next leg, and one past its last */
} Traveller;

typedef struct Lookahead {
    World *world;
    STACK(Leg) legs;
    STACK(Traveller) trains;
    STACK(Traveller) gone; /* as they were before they ran through; `last` holds which train */
    int *standing;         /* by piece: how many trains */
    uint64_t *visited;     /* by operation: the journey that last passed it */
    uint64_t journey;
    Map hopeless; /* positions of all trains, and of one among the others, that lead nowhere */
    int budget;
} Lookahead;

static const Variant *likely_variant(World *world, Job *job, const Operation *operation)
{
    for (const Variant *v = operation->variants; v < operation->variants + operation->variant_count; v++)
        if (variant_may_apply(world, job, v))
            return v;
    return NULL;
}

/* Where the job most likely goes: a share of one half or more, or else the item without a share. */
static int likely_next(World *world, Job *job, const Variant *variant)
{
    for (const Onward *chance = variant->chances; chance < variant->chances + variant->chance_count; chance++)
        if (!(chance->amount.reads & READS_RANDOM) && world_try(world, job, 0, &chance->amount) >= 0.5)
            return chance->operation;
    return variant->next;
}

/* Adds a train that stands on `piece` and goes on to `operation`, as far as once round any loop. */
static void add_train(Lookahead *ahead, Job *job, double length, int piece, int operation)
{
    World *world = ahead->world;
    const int first = ahead->legs.count;
    ahead->journey++;
    for (int i = 0;
         i < OPERATIONS_AHEAD && operation != OPERATION_NONE && ahead->visited[operation] != ahead->journey;
         i++) {
        const Variant *variant = likely_variant(world, job, &world->operations[operation]);
        if (!variant)
            break;
        ahead->visited[operation] = ahead->journey;
        const Move *move = variant->move;
        const int target =
            move && !move->light && !move->to.here ? reference_element(world, &move->to.place, job) : -1;
        if (target >= 0)
            STACK_PUSH(world->guard, ahead->legs) = (Leg){move, world->state.elements[target].places};
        operation = likely_next(world, job, variant);
    }
    STACK_PUSH(world->guard, ahead->trains) = (Traveller){job, length, piece, first, ahead->legs.count};
}

static int operation_ahead(World *world, Job *job)
{
    if (job->state == JOB_WORKING)
        return likely_next(world, job, job->variant);
    return job->state == JOB_AWAITING ? job->onward : job->operation->index;
}

static void add_holder(Lookahead *ahead, const Hold *hold, int piece, const Job *mover)
{
    Job *job = hold->job;
    if (job && job != mover && job->position == piece && hold == hold_of_position(ahead->world, job))
        add_train(ahead, job, job->attributes[ahead->world->station->length], piece,
                  operation_ahead(ahead->world, job));
}

static void gather_others(Lookahead *ahead, const Job *mover)
{
    const World *world = ahead->world;
    const Layout *layout = &world->station->layout;
    ahead->legs.count = ahead->trains.count = ahead->gone.count = 0;
    for (int piece = 0; piece < layout->count; piece++) {
        const int element = layout->pieces[piece].element;
        ahead->standing[piece] = 0;
        if (layout->pieces[piece].kind != PIECE_TRACK || world->state.values[value_slot(element)] < 1)
            continue;
        if (!world->tracks[piece].end[SIDE_LEFT])
            add_holder(ahead, world->holders[world->state.elements[element].first_member], piece, mover);
        for (const Hold *hold = world->tracks[piece].end[SIDE_LEFT]; hold; hold = hold->beside[SIDE_RIGHT])
            add_holder(ahead, hold, piece, mover);
    }
}

static void put_at(Lookahead *ahead, Traveller *train, int piece, int leg)
{
    if (train->piece >= 0)
        ahead->standing[train->piece]--;
    if (piece >= 0)
        ahead->standing[piece]++;
    train->piece = piece;
    train->leg = leg;
}

static bool can_move(const Lookahead *ahead, const Traveller *train, int target)
{
    World *world = ahead->world;
    const Piece *piece = &world->station->layout.pieces[target];
    const Leg *leg = &ahead->legs.items[train->leg];
    if (indices_contain(leg->targets, train->piece))
        return target == train->piece;
    if (!piece_fits(piece, train->length) || (piece->kind != PIECE_BOUNDARY && ahead->standing[target]))
        return false;
    const Routes routes = move_routes(world, train->job, leg->move, train->piece, target, SIDE_ANY);
    for (int r = 0; r < routes.count; r++) {
        int i = 0;
        while (i + 1 < routes.routes[r].count && !ahead->standing[routes.routes[r].pieces[i]])
            i++;
        if (i + 1 == routes.routes[r].count)
            return true;
    }
    return false;
}

/* Says whether `key` is new, and remembers it. */
static bool is_untried(Lookahead *ahead, uint64_t key)
{
    if (map_find(&ahead->hopeless, key))
        return false;
    map_add(&ahead->hopeless, key);
    return true;
}

/* Whether the train could make all its moves while the others stay. `key` stands for where they all are. */
static bool runs_through(Lookahead *ahead, Traveller *train, uint64_t key)
{
    if (train->leg == train->last)
        return true;
    const Traveller was = *train;
    bool through = false;
    EACH_INDEX (target, ahead->legs.items[was.leg].targets) {
        if (through || !can_move(ahead, train, *target) ||
            !is_untried(ahead, stream_key(key, pair_key(was.leg, *target))))
            continue;
        put_at(ahead, train, *target, was.leg + 1);
        through = runs_through(ahead, train, key);
        put_at(ahead, train, was.piece, was.leg);
    }
    return through;
}

static uint64_t positions_key(const Lookahead *ahead)
{
    uint64_t key = 0;
    for (const Traveller *train = ahead->trains.items; train < ahead->trains.items + ahead->trains.count;
         train++)
        key = stream_key(key, train->piece < 0 ? 0 : pair_key(train->leg + 1, train->piece));
    return key;
}

/* A train that can run through alone only makes room by doing so. Gives how many are left. */
static int clear_the_easy(Lookahead *ahead)
{
    int left = 0;
    for (bool more = true; more;) {
        more = false;
        left = 0;
        for (int i = 0; i < ahead->trains.count; i++) {
            Traveller *train = &ahead->trains.items[i];
            if (train->piece < 0)
                continue;
            if (!runs_through(ahead, train, ++ahead->journey)) {
                left++;
                continue;
            }
            STACK_PUSH(ahead->world->guard, ahead->gone) =
                (Traveller){.piece = train->piece, .leg = train->leg, .last = i};
            put_at(ahead, train, -1, train->leg);
            more = true;
        }
    }
    return left;
}

static bool all_get_through(Lookahead *ahead)
{
    const int gone = ahead->gone.count;
    bool through = clear_the_easy(ahead) == 0;
    const bool worth_trying = !through && ahead->budget-- > 0 && is_untried(ahead, positions_key(ahead));
    for (int i = 0; worth_trying && i < ahead->trains.count; i++) {
        Traveller *train = &ahead->trains.items[i];
        const Traveller was = *train;
        if (was.piece < 0)
            continue;
        EACH_INDEX (target, ahead->legs.items[was.leg].targets) {
            if (through || ahead->budget <= 0 || !can_move(ahead, train, *target))
                continue;
            put_at(ahead, train, *target, was.leg + 1);
            through = all_get_through(ahead);
            put_at(ahead, train, was.piece, was.leg);
        }
    }
    while (ahead->gone.count > gone) {
        const Traveller was = ahead->gone.items[--ahead->gone.count];
        put_at(ahead, &ahead->trains.items[was.last], was.piece, was.leg);
    }
    return through;
}

static bool is_safe(Lookahead *ahead)
{
    map_reset(&ahead->hopeless);
    ahead->budget = POSITION_LIMIT;
    for (int i = 0; i < ahead->trains.count; i++)
        ahead->standing[ahead->trains.items[i].piece]++;
    const bool safe = all_get_through(ahead);
    for (int i = 0; i < ahead->trains.count; i++)
        ahead->standing[ahead->trains.items[i].piece]--;
    return safe;
}

static Lookahead *lookahead_of(World *world)
{
    if (!world->lookahead) {
        Lookahead *ahead = GUARD_NEW(world->guard, Lookahead, 1);
        ahead->world = world;
        ahead->standing = GUARD_NEW(world->guard, int, world->station->layout.count);
        ahead->visited = GUARD_NEW(world->guard, uint64_t, world->station->operations.count);
        map_init(&ahead->hopeless, world->guard, sizeof(void *));
        world->lookahead = ahead;
    }
    return world->lookahead;
}

bool head_on_allows(World *world, Job *job, const Job *train, const Variant *variant, int target)
{
    if (world->station->layout.pieces[target].kind == PIECE_BOUNDARY)
        return true;
    Lookahead *ahead = lookahead_of(world);
    const double length = train->attributes[world->station->length];
    gather_others(ahead, train);
    add_train(ahead, job, length, target, likely_next(world, job, variant));
    if (is_safe(ahead))
        return true;
    /* If they are past saving as they stand, holding this train back would only hide the deadlock. */
    ahead->trains.count--;
    add_train(ahead, job, length, train->position, job->operation->index);
    return !is_safe(ahead);
}
