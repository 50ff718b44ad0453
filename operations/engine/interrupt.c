#include "operations/engine/interrupt.h"

#include "operations/engine/hold.h"
#include "operations/engine/job.h"
#include "operations/engine/pause.h"

#include <assert.h>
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

Pick interrupt_pick(const World *world, int name, uint64_t urgency)
{
    Pick pick = {-1, -1};
    const Job *victim = NULL;
    if (urgency == URGENCY_PATIENT)
        return pick;
    EACH_INDEX (part, world->state.elements[name].parts) {
        const Element *element = &world->state.elements[*part];
        for (int member = element->first_member; member < element->first_member + element->member_count;
             member++) {
            const Member *it = &world->state.members[member];
            const Hold *hold = it->occupied && !it->outages && !member_is_marked(world, member)
                                   ? world->holding.holders[member]
                                   : NULL;
            if (hold && hold->member == member && hold->job && hold->job->state == JOB_WORKING &&
                hold->job->rank.urgency > urgency &&
                (!victim || rank_before(&victim->rank, &hold->job->rank)) && is_in_use(hold) &&
                parallels_are_in_service(world, element)) {
                victim = hold->job;
                pick = (Pick){*part, member};
            }
        }
    }
    return pick;
}

NOT_INLINED void interrupt_evict(World *world, int member)
{
    Hold *hold = world->holding.holders[member];
    assert(hold->member == member && !hold->lost && !hold->berth && is_in_use(hold));
    if (hold->job->paused)
        pause_book(world, hold->job);
    hold_vacate(world, hold);
    hold->lost = true;
    STACK_PUSH(world->guard, world->holding.lost) = hold;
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
    job_relocate(world, job);
    pause_review(world, job);
}

NOT_INLINED void interrupt_resume(World *world)
{
    assert(!world->judging.claiming);
    world->judging.taken.stamp++;
    for (Hold **lost = world->holding.lost.items;;) {
        int first = -1;
        for (int i = 0; i < world->holding.lost.count; i++)
            if ((first < 0 || rank_before(&lost[i]->job->rank, &lost[first]->job->rank)) &&
                replacement_for(world, lost[i]).member >= 0)
                first = i;
        if (first < 0)
            return;
        replace(world, lost[first]);
        memmove((void *)&lost[first], (void *)&lost[first + 1],
                (size_t)(--world->holding.lost.count - first) * sizeof(Hold *));
    }
}
