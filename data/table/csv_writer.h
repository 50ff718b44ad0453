/* All CSV that Istra writes goes through this module. It makes sure that a user's text stays text when a
 * spreadsheet opens the file. Start from `{.out = string}`, put the cells, and end each row. */
#ifndef DATA_TABLE_CSV_WRITER_H
#define DATA_TABLE_CSV_WRITER_H

#include <glib.h>
#include <stdbool.h>
#include <stdio.h>

typedef struct {
    GString *out;
    FILE *stream; /* If it is set, `out` is only a buffer for it. End with csv_flush, and then ask ferror. */
    bool model;   /* a table of a model, whose cells must read back unchanged */
    char separator; /* 0 for a comma */
    bool in_row;
} CsvWriter;

/* Puts text that came from a user or an imported file; NULL is empty. If a spreadsheet would run it as a
 * formula it gets a leading `'`, or in a model a leading no-break space, which the table reader trims. The
 * first cell of a model's row must not start with `#`: see hash_mark.h. */
void csv_put_text(CsvWriter *writer, const char *text);

/* Puts the text as it is, in quotes if it needs them. Use this for Istra's own words, times and formulas. */
void csv_put_verbatim(CsvWriter *writer, const char *text);

/* Puts ten significant digits with a decimal point, whatever the locale. The cell is empty if the value is
 * not finite. */
void csv_put_number(CsvWriter *writer, double value);
void csv_put_integer(CsvWriter *writer, long long value);

/* One cell for each of `headings`, which are separated by spaces. It does not end the row. */
void csv_put_headings(CsvWriter *writer, const char *headings);

void csv_end_row(CsvWriter *writer);
void csv_flush(CsvWriter *writer);

#endif
