#include "control/settle.h"

#include "control/dispatch/queue.h"
#include "control/dispatch/refresh.h"
#include "operations/movement/appearance.h"
#include "operations/movement/railway.h"

static NOT_INLINED __attribute__((flatten)) void notify_watchers(Run *run, int change_id)
{
    dispatcher_notice_fully(&run->dispatcher, change_id);
    railway_notice(&run->world, change_id);
}

static NOT_INLINED __attribute__((flatten)) void notify_subscribers(Run *run, int change_id)
{
    const Subscribers subscribers = run->dispatcher.interests->subscribers[change_id];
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
            circle_spoil(&run->dispatcher, &run->dispatcher.circles[subscriber->index]);
            break;
        }
    }
}

void settle_spread_changes(Run *run)
{
    State *state = &run->world.state;
    while (state->changed_count) {
        const int change_id = state->changed[--state->changed_count];
        const uint8_t flags = state->flags[change_id] &= (uint8_t)~CHANGE_LISTED;
        if (flags & CHANGE_GATED)
            dispatcher_notice(&run->dispatcher, change_id);
        if (flags & CHANGE_WATCHED)
            notify_watchers(run, change_id);
        if (flags & CHANGE_SUBSCRIBED)
            notify_subscribers(run, change_id);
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
    settle_spread_changes(run);
}

NOT_INLINED bool settle_further(Run *run)
{
    World *world = &run->world;
    if (world->railway.unsettled)
        settle_railway(run);
    for (int next = 0; next >= 0 && run->information.woken_count;) {
        next = information_settle(&run->information, world, next);
        settle_spread_changes(run);
    }
    const bool ordered = (run->classifier.listed.count || world->outbox.endings.count) &&
                         situation_classify(&run->classifier, world);
    if (ordered)
        settle_spread_changes(run);
    const bool arrived = (run->arrivals.listed.count || world->outbox.freed_rows.count) &&
                         arrivals_look(&run->arrivals, world);
    return ordered || arrived || run->information.woken_count;
}
