/* Makes the operations of a design from those of its model. It copies them, folds their formulas with the
 * design's parameters, and puts the needs in order. It never writes to the
 * model, which other threads may be binding at the same time. */
#include "operations/model/named_items.h"
#include "operations/model/operation_table.h"
#include "operations/model/rank.h"
#include "operations/model/variant_index.h"

#include <assert.h>

static void bind_amount(Formula *amount, Binder *binder)
{
    const bool constant = formula_given(amount) && !amount->reads;
    const double value = constant ? amount_constant(amount, binder, 0, AMOUNT_LIMIT) : 0;
    formula_bind(amount, binder);
    if (constant)
        amount->value = value;
    else if (amount->shape == SHAPE_CONSTANT)
        amount->shape = SHAPE_TREE; /* The run rounds and checks it, since it may never be read. */
}

static void bind_need(Need *need, Binder *binder)
{
    bind_amount(&need->amount, binder);
    formula_bind(&need->span, binder);
    if (!formula_given(&need->amount))
        need->amount = (Formula){.shape = SHAPE_CONSTANT, .value = 1};
}

static void bind_needs(Variant *variant, const Elements *elements, Binder *binder)
{
    const Need *written = variant->needs;
    variant->needs = ARENA_NEW(binder->arena, Need, variant->need_count);
    for (int i = 0; i < variant->need_count; i++) {
        Need need = written[i];
        bind_need(&need, binder);
        needs_insert(variant->needs, i, need, elements);
    }
    variant->named = ARENA_COPY(binder->arena, NamedItem, variant->named, variant->named_count);
    for (int i = 0; i < variant->named_count; i++)
        bind_need(&variant->named[i].need, binder);
}

/* `seen` holds, for each element, the last variant that needed it. */
static bool is_entangled(const Variant *variant, const Elements *elements, const Variant **seen)
{
    for (int i = 0; i < variant->need_count; i++) {
        EACH_INDEX (part, elements->items[variant->needs[i].element].parts) {
            const Element *element = &elements->items[*part];
            if (seen[*part] == variant || element->with.count || (variant->move && element->piece >= 0))
                return true;
            seen[*part] = variant;
        }
    }
    return false;
}

static Transfer *bind_transfers(const Transfer *written, int count, Binder *binder)
{
    Transfer *transfers = ARENA_COPY(binder->arena, Transfer, written, count);
    for (int i = 0; i < count; i++) {
        if (transfers[i].kind == TRANSFER_DEAL)
            formula_bind(&transfers[i].amount, binder);
        else
            bind_amount(&transfers[i].amount, binder);
    }
    return transfers;
}

static Onward *bind_onwards(const Onward *written, int count, Binder *binder)
{
    Onward *onwards = ARENA_COPY(binder->arena, Onward, written, count);
    for (int i = 0; i < count; i++)
        formula_bind(&onwards[i].amount, binder);
    return onwards;
}

static void check_shares(const Variant *variant, Binder *binder)
{
    double total = 0;
    for (const Onward *chance = variant->chances; chance < variant->chances + variant->chance_count;
         chance++) {
        if (chance->amount.shape != SHAPE_CONSTANT)
            continue;
        total += chance->amount.value;
        if (chance->amount.value < 0 || total > 1 + 1e-6) {
            diagnose_error(
                binder->diagnostics, chance->amount.body->cell.place,
                "shares lie between 0 and 100%%, and add up to at most 100%%; write 5%% or 0.05, not 5");
            return;
        }
    }
}

static bool needs_no_element(const Variant *variant)
{
    for (int i = 0; i < variant->transfer_count; i++)
        if (variant->transfers[i].kind != TRANSFER_GAIN && variant->transfers[i].kind != TRANSFER_DROP)
            return false;
    for (int i = 0; i < variant->named_count; i++)
        if (variant->named[i].kind == NAMED_NEED)
            return false;
    return !variant->need_count && !variant->move && !(variant->rendezvous && variant->rendezvous->join);
}

static void bind_variant(Variant *variant, const ModelSpec *spec, Binder *binder)
{
    columns_bind(variant->formulas, &VARIANT_LIST, binder);
    variant->terms = ARENA_COPY(binder->arena, Formula, variant->terms, variant->term_count);
    for (int i = 0; i < variant->term_count; i++)
        formula_bind(&variant->terms[i], binder);
    bind_needs(variant, &spec->elements, binder);
    variant->transfers = bind_transfers(variant->transfers, variant->transfer_count, binder);
    variant->chances = bind_onwards(variant->chances, variant->chance_count, binder);
    variant->splits = bind_onwards(variant->splits, variant->split_count, binder);
    check_shares(variant, binder);
    if (variant->move) {
        Move *move = variant->move = ARENA_COPY(binder->arena, Move, variant->move, 1);
        columns_bind(move->formulas, &MOVE_LIST, binder);
        move->bound = spec->move_settings[move->part];
    }
}

Assignment *assignments_bind(const Assignment *written, int count, Binder *binder)
{
    Assignment *assignments = ARENA_COPY(binder->arena, Assignment, written, count);
    for (int i = 0; i < count; i++)
        formula_bind(&assignments[i].value, binder);
    return assignments;
}

static void bind_operation(Operation *operation, const ModelSpec *spec, const Variant **seen, Binder *binder)
{
    BoundOperation *bound = &operation->bound;
    assert(operation->variant_count > 0 && !bound->urgency);
    operation->variants = ARENA_COPY(binder->arena, Variant, operation->variants, operation->variant_count);
    bound->needless = true;
    for (Variant *v = operation->variants; v < operation->variants + operation->variant_count; v++) {
        bind_variant(v, spec, binder);
        v->bound.entangled =
            v->named_count || operation->interrupts || is_entangled(v, &spec->elements, seen);
        bound->needless &= needs_no_element(v);
    }
    columns_bind(operation->formulas, &WHOLE_LIST, binder);
    operation->sets = assignments_bind(operation->sets, operation->set_count, binder);
    operation->deals = bind_transfers(operation->deals, operation->deal_count, binder);
    bound->usual_cost = formula_given(&operation->delay_cost) ? operation->delay_cost.value : 1;
    bound->urgency = rank_urgency(operation->priority.value, bound->needless);
    bound->index = variant_index_new(binder->arena, spec, operation);
    bound->first_need = operation->variants->needs;
    bound->first_needed = operation->variants->need_count ? bound->first_need->element : 0;
}

void operations_bind(ModelSpec *spec, Binder *binder)
{
    Operations *operations = &spec->operations;
    const Variant **seen = ARENA_NEW(binder->arena, const Variant *, spec->elements.count);
    operations->items = ARENA_COPY(binder->arena, Operation, operations->items, operations->count);
    for (int i = 0; i < operations->count; i++)
        bind_operation(&operations->items[i], spec, seen, binder);
}
