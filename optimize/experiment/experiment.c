#include "optimize/experiment/experiment.h"

#include "optimize/experiment/explanation.h"
#include "optimize/experiment/precision.h"
#include "optimize/parallel/runner.h"

#include <assert.h>
#include <glib.h>
#include <math.h>

static const double ITERATION_SECONDS = 0.1;

enum { BATCH_TASKS = 1 << 14 };

/* An arm of the experiment is what is replicated as one: a design, or a pair of designs. */
typedef struct {
    Sample **samples; /* `width` of them */
    int planned;      /* replications, before any that the precision adds */
    Precision precision;
} Arm;

struct Experiment {
    Workers *workers;
    ExperimentPlan plan;
    int design_count, arm_count, width;
    Sample **samples;
    Arm *arms;
    Pairing *pairing;
    int piloted; /* designs whose warm-up is known */
    SharedWarmup warmup;
    bool complete;

    Task tasks[BATCH_TASKS];
    int owners[BATCH_TASKS]; /* the design of each */
    int task_count, received;
    bool speculative; /* the batch holds more replications of one arm than may be needed */
};

Experiment *experiment_new(Workers *workers, const Design *const *designs, int count, ExperimentPlan plan,
                           Diagnostics *diagnostics)
{
    assert(!plan.paired || count == 2);
    Experiment *experiment = g_new0(Experiment, 1);
    experiment->workers = workers;
    experiment->plan = plan;
    experiment->plan.precision = g_strdup(plan.precision);
    experiment->design_count = count;
    experiment->width = plan.paired ? 2 : 1;
    experiment->arm_count = count / experiment->width;
    experiment->samples = g_new(Sample *, (size_t)count);
    experiment->arms = g_new0(Arm, (size_t)experiment->arm_count);
    for (int d = 0; d < count; d++) {
        experiment->samples[d] = sample_new(designs[d]);
        shared_warmup_announce(&experiment->warmup, designs[d]);
        if (plan.trials)
            experiment->samples[d]->trial = plan.trials[d];
    }
    experiment->piloted = plan.trials ? count : 0;
    experiment->warmup.paired = plan.paired;
    if (plan.paired)
        experiment->pairing = pairing_new(designs[0]->model, designs[1]->model);
    for (int s = 0; s < experiment->arm_count; s++) {
        Arm *arm = &experiment->arms[s];
        arm->samples = &experiment->samples[s * experiment->width];
        const Design *design = designs[s * experiment->width];
        arm->planned = plan.replications ? plan.replications : design->replications;
        if (plan.precision && !precision_parse(design->model, plan.precision, &arm->precision, diagnostics)) {
            experiment_free(experiment);
            return NULL;
        }
    }
    return experiment;
}

static void end_batch(Experiment *experiment)
{
    if (experiment->task_count)
        workers_end(experiment->workers);
    experiment->task_count = experiment->received = 0;
}

void experiment_free(Experiment *experiment)
{
    if (!experiment)
        return;
    end_batch(experiment);
    for (int d = 0; d < experiment->design_count; d++)
        sample_free(experiment->samples[d]);
    pairing_free(experiment->pairing);
    g_free((char *)experiment->plan.precision);
    g_free(experiment->arms);
    g_free(experiment->samples);
    g_free(experiment);
}

static int arm_done(const Experiment *experiment, const Arm *arm)
{
    return arm->samples[experiment->width - 1]->count;
}

static bool arm_failed(const Experiment *experiment, const Arm *arm)
{
    return arm->samples[0]->failed || arm->samples[experiment->width - 1]->failed;
}

/* The figure whose precision is asked for, and the half-width that it may have. */
static Estimate watched(const Experiment *experiment, const Arm *arm, double *allowed)
{
    const Precision precision = arm->precision;
    Estimate estimate = estimates_of(arm->samples[0]->estimates, precision.figure);
    double scale = fabs(estimate.mean);
    if (experiment->pairing) {
        const Contrast contrast = pairing_contrast(experiment->pairing, precision.figure);
        estimate = contrast.difference;
        scale = fmax(fabs(contrast.a.mean), fabs(contrast.b.mean));
    }
    *allowed = precision.relative ? precision.width * scale : precision.width;
    return estimate;
}

/* Equal values do not show that a figure is constant: a rare event may not have happened yet. */
static bool has_varied(Estimate estimate)
{
    return estimate.half_width > 1e-12 * fabs(estimate.mean);
}

static bool arm_settled(const Experiment *experiment, const Arm *arm)
{
    const int done = arm_done(experiment, arm);
    if (arm_failed(experiment, arm))
        return true;
    if (done < arm->planned || !experiment->plan.precision)
        return done >= arm->planned;
    if ((done - arm->planned) % PRECISION_BATCH)
        return false;
    double allowed;
    const Estimate estimate = watched(experiment, arm, &allowed);
    if (!has_varied(estimate) && figure_parts(arm->precision.figure).metric != METRIC_PRICE)
        return done >= PRECISION_PATIENCE;
    return (estimate.half_width <= allowed && done >= PRECISION_BATCH) || done >= PRECISION_MOST_REPLICATIONS;
}

static void offer(Experiment *experiment, const Arm *arm, int until)
{
    for (int r = arm_done(experiment, arm); r < until && experiment->task_count < BATCH_TASKS; r++) {
        for (int side = 0; side < experiment->width; side++) {
            const Sample *sample = arm->samples[side];
            const Trial trial = {arm->samples[0]->design->seed, experiment->plan.first + r,
                                 sample->trial.warmup, sample->trial.horizon};
            experiment->owners[experiment->task_count] = (int)(arm->samples - experiment->samples) + side;
            experiment->tasks[experiment->task_count++] = (Task){sample->design, trial};
        }
    }
}

/* False if nothing is left to do. */
static bool begin_batch(Experiment *experiment)
{
    const Arm *all = experiment->arms;
    for (int s = 0; s < experiment->arm_count; s++)
        if (!arm_failed(experiment, &all[s]))
            offer(experiment, &all[s], all[s].planned);
    experiment->speculative = !experiment->task_count;
    for (int s = 0; s < experiment->arm_count && !experiment->task_count; s++)
        if (!arm_settled(experiment, &all[s]))
            offer(experiment, &all[s], PRECISION_MOST_REPLICATIONS + PRECISION_BATCH);
    if (experiment->task_count)
        workers_begin(experiment->workers, experiment->tasks, (size_t)experiment->task_count);
    return experiment->task_count > 0;
}

static void receive(Experiment *experiment, const Outcome *outcome)
{
    const int at = experiment->received++, design = experiment->owners[at];
    const Arm *arm = &experiment->arms[design / experiment->width];
    sample_add(experiment->samples[design], experiment->tasks[at].trial, outcome);
    const bool failed = outcome->verdict == VERDICT_FAILED;
    if (experiment->pairing && !failed)
        (design ? pairing_add_b : pairing_add_a)(experiment->pairing, outcome);
    const bool whole = (design + 1) % experiment->width == 0;
    if (failed || experiment->received == experiment->task_count ||
        (experiment->speculative && whole && arm_settled(experiment, arm)))
        end_batch(experiment);
}

static void pilot_next_design(Experiment *experiment)
{
    Sample *sample = experiment->samples[experiment->piloted++];
    sample->trial = shared_warmup_pilot(&experiment->warmup, experiment->workers, sample->design);
    for (int d = 0; experiment->piloted == experiment->design_count && d < experiment->design_count; d++)
        shared_warmup_apply(&experiment->warmup, experiment->samples[d]->design,
                            &experiment->samples[d]->trial);
}

bool experiment_iterate(Experiment *experiment)
{
    const double deadline = wall_clock() + ITERATION_SECONDS;
    double left;
    while ((left = deadline - wall_clock()) > 0) {
        if (experiment->piloted < experiment->design_count) {
            pilot_next_design(experiment);
            continue;
        }
        if (!experiment->task_count && !begin_batch(experiment)) {
            experiment->complete = true;
            return false;
        }
        if (!workers_wait(experiment->workers, left))
            break;
        const Outcome *outcome = workers_next(experiment->workers);
        if (!outcome) {
            end_batch(experiment);
            return false;
        }
        receive(experiment, outcome);
    }
    return true;
}

/* The half-width falls with the root of the number of replications. */
static double arm_forecast(const Experiment *experiment, const Arm *arm)
{
    const int done = arm_done(experiment, arm);
    if (arm_settled(experiment, arm))
        return done;
    if (!experiment->plan.precision)
        return arm->planned;
    double allowed;
    const Estimate estimate = watched(experiment, arm, &allowed);
    const double excess = estimate.half_width / allowed;
    const double needed =
        has_varied(estimate) ? fmin(done * excess * excess, PRECISION_MOST_REPLICATIONS) : PRECISION_PATIENCE;
    return fmax(needed, MAX(arm->planned, done + 1));
}

double experiment_progress(const Experiment *experiment)
{
    double done = experiment->task_count ? workers_ahead(experiment->workers) / experiment->width : 0,
           all = 0;
    for (int s = 0; s < experiment->arm_count; s++) {
        done += arm_done(experiment, &experiment->arms[s]);
        all += arm_forecast(experiment, &experiment->arms[s]);
    }
    return all > 0 ? fmin(done / all, 1) : 1;
}

bool experiment_complete(const Experiment *experiment)
{
    return experiment->complete;
}

const Sample *experiment_sample(const Experiment *experiment, int design)
{
    return experiment->samples[design];
}

const Pairing *experiment_pairing(const Experiment *experiment)
{
    return experiment->pairing;
}

void experiment_diagnose(const Experiment *experiment, Diagnostics *diagnostics)
{
    const char *precision = experiment->plan.precision;
    for (int s = 0; precision && experiment->complete && s < experiment->arm_count; s++) {
        const Arm *arm = &experiment->arms[s];
        double allowed;
        const Estimate estimate = watched(experiment, arm, &allowed);
        if (estimate.half_width <= allowed || arm_failed(experiment, arm))
            continue;
        const char *unit = figure_unit(arm->samples[0]->design->model, arm->precision.figure);
        g_autofree char *text = explain_estimate(estimate.mean, estimate.half_width, unit);
        diagnose_warning(diagnostics, NOWHERE, "the precision %s was not reached: after %d replications %s%s",
                         precision, arm_done(experiment, arm),
                         estimate.count ? "the estimate is " : "the figure has no value",
                         estimate.count ? text : "");
        return;
    }
}
