#include "operations/movement/move_query.h"

#include "elements/track/block.h"
#include "operations/engine/follow_plan.h"
#include "operations/engine/job.h"
#include "operations/engine/transfer.h"

int move_end_element(World *world, const Job *job, const Endpoint *endpoint, int position)
{
    if (!endpoint->here)
        return reference_resolve(world, &endpoint->place, job, "track, boundary or group of them");
    return position < 0 ? -1 : world->spec->layout.pieces[position].element;
}

Side move_end_side(const Endpoint *endpoint, const Job *train)
{
    const Side sides[] = {SIDE_ANY, SIDE_LEFT, SIDE_RIGHT, (Side)train->heading,
                          side_opposite((Side)train->heading)};
    return sides[endpoint->end];
}

/* A value that cannot be worked out yet counts as not given. It is reported when the move starts. */
static double expected(World *world, Job *job, const Formula *formula, double otherwise)
{
    if (!formula_given(formula))
        return otherwise;
    const double value =
        formula->shape == SHAPE_CONSTANT ? formula->value : world_try(world, job, job->draw, formula);
    return isfinite(value) && value >= 0 ? value : otherwise;
}

double move_ranking_speed(World *world, Job *job, const Move *move)
{
    const double own = expected(world, job, &move->speed, 0);
    return own <= 0 ? move->bound.speed : move_round_speed(move, own);
}

Indices move_overlap_switches(World *world, const Move *move, int piece, Side side)
{
    const Layout *layout = &world->spec->layout;
    const Piece *it = &layout->pieces[piece];
    int *found = world->railway.overlap;
    const bool has_signal = it->signal[side] && it->kind != PIECE_BOUNDARY;
    return (Indices){has_signal ? overlap_switches(layout, piece, side, move_overlap(move, it), found) : 0,
                     found};
}

Train move_expected_train(World *world, Job *job, const Move *move, double length)
{
    return (Train){length, expected(world, job, &move->acceleration, move->bound.acceleration),
                   expected(world, job, &move->braking, move->bound.braking),
                   move_ranking_speed(world, job, move), false};
}

RouteQuery move_query(World *world, Job *job, const Job *train, const Move *move, int origin, int target,
                      Side leaves)
{
    return (RouteQuery){origin,
                        target,
                        leaves,
                        move_end_side(&move->to, train),
                        move->via.count,
                        move->via.items,
                        move_ranking_speed(world, job, move),
                        1,
                        0};
}

void move_fail_tangled(World *world, const Move *move, const RouteQuery *query)
{
    world_fail(world, move->to.place.cell.place,
               "the routes from \"%s\" to \"%s\" are too tangled to search: name more pieces in via",
               world->spec->layout.pieces[query->origin].name,
               world->spec->layout.pieces[query->target].name);
}

Routes move_find(World *world, const Move *move, const RouteQuery *query, PieceTest *is_open,
                 const void *context)
{
    Router *router = world->railway.router;
    const Routes routes =
        is_open ? router_find_open(router, query, is_open, context) : router_find(router, query);
    if (UNLIKELY(routes.cut_short))
        move_fail_tangled(world, move, query);
    return routes;
}

Routes move_routes(World *world, Job *train, const Move *move, int origin, int target, Side leaves)
{
    const RouteQuery query = move_query(world, train, train, move, origin, target, leaves);
    return move_find(world, move, &query, NULL, NULL);
}

int move_light_end(World *world, const Job *job, const Endpoint *endpoint, int position)
{
    const int element = move_end_element(world, job, endpoint, position);
    const int piece = element < 0 ? -1 : world->state.elements[element].piece;
    if (piece < 0 || !world->spec->layout.pieces[piece].built)
        world_fail(world, endpoint->place.cell.place,
                   "a light run joins two pieces that exist, and for %s \"%s\" is none",
                   job_text(world, job).text, endpoint->place.cell.text);
    return piece;
}

Indices move_targets(World *world, const Job *job, const Move *move, int position, int *single)
{
    if (move->light) {
        *single = move_light_end(world, job, &move->to, position);
        return (Indices){1, single};
    }
    if (position < 0)
        world_fail(world, move->to.place.cell.place,
                   "%s is nowhere, so it cannot move: give it a from in arrivals.csv",
                   job_text(world, job).text);
    const Indices targets = world->state.elements[move_end_element(world, job, &move->to, position)].places;
    return UNLIKELY(world->plan) ? plan_tracks(world, job, job->operation->index, targets) : targets;
}
