/* A variant of an operation starts only when it has all that it needs. If it lacks several things, no one of
 * them gains anything, and none is blamed for delay. A bundle therefore changes them together. */
#include "optimize/search/proposers.h"

typedef struct {
    int axis;
    double growth; /* One level of the axis adds this to the element's size. It is 0 if no axis does. */
} Supplier;

typedef struct {
    const SearchState *search;
    const ModelSpec *spec; /* of the incumbent */
    Scope scope;
    Supplier *suppliers; /* for each element */
    int *levels;         /* This is the bundle so far. */
} Bundler;

static void find_suppliers(Bundler *bundler)
{
    const SearchState *search = bundler->search;
    for (int axis = 0; axis < search->lattice.count; axis++) {
        const int here = search->lattice.start[axis],
                  distance = here < search->lattice.axes[axis].top ? 1 : -1;
        const ParameterEffect *all =
            search->rugged[axis] ? NULL
                                 : effect_cache_at(forecast_effects(search->forecast), axis, here + distance);
        for (int i = 0; all && i < all->count; i++)
            if (all->effects[i].kind == EFFECT_SIZE)
                bundler->suppliers[all->effects[i].element] =
                    (Supplier){axis, all->effects[i].change / distance};
    }
}

static double size_of(const Bundler *bundler, int element)
{
    const Element *it = &bundler->spec->elements.items[element];
    return it->kind == ELEMENT_BUNKER ? it->capacity : it->member_count;
}

/* Moves the element's supplier until its size has come to `size`, or as near as it can. */
static void resize(const Bundler *bundler, int element, double size)
{
    const Supplier it = bundler->suppliers[element];
    const double levels = (size - size_of(bundler, element)) / it.growth;
    if (isfinite(levels))
        bundler->levels[it.axis] =
            axis_clamp(&bundler->search->lattice.axes[it.axis],
                       bundler->search->incumbent->levels[it.axis] + copysign(ceil(fabs(levels)), levels));
}

/* The n-th element of which the variant needs an amount, or -1. A bunker must have room for what is put in.
 */
static int needed(const Bundler *bundler, const Variant *variant, int n, double *amount)
{
    const Transfer *transfer = n < variant->need_count ? NULL : &variant->transfers[n - variant->need_count];
    *amount = occupation_mean(transfer ? &transfer->amount : &variant->needs[n].amount, bundler->scope, 1);
    return !transfer                        ? variant->needs[n].element
           : transfer->kind == TRANSFER_PUT ? transfer->bunker.element
                                            : -1;
}

/* Buys what the variant lacks, for `jobs` at once, and counts those elements. With no jobs it only counts. */
static int supply(const Bundler *bundler, const Variant *variant, int jobs)
{
    int lacking = 0;
    for (int n = 0; n < variant->need_count + variant->transfer_count; n++) {
        double amount;
        const int element = needed(bundler, variant, n, &amount);
        if (element < 0 || size_of(bundler, element) >= amount)
            continue;
        lacking++;
        if (jobs)
            resize(bundler, element, jobs * amount);
    }
    return lacking;
}

/* The job must also get through the operations that follow. Each is supplied in the variant that lacks least.
 */
static int supply_onward(const Bundler *bundler, const Variant *variant, int jobs)
{
    int lacking = 0;
    for (int hops = 0; variant && hops < MOST_OFFERS; hops++) {
        lacking += supply(bundler, variant, jobs);
        const Operation *next =
            variant->next == OPERATION_NONE ? NULL : &bundler->spec->operations.items[variant->next];
        variant = NULL;
        for (int v = 0; next && v < next->variant_count; v++)
            if (!variant || supply(bundler, &next->variants[v], 0) < supply(bundler, variant, 0))
                variant = &next->variants[v];
    }
    return lacking;
}

/* Gives each element that the variant needs the size `factor` × size + `jobs` × amount. */
static void rescale(const Bundler *bundler, const Variant *variant, double factor, int jobs)
{
    for (int n = 0; n < variant->need_count; n++) {
        double amount;
        const int element = needed(bundler, variant, n, &amount);
        resize(bundler, element, floor(factor * size_of(bundler, element)) + jobs * amount);
    }
}

/* Offers the bundle, unless it is a single step that is offered anyway, and begins the next. */
static void finish(Bundler *bundler, GArray *offers, double promise)
{
    const int *home = bundler->search->incumbent->levels;
    int distance = 0;
    for (int i = 0; i < bundler->search->lattice.count; i++)
        distance += abs(bundler->levels[i] - home[i]);
    if (distance > 1)
        offer_add(bundler->search, offers, bundler->levels, promise);
    for (int i = 0; distance && i < bundler->search->lattice.count; i++)
        bundler->levels[i] = home[i];
}

/* A new way of working may pay only if the old ways are cut down, or given up. */
static void add_bundles(Bundler *bundler, GArray *offers, const Operation *operation, const Variant *variant)
{
    if (supply_onward(bundler, variant, 0) == 0) {
        for (int jobs = -1; jobs <= 1; jobs++) {
            rescale(bundler, variant, jobs != 0 || operation->variant_count == 1, jobs);
            finish(bundler, offers, 0);
        }
        return;
    }
    for (int jobs = 1; jobs <= 4; jobs *= 2)
        for (int halves = 2; halves >= 0; halves--) {
            for (const Variant *old = operation->variants;
                 old < operation->variants + operation->variant_count; old++)
                if (old != variant)
                    rescale(bundler, old, halves / 2.0, 0);
            supply_onward(bundler, variant, jobs);
            finish(bundler, offers, (1.0 + halves) / jobs);
        }
}

void propose_bundles(SearchState *search, GArray *offers)
{
    Design *design = archive_bind(search->archive, search->incumbent->levels, NULL);
    if (!design)
        return;
    const ModelSpec *spec = &design->spec;
    Bundler bundler = {search, spec, occupation_scope(design->arena, spec),
                       ARENA_NEW(design->arena, Supplier, spec->elements.count),
                       ARENA_COPY(design->arena, int, search->incumbent->levels, search->lattice.count)};
    find_suppliers(&bundler);
    for (const Operation *it = spec->operations.items; it < spec->operations.items + spec->operations.count;
         it++)
        for (int v = 0; v < it->variant_count; v++)
            add_bundles(&bundler, offers, it, &it->variants[v]);
    /* What a variant lacks may also be a switch in a formula, or a track that does not exist yet. */
    for (int i = 0; i < search->lattice.count; i++)
        if (!search->rugged[i] && bundler.levels[i] == 0 && axis_value(&search->lattice.axes[i], 0) == 0)
            bundler.levels[i] = 1;
    finish(&bundler, offers, UNKNOWN_GAIN);
    offers_rank(offers, MOST_OFFERS);
    design_free(design);
}
