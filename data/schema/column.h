/* What is known about one column of a table, or about one setting.
 *
 * Each column is described once, in a list in operation_columns.h, table_columns.h or setting_columns.h. The
 * check of the headings, the parsing and binding of formulas, the public listing and the tables of the manual
 * all come from those lists.
 *
 * A list is a macro with two kinds of entry. Both give the name, the type, the line of help, and then any
 * other fields of Column.
 *
 * - FORMULA is a cell that holds one formula. The entry adds a field of that name to the struct that has
 *   FORMULA_FIELDS of the list. columns_read and columns_bind, in data/formula/column_formula.h, then fill
 *   it in, so it needs no other code.
 * - COLUMN is any other cell. The module that owns the table reads it. */
#ifndef DATA_SCHEMA_COLUMN_H
#define DATA_SCHEMA_COLUMN_H

#include "data/schema/reads.h"

#include <stdbool.h>

typedef enum {
    COLUMN_NEW_NAME,    /* The cell gives something its name. */
    COLUMN_NAME,        /* It holds one name of something that another cell declares. */
    COLUMN_LIST,        /* It holds several names. Some lists allow an amount after each. */
    COLUMN_ASSIGNMENTS, /* It holds items of the form `name = value`. */
    COLUMN_TEXT,
    COLUMN_WORD, /* It holds one of `words`. */
    COLUMN_FLAG, /* It holds yes or no. */
    COLUMN_HOURS,
    /* The rest are formulas. */
    COLUMN_NUMBER,
    COLUMN_AMOUNT, /* It is a whole number. */
    COLUMN_DURATION,
    COLUMN_TIME, /* It is a time of day, or a time since the first midnight. */
    COLUMN_CONDITION,
    COLUMN_PROBABILITY,
    COLUMN_TYPE_COUNT
} ColumnType;

/* Whose a setting is, in a model that has components. */
typedef enum {
    OWNER_WHOLE_MODEL, /* There can be only one value, so a component that gives another is an error. */
    OWNER_EXPERIMENT,  /* A component's value serves only when that component is run alone. */
    OWNER_COMPONENT,   /* Each component keeps its own value. */
} SettingOwner;

typedef struct Column {
    const char *name;
    ColumnType type;
    const char *help;      /* This is one or two sentences, with `code` marked as in Markdown. */
    const char *otherwise; /* An empty cell means the same as this text. NULL if no text does. */
    const char *unit;      /* Durations and times need none: they are in time_unit. */
    const char *words;     /* These are the fixed words that the cell may hold, separated by spaces. */
    const char *names;     /* These are the kinds of name that it takes, as istra_schema.h lists them. */
    unsigned reads;        /* These READS_ and FORMULA_ bits say what its formulas may read. */
    bool has_field;        /* It is a FORMULA entry. */
    bool not_negative;     /* Its value, or each amount and time in its list, cannot be below 0. */

    /* This is for elements.csv. If it is set, the column has an effect only on some kinds of row. */
    struct {
        const char *kinds; /* These are words of the column `kind`, separated by spaces. */
        const char *text;  /* This says the same in a message, after "it is for". */
    } only_for;

    /* These are for operations.csv. */
    bool decides_start;    /* It bears on whether a waiting job can start, or on which starts first. */
    bool whole_operation;  /* It stands on the operation's first row only. */
    bool at_stand;         /* An operation that a `join` names may have it. */
    const char *companion; /* It has no effect unless this other column is filled in. */

    /* These are for settings. There are no bounds if `high` is 0. */
    SettingOwner owner;
    double low, high;
} Column;

typedef struct {
    int count;
    const Column *items;
} ColumnList;

typedef struct {
    const char *name;    /* "operations", for operations.csv */
    const char *columns; /* separated by spaces; no row may leave the first one empty */
    bool required;
    bool open; /* other columns are allowed, as in arrivals.csv */
} TableFormat;

/* NOLINTBEGIN(bugprone-macro-parentheses): `column` is declared here. */
#define EACH_COLUMN(column, list)                                                                            \
    for (const Column *column = (list).items; (column) < (list).items + (list).count; (column)++)
/* NOLINTEND(bugprone-macro-parentheses) */

#define COLUMN_SKIPPED(...)
#define COLUMN_FIELD(name, ...) Formula name;
#define COLUMN_PLACEHOLDER(name, ...) char name;

#define COLUMN_COUNT(LIST) (int)sizeof(struct {LIST(COLUMN_PLACEHOLDER, COLUMN_PLACEHOLDER)})

/* Declares a Formula for each FORMULA entry of the list. `formulas` is the same fields as an array. */
#define FORMULA_FIELDS(LIST)                                                                                 \
    union {                                                                                                  \
        struct {                                                                                             \
            LIST(COLUMN_SKIPPED, COLUMN_FIELD)                                                               \
        };                                                                                                   \
        Formula formulas[sizeof(struct {LIST(COLUMN_SKIPPED, COLUMN_PLACEHOLDER)})];                         \
    }

/* Gives NULL if the list has no column of that name. */
const Column *column_find(const ColumnList *list, const char *name);

/* The list must have a column of that name. */
const Column *column_named(const ColumnList *list, const char *name) __attribute__((returns_nonnull));

#endif
