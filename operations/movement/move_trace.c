/* Tells an observer of a move that locks its whole route at once, in the same terms as of a drive. */
#include "elements/track/block.h"
#include "operations/engine/emit.h"
#include "operations/movement/move.h"

#include <glib.h>

/* Plans the run again, and fits it to the duration of the operation. Gives the number of phases. */
static int plan_run(World *world, const Job *job, const Choice *choice, RunPhase *phases)
{
    const Layout *layout = &world->spec->layout;
    const Railway *railway = &world->railway;
    const int spans = choice->route->count + 1;
    g_autofree Stretch *stretches = g_new(Stretch, STRETCHES_A_SPAN * (size_t)spans);
    running_spans(layout, choice->origin, choice->route, railway->timing->train, railway->spans);
    const ProfileWay way = {railway->spans, spans, railway->timing->train.length,
                            layout->pieces[job->position].kind != PIECE_BOUNDARY};
    const int count =
        profile_plan(&way, running_start(&layout->pieces[choice->origin]), stretches, phases).count;
    if (!formula_given(&job->variant->duration))
        return count;
    const double seconds = clock_time(&world->clock, job->ends - world->now) * world->clock.unit_seconds;
    const double pace = seconds > 0 && count > 1 ? phases[count - 1].time / seconds : 0;
    for (RunPhase *it = phases; it < phases + count; it++)
        *it = (RunPhase){pace > 0 ? it->time / pace : seconds, it->metres, it->speed * pace,
                         it->rate * pace * pace};
    return count;
}

static void trace_passages(World *world, const Job *job, const Choice *choice, const RunPhase *phases,
                           int count)
{
    const Layout *layout = &world->spec->layout;
    const Route *route = choice->route;
    const Span *spans = world->railway.spans;
    const double now = clock_time(&world->clock, world->now), unit = world->clock.unit_seconds;
    const double ends = clock_time(&world->clock, job->ends), length = world->railway.timing->train.length;
    for (int place = 0; place <= route->count; place++) {
        const int index = place ? route->pieces[place - 1] : choice->origin;
        const Piece *piece = &layout->pieces[index];
        const double from = spans[place].end - piece->length;
        const double cleared = now + profile_time_at(phases, count, spans[place].end + length) / unit;
        const Passage passage = {.piece = index,
                                 .towards = (int)route_heading(route, place - 1),
                                 .from = from,
                                 .to = spans[place].end,
                                 .asked = place ? clock_time(&world->clock, job->rank.ready) : NAN,
                                 .locked = place ? now : NAN,
                                 .entered = place ? now + profile_time_at(phases, count, from) / unit : NAN,
                                 .cleared = place < route->count ? cleared : NAN,
                                 .freed = place == route->count ? NAN
                                          : length > 0          ? cleared
                                                                : ends};
        if (piece->kind != PIECE_BOUNDARY)
            EMIT(world, job, TRACE_PASSAGE, .element = piece->element, .passage = &passage);
    }
}

NOT_INLINED void move_trace(World *world, const Job *job, const Choice *choice)
{
    if (!OBSERVED(world, TRACE_RUN) && !OBSERVED(world, TRACE_BLOCK) && !OBSERVED(world, TRACE_PASSAGE))
        return;
    const Route *route = choice->route;
    const double now = clock_time(&world->clock, world->now);
    g_autofree RunPhase *phases = g_new(RunPhase, PHASES_A_SPAN * (size_t)(route->count + 1));
    const int count = plan_run(world, job, choice, phases);
    g_autofree RunPhase *timed = g_memdup2(phases, (size_t)count * sizeof *phases);
    for (int i = 0; i < count; i++)
        timed[i].time = now + phases[i].time / world->clock.unit_seconds;
    EMIT(world, job, TRACE_RUN, .phase_count = count, .phases = timed);
    EMIT(world, job, TRACE_BLOCK, .route_count = route->count, .route = route->pieces,
         .origin = choice->origin, .signal = -1, .asked = clock_time(&world->clock, job->rank.ready),
         .clears = now);
    trace_passages(world, job, choice, phases, count);
}
