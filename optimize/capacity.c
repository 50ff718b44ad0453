#include "optimize/capacity.h"

#include "data/text.h"
#include "optimize/bracket.h"
#include "optimize/explanation.h"
#include "optimize/limit.h"
#include "optimize/precision.h"
#include "optimize/summary.h"

#include <glib.h>

typedef struct {
    double value;
    Design *design; /* NULL if it cannot be bound */
    Experiment *experiment;
    bool kept;
} Point;

typedef struct {
    Study study;
    Subject subject;
    Workers *workers;
    Arena *arena;
    const char *precision;
    int parameter, limit_count;
    Limit *limits;
    Bracket bracket;
    GArray *points; /* those that are judged, by rising value */
    Point trying;   /* if it has an experiment */
    bool over;
} Capacity;

static Design *bind_at(const Capacity *capacity, double value, Diagnostics *diagnostics)
{
    g_autofree double *values = study_values(capacity->subject.design);
    values[capacity->parameter] = value;
    Diagnostics *ignored = diagnostics_new();
    Design *design =
        design_bind(capacity->subject.design->model, values, diagnostics ? diagnostics : ignored);
    diagnostics_free(ignored);
    return design;
}

/* NULL if the point has no figures. */
static const Sample *sample_at(const Point *point)
{
    const Sample *sample = point && point->experiment ? experiment_sample(point->experiment, 0) : NULL;
    return sample && !sample->failed ? sample : NULL;
}

static double excess_at(const Capacity *capacity, const Point *point)
{
    const Sample *sample = sample_at(point);
    if (!sample || sample->deadlocked)
        return sample ? G_MAXDOUBLE : INFINITY;
    double excess = 0;
    for (const Limit *limit = capacity->limits; limit < capacity->limits + capacity->limit_count; limit++)
        excess += fmax(0, limit_excess(limit, tally_estimate(sample->tally, limit->figure).mean));
    return excess;
}

static void judge(Capacity *capacity)
{
    Point point = capacity->trying;
    point.kept = excess_at(capacity, &point) == 0;
    *(point.kept ? &capacity->bracket.passed : &capacity->bracket.failed) = point.value;
    guint place = 0;
    while (place < capacity->points->len && g_array_index(capacity->points, Point, place).value < point.value)
        place++;
    g_array_insert_val(capacity->points, place, point);
    capacity->trying = (Point){0};
}

static bool iterate(Study *study)
{
    Capacity *capacity = (Capacity *)study;
    Point *trying = &capacity->trying;
    if (!trying->experiment) {
        trying->value = bracket_next(&capacity->bracket);
        capacity->over = isnan(trying->value);
        if (capacity->over || workers_stopped(capacity->workers))
            return false;
        trying->design = bind_at(capacity, trying->value, NULL);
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
    enum { USUAL_POINTS = 10 };
    const Capacity *capacity = (const Capacity *)study;
    const Experiment *experiment = capacity->trying.experiment;
    const double done = capacity->points->len + (experiment ? experiment_progress(experiment) : 0);
    return capacity->over ? 1 : done / fmax(USUAL_POINTS, done + 1);
}

static json_t *limits_at(const Capacity *capacity, const Point *point)
{
    json_t *list = json_array();
    const Sample *sample = sample_at(point);
    for (const Limit *limit = capacity->limits; limit < capacity->limits + capacity->limit_count; limit++)
        json_array_append_new(list, limit_summary(limit, capacity->subject.design->model,
                                                  sample ? tally_estimate(sample->tally, limit->figure)
                                                         : (Estimate){NAN, NAN, 0}));
    return list;
}

/* The largest that keeps the limits, or else the nearest to them; NULL before any. */
static const Point *answer_of(const Capacity *capacity)
{
    const Point *best = NULL;
    for (guint i = 0; i < capacity->points->len; i++) {
        const Point *point = &g_array_index(capacity->points, Point, i);
        if (!best || point->kept || excess_at(capacity, point) < excess_at(capacity, best))
            best = point;
    }
    return best;
}

/* How far the value would have to move to shift the limit that breaks first by that limit's half-width. */
static double value_half_width(const Capacity *capacity, const Point *best, const Point *beyond)
{
    const Point *first = &g_array_index(capacity->points, Point, 0);
    for (int i = 0; sample_at(beyond) && i < capacity->limit_count; i++) {
        const Limit *limit = &capacity->limits[i];
        if (limit_excess(limit, tally_estimate(sample_at(beyond)->tally, limit->figure).mean) <= 0)
            continue;
        const Estimate here = tally_estimate(sample_at(best)->tally, limit->figure);
        double half_width = NAN, nearest = INFINITY;
        for (const Point *other = first; other < first + capacity->points->len; other++) {
            const double distance = fabs(other->value - best->value);
            const double change =
                sample_at(other)
                    ? fabs(tally_estimate(sample_at(other)->tally, limit->figure).mean - here.mean)
                    : 0;
            if (change > here.half_width && distance < nearest) {
                nearest = distance;
                half_width = here.half_width * distance / change;
            }
        }
        return half_width;
    }
    return NAN;
}

static json_t *notes_on(const Capacity *capacity, const Point *best, const Point *beyond)
{
    json_t *notes = json_array();
    const char *name = capacity->subject.design->model->parameters[capacity->parameter].name;
    if (!capacity->over)
        summary_say(notes, "Interrupted: the true capacity may be higher.");
    else if (!best->kept)
        summary_say(notes,
                    "A larger %s is taken to mean more traffic, so only values up to the model's were tried.",
                    name);
    else if (!beyond && isfinite(capacity->bracket.max))
        summary_say(
            notes, "That is the max of %s in parameters.csv. Raise it to find where the limits break.", name);
    else if (!beyond)
        summary_say(notes, "The limits still hold at %d times the model's value, so they set no bound on %s.",
                    BRACKET_REACH, name);
    else if (!sample_at(beyond) || sample_at(beyond)->deadlocked)
        summary_say(notes, "At %s = %.10g the model %s.", name, beyond->value,
                    sample_at(beyond) ? "deadlocks" : "cannot be run");
    return notes;
}

static int add_point(const Capacity *capacity, Record *record, const char *role, const Point *point)
{
    record_add_sample(record, 0, role, experiment_sample(point->experiment, 0), EVERY_SCOPE)
        ->parameters[capacity->parameter]
        .varied = true;
    return record->design_count - 1;
}

static void diagnose_point(const Capacity *capacity, Record *record, const Point *point, bool lenient)
{
    g_autofree char *label = g_strdup_printf(
        "%s=%.10g", capacity->subject.design->model->parameters[capacity->parameter].name, point->value);
    if (point->experiment)
        study_diagnose(record, &capacity->subject, experiment_sample(point->experiment, 0), label, lenient);
    else if (!lenient)
        design_free(bind_at(capacity, point->value, record->messages));
}

/* What causes most delay just past the limit, where it has made itself felt; failing that, at the limit. */
static void tell_bottleneck(json_t *summary, const RecordDesign *best, const RecordDesign *beyond)
{
    const RecordDesign *design = beyond && explain_root(beyond, 0) ? beyond : best;
    const char *root = explain_root(design, 0);
    g_autofree char *chain = root ? explain_chain(design, root) : NULL;
    json_object_update_new(summary, json_pack("{s:s?, s:s?}", "bottleneck", root, "chain", chain));
}

static Conclusion record_capacity(const Study *study, Record *record)
{
    const Capacity *capacity = (const Capacity *)study;
    study_record_subject(record, &capacity->subject);
    const Point *best = answer_of(capacity), *beyond = NULL;
    if (!best)
        return CONCLUSION_INTERRUPTED;
    diagnose_point(capacity, record, best, false);
    if (!sample_at(best))
        return CONCLUSION_FAILED;
    json_t *points = json_array();
    int beyond_design = -1;
    for (guint i = 0; i < capacity->points->len; i++) {
        const Point *point = &g_array_index(capacity->points, Point, i);
        const int design = point->experiment ? add_point(capacity, record, "tried", point) : -1;
        if (best->kept && point == best + 1) {
            beyond = point;
            beyond_design = sample_at(point) ? design : -1;
        }
        json_array_append_new(points, json_pack("{s:o, s:o, s:b, s:o}", "value", summary_number(point->value),
                                                "design", design < 0 ? json_null() : json_integer(design),
                                                "kept", point->kept, "limits", limits_at(capacity, point)));
    }
    if (beyond && excess_at(capacity, beyond) >= G_MAXDOUBLE)
        diagnose_point(capacity, record, beyond, true);
    const int best_design = add_point(capacity, record, "best", best);
    json_t *summary = json_pack(
        "{s:s, s:o, s:o, s:o, s:o, s:b, s:i, s:o, s:o, s:o}", "parameter",
        capacity->subject.design->model->parameters[capacity->parameter].name, "value",
        summary_number(best->value), "half_width", summary_number(value_half_width(capacity, best, beyond)),
        "start", summary_number(capacity->bracket.start), "exceeds", summary_number(capacity->bracket.failed),
        "feasible", best->kept, "replications", sample_at(best)->count, "limits", limits_at(capacity, best),
        "points", points, "notes", notes_on(capacity, best, beyond));
    tell_bottleneck(summary, &record->designs[best_design],
                    beyond_design < 0 ? NULL : &record->designs[beyond_design]);
    summary_keep(record, summary);
    return !capacity->over ? CONCLUSION_INTERRUPTED : best->kept ? CONCLUSION_DONE : CONCLUSION_INFEASIBLE;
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

static const StudyKind CAPACITY = {"capacity", iterate, progress, record_capacity, release};

static bool is_just(const Formula *formula, const Parameter *parameter)
{
    if (!formula_given(formula))
        return false;
    Arena *arena = arena_new();
    char *text = g_strdelimit(arena_text(arena, formula->body->cell.text), "[]", ' ');
    const char *name = instance_qualify(arena, formula->body->cell.instance, SPACE_THING, text);
    const bool same = g_str_equal(text_key(arena, name), text_key(arena, parameter->name));
    arena_free(arena);
    return same;
}

/* Whether it stands alone in a cell that counts trains, members or wagons. */
static bool is_a_count(const Station *station, const Parameter *parameter)
{
    bool found = false;
    for (const Element *element = station->elements.items;
         element < station->elements.items + station->elements.count; element++)
        found |= is_just(&element->given.count, parameter) || is_just(&element->given.capacity, parameter);
    for (const Arrival *row = station->arrivals; row < station->arrivals + station->arrival_count; row++) {
        found |= is_just(&row->given.count, parameter);
        for (int i = 0; i < row->attribute_count; i++)
            found |= row->attributes[i].attribute < station->elements.unit_count &&
                     is_just(&row->attributes[i].value, parameter);
    }
    return found;
}

/* A step of 1 is the table's default, so it binds only a count. */
static Bracket bracket_of(const Capacity *capacity, double step)
{
    const Parameter *parameter = &capacity->subject.design->model->parameters[capacity->parameter];
    Bracket bracket = {.start = capacity->subject.design->parameters[capacity->parameter],
                       .min = parameter->tunable ? parameter->min : -INFINITY,
                       .max = parameter->tunable ? parameter->max : INFINITY,
                       .step = step,
                       .passed = -INFINITY,
                       .failed = INFINITY};
    if (step == 0 && parameter->tunable && parameter->step != 1) {
        bracket.origin = parameter->min;
        bracket.step = parameter->step;
    } else if (step == 0) {
        bracket.step = is_a_count(&capacity->subject.design->model->station, parameter);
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

Study *capacity_new(Subject subject, Workers *workers, CapacityPlan plan, Diagnostics *diagnostics)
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
