/* The inside of a Run, shared by the files of this folder. */
#ifndef CONTROL_RUN_STATE_H
#define CONTROL_RUN_STATE_H

#include "control/figures/meter.h"
#include "control/run.h"
#include "data/base/name_list.h"

struct Run {
    World world;
    Dispatcher dispatcher;
    int steps; /* that jobs have taken in this tick */
    bool self_check;
    bool shortcuts; /* Nobody looks on, so what cannot change a result may be done out of its turn. */
    bool has_more;  /* Something besides the dispatcher's own lists may ask for work in a tick. */
    bool is_large;  /* See fetch_ahead.h. */
    Arrivals arrivals;
    Outages outages;
    Information information;
    Classifier classifier;

    const Design *design;
    const struct DayPlan *plan;
    Tick end;
    Tick position; /* all ticks before it have been played */
    bool failed;
    Meter meter;
    uint32_t *spins; /* steps by family, once a tick has taken very many */
    NameList spinning;
    struct Rescan *rescan;
    struct DeadlockSearch *deadlock_search;
    struct {
        unsigned kinds;
        Observer *observer;
        void *context;
        bool self_check;
    } wanted; /* from the next run_begin on */
    Guard guard;
};

/* Opens each function that a failure may jump back to. */
#define UNLESS_FAILED(run)                                                                                   \
    if ((run)->failed)                                                                                       \
        return false;                                                                                        \
    if (setjmp((run)->guard.exit)) {                                                                         \
        (run)->failed = true;                                                                                \
        return false;                                                                                        \
    }

/* These serve timetable/solo.h. Such a run has only the jobs that are brought in. */
Run *run_new_solo(const Design *design);
bool run_bring_row(Run *run, int row, Tick planned);

/* Begins such a run again, without the work of a reset, if all its jobs have left. Says whether it could. */
bool run_rewind(Run *run);

/* Plays the ticks before `until`, or only the first of them. */
void ticks_play(Run *run, Tick until, bool only_one);

void run_connect_meter(Run *run);

#endif
