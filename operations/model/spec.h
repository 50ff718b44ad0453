/* Everything that the tables say about the elements and about the operations on them. It is made in three
 * steps. spec_declare declares every name, so that any table may use a name from any other. spec_resolve then
 * reads the cells. A model holds the result. For each design, spec_bind turns a copy of it into one whose
 * formulas are bound to the parameters. Binding also runs on a model with errors, in which an index may be
 * -1. */
#ifndef OPERATIONS_MODEL_SPEC_H
#define OPERATIONS_MODEL_SPEC_H

#include "operations/model/call.h"

/* The most elements, operations, rows of arrivals.csv and texts, each. */
enum { MODEL_SIZE_LIMIT = 2000000 };

enum { TOLERANCE_LIMIT = 8 };

/* The setting `punctuality`: how late a job may be and still count as punctual. */
typedef struct {
    int count;
    Formula given[TOLERANCE_LIMIT];
    const char *names[TOLERANCE_LIMIT + 1]; /* as written, and then NULL */
    Tick ticks[TOLERANCE_LIMIT];            /* in a design */
} Tolerances;

/* A row of arrivals.csv. */
typedef struct {
    int flow, operation;
    int origin;      /* a piece, or -1 */
    Indices origins; /* If the row has no `from`, these are the platforms of its first call. */
    int itinerary;   /* or -1 */
    bool approaches; /* The train appears before its first call. */
    int label;       /* the number of a text, or 0 */
    uint64_t hash;   /* of its flow, its label and its number among the rows alike */
    int attribute_count;
    bool keeps_hours;       /* in a design: `every` counts only time inside `hours` */
    bool resampled;         /* in a design: it comes on the days that resampling.h draws */
    Assignment *attributes; /* each after those that it reads */
    double count;           /* in a design; INFINITY for no limit */
    Tick repeat;            /* in a design; 0 for none */
    FORMULA_FIELDS(ARRIVALS_COLUMNS);
    Hours hours;
    unsigned days; /* It has rounds only on these weekdays. See Hours.days and arrival_first_planned. */
    struct {
        Formula count, repeat;
    } given;
    Place place;
} Arrival;

typedef struct {
    int element;
    bool pause;
} Closure;

/* A row of outages.csv. */
typedef struct {
    int closure_count;
    Closure *closures;
    bool each;
    FORMULA_FIELDS(OUTAGE_COLUMNS);
    uint64_t hash;
    Place place;
} Outage;

/* A row of information.csv. */
typedef struct {
    int element;
    int level;
    bool reports_change;
    FORMULA_FIELDS(INFORMATION_COLUMNS);
    uint64_t hash;
} Image;

/* Change ids that stand for no element or queue. */
typedef enum {
    CHANGE_LOADS,  /* what a job with branches carries has changed */
    CHANGE_TRAINS, /* a train has gone on its way */
    CHANGE_HOPS,   /* with avoid_head_on: a hop lies ahead of no train any more */
    CHANGE_RULE,   /* with avoid_head_on: the search takes over from the reservations, or hands back */
    CHANGE_TRACKS, /* plus a piece: the trains that stand on it have changed */
} ChangeId;

typedef struct {
    Clock clock; /* A model knows only unit_seconds. A design fills in the rest. */
    Elements elements;
    Layout layout;
    Operations operations;
    int arrival_count, outage_count, image_count;
    Arrival *arrivals;
    Itineraries itineraries;
    int dispatching; /* With a layout, this is the reason that a train blames when it is held back. */
    Outage *outages;
    Image *images;                       /* by rising level */
    const struct Resampling *resampling; /* in a design with that setting */
    const struct TimeScale *time_scale;
    const struct DayPlan *plan;    /* NULL if plan.csv has no rows */
    int plan_reason;               /* the element to blame for a planned hold */
    const struct Feeders *feeders; /* in a design that has an `after` */

    int flow_count;
    const char **flows;
    /* A design may have its knock-on delay booked by party instead of by flow. `parties` then has the party
     * of each row of arrivals, from 1. The jobs that come from no row are party 0. */
    int party_count;
    const uint8_t *parties;
    int attribute_count;
    const Symbol **attributes; /* the units, then `length`, then the rest */
    int length;                /* the index of that attribute */
    const bool *attribute_read;
    const bool *attribute_dated; /* Its column holds dates, so its values count from the midnight of day 0. */
    int text_count;
    const char **texts; /* by number, from 1; texts[0] is "" */

    /* Change ids number the elements, then the operations' queues, then those of ChangeId. */
    int first_queue_change_id, first_other_change_id, change_id_count;
    /* After those of the tracks, each element up to the last bunker has one that tells of its outages. */
    int first_service_change_id;
    /* The last change ids tell of something that has a key, such as a job that another may join. Many keys
     * share each. */
    int keyed_change_ids;

    /* A design has these. */
    const MoveSettings *move_settings; /* The top model's come first, then those of each component. */
    bool avoid_head_on;                /* The moves of some part avoid head-on deadlocks. */
    Tolerances tolerances;
    Hours measured_hours;
    Cell measured_hours_cell;
    Tick keep_order, give_way; /* the settings of movement/precedence.h; 0 without a layout */
} ModelSpec;

static inline int spec_keyed_change_id(const ModelSpec *spec, uint64_t key)
{
    return spec->change_id_count - 1 - (int)(key % (uint64_t)spec->keyed_change_ids);
}

/* The tables, kept between the two passes. */
typedef struct {
    Table elements, layout, operations, arrivals, information;
} SpecTables;

SpecTables spec_declare(ModelSpec *spec, Loader *loader);

/* Call once all other tables' formulas are parsed, since a column of arrivals.csv that none reads is left
 * alone. */
void spec_resolve(ModelSpec *spec, Loader *loader, const SpecTables *tables);

/* Turns a copy of a model's spec into a design's. The clock and the settings must have been filled in. */
void spec_bind(ModelSpec *spec, Binder *binder, int route_variants, double resample);

static inline int spec_queue_change_id(const ModelSpec *spec, int operation)
{
    return spec->first_queue_change_id + operation;
}

/* The longest that precedence holds a train; 0 if there is no precedence. */
static inline Tick spec_precedence_limit(const ModelSpec *spec)
{
    return spec->keep_order > spec->give_way ? spec->keep_order : spec->give_way;
}

static inline int spec_change_id(const ModelSpec *spec, ChangeId change_id)
{
    return spec->first_other_change_id + (int)change_id;
}

#endif
