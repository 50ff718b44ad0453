/* Step 2 of the tick: the model settles. Each change of the state is told to those who follow it, and then
 * the railway, the images, the controls and the `when` rows react. No job starts meanwhile. */
#ifndef CONTROL_SETTLE_H
#define CONTROL_SETTLE_H

#include "control/run_state.h"

/* Tells all the changes that the state has listed. */
void settle_spread_changes(Run *run);

/* Whether anything besides the dispatcher has to react. */
HOT bool settle_is_due(const Run *run)
{
    return run->information.woken_count | run->classifier.listed.count | run->world.outbox.endings.count |
           run->arrivals.listed.count | run->world.outbox.freed_rows.count | run->world.railway.unsettled;
}

/* Lets the railway react, then the images level by level, then the controls, and then the `when` rows. Says
 * whether the model must settle again. */
bool settle_further(Run *run);

#endif
