/* Reads the cells of a row as the table of columns describes them: see data/schema/column.h. */
#ifndef DATA_FORMULA_COLUMN_FORMULA_H
#define DATA_FORMULA_COLUMN_FORMULA_H

#include "data/formula/formula.h"
#include "data/schema/schema.h"

/* Parses a cell of the column, or a part of one. The column's name makes its random draws its own. */
Formula column_parse(Loader *loader, const Column *column, Cell cell);

/* The position of the row's cell among the words of the column. It is 0 if the cell is empty. */
int column_choice(Loader *loader, const Row *row, const ColumnList *list, const char *name);

/* What depends on the row or its table, and so is not in the list. */
typedef struct {
    unsigned unknown; /* These READS_ bits have no value in this row. */
    unsigned times;   /* These FORMULA_ bits say how times of day are written. */
    const char *kind; /* The row is of this kind, if some columns of the list are `only_for` some kinds. */
} RowContext;

/* Parses each FORMULA entry of the list into `formulas`. It warns of a column without its companion. */
void columns_read(Formula *formulas, const ColumnList *list, Loader *loader, const Row *row,
                  RowContext context);

/* Warns of the filled cells whose columns are only for other kinds of row. `name` is that of the row. */
void columns_warn_of_kind(const ColumnList *list, Loader *loader, const Row *row, const char *kind,
                          const char *name);

/* Binds what columns_read parsed. A constant probability outside 0 to 1 is an error. */
void columns_bind(Formula *formulas, const ColumnList *list, Binder *binder);

#endif
