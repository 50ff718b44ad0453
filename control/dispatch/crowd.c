#include "control/dispatch/crowd.h"

#include "control/dispatch/band.h"
#include "operations/engine/knock_on.h"
#include "operations/engine/needs.h"
#include "operations/model/variant_index.h"

#include <assert.h>

/* A number with no more values than this stays in the class key. */
enum { FEW_VALUES = 6 };

static size_t slots_of(const ClassKey *class_key)
{
    return 2 * (size_t)class_key->condition_ids.count;
}

void crowd_begin(Crowd *crowd, World *world, const ClassKey *class_key)
{
    assert(class_key->crowd_plan);
    if (!crowd->plan) {
        *crowd = (Crowd){.world = world, .class_key = class_key, .plan = class_key->crowd_plan};
        crowd->states = GUARD_NEW(world->guard, double, CROWD_STATES *slots_of(class_key));
        pool_init(&crowd->nodes, world->guard,
                  sizeof(BandNode) + 2 * (size_t)class_key->crowd_plan->count * sizeof(Range));
        map_init(&crowd->families, world->guard, sizeof(struct WaitClass *));
    }
    crowd->state_count = 0;
    crowd->sorting = (CrowdSorting){0};
    pool_reset(&crowd->nodes);
    map_reset(&crowd->families);
}

static int count_values(const double *values, int count)
{
    int distinct = 0;
    for (int i = 0; i < count; i++) {
        int first = 0;
        while (first < i && values[first] != values[i])
            first++;
        distinct += first == i;
    }
    return distinct;
}

/* Whether one number only rises, or only falls, with the other. */
static bool go_together(const double *a, const double *b, int count)
{
    bool rises = false, falls = false;
    for (int i = 0; i < count; i++) {
        for (int j = 0; j < count; j++) {
            rises |= a[i] > a[j] && b[i] > b[j];
            falls |= a[i] > a[j] && b[i] < b[j];
        }
    }
    return !(rises && falls);
}

bool crowd_review(const CrowdPlan *plan, World *world, Job *const *jobs, int count, CrowdSorting *sorting)
{
    assert(count <= CROWD_SAMPLE);
    const NumberSet cutting = plan->conditions | plan->amounts | plan->lengths;
    const CrowdSorting before = *sorting;
    double values[JOB_PART_LIMIT][CROWD_SAMPLE];
    NumberSet varied = 0;
    for (int n = 0, best = 0; n < plan->count; n++) {
        for (int i = 0; i < count; i++)
            values[n][i] = crowd_plan_number(plan, world, jobs[i], n).low;
        const int distinct = count_values(values[n], count),
                  merit = distinct + (cutting >> n & 1 ? count : 0);
        varied |= distinct > FEW_VALUES ? 1U << n : 0;
        if (distinct > FEW_VALUES && merit > best && !(before.wide & cutting)) {
            best = merit;
            sorting->order = n;
        }
    }
    for (int n = 0; n < plan->count; n++)
        if (varied >> n & 1 && (!(cutting >> n & 1) || go_together(values[sorting->order], values[n], count)))
            sorting->wide |= 1U << n;
    sorting->by_answers |= varied & plan->conditions & ~sorting->wide && !sorting->has_many_states;
    return sorting->wide != before.wide || sorting->by_answers != before.by_answers;
}

bool crowd_see_state(Crowd *crowd, uint64_t key)
{
    if (!crowd->sorting.by_answers)
        return false;
    for (int i = 0; i < crowd->state_count; i++)
        if (crowd->state_keys[i] == key)
            return false;
    if (crowd->state_count == CROWD_STATES) {
        crowd->sorting.by_answers = false;
        return crowd->sorting.has_many_states = true;
    }
    double *saved = &crowd->states[(size_t)crowd->state_count * slots_of(crowd->class_key)];
    crowd->state_keys[crowd->state_count++] = key;
    EACH_INDEX (change_id, crowd->class_key->condition_ids) {
        *saved++ = crowd->world->state.values[value_slot(*change_id)];
        *saved++ = crowd->world->state.values[free_slot(*change_id)];
    }
    return true;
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

uint64_t crowd_key(const Crowd *crowd, Job *job, uint64_t key)
{
    World *world = crowd->world;
    const CrowdPlan *plan = crowd->plan;
    const NumberSet conditions = crowd->sorting.by_answers ? 0 : plan->conditions;
    NumberSet narrow = (conditions | plan->amounts | plan->ranks | plan->lengths) & ~crowd->sorting.wide;
    for (; narrow; narrow &= narrow - 1)
        key = number_key(key, crowd_plan_number(plan, world, job, __builtin_ctz(narrow)).low);
    VariantWalk walk = variant_walk(job->operation, job->attributes);
    for (const Variant *v; (v = variant_walk_next(&walk));)
        key = stream_key(key, variant_may_apply(world, job, v));
    for (int i = 0; crowd->sorting.by_answers && i < crowd->state_count; i++) {
        double *saved = &crowd->states[(size_t)i * slots_of(crowd->class_key)];
        swap_state(world, crowd->class_key, saved);
        key = stream_key(key, crowd_plan_answers(plan, world, 0, job, NULL, true));
        swap_state(world, crowd->class_key, saved);
    }
    /* The part that is cut from a band could not tell its wait group how many jobs of each flow it has. */
    return crowd_has_cuts(crowd) ? stream_key(key, (uint64_t)knock_on_flow(world, job)) : key;
}
