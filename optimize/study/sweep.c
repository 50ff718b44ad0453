#include "optimize/study/sweep.h"

#include "optimize/experiment/precision.h"
#include "optimize/parallel/mpi.h"
#include "optimize/study/summary.h"
#include "optimize/study/sweep_grid.h"

#include <glib.h>

/* A block has up to BLOCK_POINTS points, with up to BLOCK_ROWS elements and operations together. It is larger
 * if the workers would otherwise have fewer than BLOCK_TASKS replications each. */
enum { BLOCK_POINTS = 64, BLOCK_ROWS = 10000, BLOCK_TASKS = 16 };

/* What the summary needs of a point that has been run. */
typedef struct {
    double objective; /* INFINITY if the point cannot be the lowest */
    bool failed, deadlocked;
} PointResult;

typedef struct {
    Study study;
    StudySubject subject;
    Workers *workers;
    Arena *arena;
    const char *precision;
    SweepGrid grid;
    SharedWarmup warmup;
    bool any_automatic; /* Some point needs a pilot. */
    int piloted;        /* the points whose pilot is done */
    /* These three are by point. */
    Trial *trials;
    PointResult *results;
    PointFindings *findings;
    int kept_findings[2];   /* the sound and the unsound points whose messages are kept */
    Record *done;           /* the points of the finished blocks, and any warning about their precision */
    GPtrArray *block;       /* the designs of the points that follow those */
    Experiment *experiment; /* of the block, or NULL */
} Sweep;

int sweep_most_points(const Design *design)
{
    const ModelSpec *spec = &design->spec;
    return MIN(SWEEP_MOST_POINTS, SWEEP_MOST_ROWS / (spec->elements.count + spec->operations.count));
}

static double *values_of(const Sweep *sweep, int point)
{
    double *values = study_values(sweep->subject.design);
    sweep_grid_values(&sweep->grid, point, values);
    return values;
}

/* Gives no NULL once check_points has passed. */
static Design *bind_point(const Sweep *sweep, int point, Diagnostics *diagnostics)
{
    g_autofree double *values = values_of(sweep, point);
    Diagnostics *ignored = diagnostics ? NULL : diagnostics_new();
    Design *design = design_bind(sweep->grid.model, values, diagnostics ? diagnostics : ignored);
    diagnostics_free(ignored);
    return design;
}

static bool check_points(Sweep *sweep, Diagnostics *diagnostics)
{
    for (int point = 0; point < sweep->grid.point_count; point++) {
        Design *design = bind_point(sweep, point, diagnostics);
        if (!design) {
            g_autofree double *values = values_of(sweep, point);
            g_autofree char *label = sweep_grid_label(&sweep->grid, values);
            diagnose_error(diagnostics, NOWHERE, "--vary: the model cannot take %s", label);
            return false;
        }
        shared_warmup_announce(&sweep->warmup, design);
        sweep->any_automatic |= design->warmup_auto;
        sweep->trials[point] = (Trial){design->seed, 0, design->warmup, design->horizon};
        design_free(design);
    }
    return true;
}

static void pilot_next_point(Sweep *sweep)
{
    Design *design = bind_point(sweep, sweep->piloted, NULL);
    sweep->trials[sweep->piloted++] = shared_warmup_pilot(&sweep->warmup, sweep->workers, design);
    design_free(design);
}

static int block_size(const Sweep *sweep)
{
    const Design *design = sweep->subject.design;
    const int workers = workers_thread_count(sweep->workers) + mpi_link_ranks() - 1;
    const int affordable = BLOCK_ROWS / (design->spec.elements.count + design->spec.operations.count);
    return MAX(MIN(BLOCK_POINTS, affordable), BLOCK_TASKS * (workers - 1) / design->replications + 1);
}

static void begin_block(Sweep *sweep)
{
    const int first = sweep->done->design_count,
              end = MIN(sweep->grid.point_count, first + block_size(sweep));
    for (int point = first; point < end; point++) {
        Design *design = bind_point(sweep, point, NULL);
        shared_warmup_apply(&sweep->warmup, design, &sweep->trials[point]);
        g_ptr_array_add(sweep->block, design);
    }
    const ExperimentPlan plan = {.precision = sweep->precision, .trials = &sweep->trials[first]};
    sweep->experiment = experiment_new(sweep->workers, (const Design **)sweep->block->pdata, end - first,
                                       plan, sweep->done->messages);
}

/* Adds the sample to the record as its next point, and notes what the summary needs of it. */
static void add_point(const Sweep *sweep, Record *record, const Sample *sample)
{
    const int point = record->design_count;
    RecordDesign *row = record_add_sample(record, 0, "point", sample, EVERY_SCOPE);
    for (int v = 0; v < sweep->grid.variation_count; v++)
        row->parameters[sweep->grid.variations[v].parameter].varied = true;
    const bool competes =
        sample->count && !sample->failed && !sample->deadlocked && !study_is_overloaded(sample);
    const Figure objective = figure_of(SCOPE_MODEL, 0, 0, METRIC_OBJECTIVE);
    sweep->results[point] =
        (PointResult){competes ? estimates_of(sample->estimates, objective).mean : INFINITY, sample->failed,
                      sample->deadlocked > 0};
    g_autofree char *label = sweep_grid_label(&sweep->grid, sample->design->parameters);
    diagnostics_free(sweep->findings[point].messages);
    sweep->findings[point] = study_point_findings(&sweep->subject, sample, label, false);
}

static void end_block(Sweep *sweep)
{
    for (int i = 0; i < (int)sweep->block->len; i++) {
        PointFindings *findings = &sweep->findings[sweep->done->design_count];
        add_point(sweep, sweep->done, experiment_sample(sweep->experiment, i));
        if (findings->any && sweep->kept_findings[findings->unsound]++ >= REPORTED_POINTS)
            g_clear_pointer(&findings->messages, diagnostics_free);
    }
    if (!diagnostics_count(sweep->done->messages))
        experiment_diagnose(sweep->experiment, sweep->done->messages);
    g_clear_pointer(&sweep->experiment, experiment_free);
    g_ptr_array_set_size(sweep->block, 0);
}

static bool is_complete(const Sweep *sweep)
{
    return sweep->done->design_count == sweep->grid.point_count;
}

static bool iterate(Study *study)
{
    Sweep *sweep = (Sweep *)study;
    if (is_complete(sweep))
        return false;
    if (sweep->any_automatic && sweep->piloted < sweep->grid.point_count) {
        pilot_next_point(sweep);
        return !workers_stopped(sweep->workers);
    }
    if (!sweep->experiment)
        begin_block(sweep);
    if (experiment_iterate(sweep->experiment))
        return true;
    if (!experiment_complete(sweep->experiment))
        return false;
    end_block(sweep);
    return !is_complete(sweep);
}

static double progress(const Study *study)
{
    const Sweep *sweep = (const Sweep *)study;
    const double of_block =
        sweep->experiment ? sweep->block->len * experiment_progress(sweep->experiment) : 0;
    return (sweep->done->design_count + of_block) / sweep->grid.point_count;
}

/* Nobody can choose a condition, so a point competes only with those in the same conditions. */
static json_t *lowest_points(const Sweep *sweep)
{
    int *lowest = g_new0(int, (size_t)sweep->grid.point_count); /* 1 + the point, or 0 */
    for (int i = 0; i < sweep->grid.point_count; i++) {
        int *own = &lowest[sweep_grid_first_alike(&sweep->grid, i)];
        if (sweep->results[i].objective < (*own ? sweep->results[*own - 1].objective : INFINITY))
            *own = 1 + i;
    }
    json_t *points = json_array();
    for (int i = 0; i < sweep->grid.point_count; i++)
        if (lowest[i])
            json_array_append_new(points, json_integer(lowest[i] - 1));
    g_free(lowest);
    return points;
}

static json_t *summary_of(const Sweep *sweep)
{
    int conditions = 0;
    for (int i = 0; i < sweep->grid.variation_count; i++)
        conditions += sweep->grid.model->parameters[sweep->grid.variations[i].parameter].in_condition;
    json_t *points = conditions < sweep->grid.variation_count ? lowest_points(sweep) : json_array();
    return json_pack("{s:o, s:O?, s:o}", "vary", sweep_grid_summary(&sweep->grid), "lowest",
                     conditions ? NULL : json_array_get(points, 0), "lowest_in_each", points);
}

/* A point that has not begun has only its parameters, so it need not be bound. */
static void add_point_not_run(const Sweep *sweep, Record *record)
{
    g_autofree double *values = values_of(sweep, record->design_count);
    const Design design = {.model = sweep->grid.model, .parameters = values};
    Sample *sample = sample_new(&design);
    sample->trial = sweep->trials[record->design_count];
    add_point(sweep, record, sample);
    sample_free(sample);
}

static Conclusion record_sweep(const Study *study, Record *record)
{
    const Sweep *sweep = (const Sweep *)study;
    const int count = sweep->grid.point_count;
    study_record_subject(record, &sweep->subject);
    record_borrow_designs(record, sweep->done);
    for (int i = 0; i < (int)sweep->block->len; i++)
        add_point(sweep, record, experiment_sample(sweep->experiment, i));
    while (record->design_count < count)
        add_point_not_run(sweep, record);
    study_report_points(record, sweep->findings, count);
    diagnostics_append(record->messages, sweep->done->messages);
    summary_keep(record, summary_of(sweep));
    int failed = 0, deadlocked = 0;
    for (int i = 0; i < count; i++) {
        failed += sweep->results[i].failed;
        deadlocked += sweep->results[i].deadlocked;
    }
    if (failed == count)
        return CONCLUSION_FAILED;
    if (!is_complete(sweep))
        return CONCLUSION_INTERRUPTED;
    return deadlocked ? CONCLUSION_DEADLOCKED : CONCLUSION_DONE;
}

static void release(Study *study)
{
    Sweep *sweep = (Sweep *)study;
    experiment_free(sweep->experiment);
    g_ptr_array_unref(sweep->block);
    for (int i = 0; i < sweep->grid.point_count; i++)
        diagnostics_free(sweep->findings[i].messages);
    record_free(sweep->done);
    arena_free(sweep->arena);
    g_free(sweep);
}

static const StudyKind SWEEP = {"sweep", iterate, progress, record_sweep, release};

Study *sweep_new(StudySubject subject, Workers *workers, const char *const *vary, const char *precision,
                 Diagnostics *diagnostics)
{
    Arena *arena = arena_new();
    Sweep *sweep = g_new(Sweep, 1);
    *sweep = (Sweep){.study = {&SWEEP},
                     .subject = subject,
                     .workers = workers,
                     .arena = arena,
                     .precision = precision ? arena_text(arena, precision) : NULL,
                     .grid = {subject.design->model, arena},
                     .done = record_new(SWEEP.name),
                     .block = g_ptr_array_new_with_free_func((GDestroyNotify)design_free)};
    const bool read = sweep_grid_read(&sweep->grid, vary, sweep_most_points(subject.design), diagnostics);
    sweep->trials = ARENA_NEW(arena, Trial, sweep->grid.point_count);
    sweep->results = ARENA_NEW(arena, PointResult, sweep->grid.point_count);
    sweep->findings = ARENA_NEW(arena, PointFindings, sweep->grid.point_count);
    if (read && check_points(sweep, diagnostics) &&
        (!precision || precision_parse(sweep->grid.model, precision, &(Precision){0}, diagnostics)))
        return &sweep->study;
    release(&sweep->study);
    return NULL;
}
