#include "operations/agenda.h"

/* Room for the children of every item, and item 0, which stops every rise. */
static size_t slots_for(size_t capacity)
{
    return 2 * capacity + 2;
}

static void fill(Agenda *agenda, size_t from, size_t to)
{
    for (size_t i = from; i < to; i++)
        agenda->events[i] = (Event){UINT64_MAX, agenda};
}

void agenda_init(Agenda *agenda, Guard *guard)
{
    *agenda = (Agenda){.capacity = 16, .guard = guard};
    agenda->events = GUARD_NEW(guard, Event, slots_for(agenda->capacity));
    fill(agenda, 1, slots_for(agenda->capacity));
}

void agenda_reset(Agenda *agenda, Tick end)
{
    fill(agenda, 1, agenda->count + 1);
    agenda->count = 0;
    agenda->gap = false;
    agenda->end = end;
}

SELDOM void agenda_enlarge(Agenda *agenda)
{
    const size_t capacity = agenda->capacity + agenda->capacity / 2;
    agenda->events = guard_resize(agenda->guard, agenda->events, slots_for(capacity) * sizeof(Event));
    fill(agenda, slots_for(agenda->capacity), slots_for(capacity));
    agenda->capacity = capacity;
}
