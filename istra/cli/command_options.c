/* Reads a command line into a session. The options that several commands share are listed here, once. */
#include "istra/cli/command.h"

#include <stdio.h>
#include <string.h>

/* The shared options as they were typed, where the session keeps them in another form. */
typedef struct {
    char **sets;
    char *replications, *seed, *window, *threads, *format;
    gboolean report, self_check;
} TypedOptions;

IstraStatus session_misused(const Session *session, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    const char *name = session->command->name;
    fprintf(stderr, "istra %s: %s\nSee `istra %s --help`.\n", name, text, name);
    return ISTRA_MISUSED;
}

#define TEXT(name, target, help, value)                                                                      \
    {                                                                                                        \
        name, 0, 0, G_OPTION_ARG_FILENAME, target, help, value                                               \
    }
#define FLAG(name, target, help)                                                                             \
    {                                                                                                        \
        name, 0, 0, G_OPTION_ARG_NONE, target, help, NULL                                                    \
    }

static void add_shared_options(GOptionContext *context, Session *session, TypedOptions *typed)
{
    const struct {
        unsigned group;
        GOptionEntry entry;
    } options[] = {
        {OPTIONS_MODEL,
         {"set", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &typed->sets,
          "Override a parameter or a setting; repeatable", "NAME=VALUE"}},
        {OPTIONS_SIMULATE, TEXT("replications", &typed->replications, "Short for --set replications=N", "N")},
        {OPTIONS_SIMULATE, TEXT("seed", &typed->seed, "Short for --set seed=N", "N")},
        {OPTIONS_SIMULATE,
         TEXT("window", &typed->window, "Give the figures of these hours of each day only", "7:00-9:00")},
        {OPTIONS_SIMULATE, TEXT("precision", &session->precision,
                                "Add replications until the figure's interval is this tight", "FIGURE=5%")},
        {OPTIONS_SIMULATE,
         TEXT("threads", &typed->threads, "Default: all cores. No figure depends on it", "N")},
        {OPTIONS_MODEL,
         TEXT("encoding", &session->encoding, "Of the tables, such as windows-1251. Default: UTF-8", "NAME")},
        {OPTIONS_FORMAT, TEXT("format", &typed->format, "Default: table", "table|csv|json")},
        {OPTIONS_OUT, TEXT("out", &session->out, "The folder of results.sqlite. Default: istra-out", "DIR")},
        {OPTIONS_SIMULATE,
         TEXT("trace", &session->trace, "Write the first replication's operations as CSV", "FILE")},
        {OPTIONS_SIMULATE,
         TEXT("workbook", &session->workbook,
              "Also write the results for Excel. Default: into the --out folder", "[FILE.xlsx]")},
        {OPTIONS_REPORT, FLAG("report", &typed->report, "Also write an HTML report into the --out folder")},
        {OPTIONS_SIMULATE, FLAG("self-check", &typed->self_check, "Audit the dispatcher as it works; slow")},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(options); i++)
        if (session->command->options & options[i].group)
            g_option_context_add_main_entries(context, (GOptionEntry[]){options[i].entry, {0}}, NULL);
}

/* The file may be left out, so `--workbook` takes the next word only if that is the name of a workbook. */
static void mark_bare_workbook(char **words)
{
    for (; *words && !g_str_equal(*words, "--"); words++) {
        g_autofree char *next = g_ascii_strdown(words[1] ? words[1] : "", -1);
        if (g_str_equal(*words, "--workbook") && (*next == '-' || !g_str_has_suffix(next, ".xlsx"))) {
            g_free(*words);
            *words = g_strdup("--workbook=");
        }
    }
}

static IstraStatus read_arguments(Session *session, char **words)
{
    const Command *command = session->command;
    g_autoptr(GStrvBuilder) arguments = g_strv_builder_new();
    bool options_over = false;
    for (char **word = words + 1; *word; word++) {
        if (!options_over && g_str_equal(*word, "--"))
            options_over = true;
        else
            g_strv_builder_add(arguments, *word);
    }
    /* In `run --workbook station.xlsx`, the workbook is the model. */
    if (!words[1] && session->workbook && *session->workbook) {
        g_strv_builder_add(arguments, session->workbook);
        *session->workbook = '\0';
    }
    session->arguments = g_strv_builder_end(arguments);
    session->argument_count = (int)g_strv_length(session->arguments);
    if (session->argument_count < command->least)
        return session_misused(session, "it needs %s", command->arguments);
    if (session->argument_count > command->most)
        return session_misused(session, "\"%s\" is one argument too many", session->arguments[command->most]);
    return ISTRA_OK;
}

IstraStatus session_whole_number(const Session *session, const char *option, const char *text, guint64 least,
                                 guint64 most, guint64 *number)
{
    if (!text || g_ascii_string_to_unsigned(text, 10, least, most, number, NULL))
        return ISTRA_OK;
    return session_misused(
        session, "%s takes a whole number from %" G_GUINT64_FORMAT " to %" G_GUINT64_FORMAT ", not \"%s\"",
        option, least, most, text);
}

static IstraStatus read_overrides(Session *session, const TypedOptions *typed)
{
    guint64 unused;
    if (session_whole_number(session, "--replications", typed->replications, 1, G_MAXINT, &unused) ||
        session_whole_number(session, "--seed", typed->seed, 0, G_GUINT64_CONSTANT(1) << 53, &unused))
        return ISTRA_MISUSED;
    for (char **set = typed->sets; set && *set; set++) {
        const char *equals = strchr(*set, '=');
        if (!equals || equals == *set || !equals[1])
            return session_misused(session, "--set takes NAME=VALUE, not \"%s\"", *set);
    }
    GPtrArray *overrides = g_ptr_array_new();
    for (char **set = typed->sets; set && *set; set++)
        g_ptr_array_add(overrides, g_strdup(*set));
    if (typed->replications)
        g_ptr_array_add(overrides, g_strconcat("replications=", typed->replications, NULL));
    if (typed->seed)
        g_ptr_array_add(overrides, g_strconcat("seed=", typed->seed, NULL));
    if (typed->window)
        g_ptr_array_add(overrides, g_strconcat("measured_hours=", typed->window, NULL));
    g_ptr_array_add(overrides, NULL);
    session->overrides = (char **)g_ptr_array_free(overrides, FALSE);
    return ISTRA_OK;
}

static IstraStatus read_format(Session *session, const char *format)
{
    static const char *const NAMES[] = {
        [FORMAT_TABLE] = "table", [FORMAT_CSV] = "csv", [FORMAT_JSON] = "json"};
    for (size_t i = 0; format && i < G_N_ELEMENTS(NAMES); i++) {
        session->format = (Format)i;
        if (g_ascii_strcasecmp(format, NAMES[i]) == 0)
            return ISTRA_OK;
    }
    return format ? session_misused(session, "--format is table, csv or json, not \"%s\"", format) : ISTRA_OK;
}

static IstraStatus check_encoding(const Session *session)
{
    g_autofree char *converted = g_convert("", 0, "UTF-8", session->encoding, NULL, NULL, NULL);
    if (converted)
        return ISTRA_OK;
    return session_misused(session, "--encoding: there is no encoding \"%s\"; `iconv --list` names them",
                           session->encoding);
}

static IstraStatus read_typed(Session *session, const TypedOptions *typed)
{
    guint64 threads = 0;
    if (read_overrides(session, typed) || read_format(session, typed->format) ||
        (session->encoding && check_encoding(session)) ||
        session_whole_number(session, "--threads", typed->threads, 1, ISTRA_MOST_THREADS, &threads))
        return ISTRA_MISUSED;
    if (!session->out)
        session->out = g_strdup("istra-out");
    if (!*session->out)
        return session_misused(session, "--out needs the name of a folder");
    session->report = typed->report;
    if (session->command->options & OPTIONS_SIMULATE) {
        session->workers = istra_cluster_workers((int)threads);
        istra_workers_self_check(session->workers, typed->self_check);
        interrupt_watch(session->workers);
    }
    return ISTRA_OK;
}

IstraStatus session_start(Session *session, const Command *command, char **argv, const GOptionEntry *own)
{
    session->command = command;
    session->messages = istra_messages_new();
    istra_store_on_wait(session->messages, session_wait_for_store, session);
    g_autofree char *words_typed = istra_format_command((const char *const *)argv);
    session->line = g_strconcat("istra ", words_typed, NULL);

    g_autofree char *program = g_strconcat("istra ", command->name, NULL);
    g_set_prgname(program);
    g_autoptr(GOptionContext) context = g_option_context_new(command->arguments);
    g_option_context_set_summary(context, command->question);
    if (own)
        g_option_context_add_main_entries(context, own, NULL);
    TypedOptions typed = {0};
    add_shared_options(context, session, &typed);

    g_auto(GStrv) words = g_strdupv(argv);
    mark_bare_workbook(words);
    g_autoptr(GError) error = NULL;
    const bool parsed = g_option_context_parse_strv(context, &words, &error);
    IstraStatus status =
        parsed ? read_arguments(session, words) : session_misused(session, "%s", error->message);
    if (status == ISTRA_OK)
        status = read_typed(session, &typed);
    g_strfreev(typed.sets);
    g_free(typed.replications);
    g_free(typed.seed);
    g_free(typed.window);
    g_free(typed.threads);
    g_free(typed.format);
    return status;
}
