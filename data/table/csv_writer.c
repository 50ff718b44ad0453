#include "data/table/csv_writer.h"

#include "data/base/digits.h"

#include <csv.h>
#include <math.h>
#include <string.h>

#define NO_BREAK_SPACE "\u00a0"

/* Begins a cell, and gives its place, which has room for `size` bytes. GLib's own appending would take most
 * of the time of a long trace. */
static inline char *begin_cell(CsvWriter *writer, size_t size)
{
    GString *out = writer->out;
    const size_t length = out->len;
    if (length + size + 2 > out->allocated_len)
        g_string_truncate(g_string_set_size(out, length + size + 1), length);
    char *to = out->str + length;
    if (writer->in_row)
        *to++ = (char)(writer->separator ? writer->separator : ',');
    writer->in_row = true;
    return to;
}

static inline void end_cell(CsvWriter *writer, char *end)
{
    *end = '\0';
    writer->out->len = (size_t)(end - writer->out->str);
}

void csv_put_verbatim(CsvWriter *writer, const char *text)
{
    /* A spreadsheet may split at `;` or a tab whatever the file was written with, so those are quoted too. */
    static const bool NEEDS_QUOTES[256] = {
        [','] = 1, [';'] = 1, ['"'] = 1, ['\t'] = 1, ['\r'] = 1, ['\n'] = 1};
    const size_t length = strlen(text), most = 2 * length + 2;
    char *to = begin_cell(writer, most);
    bool quoted = length && (text[0] == ' ' || text[length - 1] == ' ');
    for (size_t i = 0; i < length; i++) {
        to[i] = text[i];
        quoted |= NEEDS_QUOTES[(unsigned char)text[i]];
    }
    end_cell(writer, to + (quoted ? csv_write(to, most, text, length) : length));
}

void csv_put_text(CsvWriter *writer, const char *text)
{
    static const bool BEGINS_FORMULA[256] = {
        ['='] = 1, ['+'] = 1, ['-'] = 1, ['@'] = 1, ['\t'] = 1, ['\r'] = 1};
    if (!text || !BEGINS_FORMULA[(unsigned char)text[0]]) {
        csv_put_verbatim(writer, text ? text : "");
        return;
    }
    g_autofree char *guarded = g_strconcat(writer->model ? NO_BREAK_SPACE : "'", text, NULL);
    csv_put_verbatim(writer, guarded);
}

void csv_put_number(CsvWriter *writer, double value)
{
    char *to = begin_cell(writer, DIGITS_ROOM);
    end_cell(writer, isfinite(value) ? digits_of_number(to, value) : to);
}

void csv_put_integer(CsvWriter *writer, long long value)
{
    end_cell(writer, digits_of_integer(begin_cell(writer, DIGITS_ROOM), value));
}

void csv_put_headings(CsvWriter *writer, const char *headings)
{
    g_auto(GStrv) words = g_strsplit(headings, " ", -1);
    for (char **word = words; *word; word++)
        csv_put_verbatim(writer, *word);
}

void csv_end_row(CsvWriter *writer)
{
    g_string_append_c(writer->out, '\n');
    writer->in_row = false;
    if (writer->stream && writer->out->len >= 1 << 16)
        csv_flush(writer);
}

void csv_flush(CsvWriter *writer)
{
    (void)fwrite(writer->out->str, 1, writer->out->len, writer->stream);
    g_string_truncate(writer->out, 0);
}
