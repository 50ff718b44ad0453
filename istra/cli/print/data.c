/* Results for other programs to read. */
#include "istra/cli/print/print.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { JSON_STYLE = JSON_INDENT(2) | JSON_REAL_PRECISION(10) };

/* A large part of an answer is not put into its tree. An object with one of these keys stands in its place,
 * and gives the number of a design. No parameter can have such a name. */
static const char DESIGN_OF[] = "\ndesign", FIGURES_OF[] = "\nfigures";

void print_csv(const IstraResult *result, int design)
{
    istra_result_write_csv(result, design, stdout);
}

json_t *json_of_number(double value)
{
    if (!isfinite(value))
        return json_null();
    return value == floor(value) && fabs(value) < 1e15 ? json_integer((json_int_t)value) : json_real(value);
}

static json_t *json_of_roots(const IstraResult *result, int design)
{
    enum { ROOTS = 5 };
    json_t *roots = json_array();
    const char *root;
    for (int rank = 0; rank < ROOTS && (root = istra_result_root(result, design, rank)); rank++) {
        g_autofree char *chain = istra_result_chain(result, design, root);
        json_array_append_new(roots, json_pack("{ss ss?}", "element", root, "chain", chain));
    }
    return roots;
}

static json_t *json_of_messages(const IstraMessages *messages, bool errors)
{
    json_t *texts = json_array();
    for (int i = 0; i < istra_messages_count(messages); i++)
        if (istra_message_is_error(messages, i) == errors)
            json_array_append_new(texts, json_string(istra_message_text(messages, i)));
    return texts;
}

json_t *json_of_design(const IstraResult *result, int design)
{
    const IstraDesign about = istra_result_design(result, design);
    json_t *parameters = json_object();
    for (int i = 0; i < about.parameter_count; i++) {
        const IstraParameter parameter = istra_result_parameter(result, design, i);
        const char *choice = istra_result_choice(result, design, i);
        json_object_set_new(parameters, parameter.name,
                            choice ? json_string(choice) : json_of_number(parameter.value));
    }
    const IstraMessages *messages = istra_result_messages(result);
    g_autofree char *start = istra_result_date(result, design, 0);
    return json_pack("{ss ss ss ss? sI so so si si sb so so so so so}", "model", about.model, "time_unit",
                     about.time_unit, "report_unit", istra_result_report_unit(result, design), "start", start,
                     "seed", (json_int_t)about.seed, "warmup", json_of_number(about.warmup), "horizon",
                     json_of_number(about.horizon), "replications", about.replications, "deadlocked",
                     about.deadlocked, "interrupted", istra_result_status(result) == ISTRA_INTERRUPTED,
                     "parameters", parameters, "errors", json_of_messages(messages, true), "warnings",
                     json_of_messages(messages, false), "root_causes", json_of_roots(result, design),
                     "figures", json_pack("{si}", FIGURES_OF, design));
}

void print_json(json_t *json)
{
    print_json_of_result(json, NULL);
}

json_t *json_of_design_later(int design)
{
    return json_pack("{si}", DESIGN_OF, design);
}

static void print_value(json_t *value, const IstraResult *result, int indent);

static void print_members(json_t *container, const IstraResult *result, int indent)
{
    const bool is_object = json_is_object(container);
    const size_t count = is_object ? json_object_size(container) : json_array_size(container);
    void *member = json_object_iter(container);
    putchar(is_object ? '{' : '[');
    for (size_t i = 0; i < count; i++, member = json_object_iter_next(container, member)) {
        printf("%s\n%*s", i ? "," : "", indent + 2, "");
        if (is_object) {
            json_auto_t *key = json_string(json_object_iter_key(member));
            print_value(key, result, 0);
            fputs(": ", stdout);
        }
        print_value(is_object ? json_object_iter_value(member) : json_array_get(container, i), result,
                    indent + 2);
    }
    if (count)
        printf("\n%*s", indent, "");
    putchar(is_object ? '}' : ']');
}

static void print_value(json_t *value, const IstraResult *result, int indent)
{
    const json_t *design = json_object_get(value, DESIGN_OF), *figures = json_object_get(value, FIGURES_OF);
    if (design) {
        json_auto_t *whole = json_of_design(result, (int)json_integer_value(design));
        print_members(whole, result, indent);
    } else if (figures) {
        istra_result_write_json(result, (int)json_integer_value(figures), indent, stdout);
    } else if (json_is_object(value) || json_is_array(value)) {
        print_members(value, result, indent);
    } else {
        json_dumpf(value, stdout, JSON_STYLE | JSON_ENCODE_ANY);
    }
}

void print_json_of_result(json_t *json, const IstraResult *result)
{
    if (json)
        print_value(json, result, 0);
    putchar('\n');
    json_decref(json);
}
