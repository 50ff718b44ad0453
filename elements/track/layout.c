#include "elements/track/layout.h"

#include "data/formula/choices.h"
#include "data/formula/column_formula.h"
#include "data/table/list.h"

static const char *const SIDE_COLUMNS[] = {"left", "right"};

Table layout_declare(Layout *layout, Elements *elements, Loader *loader)
{
    const Table table = assembly_table(loader->assembly, &LAYOUT_TABLE.format);
    layout->count = table.count;
    layout->pieces = ARENA_NEW(loader->arena, Piece, table.count);
    for (int i = 0; i < table.count; i++) {
        const Row *row = &table.rows[i];
        Piece *piece = &layout->pieces[i];
        piece->kind = (PieceKind)column_choice(loader, row, &LAYOUT_TABLE.columns, "kind");
        piece->element = elements_add(elements, loader, row_cell(row, "piece"),
                                      piece->kind == PIECE_BOUNDARY ? ELEMENT_BOUNDARY : ELEMENT_BOOLEAN);
        Element *element = &elements->items[piece->element];
        element->piece = i;
        piece->name = element->name;
        piece->key = element->symbol ? element->symbol->key : element->name;
        if (piece->kind == PIECE_TRACK || piece->kind == PIECE_BOUNDARY)
            indices_add(loader->arena, &element->places, i);
    }
    for (int i = 0; i < table.count; i++)
        elements_classify(elements, loader, layout->pieces[i].element, &table.rows[i]);
    return table;
}

int layout_piece_named(const Elements *elements, Loader *loader, Cell cell)
{
    const Symbol *symbol = names_resolve(loader, cell, SYMBOL_BOOLEAN | SYMBOL_BOUNDARY, "piece");
    if (symbol && elements->items[symbol->index].piece < 0)
        diagnose_error(loader->diagnostics, cell.place, "\"%s\" is not a piece of layout.csv", cell.text);
    return symbol ? elements->items[symbol->index].piece : -1;
}

static Indices read_side(const Elements *elements, Loader *loader, int piece, Cell cell)
{
    Indices side = {0};
    const List names = list_split(loader, cell);
    for (int i = 0; i < names.count; i++) {
        const int neighbour = layout_piece_named(elements, loader, names.items[i]);
        if (neighbour == piece)
            diagnose_error(loader->diagnostics, cell.place, "\"%s\" cannot be its own neighbour",
                           names.items[i].text);
        else if (neighbour >= 0)
            indices_add(loader->arena, &side, neighbour);
    }
    return side;
}

/* Where B does not mention A, B on one side of A puts A on the other side of B. */
static void complete_links(Layout *layout, Loader *loader, Table table, Indices (*sides)[2])
{
    Indices(*written)[2] = arena_copy(loader->arena, sides, (size_t)layout->count * sizeof *sides);
    for (int a = 0; a < layout->count; a++) {
        for (int side = 0; side < 2; side++) {
            EACH_INDEX (b, written[a][side]) {
                if (indices_contain(written[*b][0], a) || indices_contain(written[*b][1], a))
                    continue;
                if (layout->pieces[*b].kind == PIECE_CROSSING)
                    diagnose_error(loader->diagnostics, row_cell(&table.rows[a], SIDE_COLUMNS[side]).place,
                                   "the crossing \"%s\" does not list \"%s\" among its four neighbours",
                                   layout->pieces[*b].name, layout->pieces[a].name);
                else
                    indices_add(loader->arena, &sides[*b][1 - side], a);
            }
        }
    }
}

static void read_signal(Piece *piece, Loader *loader, const Row *row)
{
    if (cell_given(row_cell(row, "signal"))) {
        const int word = column_choice(loader, row, &LAYOUT_TABLE.columns, "signal");
        piece->signal[SIDE_LEFT] = word != SIDE_RIGHT;
        piece->signal[SIDE_RIGHT] = word != SIDE_LEFT;
    } else if (formula_given(&piece->given.overlap)) {
        diagnose_warning(loader->diagnostics, row_cell(row, "overlap").place,
                         "has no effect, since \"%s\" has no signal; give it to the piece before the signal",
                         piece->name);
    }
}

static void resolve_piece(Piece *piece, Element *element, Loader *loader, const Row *row)
{
    columns_read(piece->given.formulas, &LAYOUT_TABLE.columns, loader, row, (RowContext){0});
    const Cell one_way = row_cell(row, "one_way"), shared = row_cell(row, "shared"),
               hours = row_cell(row, "hours");
    piece->towards =
        cell_given(one_way) ? (Side)column_choice(loader, row, &LAYOUT_TABLE.columns, "one_way") : SIDE_ANY;
    piece->shape = shape_read(loader, row_cell(row, "shape"));
    read_signal(piece, loader, row);
    piece->shared = choices_flag(loader, shared);
    if (piece->shared && piece->kind != PIECE_TRACK)
        diagnose_error(loader->diagnostics, shared.place, "only a track can be shared by several trains");
    if (piece->kind != PIECE_BOUNDARY)
        element->hours = hours_read(loader, hours, days_read(loader, row_cell(row, "days")));
    else if (cell_given(hours) || cell_given(row_cell(row, "days")))
        diagnose_warning(loader->diagnostics, (cell_given(hours) ? hours : row_cell(row, "days")).place,
                         "has no effect on a boundary; give the hours to the piece beside it");
}

void layout_resolve(Layout *layout, Elements *elements, Loader *loader, Table table)
{
    Indices(*sides)[2] = arena_alloc(loader->arena, (size_t)layout->count * sizeof *sides);
    for (int i = 0; i < layout->count; i++) {
        Piece *piece = &layout->pieces[i];
        resolve_piece(piece, &elements->items[piece->element], loader, &table.rows[i]);
        layout->signalled |= piece->signal[SIDE_LEFT] || piece->signal[SIDE_RIGHT];
        for (int side = 0; side < 2; side++) {
            const Cell cell = row_cell(&table.rows[i], SIDE_COLUMNS[side]);
            sides[i][side] = read_side(elements, loader, i, cell);
            if (piece->kind == PIECE_CROSSING && list_split(loader, cell).count != 2)
                diagnose_error(loader->diagnostics, cell.place,
                               "the crossing \"%s\" must list two neighbours on each side", piece->name);
        }
    }
    complete_links(layout, loader, table, sides);
    for (int i = 0; i < layout->count; i++) {
        for (int side = 0; side < 2; side++) {
            layout->pieces[i].neighbour_count[side] = sides[i][side].count;
            layout->pieces[i].neighbours[side] = sides[i][side].items;
        }
    }
}

static double bind_speed(const Piece *piece, Formula *given, Binder *binder, double otherwise)
{
    const bool is_given = formula_given(given);
    const double speed = formula_constant(given, binder, otherwise);
    if (piece->built && is_given && speed <= 0)
        diagnose_error(binder->diagnostics, given->body->cell.place, "must be above 0");
    return speed;
}

static double bind_metres(const Piece *piece, Formula *given, Binder *binder, double otherwise)
{
    const double metres = formula_constant(given, binder, otherwise);
    if (piece->built && metres < 0 && formula_given(given))
        diagnose_error(binder->diagnostics, given->body->cell.place, "cannot be negative");
    return metres;
}

static void bind_lengths(Piece *piece, Binder *binder)
{
    piece->has_length = formula_given(&piece->given.length);
    piece->length = bind_metres(piece, &piece->given.length, binder, 0);
    const double whole = piece->has_length && piece->kind != PIECE_BOUNDARY ? piece->length : INFINITY;
    piece->usable_length = bind_metres(piece, &piece->given.usable_length, binder, whole);
    if (piece->built && piece->usable_length > whole + FORMULA_EPSILON)
        diagnose_error(binder->diagnostics, piece->given.usable_length.body->cell.place,
                       "cannot be more than the length of \"%s\", which is %.10g m", piece->name, whole);
    if (piece->kind == PIECE_BOUNDARY)
        piece->usable_length = INFINITY;
    piece->overlap = bind_metres(piece, &piece->given.overlap, binder, NAN);
}

const bool *layout_bind(Layout *layout, Binder *binder, int route_variants)
{
    bool *built = ARENA_NEW(binder->arena, bool, layout->count);
    layout->pieces = ARENA_COPY(binder->arena, Piece, layout->pieces, layout->count);
    layout->route_variants = route_variants;
    for (int i = 0; i < layout->count; i++) {
        Piece *piece = &layout->pieces[i];
        piece->built = built[i] = formula_constant(&piece->given.exists, binder, 1) != 0;
        bind_lengths(piece, binder);
        piece->speed = bind_speed(piece, &piece->given.speed, binder, INFINITY);
        for (int side = 0; side < 2; side++)
            piece->speed_towards[side] = bind_speed(
                piece, side == SIDE_LEFT ? &piece->given.speed_left : &piece->given.speed_right, binder, 0);
        piece->x = formula_constant(&piece->given.x, binder, NAN);
        piece->y = formula_constant(&piece->given.y, binder, NAN);
    }
    return built;
}
