/* Why a train does not get its next block: what it blames, and which changes it waits for. */
#include "operations/movement/block_search.h"

static void blame_closed(const MoveSearch *search, int known, int piece)
{
    const Piece *it = &search->pieces[piece];
    if (it->kind == PIECE_BOUNDARY)
        return;
    move_follow_piece(search, piece);
    if (!move_may_pass(search, piece)) {
        move_note_obstacle(search, piece);
        reason_blame_beyond(search->reason, known, it->element, WHY_BUSY);
    }
}

void block_explain(const MoveSearch *search, const int *pieces, int count)
{
    for (int i = 0, known = search->reason->blockers.count; i < count; i++)
        blame_closed(search, known, pieces[i]);
}

/* The fastest route to the first target that the train fits and can reach. */
static const Route *any_route(MoveSearch *search, Indices targets)
{
    EACH_INDEX (target, targets) {
        const Routes *asked = move_aim(search, *target);
        if (asked->count)
            return move_fastest_route(search, asked, NULL);
    }
    return NULL;
}

bool block_blame(MoveSearch *search, const Variant *variant, Indices targets)
{
    WaitReason *reason = search->reason;
    const Route *route = search->preferred ? search->preferred : any_route(search, targets);
    if (!route)
        return false;
    const int target = route->pieces[route->count - 1];
    const bool arrives = route->block == route->count;
    const bool stops = arrives && search->pieces[target].kind != PIECE_BOUNDARY;
    if (stops) {
        move_follow_piece(search, target);
        move_await_berths(search, target);
    }
    if (arrives && !block_target_is_open(search, target))
        return false;
    const int before = reason->blockers.count, passed = route->block - arrives;
    block_explain(search, route->pieces, passed);
    if (arrives) {
        const Indices switches = block_overlap(search, variant, route);
        block_explain(search, switches.items, switches.count);
    }
    if (!search->refused || reason->blockers.count > before)
        return reason->blockers.count > before;
    /* A train that may not enter a free block blames the first train on its way. If it has no choice yet, it
     * does not follow what it prefers further on, so that is its fastest way, short of a choice of targets.
     */
    const Route *way = search->has_choice ? route : any_route(search, targets);
    const int end = way->count - (!search->has_choice && targets.count > 1);
    for (int i = passed; reason->blockers.count == before && i < end; i++)
        blame_closed(search, before, way->pieces[i]);
    return reason->blockers.count > before;
}
