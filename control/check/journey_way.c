#include "control/check/journey_way.h"

#include "operations/model/named_items.h"

void way_finder_open(WayFinder *finder, const ModelSpec *spec, const Range *state, unsigned searches)
{
    *finder = (WayFinder){.spec = spec, .state = state, .layout = spec->layout, .searches = searches};
    finder->asked = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    finder->arena = arena_new();
    finder->ways = g_array_new(FALSE, FALSE, sizeof(CohortWay));
    finder->obstacles = g_array_new(FALSE, FALSE, sizeof(Obstacle));
}

void way_finder_close(WayFinder *finder)
{
    if (finder->router)
        router_free(finder->router);
    arena_free(finder->arena);
    g_hash_table_unref(finder->asked);
    g_array_unref(finder->ways);
    g_array_unref(finder->obstacles);
}

static double least_amount(const Formula *amount, const RangeScope *scope)
{
    return fmax(0, round_half_up(formula_range(amount, scope).low));
}

static Obstacle members_lacking(const Elements *elements, const Variant *variant, const Cohort *cohort,
                                const RangeScope *scope)
{
    for (const Need *need = variant->needs; need < variant->needs + variant->need_count; need++) {
        Obstacle obstacle = {OBSTACLE_POOL, need->element,
                             .limit = elements->items[need->element].member_count, .formula = &need->amount};
        /* Needs with fewer members come first, so those within this one are before it. */
        for (const Need *other = variant->needs; other <= need; other++) {
            if (elements_cover(elements, need->element, other->element))
                obstacle.amount += least_amount(&other->amount, scope);
        }
        if (obstacle.amount > obstacle.limit)
            return obstacle;
        obstacle.kind = OBSTACLE_OWN_HOLD;
        for (const HeldElement *held = cohort->holdings; held < cohort->holdings + cohort->holding_count;
             held++)
            obstacle.limit -= elements_cover(elements, need->element, held->element) ? held->amount : 0;
        if (obstacle.amount > fmax(0, obstacle.limit))
            return obstacle;
    }
    return (Obstacle){0};
}

static const Hours *hours_of(const ModelSpec *spec, const Need *need, const RangeScope *scope)
{
    const Hours *hours = &spec->elements.items[need->element].hours;
    return hours->count && least_amount(&need->amount, scope) > 0 ? hours : NULL;
}

static bool all_in_service(const ModelSpec *spec, const Variant *variant, const RangeScope *scope, Tick time)
{
    for (const Need *need = variant->needs; need < variant->needs + variant->need_count; need++) {
        const Hours *hours = hours_of(spec, need, scope);
        Tick change;
        if (hours && !hours_open_at(hours, time, &change))
            return false;
    }
    return true;
}

/* If the needs share any hours, those begin when one of them opens. So only the openings are tried. */
static Obstacle hours_apart(const ModelSpec *spec, const Variant *variant, const RangeScope *scope)
{
    Obstacle obstacle = {0};
    for (const Need *need = variant->needs; need < variant->needs + variant->need_count; need++) {
        const Hours *hours = hours_of(spec, need, scope);
        for (int i = 0; hours && i < hours->count * WEEK_DAYS; i++) {
            if (all_in_service(spec, variant, scope,
                               hours->windows[i % hours->count].opens + i / hours->count * hours->period))
                return (Obstacle){0};
            obstacle = (Obstacle){OBSTACLE_HOURS, need->element, .formula = &need->amount};
        }
    }
    return obstacle;
}

static Obstacle bunker_too_small(const WayFinder *finder, const Variant *variant, const RangeScope *scope)
{
    bool as_it_came = true; /* nothing has changed what the job carries yet */
    for (const Transfer *t = variant->transfers; t < variant->transfers + variant->transfer_count; t++) {
        const bool take = t->kind == TRANSFER_TAKE;
        const int bunker = take || t->kind == TRANSFER_PUT
                               ? reference_known(finder->spec, &t->bunker, scope->attributes)
                               : -1;
        if (bunker >= 0) {
            const Element *element = &finder->spec->elements.items[bunker];
            const bool everything = !take && !formula_given(&t->amount) && as_it_came;
            const double amount = everything ? round_half_up(scope->attributes[element->unit].low)
                                             : least_amount(&t->amount, scope);
            const double limit = take ? finder->state[2 * bunker].high : element->capacity;
            if (amount > limit)
                return (Obstacle){
                    take ? OBSTACLE_STOCK : OBSTACLE_ROOM, bunker, 0, amount, limit, &t->amount};
        }
        as_it_came = false;
    }
    return (Obstacle){0};
}

static Side side_of(End end)
{
    return end == END_LEFT ? SIDE_LEFT : end == END_RIGHT ? SIDE_RIGHT : SIDE_ANY;
}

static bool may_search(WayFinder *finder, int origin, int target)
{
    const gint64 pair = (gint64)origin * finder->layout.count + target;
    if (g_hash_table_contains(finder->asked, &pair))
        return true;
    return g_hash_table_size(finder->asked) < finder->searches &&
           g_hash_table_add(finder->asked, g_memdup2(&pair, sizeof pair));
}

/* Fills in the route; false if there surely is none. */
static bool route_way(WayFinder *finder, CohortWay *way)
{
    const Move *move = way->variant->move;
    way->route_known = way->origin >= 0 && way->origin == way->target;
    if (way->route_known || way->origin < 0 || way->target < 0 ||
        !may_search(finder, way->origin, way->target))
        return true;
    if (!finder->router)
        finder->router = router_new(&finder->layout);
    const double speed =
        move->speed.shape == SHAPE_CONSTANT && move->speed.value > 0 ? move->speed.value : move->bound.speed;
    const RouteQuery query = {way->origin,
                              way->target,
                              move->light ? side_of(move->from.end) : SIDE_ANY,
                              side_of(move->to.end),
                              move->via.count,
                              move->via.items,
                              speed,
                              1,
                              0};
    const Routes routes = router_find(finder->router, &query);
    way->route = routes.count ? routes.routes : NULL;
    way->route_known = routes.count > 0;
    return routes.count || routes.cut_short;
}

static int endpoint_piece(const ModelSpec *spec, const Endpoint *endpoint, const Cohort *cohort)
{
    const int element = endpoint->here ? -1 : reference_known(spec, &endpoint->place, cohort->attributes);
    return endpoint->here ? cohort->piece : element < 0 ? -1 : spec->elements.items[element].piece;
}

static Obstacle add_light_run(WayFinder *finder, const Variant *variant, const Cohort *cohort)
{
    CohortWay way = {variant, .track_name = -1,
                     .origin = endpoint_piece(finder->spec, &variant->move->from, cohort),
                     .target = endpoint_piece(finder->spec, &variant->move->to, cohort)};
    if (!route_way(finder, &way))
        return (Obstacle){OBSTACLE_ROUTE, finder->layout.pieces[way.target].element, .origin = way.origin};
    g_array_append_val(finder->ways, way);
    return (Obstacle){0};
}

static Obstacle add_targets(WayFinder *finder, const Variant *variant, const Cohort *cohort, int name)
{
    const Indices targets = finder->spec->elements.items[name].places;
    const bool stays = indices_contain(targets, cohort->piece);
    const double length = cohort->attributes[finder->spec->length].low;
    Obstacle obstacle = {OBSTACLE_UNBUILT, name, cohort->piece, .amount = length};
    const unsigned before = finder->ways->len;
    bool unsure = false;
    EACH_INDEX (target, targets) {
        const Piece *piece = &finder->layout.pieces[*target];
        if (stays ? *target != cohort->piece : !piece->built)
            continue;
        const bool fits = stays || length <= piece->usable_length + FORMULA_EPSILON;
        obstacle.kind = MAX(obstacle.kind, fits ? OBSTACLE_ROUTE : OBSTACLE_LENGTH);
        obstacle.limit = fits ? obstacle.limit : fmax(obstacle.limit, piece->usable_length);
        CohortWay way = {variant, .target = *target, .track_name = piece->kind == PIECE_BOUNDARY ? -1 : name,
                         .origin = cohort->piece};
        if (!fits || !route_way(finder, &way))
            continue;
        /* One way stands for all the targets that it may not be able to reach. */
        if (!way.route_known && unsure)
            continue;
        unsure = unsure || !way.route_known;
        way.target = way.route_known ? way.target : -1;
        g_array_append_val(finder->ways, way);
    }
    return finder->ways->len > before ? (Obstacle){0} : obstacle;
}

static Obstacle add_ways(WayFinder *finder, const Variant *variant, const Cohort *cohort,
                         const RangeScope *scope)
{
    const ModelSpec *spec = finder->spec;
    Obstacle obstacle = members_lacking(&spec->elements, variant, cohort, scope);
    if (!obstacle.kind)
        obstacle = hours_apart(spec, variant, scope);
    if (!obstacle.kind)
        obstacle = bunker_too_small(finder, variant, scope);
    if (obstacle.kind)
        return obstacle;
    const Move *move = variant->move;
    if (move && move->light)
        return add_light_run(finder, variant, cohort);
    const int name = move && !move->to.here ? reference_known(spec, &move->to.place, cohort->attributes) : -1;
    if (name >= 0 && spec->elements.items[name].places.count)
        return add_targets(finder, variant, cohort, name);
    const CohortWay way = {variant, .target = -1, .track_name = -1, .origin = -1};
    g_array_append_val(finder->ways, way);
    return obstacle;
}

/* An item whose element is not known is left out. */
static const Variant *completed(WayFinder *finder, const Variant *variant, const Cohort *cohort)
{
    if (!variant->named_count)
        return variant;
    int *elements = ARENA_NEW(finder->arena, int, variant->named_count);
    for (int i = 0; i < variant->named_count; i++) {
        const int element = reference_known(finder->spec, &variant->named[i].reference, cohort->attributes);
        elements[i] = named_item_fits(&finder->spec->elements, &variant->named[i], element) ? element : -1;
    }
    return variant_complete(finder->arena, finder->spec, variant, elements);
}

static bool needs_nothing(const Variant *variant)
{
    return !variant->need_count && !variant->named_count && !variant->transfer_count && !variant->move &&
           !variant->rendezvous;
}

Visit ways_find(WayFinder *finder, const Cohort *cohort)
{
    const Operation *operation = &finder->spec->operations.items[cohort->operation];
    const RangeScope scope = {.state = finder->state, .attributes = cohort->attributes};
    Visit visit = {.cohort = cohort, .operation = operation};
    g_array_set_size(finder->ways, 0);
    g_array_set_size(finder->obstacles, 0);
    bool passed_over = false;
    for (const Variant *v = operation->variants; v < operation->variants + operation->variant_count; v++) {
        const Range when = formula_given(&v->when) ? formula_range(&v->when, &scope) : range_at(1);
        const unsigned first = finder->ways->len;
        Obstacle obstacle = {OBSTACLE_CONDITION, .formula = &v->when};
        if (range_may_hold(when) && !passed_over)
            obstacle = add_ways(finder, completed(finder, v, cohort), cohort, &scope);
        g_array_append_val(finder->obstacles, obstacle);
        for (unsigned i = first; i < finder->ways->len; i++)
            g_array_index(finder->ways, CohortWay, i).share = 1.0 / (finder->ways->len - first);
        visit.variant_count += !obstacle.kind;
        passed_over = passed_over || (range_must_hold(when) && needs_nothing(v));
    }
    for (unsigned i = 0; i < finder->ways->len; i++)
        g_array_index(finder->ways, CohortWay, i).share /= visit.variant_count;
    visit.obstacles = (const Obstacle *)finder->obstacles->data;
    visit.ways = (const CohortWay *)finder->ways->data;
    visit.way_count = (int)finder->ways->len;
    return visit;
}
