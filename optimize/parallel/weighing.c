#include "optimize/parallel/weighing.h"

#include <assert.h>
#include <glib.h>

struct Weighing {
    const Scenarios *scenarios;
    GHashTable *designs; /* For each design given, it has an array with one design for each condition. */
    Task *tasks;
    bool *unbound;       /* For each task: the design cannot be bound in its condition. */
    size_t count, added; /* tasks */
    GArray *readings;    /* Reading: those of each condition so far, under figure_in_condition */
    GArray *merged;      /* Reading: those of the whole outcome */
    Outcome outcome;
    bool whole;
};

Design *weighing_bind(const Design *design, int condition)
{
    const Model *model = design->model;
    g_autofree double *values =
        g_memdup2(design->parameters, (size_t)model->parameter_count * sizeof(double));
    scenario_apply(&model->scenarios.conditions[condition], values);
    Diagnostics *ignored = diagnostics_new();
    Design *own = design_bind_altered(model, values, design->alterations, ignored);
    diagnostics_free(ignored);
    return own;
}

Weighing *weighing_new(const Task *tasks, size_t count)
{
    assert(count > 0 && tasks->design->model->scenarios.condition_count > 0);
    Weighing *weighing = g_new0(Weighing, 1);
    weighing->scenarios = &tasks->design->model->scenarios;
    const size_t width = weighing_width(weighing);
    weighing->count = count * width;
    weighing->designs = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
    weighing->tasks = g_new(Task, count * width);
    weighing->unbound = g_new(bool, count *width);
    weighing->readings = g_array_new(false, false, sizeof(Reading));
    weighing->merged = g_array_new(false, false, sizeof(Reading));
    for (size_t i = 0; i < count; i++) {
        GPtrArray *designs = g_hash_table_lookup(weighing->designs, tasks[i].design);
        if (!designs) {
            designs = g_ptr_array_new_with_free_func((GDestroyNotify)design_free);
            for (size_t c = 0; c < width; c++)
                g_ptr_array_add(designs, weighing_bind(tasks[i].design, (int)c));
            g_hash_table_insert(weighing->designs, (Design *)tasks[i].design, designs);
        }
        for (size_t c = 0; c < width; c++) {
            const Design *design = designs->pdata[c];
            weighing->unbound[i * width + c] = !design;
            weighing->tasks[i * width + c] = (Task){design ? design : tasks[i].design, tasks[i].trial};
        }
    }
    return weighing;
}

void weighing_free(Weighing *weighing)
{
    if (!weighing)
        return;
    diagnostics_free(weighing->outcome.findings);
    g_array_unref(weighing->merged);
    g_array_unref(weighing->readings);
    g_hash_table_unref(weighing->designs);
    g_free(weighing->unbound);
    g_free(weighing->tasks);
    g_free(weighing);
}

const Task *weighing_tasks(const Weighing *weighing)
{
    return weighing->tasks;
}

size_t weighing_width(const Weighing *weighing)
{
    return (size_t)weighing->scenarios->condition_count;
}

static int by_figure_then_condition(const void *first, const void *second)
{
    const Figure a = figure_plain(((const Reading *)first)->figure),
                 b = figure_plain(((const Reading *)second)->figure);
    return a != b ? (a > b) - (a < b) : reading_compare(first, second);
}

/* A ratio is pooled, so a mean wait counts each season by its weight and by its number of trains. Evidence
 * counts every condition alike, because the warm-up must suit a rare one too. */
static Reading weighted_mean(const Scenarios *scenarios, const Reading *readings, guint count)
{
    const Figure figure = figure_plain(readings->figure);
    const bool alike = figure_is_evidence(figure), ratio = figure_is_ratio(figure);
    double upper = 0, lower = 0;
    for (const Reading *reading = readings; reading < readings + count; reading++) {
        const double weight = alike ? 1.0 / scenarios->condition_count
                                    : scenarios->conditions[figure_condition(reading->figure)].weight;
        if (isnan(reading->value))
            continue;
        upper += weight * reading->value * (ratio && reading->weight > 0 ? reading->weight : 1);
        lower += weight * (ratio ? reading->weight : 1);
    }
    if (ratio)
        return (Reading){figure, lower > 0 ? upper / lower : upper, lower};
    return (Reading){figure, figure_defaults_to_zero(figure) ? upper : lower > 0 ? upper / lower : NAN, 1};
}

static void merge_readings(Weighing *weighing)
{
    const GArray *readings = weighing->readings;
    g_autoptr(GArray) sorted = g_array_copy(weighing->readings);
    g_array_sort(sorted, by_figure_then_condition);
    const Reading *all = (const Reading *)(void *)sorted->data;
    for (guint first = 0, end = 0; first < sorted->len; first = end) {
        while (end < sorted->len && figure_plain(all[end].figure) == figure_plain(all[first].figure))
            end++;
        const Reading mean = weighted_mean(weighing->scenarios, all + first, end - first);
        if (!isnan(mean.value))
            g_array_append_val(weighing->merged, mean);
    }
    g_array_append_vals(weighing->merged, readings->data, readings->len);
}

static Diagnostics *findings_of(Outcome *whole)
{
    return whole->findings = whole->findings ? whole->findings : diagnostics_new();
}

static void add_findings(Outcome *whole, const Diagnostics *findings, const char *condition)
{
    for (int i = 0; findings && i < diagnostics_count(findings); i++) {
        const Diagnostic *it = diagnostics_at(findings, i);
        (it->severity == SEVERITY_ERROR ? diagnose_error : diagnose_warning)(
            findings_of(whole), it->place, "in \"%s\": %s", condition, it->text);
    }
}

void weighing_add(Weighing *weighing, const Outcome *outcome)
{
    assert(!weighing->whole);
    const bool unbound = weighing->unbound[weighing->added % weighing->count];
    const int condition = (int)(weighing->added++ % weighing_width(weighing));
    const char *name = weighing->scenarios->conditions[condition].name;
    Outcome *whole = &weighing->outcome;
    if (condition == 0) {
        diagnostics_free(whole->findings);
        *whole = (Outcome){0};
        g_array_set_size(weighing->readings, 0);
        g_array_set_size(weighing->merged, 0);
    }
    whole->verdict = unbound ? VERDICT_FAILED : MAX(whole->verdict, outcome->verdict);
    if (unbound)
        diagnose_error(findings_of(whole), (Place){.file = "scenarios.csv"},
                       "the model cannot take the values of \"%s\"; `istra scenarios` says why", name);
    add_findings(whole, unbound ? NULL : outcome->findings, name);
    for (size_t i = 0; i < outcome->count; i++) {
        Reading reading = outcome->readings[i];
        reading.figure = figure_in_condition(reading.figure, condition);
        g_array_append_val(weighing->readings, reading);
    }
    weighing->whole = condition == weighing->scenarios->condition_count - 1;
    if (weighing->whole && whole->verdict != VERDICT_FAILED)
        merge_readings(weighing);
    whole->readings = (Reading *)(void *)weighing->merged->data;
    whole->count = weighing->merged->len;
}

bool weighing_is_whole(const Weighing *weighing)
{
    return weighing->whole;
}

const Outcome *weighing_take(Weighing *weighing)
{
    const bool whole = weighing->whole;
    weighing->whole = false;
    return whole ? &weighing->outcome : NULL;
}
