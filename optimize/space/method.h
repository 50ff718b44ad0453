/* The constants of the search and of its table of clashes. A gain is a share of the objective, or of the
 * excess while a limit is broken. The effort is the number of replications on which a candidate must beat the
 * best design so far. */
#ifndef OPTIMIZE_SPACE_METHOD_H
#define OPTIMIZE_SPACE_METHOD_H

enum {
    THOROUGH_EFFORT = 8, /* The search does not end below this effort, unless the budget does. */
    USUAL_EFFORT = 64,   /* Beyond this, the effort rises only out of spare replications. */
    SPARE_EFFORT = 256,  /* It rises this far without a budget, and to the next with one. */
    MOST_EFFORT = 1024,
    PATIENCE = 8,          /* The effort doubles after this many times the effort is spent with no gain. */
    MOST_OFFERS = 64,      /* This many of the most promising steps, trades or bundles are looked at. */
    HEAT_SHARE = 32,       /* A race has one candidate for every so many replications that have been spent. */
    RUGGED_PATIENCE = 120, /* Each two rugged axes, and each wide one, add this to the patience. */
    RESTART_LENGTH = 12,   /* A restart may take this many times its effort for each axis. */
    MOST_PASSES = 2000,    /* A leap is planned in at most this many passes over the axes. */
    MOST_TRADED = 8,       /* One step is traded for at most this many of another axis. */
    LEAST_CONFIRMATION = 10,
    MOST_CONFIRMATIONS = 4,

    SUGGESTIONS = 8,      /* The table of clashes makes this many at a time, each half as bold as the last. */
    CLASH_MARKS = 120,    /* The table sees an axis at no more than this many levels, which are its marks. */
    CLASH_ENTRIES = 4096, /* A pair with more could not be learnt, so it leaves out its last axes. */
    CLASH_PAIRS = 8192,
    CLASH_REHEARSALS =
        32,              /* So many earlier samples of the cost of work are fitted again with each new one. */
    CLASH_SWEEPS = 100,  /* A bold suggestion draws each axis this many times. */
    CLASH_FAILURES = 16, /* After this many suggestions in vain, the blur may be twice as large. */
    ENTRIES_IN_START = 100, /* Reading this many entries counts as starting an operation. */
};

/* With no budget, the replications are spare until this many operations have been started in all. */
static const double SPARE_STARTS = 4e7;

/* A smaller gain is not worth more replications. */
static const double INDIFFERENCE = 0.005;

/* The search does not end while the standard error of the objective is above this share of it. */
static const double SETTLED_ERROR = 0.025;

/* A smaller gain is not taken under noise, or forecast, until the last check. */
static const double LEAST_GAIN = 0.001;

/* A proposer, or a step with no forecast, is taken to be able to gain this before it has been tried. */
static const double UNKNOWN_GAIN = 0.05;

/* The forecast's change in delay may be too large or too small by this factor. */
static const double FORECAST_DOUBT = 2;

/* A pass of a leap's plan takes each shift that is worth this share of the best one of the pass before. */
static const double NEARLY_BEST = 0.9;

/* Of the steps along one axis, each shorter one keeps this share of its promise. */
static const double SHORTER_STEP = 0.7;

/* A purchase is dear if one step of it costs this share of the objective. */
static const double DEAR = 0.05;

/* An overload counts as a limit that is broken by this much. */
static const double OVERLOAD_EXCESS = 1e-6;

/* The first suggestion has this boldness. An entry begins with the weight CLASH_HOPE of no clash, one that
 * has been seen once is blurred by the share CLASH_BLUR, and the worst design still has CLASH_LEAST_WEIGHT.
 */
static const double BOLDNESS = 4, CLASH_HOPE = 0.3, CLASH_BLUR = 0.25, CLASH_LEAST_WEIGHT = 0.05;

#endif
