#include "control/timetable/solo.h"

#include "control/timetable/stand_in.h"
#include "operations/engine/transfer.h"
#include "operations/model/arrival_plan.h"

#include <glib.h>

/* A train that goes round for ever is followed only this far. */
/* A train is followed no further once it has this many blockings, or this many jobs at once. */
enum { BLOCKING_LIMIT = 100000, SOLO_JOB_LIMIT = 250 };

static const unsigned SOLO_EVENTS = 1U << TRACE_ARRIVE | 1U << TRACE_REACH | 1U << TRACE_BLAME |
                                    1U << TRACE_START | 1U << TRACE_OCCUPY | 1U << TRACE_VACATE |
                                    1U << TRACE_END | 1U << TRACE_LEAVE;

struct Solo {
    Run *run;
    GArray *blockings;
    GArray *jobs;  /* SoloJob */
    guint unowned; /* The jobs from this one on have been made by the next that ends an operation. */
    StandIns *stand_ins;
    uint64_t lacking;
    int *open;    /* by element: one more than the index of its blocking that has not ended, or 0 */
    int *holders; /* by element */
    TrainPath path;
    Tick planned, last_event;
    int present; /* jobs, and blockings that have not ended */
    int waits_at;
    Observer *observer; /* or NULL */
    void *context;
};

static Indices choices_of(const World *world, const Job *job, int piece)
{
    const Move *move = job->variant->move;
    const int target =
        move && !move->light && !move->to.here ? reference_element(world, &move->to.place, job) : -1;
    const Indices places = target < 0 ? (Indices){0} : world->state.elements[target].places;
    return indices_contain(places, piece) ? places : (Indices){0};
}

static SoloJob *job_of(const Solo *solo, uint64_t serial)
{
    return &g_array_index(solo->jobs, SoloJob, serial - 1);
}

static void begin_blocking(Solo *solo, const TraceEvent *event)
{
    const World *world = &solo->run->world;
    const Element *element = &world->state.elements[event->element];
    if (element->member_count != 1 || solo->holders[event->element]++)
        return;
    const Job *job = world->holding.holders[event->member]->job;
    Blocking blocking = {.element = event->element,
                         .job = (int)event->job - 1,
                         .from = world->now - solo->planned,
                         .reserve = job_of(solo, event->job)->reserve,
                         .urgency = UINT64_MAX,
                         .length = event->attributes[world->spec->length]};
    if (job->state == JOB_WORKING) {
        blocking.urgency = job->rank.urgency;
        blocking.choices = choices_of(world, job, element->piece);
    } else if (job->row >= 0) {
        blocking.choices = world->spec->arrivals[job->row].origins;
    }
    g_array_append_val(solo->blockings, blocking);
    solo->open[event->element] = (int)solo->blockings->len;
    solo->present++;
}

static void end_blocking(Solo *solo, int element, Tick time)
{
    g_array_index(solo->blockings, Blocking, solo->open[element] - 1).until = time - solo->planned;
    solo->open[element] = solo->holders[element] = 0;
    solo->present--;
}

static void ask_for_stand_in(Solo *solo, uint64_t serial)
{
    World *world = &solo->run->world;
    SoloJob *it = job_of(solo, serial);
    EACH_JOB (job, world) {
        if (job->serial != serial || job->state == JOB_WORKING || it->wanted)
            continue;
        it->wanted = stand_in_wanted(world, job);
        solo->lacking = solo->lacking || solo_has_stand_in(solo, it->wanted) ? solo->lacking : it->wanted;
        stand_ins_bring(solo->stand_ins, it->wanted, solo->run, job);
    }
}

/* A job is made at the end of its maker's operation, and reaches its own after that. */
static void follow_job(Solo *solo, const TraceEvent *event)
{
    if (event->kind == TRACE_ARRIVE) {
        g_array_set_size(solo->jobs, (guint)event->job);
        const int owner = event->parent ? job_of(solo, event->parent)->owner : (int)event->job - 1;
        *job_of(solo, event->job) = (SoloJob){-1, owner, OPERATION_NONE, event->piece, event->piece, 0, 0};
    }
    SoloJob *job = job_of(solo, event->job);
    job->last = event->piece;
    for (; event->kind == TRACE_END && solo->unowned < solo->jobs->len; solo->unowned++) {
        SoloJob *made = job_of(solo, solo->unowned + 1);
        made->maker = job->owner;
        made->reserve = job->reserve;
    }
    if (event->kind == TRACE_BLAME)
        ask_for_stand_in(solo, event->job);
    if (event->kind != TRACE_REACH)
        return;
    solo->unowned = solo->jobs->len;
    job->operation = job->operation == OPERATION_NONE ? event->operation : job->operation;
    job->reserve += clock_span(&solo->run->world.clock, event->ready - event->time);
    job->wanted = 0;
}

static void observe(void *context, const TraceEvent *event)
{
    Solo *solo = context;
    const World *world = &solo->run->world;
    solo->last_event = world->now;
    if (event->kind != TRACE_VACATE)
        follow_job(solo, event);
    solo->present += (event->kind == TRACE_ARRIVE) - (event->kind == TRACE_LEAVE);
    solo->path.waits += event->kind == TRACE_BLAME;
    if (event->kind == TRACE_OCCUPY)
        begin_blocking(solo, event);
    else if (event->kind == TRACE_VACATE && solo->open[event->element] && !--solo->holders[event->element])
        end_blocking(solo, event->element, world->now);
    if (event->kind == TRACE_VACATE || event->job != 1)
        return;
    if (event->kind == TRACE_REACH) {
        solo->waits_at = event->operation;
    } else if (event->kind == TRACE_START || event->kind == TRACE_LEAVE) {
        solo->path.working += event->kind == TRACE_START ? clock_span(&world->clock, event->value) : 0;
        solo->waits_at = OPERATION_NONE;
    }
}

Solo *solo_new(const Design *design)
{
    Run *run = run_new_solo(design);
    if (!run)
        return NULL;
    Solo *solo = g_new0(Solo, 1);
    *solo = (Solo){.run = run,
                   .blockings = g_array_new(FALSE, FALSE, sizeof(Blocking)),
                   .jobs = g_array_new(FALSE, TRUE, sizeof(SoloJob)),
                   .stand_ins = stand_ins_new(),
                   .open = g_new0(int, (size_t)design->spec.elements.count),
                   .holders = g_new0(int, (size_t)design->spec.elements.count)};
    run_observe(run, SOLO_EVENTS, observe, solo);
    return solo;
}

static void observe_and_tell(void *context, const TraceEvent *event)
{
    Solo *solo = context;
    if (SOLO_EVENTS & 1U << event->kind)
        observe(solo, event);
    solo->observer(solo->context, event);
}

void solo_observe(Solo *solo, Observer *observer, void *context)
{
    solo->observer = observer;
    solo->context = context;
    run_observe(solo->run, ~0U, observe_and_tell, solo);
}

void solo_free(Solo *solo)
{
    if (!solo)
        return;
    run_free(solo->run);
    g_array_unref(solo->blockings);
    g_array_unref(solo->jobs);
    stand_ins_free(solo->stand_ins);
    g_free(solo->open);
    g_free(solo->holders);
    g_free(solo);
}

/* Says whether the train came to a stand for good, and was not merely cut off. */
static bool play(Solo *solo, const SoloTrain *train)
{
    Run *run = solo->run;
    const Clock *clock = &run->world.clock;
    if (!run_rewind(run))
        run_begin(run, (Trial){.horizon = clock_time(clock, TICK_LIMIT / 2)});
    for (const Barrier *it = train->barriers; it < train->barriers + train->barrier_count; it++)
        run_inject_outage(run, clock_time(clock, it->from), it->element,
                          clock_time(clock, it->until - it->from), false);
    run_bring_row(run, train->row, train->planned);
    bool going = run_advance(run, clock_time(clock, train->planned)) && run_step(run);
    while (going && solo->present && solo->blockings->len < BLOCKING_LIMIT &&
           run->world.jobs.records.made <= SOLO_JOB_LIMIT &&
           agenda_next(&run->world.agenda) < train->planned + train->span)
        going = run_step(run);
    bool is_ready = false;
    EACH_JOB (job, &run->world)
        is_ready |= job->serial == 1 && (job->state == JOB_QUEUED || job->state == JOB_STANDING);
    return is_ready;
}

TrainPath solo_run(Solo *solo, const SoloTrain *train, Diagnostics *diagnostics)
{
    g_array_set_size(solo->blockings, 0);
    solo->path = (TrainPath){0};
    solo->planned = solo->last_event = train->planned;
    g_array_set_size(solo->jobs, 0);
    solo->lacking = 0;
    solo->unowned = 1;
    solo->present = 0;
    solo->waits_at = OPERATION_NONE;
    const bool stuck = play(solo, train);
    if (solo->run->failed && diagnostics)
        diagnostics_append(diagnostics, solo->run->guard.diagnostics);
    const Tick end = stuck || solo->run->failed ? solo->last_event : train->planned + train->span;
    solo->path.origin = solo->jobs->len ? job_of(solo, 1)->origin : -1;
    solo->path.last = solo->jobs->len ? job_of(solo, 1)->last : -1;
    solo->path.items = (Blocking *)solo->blockings->data;
    solo->path.count = (int)solo->blockings->len;
    solo->path.stuck_at = stuck ? solo->waits_at : OPERATION_NONE;
    for (int i = 0; i < solo->path.count; i++)
        if (solo->open[solo->path.items[i].element] == i + 1)
            end_blocking(solo, solo->path.items[i].element, end);
    return solo->path;
}

Tick solo_typical_time(const ModelSpec *spec, int row)
{
    const Arrival *arrival = &spec->arrivals[row];
    const Tick first = arrival->count > 0 && arrival_is_timetabled(arrival, &spec->clock)
                           ? arrival_planned_around(arrival, &spec->clock, -1).next
                           : TICK_NEVER;
    return first < TICK_LIMIT / 4
               ? first
               : MIN(clock_span(&spec->clock, formula_mean(&arrival->at, &(Scope){0})), TICK_LIMIT / 4);
}

SoloJobs solo_jobs(const Solo *solo)
{
    return (SoloJobs){(int)solo->jobs->len, (const SoloJob *)(void *)solo->jobs->data};
}

uint64_t solo_note_stands(Solo *solo)
{
    stand_ins_note(solo->stand_ins, &solo->run->world);
    return solo->lacking;
}

bool solo_admit_stand_ins(Solo *solo)
{
    return stand_ins_admit(solo->stand_ins);
}

bool solo_has_stand_in(const Solo *solo, uint64_t wanted)
{
    return stand_ins_have(solo->stand_ins, wanted);
}
