/* Finds what an operation reads of a job in order to decide whether it can start. Jobs that are equal in
 * all of that share a wait class. */
#include "control/dispatch/interest.h"

#include <string.h>

typedef struct {
    Arena *arena;
    const ModelSpec *spec;
    const Operation *operation;
    ClassKey *class_key;
    bool *attributes; /* that matter as they are */
    bool *read;       /* by any formula that decides a start */
} KeyBuilder;

static void add_traits(KeyBuilder *builder, const Formula *formula, TraitUse use)
{
    if (formula->shape != SHAPE_TREE || !(formula->reads & READS_JOB))
        return;
    ClassKey *class_key = builder->class_key;
    Formula *parts;
    const int count = formula_job_parts(builder->arena, formula, use == TRAIT_CONDITION, &parts);
    for (int i = 0; i < count; i++)
        *ARENA_PUSH(builder->arena, Trait, class_key->traits, class_key->trait_count) =
            (Trait){parts[i], use <= TRAIT_TRANSFER && !(formula->reads & READS_STATE), use};
    formula_mark_attributes(formula, builder->read);
}

static void add_reference(KeyBuilder *builder, const Reference *reference)
{
    if (reference->attribute >= 0)
        builder->attributes[reference->attribute] = true;
}

static bool reads_load(const KeyBuilder *builder, const Formula *formula)
{
    bool *read = ARENA_NEW(builder->arena, bool, builder->spec->attribute_count);
    formula_mark_attributes(formula, read);
    return memchr(read, true, (size_t)builder->spec->elements.unit_count);
}

static void add_transfers(KeyBuilder *builder, const Variant *variant)
{
    const bool takes = variant->transfer_count && variant->transfers->kind <= TRANSFER_GAIN;
    for (const Transfer *it = variant->transfers; it < variant->transfers + variant->transfer_count; it++) {
        add_reference(builder, &it->bunker);
        if (it->kind == TRANSFER_DEAL)
            continue;
        add_traits(builder, &it->amount, TRAIT_TRANSFER);
        builder->class_key->puts_all |= it->kind == TRANSFER_PUT && !formula_given(&it->amount);
        if (takes && it > variant->transfers && it->kind != TRANSFER_TAKE && it->amount.shape == SHAPE_TREE &&
            reads_load(builder, &it->amount)) {
            formula_mark_attributes(&it->amount, builder->attributes);
            builder->class_key->planned |= (it->amount.reads & READS_PLAN) != 0;
            builder->class_key->reads_intake = true;
        }
    }
}

static void add_shared_targets(KeyBuilder *builder, const Reference *target)
{
    const Layout *layout = &builder->spec->layout;
    const Indices places =
        target->element >= 0 ? builder->spec->elements.items[target->element].places : (Indices){0};
    for (int i = 0;
         !builder->class_key->shares_tracks && i < (target->attribute >= 0 ? layout->count : places.count);
         i++)
        builder->class_key->shares_tracks =
            layout->pieces[target->attribute >= 0 ? i : places.items[i]].shared;
}

static void add_variant(KeyBuilder *builder, const Variant *variant)
{
    builder->class_key->led_by_head &=
        variant->need_count + variant->named_count <= 1 && !variant->bound.further;
    add_traits(builder, &variant->when, TRAIT_CONDITION);
    for (int i = 0; i < variant->need_count; i++)
        add_traits(builder, &variant->needs[i].amount, TRAIT_MEMBERS);
    for (int i = 0; i < variant->named_count; i++) {
        add_reference(builder, &variant->named[i].reference);
        add_traits(builder, &variant->named[i].need.amount, TRAIT_MEMBERS);
    }
    add_transfers(builder, variant);
    builder->class_key->travels |= variant->move || variant->rendezvous;
    builder->class_key->planned |= variant->rendezvous && !variant->rendezvous->join;
    builder->class_key->meets |= variant->rendezvous != NULL;
    if (!variant->move)
        return;
    add_reference(builder, &variant->move->from.place);
    add_reference(builder, &variant->move->to.place);
    if (!variant->move->light && !variant->move->to.here)
        add_shared_targets(builder, &variant->move->to.place);
    builder->class_key->moves_train |= !variant->move->light;
}

ClassKey class_key_for(Arena *arena, const ModelSpec *spec, const Operation *operation)
{
    ClassKey class_key = {.deals = operation->deal_count > 0,
                          .shifting = operation_has_shifting_priority(operation)};
    class_key.led_by_head = operation->interrupts && !class_key.shifting;
    bool *marks = ARENA_NEW(arena, bool, 2 * spec->attribute_count);
    KeyBuilder builder = {arena, spec, operation, &class_key, marks, marks + spec->attribute_count};
    if (class_key.shifting || operation->interrupts)
        add_traits(&builder, &operation->priority, TRAIT_PRIORITY);
    for (int i = 0; i < operation->variant_count; i++)
        add_variant(&builder, &operation->variants[i]);
    for (int i = 0; i < spec->attribute_count; i++) {
        if (builder.attributes[i])
            indices_add(arena, &class_key.attributes, i);
        class_key.unique_branch |= operation->on_branch && i < spec->elements.unit_count && builder.read[i];
    }
    class_key.uniform = !class_key.trait_count && !class_key.attributes.count && !class_key.puts_all &&
                        !class_key.travels && !class_key.deals;
    return class_key;
}
