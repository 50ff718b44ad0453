#include "operations/model/attribute_table.h"

#include "data/base/text.h"
#include "data/formula/choices.h"
#include "operations/model/dates.h"
#include "operations/model/vocabulary.h"

#include <glib.h>
#include <string.h>

static Cell heading_of(const Header *header, int column, const char *text)
{
    return (Cell){.text = text, .place = {header->file, header->line, header->headings[column]}};
}

void attributes_declare(ModelSpec *spec, Loader *loader, const Header *header)
{
    for (int i = 0; i < header->count; i++) {
        if (header->known[i])
            continue;
        /* `Due Time` answers to due_time too. */
        const Cell joined = heading_of(header, i, header->keys[i]),
                   written = heading_of(header, i, header->headings[i]);
        const Symbol *known = names_find(loader, joined, SYMBOL_ATTRIBUTE);
        const int attribute = known ? known->index : attribute_declare(spec, loader, written);
        if (attribute >= 0 && !names_lookup(loader->names, SPACE_OPERAND, joined.text))
            names_declare(loader, joined, SYMBOL_ATTRIBUTE, attribute);
        if (attribute >= 0 && !names_lookup(loader->names, SPACE_OPERAND, written.text))
            names_declare(loader, written, SYMBOL_ATTRIBUTE, attribute);
    }
}

typedef struct {
    ModelSpec *spec;
    Loader *loader;
    Table table;
    bool *read, *text, *time_of_day, *parsed; /* by attribute */
    const Header *header;                     /* whose columns `attributes` numbers */
    int *attributes;
    unsigned *times; /* by attribute: how its column is read as times of day, or 0 */
} AttributeReader;

/* The attribute of each column of a row, or -1. */
static const int *columns_of(AttributeReader *reader, const Row *row)
{
    if (reader->header == row->header)
        return reader->attributes;
    const Header *header = reader->header = row->header;
    reader->attributes = ARENA_NEW(reader->loader->arena, int, header->count);
    for (int i = 0; i < header->count; i++) {
        const Symbol *symbol =
            names_find(reader->loader, heading_of(header, i, header->headings[i]), SYMBOL_ATTRIBUTE);
        reader->attributes[i] = symbol && !header->known[i] ? symbol->index : -1;
    }
    return reader->attributes;
}

static void gather_uses(AttributeReader *reader)
{
    const Names *names = reader->loader->names;
    for (int i = 0; i < names_count(names, SPACE_OPERAND); i++) {
        const Symbol *symbol = names_at(names, SPACE_OPERAND, i);
        if (symbol->kind == SYMBOL_ATTRIBUTE) {
            reader->read[symbol->index] |= symbol->read || symbol->index <= reader->spec->length;
            reader->text[symbol->index] |= symbol->is_text && symbol->index > reader->spec->length;
        }
    }
}

/* What `match` compares is text, unless a formula reads it or sets it as a number. */
static void gather_matches(AttributeReader *reader)
{
    const Operations *operations = &reader->spec->operations;
    bool *number = ARENA_NEW(reader->loader->arena, bool, reader->spec->attribute_count);
    for (int i = 0; i < operations->count; i++)
        for (int s = 0; s < operations->items[i].set_count; s++)
            number[operations->items[i].sets[s].attribute] = true;
    for (int a = 0; a < reader->spec->attribute_count; a++)
        number[a] = (number[a] || reader->read[a]) && !reader->text[a];
    for (int pass = 0; pass < 2; pass++) {
        for (int m = 0; m < operations->rendezvous_count; m++) {
            const Rendezvous *rendezvous = operations->rendezvous[m];
            for (const Match *match = rendezvous->matches;
                 match < rendezvous->matches + rendezvous->match_count; match++) {
                const int sides[] = {match->mine, match->theirs};
                const bool numbers =
                    (sides[0] >= 0 && number[sides[0]]) || (sides[1] >= 0 && number[sides[1]]);
                for (int i = 0; i < 2; i++) {
                    if (numbers && (sides[i] == MATCH_LABEL || reader->text[sides[i]]))
                        diagnose_error(reader->loader->diagnostics, rendezvous->place,
                                       "compares a text with a number");
                    if (sides[i] == MATCH_LABEL)
                        continue;
                    number[sides[i]] = numbers;
                    reader->read[sides[i]] = true;
                    reader->text[sides[i]] |= pass == 1 && !numbers;
                }
            }
        }
    }
}

/* An attribute is a time of day where `earliest` or `due` reads it other than as an offset. */
static void gather_times(AttributeReader *reader)
{
    const Operations *operations = &reader->spec->operations;
    for (int i = 0; i < operations->count; i++) {
        const Formula *times[] = {&operations->items[i].earliest, &operations->items[i].due};
        for (int t = 0; t < 2; t++)
            if (formula_given(times[t]) && !(times[t]->reads & (READS_PLAN | READS_NOW)))
                formula_mark_attributes(times[t], reader->time_of_day);
    }
    for (const Row *row = reader->table.rows; row < reader->table.rows + reader->table.count; row++) {
        const int *attributes = columns_of(reader, row);
        for (int i = 0; i < row->header->count; i++)
            if (attributes[i] >= 0 && reader->time_of_day[attributes[i]] && !reader->times[attributes[i]])
                reader->times[attributes[i]] =
                    formula_time_column(reader->loader, reader->table, row->header->keys[i]);
    }
}

/* Only a column that is read as numbers is judged, so a log may keep dates that the model does not use. */
static const bool *resolve_dates(AttributeReader *reader)
{
    bool *dated = ARENA_NEW(reader->loader->arena, bool, reader->spec->attribute_count);
    for (const Row *row = reader->table.rows; row < reader->table.rows + reader->table.count; row++) {
        if (row > reader->table.rows && row->header == row[-1].header)
            continue;
        Table file = {1, row};
        while (row + file.count < reader->table.rows + reader->table.count &&
               row[file.count].header == row->header)
            file.count++;
        const int *attributes = columns_of(reader, row);
        for (int i = 0; i < row->header->count; i++)
            if (attributes[i] >= 0 && reader->read[attributes[i]] && !reader->text[attributes[i]])
                dated[attributes[i]] |= dates_resolve_attribute(reader->loader, file, row->header->keys[i]);
    }
    return dated;
}

static Formula read_value(AttributeReader *reader, int attribute, Cell cell)
{
    /* A text is the number that stands for it. */
    if (reader->text[attribute])
        cell.text = arena_printf(reader->loader->arena, "%d",
                                 names_intern_text(reader->loader, choices_apply(reader->loader, cell).text));
    return formula_parse(reader->loader, cell, READS_ANY | reader->times[attribute],
                         text_hash(reader->spec->attributes[attribute]->key));
}

static bool is_numeral(const char *text)
{
    return !text[strspn(text, "0123456789.:")];
}

/* Whether one attribute is text is known only once the formulas of the others are read, so they are tried
 * first, in silence, until no further column turns out to be read. */
static void gather_readers(AttributeReader *reader)
{
    Loader *loader = reader->loader, quiet = *loader;
    quiet.diagnostics = diagnostics_new();
    reader->loader = &quiet;
    bool *fresh = ARENA_NEW(loader->arena, bool, reader->spec->attribute_count);
    for (bool more = true; more; gather_uses(reader)) {
        more = false;
        for (int a = 0; a < reader->spec->attribute_count; a++) {
            fresh[a] = reader->read[a] && !reader->text[a] && !reader->parsed[a];
            reader->parsed[a] |= fresh[a];
            more |= fresh[a];
        }
        for (const Row *row = reader->table.rows; more && row < reader->table.rows + reader->table.count;
             row++) {
            const int *attributes = columns_of(reader, row);
            for (int i = 0; i < row->header->count; i++)
                if (attributes[i] >= 0 && fresh[attributes[i]] && !is_numeral(row_cell_at(row, i).text))
                    read_value(reader, attributes[i], row_cell_at(row, i));
        }
    }
    diagnostics_free(quiet.diagnostics);
    reader->loader = loader;
}

static bool reads_any(const Formula *formula, const Assignment *others, int count, bool *marks,
                      int attribute_count)
{
    if (!(formula->reads & READS_ATTRIBUTE))
        return false;
    memset(marks, 0, (size_t)attribute_count);
    formula_mark_attributes(formula, marks);
    for (int i = 0; i < count; i++)
        if (marks[others[i].attribute])
            return true;
    return false;
}

static void order_by_need(AttributeReader *reader, Arrival *arrival, bool *marks)
{
    Assignment *rest = arrival->attributes;
    for (int left = arrival->attribute_count; left > 0; left--, rest++) {
        int i = 0;
        while (i < left && reads_any(&rest[i].value, rest, left, marks, reader->spec->attribute_count))
            i++;
        if (i == left) {
            diagnose_error(reader->loader->diagnostics, rest->value.body->cell.place,
                           "the attributes of this row read one another in a circle");
            return;
        }
        const Assignment ready = rest[i];
        rest[i] = rest[0];
        rest[0] = ready;
    }
}

void attributes_resolve(ModelSpec *spec, Loader *loader, Table table)
{
    const int count = spec->attribute_count;
    bool *flags = ARENA_NEW(loader->arena, bool, 5 * count);
    AttributeReader reader = {spec,
                              loader,
                              table,
                              flags,
                              flags + count,
                              flags + 2 * count,
                              flags + 3 * count,
                              .times = ARENA_NEW(loader->arena, unsigned, count)};
    gather_uses(&reader);
    gather_readers(&reader);
    gather_matches(&reader);
    gather_readers(&reader);
    spec->attribute_dated = resolve_dates(&reader);
    gather_times(&reader);
    spec->attribute_read = reader.read;
    for (int r = 0; r < table.count; r++) {
        const Row *row = &table.rows[r];
        const int *attributes = columns_of(&reader, row);
        Arrival *arrival = &spec->arrivals[r];
        arrival->attributes = ARENA_NEW(loader->arena, Assignment, row->header->count);
        for (int i = 0; i < row->header->count; i++)
            if (attributes[i] >= 0 && reader.read[attributes[i]] && cell_given(row_cell_at(row, i)))
                arrival->attributes[arrival->attribute_count++] =
                    (Assignment){attributes[i], read_value(&reader, attributes[i], row_cell_at(row, i))};
        order_by_need(&reader, arrival, flags + 4 * count);
    }
}
