#include "optimize/study/limit.h"

#include "control/promise.h"
#include "optimize/study/study.h"
#include "optimize/study/summary.h"

#include <glib.h>
#include <string.h>

typedef struct {
    const char *text;
    double sign;
} LimitRelation;

static const LimitRelation RELATIONS[] = {{"<=", 1}, {">=", -1}, {"≤", 1}, {"≥", -1}};

/* A bound in the wrong unit would always hold, or never: `late_share<=5` means 500%. */
static bool bound_fits_figure(const Model *model, const Limit *limit, const char *text,
                              Diagnostics *diagnostics)
{
    const bool is_share = g_str_equal(limit_unit(limit, model), UNIT_SHARE), has_percent = strchr(text, '%');
    if (is_share && !has_percent && limit->bound > 1)
        diagnose_error(diagnostics, NOWHERE,
                       "--subject-to: %s is a share, so %.10g means %.10g%%. Write %.10g%% for a percentage",
                       limit->name, limit->bound, 100 * limit->bound, limit->bound);
    else if (!is_share && has_percent && limit->figure != FIGURE_FORMULA)
        diagnose_error(diagnostics, NOWHERE,
                       "--subject-to: %s is not a share, so its limit cannot be a percentage", limit->name);
    else
        return true;
    return false;
}

/* The right side of a limit may read figures and parameters too. */
static bool is_subject(Arena *arena, const Model *model, const char *text)
{
    Diagnostics *ignored = diagnostics_new();
    const bool read = limit_parse_subject(arena, model, text, "", &(Limit){0}, ignored);
    diagnostics_free(ignored);
    return read;
}

static bool parse_bound(Arena *arena, const Model *model, const char *text, Limit *limit,
                        Diagnostics *diagnostics)
{
    for (size_t i = 0; i < G_N_ELEMENTS(RELATIONS); i++) {
        const char *at = g_strrstr(text, RELATIONS[i].text);
        if (!at)
            continue;
        const char *subject = g_strstrip(arena_printf(arena, "%.*s", (int)(at - text), text));
        const char *bound = g_strstrip(arena_text(arena, at + strlen(RELATIONS[i].text)));
        limit->sign = RELATIONS[i].sign;
        if (is_subject(arena, model, bound)) {
            subject = arena_printf(arena, strpbrk(bound, "+-") ? "%s - (%s)" : "%s - %s", subject, bound);
            bound = "0";
        }
        return limit_parse_subject(arena, model, subject, "--subject-to", limit, diagnostics) &&
               study_number(model, bound, "--subject-to", &limit->bound, diagnostics) &&
               bound_fits_figure(model, limit, bound, diagnostics);
    }
    diagnose_error(diagnostics, NOWHERE,
                   "--subject-to: \"%s\" is not a limit; write FIGURE<=VALUE or FIGURE>=VALUE in quotes, "
                   "such as 'price<=900'",
                   text);
    return false;
}

/* Turns a limit on a figure into one on the share of the replications that keep it. */
static bool ask_for_share(Arena *arena, const Model *model, double share, Limit *limit,
                          Diagnostics *diagnostics)
{
    for (int i = 0; share > 0 && share <= 1 && i < model->promise_count; i++) {
        const Promise *promise = &model->promises[i];
        if (promise->figure != limit->figure || promise->sign != limit->sign ||
            promise->bound != limit->bound)
            continue;
        *limit = (Limit){.name = arena_printf(arena, "replications with %s", promise->text),
                         .figure = figure_of(SCOPE_PROMISE, i, 0, METRIC_KEPT_SHARE),
                         .sign = -1,
                         .bound = share};
        return true;
    }
    diagnose_error(
        diagnostics, NOWHERE,
        "--subject-to: `in` takes a share of up to 100%%, after a limit that the setting `promises` lists");
    return false;
}

bool limit_parse(Arena *arena, const Model *model, const char *text, Limit *limit, Diagnostics *diagnostics)
{
    const char *in = g_str_has_suffix(text, "%") ? g_strrstr(text, " in ") : NULL;
    if (!in || strpbrk(in, "<>="))
        return parse_bound(arena, model, text, limit, diagnostics);
    double share;
    return parse_bound(arena, model, arena_printf(arena, "%.*s", (int)(in - text), text), limit,
                       diagnostics) &&
           study_number(model, in + strlen(" in "), "--subject-to", &share, diagnostics) &&
           ask_for_share(arena, model, share, limit, diagnostics);
}

bool limit_is_certain(const Limit *limit)
{
    for (int i = 0; i < limit_figure_count(limit); i++)
        if (limit_figure(limit, i) != figure_of(SCOPE_MODEL, 0, 0, METRIC_PRICE))
            return false;
    return true;
}

/* The half-width is that of the sample's own means, or with a pairing that of their differences. */
static Estimate estimate_of(const Limit *limit, const Sample *sample, const Pairing *pairing)
{
    const size_t count = (size_t)limit_figure_count(limit);
    double *means = g_newa(double, count + 1), *doubts = g_newa(double, count + 1);
    int replications = sample->count;
    for (int i = 0; i < (int)count; i++) {
        const Estimate estimate = estimates_of(sample->estimates, limit_figure(limit, i));
        means[i] = estimate.mean;
        doubts[i] =
            (pairing ? pairing_contrast(pairing, limit_figure(limit, i)).difference : estimate).half_width;
        replications = MIN(replications, estimate.count);
    }
    const double *parameters = sample->design->parameters;
    return (Estimate){limit_value(limit, parameters, means), limit_doubt(limit, parameters, means, doubts),
                      replications};
}

Estimate limit_estimate(const Limit *limit, const Sample *sample)
{
    return sample ? estimate_of(limit, sample, NULL) : (Estimate){NAN, NAN, 0};
}

Estimate limit_change(const Limit *limit, const Pairing *pairing, const Sample *a, const Sample *b)
{
    if (limit->figure != FIGURE_FORMULA)
        return pairing_contrast(pairing, limit->figure).difference;
    Estimate change = estimate_of(limit, b, pairing);
    change.mean -= limit_estimate(limit, a).mean;
    return change;
}

const char *limit_unit(const Limit *limit, const Model *model)
{
    return limit->figure == FIGURE_FORMULA ? "" : figure_unit(model, limit->figure);
}

double limit_scale(const Limit *limit)
{
    return limit->bound != 0 ? fabs(limit->bound) : 1;
}

double limit_excess(const Limit *limit, double mean)
{
    static const double WITHOUT_VALUE = 1e12;
    if (isnan(mean))
        return WITHOUT_VALUE;
    return limit->sign * (mean - limit->bound) / limit_scale(limit) - FORMULA_EPSILON;
}

json_t *limit_summary(const Limit *limit, const Model *model, Estimate estimate)
{
    return json_pack("{s:s, s:s, s:o, s:s, s:o, s:o, s:b}", "figure", limit->name, "relation",
                     limit->sign > 0 ? "<=" : ">=", "bound", summary_number(limit->bound), "unit",
                     limit_unit(limit, model), "mean", summary_number(estimate.mean), "half_width",
                     summary_number(estimate.half_width), "kept", limit_excess(limit, estimate.mean) <= 0);
}
