/* The dispatcher decides which waiting job starts next, and whom the others blame. A ready job is tried
 * once by itself. If it cannot start, it joins a wait class, and the class is parked: it watches the slots
 * of the state that stopped it. It is tried again only when one of those slots allows, in its turn among
 * the other classes there. Its blame is worked out when it is parked, and again at the end of a tick in
 * which a slot that the blame depends on has crossed its threshold. While any job claims, the wait classes
 * that a claim could touch are scanned in order instead (claim.h). The result must be the same as if every
 * ready job were tried in order after every change. rescan.h checks that in the tests. */
#ifndef CONTROL_DISPATCH_DISPATCHER_H
#define CONTROL_DISPATCH_DISPATCHER_H

#include "control/dispatch/dispatcher_state.h"

void dispatcher_init(Dispatcher *dispatcher, World *world, const Interests *interests);

/* Without `shortcuts` no job inherits a member, so every start is chosen in the order of the rules. */
void dispatcher_reset(Dispatcher *dispatcher, bool shortcuts);

/* These two report that the state behind a change id has changed. The second is needed only if the change
 * id is followed. The caller informs its subscribers. */
void dispatcher_notice(Dispatcher *dispatcher, int change_id);
void dispatcher_notice_fully(Dispatcher *dispatcher, int change_id);

/* Starts a waiting job with the hold in `world->outbox.handed`, or else frees that hold. */
void dispatcher_pass_on(Dispatcher *dispatcher, World *world);

/* Starts a ready job, or else has it wait. No other job may be contending, and no circle be open. */
void dispatcher_try_alone(Dispatcher *dispatcher, World *world, Job *job);

/* Gives the first job that can start, or NULL. `dispatcher->choice` says how it will start. The caller
 * must pass the job to dispatcher_start before anything else changes. */
Job *dispatcher_choose(Dispatcher *dispatcher);
void dispatcher_start(Dispatcher *dispatcher, Job *job);

/* Gives the requests of running trains their turn. `job` is what dispatcher_choose has just given, or NULL.
 * If the result is true, something has changed, and the job must not start but waits to be chosen again. */
NOT_INLINED bool dispatcher_serve_request(Dispatcher *dispatcher, Job *job, bool self_check);

/* Brings the blame up to date when a tick is over. */
void dispatcher_review(Dispatcher *dispatcher);

/* Charges all delay of ready jobs up to now. */
void dispatcher_charge(Dispatcher *dispatcher);

#endif
