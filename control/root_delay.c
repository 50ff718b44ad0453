/* Root delay. An element that was kept by a job that was itself delayed passes that share of its blame on, to
 * the causes of that delay; and so on. */
#include "control/reckoning.h"

#include <stdlib.h>
#include <string.h>

enum { ROUNDS = 32 };

/* A passage that carries less of an element's delay than this gets no row of its own. */
#define NEGLIGIBLE 1e-3

static int node_of(Blocker blocker)
{
    return 2 * blocker.element + (blocker.why == WHY_FULL);
}

/* A pause, or a bunker's outage, claim or condition, is a root as it stands. */
static bool can_pass(const World *world, Blocker blocker)
{
    if (world->state.elements[blocker.element].kind == ELEMENT_BUNKER)
        return blocker.why == WHY_FULL || blocker.why == WHY_EMPTY;
    return blocker.why != WHY_PAUSED;
}

/* The time for which a name's members were not to be had: occupied, or out of service. */
static double unavailable(const World *world, int name)
{
    const Element *element = &world->state.elements[name];
    const Usage usage = usage_of(world, name);
    double time = (world->state.now - (double)world->tally.from) * element->member_count - usage.in_service +
                  usage.working;
    EACH_INDEX (part, element->parts) {
        const int piece = world->state.elements[*part].piece;
        time += piece < 0 ? 0 : integral_until(&world->tracks[piece].crowd, world->state.now);
    }
    return time;
}

static void add_passage(Reckoning *reckoning, World *world, int node, int operation, double time)
{
    if (reckoning->operations[operation].suffered.delay > 0)
        STACK_PUSH(world->guard, reckoning->passages) = (Passage){node, operation, time};
}

static void find_boolean_passages(Reckoning *reckoning, World *world)
{
    map_sorted(&world->tally.holding, &reckoning->sorted);
    for (int i = 0; i < reckoning->sorted.count; i++) {
        const MapEntry entry = reckoning->sorted.items[i];
        const int element = (int)(entry.key >> 32), operation = (int)(uint32_t)entry.key;
        const Indices groups = world->state.elements[element].groups;
        for (int g = -1; g < groups.count; g++) {
            const int name = g < 0 ? element : groups.items[g], node = 2 * name;
            if (reckoning->elements[name].caused.delay <= 0)
                continue;
            if (reckoning->spans[node] == 0)
                reckoning->spans[node] = unavailable(world, name);
            add_passage(reckoning, world, node, operation, *(const double *)entry.record);
        }
    }
}

/* A full bunker waits for the operations that take from it, and an empty one for those that put into it. */
static void link_bunker(Reckoning *reckoning, World *world, int bunker, bool takes, int operation)
{
    const ElementLoss *loss = &reckoning->elements[bunker];
    const int node = 2 * bunker + takes;
    /* `handled` is free until the tracing, and remembers the last operation linked to each node. */
    if ((takes ? loss->full : loss->empty) <= 0 || reckoning->handled[node].delay == operation + 1)
        return;
    reckoning->handled[node].delay = operation + 1;
    const double delay = reckoning->operations[operation].suffered.delay;
    reckoning->spans[node] += delay + reckoning->durations[operation];
    add_passage(reckoning, world, node, operation, delay);
}

static void link_transfer(Reckoning *reckoning, World *world, const Transfer *transfer, int operation)
{
    const bool takes = transfer->kind == TRANSFER_TAKE;
    if (transfer->bunker.element >= 0)
        link_bunker(reckoning, world, transfer->bunker.element, takes, operation);
    for (int text = 1; transfer->bunker.attribute >= 0 && text < world->station->text_count; text++)
        if (transfer->bunker.by_text[text] >= 0)
            link_bunker(reckoning, world, transfer->bunker.by_text[text], takes, operation);
}

static void find_bunker_passages(Reckoning *reckoning, World *world)
{
    const Tally *tally = &world->tally;
    for (int i = 0; i < world->station->operations.count; i++)
        reckoning->durations[i] = tally->operations[i].first.duration;
    map_sorted(&tally->stages, &reckoning->sorted);
    for (int i = 0; i < reckoning->sorted.count; i++)
        reckoning->durations[reckoning->sorted.items[i].key >> 32] +=
            ((const Stage *)reckoning->sorted.items[i].record)->duration;
    for (int i = 0; i < world->station->operations.count; i++) {
        const Operation *operation = &world->operations[i];
        for (const Variant *v = operation->variants; v < operation->variants + operation->variant_count; v++)
            for (int t = 0; t < v->transfer_count; t++)
                link_transfer(reckoning, world, &v->transfers[t], i);
    }
}

/* Shares what has come to an operation among its causes, which keep it for now. */
static void share_out(Reckoning *reckoning, const World *world, int operation)
{
    const OperationLoss *loss = &reckoning->operations[operation];
    for (int c = loss->first; c < loss->first + loss->count; c++) {
        const Cause *cause = reckoning->causes.items[c];
        const double share = cause->delay / loss->suffered.delay;
        loss_add(&reckoning->elements[cause->blocker.element].root, reckoning->through[operation], share);
        if (can_pass(world, cause->blocker))
            loss_add(&reckoning->moving[node_of(cause->blocker)], reckoning->through[operation], share);
    }
    reckoning->through[operation] = (Loss){0};
}

/* Says whether enough is still on the move to matter. */
static bool pass_on(Reckoning *reckoning, const World *world)
{
    const Passage *passages = reckoning->passages.items, *end = passages + reckoning->passages.count;
    double moved = 0;
    for (const Passage *it = passages; it < end; it++) {
        loss_add(&reckoning->through[it->operation], reckoning->moving[it->node], it->share);
        loss_add(&reckoning->elements[it->node / 2].root, reckoning->moving[it->node], -it->share);
        moved += reckoning->moving[it->node].delay * it->share;
    }
    for (const Passage *it = passages; it < end; it++) {
        loss_add(&reckoning->handled[it->node], reckoning->moving[it->node], 1);
        reckoning->moving[it->node] = (Loss){0};
    }
    for (const Passage *it = passages; it < end; it++)
        if (reckoning->through[it->operation].delay > 0)
            share_out(reckoning, world, it->operation);
    return moved > 1e-12 * reckoning->total.delay;
}

static void list_passed(Reckoning *reckoning)
{
    for (const Passage *it = reckoning->passages.items;
         it < reckoning->passages.items + reckoning->passages.count; it++) {
        const OperationLoss *loss = &reckoning->operations[it->operation];
        for (int c = loss->first; it->share >= NEGLIGIBLE && c < loss->first + loss->count; c++) {
            const Cause *cause = reckoning->causes.items[c];
            const double share = it->share * cause->delay / loss->suffered.delay;
            if (share >= NEGLIGIBLE && cause->blocker.element != it->node / 2 &&
                reckoning->handled[it->node].delay > 0)
                loss_add(map_obtain(&reckoning->passed, pair_key(it->node / 2, cause->blocker.element)),
                         reckoning->handled[it->node], share);
        }
    }
}

static int compare_passages(const void *first, const void *second)
{
    const Passage *a = first, *b = second;
    if (a->node != b->node)
        return a->node - b->node;
    return a->operation != b->operation ? a->operation - b->operation
                                        : (a->share > b->share) - (a->share < b->share);
}

/* Each part of a group brings a passage to an operation: makes them one, and times into shares. */
static void merge_passages(Reckoning *reckoning)
{
    Passage *passages = reckoning->passages.items;
    qsort(passages, (size_t)reckoning->passages.count, sizeof *passages, compare_passages);
    int count = 0;
    for (int i = 0; i < reckoning->passages.count; i++) {
        if (count && passages[count - 1].node == passages[i].node &&
            passages[count - 1].operation == passages[i].operation)
            passages[count - 1].share += passages[i].share;
        else
            passages[count++] = passages[i];
    }
    reckoning->passages.count = count;
    for (int first = 0, next; first < count; first = next) {
        double total = 0;
        for (next = first; next < count && passages[next].node == passages[first].node; next++)
            total += passages[next].share;
        for (int i = first; i < next; i++)
            passages[i].share /= fmax(total, reckoning->spans[passages[first].node]);
    }
}

void root_delay_trace(Reckoning *reckoning, World *world)
{
    const size_t nodes = 2 * (size_t)world->station->elements.count;
    memset(reckoning->moving, 0, nodes * sizeof(Loss));
    memset(reckoning->handled, 0, nodes * sizeof(Loss));
    memset(reckoning->spans, 0, nodes * sizeof(double));
    map_reset(&reckoning->passed);
    reckoning->passages.count = 0;
    for (int i = 0; i < reckoning->causes.count; i++) {
        const Cause *cause = reckoning->causes.items[i];
        ElementLoss *element = &reckoning->elements[cause->blocker.element];
        element->root = element->caused;
        if (can_pass(world, cause->blocker))
            loss_add(&reckoning->moving[node_of(cause->blocker)], (Loss){cause->delay, cause->cost}, 1);
    }
    find_boolean_passages(reckoning, world);
    if (world->station->elements.bunkers.count)
        find_bunker_passages(reckoning, world);
    if (!reckoning->passages.count)
        return;
    memset(reckoning->handled, 0, nodes * sizeof(Loss));
    merge_passages(reckoning);
    for (int round = 0; round < ROUNDS && pass_on(reckoning, world); round++)
        continue;
    list_passed(reckoning);
    /* What is left where all was passed on is rounding. */
    for (ElementLoss *it = reckoning->elements; it < reckoning->elements + nodes / 2; it++)
        if (it->root.delay < 1e-12 * reckoning->total.delay)
            it->root = (Loss){0};
}
