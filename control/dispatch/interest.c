#include "control/dispatch/interest.h"

#include "control/dispatch/crowd_plan.h"
#include "elements/state.h"
#include "operations/engine/foresight.h"
#include "operations/model/day_plan.h"

/* An operation with an index follows the state as a whole if no more than this many of its variants read it.
 */
enum { CONDITIONS_FOLLOWED = 16 };

typedef struct {
    Interests *interests;
    Arena *arena;
    const ModelSpec *spec;
    Subscriber subscriber; /* who is subscribing */
    Indices *heeded;       /* If this is set, the change ids of a variant's formulas go there instead. */
} Subscription;

/* Each subscriber subscribes to everything in one go, so a repeat is usually the last of its list. */
void interests_subscribe(Interests *interests, Arena *arena, int change_id, Subscriber subscriber)
{
    Subscribers *subscribers = &interests->subscribers[change_id];
    const Subscriber *last = subscribers->count ? &subscribers->items[subscribers->count - 1] : NULL;
    interests->flags[change_id] |=
        CHANGE_SUBSCRIBED | (subscriber.kind == SUBSCRIBER_CLAIMS ? CHANGE_ROOM_SEEN : 0);
    if (!last || last->kind != subscriber.kind || last->index != subscriber.index)
        *ARENA_PUSH(arena, Subscriber, subscribers->items, subscribers->count) = subscriber;
}

static void follow(const Subscription *subscription, int change_id)
{
    interests_subscribe(subscription->interests, subscription->arena, change_id, subscription->subscriber);
}

static void follow_formula(const Subscription *subscription, const Formula *formula)
{
    for (int i = 0; formula->body && i < formula->body->change_id_count; i++)
        follow(subscription, formula->body->change_ids[i]);
}

/* Trying many wait classes costs more than finding out whether a formula can have changed for any. */
static void follow_parts(const Subscription *subscription, const Formula *formula, bool is_condition)
{
    for (int i = 0; subscription->heeded && formula->body && i < formula->body->change_id_count; i++)
        if (!indices_contain(*subscription->heeded, formula->body->change_ids[i]))
            indices_add(subscription->arena, subscription->heeded, formula->body->change_ids[i]);
    if (subscription->heeded)
        return;
    Subscription own = *subscription;
    ClassKey *class_key = &own.interests->class_keys[own.subscriber.index];
    Formula *parts = NULL;
    const int count = class_key->uniform ? 0 : formula_state_parts(own.arena, formula, false, &parts);
    StateParts *list = is_condition ? &class_key->condition_parts : &class_key->other_parts;
    for (int i = 0; i < count; i++)
        *ARENA_PUSH(own.arena, Formula, list->items, list->count) = parts[i];
    for (int i = 0; is_condition && count && i < formula->body->change_id_count; i++)
        if (!indices_contain(class_key->condition_ids, formula->body->change_ids[i]))
            indices_add(own.arena, &class_key->condition_ids, formula->body->change_ids[i]);
    own.subscriber.kind = count ? SUBSCRIBER_FORMULAS : SUBSCRIBER_OPERATION;
    follow_formula(&own, formula);
}

static void follow_start_formula(const Subscription *subscription, const Formula *formula)
{
    follow_parts(subscription, formula, false);
}

static void follow_deciding(const Subscription *subscription, const Formula *formulas, const ColumnList *list,
                            const Formula *when)
{
    EACH_COLUMN(column, *list)
    {
        if (column->has_field && column->decides_start)
            follow_parts(subscription, formulas, formulas == when);
        formulas += column->has_field;
    }
}

/* Subscribes to all that the tests of a WaitReason leave out. */
static void follow_variant(const Subscription *subscription, const Variant *variant)
{
    follow_deciding(subscription, variant->formulas, &VARIANT_LIST, &variant->when);
    /* The blame depends on which terms fail. */
    for (int i = 0; variant->term_count > 1 && i < variant->term_count; i++)
        follow_parts(subscription, &variant->terms[i], true);
    for (const Need *need = variant->needs; need < variant->needs + variant->need_count; need++)
        follow_start_formula(subscription, &need->amount);
    for (int i = 0; i < variant->named_count; i++)
        follow_start_formula(subscription, &variant->named[i].need.amount);
    for (const Transfer *it = variant->transfers; it < variant->transfers + variant->transfer_count; it++)
        if (it->kind != TRANSFER_DEAL)
            follow_start_formula(subscription, &it->amount);
}

/* The classes of a circle that is being scanned have no watches, so a contested operation must follow all
 * that its classes would. */
static void follow_operations(Subscription *subscription)
{
    const ModelSpec *spec = subscription->spec;
    for (int i = 0; i < spec->operations.count; i++) {
        const Operation *operation = &spec->operations.items[i];
        ClassKey *class_key = &subscription->interests->class_keys[i];
        subscription->subscriber = (Subscriber){SUBSCRIBER_OPERATION, i};
        subscription->heeded = NULL;
        follow_deciding(subscription, operation->formulas, &WHOLE_LIST, NULL);
        if (class_key->contested && spec->plan && spec->plan->binds[i])
            follow(subscription, spec->plan_reason);
        if (class_key->unique_branch && (class_key->contested || class_key->shifting))
            follow(subscription, spec_change_id(spec, CHANGE_LOADS));
        for (int v = 0; v < operation->variant_count; v++) {
            subscription->heeded = class_key->heeds ? &class_key->variant_keys[v].state_ids : NULL;
            follow_variant(subscription, &operation->variants[v]);
        }
    }
}

static void follow_settling(Subscription *subscription, const Controls *controls)
{
    const ModelSpec *spec = subscription->spec;
    bool settles = spec->image_count || controls->count || spec->layout.count || spec->operations.interrupt;
    for (int i = 0; i < spec->image_count; i++) {
        subscription->subscriber = (Subscriber){SUBSCRIBER_IMAGE, i};
        follow_formula(subscription, &spec->images[i].source);
        follow_formula(subscription, &spec->images[i].reconcile);
    }
    for (int i = 0; i < controls->count; i++) {
        subscription->subscriber = (Subscriber){SUBSCRIBER_CONTROL, i};
        EACH_INDEX (situation, controls->items[i].situations)
            follow_formula(subscription, &controls->situations[*situation].when);
    }
    for (int i = 0; i < spec->arrival_count; i++) {
        subscription->subscriber = (Subscriber){SUBSCRIBER_ROW, i};
        follow_formula(subscription, &spec->arrivals[i].when);
        settles |= formula_given(&spec->arrivals[i].when);
    }
    subscription->interests->settles = settles;
    for (const Outage *outage = spec->outages; outage < spec->outages + spec->outage_count; outage++) {
        for (int i = 0; formula_given(&outage->runtime) && i < outage->closure_count; i++) {
            EACH_INDEX (part, spec->elements.items[outage->closures[i].element].parts) {
                subscription->subscriber = (Subscriber){SUBSCRIBER_WEAR, *part};
                follow(subscription, *part);
            }
        }
    }
}

static ClassKey key_with_variants(Arena *arena, const ModelSpec *spec, const Operation *operation)
{
    ClassKey class_key = class_key_for(arena, spec, operation);
    if (!operation->bound.index)
        return class_key;
    class_key.variant_keys = ARENA_NEW(arena, ClassKey, operation->variant_count);
    Operation alone = *operation;
    alone.variant_count = 1;
    for (int i = 0; i < operation->variant_count; i++) {
        alone.variants = &operation->variants[i];
        class_key.variant_keys[i] = class_key_for(arena, spec, &alone);
    }
    return class_key;
}

static int count_state_conditions(const Operation *operation)
{
    int count = 0;
    for (const Variant *v = operation->variants; v < operation->variants + operation->variant_count; v++) {
        unsigned reads = v->when.reads;
        for (int i = 0; i < v->need_count; i++)
            reads |= v->needs[i].amount.reads;
        for (int i = 0; i < v->transfer_count; i++)
            reads |= v->transfers[i].amount.reads;
        count += (reads & READS_STATE) != 0;
    }
    return count;
}

void interests_find(Interests *interests, Arena *arena, const ModelSpec *spec, const Controls *controls)
{
    interests->subscribers = ARENA_NEW(arena, Subscribers, spec->change_id_count);
    interests->flags = ARENA_NEW(arena, uint8_t, spec->change_id_count);
    interests->class_keys = ARENA_NEW(arena, ClassKey, spec->operations.count);
    for (int i = 0; i < spec->operations.count; i++)
        interests->class_keys[i] = key_with_variants(arena, spec, &spec->operations.items[i]);
    for (int i = 0; spec->plan && i < spec->operations.count; i++)
        interests->class_keys[i].uniform &= !spec->plan->binds[i];
    circles_find(interests, arena, spec);
    /* With signals, precedence or ways that are drawn, trains differ in too much for a crowd to sort them. */
    const bool trains_differ = spec->layout.signalled || spec_precedence_limit(spec) ||
                               (spec->avoid_head_on && foresight_may_draw(spec, NULL));
    for (int i = 0; i < spec->operations.count; i++) {
        const Operation *operation = &spec->operations.items[i];
        ClassKey *it = &interests->class_keys[i];
        it->heeds =
            it->variant_keys && !it->contested && count_state_conditions(operation) > CONDITIONS_FOLLOWED;
        it->crowd_plan = it->heeds || (it->moves_train && trains_differ)
                             ? NULL
                             : crowd_plan_for(arena, spec, operation, it);
        it->forms_lines = it->moves_train && !it->crowd_plan && !it->meets;
    }
    Subscription subscription = {.interests = interests, .arena = arena, .spec = spec};
    follow_operations(&subscription);
    follow_settling(&subscription, controls);
    EACH_INDEX (bunker, spec->elements.bunkers)
        if (spec->elements.items[*bunker].symbol->free_read)
            interests->flags[*bunker] |= CHANGE_ROOM_SEEN;
}
