/* A weighing makes each task once in every condition of scenarios.csv, with the same random numbers, and
 * gives one outcome for them all. In that outcome a figure is the weighted mean over the conditions, and
 * figure_in_condition names its value in one of them. The verdict is the worst of theirs. So whatever drives
 * the workers can judge a design in all conditions without knowing of them. See workers_weigh_conditions. */
#ifndef OPTIMIZE_PARALLEL_WEIGHING_H
#define OPTIMIZE_PARALLEL_WEIGHING_H

#include "optimize/parallel/workers.h"

typedef struct Weighing Weighing;

/* The design in one condition of its model. NULL if the model cannot take those values. */
Design *weighing_bind(const Design *design, int condition);

/* The tasks must be of one model that has conditions, and `count` must not be 0. */
Weighing *weighing_new(const Task *tasks, size_t count);
void weighing_free(Weighing *weighing);

/* The tasks to make in their place. Each stands for weighing_width of these. */
const Task *weighing_tasks(const Weighing *weighing);
size_t weighing_width(const Weighing *weighing);

/* Give it the outcomes of its tasks in order, but none while it has a whole one. After the last task it
 * begins again. */
void weighing_add(Weighing *weighing, const Outcome *outcome);
bool weighing_is_whole(const Weighing *weighing);

/* The whole outcome, valid until the next is added; or NULL if there is none. */
const Outcome *weighing_take(Weighing *weighing);

#endif
