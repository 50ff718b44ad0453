/* One experiment of any kind as plain rows: what the store keeps, and all that is printed or drawn from.
 * A record owns all that it points to. Most of that lives in its arena, but the figures of a large study go
 * into a temporary file: see spill.h. */
#ifndef DATA_STORE_RECORD_H
#define DATA_STORE_RECORD_H

#include "data/base/arena.h"
#include "data/table/source.h"

#include <stdint.h>

typedef struct {
    const char *name, *value;
} RecordOverride;

typedef struct {
    const char *name; /* its folder, as the user gave it */
    const char *time_unit;
    Source *source;
    int override_count;
    RecordOverride *overrides;
    const struct Clock *clock; /* It tells the dates. The store does not keep it, and gives NULL. */
} RecordModel;

typedef struct {
    const char *name;
    double value;
    bool varied;        /* by this experiment */
    const char *choice; /* This is the value if that is a name. `value` is then NaN. */
} RecordParameter;

#define UNIT_MONEY "money/day"
#define UNIT_SHARE "share"

typedef struct {
    const char *scope, *name, *detail, *metric; /* "" where there is none */
    const char *unit; /* a unit of time, UNIT_MONEY, UNIT_SHARE, a bunker's unit, or "" for a plain number */
    double mean, half_width; /* NaN where there is none */
    int replications;
    bool drifting; /* something keeps growing, so this mean depends on the horizon */
    bool has_spread;
    double sd, lowest, highest; /* over the replications */
} RecordFigure;

typedef struct {
    int number; /* from 1, as users see it; Trial.replication is one less */
    bool deadlocked;
    double objective, delay;
} RecordReplication;

typedef struct {
    int model;
    const char *role; /* run, check; a, b; point (of a sweep); start, tried, best */
    uint64_t seed;
    double warmup, horizon; /* as used, in time_unit */
    bool failed;
    int parameter_count, figure_count, replication_count;
    RecordParameter *parameters; /* all of the model's, in its order */
    RecordFigure *figures;       /* those of one scope and name stand together */
    RecordReplication *replications;
} RecordDesign;

/* `figure` holds the words and the paired difference b - a. */
typedef struct {
    RecordFigure figure;
    double a, b;
} RecordDifference;

typedef struct Record {
    Arena *arena;
    struct RecordStorage *storage;
    int64_t id;          /* in its store; 0 until it is stored */
    const char *kind;    /* run, check, compare, sweep, capacity, optimize */
    const char *status;  /* done, deadlocked, infeasible, interrupted */
    const char *created; /* ISO 8601, UTC */
    const char *version; /* of the program */
    const char *command; /* the command line, or "" */
    const char *summary; /* JSON: what is particular to the kind, such as the steps of a descent; or NULL */
    int model_count, design_count, difference_count;
    RecordModel *models;
    RecordDesign *designs;
    RecordDifference *differences;
    Diagnostics *messages; /* its warnings, and any deadlock */
} Record;

/* Made now, by this version, and `done`. Add rows with ARENA_PUSH. */
Record *record_new(const char *kind);
void record_free(Record *record);

/* The record's one copy of a word. */
const char *record_word(Record *record, const char *word);

/* Gives the design a copy of its figures. Their words must be the record's own. */
void record_set_figures(Record *record, RecordDesign *design, const RecordFigure *figures, int count);

/* Appends all designs that `lender` has now, without copying their parts. The lender stays alive for that
 * until both records are freed, and may meanwhile get more designs. A record can have only one lender. */
void record_borrow_designs(Record *record, Record *lender);

/* Code that goes through all designs takes them from here, so that their figures do not gather in memory. */
const RecordDesign *record_design(const Record *record, int index);

/* By exact spelling; a plain search. NULL if the design lacks it. */
const RecordFigure *record_figure(const RecordDesign *design, const char *scope, const char *name,
                                  const char *detail, const char *metric);

/* The unit of the design's figures that are times. */
const char *record_report_unit(const Record *record, const RecordDesign *design);

/* How many of its replications deadlocked. */
int record_deadlocked(const RecordDesign *design);

/* The number of the last design with this role, or -1. */
int record_find_role(const Record *record, const char *role);

#endif
