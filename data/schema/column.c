#include "data/schema/column.h"

#include <assert.h>
#include <string.h>

const Column *column_find(const ColumnList *list, const char *name)
{
    EACH_COLUMN(column, *list)
    {
        if (strcmp(column->name, name) == 0)
            return column;
    }
    return NULL;
}

const Column *column_named(const ColumnList *list, const char *name)
{
    const Column *column = column_find(list, name);
    assert(column);
    return column;
}
