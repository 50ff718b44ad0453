/* Results on standard output. */
#ifndef ISTRA_CLI_PRINT_H
#define ISTRA_CLI_PRINT_H

#include "istra/include/istra.h"

#include <glib.h>
#include <jansson.h>

/* A table whose columns line up on a terminal in any script. A column with no cell filled is left out. */
typedef struct Grid Grid;

/* `headings` is separated by `|`. A column whose heading starts with `>` is set to the right, with its `±`
 * signs under one another. */
Grid *grid_new(const char *headings);

/* Cells fill the rows from left to right. */
void grid_text(Grid *grid, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* With its interval and unit, and a `*` if it is drifting. Empty if the mean is NaN. */
void grid_figure(Grid *grid, IstraFigure figure);

/* Prints a blank line and the table, unless it has no rows, and frees it. */
void grid_print(Grid *grid);

/* Prints a paragraph, folded to the width of a screen. Lines after the first are indented by `hang`. */
void print_paragraph(int hang, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* The screen of `run` for one design. */
void print_design(const IstraResult *result, int design);

/* What would help most. It prints nothing if the result has no remedies. */
void print_remedies(const IstraResult *result);

/* Adds the result's remedies, if it has any, to `answer`, and returns that. */
json_t *json_with_remedies(json_t *answer, const IstraResult *result);

/* The routes between two places, as a table and as JSON. */
void print_routes(const IstraRoutes *routes, const char *from, const char *to, const char *time_unit);
json_t *json_of_routes(const IstraRoutes *routes, const char *time_unit);

/* See istra_result_csv. */
void print_csv(const IstraResult *result, int design);

/* A whole number as an integer, and null for one that is not finite. */
json_t *json_of_number(double value);

/* What `run --format json` prints: model, seed, warmup, horizon, replications, parameters and figures. The
 * figures are only a placeholder, which print_json_of_result fills in. */
json_t *json_of_design(const IstraResult *result, int design);

/* A placeholder for the whole of that, for an answer with very many designs. */
json_t *json_of_design_later(int design);

/* These print it with ten significant digits, and release it. The second also fills in the placeholders. */
void print_json(json_t *json);
void print_json_of_result(json_t *json, const IstraResult *result);

#endif
