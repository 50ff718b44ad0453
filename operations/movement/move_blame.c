/* Why a move cannot start: what it blames, what it would claim, and which changes it waits for. */
#include "elements/track/block.h"
#include "operations/engine/job.h"
#include "operations/movement/block_search.h"
#include "operations/movement/heed.h"

static void heed(const MoveSearch *search, int change_id)
{
    WaitReason *reason = search->reason;
    int *index = &search->world->railway.tested[change_id];
    if (*index < reason->tests.count && reason->tests.items[*index].slot == value_slot(change_id) &&
        reason->tests.items[*index].kind == TEST_CHANGE)
        return;
    *index = reason->tests.count;
    reason_heed(reason, change_id);
}

/* A search meets the same pieces again and again, and each test costs the dispatcher a watch. So a test of
 * what is free of a change id is added only if the reason does not have it yet. */
HOT void add_test(const MoveSearch *search, int change_id, double threshold)
{
    WaitReason *reason = search->reason;
    if (UNLIKELY(search->heeds)) {
        heed(search, change_id);
        return;
    }
    const int slot = free_slot(change_id);
    const bool passes = search->world->state.values[slot] >= threshold;
    int *index = &search->world->railway.tested[change_id];
    const Test *known = *index < reason->tests.count ? &reason->tests.items[*index] : NULL;
    if (known && known->slot == slot && known->threshold == threshold &&
        (known->kind != TEST_RISE || reason->gated))
        return;
    *index = reason->tests.count;
    if (passes)
        reason_passed(reason, slot, threshold);
    else
        reason_failed(reason, slot, threshold);
}

static void await_change(const MoveSearch *search, int change_id)
{
    if (search->reason)
        add_test(search, change_id, search->world->state.values[free_slot(change_id)] + 1);
}

/* A piece that is closed only because the variant's own needs take it gets no test, since the job of such a
 * variant is tried again at every change of those needs. */
void move_await_piece(const MoveSearch *search, int piece)
{
    const int element = search->pieces[piece].element;
    if (search->reason && search->world->state.values[free_slot(element)] < 1)
        add_test(search, element, 1);
}

void move_follow_piece(const MoveSearch *search, int piece)
{
    if (search->pieces[piece].kind == PIECE_BOUNDARY || !search->pieces[piece].built)
        return;
    if (search->world->railway.tracks[piece].end[SIDE_LEFT])
        move_await_berths(search, piece);
    add_test(search, search->pieces[piece].element, 1);
}

void move_await_berths(const MoveSearch *search, int piece)
{
    await_change(search, berth_change_id(search->world, piece));
}

void move_note_obstacle(const MoveSearch *search, int piece)
{
    if (search->reason)
        reason_obstacle(search->reason, search->pieces[piece].element);
}

void move_await_any_change(const MoveSearch *search)
{
    await_change(search, spec_change_id(search->world->spec, CHANGE_TRAINS));
    search->world->railway.unsettled |= search->reason != NULL;
}

NOT_INLINED void move_heed_piece(const MoveSearch *search, int piece)
{
    heed(search, search->pieces[piece].element);
    if (search->world->railway.tracks[piece].end[SIDE_LEFT])
        heed(search, berth_change_id(search->world, piece));
}

/* The answer may depend on how long the first of a wait class has waited. The origin tells when that is
 * another job. */
NOT_INLINED void move_begin_heeding(MoveSearch *search)
{
    if (search->heeds || !search->reason || move_is_supposed(search))
        return;
    search->heeds = search->world->railway.heeded = true;
    if (search->world->railway.signalled && !search->world->railway.follows_trains)
        await_change(search, spec_change_id(search->world->spec, CHANGE_RULE));
    if (!search->running)
        move_heed_piece(search, search->query.origin);
}

void move_await_news(const MoveSearch *search)
{
    if (!search->heeds || !heed_may_apply(search->world->spec))
        move_await_any_change(search);
}

void move_await_train(const MoveSearch *search, uint64_t key)
{
    await_change(search, spec_keyed_change_id(search->world->spec, key));
}

void move_await_priority(const MoveSearch *search, const Job *job)
{
    if (search->heeds && (operation_has_shifting_priority(job->operation) ||
                          job->operation->priority.reads & (READS_NOW | READS_CLOCK)))
        move_await_any_change(search);
}

/* Records the state of each piece that a route locks, as far as the blame depends on it. */
static void follow_route(const MoveSearch *search, const Route *route, bool blame)
{
    WaitReason *reason = search->reason;
    const int target = route->pieces[route->count - 1];
    if (search->move->light && search->world->railway.tracks[target].end[SIDE_LEFT])
        move_await_berths(search, target);
    const int known = reason->blockers.count;
    const int count = route->count - (search->move->light || route->steps[route->count - 1].member < 0);
    for (int i = 0; i < count; i++) {
        const RouteStep *step = &route->steps[i];
        const bool open = member_is_open(search->world, step->member);
        if (!open && move_owns(search, &search->pieces[route->pieces[i]]))
            continue;
        add_test(search, step->element, 1);
        if (blame && !open && i + 1 < route->count)
            reason_blame_beyond(reason, known, step->element, WHY_BUSY);
    }
}

/* A claim also closes shared tracks to the trains behind: its target or, with none open, all that it fits. */
static NOT_INLINED void want_route(const MoveSearch *search, Indices targets)
{
    const Route *route = search->preferred;
    const Route block = route && search->signalled ? route_first_block(route) : (Route){0};
    route = block.count ? &block : route;
    EACH_INDEX (target, targets) {
        const Piece *piece = &search->pieces[*target];
        if (piece->shared)
            move_look_at(search, *target);
        if (piece->shared && !search->move->light && search->world->railway.tracks[*target].end[SIDE_LEFT] &&
            (route ? *target == route->pieces[route->count - 1] : piece_fits(piece, search->length)))
            reason_want(search->reason, piece->member);
    }
    for (int i = 0; route && i < route->count - search->move->light; i++) {
        const Piece *piece = &search->pieces[route->pieces[i]];
        move_look_at(search, route->pieces[i]);
        if (piece->kind != PIECE_BOUNDARY && member_is_open(search->world, piece->member))
            reason_want(search->reason, piece->member);
    }
}

static void blame_train(const MoveSearch *search, const Hold *other)
{
    reason_blame(search->reason, other->element,
                 WHY_BOXED + (other->job ? job_known_label(search->world, other->job) : 0));
    for (int i = 0; other->job && search->reason->blaming && i < search->reason->blockers.count; i++)
        if (search->reason->blockers.items[i].element == other->element)
            search->reason->blockers.items[i].by = hold_blocker_by(search->world, other);
    search->reason->other = other->job ? other->job->serial : 0;
}

/* The train in the way of the fastest route to any target that fits, if the job could leave but for it. */
static const Hold *boxed_in_by(const MoveSearch *search, Indices targets)
{
    const Hold *other = NULL;
    const Move *move = search->move;
    const Side wanted = move->light ? move_end_side(&move->from, search->train) : SIDE_ANY;
    if (!move_neighbour(search, search->query.origin, SIDE_LEFT) &&
        !move_neighbour(search, search->query.origin, SIDE_RIGHT))
        return NULL;
    EACH_INDEX (target, targets) {
        if (!piece_fits(&search->pieces[*target], search->length))
            continue;
        RouteQuery query = search->query;
        query.target = *target;
        if (query.leaves != SIDE_ANY && move_ask(search, &query)->count)
            return NULL;
        query.leaves = wanted;
        const Routes *asked = other ? NULL : move_ask(search, &query);
        if (asked && asked->count)
            other = move_neighbour(search, search->query.origin, asked->routes->leaves);
    }
    return other;
}

/* A running train notes at once whose fault its wait is, and that depends on each of its targets. */
static void blame_targets(const MoveSearch *search, Indices targets)
{
    reason_blame(search->reason,
                 move_end_element(search->world, search->job, &search->move->to, search->train->position),
                 WHY_BUSY);
    for (int i = 0; search->running && i < targets.count; i++)
        move_follow_piece(search, targets.items[i]);
}

static NOT_INLINED __attribute__((flatten)) void explain_failure(MoveSearch *search, const Variant *variant,
                                                                 Indices targets)
{
    WaitReason *reason = search->reason;
    if (move_neighbour(search, search->query.origin, SIDE_LEFT) ||
        move_neighbour(search, search->query.origin, SIDE_RIGHT))
        move_note_obstacle(search, search->query.origin);
    reason->gated = true;
    if (!reason->blaming)
        return;
    if (search->signalled && block_blame(search, variant, targets))
        return;
    const Route *route = search->signalled ? NULL : search->preferred;
    const Hold *other = route ? move_opposer(search, route->pieces[route->count - 1], route->enters)
                              : boxed_in_by(search, targets);
    if (route)
        follow_route(search, route, true);
    if (other)
        blame_train(search, other);
    else if (!route || (search->refused && move_may_pass_all(search, route, route->count - 1)))
        blame_targets(search, targets);
}

void move_explain(MoveSearch *search, const Variant *variant, Indices targets, const Route *route)
{
    if (search->reason->claims)
        want_route(search, targets);
    if (!route)
        explain_failure(search, variant, targets);
    else if (search->reason->blaming && search->signalled)
        move_await_news(search);
    else if (search->reason->blaming)
        follow_route(search, route, false);
}
