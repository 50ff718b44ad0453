/* Finds the operations whose first waiting job may inherit a member: it starts with the member as soon as
 * another job gives it up, without a round of the dispatcher.
 *
 * That is right if the order of the tick cannot matter. Nothing else may notice the start, and the start may
 * depend on nothing else. No job that becomes ready in the same tick may go first, and every job that is as
 * urgent must be waiting for the same one thing, so that the dispatcher has them all in one order. */
#include "operations/lowering/parts.h"

/* The operations that need one element. */
typedef struct {
    uint64_t urgency; /* of the most urgent */
    bool unfit;       /* One of the most urgent is not simple. */
    bool barred;      /* No job may inherit the element. */
} Takers;

/* The operation waits for one member of one element, and for nothing else. */
static bool is_simple(const Operation *operation)
{
    const Variant *variant = operation->variants;
    return !operation->bound.selects && variant->bound.counted && !variant->bound.further &&
           variant->need_count == 1 && variant->needs->amount.value == 1;
}

static bool starts_unnoticed(const Operation *operation)
{
    const Variant *variant = operation->variants;
    return !operation->queue_read && !operation->is_remembered && !variant_may_time(variant) &&
           !((variant->duration.reads | variant->cost.reads) & READS_STATE);
}

static void add_taker(Takers *takers, const Operation *operation)
{
    takers->barred |= operation->interrupts || operation->priority.shape > SHAPE_CONSTANT ||
                      formula_given(&operation->claim_after);
    if (operation->bound.urgency < takers->urgency) {
        takers->urgency = operation->bound.urgency;
        takers->unfit = false;
    }
    takers->unfit |= operation->bound.urgency == takers->urgency && !is_simple(operation);
}

/* Says false if an attribute names a need, since that could be any element. */
static bool list_takers(Takers *takers, const ModelSpec *spec)
{
    const Operations *all = &spec->operations;
    for (const Operation *operation = all->items; operation < all->items + all->count; operation++) {
        for (const Variant *v = operation->variants; v < operation->variants + operation->variant_count;
             v++) {
            if (v->named_count)
                return false;
            for (int i = 0; i < v->need_count; i++)
                add_taker(&takers[v->needs[i].element], operation);
        }
    }
    return true;
}

static void bar_what_others_see(Takers *takers, const ModelSpec *spec)
{
    for (int i = 0; i < spec->elements.count; i++) {
        const Element *element = &spec->elements.items[i];
        takers[i].barred |= element->kind != ELEMENT_BOOLEAN || element->piece >= 0 ||
                            element->groups.count || element->with.count || element->symbol->read;
        EACH_INDEX (other, element->with)
            takers[*other].barred = true;
    }
    /* A train that waits outside its track is in no order with the others, and may get in at any time. */
    for (const Arrival *row = spec->arrivals; row < spec->arrivals + spec->arrival_count; row++) {
        const Variant *first = spec->operations.items[row->operation].variants;
        if ((row->origin >= 0 || row->origins.count) && first->need_count)
            takers[first->needs->element].barred = true;
    }
}

static void mark_heirs(ModelSpec *spec, Takers *takers)
{
    for (int i = 0; i < spec->elements.count; i++)
        takers[i] = (Takers){.urgency = UINT64_MAX};
    if (!list_takers(takers, spec))
        return;
    bar_what_others_see(takers, spec);
    const Operations *all = &spec->operations;
    for (Operation *operation = all->items; operation < all->items + all->count; operation++) {
        if (!is_simple(operation) || !starts_unnoticed(operation))
            continue;
        const Takers *rivals = &takers[operation->variants->needs->element];
        operation->bound.inherits =
            !rivals->barred && !rivals->unfit && rivals->urgency == operation->bound.urgency;
    }
}

void find_heirs(ModelSpec *spec)
{
    Arena *scratch = arena_new();
    mark_heirs(spec, ARENA_NEW(scratch, Takers, spec->elements.count));
    arena_free(scratch);
}
