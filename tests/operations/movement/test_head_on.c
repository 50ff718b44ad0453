/* The head-on rule against an exhaustive search that shares no code with it. Moves take no time here, so a
 * train waits only for a track or for the rule. */
#include "tests/support/random_model.h"

enum { MOST_STATIONS = 7, MOST_TRACKS = 3, MOST_TRAINS = 7, MOST_CALLS = 2 * MOST_STATIONS, AWAY = -1 };

typedef struct {
    int length;
    int count, stations[MOST_CALLS];
    bool appears, ends; /* on the first track of its first station, and at its last station */
} SmallTrain;

typedef struct {
    int station_count, train_count;
    int tracks[MOST_STATIONS][MOST_TRACKS]; /* their lengths, or 0 */
    SmallTrain trains[MOST_TRAINS];
} SmallLine;

/* By train: the call at which it stands, or AWAY; and its track there. */
typedef struct {
    int call[MOST_TRAINS], track[MOST_TRAINS];
} LinePosition;

static bool can_take(const SmallLine *line, const LinePosition *at, int train, int call, int track)
{
    const int station = line->trains[train].stations[call];
    for (int i = 0; i < line->train_count; i++)
        if (at->call[i] != AWAY && line->trains[i].stations[at->call[i]] == station && at->track[i] == track)
            return false;
    return line->tracks[station][track] >= line->trains[train].length;
}

static LinePosition moved(LinePosition at, int train, int call, int track)
{
    at.call[train] = call;
    at.track[train] = track;
    return at;
}

static bool can_clear(const SmallLine *line, LinePosition at, GHashTable *seen)
{
    bool is_empty = true;
    for (int i = 0; i < line->train_count; i++) {
        if (at.call[i] == line->trains[i].count - 1)
            at = moved(at, i, AWAY, 0);
        is_empty &= at.call[i] == AWAY;
    }
    if (is_empty || !g_hash_table_add(seen, g_bytes_new(&at, sizeof at)))
        return is_empty;
    for (int i = 0; i < line->train_count; i++)
        for (int track = 0; at.call[i] != AWAY && track < MOST_TRACKS; track++)
            if (can_take(line, &at, i, at.call[i] + 1, track) &&
                can_clear(line, moved(at, i, at.call[i] + 1, track), seen))
                return true;
    return false;
}

static bool is_safe(const SmallLine *line, LinePosition at)
{
    g_autoptr(GHashTable) seen =
        g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);
    return can_clear(line, at, seen);
}

/* A train comes from a boundary or appears, may turn back once, and leaves or ends. */
static SmallTrain random_train(GRand *random, int stations)
{
    SmallTrain train = {.length = g_rand_boolean(random) ? 250 : 500,
                        .appears = !g_rand_int_range(random, 0, 5),
                        .ends = !g_rand_int_range(random, 0, 5)};
    int step = g_rand_boolean(random) ? 1 : -1;
    int at = train.appears ? g_rand_int_range(random, 0, stations) : step > 0 ? 0 : stations - 1;
    const int turn = g_rand_int_range(random, 0, 5) ? -1 : g_rand_int_range(random, 1, stations);
    const int most = train.ends ? g_rand_int_range(random, 2, stations + 1) : MOST_CALLS;
    for (; at >= 0 && at < stations && train.count < most; at += step) {
        step = train.count == turn ? -step : step;
        train.stations[train.count++] = at;
    }
    return train;
}

static SmallLine random_small_line(GRand *random)
{
    SmallLine line = {.station_count = g_rand_int_range(random, 2, MOST_STATIONS + 1),
                      .train_count = g_rand_int_range(random, 3, MOST_TRAINS + 1)};
    for (int n = 0; n < line.station_count; n++)
        for (int t = g_rand_int_range(random, 1, 7) / 3; t >= 0; t--)
            line.tracks[n][t] = t && !g_rand_int_range(random, 0, 3) ? 300 : 600;
    for (int i = 0; i < line.train_count; i++)
        line.trains[i] = random_train(random, line.station_count);
    return line;
}

static const char *layout_of(Arena *arena, const SmallLine *line)
{
    g_autoptr(GString) text = g_string_new("piece,kind,length,left,right,groups\nWest,boundary,,,a0\n");
    for (int n = 0; n < line->station_count; n++) {
        g_string_append_printf(text, "a%d,link,500\n", n);
        for (int t = 0; t < MOST_TRACKS && line->tracks[n][t]; t++)
            g_string_append_printf(text, "t%d_%d,track,%d,a%d,a%d,S%d\n", n, t, line->tracks[n][t], n, n + 1,
                                   n);
    }
    return arena_printf(arena, "%sa%d,link,500,,East\nEast,boundary\n", text->str, line->station_count);
}

/* Train i moves to its call c in the operation mi_c, and then dwells in di_c. */
static Tables tables_of(Arena *arena, const SmallLine *line, GRand *random)
{
    g_autoptr(GString) operations = g_string_new("operation,move,duration,next\n");
    g_autoptr(GString) arrivals = g_string_new("flow,operation,at,from,length\n");
    for (int i = 0; i < line->train_count; i++) {
        const SmallTrain *train = &line->trains[i];
        const int first = train->stations[0], last = train->stations[train->count - 1];
        g_string_append_printf(arrivals, "f,%c%d_0,%d,%s,%d\n", train->appears ? 'd' : 'm', i,
                               g_rand_int_range(random, 0, 12),
                               train->appears ? arena_printf(arena, "t%d_0", first)
                               : first        ? "East"
                                              : "West",
                               train->length);
        for (int c = 0; c < train->count; c++) {
            if (c || !train->appears)
                g_string_append_printf(operations, "m%d_%d,S%d,0,d%d_%d\n", i, c, train->stations[c], i, c);
            g_string_append_printf(
                operations, "d%d_%d,,%d,%s\n", i, c, g_rand_int_range(random, 1, 9),
                c + 1 == train->count && train->ends ? "" : arena_printf(arena, "m%d_%d", i, c + 1));
        }
        if (!train->ends)
            g_string_append_printf(operations, "m%d_%d,%s,0\n", i, train->count, last ? "East" : "West");
    }
    return (Tables){.settings = "setting,value\nhorizon,1000\nwarmup,0\navoid_head_on,yes\n",
                    .layout = layout_of(arena, line),
                    .operations = arena_text(arena, operations->str),
                    .arrivals = arena_text(arena, arrivals->str)};
}

/* `wanted` is by train: the call that it waits to get to, or AWAY. */
static void check_position(const Simulation *simulation, const SmallLine *line, LinePosition at,
                           const int *wanted)
{
    if (!is_safe(line, at))
        simulation_fail(simulation, "the trains cannot all get through");
    for (int i = 0; i < line->train_count; i++) {
        const SmallTrain *train = &line->trains[i];
        /* Trains appear on a track in the order in which they came. */
        int tracks = !wanted[i] && train->appears ? 1 : MOST_TRACKS;
        for (int other = 0; tracks == 1 && other < line->train_count; other++)
            tracks -= other != i && !wanted[other] && line->trains[other].appears &&
                      line->trains[other].stations[0] == train->stations[0];
        for (int t = 0; wanted[i] != AWAY && wanted[i] < train->count && t < tracks; t++)
            if (can_take(line, &at, i, wanted[i], t) && is_safe(line, moved(at, i, wanted[i], t)))
                simulation_fail(simulation, arena_printf(simulation->model->arena,
                                                         "train %d could go to track %d of its call %d", i, t,
                                                         wanted[i]));
    }
}

static void check_small_line(Arena *arena, uint32_t seed)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    const SmallLine line = random_small_line(random);
    g_autoptr(Simulation) simulation =
        simulation_expect_sound(simulation_finish(simulation_begin(tables_of(arena, &line, random))));
    assert_figure(simulation, "f.finished", line.train_count);
    const ModelSpec *spec = &simulation->design->spec;
    const GArray *entries = simulation->ledger->entries;
    LinePosition at = {0};
    int wanted[MOST_TRAINS];
    for (int i = 0; i < MOST_TRAINS; i++)
        wanted[i] = at.call[i] = AWAY;
    for (guint n = 0; n < entries->len; n++) {
        const Entry *entry = &g_array_index(entries, Entry, n);
        if (n && entry->time > entry[-1].time)
            check_position(simulation, &line, at, wanted);
        const char *name = entry->operation < 0 ? "" : spec->operations.items[entry->operation].name;
        const int train = *name ? name[1] - '0' : 0,
                  call = *name ? (int)g_ascii_strtoll(name + 3, NULL, 10) : 0;
        if (entry->kind == TRACE_REACH) {
            wanted[train] = call;
        } else if (entry->kind == TRACE_START && *name == 'd') {
            at = moved(at, train, call, spec->layout.pieces[entry->piece].name[3] - '0');
            wanted[train] = AWAY;
        } else if (entry->kind == TRACE_END && *name == 'd' && call + 1 == line.trains[train].count) {
            at = moved(at, train, AWAY, 0);
        }
    }
}

static void test_a_train_waits_exactly_if_its_move_would_end_in_a_deadlock(void **state)
{
    (void)state;
    for_each_seed(300, check_small_line);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_a_train_waits_exactly_if_its_move_would_end_in_a_deadlock),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
