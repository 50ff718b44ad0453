#include "optimize/space/lattice.h"

#include "control/choice.h"
#include "optimize/space/range.h"
#include "optimize/study/study.h"

#include <assert.h>
#include <glib.h>

enum { MOST_LEVELS = 1000000000, NARROW_LEVELS = 12 };

/* What one more unit of the parameter adds to the origin's price. */
static double unit_price(const Design *origin, int index, double step, bool prices_vary)
{
    const double stated = origin->model->parameters[index].price;
    if (!prices_vary)
        return stated;
    g_autofree double *values = study_values(origin);
    values[index] += step;
    Diagnostics *ignored = diagnostics_new();
    Design *design = design_bind(origin->model, values, ignored);
    const double price = design ? (design->price - origin->price) / step : stated;
    design_free(design);
    diagnostics_free(ignored);
    return price;
}

static Axis axis_of(const Lattice *lattice, int index, ParameterRange range)
{
    const Parameter *parameter = &lattice->origin->model->parameters[index];
    if (parameter->choice_count)
        return (Axis){index, parameter->name, .step = 1, .top = parameter->choice_count - 1,
                      .choices = parameter->choices};
    const double steps = floor((range.max - range.min) / range.step + FORMULA_EPSILON);
    const double step = range.step * fmax(1, ceil(steps / MOST_LEVELS));
    return (Axis){.index = index,
                  .name = parameter->name,
                  .cyclic = parameter->cyclic,
                  .min = range.min,
                  .step = step,
                  .price = unit_price(lattice->origin, index, step, lattice->prices_vary) * step,
                  .top = (int)floor(steps * (range.step / step))};
}

static int level_of(const Axis *axis, double value)
{
    int nearest = 0;
    for (int level = 1; axis->choices && level <= axis->top; level++)
        if (fabs(axis->choices[level] - value) < fabs(axis->choices[nearest] - value))
            nearest = level;
    return axis->choices ? nearest : axis_clamp(axis, (value - axis->min) / axis->step);
}

Lattice lattice_of(Arena *arena, const Design *origin)
{
    const Model *model = origin->model;
    Lattice lattice = {.origin = origin,
                       .axes = ARENA_NEW(arena, Axis, model->parameter_count),
                       .start = ARENA_NEW(arena, int, model->parameter_count),
                       .on_start = true};
    for (int i = 0; i < model->parameter_count; i++)
        lattice.prices_vary |= model->parameters[i].price_varies;
    g_autofree ParameterRange *envelopes = range_envelopes(model, origin->parameters);
    for (int i = 0; i < model->parameter_count; i++) {
        if (!model->parameters[i].tunable)
            continue;
        const Axis axis = axis_of(&lattice, i, envelopes[i]);
        if (axis.top < 1)
            continue;
        lattice.ranges_vary |= model->parameters[i].range_varies;
        lattice.start[lattice.count] = level_of(&axis, origin->parameters[i]);
        lattice.axes[lattice.count++] = axis;
    }
    lattice_confine(&lattice, lattice.start);
    for (int i = 0; i < lattice.count; i++) {
        const Axis *axis = &lattice.axes[i];
        lattice.on_start &= fabs(axis_value(axis, lattice.start[i]) - origin->parameters[axis->index]) <=
                            FORMULA_EPSILON * axis->step;
    }
    return lattice;
}

bool lattice_confine(const Lattice *lattice, int *levels)
{
    if (!lattice->ranges_vary)
        return true;
    g_autofree double *values = lattice_parameters(lattice, levels);
    /* Moving one parameter may change the range of another, so this repeats until none moves. */
    for (int pass = 0; pass <= lattice->count; pass++) {
        bool moved = false, inside = true;
        for (int i = 0; i < lattice->count; i++) {
            const Axis *axis = &lattice->axes[i];
            if (axis->choices)
                continue;
            const double allowed =
                range_nearest(range_at(lattice->origin->model, axis->index, values), values[axis->index]);
            const int level = isnan(allowed) ? levels[i] : level_of(axis, allowed);
            moved |= level != levels[i];
            levels[i] = level;
            values[axis->index] = axis_value(axis, level);
            inside &= fabs(values[axis->index] - allowed) <= axis->step / 2;
        }
        if (!moved)
            return inside;
    }
    return false;
}

double axis_value(const Axis *axis, int level)
{
    if (axis->choices)
        return axis->choices[level];
    const double value = axis->min + level * axis->step;
    return axis->step == floor(axis->step) && value == floor(value)
               ? value
               : study_step(axis->min, axis->step, level);
}

int axis_clamp(const Axis *axis, double level)
{
    assert(axis->top >= 1);
    if (axis->cyclic)
        return (int)(round(level) - (axis->top + 1.0) * floor(round(level) / (axis->top + 1.0)));
    return (int)fmax(0, fmin(axis->top, round(level)));
}

bool axis_is_wide(const Axis *axis)
{
    return axis->top > NARROW_LEVELS;
}

int axis_pace(const Axis *axis, int level)
{
    return (int)fmax(1, fmin(fabs(axis->min / axis->step + level) / 24, axis->top / 16.0));
}

double axis_price(const Lattice *lattice, const Axis *axis, int from, int to)
{
    if (!axis->choices)
        return axis->price * (to - from);
    return lattice->origin->model->parameters[axis->index].price * (axis->choices[to] - axis->choices[from]);
}

double *lattice_parameters(const Lattice *lattice, const int *levels)
{
    double *values = study_values(lattice->origin);
    for (int i = 0; i < lattice->count; i++)
        values[lattice->axes[i].index] = axis_value(&lattice->axes[i], levels[i]);
    return values;
}

const char *lattice_change(const Lattice *lattice, Arena *arena, const int *from, const int *to)
{
    g_autoptr(GString) text = g_string_new("");
    for (int i = 0; i < lattice->count; i++) {
        const Axis *axis = &lattice->axes[i];
        if (from[i] == to[i])
            continue;
        const Parameter *parameter = &lattice->origin->model->parameters[axis->index];
        g_autofree char *before = parameter_text(parameter, axis_value(axis, from[i]));
        g_autofree char *after = parameter_text(parameter, axis_value(axis, to[i]));
        g_string_append_printf(text, "%s%s %s → %s", text->len ? ", " : "", axis->name, before, after);
    }
    return arena_text(arena, text->str);
}

Design *lattice_bind(const Lattice *lattice, const double *values, Alterations alterations,
                     Diagnostics *diagnostics)
{
    Diagnostics *ignored = diagnostics ? NULL : diagnostics_new();
    Design *design = design_bind_altered(lattice->origin->model, values, alterations, diagnostics ?: ignored);
    if (ignored)
        diagnostics_free(ignored);
    return design;
}
