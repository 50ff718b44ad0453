#include "elements/track/passing_place.h"

#include "elements/track/block.h"

/* A search backwards ends after this many pieces. */
enum { STEP_BUDGET = 512 };

static double room_behind(const Layout *layout, int piece, int next)
{
    double metres = 0;
    for (int step = 0; step < STEP_BUDGET; step++) {
        const Piece *it = &layout->pieces[piece];
        Side back;
        const Indices behind = piece_onward(it, next, &back);
        if (step && piece_is_junction(it))
            return metres;
        metres += it->length;
        if (behind.count != 1)
            return behind.count ? metres : INFINITY;
        next = piece;
        piece = behind.items[0];
    }
    return INFINITY;
}

typedef struct {
    const Layout *layout;
    PassingPlace *place;
    int steps;
} PlaceSearch;

static void search_back(PlaceSearch *search, int piece, int next)
{
    PassingPlace *place = search->place;
    const Piece *it = &search->layout->pieces[piece];
    Side back;
    const Indices behind = piece_onward(it, next, &back);
    const Side towards = side_opposite(back);
    if (!it->built || it->towards == back || indices_contain((Indices){place->count, place->pieces}, piece))
        return;
    if (++search->steps > STEP_BUDGET || place->count == WAITING_PLACE_LIMIT) {
        place->bypass = true;
    } else if (it->signal[towards] && it->kind != PIECE_BOUNDARY) {
        place->rooms[place->count] = room_behind(search->layout, piece, next);
        place->enters = !place->count || place->enters == back ? back : SIDE_ANY;
        place->pieces[place->count++] = piece;
    } else {
        place->bypass |= piece_forks(it, towards);
        EACH_INDEX (other, behind)
            search_back(search, *other, piece);
    }
}

void passing_place_find(const Layout *layout, int junction, Side towards, PassingPlace *place)
{
    const Piece *it = &layout->pieces[junction];
    const Side back = side_opposite(towards);
    PlaceSearch search = {layout, place, 0};
    place->count = 0;
    place->bypass = false;
    for (int n = 0; n < it->neighbour_count[back]; n++)
        search_back(&search, it->neighbours[back][n], junction);
}
