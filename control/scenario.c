#include "control/scenario.h"

#include "control/choice.h"
#include "control/setting.h"
#include "data/base/text.h"

#include <glib.h>

/* The parameter of each column; -1 for a column of the table's own, or one that names none. */
static int *parameters_of_columns(Loader *loader, const Header *header)
{
    int *parameters = ARENA_NEW(loader->arena, int, header->count);
    for (int i = 0; i < header->count; i++) {
        const Cell name = {.text = header->headings[i], .place = {header->file, header->line, NULL}};
        const Symbol *symbol =
            header->known[i] ? NULL : names_resolve(loader, name, SYMBOL_PARAMETER, "parameter");
        parameters[i] = symbol ? symbol->index : -1;
    }
    return parameters;
}

static void read_values(Model *model, Loader *loader, const Row *row, const int *parameters,
                        bool is_condition, Scenario *scenario)
{
    for (int i = 0; i < row->header->count; i++) {
        const Cell cell = row_cell_at(row, i);
        if (parameters[i] < 0 || !cell_given(cell))
            continue;
        Parameter *parameter = &model->parameters[parameters[i]];
        bool *own = is_condition ? &parameter->in_condition : &parameter->in_option;
        if (!*own && (parameter->in_condition || parameter->in_option))
            diagnose_error(loader->diagnostics, cell.place,
                           "\"%s\" is set by an option and by a condition. Either it can be chosen or it "
                           "cannot: leave it empty in the rows of one kind",
                           parameter->name);
        *own = true;
        const int choice = parameter->named ? choice_resolve(parameter, cell, loader->diagnostics) : -1;
        parameter->tunable &= !is_condition;
        *ARENA_PUSH(loader->arena, ScenarioValue, scenario->values, scenario->value_count) =
            (ScenarioValue){parameters[i], parameter->named ? parameter->choices[MAX(choice, 0)]
                                                            : literal_read(loader, cell, 0)};
    }
}

/* Beside weights such as 30%, an empty cell that meant 1 would outweigh them all. */
static double read_weight(Loader *loader, Cell cell, const Cell *first)
{
    if (cell_given(cell) != cell_given(*first))
        diagnose_error(loader->diagnostics, (cell_given(cell) ? *first : cell).place,
                       "is empty: give a weight to every condition, or to none");
    const double weight = literal_read(loader, cell, 1);
    if (weight < 0)
        diagnose_error(loader->diagnostics, cell.place, "a weight cannot be negative");
    return weight;
}

static void scale_weights(Scenarios *scenarios, Loader *loader, Place place)
{
    double sum = 0;
    for (int i = 0; i < scenarios->condition_count; i++)
        sum += scenarios->conditions[i].weight;
    if (scenarios->condition_count && sum == 0)
        diagnose_error(loader->diagnostics, place, "at least one condition needs a weight above 0");
    for (int i = 0; sum > 0 && i < scenarios->condition_count; i++)
        scenarios->conditions[i].weight /= sum;
}

static void check_name(Loader *loader, GHashTable *rows, const Row *row)
{
    const Cell name = row_cell(row, "scenario");
    const char *key = text_key(loader->arena, name.text);
    const Row *earlier = g_hash_table_lookup(rows, key);
    if (earlier)
        diagnose_error(loader->diagnostics, name.place, "\"%s\" is already a scenario on line %d", name.text,
                       earlier->line);
    else
        g_hash_table_insert(rows, (char *)key, (Row *)row);
}

void scenarios_read(Model *model, Loader *loader)
{
    const Table table = assembly_table(loader->assembly, &SCENARIOS_TABLE.format);
    Scenarios *all = &model->scenarios;
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    const int *parameters = NULL;
    Cell first_weight = {.text = ""};
    for (const Row *row = table.rows; row < table.rows + table.count; row++) {
        if (row->header->instance)
            continue;
        parameters = parameters ? parameters : parameters_of_columns(loader, row->header);
        const bool is_condition = column_choice(loader, row, &SCENARIOS_TABLE.columns, "kind");
        const Cell name = row_cell(row, "scenario"), weight = row_cell(row, "weight");
        if ((is_condition ? all->condition_count : all->option_count) == SCENARIO_LIMIT) {
            diagnose_error(loader->diagnostics, name.place,
                           "there may be at most %d options and %d conditions", SCENARIO_LIMIT,
                           SCENARIO_LIMIT);
            return;
        }
        check_name(loader, names, row);
        Scenario scenario = {.name = name.text};
        read_values(model, loader, row, parameters, is_condition, &scenario);
        if (is_condition) {
            first_weight = all->condition_count ? first_weight : weight;
            scenario.weight = read_weight(loader, weight, &first_weight);
            *ARENA_PUSH(loader->arena, Scenario, all->conditions, all->condition_count) = scenario;
            continue;
        }
        if (cell_given(weight))
            diagnose_error(loader->diagnostics, weight.place,
                           "an option has no weight. If \"%s\" cannot be chosen, write condition as its kind",
                           name.text);
        *ARENA_PUSH(loader->arena, Scenario, all->options, all->option_count) = scenario;
    }
    scale_weights(all, loader, first_weight.place);
}

void scenario_apply(const Scenario *scenario, double *parameters)
{
    for (int i = 0; i < scenario->value_count; i++)
        parameters[scenario->values[i].parameter] = scenario->values[i].value;
}

bool scenarios_are_overridden(const Model *model)
{
    for (int i = 0; i < model->override_count; i++) {
        const Symbol *symbol = names_lookup(model->names, SPACE_OPERAND, model->overrides[i].name);
        if (symbol && symbol->kind == SYMBOL_PARAMETER && model->parameters[symbol->index].in_condition)
            return true;
    }
    return false;
}
