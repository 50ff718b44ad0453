#include "elements/track/blocking.h"

#include <glib.h>

/* When the train would have to begin to brake in order to stop at `metres`. That is where its squared speed
 * first reaches twice the rate times the distance that is left. `*first` is a phase that begins no later. */
static double braking_time(const RunPhase **first, const RunPhase *last, double metres, double braking)
{
    for (; *first < last; ++*first) {
        const RunPhase *it = *first;
        const double spare = 2 * braking * (metres - it->metres) - it->speed * it->speed;
        double at = braking > 0 ? INFINITY : metres;
        if (braking > 0 && (spare <= 0 || it->rate + braking > 0))
            at = it->metres + (spare <= 0 ? 0 : spare / (2 * (it->rate + braking)));
        if (at < it[1].metres)
            return profile_time_at(it, 2, at);
    }
    return last->time;
}

void blocking_shares(const Layout *layout, int origin, const Route *route, Train train, BlockRules rules,
                     double *shares)
{
    const size_t places = (size_t)route->count + 1;
    g_autofree Span *spans = g_new(Span, places);
    g_autofree Stretch *stretches = g_new(Stretch, STRETCHES_A_SPAN * places);
    g_autofree RunPhase *phases = g_new(RunPhase, PHASES_A_SPAN * places);
    running_spans(layout, origin, route, train, spans);
    const ProfileWay way = {spans, route->count + 1, train.length,
                            layout->pieces[route->pieces[route->count - 1]].kind != PIECE_BOUNDARY};
    const int count = profile_plan(&way, running_start(&layout->pieces[origin]), stretches, phases).count;
    const RunPhase *phase = phases, *last = &phases[count - 1];
    double asked = 0;
    for (int place = 0; place < route->count; place++) {
        const Piece *piece = &layout->pieces[place ? route->pieces[place - 1] : origin];
        const bool signal = piece->signal[route_heading(route, place - 1)];
        const double overlap = !signal ? 0 : isnan(piece->overlap) ? rules.overlap : piece->overlap;
        const double cleared = profile_time_at(phases, count, spans[place].end + train.length + overlap);
        shares[place] = (cleared + rules.release - asked) / last->time;
        if (signal && place)
            asked = fmax(0, braking_time(&phase, last, spans[place].end, train.braking) - rules.setup);
    }
    shares[route->count] = 1 - asked / last->time;
}
