#include "data/random/distribution.h"

#include "data/base/rounding.h"
#include "data/random/stream.h"

#include <gsl/gsl_randist.h>

/* GSL counts in 32 bits. */
#define COUNT_LIMIT 1e9
/* GSL's binomial sampler squares the distance from the mode in an int, which overflows beyond 46,340. With
 * this many trials that is 29 standard deviations away. */
#define TRIALS_LIMIT 1e7
/* Whole numbers up to here are exact in a double. */
#define WHOLE_LIMIT 1e15
/* Up to this many phases, adding exponentials is faster than the gamma sampler. */
#define FEW_PHASES 6

static double draw_uniform(const Sampler *sampler, uint64_t key)
{
    return sampler->shift + sampler->scale * stream_uniform(key);
}

static double draw_integer(const Sampler *sampler, uint64_t key)
{
    return sampler->shift + (double)(int64_t)(sampler->scale * stream_uniform(key));
}

/* `a` is the mode's place between 0 and 1. */
static double draw_triangular(const Sampler *sampler, uint64_t key)
{
    const double u = stream_uniform(key), mode = sampler->a;
    /* Both sides are worked out, because the processor could not guess which is wanted. */
    const double sides[2] = {1 - sqrt((1 - u) * (1 - mode)), sqrt(u * mode)};
    return sampler->shift + sampler->scale * sides[u < mode];
}

static double draw_beta(const Sampler *sampler, uint64_t key)
{
    Stream stream;
    return sampler->shift + sampler->scale * gsl_ran_beta(stream_open(&stream, key), sampler->a, sampler->b);
}

static double draw_exponential(const Sampler *sampler, uint64_t key)
{
    return sampler->mean * stream_exponential(key);
}

static double draw_phases(const Sampler *sampler, uint64_t key)
{
    double sum = 0;
    for (int phase = 0; phase < (int)sampler->a; phase++)
        sum += stream_exponential(stream_key(key, (uint64_t)phase));
    return sampler->scale * sum;
}

static double draw_gamma(const Sampler *sampler, uint64_t key)
{
    Stream stream;
    return gsl_ran_gamma(stream_open(&stream, key), sampler->a, sampler->scale);
}

static double draw_normal(const Sampler *sampler, uint64_t key)
{
    Stream stream;
    return sampler->shift + gsl_ran_gaussian_ziggurat(stream_open(&stream, key), sampler->scale);
}

static double draw_lognormal(const Sampler *sampler, uint64_t key)
{
    return exp(draw_normal(sampler, key));
}

/* `a` is 1 / shape. */
static double draw_weibull(const Sampler *sampler, uint64_t key)
{
    return sampler->scale * pow(stream_exponential(key), sampler->a);
}

static double draw_poisson(const Sampler *sampler, uint64_t key)
{
    Stream stream;
    return gsl_ran_poisson(stream_open(&stream, key), sampler->mean);
}

/* By inversion, from `a`, the chance of 0: one uniform number, and no exp() for each draw as in GSL. */
static double draw_small_poisson(const Sampler *sampler, uint64_t key)
{
    double rest = stream_uniform(key), chance = sampler->a, count = 0;
    while ((rest -= chance) >= 0 && chance > 0)
        chance *= sampler->mean / ++count;
    return count;
}

static double draw_binomial(const Sampler *sampler, uint64_t key)
{
    return (double)distribution_binomial(key, (int64_t)sampler->a, sampler->b);
}

int64_t distribution_binomial(uint64_t key, int64_t n, double p)
{
    Stream stream;
    const gsl_rng *generator = stream_open(&stream, key);
    int64_t successes = 0;
    /* The median of n uniform numbers is a beta variate, and settles half of the trials at once. */
    while ((double)n > TRIALS_LIMIT && p > 0 && p < 1) {
        const int64_t rank = n / 2 + 1;
        const double median = gsl_ran_beta(generator, (double)rank, (double)(n + 1 - rank));
        const bool below = median < p;
        successes += below ? rank : 0;
        n = below ? n - rank : rank - 1;
        p = below ? (p - median) / (1 - median) : p / median;
    }
    if (n <= 0 || !(p > 0))
        return successes;
    return successes + (p >= 1 ? n : gsl_ran_binomial(generator, p, (unsigned)n));
}

static const char *prepare_uniform(const double *arguments, Sampler *sampler)
{
    const double low = arguments[0], high = arguments[1];
    *sampler =
        (Sampler){high > low ? draw_uniform : NULL, (low + high) / 2, .shift = low, .scale = high - low};
    return low > high + FORMULA_EPSILON ? "uniform(min; max) needs min <= max" : NULL;
}

static const char *prepare_integer(const double *arguments, Sampler *sampler)
{
    const double low = round_half_up(arguments[0]), high = round_half_up(arguments[1]);
    *sampler =
        (Sampler){high > low ? draw_integer : NULL, (low + high) / 2, .shift = low, .scale = high - low + 1};
    if (high - low > WHOLE_LIMIT)
        return "integer(min; max) needs min and max at most 1e15 apart";
    return low > high ? "integer(min; max) needs min <= max" : NULL;
}

/* For a distribution given by its least, likeliest and greatest values; whether those are in order. */
static bool prepare_three_points(const double *arguments, Sampler *sampler)
{
    const double low = arguments[0], mode = arguments[1], high = arguments[2];
    sampler->shift = low;
    sampler->scale = high - low;
    if (high > low)
        sampler->a = fmin(1, fmax(0, (mode - low) / (high - low)));
    else
        sampler->draw = NULL;
    return low <= mode + FORMULA_EPSILON && mode <= high + FORMULA_EPSILON;
}

static const char *prepare_triangular(const double *arguments, Sampler *sampler)
{
    *sampler = (Sampler){draw_triangular, .mean = (arguments[0] + arguments[1] + arguments[2]) / 3};
    return prepare_three_points(arguments, sampler) ? NULL
                                                    : "triangular(min; mode; max) needs min <= mode <= max";
}

static const char *prepare_pert(const double *arguments, Sampler *sampler)
{
    *sampler = (Sampler){draw_beta, .mean = (arguments[0] + 4 * arguments[1] + arguments[2]) / 6};
    const bool ordered = prepare_three_points(arguments, sampler);
    sampler->b = 1 + 4 * (1 - sampler->a);
    sampler->a = 1 + 4 * sampler->a;
    return ordered ? NULL : "pert(min; mode; max) needs min <= mode <= max";
}

static const char *prepare_exponential(const double *arguments, Sampler *sampler)
{
    *sampler = (Sampler){arguments[0] > 0 ? draw_exponential : NULL, .mean = arguments[0]};
    return arguments[0] < -FORMULA_EPSILON ? "exponential(mean) needs a mean of 0 or more" : NULL;
}

static const char *prepare_erlang(const double *arguments, Sampler *sampler)
{
    const double mean = arguments[0], phases = arguments[1];
    if (mean < -FORMULA_EPSILON || phases < 0.01)
        return "erlang(mean; k) needs a mean of 0 or more, and k of 0.01 or more";
    *sampler = (Sampler){.mean = mean, .a = phases, .scale = mean / phases};
    if (mean > 0)
        sampler->draw = phases <= FEW_PHASES && phases == floor(phases) ? draw_phases : draw_gamma;
    return NULL;
}

static const char *prepare_normal(const double *arguments, Sampler *sampler)
{
    const double mean = arguments[0], sd = arguments[1];
    *sampler = (Sampler){sd > 0 ? draw_normal : NULL, mean, .shift = mean, .scale = sd};
    return sd < -FORMULA_EPSILON ? "normal(mean; sd) needs an sd of 0 or more" : NULL;
}

/* The squared coefficient of variation of a value that is never negative; 0 if it does not vary. */
static double variation(double mean, double sd)
{
    const double squared = mean > 0 ? (sd / mean) * (sd / mean) : 0;
    return squared > 1e-30 ? fmin(squared, 1e30) : 0;
}

static const char *prepare_lognormal(const double *arguments, Sampler *sampler)
{
    const double mean = arguments[0], sd = arguments[1], variance = log1p(variation(mean, sd));
    if (mean < -FORMULA_EPSILON || sd < -FORMULA_EPSILON)
        return "lognormal(mean; sd) needs a mean and an sd of 0 or more: those of the value, not of its "
               "logarithm";
    *sampler = (Sampler){.mean = mean};
    if (variance > 0)
        *sampler =
            (Sampler){draw_lognormal, mean, .shift = log(mean) - variance / 2, .scale = sqrt(variance)};
    return NULL;
}

static const char *prepare_gamma(const double *arguments, Sampler *sampler)
{
    const double mean = arguments[0], sd = arguments[1], squared = variation(mean, sd);
    if (mean < -FORMULA_EPSILON || sd < -FORMULA_EPSILON)
        return "gamma(mean; sd) needs a mean and an sd of 0 or more";
    *sampler = (Sampler){.mean = mean};
    if (squared > 0)
        *sampler = (Sampler){draw_gamma, mean, .a = 1 / squared, .scale = mean * squared};
    return NULL;
}

static const char *prepare_weibull(const double *arguments, Sampler *sampler)
{
    const double shape = arguments[0], scale = arguments[1];
    if (shape < 0.01 || scale < -FORMULA_EPSILON)
        return "weibull(shape; scale) needs a shape of 0.01 or more, and a scale of 0 or more";
    *sampler = (Sampler){scale > 0 ? draw_weibull : NULL, scale * tgamma(1 + 1 / shape), .a = 1 / shape,
                         .scale = scale};
    return NULL;
}

static const char *prepare_poisson(const double *arguments, Sampler *sampler)
{
    const double mean = arguments[0];
    *sampler = (Sampler){mean > 10  ? draw_poisson
                         : mean > 0 ? draw_small_poisson
                                    : NULL,
                         mean, .a = exp(-mean)};
    return mean < -FORMULA_EPSILON || mean > COUNT_LIMIT ? "poisson(mean) needs a mean from 0 to 1e9" : NULL;
}

static const char *prepare_binomial(const double *arguments, Sampler *sampler)
{
    const double n = round_half_up(arguments[0]), p = fmin(1, fmax(0, arguments[1]));
    if (n < 0 || n > WHOLE_LIMIT || fabs(p - arguments[1]) > FORMULA_EPSILON)
        return "binomial(n; p) needs n from 0 to 1e15, and p from 0 to 100%";
    *sampler = (Sampler){n > 0 && p > 0 && p < 1 ? draw_binomial : NULL, n * p, .a = n, .b = p};
    return NULL;
}

const Distribution *distribution_at(int index)
{
    static const Distribution distributions[] = {
        {"uniform", "uniform(min; max)", 2, prepare_uniform},
        {"integer", "integer(min; max)", 2, prepare_integer},
        {"triangular", "triangular(min; mode; max)", 3, prepare_triangular},
        {"pert", "pert(min; mode; max)", 3, prepare_pert},
        {"exponential", "exponential(mean)", 1, prepare_exponential},
        {"erlang", "erlang(mean; k)", 2, prepare_erlang},
        {"normal", "normal(mean; sd)", 2, prepare_normal},
        {"lognormal", "lognormal(mean; sd)", 2, prepare_lognormal},
        {"gamma", "gamma(mean; sd)", 2, prepare_gamma},
        {"weibull", "weibull(shape; scale)", 2, prepare_weibull},
        {"poisson", "poisson(mean)", 1, prepare_poisson},
        {"binomial", "binomial(n; p)", 2, prepare_binomial},
    };
    return (size_t)index < sizeof distributions / sizeof *distributions ? &distributions[index] : NULL;
}

const char *distribution_prepare(const Distribution *distribution, const double *arguments, Sampler *sampler)
{
    for (int i = 0; i < distribution->argument_count; i++) {
        if (!(fabs(arguments[i]) < 1e150))
            return "an argument of a random value is too large, or not a number";
    }
    return distribution->prepare(arguments, sampler);
}

bool sampler_is_exponential(const Sampler *sampler)
{
    return sampler->draw == draw_exponential;
}

void sampler_bounds(const Sampler *sampler, double *low, double *high)
{
    const bool spans = sampler->draw == draw_uniform || sampler->draw == draw_integer ||
                       sampler->draw == draw_triangular || sampler->draw == draw_beta;
    *low = spans ? sampler->shift : sampler->draw == draw_normal ? -INFINITY : 0;
    *high = sampler->draw == draw_binomial ? sampler->a : INFINITY;
    if (spans)
        *high = sampler->shift + sampler->scale - (sampler->draw == draw_integer);
}
