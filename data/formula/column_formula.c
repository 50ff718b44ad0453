#include "data/formula/column_formula.h"

#include "data/formula/choices.h"

#include <string.h>

Formula column_parse(Loader *loader, const Column *column, Cell cell)
{
    return formula_parse(loader, cell, column->reads, text_hash(column->name));
}

int column_choice(Loader *loader, const Row *row, const ColumnList *list, const char *name)
{
    /* The kind of an element decides which figures it has, so it is the same in every design. */
    const Cell cell = row_cell(row, name);
    return cell_choice(loader, strcmp(name, "kind") == 0 ? cell : choices_apply(loader, cell),
                       column_named(list, name)->words);
}

static bool is_for_kind(const Column *column, const char *kind)
{
    return !column->only_for.kinds || strstr(column->only_for.kinds, kind);
}

void columns_warn_of_kind(const ColumnList *list, Loader *loader, const Row *row, const char *kind,
                          const char *name)
{
    EACH_COLUMN(column, *list)
    {
        if (!is_for_kind(column, kind) && cell_given(row_cell(row, column->name)))
            diagnose_warning(loader->diagnostics, row_cell(row, column->name).place,
                             "has no effect on \"%s\": it is for %s", name, column->only_for.text);
    }
}

void columns_read(Formula *formulas, const ColumnList *list, Loader *loader, const Row *row,
                  RowContext context)
{
    EACH_COLUMN(column, *list)
    {
        if (!column->has_field && !column->companion)
            continue;
        const Cell cell = row_cell(row, column->name);
        const unsigned allowed =
            (column->reads & ~context.unknown) | (column->type == COLUMN_TIME ? context.times : 0);
        if (column->has_field)
            *formulas++ = is_for_kind(column, context.kind)
                              ? formula_parse(loader, cell, allowed, text_hash(column->name))
                              : (Formula){0};
        if (column->companion && cell_given(cell) && !cell_given(row_cell(row, column->companion)))
            diagnose_warning(loader->diagnostics, cell.place, "has no effect without %s", column->companion);
    }
}

void columns_bind(Formula *formulas, const ColumnList *list, Binder *binder)
{
    EACH_COLUMN(column, *list)
    {
        if (!column->has_field)
            continue;
        Formula *formula = formulas++;
        formula_bind(formula, binder);
        if (column->type == COLUMN_PROBABILITY && formula->shape == SHAPE_CONSTANT &&
            (formula->value < 0 || formula->value > 1 + FORMULA_EPSILON))
            diagnose_error(binder->diagnostics, formula->body->cell.place,
                           "a probability lies between 0 and 100%%; write 5%% or 0.05, not 5");
    }
}
