#include "control/roll.h"

#include <glib.h>
#include <string.h>

void roll_add(Roll *roll, const char *name)
{
    g_autofree char *quoted = g_strdup_printf("\"%s\"", name);
    if (roll->full || strstr(roll->text, quoted))
        return;
    if (*roll->text)
        g_strlcat(roll->text, ", ", sizeof roll->text);
    roll->full = strlen(roll->text) + strlen(quoted) + sizeof ", ..." > sizeof roll->text;
    g_strlcat(roll->text, roll->full ? "..." : quoted, sizeof roll->text);
}
