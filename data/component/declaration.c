#include "data/component/declaration.h"

#include "data/base/text.h"
#include "data/table/table_file.h"

#include <string.h>

/* The tables whose rows belong to the name in their first column. `kind` is 0 unless they declare it. */
static const struct {
    const char *table;
    DeclaredKind kind;
} OWNED[] = {
    {"parameters", DECLARED_PARAMETER},
    {"elements", DECLARED_BOOLEAN},
    {"layout", DECLARED_PIECE},
    {"information", DECLARED_IMAGE},
    {"operations", DECLARED_OPERATION},
    {"outages", 0},
    {"situations", 0},
};

static Space space_of(DeclaredKind kind)
{
    return kind == DECLARED_OPERATION ? SPACE_OPERATION : SPACE_OPERAND;
}

static const char *full_name(Arena *arena, Cell name)
{
    return instance_prefix(arena, name.instance, text_bare(arena, name.text));
}

Declaration *declaration_find(const Declarations *declarations, Space space, Cell name)
{
    Arena *arena = declarations->loader.arena;
    return g_hash_table_lookup(declarations->by_key[space], text_key(arena, full_name(arena, name)));
}

static void declare(Declarations *declarations, Cell name, DeclaredKind kind, Row *row)
{
    Arena *arena = declarations->loader.arena;
    Declaration made = {.name = full_name(arena, name), .kind = kind, .row = row};
    made.key = text_key(arena, made.name);
    if (g_hash_table_contains(declarations->by_key[space_of(kind)], made.key))
        return;
    Declaration *declaration = ARENA_COPY(arena, Declaration, &made, 1);
    g_hash_table_insert(declarations->by_key[space_of(kind)], (char *)made.key, declaration);
    g_ptr_array_add(declarations->all, declaration);
}

static DeclaredKind kind_of(const Row *row, DeclaredKind usual)
{
    const char *kind = row_cell(row, "kind").text;
    if (usual == DECLARED_PIECE && g_ascii_strcasecmp(kind, "boundary") == 0)
        return DECLARED_BOUNDARY;
    if (usual == DECLARED_BOOLEAN && g_ascii_strcasecmp(kind, "bunker") == 0)
        return DECLARED_BUNKER;
    return usual == DECLARED_BOOLEAN && g_ascii_strcasecmp(kind, "multi") == 0 ? DECLARED_MULTI : usual;
}

Declarations declarations_gather(Assembly *assembly)
{
    Declarations declarations = {
        .loader = {.arena = assembly->arena, .diagnostics = assembly->diagnostics, .assembly = assembly},
        .all = g_ptr_array_new()};
    for (int space = 0; space < SPACE_COUNT; space++)
        declarations.by_key[space] = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t t = 0; t < G_N_ELEMENTS(OWNED) && OWNED[t].kind; t++) {
        const JoinedTable *joined = assembly_join(assembly, OWNED[t].table);
        const char *column = table_first_column(OWNED[t].table);
        for (int i = 0; i < joined->count; i++) {
            Row *row = &joined->rows[i];
            declare(&declarations, row_cell(row, column), kind_of(row, OWNED[t].kind), row);
            List groups = list_split(&declarations.loader, row_cell(row, "groups"));
            for (int g = 0; g < groups.count; g++)
                declare(&declarations, groups.items[g], DECLARED_GROUP, NULL);
        }
    }
    return declarations;
}

void declarations_free(Declarations *declarations)
{
    for (int space = 0; space < SPACE_COUNT; space++)
        g_hash_table_unref(declarations->by_key[space]);
    g_ptr_array_unref(declarations->all);
}

const char *declaration_suggest(const Declarations *declarations, unsigned kinds, Cell name)
{
    enum { ERRORS_WORTH_A_SEARCH = 50 };
    if (diagnostics_error_count(declarations->loader.diagnostics) > ERRORS_WORTH_A_SEARCH)
        return "";
    const char *prefix = instance_prefix(declarations->loader.arena, name.instance, "");
    Suggestion near = {.wanted = name.text};
    for (guint i = 0; i < declarations->all->len; i++) {
        const Declaration *declaration = declarations->all->pdata[i];
        if ((declaration->kind & kinds) && g_str_has_prefix(declaration->name, prefix))
            suggestion_offer(&near, declaration->name + strlen(prefix));
    }
    return suggestion_text(declarations->loader.arena, &near);
}

Declaration *declaration_follow(Declaration *declaration)
{
    for (; declaration->target; declaration = declaration->target)
        if (declaration->target->target)
            declaration->target = declaration->target->target;
    return declaration;
}

const char *declaration_noun(const Declaration *declaration)
{
    static const char *const nouns[] = {"a parameter",
                                        "a Boolean element",
                                        "a bunker",
                                        "a multi-valued element",
                                        "an informational element",
                                        "a group",
                                        "a piece of the layout",
                                        "a boundary",
                                        "an operation"};
    return nouns[g_bit_nth_lsf(declaration->kind, -1)];
}

static bool is_connected(const Declarations *declarations, Space space, Cell name)
{
    const Declaration *declaration = declaration_find(declarations, space, name);
    return declaration && declaration->target && name.instance;
}

/* An outage may list several elements, each with an effect. It keeps only those that are still its own. */
static void drop_connected_items(Declarations *declarations, Row *row)
{
    Loader quiet = declarations->loader;
    const Cell cell = row_cell(row, "element");
    if (!cell.instance || declaration_find(declarations, SPACE_OPERAND, cell))
        return;
    quiet.diagnostics = diagnostics_new();
    const List items = list_split(&quiet, cell);
    g_autoptr(GString) kept = g_string_new(NULL);
    bool changed = false;
    for (int i = 0; i < items.count; i++) {
        Cell name = items.items[i];
        const char *effect = strrchr(name.text, '(');
        if (effect && !declaration_find(declarations, SPACE_OPERAND, name))
            name.text = text_trimmed(quiet.arena, name.text, effect);
        if (is_connected(declarations, SPACE_OPERAND, name))
            changed = true;
        else
            g_string_append_printf(kept, "%s%s", kept->len ? "; " : "", items.items[i].text);
    }
    diagnostics_free(quiet.diagnostics);
    if (changed && kept->len)
        row_substitute(quiet.arena, row, "element", cell_with(cell, arena_text(quiet.arena, kept->str)));
    else if (changed)
        row->header = NULL;
}

void declarations_drop_connected(Declarations *declarations)
{
    for (size_t t = 0; t < G_N_ELEMENTS(OWNED); t++) {
        const JoinedTable *joined = assembly_join(declarations->loader.assembly, OWNED[t].table);
        for (int i = 0; i < joined->count; i++) {
            Cell name = row_cell(&joined->rows[i], table_first_column(OWNED[t].table));
            if (is_connected(declarations, space_of(OWNED[t].kind), name))
                joined->rows[i].header = NULL;
            else if (strcmp(OWNED[t].table, "outages") == 0)
                drop_connected_items(declarations, &joined->rows[i]);
        }
    }
}
