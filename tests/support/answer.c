#include "tests/support/answer.h"

#include "tests/support/test.h"

void answer_model(Folder *folder, const char *name, const char *tables)
{
    g_auto(GStrv) parts = g_regex_split_simple("^\\[(\\w+)\\]\n", tables, G_REGEX_MULTILINE, 0);
    for (char **part = parts + 1; part[0] && part[1]; part += 2) {
        g_autofree char *file = g_strdup_printf("%s/%s.csv", name, part[0]);
        folder_write(folder, file, part[1]);
    }
}

void answer_crews(Folder *folder)
{
    answer_model(folder, "crews",
                 "[settings]\nsetting,value\nhorizon,30d\nwarmup,1d\nreplications,10\n"
                 "[parameters]\nparameter,value,min,max,price\ncrews,3,1,9,400\ntraffic,1,,,\n"
                 "[elements]\nelement,count\ncrew,crews\n"
                 "[operations]\noperation,use,duration,delay_cost\ninspect,crew,exponential(25),100\n"
                 "[arrivals]\nflow,operation,every\ntrains,inspect,exponential(10 / traffic)\n");
}

json_t *answer_of(Folder *folder, int status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *command = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    const Finished finished = folder_run(folder, "%s --format json", command);
    json_t *answer = json_loads(finished.out, 0, NULL);
    if (finished.status != status || !answer)
        fail_msg("%s ended with %d, not %d:\n%s%s", command, finished.status, status, finished.out,
                 finished.err);
    return answer;
}

const json_t *answer_at(const json_t *answer, const char *path)
{
    g_auto(GStrv) keys = g_strsplit(path, "/", -1);
    for (char **key = keys; *key; key++)
        answer = json_is_array(answer) ? json_array_get(answer, g_ascii_strtoull(*key, NULL, 10))
                                       : json_object_get(answer, *key);
    if (!answer)
        fail_msg("the answer has no %s", path);
    return answer;
}

double answer_number(const json_t *answer, const char *path)
{
    if (!json_is_number(answer_at(answer, path)))
        fail_msg("%s is not a number", path);
    return json_number_value(answer_at(answer, path));
}

const char *answer_text(const json_t *answer, const char *path)
{
    if (!json_is_string(answer_at(answer, path)))
        fail_msg("%s is not a text", path);
    return json_string_value(answer_at(answer, path));
}
