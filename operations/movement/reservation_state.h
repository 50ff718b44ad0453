/* The inside of Reservations. reservation.c tries and notes the moves of trains, reservation_move.c works out
 * what they change, reservation_book.c keeps the reserved moves, and reservation_rest.c finds them.
 *
 * "Ahead" is the position after all reserved moves. Every change goes through the journal, so that it can be
 * taken back. While a request is tried, each piece that is read is noted, since the answer depends on it. */
#ifndef OPERATIONS_MOVEMENT_RESERVATION_STATE_H
#define OPERATIONS_MOVEMENT_RESERVATION_STATE_H

#include "operations/movement/reservation.h"

#include <string.h>

typedef struct Runner Runner;
typedef struct ReservedMove ReservedMove;

/* A piece of a reserved move. The first is its origin. */
typedef struct ReservedPiece {
    struct ReservedPiece *onward;
    struct ReservedPiece *earlier; /* on the same piece */
    ReservedMove *move;
    int piece;
} ReservedPiece;

struct ReservedMove {
    ReservedMove *earlier, *later; /* of the same train */
    Runner *runner;
    ReservedPiece *pieces;
    int64_t turn; /* in the order of all */
    int leg, target;
};

/* A piece on which a train stands ahead. The first has its head. */
typedef struct Footprint {
    struct Footprint *next;
    Runner *runner;
    int piece;
    unsigned leads; /* at rest: a bit for each Side of the hops that it does not bar */
} Footprint;

struct Runner {
    Stance stance;
    int index;
    ReservedMove *first, *last;
    int piece, leg; /* ahead; the piece is -1 once it is out of the way */
    int footprint_count;
    bool at_rest; /* or out of the way */
    bool busy;    /* Moves are being sought for it. */
    bool listed;
    uint64_t stuck; /* It cannot make way, if this is Reservations.attempt. */
    uint64_t met;   /* The search that is under way has met it, if this is Effort.search. */
    Runner *next_listed;
    Footprint footprints[COVERED_LIMIT + 1];
};

typedef struct {
    Footprint *footprints;
    ReservedPiece *reserved; /* the latest first */
    uint64_t noted;
    bool watched; /* A wait reason may have a test for it. */
} PieceAhead;

/* A value that was overwritten; or, with a pool, a record that was taken (size 1) or dropped (size 0). */
typedef struct {
    void *at;
    union {
        uint64_t value;
        Pool *pool;
    };
    int size;
    bool is_record;
} JournalEntry;

/* The cheapest way to a node of a hop. */
typedef struct {
    int cost, from;
} NodePrice;

typedef STACK(int) PieceList;

/* A trial that was made since the last change. */
typedef struct {
    Stance stance;
    uint64_t serial; /* 0 for a train from outside */
    bool passes;
    bool is_new; /* The train has another course than before. */
    PieceList noted;
} PastTrial;

/* Bounds the search for the moves of one train. */
typedef struct {
    uint64_t search;
    bool grows;   /* with each further train that the search meets */
    int met;      /* those trains, up to RESERVATIONS_CROWD */
    int64_t left; /* how often a train may still find another in its way */
} Effort;

/* A trial in the present looks at this many legs of a new course. */
enum { TRIALS_KEPT = 8, LEGS_GLANCED_AT = 12 };

struct Reservations {
    World *world;
    Reservations *present; /* the same trains where they are now, with no moves reserved; or NULL */
    bool is_present;
    const HopUse *const *uses;
    PieceAhead *pieces;
    bool (*on_ring)[2]; /* by piece and heading: a train might come back there without turning */
    bool oriented;      /* Each link joins a right side to a left side. */
    Map runners;        /* by serial */
    STACK(Runner *) all;
    Runner *listed;   /* all that are not at rest, and maybe others */
    bool must_turn;   /* A train has joined a loop, and it is not known yet that all can still go round. */
    int looping;      /* the trains whose course ends in a loop */
    bool is_idle;     /* Only the stances are kept. */
    bool was_watched; /* Some piece may still be `watched`. */
    int64_t turns;
    Pool moves, reserved;
    PastTrial trials[TRIALS_KEPT];
    int trial_count;
    /* Of one trial or change. */
    STACK(JournalEntry) journal;
    PieceList noted;
    uint64_t stamp;
    bool trying;
    bool has_new_hops; /* Trains have been disturbed by hops that nobody needed so far. */
    bool may_cancel, would_cancel;
    Effort effort;
    uint64_t attempt;
    Runner *mover;
    int legs_seen; /* The hops of the mover are in use up to this leg. It is -1 once it has run further. */
    int others;    /* the trains on the layout besides the mover */
    STACK(Runner *) jammed; /* the trains that found no move, and those that stood on their hops */
    STACK(NodePrice) prices;
    STACK(bool) passable;
};

/* Gives a field of at most 8 bytes a new value. */
#define JOURNAL_SET(all, field, new_value)                                                                   \
    do {                                                                                                     \
        JournalEntry *entry_ = &STACK_PUSH((all)->world->guard, (all)->journal);                             \
        *entry_ = (JournalEntry){.at = (void *)&(field), .size = (int)sizeof(__typeof__(field))};            \
        memcpy(&entry_->value, (void *)&(field), sizeof(__typeof__(field)));                                 \
        (field) = (new_value);                                                                               \
    } while (0)

/* Takes back all but that many entries. */
void journal_undo(Reservations *all, int count);
void journal_commit(Reservations *all);

static inline PieceAhead *piece_written(Reservations *all, int piece)
{
    PieceAhead *it = &all->pieces[piece];
    if (it->noted != all->stamp) {
        it->noted = all->stamp;
        STACK_PUSH(all->world->guard, all->noted) = piece;
    }
    return it;
}

static inline const PieceAhead *piece_read(Reservations *all, int piece)
{
    return all->trying ? piece_written(all, piece) : &all->pieces[piece];
}

static inline uint64_t stance_round(const Stance *stance)
{
    return stance->progress.course ? stance->progress.course->round : 0;
}

static inline const PlannedMove *runner_leg(const Runner *runner, int leg)
{
    return &runner->stance.progress.course->legs.items[leg];
}

/* The first reserved move that takes the train off its piece, or NULL. It may pass over a leg where it is. */
static inline const ReservedMove *runner_departure(const Runner *runner)
{
    const ReservedMove *move = runner->first;
    while (move && move->target == runner->stance.piece)
        move = move->later;
    return move;
}

/* Whether a train that is at rest there would stay in the way of a hop with that heading. One that goes round
 * a loop leads those that have the same loop and will make its own leg next. */
static inline bool footprint_bars(const Reservations *all, const Footprint *it, const Hop *hop, Side heading)
{
    const HopUsers users = hop->users[all->is_present];
    return !(it->leads >> heading & 1) &&
           !(users.onward &&
             users.onward == runner_leg(it->runner, it->runner->leg)->key * (uint64_t)users.count);
}

/* Takes a train off the position ahead, and puts it where its reserved moves end, not yet at rest. */
void runner_lift(Reservations *all, Runner *runner);
void runner_put(Reservations *all, Runner *runner);

/* The train is no longer known to be at rest. */
void runner_disturb(Reservations *all, Runner *runner);

/* Reserves the way to a node of the train's next hop, as the prices give it. */
void runner_reserve(Reservations *all, Runner *runner, const NodePrice *prices, int node);

/* These forget the first reserved move of a train, and its first piece. */
void runner_drop_move(Reservations *all, Runner *runner);
void runner_drop_piece(Reservations *all, ReservedMove *move);

/* Cancels a move, the later ones of its train, and those that counted on them. If no move may be cancelled,
 * it only notes the wish, and returns false. */
bool reserved_move_cancel(Reservations *all, const ReservedMove *move);

/* Cancels the moves of other trains over the pieces where the train stands, between two turns. */
void runner_evict(Reservations *all, const Runner *runner, int piece, int64_t after, int64_t before);

/* Puts a train in a new stance, and disturbs those in whose way it comes. The stance is not in the journal.
 */
void runner_move(Reservations *all, Runner *runner, const Stance *stance);

/* The train no longer needs the hops that it had ahead before, and has not now. This cannot be taken back. */
void runner_leave_hops(Reservations *all, Progress before, Progress now);

/* Whether the trains at rest leave a way from each origin of a hop. */
bool hop_is_passable(Reservations *all, const Hop *hop);

/* Says whether a train is at rest where it is, and notes that. */
bool runner_comes_to_rest(Reservations *all, Runner *runner);

/* Says whether moves are found that bring one train to rest. */
bool runner_bring_to_rest(Reservations *all, Runner *runner);

/* Brings all listed trains to rest, and says whether it could. Where they jam, it cancels the moves that led
 * there, and tries again. */
bool runners_bring_to_rest(Reservations *all);

/* Brings as many to rest as it can. */
void runners_bring_some_to_rest(Reservations *all);

#endif
