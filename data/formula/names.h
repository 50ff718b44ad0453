/* The table of all names that a model declares. Each name belongs to one Space, and is unique there whatever
 * its letter case. A name in a component gets the prefix of its instance. Symbols are added and changed only
 * while the model loads, and never move. */
#ifndef DATA_FORMULA_NAMES_H
#define DATA_FORMULA_NAMES_H

#include "data/base/text.h"
#include "data/component/assembly.h"
#include "data/table/list.h"

/* Bits, so that a look-up can accept several. */
typedef enum {
    SYMBOL_PARAMETER = 1 << 0,
    SYMBOL_BOOLEAN = 1 << 1, /* a single element, a pool, or a piece other than a boundary */
    SYMBOL_GROUP = 1 << 2,
    SYMBOL_BUNKER = 1 << 3,
    SYMBOL_MULTI = 1 << 4,
    SYMBOL_IMAGE = 1 << 5,
    SYMBOL_BOUNDARY = 1 << 6,
    SYMBOL_ATTRIBUTE = 1 << 7, /* shared by all instances: never qualified */
    SYMBOL_OPERATION = 1 << 8,
    SYMBOL_FLOW = 1 << 9,
    SYMBOL_SERIES = 1 << 10,
    SYMBOL_TEXT = 1 << 11, /* never qualified */
} SymbolKind;

/* The values that a cell can take. `use` is that cell, and has no file if there are no limits. */
typedef struct {
    double least, most;
    Place use;
} ValueLimits;

typedef struct Symbol {
    const char *name; /* as first spelt, with its instance's prefix */
    const char *key;
    SymbolKind kind;
    Place place;
    /* Its number among the parameters, elements, attributes, operations, flows or texts. */
    int index;
    /* Identifies a change to it. This is an element's index or, for an operation's queue, a number above all
     * of those. Its value is state[2 * change_id], and free(it) is state[2 * change_id + 1]. */
    int change_id;
    /* Of a multi-valued element or its image: the keys of its values, `none` first. The state is an index. */
    int value_count;
    const char **values;
    int sample_count; /* of a series, in the order of its rows */
    double *samples;
    ValueLimits limits;             /* of a series or an attribute: what its values must keep to */
    const struct Symbol *attribute; /* of a series: an attribute that arrivals.csv draws from it, or NULL */
    bool compared;                  /* of an attribute: some formula compares it */
    bool read;                      /* set by formula_parse; for an operation, by queue() */
    bool free_read;                 /* by free() */
    bool is_text;    /* an attribute that is compared with quoted text, or that names a place or a bunker */
    Place as_number; /* of an attribute: where it is first used as a number; no file if nowhere */
    bool given;      /* of a text: some job may have it. If `read`, `place` is where it is compared. */
    /* These are of a parameter with choices: see choices.h. */
    List choices;
    Cell chosen;
    bool is_named;        /* Not all of its choices are numbers. */
    bool stands_for_name; /* Some cell has taken its choice as a name or a text. */
} Symbol;

typedef struct Names Names;

Names *names_new(void);
void names_free(Names *names);

/* Declares the name that `cell` holds. NULL, with an error, if it is taken or is a word of the formulas. */
Symbol *names_declare(Loader *loader, Cell cell, SymbolKind kind, int index);

/* The symbol of one of `kinds` (all of one space) that `cell` names, or NULL. Brackets are optional.
 * A parameter with choices names what it has chosen. */
Symbol *names_find(Loader *loader, Cell cell, unsigned kinds);

/* As names_find, but NULL comes with an error: `no element "shuntr" (did you mean "shunter"?)` where `noun`
 * is "element", or one that says what the name is instead. */
Symbol *names_resolve(Loader *loader, Cell cell, unsigned kinds, const char *noun);

/* Offers the names of `kinds`. After very many look-ups have failed it offers none, so that loading stays
 * fast. */
void names_suggest(Loader *loader, unsigned kinds, Suggestion *suggestion);

/* The number that stands for a text in formulas and attributes, from 1; letter case and quotes aside.
 * The empty text is 0, like an attribute that was never given. */
int names_intern_text(Loader *loader, const char *text);

/* The same number, for the text in a cell that only compares an attribute with it. */
int names_compare_text(Loader *loader, Cell text);

/* Once every table is read: an error for each text attribute that is used as a number, and a warning for each
 * text that looks like a misspelling of one that jobs have. */
void names_check_texts(Loader *loader);

/* These leave the table as it is, so threads may share it once loading is over. `name` is a full name. */
const Symbol *names_lookup(const Names *names, Space space, const char *name);
int names_count(const Names *names, Space space);
const Symbol *names_at(const Names *names, Space space, int position); /* in order of declaration */

#endif
