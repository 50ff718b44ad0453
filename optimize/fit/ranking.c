#include "optimize/fit/ranking.h"

#include <glib.h>
#include <gsl/gsl_cdf.h>
#include <gsl/gsl_multimin.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static const double LEAST_CHANCE = 0.01;
/* A very large sample fails the test on a gap that no study would notice. */
static const double HARMLESS_DISTANCE = 0.01;
static const double LEAST_SHARE = 1e-14, SHIFT_PENALTY = 2;

enum { FIT_CLASSES = 40, TEST_CLASSES = 30, LEAST_IN_A_CLASS = 5, MOST_CLASSES = 100, MOST_STEPS = 400 };

/* Class i holds the values between borders i and i + 1. */
typedef struct {
    int count;
    double borders[MOST_CLASSES + 1], sizes[MOST_CLASSES];
} Classes;

/* Classes of about `usual` values. With `fine_tails`, those near the ends are smaller, down to one value. */
static Classes classes_of(const Values *values, int usual, bool fine_tails)
{
    Classes classes = {.borders = {-INFINITY}};
    const double *sorted = values->sorted;
    const int count = values->count;
    for (int from = 0, to; from < count; from = to) {
        const int left = count - from;
        to = from + (fine_tails ? MIN(usual, MAX(1, MIN(from, left / 2))) : usual);
        while (to < count && sorted[to] == sorted[to - 1])
            to++;
        if (count - to < (fine_tails ? 1 : LEAST_IN_A_CLASS) || classes.count == MOST_CLASSES - 1)
            to = count;
        classes.sizes[classes.count++] = to - from;
        classes.borders[classes.count] =
            to < count ? values_border(values, sorted[to - 1], sorted[to]) : INFINITY;
    }
    /* Where many values share an end, nothing beyond it has been seen, and that is evidence too. */
    if (fine_tails && values->resolution > 0 && sorted[0] == sorted[1])
        classes.borders[0] = values->min - values->resolution / 2;
    if (fine_tails && values->resolution > 0 && sorted[count - 1] == sorted[count - 2])
        classes.borders[classes.count] = values->max + values->resolution / 2;
    return classes;
}

static double log_likelihood(const Curve *curve, const Classes *classes)
{
    double sum = 0, before = curve_below(curve, classes->borders[0]);
    for (int i = 0; i < classes->count; i++) {
        const double after = curve_below(curve, classes->borders[i + 1]);
        sum += classes->sizes[i] * log(fmax(after - before, LEAST_SHARE));
        before = after;
    }
    return sum;
}

typedef struct {
    const Values *values;
    const Classes *classes;
    Curve guess;
} CurveSearch;

/* A point of the search has a coordinate for each argument, and a last one for the shift. */
static Curve curve_at(const CurveSearch *search, const gsl_vector *point)
{
    const Values *values = search->values;
    Curve curve = search->guess;
    const Family *family = curve.family;
    for (size_t i = 0; family->arguments[i]; i++) {
        const double step = CLAMP(gsl_vector_get(point, i), -30, 30);
        if (family->arguments[i] == 'L')
            curve.arguments[i] += step * values->sd;
        else if (family->arguments[i] != 'F')
            curve.arguments[i] *= exp(step);
    }
    if (family->support == SUPPORT_SHIFTED) {
        const double shift = curve.shift + gsl_vector_get(point, point->size - 1) * values->sd;
        curve.shift = CLAMP(shift, values->min < 0 ? values->min - 5 * values->sd : 0, values->min);
    }
    if (family->confine)
        family->confine(values, curve.arguments);
    return curve;
}

static double cost_at(const gsl_vector *point, void *context)
{
    const CurveSearch *search = context;
    const Curve curve = curve_at(search, point);
    return -log_likelihood(&curve, search->classes);
}

static int free_count(const Family *family)
{
    return (int)strlen(family->arguments) + (family->support == SUPPORT_SHIFTED);
}

static Curve first_guess(const Family *family, const Values *values)
{
    Curve curve = {.family = family};
    Values moved = *values;
    if (family->support == SUPPORT_SHIFTED)
        curve.shift = fmax(values->min - 0.05 * values->sd, values->min < 0 ? -INFINITY : 0);
    moved.mean -= curve.shift;
    family->guess(&moved, curve.arguments);
    return curve;
}

/* Nelder and Mead's simplex. It starts a second time, since a limit on an argument can flatten it. */
static Curve likeliest(const Family *family, const Values *values, const Classes *classes)
{
    CurveSearch search = {values, classes, first_guess(family, values)};
    const size_t size = (size_t)free_count(family);
    gsl_multimin_function function = {cost_at, size, &search};
    gsl_multimin_fminimizer *simplex =
        gsl_multimin_fminimizer_alloc(gsl_multimin_fminimizer_nmsimplex2, size);
    gsl_vector *start = gsl_vector_calloc(size), *steps = gsl_vector_alloc(size);
    for (int pass = 0; pass < 2; pass++) {
        gsl_vector_set_all(steps, pass ? -0.05 : 0.2);
        gsl_multimin_fminimizer_set(simplex, &function, start, steps);
        for (int i = 0; i < MOST_STEPS && gsl_multimin_fminimizer_size(simplex) > 2e-4; i++)
            if (gsl_multimin_fminimizer_iterate(simplex))
                break;
        search.guess = curve_at(&search, gsl_multimin_fminimizer_x(simplex));
    }
    gsl_vector_free(steps);
    gsl_vector_free(start);
    gsl_multimin_fminimizer_free(simplex);
    return search.guess;
}

/* The load of an element follows the mean, so a curve with no upper end gets exactly the observed one. */
static void keep_mean(Curve *curve, const Values *values)
{
    const Family *family = curve->family;
    const double factor = (values->mean - curve->shift) / (curve_mean(curve) - curve->shift);
    if (family->support == SUPPORT_ANY)
        curve->arguments[0] = values->mean;
    if (family->support != SUPPORT_POSITIVE && family->support != SUPPORT_SHIFTED)
        return;
    for (size_t i = 0; family->arguments[i] && factor > 0; i++)
        curve->arguments[i] *= family->arguments[i] == 'S' ? factor : 1;
}

static double chance_of(const Curve *curve, const Classes *classes, int count)
{
    double sum = 0;
    for (int i = 0; i < classes->count; i++) {
        const double share =
            curve_below(curve, classes->borders[i + 1]) - curve_below(curve, classes->borders[i]);
        const double expected = count * fmax(share, LEAST_SHARE);
        sum += pow(classes->sizes[i] - expected, 2) / expected;
    }
    const int freedom = classes->count - 1 - free_count(curve->family);
    return freedom < 1 ? NAN : sum > 500 ? 0 : gsl_cdf_chisq_Q(sum, freedom);
}

static double distance_of(const Curve *curve, const Classes *classes, int count)
{
    double below = 0, largest = curve_below(curve, classes->borders[0]);
    for (int i = 0; i < classes->count; i++) {
        below += classes->sizes[i];
        largest = fmax(largest, fabs(below / count - curve_below(curve, classes->borders[i + 1])));
    }
    return largest;
}

static bool suits(const Family *family, const Values *values)
{
    if (family->support == SUPPORT_COUNTS)
        return values->are_counts;
    if (family->support == SUPPORT_SHIFTED)
        return values->min != 0;
    return family->support != SUPPORT_POSITIVE || values->min >= 0;
}

static int by_merit(const void *first, const void *second)
{
    const FittedCurve *a = first, *b = second;
    return a->fits != b->fits ? b->fits - a->fits : (a->score > b->score) - (a->score < b->score);
}

Ranking ranking_of(Arena *arena, const Values *values)
{
    Ranking ranking = {0};
    const int count = values->count;
    if (count < RANKING_LEAST_VALUES || values->distinct < 2)
        return ranking;
    const Classes fine = classes_of(values, count / FIT_CLASSES + 1, true);
    const int tested = (int)fmin(TEST_CLASSES, 2 * pow(count, 0.4));
    const Classes wide = classes_of(values, MAX(LEAST_IN_A_CLASS, count / tested), false);
    for (int i = 0; family_at(i); i++) {
        const Family *family = family_at(i);
        if (!suits(family, values))
            continue;
        FittedCurve fitted = {.curve = likeliest(family, values, &fine)};
        const bool shifted = family->support == SUPPORT_SHIFTED;
        if (shifted && fitted.curve.shift == 0)
            continue;
        /* The last term only breaks ties, by the order of the families. */
        fitted.score = free_count(family) * log(count) - 2 * log_likelihood(&fitted.curve, &fine) +
                       SHIFT_PENALTY * shifted + 0.01 * i;
        fitted.chance = chance_of(&fitted.curve, &wide, count);
        keep_mean(&fitted.curve, values);
        fitted.distance = distance_of(&fitted.curve, &fine, count);
        /* If no test was made, Kolmogorov's bound at the 5% level is used instead. */
        fitted.fits = fitted.distance < HARMLESS_DISTANCE ||
                      (fitted.distance < 1.36 / sqrt(count) && !(fitted.chance < LEAST_CHANCE));
        *ARENA_PUSH(arena, FittedCurve, ranking.items, ranking.count) = fitted;
    }
    if (ranking.count)
        qsort(ranking.items, (size_t)ranking.count, sizeof *ranking.items, by_merit);
    for (int i = ranking.count - 1; i >= 0; i--)
        ranking.items[i].score -= ranking.items[0].score;
    return ranking;
}
