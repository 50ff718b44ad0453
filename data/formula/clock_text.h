/* A time of a run as people read it: `6:20:15`, `day 2 6:20:15`, or in a model with dates `2026-11-01
 * 06:20:15`. */
#ifndef DATA_FORMULA_CLOCK_TEXT_H
#define DATA_FORMULA_CLOCK_TEXT_H

#include "data/formula/clock.h"

/* Start from {0}, and keep it for one clock. The words for the day are then made only when the day changes.
 */
typedef struct {
    char text[48];
    int64_t day;
    int day_length; /* of the words for the day, at the start of `text` */
} ClockText;

/* Gives `into->text`. A negative time counts as 0. */
const char *clock_text(const Clock *clock, Tick time, ClockText *into);

#endif
