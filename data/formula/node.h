/* The tree of a formula, which is private to data/formula/. A formula has two trees: the one as written, and
 * the bound one, in which parameters have become constants. Some kinds of node occur in only one of them. A
 * tree does not change once it is built. */
#ifndef DATA_FORMULA_NODE_H
#define DATA_FORMULA_NODE_H

#include "data/formula/formula.h"
#include "data/random/distribution.h"

typedef enum {
    /* Leaves. */
    NODE_CONSTANT,
    NODE_STATE,            /* state[index] */
    NODE_ATTRIBUTE,        /* attributes[index] */
    NODE_LOCAL,            /* locals[index] */
    NODE_PARAMETER,        /* only as written */
    NODE_TEXT,             /* only as written: a constant that is not for arithmetic */
    NODE_STATE_VERSUS,     /* state[index] compared with `value` by the relation `code` */
    NODE_ATTRIBUTE_VERSUS, /* attributes[index], likewise */
    NODE_EXPONENTIAL,      /* with the mean `value` */
    NODE_SAMPLER,
    NODE_EMPIRICAL,
    NODE_CONSTANT_DISCRETE, /* discrete() of `count` constant outcomes */
    /* These have `count` operands, so that a long sum is wide and not deep. */
    NODE_SUM,
    NODE_PRODUCT,
    NODE_COMPARISON,
    NODE_AND,
    NODE_OR,
    NODE_NOT,
    NODE_POWER,
    NODE_IF,
    NODE_MIN,
    NODE_MAX,
    NODE_ABS,
    NODE_FLOOR,
    NODE_CEIL,
    NODE_ROUND,
    NODE_SQRT,
    NODE_MOD,
    NODE_DISTRIBUTION, /* distribution_at(code) */
    NODE_DISCRETE,
    NODE_PART, /* of formula_job_parts: never faults, and keeps what the PartUse in `code` needs */
} NodeKind;

enum { NODE_KIND_COUNT = NODE_PART + 1 };

/* What matters of a part's value. */
typedef enum {
    PART_VALUE,
    PART_TRUTH, /* only whether it is 0 */
    PART_STEP,  /* only how it compares with whole numbers */
} PartUse;

/* How an operand joins those before it. A relation is the set of outcomes for which it holds. */
enum { LINK_INVERSE = 1 }; /* subtracted, or divided by */
enum { RELATION_LESS = 1, RELATION_EQUAL = 2, RELATION_GREATER = 4 };

typedef struct {
    double value;
    double up_to; /* the probabilities so far, its own included */
} DiscreteOutcome;

struct Node {
    uint8_t kind;
    uint8_t code;
    uint8_t link;
    uint8_t reads;
    union {
        int index;
        int count;
    };
    uint16_t ordinal;   /* of a random call, among those of its formula */
    bool has_parameter; /* as written: it or an operand is one */
    bool enclosed;      /* as written: in parentheses */
    bool guarded;       /* of formula_terms: other terms come before it */
    union {
        double value;
        const Node *operands;
        Symbol *symbol; /* of a state, an attribute or a parameter as written; of a series */
        const Sampler *sampler;
        const DiscreteOutcome *outcomes;
    };
};

static inline bool node_has_operands(const Node *node)
{
    return node->kind >= NODE_SUM;
}

/* Whether the operand is one of the values that an `if` or a `discrete` chooses from. */
static inline bool node_is_outcome(const Node *node, int position)
{
    return node->kind == NODE_IF ? position > 0 : node->kind == NODE_DISCRETE && position % 2 == 0;
}

static inline Node node_constant(double value)
{
    return (Node){.kind = NODE_CONSTANT, .value = value};
}

/* Takes `operands` as they are, and gathers what they read. */
Node node_branch(NodeKind kind, const Node *operands, int count);

/* Makes a formula from a tree and the cell that it is written in. The result is not bound, unless it is a
 * plain number. */
Formula formula_from_tree(Arena *arena, const Node *written, Cell cell, uint32_t salt);

/* Evaluates a bound node, with each distribution at its mean. */
double node_mean(const Node *node, Scope *scope);

/* Evaluates a bound node of the formula that has this salt. */
double node_eval(const Node *node, Scope *scope, uint32_t salt);

#endif
