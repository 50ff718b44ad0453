/* Applies the `set` and `connect` cells of components.csv. A connection makes a name of the component stand
 * for a name of the model around it, and both must be of kinds that fit. A `set` either replaces the value of
 * a parameter, or connects it to another parameter and keeps its price. */
#include "data/component/declaration.h"

#include "data/base/text.h"

#include <stdlib.h>
#include <string.h>

/* `inner = outer`, each side in the names of its own model. */
typedef struct {
    Cell inner, outer;
} NamePair;

typedef void NamePairAction(Declarations *declarations, NamePair pair);

static void each_pair(Declarations *declarations, const Instance *instance, const char *column,
                      NamePairAction *act)
{
    Loader *loader = &declarations->loader;
    List list = list_split(loader, row_cell(instance->row, column));
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (int i = 0; i < list.count; i++) {
        NamePair pair;
        Cell item = list.items[i];
        if (!list_split_at(loader, item, "=", &pair.inner, &pair.outer) || !cell_given(pair.inner) ||
            !cell_given(pair.outer)) {
            diagnose_error(loader->diagnostics, item.place, "\"%s\" should read `name in the component = %s`",
                           item.text, strcmp(column, "set") == 0 ? "value" : "name in this model");
        } else if (!g_hash_table_add(seen, (char *)text_key(loader->arena, pair.inner.text))) {
            diagnose_error(loader->diagnostics, item.place, "\"%s\" is there twice", pair.inner.text);
        } else {
            pair.inner.instance = instance;
            act(declarations, pair);
        }
    }
}

static unsigned kinds_accepted_for(DeclaredKind kind)
{
    if (kind == DECLARED_BOOLEAN)
        return DECLARED_BOOLEAN | DECLARED_GROUP | DECLARED_PIECE;
    return kind == DECLARED_BOUNDARY ? DECLARED_BOUNDARY | DECLARED_PIECE : kind;
}

static const char *unit_of(Arena *arena, const Declaration *bunker)
{
    Cell unit = row_cell(bunker->row, "unit");
    return cell_given(unit) ? text_key(arena, unit.text) : "wagons";
}

static bool check_unconnected(Declarations *declarations, const Declaration *inner, NamePair pair)
{
    if (inner->target)
        diagnose_error(declarations->loader.diagnostics, pair.inner.place,
                       "\"%s\" already stands for \"%s\", by %s", pair.inner.text, inner->target->name,
                       place_text(declarations->loader.arena, inner->connection.place));
    return !inner->target;
}

static void join(Declarations *declarations, Declaration *inner, Declaration *outer, NamePair pair)
{
    Arena *arena = declarations->loader.arena;
    Diagnostics *diagnostics = declarations->loader.diagnostics;
    if (!check_unconnected(declarations, inner, pair))
        return;
    if (declaration_follow(outer) == inner) {
        diagnose_error(diagnostics, pair.inner.place,
                       "a cycle: \"%s\" leads back to \"%s\", so neither is left", outer->name, inner->name);
    } else if (!(outer->kind & kinds_accepted_for(inner->kind))) {
        diagnose_error(diagnostics, pair.inner.place, "\"%s\" is %s, but \"%s\" is %s", inner->name,
                       declaration_noun(inner), outer->name, declaration_noun(outer));
    } else if (inner->kind == DECLARED_BUNKER && strcmp(unit_of(arena, inner), unit_of(arena, outer)) != 0) {
        diagnose_error(diagnostics, pair.inner.place, "\"%s\" holds %s, but \"%s\" holds %s", inner->name,
                       unit_of(arena, inner), outer->name, unit_of(arena, outer));
    } else {
        inner->target = outer;
        inner->connection = pair.inner;
    }
}

/* Takes `element.` or `operation.` off a name that is not declared with it. SPACE_COUNT if it has neither. */
static Space stated_space(const Declarations *declarations, Cell *name)
{
    static const char *const prefixes[] = {[SPACE_OPERAND] = "element.", [SPACE_OPERATION] = "operation."};
    if (declaration_find(declarations, SPACE_OPERAND, *name) ||
        declaration_find(declarations, SPACE_OPERATION, *name))
        return SPACE_COUNT;
    for (Space space = SPACE_OPERAND; space <= SPACE_OPERATION; space++) {
        if (g_ascii_strncasecmp(name->text, prefixes[space], strlen(prefixes[space])) == 0) {
            name->text += strlen(prefixes[space]);
            return space;
        }
    }
    return SPACE_COUNT;
}

/* What a name stands for in each of the two spaces that can be connected. */
typedef struct {
    Declaration *operand, *operation;
} Meanings;

static Meanings meanings_of(const Declarations *declarations, Cell name, const char *where)
{
    Space stated = stated_space(declarations, &name);
    Meanings found = {stated == SPACE_OPERATION ? NULL : declaration_find(declarations, SPACE_OPERAND, name),
                      stated == SPACE_OPERAND ? NULL : declaration_find(declarations, SPACE_OPERATION, name)};
    if (!found.operand && !found.operation)
        diagnose_error(declarations->loader.diagnostics, name.place,
                       "%s has no operation, element or parameter \"%s\"%s", where, name.text,
                       declaration_suggest(declarations, ~0U, name));
    return found;
}

static void connect_names(Declarations *declarations, NamePair pair)
{
    Meanings inner = meanings_of(declarations, pair.inner, "the component");
    Meanings outer = meanings_of(declarations, pair.outer, "this model");
    bool things = inner.operand && outer.operand, operations = inner.operation && outer.operation;
    if (things && operations)
        diagnose_error(declarations->loader.diagnostics, pair.inner.place,
                       "\"%s\" is both an operation and %s: write operation.%s or element.%s",
                       pair.inner.text, declaration_noun(inner.operand), pair.inner.text, pair.inner.text);
    else if (operations)
        join(declarations, inner.operation, outer.operation, pair);
    else if ((inner.operand || inner.operation) && (outer.operand || outer.operation))
        join(declarations, inner.operand ? inner.operand : inner.operation,
             outer.operand ? outer.operand : outer.operation, pair);
}

/* `crews = 3` is a number even where a track is called 3. */
static bool is_number(Cell value)
{
    return g_ascii_isdigit(*value.text);
}

static bool reads_a_name(const Declarations *declarations, Cell formula)
{
    g_auto(GStrv) words = g_strsplit_set(formula.text, "+-*/^(),;", -1);
    for (char **word = words; *word; word++)
        if (!is_number(cell_with(formula, g_strstrip(*word))) &&
            declaration_find(declarations, SPACE_OPERAND, cell_with(formula, *word)))
            return true;
    return false;
}

static void set_parameter(Declarations *declarations, NamePair pair)
{
    Declaration *inner = declaration_find(declarations, SPACE_OPERAND, pair.inner);
    Declaration *outer = declaration_find(declarations, SPACE_OPERAND, pair.outer);
    const bool chooses = inner && inner->row && cell_given(row_cell(inner->row, "choices"));
    if (!inner || inner->kind != DECLARED_PARAMETER) {
        diagnose_error(declarations->loader.diagnostics, pair.inner.place,
                       "the component has no parameter \"%s\"%s", pair.inner.text,
                       declaration_suggest(declarations, DECLARED_PARAMETER, pair.inner));
    } else if (outer && !is_number(pair.outer) && (!chooses || outer->kind == DECLARED_PARAMETER)) {
        join(declarations, inner, outer, pair);
        inner->keeps_price = true;
    } else if (!chooses && reads_a_name(declarations, pair.outer)) {
        diagnose_error(declarations->loader.diagnostics, pair.outer.place,
                       "\"%s\" must be a number, or one parameter to follow; do the arithmetic in the "
                       "component's own cells",
                       pair.outer.text);
    } else if (check_unconnected(declarations, inner, pair)) {
        row_substitute(declarations->loader.arena, inner->row, "value", pair.outer);
    }
}

static int compare_wires(const void *a, const void *b)
{
    return strcmp(((const Wire *)a)->key, ((const Wire *)b)->key);
}

static void keep_wires(Assembly *assembly, const Declarations *declarations)
{
    for (guint i = 0; i < declarations->all->len; i++) {
        Declaration *declaration = declarations->all->pdata[i];
        Space space = declaration->kind == DECLARED_OPERATION ? SPACE_OPERATION : SPACE_OPERAND;
        if (declaration->target)
            *ARENA_PUSH(assembly->arena, Wire, assembly->wires[space], assembly->wire_count[space]) =
                (Wire){declaration->key, declaration_follow(declaration)->name};
    }
    for (int space = 0; space < SPACE_COUNT; space++)
        if (assembly->wire_count[space] > 0)
            qsort(assembly->wires[space], (size_t)assembly->wire_count[space], sizeof(Wire), compare_wires);
}

void instances_wire(Assembly *assembly)
{
    Declarations declarations = declarations_gather(assembly);
    /* From the inside out, so that the outer of two values for one parameter counts. */
    for (int i = assembly->instance_count - 1; i >= 0; i--) {
        each_pair(&declarations, assembly->instances[i], "connect", connect_names);
        each_pair(&declarations, assembly->instances[i], "set", set_parameter);
    }
    declarations_hand_over(&declarations);
    declarations_drop_connected(&declarations);
    keep_wires(assembly, &declarations);
    declarations_free(&declarations);
}
