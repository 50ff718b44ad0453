/* The figures of a result as CSV: one design, all designs of a sweep, or the differences of a comparison. */
#include "istra/api/result_csv.h"

#include "istra/api/api.h"

void record_csv_words(CsvWriter *writer, const RecordFigure *figure)
{
    csv_put_verbatim(writer, figure->scope);
    csv_put_text(writer, figure->name);
    csv_put_text(writer, figure->detail);
    csv_put_verbatim(writer, figure->metric);
}

static void write_differences(CsvWriter *writer, const Record *record)
{
    csv_put_headings(writer, "scope name detail metric a b difference half_width");
    csv_end_row(writer);
    for (int i = 0; i < record->difference_count; i++) {
        const RecordDifference *difference = &record->differences[i];
        record_csv_words(writer, &difference->figure);
        csv_put_number(writer, difference->a);
        csv_put_number(writer, difference->b);
        csv_put_number(writer, difference->figure.mean);
        csv_put_number(writer, difference->figure.half_width);
        csv_end_row(writer);
    }
}

static void put_parameter(CsvWriter *writer, const RecordParameter *parameter)
{
    if (parameter->choice)
        csv_put_text(writer, parameter->choice);
    else
        csv_put_number(writer, parameter->value);
}

/* Writes the designs from `first` up to `end`. */
static void write_designs(CsvWriter *writer, const Record *record, int first, int end, bool with_parameters)
{
    const RecordDesign *head = record->designs;
    const int parameter_count = with_parameters && first < end ? head->parameter_count : 0;
    for (int p = 0; p < parameter_count; p++)
        if (head->parameters[p].varied)
            csv_put_text(writer, head->parameters[p].name);
    csv_put_headings(writer, "scope name detail metric mean half_width replications");
    csv_end_row(writer);
    for (int d = first; d < end; d++) {
        const RecordDesign *design = record_design(record, d);
        for (int i = 0; i < design->figure_count; i++) {
            for (int p = 0; p < MIN(design->parameter_count, parameter_count); p++)
                if (head->parameters[p].varied)
                    put_parameter(writer, &design->parameters[p]);
            const RecordFigure *figure = &design->figures[i];
            record_csv_words(writer, figure);
            csv_put_number(writer, figure->mean);
            csv_put_number(writer, figure->half_width);
            csv_put_integer(writer, figure->replications);
            csv_end_row(writer);
        }
    }
}

static bool write_result(CsvWriter *writer, const IstraResult *result, int design)
{
    const Record *record = result_record(result);
    if (!result || (design != ISTRA_EVERY_DESIGN && !is_index(design, record->design_count)))
        return false;
    if (design != ISTRA_EVERY_DESIGN)
        write_designs(writer, record, design, design + 1, false);
    else if (g_str_equal(record->kind, "compare"))
        write_differences(writer, record);
    else
        write_designs(writer, record, 0, record->design_count, true);
    return true;
}

char *istra_result_csv(const IstraResult *result, int design)
{
    CsvWriter writer = {.out = g_string_new(NULL)};
    const bool written = write_result(&writer, result, design);
    return g_string_free(writer.out, !written);
}

bool istra_result_write_csv(const IstraResult *result, int design, FILE *stream)
{
    g_autoptr(GString) buffer = g_string_new(NULL);
    CsvWriter writer = {.out = buffer, .stream = stream};
    if (!stream || !write_result(&writer, result, design))
        return false;
    csv_flush(&writer);
    return !ferror(stream);
}
