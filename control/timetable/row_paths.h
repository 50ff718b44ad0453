/* The plan by which trains are dispatched (operations/movement/precedence.h). Each row of arrivals.csv is run
 * alone, with all that its train spawns and splits off. A job that comes to a `join` meets a stand-in for the
 * train that another row leaves there. */
#ifndef CONTROL_TIMETABLE_ROW_PATHS_H
#define CONTROL_TIMETABLE_ROW_PATHS_H

#include "control/design.h"
#include "data/base/guard.h"
#include "operations/record/train_path.h"

/* By row, the path of a typical train, with its offspring. The paths hold only pieces, and the guard owns the
 * memory. */
const FamilyPath *row_paths(const Design *design, Guard *guard);

#endif
