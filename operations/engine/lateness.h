/* Lateness and timeouts have causes. In a model with a `due` or a `timeout`, each job keeps its setbacks: the
 * time that it has lost on its journey, by cause. When it is late, those share the lateness in proportion,
 * each up to the time that it cost. The rest is due to the durations. So the lateness of the causes adds up
 * to that of the operations, and so does the cost of timeouts. */
#ifndef OPERATIONS_ENGINE_LATENESS_H
#define OPERATIONS_ENGINE_LATENESS_H

#include "operations/engine/world.h"

/* Gives the setback of that cause in a list, and adds it if there is none. */
Setback *setback_in(World *world, Setback **link, Cause *cause);

/* The job has lost time to a cause. While it waits in a group, its setbacks are not whole (wait_group.h). */
void setback_add(World *world, Job *job, Cause *cause, double ticks);

/* A job of a timetable appears after its planned time. */
void setback_add_late_entry(World *world, Job *job);

/* The job is only `behind` ticks behind its timetable, so it has made up whatever it lost beyond that. */
void setbacks_recover(World *world, Job *job, double behind);

/* Gives `to` the setbacks of `from`, in the place of its own. */
void setbacks_copy(World *world, Job *to, const Job *from);

void setbacks_clear(World *world, Job *job);

/* Books the lateness of a job at an operation with `due`, as it is now. */
void lateness_book(World *world, const Job *job);

/* Books the timeout of a job, whose causes are those of its last wait. */
void lateness_book_timeout(World *world, const Job *job);

#endif
