#include "optimize/study/sweep_grid.h"

#include "control/choice.h"
#include "optimize/study/summary.h"
#include "optimize/study/sweep.h"

#include <glib.h>
#include <string.h>

static bool read_list(SweepGrid *grid, Variation *variation, const char *text, Diagnostics *diagnostics)
{
    g_auto(GStrv) items = g_strsplit(text, ";", -1);
    for (char **item = items; *item; item++)
        if (!study_number(grid->model, *item, "--vary",
                          ARENA_PUSH(grid->arena, double, variation->values, variation->count), diagnostics))
            return false;
    return true;
}

/* With no text, it takes all of the parameter's choices. */
static bool read_choices(SweepGrid *grid, Variation *variation, const char *text, Diagnostics *diagnostics)
{
    const Parameter *parameter = &grid->model->parameters[variation->parameter];
    g_auto(GStrv) items = g_strsplit(text, ";", -1);
    variation->count = *items ? (int)g_strv_length(items) : parameter->choice_count;
    variation->values = ARENA_NEW(grid->arena, double, variation->count);
    for (int i = 0; i < variation->count; i++) {
        const Cell item = {.text = *items ? g_strstrip(items[i]) : NULL, .place = {.file = "--vary"}};
        const int position = *items ? choice_resolve(parameter, item, diagnostics) : i;
        if (position < 0)
            return false;
        variation->values[i] = parameter->choices[position];
    }
    return true;
}

static bool read_range(SweepGrid *grid, Variation *variation, const char *text, Diagnostics *diagnostics)
{
    const Model *model = grid->model;
    const Parameter *parameter = &model->parameters[variation->parameter];
    g_auto(GStrv) parts = g_strsplit(text, ":", -1);
    const guint count = g_strv_length(parts);
    /* A part such as the 00 of 7:00 shows that a time of day was meant. */
    if (count < 2 || count > 3 || g_regex_match_simple(":0[0-9]", text, G_REGEX_RAW, 0)) {
        diagnose_error(
            diagnostics, NOWHERE,
            "--vary: \"%s\" is not FROM:TO:STEP or a list such as 1;2;5 (write a time as 390min or "
            "6.5h, not 6:30)",
            text);
        return false;
    }
    double numbers[] = {0, 0, parameter_has_range(parameter) ? parameter->step : 1};
    for (guint i = 0; i < count; i++)
        if (!study_number(model, parts[i], "--vary", &numbers[i], diagnostics))
            return false;
    const double step = copysign(numbers[2], numbers[1] - numbers[0]);
    const double steps = floor((numbers[1] - numbers[0]) / step + FORMULA_EPSILON);
    if (!(steps < SWEEP_MOST_POINTS)) {
        diagnose_error(diagnostics, NOWHERE,
                       "--vary: %s=%s needs a larger step: a sweep has at most %d points", parameter->name,
                       text, SWEEP_MOST_POINTS);
        return false;
    }
    if (steps == 0 && numbers[0] != numbers[1]) {
        diagnose_error(
            diagnostics, NOWHERE,
            "--vary: a step of %.10g is wider than the range of %s=%s; give a smaller one, as FROM:TO:STEP",
            fabs(step), parameter->name, text);
        return false;
    }
    for (int i = 0; i <= (int)steps; i++)
        *ARENA_PUSH(grid->arena, double, variation->values, variation->count) =
            study_step(numbers[0], step, i);
    return true;
}

static bool read_variation(SweepGrid *grid, const char *text, Diagnostics *diagnostics)
{
    const Model *model = grid->model;
    const char *equals = strrchr(text, '=');
    const Symbol *alone = equals ? NULL : names_lookup(model->names, SPACE_OPERAND, text);
    if (!equals && !(alone && alone->choices.count)) {
        diagnose_error(diagnostics, NOWHERE, "--vary: \"%s\" is not NAME=FROM:TO:STEP, such as crews=1:4:1",
                       text);
        return false;
    }
    g_autofree char *name = equals ? g_strndup(text, (size_t)(equals - text)) : g_strdup(text);
    const int parameter = study_parameter(model, name, "--vary", diagnostics);
    if (parameter < 0)
        return false;
    for (int i = 0; i < grid->variation_count; i++)
        if (grid->variations[i].parameter == parameter) {
            diagnose_error(diagnostics, NOWHERE, "--vary: \"%s\" is varied twice", name);
            return false;
        }
    Variation *variation = ARENA_PUSH(grid->arena, Variation, grid->variations, grid->variation_count);
    variation->parameter = parameter;
    if (!equals || model->parameters[parameter].named)
        return read_choices(grid, variation, equals ? equals + 1 : "", diagnostics);
    return (strchr(equals, ';') ? read_list : read_range)(grid, variation, equals + 1, diagnostics);
}

bool sweep_grid_read(SweepGrid *grid, const char *const *vary, int most, Diagnostics *diagnostics)
{
    bool read = vary && *vary;
    if (!read)
        diagnose_error(diagnostics, NOWHERE,
                       "say what to vary: --vary NAME=FROM:TO:STEP, such as crews=1:4:1");
    for (; vary && *vary; vary++)
        read &= read_variation(grid, *vary, diagnostics);
    double count = 1;
    for (int i = 0; i < grid->variation_count; i++)
        count *= grid->variations[i].count;
    if (read && count > most)
        diagnose_error(diagnostics, NOWHERE,
                       "--vary: these make %.0f points, and a sweep of this model has at most %d; take "
                       "larger steps, or let `istra optimize` search",
                       count, most);
    grid->point_count = read && count <= most ? (int)count : 0;
    return grid->point_count > 0;
}

void sweep_grid_values(const SweepGrid *grid, int point, double *values)
{
    for (int i = grid->variation_count - 1; i >= 0; i--) {
        const Variation *variation = &grid->variations[i];
        values[variation->parameter] = variation->values[point % variation->count];
        point /= variation->count;
    }
}

char *sweep_grid_label(const SweepGrid *grid, const double *values)
{
    GString *label = g_string_new("");
    for (int i = 0; i < grid->variation_count; i++) {
        const int index = grid->variations[i].parameter;
        const Parameter *parameter = &grid->model->parameters[index];
        g_autofree char *value = parameter_text(parameter, values[index]);
        g_string_append_printf(label, "%s%s=%s", i ? ", " : "", parameter->name, value);
    }
    return g_string_free(label, false);
}

/* NULL if the model does not say whether the parameter can be chosen. */
static const char *kind_of(const Parameter *parameter)
{
    if (parameter->in_condition)
        return "condition";
    return parameter->in_option || parameter->tunable || formula_given(&parameter->given.price) ? "option"
                                                                                                : NULL;
}

json_t *sweep_grid_summary(const SweepGrid *grid)
{
    json_t *list = json_array();
    for (int i = 0; i < grid->variation_count; i++) {
        const Variation *variation = &grid->variations[i];
        const Parameter *parameter = &grid->model->parameters[variation->parameter];
        json_t *values = json_array();
        for (int v = 0; v < variation->count; v++)
            json_array_append_new(values, summary_parameter(parameter, variation->values[v]));
        json_array_append_new(list, json_pack("{s:s, s:s?, s:o}", "name", parameter->name, "kind",
                                              kind_of(parameter), "values", values));
    }
    return list;
}

int sweep_grid_first_alike(const SweepGrid *grid, int point)
{
    int first = point, stride = 1;
    for (int i = grid->variation_count - 1; i >= 0; i--) {
        const Variation *variation = &grid->variations[i];
        if (!grid->model->parameters[variation->parameter].in_condition)
            first -= point / stride % variation->count * stride;
        stride *= variation->count;
    }
    return first;
}
