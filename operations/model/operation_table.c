#include "operations/model/operation_table.h"

#include "data/base/text.h"
#include "data/formula/choices.h"
#include "operations/model/variant_table.h"

#include <glib.h>

static Operation *find_operation(ModelSpec *spec, Loader *loader, Cell name)
{
    const Symbol *symbol = cell_given(name) ? names_find(loader, name, SYMBOL_OPERATION) : NULL;
    return symbol ? &spec->operations.items[symbol->index] : NULL;
}

static void declare_operation(ModelSpec *spec, Loader *loader, Cell name)
{
    Operations *operations = &spec->operations;
    const Symbol *symbol = names_declare(loader, name, SYMBOL_OPERATION, operations->count);
    if (!symbol)
        return;
    *ARENA_PUSH(loader->arena, Operation, operations->items, operations->count) = (Operation){
        .index = symbol->index,
        .name = symbol->name,
        .place = {name.place.file, name.place.line, NULL},
        .hash = text_hash(symbol->key),
        .loop_slot = -1,
        .flow = -1,
        .reason = -1,
    };
}

/* This reports no errors, because variant_read reads the same cell later. */
static void declare_offspring(ModelSpec *spec, Loader *quiet, Cell cell)
{
    const List items = list_split(quiet, cell);
    for (int i = 0; i < items.count; i++) {
        Cell name, amount;
        list_item(quiet, items.items[i], &name, &amount);
        Operation *operation = find_operation(spec, quiet, name);
        if (operation)
            operation->flow = flow_declare(spec, quiet, (Cell){.text = operation->name, .place = cell.place});
    }
}

static void declare_awaited(ModelSpec *spec, Loader *loader, Cell cell, bool join)
{
    Operation *operation = find_operation(spec, loader, cell);
    if (!operation)
        return;
    *(join ? &operation->is_stand : &operation->is_followed) = true;
    if (operation->reason < 0)
        operation->reason = elements_add_reason(&spec->elements, loader, operation->name);
}

static void declare_attributes(ModelSpec *spec, Loader *loader, Cell cell)
{
    const List items = list_split(loader, cell);
    for (int i = 0; i < items.count; i++) {
        Cell name, value;
        if (list_cut(loader, items.items[i], "=", &name, &value) && cell_given(name))
            attribute_declare(spec, loader, name);
    }
}

Table operations_declare(ModelSpec *spec, Loader *loader)
{
    const Table table = assembly_table(loader->assembly, &OPERATIONS_TABLE.format);
    for (const Row *row = table.rows; row < table.rows + table.count; row++)
        if (!find_operation(spec, loader, row_cell(row, "operation")))
            declare_operation(spec, loader, row_cell(row, "operation"));
    Loader quiet = *loader;
    quiet.diagnostics = diagnostics_new();
    for (const Row *row = table.rows; row < table.rows + table.count; row++) {
        declare_attributes(spec, loader, row_cell(row, "set"));
        declare_offspring(spec, &quiet, row_cell(row, "spawn"));
        declare_offspring(spec, &quiet, row_cell(row, "split"));
        declare_awaited(spec, loader, row_cell(row, "join"), true);
        declare_awaited(spec, loader, row_cell(row, "after"), false);
    }
    diagnostics_free(quiet.diagnostics);
    return table;
}

static void read_sets(Operation *operation, const ModelSpec *spec, Loader *loader, Cell cell)
{
    const Column *column = column_named(&WHOLE_LIST, "set");
    const List items = list_split(loader, cell);
    for (const Cell *item = items.items; item < items.items + items.count; item++) {
        Cell name, value;
        if (!list_cut(loader, *item, "=", &name, &value) || !cell_given(name) || !cell_given(value)) {
            diagnose_error(loader->diagnostics, cell.place, "\"%s\" is not of the form attribute = formula",
                           item->text);
            continue;
        }
        const Symbol *symbol = names_find(loader, name, SYMBOL_ATTRIBUTE);
        if (!symbol)
            continue;
        if (symbol->index < spec->elements.unit_count)
            diagnose_error(
                loader->diagnostics, cell.place,
                "\"%s\" is a quantity that the job carries: change it with take, put, gain or drop",
                name.text);
        /* An attribute may be set twice in one cell, and each draw is its own. */
        uint64_t purpose = text_hash(symbol->key) ^ text_hash(column->name);
        for (int i = 0; i < operation->set_count; i++)
            purpose += operation->sets[i].attribute == symbol->index;
        *ARENA_PUSH(loader->arena, Assignment, operation->sets, operation->set_count) =
            (Assignment){symbol->index, formula_parse(loader, value, column->reads, purpose)};
    }
}

static void read_whole(Operation *operation, ModelSpec *spec, Loader *loader, const Row *row)
{
    read_sets(operation, spec, loader, row_cell(row, "set"));
    transfers_read(&operation->deals, &operation->deal_count, TRANSFER_DEAL, spec, loader,
                   row_cell(row, "deal"));
    columns_read(operation->formulas, &WHOLE_LIST, loader, row, (RowContext){.times = FORMULA_TIME_OF_DAY});
    operation->interrupts = choices_flag(loader, row_cell(row, "interrupt"));
    spec->operations.interrupt |= operation->interrupts;
    operation->alongside = operations_named(loader, row_cell(row, "alongside"));
    operation->on_timeout = operation_named(loader, row_cell(row, "on_timeout"));
}

static void forbid_whole_columns(const Operation *operation, Loader *loader, const Row *row)
{
    EACH_COLUMN(column, WHOLE_LIST)
    if (cell_given(row_cell(row, column->name)))
        diagnose_error(loader->diagnostics, row_cell(row, column->name).place,
                       "belongs to \"%s\" as a whole, so it stands on its first row (line %d); "
                       "use if() where variants differ",
                       operation->name, operation->place.line);
}

static void forbid_work_at_stand(Loader *loader, const Row *row)
{
    EACH_COLUMN(column, OPERATIONS_TABLE.columns)
    if (!column->at_stand && cell_given(row_cell(row, column->name)))
        diagnose_error(loader->diagnostics, row_cell(row, column->name).place,
                       "a join names this operation, so jobs only stand here until another takes them "
                       "along; do this in an operation before it");
}

void operations_resolve(ModelSpec *spec, Loader *loader, Table table)
{
    for (const Row *row = table.rows; row < table.rows + table.count; row++) {
        Operation *operation = find_operation(spec, loader, row_cell(row, "operation"));
        if (!operation)
            continue;
        if (!operation->variant_count)
            read_whole(operation, spec, loader, row);
        else
            forbid_whole_columns(operation, loader, row);
        if (operation->is_stand)
            forbid_work_at_stand(loader, row);
        Variant *variant = ARENA_PUSH(loader->arena, Variant, operation->variants, operation->variant_count);
        variant->number = operation->variant_count - 1;
        variant_read(variant, spec, loader, operation, row);
        spec->operations.transfer_limit = MAX(spec->operations.transfer_limit, variant->transfer_count);
    }
}
