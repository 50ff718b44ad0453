/* An alteration is a change to a design that no parameter stands for, such as one more member of a pool whose
 * count is a plain number. It says what a user would edit in the tables, and the altered design gives exactly
 * the figures of the edited model. It adds and removes no name, so a Figure means the same with and without
 * it, and the random numbers stay common. */
#ifndef CONTROL_ALTERATION_H
#define CONTROL_ALTERATION_H

#include "control/model.h"

/* The comment beside each kind says what `index` is an index of. */
typedef enum {
    ALTER_COUNT,    /* a Boolean element that is no piece of the layout */
    ALTER_CAPACITY, /* a bunker */
    ALTER_HOURS,    /* an element */
    ALTER_OUTAGES,  /* an element, which every row of outages.csv then leaves out */
    ALTER_JOBS,     /* a row of arrivals.csv, whose `count` changes */
    /* This one is no edit. `index` is the number of parties, and `text` becomes ModelSpec.parties. It changes
     * only the knock-on figures, whose subjects then have no names. */
    ALTER_PARTIES,
} AlterationKind;

typedef struct {
    AlterationKind kind;
    int index;
    const char *text; /* The new cell. It names no parameter, and it is "" for ALTER_OUTAGES. */
} Alteration;

typedef struct {
    int count;
    const Alteration *items;
} Alterations;

Alterations alterations_copy(Arena *arena, Alterations alterations);
bool alterations_equal(Alterations a, Alterations b);

/* Alters a copy of the model's spec before it is bound. The model itself stays as it is. */
void alterations_apply(Alterations alterations, const Model *model, ModelSpec *spec, Binder *binder);

#endif
