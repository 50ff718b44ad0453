/* Where the jobs of an operation differ, it has a wait class for each kind of job that waits. These sparse
 * classes exist only while they have jobs. They are found by their keys, and each queue keeps a list of them.
 */
#ifndef CONTROL_DISPATCH_SPARSE_CLASS_H
#define CONTROL_DISPATCH_SPARSE_CLASS_H

#include "control/dispatch/dispatcher_state.h"

/* The class that the job is about to enter. It may be new, and so empty. */
NOT_INLINED WaitClass *sparse_class_for(Dispatcher *dispatcher, Queue *queue, Job *job);

/* The job has left its class. */
void sparse_class_note_leave(Dispatcher *dispatcher, Job *job);

/* Makes an empty band of the same family, next above this one. */
WaitClass *sparse_band_add(Dispatcher *dispatcher, WaitClass *below);

/* Gives up a class that has neither jobs nor watches. */
NOT_INLINED void sparse_class_drop(Dispatcher *dispatcher, WaitClass *wait_class);

#endif
