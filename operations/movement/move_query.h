/* What a move asks of the layout: the pieces at its ends, and the routes between them. Nothing here depends
 * on which pieces are occupied, so the choice of a route and the look-ahead for single track can both use it.
 */
#ifndef OPERATIONS_MOVEMENT_MOVE_QUERY_H
#define OPERATIONS_MOVEMENT_MOVE_QUERY_H

#include "elements/track/running.h"
#include "operations/engine/world.h"

/* The element that an end of a move names for a job at `position`. It is -1 for `here` if the job is nowhere.
 */
int move_end_element(World *world, const Job *job, const Endpoint *endpoint, int position);

/* The side by which a route must meet that end, or SIDE_ANY. */
Side move_end_side(const Endpoint *endpoint, const Job *train);

/* The piece at one end of a light run. The replication stops if there is none. */
int move_light_end(World *world, const Job *job, const Endpoint *endpoint, int position);

/* The pieces among which a move chooses its target. `single` lends its storage. */
Indices move_targets(World *world, const Job *job, const Move *move, int position, int *single);

/* The top speed by which the job's routes are ranked, in km/h; 0 if it has none. */
double move_ranking_speed(World *world, Job *job, const Move *move);

/* Rounding lets trains with random speeds share the router's answers. */
static inline double move_round_speed(const Move *move, double speed)
{
    return move->speed.shape <= SHAPE_CONSTANT || speed <= 0 ? speed : fmax(1, round(speed));
}

/* The overlap beyond a signal of that piece, in metres. */
static inline double move_overlap(const Move *move, const Piece *piece)
{
    return isnan(piece->overlap) ? move->bound.overlap : piece->overlap;
}

/* The switches in the overlap beyond that end of a piece; none if it has no signal. The list is valid until
 * the next call. */
Indices move_overlap_switches(World *world, const Move *move, int piece, Side side);

/* Whether the job's speed, and so the order of its routes, can change while it waits. */
static inline bool move_has_shifting_speed(const Job *job, const Move *move)
{
    return move->speed.shape == SHAPE_TREE &&
           (job->parent || move->speed.reads & (READS_STATE | READS_NOW | READS_CLOCK));
}

/* The train as far as it is known before the move starts. */
Train move_expected_train(World *world, Job *job, const Move *move, double length);

/* Asks for the fastest route between two pieces that leaves by that side. `train` is what moves: the job, or
 * the one that it is about to join. */
RouteQuery move_query(World *world, Job *job, const Job *train, const Move *move, int origin, int target,
                      Side leaves);

/* Stops the replication, since the router has cut the search short. */
_Noreturn void move_fail_tangled(World *world, const Move *move, const RouteQuery *query);

/* The run of a train over one of the router's routes. */
static inline const Timing *move_timing(World *world, int origin, const Route *route, const Train *train)
{
    return route_timing(world->railway.router, &world->spec->layout, origin, route, train);
}

/* Answers a query over the open pieces, or over all if `is_open` is NULL. */
Routes move_find(World *world, const Move *move, const RouteQuery *query, PieceTest *is_open,
                 const void *context);

/* The fastest route between two pieces that leaves by that side, whether it is free or not. */
Routes move_routes(World *world, Job *train, const Move *move, int origin, int target, Side leaves);

static inline bool piece_fits(const Piece *piece, double length)
{
    return piece->built && piece->usable_length + FORMULA_EPSILON >= length;
}

#endif
