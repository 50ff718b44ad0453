/* Plays the ticks of a replication, in the steps that docs/rules.md gives. Each tick takes its events from
 * the agenda, lets the model settle, and starts jobs one by one until none can start. When a tick is over,
 * no ready job can start and the blame of every waiting job is up to date. */
#include "control/dispatch/queue.h"
#include "control/dispatch/rescan.h"
#include "control/dispatch/timers.h"
#include "control/fetch_ahead.h"
#include "control/settle.h"
#include "operations/engine/hold.h"
#include "operations/engine/interrupt.h"
#include "operations/engine/knock_on.h"
#include "operations/engine/reach.h"
#include "operations/engine/work.h"
#include "operations/movement/heed.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

/* Steps are counted by family only in a tick that has already taken this many, in this many counters. */
enum { STEPS_UNCOUNTED = 1000, FAMILIES = 1 << 16 };

static NOT_INLINED void count_step(Run *run, const Job *job)
{
    World *world = &run->world;
    if (!run->spins)
        run->spins = GUARD_NEW(&run->guard, uint32_t, FAMILIES);
    if (run->steps == STEPS_UNCOUNTED + 1) {
        memset(run->spins, 0, FAMILIES * sizeof(uint32_t));
        run->spinning = (NameList){0};
    }
    run->steps = STEPS_UNCOUNTED + 1;
    const uint32_t steps = ++run->spins[job->family % FAMILIES];
    if (steps > STEP_LIMIT - 500)
        name_list_add(&run->spinning, job->operation->name);
    if (steps >= STEP_LIMIT)
        world_fail(world, job->operation->place,
                   "the tick never settles: jobs of \"%s\" keep reaching %s while no time passes; give one "
                   "of these a duration or a need that runs out",
                   world->spec->flows[job->flow], run->spinning.text);
}

static NOT_INLINED void sort_by_rank(World *world, Job **jobs, int count)
{
    Ranked *ranked = GUARD_NEW(world->guard, Ranked, count);
    for (int i = 0; i < count; i++)
        ranked[i] = (Ranked){jobs[i]->rank, jobs[i]};
    qsort(ranked, (size_t)count, sizeof *ranked, ranked_compare);
    for (int i = 0; i < count; i++)
        jobs[i] = ranked[i].job;
    guard_release(ranked);
}

/* Whether anything but the outbox has to be looked at before the tick is over. */
HOT bool is_unfinished(const Run *run)
{
    const Dispatcher *dispatcher = &run->dispatcher;
    return dispatcher_has_contenders(dispatcher) ||
           (run->world.state.changed_count | dispatcher->gates.count | dispatcher->expiring.count) ||
           (run->has_more && (settle_is_due(run) | run->world.railway.requests.count |
                              dispatcher->open_circles.count | run->self_check));
}

HOT void prepare(Run *run, Job *job)
{
    if (UNLIKELY(++run->steps > STEPS_UNCOUNTED))
        count_step(run, job);
    reach_prepare(&run->world, job);
}

/* Says whether the job is ready, and has yet to be tried. */
HOT bool admit(Run *run, Job *job)
{
    if (LIKELY(job->rank.ready == run->world.now))
        return queue_admit(&run->dispatcher, job);
    job->state = JOB_EARLY;
    agenda_add(&run->world.agenda, job->rank.ready, EVENT_READY, job);
    return false;
}

/* Takes the jobs from `first` on out of the outbox. They go in order of rank if that decides who joins a
 * line, or if they are many, since each then goes straight to the end of its wait class. */
static NOT_INLINED __attribute__((flatten)) void admit_together(Run *run, int first)
{
    World *world = &run->world;
    Job **jobs = world->outbox.reaching.items + first;
    const int count = world->outbox.reaching.count - first;
    bool in_order = count > MANY_CONTENDERS;
    for (int i = 0; count > 1 && !in_order && i < count; i++)
        in_order = queue_may_line_up(&run->dispatcher, jobs[i], count - 1);
    if (UNLIKELY(in_order))
        sort_by_rank(world, jobs, count);
    for (int i = 0; i < count; i++)
        if (admit(run, jobs[i]))
            queue_contend(&run->dispatcher, jobs[i]);
    world->outbox.reaching.count = first;
}

/* Jobs that reach operations together all see the same state, and then join the queues together. The first
 * has been prepared. */
static NOT_INLINED __attribute__((flatten)) void join_queues_together(Run *run)
{
    for (int i = 1; i < run->world.outbox.reaching.count; i++)
        prepare(run, run->world.outbox.reaching.items[i]);
    admit_together(run, 0);
}

/* The `earliest` time of the job has come. This takes all the others of this tick from the agenda too. */
static void get_ready_together(Run *run, Job *job)
{
    World *world = &run->world;
    const int first = world->outbox.reaching.count;
    for (;; job = agenda_take(&world->agenda).subject) {
        heed_note_news(world, job);
        STACK_PUSH(world->guard, world->outbox.reaching) = job;
        if (agenda_next(&world->agenda) > world->now || agenda_foresee(&world->agenda).kind != EVENT_READY)
            break;
    }
    admit_together(run, first);
}

/* Takes in what the operations have left: a member that may be inherited, and the jobs that move on. A job
 * that meets no competition is tried at once. Says whether the tick may have more to do. */
HOT bool empty_outbox(Run *run)
{
    World *world = &run->world;
    for (;;) {
        if (world->outbox.handed)
            dispatcher_pass_on(&run->dispatcher, world);
        if (UNLIKELY(world->holding.lost.count))
            interrupt_resume(world);
        if (!world->outbox.reaching.count)
            return is_unfinished(run);
        Job *job = world->outbox.reaching.items[0];
        prepare(run, job);
        if (UNLIKELY(world->outbox.reaching.count > 1)) {
            join_queues_together(run);
            return is_unfinished(run);
        }
        world->outbox.reaching.count = 0;
        if (!admit(run, job))
            return is_unfinished(run);
        if (is_unfinished(run)) {
            queue_contend(&run->dispatcher, job);
            return true;
        }
        dispatcher_try_alone(&run->dispatcher, world, job);
    }
}

static NOT_INLINED void handle_other(Run *run, EventKind kind, void *subject)
{
    World *world = &run->world;
    switch (kind) {
    case EVENT_ALARM:
        if (subject)
            state_advance(&world->state, (int)((uint8_t *)subject - world->state.flags));
        break;
    case EVENT_VACATE:
        hold_free(world, subject);
        break;
    case EVENT_OUTAGE_END:
        outage_end(world, subject);
        break;
    case EVENT_OUTAGE_BEGIN:
        outage_begin(world, subject);
        break;
    case EVENT_WEAR:
        outage_wear_out(world, subject);
        break;
    case EVENT_SHIFT:
        shift_change(world, subject);
        break;
    case EVENT_MESSAGE:
        information_deliver(&run->information, world, subject);
        break;
    case EVENT_REPORT:
        information_report_due(&run->information, world, subject);
        break;
    case EVENT_ORDER:
        orders_deliver(&run->classifier.orders, world, subject);
        break;
    case EVENT_READY:
        get_ready_together(run, subject);
        break;
    case EVENT_CLAIM:
        if (world->plan)
            timers_hold_due(&run->dispatcher, subject);
        queue_claim_due(&run->dispatcher, subject);
        break;
    case EVENT_TIMEOUT:
        timers_timeout_due(&run->dispatcher, subject);
        break;
    case EVENT_ROUND:
        arrivals_begin_round(&run->arrivals, world, subject);
        break;
    case EVENT_ARRIVAL:
        arrivals_admit(&run->arrivals, world, subject);
        break;
    default:
        break;
    }
}

/* Lets the model settle, and then takes the first of steps 3 and 4 that applies. Says false if none does. */
static NOT_INLINED __attribute__((flatten)) bool take_turn(Run *run)
{
    World *world = &run->world;
    Dispatcher *dispatcher = &run->dispatcher;
    settle_spread_changes(run);
    if (settle_is_due(run) && settle_further(run))
        return true;
    Job *job = dispatcher_choose(dispatcher);
    if (UNLIKELY(run->self_check))
        rescan_check_choice(run->rescan, job, &dispatcher->choice);
    if (UNLIKELY(world->railway.requests.count | run->self_check) &&
        dispatcher_serve_request(dispatcher, job, run->self_check))
        return true;
    if (job)
        dispatcher_start(dispatcher, job);
    return job || (UNLIKELY(dispatcher->expiring.count) && timers_expire(dispatcher));
}

/* Flattening makes one function of all that an ordinary event passes through. */
static __attribute__((flatten)) void play_before(Run *run, Tick until)
{
    World *world = &run->world;
    Event coming = {0};
    const Tick limit = run->shortcuts ? until : 0;
    for (Tick now; (now = agenda_next(&world->agenda)) < until;) {
        assert(now >= world->now && now < run->end);
        assert(!world->outbox.reaching.count || !now);
        world_set_time(world, now);
        do {
            const Event event = agenda_take(&world->agenda);
            const EventKind kind = event.kind;
            if (UNLIKELY(run->is_large))
                coming = fetch_begin(run, event);
            if (kind == EVENT_WORK)
                work_progress(world, event.subject, limit);
            else if (LIKELY(kind == EVENT_PLANNED))
                arrivals_planned(&run->arrivals, world, event.subject);
            else
                handle_other(run, kind, event.subject);
        } while (UNLIKELY(agenda_next(&world->agenda) == world->now));
        if (UNLIKELY(run->is_large))
            fetch_what_it_names(run, coming);
        run->steps = 0;
        while (empty_outbox(run) && take_turn(run))
            continue;
        if (UNLIKELY(run->is_large))
            fetch_class_and_onward(run, coming);
        if (run->dispatcher.touched.count)
            dispatcher_review(&run->dispatcher);
        if (world->state.touched_count)
            knock_on_review(world);
    }
}

void ticks_play(Run *run, Tick until, bool only_one)
{
    for (Tick next; (next = agenda_next(&run->world.agenda)) < until;) {
        if (run->meter.next <= next)
            meter_mark(&run->meter, next);
        until = only_one ? next + 1 : until;
        play_before(run, until < run->meter.next ? until : run->meter.next);
    }
    run->position = until > run->position ? until : run->position;
}
