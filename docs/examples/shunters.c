/* What each further shunter is worth, in the model that `istra new station` writes. */
#include <istra.h>
#include <stdio.h>

int main(int argc, char **argv)
{
    IstraMessages *messages = istra_messages_new();
    int shunters = 1;
    for (; shunters <= 3; shunters++) {
        char setting[32];
        snprintf(setting, sizeof setting, "shunters=%d", shunters);
        const char *overrides[] = {setting, NULL};
        IstraModel *model = istra_model_load(argc > 1 ? argv[1] : "station", overrides, NULL, messages);
        IstraResult *result = model ? istra_run(model, messages) : NULL;
        istra_model_free(model);
        if (!result)
            break;
        const IstraFigure cost = istra_result_find(result, 0, "objective");
        const char *cause = istra_result_root(result, 0, 0);
        printf("%s: %.0f ± %.0f a day; chief cause of delay: %s\n", setting, cost.mean, cost.half_width,
               cause ? cause : "none");
        istra_result_free(result);
    }
    for (int i = 0; i < istra_messages_count(messages); i++)
        fprintf(stderr, "%s\n", istra_message_text(messages, i));
    istra_messages_free(messages);
    return shunters <= 3;
}
