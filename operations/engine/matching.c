/* The rearrangement is a maximum flow from needs to sources of members, found by augmenting paths (Ford and
 * Fulkerson). Members that share their first parallel element are one source. Any other conflict over a
 * parallel element is solved by trying the flow without each of its two sides. */
#include "operations/engine/matching.h"

#include "operations/engine/hold.h"
#include "operations/engine/interrupt.h"

#include <assert.h>
#include <glib.h>

/* The most conflicts over parallel elements that one rearrangement may try to solve. */
enum { CONFLICT_LIMIT = 100000 };

/* Members that can replace one another: the open ones of an element, or one that can be interrupted. */
typedef struct {
    int key; /* a member that stands for the source */
    int first_arc;
    int64_t supply, used;
} MemberSource;

/* A need may draw on a source. The arcs of a need lie together, in its order of preference. */
typedef struct {
    int need, source;
    int next_of_source; /* or -1 */
    Pick pick;          /* the first member that it gives */
    bool banned;
    int64_t flow;
    int64_t fixed; /* the part of the flow that is already decided */
} SupplyArc;

typedef struct {
    int first_arc, end_arc;
    int64_t amount;
    uint64_t visit; /* the last search for a path that came here */
} Demand;

typedef struct Matching {
    World *world;
    const Variant *variant;
    STACK(Demand) demands; /* by need */
    STACK(SupplyArc) arcs;
    STACK(MemberSource) sources;
    int *source_of; /* by member; it is valid only if that source has the member as its key */
    uint64_t visit;
    int conflicts;
} Matching;

static Pick pick_for(const World *world, const Need *need, uint64_t urgency)
{
    const Pick pick = member_pick(world, need->element);
    return pick.member >= 0 || need->hold ? pick : interrupt_pick(world, need->element, urgency);
}

static void keep(World *world, Choice *choice, Pick pick)
{
    assert(pick.member >= 0 && !marks_have(&world->judging.taken, pick.member));
    member_mark(world, pick);
    STACK_PUSH(world->guard, choice->picks) = pick;
}

static void add_arc(Matching *matching, int need, Pick pick, int key, int64_t supply)
{
    Guard *guard = matching->world->guard;
    int *index = &matching->source_of[key];
    if (*index >= matching->sources.count || matching->sources.items[*index].key != key) {
        *index = matching->sources.count;
        STACK_PUSH(guard, matching->sources) = (MemberSource){.key = key, .first_arc = -1, .supply = supply};
    }
    MemberSource *source = &matching->sources.items[*index];
    STACK_PUSH(guard, matching->arcs) =
        (SupplyArc){.need = need, .source = *index, .next_of_source = source->first_arc, .pick = pick};
    source->first_arc = matching->arcs.count - 1;
}

/* No need can use more than `most` members of one element, or more than `most` interruptions. */
static void add_demand(Matching *matching, int index, uint64_t urgency, int64_t most)
{
    World *world = matching->world;
    const Element *elements = world->state.elements;
    const Need *need = &matching->variant->needs[index];
    const int first_arc = matching->arcs.count;
    EACH_INDEX (part, elements[need->element].parts) {
        const Pick pick = member_pick(world, *part);
        const Indices with = elements[*part].with;
        if (pick.member >= 0 && with.count)
            add_arc(matching, index, pick, elements[with.items[0]].first_member, 1);
        else if (pick.member >= 0)
            add_arc(matching, index, pick, pick.member, members_open(world, *part, most));
    }
    for (int64_t i = 0; i < most && !need->hold; i++) {
        const Pick pick = interrupt_pick(world, need->element, urgency);
        if (pick.member < 0)
            break;
        member_mark(world, pick);
        add_arc(matching, index, pick, pick.member, 1);
    }
    world->judging.taken.stamp++;
    STACK_PUSH(world->guard, matching->demands) = (Demand){first_arc, matching->arcs.count, 0, 0};
}

/* Finds up to `limit` more members for a need, moving other needs aside if it must. Gives their number. */
static int64_t augment(Matching *matching, int need, int64_t limit)
{
    Demand *demand = &matching->demands.items[need];
    if (demand->visit == matching->visit)
        return 0;
    demand->visit = matching->visit;
    SupplyArc *arcs = matching->arcs.items;
    for (SupplyArc *arc = arcs + demand->first_arc; arc < arcs + demand->end_arc; arc++) {
        MemberSource *source = &matching->sources.items[arc->source];
        const int64_t spare = arc->banned ? 0 : MIN(limit, source->supply - source->used);
        source->used += spare;
        arc->flow += spare;
        if (spare)
            return spare;
    }
    for (SupplyArc *arc = arcs + demand->first_arc; arc < arcs + demand->end_arc; arc++) {
        for (int i = matching->sources.items[arc->source].first_arc; i >= 0 && !arc->banned;
             i = arcs[i].next_of_source) {
            const int64_t movable = MIN(limit, arcs[i].flow - arcs[i].fixed);
            const int64_t moved = movable ? augment(matching, arcs[i].need, movable) : 0;
            arcs[i].flow -= moved;
            arc->flow += moved;
            if (moved)
                return moved;
        }
    }
    return 0;
}

/* Whether a flow meets all demands. It may still have conflicts over parallel elements. */
static bool find_flow(Matching *matching)
{
    SupplyArc *arcs = matching->arcs.items;
    for (int i = 0; i < matching->sources.count; i++)
        matching->sources.items[i].used = 0;
    for (SupplyArc *arc = arcs; arc < arcs + matching->arcs.count; arc++) {
        MemberSource *source = &matching->sources.items[arc->source];
        arc->flow = arc->fixed;
        source->used += arc->fixed;
        if (source->used > source->supply || (arc->fixed && arc->banned))
            return false;
    }
    for (int need = 0; need < matching->demands.count; need++) {
        const Demand *demand = &matching->demands.items[need];
        int64_t lacking = demand->amount;
        for (int i = demand->first_arc; i < demand->end_arc; i++)
            lacking -= arcs[i].flow;
        assert(lacking >= 0);
        for (int64_t found; lacking; lacking -= found) {
            matching->visit++;
            found = augment(matching, need, lacking);
            if (!found)
                return false;
        }
    }
    return true;
}

/* Another arc in use that occupies one of this arc's parallel elements, or NULL. */
static SupplyArc *rival_of(const Matching *matching, const SupplyArc *arc)
{
    const Element *elements = matching->world->state.elements;
    SupplyArc *arcs = matching->arcs.items;
    EACH_INDEX (parallel, elements[arc->pick.element].with)
        for (SupplyArc *other = arcs; other < arcs + matching->arcs.count; other++)
            if (other != arc && other->flow &&
                (other->pick.element == *parallel ||
                 indices_contain(elements[other->pick.element].with, *parallel)))
                return other;
    return NULL;
}

static bool is_feasible(Matching *matching)
{
    if (!find_flow(matching))
        return false;
    for (SupplyArc *arc = matching->arcs.items; arc < matching->arcs.items + matching->arcs.count; arc++) {
        SupplyArc *sides[] = {arc->flow ? rival_of(matching, arc) : NULL, arc};
        if (!sides[0])
            continue;
        if (++matching->conflicts > CONFLICT_LIMIT)
            world_fail(matching->world, matching->variant->place,
                       "the members that this row needs share their \"with\" elements in too many ways to "
                       "try: name smaller groups");
        bool feasible = false;
        for (int side = 0; side < 2 && !feasible; side++) {
            sides[side]->banned = true;
            feasible = is_feasible(matching);
            sides[side]->banned = false;
        }
        return feasible;
    }
    return true;
}

/* Raises a demand or a fixed flow from 0 as far as stays feasible, but not beyond `high`. */
static int64_t raise_to_most(Matching *matching, int64_t *value, int64_t high)
{
    int64_t low = 0;
    for (*value = high; low < high; *value = (low + high + 1) / 2) {
        if (is_feasible(matching))
            low = *value;
        else
            high = *value - 1;
    }
    return *value = low;
}

static Matching *matching_for(World *world, const Choice *choice)
{
    if (!world->judging.matching) {
        world->judging.matching = GUARD_NEW(world->guard, Matching, 1);
        world->judging.matching->source_of = GUARD_NEW(world->guard, int, world->state.member_count);
    }
    Matching *matching = world->judging.matching;
    matching->world = world;
    matching->variant = choice->variant;
    matching->demands.count = matching->arcs.count = matching->sources.count = matching->conflicts = 0;
    double total = 0;
    for (int i = 0; i < choice->variant->need_count; i++)
        total += choice->amounts[i];
    world->judging.taken.stamp++;
    for (int i = 0; i < choice->variant->need_count; i++)
        add_demand(matching, i, choice->urgency, (int64_t)fmin(total, MEMBER_LIMIT));
    return matching;
}

static NOT_INLINED bool rearrange(World *world, Choice *choice, bool thorough)
{
    Matching *matching = matching_for(world, choice);
    Demand *demands = matching->demands.items;
    bool met = true;
    for (int i = 0; i < matching->demands.count; i++) {
        choice->found[i] = (double)raise_to_most(matching, &demands[i].amount, (int64_t)choice->amounts[i]);
        met &= choice->found[i] == choice->amounts[i];
        if (!met && !thorough)
            return false;
    }
    choice->picks.count = 0;
    for (const Demand *demand = demands; demand < demands + matching->demands.count; demand++) {
        int64_t lacking = demand->amount;
        for (int i = demand->first_arc; lacking; i++) {
            assert(i < demand->end_arc);
            SupplyArc *arc = &matching->arcs.items[i];
            const int64_t supply = matching->sources.items[arc->source].supply;
            lacking -= raise_to_most(matching, &arc->fixed, MIN(lacking, supply));
            const bool interrupts = world->state.members[arc->pick.member].occupied;
            for (int64_t n = 0; n < arc->fixed; n++)
                keep(world, choice, interrupts ? arc->pick : member_pick(world, arc->pick.element));
        }
    }
    return met;
}

bool matching_fill(World *world, Choice *choice, bool thorough)
{
    const Variant *variant = choice->variant;
    bool met = true, obstructed = false;
    choice->picks.count = 0;
    for (int i = 0; i < variant->need_count; i++) {
        const Need *need = &variant->needs[i];
        int64_t found = 0;
        for (Pick pick; found < (int64_t)choice->amounts[i] &&
                        (pick = pick_for(world, need, choice->urgency)).member >= 0;
             found++)
            keep(world, choice, pick);
        choice->found[i] = (double)found;
        if (choice->found[i] == choice->amounts[i])
            continue;
        /* A need that has all the free members of its name can gain nothing from a rearrangement. */
        const bool may_gain = variant->bound.entangled && choice->picks.count &&
                              (choice->urgency != URGENCY_PATIENT ||
                               choice->found[i] < world->state.values[free_slot(need->element)]);
        if (!may_gain && !thorough)
            return false;
        met = false;
        obstructed |= may_gain;
    }
    return obstructed ? rearrange(world, choice, thorough) : met;
}
