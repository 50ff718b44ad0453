/* settings.csv and parameters.csv, with the overrides of the command line. */
#ifndef CONTROL_SETTING_H
#define CONTROL_SETTING_H

#include "control/model.h"

/* Gives each setting's cell: the override, or the table's, or the default. Sets the loader's time unit, in
 * which everything else is then read. */
void settings_find(Model *model, Loader *loader, Cell cells[SETTING_COUNT]);

/* Call once the parameters are declared. Reports an override that names no setting and no parameter. */
void settings_resolve(Model *model, Loader *loader, const Cell cells[SETTING_COUNT]);

void parameters_read(Model *model, Loader *loader);

/* The number in a cell that may read nothing. */
double literal_read(Loader *loader, Cell cell, double otherwise);

#endif
