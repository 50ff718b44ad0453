/* The agenda lists the events that are due, by time. It is a tournament: each event lies in a slot at the
 * foot of a full binary tree, and each node holds the least key below it. A change walks one path of a fixed
 * length, so the processor has no branch to guess. No event is ever added for a time that has passed. */
#ifndef OPERATIONS_ENGINE_AGENDA_H
#define OPERATIONS_ENGINE_AGENDA_H

#include "data/base/guard.h"
#include "data/formula/clock.h"

#include <assert.h>

/* Within a tick, events come in this order. The comment after each kind names its subject. An event is
 * never withdrawn, so whoever receives one must look at its subject to see whether it still applies. */
typedef enum {
    EVENT_ALARM,        /* the flags of a change id, which then advances; or none, to play tick 0 */
    EVENT_WORK,         /* Job: its operation ends, or frees something */
    EVENT_VACATE,       /* Hold that has outlasted its operation */
    EVENT_OUTAGE_END,   /* OutageSource */
    EVENT_OUTAGE_BEGIN, /* OutageSource */
    EVENT_WEAR,         /* OutageSource */
    EVENT_SHIFT,        /* WorkingHours */
    EVENT_MESSAGE,      /* Message */
    EVENT_REPORT,       /* Channel */
    EVENT_ORDER,        /* OrderQueue */
    EVENT_READY,        /* Job */
    EVENT_CLAIM,        /* Job: its claim begins, or its planned hold ends */
    EVENT_TIMEOUT,      /* Job */
    EVENT_ROUND,        /* ArrivalSource */
    EVENT_PLANNED,      /* ArrivalRound */
    EVENT_ARRIVAL,      /* PendingArrival */
    EVENT_KIND_COUNT,
} EventKind;

/* A key holds the time, then the kind, and then the lowest bits of the slot. */
enum { EVENT_KIND_BITS = 4, EVENT_SLOT_BITS = 10, EVENT_TIME_SHIFT = EVENT_KIND_BITS + EVENT_SLOT_BITS };
enum { EVENT_SLOTS_IN_KEY = 1 << EVENT_SLOT_BITS };
_Static_assert(EVENT_KIND_COUNT <= 1 << EVENT_KIND_BITS, "a new kind of event needs more EVENT_KIND_BITS");
_Static_assert((uint64_t)TICK_LIMIT < UINT64_MAX >> EVENT_TIME_SHIFT,
               "the key of an event must hold any time");

typedef struct {
    EventKind kind;
    void *subject;
} Event;

typedef union {
    void *subject;
    size_t next_spare;
} EventSlot;

typedef struct {
    uint64_t
        *keys; /* The root is 1, and the children of n are 2n and 2n + 1. An empty slot has UINT64_MAX. */
    EventSlot *slots;
    size_t width;    /* the slots in the tree, a power of two; slot s is the node width + s */
    size_t capacity; /* the width that the memory allows */
    size_t spare;    /* the first empty slot, or `width` if there is none */
    Tick next;       /* the time of the first event; far beyond any end if there is none */
    Tick end;        /* what is due at or after it is dropped */
    Guard *guard;
} Agenda;

void agenda_init(Agenda *agenda, Guard *guard);
void agenda_reset(Agenda *agenda, Tick end);
void agenda_widen(Agenda *agenda);

HOT void agenda_add(Agenda *agenda, Tick time, EventKind kind, void *subject)
{
    assert(time >= 0 && kind < EVENT_KIND_COUNT);
    if (UNLIKELY(time >= agenda->end))
        return;
    agenda->next = time < agenda->next ? time : agenda->next;
    if (UNLIKELY(agenda->spare == agenda->width))
        agenda_widen(agenda);
    const size_t slot = agenda->spare;
    agenda->spare = agenda->slots[slot].next_spare;
    agenda->slots[slot].subject = subject;
    const uint64_t key =
        (uint64_t)time << EVENT_TIME_SHIFT | kind << EVENT_SLOT_BITS | slot % EVENT_SLOTS_IN_KEY;
    uint64_t *keys = agenda->keys;
    size_t node = agenda->width + slot;
    keys[node] = key;
    node /= 2;
    do
        keys[node] = key < keys[node] ? key : keys[node];
    while (node /= 2);
}

HOT Tick agenda_next(const Agenda *agenda)
{
    return agenda->next;
}

/* The slot of the first event. In a wide tree, the key does not hold all of it. */
HOT size_t agenda_first_slot(const Agenda *agenda)
{
    const uint64_t *keys = agenda->keys;
    if (LIKELY(agenda->width <= EVENT_SLOTS_IN_KEY))
        return keys[1] % EVENT_SLOTS_IN_KEY;
    size_t node = 1;
    while (node * EVENT_SLOTS_IN_KEY < agenda->width)
        node = 2 * node + (keys[2 * node] != keys[1]);
    return node * EVENT_SLOTS_IN_KEY + keys[1] % EVENT_SLOTS_IN_KEY - agenda->width;
}

HOT Event agenda_event_in(const Agenda *agenda, size_t slot)
{
    return (Event){(EventKind)(agenda->keys[1] >> EVENT_SLOT_BITS & ((1 << EVENT_KIND_BITS) - 1)),
                   agenda->slots[slot].subject};
}

HOT Event agenda_take(Agenda *agenda)
{
    uint64_t *keys = agenda->keys;
    assert(keys[1] != UINT64_MAX);
    const size_t slot = agenda_first_slot(agenda);
    const Event event = agenda_event_in(agenda, slot);
    agenda->slots[slot].next_spare = agenda->spare;
    agenda->spare = slot;
    size_t node = agenda->width + slot;
    uint64_t least = keys[node] = UINT64_MAX;
    do {
        least = keys[node ^ 1] < least ? keys[node ^ 1] : least;
        keys[node /= 2] = least;
    } while (node > 1);
    agenda->next = (Tick)(least >> EVENT_TIME_SHIFT);
    return event;
}

/* The event that comes next, unless an earlier one is added. If there is none, the result has no subject. */
HOT Event agenda_foresee(const Agenda *agenda)
{
    return agenda->keys[1] == UINT64_MAX ? (Event){0} : agenda_event_in(agenda, agenda_first_slot(agenda));
}

#endif
