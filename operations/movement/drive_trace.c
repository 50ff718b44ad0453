/* Tells an observer of the run, the blocks and the passages of a drive. */
#include "operations/movement/drive_state.h"

#include "operations/engine/emit.h"

static double time_at(const World *world, const Drive *drive, double metres)
{
    return drive_clock_time(world, drive, profile_time_at(drive->phases.items, drive->phases.count, metres));
}

static double start_of(const Drive *drive, int index)
{
    return drive->way.spans[index ? index - 1 : 0].end;
}

/* Gives the time at which the head moved on from a position, or NaN if it has not yet done so. */
static double past_time_at(const World *world, const Drive *drive, double metres)
{
    const bool past =
        metres < drive->way.spans[drive->locked - 1].end &&
        profile_time_at(drive->phases.items, drive->phases.count, metres) <= drive_now(world, drive);
    return past ? time_at(world, drive, metres) : NAN;
}

void drive_trace_past(const World *world, Drive *drive)
{
    for (int i = drive->rear; i < drive->locked; i++) {
        PieceLock *lock = &drive->way.locks[i];
        if (isnan(lock->entered) && lock->locked >= 0 &&
            isnan(lock->entered = past_time_at(world, drive, start_of(drive, i))))
            break;
        if (isnan(lock->cleared))
            lock->cleared =
                past_time_at(world, drive, drive->way.spans[i].end + drive->legs.items->train.length);
    }
}

void drive_trace_run(World *world, const Drive *drive, double from, bool continues)
{
    const RunPhase *phases = drive->phases.items;
    Tracer *tracer = &world->tracer;
    tracer->phases.count = 0;
    if (from < phases->time || drive->job->paused) {
        /* The train stands before it sets out, and in a pause. */
        const double now = drive_now(world, drive);
        const double metres =
            now < phases->time ? phases->metres : profile_state_at(phases, drive->phases.count, now).metres;
        STACK_PUSH(world->guard, tracer->phases) = (RunPhase){now, metres, 0, 0};
    } else {
        STACK_PUSH(world->guard, tracer->phases) = profile_state_at(phases, drive->phases.count, from);
    }
    for (int i = 0; !drive->job->paused && i < drive->phases.count; i++)
        if (phases[i].time > from)
            STACK_PUSH(world->guard, tracer->phases) = phases[i];
    for (int i = 0; i < tracer->phases.count; i++)
        tracer->phases.items[i].time = drive_clock_time(world, drive, tracer->phases.items[i].time);
    EMIT(world, drive->job, TRACE_RUN, .phase_count = tracer->phases.count, .phases = tracer->phases.items,
         .continues = continues);
}

void drive_trace_block(World *world, const Drive *drive, int first, double clears)
{
    const Side towards = drive->way.steps[first - 1].towards;
    const int origin = drive->way.pieces[first - 1];
    EMIT(world, drive->job, TRACE_BLOCK, .route_count = drive->locked - first,
         .route = drive->way.pieces + first, .origin = origin,
         .signal = world->spec->layout.pieces[origin].signal[towards] ? (int)towards : -1,
         .metres = start_of(drive, first), .asked = clock_time(&world->clock, drive->way.locks[first].asked),
         .clears = drive_clock_time(world, drive, clears));
}

void drive_trace_passage(World *world, const Drive *drive, int index, Tick freed)
{
    const PieceLock *lock = &drive->way.locks[index];
    const Clock *clock = &world->clock;
    const Piece *piece = &world->spec->layout.pieces[drive->way.pieces[index]];
    const double to = drive->way.spans[index].end;
    const bool origin = lock->locked < 0;
    if (piece->kind == PIECE_BOUNDARY)
        return;
    Passage passage = {.piece = drive->way.pieces[index],
                       .towards = drive->way.steps[index].towards,
                       .from = to - piece->length,
                       .to = to,
                       .asked = origin ? NAN : clock_time(clock, lock->asked),
                       .locked = origin ? NAN : clock_time(clock, lock->locked),
                       .entered = lock->entered,
                       .cleared = lock->cleared,
                       .freed = freed < 0 ? NAN : clock_time(clock, freed)};
    if (!origin && isnan(passage.entered))
        passage.entered = time_at(world, drive, passage.from);
    if (freed >= 0 && isnan(passage.cleared))
        passage.cleared = time_at(world, drive, to + drive->legs.items->train.length);
    EMIT(world, drive->job, TRACE_PASSAGE, .element = piece->element, .passage = &passage);
}

void drive_trace_blame(World *world, const Drive *drive, TraceKind kind, Tick delay)
{
    Tracer *tracer = &world->tracer;
    tracer->items.count = 0;
    for (int i = 0; i < drive->blockers.count; i++)
        STACK_PUSH(world->guard, tracer->items) = drive->blockers.items[i].element;
    EMIT(world, drive->job, kind, .count = tracer->items.count, .items = tracer->items.items,
         .value = clock_time(&world->clock, delay), .continues = drive->request != REQUEST_NONE);
}
