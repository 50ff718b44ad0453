#include "control/dispatch/rescan.h"

#include "control/dispatch/claim.h"
#include "control/dispatch/wait_class.h"
#include "operations/engine/job.h"
#include "operations/engine/needs.h"

#include <stdlib.h>

typedef struct {
    int operation, element;
    double jobs, rate; /* blamed on it now */
    double delay, cost;
    double charged_delay, charged_cost; /* by the dispatcher */
} RescanAccount;

struct Rescan {
    World *world;
    STACK(Ranked) entries;
    ClaimList claims;
    Choice choice;
    WaitReason reason;
    Map accounts; /* by operation, element and why */
    double since;
};

Rescan *rescan_new(World *world)
{
    Rescan *rescan = GUARD_NEW(world->guard, Rescan, 1);
    *rescan = (Rescan){.world = world, .reason = {.claims = true, .guard = world->guard}};
    choice_init(&rescan->choice, world->guard, world->spec);
    map_init(&rescan->accounts, world->guard, sizeof(RescanAccount));
    return rescan;
}

void rescan_reset(Rescan *rescan)
{
    map_reset(&rescan->accounts);
    rescan->since = 0;
}

void rescan_book(Rescan *rescan, bool restart)
{
    const double time = rescan->world->state.now - rescan->since;
    rescan->since = rescan->world->state.now;
    for (size_t i = 0; i < rescan->accounts.count; i++) {
        RescanAccount *account = pool_at(&rescan->accounts.records, i);
        account->delay = restart ? 0 : account->delay + account->jobs * time;
        account->cost = restart ? 0 : account->cost + account->rate * time;
    }
}

static void list_ready_jobs(Rescan *rescan, World *world)
{
    rescan->entries.count = 0;
    EACH_JOB (job, world) {
        if (job->state != JOB_READY && job->state != JOB_QUEUED)
            continue;
        Rank rank = job->rank;
        rank.urgency = job_urgency(world, job);
        STACK_PUSH(world->guard, rescan->entries) = (Ranked){rank, job};
    }
    if (rescan->entries.count)
        qsort(rescan->entries.items, (size_t)rescan->entries.count, sizeof(Ranked), ranked_compare);
}

static RescanAccount *account_of(Rescan *rescan, int operation, Blocker blocker)
{
    RescanAccount *account = map_obtain(
        &rescan->accounts, stream_key(pair_key(operation, blocker.element), (uint64_t)blocker.why));
    account->operation = operation;
    account->element = blocker.element;
    return account;
}

static const Job *first_to_start(Rescan *rescan, World *world)
{
    const WaitReason *reason = &rescan->reason;
    rescan->claims.claims.count = rescan->claims.items.count = 0;
    for (size_t i = 0; i < rescan->accounts.count; i++) {
        RescanAccount *account = pool_at(&rescan->accounts.records, i);
        account->jobs = account->rate = 0;
    }
    for (int i = 0; i < rescan->entries.count; i++) {
        Job *job = rescan->entries.items[i].job;
        /* The head of a line stands for all its trains. */
        const WaitClass *line = job->in_line ? job->wait_class : NULL;
        if (line && line->head != job)
            continue;
        claims_bind(&rescan->claims, world, job);
        if (needs_explain(world, job, &rescan->choice, &rescan->reason))
            return job;
        for (int b = 0; b < reason->blockers.count; b++) {
            RescanAccount *account = account_of(rescan, job->operation->index, reason->blockers.items[b]);
            account->jobs += (line ? line->count : 1) / reason->blockers.count;
            account->rate += (line ? line->rate : job->cost) / reason->blockers.count;
        }
        if (formula_given(&job->operation->claim_after) && job->extras->claims <= world->now)
            claims_add(&rescan->claims, world, reason);
    }
    return NULL;
}

/* The rescan always picks members, but the dispatcher does so only under claims or for an entangled variant.
 */
static bool is_same_choice(const Choice *choice, const Choice *own)
{
    const Variant *variant = choice->variant;
    if (variant != own->variant || (variant->move && choice->route != own->route) ||
        (variant->rendezvous && variant->rendezvous->join && choice->partner != own->partner))
        return false;
    for (int i = 0; choice->filling == FILL_PICKS && i < own->picks.count; i++)
        if (i >= choice->picks.count || choice->picks.items[i].member != own->picks.items[i].member)
            return false;
    return true;
}

NOT_INLINED void rescan_check_choice(Rescan *rescan, const Job *chosen, const Choice *choice)
{
    World *world = rescan->world;
    const bool claiming = world->judging.claiming;
    rescan_book(rescan, false);
    list_ready_jobs(rescan, world);
    const Job *first = first_to_start(rescan, world);
    const Job *either = first ? first : chosen;
    if (either && (first != chosen || !is_same_choice(choice, &rescan->choice)))
        world_fail(world, either->operation->place, "self-check: the dispatcher starts %s, a rescan %s",
                   chosen ? chosen->operation->name : "nothing", first ? first->operation->name : "nothing");
    world->judging.claiming = claiming;
}

static bool differ(double a, double b)
{
    return fabs(a - b) > 1e-9 * fabs(b) + 1e-3;
}

void rescan_check_blame(Rescan *rescan)
{
    World *world = rescan->world;
    Map *accounts = &rescan->accounts;
    rescan_book(rescan, false);
    for (size_t i = 0; i < world->tally.causes.count; i++) {
        const Cause *cause = pool_at(&world->tally.causes.records, i);
        const int why = cause->blocker.why;
        if (why == WHY_PAUSED || why == WHY_INTERRUPTED || why == WHY_SIGNAL)
            continue;
        RescanAccount *account = account_of(rescan, cause->operation, cause->blocker);
        account->charged_delay += cause->delay;
        account->charged_cost += cause->cost;
    }
    for (size_t i = 0; i < accounts->count; i++) {
        const RescanAccount *it = pool_at(&accounts->records, i);
        if (differ(it->charged_delay, it->delay) || differ(it->charged_cost, it->cost))
            world_fail(world, world->operations[it->operation].place,
                       "self-check: \"%s\" is charged %.10g ticks, by a rescan %.10g",
                       world->state.elements[it->element].name, it->charged_delay, it->delay);
    }
}
