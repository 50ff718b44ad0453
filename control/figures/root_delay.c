/* Root delay. A job may keep an element while it is itself delayed. The element then passes that share of its
 * blame on to the causes of the job's delay. Those may pass it on again, until it comes to rest at its roots.
 */
#include "control/figures/delay_account.h"

#include <stdlib.h>
#include <string.h>

enum { ROUNDS = 32 };

/* A transfer that carries less of an element's delay than this gets no row of its own. */
#define NEGLIGIBLE 1e-3

static int node_of(Blocker blocker)
{
    return 2 * blocker.element + (blocker.why == WHY_FULL);
}

/* Some blame is never passed on: that for a pause, and that for a bunker's outage, claim or condition. */
static bool can_pass(const World *world, Blocker blocker)
{
    if (world->state.elements[blocker.element].kind == ELEMENT_BUNKER)
        return blocker.why == WHY_FULL || blocker.why == WHY_EMPTY;
    return blocker.why != WHY_PAUSED && blocker.why != WHY_INTERRUPTED;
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
        time += piece < 0 ? 0 : integral_until(&world->railway.tracks[piece].crowd, world->state.now);
    }
    return time;
}

static void add_passage(DelayAccount *account, World *world, int node, int operation, double time)
{
    if (account->operations[operation].suffered.delay > 0)
        STACK_PUSH(world->guard, account->transfers) = (BlameTransfer){node, operation, time};
}

static void find_boolean_passages(DelayAccount *account, World *world)
{
    map_sorted(&world->tally.holding, &account->sorted);
    for (int i = 0; i < account->sorted.count; i++) {
        const MapEntry entry = account->sorted.items[i];
        const int element = (int)(entry.key >> 32), operation = (int)(uint32_t)entry.key;
        const Indices groups = world->state.elements[element].groups;
        for (int g = -1; g < groups.count; g++) {
            const int name = g < 0 ? element : groups.items[g], node = 2 * name;
            if (account->elements[name].caused.delay <= 0)
                continue;
            if (account->spans[node] == 0)
                account->spans[node] = unavailable(world, name);
            add_passage(account, world, node, operation, *(const double *)entry.record);
        }
    }
}

/* A full bunker waits for the operations that take from it, and an empty one for those that put into it. */
static void link_bunker(DelayAccount *account, World *world, int bunker, bool takes, int operation)
{
    const ElementLoss *loss = &account->elements[bunker];
    const int node = 2 * bunker + takes;
    /* `handled` is free until the tracing, and remembers the last operation linked to each node. */
    if ((takes ? loss->full : loss->empty) <= 0 || account->handled[node].delay == operation + 1)
        return;
    account->handled[node].delay = operation + 1;
    const double delay = account->operations[operation].suffered.delay;
    account->spans[node] += delay + account->durations[operation];
    add_passage(account, world, node, operation, delay);
}

static void find_bunker_passages(DelayAccount *account, World *world)
{
    const Tally *tally = &world->tally;
    for (int i = 0; i < world->spec->operations.count; i++)
        account->durations[i] = tally->operations[i].first.duration;
    map_sorted(&tally->stages, &account->sorted);
    for (int i = 0; i < account->sorted.count; i++)
        account->durations[account->sorted.items[i].key >> 32] +=
            ((const Stage *)account->sorted.items[i].record)->duration;
    map_sorted(&tally->named, &account->sorted);
    for (int i = 0, at = 0; i < world->spec->operations.count; i++) {
        const Operation *operation = &world->operations[i];
        for (const Variant *v = operation->variants; v < operation->variants + operation->variant_count; v++)
            for (const Transfer *it = v->transfers; it < v->transfers + v->transfer_count; it++)
                if (it->bunker.element >= 0)
                    link_bunker(account, world, it->bunker.element, it->kind == TRANSFER_TAKE, i);
        for (; at < account->sorted.count && account->sorted.items[at].key < tally_named_key(i + 1, 0, false);
             at++) {
            const int node = (int)(uint32_t)account->sorted.items[at].key;
            link_bunker(account, world, node / 2, node % 2, i);
        }
    }
}

/* Shares what has come to an operation among its causes, which keep it for now. */
static void share_out(DelayAccount *account, const World *world, int operation)
{
    const OperationLoss *loss = &account->operations[operation];
    for (int c = loss->first; c < loss->first + loss->count; c++) {
        const Cause *cause = account->causes.items[c];
        const double share = cause->delay / loss->suffered.delay;
        loss_add(&account->elements[cause->blocker.element].root, account->through[operation], share);
        if (can_pass(world, cause->blocker))
            loss_add(&account->moving[node_of(cause->blocker)], account->through[operation], share);
    }
    account->through[operation] = (Loss){0};
}

/* Says whether enough is still on the move to matter. */
static bool pass_on(DelayAccount *account, const World *world)
{
    const BlameTransfer *transfers = account->transfers.items, *end = transfers + account->transfers.count;
    double moved = 0;
    for (const BlameTransfer *it = transfers; it < end; it++) {
        loss_add(&account->through[it->operation], account->moving[it->node], it->share);
        loss_add(&account->elements[it->node / 2].root, account->moving[it->node], -it->share);
        moved += account->moving[it->node].delay * it->share;
    }
    for (const BlameTransfer *it = transfers; it < end; it++) {
        loss_add(&account->handled[it->node], account->moving[it->node], 1);
        account->moving[it->node] = (Loss){0};
    }
    for (const BlameTransfer *it = transfers; it < end; it++)
        if (account->through[it->operation].delay > 0 || account->through[it->operation].penalty != 0)
            share_out(account, world, it->operation);
    return moved > 1e-12 * account->total.delay;
}

/* An operation may serve a whole network, and then few of its causes can get a row. */
static void list_major_causes(DelayAccount *account, World *world)
{
    account->majors.count = 0;
    for (OperationLoss *loss = account->operations;
         loss < account->operations + world->spec->operations.count; loss++) {
        loss->first_major = account->majors.count;
        for (int c = loss->first; c < loss->first + loss->count; c++)
            if (account->causes.items[c]->delay >= NEGLIGIBLE * loss->suffered.delay)
                STACK_PUSH(world->guard, account->majors) = account->causes.items[c];
        loss->end_major = account->majors.count;
    }
}

static void list_passed(DelayAccount *account)
{
    for (const BlameTransfer *it = account->transfers.items;
         it < account->transfers.items + account->transfers.count; it++) {
        const OperationLoss *loss = &account->operations[it->operation];
        for (int c = loss->first_major; it->share >= NEGLIGIBLE && c < loss->end_major; c++) {
            const Cause *cause = account->majors.items[c];
            const double share = it->share * cause->delay / loss->suffered.delay;
            if (share >= NEGLIGIBLE && cause->blocker.element != it->node / 2 &&
                account->handled[it->node].delay > 0)
                loss_add(map_obtain(&account->passed, pair_key(it->node / 2, cause->blocker.element)),
                         account->handled[it->node], share);
        }
    }
}

static int compare_passages(const void *first, const void *second)
{
    const BlameTransfer *a = first, *b = second;
    if (a->node != b->node)
        return a->node - b->node;
    return a->operation != b->operation ? a->operation - b->operation
                                        : (a->share > b->share) - (a->share < b->share);
}

/* Each part of a group brings its own transfer to an operation. This merges them, and turns their times into
 * shares. */
static void merge_passages(DelayAccount *account)
{
    BlameTransfer *transfers = account->transfers.items;
    qsort(transfers, (size_t)account->transfers.count, sizeof *transfers, compare_passages);
    int count = 0;
    for (int i = 0; i < account->transfers.count; i++) {
        if (count && transfers[count - 1].node == transfers[i].node &&
            transfers[count - 1].operation == transfers[i].operation)
            transfers[count - 1].share += transfers[i].share;
        else
            transfers[count++] = transfers[i];
    }
    account->transfers.count = count;
    for (int first = 0, next; first < count; first = next) {
        double total = 0;
        for (next = first; next < count && transfers[next].node == transfers[first].node; next++)
            total += transfers[next].share;
        for (int i = first; i < next; i++)
            transfers[i].share /= fmax(total, account->spans[transfers[first].node]);
    }
}

void root_delay_trace(DelayAccount *account, World *world)
{
    const size_t nodes = 2 * (size_t)world->spec->elements.count;
    memset(account->moving, 0, nodes * sizeof(Loss));
    memset(account->handled, 0, nodes * sizeof(Loss));
    memset(account->spans, 0, nodes * sizeof(double));
    map_reset(&account->passed);
    account->transfers.count = 0;
    for (int i = 0; i < account->causes.count; i++) {
        const Cause *cause = account->causes.items[i];
        ElementLoss *element = &account->elements[cause->blocker.element];
        element->root = element->caused;
        if (can_pass(world, cause->blocker))
            loss_add(&account->moving[node_of(cause->blocker)], cause_loss(world, cause), 1);
    }
    find_boolean_passages(account, world);
    if (world->spec->elements.bunkers.count)
        find_bunker_passages(account, world);
    if (!account->transfers.count)
        return;
    memset(account->handled, 0, nodes * sizeof(Loss));
    merge_passages(account);
    for (int round = 0; round < ROUNDS && pass_on(account, world); round++)
        continue;
    list_major_causes(account, world);
    list_passed(account);
    /* An element that passed all its delay on is left with a rounding error, which is set to 0. */
    for (ElementLoss *it = account->elements; it < account->elements + nodes / 2; it++)
        if (it->root.delay < 1e-12 * account->total.delay)
            it->root =
                (Loss){.penalty = it->root.penalty > 1e-12 * account->total.penalty ? it->root.penalty : 0};
}
