/* Keeps the reserved moves, and the position to which they lead. */
#include "operations/movement/reservation_state.h"

static void *take_record(Reservations *all, Pool *pool)
{
    void *record = pool_take(pool);
    STACK_PUSH(all->world->guard, all->journal) =
        (JournalEntry){.at = record, .pool = pool, .size = 1, .is_record = true};
    return record;
}

static void drop_record(Reservations *all, Pool *pool, void *record)
{
    STACK_PUSH(all->world->guard, all->journal) =
        (JournalEntry){.at = record, .pool = pool, .is_record = true};
}

void journal_undo(Reservations *all, int count)
{
    for (int i = all->journal.count - 1; i >= count; i--) {
        const JournalEntry *entry = &all->journal.items[i];
        if (entry->is_record && entry->size)
            pool_give(entry->pool, entry->at);
        else if (entry->size == sizeof(uint64_t))
            memcpy(entry->at, &entry->value, sizeof(uint64_t));
        else if (entry->size == sizeof(int))
            memcpy(entry->at, &entry->value, sizeof(int));
        else if (entry->size)
            memcpy(entry->at, &entry->value, sizeof(bool));
    }
    all->journal.count = count;
}

void journal_commit(Reservations *all)
{
    for (const JournalEntry *it = all->journal.items; it < all->journal.items + all->journal.count; it++)
        if (it->is_record && !it->size)
            pool_give(it->pool, it->at);
    all->journal.count = 0;
}

void runner_disturb(Reservations *all, Runner *runner)
{
    for (int i = 0; i < runner->footprint_count; i++)
        piece_written(all, runner->footprints[i].piece);
    if (runner->at_rest)
        JOURNAL_SET(all, runner->at_rest, false);
    if (runner->listed)
        return;
    JOURNAL_SET(all, runner->listed, true);
    JOURNAL_SET(all, runner->next_listed, all->listed);
    JOURNAL_SET(all, all->listed, runner);
}

void runner_lift(Reservations *all, Runner *runner)
{
    for (Footprint *it = runner->footprints; it < runner->footprints + runner->footprint_count; it++) {
        Footprint **link = &piece_written(all, it->piece)->footprints;
        while (*link != it)
            link = &(*link)->next;
        JOURNAL_SET(all, *link, it->next);
    }
    JOURNAL_SET(all, runner->footprint_count, 0);
}

/* A train that is there already may be boxed in by the new one. */
static void add_footprint(Reservations *all, Runner *runner, int piece)
{
    PieceAhead *ahead = piece_written(all, piece);
    Footprint *it = &runner->footprints[runner->footprint_count];
    for (const Footprint *other = ahead->footprints; other; other = other->next)
        runner_disturb(all, other->runner);
    it->runner = runner;
    JOURNAL_SET(all, it->piece, piece);
    JOURNAL_SET(all, it->next, ahead->footprints);
    JOURNAL_SET(all, ahead->footprints, it);
    JOURNAL_SET(all, runner->footprint_count, runner->footprint_count + 1);
}

void runner_put(Reservations *all, Runner *runner)
{
    const ReservedMove *last = runner->last;
    const int piece = last ? last->target : runner->stance.piece;
    const int leg = last ? runner_leg(runner, last->leg)->next : runner->stance.progress.leg;
    const bool is_gone = leg == LEG_NONE || all->world->spec->layout.pieces[piece].kind == PIECE_BOUNDARY;
    JOURNAL_SET(all, runner->piece, is_gone ? -1 : piece);
    JOURNAL_SET(all, runner->leg, leg);
    JOURNAL_SET(all, runner->at_rest, is_gone);
    if (is_gone)
        return;
    add_footprint(all, runner, piece);
    for (int i = 0; i < runner->stance.covered.count && !runner_departure(runner); i++)
        add_footprint(all, runner, runner->stance.covered.pieces[i]);
    runner_disturb(all, runner);
}

static void reserve_piece(Reservations *all, ReservedMove *move, int piece)
{
    PieceAhead *ahead = piece_written(all, piece);
    ReservedPiece *it = take_record(all, &all->reserved);
    *it = (ReservedPiece){move->pieces, ahead->reserved, move, piece};
    move->pieces = it;
    JOURNAL_SET(all, ahead->reserved, it);
}

void runner_reserve(Reservations *all, Runner *runner, const NodePrice *prices, int node)
{
    const HopNode *nodes = runner_leg(runner, runner->leg)->hop->nodes;
    ReservedMove *move = take_record(all, &all->moves);
    *move = (ReservedMove){runner->last, NULL, runner, NULL, ++all->turns, runner->leg, nodes[node].stop};
    for (; node >= 0; node = prices[node].from)
        if (!nodes[node].is_clear)
            reserve_piece(all, move, nodes[node].piece);
    JOURNAL_SET(all, *(runner->last ? &runner->last->later : &runner->first), move);
    JOURNAL_SET(all, runner->last, move);
    runner_lift(all, runner);
    runner_put(all, runner);
}

void runner_drop_piece(Reservations *all, ReservedMove *move)
{
    ReservedPiece *it = move->pieces, **link = &piece_written(all, it->piece)->reserved;
    while (*link != it)
        link = &(*link)->earlier;
    JOURNAL_SET(all, *link, it->earlier);
    JOURNAL_SET(all, move->pieces, it->onward);
    drop_record(all, &all->reserved, it);
}

static void drop_move(Reservations *all, ReservedMove *move)
{
    Runner *runner = move->runner;
    while (move->pieces)
        runner_drop_piece(all, move);
    JOURNAL_SET(all, *(move->earlier ? &move->earlier->later : &runner->first), move->later);
    JOURNAL_SET(all, *(move->later ? &move->later->earlier : &runner->last), move->earlier);
    drop_record(all, &all->moves, move);
}

void runner_drop_move(Reservations *all, Runner *runner)
{
    drop_move(all, runner->first);
}

/* The train stays where it was before the move, so the moves that counted on its going all have later turns.
 */
bool reserved_move_cancel(Reservations *all, const ReservedMove *move)
{
    Runner *runner = move->runner;
    const int64_t turn = move->turn;
    all->would_cancel = true;
    if (!all->may_cancel)
        return false;
    runner_lift(all, runner);
    while (runner->last && runner->last->turn >= turn)
        drop_move(all, runner->last);
    runner_put(all, runner);
    for (int i = 0; i < runner->footprint_count; i++)
        runner_evict(all, runner, runner->footprints[i].piece, turn, INT64_MAX);
    return true;
}

void runner_evict(Reservations *all, const Runner *runner, int piece, int64_t after, int64_t before)
{
    for (;;) {
        const ReservedPiece *it = piece_read(all, piece)->reserved;
        while (it && (it->move->turn >= before || it->move->runner == runner))
            it = it->earlier;
        if (!it || it->move->turn <= after || !reserved_move_cancel(all, it->move))
            return;
    }
}
