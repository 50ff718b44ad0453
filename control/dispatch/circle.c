/* Finds the operations that a claim could touch, and the circles into which they fall. Two operations are in
 * one circle if one of them may claim something that the other needs. A claim never reaches beyond its
 * circle. */
#include "control/dispatch/interest.h"

#include "operations/model/named_items.h"

/* For claims, all pieces count as one thing, which is numbered after the elements. */
static int thing_of(const Elements *elements, int element)
{
    return element >= elements->count || elements->items[element].piece >= 0 ? elements->count : element;
}

static void add_bunkers(Arena *arena, Indices *things, const Elements *elements, const Reference *bunker)
{
    if (bunker->element >= 0)
        indices_add(arena, things, bunker->element);
    for (int i = 0; bunker->attribute >= 0 && i < elements->bunkers.count; i++)
        indices_add(arena, things, elements->bunkers.items[i]);
}

static Indices things_needed(Arena *arena, const ModelSpec *spec, const Operation *operation)
{
    const Elements *elements = &spec->elements;
    Indices things = {0};
    for (const Variant *v = operation->variants; v < operation->variants + operation->variant_count; v++) {
        Indices names = variant_named_needs(arena, spec, v);
        for (const Need *need = v->needs; need < v->needs + v->need_count; need++)
            indices_add(arena, &names, need->element);
        EACH_INDEX (name, names) {
            EACH_INDEX (part, elements->items[*name].parts) {
                indices_add(arena, &things, thing_of(elements, *part));
                EACH_INDEX (other, elements->items[*part].with)
                    indices_add(arena, &things, thing_of(elements, *other));
            }
        }
        if (v->move || v->rendezvous)
            indices_add(arena, &things, elements->count);
        for (const Transfer *it = v->transfers; it < v->transfers + v->transfer_count; it++)
            if (it->kind != TRANSFER_GAIN && it->kind != TRANSFER_DROP)
                add_bunkers(arena, &things, elements, &it->bunker);
    }
    return things;
}

/* The operations of a circle form a tree, whose root stands for the circle. */
static int root_of(int *parents, int operation)
{
    while (parents[operation] != operation)
        operation = parents[operation] = parents[parents[operation]];
    return operation;
}

/* Gives the parent of each contested operation, and -1 for the others. */
static int *join_circles(Arena *scratch, const ModelSpec *spec, const Indices *things)
{
    const Operations *operations = &spec->operations;
    int *claimant = ARENA_NEW(scratch, int, spec->elements.count + 1); /* by thing: 1 + some operation */
    int *parents = ARENA_NEW(scratch, int, operations->count);
    for (int i = 0; i < operations->count; i++) {
        parents[i] = formula_given(&operations->items[i].claim_after) ? i : -1;
        for (int t = 0; parents[i] >= 0 && t < things[i].count; t++)
            claimant[things[i].items[t]] = 1 + i;
    }
    for (int i = 0; i < operations->count; i++) {
        EACH_INDEX (thing, things[i]) {
            if (!claimant[*thing])
                continue;
            parents[i] = parents[i] < 0 ? i : parents[i];
            const int root = root_of(parents, i);
            parents[root] = root_of(parents, claimant[*thing] - 1);
        }
    }
    return parents;
}

static void follow_things(Interests *interests, Arena *arena, const ModelSpec *spec, const Indices *things,
                          int circle)
{
    const Subscriber subscriber = {SUBSCRIBER_CLAIMS, circle};
    bool needs_layout = false;
    EACH_INDEX (operation, interests->circles[circle]) {
        EACH_INDEX (thing, things[*operation]) {
            needs_layout |= *thing == spec->elements.count;
            if (*thing < spec->elements.count)
                interests_subscribe(interests, arena, *thing, subscriber);
        }
    }
    for (int change_id = 0; needs_layout && change_id < spec->change_id_count; change_id++)
        if (thing_of(&spec->elements, change_id) == spec->elements.count)
            interests_subscribe(interests, arena, change_id, subscriber);
}

void circles_find(Interests *interests, Arena *arena, const ModelSpec *spec)
{
    const Operations *operations = &spec->operations;
    bool any = false;
    for (int i = 0; i < operations->count; i++)
        any |= formula_given(&operations->items[i].claim_after);
    if (!any)
        return;
    Arena *scratch = arena_new();
    Indices *things = ARENA_NEW(scratch, Indices, operations->count);
    for (int i = 0; i < operations->count; i++)
        things[i] = things_needed(scratch, spec, &operations->items[i]);
    int *parents = join_circles(scratch, spec, things);
    for (int i = 0; i < operations->count; i++) {
        if (parents[i] != i)
            continue;
        interests->class_keys[i].circle = interests->circle_count;
        *ARENA_PUSH(arena, Indices, interests->circles, interests->circle_count) = (Indices){0};
    }
    for (int i = 0; i < operations->count; i++) {
        ClassKey *class_key = &interests->class_keys[i];
        if (parents[i] < 0)
            continue;
        class_key->contested = true;
        class_key->uniform = class_key->led_by_head = false;
        class_key->circle = interests->class_keys[root_of(parents, i)].circle;
        indices_add(arena, &interests->circles[class_key->circle], i);
    }
    for (int circle = 0; circle < interests->circle_count; circle++)
        follow_things(interests, arena, spec, things, circle);
    arena_free(scratch);
}
