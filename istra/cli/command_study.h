/* What the commands compare, sweep, capacity and optimize share, and their screens. */
#ifndef ISTRA_CLI_COMMAND_STUDY_H
#define ISTRA_CLI_COMMAND_STUDY_H

#include "istra/cli/command.h"
#include "istra/cli/print/print.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_t, json_decref)

/* Runs a study to its end under a progress bar, and frees it. NULL if it has no figures. */
IstraResult *session_study(Session *session, IstraStudy *study, const char *doing);

/* NULL if it was interrupted before it had anything to say. */
json_t *summary_of(const IstraResult *result);

/* NaN, and "", for what is null or absent. */
double summary_value(const json_t *object, const char *key);
const char *summary_text(const json_t *object, const char *key);

/* The value of a parameter, which is a number or a name. Free with g_free. */
char *summary_setting(const json_t *object, const char *key);

/* An estimate in words, its half-width under "half_width". Free with istra_free. */
char *summary_phrase(const json_t *object, const char *key, const char *unit);

void print_answer_csv(const IstraResult *result);
void print_verdict(const IstraResult *result);
void print_notes(const json_t *summary);

/* Explains the `*` of grid_figure, if some design has it. */
void print_drift_note(const IstraResult *result);

/* Adds a user's name to the headings for grid_new, set to the right. */
void append_heading(GString *headings, const char *name);

/* A figure's name as the command line takes it. Free with g_free. */
char *figure_name(IstraFigure figure);

/* The screen of `optimize`, below its verdict. */
void print_descent(const json_t *summary);

/* Prints the answer as CSV or JSON if the user asked for that, and says whether it did. */
bool print_answer_as_data(const Session *session, const IstraResult *result, json_t *summary);

#endif
