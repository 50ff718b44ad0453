/* What the commands optimize and plan share: the options that state a goal, and the folder that receives the
 * best model. */
#ifndef ISTRA_CLI_COMMAND_GOAL_H
#define ISTRA_CLI_COMMAND_GOAL_H

#include "istra/cli/command_study.h"

/* Start from {0}. */
typedef struct {
    char *minimize, *maximize, *budget;
    char **limits;
} GoalOptions;

/* These are entries for a list of options. `limit` is an example, and `budget_help` explains --budget. */
/* clang-format off */
#define GOAL_OPTIONS(given, limit, budget_help) \
    {"minimize", 0, 0, G_OPTION_ARG_FILENAME, &(given).minimize, "What to lower (default: objective)", "FIGURE"}, \
    {"maximize", 0, 0, G_OPTION_ARG_FILENAME, &(given).maximize, "What to raise instead", "FIGURE"}, \
    {"minimise", 0, G_OPTION_FLAG_HIDDEN, G_OPTION_ARG_FILENAME, &(given).minimize, NULL, NULL}, \
    {"maximise", 0, G_OPTION_FLAG_HIDDEN, G_OPTION_ARG_FILENAME, &(given).maximize, NULL, NULL}, \
    {"subject-to", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &(given).limits, \
     "A limit to keep, such as '" limit "'; repeatable", "LIMIT"}, \
    {"budget", 0, 0, G_OPTION_ARG_FILENAME, &(given).budget, budget_help, "N"}
/* clang-format on */

void goal_options_clear(GoalOptions *options);

/* Call it before the model is loaded. The budget is 0 if none was given. */
IstraStatus session_read_goal(Session *session, GoalOptions *options, int *budget);

/* Writes the model of that design, and prints the answer. On a screen, `print` adds what follows the verdict.
 */
IstraStatus session_show_best(Session *session, const IstraResult *result, int best,
                              void (*print)(const json_t *summary));

#endif
