#include "operations/model/variant_table.h"

#include "data/base/text.h"
#include "data/formula/choices.h"
#include "data/table/list.h"
#include "operations/model/call_table.h"
#include "operations/model/vocabulary.h"

#include <glib.h>
#include <string.h>

static bool is_word(Cell cell, const char *word)
{
    return g_ascii_strcasecmp(cell.text, word) == 0;
}

static Reference read_reference(const ModelSpec *spec, Loader *loader, Cell cell, unsigned kinds,
                                const char *noun)
{
    Symbol *symbol = names_resolve(loader, cell, kinds | SYMBOL_ATTRIBUTE, noun);
    Reference reference = {.element = -1, .attribute = -1, .cell = cell};
    if (symbol && symbol->kind == SYMBOL_ATTRIBUTE) {
        symbol->read = symbol->is_text = true;
        reference.attribute = calls_target_attribute(spec, symbol->index);
    } else if (symbol) {
        reference.element = symbol->index;
    }
    return reference;
}

static bool names_next_call(const ModelSpec *spec, const Reference *reference)
{
    return spec->itineraries.count && reference->attribute == spec->itineraries.columns[CALL_TARGET].next;
}

/* If `name` is an attribute, this adds the item to the variant. It says whether it did. */
static bool read_named(Variant *variant, const ModelSpec *spec, Loader *loader, Cell name, NamedItem item)
{
    const Symbol *symbol = names_find(loader, name, SYMBOL_ATTRIBUTE);
    if (!symbol || symbol->index <= spec->length)
        return false;
    item.reference = read_reference(spec, loader, name, 0, "attribute");
    *ARENA_PUSH(loader->arena, NamedItem, variant->named, variant->named_count) = item;
    variant->to_next_call |= item.kind == NAMED_NEED && names_next_call(spec, &item.reference);
    return true;
}

static void read_needs(Variant *variant, const ModelSpec *spec, Loader *loader, Cell cell, bool hold)
{
    const Column *column = column_named(&VARIANT_LIST, hold ? "hold" : "use");
    const List items = list_split(loader, cell);
    for (int i = 0; i < items.count; i++) {
        Cell item = items.items[i], span = cell_with(cell, ""), name, amount;
        /* A name may hold the word: `track for repairs`. */
        if (!names_find(loader, item, SYMBOL_BOOLEAN | SYMBOL_GROUP))
            list_cut(loader, items.items[i], "for", &item, &span);
        list_item(loader, item, &name, &amount);
        if (hold && cell_given(span))
            diagnose_error(loader->diagnostics, cell.place,
                           "\"for\" belongs in use; what is held stays until a release");
        const Symbol *symbol = names_find(loader, name, SYMBOL_BOOLEAN | SYMBOL_GROUP | SYMBOL_ATTRIBUTE);
        const uint64_t purpose = text_hash("for") ^ (symbol ? text_hash(symbol->key) : 0);
        const Need need = {
            .element = symbol ? symbol->index : -1,
            .hold = hold,
            .amount = column_parse(loader, column, amount),
            .span = formula_parse(loader, span, READS_ANY | (variant->move ? READS_MOVE : 0), purpose),
        };
        if (!read_named(variant, spec, loader, name, (NamedItem){.kind = NAMED_NEED, .need = need}) &&
            names_resolve(loader, name, SYMBOL_BOOLEAN | SYMBOL_GROUP, "element"))
            *ARENA_PUSH(loader->arena, Need, variant->needs, variant->need_count) = need;
    }
}

static int read_unit(const ModelSpec *spec, Loader *loader, Cell name)
{
    const Symbol *symbol = names_find(loader, name, SYMBOL_ATTRIBUTE);
    if (symbol && symbol->index < spec->elements.unit_count)
        return symbol->index;
    Suggestion suggestion = {.wanted = name.text};
    for (int unit = 0; unit < spec->elements.unit_count; unit++)
        suggestion_offer(&suggestion, spec->elements.units[unit]);
    diagnose_error(loader->diagnostics, name.place, "\"%s\" is neither wagons nor the unit of a bunker%s",
                   name.text, suggestion_text(loader->arena, &suggestion));
    return 0;
}

static void check_deal(const Transfer *deals, int count, const ModelSpec *spec, Loader *loader, Cell cell)
{
    const Element *elements = spec->elements.items;
    for (int i = 0; i < count; i++) {
        const int bunker = deals[i].bunker.element, first = deals[0].bunker.element;
        if (bunker >= 0 && first >= 0 && elements[bunker].unit != elements[first].unit)
            diagnose_error(loader->diagnostics, cell.place, "\"%s\" and \"%s\" count different units",
                           elements[first].name, elements[bunker].name);
    }
}

void transfers_read(Transfer **transfers, int *count, TransferKind kind, const ModelSpec *spec,
                    Loader *loader, Cell cell)
{
    static const char *const COLUMNS[] = {"take", "gain", "deal", "put", "drop"};
    const List items = list_split(loader, cell);
    for (int i = 0; i < items.count; i++) {
        Cell name, amount;
        list_item(loader, items.items[i], &name, &amount);
        Transfer *transfer = ARENA_PUSH(loader->arena, Transfer, *transfers, *count);
        *transfer = (Transfer){.kind = kind, .bunker = {.element = -1, .attribute = -1, .cell = name}};
        transfer->amount =
            column_parse(loader, column_named(&OPERATIONS_TABLE.columns, COLUMNS[kind]), amount);
        if (kind == TRANSFER_GAIN || kind == TRANSFER_DROP)
            transfer->unit = read_unit(spec, loader, name);
        else
            transfer->bunker = read_reference(spec, loader, name, SYMBOL_BUNKER, "bunker");
        if (kind == TRANSFER_GAIN && !cell_given(amount))
            diagnose_error(loader->diagnostics, cell.place, "say how much, as in %s(20)", name.text);
        if (transfer->bunker.attribute >= 0 && transfer->bunker.attribute <= spec->length)
            diagnose_error(loader->diagnostics, cell.place,
                           "\"%s\" is a quantity; name a bunker, as in yard(%s)", name.text, name.text);
    }
    if (kind == TRANSFER_DEAL)
        check_deal(*transfers, *count, spec, loader, cell);
}

static void read_transfers(Variant *variant, const ModelSpec *spec, Loader *loader,
                           const Operation *operation, const Row *row)
{
    Transfer **transfers = &variant->transfers;
    int *count = &variant->transfer_count;
    transfers_read(transfers, count, TRANSFER_TAKE, spec, loader, row_cell(row, "take"));
    transfers_read(transfers, count, TRANSFER_GAIN, spec, loader, row_cell(row, "gain"));
    for (int i = 0; i < operation->deal_count; i++)
        *ARENA_PUSH(loader->arena, Transfer, *transfers, *count) = operation->deals[i];
    transfers_read(transfers, count, TRANSFER_PUT, spec, loader, row_cell(row, "put"));
    transfers_read(transfers, count, TRANSFER_DROP, spec, loader, row_cell(row, "drop"));
}

static Endpoint read_endpoint(const ModelSpec *spec, Loader *loader, Cell cell, bool light)
{
    const unsigned kinds = SYMBOL_BOOLEAN | SYMBOL_BOUNDARY | SYMBOL_GROUP;
    Cell name = cell, end = cell_with(cell, "");
    if (!names_find(loader, cell, kinds))
        list_item(loader, cell, &name, &end);
    Endpoint endpoint = {.here = is_word(name, "here"),
                         .place = {.element = -1, .attribute = -1, .cell = name}};
    if (cell_given(end))
        endpoint.end = (End)(END_LEFT + cell_choice(loader, choices_apply(loader, end),
                                                    endpoint.here ? "left right head tail" : "left right"));
    if (endpoint.here)
        return endpoint;
    endpoint.place = read_reference(spec, loader, name, kinds, "place");
    if (endpoint.place.element < 0)
        return endpoint;
    const Element *element = &spec->elements.items[endpoint.place.element];
    if (light && element->piece < 0)
        diagnose_error(loader->diagnostics, cell.place,
                       "a light run joins two single pieces, and \"%s\" is none", name.text);
    else if (!light && !element->places.count)
        diagnose_error(loader->diagnostics, cell.place,
                       "a job can move only to a track, a boundary or a group of them, and \"%s\" is none",
                       name.text);
    return endpoint;
}

static void read_move(Variant *variant, const ModelSpec *spec, Loader *loader, const Row *row)
{
    const Cell cell = row_cell(row, "move");
    if (!cell_given(cell)) {
        EACH_COLUMN(column, MOVE_LIST)
        if (cell_given(row_cell(row, column->name)))
            diagnose_error(loader->diagnostics, row_cell(row, column->name).place,
                           "needs a move in this row");
        return;
    }
    Move *move = variant->move = ARENA_NEW(loader->arena, Move, 1);
    move->part = instance_part(cell.instance);
    Cell from, to;
    move->light = list_cut(loader, cell, ">", &from, &to);
    move->from.place = (Reference){.element = -1, .attribute = -1};
    if (move->light)
        move->from = read_endpoint(spec, loader, from, true);
    move->to = read_endpoint(spec, loader, move->light ? to : cell, move->light);
    variant->to_next_call = !move->light && names_next_call(spec, &move->to.place);
    const List via = list_split(loader, row_cell(row, "via"));
    for (int i = 0; i < via.count; i++)
        if (!read_named(variant, spec, loader, via.items[i],
                        (NamedItem){.kind = NAMED_VIA, .position = move->via.count}))
            indices_add(loader->arena, &move->via, layout_piece_named(&spec->elements, loader, via.items[i]));
    columns_read(move->formulas, &MOVE_LIST, loader, row, (RowContext){0});
}

static int read_matched(Loader *loader, Cell name)
{
    const Symbol *symbol =
        is_word(name, "label") ? NULL : names_resolve(loader, name, SYMBOL_ATTRIBUTE, "attribute");
    return symbol ? symbol->index : MATCH_LABEL;
}

static void read_rendezvous(Variant *variant, ModelSpec *spec, Loader *loader, const Row *row)
{
    const Cell join = row_cell(row, "join"), after = row_cell(row, "after"), match = row_cell(row, "match");
    if (cell_given(join) && cell_given(after))
        diagnose_error(loader->diagnostics, after.place, "a row has join or after, not both");
    if (cell_given(join) && variant->transfer_count)
        diagnose_error(
            loader->diagnostics, join.place,
            "what is joined is not yet carried in this row: take, put, deal, gain and drop in the next "
            "operation");
    const Cell awaited = cell_given(join) ? join : after;
    if (cell_given(match) && !cell_given(awaited))
        diagnose_error(loader->diagnostics, match.place, "needs a join or an after in this row");
    const int operation = operation_named(loader, awaited);
    if (operation == OPERATION_NONE)
        return;
    const List items = list_split(loader, match);
    Match *matches = ARENA_NEW(loader->arena, Match, items.count);
    for (int i = 0; i < items.count; i++) {
        Cell mine, theirs;
        const bool two = list_cut(loader, items.items[i], "=", &mine, &theirs);
        matches[i] = (Match){read_matched(loader, mine), read_matched(loader, two ? theirs : mine)};
    }
    Operations *operations = &spec->operations;
    Rendezvous *rendezvous = ARENA_NEW(loader->arena, Rendezvous, 1);
    *rendezvous = (Rendezvous){operation,   cell_given(join), operations->rendezvous_count,
                               items.count, matches,          match.place};
    Operation *other = &operations->items[operation];
    indices_add(loader->arena, rendezvous->join ? &other->joined_by : &other->awaited_by, rendezvous->index);
    *ARENA_PUSH(loader->arena, const Rendezvous *, operations->rendezvous, operations->rendezvous_count) =
        rendezvous;
    variant->rendezvous = rendezvous;
}

static Onward read_onward(Loader *loader, Cell item, const char *column, Cell *amount)
{
    Cell name = item;
    *amount = cell_with(item, "");
    if (!names_find(loader, item, SYMBOL_OPERATION))
        list_item(loader, item, &name, amount);
    const Symbol *symbol = names_resolve(loader, name, SYMBOL_OPERATION, "operation");
    const uint64_t purpose = text_hash("onward") ^ (symbol ? text_hash(symbol->key) : 0);
    return (Onward){symbol ? symbol->index : OPERATION_NONE,
                    formula_parse(loader, *amount, column_named(&VARIANT_LIST, column)->reads, purpose)};
}

static void read_next(Variant *variant, Loader *loader, Cell cell)
{
    const List items = list_split(loader, cell);
    int without_share = 0;
    variant->next = OPERATION_NONE;
    for (int i = 0; i < items.count; i++) {
        Cell share;
        const Onward onward = read_onward(loader, items.items[i], "next", &share);
        if (cell_given(share))
            *ARENA_PUSH(loader->arena, Onward, variant->chances, variant->chance_count) = onward;
        else if (without_share++)
            diagnose_error(
                loader->diagnostics, cell.place,
                "a job goes to one operation: give shares, as in repair(5%%); hump, or use spawn or "
                "alongside");
        else
            variant->next = onward.operation;
    }
}

static void read_splits(Variant *variant, Loader *loader, Cell cell)
{
    const List items = list_split(loader, cell);
    for (int i = 0; i < items.count; i++) {
        Cell length;
        *ARENA_PUSH(loader->arena, Onward, variant->splits, variant->split_count) =
            read_onward(loader, items.items[i], "split", &length);
        if (!cell_given(length))
            diagnose_error(loader->diagnostics, cell.place, "give the part's length, as in %s(length / 2)",
                           items.items[i].text);
    }
}

static void read_release(Variant *variant, const ModelSpec *spec, Loader *loader, Cell cell)
{
    const List names = list_split(loader, cell);
    for (int i = 0; i < names.count; i++) {
        if (read_named(variant, spec, loader, names.items[i], (NamedItem){.kind = NAMED_RELEASE}))
            continue;
        const Symbol *symbol =
            names_resolve(loader, names.items[i], SYMBOL_BOOLEAN | SYMBOL_GROUP, "element");
        if (symbol)
            indices_add(loader->arena, &variant->release, symbol->index);
    }
}

void variant_read(Variant *variant, ModelSpec *spec, Loader *loader, const Operation *operation,
                  const Row *row)
{
    variant->place = (Place){row->header->file, row->line, NULL};
    read_move(variant, spec, loader, row);
    columns_read(variant->formulas, &VARIANT_LIST, loader, row,
                 (RowContext){.unknown = variant->move ? 0 : READS_MOVE});
    if (formula_given(&variant->when))
        variant->term_count = formula_terms(loader->arena, &variant->when, &variant->terms);
    read_needs(variant, spec, loader, row_cell(row, "use"), false);
    read_needs(variant, spec, loader, row_cell(row, "hold"), true);
    read_release(variant, spec, loader, row_cell(row, "release"));
    read_transfers(variant, spec, loader, operation, row);
    read_rendezvous(variant, spec, loader, row);
    read_next(variant, loader, row_cell(row, "next"));
    variant->spawn = operations_named(loader, row_cell(row, "spawn"));
    read_splits(variant, loader, row_cell(row, "split"));
}
