/* The names of figures. A Figure is only a number, and its model gives it words, such as `hump.wait_mean`.
 * This module goes both ways: from a figure to its words, and from a text that a user typed to the figure. */
#ifndef CONTROL_FIGURE_NAME_H
#define CONTROL_FIGURE_NAME_H

#include "control/figures/figure.h"
#include "control/model.h"

_Static_assert(MODEL_SIZE_LIMIT < 1 << FIGURE_INDEX_BITS, "every name must fit in its bits of a Figure");
_Static_assert(SCENARIO_LIMIT < 1 << (64 - FIGURE_CONDITION_SHIFT), "every condition must fit in a Figure");

/* The first four columns of `run --format csv`; "" where there is none. They last as long as the model. */
typedef struct {
    const char *scope, *name, *detail, *metric;
} FigureWords;

FigureWords figure_words(const Model *model, Figure figure);

/* Reads `metric`, `name.metric`, `scope.name.metric` or `scope.name.detail.metric`. False, with an error that
 * suggests what was meant, if the model has no such figure or the text fits two. */
bool figure_parse(const Model *model, const char *text, Figure *figure, Diagnostics *diagnostics);

#endif
