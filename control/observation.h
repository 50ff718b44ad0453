/* An observation is one row of observed.csv: a figure that was measured over one real period, or the time at
 * which one train passed an operation. Observations never change what is simulated. `istra validate` holds a
 * model against them, and `istra optimize --calibrate` moves its parameters towards them. */
#ifndef CONTROL_OBSERVATION_H
#define CONTROL_OBSERVATION_H

#include "control/figure_name.h"

enum { OBSERVED_FIGURES_MAX = 2000, OBSERVATIONS_MAX = 100000 };

typedef enum { TIMED_READY, TIMED_START, TIMED_END, TIMED_COUNT } TimedMoment;

/* A timing point is a moment in an operation at which trains were timed, such as `depart.start`. If it has a
 * place, that follows, as in `stop.end.Birch`. */
typedef struct {
    const char *name;
    int operation;
    TimedMoment kind;
    /* These say where the train must be: at a call, or on a piece of the element. Both are -1 for anywhere.
     */
    int call_place, element;
    Indices trains;    /* These are its observations. */
    double resolution; /* This is a minute if all its times are whole minutes, and otherwise a second. */
} TimingPoint;

typedef struct {
    const char *name; /* It is the cell `figure`, as written. */
    Place place;
    int point;     /* It is -1 for a figure. */
    int label;     /* It is the number of the train's text. */
    Figure figure; /* It has no meaning for a train. */
    double value, tolerance;
    double planned; /* It is NaN if the cell is empty. */
} Observation;

typedef struct Observations {
    int count, point_count;
    Observation *items;
    TimingPoint *points;
} Observations;

/* Reads the top model's table; those of components are passed over. Call it once the rest is loaded. */
const Observations *observations_read(const Model *model, Loader *loader, Table table);

#endif
