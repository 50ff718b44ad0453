/* Reads one experiment of a store into a record. It reads every released format as it is, and never migrates
 * the file. */
#include "data/store/store.h"

#include "data/store/database.h"

#include <glib.h>
#include <inttypes.h>
#include <math.h>

typedef struct {
    Database database;
    Record *record;
    GArray *figures;      /* those read so far of `design` */
    RecordDesign *design; /* or NULL */
    sqlite3_stmt *row;
    int column;
} RecordReader;

/* These give the row's next column. */
static int64_t next_int64(RecordReader *reader)
{
    return sqlite3_column_int64(reader->row, reader->column++);
}

static int next_int(RecordReader *reader)
{
    return (int)next_int64(reader);
}

static double next_double(RecordReader *reader)
{
    const int column = reader->column++;
    const bool null = sqlite3_column_type(reader->row, column) == SQLITE_NULL;
    return null ? NAN : sqlite3_column_double(reader->row, column);
}

/* It lasts only as long as the row. */
static const char *next_text_or_null(RecordReader *reader)
{
    return (const char *)sqlite3_column_text(reader->row, reader->column++);
}

static const char *next_text(RecordReader *reader)
{
    const char *text = next_text_or_null(reader);
    return text ? record_word(reader->record, text) : "";
}

/* Whether a row's model or design is there: the file may have been edited. */
static bool in_range(RecordReader *reader, int index, int count)
{
    if (index < 0 || index >= count)
        database_fail(&reader->database, "experiment %" PRId64 " is damaged", reader->record->id);
    return !reader->database.failed;
}

static RecordModel *next_model(RecordReader *reader)
{
    const int index = next_int(reader);
    return in_range(reader, index, reader->record->model_count) ? &reader->record->models[index] : NULL;
}

static RecordDesign *next_design(RecordReader *reader)
{
    const int index = next_int(reader);
    return in_range(reader, index, reader->record->design_count) ? &reader->record->designs[index] : NULL;
}

static void read_experiment(RecordReader *reader)
{
    Record *record = reader->record;
    record->id = next_int64(reader);
    record->kind = next_text(reader);
    record->status = next_text(reader);
    record->created = next_text(reader);
    record->version = next_text(reader);
    record->command = next_text(reader);
    const char *summary = next_text_or_null(reader);
    record->summary = summary ? arena_text(record->arena, summary) : NULL;
}

static void read_model(RecordReader *reader)
{
    Record *record = reader->record;
    RecordModel *model = ARENA_PUSH(record->arena, RecordModel, record->models, record->model_count);
    model->name = next_text(reader);
    model->time_unit = next_text(reader);
    model->source = source_new();
}

static void read_file(RecordReader *reader)
{
    RecordModel *model = next_model(reader);
    const char *path = next_text(reader), *text = next_text_or_null(reader);
    if (model)
        source_add(model->source, path, text ? text : "");
}

static void read_override(RecordReader *reader)
{
    RecordModel *model = next_model(reader);
    if (!model)
        return;
    RecordOverride *override =
        ARENA_PUSH(reader->record->arena, RecordOverride, model->overrides, model->override_count);
    override->name = next_text(reader);
    override->value = next_text(reader);
}

static void read_design(RecordReader *reader)
{
    Record *record = reader->record;
    RecordDesign *design = ARENA_PUSH(record->arena, RecordDesign, record->designs, record->design_count);
    design->model = next_int(reader);
    design->role = next_text(reader);
    design->seed = (uint64_t)next_int64(reader);
    design->warmup = next_double(reader);
    design->horizon = next_double(reader);
    design->failed = next_int(reader);
    in_range(reader, design->model, record->model_count);
}

static void read_parameter(RecordReader *reader)
{
    RecordDesign *design = next_design(reader);
    if (!design)
        return;
    RecordParameter *parameter =
        ARENA_PUSH(reader->record->arena, RecordParameter, design->parameters, design->parameter_count);
    parameter->name = next_text(reader);
    const bool named = sqlite3_column_type(reader->row, reader->column) == SQLITE_TEXT;
    parameter->choice = named ? next_text(reader) : NULL;
    parameter->value = named ? NAN : next_double(reader);
    parameter->varied = next_int(reader);
}

static void read_replication(RecordReader *reader)
{
    RecordDesign *design = next_design(reader);
    if (!design)
        return;
    RecordReplication *replication =
        ARENA_PUSH(reader->record->arena, RecordReplication, design->replications, design->replication_count);
    replication->number = next_int(reader);
    replication->deadlocked = next_int(reader);
    replication->objective = next_double(reader);
    replication->delay = next_double(reader);
}

static void fill_figure(RecordReader *reader, RecordFigure *figure)
{
    figure->scope = next_text(reader);
    figure->name = next_text(reader);
    figure->detail = next_text(reader);
    figure->metric = next_text(reader);
    figure->unit = next_text(reader);
    figure->mean = next_double(reader);
    figure->half_width = next_double(reader);
    figure->replications = next_int(reader);
    figure->drifting = next_int(reader);
}

static void keep_figures(RecordReader *reader)
{
    if (reader->design)
        record_set_figures(reader->record, reader->design, (RecordFigure *)(void *)reader->figures->data,
                           (int)reader->figures->len);
    g_array_set_size(reader->figures, 0);
}

static void read_figure(RecordReader *reader)
{
    RecordDesign *design = next_design(reader);
    if (!design)
        return;
    if (design != reader->design)
        keep_figures(reader);
    reader->design = design;
    g_array_set_size(reader->figures, reader->figures->len + 1);
    RecordFigure *figure = &g_array_index(reader->figures, RecordFigure, reader->figures->len - 1);
    fill_figure(reader, figure);
    figure->sd = next_double(reader);
    figure->lowest = next_double(reader);
    figure->highest = next_double(reader);
    figure->has_spread = !isnan(figure->sd);
}

static void read_difference(RecordReader *reader)
{
    Record *record = reader->record;
    RecordDifference *difference =
        ARENA_PUSH(record->arena, RecordDifference, record->differences, record->difference_count);
    fill_figure(reader, &difference->figure);
    difference->a = next_double(reader);
    difference->b = next_double(reader);
}

static void read_message(RecordReader *reader)
{
    const bool error = g_str_equal(next_text(reader), "error");
    Place place;
    place.file = next_text_or_null(reader);
    place.line = next_int(reader);
    place.column = next_text_or_null(reader);
    (error ? diagnose_error : diagnose_warning)(reader->record->messages, place, "%s", next_text(reader));
}

#define ROWS(columns, table, order) "SELECT " columns " FROM " table " WHERE experiment = ? ORDER BY " order
#define WORDS "scope, name, detail, metric, unit, "

static const struct {
    const char *query;
    void (*read)(RecordReader *reader);
    const char *query_of_version_1; /* if it differs */
} PARTS[] = {
    {ROWS("name, time_unit", "model", "model"), read_model, NULL},
    {ROWS("model, path, text", "model_file", "model, path"), read_file, NULL},
    {ROWS("model, name, value", "override", "model, position"), read_override, NULL},
    {ROWS("model, role, seed, warmup, horizon, failed", "design", "design"), read_design, NULL},
    {ROWS("design, name, value, varied", "parameter", "design, position"), read_parameter, NULL},
    {ROWS("design, number, deadlocked, objective, delay", "replication", "design, position"),
     read_replication, NULL},
    {ROWS("design, " WORDS "mean, half_width, replications, drifting, sd, lowest, highest", "figure",
          "design, position"),
     read_figure,
     ROWS("design, " WORDS "mean, half_width, replications, drifting, NULL, NULL, NULL", "figure",
          "design, position")},
    {ROWS(WORDS "difference, half_width, replications, drifting, a, b", "difference", "position"),
     read_difference, NULL},
    {ROWS("severity, file, line, field, text", "message", "position"), read_message, NULL},
};

static void read_rows(RecordReader *reader, const char *query, int64_t id, void (*read)(RecordReader *reader))
{
    reader->row = database_prepare(&reader->database, query);
    if (reader->row)
        sqlite3_bind_int64(reader->row, 1, id);
    while (database_step(&reader->database, reader->row)) {
        reader->column = 0;
        read(reader);
    }
    sqlite3_finalize(reader->row);
}

Record *store_read(const char *folder, int64_t id, StoreWait wait, Diagnostics *diagnostics)
{
    g_autoptr(GArray) figures = g_array_new(FALSE, TRUE, sizeof(RecordFigure));
    RecordReader reader = {.record = record_new(""), .figures = figures};
    database_open(&reader.database, folder, false, wait, diagnostics);
    if (database_has_tables(&reader.database))
        read_rows(&reader,
                  "SELECT id, kind, status, created, version, command, summary FROM experiment "
                  "WHERE ?1 IN (0, id) ORDER BY id DESC LIMIT 1",
                  id, read_experiment);
    if (!reader.record->id && id)
        database_fail(&reader.database, "there is no experiment %" PRId64, id);
    else if (!reader.record->id)
        database_fail(&reader.database, "there is no experiment yet");
    for (size_t i = 0; i < G_N_ELEMENTS(PARTS); i++)
        read_rows(&reader,
                  reader.database.version == 1 && PARTS[i].query_of_version_1 ? PARTS[i].query_of_version_1
                                                                              : PARTS[i].query,
                  reader.record->id, PARTS[i].read);
    keep_figures(&reader);
    if (database_close(&reader.database))
        return reader.record;
    record_free(reader.record);
    return NULL;
}
