/* Finds the way of a run over the map. Each of its calls is a stage with several tracks, and where the run
 * comes from or goes to a station off the map, the edges of the map are a stage too. The cheapest chain of
 * tracks is found by Viterbi's method. Its cost is the running time, plus penalties for unusual ways. */
#include "data/import/network/network.h"

enum { MOST_PLATFORMS = 6, TRAIN_METRES = 150, BOARDING_SECONDS = 120, STOPPING_SECONDS = 45 };

/* In minutes: running against a track's usual direction, and an edge on a siding. */
#define WRONG_LINE 3.0
#define SIDING_EDGE 10.0

/* A kilometre off the map counts for more than one on it, so a train leaves towards its next station. */
#define MINUTES_A_METRE 0.003

typedef struct {
    float minutes;
    bool wrong_line; /* at the far end */
} WayTime;

typedef struct {
    const GtfsStopTime *row; /* of an edge, the call beyond it */
    bool is_edge;
    Indices pieces;
    double *before, *after; /* by piece: the least cost up to it, and from it on */
} WayStage;

static void free_times(void *times)
{
    g_hash_table_unref(times);
}

static void keep_time(NetworkImport *network, GHashTable *times, PathTree tree, int piece, int sense)
{
    const MapPiece *pieces = network->map.layout.pieces;
    const int state = 2 * piece + (tree.minutes[2 * piece + 1] < tree.minutes[2 * piece]);
    WayTime *known = g_hash_table_lookup(times, GINT_TO_POINTER(piece));
    if (isinf(tree.minutes[state]) || tree.previous[state] < 0 ||
        (known && known->minutes <= tree.minutes[state]))
        return;
    const int last = pieces[piece].kind == MAP_BOUNDARY ? tree.previous[state] : state;
    const WayTime time = {(float)tree.minutes[state],
                          pieces[last / 2].preferred == (last % 2 ? sense : -sense)};
    g_hash_table_insert(times, GINT_TO_POINTER(piece),
                        ARENA_COPY(network->day.feed.arena, WayTime, &time, 1));
}

/* By piece, the times from a track (`sense` 1) to the edges and the stations' tracks, or from those to it
 * (-1). */
static GHashTable *times_of(NetworkImport *network, int track, int sense)
{
    if (!network->times)
        network->times = g_hash_table_new_full(NULL, NULL, NULL, free_times);
    void *key = GINT_TO_POINTER(2 * track + (sense > 0));
    GHashTable *times = g_hash_table_lookup(network->times, key);
    if (times)
        return times;
    g_hash_table_insert(network->times, key, times = g_hash_table_new(NULL, NULL));
    const MapLayout *layout = &network->map.layout;
    g_autofree double *minutes = g_new(double, 2 * (size_t)layout->count);
    g_autofree int *previous = g_new(int, 2 * (size_t)layout->count);
    const PathTree tree = {minutes, previous};
    for (int side = 0; side < 2; side++) {
        path_tree_grow(layout, tree, track, side, sense);
        EACH_INDEX (edge, network->boundaries)
            keep_time(network, times, tree, *edge, sense);
        for (int i = 0; sense > 0 && i < network->station_count; i++)
            EACH_INDEX (other, network->stations[i].tracks)
                keep_time(network, times, tree, *other, sense);
    }
    return times;
}

static const WayTime *time_between(NetworkImport *network, int from, int to)
{
    const bool enters = network->map.layout.pieces[from].kind == MAP_BOUNDARY;
    return g_hash_table_lookup(times_of(network, enters ? to : from, enters ? -1 : 1),
                               GINT_TO_POINTER(enters ? from : to));
}

static double cost_between(NetworkImport *network, int from, int to)
{
    const WayTime *time = time_between(network, from, to);
    return time ? time->minutes + WRONG_LINE * time->wrong_line : INFINITY;
}

static double own_cost(const NetworkImport *network, const WayStage *stage, int index)
{
    const MapPiece *piece = &network->map.layout.pieces[stage->pieces.items[index]];
    const MapOffset goal = globe_offset(network->map.rails.centre, stage->row->stop->station->point);
    const double metres = hypot(goal.x - piece->at.x, goal.y - piece->at.y);
    if (!stage->is_edge)
        return piece->metres < TRAIN_METRES ? WRONG_LINE : 0;
    return SIDING_EDGE * !piece->running_line + (isnan(metres) ? 0 : metres * MINUTES_A_METRE);
}

/* Fills in the costs. It gives the first stage that no chain reaches, or `count`. */
static int weigh(NetworkImport *network, WayStage *stages, int count)
{
    for (WayStage *it = stages; it < stages + count; it++) {
        bool reached = false;
        for (int i = 0; i < it->pieces.count; i++) {
            double least = it == stages ? 0 : INFINITY;
            for (int j = 0; it > stages && j < it[-1].pieces.count; j++)
                least = fmin(least, it[-1].before[j] +
                                        cost_between(network, it[-1].pieces.items[j], it->pieces.items[i]));
            it->before[i] = least + own_cost(network, it, i);
            reached |= isfinite(least);
        }
        if (!reached)
            return (int)(it - stages);
    }
    for (WayStage *it = stages + count - 1; it >= stages; it--) {
        for (int i = 0; i < it->pieces.count; i++) {
            it->after[i] = it == stages + count - 1 ? 0 : INFINITY;
            for (int j = 0; it < stages + count - 1 && j < it[1].pieces.count; j++)
                it->after[i] =
                    fmin(it->after[i], cost_between(network, it->pieces.items[i], it[1].pieces.items[j]) +
                                           own_cost(network, it + 1, j) + it[1].after[j]);
        }
    }
    return count;
}

/* Keeps the cheapest pieces of a stage that lie on some chain, in that order. The costs must be weighed
 * again. */
static void narrow(Arena *arena, WayStage *stage, int most)
{
    Indices kept = {0};
    for (int best = 0; best >= 0 && kept.count < most;) {
        best = -1;
        for (int i = 0; i < stage->pieces.count; i++)
            if (stage->before[i] + stage->after[i] <
                (best < 0 ? INFINITY : stage->before[best] + stage->after[best]))
                best = i;
        if (best >= 0) {
            indices_add(arena, &kept, stage->pieces.items[best]);
            stage->before[best] = INFINITY;
        }
    }
    stage->pieces = kept;
}

static int seconds_between(NetworkImport *network, Indices from, Indices to)
{
    double minutes = INFINITY;
    EACH_INDEX (a, from) {
        EACH_INDEX (b, to) {
            const WayTime *time = time_between(network, *a, *b);
            minutes = time && isinf(minutes) ? time->minutes : minutes;
        }
    }
    return (int)(60 * minutes) + STOPPING_SECONDS;
}

static DraftCall call_of(NetworkImport *network, const WayStage *stage, bool first, double *length)
{
    const MapPiece *pieces = network->map.layout.pieces;
    if (stage->is_edge) {
        const int time =
            first ? MAX(0, stage[1].row->arrives - seconds_between(network, stage->pieces, stage[1].pieces))
                  : stage[-1].row->departs + seconds_between(network, stage[-1].pieces, stage->pieces);
        return (DraftCall){pieces[stage->pieces.items[0]].name, NULL, time, time, true, NAN};
    }
    MapStation *station = &network->stations[stage->row->stop->station->number];
    station->name =
        station->name ? station->name : draft_name(&network->draft, "station", station->station->name);
    const char *list = "";
    EACH_INDEX (track, stage->pieces) {
        list = arena_printf(network->draft.arena, "%s%s%s", list, *list ? "; " : "", pieces[*track].name);
        *length = fmin(*length, floor(pieces[*track].metres));
    }
    const GtfsStopTime *row = stage->row;
    return (DraftCall){station->name,
                       list,
                       first ? MAX(0, MIN(row->arrives, row->departs - BOARDING_SECONDS)) : row->arrives,
                       row->departs,
                       row->passes && !first,
                       NAN};
}

/* Where no route serves the platform of the feed, another of the station may. False if none does. */
static bool mend(NetworkImport *network, WayStage *stages, int broken)
{
    Arena *arena = network->draft.arena;
    for (WayStage *it = stages + broken; it >= stages; it--) {
        const Indices all =
            it->is_edge ? it->pieces : network->stations[it->row->stop->station->number].tracks;
        if (all.count == it->pieces.count)
            continue;
        network_note_unmatched(network, "No route serves track %s at %s, so the train may take another",
                               draft_quote(arena, it->row->stop->platform_code),
                               draft_quote(arena, it->row->stop->station->name));
        it->pieces = all;
        return true;
    }
    network_note_unmatched(network, "**No route leads from %s to %s, so the train is left out**",
                           draft_quote(arena, stages[MAX(0, broken - 1)].row->stop->station->name),
                           draft_quote(arena, stages[MAX(1, broken)].row->stop->station->name));
    return false;
}

/* It is positive if the two lie on the same side of the middle. */
static double sides_agree(MapOffset one, MapOffset middle, MapOffset other)
{
    return (one.x - middle.x) * (other.x - middle.x) + (one.y - middle.y) * (other.y - middle.y);
}

/* A map that is cut close to a station may have no way through a platform. The stages are an edge, a call and
 * an edge. */
static void note_turn(NetworkImport *network, const WayStage *stages)
{
    MapOffset pieces[3], stations[3];
    for (int i = 0; i < 3; i++) {
        pieces[i] = network->map.layout.pieces[*stages[i].pieces.items].at;
        stations[i] = globe_offset(network->map.rails.centre, stages[i].row->stop->station->point);
    }
    Arena *arena = network->draft.arena;
    if (sides_agree(pieces[0], pieces[1], pieces[2]) > 0 &&
        sides_agree(stations[0], stations[1], stations[2]) < 0)
        network_note_unmatched(network,
                               "No running line leads through %s on the map, so the train turns back there",
                               draft_quote(arena, network->map.layout.pieces[*stages[1].pieces.items].name));
}

static void add_train(NetworkImport *network, const GtfsRun *run, WayStage *stages, int count, Arena *scratch)
{
    for (int broken; (broken = weigh(network, stages, count)) < count;) {
        if (!mend(network, stages, broken)) {
            network->left_out++;
            return;
        }
    }
    /* The edges come first, so that the platforms are those that suit them. A second round drops the
     * platforms that led only to dropped ones. */
    for (int round = 0; round < 3; round++) {
        for (WayStage *it = stages; it < stages + count; it++) {
            if (it->is_edge != !round)
                continue;
            narrow(scratch, it, it->is_edge ? 1 : MOST_PLATFORMS);
            if (it->is_edge)
                weigh(network, stages, count);
        }
        weigh(network, stages, count);
    }
    if (count == 3 && stages[0].is_edge && stages[2].is_edge)
        note_turn(network, stages);
    DraftTrain train = {run, count, ARENA_NEW(network->draft.arena, DraftCall, count), TRAIN_METRES};
    for (int i = 0; i < count; i++)
        train.calls[i] = call_of(network, &stages[i], !i, &train.length);
    g_array_append_val(network->trains, train);
}

static WayStage stage_of(NetworkImport *network, const GtfsStopTime *row, Arena *scratch)
{
    const int number = row->stop->station->number;
    const int most = number < 0 ? network->boundaries.count : network->stations[number].tracks.count;
    return (WayStage){row, number < 0,
                      number < 0 ? network->boundaries : network_tracks_of(network, row->stop),
                      ARENA_NEW(scratch, double, most), ARENA_NEW(scratch, double, most)};
}

void network_add_run(NetworkImport *network, const GtfsRun *run)
{
    Arena *scratch = arena_new();
    WayStage *stages = ARENA_NEW(scratch, WayStage, run->count);
    const GtfsStopTime *outside = NULL;
    int count = 0;
    for (const GtfsStopTime *row = run->rows; row < run->rows + run->count; row++) {
        const GtfsStation *station = row->stop->station;
        if (g_hash_table_contains(network->trackless, station)) {
            network_note_unmatched(network,
                                   "%s has no track near it on the map, so the train does not stop there",
                                   draft_quote(scratch, station->name));
            continue;
        }
        if (station->number >= 0 && !count && outside && network->boundaries.count)
            stages[count++] = stage_of(network, outside, scratch);
        if (station->number >= 0 || (count && network->boundaries.count))
            stages[count++] = stage_of(network, row, scratch);
        if (station->number >= 0)
            continue;
        if (count > 1)
            add_train(network, run, stages, count, scratch);
        outside = row;
        count = 0;
    }
    if (count > 1)
        add_train(network, run, stages, count, scratch);
    arena_free(scratch);
}
