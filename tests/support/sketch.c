#include "tests/support/sketch.h"

Sketch sketch_new(int route_variants)
{
    return (Sketch){arena_new(), {.route_variants = route_variants}};
}

int sketch_piece(Sketch *sketch, PieceKind kind, double length)
{
    int number = sketch->layout.count;
    const char *name = arena_printf(sketch->arena, "%d", number);
    *ARENA_PUSH(sketch->arena, Piece, sketch->layout.pieces, sketch->layout.count) =
        (Piece){.name = name,
                .key = name,
                .kind = kind,
                .towards = SIDE_ANY,
                .built = true,
                .has_length = length > 0,
                .length = length,
                .speed = 36};
    return number;
}

static void mention(Sketch *sketch, int piece, Side side, int neighbour)
{
    Piece *at = &sketch->layout.pieces[piece];
    *ARENA_PUSH(sketch->arena, int, at->neighbours[side], at->neighbour_count[side]) = neighbour;
}

void sketch_join(Sketch *sketch, int a, Side side_of_a, int b, Side side_of_b)
{
    mention(sketch, a, side_of_a, b);
    mention(sketch, b, side_of_b, a);
}

int sketch_after(Sketch *sketch, int previous, PieceKind kind, double length)
{
    int piece = sketch_piece(sketch, kind, length);
    sketch_join(sketch, previous, SIDE_RIGHT, piece, SIDE_LEFT);
    return piece;
}
