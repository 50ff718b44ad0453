/* What a formula reads, and the parts that the dispatcher looks at one by one. */
#include "data/formula/demand.h"
#include "data/formula/node.h"
#include "data/formula/state_parts.h"

#include <glib.h>

Node node_branch(NodeKind kind, const Node *operands, int count)
{
    Node node = {.kind = (uint8_t)kind, .count = count, .operands = operands};
    node.reads = kind == NODE_DISTRIBUTION || kind == NODE_DISCRETE ? READS_RANDOM : 0;
    for (int i = 0; i < count; i++) {
        node.reads |= operands[i].reads;
        node.has_parameter = node.has_parameter || operands[i].has_parameter;
    }
    return node;
}

static void gather_change_ids(Arena *arena, const Node *node, GHashTable *seen, int **change_ids, int *count)
{
    if (node->kind == NODE_STATE && g_hash_table_add(seen, node->symbol))
        *ARENA_PUSH(arena, int, *change_ids, *count) = node->symbol->change_id;
    for (int i = 0; node_has_operands(node) && i < node->count; i++)
        gather_change_ids(arena, &node->operands[i], seen, change_ids, count);
}

Formula formula_from_tree(Arena *arena, const Node *written, Cell cell, uint32_t salt)
{
    FormulaBody *body = ARENA_NEW(arena, FormulaBody, 1);
    *body = (FormulaBody){.written = written, .cell = cell};
    if (written->kind == NODE_CONSTANT) {
        body->tree = written;
        return (Formula){.shape = SHAPE_CONSTANT, .salt = salt, .value = written->value, .body = body};
    }
    if (written->reads & READS_STATE) {
        g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
        int *change_ids = NULL;
        gather_change_ids(arena, written, seen, &change_ids, &body->change_id_count);
        body->change_ids = change_ids;
    }
    return (Formula){.shape = SHAPE_TREE, .reads = written->reads, .salt = salt, .body = body};
}

int formula_terms(Arena *arena, const Formula *formula, Formula **terms)
{
    const Node *whole = formula_given(formula) ? formula->body->written : NULL;
    if (!whole || whole->kind != NODE_AND || whole->enclosed) {
        *terms = ARENA_COPY(arena, Formula, formula, 1);
        return 1;
    }
    *terms = ARENA_NEW(arena, Formula, whole->count);
    for (int i = 0; i < whole->count; i++) {
        Node *term = ARENA_COPY(arena, Node, &whole->operands[i], 1);
        term->guarded = i > 0;
        (*terms)[i] = formula_from_tree(arena, term, formula->body->cell, formula->salt);
    }
    return whole->count;
}

typedef struct {
    Arena *arena;
    const Formula *whole;
    unsigned wanted; /* READS_JOB or READS_STATE */
    Formula *items;
    int count;
} Parts;

static bool is_part(const Parts *parts, const Node *node)
{
    return node->reads & parts->wanted && !(node->reads & READS_STATE_AND_JOB & ~parts->wanted);
}

static Formula part_from(Arena *arena, const Formula *whole, const Node *node, PartUse use)
{
    Node *tree = ARENA_COPY(arena, Node, node, 1);
    tree->link = 0;
    if (node_has_operands(node) || (use != PART_VALUE && node->kind != NODE_ATTRIBUTE_VERSUS)) {
        Node part = node_branch(NODE_PART, tree, 1);
        part.code = (uint8_t)use;
        tree = ARENA_COPY(arena, Node, &part, 1);
    }
    FormulaBody *body = ARENA_NEW(arena, FormulaBody, 1);
    *body = (FormulaBody){.written = whole->body->written, .tree = tree, .cell = whole->body->cell};
    return (Formula){.shape = SHAPE_TREE, .reads = node->reads, .salt = whole->salt, .body = body};
}

static void add_part(Parts *parts, const Node *node, PartUse use)
{
    const Formula part = part_from(parts->arena, parts->whole, node, use);
    *ARENA_PUSH(parts->arena, Formula, parts->items, parts->count) = part;
}

/* The terms of an `and` or an `or` that would be parts make one part together, because only their joint truth
 * matters. */
static void add_joint_part(Parts *parts, const Node *logic)
{
    Node *terms = NULL;
    int count = 0;
    for (int i = 0; i < logic->count; i++) {
        if (is_part(parts, &logic->operands[i]))
            *ARENA_PUSH(parts->arena, Node, terms, count) = logic->operands[i];
    }
    if (count) {
        const Node joint = count == 1 ? terms[0] : node_branch(logic->kind, terms, count);
        add_part(parts, &joint, PART_TRUTH);
    }
}

/* The state holds whole numbers, except in images. */
static bool is_whole(const Node *node)
{
    const bool rounds = node->kind >= NODE_FLOOR && node->kind <= NODE_ROUND;
    const bool is_truth = (node->kind >= NODE_COMPARISON && node->kind <= NODE_NOT) ||
                          node->kind == NODE_STATE_VERSUS || node->kind == NODE_ATTRIBUTE_VERSUS;
    if (node->kind == NODE_STATE)
        return node->symbol->kind != SYMBOL_IMAGE;
    if (rounds || is_truth)
        return true;
    if (node->kind == NODE_CONSTANT)
        return node->value == floor(node->value);
    bool whole = node->kind == NODE_SUM || node->kind == NODE_PRODUCT ||
                 (node->kind >= NODE_IF && node->kind <= NODE_ABS);
    for (int i = 0; whole && i < node->count; i++)
        whole = is_whole(&node->operands[i]) && !(node->kind == NODE_PRODUCT && node->operands[i].link);
    return whole;
}

static bool others_are_whole(const Node *node, int position)
{
    for (int i = 0; i < node->count; i++)
        if (i != position && !is_whole(&node->operands[i]))
            return false;
    return true;
}

/* What matters of an operand, if `use` is what matters of the node. */
static PartUse operand_use(const Node *node, int position, PartUse use)
{
    if (node->kind == NODE_AND || node->kind == NODE_OR || node->kind == NODE_NOT)
        return PART_TRUTH;
    if (node->kind == NODE_IF)
        return position == 0 ? PART_TRUTH : use;
    const bool compared = node->kind == NODE_COMPARISON || (node->kind == NODE_SUM && use == PART_STEP);
    return compared && !is_whole(&node->operands[position]) && others_are_whole(node, position) ? PART_STEP
                                                                                                : PART_VALUE;
}

static void gather_parts(Parts *parts, const Node *node, PartUse use)
{
    if (is_part(parts, node))
        add_part(parts, node, use);
    if (is_part(parts, node) || !(node->reads & parts->wanted))
        return;
    const bool logic = node->kind == NODE_AND || node->kind == NODE_OR;
    if (logic)
        add_joint_part(parts, node);
    for (int i = 0; i < node->count; i++) {
        if (!logic || !is_part(parts, &node->operands[i]))
            gather_parts(parts, &node->operands[i], operand_use(node, i, use));
    }
}

static int find_parts(Arena *arena, const Formula *formula, unsigned wanted, bool condition, Formula **parts)
{
    Parts found = {.arena = arena, .whole = formula, .wanted = wanted};
    if (formula->shape == SHAPE_TREE)
        gather_parts(&found, formula->body->tree, condition ? PART_TRUTH : PART_VALUE);
    *parts = found.items;
    return found.count;
}

int formula_job_parts(Arena *arena, const Formula *formula, bool condition, Formula **parts)
{
    return find_parts(arena, formula, READS_JOB, condition, parts);
}

int formula_state_parts(Arena *arena, const Formula *formula, bool condition, Formula **parts)
{
    return find_parts(arena, formula, READS_STATE, condition, parts);
}

static bool is_same_tree(const Node *a, const Node *b)
{
    bool same = a->kind == b->kind && a->code == b->code && a->link == b->link && a->index == b->index;
    if (a->kind == NODE_CONSTANT || a->kind == NODE_ATTRIBUTE_VERSUS)
        return same && a->value == b->value;
    for (int i = 0; same && node_has_operands(a) && i < a->count; i++)
        same = is_same_tree(&a->operands[i], &b->operands[i]);
    return same;
}

static int list_part(JobParts *list, Formula part)
{
    for (int i = 0; i < MIN(list->count, JOB_PART_LIMIT); i++)
        if (list->items[i].reads == part.reads && is_same_tree(list->items[i].body->tree, part.body->tree))
            return i;
    if (list->count++ >= JOB_PART_LIMIT)
        return 0;
    list->items[list->count - 1] = part;
    return list->count - 1;
}

int job_parts_add_attribute(Arena *arena, JobParts *list, int attribute)
{
    const Node node = {.kind = NODE_ATTRIBUTE, .reads = READS_ATTRIBUTE, .index = attribute};
    return list_part(list, part_from(arena, &(Formula){.body = &(FormulaBody){0}}, &node, PART_VALUE));
}

static Node substitute(const Parts *parts, const Node *node, PartUse use, JobParts *list, uint32_t *used)
{
    Node result = *node;
    if (is_part(parts, node)) {
        Formula part = part_from(parts->arena, parts->whole, node, use);
        part.reads |=
            parts->whole->reads & READS_PLAN; /* so it sees the times of the row as the whole does */
        result = (Node){.kind = NODE_ATTRIBUTE, .link = node->link, .index = list_part(list, part)};
        *used |= 1U << result.index;
    } else if (node->reads & READS_JOB) {
        Node *operands = ARENA_NEW(parts->arena, Node, node->count);
        for (int i = 0; i < node->count; i++)
            operands[i] = substitute(parts, &node->operands[i], operand_use(node, i, use), list, used);
        result.operands = operands;
    }
    return result;
}

Formula formula_over_parts(Arena *arena, const Formula *formula, bool condition, JobParts *list,
                           uint32_t *used)
{
    Formula result = *formula;
    if (formula->shape != SHAPE_TREE)
        return result;
    const Parts parts = {.arena = arena, .whole = formula, .wanted = READS_JOB};
    const Node tree =
        substitute(&parts, formula->body->tree, condition ? PART_TRUTH : PART_VALUE, list, used);
    FormulaBody *body = ARENA_COPY(arena, FormulaBody, formula->body, 1);
    body->tree = ARENA_COPY(arena, Node, &tree, 1);
    result.body = body;
    return result;
}

int formula_demanded_attribute(const Formula *formula, double *value)
{
    const Node *tree = formula->shape == SHAPE_TREE ? formula->body->tree : NULL;
    if (!tree || tree->kind != NODE_ATTRIBUTE_VERSUS || tree->code != RELATION_EQUAL)
        return -1;
    *value = tree->value;
    return tree->index;
}

bool formula_reads_parameter(const Formula *formula)
{
    return formula->body && formula->body->written && formula->body->written->has_parameter;
}

static void mark_leaves(const Node *node, NodeKind kind, bool *marks)
{
    if (node->kind == kind)
        marks[node->index] = true;
    for (int i = 0; node_has_operands(node) && i < node->count; i++)
        mark_leaves(&node->operands[i], kind, marks);
}

void formula_mark_attributes(const Formula *formula, bool *marks)
{
    if (formula_given(formula))
        mark_leaves(formula->body->written, NODE_ATTRIBUTE, marks);
}

void formula_mark_parameters(const Formula *formula, bool *marks)
{
    if (formula_reads_parameter(formula))
        mark_leaves(formula->body->written, NODE_PARAMETER, marks);
}
