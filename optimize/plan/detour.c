#include "optimize/plan/detour.h"

static Indices route_of(const Diary *diary, const PlanVisit *visit)
{
    return (Indices){visit->route_count, &g_array_index(diary->pieces, int, visit->route)};
}

static bool is_not_among(const void *context, int piece)
{
    return !indices_contain(*(const Indices *)context, piece);
}

/* -1 if the routes have no piece in common between the ends of the first. */
static int common_piece(Indices own, Indices other, double share)
{
    g_autoptr(GArray) common = g_array_new(false, false, sizeof(int));
    for (int i = 1; i + 1 < own.count; i++)
        if (indices_contain(other, own.items[i]))
            g_array_append_val(common, own.items[i]);
    return common->len ? g_array_index(common, int, (guint)(share * common->len)) : -1;
}

/* One of the pieces that only the new route has. A track is the most likely, since a planner knows it. */
static int new_piece(const Layout *layout, const Route *route, Indices old, double share)
{
    g_autoptr(GArray) found = g_array_new(false, false, sizeof(int));
    for (int only_tracks = 1; only_tracks >= 0 && !found->len; only_tracks--)
        for (const int *piece = route->pieces; piece < route->pieces + route->count; piece++)
            if (!indices_contain(old, *piece) && (!only_tracks || layout->pieces[*piece].kind == PIECE_TRACK))
                g_array_append_val(found, *piece);
    return found->len ? g_array_index(found, int, (guint)(share * found->len)) : -1;
}

int plan_detour(Router *router, const Diary *diary, const PlanVisit *visit, const PlanVisit *other,
                double piece_share, double track_share)
{
    if (!visit->route_count || !other->route_count)
        return -1;
    const Indices own = route_of(diary, visit), theirs = route_of(diary, other);
    int contested = common_piece(own, theirs, piece_share);
    if (contested < 0)
        return -1;
    if (router_is_full(router))
        router_forget(router);
    const RouteQuery query = {
        .origin = *own.items, .target = visit->track, .leaves = SIDE_ANY, .enters = SIDE_ANY, .most = 1};
    Routes routes = router_find_open(router, &query, is_not_among, &theirs);
    if (!routes.count)
        routes = router_find_open(router, &query, is_not_among, &(Indices){1, &contested});
    return routes.count ? new_piece(&diary->problem->design->spec.layout, routes.routes, own, track_share)
                        : -1;
}
