/* What is due, and when: a binary heap. */
#ifndef OPERATIONS_AGENDA_H
#define OPERATIONS_AGENDA_H

#include "data/clock.h"
#include "data/guard.h"

/* Within a tick, events come in this order. After each kind, its subject. An event is never withdrawn:
 * whoever receives one looks at its subject to see whether it still applies. */
typedef enum {
    EVENT_DAWN,         /* none: tick 0 is always played */
    EVENT_WORK,         /* Job: its operation ends, or frees something */
    EVENT_VACATE,       /* Hold that has outlasted its operation */
    EVENT_OUTAGE_END,   /* Episode */
    EVENT_OUTAGE_BEGIN, /* Episode */
    EVENT_WEAR,         /* Episode */
    EVENT_SHIFT,        /* Shift */
    EVENT_MESSAGE,      /* Message */
    EVENT_REPORT,       /* Channel */
    EVENT_ORDER,        /* Post */
    EVENT_READY,        /* Job */
    EVENT_CLAIM,        /* Job */
    EVENT_TIMEOUT,      /* Job */
    EVENT_ROUND,        /* Inlet */
    EVENT_PLANNED,      /* Series */
    EVENT_ARRIVAL,      /* Visitor */
} EventKind;

enum { EVENT_KIND_BITS = 4 };

typedef struct {
    uint64_t key; /* the time, then the kind */
    void *subject;
} Event;

/* Taking an event leaves a gap at the top, which the next one to be added usually fills in a single pass.
 * Items beyond `count` hold the largest key, so that no pass needs to test for the end of the heap. */
typedef struct {
    Event *events; /* from 1 */
    size_t count, capacity;
    bool gap;
    Tick end; /* what is due at or after it is dropped */
    Guard *guard;
} Agenda;

void agenda_init(Agenda *agenda, Guard *guard);
void agenda_reset(Agenda *agenda, Tick end);
void agenda_enlarge(Agenda *agenda);

static inline Tick event_time(uint64_t key)
{
    return (Tick)(key >> EVENT_KIND_BITS);
}

static inline EventKind event_kind(uint64_t key)
{
    return (EventKind)(key & ((1 << EVENT_KIND_BITS) - 1));
}

HOT void agenda_sink(Agenda *agenda, Event event)
{
    Event *events = agenda->events;
    size_t hole = 1;
    for (;;) {
        const size_t child = 2 * hole + (events[2 * hole + 1].key < events[2 * hole].key);
        if (event.key <= events[child].key)
            break;
        events[hole] = events[child];
        hole = child;
    }
    events[hole] = event;
}

HOT void agenda_add(Agenda *agenda, Tick time, EventKind kind, void *subject)
{
    if (UNLIKELY(time >= agenda->end))
        return;
    const Event event = {(uint64_t)time << EVENT_KIND_BITS | kind, subject};
    if (agenda->gap) {
        agenda->gap = false;
        agenda_sink(agenda, event);
        return;
    }
    if (UNLIKELY(agenda->count == agenda->capacity))
        agenda_enlarge(agenda);
    Event *events = agenda->events;
    size_t hole = ++agenda->count;
    for (; event.key < events[hole / 2].key; hole /= 2)
        events[hole] = events[hole / 2];
    events[hole] = event;
}

/* The time of the first event; far beyond any end if there is none. */
HOT Tick agenda_next(const Agenda *agenda)
{
    const Event *events = agenda->events;
    const uint64_t below = events[2].key < events[3].key ? events[2].key : events[3].key;
    return event_time(agenda->gap ? below : events[1].key);
}

/* After agenda_take: in a large model the next subject is not in the cache, and can be fetched meanwhile. */
HOT void agenda_foresee(const Agenda *agenda)
{
    const char *subject = agenda->events[2 + (agenda->events[3].key < agenda->events[2].key)].subject;
    __builtin_prefetch(subject);
    __builtin_prefetch(subject + 64);
}

HOT Event agenda_take(Agenda *agenda)
{
    if (agenda->gap) {
        const Event last = agenda->events[agenda->count];
        agenda->events[agenda->count--].key = UINT64_MAX;
        agenda_sink(agenda, last);
    }
    agenda->gap = true;
    return agenda->events[1];
}

#endif
