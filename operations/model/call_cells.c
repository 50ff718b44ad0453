#include "operations/model/call_cells.h"

#include "data/schema/schema.h"

#include <glib.h>

bool call_cells_are_headed(Loader *loader, const Header *header)
{
    const bool is_timed = header_find(header, "arrival") >= 0 || header_find(header, "departure") >= 0;
    const bool is_placed = header_find(header, "place") >= 0;
    if (!is_placed)
        diagnose_error(loader->diagnostics, (Place){header->file, header->line, NULL},
                       "this table needs a column \"place\", which names the station of each call");
    if (!is_timed)
        diagnose_error(loader->diagnostics, (Place){header->file, header->line, NULL},
                       "this table needs its times in columns \"arrival\" and \"departure\"");
    return is_timed && is_placed;
}

static bool is_dash(const char *text)
{
    static const char *const DASHES[] = {"-", "--", "---", "–", "—", "--:--", NULL};
    return g_strv_contains(DASHES, text);
}

static bool says_pass(const char *text)
{
    return g_str_equal(text, "|") || !g_ascii_strcasecmp(text, "pass");
}

const Row *call_cells_plain(Arena *arena, const Row *row)
{
    Row plain = *row;
    bool passes = false;
    EACH_COLUMN(column, CALLS_TABLE.columns)
    {
        const Cell cell = row_cell(row, column->name);
        const bool is_stroke =
            (column->type == COLUMN_TIME || column->type == COLUMN_FLAG) && says_pass(cell.text);
        if (is_stroke || is_dash(cell.text))
            row_substitute(arena, &plain, column->name, cell_with(cell, ""));
        passes |= is_stroke;
    }
    if (passes && !cell_given(row_cell(&plain, "pass")))
        row_substitute(arena, &plain, "pass", cell_with(row_cell(row, "pass"), "yes"));
    return plain.substitutes == row->substitutes ? row : ARENA_COPY(arena, Row, &plain, 1);
}
