#include "operations/engine/job.h"

#include "operations/engine/emit.h"
#include "operations/engine/follow_plan.h"
#include "operations/engine/hold.h"
#include "operations/engine/lateness.h"
#include "operations/movement/appearance.h"
#include "operations/movement/head_on.h"
#include "operations/movement/heed.h"
#include "operations/movement/precedence.h"
#include "operations/movement/stand.h"

#include <assert.h>
#include <glib.h>
#include <string.h>

static NOT_INLINED Job *extend_jobs(World *world)
{
    if (world->jobs.records.made < JOB_LIMIT)
        return pool_extend(&world->jobs.records);
    /* Where the newest jobs are is where they pile up. */
    const Job *job = pool_at(&world->jobs.records, world->jobs.records.made * 3 / 4);
    world_fail(
        world, job->operation->place,
        "more than %d jobs are in the model at once, many at \"%s\": relieve it, or shorten the horizon",
        JOB_LIMIT, job->operation->name);
}

Job *job_new(World *world, uint64_t key, int flow, Tick planned)
{
    Job *job = LIKELY(world->jobs.records.spare) ? pool_take(&world->jobs.records) : extend_jobs(world);
    job->held = NULL;
    job->state = JOB_REACHING;
    job->heading = SIDE_RIGHT;
    job->footing = FOOTING_USUAL;
    job->paused = job->claiming = job->lost = job->in_line = job->calling = false;
    job->branches = 0;
    job->flow = flow;
    job->family = (uint32_t)key;
    job->key = job->draw = key;
    job->born = world->now;
    job->extras = NULL;
    job->parent = NULL;
    job->serial = ++world->jobs.count;
    job->planned = planned;
    job->days = job->label = 0;
    job->position = job->row = job->area = -1;
    job->attributes[0] = job->attributes[1] = 0; /* wagons and length, at the least */
    const size_t more = world->jobs.records.size - sizeof(Job) - 2 * sizeof(double);
    if (more)
        memset(&job->attributes[2], 0, more);
    return job;
}

HOT void send(World *world, Job *job, int operation)
{
    assert(operation >= 0 && operation < world->spec->operations.count);
    assert(!job->paused && !job->claiming);
    job->operation = &world->operations[operation];
    job->state = JOB_REACHING;
    STACK_PUSH(world->guard, world->outbox.reaching) = job;
}

static NOT_INLINED void enter_fully(World *world, Job *job)
{
    job_relocate(world, job);
    EMIT(world, job, TRACE_ARRIVE);
}

void job_enter(World *world, Job *job, int operation)
{
    if (LIKELY(!job->parent)) {
        FlowTally *flow = &world->tally.flows[job->flow];
        flow->arrived++;
        integral_add(&flow->present, 1, world->state.now);
    }
    send(world, job, operation);
    if (UNLIKELY(world->causes.keeps_setbacks) && job->row >= 0 && job->born > job->planned)
        setback_add_late_entry(world, job);
    if (UNLIKELY(job->position >= 0))
        appearance_begin(world, job);
    if (UNLIKELY(world->spec->elements.area_count || world->tracer.kinds))
        enter_fully(world, job);
}

uint64_t job_offspring_key(const World *world, uint64_t draw, int operation, int number)
{
    return stream_key(draw ^ world->operations[operation].hash, (uint64_t)number);
}

int job_spawn_number(Indices operations, int index, bool branches)
{
    int number = branches;
    for (int before = 0; before < index; before++)
        number += 2 * (operations.items[before] == operations.items[index]);
    return number;
}

NOT_INLINED Job *job_offspring(World *world, Job *job, int operation, int number, bool branch)
{
    const ModelSpec *spec = world->spec;
    const Operation *first = &world->operations[operation];
    const uint64_t key = job_offspring_key(world, job->draw, operation, number);
    Job *child = job_new(world, key, branch ? job->flow : first->flow, job->planned);
    child->parent = branch ? job : NULL;
    child->family = job->family;
    child->days = job->days;
    child->label = job->label;
    child->position = job->position;
    child->heading = job->heading;
    child->footing = job->position >= 0 ? FOOTING_BESIDE : FOOTING_USUAL;
    for (int i = spec->elements.unit_count; i < spec->attribute_count; i++)
        child->attributes[i] = job->attributes[i];
    setbacks_copy(world, child, job);
    if (world->precedence && !branch)
        precedence_note_offspring(world, job, child, operation);
    return child;
}

NOT_INLINED void job_spawn(World *world, Job *job, Indices operations, bool branches)
{
    assert(!branches || !job->branches);
    if (branches)
        job->branches = (uint16_t)operations.count;
    for (int i = 0; i < operations.count; i++) {
        const int number = job_spawn_number(operations, i, branches);
        job_enter(world, job_offspring(world, job, operations.items[i], number, branches),
                  operations.items[i]);
    }
}

NOT_INLINED JobExtras *job_add_extras(World *world, Job *job)
{
    assert(!job->extras);
    job->extras = pool_take(&world->jobs.extras);
    *job->extras = (JobExtras){0};
    return job->extras;
}

static void book_holding(World *world, const Hold *hold, int operation, double time)
{
    for (; hold; hold = hold->next) {
        if (hold->lost)
            continue;
        *(double *)map_obtain(&world->tally.holding, pair_key(hold->element, operation)) += time;
        EACH_INDEX (other, world->state.elements[hold->element].with)
            *(double *)map_obtain(&world->tally.holding, pair_key(*other, operation)) += time;
    }
}

static NOT_INLINED void book_occupant(World *world, const Job *job, Tick delay)
{
    const int operation = job->operation->index;
    book_holding(world, job->held, operation, (double)delay);
    if (job->state == JOB_WORKING) {
        book_holding(world, job->used, operation, (double)delay);
        book_holding(world, job->timed, operation, (double)delay);
    }
    JobExtras *extras = job->parent ? job_extras(world, job->parent) : NULL;
    /* Of two equal delays the name decides, since the order in which they end in a tick must not. */
    if (extras && (delay == extras->branch_delay
                       ? strcmp(job->operation->name, world->operations[extras->branch_operation].name) < 0
                       : delay > extras->branch_delay)) {
        extras->branch_delay = delay;
        extras->branch_operation = operation;
    }
}

void job_delayed(World *world, const Job *job, Stage *stage, Tick since)
{
    assert(since <= world->now);
    job_lose_time(world, job, stage, world->now - (since > world->tally.from ? since : world->tally.from));
}

void job_lose_time(World *world, const Job *job, Stage *stage, Tick delay)
{
    stage->delay_besides += (double)delay;
    if (UNLIKELY(job->held || job->parent || job->paused) && delay > 0)
        book_occupant(world, job, delay);
}

static NOT_INLINED void await_branches(World *world, Job *job, int operation)
{
    job->state = JOB_AWAITING;
    heed_note_news(world, job);
    job->onward = operation;
    job_extras(world, job)->idle_since = world->now;
}

void job_move_on(World *world, Job *job, int operation)
{
    if (UNLIKELY(job->branches))
        await_branches(world, job, operation);
    else if (operation == OPERATION_NONE)
        job_leave(world, job);
    else
        send(world, job, operation);
}

/* A job that has to await a branch that was delayed keeps what it holds for that much longer. */
static NOT_INLINED void end_branch(World *world, Job *parent)
{
    assert(parent->branches > 0 && parent->state != JOB_GONE);
    if (--parent->branches)
        return;
    JobExtras *extras = job_extras(world, parent);
    const Tick awaited = MIN(extras->branch_delay, world->now - MAX(extras->idle_since, world->tally.from));
    extras->branch_delay = 0;
    if (parent->state == JOB_STANDING)
        stand_notify(world, parent);
    if (parent->state != JOB_AWAITING)
        return;
    if (awaited > 0)
        book_holding(world, parent->held, extras->branch_operation, (double)awaited);
    job_move_on(world, parent, parent->onward);
}

static void count_in_area(World *world, const Job *job, double sign)
{
    AreaTally *area = &world->tally.areas[job->area];
    integral_add(&area->jobs, sign, world->state.now);
    EACH_CARRIED (unit, world, job)
        integral_add(&area->carried[unit], sign * job->attributes[unit], world->state.now);
}

static void change_area(World *world, Job *job, int area)
{
    if (job->area >= 0) {
        count_in_area(world, job, -1);
        world->tally.areas[job->area].departures++;
    }
    job->area = area;
    if (area >= 0)
        count_in_area(world, job, 1);
}

static NOT_INLINED __attribute__((flatten)) void leave_fully(World *world, Job *job)
{
    EMIT(world, job, TRACE_LEAVE);
    heed_note_news(world, job);
    if (world->plan)
        plan_note_leave(world, job);
    if (world->railway.follows_trains)
        head_on_note_leave(world, job);
    holds_free(world, &job->held);
    EACH_CARRIED (unit, world, job)
        if (job->attributes[unit] != 0)
            job_exchange(world, job, unit, -job->attributes[unit]);
    if (job->area >= 0)
        change_area(world, job, -1);
    /* A job that awaits its last branch is as far behind as that branch is. */
    if (job->parent && job->parent->state == JOB_AWAITING && job->parent->branches == 1 &&
        job->parent->extras->idle_since < world->now)
        setbacks_copy(world, job->parent, job);
    setbacks_clear(world, job);
    if (job->extras)
        pool_give(&world->jobs.extras, job->extras);
}

void job_leave(World *world, Job *job)
{
    assert(job->state != JOB_GONE && job->state != JOB_QUEUED);
    assert(!job->branches && !job->paused && !job->claiming);
    if (UNLIKELY(job->held || job->extras || job->position >= 0 || job->area >= 0 || world->tracer.kinds))
        leave_fully(world, job);
    job->state = JOB_GONE;
    pool_give(&world->jobs.records, job);
    if (UNLIKELY(job->parent)) {
        end_branch(world, job->parent);
        return;
    }
    FlowTally *flow = &world->tally.flows[job->flow];
    integral_add(&flow->present, -1, world->state.now);
    if (UNLIKELY(job->lost)) {
        flow->lost++;
        return;
    }
    const double time = (double)(world->now - job->born);
    flow->finished++;
    flow->time += time;
    flow->time_max = time > flow->time_max ? time : flow->time_max;
}

void job_load(World *world, Job *job, int unit, double amount)
{
    assert(!job->parent || amount == 0);
    UnitTally *sums = &world->tally.units[unit];
    job->attributes[unit] += amount;
    if (amount > 0)
        job_extras(world, job)->units |= (uint64_t)1 << unit % 64;
    integral_add(&sums->carried, amount, world->state.now);
    if (job->state == JOB_WORKING && !job->paused)
        integral_add(&sums->worked, amount, world->state.now);
    if (job->area >= 0)
        integral_add(&world->tally.areas[job->area].carried[unit], amount, world->state.now);
}

static int area_of(const World *world, const Hold *hold, int otherwise)
{
    for (; hold; hold = hold->next) {
        const Element *element = &world->state.elements[hold->element];
        if (element->area >= 0 && element->piece < 0)
            return element->area;
    }
    return otherwise;
}

void job_relocate(World *world, Job *job)
{
    if (!world->spec->elements.area_count || job->parent)
        return;
    int area = -1;
    if (job->position >= 0)
        area = world->state.elements[world->spec->layout.pieces[job->position].element].area;
    if (area < 0)
        area = area_of(world, job->held, job->state == JOB_WORKING ? area_of(world, job->used, -1) : -1);
    if (area != job->area)
        change_area(world, job, area);
}

void job_hand_over(World *world, Job *from, Job *to, int unit, double amount)
{
    job_load(world, from, unit, -amount);
    job_load(world, to, unit, amount);
    if (amount > 0)
        dwell_pass(&world->tally.dwell, &job_extras(world, from)->lots, &job_extras(world, to)->lots, unit,
                   amount, world->state.now);
}

void job_exchange(World *world, Job *job, int unit, double amount)
{
    UnitTally *sums = &world->tally.units[unit];
    job_load(world, job, unit, amount);
    if (amount > 0)
        dwell_enter(&world->tally.dwell, &job_extras(world, job)->lots, unit, amount, world->state.now);
    else if (amount < 0)
        dwell_pass(&world->tally.dwell, &job_extras(world, job)->lots, NULL, unit, -amount, world->state.now);
    sums->balance += amount;
    *(amount > 0 ? &sums->entered : &sums->left) += fabs(amount);
}

JobText job_text(const World *world, const Job *job)
{
    JobText result;
    g_autofree char *whole = job->label
                                 ? g_strdup_printf("train \"%s\" of \"%s\"", world_text(world, job->label),
                                                   world->spec->flows[job->flow])
                                 : g_strdup_printf("a job of \"%s\"", world->spec->flows[job->flow]);
    g_utf8_strncpy(result.text, whole, (sizeof result.text - 1) / 4);
    return result;
}
