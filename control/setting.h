/* Reads settings.csv and parameters.csv, with the overrides of the command line.
 *
 * The time unit comes first, because every other cell is read in it. The parameters come next, and the other
 * settings last, because they may read parameters. Each component has settings of its own. A name such as
 * `yard.speed` reaches them from outside, and the outermost value counts. */
#ifndef CONTROL_SETTING_H
#define CONTROL_SETTING_H

#include "control/model.h"

/* Sets the time unit of the model and of the loader. */
void settings_read_time_unit(Model *model, Loader *loader);

/* The cell of a setting that is no formula, for the whole model. Its text is "" if it is not set. */
Cell settings_top_cell(const Model *model, Loader *loader, const char *name);

/* Call after all other tables. It keeps the calendar, and makes the default horizon cover the dated arrivals
 * or a week. */
void settings_keep_calendar(Model *model, Loader *loader);

/* Call this once the parameters are declared. It reports an override that names no setting or parameter. */
void settings_read(Model *model, Loader *loader);

void parameters_read(Model *model, Loader *loader);

/* An override as a cell, whose place is the command line. */
Cell override_cell(const Override *override);

/* The number in a cell that may read nothing. */
double literal_read(Loader *loader, Cell cell, double otherwise);

#endif
