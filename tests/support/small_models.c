#include "tests/support/small_models.h"

#include "tests/support/test.h"

#include <glib.h>

void small_model_queue(Folder *folder)
{
    folder_write(folder, "queue/parameters.csv", "parameter,value\ngap,10\nwork,5\n");
    folder_write(folder, "queue/elements.csv", "element\nserver\n");
    folder_write(folder, "queue/arrivals.csv", "flow,operation,every\njobs,serve,exponential(gap)\n");
    folder_write(folder, "queue/operations.csv", "operation,duration,use\nserve,exponential(work),server\n");
    folder_write(folder, "queue/settings.csv", "setting,value\nhorizon,2000\nwarmup,200\nreplications,5\n");
}

void small_model_jam(Folder *folder)
{
    folder_write(folder, "jam/elements.csv", "element\nnorth\nsouth\n");
    folder_write(folder, "jam/arrivals.csv", "flow,operation,at\ndown,down in,0\nup,up in,uniform(0; 20)\n");
    folder_write(folder, "jam/operations.csv",
                 "operation,duration,hold,next\ndown in,10,north,down on\ndown on,1,south,\n"
                 "up in,10,south,up on\nup on,1,north,\n");
    folder_write(folder, "jam/settings.csv", "setting,value\nreplications,10\n");
}

IstraModel *small_model_load(Folder *folder, const char *name, ...)
{
    g_autoptr(GPtrArray) overrides = g_ptr_array_new();
    va_list arguments;
    va_start(arguments, name);
    do
        g_ptr_array_add(overrides, va_arg(arguments, char *));
    while (g_ptr_array_index(overrides, overrides->len - 1));
    va_end(arguments);
    IstraMessages *messages = istra_messages_new();
    IstraModel *model =
        istra_model_load(folder_path(folder, name), (const char *const *)overrides->pdata, NULL, messages);
    if (!model)
        fail_msg("%s", istra_message_text(messages, 0));
    istra_messages_free(messages);
    return model;
}
