/* What the handles of istra.h hold. For the library's own files; it is not installed. */
#ifndef ISTRA_API_H
#define ISTRA_API_H

#include "data/record.h"
#include "istra/istra.h"
#include "optimize/workers.h"

struct IstraMessages {
    Diagnostics *diagnostics;
};

struct IstraModel {
    Model *model;
    Design *design;        /* bound to the model's own values */
    char *name;            /* its folder */
    char *encoding;        /* or NULL */
    char *command;         /* "istra run FOLDER --set ...", for sample_diagnose */
    Diagnostics *warnings; /* from loading and checking it: they belong in its records */
};

struct IstraWorkers {
    Workers *workers;
};

struct IstraResult {
    Record *record;
    IstraMessages messages; /* the record's */
};

/* Takes the record. Strings given to the caller as `char *` come from g_malloc. */
IstraResult *result_new(Record *record);

/* Sets record->status. */
void result_set_status(Record *record, IstraStatus status);

/* A stored design, ready to be simulated again. model->design has its parameter values. NULL on error. */
IstraModel *result_model(const Record *record, int design, Diagnostics *diagnostics);

/* The first of its replications. */
Trial result_trial(const RecordDesign *design);

#endif
