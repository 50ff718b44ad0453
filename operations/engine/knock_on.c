#include "operations/engine/knock_on.h"

#include <assert.h>
#include <string.h>

/* In the place of an occupant's flow. */
enum { OUT_OF_SERVICE = -1 };

void knock_on_init(World *world)
{
    const ModelSpec *spec = world->spec;
    CauseState *causes = &world->causes;
    causes->flow_count = spec->flow_count <= KNOCK_ON_FLOW_LIMIT ? spec->flow_count : 0;
    causes->knock_on = GUARD_NEW(world->guard, Loss, (size_t)causes->flow_count * (size_t)causes->flow_count);
    causes->contests = GUARD_NEW(world->guard, Contest, spec->elements.count);
    causes->occupants = GUARD_NEW(world->guard, FlowCount *, spec->elements.member_count);
    pool_init(&causes->counts, world->guard, sizeof(FlowCount));
    pool_init(&causes->exposures, world->guard, sizeof(Exposure));
    pool_init(&causes->setbacks, world->guard, sizeof(Setback));
    for (const Operation *it = world->operations; it < world->operations + spec->operations.count; it++)
        causes->keeps_setbacks |= formula_given(&it->due) || formula_given(&it->timeout);
}

static bool waits_for_more_than_members(const Operation *operation)
{
    bool any = formula_given(&operation->due) || formula_given(&operation->timeout) ||
               formula_given(&operation->claim_after);
    for (const Variant *v = operation->variants; v < operation->variants + operation->variant_count; v++)
        any |= formula_given(&v->when) || v->bound.entangled || v->move || v->rendezvous;
    return any;
}

/* Whether a job can wait for a member for any other reason than a job of its own flow. */
static bool has_other_causes(const World *world)
{
    const ModelSpec *spec = world->spec;
    bool any = spec->flow_count > 1 || spec->outage_count;
    for (int i = 0; !any && i < spec->elements.count; i++)
        any = spec->elements.items[i].hours.count > 0;
    for (int i = 0; !any && i < spec->operations.count; i++)
        any = waits_for_more_than_members(&world->operations[i]);
    return any;
}

void knock_on_reset(World *world, bool stepped)
{
    CauseState *causes = &world->causes;
    causes->followed = stepped || has_other_causes(world);
    memset(causes->contests, 0, (size_t)world->spec->elements.count * sizeof(Contest));
    pool_reset(&causes->counts);
    pool_reset(&causes->exposures);
    pool_reset(&causes->setbacks);
    knock_on_restart(world);
}

void knock_on_restart(World *world)
{
    CauseState *causes = &world->causes;
    memset(causes->knock_on, 0, (size_t)causes->flow_count * (size_t)causes->flow_count * sizeof(Loss));
    for (Contest *it = causes->contests; it < causes->contests + world->spec->elements.count; it++) {
        it->since = world->state.now;
        it->out_of_service = (Loss){0};
    }
}

void flow_count_add(World *world, FlowCount **list, FlowCount change)
{
    while (*list && ((*list)->flow != change.flow || (*list)->by != change.by))
        list = &(*list)->next;
    FlowCount *count = *list;
    if (!count) {
        assert(change.references > 0);
        change.next = NULL;
        *(*list = pool_take(&world->causes.counts)) = change;
        return;
    }
    count->jobs += change.jobs;
    count->rate += change.rate;
    count->references += change.references;
    assert(count->references >= 0);
    if (!count->references) {
        *list = count->next;
        pool_give(&world->causes.counts, count);
    }
}

static void share_out(World *world, int name, const FlowCount *waiting, double time)
{
    CauseState *causes = &world->causes;
    Contest *contest = &causes->contests[name];
    const Loss loss = {.delay = waiting->jobs * time, .cost = waiting->rate * time};
    Loss *by_flow = &causes->knock_on[waiting->flow * causes->flow_count];
    if (waiting->by) {
        if (waiting->by == BY_OUTAGE)
            loss_add(&contest->out_of_service, loss, 1);
        else if (causes->flow_count)
            loss_add(&by_flow[waiting->by - 1], loss, 1);
        return;
    }
    if (world->state.items[name].outages)
        loss_add(&contest->out_of_service, loss, 1);
    for (const FlowCount *it = contest->occupants; it; it = it->next) {
        const double share = (double)it->references / contest->occupant_count;
        if (it->flow == OUT_OF_SERVICE)
            loss_add(&contest->out_of_service, loss, share);
        else if (causes->flow_count)
            loss_add(&by_flow[it->flow], loss, share);
    }
}

void knock_on_book(World *world, int name)
{
    Contest *contest = &world->causes.contests[name];
    const double time = world->state.now - contest->since;
    contest->since = world->state.now;
    for (const FlowCount *waiting = time > 0 ? contest->waiting : NULL; waiting; waiting = waiting->next)
        share_out(world, name, waiting, time);
}

static int flow_of_hold(const World *world, const Hold *hold)
{
    return hold->job ? knock_on_flow(world, hold->job) : hold->flow;
}

static void add_occupant(World *world, FlowCount **list, int flow, int count)
{
    flow_count_add(world, list, (FlowCount){.flow = flow, .references = count});
}

/* A member that is out of service would not be free without its occupant either, so the outage counts. */
static FlowCount *occupants_of(World *world, int element, int member)
{
    const Member *it = &world->state.members[member];
    const Hold *hold = it->occupied ? world->holding.holders[member] : NULL;
    FlowCount *list = NULL;
    if (it->outages)
        add_occupant(world, &list, OUT_OF_SERVICE, 1);
    else if (hold && hold->berth && hold->element == element)
        for (hold = world->railway.tracks[world->state.elements[element].piece].end[SIDE_LEFT]; hold;
             hold = hold->beside[SIDE_RIGHT])
            add_occupant(world, &list, flow_of_hold(world, hold), 1);
    else if (hold)
        add_occupant(world, &list, flow_of_hold(world, hold), 1);
    return list;
}

static void count_occupants(World *world, Contest *contest, const FlowCount *list, int sign)
{
    for (; list; list = list->next) {
        add_occupant(world, &contest->occupants, list->flow, sign * list->references);
        contest->occupant_count += sign * list->references;
    }
}

static SELDOM void watch(World *world, int name)
{
    Contest *contest = &world->causes.contests[name];
    contest->watched = true;
    EACH_INDEX (part, world->state.elements[name].parts) {
        const Element *element = &world->state.elements[*part];
        for (int member = element->first_member; member < element->first_member + element->member_count;
             member++) {
            if (!world->state.members[member].watch) {
                world->state.members[member].watch = MEMBER_WATCHED;
                world->causes.occupants[member] = occupants_of(world, *part, member);
            }
            count_occupants(world, contest, world->causes.occupants[member], 1);
        }
    }
}

/* An empty or full bunker and a pause say by themselves why the job waits. */
static bool is_contested(World *world, const Cause *cause)
{
    const Blocker blocker = cause->blocker;
    if (blocker.why == WHY_EMPTY || blocker.why == WHY_FULL || blocker.why == WHY_PAUSED)
        return false;
    if (UNLIKELY(!world->causes.contests[blocker.element].watched))
        watch(world, blocker.element);
    return true;
}

void knock_on_wait(World *world, const Cause *cause, FlowCount change)
{
    if (!is_contested(world, cause))
        return;
    knock_on_book(world, cause->blocker.element);
    flow_count_add(world, &world->causes.contests[cause->blocker.element].waiting, change);
}

void knock_on_charge(World *world, const Cause *cause, FlowCount change)
{
    if (is_contested(world, cause))
        share_out(world, cause->blocker.element, &change, 1);
}

static bool are_same(const FlowCount *a, const FlowCount *b)
{
    for (; a && b; a = a->next, b = b->next)
        if (a->flow != b->flow || a->references != b->references)
            return false;
    return a == b;
}

static void review_member(World *world, int element, int member)
{
    FlowCount *before = world->causes.occupants[member], *after = occupants_of(world, element, member);
    const Indices groups = world->state.elements[element].groups;
    for (int g = are_same(before, after) ? groups.count : -1; g < groups.count; g++) {
        const int name = g < 0 ? element : groups.items[g];
        Contest *contest = &world->causes.contests[name];
        if (!contest->watched)
            continue;
        knock_on_book(world, name);
        count_occupants(world, contest, after, 1);
        count_occupants(world, contest, before, -1);
    }
    world->causes.occupants[member] = after;
    for (FlowCount *next; before; before = next) {
        next = before->next;
        pool_give(&world->causes.counts, before);
    }
}

SELDOM void knock_on_review(World *world)
{
    State *state = &world->state;
    while (state->touched_count) {
        const TouchedMember it = state->touched[--state->touched_count];
        state->members[it.member].watch = MEMBER_WATCHED;
        review_member(world, it.element, it.member);
    }
}
