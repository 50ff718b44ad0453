/* A formula goes through three stages. It is parsed once, with the model. It is bound once for each design,
 * which puts the parameters in and folds the constants. It is then evaluated in runs. Only a bound formula
 * may be evaluated. Evaluation changes nothing but its Scope, so threads may share a formula. */
#ifndef DATA_FORMULA_FORMULA_H
#define DATA_FORMULA_FORMULA_H

#include "data/base/rounding.h"
#include "data/formula/list_item.h"
#include "data/formula/names.h"
#include "data/schema/reads.h"

#include <math.h>
#include <stdint.h>

/* Characters in a formula, and parentheses, calls and signs inside one another. */
enum { FORMULA_LENGTH_LIMIT = 100000, FORMULA_DEPTH_LIMIT = 100 };

typedef enum {
    SHAPE_ABSENT,      /* an empty cell, or one with an error; value 0 */
    SHAPE_CONSTANT,    /* `value` */
    SHAPE_EXPONENTIAL, /* value * stream_exponential(stream_key(scope key, salt)) */
    SHAPE_TREE,
} FormulaShape;

typedef struct Node Node;

typedef struct {
    const Node *written;
    const Node *tree; /* NULL until bound; formula_parse binds at once what reads no parameter */
    Cell cell;        /* its text and place */
    int change_id_count;
    const int *change_ids; /* the distinct elements and queues that it reads, as written */
} FormulaBody;

/* A Formula is small, and is passed and stored by value. */
typedef struct {
    uint8_t shape;
    uint8_t reads; /* as written, before any folding */
    uint32_t salt; /* of its purpose */
    double value;
    const FormulaBody *body; /* NULL only if absent */
} Formula;

typedef enum {
    LOCAL_PLANNED,
    LOCAL_DAY,
    LOCAL_NOW,
    LOCAL_CLOCK,
    LOCAL_WEEKDAY,
    LOCAL_DISTANCE,
    LOCAL_RUNNING,
    LOCAL_DURATION,
    LOCAL_COUNT
} Local;

/* What a formula sees. Only the parts that its `reads` names need be filled in. */
typedef struct {
    const double *state;
    const double *attributes;
    double locals[LOCAL_COUNT];
    uint64_t key;      /* of this job's visit, this outage, ...: with the salt it decides every draw */
    const char *fault; /* set on a division by zero or impossible arguments, as words for the user */
    bool typical; /* Nothing is drawn: each distribution gives its mean, and each choice the likeliest. */
} Scope;

typedef struct {
    Arena *arena;
    Diagnostics *diagnostics;
    const double *parameters;
} Binder;

static inline bool formula_given(const Formula *formula)
{
    return formula->shape != SHAPE_ABSENT;
}

/* `allowed` holds READS_ and FORMULA_ bits. `purpose` is a hash of what its random draws are for. */
Formula formula_parse(Loader *loader, Cell cell, unsigned allowed, uint64_t purpose);

/* The FORMULA_ bits for the cells of a column of times of day, judged by all of them together. */
unsigned formula_time_column(const Loader *loader, Table table, const char *column);

/* The same for the arrivals or departures of a line timetable. */
unsigned formula_timetable_column(const Loader *loader, Table table, const char *column);

/* Replaces a parsed formula by one with the parameters put in and the constants folded. A constant that
 * is not finite, or a distribution with impossible constant arguments, is an error. */
void formula_bind(Formula *formula, Binder *binder);

/* The value of a parsed formula that reads parameters only; `otherwise` if it is absent or in error. */
double formula_constant(const Formula *formula, Binder *binder, double otherwise);

/* Evaluates a bound formula of any shape. The caller must check `scope->fault`, and that the result is
 * finite. */
double formula_eval(const Formula *formula, Scope *scope);

/* As formula_eval, but each distribution gives its mean. Exact where the formula is linear in its draws. */
double formula_mean(const Formula *formula, Scope *scope);

/* Splits a parsed formula at its top-level `and`, and gives the number of terms. With no `and`, the formula
 * is its only term. */
int formula_terms(Arena *arena, const Formula *formula, Formula **terms);

/* Finds the largest parts of a bound formula that read the job but no state. If all these parts are equal for
 * two jobs, the formula gives both the same value in any state. A part gives 0 or 1 where only its truth
 * matters; `condition` says that this is so for the whole formula. A part never sets a fault, and gives
 * -DBL_MAX instead. */
int formula_job_parts(Arena *arena, const Formula *formula, bool condition, Formula **parts);

bool formula_reads_parameter(const Formula *formula);

/* Sets marks[i] for each attribute i that a parsed formula reads. */
void formula_mark_attributes(const Formula *formula, bool *marks);

/* The same for each parameter that it reads. */
void formula_mark_parameters(const Formula *formula, bool *marks);

#endif
