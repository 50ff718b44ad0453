#include "data/base/sheet_path.h"
#include "data/component/instance.h"
#include "data/table/table_file.h"

#include <assert.h>
#include <glib.h>
#include <string.h>

bool assembly_is_broken(const Assembly *assembly)
{
    return assembly->broken;
}

TableFile *assembly_file(Assembly *assembly, const char *folder, const char *table)
{
    int index = source_find(assembly->source, folder, table);
    if (index < 0)
        return NULL;
    TableFile *file = &assembly->files[index];
    if (!file->read) {
        int errors = diagnostics_error_count(assembly->diagnostics);
        file->table = table_read(assembly->arena, source_path(assembly->source, index),
                                 source_text(assembly->source, index), table_first_column(table),
                                 &file->header, assembly->diagnostics);
        file->read = true;
        file->faulty = diagnostics_error_count(assembly->diagnostics) > errors;
        assembly->broken |= file->faulty && file->table.count == 0;
    }
    return file;
}

void assembly_copy_rows(Assembly *assembly, const TableFile *file, const Instance *instance, Row *rows)
{
    Header *header = ARENA_COPY(assembly->arena, Header, &file->header, 1);
    header->instance = instance;
    for (int i = 0; i < file->table.count; i++) {
        rows[i] = file->table.rows[i];
        rows[i].header = header;
    }
}

/* Part 0 is the top model, and the instances follow. */
static const Instance *part_instance(const Assembly *assembly, int part)
{
    return part > 0 ? assembly->instances[part - 1] : NULL;
}

static TableFile *part_file(Assembly *assembly, int part, const char *table)
{
    return assembly_file(assembly, part > 0 ? part_instance(assembly, part)->folder : "", table);
}

JoinedTable *assembly_join(Assembly *assembly, const char *table)
{
    for (int i = 0; i < assembly->table_count; i++)
        if (strcmp(assembly->tables[i]->name, table) == 0)
            return assembly->tables[i];
    JoinedTable *joined = ARENA_NEW(assembly->arena, JoinedTable, 1);
    *ARENA_PUSH(assembly->arena, JoinedTable *, assembly->tables, assembly->table_count) = joined;
    joined->name = table;

    long long rows = 0, cells = 0;
    for (int part = 0; part <= assembly->instance_count; part++) {
        const TableFile *file = part_file(assembly, part, table);
        rows += file ? file->table.count : 0;
        cells += file ? (long long)file->table.count * file->header.count : 0;
    }
    if (rows > TABLE_ROWS_MAX || cells > TABLE_CELLS_MAX) {
        diagnose_error(assembly->diagnostics, (Place){.file = "components.csv"},
                       "the components together have %lld rows of %s; the limit is %d rows and %d cells",
                       rows, table, TABLE_ROWS_MAX, TABLE_CELLS_MAX);
        assembly->broken = true;
        return joined;
    }
    joined->rows = ARENA_NEW(assembly->arena, Row, rows);
    for (int part = 0; part <= assembly->instance_count; part++) {
        const TableFile *file = part_file(assembly, part, table);
        if (!file)
            continue;
        assembly_copy_rows(assembly, file, part_instance(assembly, part), joined->rows + joined->count);
        joined->count += file->table.count;
    }
    return joined;
}

/* A required table may be in any part of the model. */
static void check_files(Assembly *assembly, const TableFormat *format)
{
    const TableFile *some = NULL;
    bool empty = true;
    for (int part = 0; part <= assembly->instance_count; part++) {
        TableFile *file = part_file(assembly, part, format->name);
        if (!file)
            continue;
        header_check(assembly->arena, &file->header, format, assembly->diagnostics);
        if (file->header.count == 0 && !file->faulty && !format->required &&
            !is_sheet_path(file->header.file))
            diagnose_warning(assembly->diagnostics, (Place){.file = file->header.file},
                             "this file is empty, without even headings");
        some = some ? some : file;
        empty &= file->table.count == 0 && !file->faulty;
    }
    g_autofree char *path = source_table_path(assembly->source, "", format->name);
    if (format->required && !some)
        diagnose_error(assembly->diagnostics, (Place){.file = path},
                       "this table is missing, and every model needs it");
    else if (format->required && empty)
        diagnose_error(assembly->diagnostics, (Place){.file = some->header.file},
                       "this table has no rows, and every model needs at least one");
}

Table assembly_table(Assembly *assembly, const TableFormat *format)
{
    g_assert(table_first_column(format->name));
    check_files(assembly, format);
    JoinedTable *joined = assembly_join(assembly, format->name);
    int kept = 0;
    for (int i = 0; i < joined->count; i++)
        if (joined->rows[i].header)
            joined->rows[kept++] = joined->rows[i];
    joined->count = kept;
    return (Table){kept, joined->rows};
}

void assembly_finish(Assembly *assembly)
{
    for (int i = 0; i < source_count(assembly->source); i++) {
        const char *path = source_path(assembly->source, i);
        g_autofree char *name = g_path_get_basename(path);
        if (is_csv_file(name) && !table_of_file(name))
            warn_of_unknown_table(path, assembly->diagnostics);
    }
}

int assembly_instance_count(const Assembly *assembly)
{
    return assembly->instance_count;
}

const char *assembly_instance_name(const Assembly *assembly, int index)
{
    return assembly->instances[index]->name;
}

int assembly_parent_part(const Assembly *assembly, int part)
{
    assert(part > 0 && part <= assembly->instance_count);
    return instance_part(assembly->instances[part - 1]->parent);
}
