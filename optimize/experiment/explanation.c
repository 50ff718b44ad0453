#include "optimize/experiment/explanation.h"

#include <glib.h>
#include <math.h>
#include <string.h>

/* A half-width below this share of its mean says only that the figure is all but constant. */
static const double NEGLIGIBLE = 2e-5;

/* This is a share of the delay that an element causes directly. */
static const double LEAST_PASSED_SHARE = 0.2;

enum { MOST_DECIMALS = 9, MOST_LINKS = 6 };

/* The power of ten of a number's first digit. */
static int magnitude(double value)
{
    return value != 0 ? (int)floor(log10(fabs(value))) : 0;
}

/* Rounds to the digit worth 10^place, and sets long numbers in groups of three. */
static void append_rounded(GString *text, double value, int place, bool keep_zeros)
{
    char digits[G_ASCII_DTOSTR_BUF_SIZE], format[8];
    if (!(fabs(value) < 1e15)) {
        g_string_append(text, g_ascii_formatd(digits, sizeof digits, "%.4g", value));
        return;
    }
    const double step = pow(10, place), rounded = round(value / step) * step;
    g_snprintf(format, sizeof format, "%%.%df", CLAMP(-place, 0, MOST_DECIMALS));
    g_ascii_formatd(digits, sizeof digits, format, fabs(rounded));
    const size_t whole = strcspn(digits, ".");
    size_t length = strlen(digits);
    while (!keep_zeros && length > whole && strchr("0.", digits[length - 1]))
        length--;
    if (rounded < 0)
        g_string_append_c(text, '-');
    for (size_t i = 0; i < length; i++) {
        if (whole > 4 && i > 0 && i < whole && (whole - i) % 3 == 0)
            g_string_append_c(text, ' ');
        g_string_append_c(text, digits[i]);
    }
}

static void append_estimate(GString *text, double mean, double half_width)
{
    if (!isfinite(mean) || !isfinite(half_width) || !(half_width > NEGLIGIBLE * fabs(mean))) {
        append_rounded(text, mean, isfinite(mean) ? CLAMP(magnitude(mean) - 3, -MOST_DECIMALS, 0) : 0, false);
        return;
    }
    /* One digit of the half-width, two if the first is 1 or 2; and two of a mean that stands out from it. */
    int place = magnitude(half_width / 3);
    if (fabs(mean) > half_width)
        place = MIN(place, magnitude(mean) - 1);
    place = MAX(place, -MOST_DECIMALS);
    append_rounded(text, mean, place, true);
    g_string_append(text, " ± ");
    append_rounded(text, half_width, place, true);
}

char *explain_estimate(double mean, double half_width, const char *unit)
{
    if (isnan(mean))
        return g_strdup("-");
    GString *text = g_string_new(NULL);
    const bool share = g_strcmp0(unit, UNIT_SHARE) == 0;
    append_estimate(text, share ? 100 * mean : mean, share ? 100 * half_width : half_width);
    if (share)
        g_string_append_c(text, '%');
    else if (unit && *unit)
        g_string_append_printf(text, " %s", g_str_equal(unit, UNIT_MONEY) ? "a day" : unit);
    return g_string_free(text, FALSE);
}

static double mean_of(const RecordDesign *design, const char *scope, const char *name, const char *metric)
{
    const RecordFigure *figure = record_figure(design, scope, name, "", metric);
    return figure ? figure->mean : 0;
}

static bool delay_is_priced(const RecordDesign *design)
{
    return mean_of(design, "model", "", "delay_cost") > 0;
}

static int by_falling_mean(const void *first, const void *second)
{
    const RecordFigure *a = *(const RecordFigure *const *)first, *b = *(const RecordFigure *const *)second;
    return a->mean != b->mean ? (a->mean < b->mean) - (a->mean > b->mean) : strcmp(a->name, b->name);
}

/* A result from a store of an older release has no root_cost. */
static const char *ranking_metric(const RecordDesign *design)
{
    for (int i = 0; i < design->figure_count; i++)
        if (design->figures[i].mean > 0 && g_str_equal(design->figures[i].metric, "root_cost"))
            return "root_cost";
    return delay_is_priced(design) ? "root_delay_cost" : "root_delay";
}

const char *explain_root(const RecordDesign *design, int rank)
{
    const char *metric = ranking_metric(design);
    g_autoptr(GPtrArray) roots = g_ptr_array_new();
    for (int i = 0; i < design->figure_count; i++) {
        RecordFigure *figure = &design->figures[i];
        if (figure->mean > 0 && g_str_equal(figure->metric, metric) && g_str_equal(figure->scope, "element"))
            g_ptr_array_add(roots, figure);
    }
    if (rank < 0 || rank >= (int)roots->len)
        return NULL;
    g_ptr_array_sort(roots, by_falling_mean);
    return ((const RecordFigure *)g_ptr_array_index(roots, rank))->name;
}

/* The largest of the scope's figures that lead to `element`, leaving out those from the names in `used`. */
static const RecordFigure *heaviest_into(const RecordDesign *design, const char *scope, const char *metric,
                                         const char *element, const char *const *used)
{
    const RecordFigure *heaviest = NULL;
    for (int i = 0; i < design->figure_count; i++) {
        const RecordFigure *figure = &design->figures[i];
        if (figure->mean > (heaviest ? heaviest->mean : 0) && g_str_equal(figure->detail, element) &&
            g_str_equal(figure->scope, scope) && g_str_equal(figure->metric, metric) &&
            !(used && g_strv_contains(used, figure->name)))
            heaviest = figure;
    }
    return heaviest;
}

/* What is lacking when jobs wait for the element, and which jobs could end that. */
typedef struct {
    const char *lack, *relievers;
} Shortage;

static Shortage shortage_of(const RecordDesign *design, const char *element)
{
    const double full = mean_of(design, "element", element, "delay_full");
    const double empty = mean_of(design, "element", element, "delay_empty");
    if (full > 0 || empty > 0)
        return full >= empty ? (Shortage){"room in ", "empty"} : (Shortage){"stock in ", "fill"};
    return (Shortage){"", "occupy"};
}

static void append_wanted(GString *text, const RecordDesign *design, const char *element)
{
    if (g_str_equal(element, "(condition)"))
        g_string_append(text, "a `when` condition");
    else if (g_str_equal(element, "(plan)"))
        g_string_append(text, "the end of a planned hold");
    else
        g_string_append_printf(text, "%s\"%s\"", shortage_of(design, element).lack, element);
}

char *explain_chain(const RecordDesign *design, const char *root)
{
    if (g_str_equal(root, "(late entry)"))
        return g_strdup("Jobs are late because they arrive late, before they have waited for anything.");
    if (g_str_equal(root, "(long durations)"))
        return g_strdup(
            "Jobs are late even without waiting: their operations take longer than `due` allows.");
    if (!(mean_of(design, "element", root, "root_delay") > 0))
        return NULL;
    /* Walks back from the root for as long as a large part of the delay was handed on. */
    const char *metric = delay_is_priced(design) ? "delay_cost" : "delay";
    const char *chain[MOST_LINKS + 1] = {root};
    int last = 0;
    while (last + 1 < MOST_LINKS) {
        const RecordFigure *passed = heaviest_into(design, "passed", metric, chain[last], chain);
        if (!passed || passed->mean < LEAST_PASSED_SHARE * mean_of(design, "element", chain[last], metric))
            break;
        chain[++last] = passed->name;
    }
    GString *text = g_string_new("Jobs wait ");
    const RecordFigure *cause = heaviest_into(design, "cause", "delay", chain[last], NULL);
    if (cause)
        g_string_append_printf(text, "at \"%s\" ", cause->name);
    g_string_append(text, "for ");
    append_wanted(text, design, chain[last]);
    for (; last > 0; last--) {
        g_string_append_printf(text, ", because those that %s \"%s\" wait for ",
                               shortage_of(design, chain[last]).relievers, chain[last]);
        append_wanted(text, design, chain[last - 1]);
    }
    return g_string_free(g_string_append_c(text, '.'), FALSE);
}
