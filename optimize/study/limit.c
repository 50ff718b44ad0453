#include "optimize/study/limit.h"

#include "control/promise.h"
#include "optimize/study/study.h"
#include "optimize/study/summary.h"

#include <glib.h>
#include <string.h>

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
    Inequality written = inequality_split(arena, text);
    if (written.sign == 0) {
        diagnose_error(diagnostics, NOWHERE,
                       "--subject-to: \"%s\" is not a limit; write FIGURE<=VALUE or FIGURE>=VALUE in quotes, "
                       "such as 'price<=900'",
                       text);
        return false;
    }
    limit->sign = written.sign;
    if (is_subject(arena, model, written.bound)) {
        written.subject = arena_printf(arena, strpbrk(written.bound, "+-") ? "%s - (%s)" : "%s - %s",
                                       written.subject, written.bound);
        written.bound = "0";
    }
    if (!limit_parse_subject(arena, model, written.subject, "--subject-to", limit, diagnostics) ||
        !study_number(model, written.bound, "--subject-to", &limit->bound, diagnostics))
        return false;
    const char *mistake = limit->figure == FIGURE_FORMULA
                              ? NULL
                              : inequality_mistake(arena, written, limit->figure, limit->bound);
    if (mistake)
        diagnose_error(diagnostics, NOWHERE, "--subject-to: %s", mistake);
    return !mistake;
}

/* Splits `a <= b in 95%` into the promise `a <= b` and the share `95%`. Gives NULL for a text with no share.
 */
static const char *split_share(Arena *arena, const char *text, const char **share)
{
    const char *in = g_str_has_suffix(text, "%") ? g_strrstr(text, " in ") : NULL;
    if (!in || inequality_split(arena, in).sign != 0)
        return NULL;
    *share = in + strlen(" in ");
    return g_strstrip(arena_printf(arena, "%.*s", (int)(in - text), text));
}

/* The model's promise that says the same as the limit, or -1. */
static int promise_of(const Model *model, const Limit *limit)
{
    for (int i = 0; i < model->promise_count; i++) {
        const Promise *it = &model->promises[i];
        if (it->figure == limit->figure && it->sign == limit->sign && it->bound == limit->bound)
            return i;
    }
    return -1;
}

/* Turns a limit on a figure into one on the share of the replications that keep it. */
static bool ask_for_share(Arena *arena, const Model *model, double share, Limit *limit,
                          Diagnostics *diagnostics)
{
    const int promise = promise_of(model, limit);
    if (promise >= 0 && share > 0 && share <= 1) {
        *limit = (Limit){.name = arena_printf(arena, "replications with %s", model->promises[promise].text),
                         .figure = figure_of(SCOPE_PROMISE, promise, 0, METRIC_KEPT_SHARE),
                         .sign = -1,
                         .bound = share};
        return true;
    }
    diagnose_error(diagnostics, NOWHERE,
                   "--subject-to: `in` takes a share of up to 100%%, after a limit on one figure");
    return false;
}

bool limit_parse(Arena *arena, const Model *model, const char *text, Limit *limit, Diagnostics *diagnostics)
{
    const char *share_text, *promise = split_share(arena, text, &share_text);
    if (!promise)
        return parse_bound(arena, model, text, limit, diagnostics);
    double share;
    return parse_bound(arena, model, promise, limit, diagnostics) &&
           study_number(model, share_text, "--subject-to", &share, diagnostics) &&
           ask_for_share(arena, model, share, limit, diagnostics);
}

LimitNeeds limits_needs(Arena *arena, const Model *model, const char *const *texts)
{
    /* All designs that are far from keeping a promise break it in every replication, so they look alike. A
     * limit on the mean tells them apart. From this share on, the promise is taken to imply that limit. */
    static const double IMPLIES_THE_MEAN = 0.75;
    g_autoptr(GPtrArray) limits = g_ptr_array_new(), promises = g_ptr_array_new();
    Diagnostics *ignored = diagnostics_new(); /* limit_parse will report the mistakes */
    for (int i = 0; i < model->promise_count; i++)
        g_ptr_array_add(promises, (char *)model->promises[i].text);
    for (; texts && *texts; texts++)
        g_ptr_array_add(limits, arena_text(arena, *texts));
    for (guint i = limits->len; i-- > 0;) {
        const char *share_text, *promise = split_share(arena, limits->pdata[i], &share_text);
        Limit limit = {0};
        double share;
        if (!promise || !parse_bound(arena, model, promise, &limit, ignored) ||
            limit.figure == FIGURE_FORMULA || !study_number(model, share_text, "", &share, ignored))
            continue;
        if (promise_of(model, &limit) < 0 &&
            !g_ptr_array_find_with_equal_func(promises, promise, g_str_equal, NULL))
            g_ptr_array_add(promises, (char *)promise);
        if (share >= IMPLIES_THE_MEAN)
            g_ptr_array_add(limits, (char *)promise);
    }
    diagnostics_free(ignored);
    const bool more = (int)promises->len > model->promise_count;
    g_ptr_array_add(limits, NULL);
    g_ptr_array_add(promises, NULL);
    g_autofree char *list = g_strjoinv("; ", (char **)promises->pdata);
    return (LimitNeeds){ARENA_COPY(arena, const char *, limits->pdata, limits->len),
                        more ? arena_printf(arena, "promises=%s;", list) : NULL};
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
