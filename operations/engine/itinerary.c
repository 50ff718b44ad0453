#include "operations/engine/itinerary.h"

#include "operations/engine/hold.h"
#include "operations/model/call_trains.h"
#include "operations/model/call_values.h"
#include "operations/movement/move_query.h"

typedef struct {
    World *world;
    Job *job;
} CallVisitor;

static void set_attribute(void *context, int attribute, const Formula *value, int call)
{
    const CallVisitor *visitor = context;
    Job *job = visitor->job;
    job->attributes[attribute] =
        value->shape <= SHAPE_CONSTANT
            ? value->value
            : world_value(visitor->world, job, call ? stream_key(job->key, (uint64_t)call) : job->key, value);
}

static NOT_INLINED __attribute__((flatten)) void give_values(World *world, Job *job, CallProgress *progress)
{
    progress->planned = clock_time(&world->clock, job->planned % world->clock.day);
    progress->row = job->row < 0 ? NULL : &world->spec->arrivals[job->row];
    call_values_give(world->spec, progress, set_attribute, &(CallVisitor){world, job});
}

/* A program may inject a job with any attributes, so these are not trusted. */
HOT CallProgress progress_of(const World *world, const Job *job)
{
    const Itineraries *all = &world->spec->itineraries;
    const double number = all->count ? job->attributes[all->itinerary] : 0;
    if (!(number >= 1 && number <= all->count))
        return (CallProgress){0};
    const Itinerary *itinerary = &all->items[(int)number - 1];
    const double reached = job->attributes[all->reached];
    return (CallProgress){.itinerary = itinerary,
                          .reached = reached >= itinerary->count ? itinerary->count
                                     : reached > 0               ? (int)reached
                                                                 : 0,
                          .shift = job->attributes[all->shift]};
}

/* If no platform is free, the train waits for the first that it fits. */
static int first_free(const World *world, const Job *job, Indices origins)
{
    int fitting = -1;
    EACH_INDEX (origin, origins) {
        const Piece *piece = &world->spec->layout.pieces[*origin];
        if (!piece_fits(piece, job->attributes[world->spec->length]))
            continue;
        if (piece->kind == PIECE_BOUNDARY || world->state.values[free_slot(piece->element)] >= 1)
            return *origin;
        fitting = fitting < 0 ? *origin : fitting;
    }
    return fitting < 0 ? job->position : fitting;
}

NOT_INLINED void itinerary_begin(World *world, Job *job, const Arrival *row)
{
    const Tick midnight = job->planned / world->clock.day * world->clock.day;
    CallProgress progress = {
        .itinerary = &world->spec->itineraries.items[row->itinerary],
        .reached = !row->approaches,
        .shift = clock_time(&world->clock, call_trains_shift(world->spec, row, job->planned) - midnight)};
    give_values(world, job, &progress);
    job->position = first_free(world, job, row->origins);
}

void itinerary_advance(World *world, Job *job)
{
    CallProgress progress = progress_of(world, job);
    if (!progress.itinerary || progress.reached == progress.itinerary->count)
        return;
    progress.reached++;
    give_values(world, job, &progress);
}

const Call *itinerary_call(const World *world, const Job *job)
{
    const CallProgress progress = progress_of(world, job);
    return progress.reached ? &progress.itinerary->calls[progress.reached - 1] : NULL;
}

int itinerary_onward(const World *world, const Job *job, int operation)
{
    const CallProgress progress = progress_of(world, job);
    const bool is_over = progress.itinerary && progress.reached == progress.itinerary->count;
    return is_over && operation != OPERATION_NONE && operation_needs_call(&world->operations[operation])
               ? OPERATION_NONE
               : operation;
}
