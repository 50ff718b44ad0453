/* A hop holds the ways by which a train can make one leg: from each place where it may stand before the leg,
 * to those where it may stand after it. The ways are a graph with no cycle, and each is a route that the
 * router allows. Some routes may be missing, which errs on the side of caution.
 *
 * Hops depend on the layout alone. Trains share them, and they last as long as the World. */
#ifndef OPERATIONS_MOVEMENT_HOP_H
#define OPERATIONS_MOVEMENT_HOP_H

#include "operations/engine/world.h"

/* A piece where a train stands, and the side towards which it came there, or SIDE_ANY. */
typedef struct {
    int piece;
    Side heading;
} Standpoint;

typedef struct {
    int count;
    const Standpoint *items;
} Standpoints;

typedef struct {
    int piece;
    Side heading;     /* SIDE_ANY for a switch in the overlap beyond the target */
    int first, count; /* of the nodes that follow it, in Hop.links */
    int stop;         /* If none follows, the train stops on this piece. Otherwise it is -1. */
    bool start;
    bool is_clear; /* No train ever stands on the piece. Most such pieces have no node. */
} HopNode;

/* The trains that have a hop ahead of them. */
typedef struct {
    int count;
    uint64_t onward; /* the sum of the keys of their next legs, for those on whose loop it lies */
} HopUsers;

typedef struct Hop {
    int count;
    const HopNode *nodes; /* Each comes after all that follow it. */
    const int *links;
    Standpoints ends;
    Standpoints starts; /* those of the origins from which there is a way */
    bool turns;         /* From some origin the train must go back by the side by which it came. */
    HopUsers users[2];  /* by Reservations.is_present */
} Hop;

/* A hop that passes a piece, or ends on it. */
typedef struct HopUse {
    const struct HopUse *next;
    Hop *hop;
    Side heading;
} HopUse;

typedef struct {
    Standpoints origins;
    Indices targets; /* where the train may stop */
    Indices stays;   /* where it has nothing to do, if it is there already; these include the targets */
    bool waits;      /* It stops at a signal on its way, and passes none of `stays`. */
    bool optional;   /* If there is no way from any origin, the train stays where it is. */
    const Move *move;
    RouteQuery query; /* but for its ends */
} HopQuery;

typedef struct Hops Hops;

Hops *hops_new(World *world) __attribute__((returns_nonnull));

/* Sets the users of all hops to 0. */
void hops_reset(Hops *hops);

Hop *hop_find(Hops *hops, const HopQuery *query) __attribute__((returns_nonnull));

/* By piece, the first of its uses. The lists grow as hops are found. */
const HopUse *const *hops_uses(const Hops *hops);

/* The node from which a train on that piece goes on, or NULL. */
const HopNode *hop_node_at(const Hop *hop, int piece);

static inline bool standpoints_contain(Standpoints standpoints, int piece)
{
    for (int i = 0; i < standpoints.count; i++)
        if (standpoints.items[i].piece == piece)
            return true;
    return false;
}

/* NOLINTBEGIN(bugprone-macro-parentheses): `node` is declared here */
#define EACH_NODE(node, hop)                                                                                 \
    for (const HopNode *node = (hop)->nodes; node < (hop)->nodes + (hop)->count; node++)
/* NOLINTEND(bugprone-macro-parentheses) */

#endif
