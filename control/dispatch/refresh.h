/* Keeps the wait classes of an operation true when the state changes, without judging each waiting job. */
#ifndef CONTROL_DISPATCH_REFRESH_H
#define CONTROL_DISPATCH_REFRESH_H

#include "control/dispatch/dispatcher_state.h"

/* Something that the operation's formulas read has changed. Its wait classes are tried again, unless the
 * formulas still give every job what they gave before. */
void refresh_formulas(Dispatcher *dispatcher, int operation);

/* Tells the crowds that follow this change id, and says whether there are any. */
bool refresh_crowds(Dispatcher *dispatcher, int change_id);

/* The job is about to be the first of a new family, whose band that is. */
void refresh_follow_supplies(Dispatcher *dispatcher, const WaitClass *band, const Job *job);

/* A job has joined the band. It is cut if its jobs are alike no longer. */
void refresh_band(Dispatcher *dispatcher, WaitClass *band);

/* Sorts the jobs of a queue as a crowd, or as a wider one, if that helps. */
void refresh_sorting(Dispatcher *dispatcher, int operation);

/* Whether its classes have been tried in vain so often that refresh_sorting is due. */
static inline bool refresh_is_due(const Queue *queue)
{
    return queue->class_count > CROWD_CLASSES && queue->tries > CROWD_TRIES * (int64_t)queue->class_count;
}

#endif
