/* Runs the steps of an import of a timetable onto a map, and writes the model. */
#include "data/import/network/network.h"

#include <string.h>

enum { UNMATCHED_LISTED = 500 };

static int compare_sentences(const void *first, const void *second, void *unused)
{
    (void)unused;
    return strcmp(first, second);
}

static void list_unmatched(GString *note, GTree *unmatched)
{
    int listed = 0;
    g_string_append(note, g_tree_nnodes(unmatched) ? "\n## What could not be matched\n\n"
                                                   : "\nEverything on the map was matched.\n");
    for (GTreeNode *it = g_tree_node_first(unmatched); it && listed++ < UNMATCHED_LISTED;
         it = g_tree_node_next(it)) {
        const int count = GPOINTER_TO_INT(g_tree_node_value(it));
        g_string_append_printf(note, "- %s: %d train%s.\n", (const char *)g_tree_node_key(it), count,
                               count == 1 ? "" : "s");
    }
    draft_remark(note, MAX(0, g_tree_nnodes(unmatched) - UNMATCHED_LISTED), "Further such cases",
                 "They are not listed.");
}

static void write_note(NetworkImport *network, const char *summary)
{
    g_autoptr(GString) note = g_string_new(NULL);
    g_string_printf(note, "# A timetable on a map\n\n%s\nThe feed's licence applies to these tables too.\n",
                    summary);
    list_unmatched(note, network->unmatched);
    g_string_append(
        note,
        "\n## What was assumed\n\n"
        "- A station has the tracks with a stop within 400 m of it, or else all tracks within 100 m.\n"
        "- A train uses the track whose number is its `platform_code`. With none, it has a choice of "
        "tracks.\n"
        "- It enters and leaves by the edges nearest to its stations beyond the map. The times there are "
        "estimates.\n"
        "- **Trains that call at no station on the map are missing**, and so are freight and empty trains.\n"
        "- Trains are 150 m long, or as long as their shortest platform track.\n");
    gtfs_note_runs(note, &network->day);
    osm_note_track(note, &network->map);
    source_add(network->draft.source, "README.md", note->str);
}

static Source *write_model(NetworkImport *network, GString *summary)
{
    Draft *draft = &network->draft;
    int stations = 0;
    for (const MapStation *it = network->stations; it < network->stations + network->station_count; it++) {
        stations += it->name != NULL;
        EACH_INDEX (track, it->tracks)
            network->map.layout.pieces[*track].station = it->name;
    }
    CsvWriter parameters = draft_table("parameter value note"), settings = draft_table("setting value note");
    gtfs_write_trains(draft, network->trains, false, &parameters, &settings);
    osm_write_track(draft, &network->map, &parameters);
    DRAFT_ROW(&settings, "acceleration", "0.7", "a guess");
    DRAFT_ROW(&settings, "braking", "0.7", "a guess");
    DRAFT_ROW(&settings, "avoid_head_on", "yes", NULL);
    draft_keep(draft, "parameters.csv", &parameters);
    draft_keep(draft, "settings.csv", &settings);
    g_string_printf(summary, "%u trains on %s call at %d station%s on %.1f km of track.",
                    network->trains->len, network->day.timetable.date, stations, stations == 1 ? "" : "s",
                    network->map.layout.metres / 1000);
    if (g_tree_nnodes(network->unmatched))
        g_string_append_printf(summary, " %d thing%s could not be matched.",
                               g_tree_nnodes(network->unmatched),
                               g_tree_nnodes(network->unmatched) == 1 ? "" : "s");
    if (network->left_out)
        g_string_append_printf(summary, " %d train%s left out.", network->left_out,
                               network->left_out == 1 ? " is" : "s are");
    write_note(network, summary->str);
    return draft_end(draft);
}

static Source *lay_trains(NetworkImport *network, GString *summary)
{
    GtfsDay *day = &network->day;
    network_match_stations(network);
    if (!gtfs_day_find_runs(day))
        return NULL;
    network_match_stations(network);
    network->draft = draft_begin(day->feed.arena);
    osm_name_pieces(&network->draft, &network->map.layout);
    for (int i = 0; i < network->map.layout.count; i++)
        if (network->map.layout.pieces[i].kind == MAP_BOUNDARY)
            indices_add(day->feed.arena, &network->boundaries, i);
    for (int i = 0; i < day->count; i++)
        network_add_run(network, &day->runs[i]);
    if (network->trains->len)
        return write_model(network, summary);
    GTreeNode *first = g_tree_node_first(network->unmatched);
    feed_refuse(&day->feed, "has no train that runs on this map on %s%s%s", day->timetable.date,
                first ? ". " : "",
                first ? (const char *)g_tree_node_key(first)
                      : "; its stops need stop_lat and stop_lon that lie on the map");
    source_free(draft_end(&network->draft));
    return NULL;
}

Source *import_network(const char *path, const GDate *date, const char *map, const GeoBox *box,
                       GString *summary, Diagnostics *diagnostics)
{
    Arena *arena = arena_new();
    g_autoptr(GHashTable) trackless = g_hash_table_new(NULL, NULL);
    g_autoptr(GTree) unmatched = g_tree_new_full(compare_sentences, NULL, g_free, NULL);
    g_autoptr(GArray) trains = g_array_new(FALSE, FALSE, sizeof(DraftTrain));
    NetworkImport network = {.trackless = trackless, .unmatched = unmatched, .trains = trains};
    Source *source = NULL;
    if (gtfs_day_open(&network.day, path, date, arena, diagnostics)) {
        source = osm_read(&network.map, map, box, arena, diagnostics) ? lay_trains(&network, summary) : NULL;
        extract_clear(&network.map.extract);
    }
    if (network.times)
        g_hash_table_unref(network.times);
    gtfs_day_close(&network.day);
    arena_free(arena);
    return source;
}
