#include "optimize/surrogate/party.h"

#include "control/check/occupation.h"
#include "control/timetable/schedule.h"
#include "data/random/stream.h"
#include "operations/model/graph.h"

#include <glib.h>
#include <string.h>

static uint64_t mix(uint64_t digest, double value)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return stream_key(digest, bits);
}

static uint64_t mix_formulas(uint64_t digest, const Formula *formulas, size_t count, Scope scope)
{
    for (size_t i = 0; i < count; i++)
        digest = mix(stream_key(digest, formulas[i].shape), occupation_mean(&formulas[i], scope, 0));
    return digest;
}

static uint64_t mix_assignments(uint64_t digest, const Assignment *assignments, int count, Scope scope)
{
    for (int i = 0; i < count; i++)
        digest = mix_formulas(digest, &assignments[i].value, 1, scope);
    return digest;
}

static uint64_t digest_of_row(const ModelSpec *spec, const Arrival *row, Scope scope)
{
    uint64_t digest = mix(mix(0, row->operation), row->origin);
    digest = mix_formulas(digest, row->formulas, G_N_ELEMENTS(row->formulas), scope);
    const Itinerary *itinerary = row->itinerary < 0 ? NULL : &spec->itineraries.items[row->itinerary];
    for (int i = 0; itinerary && i < itinerary->count; i++) {
        const Call *call = &itinerary->calls[i];
        digest = mix_formulas(digest, call->formulas, G_N_ELEMENTS(call->formulas), scope);
        digest = mix_formulas(digest, call->own, (size_t)(spec->itineraries.column_count - CALL_OWN), scope);
        digest = stream_key(digest, text_hash(spec->texts[call->target]));
    }
    return mix_assignments(digest, row->attributes, row->attribute_count, scope);
}

static uint64_t digest_of_operation(const Operation *operation, Scope scope)
{
    uint64_t digest = mix_formulas(0, operation->formulas, G_N_ELEMENTS(operation->formulas), scope);
    for (const Variant *it = operation->variants; it < operation->variants + operation->variant_count; it++) {
        digest = mix_formulas(mix(digest, it->next), it->formulas, G_N_ELEMENTS(it->formulas), scope);
        for (int i = 0; i < it->need_count; i++)
            digest = mix_formulas(mix(digest, it->needs[i].element), &it->needs[i].amount, 1, scope);
        for (int i = 0; it->move && i < it->move->via.count; i++)
            digest = mix(digest, it->move->via.items[i]);
        digest = mix(digest, it->move ? it->move->to.place.element : -1);
    }
    return mix_assignments(digest, operation->sets, operation->set_count, scope);
}

/* For each row, it stands for all that the row's jobs can meet. Free with g_free. */
static uint64_t *digests_of(const Design *design, Scope scope)
{
    const ModelSpec *spec = &design->spec;
    uint64_t *digests = g_new0(uint64_t, (size_t)spec->arrival_count);
    uint64_t *onward = ARENA_NEW(design->arena, uint64_t, spec->operations.count);
    GraphWalk walk = graph_walk_new(design->arena, &spec->operations);
    for (int i = 0; i < spec->arrival_count; i++) {
        const int first = spec->arrivals[i].operation;
        graph_walk_restart(&walk);
        if (!onward[first])
            graph_walk_add(&walk, first);
        for (int at; (at = graph_walk_take(&walk)) != OPERATION_NONE;) {
            onward[first] += digest_of_operation(&spec->operations.items[at], scope);
            EACH_EDGE (edge, &spec->operations.items[at], EDGES_OF_JOB | EDGE_BRANCH)
                graph_walk_add(&walk, edge.to);
        }
        digests[i] = stream_key(onward[first], digest_of_row(spec, &spec->arrivals[i], scope));
    }
    return digests;
}

/* Adds the axis to the party of each row on which it bears. `other` is `start` with it moved by `distance`.
 */
static void add_axis(Arena *arena, Party *rows, int axis, const Design *start, const Design *other,
                     int distance)
{
    const Scope scope = occupation_scope(other->arena, &start->spec);
    uint64_t *before = digests_of(start, scope), *after = digests_of(other, scope);
    int changed = 0;
    for (int i = 0; i < start->spec.arrival_count; i++)
        changed += before[i] != after[i];
    for (int i = 0; changed < start->spec.arrival_count && i < start->spec.arrival_count; i++) {
        if (before[i] == after[i])
            continue;
        int count = rows[i].axes.count;
        *ARENA_PUSH(arena, double, rows[i].shifts, count) =
            (occupation_mean(&other->spec.arrivals[i].at, scope, 0) -
             occupation_mean(&start->spec.arrivals[i].at, scope, 0)) /
            distance;
        indices_add(arena, &rows[i].axes, axis);
    }
    g_free(before);
    g_free(after);
}

static bool are_alike(const Party *a, const Party *b)
{
    bool alike = a->axes.count == b->axes.count;
    for (int i = 0; alike && i < a->axes.count; i++)
        alike = a->axes.items[i] == b->axes.items[i] && fabs(a->shifts[i] - b->shifts[i]) < 1e-6;
    return alike;
}

/* A line that is written as one row for each train has no period but that of its cyclic parameter. */
static void describe(Arena *arena, Party *party, const Lattice *lattice, int index)
{
    const ModelSpec *spec = &lattice->origin->spec;
    const Arrival *row = &spec->arrivals[index];
    party->name = schedule_train_name(spec, index);
    for (int i = 0; !row->label && i < spec->arrival_count; i++)
        if (i != index && spec->arrivals[i].flow == row->flow && party->name == spec->flows[row->flow])
            party->name = arena_printf(arena, "the train of %s", lattice->axes[party->axes.items[0]].name);
    party->period =
        row->every.shape == SHAPE_CONSTANT ? row->every.value : clock_time(&spec->clock, row->repeat);
    for (int i = 0; !party->period && i < party->axes.count; i++) {
        const Axis *axis = &lattice->axes[party->axes.items[i]];
        party->period = axis->cyclic * (axis->top + 1.0) * fabs(party->shifts[i]);
    }
}

Parties parties_of(Arena *arena, const Lattice *lattice, const bool *wanted)
{
    const int row_count = lattice->origin->spec.arrival_count;
    Party *rows = ARENA_NEW(arena, Party, row_count);
    g_autofree double *values = lattice_parameters(lattice, lattice->start);
    Design *start = lattice_bind(lattice, values, (Alterations){0}, NULL);
    for (int i = 0; start && i < lattice->count; i++) {
        const Axis *axis = &lattice->axes[i];
        const int here = lattice->start[i], distance = here < axis->top ? 1 : -1;
        values[axis->index] = axis_value(axis, here + distance);
        Design *other = wanted[i] ? lattice_bind(lattice, values, (Alterations){0}, NULL) : NULL;
        values[axis->index] = axis_value(axis, here);
        if (other)
            add_axis(arena, rows, i, start, other, distance);
        design_free(other);
    }
    design_free(start);
    Party *items = ARENA_NEW(arena, Party, UINT8_MAX + 1);
    items[0] = items[1] = (Party){.name = "the other trains"};
    uint8_t *numbers = ARENA_NEW(arena, uint8_t, row_count + 1);
    int count = 2;
    for (int i = 0; i < row_count; i++) {
        int party = 1;
        while (party < count && !are_alike(&items[party], &rows[i]))
            party++;
        if (party == count && count <= UINT8_MAX) {
            items[count] = rows[i];
            describe(arena, &items[count++], lattice, i);
        }
        numbers[i] = (uint8_t)(party < count ? party : 1);
    }
    return (Parties){count, items, {ALTER_PARTIES, count, (const char *)numbers}};
}
