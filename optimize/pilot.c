#include "optimize/experiment.h"

#include "optimize/warning.h"

/* Far from those that are measured, which would otherwise have chosen their own starting point. */
enum { FIRST_PILOT_REPLICATION = 1 << 30 };

Trial experiment_first_trial(Workers *workers, const Design *design, int *spent)
{
    Trial trial = {design->seed, 0, design->warmup, design->horizon};
    if (!design->warmup_auto)
        return trial;
    Task tasks[WARMUP_PILOT_REPLICATIONS];
    for (int i = 0; i < WARMUP_PILOT_REPLICATIONS; i++)
        tasks[i] = (Task){design, {design->seed, FIRST_PILOT_REPLICATION + i, 0, design->horizon}};
    Tally *tally = tally_new();
    workers_begin(workers, tasks, WARMUP_PILOT_REPLICATIONS);
    for (const Outcome *outcome; (outcome = workers_next(workers)) && outcome->verdict != VERDICT_FAILED;)
        tally_add(tally, outcome);
    workers_end(workers);
    if (tally_replications(tally))
        trial.warmup = warmup_choose(design, tasks[0].trial, tally);
    if (spent)
        *spent += tally_replications(tally);
    tally_free(tally);
    return trial;
}
