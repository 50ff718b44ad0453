#include "operations/engine/interrupt.h"

#include "operations/engine/hold.h"
#include "operations/engine/job.h"
#include "operations/engine/pause.h"

#include <assert.h>
#include <glib.h>
#include <string.h>

static bool parallels_are_in_service(const World *world, const Element *element)
{
    EACH_INDEX (other, element->with)
        if (world->state.members[world->state.elements[*other].first_member].outages)
            return false;
    return true;
}

/* Whether the hold fills a `use` of its job's running operation. */
static bool is_in_use(const Hold *wanted)
{
    for (int list = 0; list < 2; list++)
        for (const Hold *hold = list ? wanted->job->timed : wanted->job->used; hold; hold = hold->next)
            if (hold == wanted)
                return hold->need >= 0;
    return false;
}

/* The members from `first` to before `end`. */
typedef struct {
    size_t first, end;
} MemberRange;

/* A tournament over all members finds the running job of the last rank. A leaf has the rank of the job that
 * last began to use its member, and is cleared when a search finds that this job has gone. */
typedef struct Victims {
    Rank *ranks; /* The root is 1, and member m is the node width + m. */
    size_t width;
    MemberRange *hulls; /* by name: all its members lie in this range */
    uint64_t losses;
    int joint_losses; /* of those that are listed now, the ones whose names have parallel elements */
} Victims;

void interrupts_init(World *world)
{
    if (!world->spec->operations.interrupt)
        return;
    const Elements *elements = &world->spec->elements;
    Victims *all = world->holding.victims = GUARD_NEW(world->guard, Victims, 1);
    all->width = (size_t)1 << g_bit_storage((gulong)elements->member_count);
    all->ranks = GUARD_NEW(world->guard, Rank, 2 * all->width);
    all->hulls = GUARD_NEW(world->guard, MemberRange, elements->count);
    for (int name = 0; name < elements->count; name++) {
        MemberRange hull = {all->width, 0};
        EACH_INDEX (part, elements->items[name].parts) {
            const size_t first = (size_t)elements->items[*part].first_member;
            hull = (MemberRange){MIN(hull.first, first),
                                 MAX(hull.end, first + (size_t)elements->items[*part].member_count)};
        }
        all->hulls[name] = hull;
    }
}

void interrupts_reset(World *world)
{
    Victims *all = world->holding.victims;
    world->holding.lost.count = 0;
    if (!all)
        return;
    memset(all->ranks, 0, 2 * all->width * sizeof(Rank));
    all->joint_losses = 0;
}

/* The child of a node that has the later rank. */
static size_t later_child(const Victims *all, size_t node)
{
    return 2 * node + rank_before(&all->ranks[2 * node], &all->ranks[2 * node + 1]);
}

static void set_rank(const Victims *all, int member, Rank rank)
{
    for (size_t node = all->width + (size_t)member; node && !rank_equal(&all->ranks[node], &rank);
         node /= 2) {
        all->ranks[node] = rank;
        rank = rank_before(&rank, &all->ranks[node ^ 1]) ? all->ranks[node ^ 1] : rank;
    }
}

void interrupt_note_start(World *world, const Job *job)
{
    for (int list = 0; list < 2; list++)
        for (const Hold *hold = list ? job->timed : job->used; hold; hold = hold->next)
            if (hold->need >= 0)
                set_rank(world->holding.victims, hold->member, job->rank);
}

typedef struct {
    const World *world;
    int name;
    uint64_t urgency;
    const Hold *best;
} VictimSearch;

/* Whether a member comes before the other in the order of the name. */
static bool is_preferred(const VictimSearch *search, const Hold *hold, const Hold *other)
{
    if (hold->element == other->element)
        return hold->member < other->member;
    const int *part = search->world->state.elements[search->name].parts.items;
    while (*part != hold->element && *part != other->element)
        part++;
    return *part == hold->element;
}

static void consider(VictimSearch *search, int member, const Rank *rank)
{
    const World *world = search->world;
    const Member *it = &world->state.members[member];
    const Hold *hold = it->occupied ? world->holding.holders[member] : NULL, *best = search->best;
    if (!hold || hold->member != member || !hold->job || hold->job->state != JOB_WORKING ||
        !rank_equal(&hold->job->rank, rank) || !is_in_use(hold))
        set_rank(world->holding.victims, member, (Rank){0});
    else if (!it->outages && !member_is_marked(world, member) &&
             elements_cover(&world->spec->elements, search->name, hold->element) &&
             parallels_are_in_service(world, &world->state.elements[hold->element]) &&
             (!best || rank_before(&best->job->rank, rank) || is_preferred(search, hold, best)))
        search->best = hold;
}

/* The node has `count` members below it. */
static void search_below(VictimSearch *search, size_t node, size_t count)
{
    const Victims *all = search->world->holding.victims;
    const Rank *rank = &all->ranks[node];
    const MemberRange hull = all->hulls[search->name];
    const size_t first = node * count - all->width;
    if (rank->urgency <= search->urgency || first >= hull.end || first + count <= hull.first ||
        (search->best && rank_before(rank, &search->best->job->rank)))
        return;
    if (count == 1) {
        consider(search, (int)first, rank);
        return;
    }
    const size_t child = later_child(all, node);
    search_below(search, child, count / 2);
    search_below(search, child ^ 1, count / 2);
}

Pick interrupt_pick(const World *world, int name, uint64_t urgency)
{
    VictimSearch search = {world, name, urgency, NULL};
    if (urgency != URGENCY_PATIENT)
        search_below(&search, 1, world->holding.victims->width);
    return search.best ? (Pick){search.best->element, search.best->member} : (Pick){-1, -1};
}

static bool has_better_right(const LostHold *one, const LostHold *other)
{
    const Rank *a = &one->hold->job->rank, *b = &other->hold->job->rank;
    return rank_equal(a, b) ? one->turn < other->turn : rank_before(a, b);
}

/* The place in the list behind all of that name which go before `lost`; or, if it is NULL, behind all of that
 * name. */
static int place_behind(const HoldState *holding, int name, const LostHold *lost)
{
    int low = 0;
    for (int high = holding->lost.count; low < high;) {
        const int middle = (low + high) / 2;
        const LostHold *it = &holding->lost.items[middle];
        if (it->name != name ? it->name < name : !lost || has_better_right(it, lost))
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void list_as_lost(World *world, Hold *hold)
{
    HoldState *holding = &world->holding;
    const LostHold lost = {hold, hold->job->variant->needs[hold->need].element, ++holding->victims->losses};
    const int place = place_behind(holding, lost.name, &lost), behind = holding->lost.count - place;
    (void)STACK_PUSH(world->guard, holding->lost);
    memmove(&holding->lost.items[place + 1], &holding->lost.items[place], (size_t)behind * sizeof lost);
    holding->lost.items[place] = lost;
    holding->victims->joint_losses += world->state.items[lost.name].joint;
    world->state.flags[lost.name] |= CHANGE_SUBSCRIBED;
    state_notify(&world->state, lost.name);
}

NOT_INLINED void interrupt_evict(World *world, int member)
{
    Hold *hold = world->holding.holders[member];
    assert(hold->member == member && !hold->lost && !hold->berth && is_in_use(hold));
    if (hold->job->paused)
        pause_book(world, hold->job);
    hold_vacate(world, hold);
    hold->lost = true;
    list_as_lost(world, hold);
    pause_review(world, hold->job);
    assert(hold->job->paused);
}

static Pick replacement_for(const World *world, const Hold *hold)
{
    const int name = hold->job->variant->needs[hold->need].element;
    return world->state.values[free_slot(name)] < 1 ? (Pick){-1, -1} : member_pick(world, name);
}

static void replace(World *world, Hold *hold)
{
    Job *job = hold->job;
    assert(hold->lost && job->state == JOB_WORKING && job->paused);
    const Pick pick = replacement_for(world, hold);
    pause_book(world, job);
    hold->element = pick.element;
    hold->member = pick.member;
    hold->lost = false;
    hold_occupy(world, hold);
    set_rank(world->holding.victims, hold->member, job->rank);
    job_relocate(world, job);
    pause_review(world, job);
}

/* Gives `place` if that loss can be replaced and goes before the one at `first`, which may be -1. */
static int first_of(const World *world, int first, int place)
{
    const LostHold *lost = world->holding.lost.items;
    return (first < 0 || has_better_right(&lost[place], &lost[first])) &&
                   replacement_for(world, lost[place].hold).member >= 0
               ? place
               : first;
}

/* Only a name that has just changed can have a member to give, unless it waits for a parallel element. */
static int first_to_replace(const World *world)
{
    const HoldState *holding = &world->holding;
    const LostHold *lost = holding->lost.items;
    int first = -1;
    for (int i = 0; holding->victims->joint_losses && i < holding->lost.count;
         i = place_behind(holding, lost[i].name, NULL))
        first = first_of(world, first, i);
    for (int i = 0; i < world->state.changed_count; i++) {
        const int name = world->state.changed[i], place = place_behind(holding, name - 1, NULL);
        if (place < holding->lost.count && lost[place].name == name)
            first = first_of(world, first, place);
    }
    return first;
}

NOT_INLINED void interrupt_resume(World *world)
{
    assert(!world->judging.claiming);
    world->judging.taken.stamp++;
    HoldState *holding = &world->holding;
    for (int first; (first = first_to_replace(world)) >= 0;) {
        LostHold *lost = &holding->lost.items[first];
        replace(world, lost->hold);
        holding->victims->joint_losses -= world->state.items[lost->name].joint;
        memmove(lost, lost + 1, (size_t)(--holding->lost.count - first) * sizeof *lost);
    }
}
