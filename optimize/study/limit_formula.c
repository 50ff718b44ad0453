/* Formulas of figures and parameters. Each name is looked up here and replaced by an attribute of a table of
 * its own, so the ordinary parser and evaluator do the rest. */
#include "optimize/study/limit.h"

#include <glib.h>
#include <string.h>

/* A name has parts that are joined by dots, and a part may be in brackets. A word before a parenthesis is a
 * function, and one after a digit is a unit. */
static const char NAME[] =
    "(?<![\\w.])(?<!\\d )(?:\\[[^]]*]|[^\\W\\d]\\w*+)(?:\\.(?:\\[[^]]*]|\\w++))*+(?!\\s*\\()";

typedef struct {
    Arena *arena;
    const Model *model;
    const char *option;
    Limit *limit;
    Diagnostics *diagnostics;
} Renamer;

static bool find_figure(const Model *model, const char *name, Figure *figure)
{
    Diagnostics *ignored = diagnostics_new();
    const bool found = figure_parse(model, name, figure, ignored);
    diagnostics_free(ignored);
    return found;
}

static void append_parameter(const Renamer *renamer, const Symbol *symbol, GString *text)
{
    Limit *limit = renamer->limit;
    if (symbol->is_named)
        diagnose_error(renamer->diagnostics, NOWHERE, "%s: \"%s\" chooses a name, which is not a number",
                       renamer->option, symbol->name);
    g_string_append_printf(text, "parameter%d", limit->parameter_count);
    *ARENA_PUSH(renamer->arena, int, limit->parameters, limit->parameter_count) = symbol->index;
}

static void append_figure(const Renamer *renamer, Figure figure, GString *text)
{
    Limit *limit = renamer->limit;
    int position = 0;
    while (position < limit->figure_count && limit->figures[position] != figure)
        position++;
    if (position == limit->figure_count)
        *ARENA_PUSH(renamer->arena, Figure, limit->figures, limit->figure_count) = figure;
    g_string_append_printf(text, "figure%d", position);
}

static gboolean rename_one(const GMatchInfo *match, GString *text, gpointer data)
{
    const Renamer *renamer = data;
    g_autofree char *written = g_match_info_fetch(match, 0);
    g_auto(GStrv) parts = g_strsplit_set(written, "[]", -1);
    g_autofree char *name = g_strjoinv("", parts);
    const Symbol *symbol = names_lookup(renamer->model->names, SPACE_OPERAND, name);
    Figure figure;
    if (g_regex_match_simple("^(and|or|not)$", name, G_REGEX_CASELESS, 0))
        g_string_append(text, name);
    else if (symbol && symbol->kind == SYMBOL_PARAMETER && !find_figure(renamer->model, name, &figure))
        append_parameter(renamer, symbol, text);
    else if (figure_parse(renamer->model, name, &figure, renamer->diagnostics))
        append_figure(renamer, figure, text);
    return false;
}

static void declare(Loader *loader, const char *stem, int count, int first)
{
    for (int i = 0; i < count; i++)
        names_declare(loader, (Cell){.text = arena_printf(loader->arena, "%s%d", stem, i)}, SYMBOL_ATTRIBUTE,
                      first + i);
}

static void parse_renamed(const Renamer *renamer, const char *text)
{
    Limit *limit = renamer->limit;
    Loader loader = {.arena = renamer->arena,
                     .diagnostics = diagnostics_new(),
                     .names = names_new(),
                     .unit_seconds = renamer->model->spec.clock.unit_seconds};
    declare(&loader, "figure", limit->figure_count, 0);
    declare(&loader, "parameter", limit->parameter_count, limit->figure_count);
    limit->formula =
        formula_parse(&loader, (Cell){.text = arena_text(loader.arena, text)}, READS_ATTRIBUTE, 0);
    if (diagnostics_error_count(loader.diagnostics) || limit->figure_count + limit->parameter_count == 0)
        diagnose_error(renamer->diagnostics, NOWHERE,
                       "%s: \"%s\" is not a figure, nor a formula of figures and parameters such as "
                       "price / parts.finished",
                       renamer->option, limit->name);
    diagnostics_free(loader.diagnostics);
    names_free(loader.names);
}

bool limit_parse_subject(Arena *arena, const Model *model, const char *text, const char *option, Limit *limit,
                         Diagnostics *diagnostics)
{
    const int errors = diagnostics_error_count(diagnostics);
    limit->name = g_strstrip(arena_text(arena, text));
    if (find_figure(model, limit->name, &limit->figure))
        return true;
    const Symbol *alone = names_lookup(model->names, SPACE_OPERAND, limit->name);
    const bool is_parameter = alone && alone->kind == SYMBOL_PARAMETER;
    if (!g_utf8_validate(text, -1, NULL) || (!is_parameter && !strpbrk(text, "+-*/^([")))
        return figure_parse(model, limit->name, &limit->figure, diagnostics);
    limit->figure = FIGURE_FORMULA;
    Renamer renamer = {arena, model, option, limit, diagnostics};
    g_autoptr(GRegex) names = g_regex_new(NAME, 0, 0, NULL);
    const char *whole = is_parameter ? arena_printf(arena, "[%s]", limit->name) : limit->name;
    g_autofree char *renamed = g_regex_replace_eval(names, whole, -1, 0, 0, rename_one, &renamer, NULL);
    if (diagnostics_error_count(diagnostics) == errors)
        parse_renamed(&renamer, renamed ? renamed : "");
    return diagnostics_error_count(diagnostics) == errors;
}

double limit_value(const Limit *limit, const double *parameters, const double *means)
{
    if (limit->figure != FIGURE_FORMULA)
        return means[0];
    double *terms = g_newa(double, (size_t)(limit->figure_count + limit->parameter_count));
    for (int i = 0; i < limit->figure_count; i++)
        terms[i] = means[i];
    for (int i = 0; i < limit->parameter_count; i++)
        terms[limit->figure_count + i] = parameters[limit->parameters[i]];
    Scope scope = {.attributes = terms};
    const double value = formula_eval(&limit->formula, &scope);
    return scope.fault || !isfinite(value) ? NAN : value;
}

double limit_doubt(const Limit *limit, const double *parameters, const double *means, const double *doubts)
{
    if (limit->figure != FIGURE_FORMULA)
        return doubts[0];
    /* The slope is taken over a small part of the doubt, which keeps it away from a division by zero. */
    static const double PART = 1e-3;
    const double value = limit_value(limit, parameters, means);
    g_autofree double *moved = g_memdup2(means, (size_t)limit->figure_count * sizeof *means);
    double doubt = 0;
    for (int i = 0; i < limit->figure_count; i++) {
        moved[i] += PART * doubts[i];
        doubt += fabs(limit_value(limit, parameters, moved) - value) / PART;
        moved[i] = means[i];
    }
    return doubt;
}
