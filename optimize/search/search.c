#include "optimize/search/search.h"

#include "data/random/stream.h"

static const Metric REPORTED[] = {METRIC_OBJECTIVE,  METRIC_PRICE,       METRIC_DELAY,
                                  METRIC_DELAY_COST, METRIC_LATE_COST,   METRIC_TIMEOUT_COST,
                                  METRIC_WORK_COST,  METRIC_HOLDING_COST};

static void observe(void *context, const CandidateDesign *candidate, const Outcome *outcome)
{
    SearchState *search = context;
    for (const Reading *it = outcome->readings; it < outcome->readings + outcome->count; it++) {
        const FigureParts parts = figure_parts(it->figure);
        search->starts += parts.scope == SCOPE_OPERATION && parts.metric == METRIC_STARTED ? it->value : 0;
    }
    if (search->clashes && outcome->verdict == VERDICT_SOUND)
        clashes_learn(search->clashes, candidate->levels, outcome);
}

/* Walks from the start, in strides that halve, for as long as that lowers the excess. */
static void find_permitted(SearchState *search)
{
    const Lattice *lattice = &search->lattice;
    int *levels = search->permitted = ARENA_COPY(search->arena, int, lattice->start, lattice->count);
    double least = goal_certain_excess(&search->goal, lattice, levels);
    for (double stride = 1; least > 0 && stride < INT_MAX;) {
        const double before = least;
        for (int i = 0; i < 2 * lattice->count && least > 0; i++) {
            const Axis *axis = &lattice->axes[i / 2];
            const int here = levels[i / 2];
            levels[i / 2] = axis_clamp(axis, here + (i % 2 ? stride : -stride) * axis_pace(axis, here));
            const double excess = goal_certain_excess(&search->goal, lattice, levels);
            levels[i / 2] = excess < least ? levels[i / 2] : here;
            least = fmin(least, excess);
        }
        stride = least < before ? 1 : 2 * stride;
    }
    search->permitted_excess = least;
}

void search_begin(SearchState *search, Workers *workers)
{
    const Lattice *lattice = &search->lattice;
    Archive *archive = search->archive = archive_new(lattice, workers);
    archive->observe = observe;
    archive->observer = search;
    for (const Limit *aim = search->goal.aims; aim < search->goal.aims + search->goal.count; aim++)
        for (int i = 0; i < limit_figure_count(aim); i++)
            archive_column(archive, limit_figure(aim, i));
    for (size_t i = 0; i < G_N_ELEMENTS(REPORTED); i++)
        archive_column(archive, figure_of(SCOPE_MODEL, 0, 0, REPORTED[i]));
    search->reported_columns = (int)archive->columns->len;
    search->forecast = forecast_new(archive, &search->goal);
    search->rugged = ARENA_NEW(search->arena, bool, lattice->count);
    for (int i = 0; i < lattice->count; i++) {
        search->rugged[i] = !forecast_links(search->forecast, i) && lattice->axes[i].price == 0;
        search->patience +=
            search->rugged[i] * RUGGED_PATIENCE * (search->rugged_count + axis_is_wide(&lattice->axes[i]));
        search->rugged_count += search->rugged[i];
    }
    if (search->rugged_count)
        search->clashes = clashes_new(archive, search->rugged, search->goal.aims[0].figure);
    find_permitted(search);
    search->previous = search->incumbent = archive_candidate(archive, lattice->start);
    search->effort = 1;
    search->held = -1;
    search->detours = ARENA_NEW(search->arena, uint64_t, lattice->count);
    search->caution = 1;
}

void search_clear(SearchState *search)
{
    clashes_free(search->clashes);
    forecast_free(search->forecast);
    archive_free(search->archive);
    arena_free(search->arena);
}

int search_spare(const SearchState *search)
{
    const Archive *archive = search->archive;
    const double spare = (SPARE_STARTS / fmax(search->starts, 1) - 1) * archive->spent;
    return search->has_budget ? archive_left(archive) : (int)CLAMP(spare, 0, archive_left(archive));
}

uint64_t search_key(SearchState *search)
{
    return stream_key(search->archive->trial.seed, (uint64_t)search->archive->spent << 32 | search->draws++);
}

int *search_levels(const SearchState *search)
{
    return g_memdup2(search->incumbent->levels, (size_t)search->lattice.count * sizeof(int));
}

CandidateDesign *search_neighbour(const SearchState *search, int axis, double level)
{
    /* Where a step depends on another parameter, the next allowed value may be several levels away. */
    enum { MOST_SKIPPED = 256 };
    const Axis *along = &search->lattice.axes[axis];
    const int here = search->incumbent->levels[axis], direction = level > here ? 1 : -1;
    g_autofree int *levels = search_levels(search);
    for (int skipped = 0; level != here && skipped < (search->lattice.ranges_vary ? MOST_SKIPPED : 1);
         skipped++) {
        levels[axis] = axis_clamp(along, level + direction * skipped);
        CandidateDesign *candidate = archive_candidate(search->archive, levels);
        if (candidate->levels[axis] != here)
            return candidate->forbidden ? NULL : candidate;
    }
    return NULL;
}

bool search_rules_out(const SearchState *search, const int *levels)
{
    return goal_certain_excess(&search->goal, &search->lattice, levels) > search->permitted_excess;
}

bool search_is_thorough(const SearchState *search)
{
    return search->deterministic || search->restarted || search->effort >= THOROUGH_EFFORT;
}

bool search_is_lost(const SearchState *search)
{
    const CandidateDesign *incumbent = search->incumbent;
    return incumbent->failed || incumbent->deadlocked || search_standing(search, incumbent).excess > 0;
}

/* The spread is that of the candidate's own figures, or with `base` that of their differences from it. */
static Moments moments_of(const SearchState *search, const CandidateDesign *candidate, const Limit *aim,
                          int count, const CandidateDesign *base)
{
    Archive *archive = search->archive;
    const size_t figures = (size_t)limit_figure_count(aim) + 1;
    double *means = g_newa(double, figures), *doubts = g_newa(double, figures);
    Moments moments = {.count = MIN(count, candidate->count)};
    for (int i = 0; i < limit_figure_count(aim); i++) {
        const int column = archive_column(archive, limit_figure(aim, i));
        const Moments own = archive_moments(archive, candidate, column, count);
        means[i] = own.count ? own.mean : NAN;
        doubts[i] = sqrt((base ? archive_difference(archive, base, candidate, column) : own).squares);
    }
    g_autofree double *values =
        aim->parameter_count ? lattice_parameters(&search->lattice, candidate->levels) : NULL;
    moments.mean = limit_value(aim, values, means);
    moments.squares = pow(limit_doubt(aim, values, means, doubts), 2);
    return isnan(moments.mean + moments.squares) ? (Moments){0} : moments;
}

Moments search_moments(const SearchState *search, const CandidateDesign *candidate, int aim, int count)
{
    const Limit *limit = &search->goal.aims[aim];
    if (limit->figure == FIGURE_FORMULA)
        return moments_of(search, candidate, limit, count, NULL);
    return archive_moments(search->archive, candidate, archive_column(search->archive, limit->figure), count);
}

Moments search_difference(const SearchState *search, const CandidateDesign *candidate, int aim)
{
    const Limit *limit = &search->goal.aims[aim];
    if (limit->figure != FIGURE_FORMULA)
        return archive_difference(search->archive, search->incumbent, candidate,
                                  archive_column(search->archive, limit->figure));
    Moments moments = moments_of(search, candidate, limit, search->incumbent->count, search->incumbent);
    moments.mean -= search_moments(search, search->incumbent, aim, candidate->count).mean;
    return moments;
}

static double mean_of(Moments moments)
{
    return moments.count ? moments.mean : NAN;
}

void search_means(const SearchState *search, const CandidateDesign *candidate, double *means)
{
    for (int i = 0; i < search->goal.count; i++) {
        means[i] = mean_of(search_moments(search, candidate, i, search->effort));
        if (candidate->count >= search->effort)
            continue;
        /* The incumbent's further replications say how lucky the first few were. */
        const double luck = mean_of(search_moments(search, search->incumbent, i, candidate->count)) -
                            mean_of(search_moments(search, search->incumbent, i, search->effort));
        means[i] -= isnan(luck) ? 0 : luck;
    }
}

Standing search_standing_of(const SearchState *search, const double *means, const CandidateDesign *like)
{
    const Goal *goal = &search->goal;
    double *wary = g_newa(double, (size_t)goal->count);
    for (int i = 0; i < goal->count; i++) {
        const bool doubtful = i >= 1 && i <= goal_limit_count(goal) && !limit_is_certain(&goal->aims[i]);
        const Moments moments = doubtful ? search_moments(search, like, i, search->effort) : (Moments){0};
        wary[i] = means[i] + goal->aims[i].sign * search->caution *
                                 sqrt(moments.squares / MAX(moments.count - 1, 1) / search->effort);
    }
    Standing standing = goal_standing(goal, wary);
    standing.excess += like->overloaded ? OVERLOAD_EXCESS : 0;
    return standing;
}

Standing search_standing(const SearchState *search, const CandidateDesign *candidate)
{
    double *means = g_newa(double, (size_t)search->goal.count);
    search_means(search, candidate, means);
    return search_standing_of(search, means, candidate);
}

double search_promise(const SearchState *search, const double *means)
{
    return standing_gain(search_standing(search, search->incumbent),
                         search_standing_of(search, means, search->incumbent), search_scale(search));
}

double search_variance(const SearchState *search, int aim)
{
    const Moments moments = search_moments(search, search->incumbent, aim, search->incumbent->count);
    return moments.squares / MAX(moments.count - 1, 1);
}

double search_scale(const SearchState *search)
{
    const Moments moments = search_moments(search, search->incumbent, 0, search->incumbent->count);
    const double size = fmax(fabs(moments.mean), sqrt(moments.squares / MAX(moments.count, 1)));
    return size > 0 ? size : 1;
}
