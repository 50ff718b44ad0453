#include "control/promise.h"

#include "control/setting.h"
#include "data/table/list.h"

static void read_promise(Promise *promise, const Model *model, Loader *loader, Cell item)
{
    Cell figure, bound;
    promise->text = item.text;
    promise->sign = list_split_at(loader, item, "<=", &figure, &bound) ||
                            list_split_at(loader, item, "≤", &figure, &bound)
                        ? 1
                    : list_split_at(loader, item, ">=", &figure, &bound) ||
                            list_split_at(loader, item, "≥", &figure, &bound)
                        ? -1
                        : 0;
    if (promise->sign == 0 || !cell_given(bound)) {
        diagnose_error(loader->diagnostics, item.place,
                       "\"%s\" is not a promise; write FIGURE <= VALUE or FIGURE >= VALUE", item.text);
        return;
    }
    promise->bound = literal_read(loader, bound, 0);
    Diagnostics *found = diagnostics_new();
    if (!figure_parse(model, figure.text, &promise->figure, found))
        diagnose_error(loader->diagnostics, item.place, "%s", diagnostics_at(found, 0)->text);
    else if (figure_quantity(promise->figure) == QUANTITY_SHARE && promise->bound > 1)
        diagnose_error(loader->diagnostics, item.place,
                       "%s is a share, so write its bound as a percentage, such as 5%%", figure.text);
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
