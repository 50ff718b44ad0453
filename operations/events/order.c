#include "operations/events/order.h"

#include "elements/multi.h"
#include "operations/engine/emit.h"

#include <assert.h>

struct Order {
    Order *next;
    Tick arrives;
    int value;
    bool from_outside;
};

void orders_init(Orders *orders, World *world)
{
    orders->queues = GUARD_NEW(world->guard, OrderQueue, world->spec->elements.count);
    pool_init(&orders->orders, world->guard, sizeof(Order));
}

void orders_reset(Orders *orders, World *world)
{
    pool_reset(&orders->orders);
    for (const int *it = world->state.stores; it < world->state.stores + world->state.store_count; it++)
        orders->queues[*it] = (OrderQueue){.element = *it};
}

/* Obeys `order`, and drops the older orders that it has overtaken. Older orders that were due have been
 * obeyed already. */
static void obey(Orders *orders, World *world, OrderQueue *queue, const Order *order)
{
    assert(order->arrives <= world->now);
    if (multi_set(&world->state, queue->element, order->value))
        EMIT(world, NULL, TRACE_DECISION, .element = queue->element, .value = order->value);
    Order *kept = NULL;
    for (Order **link = &queue->first; *link;) {
        Order *it = *link;
        const bool reached = it == order;
        if (!reached && (it->from_outside || order->from_outside)) {
            kept = it;
            link = &it->next;
            continue;
        }
        *link = it->next;
        queue->last = it == queue->last ? kept : queue->last;
        pool_give(&orders->orders, it);
        if (reached)
            return;
    }
}

static Order *enqueue(Orders *orders, OrderQueue *queue, Order model)
{
    Order *order = pool_take(&orders->orders);
    *order = model;
    *(queue->first ? &queue->last->next : &queue->first) = order;
    return queue->last = order;
}

void order_send(Orders *orders, World *world, int element, int value, const Transmission *transmission)
{
    OrderQueue *queue = &orders->queues[element];
    const uint64_t key = stream_key(world->key ^ transmission->hash, queue->sent++);
    if (stream_uniform(stream_key(key, PURPOSE_LOSS)) < world_value(world, NULL, key, transmission->loss))
        return;
    /* An order is never mistaken for `none`. */
    const int others = world->state.elements[element].symbol->value_count - 1 - (value > 0);
    if (others &&
        stream_uniform(stream_key(key, PURPOSE_ERROR)) < world_value(world, NULL, key, transmission->error)) {
        const int wrong = 1 + (int)(stream_uniform(stream_key(key, PURPOSE_WRONG_VALUE)) * others);
        value = wrong + (value > 0 && wrong >= value);
    }
    const Tick arrives = world->now + world_span(world, NULL, key, transmission->delay);
    if (arrives >= world->agenda.end)
        return;
    const Order *order = enqueue(orders, queue, (Order){.arrives = arrives, .value = value});
    if (arrives == world->now)
        obey(orders, world, queue, order);
    else
        agenda_add(&world->agenda, arrives, EVENT_ORDER, queue);
}

void order_inject(Orders *orders, World *world, Tick time, int element, int value)
{
    enqueue(orders, &orders->queues[element], (Order){.arrives = time, .value = value, .from_outside = true});
    agenda_add(&world->agenda, time, EVENT_ORDER, &orders->queues[element]);
}

void orders_deliver(Orders *orders, World *world, OrderQueue *queue)
{
    for (Order *order = queue->first, *next; order; order = next) {
        next = order->next;
        if (order->arrives <= world->now)
            obey(orders, world, queue, order);
    }
}
