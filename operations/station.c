#include "operations/station.h"

#include "operations/arrival_table.h"
#include "operations/information_table.h"
#include "operations/operation_table.h"
#include "operations/outage_table.h"
#include "operations/vocabulary.h"

static void number_signals(Station *station, Loader *loader)
{
    station->first_queue_signal = station->elements.count;
    station->first_other_signal = station->first_queue_signal + station->operations.count;
    station->signal_count = station_signal(station, SIGNAL_TRACKS) + station->layout.count;
    bool connects = false;
    for (int i = 0; i < station->operations.count; i++)
        connects |= station->operations.items[i].is_followed;
    station->signal_count += connects ? CONNECTION_SIGNALS : 0;
    for (int i = 0; i < station->operations.count; i++)
        names_find(loader, (Cell){.text = station->operations.items[i].name}, SYMBOL_OPERATION)->signal =
            station_queue_signal(station, i);
}

StationTables station_declare(Station *station, Loader *loader)
{
    StationTables tables;
    station->clock.unit_seconds = loader->unit_seconds;
    tables.elements = elements_declare(&station->elements, loader);
    tables.layout = layout_declare(&station->layout, &station->elements, loader);
    tables.information = images_declare(station, loader);
    for (int unit = 0; unit < station->elements.unit_count; unit++)
        attribute_declare(station, loader, (Cell){.text = station->elements.units[unit]});
    station->length = station->attribute_count;
    attribute_declare(station, loader, (Cell){.text = "length"});
    tables.arrivals = arrivals_declare(station, loader);
    tables.operations = operations_declare(station, loader);
    number_signals(station, loader);
    return tables;
}

static void list_texts(Station *station, Loader *loader)
{
    station->text_count = names_count(loader->names, SPACE_TEXT) + 1;
    station->texts = ARENA_NEW(loader->arena, const char *, station->text_count);
    station->texts[0] = "";
    for (int text = 1; text < station->text_count; text++)
        station->texts[text] = names_at(loader->names, SPACE_TEXT, text - 1)->name;
}

void station_resolve(Station *station, Loader *loader, const StationTables *tables)
{
    elements_resolve(&station->elements, loader, tables->elements);
    layout_resolve(&station->layout, &station->elements, loader, tables->layout);
    images_resolve(station, loader, tables->information);
    operations_resolve(station, loader, tables->operations);
    outages_read(station, loader);
    arrivals_resolve(station, loader, tables->arrivals);
    list_texts(station, loader);
    operations_link(station, loader);
}

void station_bind(Station *station, Binder *binder, int route_variants)
{
    const bool *built = layout_bind(&station->layout, binder, route_variants);
    elements_bind(&station->elements, binder, &station->clock, built);
    for (Piece *piece = station->layout.pieces; piece < station->layout.pieces + station->layout.count;
         piece++)
        piece->member = station->elements.items[piece->element].first_member;
    operations_bind(station, binder);
    arrivals_bind(station, binder);
    outages_bind(station, binder);
    images_bind(station, binder);
}
