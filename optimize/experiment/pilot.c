/* The pilot finds a design's automatic warm-up. It runs a few replications from an empty start, and makes
 * them longer until it has seen the model settle. Their length does not depend on the horizon once that is a
 * few days, so the pilot costs little beside a long run. Every choice follows from the outcomes in their
 * order, and is therefore the same for any number of workers. */
#include "optimize/experiment/experiment.h"

#include "operations/model/traffic.h"
#include "optimize/warnings/settling.h"

/* Far from those that are measured, which would otherwise have chosen their own starting point. */
enum { FIRST_PILOT_REPLICATION = 1 << 30 };

enum { MOST_REPLICATIONS = 24, MOST_ROUNDS = 14 };

/* The pilot gives up rather than begin a round after one in which this many operations were started. */
static const double MOST_STARTS = 2e7;

/* Gives NULL if a replication failed or deadlocked, or the workers were stopped: then no warm-up is of use.
 */
static Estimates *run_round(Workers *workers, const Design *design, Trial trial)
{
    Task tasks[MOST_REPLICATIONS];
    for (int i = 0; i < MOST_REPLICATIONS; i++) {
        tasks[i] = (Task){design, trial};
        tasks[i].trial.replication += i;
    }
    Estimates *estimates = estimates_new();
    bool sound = true;
    /* Small batches keep the workers from running far ahead of what is needed. */
    for (int done = 0; sound && done < MOST_REPLICATIONS && !settling_is_clear(estimates);) {
        const int count = done == 0 ? 2 : done == 2 ? 4 : 6;
        workers_begin(workers, tasks + done, (size_t)count);
        for (int i = 0; sound && i < count; i++, done++) {
            const Outcome *outcome = workers_next(workers);
            sound = outcome && outcome->verdict == VERDICT_SOUND;
            if (sound)
                estimates_add(estimates, outcome);
        }
        workers_end(workers);
    }
    if (sound)
        return estimates;
    estimates_free(estimates);
    return NULL;
}

static double starts_in(const Design *design, const Estimates *estimates)
{
    double starts = 0;
    for (int i = 0; i < design->spec.operations.count; i++)
        starts += estimates_of(estimates, figure_of(SCOPE_OPERATION, i, 0, METRIC_STARTED)).mean;
    return starts * estimates_replications(estimates);
}

Trial experiment_first_trial(Workers *workers, const Design *design, bool *steady)
{
    Settling settling = {0};
    for (int round = 0; design->warmup_auto && round < MOST_ROUNDS && !settling.decided; round++) {
        const Trial trial = {design->seed, FIRST_PILOT_REPLICATION, 0, settling_pilot_length(design, round)};
        Estimates *estimates = run_round(workers, design, trial);
        if (!estimates) {
            settling.warmup = 0;
            break;
        }
        settling_judge(&settling, design, trial, estimates);
        settling.decided |= starts_in(design, estimates) > MOST_STARTS;
        estimates_free(estimates);
    }
    if (steady)
        *steady = settling.steady;
    return (Trial){design->seed, 0, design->warmup_auto ? settling.warmup : design->warmup, design->horizon};
}

/* If one design is meant to start empty, a warm-up that nobody asked for would give the others a handicap. */
void shared_warmup_announce(SharedWarmup *shared, const Design *design)
{
    shared->any_starts_empty |= !design->model->warmup_given && !design->warmup_auto;
}

/* The designs take the longest warm-up. One design that settles very slowly must not slow a whole sweep down,
 * so there the others follow only up to their horizon. */
Trial shared_warmup_pilot(SharedWarmup *shared, Workers *workers, const Design *design)
{
    const Trial trial = design->model->warmup_given || !shared->any_starts_empty
                            ? experiment_first_trial(workers, design, NULL)
                            : (Trial){design->seed, 0, design->warmup, design->horizon};
    if (design->warmup_auto && (shared->paired || trial.warmup <= design->horizon))
        shared->longest = fmax(shared->longest, trial.warmup * design->spec.clock.unit_seconds);
    return trial;
}

void shared_warmup_apply(const SharedWarmup *shared, const Design *design, Trial *trial)
{
    if (design->warmup_auto)
        trial->warmup = fmax(trial->warmup, shared->longest / design->spec.clock.unit_seconds);
}

/* The search may start from a design that is idle, or overloaded, and end at one that settles slowly. */
double experiment_search_warmup(Workers *workers, const Design *start)
{
    bool steady;
    const double own = experiment_first_trial(workers, start, &steady).warmup;
    const double least = fmax(fmin(start->horizon, clock_day(&start->spec.clock)), start->horizon / 16);
    return steady ? fmax(own, settling_round_up(&start->spec, least)) : own;
}
