#include "optimize/space/archive.h"

#include "optimize/study/study.h"

#include "optimize/estimate/ratio.h"
#include <assert.h>

#include <limits.h>
#include <string.h>

/* Designs are bound for one batch and then freed, since those of a large model take megabytes. */
enum { BATCH_DESIGNS = 64 };

static void candidate_free(void *candidate)
{
    g_array_unref(((CandidateDesign *)candidate)->rows);
}

guint archive_hash(const void *key)
{
    return (guint)(*(const uint64_t *)key * 0x9e3779b97f4a7c15U >> 32);
}

Archive *archive_new(const Lattice *lattice, Workers *workers)
{
    Archive *archive = g_new(Archive, 1);
    *archive = (Archive){
        .lattice = lattice,
        .workers = workers,
        .arena = arena_new(),
        .trial = {.seed = lattice->origin->seed,
                  .replication = SEARCH_REPLICATION,
                  .warmup = lattice->origin->warmup},
        .allowance = INT_MAX,
        .columns = g_array_new(false, false, sizeof(Figure)),
        .numbers = g_hash_table_new(archive_hash, g_int64_equal),
        .candidates = g_ptr_array_new_with_free_func(candidate_free),
        .points = g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL)};
    return archive;
}

void archive_free(Archive *archive)
{
    if (!archive)
        return;
    g_array_unref(archive->columns);
    g_hash_table_unref(archive->numbers);
    g_hash_table_unref(archive->points);
    g_ptr_array_unref(archive->candidates);
    arena_free(archive->arena);
    g_free(archive);
}

int archive_column(Archive *archive, Figure figure)
{
    const int *known = g_hash_table_lookup(archive->numbers, &figure);
    if (known)
        return *known;
    assert(archive->candidates->len == 0);
    const int column = (int)archive->columns->len;
    g_array_append_val(archive->columns, figure);
    g_hash_table_insert(archive->numbers, ARENA_COPY(archive->arena, Figure, &figure, 1),
                        ARENA_COPY(archive->arena, int, &column, 1));
    return column;
}

static CandidateDesign *append_candidate(Archive *archive)
{
    CandidateDesign *candidate = ARENA_NEW(archive->arena, CandidateDesign, 1);
    candidate->rows = g_array_new(false, false, sizeof(double));
    g_ptr_array_add(archive->candidates, candidate);
    return candidate;
}

CandidateDesign *archive_add(Archive *archive, const double *values, Alterations alterations)
{
    CandidateDesign *candidate = append_candidate(archive);
    candidate->values =
        ARENA_COPY(archive->arena, double, values, archive->lattice->origin->model->parameter_count);
    candidate->alterations = alterations_copy(archive->arena, alterations);
    return candidate;
}

CandidateDesign *archive_candidate(Archive *archive, const int *levels)
{
    const size_t size = (size_t)archive->lattice->count * sizeof *levels;
    int *confined = g_memdup2(levels, size);
    const bool allowed = lattice_confine(archive->lattice, confined);
    g_autoptr(GBytes) key = g_bytes_new_take(confined, size);
    CandidateDesign *candidate = g_hash_table_lookup(archive->points, key);
    if (candidate)
        return candidate;
    candidate = append_candidate(archive);
    candidate->levels = g_bytes_get_data(key, NULL);
    candidate->failed = candidate->forbidden = !allowed;
    g_hash_table_insert(archive->points, g_bytes_ref(key), candidate);
    return candidate;
}

static Design *bind_altered(const Archive *archive, const double *parameters, Alterations alterations,
                            Diagnostics *diagnostics)
{
    Design *design = lattice_bind(archive->lattice, parameters, alterations, diagnostics);
    if (design && design->warmup_auto) {
        design->warmup = archive->trial.warmup;
        design->warmup_auto = false;
    }
    return design;
}

Design *archive_bind_values(const Archive *archive, const double *parameters, Diagnostics *diagnostics)
{
    return bind_altered(archive, parameters, (Alterations){0}, diagnostics);
}

Design *archive_bind(const Archive *archive, const int *levels, Diagnostics *diagnostics)
{
    g_autofree double *parameters = lattice_parameters(archive->lattice, levels);
    return archive_bind_values(archive, parameters, diagnostics);
}

static Design *bind_candidate(const Archive *archive, const CandidateDesign *candidate)
{
    if (!candidate->levels)
        return bind_altered(archive, candidate->values, candidate->alterations, NULL);
    g_autofree double *parameters = lattice_parameters(archive->lattice, candidate->levels);
    return bind_altered(archive, parameters, archive->observed, NULL);
}

static Trial trial_of(const Archive *archive, const Design *design, int replication)
{
    return (Trial){archive->trial.seed, archive->trial.replication + replication, design->warmup,
                   design->horizon};
}

static uint64_t digest_of(const Outcome *outcome)
{
    uint64_t digest = outcome->count;
    for (size_t i = 0; i < outcome->count; i++) {
        uint64_t bits;
        memcpy(&bits, &outcome->readings[i].value, sizeof bits);
        digest = ((digest ^ digest >> 29) + bits) * 0x9e3779b97f4a7c15U;
    }
    return digest;
}

static void keep(const Archive *archive, CandidateDesign *candidate, const Outcome *outcome)
{
    candidate->failed |= outcome->verdict == VERDICT_FAILED;
    if (candidate->failed)
        return;
    if (archive->observe)
        archive->observe(archive->observer, candidate, outcome);
    const double deadlocked = outcome->verdict == VERDICT_DEADLOCKED;
    g_array_append_val(candidate->rows, deadlocked);
    for (guint i = 0; i < archive->columns->len; i++) {
        const Reading reading = outcome_reading(outcome, g_array_index(archive->columns, Figure, i));
        g_array_append_val(candidate->rows, reading.value);
        g_array_append_val(candidate->rows, reading.weight);
    }
    if (candidate->count++ == 0)
        candidate->digest = digest_of(outcome);
    else if (!candidate->varies)
        candidate->varies = candidate->digest != digest_of(outcome);
    candidate->deadlocked += outcome->verdict == VERDICT_DEADLOCKED;
}

static void replicate_batch(Archive *archive, CandidateDesign *const *candidates, int count, int replications)
{
    g_autoptr(GPtrArray) designs = g_ptr_array_new_with_free_func((GDestroyNotify)design_free);
    g_autoptr(GPtrArray) owners = g_ptr_array_new();
    g_autoptr(GArray) tasks = g_array_new(false, false, sizeof(Task));
    for (int i = 0; i < count; i++) {
        CandidateDesign *candidate = candidates[i];
        const int missing = replications - candidate->count;
        if (candidate->failed || missing <= 0 || g_ptr_array_find(owners, candidate, NULL) ||
            missing > archive_left(archive) - (int)tasks->len)
            continue;
        Design *design = bind_candidate(archive, candidate);
        candidate->failed = !design;
        if (design)
            g_ptr_array_add(designs, design);
        for (int r = candidate->count; design && r < replications; r++) {
            const Task task = {design, trial_of(archive, design, r)};
            g_array_append_val(tasks, task);
            g_ptr_array_add(owners, candidate);
        }
    }
    if (tasks->len == 0)
        return;
    workers_begin(archive->workers, &g_array_index(tasks, Task, 0), tasks->len);
    const Outcome *outcome;
    for (guint i = 0; (outcome = workers_next(archive->workers)); i++, archive->spent++)
        keep(archive, owners->pdata[i], outcome);
    workers_end(archive->workers);
}

void archive_replicate(Archive *archive, CandidateDesign *const *candidates, int count, int replications)
{
    for (int first = 0; first < count && !workers_stopped(archive->workers); first += BATCH_DESIGNS)
        replicate_batch(archive, candidates + first, MIN(BATCH_DESIGNS, count - first), replications);
}

void archive_judge_load(Archive *archive, CandidateDesign *candidate, int replications)
{
    replications = MIN(replications, archive_left(archive));
    if (candidate->load_judged || candidate->failed || replications < 1)
        return;
    Diagnostics *ignored = diagnostics_new();
    Design *design = archive_bind(archive, candidate->levels, ignored);
    const ExperimentPlan plan = {.first = archive->trial.replication, .replications = replications};
    Experiment *experiment =
        design ? experiment_new(archive->workers, (const Design **)&design, 1, plan, ignored) : NULL;
    if (experiment) {
        while (experiment_iterate(experiment))
            continue;
        const Sample *sample = experiment_sample(experiment, 0);
        archive->spent += sample->count + sample->failed;
        candidate->load_judged = true;
        candidate->overloaded = study_is_overloaded(sample);
    }
    experiment_free(experiment);
    design_free(design);
    diagnostics_free(ignored);
}

int archive_left(const Archive *archive)
{
    return archive->allowance - archive->spent;
}

static const double *row_of(const Archive *archive, const CandidateDesign *candidate, int replication)
{
    return &g_array_index(candidate->rows, double, (size_t)replication *(2 * archive->columns->len + 1));
}

static Reading reading_of(const Archive *archive, const CandidateDesign *candidate, int replication,
                          int column)
{
    const double *cells = row_of(archive, candidate, replication) + 1 + 2 * column;
    return (Reading){g_array_index(archive->columns, Figure, column), cells[0], cells[1]};
}

static bool is_ratio(const Archive *archive, int column)
{
    return figure_is_ratio(g_array_index(archive->columns, Figure, column));
}

Moments archive_moments(const Archive *archive, const CandidateDesign *candidate, int column, int count)
{
    Moments moments = {0};
    RatioSums ratio = {0};
    const bool pooled = is_ratio(archive, column);
    for (int r = 0; r < MIN(count, candidate->count); r++) {
        const Reading reading = reading_of(archive, candidate, r, column);
        if (pooled)
            ratio_add(&ratio, reading);
        else
            moments_add(&moments, reading.value);
    }
    return pooled ? ratio_moments(&ratio) : moments;
}

Moments archive_difference(const Archive *archive, const CandidateDesign *a, const CandidateDesign *b,
                           int column)
{
    Moments moments = {0};
    RatioPair ratios = {0};
    const bool pooled = is_ratio(archive, column);
    for (int r = 0; r < MIN(a->count, b->count); r++) {
        const Reading first = reading_of(archive, a, r, column), second = reading_of(archive, b, r, column);
        if (pooled)
            ratio_pair_add(&ratios, first, second);
        else
            moments_add(&moments, second.value - first.value);
    }
    return pooled ? ratio_pair_moments(&ratios) : moments;
}

double archive_mean(const Archive *archive, const CandidateDesign *candidate, int column)
{
    return archive_moments(archive, candidate, column, candidate->count).mean;
}

void archive_replay(const Archive *archive, const CandidateDesign *candidate, int columns, Sample *sample)
{
    Reading *readings = g_new(Reading, (size_t)columns);
    for (int r = 0; r < candidate->count; r++) {
        const double *row = row_of(archive, candidate, r);
        Outcome outcome = {.verdict = row[0] != 0 ? VERDICT_DEADLOCKED : VERDICT_SOUND, .readings = readings};
        for (int i = 0; i < columns; i++)
            if (!isnan(reading_of(archive, candidate, r, i).value))
                readings[outcome.count++] = reading_of(archive, candidate, r, i);
        qsort(readings, outcome.count, sizeof *readings, reading_compare);
        sample_add(sample, trial_of(archive, sample->design, r), &outcome);
    }
    g_free(readings);
    if (candidate->failed)
        sample_add(sample, trial_of(archive, sample->design, candidate->count),
                   &(Outcome){.verdict = VERDICT_FAILED});
}
