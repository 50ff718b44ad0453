/* The routes between two pieces, from the router and the running times that moves use. */
#include "istra/api/api.h"

#include "data/table/csv_writer.h"
#include "elements/track/running.h"
#include "operations/movement/move_query.h"

enum { USUAL_ROUTES = 10, MOST_PAIRS = 2500 };

struct IstraRoutes {
    Arena *arena;
    int count;
    IstraRoute *items;
};

IstraRoutePlan istra_default_route_plan(void)
{
    return (IstraRoutePlan){.most = USUAL_ROUTES};
}

/* None, with an error, if the name stands for no piece. */
static Indices pieces_named(const Design *design, const char *name, Diagnostics *diagnostics)
{
    g_autofree char *valid = g_utf8_make_valid(name, -1);
    const Symbol *symbol = names_lookup(design->model->names, SPACE_OPERAND, valid);
    const bool is_element = symbol && symbol->kind & (SYMBOL_BOOLEAN | SYMBOL_BOUNDARY | SYMBOL_GROUP);
    Element *element = is_element ? &design->spec.elements.items[symbol->index] : NULL;
    if (element && (element->piece >= 0 || element->places.count))
        return element->piece >= 0 ? (Indices){1, &element->piece} : element->places;
    const Layout *layout = &design->spec.layout;
    Suggestion near = {.wanted = valid};
    for (int i = 0; i < layout->count; i++)
        suggestion_offer(&near, layout->pieces[i].name);
    if (near.best)
        diagnose_error(diagnostics, NOWHERE, "no piece \"%s\" (did you mean \"%s\"?)", valid, near.best);
    else
        diagnose_error(diagnostics, NOWHERE, "no piece \"%s\"", valid);
    return (Indices){0};
}

static IstraRoute describe(Arena *arena, const Design *design, int origin, const Route *route, Train train)
{
    const Layout *layout = &design->spec.layout;
    const char **names = ARENA_NEW(arena, const char *, route->count + 2); /* The list ends with NULL. */
    for (int i = 0; i <= route->count; i++)
        names[i] = arena_text(arena, layout->pieces[i ? route->pieces[i - 1] : origin].name);
    const Running running =
        running_over(layout, origin, route, train, ARENA_NEW(arena, double, route->count));
    return (IstraRoute){route->count + 1, names, running.distance,
                        running.seconds / design->spec.clock.unit_seconds};
}

typedef struct {
    int origin;
    const Route *route;
} FoundRoute;

static int compare_found(const void *first, const void *second)
{
    const double a = ((const FoundRoute *)first)->route->nanoseconds,
                 b = ((const FoundRoute *)second)->route->nanoseconds;
    return (a > b) - (a < b);
}

/* The fastest of `query.most` for each pair of ends. Says whether any search was cut short. */
static bool find_routes(Router *router, RouteQuery query, Indices origins, Indices targets, GArray *all)
{
    bool cut_short = false;
    for (int pair = 0; pair < origins.count * targets.count; pair++) {
        query.origin = origins.items[pair / targets.count];
        query.target = targets.items[pair % targets.count];
        const Routes found = router_find(router, &query);
        cut_short |= found.cut_short;
        for (int i = 0; i < found.count; i++)
            g_array_append_vals(all, &(FoundRoute){query.origin, &found.routes[i]}, 1);
    }
    g_array_sort(all, compare_found);
    g_array_set_size(all, MIN(all->len, (guint)query.most));
    return cut_short;
}

/* A move never takes a track that its train does not fit. The train may still pass it, so its routes stay. */
static void warn_of_short_tracks(const Layout *layout, Indices targets, double length,
                                 Diagnostics *diagnostics)
{
    EACH_INDEX (target, targets) {
        const Piece *piece = &layout->pieces[*target];
        if (piece->kind == PIECE_TRACK && piece->built && !piece_fits(piece, length))
            diagnose_warning(diagnostics, NOWHERE,
                             "a train of %.10g m cannot stop on \"%s\", which has %.10g m", length,
                             piece->name, piece->usable_length);
    }
}

IstraRoutes *istra_routes_find(const IstraModel *model, const char *from, const char *to,
                               const IstraRoutePlan *plan, IstraMessages *messages)
{
    ACCEPT_NULL(messages);
    if (IS_MISSING(messages, model, from, to))
        return NULL;
    const IstraRoutePlan given = plan ? *plan : istra_default_route_plan();
    if (given.most < 0 || given.most > ISTRA_MOST_ROUTES || !(given.length >= 0) || !(given.speed >= 0)) {
        diagnose_error(messages->diagnostics, NOWHERE,
                       "ask for 1 to %d routes, and give a length and a speed that are not negative",
                       ISTRA_MOST_ROUTES);
        return NULL;
    }
    const Design *design = model->design;
    const Indices origins = pieces_named(design, from, messages->diagnostics);
    const Indices targets = pieces_named(design, to, messages->diagnostics);
    const long pairs = (long)origins.count * targets.count;
    if (pairs > MOST_PAIRS)
        diagnose_error(messages->diagnostics, NOWHERE,
                       "these groups give more than %d pairs of pieces: name one piece", MOST_PAIRS);
    if (!pairs || pairs > MOST_PAIRS)
        return NULL;
    warn_of_short_tracks(&design->spec.layout, targets, given.length, messages->diagnostics);
    const MoveSettings *settings = design->spec.move_settings;
    const Train train = {.length = given.length,
                         .acceleration = settings->acceleration,
                         .braking = settings->braking,
                         .top_speed = given.speed > 0 ? given.speed : settings->speed};
    Router *router = router_new(&design->spec.layout);
    const RouteQuery query = {.leaves = SIDE_ANY,
                              .enters = SIDE_ANY,
                              .top_speed = train.top_speed,
                              .most = given.most ? given.most : USUAL_ROUTES};
    g_autoptr(GArray) found = g_array_new(FALSE, FALSE, sizeof(FoundRoute));
    if (find_routes(router, query, origins, targets, found))
        diagnose_warning(messages->diagnostics, NOWHERE,
                         "the loops are too tangled to search to the end, so routes may be missing");
    Arena *arena = arena_new();
    IstraRoutes *routes = ARENA_NEW(arena, IstraRoutes, 1);
    *routes = (IstraRoutes){arena, (int)found->len, ARENA_NEW(arena, IstraRoute, (int)found->len)};
    for (int i = 0; i < routes->count; i++) {
        const FoundRoute it = g_array_index(found, FoundRoute, i);
        routes->items[i] = describe(arena, design, it.origin, it.route, train);
    }
    router_free(router);
    return routes;
}

char *istra_routes_csv(const IstraRoutes *routes)
{
    if (!routes)
        return NULL;
    CsvWriter writer = {.out = g_string_new(NULL)};
    csv_put_headings(&writer, "route distance time pieces");
    csv_end_row(&writer);
    for (int i = 0; i < routes->count; i++) {
        g_autofree char *pieces = g_strjoinv("; ", (char **)routes->items[i].pieces);
        csv_put_integer(&writer, i + 1);
        csv_put_number(&writer, routes->items[i].distance);
        csv_put_number(&writer, routes->items[i].time);
        csv_put_text(&writer, pieces);
        csv_end_row(&writer);
    }
    return g_string_free(writer.out, FALSE);
}

void istra_routes_free(IstraRoutes *routes)
{
    if (routes)
        arena_free(routes->arena);
}

int istra_routes_count(const IstraRoutes *routes)
{
    return routes ? routes->count : 0;
}

IstraRoute istra_route(const IstraRoutes *routes, int index)
{
    return is_index(index, istra_routes_count(routes)) ? routes->items[index] : (IstraRoute){0};
}
