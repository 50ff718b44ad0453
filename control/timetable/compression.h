/* The occupancy of an area, by the compression of UIC leaflet 406. The trains that enter the area in the
 * window keep their running times and their order on each element, and are pushed together until their
 * blocking times touch. The occupancy is the time after which the same trains could begin again.
 *
 * On a line this is the time from the first train to its own repetition behind the last, as the leaflet has
 * it. Where some trains share nothing with others, it is that of the busiest part. Both are the largest cycle
 * mean of the graph of headways. */
#ifndef CONTROL_TIMETABLE_COMPRESSION_H
#define CONTROL_TIMETABLE_COMPRESSION_H

#include "control/timetable/schedule.h"

typedef struct {
    int trains;
    double ticks;
} Compression;

/* `area` lists elements. Trains that conflict so that neither is always first go in their order of entry. */
Compression schedule_compress(const Schedule *schedule, Indices area);

#endif
