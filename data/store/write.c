/* Adds a record to a store. All its rows are written in one transaction, so a store never holds half an
 * experiment. */
#include "data/store/store.h"

#include "data/store/database.h"

#include <errno.h>
#include <glib.h>
#include <math.h>
#include <sys/stat.h>
#include <unistd.h>

/* 0, or the errno that making the folder and a file in it would meet. */
static int folder_obstacle(const char *folder)
{
    struct stat status;
    if (stat(folder, &status) == 0) {
        if (!S_ISDIR(status.st_mode))
            return ENOTDIR;
        return access(folder, W_OK | X_OK) == 0 ? 0 : errno;
    }
    const int cause = errno;
    g_autofree char *parent = g_path_get_dirname(folder);
    return cause == ENOENT && *folder && !g_str_equal(parent, folder) ? folder_obstacle(parent) : cause;
}

static bool refuse_path(const char *path, int cause, Diagnostics *diagnostics)
{
    diagnose_error(diagnostics, (Place){.file = path}, "cannot write the results: %s", g_strerror(cause));
    return false;
}

bool store_check(const char *folder, StoreWait wait, Diagnostics *diagnostics)
{
    const int obstacle = folder_obstacle(folder);
    if (obstacle)
        return refuse_path(folder, obstacle, diagnostics);
    g_autofree char *path = database_path(folder);
    if (access(path, R_OK | W_OK) != 0)
        return errno == ENOENT || refuse_path(path, errno, diagnostics);
    Database database;
    database_open(&database, folder, false, wait, diagnostics);
    return database_close(&database);
}

typedef struct {
    Database database;
    const Record *record;
    int64_t id;
} RecordWriter;

/* Binds the next values of a row, from column `at`, and gives the column after them. `types` has a letter for
 * each: i for an int, l for an int64_t, d for a double, t for a text or NULL. */
static int bind_values(sqlite3_stmt *row, int at, const char *types, ...)
{
    va_list values;
    va_start(values, types);
    for (; row && *types; types++, at++) {
        if (*types == 't')
            sqlite3_bind_text(row, at, va_arg(values, const char *), -1, SQLITE_STATIC);
        else if (*types == 'd')
            sqlite3_bind_double(row, at, va_arg(values, double));
        else
            sqlite3_bind_int64(row, at, *types == 'l' ? va_arg(values, int64_t) : va_arg(values, int));
    }
    va_end(values);
    return at;
}

static int bind_figure(sqlite3_stmt *row, int at, const RecordFigure *f)
{
    return bind_values(row, at, "tttttddii", f->scope, f->name, f->detail, f->metric, f->unit, f->mean,
                       f->half_width, f->replications, f->drifting);
}

/* An INSERT whose first value, the experiment, is bound already. */
static sqlite3_stmt *prepare_insert(RecordWriter *writer, const char *table, int columns)
{
    g_autoptr(GString) sql = g_string_new(NULL);
    g_string_printf(sql, "INSERT INTO %s VALUES (?", table);
    while (--columns)
        g_string_append(sql, ",?");
    sqlite3_stmt *row = database_prepare(&writer->database, g_string_append_c(sql, ')')->str);
    bind_values(row, 1, "l", writer->id);
    return row;
}

static void insert(RecordWriter *writer, sqlite3_stmt *row)
{
    database_step(&writer->database, row);
    sqlite3_reset(row);
}

/* A user may have deleted an experiment from some tables and left its rows in others. The new id lies above
 * every id in any table, so that those rows can neither block the new experiment nor become part of it. */
static int64_t next_id(Database *database)
{
    static const char *const parts[] = {"model",       "model_file", "override",   "design", "parameter",
                                        "replication", "figure",     "difference", "message"};
    int64_t last = database_integer(database, "SELECT max(id) FROM experiment");
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
        g_autofree char *sql = g_strconcat("SELECT max(experiment) FROM ", parts[i], NULL);
        const int64_t id = database_integer(database, sql);
        last = MAX(last, id);
    }
    if (last == INT64_MAX)
        database_fail(database, "cannot write the results: the experiments have used up their numbers");
    return database->failed ? 0 : last + 1;
}

static void write_experiment(RecordWriter *writer)
{
    const Record *r = writer->record;
    sqlite3_stmt *row = prepare_insert(writer, "experiment", 7);
    bind_values(row, 2, "tttttt", r->kind, r->status, r->created, r->version, r->command, r->summary);
    insert(writer, row);
    sqlite3_finalize(row);
}

static void write_models(RecordWriter *writer)
{
    sqlite3_stmt *row = prepare_insert(writer, "model", 4), *file = prepare_insert(writer, "model_file", 4),
                 *override = prepare_insert(writer, "override", 5);
    for (int m = 0; m < writer->record->model_count; m++) {
        const RecordModel *model = &writer->record->models[m];
        bind_values(row, 2, "itt", m, model->name, model->time_unit);
        insert(writer, row);
        for (int i = 0; i < source_count(model->source); i++) {
            bind_values(file, 2, "itt", m, source_path(model->source, i), source_text(model->source, i));
            insert(writer, file);
        }
        for (int i = 0; i < model->override_count; i++) {
            bind_values(override, 2, "iitt", m, i, model->overrides[i].name, model->overrides[i].value);
            insert(writer, override);
        }
    }
    sqlite3_finalize(override);
    sqlite3_finalize(file);
    sqlite3_finalize(row);
}

/* An INSERT for a table with many rows for each design. SQLite takes a third less time for rows that come
 * together, but such a statement is slow to prepare. So it is prepared only when a design has enough rows for
 * it. */
typedef struct {
    const char *table;
    int columns; /* after the experiment and the design */
    int (*bind)(sqlite3_stmt *row, int at, const RecordDesign *design, int index);
    sqlite3_stmt *single, *batch;
} DesignInsert;

enum { BATCH_ROWS = 16, LEAST_BATCHED_ROWS = 128 };

static sqlite3_stmt *prepare_rows(RecordWriter *writer, const DesignInsert *table, int rows)
{
    g_autoptr(GString) sql = g_string_new(NULL);
    g_string_printf(sql, "INSERT INTO %s VALUES ", table->table);
    for (int row = 0; row < rows; row++) {
        g_string_append(sql, row ? ",(?1,?2" : "(?1,?2");
        for (int column = 0; column < table->columns; column++)
            g_string_append(sql, ",?");
        g_string_append_c(sql, ')');
    }
    return database_prepare(&writer->database, sql->str);
}

static void insert_rows(RecordWriter *writer, DesignInsert *table, int number, int count)
{
    const RecordDesign *design = record_design(writer->record, number);
    if (!table->batch && count >= LEAST_BATCHED_ROWS)
        table->batch = prepare_rows(writer, table, BATCH_ROWS);
    if (!table->single && count)
        table->single = prepare_rows(writer, table, 1);
    for (int i = 0; i < count && !writer->database.failed;) {
        const bool batched = table->batch && count - i >= BATCH_ROWS;
        sqlite3_stmt *row = batched ? table->batch : table->single;
        int at = bind_values(row, 1, "li", writer->id, number);
        for (const int end = i + (batched ? BATCH_ROWS : 1); i < end; i++)
            at = table->bind(row, bind_values(row, at, "i", i), design, i);
        insert(writer, row);
    }
}

static int bind_parameter(sqlite3_stmt *row, int at, const RecordDesign *design, int index)
{
    const RecordParameter *p = &design->parameters[index];
    return p->choice ? bind_values(row, at, "tti", p->name, p->choice, p->varied)
                     : bind_values(row, at, "tdi", p->name, p->value, p->varied);
}

static int bind_replication(sqlite3_stmt *row, int at, const RecordDesign *design, int index)
{
    const RecordReplication *r = &design->replications[index];
    return bind_values(row, at, "iidd", r->number, r->deadlocked, r->objective, r->delay);
}

static int bind_figure_with_spread(sqlite3_stmt *row, int at, const RecordDesign *design, int index)
{
    const RecordFigure *f = &design->figures[index];
    return bind_values(row, bind_figure(row, at, f), "ddd", f->has_spread ? f->sd : NAN,
                       f->has_spread ? f->lowest : NAN, f->has_spread ? f->highest : NAN);
}

static void write_designs(RecordWriter *writer)
{
    sqlite3_stmt *row = prepare_insert(writer, "design", 8);
    DesignInsert tables[] = {{.table = "parameter", .columns = 4, .bind = bind_parameter},
                             {.table = "replication", .columns = 5, .bind = bind_replication},
                             {.table = "figure", .columns = 13, .bind = bind_figure_with_spread}};
    for (int d = 0; d < writer->record->design_count; d++) {
        const RecordDesign *design = &writer->record->designs[d];
        bind_values(row, 2, "iitlddi", d, design->model, design->role, (int64_t)design->seed, design->warmup,
                    design->horizon, design->failed);
        insert(writer, row);
        const int counts[] = {design->parameter_count, design->replication_count, design->figure_count};
        for (size_t i = 0; i < G_N_ELEMENTS(tables); i++)
            insert_rows(writer, &tables[i], d, counts[i]);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++) {
        sqlite3_finalize(tables[i].single);
        sqlite3_finalize(tables[i].batch);
    }
    sqlite3_finalize(row);
}

static void write_differences(RecordWriter *writer)
{
    sqlite3_stmt *row = prepare_insert(writer, "difference", 13);
    for (int i = 0; i < writer->record->difference_count; i++) {
        const RecordDifference *difference = &writer->record->differences[i];
        const int at = bind_figure(row, bind_values(row, 2, "i", i), &difference->figure);
        bind_values(row, at, "dd", difference->a, difference->b);
        insert(writer, row);
    }
    sqlite3_finalize(row);
}

static void write_messages(RecordWriter *writer)
{
    sqlite3_stmt *row = prepare_insert(writer, "message", 7);
    for (int i = 0; i < diagnostics_count(writer->record->messages); i++) {
        const Diagnostic *message = diagnostics_at(writer->record->messages, i);
        bind_values(row, 2, "ittitt", i, message->severity == SEVERITY_ERROR ? "error" : "warning",
                    message->place.file, message->place.line, message->place.column, message->text);
        insert(writer, row);
    }
    sqlite3_finalize(row);
}

bool store_add(const char *folder, Record *record, StoreWait wait, Diagnostics *diagnostics)
{
    if (g_mkdir_with_parents(folder, 0777) != 0)
        return refuse_path(folder, errno, diagnostics);
    RecordWriter writer = {.record = record};
    database_open(&writer.database, folder, true, wait, diagnostics);
    writer.id = next_id(&writer.database);
    write_experiment(&writer);
    write_models(&writer);
    write_designs(&writer);
    write_differences(&writer);
    write_messages(&writer);
    if (!database_close(&writer.database))
        return false;
    record->id = writer.id;
    return true;
}
