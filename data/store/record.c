#include "data/store/record.h"

#include "data/store/spill.h"

#include <assert.h>
#include <glib.h>
#include <string.h>
#include <time.h>

/* Once a record has this many figures in memory, those of further designs go into its spill. */
enum { MOST_FIGURES_IN_MEMORY = 50000 };

struct RecordStorage {
    gatomicrefcount owners;
    GHashTable *words;
    size_t figures_in_memory;
    Spill *spill; /* NULL until it is needed */
    Record *lender;
    Spill *lent_spill; /* the lender's, as it was when it lent its designs */
};

Record *record_new(const char *kind)
{
    Arena *arena = arena_new();
    const time_t now = time(NULL);
    struct tm utc;
    char created[32];
    strftime(created, sizeof created, "%Y-%m-%dT%H:%M:%SZ", gmtime_r(&now, &utc));
    Record *record = ARENA_NEW(arena, Record, 1);
    *record = (Record){.arena = arena,
                       .kind = arena_text(arena, kind),
                       .status = "done",
                       .created = arena_text(arena, created),
                       .version = ISTRA_BUILD_VERSION,
                       .command = "",
                       .messages = diagnostics_new(),
                       .storage = ARENA_NEW(arena, struct RecordStorage, 1)};
    g_atomic_ref_count_init(&record->storage->owners);
    record->storage->words = g_hash_table_new(g_str_hash, g_str_equal);
    return record;
}

void record_free(Record *record)
{
    if (!record || !g_atomic_ref_count_dec(&record->storage->owners))
        return;
    record_free(record->storage->lender);
    spill_free(record->storage->spill);
    g_hash_table_unref(record->storage->words);
    for (int i = 0; i < record->model_count; i++)
        source_free(record->models[i].source);
    diagnostics_free(record->messages);
    arena_free(record->arena);
}

const char *record_word(Record *record, const char *word)
{
    char *copy = g_hash_table_lookup(record->storage->words, word);
    if (!copy) {
        copy = arena_text(record->arena, word);
        g_hash_table_add(record->storage->words, copy);
    }
    return copy;
}

void record_set_figures(Record *record, RecordDesign *design, const RecordFigure *figures, int count)
{
    struct RecordStorage *storage = record->storage;
    const size_t size = (size_t)count * sizeof *figures;
    if (!storage->spill && storage->figures_in_memory >= MOST_FIGURES_IN_MEMORY)
        storage->spill = spill_new();
    design->figure_count = count;
    design->figures = storage->spill && count ? spill_put(storage->spill, figures, size) : NULL;
    if (design->figures)
        return;
    design->figures = arena_copy(record->arena, figures, size);
    storage->figures_in_memory += (size_t)count;
}

void record_borrow_designs(Record *record, Record *lender)
{
    assert(!record->storage->lender);
    g_atomic_ref_count_inc(&lender->storage->owners);
    record->storage->lender = lender;
    record->storage->lent_spill = lender->storage->spill;
    for (int i = 0; i < lender->design_count; i++)
        *ARENA_PUSH(record->arena, RecordDesign, record->designs, record->design_count) = lender->designs[i];
}

const RecordDesign *record_design(const Record *record, int index)
{
    assert(index >= 0 && index < record->design_count);
    const RecordDesign *design = &record->designs[index];
    Spill *spill = record->storage->lent_spill ? record->storage->lent_spill : record->storage->spill;
    if (spill)
        spill_will_read(spill, design->figures, (size_t)design->figure_count * sizeof *design->figures);
    return design;
}

const RecordFigure *record_figure(const RecordDesign *design, const char *scope, const char *name,
                                  const char *detail, const char *metric)
{
    for (int i = 0; i < design->figure_count; i++) {
        const RecordFigure *figure = &design->figures[i];
        if (g_str_equal(figure->metric, metric) && g_str_equal(figure->name, name) &&
            g_str_equal(figure->scope, scope) && g_str_equal(figure->detail, detail))
            return figure;
    }
    return NULL;
}

int record_find_role(const Record *record, const char *role)
{
    int design = record->design_count - 1;
    while (design >= 0 && !g_str_equal(record->designs[design].role, role))
        design--;
    return design;
}

const char *record_report_unit(const Record *record, const RecordDesign *design)
{
    for (const RecordFigure *it = design->figures; it < design->figures + design->figure_count; it++)
        if (strcmp(it->metric, "delay") == 0 || strcmp(it->metric, "duration_mean") == 0)
            return it->unit;
    return record->models[design->model].time_unit;
}

int record_deadlocked(const RecordDesign *design)
{
    int count = 0;
    for (int i = 0; i < design->replication_count; i++)
        count += design->replications[i].deadlocked;
    return count;
}
