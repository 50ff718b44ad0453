#include "tests/support/random_plan.h"

#include "operations/model/day_plan.h"

#include <glib.h>

enum { MOST_ROWS = 10 };

typedef struct {
    GRand *random;
    const ModelSpec *spec;
    const DayPlan *plan;
    GString *text;
} PlanAuthor;

static int below(const PlanAuthor *author, int count)
{
    return g_rand_int_range(author->random, 0, count);
}

/* Writes the train, the operation and the call. */
static void write_point(const PlanAuthor *author, int train, int operation)
{
    const Itinerary *calls = day_plan_itinerary(author->plan, author->spec, train);
    const PlanPoint point = {train, operation,
                             calls ? CALL_APPROACH + 1 + below(author, calls->count) : CALL_ANY};
    g_autofree char *call =
        calls && below(author, 4) ? day_plan_call_name(author->plan, author->spec, point) : NULL;
    g_string_append_printf(author->text, "%s,%s,%s,", day_plan_train_name(author->spec, train),
                           author->spec->operations.items[operation].name, call ? call : "");
}

static int any_train(const PlanAuthor *author)
{
    const Arrival *row = &author->spec->arrivals[below(author, author->spec->arrival_count)];
    return day_plan_train(author->spec, row->label, row->flow);
}

/* Writes the variant, the track and the route. */
static void write_choices(const PlanAuthor *author, const Operation *operation)
{
    const ModelSpec *spec = author->spec;
    const Variant *variant = &operation->variants[below(author, operation->variant_count)];
    const int target = variant_moves_train(variant) ? variant->move->to.place.element : -1;
    const Indices places = target < 0 ? (Indices){0} : spec->elements.items[target].places;
    if (below(author, 2))
        g_string_append_printf(author->text, "%d", variant->number + 1);
    g_string_append_c(author->text, ',');
    for (int i = places.count ? below(author, 3) : 0; i > 0; i--)
        g_string_append_printf(author->text, "%s%s",
                               spec->layout.pieces[places.items[below(author, places.count)]].name,
                               i > 1 ? "; " : "");
    const Piece *via =
        variant_moves_train(variant) ? &spec->layout.pieces[below(author, spec->layout.count)] : NULL;
    g_string_append_printf(author->text, ",%s,",
                           via && via->kind != PIECE_BOUNDARY && !below(author, 3) ? via->name : "");
}

static void write_waiting(const PlanAuthor *author, int train)
{
    static const char *const HOLDS[] = {"", "", "0", "2", "9"};
    const int other = any_train(author);
    if (other != train && below(author, 2))
        write_point(author, other, below(author, author->spec->operations.count));
    else
        g_string_append(author->text, ",,,");
    g_string_append_printf(author->text, "%s\n", HOLDS[below(author, G_N_ELEMENTS(HOLDS))]);
}

Tables with_random_plan(Arena *arena, Tables tables, uint32_t seed)
{
    Diagnostics *ignored = diagnostics_new();
    Design *design = tables_bind(tables, ignored);
    diagnostics_free(ignored);
    if (!design)
        return tables;
    const ModelSpec *spec = &design->spec;
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    g_autoptr(GString) text = g_string_new(
        "train,operation,call,variant,track,via,gives_way_to,gives_way_at,gives_way_call,hold\n");
    const PlanAuthor author = {random, spec, day_plan_new(arena, spec), text};
    bool *written = ARENA_NEW(arena, bool, day_plan_train_count(spec) * spec->operations.count);
    for (int i = 0; i < MOST_ROWS; i++) {
        const int train = any_train(&author), operation = below(&author, spec->operations.count);
        if (spec->operations.items[operation].is_stand || written[train * spec->operations.count + operation])
            continue;
        written[train * spec->operations.count + operation] = true;
        write_point(&author, train, operation);
        write_choices(&author, &spec->operations.items[operation]);
        write_waiting(&author, train);
    }
    const char *others[] = {"plan.csv", arena_text(arena, text->str), NULL};
    tables.others = ARENA_COPY(arena, const char *, others, 3);
    tables_design_free(design);
    return tables;
}
