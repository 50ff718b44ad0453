#include "operations/engine/transfer.h"

#include "data/random/distribution.h"
#include "elements/bunker.h"
#include "operations/engine/emit.h"
#include "operations/engine/hold.h"
#include "operations/engine/job.h"

#include <assert.h>
#include <glib.h>

/* More units than this are dealt by the binomial law, in a time that does not grow with their number. */
enum { DEAL_SINGLY = 256, CUT_LIMIT = 1000000 };

void reference_fail(World *world, const Reference *reference, const Job *job, const char *noun)
{
    const double text = job->attributes[reference->attribute];
    const bool given = text >= 1 && text < world->spec->text_count;
    world_fail(world, reference->cell.place, "%s has %s = \"%s\", which is no %s", job_text(world, job).text,
               reference->cell.text, given ? world->spec->texts[(int)text] : "", noun);
}

int reference_resolve(World *world, const Reference *reference, const Job *job, const char *noun)
{
    const int element = reference_element(world, reference, job);
    if (UNLIKELY(element < 0))
        reference_fail(world, reference, job, noun);
    return element;
}

/* While units are dealt, `world->judging.weights` holds the running totals of the weights. */
static double total_weights(World *world, Job *job)
{
    const Operation *operation = job->operation;
    double total = 0;
    for (int i = 0; i < operation->deal_count; i++) {
        const Formula *formula = &operation->deals[i].amount;
        const double weight = formula_given(formula) ? job_value(world, job, formula) : 1;
        if (weight < 0)
            world_fail(world, formula->body->cell.place, "the weight \"%s\" is negative",
                       formula->body->cell.text);
        world->judging.weights[i] = total += weight;
        job->extras->transfers[i].amount = 0;
    }
    if (total <= 0)
        world_fail(world, operation->deals->bunker.cell.place, "the weights are all 0");
    return total;
}

/* Counts how many of the points lie at or above each bound. It has no branch that chance decides. */
static void deal_singly(World *world, Job *job, int units, double total, uint64_t key)
{
    typedef double Doubles __attribute__((vector_size(16)));
    typedef int64_t Counts __attribute__((vector_size(16)));
    Doubles points[DEAL_SINGLY / 2 + 1];
    const int pairs = (units + 1) / 2;
    for (int i = 0; i < pairs; i++)
        points[i] = (Doubles){stream_uniform(stream_key(key, 2 * (uint64_t)i)),
                              stream_uniform(stream_key(key, 2 * (uint64_t)i + 1))} *
                    total;
    if (units % 2)
        points[pairs - 1][1] = -1;
    int64_t left = units;
    for (int item = 0; left; item++) {
        const double bound = item + 1 < job->operation->deal_count ? world->judging.weights[item] : INFINITY;
        Counts above = {0};
        for (int i = 0; i < pairs; i++)
            above -= points[i] >= bound;
        job->extras->transfers[item].amount = (double)(left - above[0] - above[1]);
        left = above[0] + above[1];
    }
}

static void deal_in_cuts(World *world, Job *job, double units, double total, uint64_t key)
{
    const Operation *operation = job->operation;
    for (uint64_t cut = 0; units > 0; cut++) {
        const uint64_t draw = stream_key(key, cut);
        const double size =
            fmin(units, fmax(1, round_half_up(world_value(world, job, draw, &operation->cut))));
        if (cut == CUT_LIMIT)
            world_fail(world, operation->cut.body->cell.place, "one job makes more than %d cuts", CUT_LIMIT);
        const double point = stream_uniform(draw) * total;
        int item = 0;
        for (int i = 0; i + 1 < operation->deal_count; i++)
            item += point >= world->judging.weights[i];
        job->extras->transfers[item].amount += size;
        units -= size;
    }
}

NOT_INLINED void transfers_deal(World *world, Job *job)
{
    assert(job->operation->deal_count > 0);
    job_extras(world, job);
    const Operation *operation = job->operation;
    const int first = reference_resolve(world, &operation->deals->bunker, job, "bunker");
    const double total = total_weights(world, job);
    const uint64_t key = stream_key(job->draw, PURPOSE_DEAL);
    double units = job->attributes[world->state.elements[first].unit], before = 0;
    if (formula_given(&operation->cut)) {
        deal_in_cuts(world, job, units, total, key);
        return;
    }
    if (units <= DEAL_SINGLY) {
        deal_singly(world, job, (int)units, total, key);
        return;
    }
    for (int i = 0; i < operation->deal_count && units > 0; i++) {
        const double bound = world->judging.weights[i], share = (bound - before) / (total - before);
        units -= job->extras->transfers[i].amount =
            share >= 1 ? units
                       : (double)distribution_binomial(stream_key(key, (uint64_t)i), (int64_t)units, share);
        before = bound;
    }
}

/* Whether the bunker has what `world->judging.shifts` asks of it so far, and is open. */
static bool bunker_allows(World *world, int bunker, bool put, WaitReason *reason)
{
    assert(world->state.elements[bunker].kind == ELEMENT_BUNKER);
    const double needed = put ? world->judging.shifts[bunker] : -world->judging.shifts[bunker];
    if (reason && reason->favourable) {
        const bool possible = needed <= world->state.elements[bunker].capacity;
        if (!possible)
            reason_blame(reason, bunker, put ? WHY_FULL : WHY_EMPTY);
        return possible;
    }
    const int closure = bunker_closure(world, bunker, put),
              slot = put ? free_slot(bunker) : value_slot(bunker);
    if (reason && reason->claims)
        reason_heed(reason, bunker);
    const bool enough = isinf(world->state.values[slot]) || reason_test(reason, world, slot, needed);
    const bool open = !world->state.items[bunker].outages &&
                      !(world->judging.claiming && marks_have(&world->judging.claimed, closure));
    reason_want(reason, closure);
    if (reason && !(enough && open))
        reason_blame(reason, bunker, enough ? WHY_BUSY : put ? WHY_FULL : WHY_EMPTY);
    return enough && open;
}

static double amount_of(World *world, Job *job, const Transfer *transfer, double all,
                        const WaitReason *reason)
{
    if (transfer->amount.shape == SHAPE_CONSTANT)
        return transfer->amount.value;
    if (reason && reason->favourable && transfer->amount.reads & READS_STATE)
        return 0;
    return formula_given(&transfer->amount) ? job_amount(world, job, &transfer->amount) : all;
}

static TransferAmount address(World *world, const Job *job, const Transfer *transfer)
{
    if (transfer->kind == TRANSFER_GAIN || transfer->kind == TRANSFER_DROP)
        return (TransferAmount){-1, transfer->unit, 0};
    const int bunker = reference_resolve(world, &transfer->bunker, job, "bunker");
    return (TransferAmount){bunker, world->state.elements[bunker].unit, 0};
}

static bool is_inward(const Transfer *transfer)
{
    return transfer->kind <= TRANSFER_GAIN;
}

/* Amounts of `take` read the job as it comes. Later ones read it with what it has taken and gained, which is
 * lent to its attributes meanwhile. */
bool transfers_judge(World *world, Job *job, Choice *choice, bool met, WaitReason *reason)
{
    const Variant *variant = choice->variant;
    TransferAmount *transfers = choice->transfers;
    const TransferAmount *dealt = job->extras ? job->extras->transfers : NULL;
    double *loads = world->judging.loads;
    int count = 0, lent = 0;
    for (; count < variant->transfer_count && (met || reason); count++) {
        const Transfer *transfer = &variant->transfers[count];
        for (; transfer->kind != TRANSFER_TAKE && lent < count && is_inward(&variant->transfers[lent]);
             lent++)
            job->attributes[transfers[lent].unit] += transfers[lent].amount;
        TransferAmount *moved = &transfers[count];
        *moved = address(world, job, transfer);
        const double all = transfer->kind == TRANSFER_TAKE
                               ? world->state.values[value_slot(moved->bunker)]
                               : MAX(job->attributes[moved->unit] - loads[moved->unit], 0);
        moved->amount = transfer->kind == TRANSFER_DEAL && dealt
                            ? dealt++->amount
                            : amount_of(world, job, transfer, all, reason);
        const double gained = is_inward(transfer) ? moved->amount : -moved->amount;
        loads[moved->unit] += is_inward(transfer) ? 0 : moved->amount;
        if (moved->bunker < 0)
            continue;
        world->judging.shifts[moved->bunker] -= gained;
        if (transfer->kind == TRANSFER_TAKE || moved->amount > 0)
            met = bunker_allows(world, moved->bunker, !is_inward(transfer), reason) && met;
    }
    choice->overdrawn.amount = 0;
    for (int i = count - 1; i >= 0; i--) {
        const int unit = transfers[i].unit;
        if (UNLIKELY(loads[unit] > job->attributes[unit]))
            choice->overdrawn = (TransferAmount){-1, unit, loads[unit] - job->attributes[unit]};
        loads[unit] = 0;
        job->attributes[unit] -= i < lent ? transfers[i].amount : 0;
        if (transfers[i].bunker >= 0)
            world->judging.shifts[transfers[i].bunker] = 0;
    }
    return met;
}

static void note_change(World *world, const Job *job, const TransferAmount *moved)
{
    if (moved->bunker >= 0)
        EMIT(world, NULL, TRACE_LEVEL, .element = moved->bunker,
             .value = world->state.values[value_slot(moved->bunker)]);
    if (job->branches)
        state_notify(&world->state, spec_change_id(world->spec, CHANGE_LOADS));
}

__attribute__((flatten)) void transfers_start(World *world, Job *job, const Choice *choice)
{
    const Variant *variant = choice->variant;
    if (UNLIKELY(choice->overdrawn.amount > 0))
        world_fail(world, variant->place, "%s puts or drops %.0f %s more than it carries at \"%s\"",
                   job_text(world, job).text, choice->overdrawn.amount,
                   world->spec->elements.units[choice->overdrawn.unit], job->operation->name);
    TransferAmount *transfers = job_extras(world, job)->transfers;
    for (int i = 0; i < variant->transfer_count; i++) {
        const TransferAmount *moved = &choice->transfers[i];
        transfers[i] = *moved;
        if (variant->transfers[i].kind == TRANSFER_TAKE) {
            bunker_take(&world->state, moved->bunker, moved->amount);
            dwell_take(&world->tally.dwell, moved->bunker, &job->extras->lots, moved->amount,
                       world->state.now);
            job_load(world, job, moved->unit, moved->amount);
        } else if (variant->transfers[i].kind == TRANSFER_GAIN) {
            job_exchange(world, job, moved->unit, moved->amount);
        } else {
            if (moved->bunker >= 0 && moved->amount > 0)
                bunker_reserve(&world->state, moved->bunker, moved->amount);
            continue;
        }
        note_change(world, job, moved);
    }
}

__attribute__((flatten)) void transfers_end(World *world, Job *job)
{
    const Variant *variant = job->variant;
    assert(job->extras && !job->parent);
    for (int i = 0; i < variant->transfer_count; i++) {
        const TransferAmount *moved = &job->extras->transfers[i];
        if (is_inward(&variant->transfers[i]) || moved->amount == 0)
            continue;
        if (moved->bunker >= 0) {
            bunker_put(&world->state, moved->bunker, moved->amount);
            dwell_pass(&world->tally.dwell, &job->extras->lots, &world->tally.dwell.bunkers[moved->bunker],
                       moved->unit, moved->amount, world->state.now);
            job_load(world, job, moved->unit, -moved->amount);
        } else {
            job_exchange(world, job, moved->unit, -moved->amount);
        }
        note_change(world, job, moved);
    }
}
