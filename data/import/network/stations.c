/* Matches the stations of a feed with the tracks of a map, by distance. A track belongs to one station at
 * most. */
#include "data/import/network/network.h"

#include <string.h>

/* A station takes the tracks with a stop on the map within the first distance, or else any within the second.
 */
enum { PLATFORM_METRES = 400, ANY_TRACK_METRES = 100 };

void network_note_unmatched(NetworkImport *network, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_tree_insert(network->unmatched, text,
                  GINT_TO_POINTER(GPOINTER_TO_INT(g_tree_lookup(network->unmatched, text)) + 1));
}

static double distance_to(const MapPiece *piece, MapOffset at)
{
    double least = INFINITY;
    for (const MapOffset *a = piece->points, *b = a + 1; b < piece->points + piece->point_count; a++, b++) {
        const double x = b->x - a->x, y = b->y - a->y;
        const double share = fmin(1, fmax(0, ((at.x - a->x) * x + (at.y - a->y) * y) / (x * x + y * y)));
        least = fmin(least, hypot(a->x + share * x - at.x, a->y + share * y - at.y));
    }
    return least;
}

typedef struct {
    MapOffset low, high;
} MapBox;

static MapBox box_of(const MapPiece *pieces, int count)
{
    MapBox box = {{INFINITY, INFINITY}, {-INFINITY, -INFINITY}};
    for (const MapPiece *piece = pieces; piece < pieces + count; piece++) {
        for (const MapOffset *it = piece->points; it < piece->points + piece->point_count; it++) {
            box.low = (MapOffset){fmin(box.low.x, it->x), fmin(box.low.y, it->y)};
            box.high = (MapOffset){fmax(box.high.x, it->x), fmax(box.high.y, it->y)};
        }
    }
    return box;
}

static bool is_near(MapBox box, MapOffset at, double metres)
{
    return at.x >= box.low.x - metres && at.x <= box.high.x + metres && at.y >= box.low.y - metres &&
           at.y <= box.high.y + metres;
}

static MapOffset offset_of(const NetworkImport *network, const GtfsStation *station)
{
    return globe_offset(network->map.rails.centre, station->point);
}

/* Gives each free track of that kind to the nearest station that had none before. */
static void give_tracks(NetworkImport *network, bool platforms, double metres, bool *given)
{
    const MapLayout *layout = &network->map.layout;
    Arena *arena = network->day.feed.arena;
    MapOffset *at = ARENA_NEW(arena, MapOffset, network->station_count);
    for (int i = 0; i < network->station_count; i++)
        at[i] = network->stations[i].tracks.count ? (MapOffset){NAN, NAN}
                                                  : offset_of(network, network->stations[i].station);
    for (int index = 0; index < layout->count; index++) {
        const MapPiece *piece = &layout->pieces[index];
        if (given[index] || piece->kind != MAP_TRACK || (platforms && !piece->platform))
            continue;
        const MapBox box = box_of(piece, 1);
        MapStation *nearest = NULL;
        double least = metres;
        for (int i = 0; i < network->station_count; i++) {
            const double distance = is_near(box, at[i], metres) ? distance_to(piece, at[i]) : INFINITY;
            nearest = distance < least ? &network->stations[i] : nearest;
            least = fmin(least, distance);
        }
        given[index] = nearest;
        if (nearest)
            indices_add(arena, &nearest->tracks, index);
    }
}

/* Bus stops must not take the tracks, so this is called twice: to find the runs, and then with their
 * stations. */
void network_match_stations(NetworkImport *network)
{
    const MapLayout *layout = &network->map.layout;
    const MapBox box = box_of(layout->pieces, layout->count);
    GtfsDay *day = &network->day;
    for (guint i = 0; i < day->stops->len; i++) {
        GtfsStation *station = ((GtfsStop *)day->stops->pdata[i])->station;
        station->number = !day->count && is_near(box, offset_of(network, station), PLATFORM_METRES) ? 0 : -1;
    }
    for (const GtfsRun *run = day->runs; run < day->runs + day->count; run++) {
        for (const GtfsStopTime *row = run->rows; row < run->rows + run->count; row++) {
            GtfsStation *station = row->stop->station;
            if (station->number >= 0 || !is_near(box, offset_of(network, station), PLATFORM_METRES))
                continue;
            station->number = network->station_count;
            *ARENA_PUSH(day->feed.arena, MapStation, network->stations, network->station_count) =
                (MapStation){.station = station};
        }
    }
    bool *given = ARENA_NEW(day->feed.arena, bool, layout->count);
    give_tracks(network, true, PLATFORM_METRES, given);
    give_tracks(network, false, ANY_TRACK_METRES, given);
    for (const MapStation *it = network->stations; it < network->stations + network->station_count; it++) {
        it->station->number = it->tracks.count ? it->station->number : -1;
        if (!it->tracks.count && is_near(box, offset_of(network, it->station), 0))
            g_hash_table_add(network->trackless, it->station);
    }
}

/* The platform `4a` or `4 A-C` is a part of the track `4`. A track may have several numbers, as in `5/95`. */
static bool has_number(const MapPiece *piece, const char *code, bool whole)
{
    if (*code && !g_ascii_strcasecmp(code, piece->number))
        return true;
    for (const char *number = piece->number; *number; number += strspn(number, "/;, ")) {
        const size_t length = strcspn(number, "/;,");
        if (length && !g_ascii_strncasecmp(code, number, length) &&
            (whole ? !code[length] : !g_ascii_isdigit(code[length])))
            return true;
        number += length;
    }
    return false;
}

Indices network_tracks_of(NetworkImport *network, const GtfsStop *stop)
{
    const MapStation *station = &network->stations[stop->station->number];
    Arena *arena = network->day.feed.arena;
    Indices found = {0};
    for (int whole = 1; whole >= 0 && !found.count; whole--)
        EACH_INDEX (track, station->tracks)
            if (has_number(&network->map.layout.pieces[*track], stop->platform_code, whole))
                indices_add(arena, &found, *track);
    if (!found.count && *stop->platform_code)
        network_note_unmatched(network, "%s has no track %s on the map, so the train takes another",
                               draft_quote(arena, stop->station->name),
                               draft_quote(arena, stop->platform_code));
    return found.count ? found : station->tracks;
}
