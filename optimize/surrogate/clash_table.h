/* The inside of the table of clashes, which its learning and its suggestions share. */
#ifndef OPTIMIZE_SURROGATE_CLASH_TABLE_H
#define OPTIMIZE_SURROGATE_CLASH_TABLE_H

#include "optimize/space/method.h"
#include "optimize/surrogate/clash.h"
#include "optimize/surrogate/party.h"

#include <glib.h>

typedef struct {
    double sum, weight;
} ClashEntry;

/* What the marks of one axis add to the place of an entry. */
typedef struct {
    int axis;
    bool is_time; /* It adds to the gap between the two parties, which wraps round. */
    int *offsets;
} ClashKey;

typedef struct {
    const Party *parties[2];
    int key_count;
    ClashKey *keys;
    int gap_count, entry_count; /* An entry's place is its gap plus the offsets of the other keys. */
    ClashEntry *entries;
    size_t first_entry; /* This is the number of its first entry among those of all pairs. */
    double seen;        /* in the replication that is being learnt */
} ClashPair;

typedef struct {
    int mark_count; /* 0 if the axis is not covered */
    double *costs;  /* These are the costs of each mark that have nothing to do with other parties. */
    int pair_count;
    ClashPair **pairs;
} ClashAxis;

/* This is the cost of work in one replication. */
typedef struct {
    const int *marks;
    double cost;
} ClashSample;

struct Clashes {
    const Lattice *lattice;
    Arena *arena;
    Figure aim;
    Parties parties;
    ClashAxis *axes;
    ClashPair **by_parties; /* There is a place for each two, the higher number first. */
    GPtrArray *pairs;       /* Only those that have ever clashed are here. */
    size_t entry_count;     /* of all pairs */
    int sample_count;
    ClashSample *samples;
    double common_cost, least_cost;
    /* The last suggestion began here. The entries hold for these levels of the axes that are not covered. */
    int *context;
    int failures; /* So many suggestions have begun there. */
    int *marks;   /* This is the point that is being looked at. */
};

void clashes_stand(const Clashes *clashes, const int *levels);
bool clashes_in_context(const Clashes *clashes, const int *levels);
int clashes_level(const Clashes *clashes, int axis, int mark);
ClashEntry *clash_entry(const ClashPair *pair, const int *marks);

#endif
