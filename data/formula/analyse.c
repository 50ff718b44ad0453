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

static void add_part(Parts *parts, const Node *node, PartUse use)
{
    const Node *tree = ARENA_COPY(parts->arena, Node, node, 1);
    if (node_has_operands(node) || (use != PART_VALUE && node->kind != NODE_ATTRIBUTE_VERSUS)) {
        Node part = node_branch(NODE_PART, tree, 1);
        part.code = (uint8_t)use;
        tree = ARENA_COPY(parts->arena, Node, &part, 1);
    }
    FormulaBody *body = ARENA_NEW(parts->arena, FormulaBody, 1);
    *body =
        (FormulaBody){.written = parts->whole->body->written, .tree = tree, .cell = parts->whole->body->cell};
    *ARENA_PUSH(parts->arena, Formula, parts->items, parts->count) =
        (Formula){.shape = SHAPE_TREE, .reads = node->reads, .salt = parts->whole->salt, .body = body};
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

/* The state holds only whole numbers. */
static bool is_whole(const Node *node)
{
    const bool rounds = node->kind >= NODE_FLOOR && node->kind <= NODE_ROUND;
    const bool is_truth = (node->kind >= NODE_COMPARISON && node->kind <= NODE_NOT) ||
                          node->kind == NODE_STATE_VERSUS || node->kind == NODE_ATTRIBUTE_VERSUS;
    if (node->kind == NODE_STATE || rounds || is_truth)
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

/* Makes the slope of a node in the one part that reads the job. Says false if it is no straight line. */
static bool find_slope(Arena *arena, const Node *node, Node *slope)
{
    if (!(node->reads & READS_JOB) || !(node->reads & READS_STATE)) {
        *slope = node_constant((node->reads & READS_JOB) != 0);
        slope->link = node->link;
        return true;
    }
    if (node->kind != NODE_SUM && node->kind != NODE_PRODUCT && node->kind != NODE_IF)
        return false;
    Node *operands = ARENA_COPY(arena, Node, node->operands, node->count);
    for (int i = 0; i < node->count; i++) {
        const bool reads_job = operands[i].reads & READS_JOB;
        const bool is_term = node->kind == NODE_SUM || node_is_outcome(node, i);
        if (reads_job && !is_term && (node->kind == NODE_IF || operands[i].link))
            return false;
        if ((reads_job || is_term) && !find_slope(arena, &node->operands[i], &operands[i]))
            return false;
    }
    *slope = node_branch(node->kind, operands, node->count);
    slope->link = node->link;
    return true;
}

FormulaLine formula_line(Arena *arena, const Formula *formula)
{
    Formula *numbers;
    Node *slope = ARENA_NEW(arena, Node, 1);
    if (formula_job_parts(arena, formula, false, &numbers) != 1 ||
        !find_slope(arena, formula->body->tree, slope))
        return (FormulaLine){0};
    FormulaBody *body = ARENA_COPY(arena, FormulaBody, formula->body, 1);
    body->tree = slope;
    return (FormulaLine){numbers[0], {.shape = SHAPE_TREE, .reads = slope->reads, .body = body}};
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
