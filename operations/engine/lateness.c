#include "operations/engine/lateness.h"

#include "operations/engine/job.h"

#include <assert.h>
#include <glib.h>

/* A setback is the difference of two sums, so less than this many ticks is rounding. */
#define NEGLIGIBLE_TICKS 1e-4

Setback *setback_in(World *world, Setback **link, Cause *cause)
{
    while (*link && (*link)->cause != cause)
        link = &(*link)->next;
    if (!*link)
        *(*link = pool_take(&world->causes.setbacks)) = (Setback){.cause = cause};
    return *link;
}

NOT_INLINED void setback_add(World *world, Job *job, Cause *cause, double ticks)
{
    Setback *it = setback_in(world, &job_extras(world, job)->setbacks, cause);
    it->ticks += ticks;
    it->recent = (it->visit == job->draw ? it->recent : 0) + ticks;
    it->visit = job->draw;
}

static Cause *reason_cause(World *world, const Job *job, int reason)
{
    return tally_cause(&world->tally, job->operation->index, (Blocker){.element = reason});
}

NOT_INLINED void setback_add_late_entry(World *world, Job *job)
{
    assert(job->born > job->planned);
    setback_add(world, job, reason_cause(world, job, world->spec->elements.late_entry),
                (double)(job->born - job->planned));
}

static double lost_to(const Setback *setback, const Job *job, bool recent)
{
    const double ticks = !recent ? setback->ticks : setback->visit == job->draw ? setback->recent : 0;
    return ticks > NEGLIGIBLE_TICKS ? ticks : 0;
}

static double lost_in_all(const Job *job, bool recent)
{
    double total = 0;
    for (const Setback *it = job->extras->setbacks; it; it = it->next)
        total += lost_to(it, job, recent);
    return total;
}

void setbacks_clear(World *world, Job *job)
{
    while (job->extras && job->extras->setbacks) {
        Setback *first = job->extras->setbacks;
        job->extras->setbacks = first->next;
        pool_give(&world->causes.setbacks, first);
    }
}

void setbacks_recover(World *world, Job *job, double behind)
{
    if (behind <= 0 || !job->extras) {
        setbacks_clear(world, job);
        return;
    }
    const double total = lost_in_all(job, false);
    for (Setback *it = total > behind ? job->extras->setbacks : NULL; it; it = it->next)
        it->ticks *= behind / total;
}

void setbacks_copy(World *world, Job *to, const Job *from)
{
    setbacks_clear(world, to);
    for (const Setback *it = from->extras ? from->extras->setbacks : NULL; it; it = it->next) {
        Setback *copy = pool_take(&world->causes.setbacks);
        *copy = (Setback){.next = job_extras(world, to)->setbacks, .cause = it->cause, .ticks = it->ticks};
        to->extras->setbacks = copy;
    }
}

static void charge_lateness(Cause *cause, const Job *job, double late)
{
    cause->late += late;
    cause->late_cost += late * job->extras->late_cost;
}

/* A due time that counts from `now` forgives all that happened before. */
static void trace_lateness(World *world, const Job *job, double late)
{
    const unsigned reads = job->operation->due.reads;
    const bool recent = reads & READS_NOW && !(reads & READS_PLAN);
    const double total = lost_in_all(job, recent);
    for (const Setback *it = total > 0 ? job->extras->setbacks : NULL; it; it = it->next)
        charge_lateness(it->cause, job, lost_to(it, job, recent) * MIN(1, late / total));
    if (late > total + NEGLIGIBLE_TICKS)
        charge_lateness(reason_cause(world, job, world->spec->elements.long_durations), job, late - total);
}

static void add_lateness(Lateness *lateness, double late)
{
    lateness->count++;
    lateness->sum += late;
    lateness->late += late > 0;
}

static void add_punctuality(World *world, uint64_t key, double late)
{
    Punctuality *sums = map_obtain(&world->tally.punctuality, key);
    sums->count++;
    for (int i = 0; i < world->spec->tolerances.count; i++)
        sums->within[i] += late <= (double)world->spec->tolerances.ticks[i];
}

NOT_INLINED void lateness_book(World *world, const Job *job)
{
    assert(job->extras && formula_given(&job->operation->due));
    Tally *tally = &world->tally;
    const int operation = job->operation->index;
    const double late = (double)MAX(0, world->now - job->extras->due);
    add_lateness(&tally_stage(tally, operation, job->flow)->lateness, late);
    add_punctuality(world, pair_key(0, operation), late);
    add_punctuality(world, pair_key(1, job->flow), late);
    if (job_known_label(world, job))
        add_lateness(map_obtain(&tally->trains, pair_key(job->label, operation + 1)), late);
    tally->operations[operation].late_cost += late * job->extras->late_cost;
    if (late > 0)
        trace_lateness(world, job, late);
}

NOT_INLINED void lateness_book_timeout(World *world, const Job *job)
{
    assert(job->extras && job->extras->expires <= world->now);
    OperationTally *sums = &world->tally.operations[job->operation->index];
    const double cost = job->extras->timeout_cost, total = lost_in_all(job, true);
    sums->timed_out++;
    sums->timeout_cost += cost;
    for (const Setback *it = total > 0 ? job->extras->setbacks : NULL; it; it = it->next)
        it->cause->timeout_cost += cost * lost_to(it, job, true) / total;
    /* A job at a stand blames nobody, for it waits to be fetched. */
    if (total <= 0)
        reason_cause(world, job, world->spec->elements.condition)->timeout_cost += cost;
}
