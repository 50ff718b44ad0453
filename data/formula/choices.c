#include "data/formula/choices.h"

#include "data/table/list.h"

#include <glib.h>

int choices_find(const List *choices, const char *text)
{
    Arena *arena = arena_new();
    const char *key = text_key(arena, text_bare(arena, text));
    int position = 0;
    while (position < choices->count && !g_str_equal(key, text_key(arena, choices->items[position].text)))
        position++;
    arena_free(arena);
    return position < choices->count ? position : -1;
}

int choices_resolve(const Symbol *parameter, Cell cell, Diagnostics *diagnostics)
{
    const int position = choices_find(&parameter->choices, cell.text);
    if (position >= 0)
        return position;
    g_autoptr(GString) listed = g_string_new(NULL);
    for (int i = 0; i < parameter->choices.count; i++)
        g_string_append_printf(listed, "%s%s", i ? "; " : "", parameter->choices.items[i].text);
    Arena *arena = arena_new();
    diagnose_error(diagnostics, cell.place, "\"%s\" is not one of the choices of \"%s\", which are: %s",
                   text_excerpt(arena, cell.text), parameter->name, text_excerpt(arena, listed->str));
    arena_free(arena);
    return -1;
}

Cell choices_put(Symbol *parameter, Cell cell)
{
    parameter->read = parameter->stands_for_name = true;
    cell.text = parameter->chosen.text;
    cell.instance = parameter->choices.items[0].instance;
    return cell;
}

Cell choices_apply(Loader *loader, Cell cell)
{
    Symbol *parameter = cell_given(cell) ? names_find(loader, cell, SYMBOL_PARAMETER) : NULL;
    return parameter && parameter->chosen.text ? choices_put(parameter, cell) : cell;
}

bool choices_flag(Loader *loader, Cell cell)
{
    return cell_flag(loader, choices_apply(loader, cell));
}
