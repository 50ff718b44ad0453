#include "elements/track/block.h"
#include "operations/engine/hold.h"
#include "operations/movement/berth.h"
#include "operations/movement/reservation_state.h"

#include <glib.h>

/* Up to this many trains, with up to this many legs each, come to the same few positions again and again. */
enum { IDLE_TRAINS = 3, IDLE_LEGS = 16 };

typedef enum { RING_UNKNOWN, RING_SOUGHT, RING_AHEAD, RING_NONE } RingState;

/* Whether a train that leaves a piece by that side can come onto a ring without turning. */
static bool leads_to_ring(const Layout *layout, RingState (*states)[2], int piece, Side side)
{
    RingState *state = &states[piece][side];
    if (*state != RING_UNKNOWN)
        return *state != RING_NONE;
    const Piece *it = &layout->pieces[piece];
    bool found = false;
    *state = RING_SOUGHT;
    for (int n = 0; it->kind != PIECE_BOUNDARY && n < it->neighbour_count[side]; n++) {
        Side towards;
        piece_onward(&layout->pieces[it->neighbours[side][n]], piece, &towards);
        found |= leads_to_ring(layout, states, it->neighbours[side][n], towards);
    }
    *state = found ? RING_AHEAD : RING_NONE;
    return found;
}

Reservations *reservations_new(World *world, Hops *hops)
{
    const Layout *layout = &world->spec->layout;
    Reservations *all = GUARD_NEW(world->guard, Reservations, 1);
    *all = (Reservations){
        .world = world, .uses = hops_uses(hops), .oriented = true, .is_idle = !layout->signalled};
    all->on_ring = guard_alloc(world->guard, (size_t)layout->count * sizeof *all->on_ring);
    RingState(*states)[2] = guard_alloc(world->guard, (size_t)layout->count * sizeof *states);
    for (int piece = 0; piece < layout->count; piece++) {
        const Piece *it = &layout->pieces[piece];
        all->on_ring[piece][SIDE_LEFT] = all->on_ring[piece][SIDE_RIGHT] =
            leads_to_ring(layout, states, piece, SIDE_LEFT) &&
            leads_to_ring(layout, states, piece, SIDE_RIGHT);
        for (Side side = SIDE_LEFT, towards; side <= SIDE_RIGHT; side++) {
            for (int n = 0; n < it->neighbour_count[side]; n++) {
                piece_onward(&layout->pieces[it->neighbours[side][n]], piece, &towards);
                all->oriented &= towards == side;
            }
        }
    }
    guard_release(states);
    Reservations *present = GUARD_NEW(world->guard, Reservations, 1);
    *present = *all;
    present->is_present = true;
    all->present = present;
    for (Reservations *it = all; it; it = it->present) {
        it->pieces = GUARD_NEW(world->guard, PieceAhead, layout->count);
        map_init(&it->runners, world->guard, sizeof(Runner));
        pool_init(&it->moves, world->guard, sizeof(ReservedMove));
        pool_init(&it->reserved, world->guard, sizeof(ReservedPiece));
    }
    return all;
}

bool reservations_are_blank(const Reservations *all)
{
    return !all->all.count && !all->journal.count && !all->was_watched &&
           (!all->present || reservations_are_blank(all->present));
}

void reservations_reset(Reservations *all)
{
    if (!reservations_are_blank(all))
        memset(all->pieces, 0, (size_t)all->world->spec->layout.count * sizeof *all->pieces);
    map_reset(&all->runners);
    pool_reset(&all->moves);
    pool_reset(&all->reserved);
    all->all.count = all->journal.count = all->trial_count = 0;
    all->listed = NULL;
    all->must_turn = all->was_watched = false;
    all->looping = 0;
    all->is_idle = !all->world->railway.signalled;
    if (all->present)
        reservations_reset(all->present);
}

int reservations_count(const Reservations *all)
{
    return all->all.count;
}

const Stance *reservations_at(const Reservations *all, int index)
{
    return &all->all.items[index]->stance;
}

const Stance *reservations_find(const Reservations *all, const Job *train)
{
    const Runner *runner = map_find(&all->runners, train->serial);
    return runner ? &runner->stance : NULL;
}

bool reservations_hold(const Reservations *all)
{
    return !all->listed && !all->must_turn && !all->is_idle;
}

bool reservations_have_loops(const Reservations *all)
{
    return all->looping > 0;
}

bool reservations_come_first(const Reservations *all, const Job *train, int piece)
{
    const ReservedPiece *it = all->pieces[piece].reserved;
    while (it && it->earlier)
        it = it->earlier;
    return it && it->move->runner->stance.job != train;
}

int stance_place(const World *world, const Stance *stance)
{
    if (stance->end != SIDE_ANY)
        return stance->end == SIDE_LEFT ? -1 : INT32_MAX;
    int place = 0;
    const Hold *hold = stance->job->position == stance->piece ? hold_of_position(world, stance->job) : NULL;
    while (hold && hold->berth && (hold = hold->beside[SIDE_LEFT]))
        place++;
    return place;
}

static void begin(Reservations *all, bool trying)
{
    all->trying = trying;
    all->has_new_hops = all->would_cancel = false;
    all->may_cancel = true;
    all->stamp++;
    all->noted.count = 0;
}

static bool is_same_stance(const Stance *a, const Stance *b)
{
    return a->progress.course == b->progress.course && a->progress.leg == b->progress.leg &&
           a->piece == b->piece && a->covered.count == b->covered.count &&
           !memcmp(a->covered.pieces, b->covered.pieces, (size_t)a->covered.count * sizeof(int));
}

/* Whether the trains can be brought to rest with one in that stance. In the present, only that one must. */
static bool try_stance(Reservations *all, const Stance *stance, bool may_cancel)
{
    Runner newcomer, *runner = map_find(&all->runners, stance->job->serial);
    all->may_cancel = may_cancel;
    if (runner)
        piece_read(all, runner->stance.piece);
    else
        runner = memset(&newcomer, 0, offsetof(Runner, footprints));
    all->others = all->all.count - (runner != &newcomer);
    const Stance before = runner->stance;
    runner_move(all, runner, stance);
    const bool passes = all->is_present ? runner->at_rest || runner_bring_to_rest(all, runner)
                                        : (may_cancel || !all->would_cancel) && runners_bring_to_rest(all);
    journal_undo(all, 0);
    runner->stance = before;
    return passes;
}

/* Whether the train would jam with those near it. That shows without a look at the reserved moves. */
static bool jams_at_present(Reservations *all, const Stance *stance)
{
    Reservations *present = all->present;
    begin(present, true);
    const bool passes = try_stance(present, stance, false);
    for (int i = 0; i < present->noted.count; i++)
        piece_read(all, present->noted.items[i]);
    return !passes && present->legs_seen >= 0;
}

/* One cancelled move can take those of a whole line with it, so that is tried last. */
static bool passes_trial(Reservations *all, const Stance *stance, bool is_inside)
{
    if (is_inside && try_stance(all, stance, false))
        return true;
    return (!is_inside || all->would_cancel) && !jams_at_present(all, stance) &&
           try_stance(all, stance, true);
}

static void make_trial(Reservations *all, PastTrial *trial, const Stance *stance)
{
    const Stance *before = reservations_find(all, stance->job);
    begin(all, true);
    trial->passes = passes_trial(all, stance, before);
    trial->stance = *stance;
    trial->serial = before ? stance->job->serial : 0;
    trial->is_new = !before || before->progress.course != stance->progress.course;
    const PieceList noted = all->noted;
    all->noted = trial->noted;
    trial->noted = noted;
}

/* The dispatcher asks the same several times over. All trains from outside with one course are alike. */
static const PastTrial *trial_of(Reservations *all, const Stance *stance)
{
    const uint64_t serial = reservations_find(all, stance->job) ? stance->job->serial : 0;
    for (const PastTrial *it = all->trials; it < all->trials + MIN(all->trial_count, TRIALS_KEPT); it++)
        if (it->serial == serial && it->stance.end == stance->end && is_same_stance(&it->stance, stance))
            return it;
    PastTrial *trial = &all->trials[all->trial_count++ % TRIALS_KEPT];
    make_trial(all, trial, stance);
    return trial;
}

bool reservations_try(Reservations *all, const Stance *stance, WaitReason *reason)
{
    assert(reservations_hold(all));
    World *world = all->world;
    const PastTrial *trial = trial_of(all, stance);
    for (int i = 0; reason && i < trial->noted.count; i++) {
        all->pieces[trial->noted.items[i]].watched = all->was_watched = true;
        reason_await(reason, world, berth_change_id(world, trial->noted.items[i]));
    }
    if (reason && trial->is_new)
        reason_await(reason, world, spec_change_id(world->spec, CHANGE_HOPS));
    return trial->passes;
}

void reservations_keep_courses(Reservations *all, Courses *courses)
{
    all->trial_count = 0;
    for (int i = 0; i < all->all.count; i++)
        course_keep(courses, all->all.items[i]->stance.progress.course);
}

/* Keeps the change, and wakes those whose trials have read what it has changed. */
static void commit(Reservations *all, PieceAhead *watches)
{
    journal_commit(all);
    for (Runner **link = &all->listed; *link;) {
        Runner *it = *link;
        it->listed = !it->at_rest && !all->is_present;
        if (it->listed)
            link = &it->next_listed;
        else
            *link = it->next_listed;
    }
    for (int i = 0; i < all->noted.count; i++) {
        PieceAhead *piece = &watches[all->noted.items[i]];
        if (piece->watched)
            state_advance(&all->world->state, berth_change_id(all->world, all->noted.items[i]));
        piece->watched = false;
    }
}

/* Says whether the reservations hold. If they did before, it does just what a trial of this move did. */
static bool come_to_rest(Reservations *all, bool held)
{
    if (!all->is_present)
        return held && runners_bring_to_rest(all);
    for (Runner *it = all->listed; it; it = it->next_listed)
        if (!it->at_rest)
            runner_comes_to_rest(all, it);
    return true;
}

static void change_stance(Reservations *all, Runner *runner, const Stance *stance, PieceAhead *watches)
{
    begin(all, false);
    const Progress before = runner->stance.progress;
    const bool held = reservations_hold(all);
    all->others = all->all.count - 1;
    if (before.course)
        piece_written(all, runner->stance.piece);
    runner_move(all, runner, stance);
    const bool holds = come_to_rest(all, held);
    if (before.course)
        runner_leave_hops(all, before, stance->progress);
    if (!holds)
        runners_bring_some_to_rest(all);
    commit(all, watches);
}

static void end_idleness(Reservations *all, PieceAhead *watches)
{
    all->is_idle = false;
    all->others = all->all.count - 1;
    begin(all, false);
    for (int i = 0; i < all->all.count; i++) {
        Runner *runner = all->all.items[i];
        const Stance stance = runner->stance;
        runner->stance = (Stance){0};
        runner_move(all, runner, &stance);
    }
    if (!come_to_rest(all, true))
        runners_bring_some_to_rest(all);
    commit(all, watches);
}

static bool put_stance(Reservations *all, const Stance *stance, PieceAhead *watches)
{
    Runner *runner = map_find(&all->runners, stance->job->serial);
    const bool is_gone = stance->progress.leg == LEG_NONE;
    if (runner ? is_same_stance(&runner->stance, stance) : is_gone) {
        if (runner)
            runner->stance.progress.stop = stance->progress.stop;
        return false;
    }
    if (!runner) {
        runner = map_add(&all->runners, stance->job->serial);
        runner->index = all->all.count;
        STACK_PUSH(all->world->guard, all->all) = runner;
    }
    all->trial_count = 0;
    all->looping += (!is_gone && stance_round(stance)) - (stance_round(&runner->stance) != 0);
    if (all->is_idle)
        runner->stance = *stance;
    else
        change_stance(all, runner, stance, watches);
    if (is_gone) {
        all->all.items[runner->index] = all->all.items[--all->all.count];
        all->all.items[runner->index]->index = runner->index;
        /* The trial of a new shuttle lets the others go round in this order. */
        if (stance_round(&all->all.items[runner->index]->stance))
            state_advance(&all->world->state, spec_change_id(all->world->spec, CHANGE_HOPS));
        map_remove(&all->runners, stance->job->serial);
        all->is_idle |= !all->all.count && !all->world->railway.signalled;
    } else if (all->is_idle &&
               (all->all.count > IDLE_TRAINS || stance->progress.course->legs.count > IDLE_LEGS)) {
        end_idleness(all, watches);
    }
    return true;
}

bool reservations_put(Reservations *all, const Stance *stance)
{
    return put_stance(all, stance, all->pieces) && put_stance(all->present, stance, all->pieces);
}

void reservations_hand_over(Reservations *all, const Job *train, Job *heir)
{
    for (; all; all = all->present) {
        Runner *runner = map_find(&all->runners, train->serial);
        runner->stance.job = heir;
        runner->stance.progress.stop = -1; /* The heir's own course sees further ahead. */
        map_rekey(&all->runners, train->serial, heir->serial);
        all->trial_count = 0;
    }
}
