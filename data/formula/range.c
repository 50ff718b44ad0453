#include "data/formula/range.h"

#include "data/formula/node.h"
#include "data/random/stream.h"

#include <glib.h>

typedef struct {
    const RangeScope *scope;
    uint32_t salt;
} RangeContext;

static Range range_of(const Node *node, const RangeContext *context);

static Range truth(bool must, bool may)
{
    return (Range){must, may};
}

static Range read_slot(const Range *slots, int index)
{
    return slots ? slots[index] : RANGE_ANY;
}

static Range read_state(const RangeScope *scope, int index)
{
    return scope->values ? range_at(scope->values[index]) : read_slot(scope->state, index);
}

static Range compare(Range a, unsigned relation, Range b)
{
    const double least = a.low - b.high, most = a.high - b.low;
    unsigned possible = 0;
    possible |= !(least >= -FORMULA_EPSILON) ? RELATION_LESS : 0;
    possible |= !(most <= FORMULA_EPSILON) ? RELATION_GREATER : 0;
    possible |= !(least > FORMULA_EPSILON) && !(most < -FORMULA_EPSILON) ? RELATION_EQUAL : 0;
    return truth(!(possible & ~relation), possible & relation);
}

static Range add(Range a, Range b)
{
    const Range sum = {a.low + b.low, a.high + b.high};
    return isnan(sum.low) || isnan(sum.high) ? RANGE_ANY : sum;
}

static Range scale(Range a, Range b, bool divide)
{
    if (divide && !range_must_hold(b))
        return RANGE_ANY;
    if (a.low == a.high && b.low == b.high) {
        const double value = divide ? a.low / b.low : a.low * b.low;
        return range_at(isnan(value) ? 0 : value);
    }
    Range result = {INFINITY, -INFINITY};
    for (int corner = 0; corner < 4; corner++) {
        const double x = corner & 1 ? a.high : a.low, y = corner & 2 ? b.high : b.low;
        const double value = divide ? x / y : x * y;
        result = range_hull(result, range_at(isnan(value) ? 0 : value));
    }
    return result;
}

/* Gives the range of a node that combines its operands one after another. */
static Range accumulate(const Node *node, const RangeContext *context)
{
    Range total =
        range_at(node->kind == NODE_PRODUCT || node->kind == NODE_AND || node->kind == NODE_COMPARISON);
    Range last = total;
    for (int i = 0; i < node->count; i++) {
        const Range next = range_of(&node->operands[i], context);
        const unsigned link = node->operands[i].link;
        if (node->kind == NODE_SUM)
            total = add(total, link ? (Range){-next.high, -next.low} : next);
        else if (node->kind == NODE_PRODUCT)
            total = scale(total, next, link);
        else if (node->kind == NODE_AND)
            total = truth(total.low && range_must_hold(next), total.high && range_may_hold(next));
        else if (node->kind == NODE_OR)
            total = truth(total.low || range_must_hold(next), total.high || range_may_hold(next));
        else if (node->kind == NODE_COMPARISON)
            total = i ? scale(total, compare(last, link, next), false) : total;
        else if (node->kind == NODE_MIN)
            total = i ? (Range){MIN(total.low, next.low), MIN(total.high, next.high)} : next;
        else
            total = i ? (Range){MAX(total.low, next.low), MAX(total.high, next.high)} : next;
        last = next;
    }
    return total;
}

/* Evaluates a node that reads only constants and random values. */
static Range evaluate_draw(const Node *node, const RangeContext *context)
{
    Scope scope = {.key = context->scope->key};
    const bool drawn = context->scope->random == RANDOM_AS_DRAW;
    const double value = drawn ? node_eval(node, &scope, context->salt) : node_mean(node, &scope);
    return scope.fault || isnan(value) ? RANGE_ANY : range_at(value);
}

/* Evaluates the node with its operands at these values. It has at most three operands. */
static Range apply(const Node *node, const double *values, const RangeContext *context)
{
    Node operands[DISTRIBUTION_ARGUMENTS], applied = *node;
    for (int i = 0; i < node->count; i++)
        operands[i] = node_constant(values[i]);
    applied.operands = operands;
    return evaluate_draw(&applied, context);
}

/* A power with a fixed exponent above 0 has its extremes at the ends of the base, or at 0. */
static Range power(Range base, Range exponent)
{
    const double p = exponent.low;
    if (!range_is_point(exponent) || p <= 0 || (base.low < 0 && p != floor(p)))
        return RANGE_ANY;
    const Range ends = range_hull(range_at(pow(base.low, p)), range_at(pow(base.high, p)));
    return range_must_hold(base) ? ends : range_hull(ends, range_at(0));
}

static Range call(const Node *node, const RangeContext *context)
{
    double lows[DISTRIBUTION_ARGUMENTS] = {0}, highs[DISTRIBUTION_ARGUMENTS] = {0};
    bool known = node->kind != NODE_DISTRIBUTION || context->scope->random != RANDOM_AS_RANGE;
    for (int i = 0; i < node->count; i++) {
        const Range operand = range_of(&node->operands[i], context);
        lows[i] = operand.low;
        highs[i] = operand.high;
        known = known && range_is_point(operand);
    }
    if (node->kind == NODE_ABS)
        return (Range){MAX(0, MAX(lows[0], -highs[0])), MAX(-lows[0], highs[0])};
    if (known)
        return apply(node, lows, context);
    if (node->kind == NODE_POWER)
        return power((Range){lows[0], highs[0]}, (Range){lows[1], highs[1]});
    if (node->kind == NODE_DISTRIBUTION)
        return RANGE_ANY;
    if (node->kind == NODE_MOD)
        return (Range){fmin(0, lows[1]), fmax(0, highs[1])};
    return (Range){apply(node, lows, context).low, apply(node, highs, context).high};
}

static Range discrete(const Node *node, const RangeContext *context)
{
    const double u =
        stream_uniform(stream_key(context->scope->key, context->salt + ((uint64_t)node->ordinal << 32)));
    Range any = {INFINITY, -INFINITY}, mean = range_at(0), drawn = RANGE_ANY;
    bool known = context->scope->random != RANDOM_AS_RANGE;
    double total = 0;
    for (const Node *pair = node->operands; pair < node->operands + node->count; pair += 2) {
        const Range value = range_of(pair, context), p = range_of(pair + 1, context);
        known = known && range_is_point(p);
        any = range_hull(any, value);
        mean = add(mean, scale(value, p, false));
        drawn = p.low > 0 && total <= u ? value : drawn;
        total += p.low;
    }
    return !known ? any : context->scope->random == RANDOM_AS_MEAN ? mean : drawn;
}

/* All that a distribution with constant arguments can give. */
static Range support(const Node *node)
{
    if (node->kind == NODE_EXPONENTIAL)
        return RANGE_NOT_NEGATIVE;
    Range any = {INFINITY, -INFINITY};
    for (int i = 0; node->kind == NODE_EMPIRICAL && i < node->symbol->sample_count; i++)
        any = range_hull(any, range_at(node->symbol->samples[i]));
    if (node->kind == NODE_SAMPLER)
        sampler_bounds(node->sampler, &any.low, &any.high);
    for (int i = 0; node->kind == NODE_CONSTANT_DISCRETE && i < node->count; i++)
        any = range_hull(any, range_at(node->outcomes[i].value));
    return any;
}

static Range choice(const Node *node, const RangeContext *context)
{
    const Range test = range_of(node->operands, context);
    if (range_must_hold(test) || !range_may_hold(test))
        return range_of(node->operands + (range_must_hold(test) ? 1 : 2), context);
    return range_hull(range_of(node->operands + 1, context), range_of(node->operands + 2, context));
}

static Range range_of(const Node *node, const RangeContext *context)
{
    const RangeScope *scope = context->scope;
    switch ((NodeKind)node->kind) {
    case NODE_CONSTANT:
        return range_at(node->value);
    case NODE_STATE:
        return read_state(scope, node->index);
    case NODE_ATTRIBUTE:
        return read_slot(scope->attributes, node->index);
    case NODE_LOCAL:
        return scope->locals ? scope->locals[node->index] : RANGE_NOT_NEGATIVE;
    case NODE_STATE_VERSUS:
        return compare(read_state(scope, node->index), node->code, range_at(node->value));
    case NODE_ATTRIBUTE_VERSUS:
        return compare(read_slot(scope->attributes, node->index), node->code, range_at(node->value));
    case NODE_EXPONENTIAL:
    case NODE_SAMPLER:
    case NODE_EMPIRICAL:
    case NODE_CONSTANT_DISCRETE:
        return scope->random == RANDOM_AS_RANGE ? support(node) : evaluate_draw(node, context);
    case NODE_SUM:
    case NODE_PRODUCT:
    case NODE_COMPARISON:
    case NODE_AND:
    case NODE_OR:
    case NODE_MIN:
    case NODE_MAX:
        return accumulate(node, context);
    case NODE_NOT: {
        const Range operand = range_of(node->operands, context);
        return truth(!range_may_hold(operand), !range_must_hold(operand));
    }
    case NODE_IF:
        return choice(node, context);
    case NODE_POWER:
    case NODE_ABS:
    case NODE_FLOOR:
    case NODE_CEIL:
    case NODE_ROUND:
    case NODE_SQRT:
    case NODE_MOD:
    case NODE_DISTRIBUTION:
        return call(node, context);
    case NODE_DISCRETE:
        return discrete(node, context);
    case NODE_PARAMETER:
    case NODE_TEXT:
    case NODE_PART:
        break;
    }
    return RANGE_ANY;
}

/* Whether its mean follows from the means of its draws, which are independent. */
static bool is_linear(const Node *node)
{
    for (int i = 0; node_has_operands(node) && i < node->count; i++) {
        const Node *operand = &node->operands[i];
        const bool carries = node->kind == NODE_SUM || (node->kind == NODE_PRODUCT && !operand->link) ||
                             (node->kind == NODE_IF && i > 0) || (node->kind == NODE_DISCRETE && i % 2 == 0);
        if (operand->reads & READS_RANDOM && !(carries && is_linear(operand)))
            return false;
    }
    return true;
}

static Range average(const Formula *formula, const RangeScope *scope)
{
    RangeScope drawn = *scope;
    drawn.random = RANDOM_AS_DRAW;
    Range total = range_at(0);
    for (int i = 0; i < scope->draws; i++) {
        drawn.key = stream_key(scope->key, (uint64_t)i);
        total = add(total, formula_range(formula, &drawn));
    }
    return scale(total, range_at(scope->draws), true);
}

Range formula_range(const Formula *formula, const RangeScope *scope)
{
    if (scope->random == RANDOM_AS_MEAN && scope->draws && formula->shape == SHAPE_TREE &&
        !is_linear(formula->body->tree))
        return average(formula, scope);
    const RangeContext context = {scope, formula->salt};
    if (formula->shape == SHAPE_EXPONENTIAL)
        return range_of(&(Node){.kind = NODE_EXPONENTIAL, .value = formula->value}, &context);
    return formula->shape == SHAPE_TREE ? range_of(formula->body->tree, &context) : range_at(formula->value);
}
