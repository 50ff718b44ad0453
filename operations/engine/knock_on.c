#include "operations/engine/knock_on.h"

#include <assert.h>
#include <glib.h>
#include <math.h>
#include <string.h>

/* In the place of an occupant's flow. */
enum { OUT_OF_SERVICE = -1, NOBODY = -2, SEVERAL = -3 };

void knock_on_init(World *world)
{
    const ModelSpec *spec = world->spec;
    CauseState *causes = &world->causes;
    const int count = spec->parties ? spec->party_count : spec->flow_count;
    causes->flow_count = count <= KNOCK_ON_FLOW_LIMIT ? count : 0;
    causes->knock_on = GUARD_NEW(world->guard, Loss, (size_t)causes->flow_count * (size_t)causes->flow_count);
    causes->contests = GUARD_NEW(world->guard, Contest, spec->elements.count);
    causes->occupants = GUARD_NEW(world->guard, int16_t, spec->elements.member_count);
    pool_init(&causes->counts, world->guard, sizeof(FlowCount));
    pool_init(&causes->waiters, world->guard, sizeof(Waiters));
    pool_init(&causes->exposures, world->guard, sizeof(Exposure));
    pool_init(&causes->setbacks, world->guard, sizeof(Setback));
    for (const Operation *it = world->operations; it < world->operations + spec->operations.count; it++)
        causes->keeps_setbacks |= formula_given(&it->due) || formula_given(&it->timeout);
}

NOT_INLINED int knock_on_party(const World *world, const Job *job)
{
    while (job->parent)
        job = job->parent;
    return job->row < 0 ? 0 : world->spec->parties[job->row];
}

static bool waits_for_more_than_members(const Operation *operation, const Element *elements)
{
    bool any = formula_given(&operation->due) || formula_given(&operation->timeout) ||
               formula_given(&operation->claim_after);
    for (const Variant *v = operation->variants; v < operation->variants + operation->variant_count; v++) {
        any |= formula_given(&v->when) || v->bound.entangled || v->move || v->rendezvous;
        /* A job that needs more members than there are waits even while nobody is in its way. */
        for (const Need *need = v->needs; need < v->needs + v->need_count; need++)
            any |= need->amount.shape != SHAPE_CONSTANT ||
                   need->amount.value > elements[need->element].member_count;
    }
    return any;
}

/* Whether a job can wait for a member for any other reason than a job of its own flow. */
static bool has_other_causes(const World *world)
{
    const ModelSpec *spec = world->spec;
    bool any = spec->flow_count > 1 || spec->parties || spec->outage_count;
    for (int i = 0; !any && i < spec->elements.count; i++)
        any = spec->elements.items[i].hours.count > 0;
    for (int i = 0; !any && i < spec->operations.count; i++)
        any = waits_for_more_than_members(&world->operations[i], spec->elements.items);
    return any;
}

void knock_on_reset(World *world, bool stepped)
{
    CauseState *causes = &world->causes;
    causes->followed = stepped || has_other_causes(world);
    memset(causes->contests, 0, (size_t)world->spec->elements.count * sizeof(Contest));
    pool_reset(&causes->counts);
    pool_reset(&causes->waiters);
    pool_reset(&causes->exposures);
    pool_reset(&causes->setbacks);
    knock_on_restart(world);
}

void knock_on_restart(World *world)
{
    CauseState *causes = &world->causes;
    memset(causes->knock_on, 0, (size_t)causes->flow_count * (size_t)causes->flow_count * sizeof(Loss));
    for (Contest *it = causes->contests; it < causes->contests + world->spec->elements.count; it++) {
        for (Waiters *waiters = it->waiters; waiters; waiters = waiters->next) {
            waiters->since = world->state.now;
            waiters->delay = waiters->cost = 0;
        }
        it->out_of_service = (Loss){0};
    }
}

void flow_count_add(World *world, FlowCount **list, int flow, int jobs, double rate)
{
    FlowCount *count;
    while ((count = *list) && count->flow != flow)
        list = &count->next;
    if (!count) {
        assert(jobs > 0);
        *(*list = pool_take(&world->causes.counts)) = (FlowCount){NULL, flow, jobs, rate};
        return;
    }
    count->jobs += jobs;
    count->rate += rate;
    assert(count->jobs >= 0);
    if (!count->jobs) {
        *list = count->next;
        pool_give(&world->causes.counts, count);
    }
}

/* What is given to an occupant may be taken back, and this share of it may be left over by rounding. */
#define ROUNDING 1e-12

/* `flow` has lost so many times `loss` to an occupant. */
HOT void give(World *world, int name, int flow, int occupant, Loss loss, double times)
{
    CauseState *causes = &world->causes;
    if (occupant == NOBODY || (occupant != OUT_OF_SERVICE && !causes->flow_count))
        return;
    Loss *to = occupant == OUT_OF_SERVICE ? &causes->contests[name].out_of_service
                                          : &causes->knock_on[flow * causes->flow_count + occupant];
    to->delay += loss.delay * times;
    to->cost += loss.cost * times;
    if (fabs(to->delay) < ROUNDING * loss.delay)
        *to = (Loss){0};
}

HOT int occupant_by(int by)
{
    return by == BY_OUTAGE ? OUT_OF_SERVICE : by ? by - 1 : NOBODY;
}

HOT Loss advance(const Contest *contest, Waiters *waiters, double now)
{
    const double time = (now - waiters->since) * (waiters->by ? 1 : contest->each);
    waiters->since = now;
    return (Loss){.delay = waiters->delay += waiters->jobs * time,
                  .cost = waiters->cost += waiters->rate * time};
}

/* Gives what some waiters have booked to those in their way. Says false if it has dropped them, since they
 * have all gone. */
HOT bool settle(World *world, int name, Waiters **link)
{
    const Contest *contest = &world->causes.contests[name];
    Waiters *waiters = *link;
    const Loss loss = advance(contest, waiters, world->state.now);
    waiters->delay = waiters->cost = 0;
    if (waiters->by || world->state.items[name].outages)
        give(world, name, waiters->flow, waiters->by ? occupant_by(waiters->by) : OUT_OF_SERVICE, loss, 1);
    for (const FlowCount *it = waiters->by ? NULL : contest->occupants; it; it = it->next)
        give(world, name, waiters->flow, it->flow, loss, it->jobs);
    if (waiters->references)
        return true;
    *link = waiters->next;
    pool_give(&world->causes.waiters, waiters);
    return false;
}

NOT_INLINED void knock_on_book(World *world, int name)
{
    for (Waiters **link = &world->causes.contests[name].waiters; *link;)
        if (settle(world, name, link))
            link = &(*link)->next;
}

/* An occupant that leaves is given what has been booked for one, and one that comes has that taken off in
 * advance. So a change costs the same however many flows occupy the name. */
HOT void replace_occupant(World *world, int name, int before, int after)
{
    Contest *contest = &world->causes.contests[name];
    for (Waiters **link = &contest->waiters, *it; (it = *link);) {
        if (!it->references) {
            settle(world, name, link);
            continue;
        }
        link = &it->next;
        if (it->by)
            continue;
        const Loss loss = advance(contest, it, world->state.now);
        give(world, name, it->flow, before, loss, 1);
        give(world, name, it->flow, after, loss, -1);
    }
}

HOT int flow_of_hold(const World *world, const Hold *hold)
{
    return hold->job ? knock_on_flow(world, hold->job) : hold->flow;
}

/* A member that is out of service would not be free without its occupant either, so the outage counts. */
HOT int occupant_of(const World *world, int element, int member)
{
    const Member *it = &world->state.members[member];
    if (it->outages || !it->occupied)
        return it->outages ? OUT_OF_SERVICE : NOBODY;
    const Hold *hold = world->holding.holders[member];
    return UNLIKELY(hold->berth) && hold->element == element &&
                   (hold->beside[SIDE_LEFT] || hold->beside[SIDE_RIGHT])
               ? SEVERAL
               : flow_of_hold(world, hold);
}

HOT void count_occupant(World *world, Contest *contest, int occupant, int change)
{
    if (occupant == NOBODY)
        return;
    flow_count_add(world, &contest->occupants, occupant, change, 0);
    contest->occupant_count += change;
    contest->each = 1.0 / MAX(1, contest->occupant_count);
}

static void forget_occupants(World *world, Contest *contest)
{
    while (contest->occupants)
        count_occupant(world, contest, contest->occupants->flow, -contest->occupants->jobs);
}

static NOT_INLINED void count_afresh(World *world, int name)
{
    Contest *contest = &world->causes.contests[name];
    forget_occupants(world, contest);
    EACH_INDEX (part, world->state.elements[name].parts) {
        const Element *element = &world->state.elements[*part];
        for (int i = 0; i < element->member_count; i++) {
            const int occupant = world->causes.occupants[element->first_member + i];
            if (occupant != SEVERAL) {
                count_occupant(world, contest, occupant, 1);
                continue;
            }
            for (const Hold *hold = world->railway.tracks[element->piece].end[SIDE_LEFT]; hold;
                 hold = hold->beside[SIDE_RIGHT])
                count_occupant(world, contest, flow_of_hold(world, hold), 1);
        }
    }
}

/* A member that is listed as touched stays so, and the review then sees that it is watched no longer. */
static NOT_INLINED void set_watch(World *world, int name, bool on)
{
    CauseState *causes = &world->causes;
    causes->contests[name].watched = on;
    causes->contests[name].each = 1;
    EACH_INDEX (part, world->state.elements[name].parts) {
        const Element *element = &world->state.elements[*part];
        if ((causes->contests[*part].watchers += on ? 1 : -1) != on)
            continue;
        for (int member = element->first_member; member < element->first_member + element->member_count;
             member++) {
            Member *it = &world->state.members[member];
            causes->occupants[member] = (int16_t)occupant_of(world, *part, member);
            if (it->watch != MEMBER_TOUCHED)
                it->watch = on ? MEMBER_WATCHED : 0;
        }
    }
    if (on)
        count_afresh(world, name);
    else
        forget_occupants(world, &causes->contests[name]);
}

/* An empty or full bunker and a pause say by themselves why the job waits. */
HOT bool is_contested(const Cause *cause)
{
    const int why = cause->blocker.why;
    return why != WHY_EMPTY && why != WHY_FULL && why != WHY_PAUSED;
}

void knock_on_wait(World *world, const Exposure *exposure, FlowCount jobs, int sign, double weight)
{
    if (!is_contested(exposure->cause))
        return;
    const int name = exposure->cause->blocker.element;
    Contest *contest = &world->causes.contests[name];
    Waiters *it = contest->waiters;
    while (it && (it->flow != jobs.flow || it->by != exposure->by))
        it = it->next;
    if (!it) {
        assert(sign > 0);
        contest->idle = 0;
        if (!contest->watched)
            set_watch(world, name, true);
        it = pool_take(&world->causes.waiters);
        *it = (Waiters){.next = contest->waiters, .flow = jobs.flow, .by = exposure->by};
        contest->waiters = it;
    }
    advance(contest, it, world->state.now);
    it->references += sign * jobs.jobs;
    it->jobs = it->references ? it->jobs + weight * jobs.jobs : 0;
    it->rate = it->references ? it->rate + weight * jobs.rate : 0;
}

void knock_on_charge(World *world, const Share *share, int flow, Loss loss)
{
    give(world, share->cause->blocker.element, flow, occupant_by(share->by), loss, 1);
}

HOT void change_occupant(World *world, int name, int before, int after)
{
    Contest *contest = &world->causes.contests[name];
    if (!contest->watched)
        return;
    if (!contest->waiters && ++contest->idle > world->state.elements[name].member_count) {
        /* To begin a watch again costs about as much as these changes have. */
        set_watch(world, name, false);
        return;
    }
    if (UNLIKELY(before == SEVERAL || after == SEVERAL)) {
        knock_on_book(world, name);
        count_afresh(world, name);
        return;
    }
    replace_occupant(world, name, before, after);
    count_occupant(world, contest, before, -1);
    count_occupant(world, contest, after, 1);
}

static NOT_INLINED __attribute__((flatten)) void change_member(World *world, TouchedMember it, int after)
{
    const int before = world->causes.occupants[it.member];
    world->causes.occupants[it.member] = (int16_t)after;
    const Indices groups = world->state.elements[it.element].groups;
    for (int g = -1; g < groups.count; g++)
        change_occupant(world, g < 0 ? it.element : groups.items[g], before, after);
}

void knock_on_review(World *world)
{
    State *state = &world->state;
    while (state->touched_count) {
        const TouchedMember it = state->touched[--state->touched_count];
        state->members[it.member].watch = world->causes.contests[it.element].watchers ? MEMBER_WATCHED : 0;
        const int after = occupant_of(world, it.element, it.member);
        if (after != world->causes.occupants[it.member] || UNLIKELY(after == SEVERAL))
            change_member(world, it, after);
    }
}
