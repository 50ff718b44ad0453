/* The life of a Run: it is set up once, and then reset, played and concluded for each replication. Every
 * public function that can fail sets the exit of the guard first. */
#include "control/run_state.h"

#include "control/deadlock/deadlock.h"
#include "control/dispatch/rescan.h"
#include "control/fetch_ahead.h"
#include "control/settle.h"
#include "control/timetable/row_paths.h"
#include "operations/engine/emit.h"
#include "operations/engine/follow_plan.h"
#include "operations/engine/hold.h"
#include "operations/engine/knock_on.h"
#include "operations/movement/head_on.h"
#include "operations/movement/precedence.h"

#include <stdlib.h>

static bool set_up(Run *run, bool solo)
{
    if (setjmp(run->guard.exit))
        return false;
    World *world = &run->world;
    world_init(world, &run->guard, &run->design->spec);
    knock_on_init(world);
    world->solo = world->scope.typical = solo;
    if (!solo && spec_precedence_limit(world->spec))
        precedence_init(world, row_paths(run->design, &run->guard));
    dispatcher_init(&run->dispatcher, world, &run->design->interests);
    arrivals_init(&run->arrivals, world);
    outages_init(&run->outages, world);
    information_init(&run->information, world);
    classifier_init(&run->classifier, world, &run->design->controls);
    run_connect_meter(run);
    return true;
}

static Run *make(const Design *design, bool solo)
{
    Run *run = calloc(1, sizeof *run);
    if (!run)
        return NULL;
    run->design = design;
    run->plan = design->spec.plan;
    run->failed = true; /* until it begins */
    run->guard.diagnostics = diagnostics_new();
    if (set_up(run, solo))
        return run;
    run_free(run);
    return NULL;
}

Run *run_new(const Design *design)
{
    return make(design, false);
}

Run *run_new_solo(const Design *design)
{
    return make(design, true);
}

void run_free(Run *run)
{
    if (!run)
        return;
    world_free(&run->world);
    meter_free(&run->meter);
    guard_release_all(&run->guard);
    diagnostics_free(run->guard.diagnostics);
    free(run);
}

void run_observe(Run *run, unsigned kinds, Observer *observer, void *context)
{
    run->wanted.kinds = observer ? kinds : 0;
    run->wanted.observer = observer;
    run->wanted.context = context;
}

void run_self_check(Run *run, bool on)
{
    run->wanted.self_check = on;
}

void run_follow(Run *run, const struct DayPlan *plan)
{
    run->plan = plan;
}

static void emit_initial_state(World *world)
{
    for (const int *it = world->state.stores; it < world->state.stores + world->state.store_count; it++) {
        const Element *element = &world->state.elements[*it];
        if (element->kind != ELEMENT_IMAGE)
            EMIT(world, NULL, element->kind == ELEMENT_BUNKER ? TRACE_LEVEL : TRACE_DECISION, .element = *it,
                 .value = element->initial);
    }
}

/* These two are the parts of a beginning that cost little in a large model. */
static void begin_world(Run *run)
{
    World *world = &run->world;
    run->position = 0;
    world->tracer.kinds = run->wanted.kinds;
    world->tracer.observer = run->wanted.observer;
    world->tracer.context = run->wanted.context;
    agenda_add(&world->agenda, 0, EVENT_ALARM, NULL);
    if (world->tracer.kinds)
        emit_initial_state(world);
    plan_reset(world, run->plan);
    head_on_reset(world);
}

static void begin_controls(Run *run)
{
    information_reset(&run->information, &run->world);
    classifier_reset(&run->classifier, &run->world);
}

static void reset(Run *run, Trial trial)
{
    World *world = &run->world;
    const Tick horizon = clock_span(&world->clock, trial.horizon);
    const Tick warmup = clock_span(&world->clock, trial.warmup);
    run->end = warmup + (horizon > 0 ? horizon : 1);
    if (run->end > TICK_LIMIT)
        guard_fail(&run->guard, NOWHERE, "the warm-up and the horizon together exceed 1e15 ticks");
    run->self_check = run->wanted.self_check;
    world_reset(world, stream_key(stream_key(0, trial.seed), (uint64_t)trial.replication), run->end);
    begin_world(run);
    knock_on_reset(world, run->wanted.observer != NULL);
    if (world->precedence)
        precedence_reset(world);
    run->has_more = run->design->interests.settles || run->design->interests.circle_count || run->self_check;
    run->is_large = world->spec->operations.count > FETCH_AHEAD_FROM;
    run->shortcuts = !run->self_check && !run->wanted.observer;
    dispatcher_reset(&run->dispatcher, run->shortcuts);
    begin_controls(run);
    outages_reset(&run->outages, world);
    arrivals_reset(&run->arrivals, world);
    if (run->self_check && !run->rescan)
        run->rescan = rescan_new(world);
    if (run->self_check)
        rescan_reset(run->rescan);
    meter_reset(&run->meter, warmup, run->end, run->self_check ? run->rescan : NULL);
    if (world->solo)
        run->meter.next = TICK_NEVER; /* It has no figures. */
}

static bool begin(Run *run, const Trial *trial)
{
    UNLESS_FAILED(run)
    reset(run, *trial);
    return true;
}

void run_begin(Run *run, Trial trial)
{
    if (diagnostics_count(run->guard.diagnostics)) {
        diagnostics_free(run->guard.diagnostics);
        run->guard.diagnostics = diagnostics_new();
    }
    run->failed = false;
    begin(run, &trial);
}

bool run_rewind(Run *run)
{
    World *world = &run->world;
    UNLESS_FAILED(run)
    EACH_JOB (job, world)
        return false;
    world->tracer.kinds = 0;
    while (agenda_next(&world->agenda) < run->end) {
        const Event event = agenda_take(&world->agenda);
        if (event.kind == EVENT_VACATE)
            hold_give_back(world, event.subject);
        else if (event.kind == EVENT_OUTAGE_END)
            outage_end(world, event.subject);
    }
    outages_open_shifts(&run->outages, world);
    settle_spread_changes(run);
    world_rewind(world);
    begin_world(run);
    begin_controls(run);
    outages_rewind(&run->outages, world);
    arrivals_reset(&run->arrivals, world);
    return true;
}

static bool play(Run *run, Tick until, bool only_one)
{
    UNLESS_FAILED(run)
    ticks_play(run, until < run->end ? until : run->end, only_one);
    return true;
}

bool run_advance(Run *run, double time)
{
    return play(run, clock_span(&run->world.clock, time), false);
}

bool run_step(Run *run)
{
    const bool any = !run->failed && agenda_next(&run->world.agenda) < run->end;
    return play(run, run->end, true) && any;
}

double run_time(const Run *run)
{
    return clock_time(&run->world.clock, run->position);
}

double run_next_time(const Run *run)
{
    const Tick next = agenda_next(&run->world.agenda);
    return clock_time(&run->world.clock, next < run->end ? next : run->end);
}

static bool conclude(Run *run, Outcome *outcome)
{
    UNLESS_FAILED(run)
    meter_conclude(&run->meter, outcome);
    if (run->self_check)
        rescan_check_blame(run->rescan);
    if (!run->deadlock_search)
        run->deadlock_search = deadlock_search_new(&run->world);
    if (deadlock_find(run->deadlock_search))
        outcome->verdict = VERDICT_DEADLOCKED;
    return true;
}

void run_finish(Run *run, Outcome *outcome)
{
    diagnostics_free(outcome->findings);
    outcome->findings = NULL;
    outcome->verdict = VERDICT_SOUND;
    outcome->count = 0;
    if (!play(run, run->end, false) || !conclude(run, outcome)) {
        outcome->verdict = VERDICT_FAILED;
        outcome->count = 0;
    }
    run->failed = true; /* nothing more can be played */
    if (diagnostics_count(run->guard.diagnostics)) {
        outcome->findings = diagnostics_new();
        diagnostics_append(outcome->findings, run->guard.diagnostics);
    }
}

double run_element(const Run *run, int element)
{
    return run->world.state.values[value_slot(element)];
}

double run_element_free(const Run *run, int element)
{
    return run->world.state.values[free_slot(element)];
}

int run_queue(const Run *run, int operation)
{
    double count = run->world.tally.operations[operation].standing.level;
    EACH_CLASS (wait_class, &run->dispatcher.queues[operation])
        count += wait_class->count;
    return (int)count;
}
