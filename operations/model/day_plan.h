/* The day's plan, as plan.csv gives it. Each row binds one train at one operation: to a variant, to some
 * tracks, to a route, or to wait. A train is a label, or a flow for the jobs that have no label. So a row
 * binds every such job, on every visit, unless it names a call. A model with no rows has no plan, and its
 * runs do nothing for it. */
#ifndef OPERATIONS_MODEL_DAY_PLAN_H
#define OPERATIONS_MODEL_DAY_PLAN_H

#include "operations/model/spec.h"

/* A train before its first call is at CALL_APPROACH, and each call that it reaches adds one. */
enum { CALL_ANY, CALL_APPROACH };

/* A train at an operation. */
typedef struct {
    int train, operation, call;
} PlanPoint;

/* Pieces of the layout, and how the table shows them. */
typedef struct {
    Indices pieces;
    const char *text; /* NULL if there are none */
} PlanPieces;

typedef struct {
    PlanPoint at;
    int variant;       /* from 0, or -1 */
    PlanPieces tracks; /* in order of preference */
    PlanPieces via;
    PlanPoint other; /* what the train to which it gives way must have started; all 0 if there is none */
    Formula given_hold;
    Tick hold; /* in a design; TICK_NEVER if it gives way for as long as that takes */
    /* These are the next rows with the same train, and with the same other train; or -1. */
    int next_of_train, next_of_other;
} PlanRow;

typedef struct DayPlan {
    int count;
    PlanRow *rows;
    int *first_of_train, *first_of_other; /* a row for each train, or -1 */
    const Indices *arrivals;              /* by train: its rows of arrivals.csv */
    bool *binds;                          /* by operation: a row may name it */
} DayPlan;

/* Trains are numbered as the texts are, and then as the flows. No train has the number 0. */
static inline int day_plan_train_count(const ModelSpec *spec)
{
    return spec->text_count + spec->flow_count;
}

/* A label that the model lacks gives 0. */
static inline int day_plan_train(const ModelSpec *spec, int label, int flow)
{
    return !label ? spec->text_count + flow : label < spec->text_count ? label : 0;
}

static inline const char *day_plan_train_name(const ModelSpec *spec, int train)
{
    return train < spec->text_count ? spec->texts[train] : spec->flows[train - spec->text_count];
}

/* Whether a job at `point` is one that `wanted` means. */
static inline bool plan_point_covers(PlanPoint wanted, PlanPoint point)
{
    return wanted.train == point.train && wanted.operation == point.operation &&
           (wanted.call == CALL_ANY || wanted.call == point.call);
}

/* Such a variant starts whenever its `when` holds. */
static inline bool variant_needs_nothing(const Variant *variant)
{
    return !variant->need_count && !variant->named_count && !variant->transfer_count && !variant->move &&
           !variant->rendezvous;
}

/* Only such a variant has tracks and a route to plan. */
static inline bool variant_moves_train(const Variant *variant)
{
    return variant->move && !variant->move->light && !variant->move->to.here;
}

/* The train's calls, or NULL. */
const Itinerary *day_plan_itinerary(const DayPlan *plan, const ModelSpec *spec, int train);

/* The call of a job with these attributes. It means nothing if its train has no calls. */
static inline int day_plan_call(const ModelSpec *spec, const double *attributes)
{
    const Itineraries *all = &spec->itineraries;
    const double reached = all->count ? attributes[all->reached] : 0;
    return CALL_APPROACH + (reached > 0 && reached <= all->call_count ? (int)reached : 0);
}

/* The place, with a number if the train calls there again; NULL for CALL_ANY. The result is for g_free. */
char *day_plan_call_name(const DayPlan *plan, const ModelSpec *spec, PlanPoint point);

/* A plan with no rows. The arrivals must have been resolved. */
DayPlan *day_plan_new(Arena *arena, const ModelSpec *spec);

/* Links the rows, with those that name a call first. Call it after they have changed. */
void day_plan_index(DayPlan *plan, const ModelSpec *spec);

/* These set `spec->plan`. */
void day_plan_read(ModelSpec *spec, Loader *loader);
void day_plan_bind(ModelSpec *spec, Binder *binder);

#endif
