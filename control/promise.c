#include "control/promise.h"

#include "control/setting.h"
#include "data/table/list.h"

#include <glib.h>
#include <string.h>

Inequality inequality_split(Arena *arena, const char *text)
{
    static const struct {
        const char *text;
        double sign;
    } RELATIONS[] = {{"<=", 1}, {">=", -1}, {"≤", 1}, {"≥", -1}};
    for (size_t i = 0; i < G_N_ELEMENTS(RELATIONS); i++) {
        const char *at = g_strrstr(text, RELATIONS[i].text);
        if (at)
            return (Inequality){g_strstrip(arena_printf(arena, "%.*s", (int)(at - text), text)),
                                g_strstrip(arena_text(arena, at + strlen(RELATIONS[i].text))),
                                RELATIONS[i].sign};
    }
    return (Inequality){text, "", 0};
}

const char *inequality_mistake(Arena *arena, Inequality written, Figure figure, double value)
{
    const bool is_share = figure_quantity(figure) == QUANTITY_SHARE, has_percent = strchr(written.bound, '%');
    if (is_share && !has_percent && value > 1)
        return arena_printf(arena, "%s is a share, so %.10g means %.10g%%. Write %.10g%% for a percentage",
                            written.subject, value, 100 * value, value);
    if (!is_share && has_percent)
        return arena_printf(arena, "%s is not a share, so its limit cannot be a percentage", written.subject);
    return NULL;
}

static void read_promise(Promise *promise, const Model *model, Loader *loader, Cell item)
{
    const Inequality written = inequality_split(loader->arena, item.text);
    if (!*written.bound) {
        diagnose_error(loader->diagnostics, item.place,
                       "\"%s\" is not a promise; write FIGURE <= VALUE or FIGURE >= VALUE", item.text);
        return;
    }
    Cell bound = item;
    bound.text = written.bound;
    *promise = (Promise){.text = item.text, .sign = written.sign, .bound = literal_read(loader, bound, 0)};
    Diagnostics *found = diagnostics_new();
    const char *mistake = figure_parse(model, written.subject, &promise->figure, found)
                              ? inequality_mistake(loader->arena, written, promise->figure, promise->bound)
                              : diagnostics_at(found, 0)->text;
    if (mistake)
        diagnose_error(loader->diagnostics, item.place, "%s", mistake);
    diagnostics_free(found);
}

void promises_read(Model *model, Loader *loader)
{
    const List list = list_split(loader, model->promises_cell);
    if (list.count > PROMISE_LIMIT) {
        diagnose_error(loader->diagnostics, model->promises_cell.place, "has more than %d promises",
                       PROMISE_LIMIT);
        return;
    }
    Promise *promises = ARENA_NEW(loader->arena, Promise, list.count);
    for (int i = 0; i < list.count; i++)
        read_promise(&promises[i], model, loader, list.items[i]);
    model->promises = promises;
    model->promise_count = list.count;
}
