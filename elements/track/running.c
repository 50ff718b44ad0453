#include "elements/track/running.h"

#include "elements/track/block.h"

#include <assert.h>
#include <glib.h>
#include <math.h>

/* Routes of up to this many pieces, with their origin, are worked out on the stack. */
enum { ORDINARY_ROUTE = 128 };

void running_spans(const Layout *layout, int origin, const Route *route, Train train, Span *spans)
{
    double end = 0, speed = 0;
    int undecided = 0; /* the spans at the start of the way that have no speed yet */
    for (int place = 0; place <= route->count; place++) {
        const Piece *piece = &layout->pieces[place ? route->pieces[place - 1] : origin];
        const Side towards = route_heading(route, place - 1);
        /* A boundary, or a piece with no length, is no stretch of track that could be slow by default. It is
         * run like the piece before it, or at the start of the way like the one after it. */
        const bool has_say = train.top_speed > 0 || !isinf(piece_limit(piece, towards)) ||
                             (piece->kind != PIECE_BOUNDARY && piece->length > 0);
        if (has_say || (speed == 0 && place == route->count))
            speed = piece_speed(piece, towards, train.top_speed) / 3.6;
        if (place)
            end += piece->length + (piece->kind == PIECE_BOUNDARY ? train.length : 0);
        spans[place] = (Span){end, speed, train.acceleration, train.braking};
        if (speed == 0)
            undecided++;
        else
            while (undecided)
                spans[--undecided].limit = speed;
    }
}

/* Most moves in a yard keep one speed throughout, and need no profile. */
static bool keeps_one_speed(const Span *spans, int count, Train train)
{
    for (int place = 1; place <= count; place++)
        if (spans[place].limit != spans->limit)
            return false;
    return !(train.acceleration > 0 || train.braking > 0);
}

static Running run_at_one_speed(const Span *spans, int count, double length, double *cleared)
{
    const double distance = spans[count].end;
    for (int place = 0; place < count; place++)
        cleared[place] =
            length > 0 && spans[place].end + length < distance ? (spans[place].end + length) / distance : 1;
    return (Running){distance, distance / spans->limit};
}

static Running run_through(const Layout *layout, int origin, const Route *route, Train train, double *cleared,
                           Span *spans, Stretch *stretches, RunPhase *phases)
{
    assert(route->count > 0);
    running_spans(layout, origin, route, train, spans);
    if (keeps_one_speed(spans, route->count, train))
        return run_at_one_speed(spans, route->count, train.length, cleared);
    const ProfileWay way = {spans, route->count + 1, train.length,
                            layout->pieces[route->pieces[route->count - 1]].kind != PIECE_BOUNDARY};
    const RunPhase start =
        train.flying ? (RunPhase){.speed = INFINITY} : running_start(&layout->pieces[origin]);
    const RunPhase *last = phases + profile_plan(&way, start, stretches, phases).count - 1;
    for (int place = 0; place < route->count; place++) {
        const double metres = spans[place].end + train.length;
        cleared[place] = 1;
        if (train.length <= 0 || metres >= last->metres)
            continue;
        while (phases[1].metres <= metres)
            phases++;
        cleared[place] = MIN(1, profile_time_at(phases, 2, metres) / last->time);
    }
    return (Running){last->metres, last->time};
}

Running running_over(const Layout *layout, int origin, const Route *route, Train train, double *cleared)
{
    if (!route->count)
        return (Running){0, 0};
    train.length = train.length > 0 ? train.length : 0;
    if (route->count < ORDINARY_ROUTE) {
        Span spans[ORDINARY_ROUTE];
        Stretch stretches[STRETCHES_A_SPAN * ORDINARY_ROUTE];
        RunPhase phases[PHASES_A_SPAN * ORDINARY_ROUTE];
        return run_through(layout, origin, route, train, cleared, spans, stretches, phases);
    }
    const size_t count = (size_t)route->count + 1;
    g_autofree Span *spans = g_new(Span, count);
    g_autofree Stretch *stretches = g_new(Stretch, STRETCHES_A_SPAN * count);
    g_autofree RunPhase *phases = g_new(RunPhase, PHASES_A_SPAN * count);
    return run_through(layout, origin, route, train, cleared, spans, stretches, phases);
}
