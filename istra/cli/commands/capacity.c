/* `istra capacity`: its options, and the screen with the answer and the values tried. */
#include "istra/cli/command_study.h"

static const char *verdict_at(const json_t *points, size_t index)
{
    const json_t *point = json_array_get(points, index);
    return json_is_true(json_object_get(point, "kept"))         ? "kept"
           : json_is_true(json_object_get(point, "overloaded")) ? "overloaded"
                                                                : "broken";
}

/* A long table keeps its ends, the rows where the verdict changes, and evenly spaced rows between them. */
static bool is_shown(const json_t *points, size_t index)
{
    enum { USUAL_ROWS = 12 };
    const size_t count = json_array_size(points);
    return index % (count / USUAL_ROWS + 1) == 0 || index == count - 1 ||
           !g_str_equal(verdict_at(points, index), verdict_at(points, index - 1)) ||
           !g_str_equal(verdict_at(points, index), verdict_at(points, index + 1));
}

static void print_points(const json_t *summary)
{
    const json_t *limits = json_object_get(summary, "limits"), *points = json_object_get(summary, "points");
    g_autoptr(GString) headings = g_string_new("");
    append_heading(headings, summary_text(summary, "parameter"));
    for (size_t i = 0; i < json_array_size(limits); i++)
        append_heading(headings, summary_text(json_array_get(limits, i), "figure"));
    Grid *grid = grid_new(g_string_append(headings, "limits")->str);
    size_t shown = 0;
    for (size_t p = 0; p < json_array_size(points); p++) {
        if (!is_shown(points, p))
            continue;
        shown++;
        const json_t *point = json_array_get(points, p);
        grid_text(grid, "%.10g", summary_value(point, "value"));
        for (size_t i = 0; i < json_array_size(limits); i++) {
            const json_t *limit = json_array_get(json_object_get(point, "limits"), i);
            g_autofree char *phrase = summary_phrase(limit, "mean", summary_text(limit, "unit"));
            grid_text(grid, "%s", phrase);
        }
        grid_text(grid, "%s", verdict_at(points, p));
    }
    grid_print(grid);
    if (shown < json_array_size(points))
        print_paragraph(0, "These are %zu of the %zu values tried; --format csv lists them all.", shown,
                        json_array_size(points));
}

static void print_capacity(const IstraResult *result, const json_t *summary)
{
    print_verdict(result);
    print_notes(summary);
    print_points(summary);
}

static IstraStatus perform(char **argv)
{
    g_autofree char *scale = NULL, *step = NULL;
    g_auto(GStrv) limits = NULL;
    const GOptionEntry options[] = {
        {"scale", 0, 0, G_OPTION_ARG_FILENAME, &scale, "The parameter that raises the traffic", "NAME"},
        {"subject-to", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &limits,
         "A limit to keep, such as 'depart.late_share<=5%'; repeatable", "LIMIT"},
        {"step", 0, 0, G_OPTION_ARG_FILENAME, &step, "Try only multiples of this (default: three digits)",
         "N"},
        {0}};
    g_auto(Session) session = {0};
    g_autoptr(IstraModel) model = NULL;
    IstraStudy *study;
    if (session_start(&session, &command_capacity, argv, options))
        return ISTRA_MISUSED;
    const IstraCapacityPlan plan = {scale, (const char *const *)limits, step, session.precision};
    IstraStatus status = session_load(&session, session.arguments[0], NULL, &model);
    if (status == ISTRA_OK)
        status = istra_capacity_new(model, session.workers, &plan, &study, session.messages);
    if (status != ISTRA_OK)
        return status;
    g_autoptr(IstraResult) result = session_study(&session, study, "raising the traffic");
    g_autoptr(json_t) summary = summary_of(result);
    if (summary && !print_answer_as_data(&session, result, summary))
        print_capacity(result, summary);
    return session_finish(&session, result, summary ? istra_result_design_count(result) - 1 : 0);
}

const Command command_capacity = {.name = "capacity",
                                  .arguments = "MODEL",
                                  .question = "How much traffic can it take, and what gives way first?",
                                  .least = 1,
                                  .most = 1,
                                  .options = OPTIONS_EXPERIMENT,
                                  .perform = perform};
