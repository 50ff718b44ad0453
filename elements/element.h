/* The elements of a model: everything that has a state, or that delay can be charged to. */
#ifndef ELEMENTS_ELEMENT_H
#define ELEMENTS_ELEMENT_H

#include "data/base/indices.h"
#include "data/schema/table_columns.h"
#include "elements/hours.h"

enum { POOL_LIMIT = 1000000, MEMBER_LIMIT = 10000000 };

/* Amounts stay exact in a double below this. */
#define AMOUNT_LIMIT 1e15

typedef enum {
    ELEMENT_BOOLEAN, /* a single element, a pool or a piece */
    ELEMENT_GROUP,
    ELEMENT_BUNKER,
    ELEMENT_MULTI,
    ELEMENT_IMAGE,
    ELEMENT_BOUNDARY,
    ELEMENT_REASON, /* only to be blamed: "(condition)", or an operation at which another job is awaited */
} ElementKind;

typedef struct {
    ElementKind kind;
    int first_member; /* in a design, of a Boolean element; its members are consecutive */
    int member_count; /* in a design; of a group, those of all its parts */
    int piece;        /* or -1 */
    Indices groups;   /* to which it belongs */
    Indices with;     /* elements that are occupied along with it */
    Indices parts;    /* the Boolean elements that the name stands for, in order of preference */
    Indices places;   /* the tracks and boundaries that the name stands for, as pieces */
    int area;         /* or -1; a group has the area that all its parts share */
    int image;        /* of an image: its place among them */
    int unit;         /* of a bunker */
    const char *name;
    Place place;
    const Symbol *symbol;     /* holds the values of a multi-valued element or its image; NULL for a reason */
    const char **value_names; /* those values as written */
    Hours hours;
    FORMULA_FIELDS(ELEMENT_COLUMNS) given;
    /* In a design; a multi-valued element's `initial` is the index of a value. */
    double capacity; /* INFINITY without a limit */
    double initial;
    double holding_cost;
} Element;

typedef struct {
    int count;
    Element *items;
    Indices bunkers;
    /* These are the reasons "(condition)", "(late entry)" and "(long durations)". */
    int condition, late_entry, long_durations;
    int unit_count;
    const char **units; /* unit u is also attribute u; `wagons` is 0 */
    int area_count;
    const char **areas;
    Indices *area_parts; /* the elements and groups of each */
    int member_count;    /* in a design */
} Elements;

/* Reading takes two passes, so that any table may use the names that any other declares. */
Table elements_declare(Elements *elements, Loader *loader);
void elements_resolve(Elements *elements, Loader *loader, Table table);

/* For the tables that declare elements of their own. Gives its index even if the name is in error. */
int elements_add(Elements *elements, Loader *loader, Cell name, ElementKind kind);
int elements_add_reason(Elements *elements, Loader *loader, const char *name);

/* Makes an element the last part of a group, which is declared if it is new. */
void elements_join_group(Elements *elements, Loader *loader, int index, Cell name);

/* Reads the `groups` and `area` of the row that declared an element. */
void elements_classify(Elements *elements, Loader *loader, int element, const Row *row);

/* The index of the value of a multi-valued element that `cell` names; 0, with an error, if it names none. */
int elements_value_named(const Element *element, Loader *loader, Cell cell);

/* A whole number from 0 to `limit` that reads parameters only. Anything else is an error. */
double amount_constant(const Formula *formula, Binder *binder, double otherwise, double limit);

/* `built[piece]` says which pieces exist. */
void elements_bind(Elements *elements, Binder *binder, const Clock *clock, const bool *built);

/* Whether `name`, a Boolean element or a group, stands for `element`. */
static inline bool elements_cover(const Elements *elements, int name, int element)
{
    return name == element || indices_contain(elements->items[element].groups, name);
}

/* In a design: the Boolean element to which a member belongs. */
int elements_owner_of(const Elements *elements, int member);

#endif
