/* The two places where the dispatcher keeps a wait class. An offered class is among the contenders, and
 * its head will be tried in its turn. A parked class has a watch on each slot of the state that stops it.
 *
 * A gate is a watch on a slot that must rise before the head can start. Only the first class that a slot
 * satisfies is offered. When that class has been tried, the slot is polled again for the next. */
#ifndef CONTROL_DISPATCH_PARKING_H
#define CONTROL_DISPATCH_PARKING_H

#include "control/dispatch/dispatcher_state.h"

void contenders_add(Dispatcher *dispatcher, Job *job, WaitClass *wait_class);

/* Takes the first contender from the heap, which must not be empty. If it has been withdrawn, the result
 * has neither a job nor a wait class. */
Contender contenders_take(Dispatcher *dispatcher);

/* Moves the front contender to the heap. */
void contenders_rank(Dispatcher *dispatcher);

HOT void contend(Dispatcher *dispatcher, Job *job, WaitClass *wait_class)
{
    if (UNLIKELY(dispatcher_has_contenders(dispatcher))) {
        contenders_add(dispatcher, job, wait_class);
        return;
    }
    dispatcher->front_job = job;
    dispatcher->front_class = wait_class;
}

HOT void class_offer(Dispatcher *dispatcher, WaitClass *wait_class)
{
    if (!wait_class->offered)
        contend(dispatcher, NULL, wait_class);
    wait_class->offered = true;
}

/* Withdraws a wait class whose rank is about to change, or which is empty. If it has an entry in the heap,
 * that entry is recognised as stale when it comes up. */
HOT void class_withdraw(Dispatcher *dispatcher, WaitClass *wait_class)
{
    if (UNLIKELY(wait_class->offered) && dispatcher->front_class == wait_class)
        dispatcher->front_class = NULL;
    wait_class->offered = false;
}

/* Offers the first wait class whose gate at this slot is satisfied by the present value. */
HOT void gate_poll(Dispatcher *dispatcher, int slot)
{
    const Watch *watch =
        watch_first(dispatcher->watches[slot][TEST_GATE], dispatcher->world->state.values[slot]);
    if (watch)
        class_offer(dispatcher, watch->wait_class);
}

/* Finds out why the head of the wait class cannot start, and sets watches on those reasons. */
void class_park(Dispatcher *dispatcher, WaitClass *wait_class);

/* Judges the head only once, where it will probably fail. It says whether the head can start, as
 * `dispatcher->choice` then describes. If not, it parks the class. */
NOT_INLINED bool class_try_doubtfully(Dispatcher *dispatcher, WaitClass *wait_class);

/* Parks a class behind all the claims of its circle. It has no gate, since no change alone lets it start. */
void class_rest(Dispatcher *dispatcher, WaitClass *wait_class);

/* Lets a class that dozes (scan.h) hear of a change id. Its watch is among those of TEST_CHANGE at the free
 * slot. */
void class_doze_on(Dispatcher *dispatcher, WaitClass *wait_class, int change_id);

/* Removes the watches of a wait class. The classes behind it at its gates get their turn when the
 * dispatcher next chooses. */
void class_unpark(Dispatcher *dispatcher, WaitClass *wait_class);

/* Puts a wait class whose rank has changed in its new place at its gates. The caller must call
 * class_poll once the state has settled. */
void class_move_up(WaitClass *wait_class);

HOT void class_poll(Dispatcher *dispatcher, const WaitClass *wait_class)
{
    for (const Watch *watch = wait_class->watches; watch; watch = watch->next)
        if (watch->kind == TEST_GATE)
            gate_poll(dispatcher, watch->slot);
}

#endif
