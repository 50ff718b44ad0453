/* A model's tables in memory: reading them, and writing them back in place. */
#include "istra/api/api.h"

#include "data/base/output_file.h"
#include "data/base/sheet_path.h"
#include "data/component/revision.h"
#include "data/table/table_file.h"

#include <errno.h>
#include <stdlib.h>

/* Takes the source. */
static IstraTables *tables_of(Source *source, const char *model, const char *encoding)
{
    IstraTables *tables = g_new(IstraTables, 1);
    *tables = (IstraTables){source, g_strdup(model), g_strdup(encoding)};
    return tables;
}

IstraTables *istra_tables_new(const char *model, const char *encoding)
{
    return model ? tables_of(source_new(), model, encoding) : NULL;
}

IstraTables *istra_tables_read(const char *model, const char *encoding, IstraMessages *messages)
{
    ACCEPT_NULL(messages);
    if (IS_MISSING(messages, model))
        return NULL;
    Source *source = source_read(model, encoding, messages->diagnostics);
    return source ? tables_of(source, model, encoding) : NULL;
}

void istra_tables_free(IstraTables *tables)
{
    if (!tables)
        return;
    source_free(tables->source);
    g_free(tables->model);
    g_free(tables->encoding);
    g_free(tables);
}

int istra_tables_count(const IstraTables *tables)
{
    return tables ? source_count(tables->source) : 0;
}

const char *istra_tables_path(const IstraTables *tables, int index)
{
    return is_index(index, istra_tables_count(tables)) ? source_path(tables->source, index) : NULL;
}

const char *istra_tables_text(const IstraTables *tables, int index)
{
    return is_index(index, istra_tables_count(tables)) ? source_text(tables->source, index) : NULL;
}

bool istra_tables_put(IstraTables *tables, const char *path, const char *text)
{
    if (!tables || !path || !text || !g_utf8_validate(path, -1, NULL) || !g_utf8_validate(text, -1, NULL))
        return false;
    source_add(tables->source, path, text);
    return true;
}

char *istra_tables_location(const IstraTables *tables, const char *path)
{
    return tables && path ? source_location(tables->model, path) : NULL;
}

/* The path with its links followed as far as it exists. NULL if it passes a link that leads nowhere. */
static char *real_location(const char *path)
{
    char *real = realpath(path, NULL);
    if (real || errno != ENOENT || g_file_test(path, G_FILE_TEST_IS_SYMLINK))
        return real;
    g_autofree char *whole = g_canonicalize_filename(path, NULL);
    g_autofree char *parent = g_path_get_dirname(whole), *name = g_path_get_basename(whole);
    g_autofree char *folder = real_location(parent);
    return folder ? g_build_filename(folder, name, NULL) : NULL;
}

bool istra_tables_may_write(const IstraTables *tables, const char *path)
{
    if (!tables || !path || !g_utf8_validate(path, -1, NULL) || is_sheet_path(path))
        return false;
    g_autofree char *name = g_path_get_basename(path);
    g_auto(GStrv) steps = g_strsplit(path, "/", -1);
    if (!is_csv_file(name) || !table_of_file(name) || g_strv_contains((const char *const *)steps, ".."))
        return false;
    g_autofree char *location = istra_tables_location(tables, path);
    g_autofree char *root = real_location(tables->model), *file = real_location(location);
    return root && file && g_str_has_prefix(file, root) && file[strlen(root)] == '/';
}

/* NULL, with an error, if the new file could not be written in full. */
static OutputFile *prepare(const IstraTables *tables, int index, Diagnostics *diagnostics)
{
    const Place place = {.file = source_path(tables->source, index)};
    if (!istra_tables_may_write(tables, place.file)) {
        diagnose_error(diagnostics, place, "only CSV tables inside the model's folder are written");
        return NULL;
    }
    gsize size = 0;
    const char *encoding = tables->encoding ? tables->encoding : "UTF-8";
    g_autofree char *bytes =
        g_convert(source_text(tables->source, index), -1, encoding, "UTF-8", NULL, &size, NULL);
    if (!bytes) {
        diagnose_error(diagnostics, place, "it holds a letter that %s does not have", encoding);
        return NULL;
    }
    g_autofree char *location = istra_tables_location(tables, place.file);
    g_autofree char *folder = g_path_get_dirname(location);
    int error = g_mkdir_with_parents(folder, 0777) == 0 ? 0 : errno;
    if (!error) {
        OutputFile *file = output_file_open(location);
        if (output_file_write(file, bytes, size))
            return file;
        error = output_file_close(file, false);
    }
    diagnose_error(diagnostics, place, "cannot be written: %s", g_strerror(error));
    return NULL;
}

bool istra_tables_write(const IstraTables *tables, IstraMessages *messages)
{
    ACCEPT_NULL(messages);
    if (IS_MISSING(messages, tables))
        return false;
    const int count = source_count(tables->source);
    OutputFile **files = g_new(OutputFile *, (size_t)count);
    int ready = 0;
    while (ready < count && (files[ready] = prepare(tables, ready, messages->diagnostics)))
        ready++;
    bool whole = ready == count;
    for (int i = 0; i < ready; i++) {
        const int error = output_file_close(files[i], whole);
        if (error && whole)
            diagnose_error(messages->diagnostics, (Place){.file = source_path(tables->source, i)},
                           "cannot be written: %s", g_strerror(error));
        whole &= !error;
    }
    g_free((void *)files);
    return whole;
}

IstraTables *istra_model_tables(const IstraModel *model)
{
    if (!model)
        return NULL;
    const Model *inner = model->model;
    Revision *revisions = g_new(Revision, (size_t)inner->override_count);
    for (int i = 0; i < inner->override_count; i++) {
        const Override *override = &inner->overrides[i];
        const Symbol *symbol = names_lookup(inner->names, SPACE_OPERAND, override->name);
        /* A plain number is written with the file's own decimal mark. */
        char *rest;
        const double number = g_ascii_strtod(override->value, &rest);
        revisions[i] = (Revision){.name = override->name,
                                  .is_setting = !symbol || symbol->kind != SYMBOL_PARAMETER,
                                  .text = *rest ? override->value : NULL,
                                  .number = number};
    }
    Source *source = source_revise(inner->source, revisions, inner->override_count);
    g_free(revisions);
    return tables_of(source, model->name, model->encoding);
}
