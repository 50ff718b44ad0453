/* The steps of a start. Some come before the job takes its members and its duration is read, and the others
 * after that. docs/rules.md gives the order in which formulas are read. */
#include "operations/engine/hold.h"
#include "operations/engine/interrupt.h"
#include "operations/engine/job.h"
#include "operations/engine/transfer.h"
#include "operations/lowering/parts.h"
#include "operations/movement/appearance.h"
#include "operations/movement/coupling.h"
#include "operations/movement/head_on.h"
#include "operations/movement/move.h"

#include <glib.h>

static void join(World *world, Job *job, const Choice *choice)
{
    world->judging.taken.stamp++;
    coupling_join(world, job, choice->partner);
}

static void measure_move(World *world, Job *job, const Choice *choice)
{
    world->judging.taken.stamp++;
    move_measure(world, job, choice, choice->variant->move);
}

static void last_while_running(World *world, Job *job, const Choice *choice)
{
    (void)choice;
    job->ends = world->now + clock_span(&world->clock, world->scope.locals[LOCAL_RUNNING]);
}

static void show_duration(World *world, const Job *job)
{
    world->scope.locals[LOCAL_DURATION] = clock_time(&world->clock, job->ends - world->now);
}

static void pay(World *world, Job *job, const Choice *choice)
{
    show_duration(world, job);
    world->tally.operations[job->operation->index].work_cost += job_value(world, job, &choice->variant->cost);
}

/* `line for 8min`: those members leave the list of what is freed at the end. */
static void time_need(World *world, Job *job, int index)
{
    const Tick until = world->now + world_span(world, job, job->draw, &job->variant->needs[index].span);
    for (Hold **link = &job->used; *link;) {
        Hold *hold = *link;
        if (hold->need != index) {
            link = &hold->next;
            continue;
        }
        *link = hold->next;
        hold_until(hold, until);
    }
}

static void time_needs(World *world, Job *job, const Choice *choice)
{
    show_duration(world, job);
    for (int i = 0; i < choice->variant->need_count; i++)
        if (formula_given(&choice->variant->needs[i].span))
            time_need(world, job, i);
}

static void keep_own_track(World *world, Job *job, const Choice *choice)
{
    if (job->footing)
        appearance_note_start(world, job, choice->variant);
}

static void lock_route(World *world, Job *job, const Choice *choice)
{
    move_lock(world, job, choice, choice->variant->move);
}

static void offer_members(World *world, Job *job, const Choice *choice)
{
    (void)choice;
    interrupt_note_start(world, job);
}

static void note_way(World *world, Job *job, const Choice *choice)
{
    (void)choice;
    head_on_note(world, job);
}

static void relocate(World *world, Job *job, const Choice *choice)
{
    (void)choice;
    job_relocate(world, job);
}

static void lower_transfers(Variant *variant, const Elements *elements)
{
    g_autoptr(GHashTable) named = variant->transfer_count > 1 ? g_hash_table_new(NULL, NULL) : NULL;
    bool any = false, any_by_attribute = false;
    for (Transfer *it = variant->transfers; it < variant->transfers + variant->transfer_count; it++) {
        if (it->bunker.attribute >= 0) {
            it->revisits = any;
            any = any_by_attribute = true;
        } else if (it->bunker.element >= 0) {
            Element *bunker = &elements->items[it->bunker.element];
            it->unit = bunker->unit;
            it->revisits = (named && !g_hash_table_add(named, bunker)) || any_by_attribute;
            any = true;
        }
    }
}

void lower_start(Variant *variant, const ModelSpec *spec, Arena *arena)
{
    lower_transfers(variant, &spec->elements);
    const StartStepOffer before[] = {

        {variant->rendezvous && variant->rendezvous->join, join},
        {variant->transfer_count > 0, transfers_start},
        {variant->move != NULL, measure_move},
        {0}};
    const bool changes_way = variant->move || variant->rendezvous || variant->number;
    const StartStepOffer after[] = {
        {variant->move && !formula_given(&variant->duration), last_while_running},
        {formula_given(&variant->cost), pay},
        {variant_may_time(variant), time_needs},
        {spec->layout.count && variant_may_hold(variant), keep_own_track},
        {variant->move != NULL, lock_route},
        {spec->operations.interrupt && variant->need_count + variant->named_count, offer_members},
        {changes_way && head_on_may_apply(spec), note_way},
        {variant_relocates(variant, &spec->elements), relocate},
        {0}};
    BoundVariant *bound = &variant->bound;
    bound->before = start_steps_select(arena, before);
    bound->after = start_steps_select(arena, after);
    const bool is_completed = variant->named_count || (spec->plan && variant->move); /* See completion.h. */
    bound->counted = !bound->entangled && !is_completed && !variant->rendezvous;
    for (int i = 0; i < variant->need_count; i++)
        bound->counted &= variant->needs[i].amount.shape == SHAPE_CONSTANT;
    const unsigned changed = READS_STATE | READS_MOVE |
                             (variant->transfer_count || variant->rendezvous ? READS_JOB | READS_NOW : 0);
    bound->foregone = variant->duration.shape != SHAPE_TREE || !(variant->duration.reads & changed);
    bound->further = variant->transfer_count || variant->move || variant->rendezvous;
}
