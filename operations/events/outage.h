/* Elements go out of service and come back: by outages.csv, by their `hours`, or because a program says so.
 * Outages may overlap, so each member counts those that hold it, and is in service when the count is 0. Every
 * beginning must therefore be matched by exactly one end. */
#ifndef OPERATIONS_EVENTS_OUTAGE_H
#define OPERATIONS_EVENTS_OUTAGE_H

#include "operations/engine/world.h"

/* The outages of one row, for all that it names or, with `each`, for one member. */
typedef struct OutageSource {
    const Outage *outage;
    const Closure *closure; /* with `each`; otherwise NULL */
    int element, member;    /* with `each` */
    uint64_t key, count;
    Tick last;
    int steps; /* in the tick `last` */
    /* For failures by running hours: */
    bool running, expected; /* expected: an EVENT_WEAR is on the agenda */
    Tick since, left;
    struct OutageSource *next_worn; /* of the same member */
} OutageSource;

/* An element with hours. */
typedef struct {
    int element;
    bool closed;
    double mark;     /* its occupied time when it closed */
    double overtime; /* its occupied time while closed */
} WorkingHours;

typedef struct {
    Pool sources, injected;
    OutageSource **worn; /* by member */
    uint64_t *running;   /* a bit for each member that was at work when its wear was last reviewed */
    int shift_count;
    WorkingHours *shifts;
} Outages;

void outages_init(Outages *outages, World *world);
void outages_reset(Outages *outages, World *world);

/* These two come before and after world_rewind. The first ends the closures outside the working hours. */
void outages_open_shifts(const Outages *outages, World *world);
void outages_rewind(Outages *outages, World *world);

/* For EVENT_OUTAGE_BEGIN, EVENT_OUTAGE_END, EVENT_WEAR and EVENT_SHIFT. */
void outage_begin(World *world, OutageSource *source);
void outage_end(World *world, OutageSource *source);
void outage_wear_out(World *world, OutageSource *source);
void shift_change(World *world, WorkingHours *shift);

/* An element that fails by running hours has changed. */
void outages_review_wear(Outages *outages, World *world, int element);

/* Brings every shift's overtime up to now. */
void outages_book_overtime(Outages *outages, World *world);

void outages_inject(Outages *outages, World *world, Tick time, Closure closure, double duration);

#endif
