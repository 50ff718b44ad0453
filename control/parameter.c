/* Reads parameters.csv: the value of each parameter, with any override, and then its range, price and
 * choices. */
#include "control/choice.h"
#include "control/setting.h"
#include "data/formula/column_formula.h"
#include "data/table/list.h"

static void read_value(Model *model, Loader *loader, Parameter *parameter, const Row *row)
{
    Cell value = row_cell(row, "value");
    for (const Override *override = model->overrides; override < model->overrides + model->override_count;
         override++) {
        const Symbol *symbol = names_find(loader, (Cell){.text = override->name}, SYMBOL_PARAMETER);
        if (symbol && &model->parameters[symbol->index] == parameter)
            value = override_cell(override);
    }
    if (parameter->symbol && cell_given(row_cell(row, "choices"))) {
        choices_read(loader, parameter, row_cell(row, "choices"), value);
        return;
    }
    if (!cell_given(value))
        diagnose_error(loader->diagnostics, value.place, "is empty: give \"%s\" a number", parameter->name);
    parameter->value = literal_read(loader, value, 0);
}

static bool names_parameter(const Loader *loader, const Row *row, const char *column)
{
    Loader quiet = *loader;
    quiet.diagnostics = diagnostics_new();
    formula_parse(&quiet, row_cell(row, column), FORMULA_LITERAL, 0);
    const bool names = diagnostics_error_count(quiet.diagnostics) > 0;
    diagnostics_free(quiet.diagnostics);
    return names;
}

/* The value before any override. An error in it is reported when it is read as the value. */
static double written_value(const Loader *loader, const Row *row)
{
    Loader quiet = *loader;
    quiet.diagnostics = diagnostics_new();
    const double value = literal_read(&quiet, row_cell(row, "value"), NAN);
    diagnostics_free(quiet.diagnostics);
    return value;
}

/* Steps of 1 would leave one value between 0.5 and 0.9. Without a `step`, the range is therefore cut in the
 * largest power of ten that reaches both its end and the row's own value, but in no more than 1,000 steps. */
static double default_step(const Parameter *parameter, double value)
{
    const double range = parameter->max - parameter->min;
    const double offset = value > parameter->min && value < parameter->max ? value - parameter->min : 0;
    double steps = 1; /* This many make one unit. */
    while (parameter->tunable && range > 0 && range * steps <= 100 &&
           (fabs(remainder(range * steps, 1)) > FORMULA_EPSILON ||
            fabs(remainder(offset * steps, 1)) > FORMULA_EPSILON))
        steps *= 10;
    return 1 / steps;
}

static void read_range(Parameter *parameter, Loader *loader, const Row *row, Binder *binder)
{
    const Cell min = row_cell(row, "min"), max = row_cell(row, "max");
    parameter->tunable = cell_given(min) && cell_given(max);
    columns_read(parameter->given.formulas, &PARAMETERS_TABLE.columns, loader, row, (RowContext){0});
    parameter->min = formula_constant(&parameter->given.min, binder, -INFINITY);
    parameter->max = formula_constant(&parameter->given.max, binder, INFINITY);
    parameter->step =
        formula_constant(&parameter->given.step, binder, default_step(parameter, written_value(loader, row)));
    parameter->price = formula_constant(&parameter->given.price, binder, 0);
    parameter->range_varies = names_parameter(loader, row, "min") || names_parameter(loader, row, "max") ||
                              names_parameter(loader, row, "step");
    parameter->price_varies = names_parameter(loader, row, "price");
    if (cell_given(min) != cell_given(max))
        diagnose_warning(loader->diagnostics, (cell_given(min) ? max : min).place,
                         "is empty, so \"%s\" is not tuned: that takes both min and max", parameter->name);
    if (parameter->min > parameter->max)
        diagnose_error(loader->diagnostics, max.place, "is below min");
    if (parameter->tunable && parameter->step <= 0)
        diagnose_error(loader->diagnostics, row_cell(row, "step").place, "must be above 0");
}

/* Call this after read_range. */
static void read_kind(Parameter *parameter, Loader *loader, const Row *row)
{
    const Cell cyclic = row_cell(row, "cyclic");
    parameter->cyclic = cell_flag(loader, cyclic);
    if (parameter->cyclic && !parameter->tunable)
        diagnose_warning(loader->diagnostics, cyclic.place, "has no effect without min and max");
    if (parameter->choice_count == 0)
        return;
    if (parameter->tunable)
        diagnose_error(loader->diagnostics, row_cell(row, "choices").place,
                       "give choices, or min and max, but not both");
    if (parameter->named && (parameter->price != 0 || parameter->price_varies))
        diagnose_error(
            loader->diagnostics, row_cell(row, "price").place,
            "a name has no units to pay for. Add a parameter with the value 1, and give it a price "
            "such as if(%s = '%s'; 900; 0)",
            parameter->name, parameter->symbol ? parameter->symbol->chosen.text : "a name");
    parameter->tunable = true;
    parameter->cyclic = parameter->range_varies = false;
    parameter->min = parameter->max = parameter->value;
}

void parameters_read(Model *model, Loader *loader)
{
    const Table table = assembly_table(loader->assembly, &PARAMETERS_TABLE.format);
    double *values = ARENA_NEW(loader->arena, double, table.count);
    model->parameter_count = table.count;
    model->parameters = ARENA_NEW(loader->arena, Parameter, table.count);
    for (int i = 0; i < table.count; i++) {
        const Cell name = row_cell(&table.rows[i], "parameter");
        const Symbol *symbol = model->parameters[i].symbol = names_declare(loader, name, SYMBOL_PARAMETER, i);
        model->parameters[i].name = symbol ? symbol->name : name.text;
        model->parameters[i].place = (Place){name.place.file, name.place.line, NULL};
    }
    for (int i = 0; i < table.count; i++) {
        read_value(model, loader, &model->parameters[i], &table.rows[i]);
        values[i] = model->parameters[i].value;
    }
    Binder binder = {loader->arena, loader->diagnostics, values};
    for (int i = 0; i < table.count; i++) {
        read_range(&model->parameters[i], loader, &table.rows[i], &binder);
        read_kind(&model->parameters[i], loader, &table.rows[i]);
    }
}
