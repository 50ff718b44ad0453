#include "operations/movement/heed.h"

static void tell_of_holds(State *state, const Hold *hold)
{
    for (; hold; hold = hold->next) {
        state_notify(state, hold->element);
        if (UNLIKELY(hold->joint))
            EACH_INDEX (other, state->elements[hold->element].with)
                state_notify(state, *other);
    }
}

NOT_INLINED void heed_tell(World *world, const Job *job)
{
    State *state = &world->state;
    tell_of_holds(state, job->held);
    if (job->state == JOB_WORKING) {
        tell_of_holds(state, job->used);
        tell_of_holds(state, job->timed);
    }
    if (job->position >= 0)
        state_notify(state, world->spec->layout.pieces[job->position].element);
    if (world->precedence)
        state_advance(state, spec_keyed_change_id(world->spec, job->key));
}
