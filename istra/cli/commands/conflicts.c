/* `istra conflicts`: the conflicts, buffers, occupancy and free paths of the timetable. */
#include "istra/cli/command.h"
#include "istra/cli/print/print.h"

#include <math.h>
#include <stdio.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(IstraConflicts, istra_conflicts_free)

enum { ROWS_SHOWN = 20, DAY = 86400 };

/* Buffers that repeat each day are shown once, so more are fetched than are shown. */
enum { BUFFERS_SHOWN = 10, BUFFERS_FETCHED = 10000 };

typedef IstraEncounter EncounterList(const IstraConflicts *conflicts, int index);

static double seconds_in(const char *unit)
{
    return unit[0] == 's' ? 1 : unit[0] == 'm' ? 60 : unit[0] == 'h' ? 3600 : DAY;
}

typedef struct {
    char text[48];
} ShortTime;

/* As it is written in a table: `6:20:15`, or `2d 6:20:15`. */
static ShortTime short_time(double seconds)
{
    const long whole = lround(seconds), days = whole / DAY;
    ShortTime it;
    const int at = days ? g_snprintf(it.text, sizeof it.text, "%ldd ", days) : 0;
    g_snprintf(it.text + at, sizeof it.text - (size_t)at, "%ld:%02ld:%02ld", whole % DAY / 3600,
               whole / 60 % 60, whole % 60);
    return it;
}

static void grid_span(Grid *grid, double seconds)
{
    const long whole = lround(seconds);
    if (seconds < 9.95)
        grid_text(grid, "%.2g s", seconds);
    else if (whole < 60)
        grid_text(grid, "%ld s", whole);
    else if (whole < 3600)
        grid_text(grid, "%ld min %02ld s", whole / 60, whole % 60);
    else
        grid_text(grid, "%ld h %02ld min", (whole + 30) / 3600, (whole + 30) / 60 % 60);
}

/* What happens at the same time on several days gets one row. */
static void print_encounters(const IstraConflicts *all, EncounterList *list, int count, const char *headings,
                             guint most)
{
    const double unit = seconds_in(istra_conflicts_counts(all).time_unit);
    g_autoptr(GHashTable) days = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autoptr(GPtrArray) rows = g_ptr_array_new();
    bool alike = false; /* One row stands for several of the same day. */
    for (int i = 0; i < count; i++) {
        const IstraEncounter it = list(all, i);
        g_autofree char *key = g_strdup_printf("%s\n%s\n%s\n%ld %ld", it.first, it.second, it.element,
                                               lround(it.time * unit) % DAY, lround(it.amount * unit));
        int *row = g_hash_table_lookup(days, key); /* its first index, its days, and the last of them */
        if (!row) {
            g_ptr_array_add(rows, row = g_memdup2((int[]){i, 0, -1}, sizeof(int[3])));
            g_hash_table_insert(days, g_steal_pointer(&key), row);
        }
        const int day = (int)(lround(it.time * unit) / DAY);
        alike |= row[2] == day;
        row[1] += row[2] != day;
        row[2] = day;
    }
    Grid *grid = grid_new(headings);
    for (guint i = 0; i < MIN(rows->len, most); i++) {
        const int *row = g_ptr_array_index(rows, i);
        const IstraEncounter it = list(all, row[0]);
        grid_text(grid, "%s", short_time(it.time * unit).text);
        grid_text(grid, "%s", it.first);
        grid_text(grid, "%s", it.second);
        grid_text(grid, "%s", it.element);
        grid_span(grid, it.amount * unit);
        grid_text(grid, row[1] > 1 ? "on %d days" : "%.0d", row[1] > 1 ? row[1] : 0);
    }
    grid_print(grid);
    if ((rows->len > most || alike) && list == istra_conflicts_conflict)
        printf("--format csv lists all %d.\n", count);
}

static void print_occupancies(const IstraConflicts *all, IstraConflictCounts counts)
{
    Grid *grid = grid_new("Occupancy (UIC 406)|>trains|>compressed to|>of the window");
    for (int i = 0; i < counts.occupancies; i++) {
        const IstraOccupancy it = istra_conflicts_occupancy(all, i);
        if (!it.trains)
            continue;
        grid_text(grid, "%s", *it.area ? it.area : "whole model");
        grid_text(grid, "%d", it.trains);
        grid_span(grid, it.time * seconds_in(counts.time_unit));
        grid_text(grid, "%.1f%%", 100 * it.share);
    }
    grid_print(grid);
}

/* A range is rounded inwards, so that every time that is shown is free. */
static void print_free_paths(const IstraConflicts *all, IstraConflictCounts counts, const char *like)
{
    const double unit = seconds_in(counts.time_unit);
    Grid *grid = grid_new(">Free from|>to|>trains that fit");
    long trains = 0;
    for (int i = 0; i < counts.free_paths; i++) {
        const IstraFreePath it = istra_conflicts_free_path(all, i);
        const double earliest = ceil(it.earliest * unit - 1e-6);
        trains += it.trains;
        if (i >= ROWS_SHOWN)
            continue;
        grid_text(grid, "%s", short_time(earliest).text);
        grid_text(grid, "%s", short_time(fmax(earliest, floor(it.latest * unit + 1e-6))).text);
        grid_text(grid, "%d", it.trains);
    }
    grid_print(grid);
    if (counts.free_paths > ROWS_SHOWN)
        printf("--format csv lists all %d.\n", counts.free_paths);
    putchar('\n');
    if (trains)
        print_paragraph(0, "There is room for %ld more train%s like %s.", trains, trains == 1 ? "" : "s",
                        like);
    else
        print_paragraph(0, "There is no free path for another train like %s.", like);
}

static void print_screen(const IstraConflicts *all, const char *model, const char *like, int buffers)
{
    const IstraConflictCounts counts = istra_conflicts_counts(all);
    const double unit = seconds_in(counts.time_unit);
    g_autofree char *number = counts.conflicts ? g_strdup_printf("%d", counts.conflicts) : g_strdup("no");
    print_paragraph(2, "%s: %d train%s from %s to %s, with %s conflict%s.", model, counts.trains,
                    counts.trains == 1 ? "" : "s", short_time(counts.from * unit).text,
                    short_time(counts.to * unit).text, number, counts.conflicts == 1 ? "" : "s");
    print_encounters(all, istra_conflicts_conflict, counts.conflicts,
                     ">Conflict at|first|second|where|>overlap|", ROWS_SHOWN);
    print_encounters(all, istra_conflicts_buffer, counts.buffers,
                     ">Smallest buffers|first|second|where|>buffer|", (guint)buffers);
    print_occupancies(all, counts);
    if (like)
        print_free_paths(all, counts, like);
}

static IstraStatus perform(char **argv)
{
    g_autofree char *from = NULL, *to = NULL, *area = NULL, *like = NULL, *buffer = NULL, *most = NULL;
    const GOptionEntry own[] = {
        {"from", 0, 0, G_OPTION_ARG_FILENAME, &from, "The window begins at this time, such as 6:00", "TIME"},
        {"to", 0, 0, G_OPTION_ARG_FILENAME, &to, "It ends at this time", "TIME"},
        {"area", 0, 0, G_OPTION_ARG_FILENAME, &area, "Look only at this area, group or piece", "NAME"},
        {"buffers", 0, 0, G_OPTION_ARG_FILENAME, &most, "List this many of the smallest buffers (10)", "N"},
        {"like", 0, 0, G_OPTION_ARG_FILENAME, &like, "List the free paths for one more train like this",
         "TRAIN"},
        {"buffer", 0, 0, G_OPTION_ARG_FILENAME, &buffer, "The time that it must keep from other trains",
         "TIME"},
        {0}};
    g_auto(Session) session = {0};
    g_autoptr(IstraModel) model = NULL;
    guint64 buffers = BUFFERS_SHOWN;
    IstraStatus status = session_start(&session, &command_conflicts, argv, own);
    if (status == ISTRA_OK)
        status = session_whole_number(&session, "--buffers", most, 0, INT32_MAX, &buffers);
    if (status == ISTRA_OK && buffer && !like)
        status =
            session_misused(&session, "--buffer needs --like; --buffers says how many buffers are listed");
    if (status == ISTRA_OK)
        status = session_load(&session, session.arguments[0], NULL, &model);
    if (status != ISTRA_OK)
        return status;
    const IstraConflictPlan plan = {
        from, to,     area,
        like, buffer, (int)(session.format == FORMAT_TABLE ? MAX(buffers, BUFFERS_FETCHED) : buffers)};
    g_autoptr(IstraConflicts) all = istra_conflicts_find(model, &plan, session.messages);
    if (!all)
        return ISTRA_FAILED;
    g_autoptr(IstraResult) result = istra_conflicts_result(all, model);
    g_autofree char *csv = session.format == FORMAT_CSV ? istra_conflicts_csv(all) : NULL;
    if (csv)
        fputs(csv, stdout);
    else if (session.format == FORMAT_JSON)
        print_json(json_loads(istra_result_summary(result), 0, NULL));
    else
        print_screen(all, session.arguments[0], like, (int)buffers);
    return session.report ? session_write_report(&session, result) : ISTRA_OK;
}

const Command command_conflicts = {.name = "conflicts",
                                   .arguments = "MODEL",
                                   .question = "Does the timetable fit, and where is there room for more?",
                                   .least = 1,
                                   .most = 1,
                                   .options = OPTIONS_MODEL | OPTIONS_FORMAT | OPTIONS_OUT | OPTIONS_REPORT,
                                   .perform = perform};
