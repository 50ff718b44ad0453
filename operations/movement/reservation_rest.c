/* Finds the moves that bring a train to rest. It goes on, leg by leg, to the first place where it bars
 * nobody. A train that is in its way goes on first. A choice that has brought a train to rest is not made
 * again, so the work is polynomial, and a way may be missed. */
#include "elements/track/block.h"
#include "operations/movement/reservation_state.h"

#include <glib.h>

/* A train that asks may find this many others in its way. That keeps the queues on a line short. */
enum { TRAINS_IN_THE_WAY = 4 };
enum { BARRED = INT32_MAX / 2 };

static bool bars(const Footprint *it, Side heading)
{
    return it->runner->at_rest && !(it->leads >> heading & 1);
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
            open &= !bars(it, node->heading);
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

/* Behind the head of a train that leads, only a junction is in anybody's way. */
static void set_leads(Reservations *all, Runner *runner, const HopNode *node)
{
    const bool leads = runner_leg(runner, runner->leg)->straight && node->heading != SIDE_ANY &&
                       !all->on_ring[node->piece][node->heading];
    for (int i = 0; i < runner->footprint_count; i++) {
        Footprint *it = &runner->footprints[i];
        const bool is_minor = i && !piece_is_junction(&all->world->spec->layout.pieces[it->piece]);
        piece_written(all, it->piece);
        JOURNAL_SET(all, it->leads,
                    !leads                ? 0
                    : is_minor            ? ~0U
                    : i && !all->oriented ? 0
                                          : 1U << node->heading);
    }
}

static bool comes_to_rest(Reservations *all, Runner *runner)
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
            rests = !use->hop->users || !bars(it, use->heading) || hop_is_passable(all, use->hop);
    rests = rests && (node->start || hop_is_passable(all, leg->hop));
    if (!rests)
        journal_undo(all, mark);
    return rests;
}

/* Each train that would have to go first costs 1. One that is at rest goes only if it leads. */
static int cost_of(Reservations *all, const Runner *runner, const HopNode *node)
{
    int cost = 0;
    for (const Footprint *it = piece_read(all, node->piece)->footprints; it; it = it->next)
        if (it->runner != runner)
            cost = it->runner->busy || bars(it, node->heading) ? BARRED : MIN(cost + 1, BARRED);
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
            prices[n].cost += cost_of(all, runner, node);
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

static bool send_on(Reservations *all, Runner *runner);

static bool makes_way(Reservations *all, Runner *other)
{
    if (other->busy)
        return false;
    const int mark = all->journal.count;
    const bool made = send_on(all, other);
    if (!made)
        journal_undo(all, mark);
    return made;
}

/* Reserves one move, and says whether it found one. */
static bool reserve_move(Reservations *all, Runner *runner)
{
    const Hop *hop = runner_leg(runner, runner->leg)->hop;
    const HopNode *from = hop_node_at(hop, runner->piece);
    if (!from)
        return false;
    for (Runner *other; from->count && (other = neighbour_of(all, runner, from->heading));)
        if (--all->allowance < 0 || !makes_way(all, other))
            return false;
    for (bool may_wait = true;;) {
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
            if (runner->at_rest || comes_to_rest(all, runner))
                return true;
            journal_undo(all, mark);
        }
        if (cheapest >= 0 && may_wait && (open < 0 || hop->ends.count > 1)) {
            if (--all->allowance < 0)
                return false;
            may_wait = makes_way(all, furthest_in_the_way(all, runner, hop, cheapest));
            continue;
        }
        if (open >= 0)
            runner_reserve(all, runner, prices, open);
        if (open >= 0 && !runner->at_rest && hop->ends.count == 1)
            comes_to_rest(all, runner);
        return open >= 0;
    }
}

/* Brings a train to rest by at least one move. One that goes round a loop gives up after a round. */
static bool send_on(Reservations *all, Runner *runner)
{
    const Course *course = runner->stance.progress.course;
    all->undecided |= course->loop != LEG_NONE;
    JOURNAL_SET(all, runner->busy, true);
    bool goes = true;
    for (int moves = 0; goes && (!moves || !runner->at_rest); moves++)
        goes = moves <= course->legs.count && reserve_move(all, runner);
    JOURNAL_SET(all, runner->busy, false);
    return goes;
}

static bool bring_to_rest(Reservations *all, Runner *runner, int allowance)
{
    all->allowance = allowance;
    all->undecided |= runner->stance.progress.course->blind;
    return !runner->stance.progress.course->blind && (comes_to_rest(all, runner) || makes_way(all, runner));
}

/* Trains that have had the line to themselves may stand close together, and must all spread out at once. */
static int allowance_of(const Reservations *all, const Runner *runner, const Runner *mover)
{
    if (runner == mover)
        return TRAINS_IN_THE_WAY;
    return 2 * TRAINS_IN_THE_WAY + (mover && !all->has_new_hops ? 0 : 4 * all->all.count);
}

/* First come the trains that need no other to go. */
bool runners_bring_to_rest(Reservations *all, const Runner *mover)
{
    for (bool first = true, gains = true; gains; first = false) {
        bool left = false;
        gains = first;
        for (Runner *it = all->listed; it; it = it->next_listed) {
            if (it->at_rest)
                continue;
            const bool rests = bring_to_rest(all, it, first ? 0 : allowance_of(all, it, mover));
            gains |= rests;
            left |= !rests;
        }
        if (!left)
            return true;
    }
    return false;
}
