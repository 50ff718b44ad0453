/* Several replications made again, for what a record's means cannot show: how the longest queues and the
 * largest stocks run over the measured period, and how the waits are distributed. */
#ifndef ISTRA_REPORT_COURSE_H
#define ISTRA_REPORT_COURSE_H

#include "data/record.h"
#include "optimize/workers.h"

#include <jansson.h>

/* `first` is the first of the stored design's replications. `workers` may be NULL. NULL if they are stopped,
 * or memory is short. */
json_t *course_json(const Design *design, const RecordDesign *stored, Trial first, const Workers *workers);

#endif
