/* `istra scenarios`: its options, and the screen with the options against the conditions. */
#include "istra/cli/command_study.h"

#include <stdio.h>

static const json_t *item_of(const json_t *summary, const char *list, size_t index)
{
    return json_array_get(json_object_get(summary, list), index);
}

static size_t count_of(const json_t *summary, const char *list)
{
    return json_array_size(json_object_get(summary, list));
}

static Grid *grid_of_conditions(const json_t *summary, const char *title, const char *last)
{
    g_autofree char *plain = g_strdelimit(g_strdup(title), "|", '/');
    g_autoptr(GString) headings = g_string_new(plain);
    g_string_append_c(headings, '|');
    for (size_t c = 0; c < count_of(summary, "conditions"); c++) {
        const json_t *condition = item_of(summary, "conditions", c);
        g_autofree char *heading = g_strdup_printf("%s (%.3g%%)", summary_text(condition, "condition"),
                                                   100 * summary_value(condition, "weight"));
        append_heading(headings, count_of(summary, "conditions") > 1 ? heading : "");
    }
    return grid_new(g_string_append(headings, last)->str);
}

static void print_objectives(const IstraResult *result, const json_t *summary)
{
    const size_t conditions = count_of(summary, "conditions");
    Grid *grid = grid_of_conditions(summary, "Objective a day", ">weighted|");
    for (size_t i = 0; i < count_of(summary, "options"); i++) {
        const json_t *option = item_of(summary, "options", i);
        grid_text(grid, "%s", summary_text(option, "option"));
        for (size_t c = 0; c < conditions; c++) {
            IstraFigure objective = istra_result_find(result, (int)(i * conditions + c), "objective");
            objective.unit = NULL;
            grid_figure(grid, objective);
        }
        g_autofree char *weighted = summary_phrase(option, "objective", NULL);
        const bool is_best = json_equal(json_object_get(option, "option"), json_object_get(summary, "best"));
        grid_text(grid, "%s", conditions > 1 ? weighted : "");
        grid_text(grid, "%s", is_best ? "best" : summary_text(option, "fault"));
    }
    grid_print(grid);
}

static void print_figure(const IstraResult *result, const json_t *summary, const char *name)
{
    const size_t conditions = count_of(summary, "conditions");
    Grid *grid = grid_of_conditions(summary, name, "");
    for (size_t i = 0; i < count_of(summary, "options"); i++) {
        grid_text(grid, "%s", summary_text(item_of(summary, "options", i), "option"));
        for (size_t c = 0; c < conditions; c++)
            grid_figure(grid, istra_result_find(result, (int)(i * conditions + c), name));
        grid_text(grid, "%s", "");
    }
    grid_print(grid);
}

static void print_limit(const json_t *summary, size_t index)
{
    const size_t conditions = count_of(summary, "conditions");
    const json_t *first = item_of(item_of(summary, "cells", 0), "limits", index);
    const char *unit = summary_text(first, "unit");
    g_autofree char *bound = istra_format_estimate(summary_value(first, "bound"), 0, unit);
    g_autofree char *title =
        g_strdup_printf("%s %s %s", summary_text(first, "figure"), summary_text(first, "relation"), bound);
    Grid *grid = grid_of_conditions(summary, title, "");
    for (size_t i = 0; i < count_of(summary, "options"); i++) {
        bool kept = true;
        grid_text(grid, "%s", summary_text(item_of(summary, "options", i), "option"));
        for (size_t c = 0; c < conditions; c++) {
            const json_t *limit = item_of(item_of(summary, "cells", i * conditions + c), "limits", index);
            g_autofree char *mean = summary_phrase(limit, "mean", unit);
            grid_text(grid, "%s", mean);
            kept &= json_is_true(json_object_get(limit, "kept"));
        }
        grid_text(grid, "%s", kept ? "" : "broken");
    }
    grid_print(grid);
}

static void show(const Session *session, const IstraResult *result, char **figures)
{
    g_autoptr(json_t) summary = summary_of(result);
    if (!summary)
        return;
    if (session->format == FORMAT_CSV) {
        print_answer_csv(result);
    } else if (session->format == FORMAT_JSON) {
        json_t *cells = json_object_get(summary, "cells");
        for (size_t i = 0; i < json_array_size(cells); i++)
            json_object_update_missing_new(json_array_get(cells, i), json_of_design(result, (int)i));
        print_json_of_result(json_incref(summary), result);
    } else {
        print_paragraph(2, "%s", summary_text(summary, "verdict"));
        print_objectives(result, summary);
        for (size_t i = 0; i < count_of(item_of(summary, "cells", 0), "limits"); i++)
            print_limit(summary, i);
        for (char **figure = figures; figure && *figure; figure++)
            print_figure(result, summary, *figure);
        putchar('\n');
        print_drift_note(result);
        print_paragraph(
            0, "All cases have the same random numbers. ± is the 95%% interval. --show FIGURE adds a table.");
    }
}

static IstraStatus perform(char **argv)
{
    g_auto(GStrv) limits = NULL, figures = NULL;
    const GOptionEntry options[] = {{"subject-to", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &limits,
                                     "A limit that an option must keep in every condition; repeatable",
                                     "'FIGURE<=VALUE'"},
                                    {"show", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &figures,
                                     "A further figure to show as a table; repeatable", "FIGURE"},
                                    {0}};
    g_auto(Session) session = {0};
    g_autoptr(IstraModel) model = NULL;
    IstraStudy *study;
    if (session_start(&session, &command_scenarios, argv, options))
        return ISTRA_MISUSED;
    IstraStatus status = session_load(&session, session.arguments[0], NULL, &model);
    for (char **figure = figures; status == ISTRA_OK && figure && *figure; figure++)
        status = istra_model_has_figure(model, *figure, session.messages) ? ISTRA_OK : ISTRA_MISUSED;
    if (status == ISTRA_OK)
        status = istra_scenarios_new(model, session.workers, (const char *const *)limits, session.precision,
                                     &study, session.messages);
    if (status != ISTRA_OK)
        return status;
    g_autoptr(IstraResult) result = session_study(&session, study, "running the scenarios");
    if (figures)
        istra_result_show(result, (const char *const *)figures);
    show(&session, result, figures);
    int shown = 0;
    for (int i = 0; i < istra_result_design_count(result); i++)
        shown = g_str_equal(istra_result_design(result, i).role, "best") ? i : shown;
    return session_finish(&session, result, shown);
}

const Command command_scenarios = {.name = "scenarios",
                                   .arguments = "MODEL",
                                   .question = "Which option is best in all conditions?",
                                   .least = 1,
                                   .most = 1,
                                   .options = OPTIONS_EXPERIMENT,
                                   .perform = perform};
