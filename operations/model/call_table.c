#include "operations/model/call_table.h"

#include "data/formula/choices.h"
#include "data/random/stream.h"
#include "operations/model/attribute_table.h"
#include "operations/model/call_cells.h"
#include "operations/model/vocabulary.h"

#include <glib.h>
#include <string.h>

/* If the model uses the name for something else, no formula can read the attribute. */
static int declare_attribute(ModelSpec *spec, Loader *loader, const char *name)
{
    const Symbol *taken = names_lookup(loader->names, SPACE_OPERAND, name);
    const bool hidden = taken && taken->kind != SYMBOL_ATTRIBUTE;
    return attribute_declare(spec, loader,
                             (Cell){.text = hidden ? arena_printf(loader->arena, "(%s)", name) : name});
}

static void add_column(ModelSpec *spec, Loader *loader, const char *name)
{
    Itineraries *all = &spec->itineraries;
    const int here = declare_attribute(spec, loader, name);
    for (int i = 0; i < all->column_count; i++)
        if (all->columns[i].here == here)
            return;
    const int next = declare_attribute(spec, loader, arena_printf(loader->arena, "next_%s", name));
    if (here >= 0 && next >= 0)
        *ARENA_PUSH(loader->arena, CallColumn, all->columns, all->column_count) = (CallColumn){here, next};
}

static void declare_own_columns(ModelSpec *spec, Loader *loader, const Header *header)
{
    attributes_declare(spec, loader, header);
    for (int i = 0; i < header->count; i++) {
        const Symbol *symbol = names_find(loader, (Cell){.text = header->keys[i]}, SYMBOL_ATTRIBUTE);
        if (header->known[i] || !symbol)
            continue;
        if (symbol->index < spec->elements.unit_count)
            diagnose_error(loader->diagnostics, (Place){header->file, header->line, header->headings[i]},
                           "is a quantity that the train carries; give the column another name, and use it "
                           "in gain or drop");
        else
            add_column(spec, loader, header->keys[i]);
    }
}

static void declare_columns(ModelSpec *spec, Loader *loader, Table table)
{
    static const char *const NAMES[CALL_OWN] = {"place", "(target)", "arrival", "departure", "dwell", "pass"};
    Itineraries *all = &spec->itineraries;
    for (int i = 0; i < CALL_OWN; i++)
        add_column(spec, loader, NAMES[i]);
    all->itinerary = declare_attribute(spec, loader, "(itinerary)");
    all->reached = declare_attribute(spec, loader, "(calls reached)");
    all->left = declare_attribute(spec, loader, "calls_left");
    all->shift = declare_attribute(spec, loader, "(shift of calls)");
    for (int i = 0; i < table.count; i++)
        if (i == 0 || table.rows[i].header != table.rows[i - 1].header)
            declare_own_columns(spec, loader, table.rows[i].header);
}

enum { PLACE_KINDS = SYMBOL_BOOLEAN | SYMBOL_BOUNDARY | SYMBOL_GROUP };

static void refuse_platform(const Elements *elements, Loader *loader, const Element *station, Cell platform)
{
    enum { TRACKS_NAMED = 12 };
    g_autoptr(GString) tracks = g_string_new(NULL);
    for (int i = 0; i < MIN(station->parts.count, TRACKS_NAMED); i++)
        g_string_append_printf(tracks, "%s%s", i ? "; " : "", elements->items[station->parts.items[i]].name);
    diagnose_error(loader->diagnostics, platform.place, "no track \"%s\" at \"%s\", which has %s%s%s",
                   platform.text, station->name, tracks->str,
                   station->parts.count > TRACKS_NAMED ? " and more" : "",
                   strchr(platform.text, '/') || strstr(platform.text, " or ")
                       ? "; write several platforms as in \"2; 1\""
                       : "");
}

/* Platform `2` of the place `Fót` is the track `Fót 2`, `Fót_2`, `Fót.2`, `Fót-2` or `Fót2`, or else `2`. If
 * the place is a single track or a boundary, any number means that. */
static int platform_named(const Elements *elements, Loader *loader, Cell place, Cell platform)
{
    static const char *const JOINTS[] = {" ", "_", ".", "-", ""};
    const Symbol *symbol = NULL;
    for (size_t i = 0; !symbol && i < G_N_ELEMENTS(JOINTS); i++) {
        g_autofree char *name = g_strconcat(place.text, JOINTS[i], platform.text, NULL);
        symbol = names_find(loader, cell_with(platform, name), PLACE_KINDS);
    }
    symbol = symbol ? symbol : names_find(loader, platform, PLACE_KINDS);
    if (symbol)
        return symbol->index;
    const Symbol *station = names_find(loader, place, PLACE_KINDS);
    if (!g_ascii_isdigit(*platform.text))
        names_resolve(loader, platform, PLACE_KINDS, "track");
    else if (!station)
        diagnose_error(loader->diagnostics, platform.place, "no track \"%s\" or \"%s %s\"", platform.text,
                       place.text, platform.text);
    else if (station->kind == SYMBOL_GROUP)
        refuse_platform(elements, loader, &elements->items[station->index], platform);
    else
        return station->index;
    return -1;
}

/* The same for a parameter with choices. The texts have the same numbers, whichever platform is chosen. */
static int platform_chosen(const Elements *elements, Loader *loader, Cell place, Cell platform)
{
    const Cell chosen = choices_apply(loader, platform);
    const List choices =
        chosen.text == platform.text ? (List){0} : names_find(loader, platform, SYMBOL_PARAMETER)->choices;
    for (int i = 0; i < choices.count; i++) {
        const int element =
            platform_named(elements, loader, place, cell_with(platform, choices.items[i].text));
        if (element < 0)
            return element;
        names_intern_text(loader, elements->items[element].name);
    }
    return platform_named(elements, loader, place, cell_with(platform, chosen.text));
}

/* Several platforms are a group in that order, such as `A 2 or A 1`. Calls that list the same share it. */
static int read_platforms(Elements *elements, Loader *loader, Cell place, Cell cell)
{
    const List names = list_split(loader, cell);
    g_autoptr(GString) name = g_string_new(NULL);
    Indices tracks = {0};
    for (int i = 0; i < names.count; i++) {
        const int element = platform_chosen(elements, loader, place, names.items[i]);
        if (element < 0 || names.count == 1)
            return element;
        EACH_INDEX (part, elements->items[element].parts) {
            if (indices_contain(tracks, *part))
                continue;
            g_string_append_printf(name, "%s%s", name->len ? " or " : "", elements->items[*part].name);
            indices_add(loader->arena, &tracks, *part);
        }
    }
    const Cell group = {.text = name->str, .place = cell.place};
    if (tracks.count && !names_find(loader, group, PLACE_KINDS))
        EACH_INDEX (track, tracks)
            elements_join_group(elements, loader, *track, group);
    const Symbol *symbol = tracks.count ? names_find(loader, group, PLACE_KINDS) : NULL;
    return symbol ? symbol->index : -1;
}

/* Without a layout, a place need not be an element. */
static void read_place(Call *call, ModelSpec *spec, Loader *loader)
{
    const Cell place = choices_apply(loader, row_cell(call->row, "place")),
               platform = row_cell(call->row, "platform");
    const Symbol *symbol = NULL;
    if (!cell_given(place))
        diagnose_error(loader->diagnostics, place.place, "is empty: name the place of this call");
    else if (spec->layout.count && !cell_given(platform))
        symbol = names_resolve(loader, place, PLACE_KINDS, "track, boundary or group");
    else
        symbol = names_find(loader, place, PLACE_KINDS);
    call->element = symbol ? symbol->index : -1;
    if (cell_given(platform))
        call->element = read_platforms(&spec->elements, loader, place, platform);
    const Element *element = call->element < 0 ? NULL : &spec->elements.items[call->element];
    if (element && element->piece >= 0 && !element->places.count)
        diagnose_error(loader->diagnostics, (cell_given(platform) ? platform : place).place,
                       "a train can call only at a track or a boundary, and \"%s\" is neither",
                       element->name);
    call->place = names_intern_text(loader, place.text);
    call->target = element ? names_intern_text(loader, element->name) : call->place;
}

void calls_declare(ModelSpec *spec, Loader *loader)
{
    const Table table = assembly_table(loader->assembly, &CALLS_TABLE.format);
    Itineraries *all = &spec->itineraries;
    if (!table.count)
        return;
    declare_columns(spec, loader, table);
    g_autoptr(GHashTable) by_label = g_hash_table_new(NULL, NULL);
    bool is_headed = false;
    for (int i = 0; i < table.count; i++) {
        const Row *row = call_cells_plain(loader->arena, &table.rows[i]);
        if (i == 0 || row->header != table.rows[i - 1].header)
            is_headed = call_cells_are_headed(loader, row->header);
        const int label = names_intern_text(loader, row_cell(row, "train").text);
        int number = GPOINTER_TO_INT(g_hash_table_lookup(by_label, GINT_TO_POINTER(label)));
        if (!label)
            continue;
        if (!number) {
            *ARENA_PUSH(loader->arena, Itinerary, all->items, all->count) = (Itinerary){.label = label};
            number = all->count;
            g_hash_table_insert(by_label, GINT_TO_POINTER(label), GINT_TO_POINTER(number));
        }
        Itinerary *itinerary = &all->items[number - 1];
        Call *call = ARENA_PUSH(loader->arena, Call, itinerary->calls, itinerary->count);
        *call = (Call){.row = row, .element = -1, .pass = choices_flag(loader, row_cell(row, "pass"))};
        if (is_headed)
            read_place(call, spec, loader);
        all->call_count++;
    }
}

void calls_share_uses(const ModelSpec *spec, Loader *loader)
{
    const Itineraries *all = &spec->itineraries;
    for (int i = 0; all->count && i < names_count(loader->names, SPACE_OPERAND); i++) {
        const Symbol *used = names_at(loader->names, SPACE_OPERAND, i);
        for (int c = 0; used->kind == SYMBOL_ATTRIBUTE && c < all->column_count; c++) {
            const CallColumn column = all->columns[c];
            if (used->index != column.here && used->index != column.next)
                continue;
            for (int twin = 0; twin < 2; twin++) {
                const Cell name = {.text = spec->attributes[twin ? column.next : column.here]->name};
                Symbol *symbol = names_find(loader, name, SYMBOL_ATTRIBUTE);
                symbol->read |= used->read;
                symbol->is_text |= used->is_text || c <= CALL_TARGET;
            }
        }
    }
}

/* A column that only `match` uses is text, as in arrivals.csv. */
static Formula read_own_cell(const ModelSpec *spec, Loader *loader, const Row *row, CallColumn column)
{
    const Symbol *symbol = spec->attributes[column.here];
    if (!spec->attribute_read[column.here] && !spec->attribute_read[column.next])
        return (Formula){0};
    g_autofree char *key = g_strdelimit(g_strdup(symbol->key), " ", '_');
    Cell cell = row_cell(row, key);
    if (cell_given(cell) && column.here != spec->length && (symbol->is_text || !symbol->read))
        cell.text = arena_printf(loader->arena, "%d", names_intern_text(loader, cell.text));
    return formula_parse(loader, cell, READS_RANDOM, text_hash(symbol->key));
}

static void resolve_call(Call *call, const ModelSpec *spec, Loader *loader, unsigned times)
{
    const Itineraries *all = &spec->itineraries;
    columns_read(call->formulas, &CALLS_TABLE.columns, loader, call->row, (RowContext){.times = times});
    call->own = ARENA_NEW(loader->arena, Formula, all->column_count - CALL_OWN);
    for (int c = CALL_OWN; c < all->column_count; c++)
        call->own[c - CALL_OWN] = read_own_cell(spec, loader, call->row, all->columns[c]);
}

/* How the times are written, judged by all of them together. */
static unsigned time_bits(const Itineraries *all, const Loader *loader)
{
    g_autofree Row *rows = g_new(Row, (size_t)all->call_count);
    Table table = {.rows = rows};
    for (const Itinerary *itinerary = all->items; itinerary < all->items + all->count; itinerary++)
        for (int i = 0; i < itinerary->count; i++)
            rows[table.count++] = *itinerary->calls[i].row;
    return formula_timetable_column(loader, table, "arrival") |
           formula_timetable_column(loader, table, "departure");
}

void calls_resolve(ModelSpec *spec, Loader *loader)
{
    const Itineraries *all = &spec->itineraries;
    if (!all->count)
        return;
    const unsigned times = time_bits(all, loader);
    for (const Itinerary *itinerary = all->items; itinerary < all->items + all->count; itinerary++) {
        for (int i = 0; i < itinerary->count; i++)
            resolve_call(&itinerary->calls[i], spec, loader, times);
        const Row *first = itinerary->calls->row;
        if (cell_given(row_cell(first, "arrival")) || cell_given(row_cell(first, "departure")))
            continue;
        if (header_find(first->header, "departure") >= 0)
            diagnose_error(loader->diagnostics, row_cell(first, "departure").place,
                           "is empty, but the first call of a train needs a time");
        else if (header_find(first->header, "arrival") >= 0)
            diagnose_error(loader->diagnostics, row_cell(first, "arrival").place,
                           "is empty, and the table has no column \"departure\"; the first call of a train "
                           "needs a time");
    }
}

/* A time of day that is earlier than the one before it lies after midnight, if that is less than 12 h on. */
static Tick time_after(const Formula *formula, Tick before, const Clock *clock, Binder *binder)
{
    const Tick written = clock_ticks(clock, formula->value), day = clock->day;
    if (before < 0 || written >= before)
        return written;
    const Tick gap = day - 1 - (before - written - 1) % day;
    const bool same_day = before % day <= written;
    if (written >= 0 && written < day && (same_day || gap < day / 2))
        return before + gap;
    diagnose_error(binder->diagnostics, formula->body->cell.place,
                   "%s is earlier than the time before it; the calls of a train must be in running order",
                   formula->body->cell.text);
    return before;
}

static void bind_itinerary(Itinerary *itinerary, const ModelSpec *spec, Binder *binder)
{
    const int own_count = spec->itineraries.column_count - CALL_OWN;
    itinerary->calls = ARENA_COPY(binder->arena, Call, itinerary->calls, itinerary->count);
    Tick time = -1;
    for (Call *call = itinerary->calls; call < itinerary->calls + itinerary->count; call++) {
        columns_bind(call->formulas, &CALLS_TABLE.columns, binder);
        call->own = ARENA_COPY(binder->arena, Formula, call->own, own_count);
        for (int i = 0; i < own_count; i++)
            formula_bind(&call->own[i], binder);
        if (!spec->clock.day)
            continue;
        if (formula_given(&call->arrival))
            time = time_after(&call->arrival, time, &spec->clock, binder);
        call->arrives = time;
        if (formula_given(&call->departure))
            time = time_after(&call->departure, time, &spec->clock, binder);
        call->departs = time;
        call->arrives = formula_given(&call->arrival) ? call->arrives : time;
    }
}

void calls_bind(ModelSpec *spec, Binder *binder)
{
    Itineraries *all = &spec->itineraries;
    all->items = ARENA_COPY(binder->arena, Itinerary, all->items, all->count);
    for (int i = 0; i < all->count; i++)
        bind_itinerary(&all->items[i], spec, binder);
}

int calls_target_attribute(const ModelSpec *spec, int attribute)
{
    const CallColumn *columns = spec->itineraries.columns;
    if (!columns)
        return attribute;
    if (attribute == columns[CALL_PLACE].here)
        return columns[CALL_TARGET].here;
    return attribute == columns[CALL_PLACE].next ? columns[CALL_TARGET].next : attribute;
}
