/* A solo run finds the path of one train. The ordinary engine runs it, so the path knows of signals, braking
 * and all else that a replication does. But there is no other train and no outage, nobody waits for a
 * connection, and each random value is its mean or, of a choice, the likeliest. */
#ifndef CONTROL_TIMETABLE_SOLO_H
#define CONTROL_TIMETABLE_SOLO_H

#include "control/design.h"
#include "operations/record/trace_event.h"
#include "operations/record/train_path.h"

typedef struct Solo Solo;

/* An element that the train must not take between two times. */
typedef struct {
    int element;
    Tick from, until;
} Barrier;

typedef struct {
    int row; /* of arrivals.csv */
    Tick planned;
    Tick span; /* It is followed for no longer than this. */
    int barrier_count;
    const Barrier *barriers;
} SoloTrain;

/* NULL if there is not enough memory. */
Solo *solo_new(const Design *design);
void solo_free(Solo *solo);

/* Every later run also tells this observer of all its trace events. */
void solo_observe(Solo *solo, Observer *observer, void *context);

/* The items of the path last until the next call. If the run fails, the path ends there, and the error is
 * added to `diagnostics` unless that is NULL. */
TrainPath solo_run(Solo *solo, const SoloTrain *train, Diagnostics *diagnostics);

/* A time at which the row plans a train, or might. */
Tick solo_typical_time(const ModelSpec *spec, int row);

/* A job of the last run. */
typedef struct {
    int maker;        /* the job that spawned it or split it off, or -1 */
    int owner;        /* the job whose branch it is, or else itself */
    int operation;    /* where it began */
    int origin, last; /* as in TrainPath */
    Tick reserve;
    uint64_t wanted; /* the stand-in that it has asked for at its operation, or 0 */
} SoloJob;

typedef struct {
    int count;
    const SoloJob *items;
} SoloJobs;

SoloJobs solo_jobs(const Solo *solo);

/* Remembers the trains that the last run has left at a stand, as stand-ins (stand_in.h). It gives one that
 * the run lacked, or 0. The second lets later runs use them, and says whether any were new. */
uint64_t solo_note_stands(Solo *solo);
bool solo_admit_stand_ins(Solo *solo);
bool solo_has_stand_in(const Solo *solo, uint64_t wanted);

#endif
