#include "optimize/estimate/ratio.h"

#include <math.h>

/* A variance below this share of the terms that it is made of is only their rounding error. */
static const double ROUNDING = 1e-13;

/* This is about the quantile of ten replications. */
static const double MOST_QUANTILE = 2.3;

typedef struct {
    double at[2];
} RatioTerms;

static void add_products(double products[2][2], RatioTerms first, RatioTerms second)
{
    products[0][0] += first.at[0] * second.at[0];
    products[0][1] += first.at[0] * second.at[1];
    products[1][0] += first.at[1] * second.at[0];
    products[1][1] += first.at[1] * second.at[1];
}

static RatioTerms add_terms(RatioSums *ratio, Reading reading)
{
    if (isnan(reading.value))
        return (RatioTerms){{0, 0}};
    if (ratio->sums[1] == 0 && reading.weight > 0)
        ratio->origin = reading.value;
    const RatioTerms terms = {
        {reading.weight > 0 ? reading.weight * (reading.value - ratio->origin) : reading.value,
         reading.weight}};
    ratio->count++;
    ratio->sums[0] += terms.at[0];
    ratio->sums[1] += terms.at[1];
    add_products(ratio->products, terms, terms);
    const double upper = terms.at[0], lower = terms.at[1];
    ratio->cubes[0] += upper * upper * upper;
    ratio->cubes[1] += lower * upper * upper;
    ratio->cubes[2] += lower * lower * upper;
    ratio->cubes[3] += lower * lower * lower;
    return terms;
}

void ratio_add(RatioSums *ratio, Reading reading)
{
    add_terms(ratio, reading);
}

static double deviation(const RatioSums *ratio)
{
    return ratio->sums[0] / ratio->sums[1];
}

/* The sum of the products of two ratios' residuals, each divided by its ratio's whole lower sum. */
static double covariance(const double products[2][2], const RatioSums *a, const RatioSums *b)
{
    const double x = deviation(a), y = deviation(b);
    return (products[0][0] - y * products[0][1] - x * products[1][0] + x * y * products[1][1]) /
           (a->sums[1] * b->sums[1]);
}

static Moments moments_with(int count, double mean, double variance)
{
    return (Moments){count, mean, fmax(variance, 0) * count * count};
}

Moments ratio_moments(const RatioSums *ratio)
{
    if (ratio->sums[1] <= 0)
        return (Moments){0};
    return moments_with(ratio->count, ratio->origin + deviation(ratio),
                        covariance(ratio->products, ratio, ratio));
}

Estimate ratio_estimate(const RatioSums *ratio)
{
    const Moments moments = ratio_moments(ratio);
    Estimate estimate = moments_estimate(moments);
    const double n = moments.count;
    if (n < 3 || !(estimate.half_width > 0))
        return estimate;
    const double x = deviation(ratio), *cubes = ratio->cubes, scale = n / ratio->sums[1];
    const double cubed =
        (cubes[0] - 3 * x * cubes[1] + 3 * x * x * cubes[2] - x * x * x * cubes[3]) * pow(scale, 3);
    const double spread = sqrt(moments.squares / (n - 1)), error = spread / sqrt(n);
    /* No sample is more skewed than the root of its size, so anything more is rounding error. */
    const double skewness = fmin(sqrt(n), fabs(cubed) * n / ((n - 1) * (n - 2)) / pow(spread, 3));
    /* The expansion is for large samples, and would blow up with the quantile of a very small one. */
    const double quantile = fmin(estimate.half_width / error, MOST_QUANTILE);
    estimate.half_width += error * skewness * (2 * quantile * quantile + 1) / (6 * sqrt(n));
    return estimate;
}

void ratio_pair_add(RatioPair *pair, Reading a, Reading b)
{
    pair->count += !isnan(a.value) || !isnan(b.value);
    add_products(pair->products, add_terms(&pair->a, a), add_terms(&pair->b, b));
}

Moments ratio_pair_moments(const RatioPair *pair)
{
    const RatioSums *a = &pair->a, *b = &pair->b;
    if (a->sums[1] <= 0 || b->sums[1] <= 0)
        return (Moments){0};
    const double apart = covariance(a->products, a, a) + covariance(b->products, b, b);
    const double variance = apart - 2 * covariance(pair->products, a, b);
    /* A side with one value has no residual, which must not pass for certainty. */
    const int count = a->count < 2 || b->count < 2 ? 1 : pair->count;
    return moments_with(count, ratio_moments(b).mean - ratio_moments(a).mean,
                        variance > ROUNDING * apart && count > 1 ? variance : 0);
}
