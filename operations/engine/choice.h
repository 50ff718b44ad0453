/* How a job would start: the variant, the members, the amounts, the route and the partner. The caller of
 * needs_met owns a Choice, has it filled in, and passes it to work_start. It is valid only until the state
 * changes, and only the fields that its variant needs are set. */
#ifndef OPERATIONS_ENGINE_CHOICE_H
#define OPERATIONS_ENGINE_CHOICE_H

#include "data/base/guard.h"
#include "elements/track/route.h"
#include "operations/model/spec.h"

/* A member, and the Boolean element to which it belongs. Both are -1 if there is none. */
typedef struct {
    int element, member;
} Pick;

/* A quantity on its way to or from a bunker; element -1 is the world outside. */
typedef struct {
    int bunker, unit;
    double amount;
} TransferAmount;

/* How the needs are filled at the start. */
typedef enum {
    FILL_CONSTANTS, /* with the first free members, as many as the variant says */
    FILL_AMOUNTS,   /* likewise, as many as `amounts` says */
    FILL_PICKS,     /* with `picks` */
} Filling;

typedef struct Choice {
    const Variant *variant;
    Filling filling;
    double *amounts;           /* by need */
    double *found;             /* by need: how many members `picks` has for it */
    STACK(Pick) picks;         /* for the needs in their order, where they are judged member by member */
    TransferAmount *transfers; /* by transfer */
    const Route *route;        /* NULL if it stays where it is */
    int origin;
    struct Job *partner;
    uint64_t urgency; /* with which it may interrupt others */
} Choice;

/* Makes room for the choice of any variant of the model. The guard owns the memory. */
void choice_init(Choice *choice, Guard *guard, const ModelSpec *spec);

#endif
