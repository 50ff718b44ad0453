/* A journey follows the jobs of a design through its operations without a clock, and so without any waiting.
 * Jobs that look alike travel together as a cohort, whose attributes are ranges. Where the state would
 * decide, a cohort goes every way. An observer hears of each visit to an operation; the checks and the
 * expected loads are such observers. The work is bounded, and the same design always gives the same visits.
 */
#ifndef CONTROL_CHECK_JOURNEY_H
#define CONTROL_CHECK_JOURNEY_H

#include "control/design.h"
#include "data/formula/range.h"
#include "elements/track/running.h"
#include "operations/model/graph.h"

/* A cohort remembers this many of the elements that it holds, and forgets any further ones. */
enum { HOLDING_LIMIT = 6 };

typedef struct {
    int element;
    int amount; /* 0: only some of the cohort's variants would hold it */
} HeldElement;

typedef struct {
    int row;        /* of arrivals.csv: one from which such jobs come */
    double rate;    /* jobs per time_unit */
    double samples; /* how many draws it is worth, when an attribute is random */
    /* Cohorts that agree in all the fields from here on are merged. */
    int operation;
    int piece;      /* where it is; -1 if nowhere, or not known */
    int track_name; /* the name, as the move wrote it, of the track that it occupies; or -1 */
    int uncertain;  /* the state decides how many come this way, so `rate` says nothing */
    int holding_count, unused;
    HeldElement holdings[HOLDING_LIMIT];
    Range attributes[];
} Cohort;

typedef enum {
    OBSTACLE_NONE,
    OBSTACLE_CONDITION, /* the `when` cannot hold */
    OBSTACLE_POOL,      /* `element` has only `limit` members */
    OBSTACLE_OWN_HOLD,  /* the job holds all but `limit` of them itself */
    OBSTACLE_HOURS,     /* `element` is never in service together with the other needs */
    OBSTACLE_STOCK,     /* the bunker never holds more than `limit` */
    OBSTACLE_ROOM,      /* the bunker's capacity is `limit` */
    OBSTACLE_UNBUILT,   /* no target of the move exists */
    OBSTACLE_LENGTH,    /* the longest target has `limit` metres */
    OBSTACLE_ROUTE,     /* none leads from the piece `origin` to a target that fits */
} ObstacleKind;

/* Why a variant can never start for a cohort, in any state. */
typedef struct {
    ObstacleKind kind;
    int element, origin;
    double amount, limit;
    const Formula *formula; /* of the amount, or the condition */
} Obstacle;

/* One way in which a cohort can do an operation: a variant and, with a move, a target. */
typedef struct {
    const Variant *variant;
    double share;       /* of the cohort: the variants share alike, and so do the targets of one */
    int target;         /* a piece, or -1 */
    int track_name;     /* the element that names the target, or -1 */
    int origin;         /* of the route */
    const Route *route; /* the shortest; NULL if there is none to run, or it is not known */
    bool route_known;
} CohortWay;

typedef struct {
    const Cohort *cohort; /* after `set` */
    const Operation *operation;
    const Obstacle *obstacles; /* by variant */
    int variant_count;         /* of those that it may take */
    int way_count;             /* 0: it can never start */
    const CohortWay *ways;
} Visit;

/* A visit, by one way, as formulas read it once the operation has started. */
typedef struct {
    const Visit *visit;
    const CohortWay *way;
    RangeScope scope;      /* gives means */
    Range duration;        /* its mean */
    const Range *amounts;  /* by transfer */
    const double *cleared; /* with a route: see blocking_shares */
} Stay;

/* Each function may be NULL. */
typedef struct {
    void (*reach)(void *context, const Visit *visit);
    /* `job` includes what it has just taken and holds. */
    void (*stay)(void *context, const Stay *stay, const Cohort *job);
    /* Cohorts were still going round at that operation when the effort ran out. */
    void (*abandon)(void *context, int operation);
    void *context;
} JourneyObserver;

typedef struct Journeys Journeys;

/* `effort` is the draws that a row with random attributes gets, and bounds the work in proportion. */
Journeys *journeys_new(const Design *design, int effort, JourneyObserver observer);
void journeys_free(Journeys *journeys);

/* Adds the jobs of a row of arrivals.csv. `rate` is NaN if it is not known. */
void journeys_add(Journeys *journeys, int row, double rate);

/* Follows all the jobs that were added, until they leave the model. */
void journeys_follow(Journeys *journeys);

/* Whether the variant moves the job's own train, and not a light engine. */
static inline bool variant_moves_train(const Variant *variant)
{
    return variant->move && !variant->move->light;
}

/* Whether the train leaves its track. It stays if it is at the target of its move already. */
static inline bool way_leaves_track(const CohortWay *way)
{
    return variant_moves_train(way->variant) && !(way->route_known && !way->route);
}

/* Whether two names share a member, so that a `release` of one may free what is held of the other. */
bool elements_overlap(const Elements *elements, int a, int b);

/* Whether each variant that the visit may take needs the element. */
bool visit_always_needs(const Visit *visit, int element);

/* Bounds on every element and queue in any run, as formulas index the state. */
const Range *state_bounds(Arena *arena, const Design *design);

/* The element that a cell names for a job with these attributes; -1 if none, or if that is not known. */
int reference_known(const ModelSpec *spec, const Reference *reference, const Range *attributes);

#endif
