#include "data/table.h"

#include "data/sheet.h"
#include "data/text.h"

#include <string.h>

enum { BAD_ROWS_MAX = 50 };

/* Where the cells of a column of the file go, besides a column of the header. */
enum { COLUMN_UNHEADED = -1, COLUMN_NOTE = -2 };

typedef struct {
    Arena *arena;
    Diagnostics *diagnostics;
    Header *header;
    const char *first_column;
    int key_column;  /* in the file; -1 if the table needs none */
    int left_column; /* the first that has a heading */
    int width;
    int columns[SHEET_COLUMNS_MAX];
} Reader;

const char *heading_key(Arena *arena, const char *heading)
{
    return g_strdelimit(arena_text(arena, text_key(arena, heading)), " ", '_');
}

static int header_find(const Header *header, const char *key)
{
    for (int i = 0; i < header->count; i++)
        if (header->keys[i][0] == key[0] && strcmp(header->keys[i], key) == 0)
            return i;
    return -1;
}

static Place place_of(const Reader *reader, const SheetRow *row, const char *column)
{
    return (Place){reader->header->file, row->line, column};
}

static int add_column(Reader *reader, const SheetRow *row, const char *heading)
{
    Header *header = reader->header;
    const char *key = heading_key(reader->arena, heading);
    if (!*key)
        return COLUMN_UNHEADED;
    if (strcmp(key, "note") == 0)
        return COLUMN_NOTE;
    if (header_find(header, key) >= 0) {
        diagnose_error(reader->diagnostics, place_of(reader, row, heading), "this column is there twice");
        return COLUMN_NOTE;
    }
    header->keys[header->count] = key;
    header->headings[header->count] = arena_text(reader->arena, heading);
    return header->count++;
}

static void report_no_key(Reader *reader, const SheetRow *row)
{
    Suggestion near = {.wanted = reader->first_column};
    for (int i = 0; i < reader->header->count; i++)
        suggestion_offer(&near, reader->header->headings[i]);
    diagnose_error(reader->diagnostics, place_of(reader, row, NULL),
                   "no row of headings with a column \"%s\"%s", reader->first_column,
                   near.best ? arena_printf(reader->arena, " (is \"%s\" meant as that?)", near.best)
                             : "; headings go above the rows, separated by commas, semicolons or tabs");
}

static bool read_header(Reader *reader, const SheetRow *row)
{
    Header *header = reader->header;
    if (row->fault) {
        diagnose_error(reader->diagnostics, place_of(reader, row, NULL), "%s", row->fault);
        return false;
    }
    header->line = row->line;
    header->keys = ARENA_NEW(reader->arena, const char *, row->count);
    header->headings = ARENA_NEW(reader->arena, const char *, row->count);
    header->known = ARENA_NEW(reader->arena, bool, row->count);
    reader->width = row->count;
    reader->key_column = reader->left_column = -1;
    for (int i = 0; i < row->count; i++) {
        int column = reader->columns[i] = add_column(reader, row, sheet_cell(row, i));
        if (column != COLUMN_UNHEADED && reader->left_column < 0)
            reader->left_column = i;
        if (column >= 0 && strcmp(header->keys[column], reader->first_column) == 0)
            reader->key_column = i;
    }
    if (reader->key_column >= 0 || !*reader->first_column)
        return true;
    report_no_key(reader, row);
    header->count = 0;
    return false;
}

static int column_of(const Reader *reader, int position)
{
    return position < reader->width ? reader->columns[position] : COLUMN_UNHEADED;
}

/* A row with nothing but a note, or the headings again, as where two files were pasted together. */
static bool says_nothing(const Reader *reader, const SheetRow *row)
{
    bool only_notes = true, headings = true;
    for (int i = 0; i < MAX(row->count, reader->width) && (only_notes || headings); i++) {
        int column = column_of(reader, i);
        const char *cell = sheet_cell(row, i);
        if (column == COLUMN_NOTE)
            continue;
        only_notes &= !*cell;
        headings &= strcmp(cell, column >= 0 ? reader->header->headings[column] : "") == 0;
    }
    return !row->fault && (only_notes || headings);
}

static bool check_row(const Reader *reader, const SheetRow *row)
{
    Diagnostics *diagnostics = reader->diagnostics;
    Place place = place_of(reader, row, NULL);
    if (row->fault) {
        diagnose_error(diagnostics, place, "%s", row->fault);
        return false;
    }
    for (int i = 0; i < row->count; i++) {
        int column = column_of(reader, i);
        const char *cell = sheet_cell(row, i);
        if (*cell && column == COLUMN_UNHEADED) {
            diagnose_error(diagnostics, place,
                           "\"%s\" is in cell %d, which has no heading; a cell that holds a %s needs quotes",
                           cell, i + 1, reader->header->separator == ';' ? "semicolon" : "comma");
            return false;
        }
        if (column >= 0 && is_spreadsheet_error(cell)) {
            diagnose_error(diagnostics, place_of(reader, row, reader->header->headings[column]),
                           "the spreadsheet saved its error %s in place of a value", cell);
            return false;
        }
    }
    if (reader->key_column < 0 || *sheet_cell(row, reader->key_column))
        return true;
    place.column = reader->header->headings[reader->columns[reader->key_column]];
    diagnose_error(diagnostics, place, "this cell is empty, and every row needs one");
    return false;
}

static Row make_row(const Reader *reader, const SheetRow *row)
{
    const char **cells = ARENA_NEW(reader->arena, const char *, reader->header->count);
    for (int i = 0; i < reader->width; i++) {
        const char *cell = sheet_cell(row, i);
        if (reader->columns[i] >= 0)
            cells[reader->columns[i]] = *cell ? arena_text(reader->arena, cell) : "";
    }
    return (Row){.header = reader->header, .line = row->line, .cells = cells};
}

static Table read_rows(const Reader *reader, Sheet *sheet)
{
    Row *rows = NULL;
    int count = 0, bad = 0;
    int limit = MIN(TABLE_ROWS_MAX, TABLE_CELLS_MAX / MAX(reader->header->count, 1));
    for (const SheetRow *row; (row = sheet_next(sheet));) {
        if (sheet_is_remark(row, reader->left_column) || says_nothing(reader, row))
            continue;
        if (count == limit) {
            diagnose_error(reader->diagnostics, place_of(reader, row, NULL),
                           "more than %d rows, which is the limit for a table of this width", limit);
            return (Table){0};
        }
        if (check_row(reader, row)) {
            *ARENA_PUSH(reader->arena, Row, rows, count) = make_row(reader, row);
        } else if (++bad == BAD_ROWS_MAX) {
            diagnose_error(reader->diagnostics, place_of(reader, row, NULL),
                           "%d rows could not be read, so the rest were not tried", bad);
            break;
        }
    }
    return (Table){count, rows};
}

/* Sorting a sheet can move rows above its headings, where they must not pass for a title. Those are as wide
 * as the headings, touch them, and have a name and something more. */
static void check_above_header(const Reader *reader, const char *text)
{
    Sheet *sheet = sheet_open(text, reader->first_column);
    int line = 0;
    for (const SheetRow *row; (row = sheet_next(sheet)) && row->line < sheet->header_line;) {
        const char *key = sheet_cell(row, MAX(reader->key_column, 0));
        bool like_data = !sheet_is_remark(row, reader->left_column) && sheet_filled(row) > 1 && *key &&
                         !strchr(key, ':') && row->width >= reader->width && row->count <= reader->width;
        line = like_data ? row->line : 0;
    }
    if (line)
        diagnose_error(
            reader->diagnostics, (Place){reader->header->file, line, NULL},
            "this row is above the headings: move it below them or, if it is a title, start it with #");
    sheet_close(sheet);
}

Table table_read(Arena *arena, const char *file, const char *text, const char *first_column, Header *header,
                 Diagnostics *diagnostics)
{
    *header = (Header){.file = arena_text(arena, file)};
    if (!g_utf8_validate(text, -1, NULL)) {
        diagnose_error(diagnostics, (Place){.file = file}, "this is not UTF-8 text");
        return (Table){0};
    }
    Reader reader = {
        .arena = arena, .diagnostics = diagnostics, .header = header, .first_column = first_column};
    Sheet *sheet = sheet_open(text, first_column);
    header->separator = sheet->separator;
    const SheetRow *row = sheet_next(sheet);
    while (row && row->line != sheet->header_line)
        row = sheet_next(sheet);
    Table table = {0};
    if (row && read_header(&reader, row)) {
        if (header->line > 1)
            check_above_header(&reader, text);
        table = read_rows(&reader, sheet);
    }
    sheet_close(sheet);
    return table;
}

void header_check(Arena *arena, Header *header, const TableFormat *format, Diagnostics *diagnostics)
{
    g_auto(GStrv) columns = g_strsplit(format->columns, " ", -1);
    for (int i = 0; i < header->count; i++) {
        header->known[i] = g_strv_contains((const char *const *)columns, header->keys[i]);
        if (header->known[i] || format->open)
            continue;
        Suggestion near = {.wanted = header->keys[i]};
        for (char **column = columns; *column; column++)
            suggestion_offer(&near, *column);
        suggestion_offer(&near, "note");
        g_autofree char *all = g_strjoinv(", ", columns);
        diagnose_error(diagnostics, (Place){header->file, header->line, header->headings[i]},
                       "unknown column%s",
                       near.best ? suggestion_text(arena, &near)
                                 : arena_printf(arena, "; this table has %s and note", all));
    }
}

static Cell own_cell(const Row *row, const char *text, const char *heading)
{
    const Header *header = row->header;
    return (Cell){text, {header->file, row->line, heading}, header->instance, header->separator};
}

static const Cell *substitute_for(const Row *row, const char *column)
{
    for (const Substitute *substitute = row->substitutes; substitute; substitute = substitute->next)
        if (strcmp(substitute->column, column) == 0)
            return &substitute->cell;
    return NULL;
}

Cell row_cell_at(const Row *row, int column)
{
    const Cell *substitute = substitute_for(row, row->header->keys[column]);
    return substitute ? *substitute : own_cell(row, row->cells[column], row->header->headings[column]);
}

Cell row_cell(const Row *row, const char *column)
{
    int position = header_find(row->header, column);
    if (position >= 0)
        return row_cell_at(row, position);
    const Cell *substitute = substitute_for(row, column);
    return substitute ? *substitute : own_cell(row, "", column);
}

void row_substitute(Arena *arena, Row *row, const char *column, Cell cell)
{
    Substitute substitute = {column, cell, row->substitutes};
    row->substitutes = ARENA_COPY(arena, Substitute, &substitute, 1);
}
