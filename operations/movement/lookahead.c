/* Depth first. Positions that lead to one another are merged as they are found (Couvreur's method). Trains on
 * loops can go on for ever within such a set if no track is occupied in all of its positions. */
#include "operations/movement/lookahead_state.h"

enum { POSITION_LIMIT = 2000, FEW_DEAD_ENDS = 20 };

Explorer *explorer_new(World *world, const uint64_t *kinds, Doomed *doomed, void *context)
{
    const Layout *layout = &world->spec->layout;
    Explorer *explorer = GUARD_NEW(world->guard, Explorer, 1);
    *explorer = (Explorer){.world = world, .kinds = kinds, .doomed = doomed, .context = context};
    explorer->standing = GUARD_NEW(world->guard, int, layout->count);
    explorer->bits = GUARD_NEW(world->guard, uint64_t, layout->count);
    for (int piece = 0, tracks = 0; piece < layout->count; piece++) {
        explorer->bits[piece] = (uint64_t)1 << tracks % 64;
        tracks += layout->pieces[piece].kind == PIECE_TRACK;
    }
    map_init(&explorer->positions, world->guard, sizeof(Position));
    map_init(&explorer->tried, world->guard, sizeof(uint64_t));
    explorer->twins = GUARD_NEW(world->guard, int, layout->count);
    for (int piece = 0; piece < layout->count; piece++) {
        Position *first = map_obtain(&explorer->positions, kinds[piece]);
        first->number = first->number ? first->number : piece + 1;
        explorer->twins[piece] = explorer->twins[first->number - 1];
        explorer->twins[first->number - 1] = piece;
    }
    return explorer;
}

/* Whether a train is in nobody's way: it has gone, or it stands alone beside a free track of the same kind,
 * which the others can use instead. A train that goes round a loop must have reached that loop. */
static bool is_tucked_away(const Explorer *explorer, const Traveller *train)
{
    if (train->piece < 0)
        return true;
    if (explorer->standing[train->piece] > 1 || (train->loops && !train->legs[train->leg].round))
        return false;
    for (int twin = explorer->twins[train->piece]; twin != train->piece; twin = explorer->twins[twin])
        if (!explorer->standing[twin] && explorer->kinds[twin] == explorer->kinds[train->piece])
            return true;
    return false;
}

/* If all trains run on loops and none is in the way, each can go round in turn and come back to where it was.
 */
static bool are_tucked_away(const Explorer *explorer)
{
    for (const Traveller *it = explorer->trains; it < explorer->trains + explorer->count; it++)
        if (it->piece >= 0 && !(it->loops && is_tucked_away(explorer, it)))
            return false;
    return true;
}

static bool is_jammed(Explorer *explorer, int mover)
{
    if (explorer->doomed && explorer->trains[mover].piece >= 0 &&
        explorer->doomed(explorer->context, explorer->trains, explorer->count, mover))
        return true;
    const int changes = explorer->changes.count;
    const bool jammed = explorer_thin_out(explorer, explorer_can_go_on);
    explorer_take_back(explorer, changes);
    return jammed;
}

static uint64_t position_key(const Explorer *explorer, uint64_t *occupied)
{
    uint64_t key = 0;
    for (const Traveller *it = explorer->trains; it < explorer->trains + explorer->count; it++) {
        if (it->piece < 0)
            continue;
        const bool crowded = explorer->standing[it->piece] > 1;
        key += stream_key(it->legs[it->leg].key,
                          crowded ? pair_key(it->piece, it->place) : explorer->kinds[it->piece]);
        *occupied |= explorer->bits[it->piece];
    }
    return key;
}

/* The path has come back to an open position. Says whether all trains move among those that it joins. */
static bool close_cycle(Explorer *explorer, int number, uint64_t occupied)
{
    Root *root = &explorer->roots.items[explorer->roots.count - 1];
    root->always &= occupied;
    for (; root->number > number; root--, explorer->roots.count--)
        root[-1].always &= root->always;
    return !root->always;
}

/* Takes stock after `mover` has moved, and steps back at once unless the position is new. Says whether the
 * way is clear. A train that can run through alone only makes room by doing so. */
static bool arrive(Explorer *explorer, int mover, int changes)
{
    Guard *guard = explorer->world->guard;
    if (!explorer_thin_out(explorer, explorer_can_leave) || are_tucked_away(explorer))
        return true;
    uint64_t occupied = 0;
    const uint64_t key = position_key(explorer, &occupied);
    Position *position = map_find(&explorer->positions, key);
    if (!position) {
        position = map_add(&explorer->positions, key);
        position->number = is_jammed(explorer, mover) ? -1 : explorer->open.count;
        if (position->number >= 0) {
            STACK_PUSH(guard, explorer->open) = position;
            STACK_PUSH(guard, explorer->roots) = (Root){position->number, occupied};
            STACK_PUSH(guard, explorer->path) = (Frame){.number = position->number, .changes = changes};
            return false;
        }
    }
    explorer_take_back(explorer, changes);
    return position->number >= 0 && close_cycle(explorer, position->number, occupied);
}

static void retreat(Explorer *explorer)
{
    const Frame frame = explorer->path.items[--explorer->path.count];
    explorer_take_back(explorer, frame.changes);
    if (explorer->roots.items[explorer->roots.count - 1].number != frame.number)
        return;
    explorer->roots.count--;
    while (explorer->open.count > frame.number)
        explorer->open.items[--explorer->open.count]->number = -1;
}

/* The order in which trains are tried: those that are in the way first. It depends on the position alone, so
 * a way that was found is found again after its first move. Never 0. */
static uint64_t turn_of(const Explorer *explorer, const Traveller *train)
{
    const uint64_t place = explorer->standing[train->piece] > 1 ? (uint64_t)(train->place + 2L) & 0xffff : 0;
    return (uint64_t)is_tucked_away(explorer, train) << 62 | (uint64_t)(train->piece + 1) << 16 | place;
}

/* The train whose turn is the first from `*turn` on, or -1. */
static int next_in_turn(const Explorer *explorer, uint64_t *turn)
{
    uint64_t least = UINT64_MAX;
    int index = -1;
    for (int i = 0; i < explorer->count; i++) {
        const uint64_t own = explorer->trains[i].piece < 0 ? 0 : turn_of(explorer, &explorer->trains[i]);
        if (own && own >= *turn && own < least) {
            least = own;
            index = i;
        }
    }
    *turn = least;
    return index;
}

/* Makes the next move from the last position of the path, or goes back. Says whether the way is clear. */
static bool advance(Explorer *explorer)
{
    Frame *frame = &explorer->path.items[explorer->path.count - 1];
    for (int index; (index = next_in_turn(explorer, &frame->turn)) >= 0; frame->turn++, frame->target = 0) {
        const Traveller *train = &explorer->trains[index];
        const PlannedMove *leg = &train->legs[train->leg];
        const int changes = explorer->changes.count;
        while (frame->target < leg_target_count(leg)) {
            if (!explorer_can_move(explorer, train, frame->target++))
                continue;
            explorer_change(explorer, index, leg_target(leg, train, frame->target - 1), leg->next);
            return arrive(explorer, index, changes);
        }
    }
    retreat(explorer);
    return false;
}

static bool is_easy(const Explorer *explorer)
{
    return explorer->positions.count <= (size_t)explorer->open.count + FEW_DEAD_ENDS;
}

/* On a long ring, trains run for very long before a position comes again. So if the search has to give up,
 * but has met hardly any dead end, it assumes that the trains can go on for ever. */
static bool is_cruising(const Explorer *explorer)
{
    bool cruising = explorer->path.count && is_easy(explorer);
    for (int i = 0; cruising && i < explorer->count; i++)
        cruising = explorer->trains[i].piece < 0 || explorer->trains[i].loops;
    return cruising;
}

Prospect explorer_search(Explorer *explorer, Traveller *trains, int count)
{
    explorer->trains = trains;
    explorer->count = count;
    explorer->open.count = explorer->roots.count = explorer->path.count = explorer->changes.count = 0;
    map_reset(&explorer->positions);
    /* A search that failed the replication has left its trains standing. */
    for (int piece = 0; piece < explorer->world->spec->layout.count; piece++)
        explorer->standing[piece] = 0;
    for (int i = 0; i < count; i++)
        explorer_count(explorer, &trains[i], 1);
    bool clear = arrive(explorer, 0, 0);
    while (!clear && explorer->path.count && explorer->positions.count < POSITION_LIMIT)
        clear = advance(explorer);
    clear = clear || is_cruising(explorer);
    explorer_take_back(explorer, 0);
    if (clear)
        return is_easy(explorer) ? PROSPECT_CLEAR : PROSPECT_NARROW;
    return explorer->path.count ? PROSPECT_UNKNOWN : PROSPECT_HOPELESS;
}
