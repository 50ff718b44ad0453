#include "tests/support/sources.h"

#include <glib.h>
#include <string.h>

Source *source_of(const char *path, ...)
{
    Source *source = source_new();
    va_list arguments;
    va_start(arguments, path);
    for (; path; path = va_arg(arguments, const char *))
        source_add(source, path, va_arg(arguments, const char *));
    va_end(arguments);
    return source;
}

const char *source_file(const Source *source, const char *path)
{
    for (int i = 0; i < source_count(source); i++)
        if (strcmp(source_path(source, i), path) == 0)
            return source_text(source, i);
    return NULL;
}

char *diagnostics_lines(const Diagnostics *diagnostics)
{
    GString *lines = g_string_new(NULL);
    for (int i = 0; i < diagnostics_count(diagnostics); i++)
        g_string_append_printf(lines, "%s\n", diagnostics_at(diagnostics, i)->message);
    return g_string_free(lines, FALSE);
}
