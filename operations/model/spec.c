#include "operations/model/spec.h"

#include "operations/model/arrival_table.h"
#include "operations/model/call_table.h"
#include "operations/model/day_plan.h"
#include "operations/model/feeders.h"
#include "operations/model/information_table.h"
#include "operations/model/operation_table.h"
#include "operations/model/outage_table.h"
#include "operations/model/resampling.h"
#include "operations/model/vocabulary.h"

static void number_change_ids(ModelSpec *spec, Loader *loader, int arrival_rows)
{
    spec->first_queue_change_id = spec->elements.count;
    spec->first_other_change_id = spec->first_queue_change_id + spec->operations.count;
    const Indices bunkers = spec->elements.bunkers;
    spec->first_service_change_id = spec_change_id(spec, CHANGE_TRACKS) + spec->layout.count;
    spec->keyed_change_ids = 16 + arrival_rows + spec->layout.count / 4;
    spec->change_id_count = spec->first_service_change_id +
                            (bunkers.count ? bunkers.items[bunkers.count - 1] + 1 : 0) +
                            spec->keyed_change_ids;
    for (int i = 0; i < spec->operations.count; i++)
        names_find(loader, (Cell){.text = spec->operations.items[i].name}, SYMBOL_OPERATION)->change_id =
            spec_queue_change_id(spec, i);
}

SpecTables spec_declare(ModelSpec *spec, Loader *loader)
{
    SpecTables tables;
    spec->clock.unit_seconds = loader->unit_seconds;
    tables.elements = elements_declare(&spec->elements, loader);
    tables.layout = layout_declare(&spec->layout, &spec->elements, loader);
    spec->dispatching = spec->layout.count ? elements_add_reason(&spec->elements, loader, "dispatching") : -1;
    tables.information = images_declare(spec, loader);
    for (int unit = 0; unit < spec->elements.unit_count; unit++)
        attribute_declare(spec, loader, (Cell){.text = spec->elements.units[unit]});
    spec->length = spec->attribute_count;
    attribute_declare(spec, loader, (Cell){.text = "length"});
    calls_declare(spec, loader);
    tables.arrivals = arrivals_declare(spec, loader);
    tables.operations = operations_declare(spec, loader);
    spec->plan_reason = elements_add_reason(&spec->elements, loader, "plan");
    number_change_ids(spec, loader, tables.arrivals.count);
    return tables;
}

static void list_texts(ModelSpec *spec, Loader *loader)
{
    spec->text_count = names_count(loader->names, SPACE_TEXT) + 1;
    spec->texts = ARENA_NEW(loader->arena, const char *, spec->text_count);
    spec->texts[0] = "";
    for (int text = 1; text < spec->text_count; text++)
        spec->texts[text] = names_at(loader->names, SPACE_TEXT, text - 1)->name;
}

void spec_resolve(ModelSpec *spec, Loader *loader, const SpecTables *tables)
{
    elements_resolve(&spec->elements, loader, tables->elements);
    layout_resolve(&spec->layout, &spec->elements, loader, tables->layout);
    images_resolve(spec, loader, tables->information);
    operations_resolve(spec, loader, tables->operations);
    outages_read(spec, loader);
    calls_share_uses(spec, loader);
    arrivals_resolve(spec, loader, tables->arrivals);
    calls_resolve(spec, loader);
    list_texts(spec, loader);
    day_plan_read(spec, loader);
    operations_link(spec, loader);
}

void spec_bind(ModelSpec *spec, Binder *binder, int route_variants, double resample)
{
    hours_bind(&spec->measured_hours, binder, &spec->clock);
    for (int i = 0; i < spec->tolerances.count; i++)
        spec->tolerances.ticks[i] =
            clock_span(&spec->clock, formula_constant(&spec->tolerances.given[i], binder, 0));
    const bool *built = layout_bind(&spec->layout, binder, route_variants);
    elements_bind(&spec->elements, binder, &spec->clock, built);
    for (Piece *piece = spec->layout.pieces; piece < spec->layout.pieces + spec->layout.count; piece++)
        piece->member = spec->elements.items[piece->element].first_member;
    operations_bind(spec, binder);
    day_plan_bind(spec, binder);
    arrivals_bind(spec, binder);
    calls_bind(spec, binder);
    resampling_bind(spec, binder, resample);
    outages_bind(spec, binder);
    images_bind(spec, binder);
    /* A model that was read with errors has no time scale, and is bound only to find further errors. */
    if (spec->time_scale && !diagnostics_error_count(binder->diagnostics))
        spec->feeders = feeders_find(spec, binder->arena);
}
