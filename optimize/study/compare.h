/* Two designs on common random numbers, and which of their differences are real. */
#ifndef OPTIMIZE_STUDY_COMPARE_H
#define OPTIMIZE_STUDY_COMPARE_H

#include "optimize/study/study.h"

/* `precision` is as in ExperimentPlan. NULL, with an error, if it cannot be read or the two count time in
 * different units. */
Study *compare_new(StudySubject a, StudySubject b, Workers *workers, const char *precision,
                   Diagnostics *diagnostics);

/* Its messages begin with these words in the place of A and B. They must outlive the study. */
void compare_label(Study *study, const char *a, const char *b);

/* Its two designs and their pairing. */
const Experiment *compare_experiment(const Study *study);

#endif
