/* A sample is what the replications of one design have given so far: the estimates, the first failure and
 * deadlock, and the rows for the store. Outcomes must be added in the order of their replications. */
#ifndef OPTIMIZE_EXPERIMENT_SAMPLE_H
#define OPTIMIZE_EXPERIMENT_SAMPLE_H

#include "control/run.h"
#include "data/store/record.h"
#include "optimize/estimate/estimate.h"

typedef struct {
    const Design *design;
    Trial trial; /* of the first replication added */
    Estimates *estimates;
    int count, deadlocked; /* replications with figures; those of them that deadlocked */
    bool failed;           /* one gave no figures. Later ones are ignored. */
    struct SampleLog *log;
} Sample;

/* The design must outlive it. */
Sample *sample_new(const Design *design);
void sample_free(Sample *sample);
void sample_add(Sample *sample, Trial trial, const Outcome *outcome);

/* `count` of them, until the next is added. */
const RecordReplication *sample_replications(const Sample *sample);

/* The warnings that its estimates give. They are found once, and last until the next replication is added. */
const struct Warnings *sample_warnings(const Sample *sample);

/* Adds the failure or the first deadlock, with its replication and the command that reproduces it, then the
 * warnings: jobs that can never start, queues that keep growing, start-up bias and the like.
 * `command` is how to run the design's model, such as "istra run yard --set seed=2"; the parameters in which
 * the design differs from the model are appended. With NULL no command is shown. */
void sample_diagnose(const Sample *sample, const char *command, Diagnostics *diagnostics);

/* Appends a model to a record, copying everything, and gives its number. */
int record_add_model(Record *record, const Model *model, const char *name);

#define EVERY_SCOPE (~0u)

/* Appends the design, its parameters, its replications and its figures of the `scopes` (bits 1 << scope),
 * copying everything. The address is good until the next design is added. */
RecordDesign *record_add_sample(Record *record, int model, const char *role, const Sample *sample,
                                unsigned scopes);

/* Sets the record's differences. Add the two designs first. */
void record_add_pairing(Record *record, const Pairing *pairing);

/* What RecordFigure.unit says of it. It lasts as long as the model. */
const char *figure_unit(const Model *model, Figure figure);

#endif
