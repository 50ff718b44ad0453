/* A study runs many designs of one model on the same random numbers. Compare, sweep, capacity and the descent
 * are its kinds, and each fills in a StudyKind. The caller iterates a study, and may ask at any time for a
 * record of what it has so far. No result depends on the number of threads. */
#ifndef OPTIMIZE_STUDY_STUDY_H
#define OPTIMIZE_STUDY_STUDY_H

#include "optimize/experiment/experiment.h"

/* The design that a study starts from. All of it must outlive the study. */
typedef struct {
    const Design *design;
    const char *name;            /* of its model's folder */
    const char *command;         /* see sample_diagnose */
    const Diagnostics *warnings; /* from loading it */
} StudySubject;

typedef enum {
    CONCLUSION_DONE,
    CONCLUSION_DEADLOCKED,
    CONCLUSION_INFEASIBLE,
    CONCLUSION_INTERRUPTED,
    CONCLUSION_FAILED, /* there are no figures: the record's messages say why */
} Conclusion;

typedef struct Study Study;

typedef struct {
    const char *name;                       /* Record.kind */
    bool (*iterate)(Study *study);          /* false once it is over, or the workers are stopped */
    double (*progress)(const Study *study); /* from 0 to 1; negative if unknown */
    /* Fills a new record with what it has so far. */
    Conclusion (*record)(const Study *study, Record *record);
    void (*free)(Study *study);
} StudyKind;

/* The first member of each kind's own struct. */
struct Study {
    const StudyKind *kind;
};

/* Adds the subject's model and its warnings to a record, and gives the model's number. */
int study_record_subject(Record *record, const StudySubject *subject);

/* Adds what sample_diagnose finds, each message after `label` and a colon. With `lenient`, errors become
 * warnings. */
void study_diagnose(Record *record, const StudySubject *subject, const Sample *sample, const char *label,
                    bool lenient);

/* What study_diagnose finds at one of many points. */
typedef struct {
    bool unsound; /* The point failed or deadlocked. */
    bool any;
    Diagnostics *messages; /* NULL if there are none. The caller frees them. */
} PointFindings;

PointFindings study_point_findings(const StudySubject *subject, const Sample *sample, const char *label,
                                   bool lenient);

/* Adds the findings of the first REPORTED_POINTS points that have any, and the number of the others, which
 * would say the same at length. Unsound points come first. Only the points that are reported need their
 * messages. */
enum { REPORTED_POINTS = 3 };
void study_report_points(Record *record, const PointFindings *points, int count);

/* Reports on all `count` designs of an experiment in that way. A deadlock is only a warning here. */
void study_diagnose_points(Record *record, const StudySubject *subject, const Experiment *experiment,
                           const char *const *labels, int count);

/* Whether the design cannot cope with its traffic: some queue keeps growing, or its jobs never start. The
 * figures of such a design depend on the horizon, so it keeps no limit. */
bool study_is_overloaded(const Sample *sample);

/* The parameter of that name, letter case aside; -1, with an error that starts with `option`, if none. */
int study_parameter(const Model *model, const char *name, const char *option, Diagnostics *diagnostics);

/* A number as a table would take it: `900`, `5%`, `10min`. False, with an error, if it is none. */
bool study_number(const Model *model, const char *text, const char *option, double *number,
                  Diagnostics *diagnostics);

/* `from + count * step`, without the rounding error of binary fractions: 0.3, not 0.30000000000000004. */
double study_step(double from, double step, double count);

/* A copy of the design's values of all parameters. Free with g_free. */
double *study_values(const Design *design);

#endif
