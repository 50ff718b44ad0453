/* Lines as the dispatcher keeps them: offered among the contenders, or parked on what they wait for. */
#ifndef CONTROL_PARKING_H
#define CONTROL_PARKING_H

#include "control/dispatcher.h"

void contenders_add(Dispatcher *dispatcher, Job *job, Line *line);

/* The first, or one with neither job nor line if it has been withdrawn. There must be one in the heap. */
Contender contenders_take(Dispatcher *dispatcher);

/* Moves the front contender to the heap. */
void contenders_rank(Dispatcher *dispatcher);

HOT void contend(Dispatcher *dispatcher, Job *job, Line *line)
{
    if (UNLIKELY(dispatcher->front_job || dispatcher->front_line || dispatcher->contenders.count)) {
        contenders_add(dispatcher, job, line);
        return;
    }
    dispatcher->front_job = job;
    dispatcher->front_line = line;
}

HOT void line_offer(Dispatcher *dispatcher, Line *line)
{
    if (!line->offered)
        contend(dispatcher, NULL, line);
    line->offered = true;
}

/* Its rank is about to change, or it is empty. An entry in the heap is seen to be stale when it comes up. */
HOT void line_withdraw(Dispatcher *dispatcher, Line *line)
{
    if (UNLIKELY(line->offered) && dispatcher->front_line == line)
        dispatcher->front_line = NULL;
    line->offered = false;
}

/* Offers the first line at the slot that its value satisfies. */
HOT void gate_poll(Dispatcher *dispatcher, int slot)
{
    const Watch *watch =
        watch_first(dispatcher->watches[slot][TEST_GATE], dispatcher->world->state.values[slot]);
    if (watch)
        line_offer(dispatcher, watch->line);
}

/* Its head cannot start: finds out why, and watches that. */
void line_park(Dispatcher *dispatcher, Line *line);

/* The lines behind it at its gates get their turn when the dispatcher next chooses. */
void line_unpark(Dispatcher *dispatcher, Line *line);

/* A parked line's rank has changed. Once the state is as it will be, call line_poll. */
void line_move_up(Line *line);

HOT void line_poll(Dispatcher *dispatcher, const Line *line)
{
    for (const Watch *watch = line->watches; watch; watch = watch->next)
        if (watch->kind == TEST_GATE)
            gate_poll(dispatcher, watch->slot);
}

#endif
