/* The state of one attempt to find a way for a move. move.c chooses the target, move_route.c the route to it,
 * and move_blame.c explains a failure. Where there are signals, block_search.h takes over. If `reason` is
 * given, a search that fails must leave in it a test for every change that could let the move start. */
#ifndef OPERATIONS_MOVEMENT_MOVE_SEARCH_H
#define OPERATIONS_MOVEMENT_MOVE_SEARCH_H

#include "operations/engine/hold.h"
#include "operations/movement/berth.h"
#include "operations/movement/move.h"

typedef struct MoveSearch {
    World *world;
    Job *job;
    const Job *train;
    const Move *move;
    const Piece *pieces;
    WaitReason *reason; /* or NULL */
    RouteQuery query;   /* `leaves` is the only side by which the train can get out, or SIDE_ANY */
    double length;
    const Route *preferred; /* the fastest route to the first open target */
    bool refused;           /* a free route would have led to a head-on deadlock */
    bool running;           /* the train asks for its next block; `job` is then a copy of `train` */
    bool flying;     /* It has only just asked, so it does not stop at the signal if it gets its block now. */
    bool signalled;  /* only the first block of the route is taken */
    bool has_choice; /* With signals and a reason: its routes do not all begin with the same block. */
    bool heeds;      /* The reason hears of any change at each piece that is looked at. See heed.h. */
    bool detours;    /* With signals: the route found last is not the fastest one of its query. */
    bool has_expected; /* `expected` has been worked out. Most searches never need it. */
    int reach;         /* With signals: no piece to be avoided lies further along a route than this. */
    Train expected;
} MoveSearch;

/* A standing train waits for a faster route only to gain more than this. */
#define WORTH_WAITING_NANOSECONDS 60e9

static inline bool piece_is_held_by(const World *world, const Piece *piece, const Job *job)
{
    const int member = piece->member;
    const Hold *hold = world->state.members[member].occupied ? world->holding.holders[member] : NULL;
    return hold && hold->job == job && hold->member == member && !hold->berth;
}

/* The pieces of a joiner count as those of the joined train too. */
static inline bool move_owns(const MoveSearch *search, const Piece *piece)
{
    return (search->train->held && piece_is_held_by(search->world, piece, search->train)) ||
           (search->job != search->train && piece_is_held_by(search->world, piece, search->job));
}

void move_heed_piece(const MoveSearch *search, int piece);

static inline void move_look_at(const MoveSearch *search, int piece)
{
    if (UNLIKELY(search->heeds))
        move_heed_piece(search, piece);
}

static inline bool move_may_pass(const MoveSearch *search, int piece)
{
    move_look_at(search, piece);
    const Piece *it = &search->pieces[piece];
    return it->kind == PIECE_BOUNDARY || member_is_open(search->world, it->member) || move_owns(search, it);
}

/* Whether the train may pass the first `count` pieces of a route. None of them may be a boundary. */
HOT bool move_may_pass_all(const MoveSearch *search, const Route *route, int count)
{
    for (int i = 0; UNLIKELY(search->heeds) && i < count; i++)
        move_heed_piece(search, route->pieces[i]);
    for (int i = 0; i < count; i++)
        if (!member_is_open(search->world, route->steps[i].member) &&
            !move_owns(search, &search->pieces[route->pieces[i]]))
            return false;
    return true;
}

/* The router's answer to a query of this search. */
static inline const Routes *move_ask(const MoveSearch *search, const RouteQuery *query)
{
    const Routes *asked = router_ask(search->world->railway.router, query);
    if (UNLIKELY(asked->cut_short))
        move_fail_tangled(search->world, search->move, query);
    return asked;
}

/* Makes a piece the target of the search, and gives the fastest route to it. There is none if the train does
 * not fit. */
static inline const Routes *move_aim(MoveSearch *search, int target)
{
    static const Routes NONE = {0};
    search->query.target = target;
    return piece_fits(&search->pieces[target], search->length) ? move_ask(search, &search->query) : &NONE;
}

/* The search for deadlocks supposes that all is well, except for what other jobs occupy. */
static inline bool move_is_supposed(const MoveSearch *search)
{
    return search->reason && search->reason->favourable;
}

/* A job that lacks something else does not wait for a route by choice, and so blames none. */
static inline bool move_lacks_more(const MoveSearch *search)
{
    return search->reason && search->reason->lacking;
}

/* From now on the search heeds what it looks at, if it has a reason to fill in. */
void move_begin_heeding(MoveSearch *search);

/* The train that stands between the mover and that end of `piece`, or NULL. */
static inline const Hold *move_neighbour(const MoveSearch *search, int piece, Side side)
{
    const Hold *own =
        piece == search->train->position ? hold_of_position(search->world, search->train) : NULL;
    return own && own->berth ? own->beside[side] : NULL;
}

/* The train that shuts that end of the target: it is pulling out there, or it shields the job from a light
 * run. */
static inline const Hold *move_opposer(const MoveSearch *search, int target, Side side)
{
    if (search->move->light)
        return move_neighbour(search, target, side);
    const Hold *outermost = search->world->railway.tracks[target].end[side];
    return outermost && outermost->leaving == 1 + side ? outermost : NULL;
}

/* A closed piece that every route to some target must lock first, and its index there. The tracks of a ladder
 * lie behind the same switches, so one that is closed rules out many targets. */
typedef struct {
    int piece, index;
} Bottleneck;

/* Sets `it` if the routes, of which there must be some, have one. */
void move_find_bottleneck(const MoveSearch *search, const Routes *asked, Bottleneck *it);

static inline bool passes_bottleneck(const Routes *asked, Bottleneck it)
{
    return it.piece >= 0 && it.index < asked->common && it.index + 1 < asked->routes->count &&
           asked->routes->pieces[it.index] == it.piece;
}

/* The route that the train would take now, or NULL. It fills in the reason, if there is one. */
const Route *move_search(MoveSearch *search, const Variant *variant, Indices targets);

/* Whether the train must leave these free pieces to another for now. If so, it fills in the reason. */
bool move_is_held_back(MoveSearch *search, const Route *route);

/* Whether the train could come onto a target. If not, the reason waits for it. */
bool move_target_is_open(const MoveSearch *search, int target);

/* Of the routes that were asked for, the one that takes the train least time over the pieces that pass the
 * test; or NULL. With no test, all pieces pass. */
const Route *move_fastest_route(MoveSearch *search, const Routes *asked, PieceTest *test);

/* How much less time the train takes over a route than over the other, from rest to rest. */
double move_seconds_gained(MoveSearch *search, const Route *route, const Route *other);

/* How long the job will have waited, in all, when the piece is open. It is 0 for a piece that is open now,
 * and INFINITY if the time is not known. */
double move_nanoseconds_waited_for(const MoveSearch *search, int piece);

/* The free route that the train would take to `search->query.target` now. NULL means that there is none, or
 * that it pays to wait for a faster one. `asked` is the answer to that query. */
const Route *move_choose_route(MoveSearch *search, const Routes *asked);

/* These note in the reason, if there is one, what the move waits for. */
void move_await_piece(const MoveSearch *search, int piece);
void move_follow_piece(const MoveSearch *search, int piece); /* whether it is free or not */
void move_await_berths(const MoveSearch *search, int piece);
void move_await_any_change(const MoveSearch *search);
void move_await_news(const MoveSearch *search);                /* of what it has heeded, or else any change */
void move_await_train(const MoveSearch *search, uint64_t key); /* of the train with that key */
void move_await_priority(const MoveSearch *search, const Job *job);
void move_note_obstacle(const MoveSearch *search, int piece);

/* Completes the reason with the blame and the claims. `route` is the one that was chosen, or NULL. */
void move_explain(MoveSearch *search, const Variant *variant, Indices targets, const Route *route);

#endif
