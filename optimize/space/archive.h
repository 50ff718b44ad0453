/* The archive holds every design that has been tried, with the figures of each replication, and the count of
 * what was spent. The n-th replication of every design has the same random numbers, so any two can be
 * compared in pairs. A design is a point of the lattice, or any values with alterations. rounds.h decides how
 * many replications each gets. */
#ifndef OPTIMIZE_SPACE_ARCHIVE_H
#define OPTIMIZE_SPACE_ARCHIVE_H

#include "optimize/experiment/sample.h"
#include "optimize/parallel/workers.h"
#include "optimize/space/lattice.h"

#include <glib.h>

/* The search's replications are numbered from here, so those that `run` makes stay fresh. */
enum { SEARCH_REPLICATION = 1000000 };

typedef struct {
    const int *levels; /* NULL if it is no point of the lattice. It then has the next two. */
    const double *values;
    Alterations alterations;
    int count;      /* replications with figures */
    int deadlocked; /* those of them that deadlocked */
    bool failed;    /* it cannot be bound, or a replication gave no figures */
    bool forbidden; /* It lies outside the range of a parameter. It is never run, and counts as failed. */
    bool load_judged, overloaded; /* See archive_judge_load. */
    bool varies;                  /* two of its replications differ in some figure */
    uint64_t digest;              /* of its first replication */
    GArray *rows; /* for each replication: 1 if it deadlocked, then a value and a weight for each column */
} CandidateDesign;

typedef struct {
    const Lattice *lattice;
    Workers *workers;
    Arena *arena;
    /* The seed, the first replication, and the warm-up of designs that have it `auto`. */
    Trial trial;
    int spent, allowance;  /* replications; the first never passes the second */
    GArray *columns;       /* Figure */
    GHashTable *numbers;   /* of the columns, by figure */
    GPtrArray *candidates; /* as they came */
    GHashTable *points;    /* the same, by their levels */
    /* Unless it is NULL, this sees each replication that has figures, in an order that no thread changes. */
    void (*observe)(void *observer, const CandidateDesign *candidate, const Outcome *outcome);
    void *observer;
    Alterations observed; /* The points of the lattice are run with these, which only the observer notices. */
} Archive;

Archive *archive_new(const Lattice *lattice, Workers *workers);
void archive_free(Archive *archive);

/* Of a 64-bit key. GLib's own hash may read only the low half, in which figures hardly differ. */
guint archive_hash(const void *key);

/* The column in which a figure is kept. New ones can be added only before anything is simulated. */
int archive_column(Archive *archive, Figure figure);

/* The design at the allowed point that is nearest to `levels`. A new one has no replications. */
CandidateDesign *archive_candidate(Archive *archive, const int *levels);

/* A new candidate that need not lie on the lattice. The values of all parameters and the alterations are
 * copied. */
CandidateDesign *archive_add(Archive *archive, const double *values, Alterations alterations);

/* NULL, with errors, if that point cannot be run. `diagnostics` may be NULL. */
Design *archive_bind(const Archive *archive, const int *levels, Diagnostics *diagnostics);
Design *archive_bind_values(const Archive *archive, const double *parameters, Diagnostics *diagnostics);

/* Brings distinct candidates, in order, up to so many replications each. It passes over those that the
 * allowance does not cover. */
void archive_replicate(Archive *archive, CandidateDesign *const *candidates, int count, int replications);

/* Finds out whether a candidate is overloaded, unless that is known. It takes further replications, because
 * the archive does not keep the figures that show it. */
void archive_judge_load(Archive *archive, CandidateDesign *candidate, int replications);

int archive_left(const Archive *archive);

/* Over its first `count` replications. */
Moments archive_moments(const Archive *archive, const CandidateDesign *candidate, int column, int count);

/* Of `b - a`, over the replications that both have. */
Moments archive_difference(const Archive *archive, const CandidateDesign *a, const CandidateDesign *b,
                           int column);

/* Over all its replications; 0 if it has no value. */
double archive_mean(const Archive *archive, const CandidateDesign *candidate, int column);

/* Adds its replications to a sample of its design, with the figures of the first `columns` columns. */
void archive_replay(const Archive *archive, const CandidateDesign *candidate, int columns, Sample *sample);

#endif
