/* What a move of a train does to the reservations, whether it is made or only tried. */
#include "operations/movement/reservation_state.h"

#include <glib.h>

static void note_hop(Reservations *all, const Hop *hop)
{
    EACH_NODE(node, hop)
    if (!node->is_clear && !node->start)
        piece_written(all, node->piece);
}

/* The first leg that a train on that one will make, now or on its next round. */
static int first_leg(Progress progress)
{
    return progress.leg != LEG_NONE && progress_leg(progress)->round ? progress.course->loop : progress.leg;
}

static uint64_t onward_key(const Course *course, int leg)
{
    const PlannedMove *legs = course->legs.items;
    return legs[leg].round ? legs[legs[leg].next].key : 0;
}

/* Whether one more user with that key asks no more of the trains at rest than these do. */
static bool is_nothing_new(HopUsers users, uint64_t key)
{
    return users.count && (!users.onward || users.onward == key * (uint64_t)users.count);
}

/* The trains that bar a hop which nobody needed so far must make way. */
static void use_hops(Reservations *all, Progress progress)
{
    const int count = progress.course->legs.count;
    const int end = all->is_present && all->trying ? MIN(count, progress.leg + LEGS_GLANCED_AT) : count;
    all->legs_seen = end;
    for (int leg = first_leg(progress); leg != LEG_NONE && leg < end; leg++) {
        Hop *hop = progress.course->legs.items[leg].hop;
        HopUsers *users = &hop->users[all->is_present];
        const uint64_t key = onward_key(progress.course, leg);
        const bool is_known = is_nothing_new(*users, key);
        JOURNAL_SET(all, users->count, users->count + 1);
        if (key)
            JOURNAL_SET(all, users->onward, users->onward + key);
        if (is_known)
            continue;
        note_hop(all, hop);
        if (hop_is_passable(all, hop))
            continue;
        all->has_new_hops = true;
        EACH_NODE(node, hop)
        for (const Footprint *it = all->pieces[node->piece].footprints; !node->start && it; it = it->next)
            if (footprint_bars(all, it, hop, node->heading))
                runner_disturb(all, it->runner);
    }
}

void runner_leave_hops(Reservations *all, Progress before, Progress now)
{
    const int end =
        before.course == now.course && now.leg != LEG_NONE ? first_leg(now) : before.course->legs.count;
    for (int leg = first_leg(before); leg < end; leg++) {
        Hop *hop = before.course->legs.items[leg].hop;
        HopUsers *users = &hop->users[all->is_present];
        const uint64_t key = onward_key(before.course, leg);
        *users = (HopUsers){users->count - 1, users->onward - key};
        if (is_nothing_new(*users, key))
            continue;
        note_hop(all, hop);
        state_advance(&all->world->state, spec_change_id(all->world->spec, CHANGE_HOPS));
    }
}

static bool has_piece(const Hop *hop, int piece)
{
    EACH_NODE(node, hop)
    if (node->piece == piece)
        return true;
    return false;
}

/* Numbers the reserved moves as legs of a new course. Says whether they are such, and end as before. */
static bool fit_moves(Reservations *all, const Runner *runner, Progress progress)
{
    for (ReservedMove *move = runner->first; move; move = move->later) {
        if (progress.leg == LEG_NONE || !standpoints_contain(progress_leg(progress)->hop->ends, move->target))
            return false;
        piece_read(all, move->target);
        for (const ReservedPiece *it = move->pieces; it; it = it->onward)
            if (!has_piece(progress_leg(progress)->hop, it->piece))
                return false;
        JOURNAL_SET(all, move->leg, progress.leg);
        progress.leg = progress_leg(progress)->next;
    }
    return (progress.leg == LEG_NONE) == (runner->leg == LEG_NONE);
}

/* Forgets what the train has done of its reserved moves; or all of them, if it has done something else. */
static void drop_what_is_done(Reservations *all, Runner *runner, const Stance *stance)
{
    const Progress before = runner->stance.progress, now = stance->progress;
    if (before.course == now.course)
        while (runner->first && runner->first->leg != now.leg)
            runner_drop_move(all, runner);
    else if (runner->first && runner->first->target == stance->piece && runner->stance.piece != stance->piece)
        runner_drop_move(all, runner);
    ReservedMove *move = runner->first;
    while (move && move->pieces && move->pieces->piece != stance->piece)
        runner_drop_piece(all, move);
    if (move && !(move->pieces && (before.course == now.course || fit_moves(all, runner, now))))
        while (runner->first)
            runner_drop_move(all, runner);
}

void runner_move(Reservations *all, Runner *runner, const Stance *stance)
{
    const bool is_new = runner->stance.progress.course != stance->progress.course;
    const uint64_t round = stance_round(stance);
    if (round && round != stance_round(&runner->stance) && !all->is_present)
        JOURNAL_SET(all, all->must_turn, true);
    all->mover = runner;
    all->legs_seen = INT_MAX;
    const bool had_moves = runner->first, had_departure = runner_departure(runner);
    drop_what_is_done(all, runner, stance);
    const bool was_bare = !runner->stance.covered.count || had_departure;
    runner->stance = *stance;
    const ReservedMove *departure = runner_departure(runner);
    const bool is_same_ahead = !is_new && was_bare && (departure || !stance->covered.count) &&
                               (runner->first || (had_moves && runner->piece == stance->piece &&
                                                  runner->leg == stance->progress.leg));
    if (!is_same_ahead) {
        runner_lift(all, runner);
        runner_put(all, runner);
    }
    if (stance->progress.leg == LEG_NONE)
        return;
    runner_evict(all, runner, stance->piece, 0, runner->first ? runner->first->turn : INT64_MAX);
    for (int i = 0; i < stance->covered.count; i++) {
        departure = runner_departure(runner);
        runner_evict(all, runner, stance->covered.pieces[i], 0, departure ? departure->turn : INT64_MAX);
    }
    if (is_new)
        use_hops(all, stance->progress);
}
