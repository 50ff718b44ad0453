/* Lines as the dispatcher keeps them: offered among the contenders, or parked on what they wait for. */
#ifndef CONTROL_PARKING_H
#define CONTROL_PARKING_H

#include "control/dispatcher.h"

void contender_add(Dispatcher *dispatcher, Rank rank, Job *job, Line *line);
Contender contender_take(Dispatcher *dispatcher);

static inline void line_offer(Dispatcher *dispatcher, Line *line)
{
    if (!line->offered)
        contender_add(dispatcher, line->rank, NULL, line);
    line->offered = true;
}

/* Offers the first line at the slot that its value satisfies. */
HOT void gate_poll(Dispatcher *dispatcher, int slot)
{
    const Watch *watch = watch_first(dispatcher->listeners[slot >> 1].watches[slot & 1][TEST_GATE],
                                     dispatcher->world->state.values[slot]);
    if (watch)
        line_offer(dispatcher, watch->line);
}

/* Its head cannot start: finds out why, and watches that. */
void line_park(Dispatcher *dispatcher, Line *line);

/* `poll` says whether the lines behind it at its gates may need their turn for it. */
void line_unpark(Dispatcher *dispatcher, Line *line, bool poll);

/* A parked line's head has changed. */
void line_move_up(Dispatcher *dispatcher, Line *line, bool poll);

#endif
