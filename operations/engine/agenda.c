#include "operations/engine/agenda.h"

#include <string.h>

enum { FIRST_WIDTH = 2 };

/* Empties the slots from `first` on, and plays the whole tournament again. */
static void open_slots(Agenda *agenda, size_t first)
{
    uint64_t *keys = agenda->keys;
    for (size_t slot = first; slot < agenda->width; slot++) {
        keys[agenda->width + slot] = UINT64_MAX;
        agenda->slots[slot].next_spare = slot + 1;
    }
    agenda->spare = first;
    for (size_t node = agenda->width - 1; node; node--)
        keys[node] = keys[2 * node] < keys[2 * node + 1] ? keys[2 * node] : keys[2 * node + 1];
}

static void reserve(Agenda *agenda, size_t capacity)
{
    uint64_t *keys = GUARD_NEW(agenda->guard, uint64_t, 2 * capacity);
    EventSlot *slots = GUARD_NEW(agenda->guard, EventSlot, capacity);
    if (agenda->width) {
        memcpy(keys, agenda->keys, 2 * agenda->width * sizeof *keys);
        memcpy(slots, agenda->slots, agenda->width * sizeof *slots);
    }
    guard_release(agenda->keys);
    guard_release(agenda->slots);
    agenda->keys = keys;
    agenda->slots = slots;
    agenda->capacity = capacity;
}

NOT_INLINED void agenda_widen(Agenda *agenda)
{
    const size_t width = agenda->width;
    if (width == agenda->capacity)
        reserve(agenda, 2 * width);
    memcpy(&agenda->keys[2 * width], &agenda->keys[width], width * sizeof *agenda->keys);
    agenda->width = 2 * width;
    open_slots(agenda, width);
}

void agenda_init(Agenda *agenda, Guard *guard)
{
    *agenda = (Agenda){.guard = guard};
    reserve(agenda, FIRST_WIDTH);
    agenda_reset(agenda, 0);
}

/* The tree begins narrow again, so the order of equal events does not depend on earlier replications. */
void agenda_reset(Agenda *agenda, Tick end)
{
    agenda->width = FIRST_WIDTH;
    open_slots(agenda, 0);
    agenda->next = (Tick)(UINT64_MAX >> EVENT_TIME_SHIFT);
    agenda->end = end;
}
