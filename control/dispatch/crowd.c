#include "control/dispatch/crowd.h"

#include "operations/model/variant_index.h"

#include <assert.h>

static size_t slots_of(const ClassKey *class_key)
{
    return 2 * (size_t)class_key->condition_ids.count;
}

void crowd_begin(Crowd *crowd, World *world, const ClassKey *class_key)
{
    *crowd = (Crowd){
        .by_answers = class_key->sorts_by_answers, .mixed = class_key->mixes, .states = crowd->states};
    if (!crowd->states)
        crowd->states = GUARD_NEW(world->guard, double, CROWD_STATES *slots_of(class_key));
    crowd_see_order(crowd, world, class_key);
}

bool crowd_see_state(Crowd *crowd, World *world, const ClassKey *class_key, uint64_t key)
{
    if (!crowd->by_answers)
        return false;
    for (int i = 0; i < crowd->state_count; i++)
        if (crowd->state_keys[i] == key)
            return false;
    crowd->by_answers = crowd->state_count < CROWD_STATES;
    if (!crowd->by_answers)
        return true;
    double *saved = &crowd->states[(size_t)crowd->state_count * slots_of(class_key)];
    crowd->state_keys[crowd->state_count++] = key;
    EACH_INDEX (change_id, class_key->condition_ids) {
        *saved++ = world->state.values[value_slot(*change_id)];
        *saved++ = world->state.values[free_slot(*change_id)];
    }
    return true;
}

uint64_t crowd_answers_now(World *world, Job *job)
{
    uint64_t answers = 0;
    VariantWalk walk = variant_walk(job->operation, job->attributes);
    for (const Variant *v; (v = variant_walk_next(&walk));) {
        for (const Formula *term = v->terms; term < v->terms + v->term_count; term++) {
            const bool holds = world_try(world, job, 0, term) != 0;
            answers = stream_key(answers, world->scope.fault ? 2 : holds);
        }
    }
    return answers;
}

static void swap_state(World *world, const ClassKey *class_key, double *saved)
{
    EACH_INDEX (change_id, class_key->condition_ids) {
        for (int slot = value_slot(*change_id); slot <= free_slot(*change_id); slot++, saved++) {
            const double present = world->state.values[slot];
            world->state.values[slot] = *saved;
            *saved = present;
        }
    }
}

uint64_t crowd_answers(const Crowd *crowd, World *world, const ClassKey *class_key, Job *job)
{
    assert(crowd->by_answers);
    uint64_t answers = 0;
    for (int i = 0; i < crowd->state_count; i++) {
        double *saved = &crowd->states[(size_t)i * slots_of(class_key)];
        swap_state(world, class_key, saved);
        answers = stream_key(answers, crowd_answers_now(world, job));
        swap_state(world, class_key, saved);
    }
    return answers;
}

bool crowd_see_order(Crowd *crowd, World *world, const ClassKey *class_key)
{
    if (!crowd->mixed || !formula_given(&class_key->line.slope))
        return crowd->mixed;
    const double slope = world_try(world, NULL, 0, &class_key->line.slope);
    const int before = crowd->slope;
    crowd->slope = (slope > 0) - (slope < 0);
    return crowd->slope != before;
}

uint64_t crowd_order_of(const Crowd *crowd, World *world, const ClassKey *class_key, Job *job)
{
    assert(crowd->mixed);
    return formula_given(&class_key->line.slope)
               ? rank_urgency(crowd->slope * world_try(world, job, 0, &class_key->line.number), false)
               : job_urgency(world, job);
}
