/* A train that runs alone finds nobody to join. So the trains that other solo runs have left at a stand are
 * remembered, and a copy of one is put there when it is needed. */
#ifndef CONTROL_TIMETABLE_STAND_IN_H
#define CONTROL_TIMETABLE_STAND_IN_H

#include "control/run_state.h"

typedef struct StandIns StandIns;

StandIns *stand_ins_new(void);
void stand_ins_free(StandIns *all);

/* Remembers the jobs that stand in a run now. They serve only once they have been admitted, so that the order
 * of the runs does not matter. The second says whether any were new. */
void stand_ins_note(StandIns *all, const World *world);
bool stand_ins_admit(StandIns *all);

/* Stands for the train that a waiting job lacks. It is 0 if the job waits for none. */
uint64_t stand_in_wanted(World *world, Job *job);

bool stand_ins_have(const StandIns *all, uint64_t wanted);

/* Brings that stand-in for the job in this tick, if there is one. */
void stand_ins_bring(const StandIns *all, uint64_t wanted, Run *run, const Job *job);

#endif
