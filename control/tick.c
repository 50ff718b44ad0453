/* Plays the ticks of a replication, in the steps that docs/rules.md gives. Each tick takes its events from
 * the agenda, lets the model settle, and starts jobs one by one until none can start. When a tick is over,
 * no ready job can start and the blame of every waiting job is up to date. */
#include "control/dispatch/queue.h"
#include "control/dispatch/refresh.h"
#include "control/dispatch/rescan.h"
#include "control/fetch_ahead.h"
#include "control/run_state.h"
#include "operations/engine/hold.h"
#include "operations/engine/interrupt.h"
#include "operations/engine/knock_on.h"
#include "operations/engine/reach.h"
#include "operations/engine/work.h"
#include "operations/movement/appearance.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

/* Steps are counted by family only in a tick that has already taken this many, in this many counters. */
enum { STEPS_UNCOUNTED = 1000, FAMILIES = 1 << 16 };

static SELDOM void count_step(Run *run, const Job *job)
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
                   "of these a "
                   "duration or a need that runs out",
                   world->spec->flows[job->flow], run->spinning.text);
}

/* Sorts a crowd of jobs by rank, so that each of them goes straight to the end of its wait class. */
static SELDOM void sort_crowd(World *world)
{
    Job **jobs = world->outbox.reaching.items;
    Ranked *ranked = GUARD_NEW(world->guard, Ranked, world->outbox.reaching.count);
    for (int i = 0; i < world->outbox.reaching.count; i++)
        ranked[i] = (Ranked){jobs[i]->rank, jobs[i]};
    qsort(ranked, (size_t)world->outbox.reaching.count, sizeof *ranked, ranked_compare);
    for (int i = 0; i < world->outbox.reaching.count; i++)
        jobs[i] = ranked[i].job;
    guard_release(ranked);
}

/* Jobs that reach operations together all see the same state, and then join the queues together. */
HOT void join_queues(Run *run)
{
    World *world = &run->world;
    for (int i = 0; i < world->outbox.reaching.count; i++) {
        if (UNLIKELY(++run->steps > STEPS_UNCOUNTED))
            count_step(run, world->outbox.reaching.items[i]);
        reach_prepare(world, world->outbox.reaching.items[i]);
    }
    if (UNLIKELY(world->outbox.reaching.count > CROWD))
        sort_crowd(world);
    for (int i = 0; i < world->outbox.reaching.count; i++) {
        Job *job = world->outbox.reaching.items[i];
        if (LIKELY(job->rank.ready == world->now)) {
            queue_admit(&run->dispatcher, job);
        } else {
            job->state = JOB_EARLY;
            agenda_add(&world->agenda, job->rank.ready, EVENT_READY, job);
        }
    }
    world->outbox.reaching.count = 0;
}

static SELDOM __attribute__((flatten)) void notify_followers(Run *run, int change_id)
{
    const Subscribers subscribers = run->dispatcher.interests->subscribers[change_id];
    dispatcher_notice_fully(&run->dispatcher, change_id);
    for (const Subscriber *subscriber = subscribers.items; subscriber < subscribers.items + subscribers.count;
         subscriber++) {
        const Queue *queue;
        switch (subscriber->kind) {
        case SUBSCRIBER_OPERATION:
            queue = &run->dispatcher.queues[subscriber->index];
            if (queue->own.head || queue->classes)
                queue_wake(&run->dispatcher, subscriber->index);
            break;
        case SUBSCRIBER_FORMULAS:
            refresh_formulas(&run->dispatcher, subscriber->index);
            break;
        case SUBSCRIBER_LENGTHS:
            refresh_lengths(&run->dispatcher, subscriber->index);
            break;
        case SUBSCRIBER_IMAGE:
            information_wake(&run->information, subscriber->index);
            break;
        case SUBSCRIBER_CONTROL:
            classifier_wake(&run->classifier, &run->world, subscriber->index);
            break;
        case SUBSCRIBER_ROW:
            arrivals_wake(&run->arrivals, &run->world, subscriber->index);
            break;
        case SUBSCRIBER_WEAR:
            outages_review_wear(&run->outages, &run->world, subscriber->index);
            break;
        case SUBSCRIBER_CLAIMS:
            run->dispatcher.claims.stale = true;
            break;
        }
    }
}

HOT void spread_changes(Run *run)
{
    State *state = &run->world.state;
    while (state->changed_count) {
        const int change_id = state->changed[--state->changed_count];
        state->flags[change_id] &= (uint8_t)~CHANGE_LISTED;
        dispatcher_notice(&run->dispatcher, change_id);
        if (state->flags[change_id] & CHANGE_FOLLOWED)
            notify_followers(run, change_id);
    }
}

/* No route is in use between two starts, so this is also when a full router can forget. */
static void settle_railway(Run *run)
{
    World *world = &run->world;
    world->railway.unsettled = false;
    if (router_is_full(world->railway.router))
        router_forget(world->railway.router);
    for (Job *job; (job = appearance_place_next(world));)
        if (job->state == JOB_QUEUED)
            queue_reclassify(&run->dispatcher, job);
    state_advance(&world->state, spec_change_id(world->spec, CHANGE_TRAINS));
    spread_changes(run);
}

/* The railway; then images, level by level; then controls; then `when` rows. Says whether the model must
 * settle again. */
static SELDOM bool settle_further(Run *run)
{
    World *world = &run->world;
    if (world->railway.unsettled)
        settle_railway(run);
    for (int next = 0; next >= 0 && run->information.woken_count;) {
        next = information_settle(&run->information, world, next);
        spread_changes(run);
    }
    const bool ordered = (run->classifier.listed.count || world->outbox.endings.count) &&
                         situation_classify(&run->classifier, world);
    if (ordered)
        spread_changes(run);
    const bool arrived = (run->arrivals.listed.count || world->outbox.freed_rows.count) &&
                         arrivals_look(&run->arrivals, world);
    return ordered || arrived || run->information.woken_count;
}

HOT bool is_unsettled(const Run *run)
{
    return run->information.woken_count | run->classifier.listed.count | run->world.outbox.endings.count |
           run->arrivals.listed.count | run->world.outbox.freed_rows.count | run->world.railway.unsettled;
}

HOT void settle(Run *run)
{
    if (run->world.outbox.handed)
        dispatcher_pass_on(&run->dispatcher);
    if (UNLIKELY(run->world.holding.lost.count))
        interrupt_resume(&run->world);
    do {
        if (run->world.outbox.reaching.count)
            join_queues(run);
        spread_changes(run);
    } while (run->settles && is_unsettled(run) && settle_further(run));
}

static SELDOM void handle_other(Run *run, EventKind kind, void *subject)
{
    World *world = &run->world;
    switch (kind) {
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
        queue_admit(&run->dispatcher, subject);
        break;
    case EVENT_CLAIM:
        if (world->plan)
            state_advance(&world->state, world->spec->plan_reason);
        queue_claim_due(&run->dispatcher, subject);
        break;
    case EVENT_TIMEOUT:
        queue_timeout_due(&run->dispatcher, subject);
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

HOT void play_tick(Run *run, Tick now, Tick limit)
{
    assert(now >= run->world.now && now < run->end);
    assert(!run->world.outbox.reaching.count || !now);
    World *world = &run->world;
    Dispatcher *dispatcher = &run->dispatcher;
    world_set_time(world, now);
    run->steps = 0;
    Event coming = {0};
    do {
        const Event event = agenda_take(&world->agenda);
        const EventKind kind = event_kind(event.key);
        if (run->is_large) {
            coming = agenda_foresee(&world->agenda);
            fetch_subject(coming);
            fetch_last(run, event);
        }
        if (kind == EVENT_WORK)
            work_progress(world, event.subject, limit);
        else if (LIKELY(kind == EVENT_PLANNED))
            arrivals_planned(&run->arrivals, world, event.subject);
        else
            handle_other(run, kind, event.subject);
    } while (UNLIKELY(agenda_next(&world->agenda) == world->now));
    if (run->is_large)
        fetch_what_it_names(run, coming);
    for (;;) {
        settle(run);
        Job *job = dispatcher_choose(dispatcher);
        if (UNLIKELY(run->self_check))
            rescan_check_choice(run->rescan, job, &dispatcher->choice);
        if (UNLIKELY(world->railway.requests.count) &&
            dispatcher_serve_request(dispatcher, job, run->self_check))
            continue;
        if (job)
            dispatcher_start(dispatcher, job);
        else if (LIKELY(!dispatcher->expiring.count) || !queue_expire(dispatcher))
            break;
    }
    if (run->is_large)
        fetch_class_and_onward(run, coming);
    if (UNLIKELY(dispatcher->touched.count))
        dispatcher_review(dispatcher);
    if (UNLIKELY(world->state.touched_count))
        knock_on_review(world);
}

/* Flattening makes one function of all that an ordinary event passes through. */
static __attribute__((flatten)) void play_before(Run *run, Tick until)
{
    const Tick limit = run->shortcuts ? until : 0;
    for (Tick now; (now = agenda_next(&run->world.agenda)) < until;)
        play_tick(run, now, limit);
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
