#include "operations/model/outage_table.h"

#include "data/base/text.h"
#include "data/formula/choices.h"
#include "data/table/list.h"
#include "operations/model/vocabulary.h"

#include <glib.h>

enum { CLOSABLE = SYMBOL_BOOLEAN | SYMBOL_GROUP | SYMBOL_BUNKER };

static void read_closures(Outage *outage, Loader *loader, const Row *row)
{
    Cell cell = row_cell(row, "element");
    const char *effects = column_named(&OUTAGES_TABLE.columns, "effect")->words;
    const bool pause = column_choice(loader, row, &OUTAGES_TABLE.columns, "effect");
    const bool single = names_find(loader, cell, CLOSABLE);
    const List items = single ? (List){1, &cell} : list_split(loader, cell);
    for (int i = 0; i < items.count; i++) {
        Cell name = items.items[i], effect = cell_with(cell, "");
        if (!single)
            list_item(loader, items.items[i], &name, &effect);
        const Symbol *symbol = names_resolve(loader, name, CLOSABLE, "element");
        if (!symbol)
            continue;
        if (symbol->kind == SYMBOL_BUNKER && formula_given(&outage->runtime))
            diagnose_error(loader->diagnostics, cell.place, "a bunker has no running hours: use uptime");
        *ARENA_PUSH(loader->arena, Closure, outage->closures, outage->closure_count) = (Closure){
            symbol->index,
            cell_given(effect) ? cell_choice(loader, choices_apply(loader, effect), effects) : pause};
        /* The first name alone, so that a storm that closes one more element is the same storm. */
        outage->hash = i ? outage->hash : text_hash(symbol->key);
    }
}

static void check_timing(Loader *loader, const Row *row, Place place)
{
    const int at = cell_given(row_cell(row, "at")), runtime = cell_given(row_cell(row, "runtime"));
    const int repeats = cell_given(row_cell(row, "every")) + cell_given(row_cell(row, "uptime")) + runtime;
    if (!at && !repeats)
        diagnose_error(loader->diagnostics, place, "say when the outage comes: at, every, uptime or runtime");
    if (repeats > 1)
        diagnose_error(loader->diagnostics, place,
                       "an outage comes again by one of every, uptime and runtime");
    if (at && runtime)
        diagnose_error(loader->diagnostics, row_cell(row, "at").place,
                       "a failure by running hours has no time of day");
    if (!cell_given(row_cell(row, "duration")))
        diagnose_error(loader->diagnostics, row_cell(row, "duration").place,
                       "is empty: say how long it lasts");
}

void outages_read(ModelSpec *spec, Loader *loader)
{
    const Table table = assembly_table(loader->assembly, &OUTAGES_TABLE.format);
    g_autofree uint64_t *hashes = g_new0(uint64_t, (size_t)table.count + 1);
    const unsigned times = formula_time_column(loader, table, "at");
    spec->outage_count = table.count;
    spec->outages = ARENA_NEW(loader->arena, Outage, table.count);
    for (int i = 0; i < table.count; i++) {
        const Row *row = &table.rows[i];
        Outage *outage = &spec->outages[i];
        outage->place = (Place){row->header->file, row->line, NULL};
        columns_read(outage->formulas, &OUTAGES_TABLE.columns, loader, row, (RowContext){.times = times});
        outage->each = choices_flag(loader, row_cell(row, "each")) || formula_given(&outage->runtime);
        read_closures(outage, loader, row);
        check_timing(loader, row, outage->place);
        hashes[i] = outage->hash ^ text_hash("outage");
    }
    rows_tell_apart(loader, table, hashes);
    for (int i = 0; i < table.count; i++)
        spec->outages[i].hash = hashes[i];
}

void outages_bind(ModelSpec *spec, Binder *binder)
{
    spec->outages = ARENA_COPY(binder->arena, Outage, spec->outages, spec->outage_count);
    for (Outage *outage = spec->outages; outage < spec->outages + spec->outage_count; outage++)
        columns_bind(outage->formulas, &OUTAGES_TABLE.columns, binder);
}
