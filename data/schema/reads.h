/* What the formulas of a column may read, and what kind of cell it is. The table of columns states these
 * bits, and the parser of formulas holds each cell to them. */
#ifndef DATA_SCHEMA_READS_H
#define DATA_SCHEMA_READS_H

/* What a formula reads, besides parameters. */
enum {
    READS_STATE = 1 << 0,     /* an element or a queue */
    READS_ATTRIBUTE = 1 << 1, /* of the job */
    READS_PLAN = 1 << 2,      /* planned, day */
    READS_NOW = 1 << 3,       /* now: needs a job */
    READS_CLOCK = 1 << 4,
    READS_RANDOM = 1 << 5,
    READS_MOVE = 1 << 6,     /* distance, running */
    READS_DURATION = 1 << 7, /* duration, in `cost` */
    READS_JOB = READS_ATTRIBUTE | READS_PLAN,
    READS_STATE_AND_JOB = READS_STATE | READS_JOB, /* all that `when`, `priority` and amounts may read */
    READS_ANY = READS_STATE_AND_JOB | READS_NOW | READS_CLOCK | READS_RANDOM,
};

/* Bits of `allowed` that say what kind of cell this is. */
enum {
    FORMULA_TIME_OF_DAY = 1 << 8, /* `6.20`, `6-20` or a date is an error here, not a number */
    FORMULA_SOURCE = 1 << 9,      /* may be one multi-valued element, or an image of one */
    FORMULA_LITERAL = 1 << 10,    /* may not even read a parameter */
    /* What formula_time_column adds to FORMULA_TIME_OF_DAY: */
    FORMULA_PLAIN_TIMES = 1 << 11,   /* the column holds plain numbers, so `6.20` is one too */
    FORMULA_DOTTED_TIMES = 1 << 12,  /* it holds hours and minutes, so `6.35` and `6.2` are errors too */
    FORMULA_TEXT = 1 << 13,          /* its value may be a text in quotes */
    FORMULA_COMPACT_TIMES = 1 << 14, /* formula_time_column found hours and minutes with no mark, as `620` */
};

#endif
