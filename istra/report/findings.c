#include "istra/report/findings.h"

#include "control/figures/metric.h"
#include "istra/report/page_data.h"
#include "optimize/experiment/explanation.h"

#include <glib.h>
#include <math.h>

enum { MOST_ROOTS = 12, MOST_POINT_FIGURES = 20000, MOST_IN_SCOPE = 6000, LEADERS = 50 };

/* The scopes that the points of a study may have, the first before the rest. */
static const char *const POINT_SCOPES[] = {"model", "unit", "flow", "operation", "element"};

/* Each figure's words stand once, however many designs have it. */
typedef struct {
    json_t *rows;
    GHashTable *numbers;
} FigureNames;

static char *figure_name_key(const RecordFigure *figure)
{
    return g_strjoin("\n", figure->scope, figure->name, figure->detail, figure->metric, figure->unit, NULL);
}

static bool is_named(const FigureNames *figure_names, const RecordFigure *figure)
{
    g_autofree char *key = figure_name_key(figure);
    return g_hash_table_contains(figure_names->numbers, key);
}

static json_int_t figure_name_number(FigureNames *figure_names, const RecordFigure *figure)
{
    char *key = figure_name_key(figure);
    size_t number = GPOINTER_TO_SIZE(g_hash_table_lookup(figure_names->numbers, key));
    if (!number) {
        json_array_append_new(figure_names->rows, json_pack("[sssss]", figure->scope, figure->name,
                                                            figure->detail, figure->metric, figure->unit));
        number = json_array_size(figure_names->rows);
    }
    g_hash_table_insert(figure_names->numbers, key, GSIZE_TO_POINTER(number));
    return (json_int_t)number - 1;
}

static json_t *estimate_text(double mean, double half_width, const char *unit)
{
    g_autofree char *text = explain_estimate(mean, half_width, g_str_equal(unit, UNIT_SHARE) ? unit : NULL);
    return json_string(text);
}

#define FIGURE_COLUMNS "words mean halfWidth text drifting"

static json_t *figure_row(FigureNames *figure_names, const RecordFigure *figure)
{
    return json_pack("[Ioooi]", figure_name_number(figure_names, figure), summary_number(figure->mean),
                     summary_number(figure->half_width),
                     estimate_text(figure->mean, figure->half_width, figure->unit), (int)figure->drifting);
}

static int by_metric_then_falling_mean(const void *first, const void *second)
{
    const RecordFigure *a = *(const RecordFigure *const *)first, *b = *(const RecordFigure *const *)second;
    const int order = strcmp(a->metric, b->metric);
    return order ? order : (a->mean < b->mean) - (a->mean > b->mean);
}

/* The names that lead in some metric. */
static GHashTable *leading_names(RecordFigure *figures, int count)
{
    g_autoptr(GPtrArray) ranking = g_ptr_array_new();
    for (int i = 0; i < count; i++)
        if (figures[i].mean > 0)
            g_ptr_array_add(ranking, &figures[i]);
    g_ptr_array_sort(ranking, by_metric_then_falling_mean);
    const RecordFigure **ranked = (const RecordFigure **)ranking->pdata;
    GHashTable *names = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < ranking->len; i++)
        if (i < LEADERS || !g_str_equal(ranked[i]->metric, ranked[i - LEADERS]->metric))
            g_hash_table_add(names, (void *)ranked[i]->name);
    return names;
}

static bool colours_schematic(const RecordFigure *figure)
{
    static const char *const METRICS[] = {"utilisation", "delay", "root_delay", NULL};
    return figure->mean > 0 && g_str_equal(figure->scope, "element") &&
           g_strv_contains(METRICS, figure->metric);
}

/* Of a scope with thousands of names, only those that the page could show. Gives how many it left out. */
static int add_all_figures(json_t *rows, FigureNames *figure_names, const RecordDesign *design)
{
    RecordFigure *figures = design->figures;
    for (int first = 0, end = 0; first < design->figure_count; first = end) {
        while (end < design->figure_count && g_str_equal(figures[end].scope, figures[first].scope))
            end++;
        g_autoptr(GHashTable) leaders =
            end - first > MOST_IN_SCOPE ? leading_names(&figures[first], end - first) : NULL;
        for (int i = first; i < end; i++)
            if (!leaders || g_hash_table_contains(leaders, figures[i].name) || colours_schematic(&figures[i]))
                json_array_append_new(rows, figure_row(figure_names, &figures[i]));
    }
    return design->figure_count - (int)json_array_size(rows);
}

static bool in_point_scopes(const RecordFigure *figure, size_t scope_count)
{
    for (size_t i = 0; i < scope_count; i++)
        if (g_str_equal(figure->scope, POINT_SCOPES[i]))
            return true;
    return false;
}

static size_t affordable_scopes(const Record *record)
{
    size_t scope_count = G_N_ELEMENTS(POINT_SCOPES);
    for (; scope_count > 1; scope_count--) {
        size_t count = 0;
        for (int d = 0; d < record->design_count && count <= MOST_POINT_FIGURES; d++) {
            const RecordDesign *design = record_design(record, d);
            for (int i = 0; i < design->figure_count; i++)
                count += in_point_scopes(&design->figures[i], scope_count);
        }
        if (count <= MOST_POINT_FIGURES)
            break;
    }
    return scope_count;
}

static json_t *roots_json(const RecordDesign *design)
{
    json_t *roots = json_array();
    const char *root;
    for (int rank = 0; rank < MOST_ROOTS && (root = explain_root(design, rank)); rank++) {
        g_autofree char *chain = explain_chain(design, root);
        json_array_append_new(roots, json_pack("{ss ss?}", "name", root, "chain", chain));
    }
    return roots;
}

static json_t *design_json(const Record *record, const RecordDesign *design, bool in_full)
{
    json_t *parameters = json_array();
    for (const RecordParameter *it = design->parameters; it < design->parameters + design->parameter_count;
         it++)
        if (in_full || it->varied)
            json_array_append_new(
                parameters, json_pack("[so]", it->name,
                                      it->choice ? json_string(it->choice) : summary_number(it->value)));
    g_autofree char *seed = g_strdup_printf("%" G_GUINT64_FORMAT, design->seed);
    const RecordModel *model = &record->models[design->model];
    return json_pack("{so ss ss ss so so sb si si so so}", "model", page_string(model->name), "timeUnit",
                     record_report_unit(record, design), "role", design->role, "seed", seed, "warmup",
                     summary_number(design->warmup), "horizon", summary_number(design->horizon), "failed",
                     (int)design->failed, "replications", design->replication_count, "deadlocked",
                     record_deadlocked(design), "parameters", parameters, "roots",
                     in_full ? roots_json(design) : json_array());
}

/* Adds the figure that a name of the user's means, in the first design that has it. */
static void add_focus(GArray *focus, const IstraResult *result, const json_t *name)
{
    for (int design = 0; json_is_string(name) && design < result->record->design_count; design++) {
        const IstraFigure found = istra_result_find(result, design, json_string_value(name));
        if (!isnan(found.mean)) {
            const RecordFigure words = {.scope = found.scope,
                                        .name = found.name,
                                        .detail = found.detail,
                                        .metric = found.metric,
                                        .unit = found.unit};
            g_array_append_val(focus, words);
            return;
        }
    }
}

/* The figures that the user named: with --show, as the goal, or in a limit. */
static GArray *focus_of(const IstraResult *result, const json_t *summary)
{
    GArray *focus = g_array_new(false, false, sizeof(RecordFigure));
    const json_t *names = json_object_get(summary, "show"), *limits = json_object_get(summary, "limits");
    for (size_t i = 0; i < json_array_size(names); i++)
        add_focus(focus, result, json_array_get(names, i));
    add_focus(focus, result, json_object_get(summary, "figure"));
    for (size_t i = 0; i < json_array_size(limits); i++)
        add_focus(focus, result, json_object_get(json_array_get(limits, i), "figure"));
    return focus;
}

static bool in_focus(const GArray *focus, const RecordFigure *figure)
{
    for (guint i = 0; i < focus->len; i++) {
        const RecordFigure *it = &g_array_index(focus, RecordFigure, i);
        if (g_str_equal(it->metric, figure->metric) && g_str_equal(it->name, figure->name) &&
            g_str_equal(it->detail, figure->detail) && g_str_equal(it->scope, figure->scope))
            return true;
    }
    return false;
}

int findings_answer(const Record *record)
{
    json_t *summary = record->summary ? json_loads(record->summary, 0, NULL) : NULL;
    const int lowest = (int)json_integer_value(json_object_get(summary, "lowest"));
    json_decref(summary);
    const int chosen = MAX(record_find_role(record, "best"), record_find_role(record, "b"));
    return chosen >= 0 ? chosen : is_index(lowest, record->design_count) ? lowest : 0;
}

static json_t *designs_json(const Record *record, int shown, const GArray *focus, FigureNames *figure_names)
{
    const int answer = findings_answer(record);
    json_t *designs = json_array();
    const size_t scope_count = affordable_scopes(record);
    for (int d = 0; d < record->design_count; d++) {
        const RecordDesign *design = record_design(record, d);
        const bool in_full = d == shown || d == answer ||
                             !(g_str_equal(design->role, "point") || g_str_equal(design->role, "tried"));
        json_t *json = design_json(record, design, in_full),
               *rows = page_sheet(json, "figures", FIGURE_COLUMNS);
        if (in_full)
            json_object_set_new(json, "omitted", json_integer(add_all_figures(rows, figure_names, design)));
        for (int i = 0; !in_full && i < design->figure_count; i++)
            if (in_point_scopes(&design->figures[i], scope_count) || in_focus(focus, &design->figures[i]))
                json_array_append_new(rows, figure_row(figure_names, &design->figures[i]));
        json_array_append_new(designs, json);
    }
    return designs;
}

static void add_differences(json_t *findings, const Record *record, FigureNames *figure_names)
{
    json_t *rows = page_sheet(findings, "differences", FIGURE_COLUMNS " a b index");
    for (int i = 0; i < record->difference_count; i++) {
        const RecordDifference *difference = &record->differences[i];
        if (record->difference_count > MOST_IN_SCOPE && !is_named(figure_names, &difference->figure))
            continue;
        json_t *row = figure_row(figure_names, &difference->figure);
        json_array_append_new(row, summary_number(difference->a));
        json_array_append_new(row, summary_number(difference->b));
        json_array_append_new(row, json_integer(i));
        json_array_append_new(rows, row);
    }
}

static json_t *metric_labels(void)
{
    json_t *labels = json_object();
    for (Metric metric = 0; metric < METRIC_COUNT; metric++)
        json_object_set_new(labels, metric_row(metric)->name, json_string(metric_row(metric)->label));
    return labels;
}

json_t *findings_json(const IstraResult *result, int shown)
{
    const Record *record = result->record;
    g_autofree char *verdict = istra_result_verdict(result);
    json_t *summary = record->summary ? json_loads(record->summary, 0, NULL) : NULL;
    json_t *findings =
        json_pack("{ss ss ss ss so sI si so?}", "kind", record->kind, "status", record->status, "created",
                  record->created, "version", record->version, "command", page_string(record->command), "id",
                  (json_int_t)record->id, "shown", shown, "summary", summary);
    json_t *messages = page_sheet(findings, "messages", "text error");
    for (int i = 0; i < diagnostics_count(record->messages); i++) {
        const Diagnostic *it = diagnostics_at(record->messages, i);
        json_array_append_new(messages,
                              json_pack("[ob]", page_string(it->message), it->severity == SEVERITY_ERROR));
    }
    g_autoptr(GHashTable) numbers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    FigureNames figure_names = {page_sheet(findings, "figureNames", "scope name detail metric unit"),
                                numbers};
    g_autoptr(GArray) focus = focus_of(result, summary);
    json_t *numbers_in_focus = json_array();
    for (guint i = 0; i < focus->len; i++)
        json_array_append_new(numbers_in_focus, json_integer(figure_name_number(
                                                    &figure_names, &g_array_index(focus, RecordFigure, i))));
    json_object_update_new(findings, json_pack("{si so so so}", "answer", findings_answer(record), "verdict",
                                               page_string(verdict), "focus", numbers_in_focus, "designs",
                                               designs_json(record, shown, focus, &figure_names)));
    add_differences(findings, record, &figure_names);
    json_object_set_new(findings, "metricLabels", metric_labels());
    return findings;
}
