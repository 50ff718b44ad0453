#include "operations/movement/head_on_search.h"

#include "operations/movement/lookahead.h"

#include <stdlib.h>
#include <string.h>

enum { PROSPECTS_KEPT = 1 << 16, LEGS_NEAR = 256, FEW = 6, TIERS = FEW / 2 + 1 };

struct HeadOnSearch {
    World *world;
    Explorer *explorers[TIERS];    /* for up to 2 trains, 4, 6 and more */
    uint64_t *kinds, *usual_kinds; /* by piece; one that a leg names by itself is of its own kind */
    STACK(int) named;
    STACK(Traveller) near;
    STACK(Traveller) trains; /* the first is the one that wants to move */
    Map prospects;           /* by the trains and their ways, with tracks of one kind taken as one */
};

/* Puts the trains that stand beside the first or on its way behind it, the nearest first, up to `most` in
 * all. Gives how many it has put in order. */
static int order_by_nearness(const HeadOnSearch *search, Traveller *trains, int count, int most)
{
    const PlannedMove *legs = trains->legs;
    const uint64_t *kinds = search->kinds;
    int placed = 1;
    for (int leg = trains->leg, step = 0;
         leg != LEG_NONE && placed < most && (step < 2 || leg != trains->leg) && step < LEGS_NEAR; step++) {
        for (int i = placed; i < count && placed < most; i++) {
            const Traveller it = trains[i];
            if (it.piece < 0 || !(step ? indices_contain(legs[leg].targets, it.piece)
                                       : kinds[it.piece] == kinds[trains->piece]))
                continue;
            trains[i] = trains[placed];
            trains[placed++] = it;
        }
        leg = step ? legs[leg].next : leg;
    }
    return placed;
}

static int tier_of(int count)
{
    return count > FEW ? TIERS - 1 : (count - 1) / 2;
}

static Prospect prospect_of(HeadOnSearch *search, Traveller *trains, int count)
{
    uint64_t key = 0;
    for (const Traveller *it = trains; it < trains + count; it++) {
        int beside = 0;
        for (int i = 0; i < count; i++)
            beside += trains[i].piece == it->piece;
        for (int i = 0; it->piece == it->first_piece && i < it->covered.count; i++)
            key = stream_key(key, pair_key(it->covered.pieces[i], it->piece));
        key = stream_key(stream_key(key, it->leg == LEG_NONE ? 0 : it->legs[it->leg].key),
                         beside > 1 ? pair_key(it->piece, it->place) : search->kinds[it->piece]);
    }
    const Prospect *known = map_find(&search->prospects, key);
    if (known)
        return *known;
    const Prospect prospect = explorer_search(search->explorers[tier_of(count)], trains, count);
    if (search->prospects.count == PROSPECTS_KEPT)
        map_reset(&search->prospects);
    return *(Prospect *)map_add(&search->prospects, key) = prospect;
}

/* If the few trains nearest to the mover cannot get through, then all trains together cannot either, and the
 * few take far less searching. This looks at fewer than `count` trains, so it never uses the explorer that
 * called it. */
static bool is_doomed(void *context, const Traveller *trains, int count, int mover)
{
    HeadOnSearch *search = context;
    const int tier = tier_of(count);
    Traveller few[FEW];
    search->near.count = 0;
    for (int i = 0; i < count; i++)
        STACK_PUSH(search->world->guard, search->near) = trains[(mover + i) % count];
    const int near = order_by_nearness(search, search->near.items, count, 2 * tier);
    memcpy(few, search->near.items, (size_t)near * sizeof *few);
    return prospect_of(search, few, near) == PROSPECT_HOPELESS;
}

/* Tracks between the same neighbours, as long as each other and in the same groups, are of one kind. */
static uint64_t kind_of(const World *world, const Piece *piece)
{
    uint64_t kind =
        number_key(pair_key(2 * (int)piece->kind + piece->built, piece->towards), piece->usable_length);
    for (int side = 0; side < 2; side++)
        for (int i = 0; i < piece->neighbour_count[side]; i++)
            kind += stream_key((uint64_t)side + (piece->signal[side] ? 4 : 0),
                               (uint64_t)piece->neighbours[side][i]);
    EACH_INDEX (group, world->state.elements[piece->element].groups)
        kind += stream_key(2, (uint64_t)*group);
    return kind;
}

HeadOnSearch *head_on_search_new(World *world)
{
    const Layout *layout = &world->spec->layout;
    HeadOnSearch *search = GUARD_NEW(world->guard, HeadOnSearch, 1);
    search->world = world;
    search->kinds = GUARD_NEW(world->guard, uint64_t, layout->count);
    search->usual_kinds = GUARD_NEW(world->guard, uint64_t, layout->count);
    for (int piece = 0; piece < layout->count; piece++)
        search->kinds[piece] = search->usual_kinds[piece] = kind_of(world, &layout->pieces[piece]);
    for (int tier = 0; tier < TIERS; tier++)
        search->explorers[tier] = explorer_new(world, search->kinds, tier ? is_doomed : NULL, search);
    map_init(&search->prospects, world->guard, sizeof(Prospect));
    return search;
}

void head_on_search_reset(HeadOnSearch *search)
{
    map_reset(&search->prospects);
}

static void name_pieces(HeadOnSearch *search, Indices pieces)
{
    EACH_INDEX (piece, pieces) {
        if (search->kinds[*piece] != search->usual_kinds[*piece])
            continue;
        search->kinds[*piece] = stream_key(3, (uint64_t)*piece);
        STACK_PUSH(search->world->guard, search->named) = *piece;
    }
}

static Traveller traveller_of(HeadOnSearch *search, const Stance *stance)
{
    const Course *course = stance->progress.course;
    const PlannedMove *legs = course->legs.items;
    const int first = stance->progress.leg;
    for (int leg = first != LEG_NONE && legs[first].round ? course->loop : first;
         leg != LEG_NONE && leg < course->legs.count; leg++) {
        name_pieces(search, legs[leg].via);
        if (legs[leg].targets.count == 1 && !legs[leg].fitting)
            name_pieces(search, legs[leg].targets);
    }
    return (Traveller){
        legs,          stance->piece,  stance_place(search->world, stance), first, course->loop != LEG_NONE,
        stance->piece, stance->covered};
}

static int compare_travellers(const void *a, const void *b)
{
    const Traveller *one = a, *other = b;
    return one->piece != other->piece ? one->piece - other->piece : one->place - other->place;
}

/* Whether the move would leave the train face to face with one other, which it could pass before. */
static bool meets_another(HeadOnSearch *search, Traveller before, Traveller after, bool is_outside)
{
    for (int i = 1; i < search->trains.count; i++) {
        Traveller pair[] = {after, search->trains.items[i]};
        if (prospect_of(search, pair, 2) != PROSPECT_HOPELESS)
            continue;
        pair[0] = before;
        if (is_outside ? prospect_of(search, pair, 1) == PROSPECT_CLEAR &&
                             prospect_of(search, pair + 1, 1) == PROSPECT_CLEAR
                       : prospect_of(search, pair, 2) != PROSPECT_HOPELESS)
            return true;
    }
    return false;
}

bool head_on_search_allows(HeadOnSearch *search, const Reservations *all, const Stance *before,
                           const Stance *after, bool inside)
{
    World *world = search->world;
    for (; search->named.count; search->named.count--) {
        const int piece = search->named.items[search->named.count - 1];
        search->kinds[piece] = search->usual_kinds[piece];
    }
    const Traveller moved = traveller_of(search, after);
    search->trains.count = 0;
    STACK_PUSH(world->guard, search->trains) = moved;
    for (int i = 0; i < reservations_count(all); i++)
        if (reservations_at(all, i)->job != after->job)
            STACK_PUSH(world->guard, search->trains) = traveller_of(search, reservations_at(all, i));
    Traveller *trains = search->trains.items;
    const int count = search->trains.count;
    qsort(trains + 1, (size_t)count - 1, sizeof *trains, compare_travellers);
    const Prospect prospect = prospect_of(search, trains, count);
    /* A train from outside can wait where it is, and is not let in where ways would be hard to find again. */
    if (prospect == PROSPECT_CLEAR || (prospect == PROSPECT_NARROW && (inside || count <= FEW)))
        return true;
    if (inside && reservations_hold(all))
        return false;
    /* If they are past saving as they stand, holding this train back would only hide the fault. One that
     * holds no track is in nobody's way, so it and the others are judged apart. */
    trains[0] = traveller_of(search, before);
    const int together = inside ? count : 1;
    const Prospect own = prospect_of(search, trains, together);
    const Prospect others =
        reservations_hold(all) ? PROSPECT_CLEAR : prospect_of(search, trains + together, count - together);
    /* If the search gave up both before and after the move, the move is allowed too. Otherwise every move
     * would be refused, and the line would stop with no message. */
    const bool no_worse = own == PROSPECT_HOPELESS || others == PROSPECT_HOPELESS ||
                          (prospect == PROSPECT_UNKNOWN && inside && own == PROSPECT_UNKNOWN);
    return no_worse && !(world->railway.signalled && meets_another(search, trains[0], moved, !inside));
}
