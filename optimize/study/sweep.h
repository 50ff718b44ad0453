/* A sweep runs a model at every combination of some parameters' values, on the same random numbers. All
 * points are checked before any is run, so a value that the model cannot take is reported at once. They are
 * then run in blocks. Only one block is in memory at a time, and the figures of the finished points go into a
 * record. */
#ifndef OPTIMIZE_STUDY_SWEEP_H
#define OPTIMIZE_STUDY_SWEEP_H

#include "optimize/study/study.h"

/* Every figure of every point is stored, so the points times the elements and operations are limited too. */
enum { SWEEP_MOST_POINTS = 10000, SWEEP_MOST_ROWS = 2000000 };
int sweep_most_points(const Design *design);

/* `vary` is a NULL-terminated list of `NAME=FROM:TO:STEP`, `NAME=FROM:TO` or `NAME=A;B;C`. NULL, with errors,
 * if one cannot be read or gives a design that cannot be bound. */
Study *sweep_new(StudySubject subject, Workers *workers, const char *const *vary, const char *precision,
                 Diagnostics *diagnostics);

#endif
