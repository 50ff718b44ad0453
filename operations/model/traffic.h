/* The shape of a design's traffic in time, as far as its tables show it without a run. Traffic either repeats
 * without end, or is a timetable that ends. The first kind needs a warm-up. The second has its costs counted
 * for the days that it covers. Random times are taken at their means, so every replication gets one answer.
 */
#ifndef OPERATIONS_MODEL_TRAFFIC_H
#define OPERATIONS_MODEL_TRAFFIC_H

#include "operations/model/spec.h"

/* Whether anything goes by the time of day. */
bool traffic_has_daily_rhythm(const ModelSpec *spec);

/* Whether a warm-up could help and would lose nothing: jobs may keep coming, and the tables fix no single
 * event that the warm-up would swallow. `horizon` is in time_unit. */
bool traffic_repeats(const ModelSpec *spec, double horizon);

/* The part of a timetable that is planned in the measured period. */
typedef struct {
    Tick first;  /* when its first job is planned */
    double days; /* a whole number; 0 if the traffic is no timetable that ends within the period */
} TimetableSpan;

/* A timetable that runs on for less than this into another day still covers only the day before: the last
 * trains of a day often run after midnight. */
#define TRAFFIC_OVERHANG_DAYS (4.0 / 24)

/* Rows with `when` are not looked at. */
TimetableSpan traffic_timetable_span(const ModelSpec *spec, Tick begin, Tick end);

/* With a daily rhythm, a horizon of fewer days than this is a study of those very days. */
enum { TRAFFIC_LEAST_STEADY_DAYS = 3 };

#endif
