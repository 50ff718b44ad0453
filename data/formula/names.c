#include "data/formula/names.h"

#include "data/formula/choices.h"
#include "data/formula/local.h"

#include <assert.h>
#include <glib.h>

/* Candidates compared for "did you mean" in one loading: enough for a hundred typos among 10,000 names. */
enum { SUGGESTION_BUDGET = 1000000 };

struct Names {
    GHashTable *by_key[SPACE_COUNT];
    GPtrArray *in_order[SPACE_COUNT];
    int offered;
};

Names *names_new(void)
{
    Names *names = g_new0(Names, 1);
    for (int space = 0; space < SPACE_COUNT; space++) {
        names->by_key[space] = g_hash_table_new(g_str_hash, g_str_equal);
        names->in_order[space] = g_ptr_array_new();
    }
    return names;
}

void names_free(Names *names)
{
    if (!names)
        return;
    for (int space = 0; space < SPACE_COUNT; space++) {
        g_hash_table_unref(names->by_key[space]);
        g_ptr_array_unref(names->in_order[space]);
    }
    g_free(names);
}

static Space space_of(unsigned kinds)
{
    if (kinds & SYMBOL_OPERATION)
        return SPACE_OPERATION;
    if (kinds & SYMBOL_FLOW)
        return SPACE_FLOW;
    if (kinds & SYMBOL_SERIES)
        return SPACE_SERIES;
    return kinds & SYMBOL_TEXT ? SPACE_TEXT : SPACE_OPERAND;
}

static const char *symbol_description(const Symbol *symbol)
{
    static const char *const descriptions[] = {
        "a parameter", "a Boolean element",      "a group",
        "a bunker",    "a multi-valued element", "an informational element",
        "a boundary",  "a job attribute",        "an operation",
        "a flow",      "a series of samples",    "a text",
    };
    return descriptions[__builtin_ctz(symbol->kind)];
}

static Symbol *lookup(const Names *names, Space space, const char *name)
{
    /* Most names are written as their keys. */
    Symbol *symbol = g_hash_table_lookup(names->by_key[space], name);
    if (symbol)
        return symbol;
    g_autofree char *key = text_key_new(name);
    return g_hash_table_lookup(names->by_key[space], key);
}

static const char *full_name(Loader *loader, Cell cell, unsigned kinds, const char *bare)
{
    if (!cell.instance || !(kinds & ~(unsigned)(SYMBOL_ATTRIBUTE | SYMBOL_TEXT)))
        return bare;
    return instance_qualify(loader->arena, cell.instance, space_of(kinds), bare);
}

static Symbol *add(Loader *loader, const char *name, SymbolKind kind, Place place, int index)
{
    Symbol *symbol = ARENA_NEW(loader->arena, Symbol, 1);
    *symbol = (Symbol){.name = arena_text(loader->arena, name),
                       .key = text_key(loader->arena, name),
                       .kind = kind,
                       .place = place,
                       .index = index,
                       .change_id = index};
    g_hash_table_insert(loader->names->by_key[space_of(kind)], (char *)symbol->key, symbol);
    g_ptr_array_add(loader->names->in_order[space_of(kind)], symbol);
    return symbol;
}

static const char *where_declared(Arena *arena, const Symbol *symbol)
{
    const Place place = symbol->place;
    return place.file && place.line ? arena_printf(arena, " (%s)", place_text(arena, place)) : "";
}

Symbol *names_declare(Loader *loader, Cell cell, SymbolKind kind, int index)
{
    const char *bare = text_bare(loader->arena, cell.text);
    g_autofree char *key = text_key_new(bare);
    if (!*key) {
        diagnose_error(loader->diagnostics, cell.place, "a name is missing");
        return NULL;
    }
    if (space_of(kind) == SPACE_OPERAND && formula_reserves(key)) {
        diagnose_error(loader->diagnostics, cell.place,
                       "\"%s\" has a meaning of its own in formulas; choose another name", bare);
        return NULL;
    }
    const char *name = full_name(loader, cell, kind, bare);
    const Symbol *taken = lookup(loader->names, space_of(kind), name);
    if (!taken)
        return add(loader, name, kind, cell.place, index);
    if (!cell.place.file && taken->place.file)
        diagnose_error(loader->diagnostics, taken->place,
                       "\"%s\" is the name of a job attribute; choose another", name);
    else
        diagnose_error(loader->diagnostics, cell.place, "\"%s\" is already the name of %s%s%s", name,
                       symbol_description(taken), where_declared(loader->arena, taken),
                       strcmp(name, taken->name) != 0 && !g_ascii_strcasecmp(name, taken->name)
                           ? "; capital letters make no difference"
                           : "");
    return NULL;
}

/* What the cell names in the space of `kinds`, even if it is of another kind. */
static Symbol *find_in_space(Loader *loader, Cell cell, unsigned kinds)
{
    const char *bare = text_bare(loader->arena, cell.text);
    Symbol *symbol = lookup(loader->names, space_of(kinds), full_name(loader, cell, kinds, bare));
    if ((symbol && symbol->kind & kinds) || !cell.instance || space_of(kinds) != SPACE_OPERAND)
        return symbol;
    Symbol *shared = lookup(loader->names, SPACE_OPERAND, bare);
    return shared && shared->kind == SYMBOL_ATTRIBUTE ? shared : symbol;
}

/* The parameter with choices that the cell names, or NULL. */
static Symbol *find_chooser(Loader *loader, Cell cell)
{
    Symbol *symbol = find_in_space(loader, cell, SYMBOL_PARAMETER);
    return symbol && symbol->chosen.text ? symbol : NULL;
}

static Symbol *find_of_kind(Loader *loader, Cell cell, unsigned kinds)
{
    Symbol *symbol = find_in_space(loader, cell, kinds);
    return symbol && symbol->kind & kinds ? symbol : NULL;
}

/* A choice names something of the part that lists it. If that part has no such name, it is one of the
 * component that follows the parameter in `cell`. */
static Cell choice_for(Loader *loader, const Symbol *chooser, const char *text, Cell cell, unsigned kinds)
{
    Cell choice = cell_with(chooser->choices.items[0], text);
    choice.instance = find_of_kind(loader, choice, kinds) ? choice.instance : cell.instance;
    return choice;
}

Symbol *names_find(Loader *loader, Cell cell, unsigned kinds)
{
    Symbol *symbol = find_of_kind(loader, cell, kinds), *chooser = symbol ? NULL : find_chooser(loader, cell);
    if (!chooser)
        return symbol;
    symbol = find_of_kind(loader, choice_for(loader, chooser, chooser->chosen.text, cell, kinds), kinds);
    if (symbol)
        choices_put(chooser, cell);
    return symbol;
}

void names_suggest(Loader *loader, unsigned kinds, Suggestion *suggestion)
{
    Names *names = loader->names;
    if (names->offered > SUGGESTION_BUDGET)
        return;
    const int count = names_count(names, space_of(kinds));
    names->offered += count;
    for (int i = 0; i < count; i++) {
        const Symbol *symbol = names_at(names, space_of(kinds), i);
        if (symbol->kind & kinds)
            suggestion_offer(suggestion, symbol->name);
    }
}

static Symbol *resolve(Loader *loader, Cell cell, unsigned kinds, const char *noun)
{
    Symbol *symbol = find_in_space(loader, cell, kinds);
    if (symbol && symbol->kind & kinds)
        return symbol;
    const char *bare = text_bare(loader->arena, cell.text), *shown = text_excerpt(loader->arena, bare);
    if (symbol) {
        diagnose_error(loader->diagnostics, cell.place, "no %s \"%s\": that is the name of %s%s", noun, shown,
                       symbol_description(symbol), where_declared(loader->arena, symbol));
        return NULL;
    }
    Suggestion suggestion = {.wanted = full_name(loader, cell, kinds, bare)};
    names_suggest(loader, kinds, &suggestion);
    diagnose_error(loader->diagnostics, cell.place, "no %s \"%s\"%s", noun, shown,
                   suggestion_text(loader->arena, &suggestion));
    return NULL;
}

Symbol *names_resolve(Loader *loader, Cell cell, unsigned kinds, const char *noun)
{
    Symbol *symbol = find_of_kind(loader, cell, kinds), *chooser = symbol ? NULL : find_chooser(loader, cell);
    if (!chooser)
        return symbol ? symbol : resolve(loader, cell, kinds, noun);
    /* Otherwise a misspelt choice would show only when the optimiser comes to it. */
    for (int i = 0; i < chooser->choices.count; i++)
        if (!resolve(loader, choice_for(loader, chooser, chooser->choices.items[i].text, cell, kinds), kinds,
                     noun))
            return NULL;
    return resolve(loader, choice_for(loader, chooser, choices_put(chooser, cell).text, cell, kinds), kinds,
                   noun);
}

static int intern(Loader *loader, Cell text, bool compared)
{
    const char *bare = text_bare(loader->arena, text.text);
    if (!*text_skip_spaces(bare))
        return 0;
    Symbol *symbol = lookup(loader->names, SPACE_TEXT, bare);
    if (!symbol)
        symbol = add(loader, bare, SYMBOL_TEXT, text.place, names_count(loader->names, SPACE_TEXT) + 1);
    symbol->read = symbol->read || compared;
    symbol->given = symbol->given || !compared;
    return symbol->index;
}

int names_intern_text(Loader *loader, const char *text)
{
    return intern(loader, (Cell){.text = text, .place = NOWHERE}, false);
}

int names_compare_text(Loader *loader, Cell text)
{
    return intern(loader, text, true);
}

/* A timetable may lack some kind of train on purpose. So this warns only if jobs have a similar text that no
 * formula tests for. */
static void warn_of_misspelling(Loader *loader, const Symbol *text)
{
    Suggestion suggestion = {.wanted = text->name};
    for (int i = 0; i < names_count(loader->names, SPACE_TEXT); i++) {
        const Symbol *other = names_at(loader->names, SPACE_TEXT, i);
        if (other->given && !other->read)
            suggestion_offer(&suggestion, other->name);
    }
    if (suggestion.best)
        diagnose_warning(loader->diagnostics, text->place, "no job has the text \"%s\"%s", text->name,
                         suggestion_text(loader->arena, &suggestion));
}

void names_check_texts(Loader *loader)
{
    enum { TEXTS_LOOKED_AT = 20, SHORTEST_WORD = 4 };
    for (int i = 0; i < names_count(loader->names, SPACE_OPERAND); i++) {
        const Symbol *symbol = names_at(loader->names, SPACE_OPERAND, i);
        if (symbol->is_text && symbol->as_number.file)
            diagnose_error(loader->diagnostics, symbol->as_number,
                           "\"%s\" is used as a number here, and as a text or a place elsewhere; compare it "
                           "with a text in quotes, as in '2', or give the number a column of its own",
                           symbol->name);
    }
    for (int i = 0, looked = 0; i < names_count(loader->names, SPACE_TEXT) && looked < TEXTS_LOOKED_AT; i++) {
        const Symbol *text = names_at(loader->names, SPACE_TEXT, i);
        /* Codes such as `RE 4` and `IC` are a letter apart by design. */
        if (text->given || g_utf8_strlen(text->name, -1) < SHORTEST_WORD || strpbrk(text->name, "0123456789"))
            continue;
        warn_of_misspelling(loader, text);
        looked++;
    }
}

const Symbol *names_lookup(const Names *names, Space space, const char *name)
{
    return lookup(names, space, name);
}

int names_count(const Names *names, Space space)
{
    return (int)names->in_order[space]->len;
}

const Symbol *names_at(const Names *names, Space space, int position)
{
    assert(position >= 0 && position < names_count(names, space));
    return g_ptr_array_index(names->in_order[space], position);
}
