#include "data/formula/value_limits.h"

#include "data/schema/schema.h"
#include "data/table/table_file.h"

#include <string.h>

/* Finds the limits that the table of columns gives to the cell's column. False if it gives none. */
static bool limits_of_column(Arena *arena, Place place, ValueLimits *limits)
{
    const TableSchema *table = place.file ? schema_table_named(table_of_file(place.file)) : NULL;
    const char *key = heading_key(arena, place.column);
    const Column *column = table ? column_find(&table->columns, key) : NULL;
    /* Of the user's own columns, only the attribute `length` has a meaning that Istra knows. */
    const bool is_length = (table == &ARRIVALS_TABLE || table == &CALLS_TABLE) && strcmp(key, "length") == 0;
    const bool is_probability = column && column->type == COLUMN_PROBABILITY;
    limits->least = 0;
    limits->most = is_probability ? 1 : INFINITY;
    return is_length || is_probability || (column && column->not_negative);
}

/* The limits for the one operand of a sum or a product that is not a number. False if there are none. */
static bool limits_of_operand(const Node *node, int position, ValueLimits *limits)
{
    if (node->operands[position].link)
        return false;
    for (int i = 0; i < node->count; i++) {
        const Node *other = &node->operands[i];
        if (i == position)
            continue;
        if (other->kind != NODE_CONSTANT || (node->kind == NODE_PRODUCT && other->value <= 0))
            return false;
        if (node->kind == NODE_SUM) {
            limits->least -= other->link ? -other->value : other->value;
            limits->most -= other->link ? -other->value : other->value;
        } else {
            limits->least *= other->link ? other->value : 1 / other->value;
            limits->most *= other->link ? other->value : 1 / other->value;
        }
    }
    return true;
}

void value_limits_narrow(ValueLimits *limits, ValueLimits further)
{
    if (!limits->use.file || (further.least >= limits->least && further.most <= limits->most))
        *limits = further;
}

static void impose(const Node *node, ValueLimits limits)
{
    if (node->kind == NODE_EMPIRICAL || node->kind == NODE_ATTRIBUTE)
        value_limits_narrow(&node->symbol->limits, limits);
    for (int i = 0; node_has_operands(node) && i < node->count; i++) {
        const Node *operand = &node->operands[i];
        ValueLimits inner = limits;
        if (node->kind == NODE_SUM || node->kind == NODE_PRODUCT) {
            if (!(operand->reads & (READS_RANDOM | READS_ATTRIBUTE)))
                continue;
            if (limits_of_operand(node, i, &inner))
                impose(operand, inner);
            else if (node->kind == NODE_PRODUCT && limits.least == 0 && operand->reads & READS_RANDOM &&
                     node->count == 2 && node->operands[1 - i].kind != NODE_CONSTANT)
                /* In `wagons * empirical(per_wagon)`, the other factor is taken to be positive. */
                impose(operand, (ValueLimits){0, INFINITY, limits.use});
        } else if (node_is_outcome(node, i)) {
            impose(operand, limits);
        }
    }
}

/* An attribute that some formula compares may be guarded by that test, so its limits are not enforced. */
static void note_comparisons(const Node *node)
{
    for (int i = 0; node_has_operands(node) && i < node->count; i++) {
        if (node->kind == NODE_COMPARISON && node->operands[i].kind == NODE_ATTRIBUTE)
            node->operands[i].symbol->compared = true;
        note_comparisons(&node->operands[i]);
    }
}

bool column_is_quantity(Arena *arena, Place place)
{
    ValueLimits limits;
    return place.column && limits_of_column(arena, place, &limits) && isinf(limits.most);
}

void value_limits_note(Loader *loader, const Node *tree, Cell cell)
{
    if (!(tree->reads & (READS_RANDOM | READS_ATTRIBUTE)) || !cell.place.column ||
        !names_count(loader->names, SPACE_SERIES))
        return;
    note_comparisons(tree);
    ValueLimits limits = {.use = cell.place};
    if (limits_of_column(loader->arena, cell.place, &limits))
        impose(tree, limits);
    else if (tree->kind == NODE_EMPIRICAL && !tree->symbol->attribute)
        tree->symbol->attribute = names_find(loader, cell_with(cell, cell.place.column), SYMBOL_ATTRIBUTE);
}
