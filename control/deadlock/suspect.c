#include "control/deadlock/suspect.h"

#include "elements/boolean.h"
#include "operations/engine/follow_plan.h"
#include "operations/engine/hold.h"
#include "operations/engine/job.h"
#include "operations/engine/needs.h"
#include "operations/movement/coupling.h"
#include "operations/movement/drive.h"
#include "operations/movement/request.h"

/* The replication is over, so the state of a job can be used to say whether it is still a suspect. */
static bool job_is_stuck(const Job *job)
{
    return job && (job_is_waiting(job) || job->state == JOB_AWAITING);
}

static void set_free(World *world, Job *job)
{
    job->state = JOB_REACHING;
    holds_free(world, &job->held);
}

static void free_member(World *world, int element, int member)
{
    Member *it = &world->state.members[member];
    while (it->outages)
        boolean_outage(&world->state, element, member, -1);
    const Hold *hold = it->occupied ? world->holding.holders[member] : NULL;
    if (hold && !hold->berth && !job_is_stuck(hold->job))
        boolean_vacate(&world->state, element, member);
    for (Hold *berth = hold && hold->berth
                           ? world->railway.tracks[world->state.elements[element].piece].end[SIDE_LEFT]
                           : NULL,
              *next;
         berth; berth = next) {
        next = berth->beside[SIDE_RIGHT];
        if (!job_is_stuck(berth->job))
            hold_free(world, berth);
    }
}

/* A train that has been refused a block becomes a job that waits at the signal, with all that it keeps there.
 */
static void halt_at_signal(World *world, Job *job)
{
    job->position = drive_halt(world, job_drive(job));
    for (Hold *hold = job->timed; hold; hold = hold->next)
        hold->job = NULL;
    for (Hold *hold = job->used, *next; hold; hold = next) {
        next = hold->next;
        if (!hold->lost) {
            hold->next = job->held;
            job->held = hold;
        }
    }
    job->state = JOB_QUEUED;
    job->rank.ready = request_time(job_drive(job));
}

static void gather_suspects(DeadlockSearch *search)
{
    World *world = search->world;
    search->jobs.count = 0;
    EACH_JOB (job, world) {
        const bool held_up = job_drive(job) && drive_is_held_up(job_drive(job));
        if (held_up)
            halt_at_signal(world, job);
        if (job_is_stuck(job) &&
            (held_up || job->state == JOB_AWAITING || !formula_given(&job->operation->timeout)))
            STACK_PUSH(world->guard, search->jobs) = job;
        else
            set_free(world, job);
    }
    for (int i = 0; search->jobs.count && i < world->spec->elements.count; i++) {
        const Element *element = &world->state.elements[i];
        for (int m = 0; element->kind == ELEMENT_BOOLEAN && m < element->member_count; m++)
            free_member(world, i, element->first_member + m);
    }
}

static bool names_a_train(const Rendezvous *rendezvous)
{
    for (int i = 0; i < rendezvous->match_count; i++)
        if (rendezvous->matches[i].theirs == MATCH_LABEL && rendezvous->matches[i].mine != MATCH_LABEL)
            return true;
    return false;
}

static Job *listed_under(const Map *map, uint64_t key)
{
    Job *const *job = map_find(map, key);
    return job ? *job : NULL;
}

/* Either job may be NULL. The order of the rows never decides. */
static Job *later_of(Job *one, Job *other)
{
    if (!one || !other)
        return one ? one : other;
    return (one->planned != other->planned ? one->planned > other->planned : one->key > other->key) ? one
                                                                                                    : other;
}

/* Other jobs are supposed to come as needed, unless one is awaited by its label and is stuck itself. */
static Job *awaited_train(const DeadlockSearch *search, Job *job, const Variant *variant)
{
    World *world = search->world;
    const Rendezvous *rendezvous = variant->rendezvous;
    const Operation *operation = job->operation;
    if (!rendezvous || variant != &operation->variants[operation->variant_count - 1] ||
        (rendezvous->join ? search->choice.partner != NULL : connection_is_made(world, rendezvous, job)))
        return NULL;
    Job *other = listed_under(&search->trains, rendezvous_key(rendezvous, job, true));
    return other && other != job && (rendezvous->join || connection_awaits(world, rendezvous, job, other))
               ? other
               : NULL;
}

/* A standing job waits for whoever wants to join it; if no one does yet, someone may come. */
static Job *stuck_joiner(const DeadlockSearch *search, const Job *standing)
{
    const Operations *operations = &search->world->spec->operations;
    Job *joiner = NULL;
    for (int i = 0; i < operations->rendezvous_count; i++)
        if (operations->rendezvous[i]->operation == standing->operation->index)
            joiner = later_of(joiner, listed_under(&search->joiners, rendezvous_key(operations->rendezvous[i],
                                                                                    standing, false)));
    return joiner;
}

/* The suspect to which the plan makes the job give way for as long as that takes, or NULL. */
static Job *planned_first(const DeadlockSearch *search, const Job *job)
{
    const World *world = search->world;
    if (!world->plan || !plan_holds(world, job))
        return NULL;
    for (int i = 0; i < search->jobs.count; i++)
        if (job_is_stuck(search->jobs.items[i]) && plan_awaits(world, job, search->jobs.items[i]))
            return search->jobs.items[i];
    return NULL;
}

bool suspect_is_stuck(DeadlockSearch *search, Job *job, Job **awaited)
{
    WaitReason *reason = &search->reason;
    reason->obstacles.count = reason->blockers.count = 0;
    *awaited = search->choice.partner = NULL;
    if (job->state == JOB_AWAITING)
        return job->child;
    if (job_drive(job))
        return !request_explain(search->world, job_drive(job), reason);
    if (job->operation->is_stand)
        *awaited = job->state == JOB_STANDING ? stuck_joiner(search, job) : NULL;
    else if (!needs_explain(search->world, job, &search->choice, reason))
        return true;
    else if (!(*awaited = planned_first(search, job)))
        *awaited = awaited_train(search, job, search->choice.variant);
    return *awaited;
}

static void list_under(Map *map, uint64_t key, Job *job)
{
    Job **latest = map_obtain(map, key);
    *latest = later_of(*latest, job);
}

static void list_for_rendezvous(DeadlockSearch *search, Job *job)
{
    const Operation *operation = job->operation;
    const Operations *operations = &search->world->spec->operations;
    for (const Variant *v = operation->variants; v < operation->variants + operation->variant_count; v++)
        if (v->rendezvous && v->rendezvous->join && job->state != JOB_AWAITING &&
            variant_may_apply(search->world, job, v))
            list_under(&search->joiners, rendezvous_key(v->rendezvous, job, true), job);
    for (int i = 0; i < operations->rendezvous_count && job->state != JOB_STANDING && !job->parent; i++)
        if (names_a_train(operations->rendezvous[i]))
            list_under(&search->trains, rendezvous_key(operations->rendezvous[i], job, false), job);
}

/* Until the next call, a job that is set free may still be listed. */
static void list_suspects(DeadlockSearch *search)
{
    Job **jobs = search->jobs.items;
    int count = 0;
    map_reset(&search->joiners);
    map_reset(&search->trains);
    for (int i = 0; i < search->jobs.count; i++)
        if (job_is_stuck(jobs[i]))
            jobs[count++] = jobs[i];
    search->jobs.count = count;
    for (int i = 0; i < count; i++) {
        jobs[i]->child = NULL;
        list_for_rendezvous(search, jobs[i]);
    }
    for (int i = 0; i < count; i++) {
        Job *parent = jobs[i]->parent;
        if (parent && parent->state == JOB_AWAITING) {
            jobs[i]->sibling = parent->child;
            parent->child = jobs[i];
        }
    }
}

static void clear_suspects(DeadlockSearch *search)
{
    for (bool matters = true; matters;) {
        matters = false;
        list_suspects(search);
        for (int i = 0; i < search->jobs.count; i++) {
            Job *job = search->jobs.items[i], *awaited;
            if (suspect_is_stuck(search, job, &awaited))
                continue;
            matters |= job->held || job->parent || search->world->plan ||
                       search->world->spec->operations.rendezvous_count;
            set_free(search->world, job);
        }
    }
    list_suspects(search);
}

void suspects_find(DeadlockSearch *search)
{
    state_forget_interest(&search->world->state);
    gather_suspects(search);
    clear_suspects(search);
}
