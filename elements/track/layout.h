/* The track layout is a set of pieces. Each piece has a left and a right side, and lists the pieces that
 * touch it there. Links are mutual: if A lists B, then B lists A. Every piece is also an element of the
 * model. The layout is read once, and then bound for each design, which settles the lengths, the speeds and
 * which pieces are built. */
#ifndef ELEMENTS_TRACK_LAYOUT_H
#define ELEMENTS_TRACK_LAYOUT_H

#include "data/schema/table_columns.h"
#include "elements/element.h"
#include "elements/track/shape.h"

#include <math.h>

typedef enum { PIECE_TRACK, PIECE_SWITCH, PIECE_LINK, PIECE_CROSSING, PIECE_BOUNDARY } PieceKind;

typedef enum { SIDE_LEFT, SIDE_RIGHT, SIDE_ANY } Side;

typedef struct {
    const char *name;
    const char *key;
    int element;
    PieceKind kind;
    int neighbour_count[2]; /* by Side */
    int *neighbours[2]; /* pieces; links are mutual; on a crossing, the n-th left goes with the n-th right */
    Side towards;       /* a one-way piece may be left only by this side, and entered only by the other */
    bool shared;        /* a track that holds as many trains as fit */
    PieceShape shape;
    bool signal[2]; /* by Side: a main signal for the trains that leave by that side */
    struct {
        FORMULA_FIELDS(LAYOUT_COLUMNS);
    } given;
    /* In a design: */
    int member; /* of its element, if it is built and no boundary */
    bool built;
    bool has_length;         /* without one it adds nothing to a distance, and fits any job */
    double length;           /* metres; 0 without one */
    double usable_length;    /* the metres of trains that can stand on it; INFINITY if any train fits */
    double overlap;          /* metres beyond its signals; NaN if the setting holds */
    double speed;            /* km/h; INFINITY without a limit */
    double speed_towards[2]; /* by Side: the limit that takes the place of `speed` in that direction, or 0 */
    double x, y;             /* NaN if not given */
} Piece;

typedef struct {
    int count;
    Piece *pieces;
    bool signalled;     /* some piece has a signal */
    int route_variants; /* in a design: how many of the fastest routes a train may take; 0 for all */
} Layout;

static inline Side side_opposite(Side side)
{
    return side == SIDE_ANY ? SIDE_ANY : (Side)(SIDE_RIGHT - side);
}

/* The only side that is allowed, or SIDE_ANY if both are, or neither. */
static inline Side side_among(bool left, bool right)
{
    return left == right ? SIDE_ANY : left ? SIDE_LEFT : SIDE_RIGHT;
}

/* The speed in km/h where neither the piece nor the train has one. */
enum { SHUNTING_SPEED = 25 };

/* The limit in km/h for trains that run towards that side; INFINITY if there is none. */
static inline double piece_limit(const Piece *piece, Side towards)
{
    return piece->speed_towards[towards] ? piece->speed_towards[towards] : piece->speed;
}

/* How fast a train with that top speed (km/h; 0 for none) runs over a piece towards that side. */
static inline double piece_speed(const Piece *piece, Side towards, double top_speed)
{
    const double limit = piece_limit(piece, towards);
    if (top_speed > 0)
        return top_speed < limit ? top_speed : limit;
    return isinf(limit) ? SHUNTING_SPEED : limit;
}

/* Each piece is declared as an element too. */
Table layout_declare(Layout *layout, Elements *elements, Loader *loader);
void layout_resolve(Layout *layout, Elements *elements, Loader *loader, Table table);

/* The piece that `cell` names; -1, with an error, if it names none. */
int layout_piece_named(const Elements *elements, Loader *loader, Cell cell);

/* Gives, for each piece, whether it is built. */
const bool *layout_bind(Layout *layout, Binder *binder, int route_variants);

#endif
