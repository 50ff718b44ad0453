#include "control/dispatch/claim.h"

#include "operations/engine/emit.h"
#include "operations/engine/hold.h"
#include "operations/engine/needs.h"
#include "operations/engine/wait_group.h"

#include <assert.h>
#include <string.h>

static bool is_exempt(const ClaimList *list, const Claim *claim, const World *world, const Job *job)
{
    for (const Hold *hold = job->held; hold; hold = hold->next)
        for (int i = 0; i < claim->lacking; i++)
            if (elements_cover(&world->spec->elements, list->items.items[claim->first + i], hold->element))
                return true;
    return false;
}

void claims_bind(const ClaimList *list, World *world, const Job *job)
{
    world->judging.claiming = true;
    world->judging.claimed.stamp++;
    for (int c = 0; c < list->claims.count; c++) {
        const Claim *claim = &list->claims.items[c];
        if (is_exempt(list, claim, world, job))
            continue;
        for (int i = 0; i < claim->aside; i++)
            marks_add(&world->judging.claimed, list->items.items[claim->first + claim->lacking + i]);
    }
}

static void drop_last(ClaimList *list)
{
    assert(list->claims.count > 0);
    list->items.count = list->claims.items[--list->claims.count].first;
}

bool claims_add(ClaimList *list, World *world, const WaitReason *reason)
{
    assert(reason->claims);
    if (!reason->wanted.count)
        return false;
    Claim claim = {.first = list->items.count, .aside = reason->wanted.count};
    for (int i = 0; i < reason->blockers.count; i++)
        if (world->state.elements[reason->blockers.items[i].element].parts.count)
            STACK_PUSH(world->guard, list->items) = reason->blockers.items[i].element;
    claim.lacking = list->items.count - claim.first;
    for (int i = 0; i < reason->wanted.count; i++)
        STACK_PUSH(world->guard, list->items) = reason->wanted.items[i];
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

void claims_init(Claims *claims, World *world, Indices operations)
{
    *claims = (Claims){.operations = operations, .reason = {.claims = true, .guard = world->guard}};
    choice_init(&claims->trial, world->guard, world->spec);
}

void claims_reset(Claims *claims)
{
    claims->claimers = claims->dozers = claims->stirred.count = claims->awake.count = claims->pools.count = 0;
    claims->resting = NULL;
    claims->stale = true;
    claims->is_open = false;
}

static bool judge_head(Claims *claims, World *world, const ScanCursor *cursor)
{
    claims_bind(&claims->list, world, cursor->wait_class->head);
    const bool starts = needs_explain(world, cursor->wait_class->head, &claims->trial, &claims->reason);
    world->judging.claiming = false;
    return starts;
}

/* What holds for a wait class's head holds for all its jobs, until the next claim that adds something. */
static void judge_cursor(Claims *claims, World *world, ScanCursor *cursor)
{
    const WaitReason *reason = &claims->reason;
    cursor->judged = claims->list.claims.count;
    cursor->decisive = cursor->starts = judge_head(claims, world, cursor);
    for (int i = 0; i < reason->tests.count; i++) {
        STACK_PUSH(world->guard, claims->reads) = (ScanRead){reason->tests.items[i].slot / 2, cursor->read};
        cursor->read = claims->reads.count - 1;
    }
    if (cursor->starts)
        return;
    cursor->other = reason->other;
    cursor->charge = claims->charges.count;
    STACK_PUSH(world->guard, claims->charges) =
        (BlamedJobs){claims->blockers.count, reason->blockers.count, 0, 0, cursor->wait_class};
    for (int i = 0; i < reason->blockers.count; i++)
        STACK_PUSH(world->guard, claims->blockers) = reason->blockers.items[i];
    cursor->inert = !claims_add(&claims->list, world, reason);
    cursor->decisive = cursor->claimers && !cursor->inert;
    if (!cursor->inert)
        drop_last(&claims->list);
}

static NOT_INLINED void emit_charge(const Claims *claims, World *world, const ScanCursor *cursor, Job *job)
{
    const BlamedJobs *charge = &claims->charges.items[cursor->charge];
    Blame blame = {0};
    blame_set(&world->tally, &blame, cursor->wait_class->operation, claims->blockers.items + charge->first,
              charge->count);
    emit_blame(world, job, &blame, cursor->other);
    blame_clear(&world->tally, &blame);
}

/* Charges all the jobs that the cursor has left to its present blame. */
static void pass_all(Claims *claims, World *world, ScanCursor *cursor)
{
    BlamedJobs *charge = &claims->charges.items[cursor->charge];
    charge->jobs += cursor->jobs;
    charge->rate += cursor->rate;
    for (Job *job = NULL; OBSERVED(world, TRACE_BLAME) && (job = class_after(cursor->wait_class, job));)
        emit_charge(claims, world, cursor, job);
}

/* A line is passed as a whole, so only its head can claim. */
static void pass_head(Claims *claims, World *world, ScanCursor *cursor)
{
    assert(cursor->jobs >= 1 && cursor->charge < claims->charges.count);
    Job *job = cursor->wait_class->head;
    if (job->in_line) {
        pass_all(claims, world, cursor);
        cursor->jobs = 0;
        return;
    }
    BlamedJobs *charge = &claims->charges.items[cursor->charge];
    charge->jobs++;
    charge->rate += job->cost;
    cursor->jobs--;
    cursor->rate -= job->cost;
    cursor->claimers -= job->claiming;
    cursor->decisive &= cursor->claimers > 0;
    class_remove(cursor->wait_class, job);
    STACK_PUSH(world->guard, claims->passed) = job;
    if (OBSERVED(world, TRACE_BLAME))
        emit_charge(claims, world, cursor, job);
}

static bool is_before(const WaitClass *wait_class, const Rank *rank)
{
    const Rank own = class_rank_of(wait_class, wait_class->head);
    return rank_before(&own, rank);
}

/* It judges all the classes ahead of the one that it gives, and as few others as it can. */
static ScanCursor *first_decisive(Claims *claims, World *world, Rank *rank)
{
    ScanCursor *first = NULL;
    for (ScanCursor *it = claims->cursors.items; it < claims->cursors.items + claims->cursors.count; it++) {
        if (it->jobs <= 0 || (first && !is_before(it->wait_class, rank)))
            continue;
        if (it->judged != claims->list.claims.count)
            judge_cursor(claims, world, it);
        if (it->decisive) {
            first = it;
            *rank = class_rank_of(it->wait_class, it->wait_class->head);
        }
    }
    return first;
}

static void charge_the_rest(Claims *claims, World *world)
{
    for (int i = 0; i < claims->cursors.count; i++)
        if (claims->cursors.items[i].jobs > 0)
            pass_all(claims, world, &claims->cursors.items[i]);
}

/* Goes from one decisive job to the next. The jobs between them are counted without being judged. The jobs
 * behind the last one are charged as whole classes. */
static Job *walk(Claims *claims, World *world)
{
    for (;;) {
        Rank rank = {0};
        ScanCursor *first = first_decisive(claims, world, &rank);
        if (!first) {
            charge_the_rest(claims, world);
            return NULL;
        }
        if (first->starts)
            return first->wait_class->head;
        const bool changed = first->wait_class->head->claiming;
        for (ScanCursor *cursor = claims->cursors.items;
             changed && cursor < claims->cursors.items + claims->cursors.count; cursor++)
            while (cursor->jobs > 0 && is_before(cursor->wait_class, &rank))
                pass_head(claims, world, cursor);
        if (changed) {
            claims->last_claim = rank;
            judge_head(claims, world, first);
            claims_add(&claims->list, world, &claims->reason);
        }
        pass_head(claims, world, first);
    }
}

/* The jobs of one wait class may have several blames. The class gets the mixture of them. */
NOT_INLINED void claims_blame(const Claims *claims, World *world)
{
    const ScanCursor *end = claims->cursors.items + claims->cursors.count;
    for (const ScanCursor *it = claims->cursors.items; it < end; it++) {
        class_charge(world, it->wait_class);
        blame_clear(&world->tally, &it->wait_class->blame);
    }
    for (const BlamedJobs *it = claims->charges.items; it < claims->charges.items + claims->charges.count;
         it++) {
        WaitClass *all = it->wait_class;
        if (it->jobs > 0)
            blame_mix(&world->tally, &all->blame, all->operation, claims->blockers.items + it->first,
                      it->count, it->jobs / all->count, all->rate != 0 ? it->rate / all->rate : 0);
    }
    for (const ScanCursor *it = claims->cursors.items; world->causes.followed && it < end; it++)
        wait_group_blame(world, &it->wait_class->group, &it->wait_class->blame);
}

NOT_INLINED void claims_walk(Claims *claims, World *world)
{
    assert(claims->claimers > 0 && !claims->passed.count);
    claims->charges.count = claims->blockers.count = claims->reads.count = 0;
    claims->list.claims.count = claims->list.items.count = claims->cursors.count = 0;
    claims->last_claim = (Rank){0};
    for (int i = 0; i < claims->awake.count; i++) {
        WaitClass *wait_class = claims->awake.items[i];
        STACK_PUSH(world->guard, claims->cursors) = (ScanCursor){.wait_class = wait_class,
                                                                 .jobs = wait_class->count,
                                                                 .rate = wait_class->rate,
                                                                 .claimers = wait_class->claimers,
                                                                 .read = -1,
                                                                 .judged = -1};
    }
    claims->first = walk(claims, world);
    /* Each passed job is put back as the new head, which leaves the heap as it was. */
    while (claims->passed.count) {
        Job *job = claims->passed.items[--claims->passed.count];
        Job *last = job->wait_class->last;
        class_insert(job->wait_class, job);
        job->wait_class->last = last || job->wait_class->crowd ? last : job;
    }
}
