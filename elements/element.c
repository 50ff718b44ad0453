#include "elements/element.h"

#include "data/base/text.h"
#include "data/formula/choices.h"
#include "data/formula/column_formula.h"
#include "data/table/list.h"

#include <glib.h>
#include <string.h>

static Element *append(Elements *elements, Loader *loader, const char *name, ElementKind kind)
{
    Element *element = ARENA_PUSH(loader->arena, Element, elements->items, elements->count);
    *element = (Element){.kind = kind, .piece = -1, .area = -1, .name = name};
    return element;
}

int elements_add(Elements *elements, Loader *loader, Cell name, ElementKind kind)
{
    static const SymbolKind SYMBOLS[] = {SYMBOL_BOOLEAN, SYMBOL_GROUP, SYMBOL_BUNKER,
                                         SYMBOL_MULTI,   SYMBOL_IMAGE, SYMBOL_BOUNDARY};
    const int index = elements->count;
    const Symbol *symbol = names_declare(loader, name, SYMBOLS[kind], index);
    Element *element = append(elements, loader, symbol ? symbol->name : name.text, kind);
    element->place = name.place;
    element->symbol = symbol;
    if (kind == ELEMENT_BOOLEAN)
        indices_add(loader->arena, &element->parts, index);
    if (kind == ELEMENT_BUNKER)
        indices_add(loader->arena, &elements->bunkers, index);
    return index;
}

int elements_add_reason(Elements *elements, Loader *loader, const char *name)
{
    append(elements, loader, arena_printf(loader->arena, "(%s)", name), ELEMENT_REASON);
    return elements->count - 1;
}

static int area_named(Elements *elements, Loader *loader, Cell cell)
{
    if (!cell_given(cell))
        return -1;
    const char *name = instance_qualify(loader->arena, cell.instance, SPACE_FLOW, cell.text);
    const Symbol *text = names_at(loader->names, SPACE_TEXT, names_intern_text(loader, name) - 1);
    for (int area = elements->area_count - 1; area >= 0; area--)
        if (elements->areas[area] == text->name)
            return area;
    *ARENA_PUSH(loader->arena, const char *, elements->areas, elements->area_count) = text->name;
    return elements->area_count - 1;
}

void elements_join_group(Elements *elements, Loader *loader, int index, Cell name)
{
    const Symbol *known = names_find(loader, name, SYMBOL_GROUP);
    const int group_index = known ? known->index : elements_add(elements, loader, name, ELEMENT_GROUP);
    Element *element = &elements->items[index], *group = &elements->items[group_index];
    if (indices_contain(element->groups, group_index))
        return;
    group->area = !known || group->area == element->area ? element->area : -1;
    indices_add(loader->arena, &element->groups, group_index);
    if (element->kind == ELEMENT_BOOLEAN)
        indices_add(loader->arena, &group->parts, index);
    if (element->places.count)
        indices_add(loader->arena, &group->places, element->piece);
}

void elements_classify(Elements *elements, Loader *loader, int element, const Row *row)
{
    const int area = area_named(elements, loader, row_cell(row, "area"));
    elements->items[element].area = area;
    const ElementKind kind = elements->items[element].kind;
    if (kind != ELEMENT_BOOLEAN && kind != ELEMENT_BOUNDARY)
        return;
    const List groups = list_split(loader, row_cell(row, "groups"));
    for (int i = 0; i < groups.count; i++)
        elements_join_group(elements, loader, element, groups.items[i]);
}

static int unit_named(Elements *elements, Loader *loader, Cell cell)
{
    const Symbol *symbol = names_find(loader, cell, SYMBOL_ATTRIBUTE);
    if (symbol)
        return symbol->index;
    symbol = names_declare(loader, cell, SYMBOL_ATTRIBUTE, elements->unit_count);
    if (!symbol)
        return 0;
    *ARENA_PUSH(loader->arena, const char *, elements->units, elements->unit_count) = symbol->name;
    return symbol->index;
}

static void declare_values(Element *element, Loader *loader, const Row *row)
{
    const List values = list_split(loader, row_cell(row, "values"));
    const char **keys = ARENA_NEW(loader->arena, const char *, values.count + 2);
    element->value_names = ARENA_NEW(loader->arena, const char *, values.count + 1);
    int count = 1;
    keys[0] = element->value_names[0] = "none";
    for (const Cell *value = values.items; value < values.items + values.count; value++) {
        const char *key = text_key(loader->arena, value->text);
        if (g_ascii_isdigit(key[0]))
            diagnose_error(loader->diagnostics, value->place, "\"%s\": a value is a name, not a number",
                           value->text);
        if (!g_strv_contains(keys, key)) {
            keys[count] = key;
            element->value_names[count++] = value->text;
        }
    }
    if (!values.count)
        diagnose_error(loader->diagnostics, row_cell(row, "values").place,
                       "a multi-valued element needs its values, such as \"calm; rush\"");
    Symbol *symbol = names_find(loader, row_cell(row, "element"), SYMBOL_MULTI);
    if (symbol) {
        symbol->values = keys;
        symbol->value_count = count;
    }
}

Table elements_declare(Elements *elements, Loader *loader)
{
    static const ElementKind KINDS[] = {ELEMENT_BOOLEAN, ELEMENT_BUNKER, ELEMENT_MULTI};
    const Table table = assembly_table(loader->assembly, &ELEMENTS_TABLE.format);
    unit_named(elements, loader, (Cell){.text = "wagons"});
    /* Row i becomes element i, so groups come after all the rows. */
    for (const Row *row = table.rows; row < table.rows + table.count; row++) {
        const ElementKind kind = KINDS[column_choice(loader, row, &ELEMENTS_TABLE.columns, "kind")];
        const int index = elements_add(elements, loader, row_cell(row, "element"), kind);
        if (kind == ELEMENT_MULTI)
            declare_values(&elements->items[index], loader, row);
        if (kind == ELEMENT_BUNKER && cell_given(row_cell(row, "unit")))
            elements->items[index].unit = unit_named(elements, loader, row_cell(row, "unit"));
    }
    for (int i = 0; i < table.count; i++)
        elements_classify(elements, loader, i, &table.rows[i]);
    elements->condition = elements_add_reason(elements, loader, "condition");
    elements->late_entry = elements_add_reason(elements, loader, "late entry");
    elements->long_durations = elements_add_reason(elements, loader, "long durations");
    return table;
}

static void resolve_boolean(Elements *elements, Loader *loader, Table table, int index)
{
    Element *element = &elements->items[index];
    const List with = list_split(loader, row_cell(&table.rows[index], "with"));
    for (const Cell *name = with.items; name < with.items + with.count; name++) {
        const Symbol *other = names_resolve(loader, *name, SYMBOL_BOOLEAN, "Boolean element");
        if (!other)
            continue;
        const char *count =
            other->index < table.count ? row_cell(&table.rows[other->index], "count").text : "";
        if (other->index == index || (*count && strcmp(count, "1") != 0))
            diagnose_error(loader->diagnostics, name->place, "\"%s\" must be another element, and not a pool",
                           name->text);
        else
            indices_add_once(loader->arena, &element->with, other->index);
    }
}

int elements_value_named(const Element *element, Loader *loader, Cell cell)
{
    cell = choices_apply(loader, cell);
    const char *key = text_key(loader->arena, cell.text);
    Suggestion suggestion = {.wanted = cell.text};
    for (int value = 0; element->symbol && value < element->symbol->value_count; value++) {
        if (strcmp(element->symbol->values[value], key) == 0)
            return value;
        suggestion_offer(&suggestion, element->value_names[value]);
    }
    diagnose_error(loader->diagnostics, cell.place, "\"%s\" is no value of \"%s\"%s", cell.text,
                   element->name, suggestion_text(loader->arena, &suggestion));
    return 0;
}

void elements_resolve(Elements *elements, Loader *loader, Table table)
{
    elements->area_parts = ARENA_NEW(loader->arena, Indices, elements->area_count);
    for (int i = 0; i < elements->count; i++)
        if (elements->items[i].area >= 0)
            indices_add(loader->arena, &elements->area_parts[elements->items[i].area], i);
    for (int i = 0; i < table.count; i++) {
        Element *element = &elements->items[i];
        const Row *row = &table.rows[i];
        const char *kind = element->kind == ELEMENT_MULTI    ? "multi"
                           : element->kind == ELEMENT_BUNKER ? "bunker"
                                                             : "boolean";
        columns_warn_of_kind(&ELEMENTS_TABLE.columns, loader, row, kind, element->name);
        if (element->kind == ELEMENT_MULTI) {
            if (cell_given(row_cell(row, "initial")))
                element->initial = elements_value_named(element, loader, row_cell(row, "initial"));
            continue;
        }
        element->hours = hours_read(loader, row_cell(row, "hours"), days_read(loader, row_cell(row, "days")));
        columns_read(element->given.formulas, &ELEMENTS_TABLE.columns, loader, row,
                     (RowContext){.kind = kind});
        if (element->kind == ELEMENT_BOOLEAN)
            resolve_boolean(elements, loader, table, i);
    }
}

double amount_constant(const Formula *formula, Binder *binder, double otherwise, double limit)
{
    if (!formula_given(formula))
        return otherwise;
    const double value = formula_constant(formula, binder, 0), amount = round_half_up(value);
    if (amount < 0 || amount > limit)
        diagnose_error(binder->diagnostics, formula->body->cell.place, "%.10g is not between 0 and %.0f",
                       value, limit);
    else if (value > FORMULA_EPSILON && value < 1 - FORMULA_EPSILON)
        diagnose_error(binder->diagnostics, formula->body->cell.place,
                       "\"%s\" is less than one; amounts are whole numbers, not shares",
                       formula->body->cell.text);
    else
        return amount;
    return 0;
}

void elements_bind(Elements *elements, Binder *binder, const Clock *clock, const bool *built)
{
    elements->items = ARENA_COPY(binder->arena, Element, elements->items, elements->count);
    for (Element *element = elements->items; element < elements->items + elements->count; element++) {
        hours_bind(&element->hours, binder, clock);
        element->first_member = elements->member_count;
        if (element->kind == ELEMENT_BUNKER) {
            element->capacity = amount_constant(&element->given.capacity, binder, INFINITY, AMOUNT_LIMIT);
            element->initial =
                fmin(element->capacity, amount_constant(&element->given.initial, binder, 0, AMOUNT_LIMIT));
            element->holding_cost = formula_constant(&element->given.holding_cost, binder, 0);
        }
        if (element->kind != ELEMENT_BOOLEAN)
            continue;
        element->member_count = element->piece >= 0
                                    ? built[element->piece]
                                    : (int)amount_constant(&element->given.count, binder, 1, POOL_LIMIT);
        elements->member_count += element->member_count;
        if (elements->member_count > MEMBER_LIMIT) {
            diagnose_error(binder->diagnostics, element->place,
                           "all pools together have more than %d members", MEMBER_LIMIT);
            return;
        }
        EACH_INDEX (group, element->groups)
            elements->items[*group].member_count += element->member_count;
    }
}

int elements_owner_of(const Elements *elements, int member)
{
    int low = 0, high = elements->count;
    while (high - low > 1) {
        const int middle = (low + high) / 2;
        *(elements->items[middle].first_member <= member ? &low : &high) = middle;
    }
    return low;
}
