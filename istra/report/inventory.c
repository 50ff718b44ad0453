#include "istra/report/inventory.h"

#include "istra/report/page_data.h"
#include "operations/model/graph.h"

#include <glib.h>

static const char *const ELEMENT_KINDS[] = {
    [ELEMENT_BOOLEAN] = "boolean", [ELEMENT_GROUP] = "group", [ELEMENT_BUNKER] = "bunker",
    [ELEMENT_MULTI] = "multi",     [ELEMENT_IMAGE] = "image", [ELEMENT_BOUNDARY] = "boundary",
    [ELEMENT_REASON] = "reason",
};

static const char *const PIECE_KINDS[] = {
    [PIECE_TRACK] = "track",       [PIECE_SWITCH] = "switch",     [PIECE_LINK] = "link",
    [PIECE_CROSSING] = "crossing", [PIECE_BOUNDARY] = "boundary",
};

static json_t *names_json(const char *const *names, int count)
{
    json_t *list = json_array();
    for (int i = 0; i < count; i++)
        json_array_append_new(list, page_string(names[i]));
    return list;
}

static void add_elements(json_t *inventory, const Elements *elements)
{
    json_t *rows = page_sheet(inventory, "elements",
                              "name kind firstMember count piece groups area unit capacity values");
    for (const Element *it = elements->items; it < elements->items + elements->count; it++) {
        const bool bunker = it->kind == ELEMENT_BUNKER;
        const int value_count = it->symbol && it->value_names ? it->symbol->value_count : 0;
        json_array_append_new(
            rows,
            json_pack("[ssiiiossoo]", it->name, ELEMENT_KINDS[it->kind], it->first_member, it->member_count,
                      it->piece, page_indices(it->groups.items, it->groups.count),
                      it->area < 0 ? "" : elements->areas[it->area], bunker ? elements->units[it->unit] : "",
                      summary_number(bunker ? it->capacity : NAN), names_json(it->value_names, value_count)));
    }
}

static json_t *shape_json(PieceShape shape)
{
    json_t *points = json_array();
    for (const ShapePoint *it = shape.points; it < shape.points + shape.count; it++)
        json_array_append_new(points, json_pack("[oo]", summary_number(it->x), summary_number(it->y)));
    return points;
}

static void add_pieces(json_t *inventory, const Layout *layout)
{
    json_t *rows =
        page_sheet(inventory, "pieces", "element kind sides length built shared towards x y shape signals");
    for (const Piece *it = layout->pieces; it < layout->pieces + layout->count; it++)
        json_array_append_new(
            rows, json_pack("[is[oo]oiiiooo[ii]]", it->element, PIECE_KINDS[it->kind],
                            page_indices(it->neighbours[SIDE_LEFT], it->neighbour_count[SIDE_LEFT]),
                            page_indices(it->neighbours[SIDE_RIGHT], it->neighbour_count[SIDE_RIGHT]),
                            summary_number(it->length), (int)it->built, (int)it->shared,
                            it->towards == SIDE_ANY ? -1 : (int)it->towards, summary_number(it->x),
                            summary_number(it->y), shape_json(it->shape), (int)it->signal[SIDE_LEFT],
                            (int)it->signal[SIDE_RIGHT]));
}

/* What one operation leads to, and what it needs. The page drops the repeats among its variants. */
typedef struct {
    json_t *onward;
    json_t *needs;
    json_t *timed; /* the needs with a `for`, which do not follow the job */
} OperationLinks;

static void add_need(OperationLinks *links, int element)
{
    if (element >= 0)
        json_array_append_new(links->needs, json_integer(element));
}

static void add_variant(OperationLinks *links, const Variant *variant)
{
    for (const Need *need = variant->needs; need < variant->needs + variant->need_count; need++) {
        add_need(links, need->element);
        if (formula_given(&need->span))
            json_array_append_new(links->timed, json_integer(need->element));
    }
    for (const Transfer *it = variant->transfers; it < variant->transfers + variant->transfer_count; it++)
        if (it->kind != TRANSFER_GAIN && it->kind != TRANSFER_DROP)
            add_need(links, it->bunker.element);
    if (variant->move && !variant->move->to.here)
        add_need(links, variant->move->to.place.element);
}

static void add_operations(json_t *inventory, const Operations *operations)
{
    json_t *rows = page_sheet(inventory, "operations", "name onward needs timed stand");
    for (const Operation *it = operations->items; it < operations->items + operations->count; it++) {
        OperationLinks links = {json_array(), json_array(), json_array()};
        for (int i = 0; i < it->variant_count; i++)
            add_variant(&links, &it->variants[i]);
        EACH_EDGE (edge, it, EDGES_ALL)
            json_array_append_new(links.onward, json_pack("[si]", edge_kind_words(edge.kind), edge.to));
        json_array_append_new(
            rows, json_pack("[soooi]", it->name, links.onward, links.needs, links.timed, (int)it->is_stand));
    }
}

/* A timetable has thousands of rows, but few pairs of a flow and its first operation. */
static void add_entries(json_t *inventory, const ModelSpec *spec)
{
    json_t *rows = page_sheet(inventory, "entries", "flow operation");
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (const Arrival *it = spec->arrivals; it < spec->arrivals + spec->arrival_count; it++)
        if (g_hash_table_add(seen, g_strdup_printf("%d %d", it->flow, it->operation)))
            json_array_append_new(rows, json_pack("[ii]", it->flow, it->operation));
}

static void add_situations(json_t *inventory, const Controls *controls)
{
    json_t *rows = page_sheet(inventory, "situations", "name element decision when after");
    for (const Situation *it = controls->situations; it < controls->situations + controls->situation_count;
         it++)
        json_array_append_new(rows,
                              json_pack("[oiioo]", page_string(it->name),
                                        controls->items[it->control].element, it->decision,
                                        page_string(formula_given(&it->when) ? it->when.body->cell.text : ""),
                                        page_indices(it->after.items, it->after.count)));
}

/* Each itinerary is a list of [element, arrives, departs]. Calls with no time are left out. */
static json_t *itineraries_json(const ModelSpec *spec)
{
    json_t *list = json_array();
    for (int i = 0; i < spec->itineraries.count; i++) {
        const Itinerary *itinerary = &spec->itineraries.items[i];
        json_t *calls = json_array();
        for (const Call *it = itinerary->calls; it < itinerary->calls + itinerary->count; it++)
            if (itinerary->is_run && call_is_timed(it) && it->element >= 0)
                json_array_append_new(calls,
                                      json_pack("[ioo]", it->element,
                                                summary_number(clock_time(&spec->clock, it->arrives)),
                                                summary_number(clock_time(&spec->clock, it->departs))));
        json_array_append_new(list, calls);
    }
    return list;
}

static bool prices_delay(const Operations *operations)
{
    for (const Operation *it = operations->items; it < operations->items + operations->count; it++)
        if (formula_given(&it->delay_cost))
            return true;
    return false;
}

json_t *inventory_json(const Design *design)
{
    const ModelSpec *spec = &design->spec;
    json_t *inventory = json_pack("{so so}", "unitSeconds", summary_number(spec->clock.unit_seconds), "flows",
                                  names_json(spec->flows, spec->flow_count));
    json_object_set_new(inventory, "timeUnit", json_string(design->model->time_unit));
    json_object_set_new(inventory, "startDay",
                        spec->clock.calendar.dated ? json_integer(spec->clock.calendar.start) : json_null());
    json_object_set_new(inventory, "weekly", json_boolean(spec->clock.calendar.weekly));
    add_elements(inventory, &spec->elements);
    add_pieces(inventory, &spec->layout);
    add_operations(inventory, &spec->operations);
    add_entries(inventory, spec);
    json_object_set_new(inventory, "pricesDelay", json_boolean(prices_delay(&spec->operations)));
    json_object_set_new(inventory, "itineraries", itineraries_json(spec));
    add_situations(inventory, &design->controls);
    json_t *hours = page_sheet(inventory, "measuredHours", "from to");
    for (const Window *it = spec->measured_hours.windows;
         it < spec->measured_hours.windows + spec->measured_hours.count; it++)
        json_array_append_new(hours, json_pack("[oo]", summary_number(clock_time(&spec->clock, it->opens)),
                                               summary_number(clock_time(&spec->clock, it->closes))));
    json_t *components = json_array();
    for (int i = 0; i < design->model->component_count; i++)
        json_array_append_new(components, page_string(design->model->components[i].name));
    json_object_set_new(inventory, "components", components);
    return inventory;
}
