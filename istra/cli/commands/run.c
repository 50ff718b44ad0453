/* `istra run` replicates one design and prints its figures. */
#include "istra/cli/command.h"
#include "istra/cli/print/print.h"

#include <math.h>

static IstraStatus replicate(Session *session, const IstraModel *model, int only, IstraResult **result)
{
    const IstraPlan plan = {.precision = session->precision, .replication = only};
    IstraExperiment *experiment = istra_experiment_new(model, session->workers, &plan, session->messages);
    if (!experiment)
        return ISTRA_MISUSED;
    do
        session_progress(session, istra_experiment_progress(experiment), "replicating");
    while (istra_experiment_iterate(experiment));
    session_progress_end(session);
    *result = istra_experiment_result(experiment, session->messages);
    if (!*result && session->trace)
        istra_experiment_trace(experiment, session->trace, session->messages);
    istra_experiment_free(experiment);
    return *result ? ISTRA_OK : ISTRA_FAILED;
}

/* Ctrl-C ends the trials with what they have. The run itself is whole by then, and keeps its status. */
static void try_remedies(Session *session, IstraResult *result, int most)
{
    IstraRemedies *remedies = istra_remedies_new(result, session->workers, most, session->messages);
    do
        session_progress(session, istra_remedies_progress(remedies), "trying remedies");
    while (istra_remedies_iterate(remedies));
    session_progress_end(session);
    istra_remedies_keep(remedies);
    istra_remedies_free(remedies);
}

static IstraStatus read_pace(const Session *session, const char *text, double *pace)
{
    if (!text)
        return ISTRA_OK;
    char *rest;
    *pace = g_ascii_strtod(text, &rest);
    if (*rest || !(*pace > 0) || isinf(*pace))
        return session_misused(session, "--pace takes a number above 0, such as 60, not \"%s\"", text);
    return session->precision
               ? session_misused(session, "--pace plays one replication, so takes no --precision")
               : ISTRA_OK;
}

static IstraStatus perform(char **argv)
{
    g_autofree char *only_text = NULL, *pace_text = NULL, *remedies_text = NULL;
    const GOptionEntry options[] = {
        {"remedies", 0, 0, G_OPTION_ARG_FILENAME, &remedies_text,
         "List this many changes that would help; 0 tries none (default: 5, or 0 for csv and json)", "N"},
        {"only", 0, 0, G_OPTION_ARG_FILENAME, &only_text, "Make only this replication, counted from 1", "N"},
        {"pace", 0, 0, G_OPTION_ARG_FILENAME, &pace_text,
         "Print one replication's events, this many times faster than life", "60"},
        {0}};
    g_auto(Session) session = {0};
    g_autoptr(IstraModel) model = NULL;
    g_autoptr(IstraResult) result = NULL;
    guint64 only = 0;
    double pace = 0;
    if (session_start(&session, &command_run, argv, options) || read_pace(&session, pace_text, &pace) ||
        session_whole_number(&session, "--only", only_text, 1, G_MAXINT, &only))
        return ISTRA_MISUSED;
    guint64 remedies = session.format == FORMAT_TABLE && !only && !pace_text ? ISTRA_DEFAULT_REMEDIES : 0;
    if (session_whole_number(&session, "--remedies", remedies_text, 0, G_MAXINT, &remedies))
        return ISTRA_MISUSED;
    IstraStatus status = session_load(&session, session.arguments[0], NULL, &model);
    if (status == ISTRA_OK)
        status = pace > 0 ? session_pace(&session, model, only ? (int)only : 1, pace, &result)
                          : replicate(&session, model, (int)only, &result);
    if (status != ISTRA_OK)
        return status;
    if (remedies && istra_result_status(result) != ISTRA_INTERRUPTED)
        try_remedies(&session, result, (int)remedies);
    if (session.format == FORMAT_CSV)
        print_csv(result, 0);
    else if (session.format == FORMAT_JSON)
        print_json_of_result(json_with_remedies(json_of_design(result, 0), result), result);
    else
        print_design(result, 0);
    return session_finish(&session, result, 0);
}

const Command command_run = {.name = "run",
                             .arguments = "MODEL",
                             .question = "What happens, how sure is that, and who causes the delay?",
                             .least = 1,
                             .most = 1,
                             .options = OPTIONS_EXPERIMENT,
                             .perform = perform};
