/* Finds the moves that bring a train to rest. It goes on, leg by leg, to the first place where it bars
 * nobody. A train that is in its way goes on first. A choice that has brought a train to rest is not made
 * again, so the work is polynomial, and a way may be missed. */
#include "elements/track/block.h"
#include "operations/movement/reservation_state.h"

#include <glib.h>

/* On a crowded layout, a train with more legs than LONG_COURSE may find only a few others in its way. That
 * keeps the queues of a very long line short. */
enum { LONG_COURSE = 100, TRAINS_IN_THE_WAY = 4 };
enum { AS_NEEDED = -1 };
enum { BARRED = INT32_MAX / 2 };

static bool bars(const Reservations *all, const Footprint *it, const Hop *hop, Side heading)
{
    return it->runner->at_rest && footprint_bars(all, it, hop, heading);
}

bool hop_is_passable(Reservations *all, const Hop *hop)
{
    while (all->passable.count < hop->count)
        STACK_PUSH(all->world->guard, all->passable) = false;
    bool *passable = all->passable.items;
    EACH_NODE(node, hop)
    {
        bool goes_on = !node->count, open = true, needed = node->start;
        for (int i = 0; i < node->count; i++)
            goes_on |= passable[hop->links[node->first + i]];
        for (const Footprint *it = node->start || node->is_clear ? NULL
                                                                 : piece_read(all, node->piece)->footprints;
             it; it = it->next) {
            const Runner *other = it->runner;
            open &= !bars(all, it, hop, node->heading);
            needed |=
                other->at_rest && other->piece == node->piece && runner_leg(other, other->leg)->hop == hop;
        }
        if (needed && !goes_on)
            return false;
        passable[node - hop->nodes] = goes_on && open;
    }
    return true;
}

/* A train that stands between this one and that end of its track, or NULL. */
static Runner *neighbour_of(Reservations *all, const Runner *runner, Side side)
{
    for (const Footprint *it = piece_read(all, runner->piece)->footprints; side != SIDE_ANY && it;
         it = it->next) {
        Runner *other = it->runner;
        if (other == runner || other->piece != runner->piece)
            continue;
        const int theirs = stance_place(all->world, &other->stance),
                  own = stance_place(all->world, &runner->stance);
        if (side == SIDE_LEFT ? theirs < own : theirs > own)
            return other;
    }
    return NULL;
}

/* Behind the head of a train that leads, only a junction or a switch is in anybody's way. */
static void set_leads(Reservations *all, Runner *runner, const HopNode *node)
{
    const bool leads = runner_leg(runner, runner->leg)->straight && node->heading != SIDE_ANY &&
                       !all->on_ring[node->piece][node->heading];
    for (int i = 0; i < runner->footprint_count; i++) {
        Footprint *it = &runner->footprints[i];
        const bool is_minor = i && !piece_is_foulable(&all->world->spec->layout.pieces[it->piece]);
        piece_written(all, it->piece);
        JOURNAL_SET(all, it->leads,
                    !leads                ? 0
                    : is_minor            ? ~0U
                    : i && !all->oriented ? 0
                                          : 1U << node->heading);
    }
}

bool runner_comes_to_rest(Reservations *all, Runner *runner)
{
    const PlannedMove *leg = runner_leg(runner, runner->leg);
    const HopNode *node = hop_node_at(leg->hop, runner->piece);
    if (!node || (runner->stance.progress.course->loop != LEG_NONE && !leg->round) ||
        (node->count && neighbour_of(all, runner, node->heading)))
        return false;
    const int mark = all->journal.count;
    set_leads(all, runner, node);
    JOURNAL_SET(all, runner->at_rest, true);
    bool rests = true;
    for (const Footprint *it = runner->footprints; it < runner->footprints + runner->footprint_count; it++)
        for (const HopUse *use = all->uses[it->piece]; rests && use; use = use->next)
            rests = !use->hop->users[all->is_present].count || !bars(all, it, use->hop, use->heading) ||
                    hop_is_passable(all, use->hop);
    rests = rests && (node->start || hop_is_passable(all, leg->hop));
    if (!rests)
        journal_undo(all, mark);
    return rests;
}

static bool can_make_way(const Reservations *all, const Runner *runner)
{
    return !runner->busy && runner->stuck != all->attempt;
}

/* Each train that would have to go first costs 1. One that is at rest goes only if it leads. */
static int cost_of(Reservations *all, const Runner *runner, const Hop *hop, const HopNode *node)
{
    int cost = 0;
    for (const Footprint *it = piece_read(all, node->piece)->footprints; it; it = it->next)
        if (it->runner != runner)
            cost = !can_make_way(all, it->runner) || bars(all, it, hop, node->heading)
                       ? BARRED
                       : MIN(cost + 1, BARRED);
    return cost;
}

/* The prices last until the next call. */
static const NodePrice *price_ways(Reservations *all, const Runner *runner, const Hop *hop,
                                   const HopNode *from)
{
    while (all->prices.count < hop->count)
        STACK_PUSH(all->world->guard, all->prices) = (NodePrice){0};
    NodePrice *prices = all->prices.items;
    for (int n = 0; n < hop->count; n++)
        prices[n] = (NodePrice){n == from - hop->nodes ? 0 : BARRED, -1};
    for (int n = (int)(from - hop->nodes); n >= 0; n--) {
        const HopNode *node = &hop->nodes[n];
        if (prices[n].cost < BARRED && node != from && !node->is_clear)
            prices[n].cost += cost_of(all, runner, hop, node);
        for (int i = 0; prices[n].cost < BARRED && i < node->count; i++)
            if (prices[n].cost < prices[hop->links[node->first + i]].cost)
                prices[hop->links[node->first + i]] = (NodePrice){prices[n].cost, n};
    }
    return prices;
}

/* The furthest train on the way to a node that has a cost. */
static Runner *furthest_in_the_way(const Reservations *all, const Runner *runner, const Hop *hop, int node)
{
    for (;; node = all->prices.items[node].from)
        for (const Footprint *it = all->pieces[hop->nodes[node].piece].footprints; it; it = it->next)
            if (it->runner != runner)
                return it->runner;
}

/* A train that is in a station already has the first right to rest there. */
static void rest_at_ends(Reservations *all, const Hop *hop)
{
    for (int i = 0; hop->ends.count > 1 && i < hop->ends.count; i++)
        for (const Footprint *it = piece_read(all, hop->ends.items[i].piece)->footprints; it; it = it->next)
            if (!it->runner->at_rest && can_make_way(all, it->runner))
                runner_comes_to_rest(all, it->runner);
}

/* Reserves one move, and says whether it found one. If another train should go first, it gives that instead.
 */
static bool reserve_move(Reservations *all, Runner *runner, Runner **other)
{
    const Hop *hop = runner_leg(runner, runner->leg)->hop;
    const HopNode *from = hop_node_at(hop, runner->piece);
    if (!from || (from->count && (*other = neighbour_of(all, runner, from->heading))))
        return false;
    rest_at_ends(all, hop);
    const NodePrice *prices = price_ways(all, runner, hop, from);
    int open = -1, cheapest = -1;
    for (int n = 0; n < hop->count; n++) {
        if (hop->nodes[n].stop < 0 || prices[n].cost >= BARRED)
            continue;
        if (prices[n].cost) {
            cheapest = cheapest < 0 || prices[n].cost < prices[cheapest].cost ? n : cheapest;
            continue;
        }
        open = open < 0 ? n : open;
        if (hop->ends.count == 1)
            continue;
        const int mark = all->journal.count;
        runner_reserve(all, runner, prices, n);
        if (runner->at_rest || runner_comes_to_rest(all, runner))
            return true;
        journal_undo(all, mark);
    }
    if (cheapest >= 0 && (open < 0 || hop->ends.count > 1)) {
        *other = furthest_in_the_way(all, runner, hop, cheapest);
        return false;
    }
    if (open >= 0)
        runner_reserve(all, runner, prices, open);
    if (open >= 0 && !runner->at_rest && hop->ends.count == 1)
        runner_comes_to_rest(all, runner);
    return open >= 0;
}

static void note_jam(Reservations *all, Runner *runner)
{
    STACK_PUSH(all->world->guard, all->jammed) = runner;
    EACH_NODE(node, runner_leg(runner, runner->leg)->hop)
    for (const Footprint *it = piece_read(all, node->piece)->footprints; it; it = it->next)
        STACK_PUSH(all->world->guard, all->jammed) = it->runner;
}

/* Reserves all the moves to the next place of rest, or none. One that goes round a loop gives up after a
 * round. */
static bool run_to_rest(Reservations *all, Runner *runner, Runner **other)
{
    const Course *course = runner->stance.progress.course;
    const int mark = all->journal.count;
    for (int moves = 0; moves <= course->legs.count && reserve_move(all, runner, other); moves++) {
        if (runner->at_rest)
            return true;
        all->legs_seen = runner == all->mover && runner->leg >= all->legs_seen ? -1 : all->legs_seen;
    }
    if (!*other)
        note_jam(all, runner);
    journal_undo(all, mark);
    return false;
}

/* `allowance` is how often a train may find another in its way, or AS_NEEDED. */
static void begin_search(Reservations *all, int allowance)
{
    all->effort =
        (Effort){.search = ++all->attempt, .grows = allowance == AS_NEEDED, .left = MAX(0, allowance)};
}

/* Trains that stand close together must each go on once for each that follows. So the effort that is needed
 * grows as the square of the trains that the search meets, and those elsewhere make no difference. */
static bool may_send(Effort *effort, Runner *other)
{
    if (effort->grows && other->met != effort->search) {
        other->met = effort->search;
        effort->met += effort->met < RESERVATIONS_CROWD;
        effort->left += 4 * (int64_t)(effort->met + 2);
    }
    return --effort->left >= 0;
}

/* Brings a train to rest by at least one move. It stays where it is until the others have made way, so that
 * it does not come in their way. */
static bool send_on(Reservations *all, Runner *runner)
{
    const int mark = all->journal.count;
    runner->busy = true;
    bool goes;
    for (Runner *other = NULL; !(goes = run_to_rest(all, runner, &other)); other = NULL) {
        if (!other || !can_make_way(all, other) || !may_send(&all->effort, other))
            break;
        send_on(all, other);
    }
    runner->busy = false;
    if (goes) {
        all->attempt++;
        return true;
    }
    journal_undo(all, mark);
    runner->stuck = all->attempt;
    return false;
}

static bool is_crowded(const Reservations *all, const Runner *runner)
{
    return all->others >= RESERVATIONS_CROWD && runner->stance.progress.course->legs.count > LONG_COURSE;
}

static bool bring_to_rest(Reservations *all, Runner *runner, int allowance)
{
    begin_search(all, allowance);
    all->jammed.count = 0;
    return !runner->stance.progress.course->blind &&
           (runner_comes_to_rest(all, runner) || send_on(all, runner));
}

/* Trains that have had the line to themselves must all spread out when the first comes the other way. */
static int allowance_of(const Reservations *all, const Runner *runner)
{
    if (!is_crowded(all, runner))
        return AS_NEEDED;
    return runner == all->mover ? TRAINS_IN_THE_WAY
                                : 2 * TRAINS_IN_THE_WAY + all->has_new_hops * 4 * (all->others + 2);
}

bool runner_bring_to_rest(Reservations *all, Runner *runner)
{
    return bring_to_rest(all, runner, allowance_of(all, runner));
}

/* Shuttles that lead one another may fill all the places on their loop. If each can go on once, they can go
 * on for ever, since it leaves its place to the one behind. */
static bool can_turn(Reservations *all)
{
    if (!all->must_turn)
        return true;
    const int mark = all->journal.count;
    const int64_t before = all->turns;
    bool turns = true;
    for (int i = -1; turns && i < all->all.count; i++) {
        Runner *it = i < 0 ? all->mover : all->all.items[i];
        begin_search(all, AS_NEEDED);
        turns = it->piece < 0 || !stance_round(&it->stance) || (it->last && it->last->turn > before) ||
                send_on(all, it);
    }
    journal_undo(all, mark);
    all->jammed.count = 0;
    JOURNAL_SET(all, all->must_turn, !turns);
    return turns;
}

/* First come the trains that need no other to go. */
static bool bring_all_to_rest(Reservations *all)
{
    for (Runner *it = all->listed; it; it = it->next_listed)
        if (!it->at_rest)
            bring_to_rest(all, it, 0);
    for (Runner *it = all->listed; it;) {
        if (it->at_rest)
            it = it->next_listed;
        else if (runner_bring_to_rest(all, it))
            it = all->listed;
        else
            return false;
    }
    return can_turn(all);
}

bool runners_bring_to_rest(Reservations *all)
{
    for (int tries = is_crowded(all, all->mover) ? 2 : INT_MAX; tries; tries--) {
        const int mark = all->journal.count;
        if (bring_all_to_rest(all))
            return true;
        journal_undo(all, mark);
        bool cancelled = false;
        for (int i = 0; i < all->jammed.count; i++)
            cancelled |=
                all->jammed.items[i]->first && reserved_move_cancel(all, all->jammed.items[i]->first);
        if (!cancelled)
            break;
    }
    return false;
}

void runners_bring_some_to_rest(Reservations *all)
{
    bool left = true;
    for (bool gains = true; gains && left;) {
        gains = left = false;
        for (Runner *it = all->listed; it; it = it->next_listed) {
            gains |=
                !it->at_rest && bring_to_rest(all, it, is_crowded(all, it) ? 2 * all->all.count : AS_NEEDED);
            left |= !it->at_rest;
        }
        left |= gains;
    }
    if (!left)
        can_turn(all);
}
