/* Where several ways come together, a train can wait on one of them and leave the others open. The waiting
 * places of such a junction are the last signals on the ways that lead to it. They depend on the layout
 * alone.
 */
#ifndef ELEMENTS_TRACK_PASSING_PLACE_H
#define ELEMENTS_TRACK_PASSING_PLACE_H

#include "elements/track/layout.h"

enum { WAITING_PLACE_LIMIT = 32 };

typedef struct {
    int count;
    int pieces[WAITING_PLACE_LIMIT];   /* Each has the signal at its end. */
    double rooms[WAITING_PLACE_LIMIT]; /* the metres from there back to the nearest junction */
    Side enters;                       /* by which a train comes onto them, or SIDE_ANY if that differs */
    bool bypass;                       /* Some way leads to the junction past none of them. */
} PassingPlace;

/* Finds the places for trains that run over `junction` towards that side. */
void passing_place_find(const Layout *layout, int junction, Side towards, PassingPlace *place);

#endif
