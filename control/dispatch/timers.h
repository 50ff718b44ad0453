/* What happens to a waiting job when a time has come: it gives up, begins to claim, or is held by the plan no
 * longer. The job may have left its queue since the event was planned. */
#ifndef CONTROL_DISPATCH_TIMERS_H
#define CONTROL_DISPATCH_TIMERS_H

#include "control/dispatch/dispatcher_state.h"

/* Puts the timeout and the claim on the agenda. Only a job that could not start at once needs that. */
void timers_start(Dispatcher *dispatcher, Job *job);

/* These handle EVENT_CLAIM under a plan, and EVENT_TIMEOUT. */
void timers_hold_due(Dispatcher *dispatcher, Job *job);
void timers_timeout_due(Dispatcher *dispatcher, Job *job);

/* Makes the jobs whose timeout has come leave their queues, and says whether there were any. */
bool timers_expire(Dispatcher *dispatcher);

#endif
