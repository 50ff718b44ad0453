/* The life of a job: it appears, goes from operation to operation, and leaves. A job that is sent to an
 * operation is put in `world->outbox.reaching`, and the tick takes it from there. A job never leaves
 * before its branches have ended, and it holds nothing once it has left. */
#ifndef OPERATIONS_ENGINE_JOB_H
#define OPERATIONS_ENGINE_JOB_H

#include "operations/engine/world.h"

#include <assert.h>

/* Makes a job that has no attributes, no position and no row. The caller fills in the rest, and then calls
 * job_enter. */
Job *job_new(World *world, uint64_t key, int flow, Tick planned);

/* Counts the job in, with what it carries, and sends it to its first operation. */
void job_enter(World *world, Job *job, int operation);

/* Makes a spawned job, a branch or a part of a train. It copies the attributes and the position, and it
 * carries and holds nothing. `number` tells it from the other offspring that its job has in this visit. */
Job *job_offspring(World *world, Job *job, int operation, int number, bool branch);

/* The key of that offspring, if its job's visit has this draw; and the number of one item of a list. */
uint64_t job_offspring_key(const World *world, uint64_t draw, int operation, int number);
int job_spawn_number(Indices operations, int index, bool branches);

/* Begins spawned jobs, or branches, at those operations. */
void job_spawn(World *world, Job *job, Indices operations, bool branches);

/* Sends the job to the operation, or out of the model, as soon as its branches have ended. */
void job_move_on(World *world, Job *job, int operation);

/* The job ends: what it holds is freed, and what it carries leaves the model. */
void job_leave(World *world, Job *job);

static inline bool job_is_waiting(const Job *job)
{
    return job->state == JOB_EARLY || job->state == JOB_QUEUED || job->state == JOB_STANDING;
}

JobExtras *job_add_extras(World *world, Job *job) __attribute__((returns_nonnull));

static inline JobExtras *job_extras(World *world, Job *job)
{
    return job->extras ? job->extras : job_add_extras(world, job);
}

/* Goes through the units that a job carries, and maybe a few more. A branch carries none. */
/* NOLINTBEGIN(bugprone-macro-parentheses): `unit` is declared */
#define EACH_CARRIED(unit, world, job)                                                                       \
    for (uint64_t unit##_bits = (job)->extras ? (job)->extras->units : 0; unit##_bits;                       \
         unit##_bits &= unit##_bits - 1)                                                                     \
        for (int unit = __builtin_ctzll(unit##_bits); unit < (world)->spec->elements.unit_count; unit += 64)
/* NOLINTEND(bugprone-macro-parentheses) */

/* The job's load of a unit changes. The sums of what is carried, and those of its area, change with it. */
void job_load(World *world, Job *job, int unit, double amount);

/* The change id that tells a branch of a change in what its job carries. */
static inline int job_load_change_id(const World *world, const Job *job)
{
    while (job->parent)
        job = job->parent;
    return spec_keyed_change_id(world->spec, job->serial);
}

/* What the job carries has changed, and its branches read that. */
static inline void job_tell_branches(World *world, const Job *job)
{
    if (LIKELY(!job->branches))
        return;
    state_notify(&world->state, spec_change_id(world->spec, CHANGE_LOADS));
    state_notify(&world->state, job_load_change_id(world, job));
}

/* The job begins (1) or ceases (-1) to work, which changes the sum of what working jobs carry. A job that is
 * paused does not work. */
HOT void job_account_work(World *world, const Job *job, double sign)
{
    EACH_CARRIED (unit, world, job)
        integral_add(&world->tally.units[unit].worked, sign * job->attributes[unit], world->state.now);
}

/* Works out the area of the job again, and moves it to the sums of that area. */
void job_relocate(World *world, Job *job);

/* A quantity enters the model with the job if `amount` is positive, or leaves it if negative. */
void job_exchange(World *world, Job *job, int unit, double amount);

/* A quantity passes from one job to another, and keeps its age. */
void job_hand_over(World *world, Job *from, Job *to, int unit, double amount);

/* The time at which a working job next frees a member or ends. */
static inline Tick job_next_step(const Job *job)
{
    assert(job->state == JOB_WORKING);
    return job->timed && job->timed->until < job->ends ? job->timed->until : job->ends;
}

static inline void job_schedule(World *world, Job *job)
{
    agenda_add(&world->agenda, job_next_step(job), EVENT_WORK, job);
}

/* Books the time since `since` as delay of the job's own flow, and of whatever it occupies. */
void job_delayed(World *world, const Job *job, Stage *stage, Tick since);

/* Books so many ticks in the same way. */
void job_lose_time(World *world, const Job *job, Stage *stage, Tick delay);

/* Gives the label of the job if the model has that label, since figures can name no others. Otherwise it
 * gives 0. */
static inline int job_known_label(const World *world, const Job *job)
{
    return job->label < world->spec->text_count ? job->label : 0;
}

/* `train "IC 7" of "express"`, or `a job of "freight"`. */
typedef struct {
    char text[480];
} JobText;
NOT_INLINED JobText job_text(const World *world, const Job *job);

#endif
