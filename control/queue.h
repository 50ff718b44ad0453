/* How jobs join and leave their lines: by becoming ready, by starting and by timing out. */
#ifndef CONTROL_QUEUE_H
#define CONTROL_QUEUE_H

#include "control/dispatcher.h"

/* Whether the line is left to the survey of claims for now; if so, that must be made again. */
HOT bool is_surveyed(Dispatcher *dispatcher, int operation)
{
    if (LIKELY(!dispatcher->claims.claimers) || !dispatcher->queues[operation].likeness->contested)
        return false;
    return dispatcher->claims.stale = true;
}

/* The job has just been found unable to start. */
void queue_join(Dispatcher *dispatcher, Job *job);

/* Gives the job's line if that is still there. */
Line *queue_leave(Dispatcher *dispatcher, Job *job);

#endif
