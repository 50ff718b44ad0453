#include "optimize/remedies/change.h"

#include "control/choice.h"
#include "optimize/space/range.h"
#include "optimize/study/study.h"

/* An element is worth a trial if it has this share of the blame, or this utilisation. */
static const double LEAST_BLAME = 0.005, BUSY = 0.7;
/* A step whose effect the tables do not show is tried before an element with little blame. */
static const double STEP_PROMISE = 0.05;
static const double MORE_ROOM = 0.25;

typedef struct {
    Arena *arena;
    const RunEvidence *evidence;
    const Design *design;
    double *relief; /* for each parameter: the most blame of an element whose size it gives */
    bool *raised;   /* for each parameter: a change raises it already */
    Changes changes;
} ChangeFinder;

static void add_setting(ChangeFinder *finder, int index, double value, double promise)
{
    const Parameter *parameter = &finder->design->model->parameters[index];
    const char *now = choice_name(parameter, finder->design->parameters[index]);
    const char *words =
        now ? arena_printf(finder->arena, "%s %s → %s", parameter->name, now, choice_name(parameter, value))
            : arena_printf(finder->arena, "%s %.10g → %.10g", parameter->name,
                           finder->design->parameters[index], value);
    *ARENA_PUSH(finder->arena, Change, finder->changes.items, finder->changes.count) =
        (Change){.words = words,
                 .parameter = index,
                 .value = value,
                 .priced = parameter->tunable || formula_given(&parameter->given.price),
                 .promise = promise};
}

static void add_altered(ChangeFinder *finder, Alterations alterations, double promise, const char *words)
{
    *ARENA_PUSH(finder->arena, Change, finder->changes.items, finder->changes.count) =
        (Change){.words = words,
                 .parameter = -1,
                 .alterations = alterations_copy(finder->arena, alterations),
                 .promise = promise};
}

static bool lies_in_range(const Model *model, int index, const double *values)
{
    const ParameterRange range = range_at(model, index, values);
    const double slack = FORMULA_EPSILON * range.step;
    return values[index] >= range.min - slack && values[index] <= range.max + slack;
}

/* The range of one parameter may name another. */
static bool keeps_other_ranges(const Design *design, int index, double value)
{
    const Model *model = design->model;
    g_autofree double *values = study_values(design);
    values[index] = value;
    for (int i = 0; i < model->parameter_count; i++)
        if (model->parameters[i].range_varies && !lies_in_range(model, i, values) &&
            lies_in_range(model, i, design->parameters))
            return false;
    return true;
}

/* The present value may lie between two steps, or outside the range. */
static void add_steps(ChangeFinder *finder, int index)
{
    const Design *design = finder->design;
    const ParameterRange range = range_at(design->model, index, design->parameters);
    const double now = design->parameters[index], level = (now - range.min) / range.step;
    for (int direction = 1; direction >= -1; direction -= 2) {
        const double next =
            direction > 0 ? floor(level + FORMULA_EPSILON) + 1 : ceil(level - FORMULA_EPSILON) - 1;
        double value = range_nearest(range, range.min + next * range.step);
        if (!(direction * (value - now) > FORMULA_EPSILON * range.step))
            value = design->model->parameters[index].cyclic && range.max - range.min > 1.5 * range.step
                        ? range_nearest(range, direction > 0 ? range.min : range.max)
                        : NAN;
        if (isnan(value) || !keeps_other_ranges(design, index, value))
            continue;
        const double refund = (now - value) * design->model->parameters[index].price;
        const double sale = refund > 0 ? refund / fmax(fabs(finder->evidence->objective), refund) : 0;
        add_setting(finder, index, study_step(value, 0, 0),
                    STEP_PROMISE + fmax(sale, direction > 0 ? finder->relief[index] : 0));
    }
}

static void add_choices(ChangeFinder *finder, int index)
{
    const Parameter *parameter = &finder->design->model->parameters[index];
    for (int i = 0; i < parameter->choice_count; i++)
        if (i != choice_with_value(parameter, finder->design->parameters[index]) &&
            keeps_other_ranges(finder->design, index, parameter->choices[i]))
            add_setting(finder, index, parameter->choices[i], STEP_PROMISE + finder->relief[index]);
}

/* Raises a size through the parameter that gives it. False if no parameter does. */
static bool grow_by_parameter(ChangeFinder *finder, const Formula *size, double more, double promise)
{
    if (!formula_reads_parameter(size))
        return false;
    const Model *model = finder->design->model;
    g_autofree bool *read = g_new0(bool, (size_t)model->parameter_count);
    formula_mark_parameters(size, read);
    bool tunable = false;
    for (int i = 0; i < model->parameter_count; i++) {
        tunable |= read[i] && model->parameters[i].tunable;
        finder->relief[i] = fmax(finder->relief[i], read[i] ? promise : 0);
    }
    g_autofree double *values = study_values(finder->design);
    Binder binder = {finder->arena, diagnostics_new(), values};
    const double now = formula_constant(size, &binder, NAN);
    int found = -1;
    for (int i = 0; i < model->parameter_count && !tunable && found < 0; i++) {
        values[i] += more;
        if (read[i] && !model->parameters[i].in_condition &&
            formula_constant(size, &binder, NAN) == now + more)
            found = i;
        values[i] = finder->design->parameters[i];
    }
    diagnostics_free(binder.diagnostics);
    if (found >= 0 && !finder->raised[found]) {
        finder->raised[found] = true;
        add_setting(finder, found, values[found] + more, promise);
    }
    return tunable || found >= 0;
}

static Alteration resized(ChangeFinder *finder, AlterationKind kind, int index, double size)
{
    return (Alteration){kind, index, arena_printf(finder->arena, "%.0f", size)};
}

static void add_size(ChangeFinder *finder, int index, double promise)
{
    const Element *element = &finder->design->spec.elements.items[index];
    const bool is_bunker = element->kind == ELEMENT_BUNKER;
    const double size = is_bunker ? element->capacity : element->member_count;
    const double more = is_bunker ? fmax(1, round(MORE_ROOM * size)) : 1;
    if (!isfinite(size) ||
        grow_by_parameter(finder, is_bunker ? &element->given.capacity : &element->given.count, more,
                          promise))
        return;
    const Alteration alteration =
        resized(finder, is_bunker ? ALTER_CAPACITY : ALTER_COUNT, index, size + more);
    add_altered(finder, (Alterations){1, &alteration}, promise,
                arena_printf(finder->arena, "%s %s (%.0f → %.0f)", is_bunker ? "more room in" : "one more",
                             element->name, size, size + more));
}

static void append_time_of_day(GString *text, double seconds)
{
    const int whole = (int)lround(fmod(seconds + DAY_SECONDS, DAY_SECONDS));
    g_string_append_printf(text, "%d:%02d", whole / 3600, whole / 60 % 60);
    if (whole % 60)
        g_string_append_printf(text, ":%02d", whole % 60);
}

/* Every span opens `earlier` seconds earlier, and closes `later` seconds later. */
static const char *hours_text(Arena *arena, const Hours *hours, const Clock *clock, double earlier,
                              double later)
{
    const double seconds = DAY_SECONDS / (double)clock->day;
    const Window *first = hours->windows, *last = first + hours->count - 1;
    const bool passes_midnight = hours->count > 1 && first->opens == 0 && last->closes == clock->day;
    g_autoptr(GString) text = g_string_new(NULL);
    for (const Window *window = first + passes_midnight; window <= last; window++) {
        const Tick end = window->closes + (window == last && passes_midnight ? first->closes : 0);
        const double opens = (double)window->opens * seconds - earlier,
                     closes = (double)end * seconds + later;
        if (closes - opens >= DAY_SECONDS)
            return "0:00-24:00";
        g_string_append(text, text->len ? "; " : "");
        append_time_of_day(text, opens);
        g_string_append_c(text, '-');
        append_time_of_day(text, closes);
    }
    return arena_text(arena, text->str);
}

static void add_hours(ChangeFinder *finder, int index, double promise)
{
    static const double HOUR = 3600;
    const ModelSpec *spec = &finder->design->spec;
    const Element *element = &spec->elements.items[index];
    /* The hours grow on each of its days, so those of one day are enough. */
    Hours daily = {.given_count = element->hours.given_count, .given = element->hours.given};
    Binder binder = {finder->arena, diagnostics_new(), finder->design->parameters};
    hours_bind(&daily, &binder, &spec->clock);
    diagnostics_free(binder.diagnostics);
    if (!daily.count || daily.open == spec->clock.day)
        return;
    const char *texts[] = {hours_text(finder->arena, &daily, &spec->clock, 0, HOUR),
                           hours_text(finder->arena, &daily, &spec->clock, HOUR, 0)};
    for (int i = 0; i < (g_str_equal(texts[0], texts[1]) ? 1 : 2); i++)
        add_altered(finder, (Alterations){1, &(Alteration){ALTER_HOURS, index, texts[i]}}, promise,
                    arena_printf(finder->arena, "longer hours for %s (%s)", element->name, texts[i]));
}

static void add_for_elements(ChangeFinder *finder)
{
    const ModelSpec *spec = &finder->design->spec;
    const Elements *elements = &spec->elements;
    bool *has_outages = ARENA_NEW(finder->arena, bool, elements->count);
    bool *must_be_single = ARENA_NEW(finder->arena, bool, elements->count);
    for (const Outage *outage = spec->outages; outage < spec->outages + spec->outage_count; outage++)
        for (int i = 0; i < outage->closure_count; i++)
            has_outages[outage->closures[i].element] = true;
    for (int i = 0; i < elements->count; i++)
        EACH_INDEX (other, elements->items[i].with)
            must_be_single[*other] = true;
    for (int i = 0; i < elements->count; i++) {
        const Element *element = &elements->items[i];
        ElementEvidence seen = finder->evidence->elements[i];
        EACH_INDEX (part, element->parts)
            seen.blame = fmax(seen.blame, finder->evidence->elements[*part].blame);
        if (seen.blame < LEAST_BLAME && !(seen.utilisation >= BUSY))
            continue;
        if (element->kind == ELEMENT_BUNKER ||
            (element->kind == ELEMENT_BOOLEAN && element->piece < 0 && !must_be_single[i]))
            add_size(finder, i, seen.blame);
        add_hours(finder, i, seen.blame / 2);
        if (has_outages[i])
            add_altered(finder, (Alterations){1, &(Alteration){ALTER_OUTAGES, i, ""}}, seen.blame / 2,
                        arena_printf(finder->arena, "%s without its outages", element->name));
    }
}

/* A pool that stands for the vehicles themselves has as many members, and they are never free. */
static int pool_of_fleet(const ChangeFinder *finder, double vehicles)
{
    const Elements *elements = &finder->design->spec.elements;
    for (int i = 0; i < elements->count; i++) {
        const Element *element = &elements->items[i];
        const ElementEvidence *seen = &finder->evidence->elements[i];
        if (element->kind == ELEMENT_BOOLEAN && formula_given(&element->given.count) &&
            element->member_count == vehicles && seen->utilisation > 1 - 1e-6 && seen->blame == 0)
            return i;
    }
    return -1;
}

static void add_vehicle(ChangeFinder *finder, int index)
{
    const ModelSpec *spec = &finder->design->spec;
    const Arrival *row = &spec->arrivals[index];
    if (grow_by_parameter(finder, &row->given.count, 1, STEP_PROMISE))
        return;
    const int pool = pool_of_fleet(finder, row->count);
    const Alteration both[] = {resized(finder, ALTER_JOBS, index, row->count + 1),
                               resized(finder, ALTER_COUNT, pool, row->count + 1)};
    add_altered(finder, (Alterations){pool < 0 ? 1 : 2, both}, STEP_PROMISE,
                arena_printf(finder->arena, "one more vehicle in %s%s%s (%.0f → %.0f)",
                             spec->flows[row->flow], row->label ? ", " : "", spec->texts[row->label],
                             row->count, row->count + 1));
}

static int by_promise(const void *first, const void *second, void *unused)
{
    (void)unused;
    const Change *a = first, *b = second;
    return (a->promise < b->promise) - (a->promise > b->promise);
}

Changes changes_find(Arena *arena, const RunEvidence *evidence)
{
    const Design *design = evidence->design;
    const Model *model = design->model;
    ChangeFinder finder = {.arena = arena,
                           .evidence = evidence,
                           .design = design,
                           .relief = ARENA_NEW(arena, double, model->parameter_count),
                           .raised = ARENA_NEW(arena, bool, model->parameter_count)};
    add_for_elements(&finder);
    for (int i = 0; i < design->spec.arrival_count; i++)
        if (evidence->is_fleet[i])
            add_vehicle(&finder, i);
    for (int i = 0; i < model->parameter_count; i++)
        if (model->parameters[i].tunable)
            (model->parameters[i].choice_count ? add_choices : add_steps)(&finder, i);
    /* This sort is stable, so equal changes keep the order of the tables. */
    if (finder.changes.count)
        g_qsort_with_data(finder.changes.items, finder.changes.count, sizeof(Change), by_promise, NULL);
    return finder.changes;
}
