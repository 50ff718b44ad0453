#include "optimize/surrogate/forecast.h"

#include "optimize/surrogate/baseline.h"
#include "optimize/surrogate/parameter_effect.h"
#include "optimize/surrogate/queue_model.h"

/* What a queue that has not been seen is taken to be, beside Erlang's: railway traffic is more regular. */
static const double HIDDEN_QUEUE = 0.3;

/* An element that some parameter relieves. */
typedef struct {
    int element;
    QueueModel learnt, queue_model; /* at the candidate, and where the forecast stands */
    double offered;                 /* the load that the tables give it at the candidate; NaN if unknown */
    double queue;                   /* of `queue_model` */
    double *weights;                /* for each term: its rise for one more job in that queue */
    double cramp;                   /* by how much its shortfall has grown */
} Link;

/* A figure that the goal reads. Those of one aim stand together, in its order. */
typedef struct {
    Figure figure;
    double sign; /* 1 if less is taken to be better */
} Term;

struct Forecast {
    Baseline seen;
    const Goal *goal;
    Arena *arena;
    int term_count;
    Term *terms;
    double *values; /* of the parameters, where it stands */
    EffectCache *effect_cache;
    bool *linked;   /* for each axis */
    Link **link_of; /* for each element, or NULL */
    bool *counted;  /* for each operation: its starts are kept */
    int link_count;
    Link *links;
    double *starts; /* for each operation that is counted */
    int *levels;
    double *risks;     /* for each term: what a whole shortfall is feared to add */
    double *explained; /* for each term: the part of it that the links and the prices account for */
    double *certain, *delays, *means; /* for each term: the candidate's with prices; the change by delay */
};

static const Design *origin_of(const Forecast *forecast)
{
    return forecast->seen.archive->lattice->origin;
}

static void learn_link(Forecast *forecast, Link *link)
{
    const int element = link->element;
    const double size = link->learnt.size;
    const double delay = baseline_of(forecast->seen, SCOPE_ELEMENT, element, METRIC_DELAY);
    const double queue =
        baseline_of(forecast->seen, SCOPE_ELEMENT, element, METRIC_ROOT_DELAY) / origin_of(forecast)->horizon;
    double relievable = 1;
    if (origin_of(forecast)->spec.elements.items[element].kind == ELEMENT_BUNKER) {
        relievable = share_of(baseline_of(forecast->seen, SCOPE_ELEMENT, element, METRIC_DELAY_FULL), delay);
        const bool admits = effect_cache_demand(forecast->effect_cache, element)->admits;
        const double highest = baseline_of(forecast->seen, SCOPE_ELEMENT, element, METRIC_LEVEL_MAX);
        link->learnt =
            (QueueModel){.bunker = true, .size = size, .load = relievable > 0 || admits ? size : highest};
    } else {
        double starts = 0;
        EACH_INDEX (operation, effect_cache_demand(forecast->effect_cache, element)->acquirers)
            starts += baseline_of(forecast->seen, SCOPE_OPERATION, *operation, METRIC_STARTED);
        link->learnt = queue_model_of_pool(
            size, baseline_of(forecast->seen, SCOPE_ELEMENT, element, METRIC_UTILISATION), starts, queue);
    }
    /* A bottleneck starves what lies behind it, which then looks idle until the bottleneck is relieved. */
    const double visible = queue_model_length(link->learnt);
    if (forecast->seen.candidate && forecast->seen.candidate->count == 1 &&
        link->offered > link->learnt.load && isfinite(link->offered))
        link->learnt.load = link->offered;
    link->queue_model = link->learnt;
    link->cramp = 0;
    link->queue = queue_model_length(link->queue_model);
    const double hidden = share_of(link->queue - visible, link->queue);
    for (int i = 0; i < forecast->term_count; i++) {
        const Stake stake =
            baseline_stake(forecast->seen, element, effect_cache_demand(forecast->effect_cache, element),
                           forecast->terms[i].figure);
        forecast->explained[i] += relievable * stake.amount;
        const double shown = (relievable * stake.amount + FAINT_QUEUE * stake.rate) / (visible + FAINT_QUEUE);
        link->weights[i] = (1 - hidden) * shown + hidden * HIDDEN_QUEUE * stake.rate;
    }
}

static Link *link_for(const Forecast *forecast, const Effect *effect)
{
    return effect->element < 0 ? NULL : forecast->link_of[effect->element];
}

static const ParameterEffect *effect_of(const Forecast *forecast, int axis, int level)
{
    static const ParameterEffect NONE = {0};
    return forecast->linked[axis] ? effect_cache_at(forecast->effect_cache, axis, level) : &NONE;
}

static void learn_starts(Forecast *forecast)
{
    for (int i = 0; i < origin_of(forecast)->spec.operations.count; i++)
        if (forecast->counted[i])
            forecast->starts[i] = baseline_of(forecast->seen, SCOPE_OPERATION, i, METRIC_STARTED);
}

static void learn(Forecast *forecast)
{
    for (int i = 0; i < forecast->term_count; i++) {
        forecast->certain[i] = baseline_figure(forecast->seen, forecast->terms[i].figure);
        forecast->delays[i] = 0;
        const Metric metric = figure_parts(forecast->terms[i].figure).metric;
        forecast->risks[i] =
            metric == METRIC_PRICE ? 0 : 0.5 * forecast->terms[i].sign * fabs(forecast->certain[i]);
        const bool priced = metric == METRIC_OBJECTIVE || metric == METRIC_PRICE;
        forecast->explained[i] = priced ? baseline_of(forecast->seen, SCOPE_MODEL, 0, METRIC_PRICE) : 0;
    }
    for (int i = 0; i < forecast->link_count; i++)
        learn_link(forecast, &forecast->links[i]);
}

static void stand(Forecast *forecast, int index, int level)
{
    const Axis *axis = &forecast->seen.archive->lattice->axes[index];
    forecast->levels[index] = level;
    forecast->values[axis->index] = axis->choices ? axis->choices[level] : axis->min + level * axis->step;
}

void forecast_learn(Forecast *forecast, const CandidateDesign *candidate)
{
    const int axes = forecast->seen.archive->lattice->count;
    forecast->seen.candidate = candidate;
    for (int axis = 0; axis < axes; axis++)
        stand(forecast, axis, candidate->levels[axis]);
    learn_starts(forecast);
    for (Link *link = forecast->links; link < forecast->links + forecast->link_count; link++) {
        link->learnt.size = effect_cache_demand(forecast->effect_cache, link->element)->size;
        link->offered = effect_cache_demand(forecast->effect_cache, link->element)->load;
    }
    for (int axis = 0; axis < axes; axis++) {
        const ParameterEffect *level_effect = effect_of(forecast, axis, candidate->levels[axis]);
        for (const Effect *effect = level_effect->effects;
             effect < level_effect->effects + level_effect->count; effect++) {
            Link *link = link_for(forecast, effect);
            if (link && effect->kind == EFFECT_SIZE)
                link->learnt.size += effect->change;
            else if (link)
                link->offered +=
                    effect->change * forecast->starts[effect->operation] / origin_of(forecast)->horizon;
        }
    }
    learn(forecast);
}

static void link_axis(Forecast *forecast, int axis, int level)
{
    const ParameterEffect *level_effect = effect_cache_at(forecast->effect_cache, axis, level);
    for (int i = 0; i < level_effect->count; i++) {
        const Effect *effect = &level_effect->effects[i];
        if (effect->operation >= 0)
            forecast->counted[effect->operation] = true;
        forecast->linked[axis] = true;
        if (effect->element < 0 || forecast->link_of[effect->element])
            continue;
        Link *link = forecast->link_of[effect->element] = &forecast->links[forecast->link_count++];
        link->element = effect->element;
        link->weights = ARENA_NEW(forecast->arena, double, forecast->term_count);
        /* These two are for forecast_culprit. */
        baseline_of(forecast->seen, SCOPE_ELEMENT, link->element, METRIC_DELAY_COST);
        baseline_of(forecast->seen, SCOPE_ELEMENT, link->element, METRIC_ROOT_DELAY_COST);
    }
}

static bool changes_a_size(const Forecast *forecast, int axis)
{
    const ParameterEffect *other =
        effect_cache_at(forecast->effect_cache, axis, forecast->seen.archive->lattice->start[axis] == 0);
    return other->count && other->effects[0].kind == EFFECT_SIZE;
}

Forecast *forecast_new(Archive *archive, const Goal *goal)
{
    const Lattice *lattice = archive->lattice;
    const ModelSpec *spec = &lattice->origin->spec;
    Arena *arena = arena_new();
    Forecast *forecast = ARENA_NEW(arena, Forecast, 1);
    Term *terms = NULL;
    int term_count = 0;
    for (const Limit *aim = goal->aims; aim < goal->aims + goal->count; aim++)
        for (int i = 0; i < limit_figure_count(aim); i++) {
            const Figure figure = limit_figure(aim, i);
            *ARENA_PUSH(arena, Term, terms, term_count) = (Term){
                figure, figure == aim->figure ? aim->sign : copysign(1, baseline_delay_direction(figure))};
        }
    *forecast = (Forecast){.seen = {archive},
                           .goal = goal,
                           .arena = arena,
                           .term_count = term_count,
                           .terms = terms,
                           .values = ARENA_COPY(arena, double, lattice->origin->parameters,
                                                lattice->origin->model->parameter_count),
                           .effect_cache = effect_cache_new(lattice),
                           .linked = ARENA_NEW(arena, bool, lattice->count),
                           .link_of = ARENA_NEW(arena, Link *, spec->elements.count),
                           .links = ARENA_NEW(arena, Link, spec->elements.count),
                           .counted = ARENA_NEW(arena, bool, spec->operations.count),
                           .starts = ARENA_NEW(arena, double, spec->operations.count),
                           .levels = ARENA_NEW(arena, int, lattice->count),
                           .risks = ARENA_NEW(arena, double, term_count),
                           .explained = ARENA_NEW(arena, double, term_count),
                           .certain = ARENA_NEW(arena, double, term_count),
                           .delays = ARENA_NEW(arena, double, term_count),
                           .means = ARENA_NEW(arena, double, goal->count)};
    for (int i = 0; i < lattice->count; i++) {
        const Axis *axis = &lattice->axes[i];
        /* Erlang's formula knows nothing of which trains meet, and that is what such a parameter decides. */
        if (axis->cyclic || (axis->choices && !changes_a_size(forecast, i)))
            continue;
        link_axis(forecast, i, 0);
        link_axis(forecast, i, axis->top);
        link_axis(forecast, i, axis_clamp(axis, lattice->start[i] - 1));
        link_axis(forecast, i, axis_clamp(axis, lattice->start[i] + 1));
    }
    learn_starts(forecast);
    learn(forecast);
    return forecast;
}

void forecast_free(Forecast *forecast)
{
    if (!forecast)
        return;
    effect_cache_free(forecast->effect_cache);
    arena_free(forecast->arena);
}

bool forecast_links(const Forecast *forecast, int axis)
{
    return forecast->linked[axis];
}

double forecast_blindness(const Forecast *forecast)
{
    double blindness = 0;
    for (int i = 0;
         i < forecast->term_count - limit_figure_count(&forecast->goal->aims[forecast->goal->count - 1]);
         i++) {
        const double whole = baseline_figure(forecast->seen, forecast->terms[i].figure);
        blindness = fmax(blindness, share_of(fabs(whole - forecast->explained[i]), fabs(whole)));
    }
    return blindness;
}

static void add_certain(Forecast *forecast, Figure figure, double change)
{
    for (int i = 0; i < forecast->term_count; i++)
        if (forecast->terms[i].figure == figure)
            forecast->certain[i] += change;
}

static void add_money(Forecast *forecast, Metric metric, double change)
{
    add_certain(forecast, figure_of(SCOPE_MODEL, 0, 0, metric), change);
    add_certain(forecast, figure_of(SCOPE_MODEL, 0, 0, METRIC_OBJECTIVE), change);
}

static double utilisation_of(QueueModel queue_model)
{
    return queue_model.load / fmax(queue_model.size, 1);
}

static void apply(Forecast *forecast, const ParameterEffect *level_effect, double sign)
{
    const Design *origin = origin_of(forecast);
    for (int i = 0; i < level_effect->count; i++) {
        const Effect *effect = &level_effect->effects[i];
        const double rate =
            effect->operation < 0 ? 0 : forecast->starts[effect->operation] / origin_of(forecast)->horizon;
        if (effect->kind == EFFECT_COST) {
            const double day = clock_day(&origin->spec.clock);
            add_money(forecast, METRIC_WORK_COST, sign * effect->change * rate * day);
            continue;
        }
        Link *link = forecast->link_of[effect->element];
        if (!link)
            continue;
        const double before = utilisation_of(link->queue_model);
        if (effect->kind == EFFECT_SIZE)
            link->queue_model.size += sign * effect->change;
        else
            link->queue_model.load += sign * effect->change * rate;
        add_certain(forecast, figure_of(SCOPE_ELEMENT, link->element, 0, METRIC_UTILISATION),
                    utilisation_of(link->queue_model) - before);
    }
}

static void settle(Forecast *forecast, const ParameterEffect *level_effect)
{
    for (int i = 0; i < level_effect->count; i++) {
        Link *link = link_for(forecast, &level_effect->effects[i]);
        if (!link)
            continue;
        const double queue = queue_model_length(link->queue_model);
        const double cramp =
            fmax(0, queue_model_shortfall(link->queue_model) - queue_model_shortfall(link->learnt));
        for (int aim = 0; aim < forecast->term_count; aim++)
            forecast->delays[aim] +=
                link->weights[aim] * (queue - link->queue) + forecast->risks[aim] * (cramp - link->cramp);
        link->cramp = cramp;
        link->queue = queue;
    }
}

bool forecast_move(Forecast *forecast, int axis, int level)
{
    const ParameterEffect *from = effect_of(forecast, axis, forecast->levels[axis]);
    const ParameterEffect *to = effect_of(forecast, axis, level);
    if (to->impossible && level != forecast->seen.candidate->levels[axis])
        return false;
    apply(forecast, from, -1);
    apply(forecast, to, 1);
    settle(forecast, from);
    settle(forecast, to);
    const Lattice *lattice = forecast->seen.archive->lattice;
    const Model *model = lattice->origin->model;
    const double price = lattice->prices_vary
                             ? -design_price(model, forecast->values, NULL)
                             : axis_price(lattice, &lattice->axes[axis], forecast->levels[axis], level);
    stand(forecast, axis, level);
    add_money(forecast, METRIC_PRICE,
              price + (lattice->prices_vary ? design_price(model, forecast->values, NULL) : 0));
    return true;
}

EffectCache *forecast_effects(const Forecast *forecast)
{
    return forecast->effect_cache;
}

const int *forecast_levels(const Forecast *forecast)
{
    return forecast->levels;
}

const double *forecast_means(Forecast *forecast, double trust)
{
    double *figures = g_newa(double, (size_t)forecast->term_count);
    for (int i = 0; i < forecast->term_count; i++)
        figures[i] = forecast->certain[i] + trust * forecast->delays[i];
    for (int i = 0; i < forecast->goal->count; i++) {
        forecast->means[i] = limit_value(&forecast->goal->aims[i], forecast->values, figures);
        figures += limit_figure_count(&forecast->goal->aims[i]);
    }
    return forecast->means;
}

static void accuse(const Forecast *forecast, const ParameterEffect *level_effect, Metric metric,
                   Culprit *culprit)
{
    const double total =
        baseline_of(forecast->seen, SCOPE_MODEL, 0, culprit->of_cost ? METRIC_DELAY_COST : METRIC_DELAY);
    for (int i = 0; i < level_effect->count; i++) {
        const Link *link = link_for(forecast, &level_effect->effects[i]);
        if (!link || link->queue >= queue_model_length(link->learnt) * (1 - 1e-6))
            continue;
        const double share =
            share_of(baseline_of(forecast->seen, SCOPE_ELEMENT, link->element, metric), total);
        if (share > culprit->share) {
            culprit->share = share;
            culprit->element = origin_of(forecast)->spec.elements.items[link->element].name;
        }
    }
}

Culprit forecast_culprit(Forecast *forecast, int axis, int level, bool immediate)
{
    static const Metric BLAME[2][2] = {{METRIC_ROOT_DELAY, METRIC_ROOT_DELAY_COST},
                                       {METRIC_DELAY, METRIC_DELAY_COST}};
    const Figure aim = forecast->terms[0].figure;
    const bool in_money = figure_quantity(aim) == QUANTITY_MONEY && figure_parts(aim).metric != METRIC_PRICE;
    const int here = forecast->levels[axis];
    Culprit culprit = {0};
    if (!forecast_move(forecast, axis, level))
        return culprit;
    for (int of_cost = immediate || in_money; of_cost >= immediate && !culprit.element; of_cost--) {
        culprit.of_cost = of_cost;
        accuse(forecast, effect_of(forecast, axis, here), BLAME[immediate][of_cost], &culprit);
        accuse(forecast, effect_of(forecast, axis, level), BLAME[immediate][of_cost], &culprit);
    }
    forecast_move(forecast, axis, here);
    return culprit;
}
