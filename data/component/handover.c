/* The row of a connected name is dropped. Before that, this module passes on to the other name what must not
 * be lost: the price of a parameter, the groups of an element, and the neighbours of a piece. */
#include "data/component/declaration.h"

#include "data/base/text.h"

#include <string.h>

static bool is_piece(const Declaration *declaration)
{
    return declaration->kind & (DECLARED_PIECE | DECLARED_BOUNDARY);
}

/* `members` holds the target, then all that are connected to it. Alike prices are counted, to keep the sum
 * short when there are thousands. */
static void add_up_prices(Declarations *declarations, const GPtrArray *members)
{
    Arena *arena = declarations->loader.arena;
    struct Price {
        const char *text;
        int count;
    } *prices = NULL;
    int count = 0;
    Cell sum = {0};
    for (guint m = 0; m < members->len; m++) {
        const Declaration *member = members->pdata[m];
        Cell price = row_cell(member->row, "price");
        if (!cell_given(price) || (m > 0 && !member->keeps_price))
            continue;
        int i = 0;
        while (i < count && strcmp(prices[i].text, price.text) != 0)
            i++;
        if (i == count)
            ARENA_PUSH(arena, struct Price, prices, count)->text = price.text;
        prices[i].count++;
        sum = m > 0 ? price : sum;
    }
    if (!sum.text)
        return;
    g_autoptr(GString) text = g_string_new(NULL);
    for (int i = 0; i < count; i++)
        g_string_append_printf(text, "%s%d * (%s)", i ? " + " : "", prices[i].count, prices[i].text);
    row_substitute(arena, ((Declaration *)members->pdata[0])->row, "price",
                   cell_with(sum, arena_text(arena, text->str)));
}

typedef struct {
    const char *column;
    GString *names; /* in full */
} MergedList;

static void merge_items(Declarations *declarations, const Row *row, MergedList *merged, GHashTable *seen)
{
    Arena *arena = declarations->loader.arena;
    List list = list_split(&declarations->loader, row_cell(row, merged->column));
    for (int i = 0; i < list.count; i++) {
        Declaration *named = declaration_find(declarations, SPACE_OPERAND, list.items[i]);
        const char *name = named ? declaration_follow(named)->name
                                 : instance_prefix(arena, list.items[i].instance, list.items[i].text);
        if (!g_hash_table_add(seen, (char *)text_key(arena, name)))
            continue;
        g_string_append(merged->names, merged->names->len ? "; " : "");
        g_string_append_printf(merged->names, strpbrk(name, ",;()'\"") ? "[%s]" : "%s", name);
    }
}

/* The target's own row goes first, so a neighbour that it lists stays on the side that it gives. */
static void merge_lists(Declarations *declarations, const GPtrArray *members)
{
    Arena *arena = declarations->loader.arena;
    const Declaration *target = members->pdata[0];
    MergedList lists[] = {{"groups", NULL}, {"left", NULL}, {"right", NULL}};
    int count = is_piece(target) ? 3 : 1;
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    g_hash_table_add(seen, (char *)target->key);
    for (int i = 0; i < count; i++)
        lists[i].names = g_string_new(NULL);
    for (guint m = 0; m < members->len; m++)
        for (int i = 0; i < count; i++)
            merge_items(declarations, ((Declaration *)members->pdata[m])->row, &lists[i], seen);
    for (int i = 0; i < count; i++) {
        Cell cell = cell_with(row_cell(target->row, lists[i].column), arena_text(arena, lists[i].names->str));
        cell.instance = NULL;
        row_substitute(arena, target->row, lists[i].column, cell);
        g_string_free(lists[i].names, TRUE);
    }
}

/* A group has no row that could take over an element's own groups. */
static void check_ungrouped(Declarations *declarations, const GPtrArray *members)
{
    for (guint m = 1; m < members->len; m++) {
        const Declaration *member = members->pdata[m];
        if (member->row && cell_given(row_cell(member->row, "groups")))
            diagnose_error(declarations->loader.diagnostics, member->connection.place,
                           "\"%s\" is a member of \"%s\", so it cannot stand for a group itself",
                           member->name, row_cell(member->row, "groups").text);
    }
}

static void hand_over(Declarations *declarations, const GPtrArray *members)
{
    const Declaration *target = members->pdata[0];
    if (target->kind == DECLARED_PARAMETER)
        add_up_prices(declarations, members);
    else if (target->kind == DECLARED_GROUP)
        check_ungrouped(declarations, members);
    else if (target->kind == DECLARED_BOOLEAN || is_piece(target))
        merge_lists(declarations, members);
}

void declarations_hand_over(Declarations *declarations)
{
    g_autoptr(GHashTable) by_target = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) unions = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    for (guint i = 0; i < declarations->all->len; i++) {
        Declaration *declaration = declarations->all->pdata[i];
        if (!declaration->target)
            continue;
        Declaration *target = declaration_follow(declaration);
        GPtrArray *members = g_hash_table_lookup(by_target, target);
        if (!members) {
            members = g_ptr_array_new();
            g_ptr_array_add(members, target);
            g_ptr_array_add(unions, members);
            g_hash_table_insert(by_target, target, members);
        }
        g_ptr_array_add(members, declaration);
    }
    for (guint i = 0; i < unions->len; i++)
        hand_over(declarations, unions->pdata[i]);
}
