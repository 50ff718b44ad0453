/* Small models for the studies, and the JSON that the program gives for them. */
#ifndef TESTS_SUPPORT_ANSWER_H
#define TESTS_SUPPORT_ANSWER_H

#include "tests/support/folder.h"

#include <glib.h>
#include <jansson.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_t, json_decref)

/* Writes the model `name` from one text, in which a line such as `[operations]` begins each table. Tables
 * that the model has already are replaced, and the others kept. */
void answer_model(Folder *folder, const char *name, const char *tables);

/* The model "crews": Poisson arrivals every 10 min over `traffic`, and exponential work of 25 min for one of
 * `crews`. A crew costs 400 a day and waiting 100 an hour. By Erlang's formula the mean queue with 3, 4, 5
 * and 6 crews is 3.511, 0.533, 0.130 and 0.034, so the objective is 9627, 2879, 2313 and 2481. */
void answer_crews(Folder *folder);

/* Runs the command with `--format json`, and fails unless it ends with `status`. */
json_t *answer_of(Folder *folder, int status, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* By a path such as "steps/0/objective". They fail if there is no such number, or text. */
const json_t *answer_at(const json_t *answer, const char *path);
double answer_number(const json_t *answer, const char *path);
const char *answer_text(const json_t *answer, const char *path);

#endif
