#include "istra/cli/command_goal.h"

void goal_options_clear(GoalOptions *options)
{
    g_free(options->minimize);
    g_free(options->maximize);
    g_free(options->budget);
    g_strfreev(options->limits);
}

IstraStatus session_read_goal(Session *session, GoalOptions *options, int *budget)
{
    guint64 number = 0;
    const IstraStatus status =
        session_whole_number(session, "--budget", options->budget, 1, G_MAXINT, &number);
    *budget = (int)number;
    return status;
}

/* A model that is a workbook is written as one, under its own name. */
static char *target_in(const char *folder, const char *model)
{
    g_autofree char *name = g_path_get_basename(model);
    if (!g_file_test(model, G_FILE_TEST_IS_REGULAR))
        return g_strdup(folder);
    return g_strdup_printf("%s/%.*s.xlsx", folder, (int)(strlen(name) - strlen(".xlsx")), name);
}

/* With --workbook, the client also gets a model from a folder as a workbook. */
static IstraStatus write_twin(Session *session, const IstraResult *result, int best, const char *folder)
{
    g_autofree char *file = g_strconcat(folder, ".xlsx", NULL);
    const IstraStatus status = istra_result_write_model(result, best, file, session->messages);
    if (status == ISTRA_OK)
        fprintf(session->format == FORMAT_TABLE ? stdout : stderr, "The same model as a workbook: %s\n",
                file);
    return status;
}

IstraStatus session_show_best(Session *session, const IstraResult *result, int best,
                              void (*print)(const json_t *summary))
{
    g_autoptr(json_t) summary = summary_of(result);
    if (!summary)
        return ISTRA_OK;
    g_autofree char *folder = session_claim_folder(session, "best"),
                    *target = target_in(folder, session->arguments[0]);
    g_autofree char *shown = g_utf8_make_valid(target, -1);
    const IstraStatus status = istra_result_write_model(result, best, target, session->messages);
    json_object_set_new(summary, "best", status == ISTRA_OK ? json_string(shown) : json_null());
    if (session->format == FORMAT_JSON) {
        print_json(json_incref(summary));
    } else if (session->format == FORMAT_CSV) {
        print_answer_csv(result);
    } else {
        print_verdict(result);
        print(summary);
    }
    if (session->workbook && status == ISTRA_OK && g_str_equal(target, folder))
        return write_twin(session, result, best, folder);
    return status;
}
