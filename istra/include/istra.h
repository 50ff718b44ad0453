/* Istra: simulation of stations, yards and ports. Link with `pkg-config --cflags --libs istra`.
 *
 * Nothing here prints or exits. A call that can go wrong returns NULL, false or a status, and adds the
 * reasons to the IstraMessages that it is given. Models and finished results do not change, and threads may
 * share them; any other handle is for one thread at a time. Text is UTF-8. A `const char *` lasts as long as
 * the handle that gave it; a `char *` is the caller's, to be given to istra_free. Times are in the model's
 * time_unit, and indices count from 0.
 *
 * Every function accepts NULL. With NULL for `messages`, the reasons are dropped. With NULL for a handle,
 * such as that from a failed call, the function does nothing and returns NULL, false, 0, NaN or
 * ISTRA_MISUSED. */
#ifndef ISTRA_H
#define ISTRA_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#ifdef __cplusplus
extern "C" {
#endif

#define ISTRA_API __attribute__((visibility("default")))

/* These are also the program's exit codes. */
typedef enum {
    ISTRA_OK = 0,
    ISTRA_FAILED = 1,     /* the model is wrong, or a file cannot be read or written */
    ISTRA_MISUSED = 2,    /* an argument is wrong */
    ISTRA_DEADLOCKED = 3, /* the figures are whole */
    ISTRA_INFEASIBLE = 4, /* nothing keeps the limits */
    ISTRA_INTERRUPTED = 130,
} IstraStatus;

ISTRA_API const char *istra_version(void);
ISTRA_API void istra_free(void *memory);

/* ---- Messages: errors and warnings, as `file:line: column: what is wrong` ---- */

typedef struct IstraMessages IstraMessages;

ISTRA_API IstraMessages *istra_messages_new(void);
ISTRA_API void istra_messages_free(IstraMessages *messages);
ISTRA_API void istra_messages_clear(IstraMessages *messages);
ISTRA_API int istra_messages_count(const IstraMessages *messages);
ISTRA_API const char *istra_message_text(const IstraMessages *messages, int index);
ISTRA_API bool istra_message_is_error(const IstraMessages *messages, int index);

/* A message in its parts. A `file` or a `column` that it does not name is NULL, and such a `line` is 0. */
typedef struct {
    const char *file;
    int line;
    const char *column, *text;
    bool is_error;
    int other_line_count; /* of further rows that have the same fault */
    const int *other_lines;
} IstraMessage;

/* An index out of range gives zeros. */
ISTRA_API IstraMessage istra_message(const IstraMessages *messages, int index);

/* ---- Models ---- */

typedef struct IstraModel IstraModel;

/* `overrides` is NULL, or a NULL-terminated list of "name=value" for parameters and settings; the last of one
 * name wins. `encoding` is NULL for UTF-8. Every error and warning that the tables show is reported. */
ISTRA_API IstraModel *istra_model_load(const char *folder, const char *const *overrides, const char *encoding,
                                       IstraMessages *messages);

/* The same model with further overrides. It does not depend on the first one, or on its folder. */
ISTRA_API IstraModel *istra_model_with(const IstraModel *model, const char *const *overrides,
                                       IstraMessages *messages);
ISTRA_API void istra_model_free(IstraModel *model);

/* Whether the file is one that the model was read from, under whatever name. */
ISTRA_API bool istra_model_has_file(const IstraModel *model, const char *path);

ISTRA_API const char *istra_model_time_unit(const IstraModel *model);
/* A time as a date, such as "2026-11-01 23:40". NULL if the model has no dates. */
ISTRA_API char *istra_model_date(const IstraModel *model, double time);
ISTRA_API double istra_model_unit_seconds(const IstraModel *model); /* in one time_unit */
ISTRA_API int istra_model_parameter_count(const IstraModel *model);
ISTRA_API const char *istra_model_parameter_name(const IstraModel *model, int index);
ISTRA_API double istra_model_parameter_value(const IstraModel *model, int index);

typedef struct {
    double min, max, step;
} IstraRange;

/* The values that the optimiser may give a parameter. All three are NaN if it has no range. */
ISTRA_API IstraRange istra_model_parameter_range(const IstraModel *model, int index);

/* The built-in examples. Name and summary are NULL past the last. The folder must be new or empty. */
ISTRA_API const char *istra_example_name(int index);
ISTRA_API const char *istra_example_summary(int index);
ISTRA_API IstraStatus istra_example_write(const char *name, const char *folder, IstraMessages *messages);

/* ---- Workers: the threads, or MPI ranks, that make replications. No figure depends on them. ---- */

typedef struct IstraWorkers IstraWorkers;

enum { ISTRA_MOST_THREADS = 4096 };

/* 0 threads means all cores. They serve one experiment at a time. */
ISTRA_API IstraWorkers *istra_workers_new(int threads);
ISTRA_API void istra_workers_free(IstraWorkers *workers);

/* Audits the dispatcher against a plain rescan in every replication. Slow. */
ISTRA_API void istra_workers_self_check(IstraWorkers *workers, bool on);

/* Ends their experiment soon, with what it has, and every later one at once. Safe in a signal handler and
 * from any thread. */
ISTRA_API void istra_workers_stop(IstraWorkers *workers);
ISTRA_API bool istra_workers_stopped(const IstraWorkers *workers);

/* Under `mpirun`, with a library built with MPI=1: every process joins, and gets its rank. Those other than 0
 * serve, which returns once rank 0 has left, and then end. Rank 0 carries on, with workers that include the
 * other ranks; it may have one such handle at a time, and 0 threads means one of its own.
 * Otherwise the rank is 0 and the workers are those of istra_workers_new. */
ISTRA_API int istra_cluster_join(void);
ISTRA_API void istra_cluster_serve(void);
ISTRA_API IstraWorkers *istra_cluster_workers(int threads);
ISTRA_API void istra_cluster_leave(void);

/* ---- Results: an experiment of any kind, just made or read from a store ---- */

typedef struct IstraResult IstraResult;

typedef struct {
    const char *scope, *name, *detail, *metric; /* "" where there is none */
    const char *unit;        /* the time_unit, "money/day", "share", a bunker's unit, or "" */
    double mean, half_width; /* of the 95% interval; NaN where there is none */
    int replications;
    bool drifting; /* something keeps growing, so this mean depends on the horizon */
} IstraFigure;

/* A kind of figure. The label suits a sentence, the heading a narrow column, and the help is in Markdown. */
typedef struct {
    const char *name, *label, *heading, *help;
} IstraMetric;

/* Every field is NULL past the last metric, or if no metric has the name. */
ISTRA_API IstraMetric istra_metric(int index);
ISTRA_API IstraMetric istra_metric_named(const char *name);

/* A model with one set of parameter values, and how it was replicated. `run` has one design. */
typedef struct {
    const char *model, *role, *time_unit;
    uint64_t seed;
    double warmup, horizon;
    int replications, deadlocked;
    bool failed;
    int parameter_count, figure_count;
} IstraDesign;

typedef struct {
    const char *name;
    double value;
    bool varied; /* by this experiment */
} IstraParameter;

ISTRA_API void istra_result_free(IstraResult *result);
ISTRA_API const char *istra_result_kind(const IstraResult *result); /* "run", "compare" and so on */
ISTRA_API IstraStatus istra_result_status(const IstraResult *result);
ISTRA_API int64_t istra_result_id(const IstraResult *result);          /* 0 until it is stored */
ISTRA_API const char *istra_result_summary(const IstraResult *result); /* JSON, or NULL */
ISTRA_API const IstraMessages *istra_result_messages(const IstraResult *result);

/* An index out of range gives zeros and NULLs. */
ISTRA_API int istra_result_design_count(const IstraResult *result);
ISTRA_API IstraDesign istra_result_design(const IstraResult *result, int design);
/* As istra_model_date, for the model of that design. */
ISTRA_API char *istra_result_date(const IstraResult *result, int design, double time);
/* The unit of its figures that are times. */
ISTRA_API const char *istra_result_report_unit(const IstraResult *result, int design);
ISTRA_API IstraParameter istra_result_parameter(const IstraResult *result, int design, int index);
/* The name that the parameter has chosen, or NULL if it is a number. With a name, its `value` is NaN. */
ISTRA_API const char *istra_result_choice(const IstraResult *result, int design, int index);
ISTRA_API IstraFigure istra_result_figure(const IstraResult *result, int design, int index);

/* How the figure of that index varies between replications. All are NaN if that is not known. */
typedef struct {
    double sd, lowest, highest;
} IstraSpread;

ISTRA_API IstraSpread istra_result_spread(const IstraResult *result, int design, int index);

/* By its name on the command line: `objective`, `hump.wait_mean`, `element.hump.delay`. If there is no such
 * figure, or the name fits two, `metric` is NULL and the mean is NaN. */
ISTRA_API IstraFigure istra_result_find(const IstraResult *result, int design, const char *name);

/* Of a comparison: b - a, paired. `a` and `b` receive the two means. */
ISTRA_API int istra_result_difference_count(const IstraResult *result);
ISTRA_API IstraFigure istra_result_difference(const IstraResult *result, int index, double *a, double *b);

/* As `run --format csv` prints one design. With ISTRA_EVERY_DESIGN, as `compare` prints the differences or
 * `sweep` the designs, each after its varied parameters. */
enum { ISTRA_EVERY_DESIGN = -1 };
ISTRA_API char *istra_result_csv(const IstraResult *result, int design);

/* These write to your stream, and need no memory for a large result. The first writes the same CSV. The
 * second writes the list `figures` of `run --format json`, with up to 64 more spaces before each line but the
 * first. They give false if there is no such design, or if the stream has an error. */
ISTRA_API bool istra_result_write_csv(const IstraResult *result, int design, FILE *stream);
ISTRA_API bool istra_result_write_json(const IstraResult *result, int design, int indent, FILE *stream);

/* The element that is root cause number `rank`, or NULL; and a sentence on how its delay spreads, or NULL. */
ISTRA_API const char *istra_result_root(const IstraResult *result, int design, int rank);
ISTRA_API char *istra_result_chain(const IstraResult *result, int design, const char *root);

/* "12.3 ± 0.4 min": as many digits as the interval supports. `unit` is a figure's, or NULL. */
ISTRA_API char *istra_format_estimate(double mean, double half_width, const char *unit);

/* A NULL-terminated list of words as one line, quoted where a shell needs it. */
ISTRA_API char *istra_format_command(const char *const *words);

/* ---- The store: FOLDER/results.sqlite ---- */

/* The three calls below wait up to five minutes for a store that another program has locked. If they are
 * given these `messages`, they call `go_on` many times a second meanwhile, with the file and the length of
 * the wait so far. They fail as soon as it returns false. */
typedef bool IstraStoreWait(void *context, const char *path, double seconds);
ISTRA_API void istra_store_on_wait(IstraMessages *messages, IstraStoreWait *go_on, void *context);

/* Whether a result could be added; it creates nothing. */
ISTRA_API bool istra_store_check(const char *folder, IstraMessages *messages);

/* `command` is kept with it, to say how it was made; it may be NULL. */
ISTRA_API bool istra_store_add(const char *folder, IstraResult *result, const char *command,
                               IstraMessages *messages);

/* `id` 0 is the last experiment. */
ISTRA_API IstraResult *istra_store_read(const char *folder, int64_t id, IstraMessages *messages);

/* ---- Experiments ---- */

/* Without simulating: one design whose figures are the expected loads, where the tables show them. */
ISTRA_API IstraResult *istra_check(const IstraModel *model);

/* Replicates the model as its settings say, on all cores. NULL if a replication failed. */
ISTRA_API IstraResult *istra_run(const IstraModel *model, IstraMessages *messages);

/* The same, with the caller driving the loop. */
typedef struct IstraExperiment IstraExperiment;

typedef struct {
    const char *precision; /* "FIGURE=5%", or NULL */
    int replication;       /* make only this one, counted from 1; or 0 */
} IstraPlan;

/* Each option struct has a function that gives its defaults. Start from it, and set the fields that you need.
 */
ISTRA_API IstraPlan istra_default_plan(void);

/* The model and the workers must outlive it. `plan` may be NULL. NULL if the plan is wrong. */
ISTRA_API IstraExperiment *istra_experiment_new(const IstraModel *model, IstraWorkers *workers,
                                                const IstraPlan *plan, IstraMessages *messages);
ISTRA_API void istra_experiment_free(IstraExperiment *experiment);

/* Works for about a tenth of a second; false once it is over. Progress runs from 0 to 1. */
ISTRA_API bool istra_experiment_iterate(IstraExperiment *experiment);
ISTRA_API double istra_experiment_progress(const IstraExperiment *experiment);

/* What it has so far. Its warnings and any deadlock are both kept in the result and added to `messages`.
 * NULL if a replication failed. */
ISTRA_API IstraResult *istra_experiment_result(const IstraExperiment *experiment, IstraMessages *messages);

/* Makes a design's first replication again, with any injections, from the result alone, and writes a CSV row
 * for each operation done, with the columns that docs/commands.md lists. `workers`, or NULL, lets
 * istra_workers_stop end it. An earlier file is replaced only by a whole trace. */
ISTRA_API IstraStatus istra_result_trace(const IstraResult *result, int design, const char *file,
                                         const IstraWorkers *workers, IstraMessages *messages);

/* The same for an experiment's first replication. If that failed, the trace runs up to the failure. */
ISTRA_API IstraStatus istra_experiment_trace(const IstraExperiment *experiment, const char *file,
                                             IstraMessages *messages);

#ifdef __cplusplus
}
#endif

/* The other parts of the API, each in a header beside this one. */
#include "istra_conflicts.h"
#include "istra_fit.h"
#include "istra_import.h"
#include "istra_remedies.h"
#include "istra_report.h"
#include "istra_route.h"
#include "istra_schema.h"
#include "istra_step.h"
#include "istra_study.h"
#include "istra_tables.h"
#include "istra_validate.h"

#endif
