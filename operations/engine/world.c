#include "operations/engine/world.h"

#include "operations/engine/interrupt.h"
#include "operations/model/time_scale.h"
#include "operations/movement/railway.h"
#include <glib.h>
#include <string.h>

void world_init(World *world, Guard *guard, const ModelSpec *spec)
{
    const Elements *elements = &spec->elements;
    const Operations *operations = &spec->operations;
    *world = (World){.guard = guard, .spec = spec, .operations = operations->items, .clock = spec->clock};
    state_init(&world->state, guard, elements, spec->change_id_count);
    agenda_init(&world->agenda, guard);
    tally_init(&world->tally, guard, spec);
    const int numbers = spec->attribute_count + 2 * operations->loop_slot_count;
    pool_init(&world->jobs.records, guard, sizeof(Job) + (size_t)numbers * sizeof(double));
    pool_init(&world->holding.records, guard, sizeof(Hold));
    pool_init(&world->jobs.extras, guard,
              sizeof(JobExtras) + (size_t)operations->transfer_limit * sizeof(TransferAmount));
    pool_init(&world->holding.pause_records, guard, sizeof(Pause));
    map_init(&world->partners.connections, guard, sizeof(Tick));
    map_init(&world->completions.variants, guard, sizeof(Variant *));
    world->judging.ranges = GUARD_NEW(guard, Range, spec->attribute_count);
    world->judging.attributes = GUARD_NEW(guard, double, numbers);
    world->scope.state = world->state.values;
    world->holding.holders = GUARD_NEW(guard, Hold *, elements->member_count);
    world->holding.pauses = GUARD_NEW(guard, Pause *, elements->member_count);
    world->judging.taken.marks = GUARD_NEW(guard, uint64_t, elements->member_count);
    world->judging.claimed.marks = GUARD_NEW(guard, uint64_t, elements->member_count + 2 * elements->count);
    world->judging.taken.stamp = world->judging.claimed.stamp = 1;
    world->judging.weights = GUARD_NEW(guard, double, operations->transfer_limit);
    world->judging.loads = GUARD_NEW(guard, double, elements->unit_count);
    interrupts_init(world);
    railway_init(world);
}

void world_free(World *world)
{
    if (world->completions.arena)
        arena_free(world->completions.arena);
    router_free(world->railway.router);
}

/* All that a reset and a rewinding have in common. */
static void begin_anew(World *world, Tick end)
{
    world->jobs.count = world->jobs.start_count = 0;
    world->partners.connections_kept = 0;
    world->tracer.occupied.count = 0;
    world_set_time(world, 0);
    agenda_reset(&world->agenda, end);
    pool_reset(&world->jobs.records);
    pool_reset(&world->holding.records);
    pool_reset(&world->jobs.extras);
    map_reset(&world->partners.connections);
}

void world_reset(World *world, uint64_t key, Tick end)
{
    const ModelSpec *spec = world->spec;
    world->key = key;
    world->holding.pause_count = 0;
    world->holding.lists_users = false;
    world->judging.claiming = false;
    world->outbox.reaching.count = world->outbox.freed_rows.count = world->outbox.endings.count = 0;
    world->outbox.handed = NULL;
    while (world->jobs.injected_labels.count)
        guard_release(world->jobs.injected_labels.items[--world->jobs.injected_labels.count]);
    begin_anew(world, end);
    state_reset(&world->state);
    tally_reset(&world->tally);
    interrupts_reset(world);
    pool_reset(&world->holding.pause_records);
    memset((void *)world->holding.pauses, 0, (size_t)spec->elements.member_count * sizeof(Pause *));
    memset(world->judging.loads, 0, (size_t)spec->elements.unit_count * sizeof(double));
    railway_reset(world);
}

void world_rewind(World *world)
{
    begin_anew(world, world->agenda.end);
    state_rewind(&world->state);
    dwell_reset(&world->tally.dwell);
    railway_rewind(world);
}

int world_add_text(World *world, const char *text)
{
    char *copy = memcpy(guard_alloc(world->guard, strlen(text) + 1), text, strlen(text) + 1);
    STACK_PUSH(world->guard, world->jobs.injected_labels) = copy;
    return world->spec->text_count + world->jobs.injected_labels.count - 1;
}

const char *world_text(const World *world, int number)
{
    const int known = world->spec->text_count;
    return number < known ? world->spec->texts[number] : world->jobs.injected_labels.items[number - known];
}

ClockText world_time_text(const World *world, Tick time)
{
    ClockText result = {0};
    clock_text(&world->clock, time, &result);
    return result;
}

void world_fail(World *world, Place place, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    diagnose_error(world->guard->diagnostics, place, "%s (at %s)", text,
                   world_time_text(world, world->now).text);
    g_free(g_steal_pointer(&text));
    longjmp(world->guard->exit, 1);
}

enum { READS_TIMES = READS_PLAN | READS_NOW | READS_CLOCK };

static void show_times(World *world, const Job *job, unsigned reads)
{
    const bool reads_job = reads & (READS_PLAN | READS_NOW);
    assert(job || !reads_job);
    double *locals = world->scope.locals;
    if (world->clock.calendar.weekly)
        locals[LOCAL_WEEKDAY] =
            1 + clock_weekday(&world->clock, reads_job && reads & READS_PLAN ? job->planned : world->now);
    if (reads & READS_CLOCK)
        locals[LOCAL_CLOCK] = clock_time(&world->clock, world->now % world->clock.day);
    if (reads_job) {
        const Tick day = job->planned / world->clock.day, midnight = day * world->clock.day;
        locals[LOCAL_PLANNED] = clock_time(&world->clock, job->planned - midnight);
        locals[LOCAL_NOW] = clock_time(&world->clock, world->now - midnight);
        locals[LOCAL_DAY] = (double)day;
    }
}

/* A branch reads what its job carries now, not what it carried when the branch began. */
static NOT_INLINED void show_load(const World *world, Job *branch)
{
    const Job *root = branch;
    while (root->parent)
        root = root->parent;
    memcpy(branch->attributes, root->attributes, (size_t)world->spec->elements.unit_count * sizeof(double));
}

/* A formula of `planned` or `now` sees the times of the job's row on their own days. */
static NOT_INLINED double eval_on_time_scale(World *world, const Job *job, const Formula *formula)
{
    double *moved = g_newa(double, world->spec->attribute_count);
    time_scale_apply(world->spec, job->planned, job->days, job->attributes, moved);
    world->scope.attributes = moved;
    const double value = formula_eval(formula, &world->scope);
    world->scope.attributes = job->attributes;
    return value;
}

/* Evaluates a formula that reads a time, or that a branch reads. */
static NOT_INLINED double eval_with_care(World *world, Job *job, const Formula *formula)
{
    if (formula->reads & READS_TIMES)
        show_times(world, job, formula->reads);
    if (job && job->parent)
        show_load(world, job);
    if (job && formula->reads & (READS_PLAN | READS_NOW) && formula->reads & READS_ATTRIBUTE &&
        world->spec->time_scale->moved.count)
        return eval_on_time_scale(world, job, formula);
    return formula_eval(formula, &world->scope);
}

HOT double eval_for(World *world, Job *job, uint64_t key, const Formula *formula)
{
    Scope *scope = &world->scope;
    scope->key = key;
    scope->fault = NULL;
    if (job)
        scope->attributes = job->attributes;
    return formula->reads & READS_TIMES || (job && job->parent) ? eval_with_care(world, job, formula)
                                                                : formula_eval(formula, scope);
}

NOT_INLINED __attribute__((flatten)) double world_try(World *world, Job *job, uint64_t key,
                                                      const Formula *formula)
{
    return eval_for(world, job, key, formula);
}

NOT_INLINED __attribute__((flatten)) double world_interpret(World *world, Job *job, uint64_t key,
                                                            const Formula *formula)
{
    const double value = eval_for(world, job, key, formula);
    if (UNLIKELY(world->scope.fault || !isfinite(value)))
        world_fail(world, formula->body->cell.place, "\"%s\": %s", formula->body->cell.text,
                   world->scope.fault ? world->scope.fault : "the value is not finite");
    return value;
}

double job_amount(World *world, Job *job, const Formula *formula)
{
    const double amount = round_half_up(job_value(world, job, formula));
    if (UNLIKELY(amount < 0 || amount > AMOUNT_LIMIT))
        world_fail(world, formula->body->cell.place,
                   "\"%s\" gives %.10g, but an amount lies between 0 and 1e15", formula->body->cell.text,
                   amount);
    return amount;
}
