/* Completes variants for jobs (model/named_items.h), and gives them their planned routes. Jobs for which all
 * that is the same get the same copy, which lasts as long as the World. */
#ifndef OPERATIONS_ENGINE_COMPLETION_H
#define OPERATIONS_ENGINE_COMPLETION_H

#include "operations/engine/world.h"

/* An empty attribute names nothing. If `strict`, any other text that names no fitting element stops the
 * replication; otherwise its item is left out. */
const Variant *completion_find(World *world, const Job *job, const Variant *variant, bool strict);

HOT const Variant *variant_for(World *world, const Job *job, const Variant *variant, bool strict)
{
    return UNLIKELY(variant->named_count || world->plan) ? completion_find(world, job, variant, strict)
                                                         : variant;
}

#endif
