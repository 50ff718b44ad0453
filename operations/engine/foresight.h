/* Foresees the way of a job through its operations. It takes the first variant that the job's attributes
 * and its length allow. A draw depends on the job alone, so what chance will decide is known as well.
 * Timeouts and what the state will decide are not.
 *
 * On the way the job's attributes turn to its later calls, and to what `set` and `split` make of them, so
 * that formulas and targets can be read as they will be. One that is not known keeps its value, and only its
 * range is followed. foresight_end puts them all back. Only one job can be foreseen at a time. */
#ifndef OPERATIONS_ENGINE_FORESIGHT_H
#define OPERATIONS_ENGINE_FORESIGHT_H

#include "operations/engine/world.h"

typedef struct {
    World *world;
    Job *job;
    const bool *steers; /* by attribute: it decides a way. Only those and the length are followed. */
    bool is_joiner; /* The job stands in for one that will join its train, and whose draws are not known. */
    bool has_drawn; /* A draw has decided something. The caller may clear this. */
    uint64_t own_key, own_draw;
} Foresight;

/* `length` is that of the train: the job, or the one that it is about to join. */
Foresight foresight_begin(World *world, Job *job, const bool *steers, double length);
void foresight_end(const Foresight *sight);

/* The most that the length of the train can be by now. It may be infinite. */
static inline double foresight_length(const Foresight *sight)
{
    return sight->world->judging.ranges[sight->world->spec->length].high;
}

/* The longest train that any of these pieces takes. */
double foresight_room(const Foresight *sight, Indices targets);

/* The job reaches an operation. */
void foresight_reach(Foresight *sight, int operation);

/* The job starts it. This gives the variant, completed for the job; or NULL if none can apply. */
const Variant *foresight_start(const Foresight *sight, int operation);

/* Where the job goes when it has ended that variant. */
int foresight_onward(Foresight *sight, const Variant *variant);

/* From here on the job stands in for one of those that it spawns in the visit with that draw. */
void foresight_spawn(const Foresight *sight, uint64_t draw, Indices operations, int index);

/* The likeliest item of `next`. Leaving the model counts only if there is no chance of going on. */
int foresight_next(World *world, Job *job, const Variant *variant);

/* The first operation from that one on which may bear on the way, or OPERATION_NONE. */
int foresight_skip_detour(const ModelSpec *spec, int operation);

/* Also marks in `steers` the attributes from which those that are marked, or the length, are worked out. */
void foresight_mark_sources(const ModelSpec *spec, bool *steers);

/* Whether a draw may decide the way of any job. If `steers` is NULL, any attribute may decide one. */
bool foresight_may_draw(const ModelSpec *spec, const bool *steers);

#endif
