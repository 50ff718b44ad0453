/* The World is what the operations act on: the clock, the elements, the jobs and the sums of one
 * replication. Each part is defined beside the module that owns it. A World belongs to one thread, and is
 * reset for each replication.
 *
 * This header also evaluates formulas for jobs. An error in a replication calls world_fail, which never
 * returns. Nothing leaks, because the guard owns all memory. */
#ifndef OPERATIONS_ENGINE_WORLD_H
#define OPERATIONS_ENGINE_WORLD_H

#include "data/formula/clock_text.h"
#include "data/formula/range.h"
#include "data/random/stream.h"
#include "elements/state.h"
#include "operations/engine/agenda.h"
#include "operations/engine/job_state.h"
#include "operations/movement/railway_state.h"
#include "operations/record/tracer.h"

#include <assert.h>

enum { JOB_LIMIT = 5000000, STEP_LIMIT = 100000 };

/* The purposes of the random draws that no formula makes. The salts of formulas are hashes, and so are far
 * from these numbers. */
enum { PURPOSE_DEAL = 1, PURPOSE_NEXT, PURPOSE_LOSS, PURPOSE_ERROR, PURPOSE_WRONG_VALUE };

typedef struct {
    int operation;
    uint64_t order;
} Ending;

/* Scratch for deciding whether a job can start. It says nothing about the state of the model. */
typedef struct {
    bool claiming; /* `claimed` binds the job that is being judged */
    Marks taken;
    Marks claimed;      /* members; then, two for each element, bunkers closed to takes and to puts */
    double *weights;    /* by item of `deal`: the running totals of the weights */
    double *loads;      /* by unit: what a job that starts will give away; all 0 at other times */
    double *attributes; /* of the job that is being foreseen, as they really are */
    Range *ranges;      /* the values that they may have by then */
    struct Matching *matching;
} Judging;

/* What the operations leave for the control operator to pick up in the same tick. */
typedef struct {
    Hold *handed; /* It was given up, and a waiting job may inherit it. Its member is still occupied. */
    STACK(Job *) reaching;
    STACK(int) freed_rows;
    STACK(Ending) endings;
} Outbox;

typedef struct World {
    Tick now;
    State state;
    Clock clock;
    Agenda agenda;
    const ModelSpec *spec;
    const Operation *operations;
    uint64_t key; /* of the seed and the replication */
    Jobs jobs;
    HoldState holding;
    Scope scope;
    bool solo; /* No row brings a job or an outage by itself. See control/timetable/solo.h. */
    Outbox outbox;
    Judging judging;
    Railway railway;
    struct Precedence *precedence; /* NULL if trains go first come, first served */
    Partners partners;
    Tracer tracer;
    const struct DayPlan *plan; /* See follow_plan.h. NULL if there is none. */
    STACK(Tick) passed;         /* by row of the plan: the planned time of the last train that went first */
    struct {
        Map variants;
        Arena *arena;
    } completions; /* See completion.h. */
    Guard *guard;
    CauseState causes;
    Tally tally;
} World;

void world_init(World *world, Guard *guard, const ModelSpec *spec);
void world_free(World *world);
void world_reset(World *world, uint64_t key, Tick end);

/* Goes back to time 0, in a time that does not grow with the layout. The model must have no jobs, no member
 * occupied or out of service, and no change left to tell. The sums then mean nothing. */
void world_rewind(World *world);

static inline void world_set_time(World *world, Tick now)
{
    assert(now >= 0);
    world->now = now;
    world->state.now = (double)now;
}

/* The first gives a label that the model lacks a number, which lasts until the next reset. The second
 * gives the label of any number. */
int world_add_text(World *world, const char *text);
const char *world_text(const World *world, int number);

/* Stops the replication; the message gains the time. */
_Noreturn void world_fail(World *world, Place place, const char *format, ...)
    __attribute__((format(printf, 3, 4), cold));

/* A time as people read it. */
ClockText world_time_text(const World *world, Tick time);

/* world_try gives the value of a formula even if it is not finite, and sets `world->scope.fault` if
 * anything went wrong. world_interpret stops the replication instead. `job` may be NULL. */
double world_try(World *world, Job *job, uint64_t key, const Formula *formula);
double world_interpret(World *world, Job *job, uint64_t key, const Formula *formula);

/* The value of a bound formula, 0 if it is absent. One that is not finite stops the replication. */
HOT double world_value(World *world, Job *job, uint64_t key, const Formula *formula)
{
    if (formula->shape == SHAPE_EXPONENTIAL && LIKELY(!world->scope.typical))
        return formula->value * stream_exponential(stream_key(key, formula->salt));
    return formula->shape == SHAPE_TREE ? world_interpret(world, job, key, formula) : formula->value;
}

HOT Tick world_span(World *world, Job *job, uint64_t key, const Formula *formula)
{
    return clock_span(&world->clock, world_value(world, job, key, formula));
}

/* The same for a draw that is made ahead, and may never be used. If the formula fails, the result is 0. So a
 * 0 must be drawn again when it is needed. */
HOT Tick world_span_ahead(World *world, Job *job, uint64_t key, const Formula *formula)
{
    if (formula->shape != SHAPE_TREE)
        return world_span(world, job, key, formula);
    const double value = world_try(world, job, key, formula);
    return world->scope.fault || !isfinite(value) ? 0 : clock_span(&world->clock, value);
}

HOT double job_value(World *world, Job *job, const Formula *formula)
{
    return world_value(world, job, job->draw, formula);
}

/* What the priority of the job's operation gives for it now. */
static inline uint64_t job_urgency(World *world, Job *job)
{
    return rank_urgency(job_value(world, job, &job->operation->priority), job->operation->bound.needless);
}

/* A hash of one number among several. The sum of such hashes stands for them all. */
static inline uint64_t number_hash(double number, uint64_t place)
{
    uint64_t bits;
    const double unsigned_zero = number + 0.0;
    __builtin_memcpy(&bits, &unsigned_zero, sizeof bits);
    return stream_key(bits, place);
}

/* Adds a number to a hash. */
static inline uint64_t number_key(uint64_t key, double number)
{
    return stream_key(key + number_hash(number, 0), 0);
}

/* Adds a list to a hash. */
static inline uint64_t indices_key(uint64_t key, Indices indices)
{
    key = stream_key(key, (uint64_t)indices.count);
    EACH_INDEX (index, indices)
        key = stream_key(key, (uint64_t)*index);
    return key;
}

/* The value of a formula, rounded to a whole number. A negative one stops the replication. */
double job_amount(World *world, Job *job, const Formula *formula);

/* The midnight from which the `at` of the job's row counts. */
static inline Tick job_midnight(const World *world, const Job *job)
{
    return (job->planned / world->clock.day - job->days) * world->clock.day;
}

/* NOLINTBEGIN(bugprone-macro-parentheses): `job` is declared */
#define EACH_JOB(job, world)                                                                                 \
    for (size_t job##_number = 0; job##_number < (world)->jobs.records.made; job##_number++)                 \
        for (Job *job = pool_at(&(world)->jobs.records, job##_number); job && job->state != JOB_GONE;        \
             job = NULL)
/* NOLINTEND(bugprone-macro-parentheses) */

#endif
