#include "istra/cli/command_study.h"

#include <math.h>

IstraResult *session_study(Session *session, IstraStudy *study, const char *doing)
{
    do {
        const int steps = istra_study_step_count(study);
        g_autofree char *text = steps ? g_strdup_printf("%s, step %d", doing, steps + 1) : g_strdup(doing);
        session_progress(session, istra_study_progress(study), text);
    } while (istra_study_iterate(study));
    session_progress_end(session);
    IstraResult *result = istra_study_result(study, session->messages);
    istra_study_free(study);
    return result;
}

json_t *summary_of(const IstraResult *result)
{
    return result && istra_result_summary(result) ? json_loads(istra_result_summary(result), 0, NULL) : NULL;
}

double summary_value(const json_t *object, const char *key)
{
    const json_t *value = json_object_get(object, key);
    return json_is_number(value) ? json_number_value(value) : NAN;
}

const char *summary_text(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

char *summary_setting(const json_t *object, const char *key)
{
    const char *name = summary_text(object, key);
    return *name ? g_strdup(name) : g_strdup_printf("%.10g", summary_value(object, key));
}

char *summary_phrase(const json_t *object, const char *key, const char *unit)
{
    return istra_format_estimate(summary_value(object, key), summary_value(object, "half_width"), unit);
}

void print_answer_csv(const IstraResult *result)
{
    g_autofree char *text = istra_result_answer_csv(result);
    fputs(text ? text : "", stdout);
}

bool print_answer_as_data(const Session *session, const IstraResult *result, json_t *summary)
{
    if (session->format == FORMAT_CSV)
        print_answer_csv(result);
    else if (session->format == FORMAT_JSON)
        print_json(json_incref(summary));
    return session->format != FORMAT_TABLE;
}

void print_verdict(const IstraResult *result)
{
    g_autofree char *verdict = istra_result_verdict(result);
    g_auto(GStrv) lines = g_strsplit(verdict ? verdict : "", "\n", -1);
    for (char **line = lines; *line; line++)
        print_paragraph(line == lines ? 0 : 2, "%s", *line);
}

void print_notes(const json_t *summary)
{
    const json_t *notes = json_object_get(summary, "notes");
    for (size_t i = 0; i < json_array_size(notes); i++)
        print_paragraph(2, "%s", json_string_value(json_array_get(notes, i)));
}

void print_drift_note(const IstraResult *result)
{
    for (int i = 0; i < istra_result_design_count(result); i++)
        if (istra_result_find(result, i, "objective").drifting) {
            print_paragraph(2, "* Something keeps growing, so this figure depends on the horizon.");
            return;
        }
}

void append_heading(GString *headings, const char *name)
{
    g_autofree char *plain = g_strdelimit(g_strdup(name), "|", '/');
    g_string_append_printf(headings, ">%s|", plain);
}

char *figure_name(IstraFigure figure)
{
    if (*figure.detail)
        return g_strjoin(".", figure.scope, figure.name, figure.detail, figure.metric, NULL);
    return *figure.name ? g_strjoin(".", figure.name, figure.metric, NULL) : g_strdup(figure.metric);
}
