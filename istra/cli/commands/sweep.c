/* `istra sweep`: its options, and the screen with one row for each point. */
#include "istra/cli/command_study.h"

#include <math.h>

static void value_cell(Grid *grid, const IstraResult *result, int design, const char *name)
{
    for (int i = 0; i < istra_result_design(result, design).parameter_count; i++) {
        const IstraParameter parameter = istra_result_parameter(result, design, i);
        const char *choice = istra_result_choice(result, design, i);
        if (g_str_equal(parameter.name, name) && choice)
            grid_text(grid, "%s", choice);
        else if (g_str_equal(parameter.name, name))
            grid_text(grid, "%.10g", parameter.value);
    }
}

static bool is_lowest(const json_t *summary, int design)
{
    const json_t *lowest = json_object_get(summary, "lowest_in_each");
    for (size_t i = 0; i < json_array_size(lowest); i++)
        if (json_integer_value(json_array_get(lowest, i)) == design)
            return true;
    return false;
}

static const char *remark_on(const IstraResult *result, int design, const json_t *summary)
{
    const IstraDesign about = istra_result_design(result, design);
    if (about.failed || about.deadlocked)
        return about.failed ? "fails" : "deadlocks";
    if (about.replications == 0)
        return "not run";
    if (istra_result_find(result, design, "delay").drifting)
        return "overloaded";
    if (!is_lowest(summary, design))
        return "";
    return design == summary_value(summary, "lowest") ? "lowest objective" : "lowest in its conditions";
}

static void print_sweep(const IstraResult *result, const json_t *summary, const char *const *figures)
{
    const json_t *varied = json_object_get(summary, "vary");
    g_autoptr(GString) headings = g_string_new("");
    for (size_t i = 0; i < json_array_size(varied); i++)
        append_heading(headings, summary_text(json_array_get(varied, i), "name"));
    for (const char *const *figure = figures; *figure; figure++)
        append_heading(headings, *figure);
    Grid *grid = grid_new(g_string_append(headings, "main cause of delay|")->str);
    for (int design = 0; design < istra_result_design_count(result); design++) {
        for (size_t i = 0; i < json_array_size(varied); i++)
            value_cell(grid, result, design, summary_text(json_array_get(varied, i), "name"));
        for (const char *const *figure = figures; *figure; figure++)
            grid_figure(grid, istra_result_find(result, design, *figure));
        const char *root = istra_result_root(result, design, 0);
        grid_text(grid, "%s", root ? root : "");
        grid_text(grid, "%s", remark_on(result, design, summary));
    }
    print_paragraph(0, "%s at %d points, all on the same random numbers, with 95%% intervals.",
                    istra_result_design(result, 0).model, istra_result_design_count(result));
    grid_print(grid);
    print_drift_note(result);
    print_paragraph(0, "--show FIGURE chooses other columns; --format csv lists every figure.");
}

static void show(const Session *session, const IstraResult *result, const char *const *figures)
{
    g_autoptr(json_t) summary = summary_of(result);
    if (!summary)
        return;
    if (session->format == FORMAT_CSV) {
        print_csv(result, ISTRA_EVERY_DESIGN);
    } else if (session->format == FORMAT_JSON) {
        json_t *points = json_array();
        for (int i = 0; i < istra_result_design_count(result); i++)
            json_array_append_new(points, json_of_design_later(i));
        json_object_set_new(summary, "points", points);
        print_json_of_result(json_incref(summary), result);
    } else {
        print_sweep(result, summary, figures ? figures : (const char *[]){"objective", "delay", NULL});
    }
}

static IstraStatus perform(char **argv)
{
    g_auto(GStrv) vary = NULL, figures = NULL;
    const GOptionEntry options[] = {
        {"vary", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &vary,
         "A parameter and its values, which may also be a list 'A;B;C'; repeatable", "NAME=FROM:TO:STEP"},
        {"show", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &figures,
         "A column of the table (default: objective and delay); repeatable", "FIGURE"},
        {0}};
    g_auto(Session) session = {0};
    g_autoptr(IstraModel) model = NULL;
    IstraStudy *study;
    if (session_start(&session, &command_sweep, argv, options))
        return ISTRA_MISUSED;
    IstraStatus status = session_load(&session, session.arguments[0], NULL, &model);
    for (char **figure = figures; status == ISTRA_OK && figure && *figure; figure++)
        status = istra_model_has_figure(model, *figure, session.messages) ? ISTRA_OK : ISTRA_MISUSED;
    if (status == ISTRA_OK)
        status = istra_sweep_new(model, session.workers, (const char *const *)vary, session.precision, &study,
                                 session.messages);
    if (status != ISTRA_OK)
        return status;
    g_autoptr(IstraResult) result = session_study(&session, study, "sweeping");
    if (figures)
        istra_result_show(result, (const char *const *)figures);
    show(&session, result, (const char *const *)figures);
    status = session_finish(&session, result, 0);
    for (int i = 0; status == ISTRA_OK && i < istra_result_design_count(result); i++)
        status = istra_result_design(result, i).failed ? ISTRA_FAILED : ISTRA_OK;
    return status;
}

const Command command_sweep = {.name = "sweep",
                               .arguments = "MODEL",
                               .question = "How does it respond as parameters --vary?",
                               .least = 1,
                               .most = 1,
                               .options = OPTIONS_EXPERIMENT,
                               .perform = perform};
