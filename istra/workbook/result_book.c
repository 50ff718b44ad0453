/* The sheets that every kind of experiment has, and the cells that they share. */
#include "istra/workbook/result_book.h"

#include "control/figures/metric.h"

#include <glib.h>
#include <math.h>
#include <string.h>

/* Past this many rows, only the design of the answer has its figures listed. */
enum { FIGURE_ROWS_MAX = 200000, DECIMALS_MAX = 6 };

void book_put_headings(const ResultBook *book, const char *headings)
{
    g_auto(GStrv) list = g_strsplit(headings, "|", -1);
    for (char **heading = list; *heading; heading++)
        xlsx_put_text(book->writer, *heading, TEXT_HEADING);
}

const char *book_words(const ResultBook *book, const char *key)
{
    char *words = g_strdelimit(arena_text(book->arena, key), "_", ' ');
    words[0] = g_ascii_toupper(words[0]);
    return words;
}

const char *book_label(const ResultBook *book, const char *metric)
{
    return book_words(book, metric_named(metric) ? metric_named(metric)->label : metric);
}

const char *book_unit(const char *unit)
{
    return g_str_equal(unit, UNIT_MONEY) ? "money a day" : unit;
}

/* An estimate shows two digits of its half-width, and any other number four digits. */
void book_put_value(const ResultBook *book, double value, double half_width, const char *unit)
{
    const bool share = g_strcmp0(unit, UNIT_SHARE) == 0;
    const double scale = share ? 100 : 1, size = fabs(value) * scale;
    double decimals = 0;
    if (half_width > 0)
        decimals = 1 - floor(log10(half_width * scale));
    else if (size > floor(size))
        decimals = (share ? 2 : 3) - floor(log10(size));
    const int shown = (int)fmax(0, fmin(decimals, DECIMALS_MAX));
    char format[24];
    g_snprintf(format, sizeof format, "#,##0%.*s%s", shown + (shown > 0), ".000000", share ? "%" : "");
    xlsx_put_number(book->writer, value, format);
}

void book_put_estimate(const ResultBook *book, const RecordFigure *figure)
{
    book_put_value(book, figure->mean, figure->half_width, figure->unit);
    book_put_value(book, figure->half_width, figure->half_width, figure->unit);
    xlsx_put_text(book->writer, book_unit(figure->unit), TEXT_PLAIN);
}

static void put_subject(const ResultBook *book, const RecordFigure *figure)
{
    xlsx_put_text(book->writer, figure->scope, TEXT_PLAIN);
    xlsx_put_text(book->writer, figure->name, TEXT_PLAIN);
    xlsx_put_text(book->writer, figure->detail, TEXT_PLAIN);
    xlsx_put_text(book->writer, book_label(book, figure->metric), TEXT_PLAIN);
}

static void end_figure(const ResultBook *book, const RecordFigure *figure)
{
    xlsx_put_text(book->writer, figure->metric, TEXT_PLAIN);
    xlsx_put_text(book->writer, figure->drifting ? "depends on the horizon" : "", TEXT_PLAIN);
    xlsx_end_row(book->writer);
}

static void end_headings(const ResultBook *book)
{
    xlsx_end_row(book->writer);
    xlsx_keep_headings(book->writer);
}

static void put_design_headings(const ResultBook *book)
{
    book_put_headings(book, "Design|Role");
    for (int i = 0; i < book->shown->parameter_count; i++)
        if (book->shown->parameters[i].varied)
            xlsx_put_text(book->writer, book->shown->parameters[i].name, TEXT_HEADING);
}

/* The two models of a comparison may have different parameters. */
static double parameter_value(const RecordDesign *design, int likely, const char *name)
{
    for (int i = 0; i < design->parameter_count; i++) {
        const RecordParameter *parameter = &design->parameters[(likely + i) % design->parameter_count];
        if (g_str_equal(parameter->name, name))
            return parameter->value;
    }
    return NAN;
}

static void put_design(const ResultBook *book, const RecordDesign *design)
{
    xlsx_put_number(book->writer, (double)(design - book->record->designs + 1), NULL);
    xlsx_put_text(book->writer,
                  design->failed              ? "failed"
                  : record_deadlocked(design) ? arena_printf(book->arena, "%s, deadlocks", design->role)
                                              : design->role,
                  TEXT_PLAIN);
    for (int i = 0; i < book->shown->parameter_count; i++)
        if (book->shown->parameters[i].varied)
            xlsx_put_number(book->writer, parameter_value(design, i, book->shown->parameters[i].name), NULL);
}

static void write_designs(const ResultBook *book)
{
    static const char *const TOTALS[] = {"objective", "price", "delay"};
    const Record *record = book->record;
    xlsx_add_sheet(book->writer, "Designs");
    put_design_headings(book);
    for (size_t i = 0; i < G_N_ELEMENTS(TOTALS); i++) {
        const RecordFigure *figure = record_figure(book->shown, "model", "", "", TOTALS[i]);
        xlsx_put_text(book->writer,
                      arena_printf(book->arena, "%s, %s", book_label(book, TOTALS[i]),
                                   figure ? book_unit(figure->unit) : ""),
                      TEXT_HEADING);
        if (!g_str_equal(TOTALS[i], "price"))
            book_put_headings(book, "± 95%");
    }
    book_put_headings(book, "Replications|Note");
    end_headings(book);
    for (int d = 0; d < record->design_count; d++) {
        const RecordDesign *design = record_design(record, d);
        bool drifting = false;
        put_design(book, design);
        for (size_t i = 0; i < G_N_ELEMENTS(TOTALS); i++) {
            const RecordFigure none = {.unit = "", .mean = NAN, .half_width = NAN};
            const RecordFigure *figure = record_figure(design, "model", "", "", TOTALS[i]) ?: &none;
            book_put_value(book, figure->mean, figure->half_width, figure->unit);
            if (!g_str_equal(TOTALS[i], "price"))
                book_put_value(book, figure->half_width, figure->half_width, figure->unit);
            drifting |= figure->drifting;
        }
        xlsx_put_number(book->writer, design->replication_count, NULL);
        xlsx_put_text(book->writer, drifting ? "depends on the horizon" : "", TEXT_PLAIN);
        xlsx_end_row(book->writer);
    }
}

/* The designs that a search only tried are on the sheet of designs. */
static bool lists_all(const Record *record)
{
    long rows = 0;
    for (int i = 0; i < record->design_count; i++)
        rows += g_str_equal(record->designs[i].role, "tried") ? 0 : record->designs[i].figure_count;
    return rows <= FIGURE_ROWS_MAX;
}

static void write_figures(const ResultBook *book)
{
    const Record *record = book->record;
    const bool several = record->design_count > 1, all = lists_all(record);
    xlsx_add_sheet(book->writer, "Figures");
    if (several)
        put_design_headings(book);
    book_put_headings(book, "Scope|Name|Detail|Figure|Mean|± 95%|Unit|Metric|Note");
    end_headings(book);
    for (const RecordDesign *design = record->designs; design < record->designs + record->design_count;
         design++) {
        if (design != book->shown && (!all || g_str_equal(design->role, "tried")))
            continue;
        for (const RecordFigure *figure = design->figures; figure < design->figures + design->figure_count;
             figure++) {
            if (several)
                put_design(book, design);
            put_subject(book, figure);
            book_put_estimate(book, figure);
            end_figure(book, figure);
        }
    }
    xlsx_add_filter(book->writer);
}

static void write_differences(const ResultBook *book)
{
    const Record *record = book->record;
    xlsx_add_sheet(book->writer, "Differences");
    book_put_headings(book, "Scope|Name|Detail|Figure");
    book_put_headings(book, record_find_role(record, "best") >= 0 ? "Start|Best" : "A|B");
    book_put_headings(book, "Difference|± 95%|Unit|Metric|Note");
    end_headings(book);
    for (const RecordDifference *it = record->differences;
         it < record->differences + record->difference_count; it++) {
        put_subject(book, &it->figure);
        book_put_value(book, it->a, it->figure.half_width, it->figure.unit);
        book_put_value(book, it->b, it->figure.half_width, it->figure.unit);
        book_put_estimate(book, &it->figure);
        end_figure(book, &it->figure);
    }
    xlsx_add_filter(book->writer);
}

static void put_fact(const ResultBook *book, const char *name, const char *text)
{
    xlsx_put_text(book->writer, name, TEXT_PLAIN);
    xlsx_put_text(book->writer, text, TEXT_PLAIN);
    xlsx_end_row(book->writer);
}

static void put_amount(const ResultBook *book, const char *name, double value, const char *unit)
{
    xlsx_put_text(book->writer, name, TEXT_PLAIN);
    xlsx_put_number(book->writer, value, NULL);
    xlsx_put_text(book->writer, unit, TEXT_PLAIN);
    xlsx_end_row(book->writer);
}

static void put_basis(const ResultBook *book)
{
    const RecordDesign *design = book->shown;
    const RecordModel *model = &book->record->models[design->model];
    put_fact(book, "Model", model->name);
    put_amount(book, "Measured period", design->horizon, model->time_unit);
    if (book->from)
        put_fact(book, "It begins on", book->from);
    put_amount(book, "Warm-up before it", design->warmup, model->time_unit);
    put_amount(book, "Replications", design->replication_count, "");
    put_amount(book, "Seed", (double)design->seed, "");
    if (design->parameter_count) {
        xlsx_end_row(book->writer);
        book_put_headings(book, "Parameter|Value|");
        xlsx_end_row(book->writer);
    }
    for (int i = 0; i < design->parameter_count; i++)
        put_amount(book, design->parameters[i].name, design->parameters[i].value, "");
}

static void write_about(const ResultBook *book)
{
    const Record *record = book->record;
    xlsx_add_sheet(book->writer, LAST_RESULT_SHEET);
    xlsx_put_paragraph(book->writer, "How these figures were made", 3, TEXT_TITLE);
    xlsx_put_paragraph(
        book->writer,
        "Each figure is a mean over the replications. The column \"± 95%\" gives its interval, which holds "
        "the true mean of the model in about 19 cases out of 20. A cell keeps more digits than it shows.",
        3, TEXT_PLAIN);
    if (!lists_all(record))
        xlsx_put_paragraph(
            book->writer,
            "The study is too large to list every figure of every design. The store has them all.", 3,
            TEXT_PLAIN);
    put_fact(book, "Program", arena_printf(book->arena, "Istra %s", record->version));
    put_fact(book, "Made, in UTC", record->created);
    put_fact(book, "Command", record->command);
    if (record->id)
        put_amount(book, "Experiment in the store", (double)record->id, "");
    if (book->shown)
        put_basis(book);
}

bool result_book_write(BookSubject subject, const char *path, Diagnostics *diagnostics)
{
    const Record *record = subject.record;
    json_t *summary = record->summary ? json_loads(record->summary, 0, NULL) : NULL;
    const json_t *lowest = json_object_get(summary, "lowest");
    const int design = json_is_integer(lowest) ? (int)json_integer_value(lowest) : subject.design;
    const bool has_design = design >= 0 && design < record->design_count;
    const ResultBook book = {
        arena_new(),     xlsx_writer_new(), record, has_design ? &record->designs[design] : NULL,
        subject.verdict, subject.from,      summary};
    answer_sheet_write(&book);
    summary_sheets_write(&book);
    if (book.shown && record->design_count > 1)
        write_designs(&book);
    if (record->difference_count)
        write_differences(&book);
    if (book.shown)
        write_figures(&book);
    write_about(&book);
    json_decref(book.summary);
    arena_free(book.arena);
    return xlsx_writer_save(book.writer, path, diagnostics);
}
