/* A model: its tables read once, names resolved to indices. Immutable, and shared by threads. */
#ifndef CONTROL_MODEL_H
#define CONTROL_MODEL_H

#include "data/formula.h"
#include "data/source.h"

/* `--set name=value`: a parameter or a setting. */
typedef struct {
    const char *name, *value;
} Override;

typedef struct {
    const char *name;
    Place place;
    double value; /* with any override */
    bool tunable;
    double min, max, step;
    double price;
} Parameter;

typedef struct Model {
    Source *source; /* its own copy */
    int override_count;
    const Override *overrides; /* its own copy */
    const char *time_unit;     /* "s", "min", "h" or "d" */
    int parameter_count;
    Parameter *parameters;
} Model;

/* NULL if there are errors; all of them, and any warnings, are added to `diagnostics`. */
Model *model_load(const Source *source, const Override *overrides, int override_count,
                  Diagnostics *diagnostics);
void model_free(Model *model);

#endif
