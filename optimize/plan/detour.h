/* Finds another route for a train that was in the way of a second one, or had it in its way. */
#ifndef OPTIMIZE_PLAN_DETOUR_H
#define OPTIMIZE_PLAN_DETOUR_H

#include "elements/track/route.h"
#include "optimize/plan/diary.h"

/* A track that leads the move of `visit` off the route of `other`, or -1. It keeps off all of that route if
 * it can, and otherwise off one piece that the two had in common. The two shares, from 0 to just below 1,
 * choose that piece and the track. */
int plan_detour(Router *router, const Diary *diary, const PlanVisit *visit, const PlanVisit *other,
                double piece_share, double track_share);

#endif
