/* The start of a move whose route has been chosen: its running time, and the locking of its pieces. */
#include "elements/track/block.h"
#include "operations/engine/hold.h"
#include "operations/engine/job.h"
#include "operations/movement/berth.h"
#include "operations/movement/drive.h"
#include "operations/movement/heed.h"
#include "operations/movement/move.h"
#include "operations/movement/onward.h"

#include <assert.h>
#include <glib.h>

static double setting_of(World *world, Job *job, const Formula *formula, double otherwise)
{
    if (!formula_given(formula))
        return otherwise;
    const double value = job_value(world, job, formula);
    if (value < 0)
        world_fail(world, formula->body->cell.place, "\"%s\" is negative", formula->body->cell.text);
    return value;
}

Train move_train(World *world, Job *job, const Move *move)
{
    Train train = {
        .length = move->light ? 0 : MAX(0, job->attributes[world->spec->length]),
        .acceleration = setting_of(world, job, &move->acceleration, move->bound.acceleration),
        .braking = setting_of(world, job, &move->braking, move->bound.braking),
        .top_speed = setting_of(world, job, &move->speed, 0),
    };
    train.top_speed = train.top_speed > 0 ? train.top_speed : move->bound.speed;
    return train;
}

void move_measure(World *world, Job *job, const Choice *choice, const Move *move)
{
    Running running = {0};
    if (UNLIKELY(job_drive(job))) {
        running = drive_leg_running(job_drive(job));
    } else if (choice->route) {
        const Train train = move_train(world, job, move);
        world->railway.timing = move_timing(world, choice->origin, choice->route, &train);
        running = world->railway.timing->running;
    }
    world->scope.locals[LOCAL_DISTANCE] = running.distance;
    world->scope.locals[LOCAL_RUNNING] = running.seconds / world->clock.unit_seconds;
}

/* The time at which that share of the job's move is over. */
static Tick time_after(const World *world, const Job *job, double share)
{
    assert(share >= 0 && share <= 1);
    return world->now + (Tick)((double)(job->ends - world->now) * share + (0.5 + FORMULA_EPSILON));
}

static void free_behind(Hold *hold, Tick until)
{
    Job *job = hold->job;
    if (until < job->ends) {
        hold_until(hold, until);
    } else {
        hold->next = job->used;
        job->used = hold;
    }
}

/* A piece that the job holds already is the only one of an open route that is occupied. */
Hold *move_take_piece(World *world, Job *job, Pick pick, Hold **list)
{
    assert(!world->state.members[pick.member].occupied || world->holding.holders[pick.member]->job == job);
    return world->state.members[pick.member].occupied ? NULL : hold_take(world, job, pick, list);
}

Hold *move_take_target(World *world, Job *job, int piece, Side enters)
{
    const Piece *target = &world->spec->layout.pieces[piece];
    if (target->kind == PIECE_BOUNDARY)
        return NULL;
    if (!target->shared)
        return move_take_piece(world, job, (Pick){target->element, target->member}, &job->held);
    for (const Hold *hold = job->held; hold; hold = hold->next)
        if (hold->element == target->element)
            return NULL;
    berth_enter(world, job, piece, enters);
    return job->held;
}

Hold *move_leave_origin(World *world, Job *job, Side side)
{
    Hold *origin = hold_of_position(world, job);
    job->footing = FOOTING_USUAL;
    if (!origin)
        return NULL;
    origin->need = -1; /* It fills no `use`, so nobody can interrupt it. */
    origin->leaving = (uint8_t)(1 + side);
    if (origin->berth)
        state_advance(&world->state, berth_change_id(world, job->position));
    return origin;
}

/* A train that changes its speed at once loses nothing by a stop, so it need not run on. */
static bool needs_drive(World *world, const Job *job, const Choice *choice)
{
    const Route *route = choice->route;
    const Train *train = &world->railway.timing->train;
    NextMove next;
    return route->signalled || ((train->acceleration > 0 || train->braking > 0) &&
                                onward_find(world, job, choice->variant, route->pieces[route->count - 1],
                                            side_opposite(route->enters), &next));
}

static void lock_whole_route(World *world, Job *job, const Route *route, const Move *move)
{
    const double *cleared = world->railway.timing->cleared;
    Hold *passed = NULL;
    for (int i = 0; i + 1 < route->count; i++) {
        Hold *hold =
            move_take_piece(world, job, (Pick){route->steps[i].element, route->steps[i].member}, &passed);
        if (hold)
            hold->until = time_after(world, job, cleared[i + 1]);
    }
    /* The list runs from the far end back, so each hold goes to the head of the job's timed holds. */
    while (passed) {
        Hold *hold = passed;
        passed = hold->next;
        free_behind(hold, hold->until);
    }
    if (move->light)
        return;
    Hold *origin = move_leave_origin(world, job, route->leaves);
    if (origin) {
        hold_unlink(&job->held, origin);
        free_behind(origin, time_after(world, job, cleared[0]));
    }
    job->position = route->pieces[route->count - 1];
    job->heading = (uint8_t)side_opposite(route->enters);
    move_take_target(world, job, job->position, route->enters);
}

__attribute__((flatten)) void move_lock(World *world, Job *job, const Choice *choice, const Move *move)
{
    heed_note_news(world, job);
    if (!choice->route)
        return;
    if (job_drive(job)) {
        drive_aim(job_drive(job));
    } else if (!move->light && needs_drive(world, job, choice)) {
        drive_start(world, job, choice, world->railway.timing);
    } else {
        lock_whole_route(world, job, choice->route, move);
        if (world->tracer.kinds && !move->light)
            move_trace(world, job, choice);
    }
}
