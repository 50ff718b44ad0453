/* Where there are signals or precedence, a train's choice may depend on what the trains on some pieces are
 * doing, and not only on which pieces are free. Its search then heeds each piece that it looks at. The
 * piece's change id advances as soon as the piece opens or closes, or its occupant has news. So a waiting
 * train is judged again only for what happens near it. */
#ifndef OPERATIONS_MOVEMENT_HEED_H
#define OPERATIONS_MOVEMENT_HEED_H

#include "operations/movement/berth.h"

static inline bool heed_may_apply(const ModelSpec *spec)
{
    return spec->layout.signalled || (spec_precedence_limit(spec) && spec->layout.count);
}

/* Some train is to run over the piece towards that side. */
static inline void heed_note_way(World *world, int piece, Side towards)
{
    if (LIKELY(world->railway.tracks[piece].ways >> towards & 1))
        return;
    track_in_use(world, piece)->ways |= 1U << towards;
    state_notify(&world->state, world->spec->layout.pieces[piece].element);
}

void heed_tell(World *world, const Job *job);

/* The job reaches an operation, becomes ready, starts, stops, is held up, is paused, changes its plan or
 * leaves. Under precedence, the change id of its key advances too. */
static inline void heed_note_news(World *world, const Job *job)
{
    if (UNLIKELY(world->railway.heeded))
        heed_tell(world, job);
}

#endif
