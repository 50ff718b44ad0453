/* An encounter is where one train of a schedule follows another over the same elements. Its margin is the
 * least time between the first train's freeing of an element and the second's need of it. A negative margin
 * is a conflict, and any other is a buffer. Two trains have one encounter for as long as they stay close. If
 * they pass through each other, as on a single line, the margin reaches to where the later one can wait. */
#ifndef CONTROL_TIMETABLE_ENCOUNTER_H
#define CONTROL_TIMETABLE_ENCOUNTER_H

#include "control/timetable/schedule.h"

typedef struct {
    int first, second; /* trains */
    int element;       /* where the margin is least; of several, the one that is needed first */
    Tick time;         /* when the second train needs it */
    Tick margin;
    Tick begins; /* when the first train needs it */
    Tick swap;   /* how much later the first train would have to be, to follow the second there */
    Tick ends;   /* when both have left it */
} Encounter;

typedef struct {
    int count;
    Encounter *items;
} Encounters;

/* Those in the window on the elements that `area` marks. The conflicts come in order of time, and the buffers
 * with the smallest first. Trains that are in conflict have no buffer. */
void encounters_find(const Schedule *schedule, const bool *area, Encounters *conflicts, Encounters *buffers);

#endif
