/* How jobs join and leave their wait classes. A job joins when it is ready and cannot start at once, and
 * it leaves when it starts or times out. A job has the state JOB_QUEUED exactly while it is in a wait
 * class. */
#ifndef CONTROL_DISPATCH_QUEUE_H
#define CONTROL_DISPATCH_QUEUE_H

#include "control/dispatch/dispatcher_state.h"

/* Takes in a job that has become ready. If the result is true, the job has yet to be tried: the caller must
 * pass it to queue_contend or to dispatcher_try_alone. */
bool queue_admit(Dispatcher *dispatcher, Job *job);

/* Whether the job could join a line, if so many others were to wait at its place before it. */
bool queue_may_line_up(const Dispatcher *dispatcher, const Job *job, int others);

/* The job will be tried in its turn. */
void queue_contend(Dispatcher *dispatcher, Job *job);

/* Puts a job that has just been found unable to start into its wait class. */
void queue_join(Dispatcher *dispatcher, Job *job);

/* Takes the job out of its wait class. Gives the class, or NULL if it is now empty. */
WaitClass *queue_leave(Dispatcher *dispatcher, Job *job);

/* Has all the wait classes of an operation tried again, under their present priority. */
void queue_wake(Dispatcher *dispatcher, int operation);
void queue_wake_class(Dispatcher *dispatcher, WaitClass *wait_class);

/* Moves a queued job into the wait class that fits it now, as when it has got the track on which it appeared.
 */
void queue_reclassify(Dispatcher *dispatcher, Job *job);

/* Puts a job that has just left its class into the one that now fits it. Its timers run on. */
void queue_return(Dispatcher *dispatcher, Job *job);

/* The class has no jobs left. */
void queue_close_class(Dispatcher *dispatcher, WaitClass *wait_class);

/* Handles EVENT_CLAIM. The job may have left its queue since the event was planned. */
void queue_claim_due(Dispatcher *dispatcher, Job *job);

#endif
