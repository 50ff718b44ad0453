/* Reads plan.csv. */
#include "operations/model/day_plan.h"

#include "data/base/name_list.h"
#include "data/formula/column_formula.h"
#include "data/table/list.h"

#include <glib.h>

/* Gives 0, with an error, if no row of arrivals.csv is that train. */
static int read_train(const DayPlan *plan, const ModelSpec *spec, Loader *loader, Cell cell)
{
    const Symbol *text = names_lookup(loader->names, SPACE_TEXT, cell.text);
    if (text && text->index < spec->text_count && plan->arrivals[text->index].count)
        return text->index;
    const Symbol *flow = names_find(loader, cell, SYMBOL_FLOW);
    if (flow && plan->arrivals[day_plan_train(spec, 0, flow->index)].count)
        return day_plan_train(spec, 0, flow->index);
    diagnose_error(loader->diagnostics, cell.place,
                   flow
                       ? "name one train of \"%s\" by its label: a flow stands only for trains that have none"
                       : "no train has the label \"%s\" in arrivals.csv",
                   cell.text);
    return 0;
}

static int read_operation(Loader *loader, Cell cell)
{
    if (!cell_given(cell)) {
        diagnose_error(loader->diagnostics, cell.place,
                       "is empty: name the operation at which the row applies");
        return -1;
    }
    const Symbol *symbol = names_resolve(loader, cell, SYMBOL_OPERATION, "operation");
    return symbol ? symbol->index : -1;
}

static Formula read_formula(Loader *loader, const Row *row, const char *column)
{
    return column_parse(loader, column_named(&PLAN_TABLE.columns, column), row_cell(row, column));
}

static int read_variant(const Operation *operation, Loader *loader, const Row *row)
{
    const Formula formula = read_formula(loader, row, "variant");
    Binder binder = {.arena = loader->arena, .diagnostics = loader->diagnostics};
    const double number = formula_constant(&formula, &binder, NAN);
    if (number >= 1 && number <= operation->variant_count && number == floor(number))
        return (int)number - 1;
    if (!isnan(number))
        diagnose_error(loader->diagnostics, row_cell(row, "variant").place,
                       "\"%s\" has %d %s in operations.csv, counted from 1, so there is no variant %g",
                       operation->name, operation->variant_count,
                       operation->variant_count == 1 ? "row" : "rows", number);
    return -1;
}

/* Whether the row's variant, or else any variant, may have all of the row's tracks among its targets. */
static bool leads_to_tracks(const ModelSpec *spec, const PlanRow *row)
{
    const Operation *operation = &spec->operations.items[row->at.operation];
    for (int v = 0; v < operation->variant_count; v++) {
        if (!variant_moves_train(&operation->variants[v]) || (row->variant >= 0 && v != row->variant))
            continue;
        const int target = operation->variants[v].move->to.place.element;
        bool all = true;
        EACH_INDEX (piece, row->tracks.pieces)
            all &= target < 0 || indices_contain(spec->elements.items[target].places, *piece);
        if (all)
            return true;
    }
    return false;
}

/* A cell that is one name is not split, whatever characters that name has. */
static List items_of(Loader *loader, Cell *cell, unsigned kinds)
{
    return names_find(loader, *cell, kinds) ? (List){1, cell} : list_split(loader, *cell);
}

static void read_tracks(PlanRow *row, const ModelSpec *spec, Loader *loader, Cell cell)
{
    const unsigned kinds = SYMBOL_BOOLEAN | SYMBOL_GROUP | SYMBOL_BOUNDARY;
    const List items = items_of(loader, &cell, kinds);
    row->tracks.text = cell.text;
    for (const Cell *item = items.items; item < items.items + items.count; item++) {
        const Symbol *symbol = names_resolve(loader, *item, kinds, "track, boundary or group");
        if (!symbol)
            continue;
        const Indices places = spec->elements.items[symbol->index].places;
        if (!places.count)
            diagnose_error(loader->diagnostics, cell.place, "\"%s\" is not a track of layout.csv",
                           item->text);
        EACH_INDEX (piece, places)
            indices_add_once(loader->arena, &row->tracks.pieces, *piece);
    }
    if (row->tracks.pieces.count && !leads_to_tracks(spec, row))
        diagnose_error(
            loader->diagnostics, cell.place,
            "%s\"%s\" does not move to \"%s\": a plan chooses among the tracks in the column `move`",
            row->variant >= 0 ? "this variant of " : "", spec->operations.items[row->at.operation].name,
            cell.text);
}

static void read_via(PlanRow *row, const ModelSpec *spec, Loader *loader, Cell cell)
{
    const List items = items_of(loader, &cell, SYMBOL_BOOLEAN | SYMBOL_BOUNDARY);
    row->via.text = cell.text;
    for (int i = 0; i < items.count; i++)
        indices_add(loader->arena, &row->via.pieces,
                    layout_piece_named(&spec->elements, loader, items.items[i]));
    if (!leads_to_tracks(spec, &(PlanRow){.at = row->at, .variant = row->variant}))
        diagnose_error(
            loader->diagnostics, cell.place, "%s\"%s\" does not move the train, so it has no route",
            row->variant >= 0 ? "this variant of " : "", spec->operations.items[row->at.operation].name);
}

static bool calls_at(const Itinerary *itinerary, int place)
{
    for (int i = 0; itinerary && i < itinerary->count; i++)
        if (itinerary->calls[i].place == place)
            return true;
    return false;
}

/* Gives CALL_ANY, with an error, if the train has no call of that name. */
static int read_call(const DayPlan *plan, const ModelSpec *spec, Loader *loader, int train, Cell cell)
{
    if (!cell_given(cell) || !train)
        return CALL_ANY;
    const Itinerary *itinerary = day_plan_itinerary(plan, spec, train);
    const char *name = day_plan_train_name(spec, train);
    if (!itinerary) {
        diagnose_error(loader->diagnostics, cell.place, "\"%s\" is not a train of calls.csv", name);
        return CALL_ANY;
    }
    g_autofree char *wanted = text_key_new(cell.text);
    NameList known = {0};
    const int first = CALL_APPROACH + !spec->arrivals[*plan->arrivals[train].items].approaches;
    for (int call = first; call <= CALL_APPROACH + itinerary->count; call++) {
        g_autofree char *text = day_plan_call_name(plan, spec, (PlanPoint){.train = train, .call = call});
        g_autofree char *key = text_key_new(text);
        if (g_str_equal(key, wanted))
            return call;
        name_list_add(&known, text);
    }
    const Symbol *place = names_lookup(loader->names, SPACE_TEXT, cell.text);
    if (place && calls_at(itinerary, place->index))
        diagnose_error(loader->diagnostics, cell.place,
                       "\"%s\" calls there more than once: write \"%s (1)\" for its first call, and so on",
                       name, cell.text);
    else
        diagnose_error(loader->diagnostics, cell.place, "\"%s\" has no call \"%s\"; its calls are %s", name,
                       cell.text, known.text);
    return CALL_ANY;
}

/* The cell that names the call of the other train. If it is empty, the row's own place stands in. */
static Cell other_call_cell(const PlanRow *it, const DayPlan *plan, const ModelSpec *spec, const Row *row)
{
    const Cell cell = row_cell(row, "gives_way_call");
    if (cell_given(cell) || it->at.call <= CALL_APPROACH)
        return cell;
    const int place =
        day_plan_itinerary(plan, spec, it->at.train)->calls[it->at.call - CALL_APPROACH - 1].place;
    return calls_at(day_plan_itinerary(plan, spec, it->other.train), place)
               ? cell_with(cell, spec->texts[place])
               : cell;
}

static void read_giving_way(PlanRow *it, const DayPlan *plan, const ModelSpec *spec, Loader *loader,
                            const Row *row)
{
    const Cell other = row_cell(row, "gives_way_to"), at = row_cell(row, "gives_way_at");
    if (!cell_given(other)) {
        if (cell_given(at) || cell_given(row_cell(row, "gives_way_call")))
            diagnose_error(loader->diagnostics, other.place, "is empty: name the train that goes first");
        return;
    }
    it->other.train = read_train(plan, spec, loader, other);
    it->other.operation = cell_given(at) ? read_operation(loader, at) : it->at.operation;
    it->other.call = read_call(plan, spec, loader, it->other.train, other_call_cell(it, plan, spec, row));
    if (it->other.train == it->at.train)
        diagnose_error(loader->diagnostics, other.place, "a train cannot give way to itself");
}

static void read_row(DayPlan *plan, const ModelSpec *spec, Loader *loader, const Row *row)
{
    PlanRow it = {.at.train = read_train(plan, spec, loader, row_cell(row, "train"))};
    it.at.operation = read_operation(loader, row_cell(row, "operation"));
    it.at.call = read_call(plan, spec, loader, it.at.train, row_cell(row, "call"));
    it.given_hold = read_formula(loader, row, "hold");
    if (!it.at.train || it.at.operation < 0)
        return;
    const Operation *operation = &spec->operations.items[it.at.operation];
    if (operation->is_stand)
        diagnose_error(loader->diagnostics, row_cell(row, "operation").place,
                       "at \"%s\" a train only waits to be joined: plan the train that joins it",
                       operation->name);
    it.variant = read_variant(operation, loader, row);
    if (cell_given(row_cell(row, "track")))
        read_tracks(&it, spec, loader, row_cell(row, "track"));
    if (cell_given(row_cell(row, "via")))
        read_via(&it, spec, loader, row_cell(row, "via"));
    read_giving_way(&it, plan, spec, loader, row);
    plan->binds[it.at.operation] = true;
    *ARENA_PUSH(loader->arena, PlanRow, plan->rows, plan->count) = it;
}

/* The top model's rows may overrule those of a component, but one file must agree with itself. */
static void refuse_second_choices(const DayPlan *plan, Loader *loader, Table table)
{
    for (int i = 0; plan->count == table.count && i < plan->count; i++) {
        const PlanRow *row = &plan->rows[i];
        for (int j = row->next_of_train; j >= 0; j = plan->rows[j].next_of_train) {
            const PlanRow *later = &plan->rows[j];
            const char *column = row->variant >= 0 && later->variant >= 0 ? "variant"
                                 : row->tracks.text && later->tracks.text ? "track"
                                 : row->via.text && later->via.text       ? "via"
                                                                          : NULL;
            if (!column || !plan_point_covers(later->at, row->at) || later->at.call != row->at.call ||
                table.rows[i].header != table.rows[j].header)
                continue;
            diagnose_error(loader->diagnostics, row_cell(&table.rows[j], column).place,
                           "line %d already gives this train its %s at this operation", table.rows[i].line,
                           column);
            break;
        }
    }
}

void day_plan_read(ModelSpec *spec, Loader *loader)
{
    const Table table = assembly_table(loader->assembly, &PLAN_TABLE.format);
    if (!table.count)
        return;
    DayPlan *plan = day_plan_new(loader->arena, spec);
    for (int i = 0; i < table.count; i++)
        read_row(plan, spec, loader, &table.rows[i]);
    day_plan_index(plan, spec);
    refuse_second_choices(plan, loader, table);
    spec->plan = plan;
}
