/* The figures of a design as JSON. They are written as text, laid out as Jansson would, because a tree of
 * Jansson's objects needs over a kilobyte for each figure. */
#include "data/base/digits.h"
#include "istra/api/api.h"

#include <jansson.h>
#include <math.h>

enum { FLUSH_BYTES = 1 << 16, MOST_INDENT = 64 };

typedef struct {
    GString *text;
    char separator[MOST_INDENT + 8]; /* a comma, a line break and the indent of a member */
    gssize separator_length;
} JsonWriter;

static void put_by_jansson(JsonWriter *writer, json_t *value)
{
    char *text = json_dumps(value, JSON_ENCODE_ANY | JSON_REAL_PRECISION(10));
    g_string_append(writer->text, text ? text : "null");
    free(text);
    json_decref(value);
}

/* `key` has its quotes, its colon and a space. */
static void put_key(JsonWriter *writer, const char *key)
{
    const int first = writer->text->str[writer->text->len - 1] == '{';
    g_string_append_len(writer->text, writer->separator + first, writer->separator_length - first);
    g_string_append(writer->text, key);
}

static void put_text(JsonWriter *writer, const char *key, const char *text)
{
    put_key(writer, key);
    const char *end = text;
    while (*end >= ' ' && *end < 127 && *end != '"' && *end != '\\')
        end++;
    if (*end) {
        put_by_jansson(writer, json_string(text));
        return;
    }
    g_string_append_c(writer->text, '"');
    g_string_append_len(writer->text, text, end - text);
    g_string_append_c(writer->text, '"');
}

static void put_number(JsonWriter *writer, const char *key, double value)
{
    put_key(writer, key);
    char digits[DIGITS_ROOM];
    if (!isfinite(value)) {
        g_string_append(writer->text, "null");
        return;
    }
    const bool whole = fabs(value) < 1e15 && (double)(int64_t)value == value;
    const gssize length =
        (whole ? digits_of_integer(digits, (int64_t)value) : digits_of_number(digits, value)) - digits;
    if (whole || (memchr(digits, '.', (size_t)length) && !memchr(digits, 'e', (size_t)length)))
        g_string_append_len(writer->text, digits, length);
    else
        put_by_jansson(writer, json_real(value));
}

static void put_members(JsonWriter *writer, const RecordFigure *figure)
{
    put_text(writer, "\"scope\": ", figure->scope);
    put_text(writer, "\"name\": ", figure->name);
    put_text(writer, "\"detail\": ", figure->detail);
    put_text(writer, "\"metric\": ", figure->metric);
    put_number(writer, "\"mean\": ", figure->mean);
    put_number(writer, "\"half_width\": ", figure->half_width);
    put_number(writer, "\"replications\": ", figure->replications);
    put_text(writer, "\"unit\": ", figure->unit);
    put_key(writer, figure->drifting ? "\"drifting\": true" : "\"drifting\": false");
    put_number(writer, "\"sd\": ", figure->has_spread ? figure->sd : NAN);
    put_number(writer, "\"lowest\": ", figure->has_spread ? figure->lowest : NAN);
    put_number(writer, "\"highest\": ", figure->has_spread ? figure->highest : NAN);
}

/* Begins a line that is indented by `less` spaces less than a member, and puts a bracket there. */
static void put_bracket(JsonWriter *writer, int less, char bracket)
{
    g_string_append_len(writer->text, writer->separator + 1, writer->separator_length - 1 - less);
    g_string_append_c(writer->text, bracket);
}

bool istra_result_write_json(const IstraResult *result, int design, int indent, FILE *stream)
{
    if (!stream || !is_index(design, result_record(result)->design_count) ||
        !is_index(indent, MOST_INDENT + 1))
        return false;
    const RecordDesign *row = record_design(result->record, design);
    g_autoptr(GString) text = g_string_new("[");
    JsonWriter writer = {.text = text};
    writer.separator_length = snprintf(writer.separator, sizeof writer.separator, ",\n%*s", indent + 4, "");
    for (int i = 0; i < row->figure_count; i++) {
        if (i)
            g_string_append_c(text, ',');
        put_bracket(&writer, 2, '{');
        put_members(&writer, &row->figures[i]);
        put_bracket(&writer, 2, '}');
        if (text->len >= FLUSH_BYTES) {
            (void)fwrite(text->str, 1, text->len, stream);
            g_string_truncate(text, 0);
        }
    }
    if (row->figure_count)
        put_bracket(&writer, 4, ']');
    else
        g_string_append_c(text, ']');
    (void)fwrite(text->str, 1, text->len, stream);
    return !ferror(stream);
}
