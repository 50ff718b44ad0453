#include "operations/engine/hold.h"

#include "elements/boolean.h"
#include "operations/engine/emit.h"
#include "operations/engine/knock_on.h"
#include "operations/movement/berth.h"
#include "operations/movement/precedence.h"

#include <assert.h>

bool member_is_open(const World *world, int member)
{
    return boolean_is_free(&world->state, member) && !member_is_marked(world, member);
}

static bool parallels_are_open(const World *world, const Element *element)
{
    EACH_INDEX (index, element->with) {
        const Element *other = &world->state.elements[*index];
        if (!other->member_count || !member_is_open(world, other->first_member))
            return false;
    }
    return true;
}

int64_t members_open(const World *world, int element, int64_t most)
{
    assert(world->state.elements[element].kind == ELEMENT_BOOLEAN);
    const State *state = &world->state;
    const int limit = state->elements[element].first_member + state->elements[element].member_count;
    int64_t count = 0;
    for (int member = state->items[element].lowest;
         count < most && (member = boolean_next_free(state, member, limit)) < limit; member++)
        count += !member_is_marked(world, member);
    return count;
}

Pick member_pick(const World *world, int name)
{
    const State *state = &world->state;
    const Indices parts = state->elements[name].parts;
    for (int at = 0; (at = boolean_next_free_part(state, name, at)) < parts.count; at++) {
        const int *part = &parts.items[at];
        const Element *element = &state->elements[*part];
        if (!parallels_are_open(world, element))
            continue;
        const int limit = element->first_member + element->member_count;
        for (int member = state->items[*part].lowest;
             (member = boolean_next_free(state, member, limit)) < limit; member++)
            if (!member_is_marked(world, member))
                return (Pick){*part, member};
    }
    return (Pick){-1, -1};
}

Pick member_pick_plainly(World *world, int name)
{
    assert(world->state.values[free_slot(name)] >= 1);
    State *state = &world->state;
    if (state->items[name].is_group)
        name = state->elements[name].parts.items[boolean_next_free_part(state, name, 0)];
    return (Pick){name, boolean_first_free(state, name)};
}

void member_mark(World *world, Pick pick)
{
    marks_add(&world->judging.taken, pick.member);
    EACH_INDEX (other, world->state.elements[pick.element].with)
        marks_add(&world->judging.taken, world->state.elements[*other].first_member);
}

/* A hold covers its member, which has the index -1 here, and the member of each parallel element. */
static Pick covered_by(const World *world, const Hold *hold, int index)
{
    const Element *elements = world->state.elements;
    const int element = index < 0 ? hold->element : elements[hold->element].with.items[index];
    return (Pick){element, index < 0 ? hold->member : elements[element].first_member};
}

NOT_INLINED void hold_occupy(World *world, Hold *hold)
{
    const int parallels = world->state.elements[hold->element].with.count;
    hold->joint = parallels > 0;
    for (int i = -1; i < parallels; i++) {
        const Pick pick = covered_by(world, hold, i);
        world->holding.holders[pick.member] = hold;
        boolean_occupy(&world->state, pick.element, pick.member);
        state_notify(&world->state, pick.element);
        EMIT(world, hold->job, TRACE_OCCUPY, .element = pick.element, .member = pick.member);
    }
}

NOT_INLINED void hold_vacate(World *world, const Hold *hold)
{
    for (int i = -1; i < world->state.elements[hold->element].with.count; i++) {
        const Pick pick = covered_by(world, hold, i);
        assert(world->holding.holders[pick.member] == hold);
        boolean_vacate(&world->state, pick.element, pick.member);
        EMIT(world, hold->job, TRACE_VACATE, .element = pick.element, .member = pick.member);
    }
}

HOT void link_hold(Hold *hold, Job *job, int need, Hold **list)
{
    hold->next = *list;
    *list = hold;
    hold->job = job;
    hold->need = (int16_t)need;
    hold->fresh = true;
}

static NOT_INLINED void occupy_and_tell(World *world, Hold *hold)
{
    if (world->tracer.kinds)
        STACK_PUSH(world->guard, world->tracer.occupied) = hold->member;
    hold_occupy(world, hold);
}

Hold *hold_take(World *world, Job *job, Pick pick, Hold **list)
{
    assert(pick.member >= 0 && boolean_is_free(&world->state, pick.member));
    Hold *hold = pool_take(&world->holding.records);
    hold->element = pick.element;
    hold->member = pick.member;
    hold->berth = hold->lost = hold->joint = false;
    hold->leaving = hold->flow = 0;
    link_hold(hold, job, -1, list);
    if (UNLIKELY(world->precedence))
        precedence_note_take(world, job, pick.element);
    if (UNLIKELY(world->tracer.kinds || world->state.items[pick.element].joint)) {
        occupy_and_tell(world, hold);
        return hold;
    }
    world->holding.holders[pick.member] = hold;
    boolean_occupy(&world->state, pick.element, pick.member);
    return hold;
}

void hold_pass_on(World *world, Hold *hold, Job *job, Hold **list)
{
    assert(world->holding.holders[hold->member] == hold && !hold->job);
    link_hold(hold, job, 0, list);
    state_touch(&world->state, hold->element, hold->member);
}

int hold_blocker_by(const World *world, const Hold *hold)
{
    return 1 + (hold->job ? knock_on_flow(world, hold->job) : hold->flow);
}

void hold_give_back(World *world, Hold *hold)
{
    if (UNLIKELY(world->railway.signalled))
        track_note_opening(world, hold->element, hold_blocker_by(world, hold));
    if (UNLIKELY(hold->berth))
        berth_leave(world, hold);
    else if (UNLIKELY(hold->joint || world->tracer.kinds))
        hold_vacate(world, hold);
    else
        boolean_vacate(&world->state, hold->element, hold->member);
    pool_give(&world->holding.records, hold);
}

void hold_free(World *world, Hold *hold)
{
    assert(!hold->lost);
    if (world->state.flags[hold->element] != (CHANGE_GATED | CHANGE_AWAITED) ||
        UNLIKELY(world->outbox.handed)) {
        hold_give_back(world, hold);
        return;
    }
    if (UNLIKELY(world->causes.followed))
        hold->flow = (uint8_t)(hold_blocker_by(world, hold) - 1);
    hold->job = NULL;
    world->outbox.handed = hold;
}

void holds_free(World *world, Hold **list)
{
    while (*list) {
        Hold *hold = *list;
        *list = hold->next;
        hold_free(world, hold);
    }
}

void hold_unlink(Hold **list, const Hold *hold)
{
    assert(*list);
    while (*list != hold)
        list = &(*list)->next;
    *list = hold->next;
}

void hold_until(Hold *hold, Tick until)
{
    assert(hold->job && hold->job->state == JOB_WORKING);
    Hold **link = &hold->job->timed;
    while (*link && (*link)->until < until)
        link = &(*link)->next;
    hold->until = until;
    hold->next = *link;
    *link = hold;
}

void holds_release(World *world, Job *job, int name)
{
    for (Hold **link = &job->held; *link;) {
        Hold *hold = *link;
        if (hold->fresh || !elements_cover(&world->spec->elements, name, hold->element)) {
            link = &hold->next;
            continue;
        }
        *link = hold->next;
        hold_free(world, hold);
    }
}

Hold *hold_of_position(const World *world, const Job *job)
{
    const int element = job->position < 0 ? -1 : world->spec->layout.pieces[job->position].element;
    Hold *hold = job->held;
    while (hold && hold->element != element)
        hold = hold->next;
    return hold;
}
