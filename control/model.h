/* A model is what the tables say: it is read once, and its names are resolved to indices. Its formulas are
 * parsed, but they do not yet hold the values of the parameters; a design does that. A model never changes
 * after model_load, so threads may share it. It owns copies of its files and overrides. */
#ifndef CONTROL_MODEL_H
#define CONTROL_MODEL_H

#include "control/scenario.h"
#include "control/situation/situation.h"
#include "data/table/source.h"
#include "operations/model/spec.h"

/* `--set name=value`: a parameter or a setting. */
typedef struct {
    const char *name, *value;
} Override;

typedef struct {
    const char *name;
    Place place;
    double value; /* with any override */
    bool tunable;
    double min, max, step, price; /* at the model's own values */
    /* The same four as written. They may read other parameters, and so differ between designs. */
    FORMULA_FIELDS(PARAMETER_COLUMNS) given;
    bool range_varies, price_varies; /* Their cells name a parameter. */
    bool in_option, in_condition;    /* A scenario of that kind sets it. */
    bool cyclic;                     /* The step after `max` leads to `min`. */
    /* See choice.h. A parameter with choices is tunable, and its `min` and `max` are its value. */
    int choice_count;
    const double *choices;
    bool named;
    Symbol *symbol; /* NULL if its name could not be declared */
} Parameter;

/* One that a condition sets may have a range, although it is not tunable. */
static inline bool parameter_has_range(const Parameter *parameter)
{
    return isfinite(parameter->min) && isfinite(parameter->max);
}

/* The settings of one part of a model: the top model, or a component. They are formulas of parameters, with
 * the overrides put in. One that is not given is absent, and so is `warmup = auto`. */
typedef struct {
    FORMULA_FIELDS(SETTING_COLUMNS);
    int parent; /* This is the part that includes this one. */
} Settings;

/* An instance of another model. What is its own, or its own components', begins with its name and a dot. */
typedef struct {
    const char *name;
    Indices operations, elements, parameters;
} Component;

typedef struct Model {
    Arena *arena;
    Names *names;
    Source *source; /* its own copy */
    int override_count;
    const Override *overrides; /* its own copy */
    const char *time_unit;     /* "s", "min", "h" or "d" */
    const char
        *report_unit;    /* A record gives its figures in this unit. Before that, they are in time_unit. */
    double report_scale; /* One time_unit is this many of report_unit. */
    int parameter_count;
    Parameter *parameters;
    Scenarios scenarios;
    Settings defaults;
    Settings *settings; /* The top model's come first, then those of each component. */
    bool warmup_given;  /* The user has set `warmup`, if only to `auto`. */
    ModelSpec spec;
    Controls controls;
    Cell promises_cell;
    int promise_count;
    const struct Promise *promises;
    int component_count;
    Component *components;
    const struct Observations *observations;
    /* These are set only in the copy that a validation or a calibration runs. */
    bool compared;                 /* Its runs find the simulated value of each observation. */
    const double *observed_scales; /* The figure `mismatch` divides each error by these. Or NULL. */
} Model;

/* NULL if there are errors; all of them, and any warnings, are added to `diagnostics`. */
Model *model_load(const Source *source, const Override *overrides, int override_count,
                  Diagnostics *diagnostics);
void model_free(Model *model);

#endif
