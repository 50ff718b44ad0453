/* Evaluates the bound tree of a formula. Only what decides the value is read, so a branch of an `if` that is
 * not taken can cause no fault. A fault gives 0, and the first one is kept in the scope. */
#include "data/formula/node.h"
#include "data/random/stream.h"

#include <assert.h>
#include <float.h>

/* In place of a salt: distributions give their means. */
#define MEANS UINT64_MAX

/* Each kind of node has a small function of its own, so a node pays only for what it does. */
typedef double Evaluator(const Node *node, Scope *scope, uint64_t salt);
static Evaluator *const EVALUATORS[NODE_KIND_COUNT];

static inline double evaluate(const Node *node, Scope *scope, uint64_t salt)
{
    return EVALUATORS[node->kind](node, scope, salt);
}

/* Infinities of one sign are equal. */
static inline bool related(double a, unsigned relation, double b)
{
    const double difference = a - b;
    return relation >> (1 + (difference > FORMULA_EPSILON) - (difference < -FORMULA_EPSILON)) & 1;
}

/* The commonest leaves cost no call. */
static inline double value_of(const Node *node, Scope *scope, uint64_t salt)
{
    if (node->kind == NODE_CONSTANT)
        return node->value;
    if (node->kind == NODE_STATE)
        return scope->state[node->index];
    if (node->kind == NODE_ATTRIBUTE)
        return scope->attributes[node->index];
    return evaluate(node, scope, salt);
}

static inline bool holds(const Node *node, Scope *scope, uint64_t salt)
{
    if (node->kind == NODE_STATE_VERSUS)
        return related(scope->state[node->index], node->code, node->value);
    if (node->kind == NODE_ATTRIBUTE_VERSUS)
        return related(scope->attributes[node->index], node->code, node->value);
    return evaluate(node, scope, salt) != 0;
}

static double fail(Scope *scope, const char *fault)
{
    if (!scope->fault)
        scope->fault = fault;
    return 0;
}

static double sum(const Node *node, Scope *scope, uint64_t salt)
{
    double total = 0;
    for (const Node *term = node->operands, *end = term + node->count; term < end; term++) {
        const double value = value_of(term, scope, salt);
        total += term->link ? -value : value;
    }
    return total;
}

static double product(const Node *node, Scope *scope, uint64_t salt)
{
    double total = 1;
    for (const Node *factor = node->operands, *end = factor + node->count; factor < end; factor++) {
        const double value = value_of(factor, scope, salt);
        if (factor->link && value == 0)
            return fail(scope, "division by zero");
        total = factor->link ? total / value : total * value;
    }
    return total;
}

static double comparison(const Node *node, Scope *scope, uint64_t salt)
{
    double left = value_of(node->operands, scope, salt);
    for (int i = 1; i < node->count; i++) {
        const double right = value_of(&node->operands[i], scope, salt);
        if (!related(left, node->operands[i].link, right))
            return 0;
        left = right;
    }
    return 1;
}

/* Whether some operand's truth is `wanted`; those after it are not read. */
static inline bool any_is(bool wanted, const Node *node, Scope *scope, uint64_t salt)
{
    for (const Node *term = node->operands, *end = term + node->count; term < end; term++) {
        if (holds(term, scope, salt) == wanted)
            return true;
    }
    return false;
}

static double extreme(const Node *node, Scope *scope, uint64_t salt)
{
    double best = value_of(node->operands, scope, salt);
    for (int i = 1; i < node->count; i++) {
        const double value = value_of(&node->operands[i], scope, salt);
        if (node->kind == NODE_MIN ? value < best : value > best)
            best = value;
    }
    return best;
}

static double power(const Node *node, Scope *scope, uint64_t salt)
{
    const double base = value_of(node->operands, scope, salt);
    const double exponent = value_of(node->operands + 1, scope, salt);
    if (base == 0 && exponent < 0)
        return fail(scope, "division by zero");
    const double result = pow(base, exponent);
    return isnan(result) ? fail(scope, "a negative number is raised to a power that is not whole") : result;
}

/* The result has the sign of the divisor, as in a spreadsheet. */
static double modulo(const Node *node, Scope *scope, uint64_t salt)
{
    const double value = value_of(node->operands, scope, salt);
    const double divisor = value_of(node->operands + 1, scope, salt);
    if (divisor == 0)
        return fail(scope, "division by zero");
    const double rest = value - divisor * floor(value / divisor);
    return fabs(rest) < FORMULA_EPSILON || fabs(rest - divisor) < FORMULA_EPSILON ? 0 : rest;
}

static double root(double value, Scope *scope)
{
    return value < -FORMULA_EPSILON ? fail(scope, "sqrt of a negative number") : sqrt(fmax(value, 0));
}

static inline uint64_t draw_key(const Node *node, const Scope *scope, uint64_t salt)
{
    return stream_key(scope->key, salt + ((uint64_t)node->ordinal << 32));
}

static inline double sample(const Sampler *sampler, const Node *node, const Scope *scope, uint64_t salt)
{
    return salt == MEANS || !sampler->draw ? sampler->mean
                                           : sampler->draw(sampler, draw_key(node, scope, salt));
}

static double distribution(const Node *node, Scope *scope, uint64_t salt)
{
    assert(node->count <= DISTRIBUTION_ARGUMENTS);
    double arguments[DISTRIBUTION_ARGUMENTS];
    for (int i = 0; i < node->count; i++)
        arguments[i] = value_of(&node->operands[i], scope, salt);
    Sampler sampler;
    const char *fault = distribution_prepare(distribution_at(node->code), arguments, &sampler);
    return fault ? fail(scope, fault) : sample(&sampler, node, scope, salt);
}

static double empirical(const Node *node, Scope *scope, uint64_t salt)
{
    assert(node->symbol->sample_count > 0);
    const Symbol *series = node->symbol;
    if (salt != MEANS)
        return series->samples[(int)(stream_uniform(draw_key(node, scope, salt)) * series->sample_count)];
    double total = 0;
    for (int i = 0; i < series->sample_count; i++)
        total += series->samples[i];
    return total / series->sample_count;
}

static double constant_discrete(const Node *node, Scope *scope, uint64_t salt)
{
    const DiscreteOutcome *outcomes = node->outcomes;
    if (salt == MEANS) {
        double mean = 0, likeliest = 0, most = 0;
        for (int i = 0; i < node->count; i++) {
            const double p = outcomes[i].up_to - (i ? outcomes[i - 1].up_to : 0);
            mean += outcomes[i].value * p;
            likeliest = p > most + FORMULA_EPSILON ? outcomes[i].value : likeliest;
            most = fmax(most, p);
        }
        return scope->typical ? likeliest : mean;
    }
    const double u = stream_uniform(draw_key(node, scope, salt));
    int first = 0;
    for (int left = node->count; left > 1; left -= left / 2)
        first += outcomes[first + left / 2 - 1].up_to <= u ? left / 2 : 0;
    return outcomes[first].value;
}

/* Reads only the value that is chosen. */
static double discrete(const Node *node, Scope *scope, uint64_t salt)
{
    const double u = stream_uniform(draw_key(node, scope, salt));
    const Node *chosen = node->operands;
    double total = 0, mean = 0, most = 0;
    for (const Node *pair = node->operands, *end = pair + node->count; pair < end; pair += 2) {
        const double p = value_of(pair + 1, scope, salt);
        if (p < -FORMULA_EPSILON)
            return fail(scope, "discrete(value; p; ...) needs each p to be 0 or more");
        if (p <= 0)
            continue;
        if (salt == MEANS)
            mean += p * value_of(pair, scope, salt);
        if (scope->typical ? p > most : total <= u)
            chosen = pair;
        most = fmax(most, p);
        total += p;
    }
    if (!(fabs(total - 1) <= 1e-6))
        return fail(scope, "the probabilities of discrete(value; p; ...) must add up to 1, or 100%");
    return salt == MEANS && !scope->typical ? mean : value_of(chosen, scope, salt);
}

static double part(const Node *node, Scope *scope, uint64_t salt)
{
    const char *earlier = scope->fault;
    scope->fault = NULL;
    const double value = value_of(node->operands, scope, salt);
    const bool failed = scope->fault != NULL;
    scope->fault = earlier;
    if (failed)
        return -DBL_MAX;
    if (node->code == PART_STEP)
        return related(round(value), RELATION_EQUAL, value) ? round(value) : floor(value) + 0.5;
    return node->code == PART_TRUTH ? value != 0 : value;
}

#define EVALUATOR(name, expression)                                                                          \
    static double name(const Node *node, Scope *scope, uint64_t salt)                                        \
    {                                                                                                        \
        (void)node, (void)scope, (void)salt;                                                                 \
        return expression;                                                                                   \
    }
#define OPERAND value_of(node->operands, scope, salt)

EVALUATOR(constant, node->value)
EVALUATOR(state, scope->state[node->index])
EVALUATOR(attribute, scope->attributes[node->index])
EVALUATOR(local, scope->locals[node->index])
EVALUATOR(unbound, fail(scope, "a formula was used before its parameters were put in"))
EVALUATOR(state_versus, related(scope->state[node->index], node->code, node->value))
EVALUATOR(attribute_versus, related(scope->attributes[node->index], node->code, node->value))
EVALUATOR(exponential,
          salt == MEANS ? node->value : node->value * stream_exponential(draw_key(node, scope, salt)))
EVALUATOR(prepared, sample(node->sampler, node, scope, salt))
EVALUATOR(all_hold, !any_is(false, node, scope, salt))
EVALUATOR(some_holds, any_is(true, node, scope, salt))
EVALUATOR(negation, !holds(node->operands, scope, salt))
EVALUATOR(either, value_of(node->operands + (holds(node->operands, scope, salt) ? 1 : 2), scope, salt))
EVALUATOR(magnitude, fabs(OPERAND))
EVALUATOR(rounded_down, floor(OPERAND + FORMULA_EPSILON))
EVALUATOR(rounded_up, ceil(OPERAND - FORMULA_EPSILON) + 0.0) /* never -0 */
EVALUATOR(rounded, round_half_up(OPERAND))
EVALUATOR(square_root, root(OPERAND, scope))

static Evaluator *const EVALUATORS[NODE_KIND_COUNT] = {
    [NODE_CONSTANT] = constant,
    [NODE_STATE] = state,
    [NODE_ATTRIBUTE] = attribute,
    [NODE_LOCAL] = local,
    [NODE_PARAMETER] = unbound,
    [NODE_TEXT] = unbound,
    [NODE_STATE_VERSUS] = state_versus,
    [NODE_ATTRIBUTE_VERSUS] = attribute_versus,
    [NODE_EXPONENTIAL] = exponential,
    [NODE_SAMPLER] = prepared,
    [NODE_EMPIRICAL] = empirical,
    [NODE_CONSTANT_DISCRETE] = constant_discrete,
    [NODE_SUM] = sum,
    [NODE_PRODUCT] = product,
    [NODE_COMPARISON] = comparison,
    [NODE_AND] = all_hold,
    [NODE_OR] = some_holds,
    [NODE_NOT] = negation,
    [NODE_POWER] = power,
    [NODE_IF] = either,
    [NODE_MIN] = extreme,
    [NODE_MAX] = extreme,
    [NODE_ABS] = magnitude,
    [NODE_FLOOR] = rounded_down,
    [NODE_CEIL] = rounded_up,
    [NODE_ROUND] = rounded,
    [NODE_SQRT] = square_root,
    [NODE_MOD] = modulo,
    [NODE_DISTRIBUTION] = distribution,
    [NODE_DISCRETE] = discrete,
    [NODE_PART] = part,
};

double formula_eval(const Formula *formula, Scope *scope)
{
    assert(formula->shape != SHAPE_TREE || formula->body->tree);
    if (formula->shape == SHAPE_TREE)
        return evaluate(formula->body->tree, scope, scope->typical ? MEANS : formula->salt);
    if (formula->shape == SHAPE_EXPONENTIAL && !scope->typical)
        return formula->value * stream_exponential(stream_key(scope->key, formula->salt));
    return formula->value;
}

double node_eval(const Node *node, Scope *scope, uint32_t salt)
{
    return evaluate(node, scope, salt);
}

double node_mean(const Node *node, Scope *scope)
{
    return evaluate(node, scope, MEANS);
}

double formula_mean(const Formula *formula, Scope *scope)
{
    return formula->shape == SHAPE_TREE ? node_mean(formula->body->tree, scope) : formula->value;
}
