#include "optimize/study/capacity_state.h"

#include "data/base/text.h"
#include "optimize/experiment/precision.h"

#include <assert.h>

Design *capacity_bind(const Capacity *capacity, double value, Diagnostics *diagnostics)
{
    g_autofree double *values = study_values(capacity->subject.design);
    values[capacity->parameter] = value;
    Diagnostics *ignored = diagnostics_new();
    Design *design =
        design_bind(capacity->subject.design->model, values, diagnostics ? diagnostics : ignored);
    diagnostics_free(ignored);
    return design;
}

const Sample *point_sample(const Point *point)
{
    const Sample *sample = point && point->experiment ? experiment_sample(point->experiment, 0) : NULL;
    return sample && !sample->failed ? sample : NULL;
}

double point_excess(const Capacity *capacity, const Point *point)
{
    const Sample *sample = point_sample(point);
    if (!sample || sample->deadlocked)
        return sample ? G_MAXDOUBLE : INFINITY;
    double excess = point->overloaded;
    for (const Limit *limit = capacity->limits; limit < capacity->limits + capacity->limit_count; limit++)
        excess += fmax(0, limit_excess(limit, limit_estimate(limit, sample).mean));
    return excess;
}

static void move_bracket(Capacity *capacity)
{
    Bracket *bracket = &capacity->bracket;
    const Point *point = &g_array_index(capacity->points, Point, 0), *end = point + capacity->points->len;
    bracket->passed = -INFINITY;
    bracket->failed = point->value;
    while (point < end && !point->kept)
        point++;
    if (point == end)
        return;
    for (; point < end && point->kept; point++)
        bracket->passed = point->value;
    bracket->failed = point < end ? point->value : INFINITY;
}

/* The index of the first point that is not below `value`. */
static guint place_of(const Capacity *capacity, double value)
{
    guint place = 0;
    while (place < capacity->points->len && g_array_index(capacity->points, Point, place).value < value)
        place++;
    return place;
}

static void judge(Capacity *capacity)
{
    Point point = capacity->trying;
    assert(!isnan(point.value));
    point.overloaded = point_sample(&point) && study_is_overloaded(point_sample(&point));
    point.kept = point_excess(capacity, &point) == 0;
    g_array_insert_val(capacity->points, place_of(capacity, point.value), point);
    capacity->trying = (Point){0};
    move_bracket(capacity);
}

/* First the bracket closes on an edge. Then the values below that edge are checked, from the lowest up. If
 * one of them breaks a limit, the bracket closes on that lower edge. NaN when nothing is left to try. */
static double next_value(const Capacity *capacity)
{
    const Bracket *bracket = &capacity->bracket;
    const double next = bracket_next(bracket);
    const bool unbounded = isinf(bracket->failed) && isinf(bracket->max);
    if (!isnan(next) || unbounded)
        return next;
    double values[BRACKET_CHECKED_STEPS];
    const int count =
        bracket_checks(bracket, isinf(bracket->passed) ? bracket->start : bracket->passed, values);
    for (int i = 0; i < count; i++) {
        const guint place = place_of(capacity, values[i]);
        if (place == capacity->points->len ||
            g_array_index(capacity->points, Point, place).value != values[i])
            return values[i];
    }
    return NAN;
}

static bool iterate(Study *study)
{
    Capacity *capacity = (Capacity *)study;
    Point *trying = &capacity->trying;
    if (!trying->experiment) {
        trying->value = next_value(capacity);
        capacity->over = isnan(trying->value);
        if (capacity->over || workers_stopped(capacity->workers))
            return false;
        trying->design = capacity_bind(capacity, trying->value, NULL);
        if (trying->design)
            trying->experiment = experiment_new(capacity->workers, (const Design **)&trying->design, 1,
                                                (ExperimentPlan){.precision = capacity->precision}, NULL);
    }
    if (trying->experiment && experiment_iterate(trying->experiment))
        return true;
    if (trying->experiment && !experiment_complete(trying->experiment))
        return false;
    judge(capacity);
    return true;
}

static double progress(const Study *study)
{
    enum { USUAL_POINTS = 10 + BRACKET_CHECKED_PARTS };
    const Capacity *capacity = (const Capacity *)study;
    const Experiment *experiment = capacity->trying.experiment;
    const double done = capacity->points->len + (experiment ? experiment_progress(experiment) : 0);
    return capacity->over ? 1 : done / fmax(USUAL_POINTS, done + 1);
}

static void point_clear(void *point)
{
    experiment_free(((Point *)point)->experiment);
    design_free(((Point *)point)->design);
}

static void release(Study *study)
{
    Capacity *capacity = (Capacity *)study;
    point_clear(&capacity->trying);
    g_array_unref(capacity->points);
    arena_free(capacity->arena);
    g_free(capacity);
}

static const StudyKind CAPACITY = {"capacity", iterate, progress, capacity_record, release};

static bool is_just(const Formula *formula, const Parameter *parameter)
{
    if (!formula_given(formula))
        return false;
    Arena *arena = arena_new();
    char *text = g_strdelimit(arena_text(arena, formula->body->cell.text), "[]", ' ');
    const char *name = instance_qualify(arena, formula->body->cell.instance, SPACE_OPERAND, text);
    const bool same = g_str_equal(text_key(arena, name), text_key(arena, parameter->name));
    arena_free(arena);
    return same;
}

/* Whether it stands alone in a cell that counts trains, members or wagons. */
static bool is_a_count(const ModelSpec *spec, const Parameter *parameter)
{
    bool found = false;
    for (const Element *element = spec->elements.items; element < spec->elements.items + spec->elements.count;
         element++)
        found |= is_just(&element->given.count, parameter) || is_just(&element->given.capacity, parameter);
    for (const Arrival *row = spec->arrivals; row < spec->arrivals + spec->arrival_count; row++) {
        found |= is_just(&row->given.count, parameter);
        for (int i = 0; i < row->attribute_count; i++)
            found |= row->attributes[i].attribute < spec->elements.unit_count &&
                     is_just(&row->attributes[i].value, parameter);
    }
    return found;
}

/* A step of 1 is the table's default, so it binds only a count. */
static Bracket bracket_of(const Capacity *capacity, double step)
{
    const Parameter *parameter = &capacity->subject.design->model->parameters[capacity->parameter];
    Bracket bracket = {.start = capacity->subject.design->parameters[capacity->parameter],
                       .min = parameter_has_range(parameter) ? parameter->min : -INFINITY,
                       .max = parameter_has_range(parameter) ? parameter->max : INFINITY,
                       .step = step,
                       .passed = -INFINITY,
                       .failed = INFINITY};
    if (step == 0 && parameter_has_range(parameter) && parameter->step != 1) {
        bracket.origin = parameter->min;
        bracket.step = parameter->step;
    } else if (step == 0) {
        bracket.step = is_a_count(&capacity->subject.design->model->spec, parameter);
    }
    return bracket;
}

static bool read_plan(Capacity *capacity, CapacityPlan plan, Diagnostics *diagnostics)
{
    const Model *model = capacity->subject.design->model;
    if (!plan.scale || !plan.limits || !*plan.limits) {
        diagnose_error(diagnostics, NOWHERE,
                       "name the parameter that scales the traffic, and a limit: such as --scale traffic "
                       "--subject-to 'depart.late_share<=5%%'");
        return false;
    }
    capacity->parameter = study_parameter(model, plan.scale, "--scale", diagnostics);
    bool read = capacity->parameter >= 0;
    for (const char *const *text = plan.limits; *text; text++)
        read &= limit_parse(capacity->arena, model, *text,
                            ARENA_PUSH(capacity->arena, Limit, capacity->limits, capacity->limit_count),
                            diagnostics);
    Precision precision;
    read &= !plan.precision || precision_parse(model, plan.precision, &precision, diagnostics);
    double step = 0;
    read &= !plan.step || study_number(model, plan.step, "--step", &step, diagnostics);
    if (read)
        capacity->bracket = bracket_of(capacity, fabs(step));
    return read;
}

Study *capacity_new(StudySubject subject, Workers *workers, CapacityPlan plan, Diagnostics *diagnostics)
{
    Capacity *capacity = g_new(Capacity, 1);
    *capacity = (Capacity){.study = {&CAPACITY},
                           .subject = subject,
                           .workers = workers,
                           .arena = arena_new(),
                           .points = g_array_new(false, false, sizeof(Point))};
    g_array_set_clear_func(capacity->points, point_clear);
    capacity->precision = plan.precision ? arena_text(capacity->arena, plan.precision) : NULL;
    if (read_plan(capacity, plan, diagnostics))
        return &capacity->study;
    release(&capacity->study);
    return NULL;
}
