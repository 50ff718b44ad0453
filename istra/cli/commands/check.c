/* `istra check`: the errors and warnings of a model, and the expected load on each element or the routes
 * between two places. */
#include "istra/cli/command.h"
#include "istra/cli/print/screen.h"

#include <math.h>
#include <stdio.h>

enum { ELEMENTS_SHOWN = 20, UNKNOWN_NAMED = 10 };

static void print_element_loads(Screen *screen)
{
    g_autoptr(GArray) ranking = screen_ranking(screen, "element", "utilisation");
    Grid *grid = grid_new("Element|>members|>in service|>occupied|>expected load|");
    for (guint i = 0; i < MIN(ranking->len, ELEMENTS_SHOWN); i++) {
        const Subject element = g_array_index(ranking, Subject, i);
        const IstraFigure load = screen_figure(screen, element, "utilisation");
        grid_text(grid, "%s", element.name);
        grid_figure(grid, screen_figure(screen, element, "members"));
        grid_text(grid, "%.0f%%", 100 * screen_figure(screen, element, "availability").mean);
        grid_text(grid, "%.2f", screen_figure(screen, element, "occupied_mean").mean);
        if (isfinite(load.mean))
            grid_text(grid, "%s%.0f%%", *load.detail ? "≥ " : "", 100 * load.mean);
        else
            grid_text(grid, "%s", "");
        grid_text(grid, "%s", load.mean > 1 ? "cannot keep up" : "");
    }
    grid_print(grid);
    if (ranking->len > ELEMENTS_SHOWN)
        printf("--format csv gives all %u.\n", ranking->len);
}

static void print_unknown_loads(const Screen *screen)
{
    g_autoptr(GArray) elements = screen_ranking(screen, "element", "members");
    g_autoptr(GString) names = g_string_new(NULL);
    int count = 0;
    for (guint i = 0; i < elements->len; i++) {
        const Subject element = g_array_index(elements, Subject, i);
        if (isnan(screen_figure(screen, element, "utilisation").mean) && ++count <= UNKNOWN_NAMED)
            g_string_append_printf(names, "%s%s", count > 1 ? ", " : "", element.name);
    }
    if (count > UNKNOWN_NAMED)
        g_string_append_printf(names, " and %d more", count - UNKNOWN_NAMED);
    if (count) {
        putchar('\n');
        print_paragraph(2, "Only a run can tell the load on %s.", names->str);
    }
}

static void print_loads(const IstraResult *result)
{
    static const Section BUNKERS = {
        .title = "Bunker",
        .scope = "element",
        .rank_by = "entered",
        .rows = 10,
        .columns = {{"put in", "entered", IF_ANY}, {"taken out", "left", IF_ANY}}};
    Screen screen = screen_open(result, 0);
    const int warnings = istra_messages_count(istra_result_messages(result));
    g_autofree char *count = warnings ? g_strdup_printf("%d", warnings) : g_strdup("no");
    print_paragraph(2, "%s: no errors, %s warning%s.", screen.about.model, count, warnings == 1 ? "" : "s");
    print_element_loads(&screen);
    screen_print_section(&screen, &BUNKERS);
    print_unknown_loads(&screen);
    screen_close(&screen);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(IstraRoutes, istra_routes_free)

static IstraStatus list_routes(Session *session, const IstraModel *model, const char *from, const char *to,
                               const IstraRoutePlan *plan)
{
    g_autoptr(IstraRoutes) routes = istra_routes_find(model, from, to, plan, session->messages);
    if (!routes)
        return ISTRA_FAILED;
    g_autofree char *csv = session->format == FORMAT_CSV ? istra_routes_csv(routes) : NULL;
    if (csv)
        fputs(csv, stdout);
    else if (session->format == FORMAT_JSON)
        print_json(json_of_routes(routes, istra_model_time_unit(model)));
    else
        print_routes(routes, from, to, istra_model_time_unit(model));
    return ISTRA_OK;
}

static IstraStatus read_route_plan(const Session *session, const char *most, const char *length,
                                   const char *speed, IstraRoutePlan *plan)
{
    guint64 values[] = {(guint64)istra_default_route_plan().most, 0, 0};
    IstraStatus status = session_whole_number(session, "--routes", most, 1, ISTRA_MOST_ROUTES, &values[0]);
    if (status == ISTRA_OK)
        status = session_whole_number(session, "--length", length, 0, 100000, &values[1]);
    if (status == ISTRA_OK)
        status = session_whole_number(session, "--speed", speed, 1, 1000, &values[2]);
    *plan = (IstraRoutePlan){(int)values[0], (double)values[1], (double)values[2]};
    return status;
}

static IstraStatus perform(char **argv)
{
    g_autofree char *from = NULL, *to = NULL, *most = NULL, *length = NULL, *speed = NULL;
    const GOptionEntry own[] = {
        {"from", 0, 0, G_OPTION_ARG_FILENAME, &from, "List the routes from this piece or group", "PLACE"},
        {"to", 0, 0, G_OPTION_ARG_FILENAME, &to, "To this one", "PLACE"},
        {"routes", 0, 0, G_OPTION_ARG_FILENAME, &most, "List at most this many (10)", "N"},
        {"length", 0, 0, G_OPTION_ARG_FILENAME, &length, "For a train of this length", "METRES"},
        {"speed", 0, 0, G_OPTION_ARG_FILENAME, &speed, "For a train with this top speed", "KM/H"},
        {0}};
    g_auto(Session) session = {0};
    g_autoptr(IstraModel) model = NULL;
    IstraRoutePlan plan = {0};
    IstraStatus status = session_start(&session, &command_check, argv, own);
    if (status == ISTRA_OK && (from || to || most || length || speed) && (!from || !to || session.report))
        status =
            session_misused(&session, "a list of routes needs both --from and --to, and has no --report");
    if (status == ISTRA_OK)
        status = read_route_plan(&session, most, length, speed, &plan);
    if (status == ISTRA_OK)
        status = session_load(&session, session.arguments[0], NULL, &model);
    if (status != ISTRA_OK)
        return status;
    if (from)
        return list_routes(&session, model, from, to, &plan);
    g_autoptr(IstraResult) result = istra_check(model);
    if (session.format == FORMAT_CSV)
        print_csv(result, 0);
    else if (session.format == FORMAT_JSON)
        print_json_of_result(json_of_design(result, 0), result);
    else
        print_loads(result);
    return session.report ? session_write_report(&session, result) : ISTRA_OK;
}

const Command command_check = {.name = "check",
                               .arguments = "MODEL",
                               .question = "Is it sound, and what load will each element carry?",
                               .least = 1,
                               .most = 1,
                               .options = OPTIONS_MODEL | OPTIONS_FORMAT | OPTIONS_OUT | OPTIONS_REPORT,
                               .perform = perform};
