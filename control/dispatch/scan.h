/* Keeps the scan of a circle (claim.h) short. Most of a long queue stands behind the claims, can start
 * nothing and would claim nothing more. Such a class rests: it is parked under its blame, and no scan looks
 * at it. That holds while it is behind the last claim that adds something, and while the claims leave the
 * same things open.
 *
 * On a large layout, most waiting trains have nothing to do with one another. So a class that cannot rest
 * dozes: it keeps its blame, and watches all that its scan has read. A scan takes in the dozers that read
 * what has changed, then those that read anything that these have read, and so on. No other claim can touch
 * them.
 *
 * The other classes of a scanned circle are awake. */
#ifndef CONTROL_DISPATCH_SCAN_H
#define CONTROL_DISPATCH_SCAN_H

#include "control/dispatch/dispatcher_state.h"

/* Gives the first job of the circle that can start, and leaves in `list` the claims that are ahead of that
 * job. If no job can start, it gives NULL, and the blame of all its jobs is up to date. */
Job *scan_circle(Dispatcher *dispatcher, Claims *claims);

/* The next scan will look at this class of a scanned circle. */
void scan_rouse(Dispatcher *dispatcher, WaitClass *wait_class);

/* The class has no jobs left, or its circle is scanned no longer. */
void scan_forget(Claims *claims, WaitClass *wait_class);

#endif
