#include "control/claim.h"

#include "control/dispatcher.h"
#include "operations/hold.h"
#include "operations/needs.h"
#include "operations/tell.h"

#include <string.h>

static bool is_exempt(const ClaimList *list, const Claim *claim, const World *world, const Job *job)
{
    for (const Hold *hold = job->held; hold; hold = hold->next)
        for (int i = 0; i < claim->lacking; i++)
            if (elements_cover(&world->station->elements, list->items.items[claim->first + i], hold->element))
                return true;
    return false;
}

void claims_bind(const ClaimList *list, World *world, const Job *job)
{
    world->claiming = true;
    world->claimed.stamp++;
    for (int c = 0; c < list->claims.count; c++) {
        const Claim *claim = &list->claims.items[c];
        if (is_exempt(list, claim, world, job))
            continue;
        for (int i = 0; i < claim->aside; i++)
            marks_add(&world->claimed, list->items.items[claim->first + claim->lacking + i]);
    }
}

static void drop_last(ClaimList *list)
{
    list->items.count = list->claims.items[--list->claims.count].first;
}

bool claims_add(ClaimList *list, World *world, const Hindrance *hindrance)
{
    if (!hindrance->wanted.count)
        return false;
    Claim claim = {.first = list->items.count, .aside = hindrance->wanted.count};
    for (int i = 0; i < hindrance->blockers.count; i++)
        if (world->state.elements[hindrance->blockers.items[i].element].parts.count)
            STACK_PUSH(world->guard, list->items) = hindrance->blockers.items[i].element;
    claim.lacking = list->items.count - claim.first;
    for (int i = 0; i < hindrance->wanted.count; i++)
        STACK_PUSH(world->guard, list->items) = hindrance->wanted.items[i];
    STACK_PUSH(world->guard, list->claims) = claim;
    for (const Claim *other = list->claims.items; other < list->claims.items + list->claims.count - 1;
         other++) {
        if (other->lacking == claim.lacking && other->aside == claim.aside &&
            !memcmp(&list->items.items[other->first], &list->items.items[claim.first],
                    (size_t)(claim.lacking + claim.aside) * sizeof(int))) {
            drop_last(list);
            return false;
        }
    }
    return true;
}

void claims_init(Claims *claims, World *world)
{
    *claims = (Claims){.hindrance = {.claims = true, .guard = world->guard}};
}

void claims_reset(Claims *claims)
{
    claims->claimers = claims->charges.count = 0;
    claims->stale = true;
}

void claims_charge(Claims *claims, World *world, bool last)
{
    const double time = world->state.now - claims->since;
    claims->since = world->state.now;
    for (int i = 0; i < claims->charges.count; i++) {
        Charge *charge = &claims->charges.items[i];
        blame_charge(&charge->blame, charge->jobs * time, charge->rate * time);
        if (last)
            blame_clear(&world->tally, &charge->blame);
    }
    claims->charges.count = last ? 0 : claims->charges.count;
    claims->stale |= last;
}

static bool judge_head(Claims *claims, World *world, const Front *front)
{
    claims_bind(&claims->list, world, front->line->head);
    const bool starts = needs_explain(world, front->line->head, &claims->hindrance);
    world->claiming = false;
    return starts;
}

/* What holds for a line's head holds for all its jobs, until the next claim that adds something. */
static void judge_front(Claims *claims, World *world, Front *front)
{
    const Hindrance *hindrance = &claims->hindrance;
    front->decisive = front->starts = judge_head(claims, world, front);
    if (front->starts)
        return;
    front->other = hindrance->other;
    front->charge = claims->charges.count;
    STACK_PUSH(world->guard, claims->charges) = (Charge){0};
    blame_set(&world->tally, &claims->charges.items[front->charge].blame, front->line->operation,
              hindrance->blockers.items, hindrance->blockers.count);
    front->decisive = front->claimers && claims_add(&claims->list, world, hindrance);
    if (front->decisive)
        drop_last(&claims->list);
}

static void pass_head(Claims *claims, World *world, Front *front)
{
    Job *job = front->line->head;
    Charge *charge = &claims->charges.items[front->charge];
    charge->jobs++;
    charge->rate += job->cost;
    front->jobs--;
    front->rate -= job->cost;
    front->claimers -= job->claiming;
    front->decisive &= front->claimers > 0;
    line_remove(front->line, job);
    STACK_PUSH(world->guard, claims->passed) = job;
    if (OBSERVED(world, HAPPENING_BLAME))
        tell_blame(world, job, &charge->blame, front->other);
}

static bool is_before(const Line *line, const Rank *rank)
{
    const Rank own = line_rank_of(line, line->head);
    return rank_before(&own, rank);
}

static Front *first_decisive(Claims *claims, Rank *rank)
{
    Front *first = NULL;
    for (int i = 0; i < claims->fronts.count; i++) {
        Front *front = &claims->fronts.items[i];
        if (front->line->head && front->decisive && (!first || is_before(front->line, rank))) {
            first = front;
            *rank = line_rank_of(front->line, front->line->head);
        }
    }
    return first;
}

static void charge_the_rest(Claims *claims, World *world)
{
    for (int i = 0; i < claims->fronts.count; i++) {
        const Front *front = &claims->fronts.items[i];
        if (!front->line->head)
            continue;
        Charge *charge = &claims->charges.items[front->charge];
        charge->jobs += front->jobs;
        charge->rate += front->rate;
        for (Job *job = OBSERVED(world, HAPPENING_BLAME) ? front->line->head : NULL; job;
             job = line_after(job))
            tell_blame(world, job, &charge->blame, front->other);
    }
}

/* Goes from one decisive job to the next. The jobs between are only counted, and those behind the last not
 * even that. */
static Job *walk(Claims *claims, World *world)
{
    for (bool changed = true;;) {
        for (int i = 0; changed && i < claims->fronts.count; i++)
            if (claims->fronts.items[i].line->head)
                judge_front(claims, world, &claims->fronts.items[i]);
        Rank rank = {0};
        Front *first = first_decisive(claims, &rank);
        if (!first) {
            charge_the_rest(claims, world);
            return NULL;
        }
        if (first->starts)
            return first->line->head;
        changed = first->line->head->claiming;
        for (Front *front = claims->fronts.items;
             changed && front < claims->fronts.items + claims->fronts.count; front++)
            while (front->line->head && is_before(front->line, &rank))
                pass_head(claims, world, front);
        if (changed) {
            judge_head(claims, world, first);
            claims_add(&claims->list, world, &claims->hindrance);
        }
        pass_head(claims, world, first);
    }
}

SELDOM Job *claims_survey(Dispatcher *dispatcher)
{
    Claims *claims = &dispatcher->claims;
    World *world = dispatcher->world;
    if (!claims->stale)
        return claims->first;
    claims_charge(claims, world, true);
    claims->list.claims.count = claims->list.items.count = claims->fronts.count = 0;
    EACH_INDEX (operation, dispatcher->interests->contested) {
        EACH_LINE (line, &dispatcher->queues[*operation])
            STACK_PUSH(world->guard, claims->fronts) =
                (Front){.line = line, .jobs = line->count, .rate = line->rate, .claimers = line->claimers};
    }
    claims->first = walk(claims, world);
    /* Each is put back as the new head, which leaves the heap as it was. */
    while (claims->passed.count) {
        Job *job = claims->passed.items[--claims->passed.count];
        Job *last = job->line->last;
        line_insert(job->line, job);
        job->line->last = last ? last : job;
    }
    claims->stale = false;
    return claims->first;
}
