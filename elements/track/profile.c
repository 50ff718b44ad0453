#include "elements/track/profile.h"

#include <assert.h>
#include <math.h>

/* fmin is a call, for the sake of NaN. */
static double lesser(double a, double b)
{
    return a < b ? a : b;
}

static const Span *slowest_of(const Span *tail, const Span *head)
{
    const Span *slowest = tail;
    while (++tail <= head)
        slowest = tail->limit <= slowest->limit ? tail : slowest;
    return slowest;
}

static bool is_alike(const Stretch *stretch, const Span *head, double limit)
{
    return stretch->limit == limit && stretch->acceleration == head->acceleration &&
           stretch->braking == head->braking;
}

static Stretch stretch_of(const Span *head, double limit)
{
    return (Stretch){.limit = limit,
                     .acceleration = head->acceleration,
                     .braking = head->braking,
                     .up = head->acceleration > 0 ? 1 / head->acceleration : 0,
                     .down = head->braking > 0 ? 1 / head->braking : 0};
}

void profile_cut(const ProfileWay *way, StretchCut *cut, Stretch *stretches)
{
    assert(cut->head < way->count && way->length >= 0);
    const Span *spans = way->spans, *last = spans + way->count - 1;
    const Span *tail = spans + cut->tail, *head = spans + cut->head, *slowest = spans + cut->slowest;
    if (!cut->count)
        stretches[cut->count++] = stretch_of(head, head->limit * head->limit);
    Stretch *stretch = &stretches[cut->count - 1];
    for (;;) {
        const double tail_leaves = tail < head ? tail->end + way->length : INFINITY;
        stretch->end = lesser(head->end, tail_leaves);
        if (tail_leaves <= head->end)
            slowest = ++tail > slowest ? slowest_of(tail, head) : slowest;
        else if (head == last)
            break;
        else if ((++head)->limit <= slowest->limit)
            slowest = head;
        if (!is_alike(stretch, head, slowest->limit * slowest->limit))
            *++stretch = stretch_of(head, slowest->limit * slowest->limit);
    }
    *cut = (StretchCut){(int)(tail - spans), (int)(head - spans), (int)(slowest - spans),
                        (int)(stretch - stretches) + 1};
}

/* The squared speed after `metres` at `rate`. */
static double gain(double squared, double rate, double metres)
{
    return rate > 0 ? squared + 2 * rate * metres : INFINITY;
}

static void plan_braking(Stretch *stretches, int count, bool stops)
{
    double allowed = stops ? 0 : INFINITY;
    while (count--) {
        Stretch *it = &stretches[count];
        it->stopping = stops = stops && allowed <= it->limit;
        it->exit = lesser(allowed, it->limit);
        allowed = count ? gain(it->exit, it->braking, it->end - it[-1].end) : 0;
        stops &= allowed <= it->limit;
        allowed = lesser(allowed, it->limit);
    }
}

typedef struct {
    RunPhase *phases;
    Profile profile;
    bool brakes; /* the braking point is known */
    double time, metres, squared;
} Planner;

static void add_phase(Planner *planner, double speed, double rate, double metres, double seconds)
{
    if (metres <= 0)
        return;
    planner->phases[planner->profile.count++] = (RunPhase){planner->time, planner->metres, speed, rate};
    planner->time += seconds;
    planner->metres += metres;
}

static void note_braking_point(Planner *planner, double speed)
{
    if (!planner->brakes)
        planner->profile.braking_point = (RunPhase){planner->time, planner->metres, speed, 0};
    planner->brakes = true;
}

/* Speeds up, holds the limit, and brakes. */
static void cross_stretch(Planner *planner, const Stretch *stretch)
{
    const double acceleration = stretch->acceleration, braking = stretch->braking;
    const double metres = stretch->end - planner->metres, most = gain(stretch->exit, braking, metres);
    double entry = lesser(planner->squared, stretch->limit);
    if (stretch->stopping && (entry >= most || (metres <= 0 && entry >= stretch->exit)))
        note_braking_point(planner, sqrt(entry));
    entry = lesser(entry, most);
    const double exit = planner->squared = lesser(stretch->exit, gain(entry, acceleration, metres));
    if (metres <= 0)
        return;
    const double up = stretch->up, down = stretch->down;
    const double peak = up + down > 0
                            ? lesser(stretch->limit, (2 * metres + up * entry + down * exit) / (up + down))
                            : stretch->limit;
    const double top = sqrt(peak), slowing = peak > exit ? down * (peak - exit) / 2 : 0;
    if (up > 0 && peak > entry)
        add_phase(planner, sqrt(entry), acceleration, up * (peak - entry) / 2, up * (top - sqrt(entry)));
    const double steady = stretch->end - slowing - planner->metres;
    add_phase(planner, top, 0, steady, steady / top);
    planner->metres = stretch->end - slowing;
    if (stretch->stopping && exit == stretch->exit)
        note_braking_point(planner, top);
    if (slowing > 0)
        add_phase(planner, top, -braking, slowing, down * (top - sqrt(exit)));
    planner->metres = stretch->end;
}

Profile profile_run(Stretch *stretches, int count, bool stops, RunPhase start, RunPhase *phases)
{
    assert(count > 0 && start.speed >= 0);
    plan_braking(stretches, count, stops);
    Planner planner = {phases, {0}, false, start.time, start.metres, start.speed * start.speed};
    for (int i = 0; i < count; i++)
        cross_stretch(&planner, &stretches[i]);
    const double speed = planner.squared > 0 ? sqrt(planner.squared) : 0;
    note_braking_point(&planner, speed);
    phases[planner.profile.count++] = (RunPhase){planner.time, planner.metres, speed, 0};
    assert(planner.profile.count <= PHASES_A_STRETCH * count + 1);
    return planner.profile;
}

Profile profile_plan(const ProfileWay *way, RunPhase start, Stretch *scratch, RunPhase *phases)
{
    StretchCut cut = {0};
    profile_cut(way, &cut, scratch);
    assert(start.metres <= scratch->end && cut.count <= STRETCHES_A_SPAN * way->count);
    return profile_run(scratch, cut.count, way->stops, start, phases);
}

/* Both searches begin at the end, since a running train is near the end of its plan. */
double profile_time_at(const RunPhase *phases, int count, double metres)
{
    const RunPhase *last = phases + count - 1, *phase = last;
    while (phase > phases && phase->metres > metres)
        phase--;
    const double way = metres - phase->metres;
    if (phase == last || way <= 0)
        return phase->time;
    if (phase->rate == 0)
        return phase->time + way / phase->speed;
    const double squared = phase->speed * phase->speed + 2 * phase->rate * way;
    return phase->time + 2 * way / (phase->speed + (squared > 0 ? sqrt(squared) : 0));
}

RunPhase profile_state_at(const RunPhase *phases, int count, double time)
{
    const RunPhase *last = phases + count - 1, *phase = last;
    while (phase > phases && phase->time > time)
        phase--;
    if (phase == last)
        return (RunPhase){time, phase->metres, phase->speed, 0};
    const double seconds = time - phase->time, reached = phase->speed + phase->rate * seconds;
    const double speed = reached > 0 ? reached : 0;
    const double metres = phase->metres + (phase->speed + speed) / 2 * seconds;
    return (RunPhase){time, lesser(metres, phase[1].metres), speed, phase->rate};
}
