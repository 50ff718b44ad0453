#include "operations/record/waits.h"

#include <math.h>
#include <string.h>

enum { CLASSES = 1 << WAIT_CLASS_BITS };

void waits_init(Waits *waits, Guard *guard, int series_count)
{
    waits->series_count = series_count;
    waits->histograms = GUARD_NEW(guard, Histogram *, series_count);
    waits->tails = GUARD_NEW(guard, Tail, series_count);
    pool_init(&waits->histogram_records, guard, sizeof(Histogram));
    pool_init(&waits->counters, guard, CLASSES * sizeof(double));
}

void waits_reset(Waits *waits)
{
    waits->logged = 0;
    memset((void *)waits->histograms, 0, (size_t)waits->series_count * sizeof(Histogram *));
    memset(waits->tails, 0, (size_t)waits->series_count * sizeof(Tail));
    pool_reset(&waits->histogram_records);
    pool_reset(&waits->counters);
}

static NOT_INLINED void *take_zeroed(Pool *pool)
{
    return memset(pool_take(pool), 0, pool->size);
}

HOT void count_in(Waits *waits, int series, unsigned band, double count)
{
    Histogram **histogram = &waits->histograms[series];
    if (UNLIKELY(!*histogram))
        *histogram = take_zeroed(&waits->histogram_records);
    double **counters = &(*histogram)->doublings[band / CLASSES];
    if (UNLIKELY(!*counters))
        *counters = take_zeroed(&waits->counters);
    (*counters)[band % CLASSES] += count;
}

NOT_INLINED void waits_count_log(Waits *waits)
{
    const int count = waits->logged;
    waits->logged = 0;
    for (int i = 0; i < count; i++)
        count_in(waits, waits->log[i].series, (unsigned)waits->log[i].band, 1);
}

void waits_add_tail(Waits *waits, int series, Tail tail)
{
    Tail *all = &waits->tails[series];
    all->count += tail.count;
    if (tail.longest < all->longest)
        return;
    all->at_longest = tail.at_longest + (tail.longest == all->longest ? all->at_longest : 0);
    all->longest = tail.longest;
}

void waits_add_many(Waits *waits, int series, double wait, double count)
{
    waits_add_tail(waits, series, (Tail){count, wait, count});
    if (wait > 0)
        count_in(waits, series, (unsigned)waits_band(wait), count);
}

/* The first whole number of ticks in a class. */
static double class_begins(int doubling, int band)
{
    return ceil(ldexp(1 + (double)band / CLASSES, doubling));
}

/* The time that has `above` others above it. */
static double quantile(Waits *waits, int series, double above)
{
    waits_count_log(waits);
    const Histogram *histogram = waits->histograms[series];
    for (int doubling = WAIT_DOUBLINGS - 1; histogram && doubling >= 0; doubling--)
        for (int band = CLASSES - 1; histogram->doublings[doubling] && band >= 0; band--)
            if ((above -= histogram->doublings[doubling][band]) < 0)
                return (class_begins(doubling, band) + class_begins(doubling, band + 1) - 1) / 2;
    return 0;
}

double waits_p95(Waits *waits, int series)
{
    const Tail tail = waits->tails[series];
    const double above = tail.count - ceil(0.95 * tail.count);
    return above < tail.at_longest ? tail.longest : fmin(tail.longest, quantile(waits, series, above));
}
